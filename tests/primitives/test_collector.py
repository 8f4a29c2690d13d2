"""What is spared the collector must still be collected."""

import gc
import sys
import sysconfig
import weakref
from dataclasses import dataclass
from typing import Any

import pytest

from shapeshift.json import JsonSerializer


@dataclass(slots=True)
class Slotted:
    held: Any


@dataclass
class Watched:
    held: Any = None


DOCUMENT = b"[" + b",".join([b'{"held":null}'] * 2500) + b"]"
ROWS = list[Slotted]


@pytest.mark.skipif(
    sys.version_info >= (3, 14) or bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    reason="this collector is left alone, and has its own pace",
)
def test_cycles_are_freed_by_a_program_that_allocates_only_while_it_reads():
    read, freed = JsonSerializer().deserialize, []

    class Marker:
        def __del__(self):
            freed.append(True)

    markers = [Marker() for _ in range(60)]
    read(DOCUMENT, ROWS)
    gc.collect()
    while markers:
        rows = read(DOCUMENT, ROWS)
        rows[0].held, rows[1].held = rows, markers.pop()
    assert len(freed) > 20


@pytest.mark.parametrize("is_enabled", [True, False])
def test_what_was_read_is_tracked_and_its_cycles_are_found(is_enabled):
    gc.collect()
    (gc.enable if is_enabled else gc.disable)()
    try:
        earlier = Watched()
        earlier.held, rows = earlier, JsonSerializer().deserialize(DOCUMENT, ROWS)
        rows[-1].held = Watched(rows)
        watches = [weakref.ref(earlier), weakref.ref(rows[-1].held)]
        assert {*map(id, rows)} <= {*map(id, gc.get_objects(None if is_enabled else 0))}
        del earlier, rows
        gc.collect(2 if is_enabled else 0)
        assert [watch() for watch in watches] == [None, None]
    finally:
        gc.enable()


def test_a_finalizer_may_read_during_a_collection():
    s, kept = JsonSerializer(), []

    class Reading:
        def __del__(self):
            kept.append(s.deserialize(DOCUMENT, ROWS))

    for generation in range(3):
        garbage = Reading()
        garbage.itself = garbage
        del garbage
        gc.collect(generation)
    gc.collect()
    assert kept == [[Slotted(None)] * 2500] * 3
