"""Each limit holds at exactly its value, in both directions."""

from typing import Any

from shapeshift._core.errors import LimitError
from shapeshift._core.settings import Limits
from shapeshift._core.value import Value
from shapeshift.conformance.adapter import Adapter
from shapeshift.conformance.checks import expect, expect_error
from shapeshift.conformance.samples import nested
from shapeshift.conformance.suite import Needing, Suite
from shapeshift.context import SerializationContext

suite = Suite("limits")

_LIMIT = 6
_KEYS = "abcdefg"
# The limit, a declared type, a value that just fits, and one that just does not.
_EDGES = {
    "depth_of_maps": ("max_depth", Any, nested(6, True), nested(7, True)),
    "depth_of_vectors": Needing(
        ("max_depth", Any, {"a": nested(5, False)}, {"a": nested(6, False)}), "self_describing"
    ),
    "depth_of_a_value": ("max_depth", Value, Value(nested(6, True)), Value(nested(7, True))),
    "vector": ("max_collection_length", Any, {"a": [1] * 6}, {"a": [1] * 7}),
    "typed_vector": ("max_collection_length", dict[str, tuple[int, ...]], {"a": (1,) * 6}, {"a": (1,) * 7}),
    "map": ("max_collection_length", Any, dict.fromkeys(_KEYS[:6], 1), dict.fromkeys(_KEYS, 1)),
    "string": ("max_string_length", Any, {"a": "x" * 6}, {"a": "x" * 7}),
    "string_in_characters": ("max_string_length", dict[str, str], {"a": "\U0001f600" * 6}, {"a": "\u00e9" * 7}),
    "string_in_a_value": ("max_string_length", Value, Value({"a": "x" * 6}), Value({"a": "x" * 7})),
    "key": ("max_string_length", Any, {"x" * 6: 1}, {"x" * 7: 1}),
    "key_of_a_typed_map": ("max_string_length", dict[str, bytes], {"x" * 6: b"a"}, {"x" * 7: b"a"}),
    "binary": ("max_binary_length", dict[str, bytes], {"a": b"x" * 6}, {"a": b"x" * 7}),
    "untyped_binary": Needing(("max_binary_length", Any, [b"x" * 6], [b"x" * 7]), "binary_token"),
}


def _names_the_limit(error: LimitError, limit: str) -> None:
    expect(f"{limit}={_LIMIT}" in error.reason, True, f"whether {error.reason!r} names {limit}")


@suite.case(each=_EDGES)
def on_reading(adapter: Adapter, edge: tuple[str, Any, Any, Any]) -> None:
    limit, declared, fits, too_large = edge
    free = adapter.serializer
    bound = free.replace(limits=Limits(**{limit: _LIMIT}))
    data = free.serialize(too_large, declared)
    _names_the_limit(expect_error(LimitError, lambda: bound.deserialize(data, declared), "passing the limit"), limit)
    expect(bound.deserialize(free.serialize(fits, declared), declared) == fits, True, "whether a value at it is read")


@suite.case(each=_EDGES)
def on_writing(adapter: Adapter, edge: tuple[str, Any, Any, Any]) -> None:
    limit, declared, fits, too_large = edge
    bound = adapter.serializer.replace(limits=Limits(**{limit: _LIMIT}))
    _names_the_limit(expect_error(LimitError, lambda: bound.serialize(too_large, declared), "passing the limit"), limit)
    expect(bound.serialize(fits, declared), adapter.serializer.serialize(fits, declared), "the bytes at the limit")


@suite.case()
def binary_is_not_held_to_the_string_limit(adapter: Adapter) -> None:
    bound = adapter.serializer.replace(limits=Limits(max_string_length=_LIMIT))
    value = {"a": b"x" * 100}
    expect(bound.deserialize(bound.serialize(value, dict[str, bytes]), dict[str, bytes]), value, "binary data")


@suite.case()
def siblings_do_not_add_up_to_depth(adapter: Adapter) -> None:
    bound = adapter.serializer.replace(limits=Limits(max_depth=3))
    value = {f"k{number}": {"a": [1, 2], "b": {"c": 3}} for number in range(20)}
    expect(bound.deserialize(bound.serialize(value)), value, "a wide document")


@suite.case()
def a_context_overrides_them_for_one_call(adapter: Adapter) -> None:
    serializer, value = adapter.serializer, nested(7, True)
    data = serializer.serialize(value)
    context = SerializationContext(limits=Limits(max_depth=_LIMIT))
    expect_error(LimitError, lambda: serializer.deserialize(data, context=context), "reading with the context")
    expect_error(LimitError, lambda: serializer.serialize(value, context=context), "writing with the context")
    expect(serializer.deserialize(data, context=SerializationContext()), value, "the next call")


@suite.case()
def a_cycle_is_an_error_and_not_a_crash(adapter: Adapter) -> None:
    cycle: dict[str, Any] = {}
    cycle["a"] = cycle
    expect_error(LimitError, lambda: adapter.serializer.serialize(cycle), "writing a cycle")
