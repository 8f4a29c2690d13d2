# cython: binding=True
"""`unpackb` and `Unpacker`, as the msgpack package has them."""

from __future__ import annotations

import sys

from shapeshift import authoring
from shapeshift.msgpack import markers
from shapeshift.msgpack.dropin import assembling, exceptions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from _typeshed import ReadableBuffer, SupportsRead

_POOL = authoring.Pool()
_DEFAULT = assembling.Options(sys.maxsize)


def _single_bytes(data: Any) -> Any:
    if type(data) is bytes:
        return data
    view = memoryview(data)
    if view.itemsize != 1:
        raise BufferError("cannot unpack from a buffer whose items have several bytes")
    return view if view.c_contiguous else view.tobytes()


def unpackb(packed: ReadableBuffer, *, raw: bool = False, **kwargs: Any) -> Any:
    """The one value that a buffer holds. It takes the options of `Unpacker` that are not about streams."""
    # Many callers spell out raw=False, which should not cost them the shared default options.
    if raw:
        kwargs["raw"] = raw
    return _unpack_one(_single_bytes(packed), kwargs)


def _unpack_one(data: Any, options: dict[str, Any]) -> Any:
    decoder: assembling.Assembler | None = _POOL.take_idle()
    if decoder is None:
        decoder = assembling.Assembler()
    try:
        decoder.begin(data)
        value: Any = decoder
        if not options:
            decoder.options = _DEFAULT
            value = decoder.try_whole()
        if value is decoder:
            decoder.options = assembling.Options(decoder.size, **options)
            value = decoder.assemble(True)
        if value is decoder:
            raise ValueError("Unpack failed: incomplete input")
        if decoder.position < decoder.size:
            raise exceptions.ExtraData(value, decoder.slice(decoder.position, decoder.size))
        return value
    finally:
        decoder.end()
        decoder.forget()
        decoder.options = None
        _POOL.keep_idle(decoder)


def unpack(stream: SupportsRead[bytes], **kwargs: Any) -> Any:
    """The one value that a binary file holds. It takes the options of `unpackb`."""
    return unpackb(stream.read(), **kwargs)


class Unpacker:
    """Reads values one after another, from a binary file or from bytes that are given to `feed`.

    read_size: how many bytes to ask the file for at a time.
    max_buffer_size: the most unread bytes to hold. 0 means 2**31 - 1.
    use_list: give arrays as lists. If false, they are tuples.
    raw: give strings as bytes.
    timestamp: give timestamps as Timestamp (0), float seconds (1), int nanoseconds (2) or datetime (3).
    strict_map_key: refuse keys that are not str or bytes.
    object_hook, object_pairs_hook, list_hook: replace each dict, each map's list of pairs, or each array.
    ext_hook: makes the value of an extension from its code and bytes.
    unicode_errors: the error handler for decoding strings.
    max_str_len, max_bin_len, max_array_len, max_map_len, max_ext_len: by default, what the buffer could hold.
    """

    def __init__(
        self, file_like: Any = None, *, read_size: int = 0, max_buffer_size: int = 100 * 1024 * 1024, **kwargs: Any
    ) -> None:
        if getattr(self, "_busy", False):
            raise _called_from_hook()
        if file_like is not None and not callable(file_like.read):
            raise TypeError("file_like.read must be callable")
        self._room = max_buffer_size or 2**31 - 1
        if read_size > self._room:
            raise ValueError("read_size must not be more than max_buffer_size")
        options = assembling.Options(self._room, **kwargs)
        self._file = file_like
        self._read_size = read_size or min(self._room, 1024 * 1024)
        self._buffer = bytearray()
        # How many bytes of the stream come before the buffer.
        self._passed = 0
        self._busy = False
        self._unfinished = markers.Part.NOTHING
        self._decoder = assembling.Assembler()
        self._decoder.options = options

    def feed(self, next_bytes: ReadableBuffer) -> None:
        """Adds input."""
        self._check_ready(self._unfinished)
        if self._file is not None:
            raise AssertionError("an Unpacker that reads a file cannot be fed")
        self._append(_single_bytes(next_bytes))

    def unpack(self) -> Any:
        """The next value. After `OutOfData`, feed more and call this again."""
        return self._read(markers.Part.VALUE, exceptions.OutOfData)

    def skip(self) -> Any:
        """Passes the next value without building it."""
        return self._read(markers.Part.SKIPPED, exceptions.OutOfData)

    def read_array_header(self) -> Any:
        """The count of the array that is next. Its elements are then read as values."""
        return self._read(markers.Part.ARRAY_HEADER, exceptions.OutOfData)

    def read_map_header(self) -> Any:
        """The count of the map that is next. Its keys and values are then read in turn."""
        return self._read(markers.Part.MAP_HEADER, exceptions.OutOfData)

    def read_bytes(self, nbytes: int) -> bytes:
        """Up to this many bytes of the stream, uninterpreted."""
        self._check_ready(markers.Part.NOTHING)
        if nbytes < 0:
            raise ValueError("nbytes must not be negative")
        decoder = self._decoder
        data = decoder.take_bytes(min(nbytes, decoder.size - decoder.position))
        if len(data) == nbytes or self._file is None:
            return data
        rest: Any = self._file.read(nbytes - len(data))
        self._passed += len(rest)
        return bytes(data + rest)

    def tell(self) -> int:
        """How many bytes of the stream have been used."""
        return 0 if self._decoder is None else self._passed + self._decoder.position + self._decoder.header_size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return self._read(markers.Part.VALUE, StopIteration)

    def _check_ready(self, part: int) -> int:
        if self._decoder is None:
            raise RuntimeError("Unpacker.__init__ has not been called")
        if self._busy:
            raise _called_from_hook()
        if self._unfinished != markers.Part.NOTHING and self._unfinished != part:
            raise ValueError("a value is incomplete, and only the method that began it can finish it")
        return 0

    def _unread(self) -> int:
        return self._decoder.size - self._decoder.position - self._decoder.header_size

    def _append(self, data: Any) -> int:
        if self._unread() + (len(data) if type(data) is bytes else data.nbytes) > self._room:
            raise exceptions.BufferFull
        used = self._decoder.position
        self._decoder.end()
        try:
            del self._buffer[:used]
            self._passed += used
            self._buffer += data
        finally:
            self._decoder.begin(self._buffer)
        return 0

    def _read(self, part: int, shortage: Any) -> Any:
        self._check_ready(part)
        self._busy = True
        try:
            value = self._advance(part)
            while value is self._decoder:
                if self._file is None:
                    raise shortage("no more data to unpack")
                self._read_file()
                value = self._advance(part)
            return value
        finally:
            self._busy = False

    def _advance(self, part: int) -> Any:
        decoder = self._decoder
        if decoder.position == decoder.size:
            return decoder
        value = None
        try:
            if part == markers.Part.VALUE or part == markers.Part.SKIPPED:
                value = decoder.assemble(part == markers.Part.VALUE)
            else:
                value = decoder.header(part == markers.Part.MAP_HEADER)
        finally:
            self._unfinished = part
            if value is not decoder:
                self._unfinished = markers.Part.NOTHING
                decoder.forget()
        return value

    def _read_file(self) -> int:
        free = self._room - self._unread()
        if free <= 0:
            raise exceptions.BufferFull
        data = self._file.read(min(self._read_size, free))
        if data:
            self._append(_single_bytes(data))
        else:
            self._file = None
        return 0


def _called_from_hook() -> Exception:
    return RuntimeError("an Unpacker cannot be used while it is unpacking, as from one of its hooks")
