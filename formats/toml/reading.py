"""What `tomli` parses, as tokens."""

from __future__ import annotations

import functools
import itertools
import operator
import re
import sys
from typing import Any

from shapeshift import authoring

_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_MOST_TRIES = 200


def _number(text: str) -> Any:
    """A float keeps its digits, for a Decimal."""
    if text.endswith(("inf", "nan")):
        return float(text)
    return authoring.number_from_digits(text.replace("_", "").removeprefix("+"))


def _parse(data: bytes) -> Any:
    try:
        import tomli
    except ImportError:
        raise ImportError("reading TOML needs the extra toml: pip install tomli") from None
    try:
        text = data.decode("utf-8-sig")
        return tomli.loads(text, parse_float=_number)
    except UnicodeDecodeError as error:
        offset = len(data) - len(error.object) + error.start
        raise authoring.DecoderError(f"TOML must be UTF-8, and this is not: {error.reason}", offset) from None
    except tomli.TOMLDecodeError as error:
        place = _PLACE.search(str(error))
        rest = ""
        if place and place[1]:
            rest = text.split("\n", int(place[1]) - 1)[-1][int(place[2]) - 1 :]
        reason = f"invalid TOML: {_PLACE.sub('', str(error))}"
        reason += "; this is a no-break space" * rest.startswith("\xa0")
        raise authoring.DecoderError(reason, len(data) - len(rest.encode())) from None
    except authoring.ShapeShiftError:
        raise
    except RecursionError as error:
        raise authoring.LimitError(str(error) if str(error).startswith("TOML") else "nesting is too deep") from None
    except ValueError:
        raise authoring.LimitError(f"an integer has more than {sys.get_int_max_str_digits()} digits") from None


def line_of(data: bytes, steps: tuple[Any, ...]) -> int | None:
    """The line of the last key of a path. tomli keeps none, so this finds the shortest text that has it."""
    lines = data.split(b"\n")
    key = next((step for step in steps[::-1] if type(step) is str), "").encode()
    starts = [at for at, line in enumerate(lines) if key and key in line.partition(b"=")[0] + line * (b"{" in line)]
    tries = iter(range(_MOST_TRIES))
    for start, following in itertools.pairwise([*starts, len(lines)]):
        for stop, _ in zip(range(start + 1, following + 1), tries, strict=False):
            try:
                tree = _parse(b"\n".join([*lines[:stop], b""]))
            except authoring.ShapeShiftError:
                continue
            try:
                functools.reduce(operator.getitem, steps, tree)
            except (LookupError, TypeError):
                break
            return start + 1
    return None


class TomlDecoder(authoring.TreeDecoder):
    """Reads TOML. Dates and times are values of their own, and not strings."""

    def __init__(self) -> None:
        super().__init__(_parse)

    def begin(self, source: Any) -> int:
        try:
            return super().begin(source)
        except authoring.DecoderError as error:
            raise self.error(error.reason, error.offset) from None

    def error(self, reason: str, offset: int) -> authoring.DecoderError:
        return authoring.text_error(self, reason, offset)
