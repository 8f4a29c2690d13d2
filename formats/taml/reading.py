"""An outline as tokens, with advice for the usual slips."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift import authoring
from shapeshift.taml import outline, words

Token = authoring.Token


class TamlDecoder(authoring.TreeDecoder):
    """Reads TAML. The whole text is parsed first, because a container's kind depends on all of its children."""

    node: outline.Line

    def __init__(self, parse: Callable[[bytes], outline.Line] = outline.parse) -> None:
        super().__init__(parse)

    def error(self, reason: str, offset: int) -> authoring.DecoderError:
        return authoring.text_error(self, reason, offset)

    def mismatch(self, expected: str) -> Exception:
        if self.next_token() == Token.START_MAP and self.node.key and self.node.is_lone():
            advice = f"write {words.NULL} for null, or {words.EMPTY} for the empty string"
            return authoring.SerializationError(
                f"expected {expected}, found a key with no value; {advice}", code="type"
            )
        return super().mismatch(expected)

    def read_int(self) -> Any:
        if self.next_token() == Token.STRING and words.ZERO_PADDED.fullmatch(self.node.scalar()):
            raise authoring.SerializationError("expected int, found digits with a leading zero, which TAML forbids")
        return super().read_int()
