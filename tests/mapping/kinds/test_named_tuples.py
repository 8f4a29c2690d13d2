"""NamedTuple."""

import gc
import weakref
from dataclasses import dataclass
from typing import NamedTuple

from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer

JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


@dataclass
class Cat:
    lives: int
    name: str = ""


class Pair(NamedTuple):
    left: int
    right: list[int] = ()


def test_a_named_tuple_keeps_its_own_constructor_and_is_written_as_its_elements():
    class Positive(Pair):
        def __new__(cls, left, right=()):
            return super().__new__(cls, abs(left), right)

    class Shifted(Pair):
        left = property(lambda self: self[0] + 1)

    assert JSON.deserialize("[-1]", Positive) == (1, ())
    assert JSON.deserialize("[-1]", Pair) == (-1, ())
    assert JSON.serialize(Shifted(1, []), Shifted) == b"[1,[]]"


def test_a_cycle_through_a_tuple_that_was_read_is_collected():
    cat = JSON.deserialize('[1,{"lives":1}]', tuple[int, Cat])
    cat[1].name, alive = cat, weakref.ref(cat[1])
    del cat
    gc.collect()
    assert alive() is None
