# cython: binding=True
"""Writing as the msgpack package does."""

from __future__ import annotations

import sys

from shapeshift import authoring
from shapeshift.msgpack import ext, markers, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from collections.abc import Callable
    from typing import Any

    from _typeshed import SupportsWrite

_POOL = authoring.Pool()
_DEEPEST = 1024
_SURELY_SINGLE = 3.4e38
# These see the value that an instance of a subclass holds, whatever the subclass overrides.
_exact_int: Any = int.__int__
_exact_float: Any = float.__float__
_encode: Any = str.encode


class BasePacker:
    """All of `Packer` that is compiled."""

    def __init__(
        self,
        *,
        default: Callable[[Any], Any] | None = None,
        use_single_float: bool = False,
        autoreset: bool = True,
        use_bin_type: bool = True,
        strict_types: bool = False,
        datetime: bool = False,
        unicode_errors: str | None = None,
        buf_size: int = 256 * 1024,
    ) -> None:
        if default is not None and not callable(default):
            raise TypeError("default must be callable")
        self._default = default
        self._single = bool(use_single_float)
        self._binary = bool(use_bin_type)
        self._exact = bool(strict_types)
        self._datetime = bool(datetime)
        self._errors = "strict" if unicode_errors is None else unicode_errors
        self._plain_text = self._binary and unicode_errors is None
        self._collected = None if autoreset else bytearray()

    def pack(self, obj: Any) -> Any:
        """One value."""
        return self._run(markers.Part.VALUE, obj)

    def pack_array_header(self, size: int) -> Any:
        """The start of an array. Its elements are to be packed next."""
        return self._run(markers.Part.ARRAY_HEADER, _checked_size(size))

    def pack_map_header(self, size: int) -> Any:
        """The start of a map. Its keys and values are to be packed next, in turn."""
        return self._run(markers.Part.MAP_HEADER, _checked_size(size))

    def pack_map_pairs(self, pairs: Any) -> Any:
        """A map, from a sequence of keys with their values."""
        return self._run(markers.Part.PAIRS, pairs)

    def pack_ext_type(self, typecode: int, data: builtins.bytes) -> Any:
        """An extension."""
        if not -128 <= typecode <= 255:
            raise OverflowError("the code of an extension must fit one byte")
        return self._run(markers.Part.EXTENSION, (typecode, data))

    def reset(self) -> None:
        """Forgets the results that have collected."""
        if self._collected is not None:
            self._collected.clear()

    def getbuffer(self) -> memoryview:
        """A view of the results that have collected. Nothing can be added while it lives."""
        return memoryview(b"" if self._collected is None else self._collected).toreadonly()

    def bytes(self) -> builtins.bytes:
        """The results that have collected."""
        return self.getbuffer().tobytes()

    def _run(self, part: int, subject: Any) -> Any:
        # Each call has an encoder to itself, so `default` may use this packer too.
        encoder: LenientEncoder | None = _POOL.take_idle()
        if encoder is None:
            encoder = LenientEncoder()
        output = None
        try:
            output = encoder.bytes_of(part, subject, self)
        finally:
            _POOL.keep_idle(encoder)
            if output is None:
                self.reset()
        if self._collected is None:
            return output
        self._collected.extend(output)
        return None


class Packer(BasePacker):
    """Packs values with one set of options.

    default: gives a value to write in place of one that MessagePack has no form for.
    use_single_float: write floats in 32 bits.
    autoreset: return each result. If false, results collect until `reset`, and `bytes` gives them.
    use_bin_type: write bytes as binary. If false, they are strings, and the str 8 form is not used.
    strict_types: give tuples and instances of subclasses to `default`.
    datetime: write an aware datetime as a timestamp.
    unicode_errors: the error handler for encoding strings.
    buf_size: has no effect, since the buffer sizes itself.
    """

    __slots__ = ()

    # Only a class that Python itself makes takes its buffer protocol from this method.
    def __buffer__(self, flags: int) -> memoryview:
        return self.getbuffer()


