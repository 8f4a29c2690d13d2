"""Numbers and extensions, together with how they were written."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from decimal import Decimal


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
