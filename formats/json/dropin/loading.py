"""Reading as the standard library does: its values, its hooks and its errors."""

from __future__ import annotations

import json
import sys

from shapeshift import authoring
from shapeshift.json import markers, reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_POOL = authoring.Pool()
_STANDARD_CONSTANTS = json.JSONDecoder().parse_constant
_recursion_limit = sys.getrecursionlimit
# From 3.12, the standard library's C code has a bound of its own, whatever the recursion limit.
_LEAST_DEPTH = 10_000 if sys.version_info >= (3, 12) else 0
# The standard library words each syntax error, and before 3.12 only the recursion limit keeps it within the stack.
_DEEPEST_WORDED_ERROR = 10_000
_leading_space = json.decoder.WHITESPACE.match  # type: ignore[attr-defined]


def deepest() -> int:
    """How deep the standard library would nest."""
    limit = _recursion_limit()
    return max(limit, _LEAST_DEPTH)


class Scan:
    """The `scan_once` of a `JSONDecoder`. Like the one that it replaces, it keeps the hooks that it was made with."""

    def __init__(
        self,
        object_hook: Any = None,
        object_pairs_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: Any = True,
        array_hook: Any = None,
    ) -> None:
        self.array_hook = array_hook
        self.object_hook = object_hook
        self.pairs_hook = object_pairs_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or _STANDARD_CONSTANTS
        self.strict = bool(strict)
        self.standard: Any = None

    def __call__(self, string: Any, idx: Any) -> Any:
        if (
            type(string) is not str
            or type(idx) is not int
            or not 0 <= idx < len(string)
            or string[idx] not in "[{"
            # Text that is not ASCII is encoded whole, which a loop over its values must not do each time.
            or (idx and not authoring.is_ascii(string) and idx != _leading_space(string).end())
        ):
            if self.standard is None:
                self.standard = json.JSONDecoder(
                    object_hook=self.object_hook,
                    object_pairs_hook=self.pairs_hook,
                    parse_float=self.parse_float,
                    parse_int=self.parse_int,
                    parse_constant=self.parse_constant,
                    strict=self.strict,
                    **({} if self.array_hook is None else {"array_hook": self.array_hook}),
                )
            return self.standard.scan_once(string, idx)
        decoder = _take_decoder()
        try:
            found = decoder.scan(string, idx, self)
        finally:
            decoder.release()
        if found is not None:
            return found
        # The hooks have seen all that comes before the fault, so the pass that words the error runs without them.
        json.JSONDecoder(strict=self.strict, parse_int=len).raw_decode(string, idx)
        raise AssertionError("the standard library accepts JSON that shapeshift refused")


