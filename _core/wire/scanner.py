"""Finding where a value ends, in input that is still arriving."""

from __future__ import annotations

from shapeshift._core.wire import decoder as decoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Scanner(decoding.Decoder):
    """Walks one value's framing, a piece at a time, and never looks at a byte twice.

    A format implements `scan`, and `reset` if it has state. Of its base, it uses only the byte primitives, and
    not the frames, which do not last from one call to the next.
    Short input is not an error. Nor is invalid input: the scanner ends the value just after the fault, and the
    decoder then says what is wrong.
    """

    def __init__(self) -> None:
        super().__init__()
        self.resume_at = 0
        # Bytes of a string or the like that are still to be passed.
        self.owed = 0
        # The value was ended at a fault. That matters for one that is too large to keep for the decoder.
        self.faulty = False

    def reset(self, decoder: Any = None) -> int:
        """Starts on a new value: at the root, or else the name or value that a decoder would read next."""
        self.owed = 0
        self.faulty = False
        return 0

    def abridge(self, decoder: Any) -> bytes:
        """Moves a decoder past input that it need not see again, and gives a few bytes to stand in for that.

        The decoder has run out of input on its way to a token, or in a text format while it skipped a scalar.
        It found no fault, unless among the last 12 bytes, and has gone back to where it started.
        """
        return b""

    def scan(self, final: bool) -> bool:
        """Moves on from the position. True if the value has ended there, and False if it needs more input.

        Bytes before the position may be gone by the next call. `final` says that no more input will come.
        """
        self.move_to(self.size)
        return final

    def pay(self) -> bool:
        """Passes as many of the `owed` bytes as there are, and says whether that was all of them."""
        step = self.size - self.position
        step = min(step, self.owed)
        self.step_over(step)
        self.owed -= step
        return self.owed == 0

    def find_end(self, data: Any, start: int, final: bool) -> int:
        """The offset just after the value, or -1. Then the next call starts with the bytes from `resume_at`."""
        self.attach(data)
        try:
            self.move_to(start)
            ended = self.scan(final)
            self.resume_at = self.position
        finally:
            self.detach()
        return self.resume_at if ended else -1
