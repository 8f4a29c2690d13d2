"""Undeclared data with nothing lost: values, and numbers and extensions together with how they were written."""

from __future__ import annotations

from shapeshift._core import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from decimal import Decimal
    from typing import Any


class Number:
    """What `read_dynamic_number` gives.

    `value` is the plain number. `width` names a binary format's form, such as "uint16" or "float32", and
    `digits` is a text format's spelling. A format that has the same form writes the number back in it.
    """

    __module__ = "shapeshift"
    __slots__ = ("digits", "value", "width")

    def __init__(self, value: int | float | Decimal, width: str | None = None, digits: str | None = None) -> None:
        self.value = value
        self.width = width
        self.digits = digits

    def exact(self) -> int | float | Decimal:
        """The value, or a Decimal where the digits say more than a float can hold."""
        if self.digits is None or not isinstance(self.value, float) or self.digits == repr(self.value):
            return self.value
        from decimal import Decimal

        from shapeshift._core.decimals import parse_decimal

        written = parse_decimal(self.digits)
        # Digits that print the float, as C's %.17g does, stand for it. With more digits they must be exact.
        places = min(len(written.as_tuple().digits), 17) - 1
        printings = (Decimal(repr(self.value)), Decimal(f"{self.value:.{places}e}"), Decimal.from_float(self.value))
        return self.value if written in printings else written

    def __eq__(self, other: object) -> bool:
        return self.exact() == (other.exact() if isinstance(other, Number) else other)

    def __hash__(self) -> int:
        return hash(self.exact())

    def __repr__(self) -> str:
        form = f", digits={self.digits!r}" if self.digits else f", {self.width!r}" if self.width else ""
        return f"Number({self.value!r}{form})"


class Extension:
    """A value that only one format has: its bytes there, and its plain value.

    Other formats are given the plain value if it is `portable`, and otherwise refuse the extension.
    """

    __module__ = "shapeshift"
    __slots__ = ("encoded", "format_name", "plain", "portable")

    def __init__(self, format_name: str, encoded: bytes, plain: object, portable: bool) -> None:
        self.format_name = format_name
        self.encoded = encoded
        self.plain = plain
        self.portable = portable

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Extension) and (self.format_name, self.encoded) == (other.format_name, other.encoded)

    def __hash__(self) -> int:
        return hash(self.encoded)

    def __repr__(self) -> str:
        return f"Extension({self.format_name!r}, {self.encoded!r}, {self.plain!r}, {self.portable})"


def fits_width(number: Number) -> bool:
    """Whether a number is an integer within the range of its width, such as "uint16"."""
    kind, _, bits = (number.width or "").rpartition("int")
    if type(number.value) is not int or not bits.isdigit():
        return False
    return 0 <= number.value + (0 if kind == "u" else 1 << int(bits) - 1) < 1 << int(bits)


_KINDS = {
    type(None): "null",
    bool: "boolean",
    Number: "number",
    str: "string",
    bytes: "binary",
    Extension: "extension",
    tuple: "vector",
    dict: "map",
}


class Link:
    """The id that a value had in its document, with that document's tables."""

    def __init__(self, graph: Any, number: int) -> None:
        self.graph = graph
        self.number = number


class Value:
    """Any value of any format. It keeps the widths and digits of numbers, and extensions, where `Any` does not.

    `kind` says what `data` is: "null", "boolean", "number" (a `Number`), "string", "binary", "extension" (an
    `Extension`), "vector" (a tuple of values) or "map" (a dict of values, by str or by `Value`). With
    references on, it can also be "reference" (an id). A value equals the plain data that it stands for.
    """

    __module__ = "shapeshift"
    __slots__ = ("_link", "data", "kind")

    kind: str
    data: Any

    def __init__(self, data: Any = None) -> None:
        """From plain data, which may have values within it."""
        self._link: Link | None = None
        if isinstance(data, Value):
            self.kind, self.data, self._link = data.kind, data.data, data._link
            return
        if type(data) is dict:
            data = {key if type(key) is str else Value(key): Value(item) for key, item in data.items()}
        elif type(data) is list or type(data) is tuple:
            data = tuple([Value(item) for item in data])
        elif type(data) is int or type(data) is float or type(data).__name__ == "Decimal":
            data = Number(data)
        if type(data) not in _KINDS:
            raise TypeError(f"a Value holds plain data, not {type(data).__name__}")
        self.kind = _KINDS[type(data)]
        self.data = data

    def plain(self) -> Any:
        """The same data as `Any` would give it, except that digits which no float holds become a Decimal."""
        if self.kind == "map":
            return {key if type(key) is str else key._as_key(): item.plain() for key, item in self.data.items()}
        if self.kind == "vector":
            return [item.plain() for item in self.data]
        if self.kind == "number":
            return self.data.exact()
        if self.kind == "reference" or (self.kind == "extension" and self.data.plain is NotImplemented):
            raise errors.SerializationError(f"this {self.kind} has no plain value")
        return self.data.plain if self.kind == "extension" else self.data

    def _as_key(self) -> Any:
        if self.kind == "map":
            raise errors.SerializationError("a map that is a key has no plain value")
        return tuple([item._as_key() for item in self.data]) if self.kind == "vector" else self.plain()

    def get(self, key: Any, default: Any = None) -> Any:
        """A map's value for a key. The default if there is none, or if this is not a map."""
        return self.data.get(key if type(key) is str else Value(key), default) if self.kind == "map" else default

    def keys(self) -> Any:
        """A map's keys."""
        return self._container("map").keys()

    def values(self) -> Any:
        """A map's values."""
        return self._container("map").values()

    def items(self) -> Any:
        """A map's entries."""
        return self._container("map").items()

    def _container(self, *kinds: str) -> Any:
        if self.kind not in kinds:
            raise TypeError(f"this Value is a {self.kind}, not a {' or '.join(kinds)}")
        return self.data

    def __getitem__(self, key: Any) -> Value:
        item: Value = self._container("map", "vector")[
            Value(key) if self.kind == "map" and type(key) is not str else key
        ]
        return item

    def __contains__(self, key: object) -> bool:
        return self.get(key) is not None if self.kind == "map" else self.kind == "vector" and key in self.data

    def __iter__(self) -> Iterator[Any]:
        yield from self._container("map", "vector")

    def __len__(self) -> int:
        return len(self._container("map", "vector"))

    def __bool__(self) -> bool:
        return bool(self.data.value if self.kind == "number" else self.data)

    def __int__(self) -> int:
        return int(self._container("number").exact())

    def __float__(self) -> float:
        return float(self._container("number").value)

    def __str__(self) -> str:
        return str(self.data) if self.kind == "string" else repr(self)

    def __eq__(self, other: object) -> bool:
        try:
            that = other if isinstance(other, Value) else Value(other)
        except TypeError:
            return self.kind == "extension" and bool(self.data.plain == other)
        return self.kind == that.kind and bool(self.data == that.data)

    def __hash__(self) -> int:
        return hash(frozenset(self.data.items()) if self.kind == "map" else self.data)

    def __repr__(self) -> str:
        if self.kind == "reference":
            return f"<Value: reference {self.data}>"
        return f"Value({list(self.data) if self.kind == 'vector' else self.data!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.kind, self.data)


def _restore(kind: str, data: Any) -> Value:
    value = Value()
    value.kind, value.data = kind, data
    return value
