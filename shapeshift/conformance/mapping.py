"""The shared converters and policies over a format, its own converters (rule 8) and its references (rule 9)."""

from __future__ import annotations

import copy
import datetime as dt
import enum
import uuid
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Literal

from shapeshift._core.codecs.token_io import TokenReader, TokenWriter
from shapeshift._core.errors import LimitError, SerializationError
from shapeshift._core.settings import Limits
from shapeshift._core.value import Value
from shapeshift._option_values import References
from shapeshift.conformance.adapter import Adapter
from shapeshift.conformance.checks import expect, expect_error
from shapeshift.conformance.suite import Needing, Suite
from shapeshift.context import SerializationContext
from shapeshift.contracts import UndocumentedContract
from shapeshift.converters import Converter, Surrogate
from shapeshift.marks import Char, Float32, Int8, Tagged
from shapeshift.serializer import Serializer

suite = Suite("mapping")


class Color(enum.Enum):
    RED = "red"
    GREEN = "green"


@dataclass
class Line:
    unit_price: int
    note: str = "none"


@dataclass
class Discounted(Line):
    percent: int = 0


@dataclass
class Cat:
    lives: int
    kind: Literal["cat"] = "cat"


@dataclass
class Dog:
    tricks: list[str]
    kind: Literal["dog"] = "dog"


@dataclass
class Node:
    name: str
    links: list[Node] = field(default_factory=list)


class _LineAsPair(Converter[Line]):
    def write(self, encoder: TokenWriter, value: Line, context: SerializationContext) -> None:
        encoder.write_start_vector(2)
        encoder.write_int(value.unit_price)
        encoder.write_string(value.note)
        encoder.write_end_vector()

    def read(self, decoder: TokenReader, context: SerializationContext) -> Line:
        decoder.read_start_vector()
        line = Line(decoder.read_int(), decoder.read_string())
        decoder.read_end_vector()
        return line


# A format may have a form of its own for any of these.
_VALUES: dict[str, tuple[Any, Any]] = {
    "bytes": (b"\x00\xff" * 20, bytes),
    "utc_datetime": (dt.datetime(2024, 3, 1, 12, 0, 0, 250, dt.UTC), dt.datetime),
    "offset_datetime": (dt.datetime(2024, 3, 1, tzinfo=dt.timezone(dt.timedelta(hours=-5))), dt.datetime),
    "naive_datetime": (dt.datetime(2024, 3, 1, 12), dt.datetime),
    "date": (dt.date(2024, 3, 1), dt.date),
    "timedelta": (dt.timedelta(days=-1, microseconds=5), dt.timedelta),
    "decimal": (Decimal("1.10"), Decimal),
    "uuid": (uuid.UUID(int=2**100 + 5), uuid.UUID),
    "char": ("c", Char),
    "float32": (0.5, Float32),
    "set": ({1, 2}, set[int]),
}
_SHAPES: dict[str, Any] = {
    "object": (Line(1, "a"), Line),
    "objects": ([Line(1), Line(2)], list[Line]),
    "one_object": ([Line(1)], list[Line]),
    "no_objects": ([], list[Line]),
    "recursive": (Node("a", [Node("b", [Node("c")]), Node("d")]), Node),
    "optional": ([1, None], list[int | None]),
    "digits_as_strings": (["42", "no"], list[str]),
    "enum": (Color.GREEN, Color),
    "tuple": ((1, "a", 2.5), tuple[int, str, float]),
    "mixed_tuple": Needing(((1, Line(2)), tuple[int, Line]), "mixed_vectors"),
    "integer_keys": ({1: "a", -2: "b"}, dict[int, str]),
    "union_by_token": ({"a": 1, "b": "x", "c": [2, 3]}, dict[str, int | str | list[int]]),
    "union_by_literal": ([Dog(["sit"]), Cat(9)], list[Cat | Dog]),
    "union_that_needs_a_tag": ({"a": dt.date(2024, 3, 1), "b": "2024-03-01"}, dict[str, dt.date | str]),
    "tagged_union": ([Line(1), Node("a")], list[Annotated[Line | Node, Tagged("type")]]),
    "value": (Value({"a": ["b", "c"], "d": "e"}), Value),
}


def _member_of(declared: Any) -> Any:
    # Not every format can have a scalar for its root.
    return dict[str, declared]


def _write(serializer: Serializer, value: Any, declared: Any) -> bytes:
    return serializer.serialize({"value": value}, _member_of(declared))


def _read(serializer: Serializer, data: bytes, declared: Any) -> Any:
    return serializer.deserialize(data, _member_of(declared))["value"]


def _comes_back(serializer: Serializer, value: Any, declared: Any) -> bytes:
    """Checks a round trip, and gives what was written."""
    data = _write(serializer, value, declared)
    expect(_read(serializer, data, declared), value, "what came back")
    return data


