"""A plain class is written whole, or not at all."""

import functools
import gc
import weakref
from dataclasses import dataclass, make_dataclass
from typing import Annotated, Any, Generic, TypeVar

import pytest

from shapeshift import Member, class_options
from shapeshift.json import JsonSerializer
from tests.support import read, refused, round_trip, wire

T = TypeVar("T")


class Player:
    def __init__(self, name: str, max_hp: int):
        self.name, self.max_hp = name, max_hp
        self.hp = max_hp
        self._gold = 0
        self.x = self.y = 0


@pytest.mark.parametrize("declared", [Player, Any])
def test_other_attributes_are_named_with_the_remedies(s, declared):
    with refused("$[0]", "hp, _gold, x, y") as caught:
        s.serialize([Player("a", 5)], list[declared])
    assert all(remedy in caught.value.reason for remedy in ("annotate", "ignore=True", "members_only=True"))


def test_each_remedy_works(make):
    class Annotating(Player):
        hp: int
        _gold: int
        x: Annotated[int, Member(ignore=True)]
        y: int

    @class_options(members_only=True)
    class Careless(Player):
        pass

    class Heir(Careless):
        pass

    player = Annotating("a", 5)
    player.hp, player._gold = 1, 9
    round_trip(make(), player, Annotating)
    ignored = dict.fromkeys(("hp", "_gold", "x", "y"), Member(ignore=True))
    for s, cls in [
        (make(), Heir),
        (make(members={Player: ignored}), Player),
        (make(classes={Player: class_options(members_only=True)}), Player),
    ]:
        assert wire(s, cls("a", 5)) == {"name": "a", "max_hp": 5}
    with refused("$", "not members"):
        make(classes={Heir: class_options(members_only=False)}).serialize(Heir("a", 5))


def test_an_attribute_is_noticed_on_any_instance(s):
    class Point:
        z: int = 0

        def __init__(self, x: int):
            self.x = x

    points = [Point(number) for number in range(100)]
    s.serialize(points)
    # This one has as many attributes as there are members.
    points[70].color = "red"
    with refused("$[70]", "color"):
        s.serialize(points)
    del points[70].color
    vars(points[80])["size"] = 1
    with refused("$[80]", "size"):
        s.serialize(points)


def test_a_slot_that_is_no_member_counts_once_it_is_set(s):
    class Slotted:
        __slots__ = ("__hidden", "x")

        def __init__(self, x: int):
            self.x = x

    value = Slotted(1)
    assert wire(s, value) == {"x": 1}
    value._Slotted__hidden = 2
    with refused("$", "_Slotted__hidden"):
        s.serialize(value)


def test_dunders_caches_and_what_is_behind_a_property_do_not_count(s):
    class Room(Generic[T]):
        def __init__(self, width: int, heat: float):
            self._width, self._degrees = width, heat

        width = property(lambda self: self._width)
        heat = property(lambda self: self._degrees)

        @functools.cached_property
        def area(self):
            return self.width**2

    room = Room[int](3, 20.5)
    assert room.area == 9
    assert wire(s, room) == {"width": 3, "heat": 20.5}


class Vault:
    def __init__(self, key: str):
        self.__key = key


def test_an_argument_that_is_kept_privately_is_only_read(make):
    assert vars(read(make(), {"key": "hunter2"}, Vault)) == {"_Vault__key": "hunter2"}
    for options in ({}, {"classes": {Vault: class_options(members_only=True)}}):
        with refused(None, "key") as caught:
            make(**options).serialize(Vault("hunter2"), Vault)
        assert "hunter2" not in str(caught.value)


def test_annotating_the_private_name_writes_it_and_reads_the_public_one(s):
    class Open:
        _name: str
        __key: str

        def __init__(self, name: str, key: str):
            self._name, self.__key = name, key

    assert wire(s, Open("a", "b")) == {"_name": "a", "key": "b"}
    round_trip(s, Open("a", "b"), Open)
    assert vars(read(s, {"name": "a", "key": "b"}, Open)) == vars(Open("a", "b"))


def test_annotated_members_are_passed_as_keywords(s):
    class Model:
        def __init__(self, **data):
            for name in type(self).__annotations__:
                setattr(self, name, data[name])

    class User(Model):
        id: int
        tags: list[str]

    class Picky:
        name: str

        def __init__(self, **data):
            self.name = data["name"].strip()

    round_trip(s, User(id=1, tags=["a"]), User)
    assert read(s, {"name": " a "}, Picky).name == "a"


def test_keywords_that_the_constructor_passes_on_or_by_lose_nothing(s):
    class Mixin:
        health: int

        def __init__(self, name: str, **rest):
            super().__init__(**rest)
            self.name, self.health = name, 100

    class Deaf:
        health: int

        def __init__(self, name: str, **rest):
            self.name, self.health = name, 100

    for cls in (Mixin, Deaf):
        value = cls("a")
        value.health = 3
        round_trip(s, value, cls)


@pytest.mark.parametrize("slots", [False, True])
def test_a_property_that_is_put_over_a_field_later_is_used(s, slots):
    @dataclass(slots=slots)
    class Base:
        a: int

    @dataclass(slots=slots)
    class Late(Base):
        b: int

    values = [Late(1, 2) for _ in range(3)]
    round_trip(s, values, list[Late])
    given = []
    Base.a = property(lambda self: 7, lambda self, value: given.append(value))
    assert wire(s, values[0], Late) == {"a": 7, "b": 2}
    assert read(s, {"a": 5, "b": 6}, Late).b == 6
    assert given == [5]


def test_a_class_that_changes_all_the_time_still_round_trips(s):
    @dataclass
    class Counted:
        a: int

        def __post_init__(self):
            Counted.made = self.a

    round_trip(s, [Counted(number) for number in range(1500)], list[Counted])


@pytest.mark.parametrize("options", [{}, {"types": [Player]}])
def test_short_lived_classes_under_any_are_let_go(options):
    s, alive = JsonSerializer(**options), weakref.WeakSet()
    for number in range(1500):
        cls = make_dataclass(f"Row{number}", [("a", int)])
        alive.add(cls)
        assert s.serialize([cls(number)]) == b'[{"a":%d}]' % number
    del cls
    gc.collect()
    assert len(alive) <= 512
