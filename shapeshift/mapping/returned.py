"""What an endpoint returns in place of its declared type, such as a dict or an ORM object.

Each such part is read as that type when writing comes to it, so the whole is written once.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from shapeshift._core import user_code
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.handover import HandedCodec, RowsCodec
from shapeshift._core.errors import SerializationError
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping import contents, introspection
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import Shape


class _Readings:
    """What the readings for one response have found, by the `id()` of an object that each entry holds."""

    def __init__(self) -> None:
        self.absent: dict[int, tuple[Any, list[str]]] = {}
        self.used_up: dict[int, tuple[Any, ...]] = {}


_readings: ContextVar[_Readings] = ContextVar("shapeshift.returned")


def write(serializer: Any, value: Any, declared: Any) -> bytes:
    """`serialize`, for a serializer whose role is to write responses."""
    token = _readings.set(_Readings())
    try:
        data: bytes = serializer.serialize(value, declared)
    finally:
        _readings.reset(token)
    return data


def converting(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    """A codec that first reads what is not of its type."""
    serializer: Any = work.serializer

    def convert(value: Any) -> tuple[Codec, Any]:
        used_up, iterators = (_readings.get(None) or _Readings()).used_up, contents.find(value, _is_iterator)
        # A union tries a value before it writes it.
        earlier = [used_up[id(found)][1:] for found in iterators if id(found) in used_up]
        if earlier and (len(earlier) < len(iterators) or earlier[0][0] is not value or earlier[0][1:-1] != (shape,)):
            raise SerializationError("an iterator in this has been used up by another case of a union; give a list")
        if earlier:
            return codec, earlier[0][-1]
        used_up.update({id(found): (found, None) for found in iterators})
        made = serializer.from_plain(value, shape, attributes=True)
        used_up.update({id(found): (found, value, shape, made) for found in iterators})
        return codec, made

    element: Any = shape.argument(0).origin if shape.origin is list else None
    has_rows = getattr(getattr(codec.contract, "element", None), "kind", None) == "object"
    if has_rows and isinstance(element, type) and not introspection.is_typed_dict(element):
        # Its rows are read in one call.
        return RowsCodec(codec, convert, element)
    return HandedCodec(codec, None, codec, convert)


def _is_iterator(cls: type) -> bool:
    return issubclass(cls, Iterator)


def note_absent(instance: Any, attributes: list[str]) -> None:
    """Notes the members that an instance was made without."""
    _readings.get().absent[id(instance)] = (instance, attributes)


def unless_absent(member: member_plans.MemberPlan) -> Callable[[Any], Any]:
    """A member's `take`, which leaves it out of such an instance."""
    take = member.take or functools.partial(user_code.get, attribute=member.attribute)

    def take_if_given(instance: Any) -> Any:
        absent = _readings.get().absent.get(id(instance))
        return member_plans.ABSENT if absent is not None and member.attribute in absent[1] else take(instance)

    return take_if_given
