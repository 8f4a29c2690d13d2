"""`json.decoder`, with a faster `JSONDecoder`. Its other names are the standard library's own."""

from __future__ import annotations

import json
from json import JSONDecodeError

from shapeshift.json.dropin import loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["JSONDecodeError", "JSONDecoder"]


class JSONDecoder(json.JSONDecoder):
    """A `json.JSONDecoder` that reads with shapeshift. It takes the same keywords."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.scan_once = loading.Scan(**options)


def __getattr__(name: str) -> Any:
    return getattr(json.decoder, name)
