"""Repeating a call, whether it succeeds or fails, keeps no memory and no reference."""

import contextlib
import functools
import gc
import io
import sys
import tracemalloc

import pytest
from hypothesis import given

from shapeshift import COMPILED, ShapeShiftError, json, msgpack
from tests.combinations.generator import draws_with, examples
from tests.combinations.trials import REFUSALS, Trial
from tests.specimens import Line, Order, specimens
from tests.support import EVERY_FORMAT, FORMATS

pytestmark = pytest.mark.skipif(not COMPILED, reason="only compiled code counts its own references")
# TAML is plain Python. Its keys are new objects each time, so the bounded cache of dict templates fills too slowly.
compiled_formats = pytest.mark.parametrize("format_name", FORMATS)
ROUNDS = 12
# A leaked reference to one of these allocates nothing.
SHARED = (None, True, False, NotImplemented, (), "", b"", Line, Order)


def measure(calls):
    for _ in range(ROUNDS):
        for call in calls:
            with contextlib.suppress(ValueError, *REFUSALS):
                call()
    gc.collect()
    (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
    return tracemalloc.get_traced_memory()[0], [sys.getrefcount(item) for item in SHARED]


def leaks(calls):
    """Whether every batch of rounds keeps something. A cache that is filling up stops; a leak does not."""
    # Otherwise each collection would walk all that the test run holds.
    gc.freeze()
    tracemalloc.start()
    try:
        memory, counts = measure(calls)
        for _ in range(20):
            before = memory, counts
            memory, counts = measure(calls)
            drift = max(abs(new - old) for new, old in zip(counts, before[1], strict=True))
            if memory - before[0] < 16 * ROUNDS and drift < ROUNDS:
                return False
        return True
    finally:
        tracemalloc.stop()
        gc.unfreeze()


def test_one_small_object_or_one_reference_is_noticed():
    kept = [None] * 2000
    places = iter(range(2000))
    assert leaks([lambda: kept.__setitem__(next(places), object())])
    assert leaks([lambda: kept.__setitem__(next(places), Line)])


@compiled_formats
def test_calls_that_succeed(format_name):
    for s, declared, value in specimens(format_name):
        data = s.serialize(value, declared)
        counts = sys.getrefcount(value), sys.getrefcount(data)
        assert not leaks(
            [
                lambda s=s, value=value, declared=declared: s.serialize(value, declared),
                lambda s=s, data=data, declared=declared: s.deserialize(data, declared),
                lambda s=s, data=data, declared=declared: s.deserialize(bytearray(data), declared),
                lambda s=s, data=data, declared=declared: s.deserialize_fragment(io.BytesIO(data), "$", declared),
            ]
        ), declared
        assert (sys.getrefcount(value), sys.getrefcount(data)) == counts


@compiled_formats
def test_calls_that_fail(format_name):
    found = specimens(format_name)
    for index, (s, declared, value) in enumerate(found):
        data = s.serialize(value, declared)
        other = found[index - 3][1]
        cuts = range(1, len(data), len(data) // 4 + 1)
        damaged = [data[:at] for at in cuts] + [data[:at] + b"\xc1" + data[at + 1 :] for at in cuts]
        calls = [lambda s=s, bad=bad, declared=declared: s.deserialize(bad, declared) for bad in damaged]
        calls += [
            lambda s=s, data=data, other=other: s.deserialize(data, other),
            lambda s=s, value=value, other=other: s.serialize(value, other),
            lambda s=s, value=value: s.serialize([value, "x" * 5000, "\ud800"]),
        ]
        with pytest.raises(ShapeShiftError):
            calls[-1]()
        assert not leaks(calls), declared


def is_quick(draw):
    # TOML's keys are new objects each time, as TAML's are.
    return draw.format not in ("taml", "toml") and draw.call != "named file" and len(draw.value.walk()) < 30


def check_no_leak(trial):
    s = trial.serializer()
    assert not leaks([functools.partial(call, s) for call in trial.calls().values()])


@examples(0.3)
@given(draws_with(is_quick))
def test_each_call_of_a_draw(draw):
    check_no_leak(Trial(draw))


def test_a_serializer_that_is_dropped(format_name):
    def use_once():
        s = EVERY_FORMAT[format_name]()
        s.deserialize(s.serialize([Line("a\nb")] * 3, list[Line]), list[Line])

    use_once()
    assert not leaks([use_once])


@pytest.mark.parametrize(("dumps", "loads"), [(json.dumps, json.loads), (msgpack.packb, msgpack.unpackb)])
def test_the_drop_ins(dumps, loads):
    value = {"rows": [{"id": 1000 + index, "name": "é\n", "share": 0.5} for index in range(3)]}
    data = dumps(value)
    assert loads(data, object_pairs_hook=dict) == value
    calls = [lambda: dumps(value), lambda: dumps([value, object()]), lambda: dumps([Line], default=repr)]
    calls += [lambda: loads(data), lambda: loads(data, object_pairs_hook=dict), lambda: loads(data, object_hook=int)]
    assert not leaks(calls + [lambda at=at: loads(data[:at]) for at in range(len(data))])
