"""msgspec's structs, SQLAlchemy's classes, and the dates of freezegun, pendulum and pandas."""

import datetime as dt
import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

import freezegun
import msgspec
import pandas as pd
import pendulum
import pytest
import sqlalchemy
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, Session, mapped_column, relationship

from shapeshift import References, TypeMode
from shapeshift.json import JsonSerializer
from tests.support import EVERY_FORMAT, read, refused, round_trip, run_apart, wire

T = TypeVar("T")


class Get(msgspec.Struct, tag=True, rename="camel", forbid_unknown_fields=True):
    item_key: Annotated[str, msgspec.Meta(min_length=1)]
    tags: list[str] = []


class Put(msgspec.Struct, tag="put", omit_defaults=True, kw_only=True, frozen=True):
    ttl: int | msgspec.UnsetType = msgspec.UNSET
    item_key: str = msgspec.field(name="k")
    force: bool = False


class Pair(msgspec.Struct, Generic[T], array_like=True, tag=7):
    left: T
    right: T | None = None

    def __post_init__(self):
        if self.left == self.right:
            raise ValueError("they are the same")


@pytest.mark.parametrize("value", [Get("a"), Put(item_key="b"), Put(item_key="b", ttl=1, force=True), Pair(1, 2)])
def test_a_struct_is_written_as_msgspec_writes_it(s, value):
    declared = Get | Put | Pair[int]
    assert wire(s, value, declared) == wire(s, value) == json.loads(msgspec.json.encode(value))
    round_trip(s, value, declared)


def test_a_structs_members_are_in_our_encodings(format_name):
    class Rich(msgspec.Struct):
        price: Decimal
        blob: bytes
        inner: list[Get]

    round_trip(EVERY_FORMAT[format_name](), Rich(Decimal("1.10"), b"\xff", [Get("a"), Get("b", ["c"])]), Rich)


def test_a_structs_settings_hold(s):
    assert read(s, {"itemKey": "a"}, Get) == Get("a")
    for plain, declared, path, reason in [
        ({"itemKey": ""}, Get, "$.itemKey", "at least 1"),
        ({"itemKey": "a", "more": 1}, Get, "$.more", "unknown member"),
        ({"type": "put", "itemKey": "a"}, Get, "$.type", '"Get"'),
        ([7, 1, 1], Pair[int], "$", "they are the same"),
        ([8, 1], Pair[int], "$[0]", "7"),
    ]:
        with refused(path, reason):
            read(s, plain, declared)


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

    assert s.deserialize(s.serialize(Row(id=3)), Row).id == 3
    with refused("$", "legacy"):
        s.serialize(Row(id=3, legacy=1))


MOMENT = dt.datetime(2024, 3, 1, 9, 0, 0, 5, dt.UTC)


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (pendulum.instance(MOMENT), MOMENT),
        (pd.Timestamp(MOMENT), MOMENT),
        (freezegun.api.datetime_to_fakedatetime(MOMENT), MOMENT),
        (pendulum.date(2024, 3, 1), MOMENT.date()),
        (pendulum.time(9), dt.time(9)),
        (pendulum.duration(days=9, seconds=1), dt.timedelta(9, 1)),
        (pd.Timedelta(days=-9, microseconds=1), dt.timedelta(-9, 0, 1)),
    ],
)
def test_a_subclass_of_a_date_is_written_as_the_date(make, value, plain):
    for s in (make(), make(type_mode=TypeMode.AGGRESSIVE)):
        if s.type_mode is TypeMode.AGGRESSIVE and isinstance(value, pendulum.DateTime):
            plain = plain.replace(tzinfo=value.tzinfo)
        for declared in (type(plain), type(plain) | str, Any):
            assert s.serialize(value, declared) == s.serialize(plain, declared)


@pytest.mark.parametrize(
    ("value", "declared"),
    [
        (pd.Timestamp(2024, 3, 1, nanosecond=1), dt.datetime),
        (pd.Timestamp(2024, 3, 1, nanosecond=1), Any),
        (pd.NaT, dt.datetime),
        (pd.NaT, Any),
        (pd.Timedelta(1), dt.timedelta),
        (MOMENT, dt.date),
        (dt.datetime(2024, 3, 1), dt.date),
    ],
)
def test_unless_that_would_differ(s, value, declared):
    with refused("$[0]"):
        s.serialize([value], list[declared])


def first_use_while_time_is_frozen():
    with freezegun.freeze_time(MOMENT):

        @dataclass
        class Visit:
            at: dt.datetime

        for make in EVERY_FORMAT.values():
            assert make().deserialize(make().serialize(Visit(dt.datetime.now(dt.UTC))), Visit).at == MOMENT
    assert JsonSerializer().serialize(Visit(MOMENT)) == b'{"at":"2024-03-01T09:00:00.000005Z"}'


def test_a_class_that_is_declared_while_time_is_frozen():
    run_apart(first_use_while_time_is_frozen)


def test_a_data_frame_is_told_what_to_do(s):
    with pytest.raises(TypeError, match=r'\$\.rows: .*to_dict\("records"\)'):
        s.serialize({"rows": pd.DataFrame({"a": [1]})})
