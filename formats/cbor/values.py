"""CBOR's own values."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Tag:
    """A tag that this library does not interpret, and the plain data that it encloses."""

    __module__ = "shapeshift.cbor"
    __shapeshift_format__ = "cbor"
    __slots__ = ("number", "value")
    __match_args__ = ("number", "value")

    def __init__(self, number: int, value: Any) -> None:
        self.number = number
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tag) and (self.number, self.value) == (other.number, other.value)

    def __hash__(self) -> int:
        return hash((self.number, self.value))

    def __repr__(self) -> str:
        return f"Tag({self.number!r}, {self.value!r})"


class Simple:
    """A simple value other than false, true and null: 0 to 19, 23 (undefined), or 32 to 255."""

    __module__ = "shapeshift.cbor"
    __shapeshift_format__ = "cbor"
    __slots__ = ("number",)
    __match_args__ = ("number",)

    def __init__(self, number: int) -> None:
        self.number = number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Simple) and self.number == other.number

    def __hash__(self) -> int:
        return hash(self.number)

    def __repr__(self) -> str:
        return f"Simple({self.number!r})"


UNDEFINED = Simple(23)
"""CBOR's undefined."""
