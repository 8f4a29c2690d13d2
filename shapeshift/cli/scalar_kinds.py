"""What one scalar says of the type of its place."""

from __future__ import annotations

import datetime as dt
import math
import re
from decimal import Decimal

from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Value

UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_CLOCK = r"T(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6})?"
_OFFSET = "(?:Z|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9])"
_TEXT = re.compile(f"(?P<UUID>{UUID})|(?P<date>{DATE})|(?P<datetime>{DATE}{_CLOCK}{_OFFSET})|(?P<naive>{DATE}{_CLOCK})")
_NATIVES = ("datetime", "date", "time", "timedelta", "UUID", "Decimal")
# A float keeps any number of this many digits, unless it has an exponent.
_SAFE_DIGITS = 15


def kind_of(value: Value) -> str:
    """The name of its type, or "naive", which may follow "text". An int may be "wide" for a float, or "huge"."""
    if value.kind == "string":
        return _kind_of_text(value.data)
    if value.kind == "extension":
        plain = value.data.plain
        name = "naive" if type(plain) is dt.datetime and plain.tzinfo is None else type(plain).__name__
        return _kind_of_int(plain) if name == "int" else name if name in (*_NATIVES, "naive") else "Any"
    if value.kind != "number":
        return {"null": "None", "boolean": "bool", "binary": "bytes"}.get(value.kind, "Any")
    number, digits = value.data.value, value.data.digits
    if isinstance(number, int):
        return _kind_of_int(number)
    if isinstance(number, float) and not (digits and _would_change(number, digits)):
        return "float"
    try:
        Decimal(value.data.digits or 0)
        value.data.exact()
    except (SerializationError, ArithmeticError):
        return "Value"
    return "Decimal"


def _kind_of_int(number: int) -> str:
    return "int" if abs(number) <= 2**53 else "wide int" if -(2**63) <= number < 2**63 else "huge int"


def _would_change(number: float, digits: str) -> bool:
    """Whether the float's shortest digits are another number."""
    if (len(digits) <= _SAFE_DIGITS and "e" not in digits.lower()) or not any(map(str.isdigit, digits)):
        return False
    try:
        return math.isinf(number) or Decimal(repr(number)) != Decimal(digits)
    except ArithmeticError:
        return True


def _kind_of_text(text: str) -> str:
    found = _TEXT.fullmatch(text)
    if found is None:
        return "str"
    try:
        if found.lastgroup != "UUID":
            dt.date.fromisoformat(text[:10])
    except ValueError:
        return "str"
    return f"text {found.lastgroup}"


def digits_of(value: Value) -> tuple[int, int]:
    """How many a number has before the point, and after it."""
    held = value.data.plain if value.kind == "extension" else value.data.digits or value.data.value
    number = Decimal(repr(held) if type(held) is float else held)
    if not number.is_finite() or not number:
        return 0, 0
    _, digits, exponent = number.as_tuple()
    zeros = len(digits) - len(bytes(digits).rstrip(b"\0"))
    return number.adjusted() + 1, -int(exponent) - zeros
