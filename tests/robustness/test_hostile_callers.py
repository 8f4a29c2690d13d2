"""Callers that change, re-enter or starve a call get an exception or a valid result."""

import collections
import contextlib
import gc
import importlib.util
import itertools
import mmap
import sysconfig
from dataclasses import dataclass
from typing import Any

import pytest

from shapeshift import COMPILED, SerializationError, ShapeShiftError, Surrogate, json, msgpack
from tests.specimens import Line, Order, specimens
from tests.support import EVERY_FORMAT, assert_same, run_apart


class Trap:
    """Runs some code when it is written."""

    def __init__(self, spring=lambda: None):
        self.spring = spring


def sprung(trap):
    trap.spring()
    return "trap"


@dataclass
class Holder:
    first: Any
    second: Any
    third: Any


@dataclass(slots=True)
class SlottedHolder:
    first: Any
    second: Any
    third: Any


def fresh(number):
    """A value that nothing else refers to, so that a borrowed reference to it would dangle."""
    return [f"text {number}" * 9, number + 0.5]


def replace_entries(entries):
    count = len(entries)
    entries.clear()
    entries.update({f"new{index}": fresh(index) for index in range(count)})


def three(trap):
    return [trap, fresh(1), fresh(2)]


def keyed(trap):
    return {f"key{index}": item for index, item in enumerate(three(trap))}


CHANGES = [
    (three, list.clear),
    (three, list.pop),
    (three, lambda items: items.extend(map(fresh, range(500)))),
    (three, lambda items: items.__setitem__(slice(None), [fresh(3), fresh(4), fresh(5)])),
    (lambda trap: collections.deque(three(trap)), collections.deque.clear),
    (lambda trap: {trap, "a" * 50, "b" * 50}, set.clear),
    (keyed, dict.clear),
    (keyed, dict.popitem),
    (keyed, replace_entries),
    (keyed, lambda entries: entries.update({f"more{index}": index for index in range(500)})),
    (keyed, lambda entries: entries.update({7: entries.pop("key2", None)})),
    (keyed, lambda entries: entries.update(key0=entries.pop("key0", None))),
    (lambda trap: collections.OrderedDict(keyed(trap)), collections.OrderedDict.clear),
    (lambda trap: Holder(*three(trap)), lambda holder: vars(holder).clear()),
    (lambda trap: Holder(*three(trap)), lambda holder: setattr(holder, "__dict__", {"third": 1, "second": 2})),
    (lambda trap: Holder(*three(trap)), lambda holder: setattr(holder, "__class__", Trap)),
    (lambda trap: SlottedHolder(*three(trap)), lambda holder: delattr(holder, "third")),
]


def trapped(build, change):
    trap = Trap()
    container = build(trap)
    pending = [container]
    trap.spring = lambda: pending and change(pending.pop())
    return container, pending


def surrogate_for_traps():
    return Surrogate(Trap, str, sprung, lambda text: Trap())


def hook_for_traps(value, context):
    return sprung(value) if type(value) is Trap else NotImplemented


@pytest.mark.parametrize("by", ["converter", "hook"])
def test_a_container_that_changes_while_it_is_written(format_name, by):
    options = {"converters": [surrogate_for_traps()]} if by == "converter" else {"on_serialize": hook_for_traps}
    s = EVERY_FORMAT[format_name](**options)
    for build, change in CHANGES:
        container, pending = trapped(build, change)
        try:
            data = s.serialize({"outer": container})
        except SerializationError:
            pass
        else:
            assert list(s.deserialize(data)) == ["outer"]
        assert not pending


@pytest.mark.parametrize(
    ("dumps", "loads"),
    [
        (json.dumps, json.loads),
        (lambda value, default: json.dumps(value, default=default, indent=1, sort_keys=True), json.loads),
        (msgpack.packb, lambda data: msgpack.unpackb(data, strict_map_key=False)),
    ],
)
def test_a_container_that_changes_under_a_drop_in(dumps, loads):
    for build, change in CHANGES:
        container, pending = trapped(build, change)
        if isinstance(container, (list, dict)):
            try:
                data = dumps([container], default=sprung)
            except (RuntimeError, ValueError):
                pass
            else:
                assert len(loads(data)) == 1
            assert not pending


def write_among_finalizers(format_name):
    s = EVERY_FORMAT[format_name]()

    class Garbage:
        def __init__(self, victims):
            self.victims, self.cycle = victims, self

        def __del__(self):
            for victim in self.victims:
                victim.clear()
            s.deserialize(s.serialize({"inner": "call"}))

    for threshold in range(1, 60):
        rows = [{"pair": (fresh(index), {index: "a"}), "set": {index, -1}} for index in range(8)]
        value = {"rows": rows}
        gc.collect(0)
        gc.set_threshold(threshold, 10**6, 10**6)
        Garbage([*rows, rows, value])
        try:
            data = s.serialize(value)
        except SerializationError:
            continue
        except (RuntimeError, IndexError):
            # Python's own errors for a changed container. In pure mode a finalizer can run between any two steps.
            assert not COMPILED
            continue
        Garbage([])
        assert isinstance(s.deserialize(data), dict)
        assert gc.isenabled()


