"""Types whose values are one token, or a fixed few."""

from __future__ import annotations

import enum
import functools
import operator
import types
from collections.abc import Callable
from typing import Any, Literal, Union

from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.collections.sequences import TupleCodec
from shapeshift._core.codecs.values import scalars
from shapeshift._core.tokens import Form, Kind
from shapeshift._core.wire.codec import SCALAR_KINDS, Codec
from shapeshift.contracts import PrimitiveContract, SequenceContract, SurrogateContract
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.introspection import library_name
from shapeshift.mapping.shapes import Shape, UnmappableError, is_class
from shapeshift.marks import Width

SCALARS = {types.NoneType: "null", bool: "boolean", int: "integer", float: "float", str: "string"}
# Classes are known by name, so that mapping a type imports none that the program has not.
_TEXT_VALUES = {
    "datetime.datetime": (Form.DATETIME, "date-time"),
    "datetime.date": (Form.DATE, "date"),
    "datetime.time": (Form.TIME, "time"),
    "datetime.timedelta": (Form.DURATION, "duration"),
    "uuid.UUID": (Form.UUID, "uuid"),
    "decimal.Decimal": (None, None),
}
_TEXT_FORMATS = {"ipaddress.IPv4Address": "ipv4", "ipaddress.IPv6Address": "ipv6"}


def text_value_base(cls: type) -> type | None:
    """The date, time, UUID or Decimal class that a class is, or derives from."""
    return next((base for base in cls.__mro__ if library_name(base) in _TEXT_VALUES), None)


