"""Where a UBJSON value ends."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.ubjson import markers, reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class UbjsonScanner(authoring.Scanner):
    """`left` and `layout` are what `due` and `state` are to the decoder. A header is taken whole or not at all."""

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    def reset(self, decoder: Any = None) -> int:
        self.outer: list[int] = []
        self.faulty = False
        self.owed = 0
        # The scan is of a container that has one thing left: the name or the value that is wanted.
        self.layout = 0 if decoder is None else decoder.state
        self.left = 2 if decoder is not None and reading.is_name_due(decoder.due, decoder.state) else 1
        self.last = self.left - 1
        if decoder is not None and decoder.due == 0:
            self.left = self.last
        return 0

    def abridge(self, decoder: Any) -> bytes:
        # In the value of a typed container, the same byte is data.
        if reading.is_name_due(decoder.due, decoder.state) or not decoder.state >> markers.TYPE_SHIFT:
            unread = decoder.slice(decoder.position, decoder.size)
            decoder.move_to(decoder.size - len(unread.lstrip(b"N")))
        return b""

    def scan(self, final: bool) -> bool:
        while not self.faulty and (self.owed == 0 or self.pay()):
            if not self.outer and self.left == self.last:
                return True
            start = self.position
            if self.left == 0:
                self.layout = self.outer.pop()
                self.left = self.outer.pop()
            elif not self._step() and not self.faulty:
                self.move_to(start)
                return False
        return self.faulty

    def _step(self) -> bool:
        """Passes one marker and its header. False if the input is short or faulty."""
        naming = reading.is_name_due(self.left, self.layout)
        marker = 0 if naming else self.layout >> markers.TYPE_SHIFT
        if not marker:
            marker = self._next_byte()
        if marker == markers.NO_OP or marker == markers.END:
            return marker == markers.NO_OP
        closes = (
            marker == markers.OBJECT_END if naming else marker == markers.ARRAY_END and self.layout == markers.IN_ARRAY
        )
        if closes and self.left < 0:
            self.left = 0
            return True
        if not naming and (marker == markers.ARRAY or marker == markers.OBJECT):
            return self._open(marker)
        if naming or marker == markers.STRING or marker == markers.HIGH_PRECISION:
            size = self._length(marker if naming else self._next_byte())
        else:
            size = reading.body_size(marker)
            self.faulty = size < 0
        if size < 0:
            return False
        self.owed = size
        self.left -= 1
        return True

    def _open(self, marker: int) -> bool:
        element = 0
        count = markers.UNCOUNTED
        if self.peek() == markers.TYPE:
            self.advance()
            element = self._next_byte()
            self.faulty = element != markers.END and not reading.is_value(element)
        if self.faulty or self.peek() == markers.END:
            return False
        if element or self.peek() == markers.COUNT:
            self.faulty = self._next_byte() != markers.COUNT
            count = -1 if self.faulty else self._length(self._next_byte())
            if count < 0:
                return False
        size = reading.body_size(element) if marker == markers.ARRAY else -1
        if size != 0 and count >> 60 > 0:
            self.faulty = True
            return False
        self.left -= 1
        if size >= 0:
            self.owed = count * size
            return True
        self.outer.append(self.left)
        self.outer.append(self.layout)
        self.left = count if marker == markers.ARRAY else 2 * count
        self.layout = (
            markers.IN_ARRAY if marker == markers.ARRAY else markers.IN_OBJECT
        ) | element << markers.TYPE_SHIFT
        return True

    def _next_byte(self) -> int:
        byte = self.peek()
        self.advance()
        return byte

    def _length(self, marker: int) -> int:
        """The integer after a marker. Negative if the input is short or faulty."""
        size = reading.integer_size(marker)
        if size == 0 or self.peek_ahead(size - 1) == markers.END:
            self.faulty = size == 0 and marker != markers.END
            return -1
        length = self.take() if marker == markers.UINT8 else self.take_signed(size)
        self.faulty = length < 0
        return length
