"""TAML's grammar: from text to a tree of the lines that matter."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shapeshift import authoring
from shapeshift.taml import words

Token = authoring.Token
_DEEP_LEVEL = 32
_NEVER = {
    "\r": "a carriage return with no line feed after it; lines end with LF or CRLF",
    "\0": "a NUL character; TAML is text in UTF-8",
}


class Line(authoring.Node):
    """One value, with its key. `text` is None for a bare line, which is a container or an element of a list."""

    def __init__(self, number: int, start: int, level: int, key: str, text: str | None) -> None:
        self.line, self.column, self.start, self.stop = number, 0, start, start
        self.level = level
        self.key = key
        self.text = text
        self.is_raw = False
        self.token = Token.START_MAP if text is None else words.token_of(text)
        self.children: list[Line] = []
        # The number of an earlier sibling with the same key, or 0.
        self.repeats = 0

    def is_lone(self) -> bool:
        """Whether it has neither a value nor children."""
        return self.text is None and not self.children

    def scalar(self) -> str:
        """A scalar as a string."""
        text = self.key if self.text is None else self.text
        return "" if text == words.EMPTY and not self.is_raw else text

    def read_as(self, token: authoring.Token) -> Any:
        if token == Token.PROPERTY_NAME:
            self.check_lone_key()
            if self.repeats:
                raise authoring.SerializationError(
                    f"duplicate key, first on line {self.repeats}", [self.key], code="duplicate"
                )
            return self.key
        if token != self.token and not self._may_also_be(token):
            return NotImplemented
        if token == Token.START_MAP:
            # What looked like a list of scalars may be opened as a map, and then its lines are keys.
            return {child: child._as_empty_map() if child.is_lone() else child for child in self.children}
        if token == Token.START_VECTOR:
            return self.children
        if token == Token.NUMBER:
            return self.scalar() if self.token == token else words.as_number(self.scalar())
        return self.scalar() if token == Token.STRING else words.BOOLEANS.get(self.scalar().lower())

    def _may_also_be(self, token: authoring.Token) -> bool:
        if token == Token.STRING:
            return self.token in (Token.BOOLEAN, Token.NUMBER)
        if token == Token.NUMBER:
            return self.token == Token.STRING and not self.is_raw and words.as_number(self.scalar()) is not None
        if token not in (Token.START_MAP, Token.START_VECTOR):
            return False
        if self.token == Token.STRING:
            # In a list of empty containers, only the label is left. Any other text is data, and is not dropped.
            return self.text is None and self.key == words.LABEL
        if self.token == Token.START_MAP:
            return len(self.children) < 2 and all(child.text is None for child in self.children)
        return self.token == Token.START_VECTOR

    def _as_empty_map(self) -> Line:
        return self if self.token == Token.START_MAP else Line(self.line, self.start, self.level, self.key, None)

    def check_lone_key(self) -> None:
        """In a map, a key with a space and nothing after it is far likelier a slip than an empty map."""
        if self.is_lone() and " " in self.key:
            # No part of the line is quoted, since any of it may be a value.
            reason = "the line has a space where a tab belongs, between the key and its value"
            raise _error(reason, self.line, self.start - self.level, "\t" * self.level + self.key.partition(" ")[0])


class _DeepLine(Line):
    """Frees what is under it in a loop. CPython 3.13 would recurse, further than a small thread's stack allows."""

    def __del__(self) -> None:
        while self.children:
            line = self.children.pop()
            self.children += line.children
            line.children = []


def _error(reason: str, number: int, line_start: int, before: str) -> authoring.DecoderError:
    return authoring.DecoderError(reason, line_start + len(before.encode()), number, len(before) + 1)


def parse(data: bytes) -> Line:
    """The line that stands for the root."""
    return _Parser(data).parse()


