"""None, bool, int, float, str and bytes, their sized forms, and the library's values that are made of them."""

from __future__ import annotations

import enum
import operator
import re
import struct
import sys
from typing import Any

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.codecs.values import coercion
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, text_formats

_SINGLE = struct.Struct("<f")
# An exponent is refused, because a short one can stand for a huge integer.
_FRACTION = r"-?([0-9]++)(?:[/.]([0-9]++))?"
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


def written_scalar(value: Any) -> Any:
    """The same for writing, where an enum member that is a str or a number reads back equal."""
    if isinstance(value, enum.Enum):
        for base, plain in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
            if isinstance(value, base) and value == plain(value):
                return plain(value)
    return plain_scalar(value)


def base_of_declared(has_constructor: bool, value: Any) -> Any:
    """The str, int or float for an instance of a declared subclass, which must be all that it is."""
    plain = plain_scalar(value)
    again = user_code.call(type(value), f"{type(value).__name__}()", plain) if has_constructor else plain
    is_equal = not has_constructor or repr(plain_scalar(again)) == repr(plain)
    if not is_equal or (getattr(value, "__dict__", None) or None) != (getattr(again, "__dict__", None) or None):
        raise errors.SerializationError(
            f"this {type(value).__name__} is more than its {type(plain).__name__}, so it would not read back; "
            "pass a converter for it"
        )
    return plain


def spell_pattern(kind: type, pattern: Any) -> Any:
    """The text of a regular expression."""
    if type(pattern.pattern) is not kind:
        raise messages.wrong_type(f"a pattern of {kind.__name__}", pattern.pattern)
    if pattern.flags != (re.UNICODE if kind is str else 0) and not _compiles_to(pattern):
        raise errors.SerializationError("the pattern has flags that its text lacks; write them inline, as in (?i)")
    return pattern.pattern


def _compiles_to(pattern: Any) -> bool:
    try:
        return bool(parse_pattern(pattern.pattern) == pattern)
    except ValueError:
        return False


def parse_pattern(text: Any) -> Any:
    """The inverse."""
    try:
        return re.compile(text)
    except (re.error, OverflowError, RecursionError):
        raise ValueError("not a regular expression") from None


def plain_instance(encoder: encoding.Encoder, value: Any, cls: Any) -> Any:
    """The instance of exactly a built-in class that a value is, or that it equals if it is of a subclass."""
    if type(value) is cls:
        return value
    encoder.conversions += 1
    if cls not in type(value).__mro__ or isinstance(value, enum.Enum) or messages.is_pandas_null(type(value)):
        raise messages.wrong_type(cls.__name__, value)
    if cls.__name__ in _FIELDS:
        # By the base's own descriptors, since a subclass can give these names other meanings.
        plain = cls(**{name: getattr(cls, name).__get__(value) for name in _FIELDS[cls.__name__].split()})
    else:
        plain = cls(int=value.int) if cls.__name__ == "UUID" else cls(value)
    # A datetime is a date too, and never equals one.
    if not user_code.call(operator.eq, f"comparing {type(value).__name__}", value, plain):
        name = type(value).__name__
        raise errors.SerializationError(f"expected {cls.__name__}, found {name}, and no {cls.__name__} equals this one")
    return plain


def complex_of(parts: tuple[float, float]) -> complex:
    """The number with this real and this imaginary part."""
    return complex(*parts)


def parse_fraction(cls: type, text: str) -> Any:
    """A Fraction. It raises ValueError for text that is not one."""
    if (parts := re.fullmatch(_FRACTION, text)) is None:
        raise ValueError("a fraction is written as 3/4")
    # Fraction itself raises ten to the number of digits before it converts them.
    if 0 < sys.get_int_max_str_digits() < max(map(len, parts.groups(""))):
        raise messages.too_many_digits()
    return cls(text)


def spell_fraction(fraction: Any) -> str:
    """The inverse."""
    try:
        return str(fraction)
    except ValueError:
        raise messages.too_many_digits() from None


def exact_float(number: int) -> float:
    """The float that equals an int."""
    try:
        nearest = float(number)
    except OverflowError:
        raise messages.float_overflow() from None
    if int(nearest) != number:
        raise errors.SerializationError("expected float, found an int that no float equals; declare int | float")
    return nearest


class ScalarCodec(codec.Codec):
    """One of the scalar kinds, or a union of several."""

    def __init__(self, kinds: int) -> None:
        super().__init__(messages.name_kinds(kinds), kinds, kinds)
        self.has_plain_keys = kinds == tokens.Kind.INT

    def is_plain_key(self, key: Any) -> bool:
        return type(key) is int and self.has_plain_keys

    def write_key(self, encoder: encoding.Encoder, key: Any) -> int:
        if not encoder.load_integer(key):
            return encoder.write_name(text_formats.integer_digits(key).decode())
        encoder.spell_integer()
        return encoder.write_spelling_as_name()

    def read_span(self, decoder: decoding.Decoder) -> Any:
        return decoder.span_as_int()

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if encoder.try_write_scalar(value, self.scalars):
            return 0
        plain = value if type(value) is int else written_scalar(value)
        if type(plain) is int and self.scalars & tokens.Kind.NUMERIC == tokens.Kind.FLOAT:
            plain = exact_float(plain)
        if plain is not value:
            encoder.conversions += 1
        if not encoder.try_write_scalar(plain, self.scalars):
            raise messages.wrong_type(self.label, value)
        return 0


