"""The few pieces of text that mean something in TAML, and what other text looks like."""

from __future__ import annotations

import re

from shapeshift import authoring

NULL = "~"
EMPTY = '""'
RAW = "..."
COMMENT = "#"
BLANKS = " \t"
BYTE_ORDER_MARK = "\ufeff"
# What we write above each container in a list. Any label is read.
LABEL = "item"

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
# The specification's pattern is wider. Where no type says, what only it matches is a string, such as +4915112345.
_LOOSE_NUMBER = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*+)(\.[0-9]*+)?([eE][+-]?[0-9]++)?")
# The specification reads these as floats, and never as integers. People may mean octal, or a postcode.
ZERO_PADDED = re.compile(r"[+-]?0[0-9]++")


def as_number(text: str) -> str | None:
    """JSON's spelling of any number that the specification allows, or None."""
    match = _LOOSE_NUMBER.fullmatch(text)
    if not match:
        return None
    sign, whole, fraction, exponent = match.groups("")
    if fraction == "." or ZERO_PADDED.fullmatch(text):
        fraction = ".0"
    return sign.removeprefix("+") + (whole.lstrip("0") or "0") + fraction + exponent


def token_of(text: str) -> authoring.Token:
    """What a value on one line is, where no type says."""
    if text == NULL:
        return authoring.Token.NULL
    if text.lower() in BOOLEANS:
        return authoring.Token.BOOLEAN
    return authoring.Token.NUMBER if _NUMBER.fullmatch(text) else authoring.Token.STRING
