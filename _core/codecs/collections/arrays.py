"""numpy arrays. Imported only once a program declares or writes one."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from shapeshift._core import messages, tokens
from shapeshift._core.call import call_state, loans
from shapeshift._core.codecs.adapters import InterpretedCodec
from shapeshift._core.codecs.collections import dtypes
from shapeshift._core.codecs.collections.sequences import ListCodec
from shapeshift._core.codecs.collections.untyped import AnyCodec
from shapeshift._core.codecs.values.scalars import ScalarCodec
from shapeshift._core.errors import SerializationError, note_step
from shapeshift._core.primitives import members, numbers
from shapeshift._core.tokens import Kind, Token
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding

_ELEMENT_KINDS = {"b": Kind.BOOL, "U": Kind.STR, "f": Kind.FLOAT, "c": Kind.FLOAT} | dict.fromkeys("iumM", Kind.INT)
_MOST_DIMENSIONS = 64
_NAMES = ("dtype", "shape", "order", "data")
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 256, 4096
_from_buffer, _ARRAY, _BYTE, _LARGE = np.frombuffer, np.ndarray, np.dtype(np.uint8), loans.LARGE
# A fixed-width string array may be this much larger than its text, so that little input cannot take much memory.
_PADDING_FACTOR, _FREE_PADDING = 64, 4096


def _no_other_class(cache: dict[type, codec.Codec], cls: type) -> codec.Codec:
    raise SerializationError(f"expected numbers, found {cls.__name__}")


DESCRIPTIONS = _PLAIN = AnyCodec(_no_other_class)


class Declared:
    """The dtype and the rank that an annotation asks for."""

    def __init__(self, scalar: Any, dtype: Any, rank: int | None) -> None:
        self.scalar = scalar
        self.dtype = dtype
        self.rank = rank
        self.is_free = scalar is np.generic and dtype is None and rank is None

    def allows(self, array: Any) -> bool:
        """Whether an array has them. Byte order is free."""
        is_one = self.scalar is np.generic or issubclass(array.dtype.type, self.scalar)
        same = array.dtype.newbyteorder("=") == self.dtype if self.dtype else is_one
        return bool(same) and self.rank in (None, array.ndim)

    def check(self, array: Any) -> Any:
        """The array, if it has them."""
        if not self.allows(array):
            rank = "" if self.rank is None else f" with {self.rank} dimensions"
            raise SerializationError(
                f"expected an array of {self.scalar.__name__}{rank}, found {array.dtype} with shape {array.shape}"
            )
        return array


class ArrayCodec(codec.Codec):
    """A map of `dtype`, `shape` and row-major `data`, or vectors within vectors.

    Only saved state has a codec for `objects`, which is that of a list. There an array also keeps Fortran's `order`.
    """

    def __init__(
        self, declared: Declared, nested: bool, binary: bool, nan_as_null: bool, objects: codec.Codec | None
    ) -> None:
        super().__init__("ndarray")
        self.nan_as_null = nan_as_null
        self.declared = declared
        self.nested = nested
        self.binary = binary
        self.objects: Any = objects
        self.is_free = declared.is_free
        self.names = members.NameTable(_NAMES, [None] * len(_NAMES))
        # A cache, by a dtype's text or by the bytes that describe it: the dtype, and whether any bytes are valid in it.
        self.known_dtypes: dict[Any, tuple[Any, bool]] = {}

    def _checked(self, dtype: Any) -> Any:
        if dtype.subdtype is not None or not dtype.itemsize or (dtype.hasobject and self.objects is None):
            raise SerializationError(f"an array of {dtype} has no mapping here; use a list, or another dtype")
        return dtype

    # Writing

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        encoder.check_stack()
        if type(value) is not _ARRAY:
            raise messages.wrong_type("ndarray", value)
        dtype = self._checked((value if self.is_free else self.declared.check(value)).dtype)
        description, padding = dtypes.layout_of(dtype)
        if self.nested:
            return self._write_nested(encoder, value)
        encoder.check_binary_length(value.nbytes)
        is_transposed = self.objects is not None and value.flags.fnc
        flat = (value.T if is_transposed else value).ravel()
        encoder.write_start_map(3 + is_transposed)
        encoder.write_name("dtype")
        _write_plain(encoder, description)
        encoder.write_name("shape")
        _write_plain(encoder, list(value.shape))
        if is_transposed:
            encoder.write_name("order")
            encoder.write_string("F")
        encoder.write_name("data")
        try:
            if dtype.hasobject:
                self._write_objects(encoder, value, flat)
            elif self.binary or self._needs_its_bytes(flat) or not _try_write_elements(encoder, flat):
                data: Any = flat.view(_BYTE)
                data = (data if padding is None or not len(data) else padding.cleared(data)).data
                encoder.write_binary(data) if len(data) < _LARGE else loans.write_binary(encoder, data)
        except SerializationError:
            note_step("data")
            raise
        return encoder.write_end_map()

    def _needs_its_bytes(self, flat: Any) -> bool:
        """Saved state keeps NaN and infinity, which text may have no numbers for."""
        is_kept = self.objects is not None and not self.nan_as_null
        return is_kept and flat.dtype.kind in "fc" and not np.isfinite(flat).all()

    def _write_objects(self, encoder: Any, array: Any, flat: Any) -> int:
        """The elements, or for a structured dtype an array of each field."""
        graph = call_state.graph_of(encoder)
        unmade = set() if graph is None else graph.unmade
        unmade.add(id(array))
        try:
            names = flat.dtype.names
            self.objects.write_to(encoder, flat.tolist() if names is None else [flat[name] for name in names])
        finally:
            unmade.discard(id(array))
        return 0

    def _write_nested(self, encoder: Any, array: Any) -> int:
        usual = self.declared.dtype or (
            np.dtype({"b": bool, "i": np.int64}.get(array.dtype.kind, float)) if array.size else float
        )
        if array.dtype != usual or array.dtype.kind not in "biuf" or array.itemsize > 8 or 0 in array.shape[:-1]:
            raise SerializationError(
                f"an array of {array.dtype} with shape {array.shape} would not read back from nested vectors; "
                "declare its dtype, as in NDArray[np.float32], or write it as a map"
            )
        _write_numbers(encoder, array)
        return 0

    # Reading

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.check_stack()
        call_state.define_nothing(decoder)
        packed = decoder.try_read_packed_vector()
        if packed is not None:
            source = np.frombuffer(packed[1], packed[0])
            return self.declared.check(narrow(source, self.declared.dtype or source.dtype.newbyteorder("=")))
        token = decoder.next_token()
        if token == tokens.Token.START_MAP:
            array = self._read_map(decoder)
            return array if self.is_free else self.declared.check(array)
        if token != Token.START_VECTOR and not (self.nested and token in (Token.NUMBER, Token.BOOLEAN)):
            raise decoder.mismatch("an array")
        return self.declared.check(_from_nested(decoder.read_any(), self.declared.dtype, self.nan_as_null))

    def _read_map(self, decoder: decoding.Decoder) -> Any:
        known = shape = flat = waiting = None
        order = "C"
        seen: int = 0
        index: int = -1
        decoder.read_start_map()
        while (index := decoder.next_member(self.names, len(_NAMES))) != tokens.Found.END:
            if index < 0:
                name = decoder.read_name() if index == tokens.Found.OTHER else decoder.span_text()
                index = self.names.indexes.get(name, -1)
            else:
                name = _NAMES[index]
            try:
                if index < 0 or seen >> index & 1:
                    raise SerializationError("an array has one dtype, one shape and one data, and nothing else")
                seen |= 1 << index
                if index == 0:
                    known = self._read_dtype(decoder)
                elif index == 1:
                    shape = decoder.read_plain(tokens.Kind.VECTOR | tokens.Kind.INT << tokens.Kind.LEVEL)
                elif index == 2:
                    if (order := decoder.read_string()) != "F":
                        raise SerializationError('the order of an array is "F", or is left out')
                elif known is not None:
                    flat = self._read_data(decoder, known)
                else:
                    waiting = decoder.mark()
                    decoder.skip()
            except SerializationError:
                note_step(name)
                raise
        if known is None or shape is None or (flat is None and waiting is None):
            missing = "data" if flat is None and waiting is None else "dtype" if known is None else "shape"
            raise SerializationError(f"missing required member {missing} of an array")
        if waiting is not None:
            back = decoder.mark()
            decoder.visit(waiting)
            flat = self._read_data(decoder, known)
            decoder.rewind(back)
        return self._shaped(flat, shape, order)

    def _read_dtype(self, decoder: decoding.Decoder) -> Any:
        """Many small arrays share a dtype, and passing its description takes a tenth of the time of reading it."""
        key: Any = None
        if decoder.next_token() != tokens.Token.STRING and isinstance(decoder, decoding.FusedDecoder):
            start, position = decoder.mark(), decoder.position
            decoder.skip()
            key = decoder.slice(position, decoder.position)
            if key not in self.known_dtypes:
                decoder.rewind(start)
        known: Any = self.known_dtypes.get(key)
        if known is None:
            description = decoder.read_any()
            key = description if type(description) is str else key
            known = self.known_dtypes.get(key) or self._learn_dtype(key, dtypes.parse(description))
        # The names of a dtype can be changed in place.
        return known if type(key) is str else (np.dtype(known[0], copy=True), known[1])

    def _learn_dtype(self, key: Any, dtype: Any) -> Any:
        known = self._checked(dtype), not _has_flags_or_text(dtype)
        has_room = len(self.known_dtypes) < _MOST_REMEMBERED
        if has_room and key is not None and len(key) <= _LONGEST_REMEMBERED and dtypes.is_flat(dtype):
            self.known_dtypes[key] = known
        return known

    def _shaped(self, flat: Any, shape: list[Any], order: Any) -> Any:
        if len(shape) == 1 and shape[0] == len(flat):
            return flat
        plausible = len(shape) <= _MOST_DIMENSIONS
        count: Any = 1
        for size in shape if plausible else ():
            plausible, count = plausible and size >= 0 and not size >> 63, count * size
        if not plausible or count != len(flat):
            raise SerializationError(f"the array's shape does not match its {flat.size} elements")
        try:
            return flat.reshape(shape) if order == "C" else flat.reshape(shape, order=order)
        except ValueError:
            raise SerializationError("the array's shape is not valid in numpy") from None

    def _read_data(self, decoder: decoding.Decoder, known: tuple[Any, bool]) -> Any:
        dtype = known[0]
        if not dtype.hasobject:
            return _read_data(decoder, dtype, known[1])
        return self._read_objects(decoder, dtype)

    def _read_objects(self, decoder: Any, dtype: Any) -> Any:
        items = self.objects.read_from(decoder)
        if dtype.names is None:
            if dtype.kind == "T" and not {str}.issuperset(map(type, items)):
                raise SerializationError("an array of strings holds something else")
            return np.fromiter(items, dtype, len(items)) if dtype.kind == "O" else np.array(items, dtype)
        count = len(items[0]) if items and type(items[0]) is np.ndarray and items[0].ndim else -1
        wanted = [(np.ndarray, dtype[name].base, (count, *dtype[name].shape)) for name in dtype.names]
        if [(type(item), getattr(item, "dtype", None), getattr(item, "shape", None)) for item in items] != wanted:
            raise SerializationError("the data of such an array is an array for each field")
        if count * dtype.itemsize > _FREE_PADDING + _PADDING_FACTOR * sum([item.nbytes for item in items]):
            raise SerializationError("the dtype is far larger than its fields")
        flat = np.zeros(count, dtype)
        for name, item in zip(dtype.names, items, strict=True):
            flat[name] = item
        _check_bytes(flat)
        return flat


def _write_plain(encoder: encoding.Encoder, value: Any) -> int:
    plain: codec.Codec = _PLAIN
    return plain.write(encoder, value)


def _number_dtype(dtype: Any) -> Any:
    """The dtype of the numbers that stand for a dtype's elements in text."""
    if dtype.kind == "c":
        return np.dtype(f"{dtype.byteorder}f{dtype.itemsize // 2}")
    return np.dtype(f"{dtype.byteorder}i8") if dtype.kind in "mM" else dtype