@suite.case(each=_VALUES | _SHAPES)
def types_come_back(adapter: Adapter, given: tuple[Any, Any]) -> None:
    _comes_back(adapter.serializer, *given)


@suite.case()
def a_value_writes_back_the_bytes_that_it_read(adapter: Adapter) -> None:
    data = adapter.encode(adapter.document)
    expect(adapter.serializer.serialize(adapter.serializer.deserialize(data, Value)), data, "the bytes")


@suite.case(
    each={
        "naming": ({"naming": "camel"}, Line(1), Line, {"unitPrice": 1, "note": "none"}),
        "omit_defaults": ({"omit_defaults": True}, Line(1), Line, {"unit_price": 1}),
        "enum_names": ({"enums": "name"}, Color.RED, Color, "RED"),
        "converter": ({"converters": [_LineAsPair()]}, Line(1, "a"), Line, [1, "a"]),
        "surrogate": ({"converters": [Surrogate(Line, int, lambda line: line.unit_price, Line)]}, Line(3), Line, 3),
        "over_a_native": ({"converters": [Surrogate(bytes, str, bytes.hex, bytes.fromhex)]}, b"\xab", bytes, "ab"),
        "subclass": (
            {"types": [Discounted], "omit_defaults": True},
            Discounted(1),
            Line,
            {"$type": "Discounted", "unit_price": 1},
        ),
    }
)
def policies_shape_the_wire(adapter: Adapter, given: tuple[dict[str, Any], Any, Any, Any]) -> None:
    options, value, declared, wire = given
    data = _comes_back(adapter.serializer.replace(**options), value, declared)
    expect(adapter.serializer.deserialize(data), {"value": wire}, "what was written")


@suite.case()
def members_and_the_type_come_in_any_order(adapter: Adapter) -> None:
    data = adapter.encode({"percent": 5, "unit_price": 1, "$type": "Discounted"})
    expect(adapter.serializer.replace(types=[Discounted]).deserialize(data, Line), Discounted(1, percent=5), "the line")


@suite.case()
def look_ahead_nests(adapter: Adapter) -> None:
    # Deep enough that look-ahead starts to remember where containers end, which takes `advance_to`.
    wire: dict[str, Any] = {"name": "leaf"}
    node = Node("leaf")
    for _ in range(16):
        wire = {"links": [wire, {"name": "b"}], "name": "a"}
        node = Node("a", [node, Node("b")])
    subclass: type = dataclass(type("Branch", (Node,), {}))
    expect(adapter.serializer.replace(types=[subclass]).deserialize(adapter.encode(wire), Node), node, "the tree")


@suite.case()
def hooks_see_values_and_change_nothing(adapter: Adapter) -> None:
    seen: list[object] = []

    def look(value: object, *_: object) -> Any:
        seen.append(value)
        return NotImplemented

    hooked = adapter.serializer.replace(on_deserialize=look)
    nodes = Node("r", [Node("a", [Node("b"), Node("c")]), Node("d")])
    expect(hooked.deserialize(adapter.serializer.serialize(nodes, Node), Node), nodes, "the nodes")
    expect(any(isinstance(node, Value) and node.get("name") == "c" for node in seen), True, "whether the hook saw one")


@suite.case()
def unknown_members_are_skipped_or_refused(adapter: Adapter) -> None:
    data = adapter.encode({"extra": adapter.document, "unit_price": 1})
    expect(adapter.serializer.replace(unknown="skip").deserialize(data, Line), Line(1), "the line")
    strict = adapter.serializer.replace(unknown="error")
    error = expect_error(SerializationError, lambda: strict.deserialize(data, Line), "an unknown member")
    expect(str(error.path), "$.extra", "the path")


@suite.case(
    each={
        "wrong_kind": ([{"unit_price": 1}, {"unit_price": "x"}], list[Line], "$[1].unit_price"),
        "null": ({"unit_price": None}, Line, "$.unit_price"),
        "in_plain_data": ({"a": [1, 2], "b": [3, 4.5]}, dict[str, list[int]], "$.b[1]"),
        "out_of_range": ([1, 128], list[Int8], "$[1]"),
        "no_such_enum": ({"a": "blue"}, dict[str, Color], "$.a"),
    }
)
def errors_have_paths(adapter: Adapter, given: tuple[Any, Any, str]) -> None:
    wire, declared, path = given
    data = adapter.encode({"value": wire})
    error = expect_error(SerializationError, lambda: _read(adapter.serializer, data, declared), "reading")
    expect(str(error.path), path.replace("$", "$.value"), "the path")


@suite.case()
def any_buffer_is_read(adapter: Adapter) -> None:
    data = adapter.encode(adapter.document)
    sources = [bytearray(data), memoryview(b"x" + data + b"x")[1:-1]]
    for source in [*sources, data.decode()] if adapter.serializer.is_text else sources:
        expect(adapter.serializer.deserialize(source), adapter.document, f"what a {type(source).__name__} holds")


