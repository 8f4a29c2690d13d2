"""The per-value work of following a path with wildcards, on as much of a stream as has arrived."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, records, tokens
from shapeshift._core.call import call_state, definitions
from shapeshift._core.path import EVERY
from shapeshift._core.wire import codec as coding, decoder as decoding, navigation

_EVERY, _UNSETTLED = EVERY, records.UNSETTLED


class Level:
    """One step of the path, and the container that is open for it."""

    def __init__(self, step: Any) -> None:
        self.step = step
        self.is_map = self.has_matched = False
        # The present child: its index, and in a map its key.
        self.index = -1
        self.key: Any = None
        # With references on, where the container stands. It may be only a use of one that is defined elsewhere.
        self.start: Any = None


class MatchReader(records.RecordReader):
    """Its records are the values that some steps match, within the value that is next.

    It gets to them by moves, each of which reads one key, opens or closes one container, or skips one value.
    """

    def __init__(self, decoder: decoding.Decoder, largest: int, has_everything: bool, steps: tuple[Any, ...]) -> None:
        super().__init__(decoder, largest, has_everything)
        self.levels = tuple([Level(step) for step in steps])
        self.opened = 0
        # A value is next, and not a key or an end; it is on the path; and the outermost value has been passed.
        self.is_at_value = self.is_wanted = True
        self.is_over = False
        self.key_start = navigation.Bookmark(decoder)

    def is_at_match(self) -> bool:
        """Whether the value that is next is a record."""
        return self.is_at_value and self.is_wanted and self.opened == len(self.levels)

    def is_in_map(self) -> bool:
        """Whether the innermost open container is a map."""
        level = self.levels[self.opened - 1]
        return level.is_map

    def advance(self) -> bool:
        """Makes the moves that the input allows. True at a match."""
        decoder = self.decoder
        decoder.find_stack()
        limits = decoder.lift_length_limits()
        try:
            while not (self.is_over or self.is_at_match()):
                self.before.put(decoder)
                if not self.move(not self.has_everything):
                    self.before.go_back(decoder)
                    return False
        except errors.ShapeShiftError:
            self.before.go_back(decoder)
            return False
        finally:
            decoder.restore_length_limits(limits)
        return not self.is_over

    def move(self, may_be_short: bool) -> bool:
        """One move. If that touches the end of an input that may go on, it gives False and counts for nothing."""
        if not self.is_at_value:
            return self._reach_child(may_be_short)
        if self.is_wanted:
            return self._enter(may_be_short)
        return self._skip(may_be_short)

    def _reach_child(self, may_be_short: bool) -> bool:
        decoder, level = self.decoder, self.levels[self.opened - 1]
        token = decoder.next_token()
        is_end = token == tokens.Token.END_MAP or token == tokens.Token.END_VECTOR
        if is_end:
            self._leave(level)
            return True
        step, key = None if level.has_matched else level.step, None
        if level.is_map and step is _EVERY:
            self.key_start.put(decoder)
            is_wanted, key = True, decoder.read_any() if decoder.try_begin_native_key() else decoder.read_name()
        elif level.is_map:
            is_wanted, key = navigation.try_read_key(decoder, step), step
        else:
            is_wanted = step is _EVERY or (type(step) is int and level.index + 1 == step)
        if may_be_short and decoder.position >= decoder.size:
            return False
        level.index, level.key = level.index + 1, key
        level.has_matched = level.has_matched or (is_wanted and step is not _EVERY)
        self.is_at_value, self.is_wanted = True, is_wanted
        return True

    def _enter(self, may_be_short: bool) -> bool:
        decoder, level = self.decoder, self.levels[self.opened]
        start = None if call_state.graph_of(decoder) is None else decoder.mark()
        if start is not None:
            definitions.enter(decoder)
        is_map = navigation.is_map_for(decoder, level.step) and decoder.try_read_start_map()
        if not (is_map or decoder.try_read_start_vector()):
            if start is not None:
                decoder.rewind(start)
            return self._skip(may_be_short)
        if may_be_short and decoder.position >= decoder.size:
            return False
        level.is_map, level.has_matched, level.index, level.start = is_map, False, -1, start
        self.opened += 1
        self.is_at_value = False
        return True

    def _leave(self, level: Level) -> int:
        if level.start is not None:
            self.decoder.rewind(level.start)
            self.decoder.skip()
        elif level.is_map:
            self.decoder.read_end_map()
        else:
            self.decoder.read_end_vector()
        self.opened -= 1
        return self.pass_value()

    def _skip(self, may_be_short: bool) -> bool:
        self.decoder.skip()
        if may_be_short and self.decoder.position >= self.decoder.size:
            return False
        self.pass_value()
        return True

    def pass_value(self) -> int:
        """Notes that the value that was next has been consumed."""
        self.is_at_value, self.is_over = False, self.opened == 0
        return 0

    def read_next(self, codec: coding.Codec) -> Any:
        if not (self.is_at_match() or self.advance()):
            return _UNSETTLED
        value = records.RecordReader.read_next(self, codec)
        return value if value is _UNSETTLED else self.settle(value)

    def settle(self, value: Any) -> Any:
        self.pass_value()
        return value

    def steps_to(self, number: int) -> tuple[Any, ...]:
        steps = []
        for level in self.levels[: self.opened - (not self.is_at_value)] if self.opened else ():
            steps.append(errors.as_step(level.key) if level.is_map else level.index)
        return tuple(steps)


class EntryReader(MatchReader):
    """Its records are the entries of the map that is next. `keys` reads a key, unless that is None and they are str."""

    def __init__(self, decoder: decoding.Decoder, largest: int, has_everything: bool, keys: Any) -> None:
        super().__init__(decoder, largest, has_everything, (_EVERY,))
        self.keys = keys
        self.key: Any = None
        # Raised as the fault of the entry, once its value can be passed.
        self.key_fault: Exception | None = None

    def move(self, may_be_short: bool) -> bool:
        has_moved = MatchReader.move(self, may_be_short)
        if has_moved and self.is_at_match():
            self._take_key(self.levels[0])
        return has_moved

    def _take_key(self, level: Level) -> int:
        self.key, self.key_fault = level.key, None
        if self.keys is None and type(level.key) is str:
            return 0
        decoder = self.decoder
        self.start.put(decoder)
        self.key_start.go_back(decoder)
        try:
            self.key = decoder.read_name() if self.keys is None else self.keys.read_key(decoder)
        except errors.SerializationError as error:
            self.key_fault = error
        return self.start.go_back(decoder)

    def read(self, codec: coding.Codec) -> Any:
        if self.key_fault is not None:
            raise self.key_fault
        return records.RecordReader.read(self, codec)

    def settle(self, value: Any) -> Any:
        self.pass_value()
        return value if value is _UNSETTLED else (self.key, value)
