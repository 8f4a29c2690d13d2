"""The stack on which values wait for their containers. The twin of stack.pyx."""

from __future__ import annotations

from shapeshift._core import messages
from shapeshift._core.primitives.bounds import Bounds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EMPTY = object()


class ValueStack(Bounds):
    """A stack on which finished values wait for their container.

    A container is made once, at its exact size, and never from a count that the input declares. Each reader
    notes `top` as its `base`, and leaves the stack there again whether it succeeds or fails.
    """

    last_key_wins = False

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.top = 0

    def push(self, value: object) -> None:
        """Adds a value."""
        self.items.append(value)
        self.top += 1

    def reserve(self, count: int) -> int:
        """Adds empty places, and gives the first."""
        self.items += [_EMPTY] * count
        self.top += count
        return self.top - count

    def is_filled(self, at: int) -> bool:
        """Whether a reserved place has its value."""
        return self.items[at] is not _EMPTY

    def fill(self, at: int, value: object) -> None:
        """Gives an empty place its value."""
        self.items[at] = value

    def held(self, at: int) -> Any:
        """The value in a filled place."""
        return self.items[at]

    def drop(self, base: int) -> None:
        """Discards everything from `base` up."""
        del self.items[base:]
        self.top = len(self.items)

    def gather_list(self, base: int, items: list[Any] | None) -> list[Any]:
        """Moves the values from `base` up to the end of a list, or into a new one."""
        if items is None:
            items = []
        self.check_count(len(items) + self.top - base)
        items += self.items[base:]
        self.drop(base)
        return items

    def gather_tuple(self, base: int, cls: Any) -> Any:
        """Moves them into a new tuple, or an instance of a subclass of tuple, none of whose code runs."""
        fresh = tuple.__new__(cls, self.items[base:])
        self.drop(base)
        return fresh

    def gather_dict(self, base: int, entries: dict[Any, Any] | None) -> dict[Any, Any]:
        """Moves alternating keys and values into a dict, or into a new one. A repeated key is an error."""
        if entries is None:
            entries = {}
        self.check_count(len(entries) + (self.top - base) // 2)
        for key, value in zip(self.items[base::2], self.items[base + 1 :: 2], strict=True):
            size = len(entries)
            entries[key] = value
            if len(entries) == size and not self.last_key_wins:
                raise messages.duplicate_key(key)
        self.drop(base)
        return entries

    def begin_set(self, frozen: bool) -> Any:
        """A set to fill. Keep only one reference to it until `end_set`."""
        return set()

    def add_to_set(self, members: Any, item: object) -> int:
        """Adds an element, and gives the new size."""
        members.add(item)
        return len(members)

    def end_set(self, members: Any, frozen: bool) -> Any:
        """The set or the frozenset."""
        return frozenset(members) if frozen else members

    def check_distinct(self, base: int, stride: int) -> None:
        """Raises if a name repeats. They are `stride` places apart, from `base` up."""
        seen = set()
        for name in self.items[base::stride]:
            if name in seen:
                raise messages.duplicate_key(name)
            seen.add(name)

    def pause_collection(self) -> bool:
        """Compiled, holds back the cyclic collector until any Python code starts. Says whether it began a pause."""
        return False

    def resume_collection(self) -> None:
        """Ends a pause, before returning to the Python code that called."""
