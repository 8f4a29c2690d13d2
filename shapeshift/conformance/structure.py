"""Rules 1 to 3: peeking, consuming, and the state of containers."""

from typing import Any

from shapeshift._core.errors import DecoderError, ShapeShiftError
from shapeshift._core.tokens import Token
from shapeshift.conformance.adapter import Adapter
from shapeshift.conformance.checks import expect, expect_error, expect_last_member, expect_token, read_tokens
from shapeshift.conformance.samples import CONTAINERS, SCALARS, VALUES, as_roots, with_needs
from shapeshift.conformance.suite import Suite

suite = Suite("structure")

_TRIES = {
    Token.NULL: "try_read_null",
    Token.START_MAP: "try_read_start_map",
    Token.END_MAP: "try_read_end_map",
    Token.START_VECTOR: "try_read_start_vector",
    Token.END_VECTOR: "try_read_end_vector",
}


@suite.case(rule=1, each=VALUES)
def peeking_names_the_token_and_consumes_nothing(adapter: Adapter, value: Any) -> None:
    document = adapter.with_next(value)
    decoder = adapter.decoder(document)

    def peek(token: Token) -> None:
        for _ in range(3):
            expect_token(decoder, token, "that is due")

    read_tokens(decoder, document, peek)
    peek(Token.END_DOCUMENT)


@suite.case(rule=1, each=as_roots(VALUES))
def any_value_can_be_the_root(adapter: Adapter, value: Any) -> None:
    decoder = adapter.decoder(value)
    read_tokens(decoder, value, lambda token: expect_token(decoder, token, "that is due"))
    expect_token(decoder, Token.END_DOCUMENT, "after the root")
    decoder.read_end_document()


@suite.case("boundaries", rule=1)
def empty_input_is_spent(adapter: Adapter) -> None:
    expect_token(adapter.serializer.decoder(b""), Token.END_DOCUMENT, "of empty input")
    expect_error(DecoderError, lambda: adapter.serializer.deserialize(b""), "reading empty input")


@suite.case("boundaries", rule=1)
def values_follow_each_other(adapter: Adapter) -> None:
    values = [adapter.document, [1, 2], adapter.fit({"a": None})]
    data = (adapter.serializer.document_separator or b"").join(map(adapter.encode, values))
    decoder = adapter.serializer.decoder(data)
    for value in values:
        read_tokens(decoder, value, lambda token: expect_token(decoder, token, "that is due"))
    expect_token(decoder, Token.END_DOCUMENT, "after the last value")
    expect_error(DecoderError, lambda: adapter.serializer.deserialize(data), "reading several values as one")


@suite.case(rule=1, each=["read_int", "read_string", "read_name", "read_start_map", "read_null", "skip"])
def nothing_is_read_past_the_end(adapter: Adapter, read: str) -> None:
    decoder = adapter.decoder(adapter.document)
    read_tokens(decoder, adapter.document)
    expect_error(DecoderError, getattr(decoder, read), f"{read} on spent input")


@suite.case(
    rule=2, each=with_needs(CONTAINERS, without="self_describing") | with_needs(SCALARS, without="binary_token")
)
def each_read_consumes_one_token_with_no_peek(adapter: Adapter, value: Any) -> None:
    decoder = adapter.at_member(value)
    read_tokens(decoder, value)
    expect_last_member(decoder)


@suite.case(rule=2, each=VALUES)
def a_false_try_moves_nothing(adapter: Adapter, value: Any) -> None:
    document = adapter.with_next(value)
    decoder = adapter.decoder(document)
    # Where the bytes do not show the kind, a container may open as either kind.
    either = [(Token.START_MAP, Token.START_VECTOR), (Token.START_VECTOR, Token.START_MAP)]
    doubtful = either if "self_describing" in adapter.lacks else []
    doubtful += [(Token.BINARY, Token.START_VECTOR)] if "opaque_binary" in adapter.lacks else []

    def try_the_others(due: Token) -> None:
        for token, name in _TRIES.items():
            if token != due and (due, token) not in doubtful:
                expect(getattr(decoder, name)(), False, f"{name} before {due.name}")

    read_tokens(decoder, document, try_the_others)
    try_the_others(Token.END_DOCUMENT)


@suite.case("opaque_binary", rule=2)
def binary_data_does_not_open_as_a_vector(adapter: Adapter) -> None:
    expect(adapter.at_member(b"ab").try_read_start_vector(), False, "try_read_start_vector before binary data")