class CoercingCodec(ScalarCodec):
    """The same, with `coerce` on."""

    def __init__(self, kinds: int) -> None:
        super().__init__(kinds)
        self.kinds, self.parts = 0, ()

    def read(self, decoder: decoding.Decoder) -> Any:
        return coercion.read_scalar(decoder, self.scalars)


class BytesCodec(codec.Codec):
    """bytes or bytearray."""

    def __init__(self, cls: type[Any]) -> None:
        super().__init__(cls.__name__, parts=())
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
        super().__init__(f"{inner.label} or None", kinds, inner.scalars | tokens.Kind.NONE, parts=(inner,))
        self.inner = inner

    def read(self, decoder: decoding.Decoder) -> Any:
        return None if decoder.try_read_null() else self.inner.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return encoder.write_null() if value is None else self.inner.write(encoder, value)


class RangeCodec(codec.Codec):
    """An int between two bounds."""

    def __init__(self, label: str, minimum: int, maximum: int, coerces: bool) -> None:
        super().__init__(label, parts=())
        self.coerces = coerces
        self.minimum = minimum
        self.maximum = maximum

    def read(self, decoder: decoding.Decoder) -> Any:
        kinds = tokens.Kind.INT
        return self.checked(coercion.read_scalar(decoder, kinds) if self.coerces else decoder.read_plain(kinds))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        number = value if type(value) is int else written_scalar(value)
        if type(number) is not int:
            raise messages.wrong_type(self.label, value)
        return encoder.write_int(self.checked(number))

    def checked(self, number: Any) -> Any:
        """A number, which must be within the bounds."""
        if not self.minimum <= number <= self.maximum:
            raise errors.SerializationError(
                f"expected {self.label}, from {self.minimum} to {self.maximum}, found a number outside that range",
                code="constraint",
            )
        return number


def nearest_single(number: float) -> Any:
    """The nearest float that single precision holds."""
    try:
        return _SINGLE.unpack(_SINGLE.pack(float(number)))[0]
    except OverflowError:
        raise messages.float_overflow("Float32") from None


class Float32Codec(codec.Codec):
    """A float in single precision."""

    def __init__(self, coerces: bool) -> None:
        super().__init__("Float32", parts=())
        self.coerces = coerces

    def read(self, decoder: decoding.Decoder) -> Any:
        kinds = tokens.Kind.FLOAT
        return nearest_single(coercion.read_scalar(decoder, kinds) if self.coerces else decoder.read_plain(kinds))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        number = value if type(value) is float else written_scalar(value)
        if type(number) is not float and type(number) is not int:
            raise messages.wrong_type(self.label, value)
        single = nearest_single(number)
        if type(number) is int or single != number:
            encoder.conversions += 1
        return encoder.write_single(single)


class CharCodec(codec.Codec):
    """A str of one character."""

    def read(self, decoder: decoding.Decoder) -> Any:
        text = decoder.read_plain(tokens.Kind.STR)
        if len(text) != 1:
            raise errors.SerializationError("expected one character, found a string of another length")
        return text

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        text = value if type(value) is str else written_scalar(value)
        if type(text) is not str or len(text) != 1:
            raise messages.wrong_type("one character", value)
        return encoder.write_string(text)


def is_of_scalars(found: codec.Codec) -> bool:
    """Whether a codec is that of None, bool, int, float, str or a union of them, coerced or not."""
    if isinstance(found, (OptionalCodec, coercion.EmptyAsNoneCodec)):
        return all(map(is_of_scalars, found.children() or ()))
    return isinstance(found, ScalarCodec)


def generator_from(cls: Any, state: tuple[Any, ...]) -> Any:
    """A `random.Random` in a state that `getstate` gave."""
    generator = cls(0)
    generator.setstate(state)
    return generator


def array_parts(array: Any) -> tuple[str, list[Any]]:
    """The type code and the elements of an `array.array`."""
    return array.typecode, array.tolist()


def array_from(cls: Any, parts: tuple[str, list[Any]]) -> Any:
    """The inverse."""
    try:
        return cls(*parts)
    except TypeError as error:
        raise ValueError from error


def range_from(cls: Any, bounds: tuple[int, int, int]) -> Any:
    """A range with this start, stop and step."""
    return cls(*bounds)


def is_missing(value: Any) -> bool:
    """Whether a value is NaN, NaT or pd.NA, which numpy and pandas have for None. This runs no code of the user's."""
    if isinstance(value, float):
        return float.__ne__(value, value)
    name = type(value).__name__
    if name in ("datetime64", "timedelta64", "float32", "float16") and type(value).__module__ == "numpy":
        return bool(value != value)
    return messages.is_pandas_null(type(value))


class MissingAsNoneCodec(OptionalCodec):
    """An optional, with `nan_as_null` on."""

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if value is not None and not is_missing(value):
            return self.inner.write(encoder, value)
        encoder.conversions += value is not None
        return encoder.write_null()


class MissingCodec(codec.Codec):
    """Under `Any`, a class whose instances may be missing values. `inner` writes the rest, if there are any."""

    def __init__(self, inner: codec.Codec | None, as_null: bool) -> None:
        super().__init__("a value")
        self.inner = inner
        self.as_null = as_null

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if self.inner is not None and not is_missing(value):
            return self.inner.write(encoder, value)
        if not self.as_null:
            raise messages.missing_value(self.label, value)
        return encoder.write_null()