def is_value_class(cls: type) -> bool:
    """Whether equal instances of this class are interchangeable, so that references leave them alone."""
    name = library_name(cls)
    return (
        issubclass(cls, (*SCALARS, bytes, complex, tuple, frozenset, enum.Enum))
        or text_value_base(cls) is not None
        or name.startswith(("pathlib.", "ipaddress.", "fractions.", "shapeshift.Timestamp"))
        or any(library_name(base) == "numpy.generic" for base in cls.__mro__)
    )


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a scalar type, or None."""
    cls = shape.origin
    name = library_name(cls)
    if (width := shape.marked(Width)) is not None:
        return sized(shape, width.name, work.serializer.coerce)
    if cls is Literal or (is_class(cls) and issubclass(cls, enum.Enum)):
        from shapeshift.mapping.values import choices

        return choices.rule(work, shape)
    if not is_class(cls):
        return None
    if cls in SCALARS:
        return described(of_kinds(work, SCALAR_KINDS[cls]), PrimitiveContract(cls, SCALARS[cls]))
    if cls is bytes or cls is bytearray:
        return described(scalars.BytesCodec(cls), PrimitiveContract(cls, "binary"))
    # freezegun puts a subclass in the place of each date class, which passes for that class.
    if (base := text_value_base(cls)) is not None and base is not cls and issubclass(base, cls):
        return work.exact(Shape(base))
    codec: Codec
    if name in _TEXT_VALUES:
        from shapeshift._core.codecs.values import text_values

        form, format_name = _TEXT_VALUES[name]
        if form is None:
            return described(text_values.DecimalCodec(cls), PrimitiveContract(cls, "decimal"))
        codec = (text_values.UuidCodec if form == Form.UUID else text_values.TextValueCodec)(cls, form)
        return described(codec, PrimitiveContract(cls, "string", format_name))
    if cls is complex:
        parts = built_in(Shape(tuple, (Shape(float), Shape(float))), work)
        return surrogate(shape, parts, cls, operator.attrgetter("real", "imag"), scalars.complex_of)
    base = next((base for base in (str, int, float) if issubclass(cls, base)), None)
    if base is not None and not work.mapper.is_state and not name.startswith("numpy."):
        return _as_base(work, shape, base)
    if name == "re.Pattern" and not work.mapper.is_state:
        kind = bytes if shape.argument(0).origin is bytes else str
        spell = functools.partial(scalars.spell_pattern, kind)
        return surrogate(shape, built_in(Shape(kind), work), cls, spell, scalars.parse_pattern)
    return _as_text(shape, name)


def _as_base(work: Inspection, shape: Shape, base: type) -> Codec | None:
    """A subclass of str, int or float, unless it has slots or fields."""
    cls = shape.origin
    own = cls.__mro__[: cls.__mro__.index(base)]
    if hasattr(cls, "__dataclass_fields__") or any(vars(found).get("__slots__") for found in own):
        return None
    has_constructor = cls.__new__ is not base.__new__ or cls.__init__ is not base.__init__  # type: ignore[misc]
    inner = built_in(Shape(base), work)
    to = functools.partial(scalars.base_of_declared, has_constructor)
    codec = SurrogateCodec(shape.label, inner, cls, to, cls, False)
    return described(codec, PrimitiveContract(cls, SCALARS[base]))


def of_kinds(work: Inspection, kinds: int) -> Codec:
    """The codec of one scalar kind, or of a union of several."""
    coerces = work.serializer.coerce and kinds & (Kind.NUMERIC | Kind.BOOL)
    return scalars.CoercingCodec(kinds) if coerces else scalars.ScalarCodec(kinds)


def built_in(shape: Shape, work: Inspection) -> Codec:
    """The codec of a scalar or of a tuple of them, with no converter or hook: for the parts of another value."""
    if shape.origin is not tuple:
        codec = rule(work, shape)
        assert codec is not None
        return with_non_finite(work, shape, codec)
    return fixed_tuple(shape, [built_in(item, work) for item in shape.args])


def refuses_nan(work: Inspection) -> bool:
    """Whether the format, with its options, has no way to write NaN or infinity."""
    return not (getattr(work.serializer, "allow_nan", True) or work.serializer.nan_as_null)


def with_non_finite(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    """Saved state keeps NaN and infinity in a format that would refuse them."""
    if not (work.mapper.is_state and refuses_nan(work)):
        return codec
    from shapeshift._core.codecs.values.non_finite import NonFiniteCodec

    takes_any_float = codec.scalars & Kind.FLOAT or isinstance(codec, scalars.Float32Codec)
    takes_any_float = takes_any_float or (shape.origin is Union and Shape(float) in shape.args)
    return NonFiniteCodec(codec, shape.origin is Any) if takes_any_float else codec


def fixed_tuple(shape: Shape, items: list[Codec]) -> Codec:
    """A tuple with one codec for each place."""
    return described(
        TupleCodec(items), SequenceContract(shape.annotation, None, tuple(item.contract for item in items))
    )


def sized(shape: Shape, name: str, coerces: bool = False) -> Codec:
    """`Int8` to `UInt64`, `Float32` or `Char`."""
    annotation = shape.annotation
    if name == "Float32":
        return described(scalars.Float32Codec(coerces), PrimitiveContract(annotation, "float", "float32"))
    if name == "Char":
        return described(scalars.CharCodec(name, parts=()), PrimitiveContract(annotation, "string", "char"))
    bits = int(name.rpartition("Int")[2])
    minimum = 0 if name.startswith("U") else -(1 << bits - 1)
    maximum = minimum + (1 << bits) - 1
    contract = PrimitiveContract(annotation, "integer", name.lower(), minimum, maximum)
    return described(scalars.RangeCodec(name, minimum, maximum, coerces), contract)


def surrogate(shape: Shape, inner: Codec, cls: type, to: Callable[[Any], Any], back: Callable[[Any], Any]) -> Codec:
    """Instances of exactly one class, as another built-in type."""
    codec = SurrogateCodec(shape.label, inner, cls, to, back, True)
    return described(codec, SurrogateContract(shape.annotation, inner.contract))


def _as_text(shape: Shape, name: str) -> Codec | None:
    cls = made = parse = shape.origin
    spell: Callable[[Any], str] = str
    if name.startswith("pathlib.") and name.endswith("Path"):
        try:
            # Path itself makes the class of this platform.
            made = type(cls())
        except NotImplementedError:
            raise UnmappableError(f"{cls.__name__} cannot be made on this platform; declare a pure path") from None
    elif name == "fractions.Fraction":
        parse, spell = functools.partial(scalars.parse_fraction, cls), scalars.spell_fraction
    elif name == "zoneinfo.ZoneInfo":
        from shapeshift._core.wire import zones

        parse, spell = functools.partial(zones.from_key, cls), zones.key_of
    elif not name.startswith("ipaddress.IPv"):
        return None
    codec = surrogate(shape, scalars.ScalarCodec(Kind.STR), made, spell, parse)
    return described(codec, PrimitiveContract(cls, "string", _TEXT_FORMATS.get(name)))