def test_a_finalizer_that_clears_containers_and_calls_again(format_name):
    run_apart(write_among_finalizers, format_name)


def test_user_code_may_call_the_serializer_that_called_it(format_name):
    def inward(trap):
        with contextlib.suppress(SerializationError):
            s.serialize(["x" * 9000, "\ud800"])
        return s.serialize(Line("inner"), Line).hex()

    def outward(text):
        with contextlib.suppress(ShapeShiftError):
            s.deserialize(bytes.fromhex(text)[:2], Line)
        return s.deserialize(bytes.fromhex(text), Line)

    s = EVERY_FORMAT[format_name](converters=[Surrogate(Trap, str, inward, outward)])
    declared = tuple[str, Trap, Trap, str]
    data = s.serialize(("before", Trap(), Trap(), "after"), declared)
    assert s.deserialize(data, declared) == ("before", Line("inner"), Line("inner"), "after")


def test_a_serializer_is_unharmed_by_a_failure_at_any_byte(format_name):
    for s, declared, value in specimens(format_name):
        data = s.serialize(value, declared)
        for at in range(0, len(data), 7):
            with contextlib.suppress(ShapeShiftError):
                s.deserialize(data[:at] + b"\xc1", declared)
            assert_same(s.deserialize(data, declared), value)
        with pytest.raises(SerializationError):
            s.serialize({"a": [value, "x" * 9000, "\ud800"]})
        assert s.serialize(value, declared) == data
    assert gc.isenabled()


def test_buffers_of_any_shape(format_name):
    s = EVERY_FORMAT[format_name]()
    order = Order(1, [Line("é"), Line("b")])
    data = s.serialize(order)
    spread = bytes(itertools.chain.from_iterable(zip(data, data, strict=True)))
    with mmap.mmap(-1, len(data)) as mapped:
        mapped.write(data)
        views = memoryview(spread)[::2], memoryview(data[::-1])[::-1], memoryview(data).cast("B", (1, len(data)))
        for source in (*views, memoryview(b"?" + data + b"?")[1:-1], mapped):
            assert s.deserialize(source, Order) == order
            assert s.deserialize_fragment(source, "$.lines[1].sku", str) == "b"
    assert s.serialize({"a": memoryview(b"a-b-c-")[::2]}) == s.serialize({"a": b"abc"})
    views[0].release()
    with pytest.raises(ValueError, match="released"):
        s.deserialize(views[0])


@pytest.mark.parametrize(
    "change", [bytearray.clear, lambda data: data.extend(bytes(99_999)), lambda data: data.__init__(b"\xff" * 9)]
)
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_buffer_that_changes_while_it_is_read(format_name, change, overwrite):
    make = EVERY_FORMAT[format_name]
    source = bytearray(make().serialize(["trap", "é" * 40, "last"]))
    reached = []

    def meddle(text):
        reached.append(text)
        if overwrite:
            memoryview(source)[:] = b"\xdb" * len(source)
        with contextlib.suppress(BufferError):
            change(source)
        return text

    s = make(converters=[Surrogate(Trap, str, sprung, meddle)])
    try:
        assert s.deserialize(source, tuple[Trap, str, str]) == ("trap", "é" * 40, "last")
    except ShapeShiftError:
        assert overwrite
    assert reached == ["trap"]
    # The call has let go of the buffer.
    source.clear()


def fail_each_allocation(format_name):
    import _testcapi

    def starved(call, *arguments):
        """Fails the first allocation, then the second, and so on until the call no longer notices."""
        expected = call(*arguments)
        failures = unnoticed = 0
        while unnoticed < 30:
            start = failures + unnoticed
            try:
                _testcapi.set_nomemory(start, start + 1)
                try:
                    result = call(*arguments)
                finally:
                    _testcapi.remove_mem_hooks()
            except MemoryError:
                failures, unnoticed = start + 1, 0
            else:
                assert_same(result, expected)
                unnoticed += 1
        assert_same(call(*arguments), expected)
        return failures

    large = EVERY_FORMAT[format_name](), Any, {"rows": ["é\n" * 3000, *(["a", 0.5] for _ in range(40))]}
    # Some of CPython's own modules mishandle a failed allocation, so this keeps to plain data and classes.
    found = [large, *(item for item in specimens(format_name)[:10] if "Scalars" not in str(item[1]))]
    failures = 0
    for s, declared, value in found:
        failures += starved(s.serialize, value, declared)
        failures += starved(s.deserialize, s.serialize(value, declared), declared)
    assert failures > 100


@pytest.mark.skipif(not COMPILED, reason="only compiled code handles its own allocations")
@pytest.mark.skipif(not importlib.util.find_spec("_testcapi"), reason="this Python has no _testcapi")
@pytest.mark.skipif(
    bool(sysconfig.get_config_var("Py_GIL_DISABLED")), reason="there, PyList_New itself crashes if it cannot allocate"
)
@pytest.mark.parametrize("name", ["json", "msgpack", "ubjson", "cbor"])
def test_a_failed_allocation_is_a_memory_error(name):
    run_apart(fail_each_allocation, name)