class _Parser:
    def __init__(self, data: bytes) -> None:
        self.data = data
        # The lines that could still gain children: the root, and then one for each level of indentation.
        self.open = [Line(1, 0, 0, "", None)]
        # The number and the offset of the row that is being read.
        self.number = self.offset = 0

    def parse(self) -> Line:
        root = self.open[0]
        raw: list[str] | None = None
        indent = ""
        for text in self._rows():
            if raw is not None:
                if text.startswith(indent) or not text.strip(words.BLANKS):
                    raw.append(text[len(indent) :] if text.startswith(indent) else "")
                    continue
                self._end_raw(raw)
                raw = None
            content = text.lstrip()
            if content and not content.startswith(words.COMMENT):
                self._add(text.rstrip(words.BLANKS))
                if self.open[-1].text == words.RAW:
                    raw, indent = [], "\t" * (len(self.open) - 1)
        if raw is not None:
            self._end_raw(raw)
        self._close_down_to(0, len(self.data))
        return root

    def _fault(self, reason: str, before: str) -> authoring.DecoderError:
        return _error(reason, self.number, self.offset, before)

    def _rows(self) -> Iterator[str]:
        body = self.data.removeprefix(words.BYTE_ORDER_MARK.encode())
        self.offset = len(self.data) - len(body)
        for row in body.split(b"\n"):
            self.number += 1
            text = self._decode(row.removesuffix(b"\r"))
            for character, reason in _NEVER.items():
                if character in text:
                    raise self._fault(reason, text.partition(character)[0])
            yield text
            self.offset += len(row) + 1

    def _decode(self, row: bytes) -> str:
        try:
            return row.decode()
        except UnicodeDecodeError as error:
            reason, before = error.reason, row[: error.start].decode()
        # Raised out here, so that it does not hold the codec's own error, which has the whole line.
        raise self._fault(f"invalid UTF-8: {reason}; save the file as UTF-8", before)

    def _add(self, text: str) -> None:
        content = text.lstrip("\t")
        level = len(text) - len(content)
        self._check_indentation(content[0], level)
        key, separator, value = content.partition("\t")
        value = value.lstrip(words.BLANKS)
        if "\t" in value:
            after = value[value.index("\t") :]
            is_comment = after.lstrip(words.BLANKS).startswith(words.COMMENT)
            advice = "a comment needs a line of its own" if is_comment else "only raw text, after ..., can hold one"
            raise self._fault(f"the value of {authoring.quote(key)} has a tab in it; {advice}", text[: -len(after)])
        self._close_down_to(level + 1, self.offset)
        cls = _DeepLine if level == _DEEP_LEVEL else Line
        line = cls(self.number, self.offset + level, level, key.rstrip(" "), value if separator else None)
        self.open[-1].children.append(line)
        self.open.append(line)

    def _check_indentation(self, first: str, level: int) -> None:
        above = self.open[-1]
        deepest = len(self.open) - 1
        if first.isspace():
            found = "spaces" if first == " " else f"the blank character U+{ord(first):04X}"
            reason = f"the line is indented with {found}; TAML indents with tabs only"
        elif level and not deepest:
            reason = "the line is indented, but there is no key above it"
        elif level >= deepest and above.is_raw:
            reason = f"the raw text of {authoring.quote(above.key)} has ended, at a comment that is indented less"
        elif level >= deepest and above.text is not None:
            reason = f"the line is indented under {authoring.quote(above.key)}, which has a value and so no children"
        elif level > deepest:
            reason = f"the indentation skips a level: {level} tabs, where at most {deepest} can be"
        else:
            return
        raise self._fault(reason, "\t" * level)

    def _end_raw(self, raw: list[str]) -> None:
        # Blank lines at the end only set the next key apart, and editors add and remove them.
        while raw and not raw[-1].strip(words.BLANKS):
            raw.pop()
        self.open[-1].text = "\n".join(raw)
        self.open[-1].is_raw = True

    def _close_down_to(self, count: int, offset: int) -> None:
        while len(self.open) > count:
            line = self.open.pop()
            line.stop = offset
            if line.children:
                _settle(line)


def _settle(parent: Line) -> None:
    """Decides between a map and a list, now that all of a bare line's children are known."""
    first: dict[str, int] = {}
    for line in parent.children:
        line.repeats = first.get(line.key, 0)
        first.setdefault(line.key, line.line)
    if all(line.is_lone() for line in parent.children):
        parent.token = Token.START_VECTOR
        for line in parent.children:
            line.token = words.token_of(line.key)
    elif _are_labelled(parent.children):
        parent.token = Token.START_VECTOR
    else:
        for line in parent.children:
            line.check_lone_key()


def _are_labelled(lines: list[Line]) -> bool:
    """Whether the keys are only labels. Dropping them must lose nothing else, so a lone line has to be one too."""
    labels = {line.key for line in lines if line.children}
    return any(line.repeats for line in lines) and all(line.text is None and line.key in labels for line in lines)
