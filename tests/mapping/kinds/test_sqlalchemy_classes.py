"""SQLAlchemy's classes."""

import datetime as dt
import enum
from collections.abc import Sequence
from typing import Any

import pytest
import sqlalchemy
import sqlmodel
from sqlalchemy import Column, Integer, String
from sqlalchemy.orm import (
    DeclarativeBase,
    Mapped,
    MappedAsDataclass,
    Session,
    column_property,
    mapped_column,
    relationship,
    validates,
)

from shapeshift import References
from tests.support import read, refused, wire


class Base(MappedAsDataclass, DeclarativeBase):
    pass


class User(Base):
    __tablename__ = "user"
    id: Mapped[int] = mapped_column(primary_key=True, init=False)
    name: Mapped[str]
    born: Mapped[dt.date | None] = mapped_column(default=None)
    homes: Mapped[list["Home"]] = relationship(default_factory=list, back_populates="user")


class Home(Base):
    __tablename__ = "home"
    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int | None] = mapped_column(sqlalchemy.ForeignKey("user.id"), default=None)
    user: Mapped[User | None] = relationship(default=None, back_populates="homes", compare=False, repr=False)


def test_a_mapped_dataclass_before_and_after_it_is_stored(s):
    user = User("ann", dt.date(2000, 1, 2))
    assert wire(s, user) == {"name": "ann", "born": "2000-01-02", "homes": []}
    assert s.deserialize(s.serialize(user), User) == user
    engine = sqlalchemy.create_engine("sqlite://")
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        session.add(read(s, wire(s, user), User))
        session.add(read(s, wire(s, Home(5, user_id=1)), Home))
        session.commit()
        assert session.get(Home, 5).user_id == 1
        session.delete(session.get(Home, 5))
        session.commit()
        stored = session.get(User, 1)
        assert s.deserialize(s.serialize(stored), User) == stored
    engine.dispose()


def test_a_relationship_in_both_directions(referring):
    user = User("ann", homes=[Home(1), Home(2)])
    with refused("$.homes[0].user", "a cycle"):
        referring().serialize(user)
    s = referring(references=References.ALLOW_CYCLES)
    back = s.deserialize(s.serialize(user, User), User)
    assert back == user
    assert [home.user is back for home in back.homes] == [True, True]


def test_a_mapped_class_that_is_no_dataclass(s):
    class Declarative(DeclarativeBase):
        pass

    class Row(Declarative):
        __tablename__ = "row"
        id: Mapped[int] = mapped_column(primary_key=True)
        legacy = sqlalchemy.Column(sqlalchemy.Integer)

    assert wire(s, Row(id=3, legacy=1)) == {"id": 3, "legacy": 1}
    assert read(s, {"id": 3, "legacy": 1}, Row).legacy == 1
    row = Row(id=3)
    row.note = "not a column"
    with refused("$", "note"):
        s.serialize(row)


class Classic(DeclarativeBase):
    pass


class Mood(enum.Enum):
    GLAD = "glad"


class Words(sqlalchemy.TypeDecorator):
    impl, cache_ok = String, True

    def process_bind_param(self, words, _):
        return " ".join(words)

    def process_result_value(self, text, _):
        return text.split()


class Shop(Classic):
    __tablename__ = "shop"
    id = Column(Integer, primary_key=True)
    name = Column("shop_name", String, nullable=False)
    opened = Column(sqlalchemy.Date)
    rent = Column(sqlalchemy.Numeric(asdecimal=False))
    mood = Column(sqlalchemy.Enum(Mood))
    extra = Column(sqlalchemy.JSON)
    words = Column(Words)
    doubled = column_property(id * 2)
    items = relationship("Item")

    def __init__(self, title):
        self.name = title

    @validates("name")
    def stripped(self, _, name):
        return name.strip()


class Item:
    pass


ITEMS = sqlalchemy.Table(
    "item", Classic.metadata, Column("id", Integer, primary_key=True), Column("shop", sqlalchemy.ForeignKey("shop.id"))
)
Classic.registry.map_imperatively(Item, ITEMS)
SHOP = {"name": "tea", "opened": "2000-01-02", "rent": 1.5, "mood": "glad", "extra": [{"a": 1}], "items": [{"id": 7}]}
SHOP |= {"words": ["a", "b"]}


@pytest.fixture
def session():
    engine = sqlalchemy.create_engine("sqlite://")
    for base in (Classic, sqlmodel.SQLModel):
        base.metadata.create_all(engine)
    with Session(engine) as opened:
        yield opened
    engine.dispose()


def test_columns_with_no_annotations_before_and_after_a_commit(s, session):
    shop = read(s, SHOP | {"name": " tea ", "doubled": 99}, Shop)
    assert (shop.name, shop.opened, shop.mood, type(shop.items[0])) == ("tea", dt.date(2000, 1, 2), Mood.GLAD, Item)
    session.add(shop)
    session.commit()
    assert wire(s, shop) == SHOP | {"id": 1, "doubled": 2, "items": [{"id": 7, "shop": 1}]}
    with refused("$.opened"):
        read(s, {"opened": 5}, Shop)


def test_rows_are_tuples(s, session):
    session.add(read(s, SHOP, Shop))
    rows = session.execute(sqlalchemy.select(Shop.id, Shop.opened)).all()
    for declared in (Any, list[tuple[int, dt.date]], list[sqlalchemy.Row], list[Sequence[Any]]):
        assert wire(s, rows, declared) == [[1, "2000-01-02"]]
    assert s.deserialize(s.serialize(rows), list[sqlalchemy.Row[int, dt.date]]) == rows
    assert wire(s, session.scalars(sqlalchemy.select(Shop.id))) == [1]
    assert wire(s, [row._mapping for row in rows]) == [{"id": 1, "opened": "2000-01-02"}]


class Hero(sqlmodel.SQLModel, table=True):
    id: int | None = sqlmodel.Field(None, primary_key=True)
    age: int = sqlmodel.Field(gt=0)


def test_a_sqlmodel_table_is_what_model_validate_gives(s, session):
    for wrong in ("x", 0):
        with refused("$.age"):
            read(s, {"age": wrong}, Hero)
    hero = read(s, {"age": "3"}, Hero)
    assert hero.model_dump() == Hero.model_validate({"age": "3"}).model_dump()
    session.add(hero)
    session.commit()
    assert wire(s, hero) == {"id": 1, "age": 3}
