"""The tables that a context keeps, with references on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors
from shapeshift._core.primitives import identities

_MOST_CLEARED = 64
_EMPTY = (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "", 0, 0, 0, None)


class Suspended(Exception):
    """Stops the reading of a definition as soon as it has a blank object."""


class Graph:
    """The objects that one context has written, by `id()`, and read, by their ids on the wire."""

    make_decoder: Callable[[], Any] | None

    def __init__(self) -> None:
        self.written = identities.IdentityTable()
        self.read = ReadTable()
        self.allows_cycles = False
        self.make_decoder = None
        # Definitions that were passed over, as their input and offset, and those that were read as a Value.
        self.skipped: dict[int, tuple[bytes, int]] = {}
        self.nodes: dict[int, Any] = {}
        # The objects that have been found to fit a second slot, by `id()` and shape.
        self.checked: dict[Any, Any] = {}
        # By `id()`: objects that sorting could not tell apart. Their order shows only if one is referred to.
        self.unplaced: dict[int, Any] = {}
        # By `id()`: the objects that have no blank form.
        self.unmade: set[int] = set()
        self.when_whole_calls: list[tuple[Any, ...]] = []
        self.late_calls: list[tuple[Any, ...]] = []
        self.end_calls: list[tuple[Any, ...]] = []
        # Reading in parts: the blank objects with their ids, the parts that have not been looked through for
        # definitions, and a decoder for each input by its `id()`.
        self.pending: list[tuple[int, Entry]] = []
        self.unindexed: list[tuple[bytes, int]] = []
        self.readers: dict[int, Any] = {}
        self._start()

    def _start(self) -> int:
        # While a Value is read: the ids that it refers to, whose definitions are still to be read.
        self.unread: list[int] | None = None
        # Open objects up to this many entries lie outside a value that is built only from finished parts.
        self.barrier = 0
        self.barrier_name = ""
        self.awaited = 0
        # The definition that was begun last, which is nearly always the one to be given its object.
        self.latest: Entry | None = None
        self.latest_number = 0
        # How many definitions are open, and how many of those are of instances, not collections.
        self.levels = self.instances = 0
        # How many values are open that can only be made from parts that are all there.
        self.needs_whole = 0
        # Counts of the uses written, of those that lead to a later part, and of such uses that are not the first.
        self.uses = self.partial = self.partial_again = 0
        # The frozenset that is next need not be one of those.
        self.is_late = False
        self.named: Any = None
        # Only reading what has been written can show that it reads.
        self.needs_trial = False
        # Writing in parts: whether to, the ids that have been put off, and the one whose turn it is.
        self.may_cut = True
        self.starts_in_parts = False
        self.cuts: list[int] | None = None
        self.resumed = 0
        # Reading in parts: an entry that holds the roots, and the one whose definition is being read.
        self.top: Entry | None = None
        self.current: Entry | None = None
        # How many of the pending objects have been filled, and the one whose turn it is.
        self.filled = 0
        self.filling: Entry | None = None
        self.suspending = 0
        self.has_calls = self.reaches_open = False
        return 0

    def _has_only_objects(self) -> bool:
        if self.skipped or self.nodes or self.checked or self.unplaced or self.readers or self.unmade:
            return False
        return not (self.when_whole_calls or self.late_calls or self.end_calls or self.pending or self.unindexed)

    def try_clear(self) -> bool:
        """Makes a small graph as good as new, which takes less time than making one."""
        if self.written.count + self.read.count > _MOST_CLEARED or not self._has_only_objects():
            return False
        if self.written.count:
            self.written.truncate(0)
        while self.read.count:
            self.read.pop()
        self._start()
        return True

    def define_blank(self, number: int, value: Any) -> Any:
        """Gives an open definition its object. Go on with the result: that may have been handed out already."""
        entry = self.latest if self.latest is not None and self.latest_number == number else self.read.find(number)
        if entry.is_pending:
            if type(entry.value) is not type(value):
                raise errors.LimitError(f"the definition of the reference {number} does not fit its slot")
            return entry.value
        entry.value = value
        if number == self.suspending:
            raise Suspended
        return value

    def begin_parts(self) -> None:
        """Starts on a graph in parts, unless this is within one."""
        if self.current is None:
            self.top = self.current = new_entry(0, None, None)

    def is_unfinished(self) -> bool:
        """Whether what has just been read may lead to an object that is not filled yet."""
        return self.awaited != 0 if self.current is None else self.current.waits_for is not None

    def wait_for(self, entry: Entry) -> int:
        """In a graph in parts: notes that the definition that is being read holds an unfinished one."""
        assert self.current is not None
        self.current.waits_for = self.current.waits_for or []
        self.current.waits_for.append(entry)
        return 0

    def when_whole(self, function: Callable[..., object], *arguments: object) -> None:
        """Runs a constructor's code now, or once no object that it could reach is unfinished."""
        if not self.is_unfinished():
            function(*arguments)
        elif self.current is None:
            self.when_whole_calls.append((function, *arguments))
        else:
            self.has_calls, self.current.calls = True, self.current.calls or []
            self.current.calls.append((function, *arguments))

    def at_end(self, function: Callable[..., object], *arguments: object) -> None:
        """Runs a callback when the whole document has been read, after those of the objects within its own."""
        if self.current is None:
            self.end_calls.append((function, *arguments))
        else:
            self.when_whole(self.end_calls.append, (function, *arguments))

    def finish_reading(self) -> None:
        """Runs all that was put off."""
        self.run(self.when_whole_calls)
        self.run(self.late_calls)
        self.run(self.end_calls)

    def run(self, calls: list[tuple[Any, ...]]) -> int:
        """Empties a list of calls."""
        if not calls:
            return 0
        due = calls[:]
        del calls[:]
        for call in due:
            call[0](*call[1:])
        return 0

    def checkpoint(self) -> tuple[Any, ...]:
        """The present state, for `roll_back`."""
        is_begun = self.written.count or self.read.count or self.levels or self.instances or self.needs_whole
        if not (is_begun or self.barrier_name or self.cuts) and self.current is None and self._has_only_objects():
            return _EMPTY
        return (
            self.written.count, self.read.count, len(self.skipped), len(self.nodes), len(self.unplaced),
            len(self.when_whole_calls), len(self.late_calls), len(self.end_calls),
            len(self.pending), len(self.unindexed), len(self.cuts or ()),
            self.barrier, self.barrier_name, self.levels, self.instances, self.needs_whole, self.current,
        )  # fmt: skip

    def roll_back(self, checkpoint: tuple[Any, ...]) -> None:
        """Forgets what a failed attempt added."""
        while self.read.count > checkpoint[1]:
            entry = self.read.pop()
            if entry is not None:
                self.awaited -= entry.is_open and entry.awaited
                entry.is_open, entry.waits_for, entry.calls = False, None, None
        self.written.truncate(checkpoint[0])
        tables: Any = (self.skipped, self.nodes, self.unplaced)
        for table, size in zip(tables, checkpoint[2:5], strict=True):
            while len(table) > size:
                table.popitem()
        calls: Any = (self.when_whole_calls, self.late_calls, self.end_calls)
        for items, size in zip((*calls, self.pending, self.unindexed, self.cuts or []), checkpoint[5:11], strict=True):
            del items[size:]
        self.filled = min(self.filled, len(self.pending))
        self.barrier, self.barrier_name, self.levels, self.instances, self.needs_whole, self.current = checkpoint[11:]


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
    entry.number, entry.value, entry.slot, entry.is_open = number, value, slot, True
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
