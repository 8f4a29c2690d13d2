"""Objects numbered by identity. The twin of identities.pyx, which makes no object for an entry."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class IdentityTable:
    """Numbers objects from 1. The one numbered n is `values[n - 1]`, which keeps its `id()` from being reused."""

    def __init__(self) -> None:
        self.count = 0
        self.values: list[Any] = []
        self.slots: list[Any] = []
        self.numbers: dict[int, int] = {}
        self.statuses: dict[int, int] = {}

    def number_at(self, address: int) -> int:
        """The number of the object with this `id()`, or 0."""
        return self.numbers.get(address, 0)

    def number_of(self, value: object) -> int:
        """The number of an object, or 0."""
        return self.numbers.get(id(value), 0)

    def add(self, value: object, slot: object) -> int:
        """Numbers a new object, and keeps something beside it in `slots`."""
        self.values.append(value)
        self.slots.append(slot)
        self.numbers[id(value)] = self.count = self.count + 1
        return self.count

    def status(self, number: int) -> int:
        """The byte that `set_status` has kept for an object."""
        return self.statuses[number]

    def set_status(self, number: int, status: int) -> None:
        """Keeps a byte for an object."""
        self.statuses[number] = status

    def truncate(self, count: int) -> None:
        """Forgets all but the first objects."""
        while self.count > count:
            self.count -= 1
            del self.numbers[id(self.values.pop())], self.slots[-1]
