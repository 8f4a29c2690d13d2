"""The values of a tree: plain data, dates and the like, and nodes that add a place or a choice of readings."""

from __future__ import annotations

from shapeshift._core import tokens
from shapeshift._core.tokens import Token
from shapeshift._core.value import Number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# They are known by name, so that none is imported. Each class is added by itself once it has been met.
_NATIVES: dict[Any, int] = dict.fromkeys(
    ["datetime.datetime", "datetime.date", "datetime.time", "datetime.timedelta", "uuid.UUID"], Token.STRING
) | {"decimal.Decimal": Token.NUMBER}
_BASES = (dict, list, tuple, str, bytes, int, float)


def plain_token(value: Any) -> int:
    """The token of a value of exactly a plain class, or -1."""
    cls = type(value)
    if cls is str:
        return tokens.Token.STRING
    if cls is int or cls is float:
        return tokens.Token.NUMBER
    if cls is dict:
        return tokens.Token.START_MAP
    if cls is list or cls is tuple:
        return tokens.Token.START_VECTOR
    if cls is bool:
        return tokens.Token.BOOLEAN
    return tokens.Token.NULL if value is None else tokens.Token.BINARY if cls is bytes else -1


def native_token(value: Any) -> int:
    """The token of exactly a date, a time, a duration, a UUID or a Decimal, or -1."""
    cls = type(value)
    token = _NATIVES.get(cls)
    if token is None and plain_token(value) < 0 and not isinstance(value, Node):
        token = _NATIVES.get(f"{cls.__module__}.{cls.__qualname__}")
        if token is not None:
            _NATIVES[cls] = token
    return -1 if token is None else token


def is_native(value: Any) -> bool:
    """Whether a value is one of those."""
    return native_token(value) >= 0


class Node:
    """A value or a key of a tree, with its place in the text. A line or a column of 0 is not known.

    `token` is what it is where no type says. `start` and `stop` are offsets, for the bytes of a bad record.
    """

    def __init__(self, value: Any, line: int = 0, column: int = 0, start: int = 0, stop: int = 0) -> None:
        if type(value) is Number or native_token(value) == tokens.Token.NUMBER:
            self.token: Token = tokens.Token.NUMBER
        elif is_native(value):
            self.token = tokens.Token.STRING
        else:
            cls: Any = next((base for base in _BASES if isinstance(value, base)), None)
            if cls is None and value is not None:
                raise TypeError(f"a tree holds plain data, dates and Decimals, not {type(value).__name__}")
            value = cls(value) if plain_token(value) < 0 else value
            self.token = Token(plain_token(value))
        self.value = value
        self.line, self.column, self.start, self.stop = line, column, start, stop

    def read_as(self, token: tokens.Token) -> Any:
        """Its plain value as a token, or NotImplemented. Override this to leave its kind to the declared type.

        A map is a dict, or a tuple of its keys and values in turn. A number may be its digits, as JSON spells them.
        A key is read as PROPERTY_NAME.
        """
        if token == tokens.Token.PROPERTY_NAME:
            return self.read_as(tokens.Token.STRING)
        if token != self.token:
            return NotImplemented
        if plain_token(self.value) >= 0 or type(self.value) is Number:
            return self.value
        if token == tokens.Token.STRING:
            return NotImplemented
        return str(self.value) if self.value.is_finite() else float("nan" if self.value.is_nan() else self.value)

    def is_lenient_as(self, token: tokens.Token) -> bool:
        """Whether we never write a value of that token as this, so that a union tries its other cases first."""
        return token != self.token and (token == tokens.Token.NUMBER or token == tokens.Token.BOOLEAN)