def _is_mostly_padding(size: int, texts: list[str]) -> bool:
    return size > _FREE_PADDING + 4 * _PADDING_FACTOR * (len(texts) + sum(map(len, texts)))


def _try_write_elements(encoder: Any, flat: Any) -> bool:
    """Writes a flat array as plain values, unless only its bytes can say what it holds."""
    parts = flat.view(_number_dtype(flat.dtype))
    if flat.dtype.kind == "U" and not _is_mostly_padding(flat.nbytes, texts := parts.tolist()):
        _PLAIN.write_to(encoder, texts)
    elif _has_numbers(parts):
        _write_numbers(encoder, parts)
    else:
        return False
    return True


def _has_numbers(array: Any) -> bool:
    return bool(array.dtype.kind in "biuf" and array.itemsize <= 8)


def _write_numbers(encoder: Any, array: Any) -> None:
    """Writes an array of any layout as vectors within vectors."""
    kind = array.dtype.kind
    if kind == "u" and array.itemsize == 8 and array.size and array.max() >> 63:
        _PLAIN.write_to(encoder, array.tolist())
        return
    is_single = array.itemsize == 4 or (array.itemsize == 2 and not encoder.spells_numbers)
    dtype = "?" if kind == "b" else "i8" if kind != "f" else "f4" if is_single else "f8"
    _write_rows(encoder, np.require(array, dtype, ["C", "A"]).reshape(-1), array.shape, kind == "f")


