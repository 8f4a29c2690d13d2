"""Writing as the standard library does: its text, its hooks and its errors."""

from __future__ import annotations

import builtins
import json
import sys

from shapeshift import authoring
from shapeshift.json import markers, writing
from shapeshift.json.dropin import loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_POOL = authoring.Pool()
_ESCAPES: tuple[bytes, ...] = writing.ESCAPES
_STANDARD_DEFAULT = json.JSONEncoder.default
_INDENTS_IN_C = sys.version_info >= (3, 13)
# Until user code runs, nothing can tell that a cycle was followed, so shallow data is spared the search for one.
_UNWATCHED_DEPTH = 16
# These see the value that an instance of a subclass holds, whatever the subclass overrides.
_exact_str: Any = str.__str__
_exact_float: Any = float.__float__
_int_text: Any = int.__repr__
_dict_size: Any = dict.__len__
# A built-in from 3.15, which the standard library writes as it does a dict. Until then, nothing is an instance of ().
_FROZEN_DICT: Any = getattr(builtins, "frozendict", ())


class Style:
    """The settings of a `JSONEncoder`, as they are at the start of one call."""

    def __init__(self, settings: Any, streamed: bool) -> None:
        self.settings = settings
        self.skip_keys = bool(settings.skipkeys)
        self.ensure_ascii = bool(settings.ensure_ascii)
        self.check_circular = bool(settings.check_circular)
        self.allow_nan = bool(settings.allow_nan)
        self.sort_keys = bool(settings.sort_keys)
        self.has_default = getattr(settings.default, "__func__", None) is not _STANDARD_DEFAULT
        indent = settings.indent
        self.indented = indent is not None
        # The standard library has an encoder in C and one in Python, which differ in small ways.
        self.like_python = streamed or (self.indented and not _INDENTS_IN_C)
        parts = (settings.item_separator, settings.key_separator, " " * indent if type(indent) is int else indent)
        # A map whose keys are all skipped is indented differently from one release to the next.
        self.usual = not (self.skip_keys and self.indented) and (
            _is_usual(parts[0]) and _is_usual(parts[1]) and (indent is None or _is_usual(parts[2]))
        )
        if self.usual:
            self.comma: bytes = parts[0].encode()
            self.colon: bytes = parts[1].encode()
            self.unit: bytes = parts[2].encode() if self.indented else b""
            self.comma_width = 0 if self.indented else 1 if parts[0] == "," else 2 if parts[0] == ", " else 0
            self.colon_width = 1 if parts[1] == ":" else 2 if parts[1] == ": " else 0


def _is_usual(text: Any) -> bool:
    return type(text) is str and text.isascii() and "\x7f" not in text


def _hexadecimal(digit: int) -> int:
    return digit + (0x30 if digit < 10 else 0x57)


