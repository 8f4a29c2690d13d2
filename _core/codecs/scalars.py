"""None, bool, int, float, str and bytes."""

from __future__ import annotations

import enum
import operator

from shapeshift._core import codec, errors, failures, plans, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core import decoder as decoding
    from shapeshift._core import encoder as encoding

_FIELDS = {
    "date": "year month day",
    "time": "hour minute second microsecond tzinfo fold",
    "datetime": "year month day hour minute second microsecond tzinfo fold",
    "timedelta": "days seconds microseconds",
}


def plain_scalar(value: Any) -> Any:
    """The str, int or float that an instance of a subclass holds. An enum member is more than its value."""
    if isinstance(value, (bool, enum.Enum)):
        return value
    for base, plain in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
        if issubclass(type(value), base):
            return plain(value)
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == () and value.dtype.kind in "biuf":
        return value.item()
    return value


def plain_instance(encoder: encoding.Encoder, value: Any, cls: Any) -> Any:
    """The instance of exactly a built-in class that a value is, or that it equals if it is of a subclass."""
    if type(value) is cls:
        return value
    encoder.conversions += 1
    if cls not in type(value).__mro__ or isinstance(value, enum.Enum):
        raise failures.wrong_type(cls.__name__, value)
    if cls.__name__ in _FIELDS:
        # By the base's own descriptors, since a subclass can give these names other meanings.
        plain = cls(**{name: getattr(cls, name).__get__(value) for name in _FIELDS[cls.__name__].split()})
    else:
        plain = cls(int=value.int) if cls.__name__ == "UUID" else cls(value)
    # A datetime is a date too, and never equals one.
    if not plans.call(operator.eq, f"comparing {type(value).__name__}", value, plain):
        name = type(value).__name__
        raise errors.SerializationError(f"expected {cls.__name__}, found {name}, and no {cls.__name__} equals this one")
    return plain


def _exact_float(number: int) -> float:
    try:
        nearest = float(number)
    except OverflowError:
        raise failures.float_overflow() from None
    if int(nearest) != number:
        raise errors.SerializationError("expected float, found an int that no float equals; declare int | float")
    return nearest


class ScalarCodec(codec.Codec):
    """One of the scalar kinds, or a union of several."""

    def __init__(self, kinds: int) -> None:
        super().__init__(failures.name_kinds(kinds), kinds, kinds)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if encoder.try_write_scalar(value, self.scalars):
            return 0
        plain = value if type(value) is int else plain_scalar(value)
        if type(plain) is int and self.scalars & tokens.Kind.NUMERIC == tokens.Kind.FLOAT:
            plain = _exact_float(plain)
        if plain is not value:
            encoder.conversions += 1
        if not encoder.try_write_scalar(plain, self.scalars):
            raise failures.wrong_type(self.label, value)
        return 0


class BytesCodec(codec.Codec):
    """bytes or bytearray."""

    def __init__(self, cls: type[Any]) -> None:
        super().__init__(cls.__name__)
        self.cls = cls

    def read(self, decoder: decoding.Decoder) -> Any:
        data = decoder.read_binary() if self.cls is bytes else bytearray(decoder.read_binary_view())
        decoder.check_binary_length(len(data))
        return data

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not self.cls:
            value = plain_instance(encoder, value, self.cls)
        encoder.check_binary_length(len(value))
        return encoder.write_binary(value)


class OptionalCodec(codec.Codec):
    """None, or whatever another codec takes."""

    def __init__(self, inner: codec.Codec) -> None:
        kinds = inner.kinds and inner.kinds | tokens.Kind.NONE
        super().__init__(f"{inner.label} or None", kinds, inner.scalars | tokens.Kind.NONE)
        self.inner = inner

    def read(self, decoder: decoding.Decoder) -> Any:
        return None if decoder.try_read_null() else self.inner.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return encoder.write_null() if value is None else self.inner.write(encoder, value)
