"""`from_plain`, for parts that are exactly as declared and are made with none of the program's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import tokens
from shapeshift._core.codecs.values import constraints
from shapeshift._core.plain import reading
from shapeshift._core.wire import tree_decoder


def has_room(source: reading.PlainDecoder, count: int, depth: int) -> bool:
    """Whether a container is within the limits."""
    return depth < source.max_depth and count <= source.max_collection_length


class Copier:
    """Gives what a codec would read, or NotImplemented to leave an item to that codec. Scalars of `kinds` are kept."""

    def __init__(self, kinds: int) -> None:
        self.kinds = kinds

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        """For an item within `depth` containers."""
        return tree_decoder.copy_plain(source, item, self.kinds, depth)


def copy_part(copier: Copier, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
    """`copy`, with no call for a scalar."""
    return item if source.is_scalar_of(item, copier.kinds) else copier.copy(source, item, depth)


class ExactCopier(Copier):
    """Instances of an immutable class."""

    def __init__(self, cls: type) -> None:
        self.kinds, self.cls = 0, cls

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        is_long = type(item) is bytes and len(item) > source.max_binary_length
        return item if type(item) is self.cls and not is_long else NotImplemented


class OptionalCopier(Copier):
    """None, or what another takes."""

    def __init__(self, inner: Copier) -> None:
        self.kinds, self.inner = tokens.Kind.NONE, inner

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        return None if item is None else self.inner.copy(source, item, depth)


class ChoiceCopier(Copier):
    """Enums and literals, from their strings and integers."""

    def __init__(self, by_wire: dict[Any, Any]) -> None:
        self.kinds, self.by_wire = 0, by_wire

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        is_wire = source.is_scalar_of(item, tokens.Kind.INT | tokens.Kind.STR)
        return self.by_wire.get(item, NotImplemented) if is_wire else NotImplemented


class CheckedCopier(Copier):
    """What another takes, within a constraint."""

    def __init__(self, inner: Copier, checks: constraints.Checks) -> None:
        self.kinds, self.inner, self.checks = 0, inner, checks

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        made = copy_part(self.inner, source, item, depth)
        return made if made is NotImplemented or made is None or self.checks.fault(made) is None else NotImplemented


class FlagCopier(Copier):
    """The members of a Flag, and their combinations, from their bits."""

    def __init__(self, flags_of: Callable[[int], Any]) -> None:
        self.kinds, self.flags_of = 0, flags_of

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        try:
            return self.flags_of(item) if type(item) is int else NotImplemented
        except ValueError:
            return NotImplemented


class RowCopier(Copier):
    """A list, a tuple or a named tuple. Unless it `is_fixed`, one part stands for all the elements."""

    def __init__(self, cls: type, parts: Sequence[Copier], is_fixed: bool) -> None:
        self.kinds, self.cls, self.parts, self.is_fixed = 0, cls, tuple(parts), is_fixed

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        if type(item) is not list and type(item) is not tuple:
            return NotImplemented
        listed: list[Any] = item if type(item) is list else list(item)
        count: int = len(listed)
        if not has_room(source, count, depth) or (self.is_fixed and count != len(self.parts)):
            return NotImplemented
        base = source.top
        part: Copier = self.parts[0]
        for index in range(count):
            if self.is_fixed:
                part = self.parts[index]
            element = listed[index]
            is_kept: bool = source.is_scalar_of(element, part.kinds)
            if not is_kept and (element := part.copy(source, element, depth + 1)) is NotImplemented:
                break
            source.push(element)
        if source.top - base != count:
            source.drop(base)
            return NotImplemented
        return source.gather_list(base, None) if self.cls is list else source.gather_tuple(base, self.cls)


class SetCopier(Copier):
    """A set of text and small integers, whose hashes need no counting."""

    def __init__(self, is_frozen: bool, element_kinds: int) -> None:
        self.kinds, self.is_frozen, self.element_kinds = 0, is_frozen, element_kinds

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        if type(item) not in (list, tuple, set, frozenset) or not has_room(source, len(item), depth):
            return NotImplemented
        made = source.begin_set(self.is_frozen)
        count: int = 0
        for element in item:
            count += 1  # noqa: SIM113
            is_taken = source.is_scalar_of(element, self.element_kinds) and source.has_own_hash(element)
            if not is_taken or source.add_to_set(made, element) != count:
                return NotImplemented
        return source.end_set(made, self.is_frozen)


class EntriesCopier(Copier):
    """A dict whose keys stay as they are."""

    def __init__(self, key: Copier, element: Copier) -> None:
        self.kinds, self.key, self.element = 0, key, element

    def copy(self, source: reading.PlainDecoder, item: Any, depth: int) -> Any:
        if type(item) is not dict or not has_room(source, len(item), depth):
            return NotImplemented
        entries: dict[Any, Any] = item
        # So few keys cannot have too many of one hash.
        is_small: bool = len(entries) <= source.max_hash_collisions
        for key in entries:
            if copy_part(self.key, source, key, depth + 1) is not key or not (is_small or source.has_own_hash(key)):
                return NotImplemented
        entries = entries.copy()
        for key, value in entries.items():
            made = copy_part(self.element, source, value, depth + 1)
            if made is NotImplemented:
                return made
            if made is not value:
                entries[key] = made
        return entries