class LenientDecoder(reading.JsonDecoder):
    """Tries the format's own whole-value read, then goes token by token for hooks and for what that read refuses."""

    def __init__(self) -> None:
        super().__init__(False, False, True)
        self.apply_limits(authoring.NO_LIMITS)
        self.last_key_wins = True
        self.names: dict[str, str] = {}
        self.in_hook = False

    def release(self) -> int:
        """Lets go of the input and the hooks, and waits for the next call."""
        self.end()
        self.hooks: Any = None
        self.in_hook = False
        if self.names:
            self.names.clear()
        _POOL.keep_idle(self)
        return 0

    def error(self, reason: str, offset: int) -> authoring.DecoderError:
        # No caller sees this one, so it can do without the line and column.
        return authoring.DecoderError(reason, offset)

    def try_take_wide_quoted(self, ascii_count: int) -> Any:
        # Only the compiled reader calls this. Its own cache shares just the names that are ASCII.
        text = authoring.Decoder.try_take_wide_quoted(self, ascii_count)  # type: ignore[attr-defined]
        return self.names.setdefault(text, text) if text is not None and self.peek() == markers.COLON else text

    def try_plain(self, start: int, allow_nan: bool) -> Any:
        """The value at a byte offset, or NotImplemented if the format refuses it."""
        self._begin_at(start, allow_nan)
        self.pause_collection()
        try:
            return self.read_plain(authoring.Kind.ANY)
        except authoring.ShapeShiftError:
            return NotImplemented
        finally:
            self.resume_collection()

    def scan(self, text: str, start: int, hooks: Scan) -> tuple[Any, int] | None:
        """A value and the index after it, or None if the text is invalid. All before `start` must be ASCII."""
        self.attach(text)
        value = NotImplemented
        are_containers_plain = hooks.object_hook is hooks.pairs_hook is hooks.array_hook is None
        if are_containers_plain and hooks.parse_float is float and hooks.parse_int is int:
            value = self.try_plain(start, hooks.parse_constant is _STANDARD_CONSTANTS)
        if value is NotImplemented:
            self._begin_at(start, True)
            self.hooks = hooks
            try:
                value = self._value()
            except authoring.ShapeShiftError as error:
                if self.in_hook:
                    raise
                if isinstance(error, authoring.LimitError) or self.depth > _DEEPEST_WORDED_ERROR:
                    raise RecursionError("maximum recursion depth exceeded while decoding a JSON document") from None
                return None
        if self.size == len(text):
            return value, self.position
        return value, len(text) - len(self._text(self.position, self.size))

    def _begin_at(self, start: int, allow_nan: bool) -> int:
        self.drop(0)
        self.restore(start, 0, 1, markers.State.ROOT)
        self.begin_nesting()
        self.max_depth = deepest()
        self.allow_nan = allow_nan
        return 0

    def _text(self, start: int, stop: int) -> str:
        return self.slice(start, stop).decode("utf-8", "surrogatepass")

    def _call(self, hook: Callable[[Any], Any], argument: Any) -> Any:
        self.in_hook = True
        result = hook(argument)
        self.in_hook = False
        return result

    def _value(self) -> Any:
        token = self.next_token()
        if token == authoring.Token.STRING:
            start = self.position
            try:
                return self.read_plain(authoring.Kind.STR)
            except authoring.DecoderError:
                return self._odd_string(start)
        if token == authoring.Token.NUMBER:
            return self._number()
        base = self.top
        if token == authoring.Token.START_VECTOR:
            self.try_read_start_vector()
            while not self.try_read_end_vector():
                self.push(self._value())
            items = self.gather_list(base, None)
            return items if self.hooks.array_hook is None else self._call(self.hooks.array_hook, items)
        if not self.try_read_start_map():
            return self.read_plain(authoring.Kind.ANY)
        paired = self.hooks.pairs_hook is not None
        while not self.try_read_end_map():
            name = self._any_name()
            if paired:
                self.push((name, self._value()))
            else:
                self.push(name)
                self.push(self._value())
        if paired:
            return self._call(self.hooks.pairs_hook, self.gather_list(base, None))
        entries = self.gather_dict(base, None)
        return entries if self.hooks.object_hook is None else self._call(self.hooks.object_hook, entries)

    def _any_name(self) -> Any:
        start = self.position
        try:
            return self.read_name()
        except authoring.DecoderError:
            name = self._odd_string(start)
        self.peek_past_space()
        if not self.try_take(b":", 1):
            raise self.unexpected("':'")
        self.state = markers.State.AFTER_MEMBER
        self.due = 1
        return name

    def _odd_string(self, start: int) -> Any:
        """A string with a lone surrogate, a control character or a fault."""
        self.move_to(start)
        if not self.try_take(b'"', 1):
            raise self.unexpected("a string")
        self.step_over_unchecked_run()
        while not self.try_take(b'"', 1):
            if self.take() == markers.BACKSLASH:
                self.advance()
            self.step_over_unchecked_run()
        text = self._text(start, self.position)
        try:
            return json.decoder.scanstring(text, 1, self.hooks.strict)[0]  # type: ignore[attr-defined]
        except ValueError:
            raise self.error("invalid string", start) from None

    def _number(self) -> Any:
        self.due -= 1
        start = self.position
        if self.hooks.parse_int is int:
            value = self.try_take_number(
                authoring.Kind.NUMERIC if self.hooks.parse_float is float else authoring.Kind.INT
            )
            if value is not None:
                return value
        digits = self.take_number_text()
        if digits is not None:
            whole = "." not in digits and "e" not in digits and "E" not in digits
            return self._call(self.hooks.parse_int if whole else self.hooks.parse_float, digits)
        if self.try_take_non_finite() is None:
            raise self.unexpected("a number")
        return self._call(self.hooks.parse_constant, self._text(start, self.position))


def _take_decoder() -> LenientDecoder:
    decoder: LenientDecoder | None = _POOL.take_idle()
    return decoder if decoder is not None else LenientDecoder()


def try_document(source: Any) -> Any:
    """The value of a whole str or of UTF-8, or NotImplemented if there is anything unusual about it."""
    decoder = _take_decoder()
    try:
        decoder.attach(source)
        value = decoder.try_plain(0, True)
        return value if decoder.peek_past_space() == markers.END else NotImplemented
    finally:
        decoder.release()
