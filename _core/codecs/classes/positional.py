"""Instances of classes, as vectors of their members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import definitions
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import classes
from shapeshift._core.codecs.collections import sequences
from shapeshift._core.wire import decoder as decoding, encoder as encoding

_ABSENT = member_plans.ABSENT


class PositionalCodec(classes.ClassCodec):
    """A NamedTuple, or a class that is marked as positional."""

    def place(self, by_position: Sequence[int], allows_longer: bool) -> None:
        """Last of all: sets each position's member index, or -1 for a retired key."""
        self.by_position = tuple(by_position)
        self.allows_longer = allows_longer
        self.is_in_order = self.by_position == tuple(range(len(by_position)))
        self.is_tuple = issubclass(self.cls, tuple)
        self.writes_all = self.every is not None and self.is_in_order and self.guard is None
        self.every = None

    def read(self, decoder: decoding.Decoder) -> Any:
        if decoder.call is None:
            return self.maker.make(decoder, self.read_members(decoder, None), None)
        return self.read_tagged(decoder, None)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not self.cls or not self.writes_all:
            return self.write_tagged(encoder, value, None, None)
        table = self.table
        table.follow_class()
        if self.is_tuple and len(value) == table.count:
            return sequences.write_tuple(encoder, table, value)
        encoder.check_count(table.count)
        encoder.write_start_vector(table.count)
        step = -1
        try:
            for index in range(table.count):
                step = index
                self.write_member(table, index, encoder, table.get(index, value))
            step = -1
        finally:
            if step >= 0:
                errors.note_step(step, value)
        return encoder.write_end_vector()

    def _index_at(self, position: int) -> int:
        if position >= len(self.by_position):
            return -1
        if self.is_in_order:
            return position
        return self.by_position[position]

    def read_members(self, decoder: decoding.Decoder, tag_name: str | None) -> int:
        decoder.check_stack()
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(f"{self.label} as a vector")
        base = decoder.top
        position = decoder.push_scalars(self.table, 0, self.table.count) if self.is_in_order else 0
        decoder.check_count(position)
        decoder.reserve(self.table.count - position)
        step = -1
        try:
            while not decoder.try_read_end_vector():
                decoder.check_count(position + 1)
                step = position
                index = self._index_at(position)
                if index >= 0:
                    decoder.fill(base + index, self.read_member(self.table, index, decoder))
                else:
                    definitions.skip_unwanted(decoder)
                    if position >= len(self.by_position) and not self.allows_longer:
                        raise errors.SerializationError(
                            f"{self.label} has only {len(self.by_position)} elements", code="unknown"
                        )
                step = -1
                position += 1
        finally:
            if step >= 0:
                errors.note_step(step)
        if position < len(self.by_position) and not self.table.fill_constants(decoder, base):
            self.fill_missing(decoder, base, None)
        return base

    def write_chosen(self, encoder: encoding.Encoder, value: Any, chosen: list[Any], tag_name: Any, tag: Any) -> int:
        count = len(self.by_position)
        # Only the tail can be left out. A member before it is written even if it is at its default.
        while count and (self._index_at(count - 1) < 0 or chosen[self._index_at(count - 1)] is _ABSENT):
            count -= 1
        encoder.check_count(count)
        encoder.write_start_vector(count)
        step = -1
        try:
            for position in range(count):
                step = position
                index = self._index_at(position)
                if index < 0:
                    encoder.write_null()
                elif chosen[index] is _ABSENT:
                    self.write_member(self.table, index, encoder, self.table.get(index, value))
                else:
                    self.write_member(self.table, index, encoder, chosen[index])
            step = -1
        finally:
            if step >= 0:
                errors.note_step(step, value)
        return encoder.write_end_vector()
