"""Rules 5 and 6: skipping, and the paths that are built on it."""

from typing import Any

from shapeshift._core.errors import DecoderError, LimitError, SerializationError, ShapeShiftError
from shapeshift._core.fragments import seek
from shapeshift._core.path import Path
from shapeshift._core.settings import Limits
from shapeshift._core.tokens import Token
from shapeshift.conformance.adapter import Adapter
from shapeshift.conformance.checks import expect, expect_error, expect_last_member, expect_token, read_tokens
from shapeshift.conformance.samples import CONTAINERS, SCALARS, nested, with_needs
from shapeshift.conformance.suite import Fitted, Needing, Suite

suite = Suite("navigation")

_SKIPPED = with_needs(CONTAINERS, without="self_describing") | with_needs(SCALARS, without="binary_token")
_SKIPPED |= {
    "numbers": Needing(Fitted([0, 200, -200, 70000, 2**40, 2**64 - 1, 0.1, 1e300])),
    "big_integer": Needing(-(2**100), "big_integers"),
    "long_string": Needing("\u20ac" * 30000),
    "decimal": Needing(lambda encoder: encoder.write_digits("1.10")),
    "float32": Needing(lambda encoder: encoder.write_float32(0.5), "floats"),
}


@suite.case(rule=5, each=_SKIPPED)
def skip_consumes_one_value(adapter: Adapter, value: Any) -> None:
    decoder = adapter.at_member(value)
    decoder.skip()
    expect_last_member(decoder)


@suite.case(rule=5, each={"scalars": [1, "b", 3], "containers": [{"a": 1}, [2, 3], {"b": [4]}]})
def skip_counts_as_an_element(adapter: Adapter, items: list[Any]) -> None:
    decoder = adapter.at_member(items)
    decoder.read_start_vector()
    decoder.skip()
    read_tokens(decoder, items[1])
    decoder.skip()
    decoder.read_end_vector()
    expect_last_member(decoder)


@suite.case(rule=5)
def skip_consumes_the_root(adapter: Adapter) -> None:
    decoder = adapter.decoder(adapter.document)
    decoder.skip()
    expect_token(decoder, Token.END_DOCUMENT, "after the root")


@suite.case("duplicate_keys", rule=5)
def skip_does_not_check_duplicates(adapter: Adapter) -> None:
    data = adapter.encode({"aa": 1, "ab": 2}).replace(b"ab", b"aa")
    adapter.serializer.decoder(data).skip()


@suite.case(rule=5)
def reading_refuses_a_duplicate_key(adapter: Adapter) -> None:
    data = adapter.encode({"aa": 1, "ab": 2}).replace(b"ab", b"aa")
    kind = ShapeShiftError if "duplicate_keys" in adapter.lacks else SerializationError
    error = expect_error(kind, lambda: adapter.serializer.deserialize(data), "reading a duplicate key")
    if isinstance(error, SerializationError):
        expect(str(error.path), "$.aa", "the path of the duplicate")


@suite.case(rule=5, each={"maps": "maps", "vectors": Needing("vectors", "root_vectors")})
def skip_bounds_its_nesting(adapter: Adapter, kind: str) -> None:
    in_maps = kind == "maps"
    shallow = adapter.serializer.replace(limits=Limits(max_depth=8))
    shallow.decoder(adapter.encode(nested(8, in_maps))).skip()
    deep = adapter.encode(nested(9, in_maps))
    expect_error(LimitError, lambda: shallow.decoder(deep).skip(), "skipping 9 levels with max_depth=8")


@suite.case(rule=5)
def skip_counts_the_containers_that_are_open(adapter: Adapter) -> None:
    def skip_within() -> None:
        decoder = adapter.serializer.replace(limits=Limits(max_depth=8)).decoder(adapter.encode(nested(9, True)))
        decoder.read_start_map()
        decoder.read_name()
        decoder.skip()

    expect_error(LimitError, skip_within, "skipping 8 levels within 1, with max_depth=8")


@suite.case(rule=5)
def invalid_utf8_is_refused_by_reads_and_by_the_skip_of_text(adapter: Adapter) -> None:
    # A format with one kind of string gives such a value as binary data.
    values = [] if adapter.serializer.has_one_kind_of_string else [{"a": "\u20ac"}]
    for value in (*values, {"\u20ac": 1}):
        data = adapter.encode(value).replace("\u20ac".encode(), b"\xe2\x28\xac")
        if data != adapter.encode(value):
            _refuses_invalid_text(adapter, data)


def _refuses_invalid_text(adapter: Adapter, data: bytes) -> None:
    serializer = adapter.serializer
    expect_error(DecoderError, lambda: serializer.deserialize(data), "reading invalid UTF-8")
    if serializer.is_text:
        expect_error(DecoderError, lambda: serializer.decoder(data).skip(), "skipping invalid UTF-8")


@suite.case(
    rule=6,
    each=["$", "$.name", "$.last", "$.rows", "$.rows[0]", "$.rows[1].id", "$.rows[1].tags[1]", "$.nested.inner.low"],
)
def seek_stands_on_the_value(adapter: Adapter, path: str) -> None:
    wanted: Any = adapter.document
    for step in Path(path):
        wanted = wanted[step]
    decoder = adapter.decoder(adapter.document)
    expect(seek(decoder, path), True, f"seek to {path}")
    read_tokens(decoder, wanted)


@suite.case(rule=6)
def seek_leaves_the_rest_unread(adapter: Adapter) -> None:
    decoder = adapter.decoder(adapter.document)
    seek(decoder, "$.rows[0]")
    for row in adapter.document["rows"]:
        read_tokens(decoder, row)
    decoder.read_end_vector()
    expect(decoder.read_name(), "nested", "the name after the vector")


@suite.case(
    rule=6,
    each=["$.absent", "$[0]", "$.rows[2]", "$.rows.id", "$.rows[0].tags[5]", "$.name.x", "$.last[0]", "$.nested.on.x"],
)
def a_failed_seek_closes_what_it_opened(adapter: Adapter, path: str) -> None:
    decoder = adapter.at_member(adapter.document)
    expect(seek(decoder, path), False, f"seek to {path}")
    expect(decoder.depth, 1, "the depth after a failed seek")
    expect_last_member(decoder)
