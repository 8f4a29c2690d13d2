"""The parts of JSON's grammar that are off the common path: encodings, escapes, comments and rare numbers."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.json import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What each letter stands for after a backslash, or 0.
_ESCAPED = bytes([dict(zip(b"bfnrt", b"\b\f\n\r\t", strict=True)).get(letter, 0) for letter in range(256)])


class JsonLexer(authoring.FusedDecoder):
    """The base of `JsonDecoder`."""

    def __init__(self, allow_comments: bool, allow_trailing_commas: bool, allow_nan: bool) -> None:
        super().__init__()
        self.allow_comments = allow_comments
        self.allow_trailing_commas = allow_trailing_commas
        self.allow_nan = allow_nan
        self.nan_as_null = False

    def begin(self, source: Any) -> int:
        self.attach(source)
        # Every other encoding has a byte-order mark or a zero among its first two bytes.
        if (self.peek() == 0 or self.peek() >= 0xFE or self.peek_ahead(1) == 0) and not isinstance(source, str):
            from json import detect_encoding

            data = self.slice(0, self.size)
            try:
                self.attach(data.decode(detect_encoding(data), "surrogatepass"))
            except UnicodeDecodeError as error:
                raise self.error(f"invalid {error.encoding.upper()}: {error.reason}", error.start) from None
        self.try_take(b"\xef\xbb\xbf", 3)
        return 0

    def error(self, reason: str, offset: int) -> authoring.DecoderError:
        return authoring.text_error(self, reason, offset)

    def unexpected(self, expected: str) -> Exception:
        """The error for the byte at the position."""
        if self.peek() == markers.END:
            return self.cut_short(f"expected {expected}", self.position)
        ahead = self.slice(self.position, self.position + 4)
        character = ahead.decode("utf-8", "surrogateescape")[0]
        if "\udc80" <= character <= "\udcff":
            found = f"byte 0x{ahead[0]:02X}, which is invalid UTF-8"
        elif character == "\ufeff":
            found = "a byte-order mark"
        else:
            found = repr(character) if character.isprintable() else f"U+{ord(character):04X}"
        return self.error(f"expected {expected}, found {found}", self.position)

    def faulty_word(self) -> Exception:
        """The error for letters that start no value. It points at the first that is wrong or missing."""
        for word in ("null", "true", "false"):
            if self.peek() == ord(word[0]):
                for letter in word:
                    if self.peek() != ord(letter):
                        break
                    self.advance()
                return self.unexpected(f"the rest of {word}")
        return self.unexpected("a value")

    def peek_past_comments(self) -> int:
        """Moves past the comments that start at the position, and peeks."""
        while self.peek_past_space() == markers.SLASH:
            start = self.position
            if not self.try_take(b"//", 2) and not self.try_take(b"/*", 2):
                if self.allow_comments and self.peek_ahead(1) == markers.END:
                    raise self.cut_short("a comment is not closed", self.size)
                break
            if not self.allow_comments:
                raise self.error("JSON has no comments; pass allow_comments=True to read them", start)
            if self.slice(start, self.position) == b"//":
                self._step_over_comment_text(markers.LINE_FEED)
                continue
            while not self.try_take(b"*/", 2):
                if self.peek() == markers.END:
                    raise self.cut_short("a comment is not closed", self.position)
                if self.peek() == markers.STAR:
                    self.advance()
                self._step_over_comment_text(markers.STAR)
        return self.peek()

    def _step_over_comment_text(self, closer: int) -> int:
        start = self.position
        # A lone carriage return ends a line too.
        while self.peek() not in (closer, markers.END) and not (closer == markers.LINE_FEED and self.peek() == 0x0D):
            self.advance()
        self.check_text(start)
        return 0

    def take_escaped_string(self) -> str:
        """The rest of a string whose opening quote has been passed."""
        self.begin_gathering()
        self.gather_run()
        while self.peek() != markers.QUOTE:
            self.gather_code_point(self._take_escape())
            self.gather_run()
        self.advance()
        return self.gathered_text()

    def step_over_string_rest(self) -> int:
        """Checks and passes the rest of a string, from the end of a run."""
        while self.peek() != markers.QUOTE:
            self._take_escape()
            self.step_over_run()
        self.advance()
        return 0

    def _take_escape(self) -> int:
        start = self.position
        byte = self.peek()
        if byte == markers.END:
            raise self.cut_short("a string is not closed", start)
        if byte != markers.BACKSLASH:
            raise self.error(f"the control character U+{byte:04X} must be escaped in a string", start)
        self.advance()
        byte = self.take()
        if byte == markers.QUOTE or byte == markers.SLASH or byte == markers.BACKSLASH:
            return byte
        if byte != markers.UNICODE_ESCAPE:
            if not _ESCAPED[byte]:
                raise self.error('invalid escape: a backslash must be followed by one of "\\/bfnrtu', start)
            return _ESCAPED[byte]
        code = self._take_hex(start)
        if not 0xD800 <= code <= 0xDFFF:
            return code
        if code < 0xDC00 and self.take() == markers.BACKSLASH and self.take() == markers.UNICODE_ESCAPE:
            low = self._take_hex(self.position - 2)
            if 0xDC00 <= low <= 0xDFFF:
                return 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00)
        raise self.error(f"lone surrogate \\u{code:04x}: it is half of a pair, and no character", start)

    def _take_hex(self, start: int) -> int:
        code = 0
        for _ in range(4):
            byte = self.take()
            if markers.ZERO <= byte <= markers.NINE:
                digit = byte - markers.ZERO
            elif 0x61 <= byte | 0x20 <= 0x66:
                digit = (byte | 0x20) - 0x61 + 10
            else:
                raise self.error("invalid escape: \\u must be followed by four hexadecimal digits", start)
            code = code << 4 | digit
        return code

    def take_unusual_number(self, kinds: int) -> Any:
        """Whatever starts at the position and is no other value: a long or faulty number, or nothing valid."""
        value = self.try_take_non_finite()
        if value is None:
            return self.convert_number(self.take_digits(), kinds)
        if not kinds & authoring.Kind.FLOAT:
            return self.convert_number(repr(value), kinds)
        return value

    def take_digits(self) -> str:
        """The text of the number at the position."""
        digits = self.take_number_text()
        if digits is not None:
            return digits
        start = self.position
        if self.peek() != markers.MINUS and not markers.ZERO <= self.peek() <= markers.NINE:
            raise self.unexpected("a value")
        if self.peek() == markers.MINUS:
            self.advance()
        if self.peek() == markers.ZERO and markers.ZERO <= self.peek_ahead(1) <= markers.NINE:
            raise self.error("invalid number: a leading zero is not allowed", start)
        # The fault is the first place where a digit is due and is not found.
        for opener in (b"", b".", b"eE"):
            if opener:
                if self.peek() == markers.END or self.peek() not in opener:
                    continue
                self.advance()
                if opener == b"eE" and not self.try_take(b"+", 1):
                    self.try_take(b"-", 1)
            if not markers.ZERO <= self.peek() <= markers.NINE:
                break
            while markers.ZERO <= self.peek() <= markers.NINE:
                self.advance()
        raise self.unexpected("a digit")

    def try_take_non_finite(self) -> float | None:
        """NaN, Infinity or -Infinity, if one of them is next."""
        start = self.position
        if not (self.try_take(b"NaN", 3) or self.try_take(b"Infinity", 8) or self.try_take(b"-Infinity", 9)):
            return None
        word = self.slice(start, self.position).decode()
        if not self.allow_nan:
            raise self.error(f"JSON has no {word}; pass allow_nan=True to read it", start)
        return float(word)
