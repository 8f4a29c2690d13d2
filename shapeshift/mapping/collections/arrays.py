"""numpy arrays and scalars. Imported only once a program declares or writes one."""

import functools
import operator
from typing import Any

import numpy as np

from shapeshift._core import messages
from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.collections import dtypes
from shapeshift._core.codecs.collections.arrays import (
    DESCRIPTIONS,
    ArrayCodec,
    Declared,
    PlainArrayCodec,
    is_scalar_of,
    narrow_scalar,
    time_as_text,
)
from shapeshift._core.codecs.values.scalars import MissingCodec
from shapeshift._core.errors import SerializationError
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import ArrayContract, SurrogateContract, UndocumentedContract
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NO_ITEMS, Shape, UnmappableError
from shapeshift.mapping.values import scalars
from shapeshift.marks import Nested, Width


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of an array or a numpy scalar, or None."""
    cls = shape.origin
    if cls is np.ndarray:
        return _array(work, shape)
    if issubclass(cls, np.dtype):
        return _dtype(work, shape)
    if cls is np.void and work.mapper.is_state:
        return scalars.surrogate(shape, _array(work, Shape(np.ndarray), False), cls, np.asarray, _record)
    if issubclass(cls, np.ndarray) and not work.mapper.is_state:
        raise UnmappableError(f"{cls.__name__} is more than its data; write np.asarray() of it, or pass a converter")
    if not issubclass(cls, np.generic) or cls in (np.object_, np.void) or not _is_concrete(cls):
        return None
    dtype = np.dtype(cls)
    if dtype.kind in "mM" or dtype.itemsize > (16 if dtype.kind == "c" else 8):
        array = _array(work, Shape(np.ndarray, (Shape(tuple, (NO_ITEMS,)), Shape(np.dtype, (shape,)))), False)
        return scalars.surrogate(shape, array, cls, np.asarray, lambda boxed: boxed[()])
    plain = Shape(type(cls(0).item()) if dtype.kind != "S" else bytes)
    if dtype.kind in "iu":
        plain = Shape(int, (), (Width(f"{'U' if dtype.kind == 'u' else ''}Int{8 * dtype.itemsize}"),))
    elif dtype == np.float32 or (dtype == np.float16 and not work.serializer.is_text):
        plain = Shape(float, (), (Width("Float32"),))
    inner = scalars.built_in(plain, work)

    back = functools.partial(narrow_scalar, dtype) if dtype.kind in "fc" else cls
    # `item` would drop the NULs at the end of bytes or of a string.
    to: Any = {"S": bytes, "U": str.__str__}.get(dtype.kind, operator.methodcaller("item"))
    codec = SurrogateCodec(cls.__name__, inner, functools.partial(is_scalar_of, cls, dtype), to, back, True)
    return described(codec, SurrogateContract(cls, inner.contract))


def _dtype(work: Inspection, shape: Shape) -> Codec:
    def checked(dtype: Any) -> Any:
        scalar = shape.argument(0).origin
        if not isinstance(dtype, shape.origin) or (scalar is not Any and not issubclass(dtype.type, scalar)):
            raise messages.wrong_type(shape.label, dtype)
        if dtype.metadata:
            raise SerializationError("a dtype with metadata cannot be written")
        return dtype

    codec = SurrogateCodec(
        "dtype",
        DESCRIPTIONS,
        None,
        lambda dtype: dtypes.describe(checked(dtype)),
        lambda found: checked(dtypes.parse(found)),
        True,
    )
    return work.rigid(described(codec, UndocumentedContract(shape.annotation)), "a dtype")


def _record(boxed: Any) -> Any:
    if boxed.ndim or boxed.dtype.kind != "V":
        raise ValueError("not one record")
    return boxed[()]


def plain(work: Inspection, cls: type) -> Codec | None:
    """The codec of an array or a time that will read back as plain data, where that is not its usual one."""
    serializer = work.serializer
    nests = serializer.arrays == "nested"
    if cls is np.ndarray and nests:
        return PlainArrayCodec(work.slot(ANY))
    if cls not in (np.datetime64, np.timedelta64) or not serializer.is_text:
        return None
    usual = work.exact(Shape(cls))
    if cls is np.datetime64 and nests:
        usual = SurrogateCodec("datetime64", work.content(Shape(str)), None, time_as_text, cls, True)
    return MissingCodec(usual, serializer.nan_as_null)


def _is_concrete(cls: Any) -> bool:
    return cls in np.sctypeDict.values()


def _array(work: Inspection, shape: Shape, may_nest: bool = True) -> Codec:
    wanted = declared(shape)
    if wanted.scalar is np.object_ and not work.mapper.is_state:
        raise UnmappableError("an array of objects cannot be written; declare a list instead")
    # Where types are kept and no dtype is declared, only the map can keep it.
    is_asked = work.serializer.arrays == "nested" and may_nest and bool(wanted.dtype or not work.mapper.keeps_types)
    nested = is_asked or shape.marked(Nested) is not None
    binary = not work.serializer.is_text
    name = None if wanted.dtype is None else wanted.dtype.name
    objects = work.exact(Shape(list)) if work.mapper.is_state else None
    codec = ArrayCodec(wanted, nested, binary, work.serializer.nan_as_null, objects)
    return described(codec, ArrayContract(shape.annotation, name, nested, binary))


def declared(shape: Shape) -> Declared:
    """What an array's annotation asks for."""
    scalar = shape.argument(1).argument(0).origin
    scalar = scalar if isinstance(scalar, type) and issubclass(scalar, np.generic) else np.generic
    is_sized = _is_concrete(scalar) and np.dtype(scalar).kind in "biufc"
    dimensions = shape.argument(0)
    is_fixed = dimensions.origin is tuple and dimensions.args and dimensions.args[-1] != ELLIPSIS
    rank = len([item for item in dimensions.args if item != NO_ITEMS]) if is_fixed else None
    return Declared(scalar, np.dtype(scalar) if is_sized else None, rank)
