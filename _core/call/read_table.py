"""The objects that have been read with an id."""

from __future__ import annotations

from typing import Any


class Entry:
    """One object that was read with an id. It is open from the start of its definition to the end."""

    # Its place in its table, from 1.
    number: int
    value: Any
    slot: Any
    is_open: bool
    # Something was given this object while it was open.
    awaited: bool
    # In a graph in parts: it is still blank; the unfinished entries that it holds; and what must wait for those.
    is_pending: bool
    waits_for: list[Entry] | None
    calls: list[tuple[Any, ...]] | None


def new_entry(number: int, value: Any, slot: Any) -> Entry:
    # Compiled, this allocates directly, where calling the class would box each argument.
    entry: Entry = Entry.__new__(Entry)
    entry.number = number
    entry.value = value
    entry.slot = slot
    entry.is_open = True
    entry.awaited = entry.is_pending = False
    entry.waits_for = entry.calls = None
    return entry


class ReadTable:
    """Entries by id. A finished one is kept as its value and slot, so the collector has less to visit."""

    def __init__(self) -> None:
        self.count = 0
        # By place: a value and its slot, or an entry and None.
        self.values: list[Any] = []
        self.slots: list[Any] = []
        # So many ids from 1 have come in order, and are their own places. Any after them are looked up.
        self.in_order = 0
        self.places: dict[int, int] = {}

    def place_of(self, number: int) -> int:
        """From 1, or 0 for an id that has not been read."""
        if 0 < number <= self.in_order:
            return number
        return self.places.get(number, 0) if self.places else 0

    def find(self, number: int) -> Any:
        """The entry with an id, or None."""
        place = self.place_of(number)
        if place == 0:
            return None
        if self.slots[place - 1] is None:
            return self.values[place - 1]
        entry = new_entry(place, self.values[place - 1], self.slots[place - 1])
        entry.is_open = False
        return entry

    def add(self, number: int, value: Any, slot: Any) -> Entry:
        """An open entry for a new id."""
        entry = new_entry(self.count + 1, value, slot)
        self.values.append(entry)
        self.slots.append(None)
        if self.in_order == self.count and number == self.count + 1:
            self.in_order = number
        else:
            self.places[number] = self.count + 1
        self.count += 1
        return entry

    def finish(self, entry: Entry) -> int:
        """For an entry that is closed and waits for nothing."""
        self.values[entry.number - 1], self.slots[entry.number - 1] = entry.value, entry.slot
        return 0

    def pop(self) -> Any:
        """Forgets the last id. Gives its entry, or None if that was finished."""
        if self.places:
            self.places.popitem()
        self.count -= 1
        self.in_order = min(self.in_order, self.count)
        last = self.values.pop()
        return last if self.slots.pop() is None else None

    def ids(self) -> list[int]:
        """In the order in which they were read."""
        return [*range(1, self.in_order + 1), *self.places]
