"""numpy's dtypes as plain data. Each is checked here, and made by numpy's constructor, which checks it again."""

from __future__ import annotations

import functools
import math
import re
from typing import Any

import numpy as np

from shapeshift._core import messages
from shapeshift._core.errors import SerializationError

_TEXT = re.compile(
    r"[<>|=]?[biufcmMSUV][0-9]{1,9}(\[[0-9]{0,9}[A-Za-z]{1,2}\])?|bool|(u?int|float|complex)[0-9]{1,3}|\|O|T"
)
_LAYOUT = {"fields", "offsets", "size", "aligned"}
_DEEPEST = 32
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 256, 4096
_FEW_WORDS = 4
_any_bits = np.bitwise_or.reduce


def describe(dtype: Any) -> Any:
    """A dtype's text, or [name, dtype, shape] for each field. With padding, a map has those and their places."""
    return _remembered(dtype, dtype.isalignedstruct)[0] if is_flat(dtype) else _described(dtype)


def layout_of(dtype: Any) -> Any:
    """Its description, and its `Padding` if it may have any."""
    return _remembered(dtype, dtype.isalignedstruct) if is_flat(dtype) else _layout(dtype)


def is_flat(dtype: Any) -> bool:
    """Dtypes that differ in alignment are equal, and one within another can be renamed, so those are not remembered."""
    if dtype.names is None:
        return dtype.subdtype is None and dtype.kind != "T"
    is_small = dtype.itemsize <= _LONGEST_REMEMBERED and dtype.type is np.void
    return is_small and not any([place[0].base.names is not None for place in dtype.fields.values()])  # noqa: C419


@functools.lru_cache(_MOST_REMEMBERED)
def _remembered(dtype: Any, is_aligned: bool) -> Any:
    return _layout(dtype)


def _layout(dtype: Any) -> Any:
    if dtype.names is None or dtype.hasobject:
        return _described(dtype), None
    return _described(dtype), Padding(dtype)


class Padding:
    """The bytes of a structured dtype that no field has. They hold whatever was in memory before."""

    def __init__(self, dtype: Any) -> None:
        self.dtype, self.word = dtype, np.dtype(f"u{math.gcd(dtype.itemsize, 8)}")

    @functools.cached_property
    def masks(self) -> tuple[Any, list[tuple[int, int]]]:
        """What keeps the fields, for each word of an element. And the place and the padding of each that has any."""
        kept = (_used_bytes(self.dtype) * np.uint8(255)).view(self.word)
        places = np.flatnonzero(~kept)[: _FEW_WORDS + 1]
        return kept, [(int(place), int(~kept[place])) for place in places]

    def cleared(self, data: Any) -> Any:
        """The bytes of some elements with zeros there, copied only if they have something else."""
        kept, words = self.masks
        rows = data.view(self.word).reshape(-1, len(kept))
        if len(words) <= _FEW_WORDS and not any([int(_any_bits(rows[:, place])) & mask for place, mask in words]):  # noqa: C419
            return data
        return (rows & kept).reshape(-1).view(np.uint8)


def _described(dtype: Any) -> Any:
    if dtype.type is np.record:
        return {"record": describe(np.dtype((np.void, dtype)))}
    if dtype.subdtype is not None:
        return {"each": describe(dtype.base), "shape": list(dtype.shape)}
    if dtype.names is None:
        text = "T" if dtype.kind == "T" else dtype.str
        if not _TEXT.fullmatch(text) or np.dtype(text) != dtype:
            raise SerializationError(f"the dtype {dtype} cannot be written; use a list, or another dtype")
        return text
    if len(dtype.fields) != len(dtype.names):
        raise SerializationError("a structured dtype with titles cannot be written")
    fields = [[name, describe(dtype[name].base), list(dtype[name].shape)] for name in dtype.names]
    if not dtype.isalignedstruct and parse(fields) == dtype:
        return fields
    offsets = [dtype.fields[name][1] for name in dtype.names]
    return {"fields": fields, "offsets": offsets, "size": dtype.itemsize, "aligned": dtype.isalignedstruct}


def _are_counts(found: Any) -> bool:
    return type(found) is list and all(type(count) is int and 0 <= count < 2**31 for count in found)


def _made(description: Any, depth: int) -> Any:
    if type(description) is str and _TEXT.fullmatch(description):
        return np.dtype(description)
    if type(description) is list and depth < _DEEPEST and all(type(field) is list for field in description):
        fields = [(name, _made(inner, depth + 1), tuple(shape)) for name, inner, shape in description]
        if all(type(field[0]) is str and field[0] and _are_counts(field[2]) for field in description):
            return np.dtype(fields)
    elif type(description) is dict and description.keys() == {"record"} and depth < _DEEPEST:
        if (plain := _made(description["record"], depth + 1)).names is not None:
            return np.dtype((np.record, plain))
    elif type(description) is dict and description.keys() == {"each", "shape"} and depth < _DEEPEST:
        if _are_counts(description["shape"]):
            return np.dtype((_made(description["each"], depth + 1), tuple(description["shape"])))
    elif type(description) is dict and description.keys() == _LAYOUT and type(description["fields"]) is list:
        packed, offsets, size = _made(description["fields"], depth), description["offsets"], description["size"]
        if _are_counts([size]) and _are_counts(offsets) and type(description["aligned"]) is bool:
            # numpy refuses fields that are out of bounds, or that overlap an object.
            layout = {"names": packed.names, "formats": [packed[name] for name in packed.names], "offsets": offsets}
            return np.dtype(layout | {"itemsize": size}, align=description["aligned"])  # type: ignore[call-overload]
    raise ValueError


def _size_of(dtype: Any) -> Any:
    """The least that its parts need. numpy's own sum may wrap."""
    if dtype.subdtype is not None:
        return _size_of(dtype.base) * int(np.prod(dtype.shape, dtype=object))
    places = [] if dtype.names is None else list(dtype.fields.values())
    if dtype.itemsize < 0 or [offset for _, offset in places if offset < 0]:
        return -1
    ends = [offset + _size_of(inner) for inner, offset in places]
    return int(max(dtype.itemsize, max(ends, default=0)))


def parse(description: Any) -> Any:
    """The inverse of `describe`."""
    try:
        dtype = _made(description, 0)
        if 0 <= _size_of(dtype) == dtype.itemsize:
            return dtype
    except (TypeError, ValueError, IndexError, OverflowError):
        pass
    raise SerializationError(f"expected a dtype such as <f4, found {messages.describe_token(description)}")


def _used_bytes(dtype: Any) -> Any:
    if dtype.subdtype is not None:
        return np.tile(_used_bytes(dtype.base), dtype.itemsize // max(dtype.base.itemsize, 1))
    used = np.full(dtype.itemsize, dtype.names is None)
    for inner, offset in (dtype.fields or {}).values():
        used[offset : offset + inner.itemsize] |= _used_bytes(inner)
    return used