class LenientEncoder(writing.JsonEncoder):
    """Walks plain data. As in its base, a comma follows every value, and the last is taken back."""

    def __init__(self) -> None:
        super().__init__(True, None)
        self.apply_limits(authoring.NO_LIMITS)
        # What is being written at each depth. Places beyond the present depth are stale.
        self.path: list[Any] = []

    def text_of(self, value: Any, style: Style) -> str:
        """The whole text of a value."""
        self.begin()
        self.max_depth = loading.deepest()
        self.style: Any = style
        self.level = 0
        self.watched_from = _UNWATCHED_DEPTH
        self.in_hook = False
        try:
            self._value(value)
            text = self.finish().decode("utf-8", "surrogatepass")
        except authoring.LimitError:
            if self.in_hook:
                raise
            raise RecursionError("maximum recursion depth exceeded while encoding a JSON object") from None
        finally:
            self.end()
            self.style = None
            del self.path[:]
        # DEL is the one ASCII character that only ensure_ascii escapes, and one search costs less than one a string.
        return text.replace("\x7f", "\\u007f") if style.ensure_ascii and "\x7f" in text else text

    def _value(self, value: Any) -> int:
        if type(value) is str:
            self._string(value, markers.COMMA)
        elif self.load_integer(value):
            self.put_decimal(self.integer, markers.COMMA)
        elif type(value) is dict:
            self._dict(value)
        elif type(value) is list:
            self._array(value, value)
        elif type(value) is float:
            self._any_float(value, value)
        elif value is None:
            self.write_null()
        elif value is True or value is False:
            self.write_bool(value is True)
        else:
            self._other(value)
        return 0

    def _other(self, value: Any) -> int:
        if type(value) is tuple:
            return self._array(value, list(value))
        if _FROZEN_DICT and self._is(value, _FROZEN_DICT):
            return self._mapping(value, _FROZEN_DICT.__len__)
        # A compiled isinstance tests one flag, which spares most objects the calls below.
        if not self.style.like_python and not isinstance(value, (str, int, float, list, tuple, dict)):
            return self._replaced(value)
        if self._is(value, str):
            return self._string(_exact_str(value), markers.COMMA)
        if self._is(value, int):
            return self.write_digits(_int_text(value))
        if self._is(value, float):
            return self._any_float(value, _exact_float(value))
        if self._is(value, list) or self._is(value, tuple):
            self._begin_hook(value)
            items = [] if self.style.like_python and not value else list(value)
            self.in_hook = False
            return self._array(value, items)
        return self._mapping(value, _dict_size) if self._is(value, dict) else self._replaced(value)

    def _mapping(self, value: Any, size: Any) -> int:
        self._begin_hook(value)
        filled = bool(value) if self.style.like_python else size(value) > 0
        items = list(value.items()) if filled else []
        self.in_hook = False
        return self._pairs(value, items)

    def _begin_hook(self, value: Any) -> int:
        self.watched_from = 0
        self._refuse_cycle(value)
        self.in_hook = True
        return 0

    def _replaced(self, value: Any) -> int:
        self._begin_hook(value)
        stand_in = self.style.settings.default(value)
        self.in_hook = False
        self._descend(value)
        self._value(stand_in)
        self.leave()
        return 0

    def _is(self, value: Any, cls: type) -> bool:
        """The standard encoder in Python believes a proxy's `__class__`, and the one in C does not."""
        return isinstance(value, cls) if self.style.like_python else issubclass(type(value), cls)

    # Containers

    def _array(self, owner: Any, items: list[Any]) -> int:
        if not items:
            self.put_word(b"[],", 3)
            return 0
        self._open(owner, markers.BEGIN_ARRAY)
        index = 0
        # A hook may change the list, and the standard library then writes what is left.
        while index < len(items):
            if index:
                self._separate()
            self._value(items[index])
            index += 1
        return self._close(markers.END_ARRAY)

    def _dict(self, entries: dict[Any, Any]) -> int:
        if not entries:
            self.put_word(b"{},", 3)
            return 0
        if self.style.sort_keys:
            return self._pairs(entries, list(entries.items()))
        self._open(entries, markers.BEGIN_OBJECT)
        if self.style.has_default:
            # The hook is free to change the original.
            entries = entries.copy()
        begun = False
        for key, item in entries.items():
            begun = self._entry(key, item, begun)
        return self._close(markers.END_OBJECT)

    def _pairs(self, owner: Any, pairs: list[Any]) -> int:
        if not pairs:
            self.put_word(b"{},", 3)
            return 0
        self._open(owner, markers.BEGIN_OBJECT)
        if self.style.sort_keys:
            pairs.sort()
        begun = False
        for key, item in pairs:
            begun = self._entry(key, item, begun)
        return self._close(markers.END_OBJECT)

    def _entry(self, key: Any, item: Any, begun: bool) -> bool:
        """Says whether the map has an entry by now."""
        if type(key) is not str:
            key = self._key_text(key)
            if key is None:
                return begun
        if begun:
            self._separate()
        self._string(key, markers.COLON)
        if self.style.colon_width == 2:
            self.put(markers.SPACE)
        elif self.style.colon_width == 0:
            self.unput(markers.COLON)
            self.put_word(self.style.colon, len(self.style.colon))
        self._value(item)
        return True

    def _key_text(self, key: Any) -> Any:
        if self._is(key, str):
            return _exact_str(key)
        if key is None or key is True or key is False:
            return "null" if key is None else "true" if key else "false"
        if self._is(key, int):
            return _int_text(key)
        if self._is(key, float):
            return self._standard_text(key)
        return None if self.style.skip_keys else self._standard_text({key: None})

    def _refuse_cycle(self, value: Any) -> int:
        if self.style.check_circular:
            for depth in range(self.depth):
                if self.path[depth] is value:
                    raise ValueError("Circular reference detected")
        return 0

    def _descend(self, value: Any) -> int:
        if self.depth < len(self.path):
            self.path[self.depth] = value
        else:
            self.path.append(value)
        self.enter()
        return 0

    def _open(self, owner: Any, opener: int) -> int:
        if self.depth >= self.watched_from:
            self._refuse_cycle(owner)
        self._descend(owner)
        self.put(opener)
        if self.style.indented:
            self.level += 1
            self._break_line()
        return 0

    def _separate(self) -> int:
        if self.style.comma_width == 2:
            self.put(markers.SPACE)
        elif self.style.comma_width == 0:
            self.unput(markers.COMMA)
            self.put_word(self.style.comma, len(self.style.comma))
            if self.style.indented:
                self._break_line()
        return 0

    def _close(self, closer: int) -> int:
        self.leave()
        self.unput(markers.COMMA)
        if self.style.indented:
            self.level -= 1
            self._break_line()
        self.put_marked(closer, markers.COMMA, 1)
        return 0

    def _break_line(self) -> int:
        self.put(markers.LINE_FEED)
        unit = self.style.unit
        for _ in range(self.level):
            self.put_word(unit, len(unit))
        return 0

    # Scalars

    def _any_float(self, owner: Any, value: float) -> int:
        if not self.try_put_float(value, markers.COMMA):
            if not self.style.allow_nan:
                self._standard_text(owner)
            self.write_float(value)
        return 0

    def _standard_text(self, value: Any) -> Any:
        """The standard library's text for a value that needs no hook. Where it has none, this raises its error."""
        return "".join(json.JSONEncoder(allow_nan=self.style.allow_nan).iterencode(value, not self.style.like_python))

    def _string(self, text: str, then: int) -> int:
        if authoring.is_ascii(text):
            self.put_quoted(text, _ESCAPES, then)
        else:
            self._wide_string(text, then)
        return 0

    def _wide_string(self, text: str, then: int) -> int:
        if not self.style.ensure_ascii:
            try:
                self.put_quoted(text, _ESCAPES, then)
            except authoring.SerializationError:
                # It has a lone surrogate, which only this form of UTF-8 carries through to the result.
                self.put_bytes(json.dumps(text, ensure_ascii=False).encode("utf-8", "surrogatepass"))
                self.put(then)
            return 0
        self.put(markers.QUOTE)
        for character in text:
            code = ord(character)
            if code > 0xFFFF:
                self._code_unit(0xD800 | (code - 0x10000) >> 10)
                self._code_unit(0xDC00 | code & 0x3FF)
            elif code > 0x7F:
                self._code_unit(code)
            elif code < markers.SPACE or code == markers.QUOTE or code == markers.BACKSLASH:
                escape = _ESCAPES[code]
                self.put_word(escape, len(escape))
            else:
                self.put(code)
        self.put_marked(markers.QUOTE, then, 1)
        return 0

    def _code_unit(self, code: int) -> int:
        high = _hexadecimal(code >> 12) << 8 | _hexadecimal(code >> 8 & 15)
        low = _hexadecimal(code >> 4 & 15) << 8 | _hexadecimal(code & 15)
        self.put(markers.BACKSLASH)
        self.put_marked(markers.UNICODE_ESCAPE, high << 16 | low, 4)
        return 0


def text_in_style(value: Any, style: Style) -> str:
    """The text of a value, in a style that is `usual`."""
    encoder: LenientEncoder | None = _POOL.take_idle()
    if encoder is None:
        encoder = LenientEncoder()
    try:
        return encoder.text_of(value, style)
    finally:
        _POOL.keep_idle(encoder)


def chunks(settings: Any, value: Any, streamed: bool) -> Any:
    """What `iterencode` gives: in one piece, or else from the standard library if the settings are rare ones."""
    style = Style(settings, streamed)
    return [text_in_style(value, style)] if style.usual else json.JSONEncoder.iterencode(settings, value, not streamed)
