"""What an error says of a mistake."""

import dataclasses
import functools
import gzip
import io
import pathlib
import threading
import traceback
from dataclasses import dataclass, field
from typing import Any

import pytest

from shapeshift import (
    Limits,
    References,
    SerializationError,
    ShapeShiftError,
)
from tests.support import EVERY_FORMAT, refused, run_apart


@dataclass
class A:
    x: int


@dataclass(eq=False, repr=False)
class Room:
    doors: "list[Room | int] | list[str]" = field(default_factory=list)


def write_ever_deeper(format_name, references):
    s = EVERY_FORMAT[format_name](references=References[references], limits=Limits(max_depth=10**9))
    outcomes = set()

    def attempt():
        for length in (int(1.3**power) for power in range(32)):
            room = functools.reduce(lambda inner, _: Room([inner]), range(length), Room())
            try:
                data = s.serialize(room, Room)
            except SerializationError:
                outcomes.add("refused")
                return
            outcomes.add(type(s.deserialize(data, Room)))

    s.serialize(Room([Room()]), Room)
    threading.stack_size(1 << 20)
    thread = threading.Thread(target=attempt)
    thread.start()
    thread.join()
    assert outcomes == ({Room, "refused"} if references == "OFF" else {Room})


@pytest.mark.parametrize("references", ["OFF", "ALLOW_CYCLES"])
def test_what_the_stack_could_not_read_is_not_written(referring, references):
    run_apart(write_ever_deeper, referring.format_name, references)


def test_too_deep_a_value_has_a_short_traceback_and_is_no_cycle(s):
    holder = dataclasses.make_dataclass("Holder", [("x", Any)])
    deep = functools.reduce(lambda inner, _: [holder(inner)], range(600), 1)
    with refused(None, "nesting is deeper") as caught:
        s.serialize(deep)
    report = "".join(traceback.format_exception(caught.value))
    assert len(report.splitlines()) < 30
    assert "cycle" not in caught.value.reason


def test_a_cycle_is_named_with_its_one_cause(referring):
    class Child:
        def __init__(self, parent: Any):
            self.parent = parent

    through_tuple, through_argument = [], []
    through_tuple.append((through_tuple,))
    through_argument.append(Child(through_argument))
    with refused("$.a[0][0]", "this is the list at $.a again"):
        referring().serialize({"a": through_tuple})
    s = referring(references=References.ALLOW_CYCLES)
    with refused(None, "through a tuple, which"):
        s.serialize(through_tuple)
    with refused(None, "through the argument parent of Child(), which"):
        s.serialize(through_argument)


@pytest.mark.parametrize("options", [{}, {"on_deserialize": lambda *_: NotImplemented}])
def test_what_is_not_a_document_is_named_with_the_remedy(format_name, options):
    s = EVERY_FORMAT[format_name](**options)
    for data, cause in [
        (f"data/orders.{format_name}", "a file's name"),
        (pathlib.Path("orders"), "read_bytes()"),
        (gzip.compress(s.serialize(A(1))), "gzip.decompress"),
        (io.StringIO("{}"), "opened as text"),
        (io.BytesIO(b"{}"), "file.read()"),
        ({"x": 1}, "a value already"),
    ]:
        with pytest.raises((ShapeShiftError, TypeError)) as caught:
            s.deserialize(data, A)
        assert cause in str(caught.value)


def test_a_value_with_no_mapping_has_its_path(make):
    for s in (make(), make(types=[A]), make(on_serialize=lambda *_: NotImplemented)):
        with pytest.raises(TypeError, match=r"^\$\.a\[1\]\.rest: .*converter"):
            s.serialize({"a": [1, dataclasses.make_dataclass("Holder", [("rest", Any)])(len)]})