def time_as_text(moment: Any) -> str:
    """A datetime64 in ISO 8601, to its own unit."""
    return str(np.datetime_as_string(moment))


class PlainArrayCodec(InterpretedCodec):
    """An array under `Any`, as the lists that it will read back as."""

    def __init__(self, element: codec.Codec) -> None:
        super().__init__("ndarray")
        self.rows = ListCodec(element)
        self.element = element

    def write_value(self, encoder: Any, value: Any) -> None:
        if _has_numbers(value):
            _write_numbers(encoder, value)
        elif value.dtype.kind == "V":
            raise SerializationError('an array of records cannot be nested; pass its .tolist(), or arrays="map"')
        elif value.ndim == 0:
            self.element.write_to(encoder, value[()])
        else:
            self.rows.write_to(encoder, list(value))


def _read_data(decoder: decoding.Decoder, dtype: Any, takes_any_bytes: bool) -> Any:
    is_vector = decoder.next_token() == tokens.Token.START_VECTOR or decoder.may_read_as(tokens.Token.START_VECTOR)
    if is_vector and dtype.kind in _ELEMENT_KINDS:
        elements = ListCodec(ScalarCodec(_ELEMENT_KINDS[dtype.kind])).read_from(decoder)
        parts = _number_dtype(dtype)
        decoder.check_binary_length(len(elements) * parts.itemsize)
        if dtype.kind == "c" and len(elements) % 2:
            raise SerializationError("complex data is a real and an imaginary part for each element")
        return _from_elements(elements, parts).view(dtype)
    view = decoder.read_binary_view()
    try:
        if len(view) % dtype.itemsize:
            raise SerializationError(f"{len(view)} bytes are not a whole number of {dtype} elements")
        flat = _from_buffer(bytearray(view), dtype) if len(view) < _LARGE else _copy_of(view, dtype)
    finally:
        view.release()
    if not takes_any_bytes:
        _check_bytes(flat)
    return flat


