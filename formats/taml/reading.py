"""An outline as tokens."""

from __future__ import annotations

import sys

from shapeshift import authoring
from shapeshift.taml import outline, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Token = authoring.Token
# What is due in the open container.
_ROOT, _ELEMENT, _NAME, _MEMBER = range(4)
_MODES = 4
_CONTAINERS = (Token.START_MAP, Token.START_VECTOR)


class TamlDecoder(authoring.Decoder):
    """Reads TAML. The whole text is parsed first, because a container's kind depends on all of its children.

    `due` is the index of the next line. `state` packs the index of the open container with what is due in it.
    So all of the state is in the frames, and the inherited marks work.
    """

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[outline.Line] = []
        # The number of the line that an error would now be about, or 0.
        self._at = 0
        self._handled: BaseException | None = None
        self._is_probe = False

    def begin(self, source: Any) -> int:
        self._handled = sys.exception()
        self._at = 0
        # A lone surrogate becomes invalid UTF-8, which is reported with its line.
        super().begin(source.encode("utf-8", "surrogatepass") if isinstance(source, str) else source)
        self.lines = outline.parse(self)
        self.due, self.state = 0, _ROOT
        return 0

    def inherit(self, outer: Any) -> None:
        """Stands on the one member that an encoder writes after its own `inherit`."""
        super().inherit(outer)
        self._is_probe = True
        self._go(1, _MEMBER)

    def end(self) -> int:
        self._locate_error()
        self.lines = []
        self._handled = None
        self._is_probe = False
        return super().end()

    def _locate_error(self) -> None:
        """Codecs raise most errors, and know nothing of lines. But `end` or `rewind` comes next, with it in flight."""
        error = sys.exception()
        if isinstance(error, authoring.SerializationError) and error is not self._handled and not self._is_probe:
            error.line = error.line or self._at or None

    def error(self, reason: str, offset: int) -> authoring.DecoderError:
        return authoring.text_error(self, reason, offset)

    def mismatch(self, expected: str) -> Exception:
        if self.next_token() == Token.START_MAP and self.due and outline.is_lone(self.lines, self.due):
            advice = f"write {words.NULL} for null, or {words.EMPTY} for the empty string"
            return authoring.SerializationError(f"expected {expected}, found a key with no value; {advice}")
        return super().mismatch(expected)

    def rewind(self, mark: Any) -> int:
        self._locate_error()
        super().rewind(mark)
        # An error that follows is about the value that was gone back to.
        self.next_token()
        return 0

    def next_token(self) -> authoring.Token:
        container, mode = divmod(self.state, _MODES)
        if not self.lines or self.due >= self.lines[container].end:
            return Token.END_DOCUMENT if mode == _ROOT else Token.END_VECTOR if mode == _ELEMENT else Token.END_MAP
        self._at = self.lines[self.due].number
        if mode == _NAME:
            return Token.PROPERTY_NAME
        # What looked like a list of scalars has been opened as a map, and so its lines are keys.
        if mode == _MEMBER and outline.is_lone(self.lines, self.due):
            return Token.START_MAP
        return self.lines[self.due].token

    def may_read_as(self, token: authoring.Token) -> bool:
        found = self.next_token()
        if token == Token.STRING:
            return found in (Token.BOOLEAN, Token.NUMBER)
        if token == Token.NUMBER and found == Token.STRING:
            line = self.lines[self.due]
            return not line.is_raw and words.as_number(line.text()) is not None and self.allows_lenient()
        if token not in _CONTAINERS:
            return False
        if found == Token.STRING:
            # In a list of empty containers, only the label is left. Any other text is data, and is not dropped.
            return self.lines[self.due].value is None and self.lines[self.due].key == words.LABEL
        if found == Token.START_MAP and token == Token.START_VECTOR:
            end = self.lines[self.due].end
            only = self.lines[self.due + 1] if end > self.due + 1 else None
            return only is None or (only.value is None and only.end == end)
        return found == Token.START_VECTOR

    def try_read_null(self) -> bool:
        if self.next_token() != Token.NULL:
            return False
        self.consume(Token.NULL)
        return True

    def try_read_start_map(self) -> bool:
        return self._try_open(Token.START_MAP, _NAME)

    def try_read_end_map(self) -> bool:
        return self._try_close(Token.END_MAP)

    def try_read_start_vector(self) -> bool:
        return self._try_open(Token.START_VECTOR, _ELEMENT)

    def try_read_end_vector(self) -> bool:
        return self._try_close(Token.END_VECTOR)

    def read_name(self) -> str:
        if self.next_token() != Token.PROPERTY_NAME:
            raise self.error("no name is due here", self.position)
        line = self.lines[self.due]
        if outline.is_lone(self.lines, self.due):
            outline.check_lone_key(self, line)
        if line.repeats:
            raise authoring.SerializationError(f"duplicate key, first on line {line.repeats}", [line.key])
        self.state += _MEMBER - _NAME
        return authoring.within_limit(self, line.key)

    def read_bool(self) -> bool:
        return words.BOOLEANS[self._scalar(Token.BOOLEAN, "bool").lower()]

    def read_int(self) -> Any:
        if self.next_token() == Token.STRING and words.ZERO_PADDED.fullmatch(self.lines[self.due].text()):
            raise authoring.SerializationError("expected int, found digits with a leading zero, which TAML forbids")
        return self.convert_number(self._digits("int"), authoring.Kind.INT)

    def read_float(self) -> float:
        return self.convert_number(self._digits("float"), authoring.Kind.FLOAT)

    def read_dynamic_number(self) -> authoring.Number:
        return authoring.number_from_digits(self._digits("a number"))

    def read_digits(self) -> str:
        is_number = self.next_token() == Token.NUMBER
        return self._scalar(Token.NUMBER, "Decimal") if is_number else super().read_digits()

    def read_string(self) -> str:
        return authoring.within_limit(self, self._scalar(Token.STRING, "str"))

    def read_binary(self) -> bytes:
        if not self._is_next(Token.STRING):
            raise self.mismatch("bytes")
        return authoring.read_base64(self)

    def skip(self) -> int:
        if self.next_token() in (Token.END_MAP, Token.END_VECTOR, Token.PROPERTY_NAME, Token.END_DOCUMENT):
            raise self.mismatch("a value")
        while self.depth + self.lines[self.due].height > self.max_depth:
            # This ends in the error for the limit.
            self.open_container(self.due, self.state)
        self._pass()
        return 0

    def consume(self, token: authoring.Token) -> None:
        """Moves past the value that is due, which is being read as this token."""
        self._pass()

    def _pass(self) -> None:
        is_member = self.state % _MODES == _MEMBER
        self._go(self.lines[self.due].end, self.state - is_member * (_MEMBER - _NAME))

    def _go(self, index: int, state: int) -> None:
        self.due, self.state = index, state
        # Look-ahead knows a value by its position, and the first line starts where the root does. Hence the 1.
        self.move_to(self.lines[index].offset + 1 if index < len(self.lines) else self.size)

    def _is_next(self, token: authoring.Token) -> bool:
        return self.next_token() == token or self.may_read_as(token)

    def _scalar(self, token: authoring.Token, expected: str) -> str:
        if not self._is_next(token):
            raise self.mismatch(expected)
        line = self.lines[self.due]
        self.consume(token)
        return line.text()

    def _digits(self, expected: str) -> str:
        text = self._scalar(Token.NUMBER, expected)
        return words.as_number(text) or text

    def _try_open(self, token: authoring.Token, mode: int) -> bool:
        if not self._is_next(token):
            return False
        container = self.due
        self.consume(token)
        self.open_container()
        self._go(container + 1, container * _MODES + mode)
        return True

    def _try_close(self, token: authoring.Token) -> bool:
        if self.next_token() != token:
            return False
        self._at = self.lines[self.state // _MODES].number
        self.close_container()
        return True
