"""Exact conversions to Decimal, whatever the thread's decimal context says. Imported on first use."""

from __future__ import annotations

import decimal
from decimal import Decimal

from shapeshift._core.errors import SerializationError

# The constructor takes only its traps from a context. Without this one, bad text could become NaN.
STRICT = decimal.Context(traps=[decimal.InvalidOperation])


def parse_decimal(text: str) -> Decimal:
    """The Decimal with these digits and this scale. Spaces and underscores, which the class allows, are refused."""
    try:
        if text.isascii() and "_" not in text and len(text.strip()) == len(text):
            return Decimal(text, STRICT)
    except decimal.InvalidOperation:
        pass
    raise SerializationError("expected Decimal, found a string that is not one")
