"""Enums and literals."""

import enum
from typing import Literal

from tests.strategies import Access, Color
from tests.support import read, refused, round_trip, wire


def test_enums_by_name(make):
    class Size(enum.Enum):
        SMALL = 1
        LITTLE = 1

    by_name = make(enums="name")
    assert wire(by_name, [Size.LITTLE, Access.READ | Access.WRITE, Access(0)]) == ["SMALL", ["READ", "WRITE"], []]
    assert read(by_name, "LITTLE", Size) is Size.SMALL
    with refused("$", 'no flag "RUN"'):
        read(by_name, ["RUN"], Access)


def test_flag_bits_are_never_dropped(make):
    class Kept(enum.IntFlag):
        A = 1

    class Conforming(enum.Flag, boundary=enum.CONFORM):
        A = 1

    round_trip(make(), Kept(9), Kept)
    with refused("$", "bits with no name"):
        make(enums="name").serialize(Kept(9))
    with refused("$", "expected Conforming"):
        read(make(), 9, Conforming)


def test_enums_with_other_values_and_with_missing(s):
    class Planet(enum.Enum):
        EARTH = (5.9e24, "home")
        MARS = (6.4e23, "red")

    class Lenient(enum.Enum):
        YES = "yes"

        @classmethod
        def _missing_(cls, value):
            return cls.YES if value == "y" else None

    round_trip(s, [Planet.MARS], list[Planet])
    assert read(s, "y", Lenient) is Lenient.YES
    with refused("$", "expected Lenient"):
        read(s, "n", Lenient)


def test_a_literal_is_checked_on_writing(s):
    assert wire(s, "".join(["a", "b"]), Literal["ab", Color.RED]) == "ab"
    round_trip(s, Color.RED, Literal["ab", Color.RED])
    for value in ("c", "red", 1):
        with refused("$"):
            s.serialize(value, Literal["ab", Color.RED, True])


def test_an_enum_value_may_be_a_collection_of_anything(s):
    class Route(enum.Enum):
        SHORT = [(0, 1), (2, 3)]  # noqa: RUF012
        NAMED = {1: (4, 5)}  # noqa: RUF012

    round_trip(s, list(Route), list[Route])
