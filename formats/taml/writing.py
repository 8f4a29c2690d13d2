"""A tree as TAML. There is no quoting, so text that would read as something else is raw text, or is refused."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

from shapeshift import authoring
from shapeshift.taml import words

Token = authoring.Token
_CONTAINERS = (Token.START_MAP, Token.START_VECTOR)
_TOKENS = {
    dict: Token.START_MAP,
    list: Token.START_VECTOR,
    str: Token.STRING,
    bool: Token.BOOLEAN,
    type(None): Token.NULL,
}


class Entry:
    """One value of the tree. It becomes one line of the outline."""

    __slots__ = ("level", "parent", "step", "token", "value")

    def __init__(self, parent: Entry | None, step: str | int, value: Any) -> None:
        self.parent = parent
        self.level: int = -1 if parent is None else parent.level + 1
        self.step = step
        self.value = value
        self.token = _TOKENS.get(type(value), Token.NUMBER)

    def path(self) -> list[str | int]:
        """The steps from the root."""
        steps, entry = [], self
        while entry.parent is not None:
            steps.append(entry.step)
            entry = entry.parent
        return steps[::-1]


def entries(tree: Any) -> Iterator[Entry]:
    """Each value of a tree, before those within it."""
    waiting = [Entry(None, "", tree)]
    while waiting:
        yield (entry := waiting.pop())
        if entry.token in _CONTAINERS:
            children = entry.value.items() if entry.token == Token.START_MAP else enumerate(entry.value)
            waiting += reversed([Entry(entry, step, child) for step, child in children])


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


def render(tree: Any) -> bytes:
    """The text of a map or a list."""
    if type(tree) not in (dict, list):
        raise authoring.SerializationError("a TAML document is a map or a list, and cannot be one scalar")
    rows = []
    for entry in entries(tree):
        try:
            rows += ["\t" * entry.level + row + "\n" if row else "\n" for row in _rows(entry)]
        except authoring.SerializationError as error:
            error.steps_outward += reversed(entry.path())
            raise
    return "".join(rows).encode()


def _rows(entry: Entry) -> list[str]:
    if entry.parent is None:
        return []
    key, value, is_container = entry.step, entry.value, entry.token in _CONTAINERS
    if not isinstance(key, str):
        if is_container != (type(entry.parent.value[0]) in (dict, list)):
            raise authoring.SerializationError("a TAML list cannot mix maps or lists with scalars or null")
        if type(value) is str and value:
            # One that looks like a number or a boolean is for the declared type to settle.
            fault = "it means something else there" if value in (words.NULL, words.EMPTY) else _fault_in_line(value)
            _refuse("an element of a list", fault)
        return [words.LABEL if is_container else _spell(value)]
    _refuse("a key", _fault_in_line(key), key)
    if is_container and not value and " " in key:
        _refuse("the key of an empty map or list", "its space would be taken for a mistyped tab", key)
    if is_container:
        return [key]
    if type(value) is not str or _is_plain(value):
        return [f"{key}\t{_spell(value)}"]
    rows = value.split("\n")
    if not rows[-1].strip(words.BLANKS):
        _refuse("a string", "it ends with a line break or a blank line, which reading would drop")
    return [f"{key}\t{words.RAW}", *(row and f"\t{row}" for row in rows)]


def _is_plain(text: str) -> bool:
    """Whether a member's string can stand on its key's line."""
    _refuse("a string", _fault_in_any_text(text))
    # Other readers take more spellings for a number than we do with no declared type.
    is_string = words.token_of(text) == Token.STRING and words.as_number(text) is None
    is_one_line = text == text.strip(" ") and "\t" not in text and "\n" not in text
    return is_string and is_one_line and text not in (words.EMPTY, words.RAW)


def _spell(value: Any) -> str:
    if value is None or type(value) is bool:
        return words.NULL if value is None else "true" if value else "false"
    if type(value) is float and not math.isfinite(value):
        raise authoring.SerializationError("TAML has no number for infinity or NaN")
    if type(value) is authoring.Number:
        return str(value.digits)
    return authoring.integer_digits(value).decode() if type(value) is int else str(value) or words.EMPTY


class TamlEncoder(authoring.TreeEncoder):
    """Writes TAML. `check`, if it is set, is given the finished document and raises if that would not read back."""

    def __init__(self) -> None:
        super().__init__(render)
        self.check: Callable[[TamlEncoder, bytes], None] | None = None

    def finish(self) -> Any:
        data: bytes = super().finish()
        check, self.check = self.check, None
        if check is not None:
            check(self, data)
        return data

    def end(self) -> int:
        self.check = None
        return super().end()

    def write_digits(self, digits: str) -> int:
        # Infinity and NaN have no number, but a string reads back as a Decimal too.
        return self.add(
            authoring.Number(float(digits), digits=digits) if words.token_of(digits) == Token.NUMBER else digits
        )

    def write_dynamic_number(self, number: authoring.Number) -> int:
        return super().write_dynamic_number(number) if number.digits is None else self.write_digits(number.digits)
