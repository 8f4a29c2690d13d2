"""What `tomllib` parses, as tokens."""

from __future__ import annotations

import re
import sys
import tomllib
from typing import Any

from shapeshift import authoring

_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")


def _number(text: str) -> Any:
    """A float keeps its digits, for a Decimal."""
    if text.endswith(("inf", "nan")):
        return float(text)
    return authoring.number_from_digits(text.replace("_", "").removeprefix("+"))


def _parse(data: bytes) -> Any:
    try:
        text = data.decode("utf-8-sig")
        return tomllib.loads(text, parse_float=_number)
    except UnicodeDecodeError as error:
        offset = len(data) - len(error.object) + error.start
        raise authoring.DecoderError(f"TOML must be UTF-8, and this is not: {error.reason}", offset) from None
    except tomllib.TOMLDecodeError as error:
        place = _PLACE.search(str(error))
        rest = ""
        if place and place[1]:
            rest = text.split("\n", int(place[1]) - 1)[-1][int(place[2]) - 1 :]
        reason = f"invalid TOML: {_PLACE.sub('', str(error))}"
        reason += "; this is a no-break space" * rest.startswith("\xa0")
        raise authoring.DecoderError(reason, len(data) - len(rest.encode())) from None
    except authoring.ShapeShiftError:
        raise
    except ValueError:
        raise authoring.LimitError(f"an integer has more than {sys.get_int_max_str_digits()} digits") from None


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
