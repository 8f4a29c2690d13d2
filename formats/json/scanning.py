"""Where a JSON value ends. Only brackets, strings and comments matter for that."""

from __future__ import annotations

import re

from shapeshift import authoring
from shapeshift.json import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each repeated group has an empty last choice. Before CPython 3.11.5, a possessive one that fails keeps what it took.
_FILLER = rb"(?:[ \t\r\n]++|//[^\r\n]*+[\r\n]|/\*.*?\*/|)*+"
_SEPARATOR = re.compile(_FILLER + rb"(,?)" + _FILLER, re.DOTALL)
# A surrogate pair is one escape.
_WHOLE_ESCAPES = re.compile(rb"(?:[^\\]++|\\[^u]|\\u(?![dD][89abAB]).{4}|\\u.{10}|)*+", re.DOTALL)
_LONGEST_ESCAPE = 12
_NUMBER = re.compile(rb"[-+.eE0-9]*")
_LONG_DIGITS = re.compile(rb"([0-9]{2})[0-9]+")


def _abridged(text: bytes) -> tuple[bytes, int]:
    """A stand-in for the start of some sound text that is cut short, and the size of that start."""
    separator: Any = _SEPARATOR.match(text)
    comma, rest = separator[1], text[separator.end() :]
    if rest.startswith((b"//", b"/*")):
        may_be_closing = len(rest) > 2 and rest.endswith(b"*")
        return comma + rest[:2] + b"*" * may_be_closing, len(text)
    if rest.startswith(b'"'):
        whole: Any = _WHOLE_ESCAPES.match(text, separator.end()) if b"\\" in rest[-_LONGEST_ESCAPE:] else None
        return comma + b'"', whole.end() if whole else len(text)
    number: Any = _NUMBER.match(rest)
    return comma + _LONG_DIGITS.sub(rb"\1", number[0]), separator.end() + number.end()


class JsonScanner(authoring.Scanner):
    """A number or a word at the root ends only with the byte after it, or with the input. A name ends at its colon."""

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    def reset(self, decoder: Any = None) -> int:
        self.nesting = 0
        self.within = markers.Within.STRUCTURE
        self.is_name = decoder is not None and decoder.state == markers.State.AT_NAME
        self.awaits_colon = False
        return 0

    def abridge(self, decoder: Any) -> bytes:
        unread = decoder.slice(decoder.position, decoder.size).lstrip(b" \t\r\n")
        # The last bytes stay as they are, so that a fault among them is found in its place.
        stop = max(len(unread) - 2 * _LONGEST_ESCAPE, 0)
        while stop and 0x80 <= unread[stop] < 0xC0:
            stop -= 1
        stand_in, size = _abridged(unread[:stop])
        decoder.move_to(decoder.size - len(unread) + size)
        return stand_in

    def scan(self, final: bool) -> bool:
        while self.within != markers.Within.DONE:
            if self.within == markers.Within.STRING:
                self.step_over_unchecked_run()
            byte = self.peek_past_space() if self.within == markers.Within.STRUCTURE else self.peek()
            if byte == markers.END:
                return final and self.within == markers.Within.WORD
            if self.within == markers.Within.STRUCTURE:
                self.within = self._after_structure(byte)
            elif self.within == markers.Within.STRING:
                if byte == markers.BACKSLASH:
                    self.within = markers.Within.ESCAPE
                elif byte == markers.QUOTE and (self.nesting or self.is_name):
                    self.within = markers.Within.STRUCTURE
                    self.awaits_colon = self.is_name
                else:
                    # The closing quote, or a control character, which is a fault.
                    self.within = markers.Within.DONE
            elif self.within == markers.Within.ESCAPE:
                self.within = markers.Within.STRING
            elif self.within == markers.Within.WORD:
                # A character beyond ASCII is a fault, and the error needs all of it.
                is_letter = 0x61 <= byte | 0x20 <= 0x7A or byte >= 0x80
                if not (is_letter or markers.ZERO <= byte <= markers.NINE or byte in b"+-."):
                    return True
            else:
                self.within = self._after_comment(byte)
            self.advance()
        return True

    def _after_structure(self, byte: int) -> int:
        if byte == markers.SLASH:
            return markers.Within.COMMENT_OPENER
        if self.awaits_colon:
            return markers.Within.DONE if byte < 0x80 else markers.Within.WORD
        if byte == markers.QUOTE:
            return markers.Within.STRING
        if byte == markers.BEGIN_ARRAY or byte == markers.BEGIN_OBJECT:
            self.nesting += 1
        elif byte == markers.END_ARRAY or byte == markers.END_OBJECT:
            self.nesting -= 1
            if self.nesting <= 0:
                return markers.Within.DONE
        elif self.nesting == 0:
            return markers.Within.WORD
        return markers.Within.STRUCTURE

    def _after_comment(self, byte: int) -> int:
        if self.within == markers.Within.COMMENT_OPENER:
            if byte == markers.STAR:
                return markers.Within.BLOCK_COMMENT
            return markers.Within.LINE_COMMENT if byte == markers.SLASH else markers.Within.DONE
        if self.within == markers.Within.LINE_COMMENT:
            return markers.Within.STRUCTURE if byte in b"\r\n" else markers.Within.LINE_COMMENT
        if byte == markers.SLASH and self.within == markers.Within.COMMENT_CLOSER:
            return markers.Within.STRUCTURE
        return markers.Within.COMMENT_CLOSER if byte == markers.STAR else markers.Within.BLOCK_COMMENT
