"""Assertions that outlive `python -O`, and plain data as a script of tokens."""

import reprlib
from collections.abc import Callable
from typing import Any, TypeVar

from shapeshift._core.tokens import Token
from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.encoder import Encoder

E = TypeVar("E", bound=Exception)

# For each class of scalar: its token, and the ending of the names of the methods that read and write it.
_SCALARS = {
    bool: (Token.BOOLEAN, "bool"),
    int: (Token.NUMBER, "int"),
    float: (Token.NUMBER, "float"),
    str: (Token.STRING, "string"),
    bytes: (Token.BINARY, "binary"),
}
_OTHER_TOKENS = {type(None): Token.NULL, dict: Token.START_MAP, list: Token.START_VECTOR}
_short = reprlib.Repr()
_short.maxstring = _short.maxother = 160


class ConformanceError(AssertionError):
    """A format did not do what the contract says."""


def expect(actual: object, expected: object, what: str) -> None:
    """Raises unless two values are the same. By their `repr`, so 1 is not True or 1.0, and NaN is NaN."""
    if type(actual) is not type(expected) or repr(actual) != repr(expected):
        raise ConformanceError(f"{what}: expected {_short.repr(expected)}, found {_short.repr(actual)}")


def expect_error(kind: type[E], action: Callable[[], object], what: str) -> E:
    """Raises unless an action raises this kind of error, which it gives."""
    try:
        outcome = action()
    except kind as error:
        return error
    except Exception as error:
        raise ConformanceError(f"{what}: expected {kind.__name__}, found {type(error).__name__}: {error}") from error
    raise ConformanceError(f"{what}: expected {kind.__name__}, but it gave {_short.repr(outcome)}")


def expect_token(decoder: Decoder, token: Token, what: str) -> None:
    """Raises unless this token is next."""
    expect(Token(decoder.next_token()).name, token.name, f"the token {what}")


def expect_last_member(decoder: Decoder) -> None:
    """Raises unless a decoder from `Adapter.at_member` has consumed exactly the value that it stood on."""
    expect_token(decoder, Token.PROPERTY_NAME, "after the value")
    expect(decoder.read_name(), "next", "the name after the value")
    read_tokens(decoder, {"next": 7} if decoder.next_token() == Token.START_MAP else 7)
    decoder.read_end_map()
    expect_token(decoder, Token.END_DOCUMENT, "after the root")


def token_of(value: Any) -> Token:
    """The first token of plain data."""
    return _SCALARS[type(value)][0] if type(value) in _SCALARS else _OTHER_TOKENS[type(value)]


def write_tokens(encoder: Encoder, value: Any) -> None:
    """Writes plain data. A function within it writes one value for itself."""
    if callable(value):
        value(encoder)
    elif value is None:
        encoder.write_null()
    elif isinstance(value, dict):
        encoder.write_start_map(len(value))
        for name, item in value.items():
            encoder.write_name(name)
            write_tokens(encoder, item)
        encoder.write_end_map()
    elif isinstance(value, list):
        encoder.write_start_vector(len(value))
        for item in value:
            write_tokens(encoder, item)
        encoder.write_end_vector()
    else:
        getattr(encoder, f"write_{_SCALARS[type(value)][1]}")(value)


def read_tokens(decoder: Decoder, value: Any, before: Callable[[Token], object] = lambda token: None) -> None:
    """Reads the tokens of plain data, as its types would, and checks each. `before` is told what is due next."""
    before(token_of(value))
    if value is None:
        decoder.read_null()
    elif isinstance(value, dict):
        _expect_count(decoder.read_start_map(), len(value))
        for index, (name, item) in enumerate(value.items()):
            _expect_count(decoder.count_left(), len(value) - index)
            before(Token.PROPERTY_NAME)
            expect(decoder.read_name(), name, "a name")
            read_tokens(decoder, item, before)
        before(Token.END_MAP)
        decoder.read_end_map()
    elif isinstance(value, list):
        _expect_count(decoder.read_start_vector(), len(value))
        for index, item in enumerate(value):
            _expect_count(decoder.count_left(), len(value) - index)
            read_tokens(decoder, item, before)
        before(Token.END_VECTOR)
        decoder.read_end_vector()
    else:
        read = f"read_{_SCALARS[type(value)][1]}"
        expect(getattr(decoder, read)(), value, read)


def _expect_count(reported: int | None, count: int) -> None:
    if reported is not None:
        expect(reported, count, "a reported count")