def _copy_of(view: memoryview, dtype: Any) -> Any:
    """What lies in a file that is mapped comes straight from that file, so that it is in memory once."""
    source = _from_buffer(view, _BYTE)
    if type(view.obj) is not loans.MappedFile:
        return _from_buffer(source.copy(), dtype)
    copy = np.empty(len(view), np.uint8)
    view.obj.read_into(copy.data, source.ctypes.data - np.frombuffer(view.obj, np.uint8).ctypes.data)
    return copy.view(dtype)


def _has_flags_or_text(dtype: Any) -> bool:
    base = dtype.base
    return base.kind in "bU" or any(_has_flags_or_text(base[name]) for name in base.names or ())


def _check_bytes(array: Any) -> None:
    """numpy trusts that a bool is 0 or 1, and that a character is within Unicode."""
    dtype = array.dtype
    for name in dtype.names or ():
        if dtype[name].base.kind in "bUV":
            _check_bytes(array[name])
    if dtype.kind in "bU" and array.size:
        units = np.ascontiguousarray(array).reshape(-1).view("u1" if dtype.kind == "b" else f"{dtype.byteorder}u4")
        if units.max() > (1 if dtype.kind == "b" else 0x10FFFF):
            raise SerializationError(f"the data has bytes that are no value of {dtype}")


