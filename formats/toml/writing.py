"""Tokens as the tables that `tomli_w` prints."""

from __future__ import annotations

import datetime as dt
from decimal import Decimal
from typing import Any

from shapeshift import authoring


class _Digits(Decimal):
    """A number that is printed with exactly these digits."""

    def __new__(cls, digits: str) -> _Digits:
        number = super().__new__(cls, digits)
        vars(number)["digits"] = digits
        return number

    def __str__(self) -> str:
        return str(vars(self)["digits"])


def _render(root: Any) -> bytes:
    if type(root) is not dict:
        raise authoring.SerializationError("a TOML document is a table; put this value in a class or a dict")
    try:
        import tomli_w
    except ImportError:
        raise ImportError("writing TOML needs the extra toml: pip install tomli-w") from None
    return tomli_w.dumps(root).encode()


def _rank(value: Any) -> int:
    """Tables are printed after the other values, and an array of them may be in either place."""
    if type(value) is list and value and all(type(item) is dict for item in value):
        return 1
    return 2 if type(value) is dict else 0


class TomlEncoder(authoring.TreeEncoder):
    """Writes TOML, and refuses what it cannot hold."""

    def __init__(self) -> None:
        super().__init__(_render)
        self.has_natives = True

    def write_null(self) -> int:
        raise authoring.SerializationError(
            "TOML has no null; None is left out only as a member whose default is None, or one with omit_none"
        )

    def write_int(self, value: int) -> int:
        if not -(2**63) <= value < 2**63:
            raise authoring.SerializationError("a TOML integer has at most 64 bits; declare this one as Decimal")
        return self.add(value)

    def write_digits(self, digits: str) -> int:
        if not digits.lstrip("-")[:1].isdigit():
            return self.add(float(digits) if digits in ("NaN", "Infinity", "-Infinity") else digits)
        if not digits.lstrip("-").isdigit():
            return self.add(_Digits(digits))
        is_integer = len(digits) <= 20 and -(2**63) <= int(digits) < 2**63 and digits != "-0"
        return self.add(int(digits) if is_integer else _Digits(f"{digits}e0"))

    def write_dynamic_number(self, number: authoring.Number) -> int:
        if number.digits is None or type(number.value) is int:
            return super().write_dynamic_number(number)
        return self.write_digits(number.digits)

    def try_write_native(self, value: Any) -> bool:
        if type(value) not in (dt.datetime, dt.date, dt.time):
            return False
        if getattr(value, "tzinfo", None) is not None:
            if type(value) is dt.time:
                raise authoring.SerializationError("TOML has no time of day with an offset")
            value = authoring.parse_datetime(authoring.format_datetime(value))
            if value.utcoffset() % dt.timedelta(minutes=1):
                raise authoring.SerializationError("an offset in TOML is a whole number of minutes")
        self.add(value)
        return True

    def write_end_ordered_map(self) -> int:
        entries = self.take_map()
        ranks = list(map(_rank, entries.values()))
        if ranks != sorted(ranks) or ranks.count(1) > 1:
            raise authoring.SerializationError(
                "TOML puts tables last, which could change the order of this OrderedDict"
            )
        for name, value in entries.items():
            self.add(name)
            self.add(value)
        return self.write_end_map()
