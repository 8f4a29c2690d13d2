"""Where a CBOR value ends. One count of the values still to come serves for any depth of definite lengths."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.cbor import markers, reading
from shapeshift.cbor.typed_arrays import ELEMENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The tag that only says "this is CBOR".
_LABEL = b"\xd9\xd9\xf7"


class CborScanner(authoring.Scanner):
    """Each indefinite length sets the count aside in `outer` until its break. A head is taken whole or not at all."""

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    def reset(self, decoder: Any = None) -> int:
        self.outer: list[int] = []
        self.values_left = 1
        self.owed = 0
        self.faulty = False
        if decoder is not None and decoder.state <= markers.IN_TYPED_ARRAY:
            self.values_left = 0
            self.owed = ELEMENTS[-decoder.state].size if decoder.due else 0
        return 0

    def abridge(self, decoder: Any) -> bytes:
        if decoder.state > markers.IN_TYPED_ARRAY:
            while decoder.slice(decoder.position, decoder.position + 2 * len(_LABEL)) == 2 * _LABEL:
                decoder.pass_bytes(len(_LABEL))
        return b""

    def scan(self, final: bool) -> bool:
        while self.owed == 0 or self.pay():
            if self.values_left == 0 and not self.outer:
                return True
            head = self.peek()
            info = head & markers.INFO
            size = 1 << (info & 3) if markers.FOLLOWS_1 <= info <= markers.FOLLOWS_8 else 0
            if self.peek_ahead(size) == markers.END:
                return False
            self.advance()
            argument = self.take_unsigned(size) if size else info
            if head == markers.BREAK and self.values_left == 0:
                self.values_left = self.outer.pop()
            elif reading.is_malformed(head) or not self._count(head, argument):
                self.faulty = True
                self.outer.clear()
                self.values_left = 0
        return False

    def _count(self, head: int, argument: int) -> bool:
        """Notes what a head says is to come. False if no input could be so long."""
        major = head & markers.MAJOR
        if self.values_left:
            self.values_left -= 1
        if head & markers.INFO == markers.INDEFINITE:
            self.outer.append(self.values_left)
            self.values_left = 0
        elif major == markers.TAG:
            self.values_left += 1
        elif major == markers.BYTES or major == markers.TEXT:
            self.owed = argument
        elif major == markers.ARRAY or major == markers.MAP:
            if argument >> 60 or self.values_left >> 60:
                return False
            self.values_left += argument if major == markers.ARRAY else 2 * argument
        return True
