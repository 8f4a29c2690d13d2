"""One idle object, handed to one thread at a time. The twin of pool.pyx."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Pool:
    """Keeps a decoder or an encoder, with its buffers and caches, between calls."""

    def __init__(self) -> None:
        self.waiting: list[Any] = []

    def take(self) -> Any:
        """The idle object, or None."""
        try:
            return self.waiting.pop()
        except IndexError:
            return None

    def keep(self, item: object) -> None:
        """Keeps an object that is idle again, unless one is waiting already."""
        if not self.waiting:
            self.waiting.append(item)

    # The same, under names that are visible to Python when the class is compiled.
    take_idle = take
    keep_idle = keep


class LastAnswer:
    """A cache of one entry, by identity, which any thread may use."""

    pair: tuple[Any, Any] = (None, None)

    def to(self, question: object) -> Any:
        """The answer that was noted last, if it was to this question. Otherwise None."""
        pair = self.pair
        return pair[1] if pair[0] is question else None

    def note(self, question: object, answer: Any) -> Any:
        """Gives the answer back."""
        self.pair = (question, answer)
        return answer
