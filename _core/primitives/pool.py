"""One idle object, handed to one thread at a time. The twin of pool.pyx."""

from __future__ import annotations

from _thread import RLock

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


class Claim:
    """Held by one thread at a time, as often as it likes. Nobody waits for it."""

    def __init__(self) -> None:
        self.lock = RLock()
        self.count = 0

    def try_take(self) -> bool:
        """False if another thread has it. Otherwise `count` is now how often this one does."""
        if not self.lock.acquire(False):
            return False
        self.count += 1
        return True

    def release(self) -> None:
        """Follows each `try_take` that gave True."""
        self.count -= 1
        self.lock.release()
