"""TAML's grammar: from text to the lines that matter, each knowing which of the others are its children."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.taml import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

Token = authoring.Token
_NEVER = {
    "\r": "a carriage return with no line feed after it; lines end with LF or CRLF",
    "\0": "a NUL character; TAML is text in UTF-8",
}


class Line:
    """One value, with its key. Its descendants are the lines after it, up to the index `end`.

    `value` is None for a bare line. `token` is what the value is where no type says.
    """

    __slots__ = ("end", "height", "is_raw", "key", "number", "offset", "repeats", "token", "value")

    def __init__(self, number: int, offset: int, key: str, value: str | None) -> None:
        self.number = number
        self.offset = offset
        self.key = key
        self.value = value
        self.is_raw = False
        self.token = Token.START_MAP if value is None else words.token_of(value)
        self.end = 0
        # How many containers deep it goes, itself included.
        self.height = 0
        # The number of an earlier sibling with the same key, or 0.
        self.repeats = 0

    def text(self) -> str:
        """A scalar as a string."""
        text = self.key if self.value is None else self.value
        return "" if text == words.EMPTY and not self.is_raw else text


def children(lines: list[Line], parent: int) -> Iterator[int]:
    """The indexes of a line's children."""
    index = parent + 1
    while index < lines[parent].end:
        yield index
        index = lines[index].end


def is_lone(lines: list[Line], index: int) -> bool:
    """Whether a line has neither a value nor children."""
    return lines[index].value is None and lines[index].end == index + 1


def check_lone_key(decoder: authoring.Decoder, line: Line) -> None:
    """In a map, a key with a space and nothing after it is far likelier a slip than an empty map."""
    if " " in line.key:
        offset = line.offset + len(line.key.partition(" ")[0].encode())
        # No part of the line is quoted, since any of it may be a value.
        raise decoder.error("the line has a space where a tab belongs, between the key and its value", offset)


def parse(decoder: authoring.Decoder) -> list[Line]:
    """The lines of a decoder's input, after one that stands for the root."""
    return _Parser(decoder).parse()


class _Parser:
    def __init__(self, decoder: authoring.Decoder) -> None:
        self.decoder = decoder
        self.lines = [Line(1, 0, "", None)]
        # The lines that could still gain children: the root, and then one for each level of indentation.
        self.open = [0]

    def parse(self) -> list[Line]:
        raw: list[str] | None = None
        indent = ""
        for number, offset, text in self._split():
            if raw is not None:
                if text.startswith(indent) or not text.strip(words.BLANKS):
                    raw.append(text[len(indent) :] if text.startswith(indent) else "")
                    continue
                self._end_raw(raw)
                raw = None
            content = text.lstrip()
            if content and not content.startswith(words.COMMENT):
                self._add(number, offset, text.rstrip(words.BLANKS))
                if self.lines[-1].value == words.RAW:
                    raw, indent = [], "\t" * (len(self.open) - 1)
        if raw is not None:
            self._end_raw(raw)
        self._close_down_to(0)
        return self.lines

    def _split(self) -> Iterator[tuple[int, int, str]]:
        """Each line's number, offset in bytes, and text."""
        data = self.decoder.slice(0, self.decoder.size)
        body = data.removeprefix(words.BYTE_ORDER_MARK.encode())
        offset = len(data) - len(body)
        for number, row in enumerate(body.split(b"\n"), 1):
            text = self._decode(row.removesuffix(b"\r"), offset)
            for character, reason in _NEVER.items():
                if character in text:
                    raise self.decoder.error(reason, offset + row.index(ord(character)))
            yield number, offset, text
            offset += len(row) + 1

    def _decode(self, row: bytes, offset: int) -> str:
        try:
            return row.decode()
        except UnicodeDecodeError as error:
            failure = self.decoder.error(f"invalid UTF-8: {error.reason}; save the file as UTF-8", offset + error.start)
        # Raised out here, so that it does not hold the codec's own error, which has the whole line.
        raise failure

    def _add(self, number: int, offset: int, text: str) -> None:
        content = text.lstrip("\t")
        level = len(text) - len(content)
        offset += level
        self._check_indentation(content[0], level, offset)
        key, separator, value = content.partition("\t")
        value = value.lstrip(words.BLANKS)
        if "\t" in value:
            after = value[value.index("\t") :]
            is_comment = after.lstrip(words.BLANKS).startswith(words.COMMENT)
            advice = "a comment needs a line of its own" if is_comment else "only raw text, after ..., can hold one"
            where = offset + len(content[: -len(after)].encode())
            raise self.decoder.error(f"the value of {authoring.quote(key)} has a tab in it; {advice}", where)
        self._close_down_to(level + 1)
        self.open.append(len(self.lines))
        self.lines.append(Line(number, offset, key.rstrip(" "), value if separator else None))

    def _check_indentation(self, first: str, level: int, offset: int) -> None:
        above = self.lines[-1]
        deepest = len(self.open) - 1
        if first.isspace():
            found = "spaces" if first == " " else f"the blank character U+{ord(first):04X}"
            reason = f"the line is indented with {found}; TAML indents with tabs only"
        elif level and not deepest:
            reason = "the line is indented, but there is no key above it"
        elif level >= deepest and above.is_raw:
            reason = f"the raw text of {authoring.quote(above.key)} has ended, at a comment that is indented less"
        elif level >= deepest and above.value is not None:
            reason = f"the line is indented under {authoring.quote(above.key)}, which has a value and so no children"
        elif level > deepest:
            reason = f"the indentation skips a level: {level} tabs, where at most {deepest} can be"
        else:
            return
        raise self.decoder.error(reason, offset)

    def _end_raw(self, raw: list[str]) -> None:
        # Blank lines at the end only set the next key apart, and editors add and remove them.
        while raw and not raw[-1].strip(words.BLANKS):
            raw.pop()
        self.lines[-1].value = "\n".join(raw)
        self.lines[-1].is_raw = True

    def _close_down_to(self, count: int) -> None:
        while len(self.open) > count:
            index = self.open.pop()
            self.lines[index].end = len(self.lines)
            if self.lines[index].value is None:
                self._settle(index)

    def _settle(self, parent: int) -> None:
        """Decides between a map and a list, now that all of a bare line's children are known."""
        lines = self.lines
        family = list(children(lines, parent))
        lone = [lines[index] for index in family if is_lone(lines, index)]
        first: dict[str, int] = {}
        for line in (lines[index] for index in family):
            line.repeats = first.get(line.key, 0)
            first.setdefault(line.key, line.number)
        if family and len(lone) == len(family):
            lines[parent].token = Token.START_VECTOR
            for line in lone:
                line.token, line.height = words.token_of(line.key), 0
        elif self._are_labelled(family, lone):
            lines[parent].token = Token.START_VECTOR
        else:
            for line in lone:
                check_lone_key(self.decoder, line)
        lines[parent].height = 1 + max((lines[index].height for index in family), default=0)

    def _are_labelled(self, family: list[int], lone: list[Line]) -> bool:
        """Whether the keys are only labels. Dropping them must lose nothing else, so a lone line has to be one too."""
        lines = self.lines
        labels = {lines[index].key for index in family if not is_lone(lines, index)}
        return (
            any(lines[index].repeats for index in family)
            and all(lines[index].value is None for index in family)
            and all(line.key in labels for line in lone)
        )