def _from_elements(elements: list[Any], dtype: Any) -> Any:
    if dtype.kind == "U":
        if any(len(text) > dtype.itemsize // 4 or text.endswith("\0") for text in elements):
            raise SerializationError(f"a string does not fit {dtype}")
        if _is_mostly_padding(len(elements) * dtype.itemsize, elements):
            raise SerializationError(f"{dtype} is far wider than its strings; such an array is written as binary data")
    elif dtype.kind in "iu" and elements:
        limits = np.iinfo(dtype)
        if min(elements) < limits.min or max(elements) > limits.max:
            raise SerializationError(f"an element is outside the range of {dtype}")
    elif dtype.kind in "fc":
        try:
            return narrow(np.array(elements, float), dtype)
        except OverflowError:
            raise messages.float_overflow(dtype.name) from None
    return np.array(elements, dtype)


def narrow(source: Any, dtype: Any) -> Any:
    """A copy in another dtype. A float takes the nearest value, and anything else must be exact."""
    if dtype.kind not in "fc" and source.dtype.newbyteorder("=") != dtype:
        if dtype.kind not in "iu" or source.dtype.kind not in "iu":
            raise SerializationError(f"expected an array of {dtype}, found {source.dtype.name}")
        if source.size and not np.iinfo(dtype).min <= int(source.min()) <= int(source.max()) <= np.iinfo(dtype).max:
            raise SerializationError(f"an element is outside the range of {dtype}")
    try:
        with np.errstate(over="raise", under="ignore", invalid="ignore"):
            return source.astype(dtype)
    except FloatingPointError:
        raise messages.float_overflow(dtype.name) from None


def _from_nested(nested: Any, dtype: Any, null_is_nan: bool) -> Any:
    shape, level = [], [nested]
    while level and type(level[0]) is list:
        shape.append(len(level[0]))
        if len(shape) > _MOST_DIMENSIONS // 2 or any(type(row) is not list or len(row) != shape[-1] for row in level):
            raise SerializationError("the vectors of an array must all have the same length, in at most 32 dimensions")
        level = [item for row in level for item in row]
    if null_is_nan and (dtype is None or dtype.kind == "f"):
        level = [math.nan if item is None else item for item in level]
    found = set(map(type, level))
    dtype = dtype or np.dtype(bool if found == {bool} else np.int64 if found == {int} else float)
    allowed: set[type] = {bool} if dtype.kind == "b" else {int} if dtype.kind in "iu" else {int, float}
    if not found <= allowed:
        stranger = next(item for item in level if type(item) not in allowed)
        raise SerializationError(f"expected elements of {dtype}, found {messages.describe_token(stranger)}")
    return _from_elements(level, dtype).reshape(shape)


def narrow_scalar(dtype: Any, number: Any) -> Any:
    """`narrow`, for one number."""
    return narrow(np.asarray(number), dtype)[()]


def is_scalar_of(cls: type, dtype: Any, value: Any) -> bool:
    """Two of numpy's classes may have one dtype."""
    return type(value) is cls or (isinstance(value, np.number) and value.dtype == dtype)


def _write_rows(encoder: encoding.Encoder, flat: Any, shape: tuple[int, ...], is_float: bool) -> int:
    """Nested vectors, with no object made for any number. With an empty shape, `flat` holds one bare number."""
    buffer = numbers.NumberBuffer(flat, is_float)
    if not shape:
        return _write_run(encoder, buffer, 0, 1, False)
    return _write_level(encoder, buffer, 0, shape, 0)


def _write_level(
    encoder: encoding.Encoder, buffer: numbers.NumberBuffer, at: int, shape: tuple[int, ...], level: int
) -> int:
    """Gives the index of the next number."""
    count: int = shape[level]
    encoder.check_count(count)
    encoder.write_start_vector(count)
    if level == len(shape) - 1:
        at = _write_run(encoder, buffer, at, count, True)
    else:
        index: int = 0
        try:
            while index < count:
                at = _write_level(encoder, buffer, at, shape, level + 1)
                index += 1
        finally:
            if index < count:
                note_step(index)
    encoder.write_end_vector()
    return at


def _write_run(encoder: encoding.Encoder, buffer: numbers.NumberBuffer, start: int, count: int, in_vector: bool) -> int:
    if count > buffer.count - start:
        raise ValueError("the buffer has fewer numbers than its shape")
    at, stop, width = start, start + count, buffer.width
    try:
        while at < stop:
            at = encoder.write_numbers(buffer, at, stop)
            if at == stop:
                break
            if buffer.is_float and width == 4:
                encoder.write_single(buffer.float_at(at))
            elif buffer.is_float:
                encoder.write_float(buffer.float_at(at))
            elif width == 8:
                encoder.write_int(buffer.int_at(at))
            else:
                encoder.write_bool(buffer.int_at(at) != 0)
            at += 1
    finally:
        if at < stop and in_vector:
            note_step(at - start)
    return stop