def _checked_size(size: Any) -> Any:
    if not 0 <= size <= 0xFFFFFFFF:
        raise ValueError(f"a size must be non-negative and fit 32 bits, not {size}")
    return size


def _namesake(name: str) -> Any:
    """A class of the msgpack package, if the program has loaded that. Its ExtType must not pass for a tuple."""
    return getattr(sys.modules.get("msgpack"), name, None) or getattr(ext, name)


class LenientEncoder(writing.MsgPackEncoder):
    """Walks plain data."""

    def __init__(self) -> None:
        super().__init__(False)
        self.apply_limits(authoring.NO_LIMITS)

    def bytes_of(self, part: int, subject: Any, options: BasePacker) -> Any:
        """The result of one call to a packer."""
        self.begin()
        self.options: Any = options
        try:
            if part == markers.Part.VALUE:
                self._value(subject)
            elif part == markers.Part.ARRAY_HEADER:
                self.write_start_vector(subject)
            elif part == markers.Part.MAP_HEADER:
                self.write_start_map(subject)
            elif part == markers.Part.PAIRS:
                self._pairs(list(subject))
            else:
                self.write_extension(subject[0], memoryview(subject[1]).tobytes())
            return self.finish()
        except RecursionError as error:
            raise ValueError("recursion limit exceeded") from error
        finally:
            self.end()
            self.options = None

    def write_wide_int(self, number: Any) -> int:
        return self._other(number, True)

    def _value(self, value: Any) -> int:
        if self._try_short_text(value):
            pass
        elif type(value) is int:
            self._int(value)
        elif type(value) is dict:
            self._dict(value)
        elif type(value) is list:
            self._array(value)
        elif type(value) is float and not self.options._single:
            self.put_marked_float(markers.FLOAT64, value, 8)
        elif value is None:
            self.put(markers.NIL)
        elif value is True or value is False:
            self.put(markers.TRUE if value is True else markers.FALSE)
        elif type(value) is str:
            self._text(value)
        else:
            self._other(value, True)
        return 0

    def _try_short_text(self, value: Any) -> bool:
        """Most strings, and nearly all keys. No option changes how these are written, so they need no call."""
        if type(value) is not str or not authoring.is_ascii(value):
            return False
        text = value
        size = len(text)
        if size >= 32:
            return False
        self.put(markers.FIXSTR | size)
        self.put_utf8(text)
        return True

    def _other(self, value: Any, may_replace: bool) -> int:
        """Any value at all. What `default` gives is not given to it again."""
        if value is None or value is True or value is False:
            return self._value(value)
        if self._try_standard(value) or self._try_extension(value):
            return 0
        if may_replace and self.options._default is not None:
            return self._other(self.options._default(value), False)
        if self._is(value, int):
            raise OverflowError("Integer value out of range")
        if self._is_datetime(value):
            raise ValueError("can not serialize a datetime where tzinfo=None")
        raise TypeError(f"can not serialize {type(value).__name__!r} object")

    def _is(self, value: Any, cls: Any) -> bool:
        return type(value) is cls or (not self.options._exact and issubclass(type(value), cls))

    def _is_datetime(self, value: Any) -> bool:
        return self.options._datetime and type(value) is getattr(sys.modules.get("datetime"), "datetime", None)

    def _try_standard(self, value: Any) -> bool:
        if type(value) is tuple and not self.options._exact:
            self._array(list(value))
        elif self._is(value, bytes) or self._is(value, bytearray) or type(value) is memoryview:
            self._data(value)
        elif self._is(value, float):
            self._real(_exact_float(value))
        elif self._is(value, str):
            self._text(value)
        elif self._is(value, int):
            number = _exact_int(value)
            if self.load_integer(number):
                self._int(number)
            elif number > 0 and number.bit_length() <= 64:
                writing.MsgPackEncoder.write_wide_int(self, number)
            else:
                return False
        elif self._is(value, dict):
            self._pairs(list(value.items()))
        elif self._is(value, list):
            self._array(list(value))
        else:
            return False
        return True

    def _try_extension(self, value: Any) -> bool:
        if self._is(value, ext.ExtType) or self._is(value, _namesake("ExtType")):
            self.write_extension(value.code, bytes(value.data))
        elif type(value) is ext.Timestamp or type(value) is _namesake("Timestamp"):
            self.write_extension(markers.Code.TIMESTAMP, ext.Timestamp.to_bytes(value))
        elif self._is_datetime(value) and value.utcoffset() is not None:
            self.write_extension(markers.Code.TIMESTAMP, ext.Timestamp.from_datetime(value).to_bytes())
        elif not self.options._exact and self._is(value, tuple):
            # Only now is it known not to be an ExtType.
            self._array(list(value))
        else:
            return False
        return True

    def _real(self, value: float) -> int:
        if not self.options._single:
            return self.write_float(value)
        if -_SURELY_SINGLE < value < _SURELY_SINGLE:
            return self.write_float32(value)
        import struct

        # This raises for a finite number that would round to infinity.
        self.put_bytes(struct.pack(">Bf", markers.FLOAT32, value))
        return 0

    def _text(self, text: Any) -> int:
        if type(text) is str and self.options._plain_text:
            try:
                return self._string(text)
            except authoring.SerializationError:
                # It has a lone surrogate, and encoding it again gives the error that callers expect.
                pass
        data = _encode(text, "utf-8", self.options._errors)
        return self._encoded(data, len(data))

    def _data(self, data: Any) -> int:
        if type(data) is not bytes:
            data = memoryview(data)
            if not data.c_contiguous:
                raise BufferError("the memoryview is not contiguous")
        return self.write_binary(data) if self.options._binary else self._encoded(data, memoryview(data).nbytes)

    def _encoded(self, data: Any, size: int) -> int:
        """Bytes as a string, in the forms of the older specification if binary is off."""
        if size > 0xFF or (size >= 32 and not self.options._binary):
            self.put_size(markers.STR16, size)
        elif size >= 32:
            self.put_marked(markers.STR8, size, 1)
        else:
            self.put(markers.FIXSTR | size)
        self.put_bytes(data)
        return 0

    def _check_depth(self, count: int) -> int:
        if self.depth > _DEEPEST and count:
            raise ValueError("recursion limit exceeded")
        return 0

    def _array(self, items: list[Any]) -> int:
        count = len(items)
        self.write_start_vector(count)
        self._check_depth(count)
        for index in range(count):
            self._value(items[index])
            if len(items) != count:
                raise RuntimeError("list changed size while it was being packed")
        self.leave()
        return 0

    def _dict(self, entries: dict[Any, Any]) -> int:
        count = len(entries)
        left = count
        self.write_start_map(count)
        self._check_depth(count)
        for key, item in entries.items():
            if not self._try_short_text(key):
                self._value(key)
            self._value(item)
            left -= 1
        if left or len(entries) != count:
            raise RuntimeError("dictionary changed while it was being packed")
        self.leave()
        return 0

    def _pairs(self, pairs: list[Any]) -> int:
        self.write_start_map(len(pairs))
        self._check_depth(len(pairs))
        for key, item in pairs:
            self._value(key)
            self._value(item)
        self.leave()
        return 0


_DEFAULT = BasePacker()


def packb(o: Any, **kwargs: Any) -> Any:
    """The bytes of a value. It takes the options of `Packer`."""
    packer = BasePacker(**kwargs) if kwargs else _DEFAULT
    return packer._run(markers.Part.VALUE, o)


def pack(o: Any, stream: SupportsWrite[bytes], **kwargs: Any) -> None:
    """Writes a value to a binary file. It takes the options of `Packer`."""
    authoring.chunk_writer(stream)(packb(o, **kwargs))
