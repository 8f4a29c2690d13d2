"""Classes whose members are not attributes in a map: positional objects, named tuples and TypedDicts."""

from __future__ import annotations

from shapeshift._core import errors, plans
from shapeshift._core.codecs import objects
from shapeshift._core.codecs.containers import plain_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core import decoder as decoding
    from shapeshift._core import encoder as encoding
    from shapeshift._core.codecs.unknown import UnknownMembers
    from shapeshift._core.members import MemberTable

_ABSENT = plans.ABSENT


class PositionalCodec(objects.ObjectCodec):
    """Members as a vector. `by_position` has each position's member index, or -1 for a retired key."""

    by_position: tuple[int, ...]
    allows_longer: bool

    def read(self, decoder: decoding.Decoder) -> Any:
        return self.read_tagged(decoder, None)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return self.write_tagged(encoder, value, None, None)

    def read_members(self, decoder: decoding.Decoder, tag_name: str | None) -> int:
        decoder.check_stack()
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(f"{self.label} as a vector")
        base = decoder.reserve(self.table.count)
        position = 0
        step = -1
        try:
            while not decoder.try_read_end_vector():
                decoder.check_count(position + 1)
                step = position
                index = self.by_position[position] if position < len(self.by_position) else -1
                if index >= 0:
                    decoder.fill(base + index, self.table.read(index, decoder))
                else:
                    decoder.skip_unwanted()
                    if position >= len(self.by_position) and not self.allows_longer:
                        raise errors.SerializationError(f"{self.label} has only {len(self.by_position)} elements")
                step = -1
                position += 1
        finally:
            if step >= 0:
                errors.note_step(step)
        if position < len(self.by_position):
            self.fill_missing(decoder, base)
        return base

    def write_members(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        count = len(self.by_position)
        chosen = None if self.writes_simply else self.choose_members(value)
        # Only the tail can be left out. A member before it is written even if it is at its default.
        while (
            chosen is not None
            and count
            and (self.by_position[count - 1] < 0 or chosen[self.by_position[count - 1]] is _ABSENT)
        ):
            count -= 1
        encoder.check_count(count)
        encoder.write_start_vector(count)
        step = -1
        try:
            for position in range(count):
                step = position
                index = self.by_position[position]
                if index < 0:
                    encoder.write_null()
                elif chosen is None or chosen[index] is _ABSENT:
                    self.table.write(index, encoder, self.table.get(index, value))
                else:
                    self.table.write(index, encoder, chosen[index])
            step = -1
        finally:
            if step >= 0:
                errors.note_step(step, value)
        return encoder.write_end_vector()


class TypedDictCodec(objects.ObjectCodec):
    """A dict with a type for each key."""

    def complete(self, plan: plans.ObjectPlan, table: MemberTable, unknown: UnknownMembers) -> None:
        objects.ObjectCodec.complete(self, plan, table, unknown)
        self.writes_simply = False

    def allocate(self, decoder: decoding.Decoder) -> Any:
        return decoder.define({})

    def build(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        entries = {} if instance is None else instance
        for member, value in self.take_values(decoder, base).items():
            if member.take is None:
                entries[member.attribute] = value
            else:
                decoder.resume_collection()
                self.plan.with_extras(entries, value)
        return entries

    def stand_in(self, encoder: encoding.Encoder, value: Any) -> Any:
        return plain_copy(encoder, value, dict, self.label)

    def choose_members(self, value: Any) -> list[Any]:
        chosen = []
        found = 0
        for member in self.plan.members:
            item = value.get(member.attribute, _ABSENT)
            if item is not _ABSENT:
                found += 1
            elif member.filler is plans.REQUIRED:
                raise plans.missing_member(self.label, member.attribute)
            chosen.append(_ABSENT if member.omit is not None and item is not _ABSENT and member.omit(item) else item)
        if found != len(value) and (self.plan.collector is None or self.plan.collector.take is None):
            for key in value:
                if key not in self.plan.accounted_for:
                    raise errors.SerializationError(f"{self.label} has no such key", [errors.as_step(key)])
        return chosen
