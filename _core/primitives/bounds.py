"""Limits and nesting, for decoders and encoders alike. The twin of bounds.pyx."""

from __future__ import annotations

from shapeshift._core import messages
from shapeshift._core.tokens import Kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.settings import Limits

_SCALAR_KINDS = {type(None): Kind.NONE, bool: Kind.BOOL, int: Kind.INT, float: Kind.FLOAT, str: Kind.STR}


class Bounds:
    """Holds one call's limits and depth."""

    depth = 0
    max_depth = 0
    max_collection_length = 0
    max_string_length = 0
    max_binary_length = 0
    max_hash_collisions = 0
    max_aliased_values = 0
    # Writing has nested so far that reading, which takes more stack for each level, might not manage it.
    went_deep = False
    writing = False
    # Maps here have keys of any type, whatever form the mapping has chosen for them.
    takes_any_keys = False
    # What the call remembers, once it has anything to. It is carried for call/call_state.py, and never looked into.
    call: Any = None

    def apply_limits(self, limits: Limits | Bounds) -> None:
        """Copies the limits to where a check is one comparison."""
        self.max_depth = limits.max_depth
        self.max_collection_length = limits.max_collection_length
        self.max_string_length = limits.max_string_length
        self.max_binary_length = limits.max_binary_length
        self.max_hash_collisions = limits.max_hash_collisions
        self.max_aliased_values = limits.max_aliased_values

    def inherit(self, outer: Bounds) -> None:
        """Takes part in another coder's call, from where that one is."""
        self.apply_limits(outer)
        self.depth = outer.depth
        self.join_call(outer)

    def join_call(self, outer: Bounds) -> None:
        """The same, with limits and a depth of its own."""
        self.call = None if outer.call is None else outer.call.branch()

    def end_call(self) -> None:
        """Ends what the call has remembered. A coder's `end` does this last, on every way out."""
        call, self.call = self.call, None
        call.end()

    def begin_nesting(self) -> None:
        """Starts a call, on whichever thread this is."""
        self.depth = 0
        self.went_deep = False

    def find_stack(self) -> None:
        """Carries on a call that was suspended, perhaps on another thread."""

    def check_stack(self) -> None:
        """Raises if the C stack is nearly spent. In this mode the interpreter raises RecursionError instead."""

    def enter(self) -> None:
        """Counts one more open container."""
        if self.depth >= self.max_depth:
            raise messages.too_deep(self.max_depth)
        if self.writing and self.depth >= 16 and self.depth % 8 == 0 and not self.went_deep:
            self.went_deep = messages.is_deep_in_python()
        self.depth += 1

    def leave(self) -> None:
        """Counts one fewer."""
        self.depth -= 1

    def is_scalar_of(self, item: Any, kinds: int) -> bool:
        """Whether a value is exactly a scalar of the `Kind` bits, within the limits."""
        is_long = type(item) is str and len(item) > self.max_string_length
        return _SCALAR_KINDS.get(type(item), 0) & kinds != 0 and not is_long

    def has_own_hash(self, key: Any) -> bool:
        """Whether no input can make others collide with a key: a str's hash is secret, and a small int's is itself."""
        return type(key) is str or (type(key) is int and -1 <= key >> 59 <= 0)

    def check_count(self, count: int) -> None:
        """Enforces `max_collection_length`."""
        if count > self.max_collection_length:
            raise messages.too_many(self.max_collection_length)

    def check_string_length(self, length: int) -> None:
        """Enforces `max_string_length`."""
        if length > self.max_string_length:
            raise messages.string_too_long(self.max_string_length)

    def check_binary_length(self, length: int) -> None:
        """Enforces `max_binary_length`."""
        if length > self.max_binary_length:
            raise messages.binary_too_long(self.max_binary_length)
