"""`from_plain`, where scalars are exactly as declared. Each gives NotImplemented, with nothing moved, to decline."""

from __future__ import annotations

from typing import Any

from shapeshift._core import messages, tokens
from shapeshift._core.codecs.classes import classes
from shapeshift._core.plain import reading
from shapeshift._core.primitives import members
from shapeshift._core.wire import tree_decoder

_MISSING = object()


def _has_room(source: reading.PlainDecoder, count: int) -> bool:
    return source.depth < source.max_depth and count <= source.max_collection_length


def _fits(
    source: reading.PlainDecoder, table: members.MemberTable, exact: tuple[Any, ...], index: int, value: Any
) -> bool:
    return tree_decoder.is_scalar_of(source, value, table.sole_kinds_at(index)) or type(value) is exact[index]


def _finish(source: reading.PlainDecoder, inner: classes.ClassCodec, base: int, owner: Any) -> Any:
    """Any names and values that wait above the members are read by the class's own rules."""
    source.pass_item()
    if source.top == base + inner.table.count:
        if not inner.table.fill_constants(source, base):
            inner.fill_missing(source, base, None)
        return inner.maker.make(source, base, None)
    rest = source.gather_tuple(base + inner.table.count, tuple)
    if source.depth & 31 == 31:
        source.refuse_cycle(owner)
    source.descend(owner, rest, tokens.Token.START_MAP)
    inner.read_entries(source, base, -1, None, None)
    if source.call is not None:
        # A union has noted places by `id()`.
        source.stand_ins[id(rest)] = (rest, owner)
    return inner.maker.make(source, base, None)


def from_entries(
    source: reading.PlainDecoder, inner: classes.ClassCodec, exact: tuple[Any, ...], entries: dict[Any, Any]
) -> Any:
    """An instance from the dict that is due. `exact` has each member's class, if its instances are read as they are."""
    table: members.MemberTable = inner.table
    if not _has_room(source, len(entries)):
        return NotImplemented
    base = source.reserve(table.count)
    index: int = -1
    for key, value in entries.items():
        if index + 1 < table.count and key is table.names[index + 1]:
            index += 1
        else:
            index = table.indexes.get(key, -1) if type(key) is str else -1
        is_open: bool = index >= 0 and not source.is_filled(base + index)
        if is_open and _fits(source, table, exact, index, value):
            source.fill(base + index, value)
        else:
            source.push(key)
            source.push(value)
    return _finish(source, inner, base, entries)


def from_attributes(
    source: reading.PlainDecoder, inner: classes.ClassCodec, exact: tuple[Any, ...], item: Any, places: tuple[Any, ...]
) -> Any:
    """The same from any object. Each place is a member's attribute, its name and its index."""
    table: members.MemberTable = inner.table
    if not _has_room(source, len(places)):
        return NotImplemented
    base = source.reserve(table.count)
    has_any: bool = False
    attribute = None
    try:
        for attribute, name, number in places:
            value = getattr(item, attribute, _MISSING)
            if value is _MISSING and (name == attribute or (value := getattr(item, name, _MISSING)) is _MISSING):
                continue
            index: int = number
            has_any = True
            if _fits(source, table, exact, index, value):
                source.fill(base + index, value)
            else:
                source.push(name)
                source.push(value)
    except Exception as error:
        messages.raise_from_user_code(error, f"{type(item).__name__}.{attribute}")
    if not has_any:
        raise messages.wrong_type(inner.label, item)
    return _finish(source, inner, base, item)


def as_tuple(source: reading.PlainDecoder, table: members.MemberTable, items: Any) -> Any:
    """From the list or the tuple that is due. The table's last member stands for all the elements after it."""
    found: tuple[Any, ...] = tuple(items)
    if not (table.count and _has_room(source, len(found))):
        return NotImplemented
    index: int = 0
    for value in found:
        if not tree_decoder.is_scalar_of(source, value, table.sole_kinds_at(index)):
            return NotImplemented
        index += index + 1 < table.count
    source.pass_item()
    return found
