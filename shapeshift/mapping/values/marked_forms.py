"""Types that are marked to travel in another form: `Epoch`, `AsString` and `Zoned`."""

from __future__ import annotations

import dataclasses
from typing import Any

from shapeshift._core.codecs.values.scalars import RangeCodec, nearest_single
from shapeshift._core.tokens import Form
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import PrimitiveContract, SurrogateContract
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.introspection import library_name
from shapeshift.mapping.shapes import Shape, UnmappableError
from shapeshift.mapping.values import coercion, scalars
from shapeshift.marks import AsString, Epoch, Zoned

_MICROSECONDS = {"s": 10**6, "ms": 10**3, "us": 1}
_TIMES = {"datetime.datetime": Form.DATETIME, "datetime.time": Form.TIME}


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a type with one of these marks, or None."""
    found = {mark for mark in shape.metadata if isinstance(mark, (Epoch, AsString, Zoned))}
    name = library_name(shape.origin)
    is_datetime = name == "datetime.datetime"
    if not found:
        usual = _zoned(work, shape, False) if is_datetime and work.mapper.keeps_types else None
        return _saved_time(work, shape, usual) if work.mapper.is_state and name in _TIMES else usual
    mark = found.pop()
    if found:
        raise UnmappableError(f"{shape.label} has both {mark} and {found.pop()}; keep one")
    if isinstance(mark, AsString):
        return _as_string(work, shape)
    if not is_datetime:
        raise UnmappableError(f"{type(mark).__name__} is for a datetime, not {shape.label}")
    if isinstance(mark, Zoned):
        return _zoned(work, shape, True)
    from shapeshift._core.codecs.values.epochs import EpochCodec

    codec = EpochCodec(shape.origin, _MICROSECONDS[mark.unit], work.serializer.coerce)
    return described(codec, PrimitiveContract(shape.origin, "integer", f"epoch-{mark.unit}"))


def _saved_time(work: Inspection, shape: Shape, usual: Codec | None) -> Codec:
    from shapeshift._core.codecs.values.saved_times import SavedTimeCodec

    inner = usual or coercion.time(work, shape, work.exact(Shape(shape.origin)))
    return SavedTimeCodec(inner, shape.origin, _TIMES[library_name(shape.origin)])


def _zoned(work: Inspection, shape: Shape, insists: bool) -> Codec:
    from shapeshift._core.codecs.values.marked_forms import ZonedCodec

    inner = coercion.time(work, shape, work.exact(Shape(shape.origin)))
    codec = ZonedCodec(inner, shape.origin, insists, work.serializer.keeps_zones())
    contract: Any = inner.contract
    if not work.serializer.keeps_zones():
        contract = dataclasses.replace(contract, format="zoned-date-time")
    return described(codec, contract)


def _as_string(work: Inspection, shape: Shape) -> Codec:
    from shapeshift._core.codecs.values.marked_forms import NumberTextCodec

    inner = scalars.rule(work, shape.without(AsString))
    primitive = None if inner is None else getattr(inner.contract, "primitive", None)
    if inner is None or primitive not in ("integer", "float", "decimal"):
        raise UnmappableError(f"AsString is for an int, a float or a Decimal, not {shape.label}")
    fit: Any = inner.checked if isinstance(inner, RangeCodec) else None
    codec = NumberTextCodec(inner, shape.origin, nearest_single if inner.contract.format == "float32" else fit)
    return described(codec, SurrogateContract(shape.origin, PrimitiveContract(str, "string", f"{primitive}-text")))
