"""SQLAlchemy's classes."""

import datetime as dt

import sqlalchemy
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, Session, mapped_column, relationship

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

    assert s.deserialize(s.serialize(Row(id=3)), Row).id == 3
    with refused("$", "legacy"):
        s.serialize(Row(id=3, legacy=1))
