"""Reading as the msgpack package does: its options, its hooks and its errors."""

from __future__ import annotations

import sys

from shapeshift import authoring
from shapeshift.msgpack import ext, markers, reading
from shapeshift.msgpack.dropin import exceptions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_DEEPEST = 1024


class Options:
    """What `unpackb` and `Unpacker` both take. `Unpacker` describes them."""

    def __init__(
        self,
        room: int,
        /,
        *,
        object_hook: Callable[[dict[Any, Any]], Any] | None = None,
        object_pairs_hook: Callable[[list[tuple[Any, Any]]], Any] | None = None,
        list_hook: Callable[[Any], Any] | None = None,
        ext_hook: Callable[[int, bytes], Any] = ext.ExtType,
        use_list: bool = True,
        raw: bool = False,
        timestamp: int = 0,
        strict_map_key: bool = True,
        unicode_errors: str | None = None,
        max_str_len: int = -1,
        max_bin_len: int = -1,
        max_array_len: int = -1,
        max_map_len: int = -1,
        max_ext_len: int = -1,
    ) -> None:
        if object_hook is not None and object_pairs_hook is not None:
            raise TypeError("object_hook and object_pairs_hook are mutually exclusive")
        for hook in (object_hook, object_pairs_hook, list_hook, ext_hook):
            if hook is not None and not callable(hook):
                raise TypeError(f"a hook must be callable, not {type(hook).__name__}")
        if not 0 <= timestamp <= 3:
            raise ValueError("timestamp must be 0, 1, 2 or 3")
        self.paired = object_pairs_hook is not None
        self.map_hook = object_pairs_hook if self.paired else object_hook
        self.list_hook = list_hook
        self.ext_hook = ext_hook
        self.use_list = bool(use_list)
        self.raw = bool(raw)
        self.timestamp = timestamp
        self.strict_map_key = bool(strict_map_key)
        self.errors = "strict" if unicode_errors is None else unicode_errors
        self.max_str_len = room if max_str_len == -1 else max_str_len
        self.max_bin_len = room if max_bin_len == -1 else max_bin_len
        self.max_array_len = room if max_array_len == -1 else max_array_len
        self.max_map_len = room // 2 if max_map_len == -1 else max_map_len
        self.max_ext_len = room if max_ext_len == -1 else max_ext_len
        # Input of up to this size can be read whole: it can pass no limit, and no hook will see it.
        self.plain_size = -1
        if self.map_hook is list_hook is None and ext_hook is ext.ExtType and self.use_list and not self.raw:
            self.plain_size = min(self.max_str_len, self.max_bin_len, self.max_array_len, self.max_ext_len)
            if self.max_map_len < self.plain_size // 2:
                self.plain_size = 2 * self.max_map_len


class Level:
    """An open container. In a map, `left` counts keys and values alike."""

    def __init__(self, outer: Any, is_map: bool, left: int, items: Any) -> None:
        self.outer = outer
        self.is_map = is_map
        self.left = left
        self.items = items
        self.key: Any = None


