"""`json.encoder`, with a faster `JSONEncoder`. Its other names are the standard library's own."""

from __future__ import annotations

import json

from shapeshift.json.dropin import dumping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class JSONEncoder(json.JSONEncoder):
    """A `json.JSONEncoder` that writes with shapeshift. It takes the same keywords."""

    def iterencode(self, o: Any, _one_shot: bool = False) -> Any:
        """The text in pieces, each made when it is asked for. `encode` asks for all of it at once."""
        return dumping.chunks(self, o, False) if _one_shot else super().iterencode(o)


def __getattr__(name: str) -> Any:
    return getattr(json.encoder, name)