@suite.case()
def the_serializer_is_described_by_its_options(adapter: Adapter) -> None:
    serializer = adapter.serializer.replace(naming="kebab")
    expect(bool(serializer.format_name), True, "whether format_name is set")
    twin = copy.copy(serializer)
    expect(twin == serializer, True, "whether a copy is equal")
    expect(twin.serialize(Line(1)), serializer.serialize(Line(1)), "what a copy writes")


def _natives(adapter: Adapter) -> dict[str, tuple[Any, Any]]:
    return {f"{index}_{type(given[0]).__name__}": given for index, given in enumerate(adapter.natives)}


@suite.case(rule=8, each=_VALUES)
def own_converters_read_the_shared_form(adapter: Adapter, given: tuple[Any, Any]) -> None:
    value, declared = given
    own = adapter.serializer
    without = type("Shared", (type(own),), {"native_converter": Serializer.native_converter})(**own._settings)
    expect(_read(own, _write(without, value, declared), declared), value, "what the shared form reads as")


@suite.case(rule=8, each=lambda adapter: _VALUES | _natives(adapter))
def own_converters_describe_their_contract(adapter: Adapter, given: tuple[Any, Any]) -> None:
    contract = adapter.serializer.contract(given[1])
    expect(contract is None or isinstance(contract, UndocumentedContract), False, "whether it is undocumented")


@suite.case(rule=8, each=_natives)
def own_types_come_back_and_are_skipped(adapter: Adapter, given: tuple[Any, Any]) -> None:
    value, declared = given
    _comes_back(adapter.serializer, [value, value], list[declared])  # type: ignore[valid-type]
    decoder = adapter.serializer.decoder(_write(adapter.serializer, value, declared))
    decoder.skip()
    decoder.read_end_document()


@suite.case(rule=8, each=lambda adapter: {"bytes": _VALUES["bytes"]} | _natives(adapter))
def own_converters_enforce_the_limits(adapter: Adapter, given: tuple[Any, Any]) -> None:
    value, declared = given
    data = _write(adapter.serializer, value, declared)
    bound = adapter.serializer.replace(limits=Limits(max_collection_length=5, max_string_length=5, max_binary_length=5))
    # No limit applies to a small value of fixed size, such as a timestamp.
    if len(data) - len(adapter.encode({"value": 0})) > 24:
        expect_error(LimitError, lambda: _read(bound, data, declared), "reading past the limits")
        expect_error(LimitError, lambda: _write(bound, value, declared), "writing past the limits")


@suite.case(rule=9)
def references_are_kept_or_declined(adapter: Adapter) -> None:
    claimed = adapter.serializer.preserves_references
    expect(claimed, "references" not in adapter.lacks, "preserves_references")
    if not claimed:
        enable = adapter.serializer.replace
        expect_error(ValueError, lambda: enable(references=References.ALLOW_CYCLES), "enabling references")


@suite.case("references", rule=9, each={"few": 1, "wide_ids": 300})
def shared_objects_keep_their_identity(adapter: Adapter, count: int) -> None:
    serializer = adapter.serializer.replace(references=References.REJECT_CYCLES)
    nodes = [Node(str(index)) for index in range(count)]
    back = serializer.deserialize(serializer.serialize(nodes * 2, list[Node]), list[Node])
    expect(back, nodes * 2, "the nodes")
    expect([id(node) for node in back[:count]], [id(node) for node in back[count:]], "the identities")


@suite.case("references", rule=9)
def cycles_close(adapter: Adapter) -> None:
    serializer = adapter.serializer.replace(references=References.ALLOW_CYCLES)
    node = Node("a")
    node.links.append(node)
    back = serializer.deserialize(serializer.serialize(node, Node), Node)
    expect(back.links[0] is back, True, "whether the cycle closes")


@suite.case("references", rule=9)
def a_definition_in_a_skipped_member_is_found(adapter: Adapter) -> None:
    serializer = adapter.serializer.replace(references=References.ALLOW_CYCLES, unknown="skip")
    tricks = ["sit", "stay"]
    data = serializer.serialize({"retired": tricks, "tricks": tricks}, dict[str, list[str]])
    expect(serializer.deserialize(data, Dog), Dog(tricks), "the dog")


@suite.case("references", rule=9)
def a_dangling_reference_is_refused(adapter: Adapter) -> None:
    serializer = adapter.serializer.replace(references=References.ALLOW_CYCLES)
    encoder = serializer.encoder()
    encoder.write_reference(5)
    data = encoder.finish()
    expect_error(SerializationError, lambda: serializer.deserialize(data, Node), "a reference with no definition")


@suite.case("references", rule=9)
def data_is_not_taken_for_a_reference(adapter: Adapter) -> None:
    serializer = adapter.serializer.replace(references=References.ALLOW_CYCLES)
    value = [{"$ref": "1"}, {"$id": "1", "$values": [1]}, [1, 2]]
    expect(serializer.deserialize(serializer.serialize(value)), value, "the data")
