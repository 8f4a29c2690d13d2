"""Which case of a union takes a value."""

import datetime as dt
import enum
import itertools
from dataclasses import dataclass, field
from typing import Annotated

import pytest

from shapeshift import (
    ExtensionData,
    References,
    Tagged,
    Value,
    polymorphic,
)
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.support import read, round_trip, wire


@dataclass
class A:
    x: int


@dataclass
class B:
    y: int


@dataclass
class Other:
    rest: ExtensionData = field(default_factory=dict)


@pytest.mark.parametrize("references", [References.OFF, References.ALLOW_CYCLES])
def test_a_tagged_union_goes_before_a_class_that_collects(referring, references):
    s, known = referring(references=references), Annotated[A | B, Tagged("type")]
    for declared in (known | Other, Other | known):
        assert read(s, {"x": 1, "type": "A"}, declared) == A(1)
        assert s.serialize(A(1), declared) == s.serialize(A(1), known)
        for rest in ({"type": Value("C")}, {"type": Value("A"), "x": Value(1)}):
            round_trip(s, Other(rest), declared)


class Kind(enum.StrEnum):
    QUICKFIX = "quickfix"


class Level(enum.IntEnum):
    LOW = 1


def test_a_value_that_reads_back_equal_needs_no_tag(s):
    assert wire(s, "quickfix", Kind | str) == "quickfix"
    assert wire(s, [1], list[Level] | list[int]) == [1]
    round_trip(s, "red", enum.Enum("Color", {"RED": "red"}) | str)


def test_a_union_within_an_enum_keeps_its_tags_apart(referring):
    shape = enum.Enum("Shape", {"LINE": (1, 2), "CORNER": (1, 2, 3)})
    for references, member in itertools.product(References, shape):
        round_trip(referring(references=references), [member, [1, 2]], list[shape | list[int]])


JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


def test_a_class_that_is_defined_again_takes_over_its_tag():
    @polymorphic
    @dataclass
    class Base:
        pass

    for _ in range(2):

        @dataclass
        class Again(Base):
            number: int

        assert JSON.deserialize(JSON.serialize(Again(1), Base), Base) == Again(1)


def test_unions_in_another_order_are_not_confused():
    for _ in range(2):
        assert JSON.deserialize('["2024-03-01"]', list[str | dt.date]) == ["2024-03-01"]
        assert JSON.deserialize('["2024-03-01"]', list[dt.date | str]) == [dt.date(2024, 3, 1)]
