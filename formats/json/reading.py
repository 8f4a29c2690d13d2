"""JSON's structure, as RFC 8259 gives it."""

from __future__ import annotations

from shapeshift import authoring
from shapeshift.json import lexer, markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class JsonDecoder(lexer.JsonLexer):
    """Reads JSON. A comma is consumed by whichever call first looks past the value before it."""

    def next_token(self) -> authoring.Token:
        if self._peek() == markers.END:
            return authoring.Token.END_DOCUMENT
        if not self._reach_value():
            if self.state < markers.State.BEFORE_MEMBERS:
                return authoring.Token.END_VECTOR
            return authoring.Token.PROPERTY_NAME if self._reach_name() else authoring.Token.END_MAP
        byte = self._peek()
        if byte == markers.QUOTE:
            return authoring.Token.STRING
        if byte == markers.BEGIN_OBJECT:
            return authoring.Token.START_MAP
        if byte == markers.BEGIN_ARRAY:
            return authoring.Token.START_VECTOR
        if markers.ZERO <= byte <= markers.NINE or byte in (markers.MINUS, markers.NAN, markers.INFINITY):
            return authoring.Token.NUMBER
        if byte == markers.NULL:
            return authoring.Token.NULL
        if byte == markers.TRUE or byte == markers.FALSE:
            return authoring.Token.BOOLEAN
        raise self.unexpected("a value")

    def try_read_null(self) -> bool:
        if not self._reach_value() or self._peek() != markers.NULL:
            return False
        self.due -= 1
        self._skip_scalar(markers.NULL)
        return True

    def try_read_start_map(self) -> bool:
        return self._try_open(markers.BEGIN_OBJECT, markers.State.BEFORE_MEMBERS)

    def try_read_end_map(self) -> bool:
        if self.due or self.state < markers.State.BEFORE_MEMBERS or self._reach_name():
            return False
        self.advance()
        self.close_frame()
        return True

    def try_read_start_vector(self) -> bool:
        return self._try_open(markers.BEGIN_ARRAY, markers.State.BEFORE_ELEMENTS)

    def try_read_end_vector(self) -> bool:
        if self.due or self.state >= markers.State.BEFORE_MEMBERS or self._reach_element():
            return False
        self.advance()
        self.close_frame()
        return True

    def read_name(self) -> Any:
        if self.due or self.state < markers.State.BEFORE_MEMBERS or not self._reach_name():
            raise self.error("no name is due here", self.position)
        name = self._name()
        self.state = markers.State.AFTER_MEMBER
        self.due = 1
        return name

    def next_member(self, table: authoring.NameTable, expected: int) -> int:
        return self._next_member(table, expected)

    def fill_scalars(self, table: authoring.MemberTable, base: int, expected: int) -> int:
        step = -1
        try:
            while True:
                index = self._next_member(table, expected)
                if index < 0 or not table.sole_kinds_at(index) or self.is_filled(base + index):
                    self.expected = expected
                    return index
                step, self.due = index, 0
                self.fill(base + index, self._scalar(self._peek(), table.sole_kinds_at(index)))
                step, expected = -1, index + 1
        finally:
            if step >= 0:
                authoring.note_step(table.names[step])

    def push_scalars(self, table: authoring.MemberTable, index: int, stop: int) -> int:
        busy, kinds = False, 0
        try:
            while index < stop and (kinds := table.sole_kinds_at(min(index, table.count - 1))) and self._reach_value():
                busy, self.due = True, self.due - 1
                self.push(self._scalar(self._peek(), kinds))
                busy, index = False, index + 1
        finally:
            if busy:
                authoring.note_step(index)
        return index

    def _next_member(self, table: authoring.NameTable, expected: int) -> int:
        index = expected
        is_after_member = self.state == markers.State.AFTER_MEMBER
        # Compact text has the comma, the name and the colon side by side.
        if is_after_member and expected < table.count and self.try_take_name_after(markers.COMMA, table, expected):
            pass
        elif is_after_member and self.try_span_between(markers.COMMA, markers.COLON):
            index = self.find_span(table)
        elif not self._reach_name():
            self.advance()
            self.close_frame()
            return authoring.Found.END
        else:
            if not (expected < table.count and self.try_take_name(table, expected)):
                if not self.try_span_quoted():
                    return authoring.Found.OTHER
                index = self.find_span(table)
                self._colon()
            self.state = markers.State.AFTER_MEMBER
        self.due = 1
        return index

    def pass_others(self, name: authoring.NameTable) -> int:
        while self.state == markers.State.AFTER_MEMBER and self.peek_ahead(2) != authoring.Reserved.MARK:
            start = self.position
            if self.try_take_name_after(markers.COMMA, name, 0) or not self.try_span_between(
                markers.COMMA, markers.COLON
            ):
                self.stand_at(start)
                break
            self.due = 1
            JsonDecoder.skip(self)
        return 0

    def try_read_span(self) -> bool:
        if not (self._reach_value() and self._peek() == markers.QUOTE and self.try_span_quoted()):
            return False
        self.due -= 1
        return True

    def try_load_int(self) -> bool:
        if not (self._reach_value() and self._peek() <= markers.NINE and self.try_take_integer()):
            return False
        self.due -= 1
        return True

    def try_copy(self, cell: int, target: Any) -> bool:
        return self._reach_value() and self._try_copy(cell, target)

    def copy_elements(self, cell: int, target: Any) -> bool:
        while self._reach_value():
            if not self._try_copy(cell, target):
                return False
        self.advance()
        self.close_frame()
        return True

    def copy_members(self, table: authoring.NameTable, cells: Any, expected: int) -> int:
        while True:
            index = self._next_member(table, expected)
            cell = cells.cell_at(expected)
            if index != expected or not cell or not self._try_copy(cell, cells.target_at(index)):
                self.expected = expected
                return index
            expected += 1

    def _try_copy(self, cell: int, target: Any) -> bool:
        byte = self._peek()
        if cell == authoring.Cell.UTF8:
            if byte != markers.QUOTE or not target.try_put_quoted(self):
                return False
        elif cell > authoring.Cell.UTF8:
            start = self.position
            if not (self.try_span_quoted() and target.try_count_span(cell, self)):
                self.stand_at(start)
                return False
        elif cell != authoring.Cell.FLAG:
            if not target.try_put_number(self, cell == authoring.Cell.DOUBLE):
                return False
        elif self.try_take(b"false", 5) or self.try_take(b"true", 4):
            target.put_integer(byte == markers.TRUE, 1)
        else:
            return False
        self.due -= 1
        target.count_copied()
        return True

    def read_binary(self) -> Any:
        if self.next_token() != authoring.Token.STRING:
            raise self.mismatch("bytes")
        start = self.position
        data = self.span_as_base64() if self.try_span_quoted() else None
        if data is None:
            self.move_to(start)
            return authoring.read_base64(self)
        self.due -= 1
        return data

    def read_dynamic_number(self) -> authoring.Number:
        if self.next_token() != authoring.Token.NUMBER:
            raise self.mismatch("a number")
        self.due -= 1
        value = self.try_take_non_finite()
        if value is not None:
            return authoring.Number(value)
        return authoring.number_from_digits(self.take_digits())

    def read_digits(self) -> Any:
        digits = self.take_number_text() if self.next_token() == authoring.Token.NUMBER else None
        if digits is None:
            return authoring.Decoder.read_digits(self)
        self.due -= 1
        return digits

    def read_plain(self, kinds: int) -> Any:
        byte = self._begin_value()
        if byte == markers.BEGIN_ARRAY:
            return self._array(kinds)
        if byte == markers.BEGIN_OBJECT:
            return self._object(kinds)
        return self._scalar(byte, kinds)

    def skip(self) -> int:
        byte = self._begin_value()
        if byte == markers.BEGIN_ARRAY or byte == markers.BEGIN_OBJECT:
            self.move_to(self._past_container(self.position, byte))
        elif byte == markers.QUOTE:
            self.stand_at(self._past_string(self.position))
        else:
            self.stand_at(self._past_other_scalar(self.position, byte))
        return 0

    # Separators

    def _peek(self) -> int:
        byte = self.peek_past_space()
        if byte == markers.SLASH:
            return self.peek_past_comments()
        return byte

    def _has_more(self, closer: int) -> bool:
        """After an entry: moves to the start of the next one, or else to the closing bracket."""
        byte = self._peek()
        if byte == markers.COMMA:
            self.advance()
            if self._peek() != closer:
                return True
            if not self.allow_trailing_commas:
                reason = "JSON has no trailing commas; pass allow_trailing_commas=True to read them"
                raise self.error(reason, self.position)
        elif byte != closer:
            raise self.unexpected("',' or ']'" if closer == markers.END_ARRAY else "',' or '}'")
        return False

    def _reach_value(self) -> bool:
        return self.due != 0 or (self.state < markers.State.BEFORE_MEMBERS and self._reach_element())

    def _reach_element(self) -> bool:
        if self.state == markers.State.AFTER_ELEMENT:
            if not self._has_more(markers.END_ARRAY):
                return False
        elif self._peek() == markers.END_ARRAY:
            return False
        self.state = markers.State.AFTER_ELEMENT
        self.due = 1
        return True

    def _reach_name(self) -> bool:
        if self.state == markers.State.AFTER_MEMBER:
            if not self._has_more(markers.END_OBJECT):
                return False
        elif self._peek() == markers.END_OBJECT:
            return False
        self.state = markers.State.AT_NAME
        return True

    def _try_open(self, opener: int, state: int) -> bool:
        if not self._reach_value() or self._peek() != opener:
            return False
        self.due -= 1
        self.open_frame(0, state)
        self.advance()
        return True

    def _begin_value(self) -> int:
        if not self._reach_value():
            raise self.mismatch("a value")
        self.due -= 1
        return self._peek()

    # Whole values. These need no frames, because they keep their place in local variables.

    def _name(self) -> Any:
        if self.peek() != markers.QUOTE:
            raise self.unexpected("a name in double quotes")
        self.advance()
        name = self.try_take_quoted(True)
        if name is None:
            name = self.take_escaped_string()
        self._colon()
        return name

    def _colon(self) -> int:
        if self._peek() != markers.COLON:
            raise self.unexpected("':'")
        self.advance()
        return 0

    def _scalar(self, byte: int, kinds: int) -> Any:
        value: Any
        if byte == markers.QUOTE:
            if not kinds & authoring.Kind.STR:
                raise self.refusal(kinds)
            self.advance()
            value = self.try_take_quoted(False)
            return value if value is not None else self.take_escaped_string()
        if byte < markers.BEGIN_ARRAY:
            value = self.try_take_number(kinds)
            return value if value is not None else self.take_unusual_number(kinds)
        if kinds & authoring.Kind.NONE and self.try_take(b"null", 4):
            return None
        if kinds & authoring.Kind.BOOL:
            if self.try_take(b"false", 5):
                return False
            if self.try_take(b"true", 4):
                return True
        if self.nan_as_null and kinds & authoring.Kind.FLOAT and self.try_take(b"null", 4):
            return float("nan")
        start = self.position
        if byte != markers.BEGIN_OBJECT and byte != markers.BEGIN_ARRAY:
            self._skip_scalar(byte)
        self.move_to(start)
        raise self.refusal(kinds)

    def _array(self, kinds: int) -> list[Any]:
        if not kinds & authoring.Kind.VECTOR:
            raise self.refusal(kinds)
        self.enter()
        self.advance()
        inner = kinds >> authoring.Kind.LEVEL
        base = self.top
        items = None
        index = 0
        step = -1
        more = self._peek() != markers.END_ARRAY
        try:
            while more:
                step = index
                byte = self.peek()
                if byte == markers.BEGIN_ARRAY:
                    self.push(self._array(inner))
                elif byte == markers.BEGIN_OBJECT:
                    self.push(self._object(inner))
                else:
                    self.push(self._scalar(byte, inner))
                step = -1
                index += 1
                if self.top - base == authoring.Batch.SIZE:
                    items = self.gather_list(base, items)
                more = self._has_more(markers.END_ARRAY)
        finally:
            if step >= 0:
                authoring.note_step(step)
        self.advance()
        self.leave()
        return self.gather_list(base, items)

    def _object(self, kinds: int) -> dict[Any, Any]:
        if not kinds & authoring.Kind.MAP:
            raise self.refusal(kinds)
        self.enter()
        self.advance()
        inner = kinds >> authoring.Kind.LEVEL
        base = self.top
        entries = None
        step = -1
        more = self._peek() != markers.END_OBJECT
        try:
            while more:
                self.push(self._name())
                step = self.top - 1
                byte = self._peek()
                if byte == markers.BEGIN_ARRAY:
                    self.push(self._array(inner))
                elif byte == markers.BEGIN_OBJECT:
                    self.push(self._object(inner))
                else:
                    self.push(self._scalar(byte, inner))
                step = -1
                if self.top - base == authoring.Batch.SIZE:
                    entries = self.gather_dict(base, entries)
                more = self._has_more(markers.END_OBJECT)
        finally:
            if step >= 0:
                authoring.note_step(self.held(step))
        self.advance()
        self.leave()
        return self.gather_dict(base, entries)

    def _skip_scalar(self, byte: int) -> int:
        if byte == markers.QUOTE:
            self.move_to(self._past_string(self.position))
        elif byte < markers.FALSE:
            if not self.try_step_over_number() and self.try_take_non_finite() is None:
                self.take_digits()
        elif not (self.try_take(b"null", 4) or self.try_take(b"false", 5) or self.try_take(b"true", 4)):
            raise self.faulty_word()
        return 0

    # Skipping keeps its own offset, and sets the position only to hand something unusual to the methods above.

    def _past_filler(self, at: int) -> int:
        if self.byte_at(at) > markers.SLASH or self.byte_at(at) == markers.QUOTE:
            return at
        at = (
            at + 1 if self.byte_at(at) == markers.SPACE and self.byte_at(at + 1) > markers.SPACE else self.space_end(at)
        )
        if self.byte_at(at) != markers.SLASH:
            return at
        self.move_to(at)
        self.peek_past_comments()
        return self.position

    def _past_string(self, at: int) -> int:
        at = self.run_end(at + 1)
        return at + 1 if self.byte_at(at) == markers.QUOTE else self._past_string_rest(at)

    def _past_string_rest(self, at: int) -> int:
        while self.byte_at(at) == markers.BACKSLASH and max(self.byte_at(at + 1), 0) in b'"\\/nrt':
            at = self.run_end(at + 2)
        if self.byte_at(at) == markers.QUOTE:
            return at + 1
        self.move_to(at)
        self.step_over_run()
        self.step_over_string_rest()
        return self.position

    def _past_other_scalar(self, at: int, byte: int) -> int:
        if byte < markers.FALSE:
            end = self.number_end(at)
            if end > at:
                return end
        elif self.has_word_at(at, b"null", 4) or self.has_word_at(at, b"true", 4):
            return at + 4
        elif self.has_word_at(at, b"false", 5):
            return at + 5
        self.move_to(at)
        self._skip_scalar(byte)
        return self.position

    def _past_container(self, at: int, opener: int) -> int:
        self.stand_at(at)
        self.enter()
        closer = markers.END_ARRAY if opener == markers.BEGIN_ARRAY else markers.END_OBJECT
        at = self._past_filler(at + 1)
        byte = self.byte_at(at)
        while byte != closer:
            if opener == markers.BEGIN_OBJECT:
                if byte != markers.QUOTE:
                    self.move_to(at)
                    raise self.unexpected("a name in double quotes")
                at = self._past_string(at)
                if self.byte_at(at) != markers.COLON:
                    self.move_to(at)
                    self._colon()
                    at = self.position - 1
                at = self._past_filler(at + 1)
                byte = self.byte_at(at)
            if byte == markers.QUOTE:
                at = self._past_string(at)
            elif byte == markers.BEGIN_ARRAY or byte == markers.BEGIN_OBJECT:
                at = self._past_container(at, byte)
            else:
                at = self._past_other_scalar(at, byte)
            if self.byte_at(at) != markers.COMMA:
                at = self._past_filler(at)
                if self.byte_at(at) == closer:
                    break
            end = at
            at = self._past_filler(at + 1) if self.byte_at(at) == markers.COMMA else at
            byte = self.byte_at(at)
            if byte == closer or at == end:
                self.move_to(end)
                self._has_more(closer)
        self.leave()
        return at + 1
