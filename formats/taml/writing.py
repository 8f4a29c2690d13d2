"""Tokens as TAML. There is no quoting, so text that would read as something else is raw text, or is refused."""

from __future__ import annotations

import math

from shapeshift import authoring
from shapeshift.taml import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

Token = authoring.Token
_CONTAINERS = (Token.START_MAP, Token.START_VECTOR)


class Entry:
    """One value that has been written. It becomes one line of the outline."""

    __slots__ = ("parent", "step", "token")

    def __init__(self, parent: Entry | None, step: str | int, token: authoring.Token) -> None:
        self.parent = parent
        self.step = step
        self.token = token

    def path(self) -> list[str | int]:
        """The steps from the root."""
        steps, entry = [], self
        while entry.parent is not None:
            steps.append(entry.step)
            entry = entry.parent
        return steps[::-1]


def _fault_in_any_text(text: str) -> str | None:
    return "it has a carriage return" if "\r" in text else "it has a NUL character" if "\0" in text else None


def _fault_in_line(text: str) -> str | None:
    """Why text cannot start a line, as a key or an element does."""
    if not text:
        return "it is empty"
    if "\t" in text or "\n" in text:
        return "it has a tab or a line break"
    if text[0].isspace() or text[0] == words.BYTE_ORDER_MARK or text[-1] == " ":
        return "it starts or ends with a blank"
    return (
        f"it starts with {words.COMMENT}, as a comment does" if text[0] == words.COMMENT else _fault_in_any_text(text)
    )


def _refuse(what: str, fault: str | None, key: str | None = None) -> None:
    if fault is not None:
        subject = "this text" if key is None else authoring.quote(key)
        raise authoring.SerializationError(f"TAML cannot have {subject} as {what}: {fault}")


class TamlEncoder(authoring.Encoder):
    """Writes TAML. `check`, if it is set, is given the finished document and raises if that would not read back."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.check: Callable[[TamlEncoder, bytes], None] | None = None
        self.is_probe = False
        self._open: Entry | None = None
        self._indent = -1
        self._name = ""

    def begin(self) -> int:
        self._forget()
        return super().begin()

    def end(self) -> int:
        self._forget()
        return super().end()

    def _forget(self) -> None:
        self.entries = []
        self.check = self._open = None
        self.is_probe = False
        self._indent = -1

    def inherit(self, outer: Any) -> None:
        """A union is trying one value out. It may be a scalar, so it is written as the one member of a document."""
        super().inherit(outer)
        self.is_probe = True
        self._open = Entry(None, 0, Token.START_MAP)
        self._indent, self._name = 0, "value"

    def finish(self) -> bytes:
        data = super().finish()
        if self.check is not None:
            self.check(self, data)
        return data

    def mark(self) -> Any:
        return (*super().mark(), len(self.entries), self._open, self._indent, self._name)

    def rewind(self, mark: Any) -> int:
        count, self._open, self._indent, self._name = mark[2:]
        del self.entries[count:]
        return super().rewind(mark)

    def write_null(self) -> int:
        return self._scalar(Token.NULL, words.NULL)

    def write_bool(self, value: bool) -> int:
        return self._scalar(Token.BOOLEAN, "true" if value else "false")

    def write_int(self, value: int) -> int:
        return self._scalar(Token.NUMBER, authoring.integer_digits(value).decode())

    def write_float(self, value: float) -> int:
        if not math.isfinite(value):
            raise authoring.SerializationError("TAML has no number for infinity or NaN")
        return self._scalar(Token.NUMBER, repr(value))

    def write_digits(self, digits: str) -> int:
        # Infinity and NaN have no number, but a string reads back as a Decimal too.
        return self._scalar(words.token_of(digits), digits)

    def write_dynamic_number(self, number: authoring.Number) -> int:
        return super().write_dynamic_number(number) if number.digits is None else self.write_digits(number.digits)

    def write_string(self, value: str) -> int:
        authoring.as_utf8(self, value)
        return self._string(value)

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        return self._string(authoring.as_base64(self, data).decode())

    def write_start_map(self, count: int) -> int:
        return self._start(Token.START_MAP, count)

    def write_name(self, name: str) -> int:
        authoring.as_utf8(self, name)
        _refuse("a key", _fault_in_line(name), name)
        self._name = name
        return 0

    def write_end_map(self) -> int:
        assert self._open is not None
        self.close_container()
        self._open = self._open.parent
        self._indent -= 1
        return 0

    def write_start_vector(self, count: int) -> int:
        return self._start(Token.START_VECTOR, count)

    def write_end_vector(self) -> int:
        return self.write_end_map()

    def _is_member(self) -> bool:
        return self._open is not None and self._open.token == Token.START_MAP

    def _add(self, token: authoring.Token) -> Entry:
        parent = self._open
        step: str | int = self._name
        if parent is None and token not in _CONTAINERS:
            raise authoring.SerializationError("a TAML document is a map or a list, and cannot be one scalar")
        if parent is not None and not self._is_member():
            step = 0
            # The element before this one is the last entry, or an ancestor of that.
            before = self.entries[-1]
            if before is not parent:
                while before.parent is not parent:
                    assert before.parent is not None
                    before = before.parent
                if (before.token in _CONTAINERS) != (token in _CONTAINERS):
                    raise authoring.SerializationError("a TAML list cannot mix maps or lists with scalars or null")
                step = int(before.step) + 1
        self.entries.append(Entry(parent, step, token))
        return self.entries[-1]

    def _put_line(self, text: str, deeper: int = 0) -> None:
        self.put_bytes(b"\t" * (self._indent + deeper) + text.encode() + b"\n" if text else b"\n")

    def _scalar(self, token: authoring.Token, text: str) -> int:
        self._add(token)
        self._put_line(f"{self._name}\t{text}" if self._is_member() else text)
        return 0

    def _string(self, text: str) -> int:
        if not text or self._open is None:
            return self._scalar(Token.STRING, words.EMPTY)
        if not self._is_member():
            # One that looks like a number or a boolean is for the declared type to settle.
            fault = "it means something else there" if text in (words.NULL, words.EMPTY) else _fault_in_line(text)
            _refuse("an element of a list", fault)
            return self._scalar(Token.STRING, text)
        _refuse("a string", _fault_in_any_text(text))
        is_plain = words.token_of(text) == Token.STRING and text not in (words.EMPTY, words.RAW)
        # Other readers take more spellings for a number than we do with no declared type.
        is_plain = is_plain and words.as_number(text) is None
        if is_plain and text == text.strip(" ") and "\t" not in text and "\n" not in text:
            return self._scalar(Token.STRING, text)
        rows = text.split("\n")
        if not rows[-1].strip(words.BLANKS):
            _refuse("a string", "it ends with a line break or a blank line, which reading would drop")
        self._scalar(Token.STRING, words.RAW)
        for row in rows:
            self._put_line(row, 1)
        return 0

    def _start(self, token: authoring.Token, count: int) -> int:
        self.open_container()
        if self._is_member() and not count and " " in self._name:
            _refuse("the key of an empty map or list", "its space would be taken for a mistyped tab", self._name)
        entry = self._add(token)
        if self._open is not None:
            self._put_line(self._name if self._is_member() else words.LABEL)
        self._open = entry
        self._indent += 1
        return 0