class Assembler(reading.MsgPackDecoder):
    """Tries the format's own whole-value read, and otherwise goes value by value.

    That second way runs the hooks, meets faults in the order that the msgpack package does, and can stop at the
    end of the input and go on when there is more. A method gives `self` to say that the input has run out.
    """

    def __init__(self) -> None:
        super().__init__(False)
        self.apply_limits(authoring.NO_LIMITS)
        self.max_depth = _DEEPEST
        self.last_key_wins = True
        self.options: Any = None
        self.forget()

    def forget(self) -> int:
        """Gives up the value that was begun."""
        self.level: Any = None
        self.level_count = 0
        # How many bytes from the position are a header whose value has not all arrived.
        self.header_size = 0
        return 0

    def assemble(self, building: bool) -> Any:
        """The next value, or if it is not to be built, None."""
        fresh = self.level is None and self.header_size == 0
        if building and fresh and self.size - self.position <= self.options.plain_size:
            value = self.try_whole()
            if value is not self:
                return value
        # A key from an earlier call could have a hash that is Python code.
        if fresh and self.options.map_hook is None and self.options.list_hook is None:
            self.pause_collection()
        try:
            return self._proceed(building)
        finally:
            self.resume_collection()

    def _proceed(self, building: bool) -> Any:
        while True:
            count = self.level_count
            value = self._step(building)
            if value is self:
                if self.level_count == count:
                    return self
                continue
            while self.level is not None and self._add(value, building):
                level = self.level
                self.level = level.outer
                self.level_count -= 1
                value = self._finished(level.items, level.is_map) if building else None
            if self.level is None:
                return value

    def header(self, is_map: bool) -> Any:
        """The count of the array or map that is next."""
        marker = self.peek()
        if marker != markers.END and not (reading._is_map(marker) if is_map else reading._is_array(marker)):
            raise ValueError(f"expected the header of {'a map' if is_map else 'an array'}, found byte 0x{marker:02X}")
        start = self.position
        try:
            if marker != markers.END:
                return self._count(marker, is_map)
        except authoring.DecoderError:
            self.move_to(start)
        return self

    # The whole-value read. No user code runs in it, so whatever it refuses can be read again.

    def try_whole(self) -> Any:
        """The next value, if all of it is there and nothing is unusual about it."""
        start = self.position
        self.begin_nesting()
        self.partial = False
        self.pause_collection()
        try:
            return self.read_plain(authoring.Kind.ANY)
        except (ValueError, TypeError, OverflowError, RecursionError):
            self.drop(0)
            self.move_to(start)
            self.due = sys.maxsize
            return self
        finally:
            self.resume_collection()

    def read_any_key(self) -> Any:
        return self._checked_key(self.read_any())

    def count_hash(self, key: Any, census: dict[int, int] | None) -> dict[int, int] | None:
        # Here strict_map_key is the guard against keys that collide.
        return None

    def extension_value(self, kinds: int) -> Any:
        size = self.take_extension_header()
        return self._extension(self._code_just_taken(), self.take_bytes(size))

    # Value by value

    def _step(self, building: bool) -> Any:
        """One scalar or empty container. On opening any other container it gives `self` too."""
        marker = self.peek()
        if marker == markers.END:
            return self
        self.header_size = 0
        # A number has at most nine bytes, so most cannot be cut short, and are spared the guard against that.
        is_number = marker <= markers.LAST_POSITIVE_FIXINT or markers.FLOAT32 <= marker <= markers.INT64
        if is_number and building and self.size - self.position >= 9:
            return self.read_plain(authoring.Kind.ANY)
        if marker == markers.NEVER_USED:
            raise exceptions.FormatError("the byte 0xC1 starts no MessagePack value")
        is_map = reading._is_map(marker)
        is_container = is_map or reading._is_array(marker)
        is_extension = markers.EXT8 <= marker <= markers.EXT32 or markers.FIXEXT1 <= marker <= markers.FIXEXT16
        start = self.position
        size = 0
        try:
            if is_container:
                size = self._count(marker, is_map)
            elif reading._is_string(marker):
                size = self._take_string_header(marker)
            elif markers.BIN8 <= marker <= markers.BIN32:
                size = self._take_length(marker - markers.BIN8)
            elif is_extension:
                size = self.take_extension_header()
            else:
                value = self.read_plain(authoring.Kind.ANY)
                return value if building else None
        except authoring.DecoderError:
            return self._wait(start, self.position)
        if is_container:
            return self._open(size, is_map, building)
        if size > self.size - self.position:
            return self._wait(start, self.position - is_extension)
        if not building:
            self.step_over(size)
            return None
        if is_extension:
            _check_limit(size, self.options.max_ext_len, "max_ext_len")
            return self._extension(self._code_just_taken(), self.take_bytes(size))
        if reading._is_string(marker):
            _check_limit(size, self.options.max_str_len, "max_str_len")
            return self.take_bytes(size) if self.options.raw else self._text(size)
        _check_limit(size, self.options.max_bin_len, "max_bin_len")
        return self.take_bytes(size)

    def _code_just_taken(self) -> int:
        self.move_to(self.position - 1)
        return self.take_signed(1)

    def _count(self, marker: int, is_map: bool) -> int:
        self.partial = True
        return self._take_map_header(marker) if is_map else self._take_array_header(marker)

    def _wait(self, start: int, reached: int) -> Any:
        self.header_size = reached - start
        self.move_to(start)
        return self

    def _text(self, size: int) -> Any:
        try:
            if self.level is not None and self.level.is_map and not self.level.left & 1:
                return self.take_key(size)
            return self.take_text(size)
        except authoring.DecoderError:
            return self.take_bytes(size).decode("utf-8", self.options.errors)

    def _extension(self, code: int, payload: bytes) -> Any:
        if code != markers.Code.TIMESTAMP:
            if code < 0 and self.options.ext_hook is ext.ExtType:
                raise ValueError(f"the extension code {code} is reserved; pass an ext_hook to read it")
            return self.options.ext_hook(code, payload)
        stamp = ext.Timestamp.from_bytes(payload)
        if self.options.timestamp == 0:
            return stamp
        if self.options.timestamp == 3:
            return stamp.to_datetime()
        return stamp.to_unix() if self.options.timestamp == 1 else stamp.to_unix_nano()

    def _open(self, count: int, is_map: bool, building: bool) -> Any:
        if self.level_count >= _DEEPEST:
            raise exceptions.StackError(f"containers nest more than {_DEEPEST} deep")
        items: Any = None
        if building:
            if is_map:
                _check_limit(count, self.options.max_map_len, "max_map_len")
            else:
                _check_limit(count, self.options.max_array_len, "max_array_len")
            items = {} if is_map and not self.options.paired else []
        if count == 0:
            return self._finished(items, is_map) if building else None
        self.level = Level(self.level, is_map, 2 * count if is_map else count, items)
        self.level_count += 1
        return self

    def _add(self, value: Any, building: bool) -> bool:
        """Gives a value to the innermost container, and says whether that is now full."""
        level = self.level
        level.left -= 1
        if building:
            if not level.is_map:
                items = level.items
                items.append(value)
            elif level.left & 1:
                level.key = value
            elif self.options.paired:
                level.items.append((self._checked_key(level.key), value))
            else:
                level.items[self._checked_key(level.key)] = value
        return not level.left

    def _checked_key(self, key: Any) -> Any:
        if type(key) is not str and type(key) is not bytes and self.options.strict_map_key:
            raise ValueError(f"{type(key).__name__} is not allowed for map key; pass strict_map_key=False to read it")
        return key

    def _finished(self, items: Any, is_map: bool) -> Any:
        if not is_map and not self.options.use_list:
            items = tuple(items)
        hook = self.options.map_hook if is_map else self.options.list_hook
        return items if hook is None else hook(items)


def _check_limit(size: int, limit: int, name: str) -> int:
    if size > limit:
        raise ValueError(f"{size} exceeds {name}({limit})")
    return 0
