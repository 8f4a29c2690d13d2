"""`from_plain`, for classes whose members have copiers. Each gives NotImplemented, with nothing moved, to decline."""

from __future__ import annotations

from typing import Any

from shapeshift._core import messages, tokens
from shapeshift._core.codecs.classes import classes
from shapeshift._core.plain import copiers, reading
from shapeshift._core.primitives import members

_MISSING = object()


def _try_fill(
    source: reading.PlainDecoder, table: members.MemberTable, parts: tuple[Any, ...], base: int, index: int, value: Any
) -> bool:
    if not source.is_scalar_of(value, table.kinds_at(index)):
        copier: copiers.Copier = parts[index]
        if copier is None or (value := copier.copy(source, value, source.depth + 1)) is NotImplemented:
            return False
    source.fill(base + index, value)
    return True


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
    source: reading.PlainDecoder,
    inner: classes.ClassCodec,
    parts: tuple[Any, ...],
    entries: dict[Any, Any],
    tag_name: Any,
) -> Any:
    """An instance from the dict that is due. `parts` has each member's copier. `tag_name` is passed over."""
    table: members.MemberTable = inner.table
    if not copiers.has_room(source, len(entries), source.depth):
        return NotImplemented
    base = source.reserve(table.count)
    index: int = -1
    for key, value in entries.items():
        if index + 1 < table.count and key is table.names[index + 1]:
            index += 1
        elif tag_name is not None and type(key) is str and (key is tag_name or key == tag_name):
            continue
        else:
            index = table.indexes.get(key, -1) if type(key) is str else -1
        is_open: bool = index >= 0 and not source.is_filled(base + index)
        if not (is_open and _try_fill(source, table, parts, base, index, value)):
            source.push(key)
            source.push(value)
    return _finish(source, inner, base, entries)


def from_attributes(
    source: reading.PlainDecoder, inner: classes.ClassCodec, parts: tuple[Any, ...], item: Any, places: tuple[Any, ...]
) -> Any:
    """The same from any object. Each place is a member's attribute, its name and its index."""
    table: members.MemberTable = inner.table
    if not copiers.has_room(source, len(places), source.depth):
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
            if not _try_fill(source, table, parts, base, index, value):
                source.push(name)
                source.push(value)
    except Exception as error:
        messages.raise_from_user_code(error, f"{type(item).__name__}.{attribute}")
    if not has_any:
        raise messages.wrong_type(inner.label, item)
    return _finish(source, inner, base, item)
