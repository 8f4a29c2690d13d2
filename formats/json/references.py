"""References as System.Text.Json writes them: `$id` first in a map, `$values` for any other value, and `$ref`."""

from __future__ import annotations

from typing import Any

from shapeshift import authoring
from shapeshift.json import markers, reading, writing


class ReferringDecoder(reading.JsonDecoder):
    """Reads JSON with references on. After an `$id`, the rest of its map is offered as if it were whole."""

    def next_token(self) -> authoring.Token:
        if self.state == markers.State.AFTER_ID:
            return authoring.Token.START_MAP
        return reading.JsonDecoder.next_token(self)

    def try_read_start_map(self) -> bool:
        if self.state != markers.State.AFTER_ID:
            return reading.JsonDecoder.try_read_start_map(self)
        # The map's closing brace ends this second frame, and `end_definition` ends the first.
        self.state = markers.State.DEFINED
        self.leave()
        self.open_frame(0, markers.State.AFTER_MEMBER)
        return True

    def skip(self) -> int:
        if self.state == markers.State.AFTER_ID:
            return authoring.Decoder.skip(self)
        return reading.JsonDecoder.skip(self)

    def read_plain(self, kinds: int) -> Any:
        if self.state != markers.State.AFTER_ID:
            return reading.JsonDecoder.read_plain(self, kinds)
        if not kinds & authoring.Kind.MAP:
            raise self.mismatch(authoring.name_kinds(kinds))
        return authoring.Decoder.read_plain(self, kinds)

    def try_read_reference(self) -> int:
        number = self._try_take_id(b'"$ref"', 6)
        if number and not self.try_read_end_map():
            raise authoring.SerializationError("a map with $ref can have no other member")
        return number

    def try_begin_definition(self) -> int:
        number = self._try_take_id(b'"$id"', 5)
        if number == 0:
            return 0
        after_id = self.position
        if self._reach_name() and self.try_take(b'"$values"', 9):
            self._colon()
            self.state = markers.State.AFTER_MEMBER
            self.due = 1
        else:
            self.move_to(after_id)
            self.state = markers.State.AFTER_ID
        return number

    def end_definition(self) -> int:
        if self.state == markers.State.DEFINED:
            self.enter()
            self.close_frame()
        elif not self.try_read_end_map():
            raise authoring.SerializationError("a map with $values can have no other member but $id")
        return 0

    def _try_take_id(self, name: bytes, size: int) -> int:
        """If a map is next and this is its first name, opens it and reads the id."""
        if not self._reach_value() or self._peek() != markers.BEGIN_OBJECT:
            return 0
        start = self.position
        self.advance()
        self._peek()
        if not self.try_take(name, size):
            self.move_to(start)
            return 0
        self.due -= 1
        self.open_frame(1, markers.State.AFTER_MEMBER)
        self._colon()
        self._peek()
        start = self.position
        number = 0
        if self.try_take(b'"', 1):
            while markers.ZERO <= self.peek() <= markers.NINE and not number >> 32:
                number = number * 10 + self.take() - markers.ZERO
        if number == 0 or number >> 32 or not self.try_take(b'"', 1):
            self.move_to(start)
            found = authoring.quote(self.read_string())
            raise authoring.SerializationError(f"the id of a reference is a number from 1, not {found}")
        self.due = 0
        return number


class ReferringEncoder(writing.JsonEncoder):
    """Writes JSON with references on. A definition starts as `$values`, and a map that follows takes that back."""

    def begin(self) -> int:
        self.value_starts_at = -1
        self.merged: list[int] = []
        return writing.JsonEncoder.begin(self)

    def rewind(self, mark: Any) -> int:
        writing.JsonEncoder.rewind(self, mark)
        self.merged = [start for start in self.merged if start - len(b'"$values":') <= self.output_size()]
        if self.value_starts_at > self.output_size():
            self.value_starts_at = -1
        return 0

    def write_start_map(self, count: int) -> int:
        if self.output_size() != self.value_starts_at:
            return writing.JsonEncoder.write_start_map(self, count)
        self.merged.append(self.value_starts_at)
        self.truncate(self.value_starts_at - len(b'"$values":'))
        self.value_starts_at = -1
        return 0

    def begin_members(self, table: authoring.MemberTable, instance: Any) -> int:
        return authoring.Encoder.begin_members(self, table, instance)

    def write_reference(self, number: int) -> int:
        self.enter()
        self.put_word(b'{"$ref":"', 9)
        self.put_decimal(number, markers.QUOTE)
        return self.write_end_map()

    def begin_definition(self, number: int) -> Any:
        self.enter()
        self.put_word(b'{"$id":"', 8)
        self.put_decimal(number, markers.QUOTE)
        self.put_word(b',"$values":', 11)
        self.value_starts_at = self.output_size()
        return self.value_starts_at

    def end_definition(self, begun: Any) -> int:
        if self.merged and self.merged[-1] == begun:
            self.merged.pop()
            return 0
        return self.write_end_map()
