"""What a plain scalar can stand for, in the core schema of YAML 1.2 and in the types of YAML 1.1."""

from __future__ import annotations

import re
from typing import Any

from shapeshift import authoring


def _cases(words: str) -> list[str]:
    return [spelling for word in words.split() for spelling in (word, word.title(), word.upper())]


_BOOLEANS = dict.fromkeys(_cases("true yes y on"), True) | dict.fromkeys(_cases("false no n off"), False)
_NON_FINITE = {sign + word: float(f"{sign}inf") for sign in ("", "+", "-") for word in _cases(".inf")}
_NON_FINITE |= dict.fromkeys((".nan", ".NaN", ".NAN"), float("nan"))
_WORDS: dict[str, Any] = dict.fromkeys([*_cases("null"), "~", ""], authoring.Token.NULL)
_WORDS |= dict.fromkeys(_cases("true false"), authoring.Token.BOOLEAN)
_WORDS |= dict.fromkeys(_NON_FINITE, authoring.Token.NUMBER)

_DECIMAL = re.compile(r"([-+]?)(?=\.?[0-9])([0-9]*)(?:(\.)([0-9]*))?([eE][-+]?[0-9]+)?").fullmatch
_CORE_RADIX = re.compile(r"0o[0-7]+|0x[0-9a-fA-F]+").fullmatch
_OLD_OCTAL = re.compile(r"[-+]?0_*[0-7][0-7_]*").fullmatch
_OLD_RADIX = re.compile(r"[-+]?0(?:b_*[01][01_]*|x_*[0-9a-fA-F][0-9a-fA-F_]*)").fullmatch
_OLD_DECIMAL = re.compile(r"[-+]?(?:[1-9][0-9_]*|(?:[0-9][0-9_]*\.|\.[0-9])[0-9_]*(?:[eE][-+][0-9]+)?)").fullmatch
_OLD_BASE_60 = re.compile(
    r"([-+]?)([1-9][0-9_]{0,40}|0[0-9_]{0,40}(?=.*\.))((?::[0-5]?[0-9]){1,20})(\.[0-9_]*)?"
).fullmatch
_OLD_TIMESTAMP = re.compile(
    r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})(?:[Tt]|[ \t]+)([0-9]{1,2})(:[0-9]{2}:[0-9]{2})(?:\.|(\.[0-9]+))?"
    r"(?:[ \t]*(?:(Z)|([-+])([0-9]{1,2})(:[0-9]{2})?))?"
).fullmatch
_PADDED = re.compile(r"[-+]?0[0-9]+").fullmatch
_WAYS = 'in 1.2; quote it, drop the zero, or pass version="1.1" or version="1.2"'
# Wider than either schema, since readers differ at the edges.
_LOOKS_TYPED = re.compile(r"[-+]?[.0-9_][-+.:_0-9a-fA-FxXoO]*$|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}[Tt \t]").match


class AmbiguousNumberError(authoring.SerializationError):
    """The two versions read different numbers."""


def old_token(text: str, has_old_booleans: bool) -> authoring.Token:
    """What a plain scalar is in YAML 1.1. A lone y or n stays text, as in most of its readers."""
    if text in _WORDS:
        return core_token(text)
    if has_old_booleans and text in _BOOLEANS and len(text) > 1:
        return authoring.Token.BOOLEAN
    is_number = _OLD_OCTAL(text) or _OLD_RADIX(text) or _OLD_DECIMAL(text) or _OLD_BASE_60(text)
    return authoring.Token.NUMBER if is_number or text in ("0", "+0", "-0") else authoring.Token.STRING


def check_untyped(text: str) -> int:
    """For a number that could be text too, with no version."""
    if text[0] in "0+-" and _PADDED(text) and not _OLD_OCTAL(text):
        raise AmbiguousNumberError(f"these digits, with their leading zero, are text in YAML 1.1 and a number {_WAYS}")
    return 0


def core_token(text: str) -> authoring.Token:
    """The same in YAML 1.2, and where no version is given."""
    token = _WORDS.get(text)
    if token is not None:
        return token  # type: ignore[no-any-return]
    if text[0] in "0123456789+-." and (_DECIMAL(text) or _CORE_RADIX(text)):
        return authoring.Token.NUMBER
    return authoring.Token.STRING


def boolean_of(text: str) -> Any:
    """The boolean of either version, or NotImplemented."""
    return _BOOLEANS.get(text, NotImplemented)


def number_of(text: str, version: int) -> Any:
    """The number of either version, as digits that JSON would take if it is in decimal, or NotImplemented.

    The minor `version`, unless it is 0, says what a leading zero means.
    """
    if text.isdigit() and text.isascii() and text[0] != "0":
        return text
    parts = _DECIMAL(text) or (_OLD_DECIMAL(text) and _DECIMAL(text.replace("_", "")))
    if _OLD_OCTAL(text) and not (parts and version == 2):
        octal = int(text.replace("_", ""), 8)
        if parts and abs(octal) > 7 and not version:
            raise AmbiguousNumberError(f"a number with a leading zero is octal in YAML 1.1 and decimal {_WAYS}")
        return octal
    if parts:
        sign, whole, point, fraction, exponent = parts.groups("")
        digits = sign.replace("+", "") + (whole.lstrip("0") or "0") + (f".{fraction}" if fraction else "")
        return digits + (exponent or ("e0" if point and not fraction else ""))
    if _CORE_RADIX(text) or _OLD_RADIX(text):
        return int(text.replace("_", ""), 0)
    return _base_60(text) if _OLD_BASE_60(text) else _NON_FINITE.get(text, NotImplemented)


def _base_60(text: str) -> str:
    places, _, fraction = text.replace("_", "").lstrip("+-").partition(".")
    total = 0
    for place in places.split(":"):
        total = 60 * total + int(place)
    return "-" * text.startswith("-") + str(total) + (f".{fraction}" if fraction else "")


def timestamp_of(text: str) -> Any:
    """A timestamp of YAML 1.1, which may have spaces and short fields, or None."""
    parts = _OLD_TIMESTAMP(text)
    if parts is None:
        return None
    year, month, day, hour, clock, fraction, utc, sign, hours, minutes = parts.groups("")
    zone = f"{sign}{hours:0>2}{minutes}" if sign else utc
    return authoring.parse_datetime(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{clock}{fraction}{zone}")


def needs_quotes(text: str) -> bool:
    """Whether either version would take a string for something else."""
    if text in _WORDS or text in _BOOLEANS or text == "<<" or text == "=":
        return True
    return text[0] in "0123456789+-." and _LOOKS_TYPED(text) is not None


def spell_number(digits: str) -> str:
    """Digits as JSON has them, in a form that both versions read: with a point before any signed exponent."""
    coefficient, mark, exponent = digits.replace("E", "e").partition("e")
    if not mark:
        return digits
    return coefficient + "." * ("." not in coefficient) + ("e" if exponent[0] in "+-" else "e+") + exponent