@suite.case("null", rule=2)
def a_true_try_consumes(adapter: Adapter) -> None:
    decoder = adapter.at_member({"a": [None, None]})
    expect(decoder.try_read_start_map(), True, "try_read_start_map")
    expect(decoder.read_name(), "a", "the name")
    for token in (Token.START_VECTOR, Token.NULL, Token.NULL, Token.END_VECTOR, Token.END_MAP):
        expect(getattr(decoder, _TRIES[token])(), True, _TRIES[token])
    expect_last_member(decoder)


@suite.case(rule=2, each=VALUES)
def read_any_consumes_one_value(adapter: Adapter, value: Any) -> None:
    decoder = adapter.at_member(value)
    expect(decoder.read_any(), value, "read_any")
    expect_last_member(decoder)


@suite.case(rule=2)
def rewinding_reads_the_same_again(adapter: Adapter) -> None:
    decoder = adapter.at_member(adapter.document)
    start = decoder.mark()
    decoder.read_start_map()
    decoder.read_name()
    for _ in range(2):
        decoder.rewind(start)
        read_tokens(decoder, adapter.document)
    expect_last_member(decoder)


@suite.case(rule=2)
def an_encoder_takes_back_what_follows_a_mark(adapter: Adapter) -> None:
    def hesitate(encoder: Any) -> None:
        start = encoder.mark()
        encoder.write_start_map(2)
        encoder.write_name("dropped")
        encoder.write_int(1)
        encoder.rewind(start)
        encoder.write_int(2)

    expect(adapter.encode({"a": hesitate, "b": [hesitate, 1]}), adapter.encode({"a": 2, "b": [2, 1]}), "the bytes")


@suite.case(rule=3, each={"unread": 0, "after_a_name": 1, "half_read": 2, "after_the_last_name": 3})
def a_map_cannot_end_early(adapter: Adapter, reads: int) -> None:
    decoder = adapter.at_member({"a": 1, "b": 2})
    decoder.read_start_map()
    for read in (decoder.read_name, decoder.read_int, decoder.read_name)[:reads]:
        read()
    expect(decoder.try_read_end_map(), False, "try_read_end_map")
    expect_error(DecoderError, decoder.read_end_map, "read_end_map")


@suite.case(rule=3, each={"unread": 0, "half_read": 1})
def a_vector_cannot_end_early(adapter: Adapter, reads: int) -> None:
    decoder = adapter.at_member([1, 2])
    decoder.read_start_vector()
    for _ in range(reads):
        decoder.read_int()
    expect(decoder.try_read_end_vector(), False, "try_read_end_vector")
    expect_error(DecoderError, decoder.read_end_vector, "read_end_vector")


@suite.case(rule=3, each=["read_int", "read_name", "read_end_map", "read_any", "skip"])
def a_spent_vector_gives_only_its_end(adapter: Adapter, read: str) -> None:
    decoder = adapter.at_member([[1], [2]])
    decoder.read_start_vector()
    decoder.read_start_vector()
    decoder.read_int()
    expect_error(ShapeShiftError, getattr(decoder, read), f"{read} at the end of a vector")


@suite.case(rule=3, each=["read_string", "read_name", "read_end_vector", "read_any", "skip"])
def a_spent_map_gives_only_its_end(adapter: Adapter, read: str) -> None:
    decoder = adapter.at_member({"a": 1})
    decoder.read_start_map()
    decoder.read_name()
    decoder.read_int()
    expect_error(ShapeShiftError, getattr(decoder, read), f"{read} at the end of a map")


@suite.case(rule=3)
def names_and_values_alternate(adapter: Adapter) -> None:
    expect_error(ShapeShiftError, adapter.at_member("text").read_name, "read_name where a value is due")
    decoder = adapter.decoder({"a": "b"})
    decoder.read_start_map()
    expect_error(ShapeShiftError, decoder.read_string, "read_string where a name is due")


@suite.case("counts", rule=3, each={str(count): count for count in (0, 1, 15, 16, 23, 24, 255, 256, 65536)})
def counts_are_reported(adapter: Adapter, count: int) -> None:
    expect(adapter.at_member([0] * count).read_start_vector(), count, "the count of a vector")
    expect(adapter.at_member(dict.fromkeys(map(str, range(count)), 0)).read_start_map(), count, "the count of a map")
