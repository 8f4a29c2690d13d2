"""Dicts with a type for each key."""

from __future__ import annotations

from shapeshift._core import errors, messages
from shapeshift._core.call import call_state
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import classes, plans
from shapeshift._core.codecs.collections.sequences import plain_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.codecs.classes.unknown_members import UnknownMembers
    from shapeshift._core.primitives import members
    from shapeshift._core.wire import codec
    from shapeshift._core.wire import decoder as decoding
    from shapeshift._core.wire import encoder as encoding

_ABSENT = member_plans.ABSENT


class TypedDictCodec(classes.ClassCodec):
    """A TypedDict."""

    def complete(self, plan: plans.ClassPlan, table: members.MemberTable, unknown: UnknownMembers) -> None:
        classes.ClassCodec.complete(self, plan, table, unknown)
        self.writes_entries = self.writes_simply and not plan.ignored and self.written_table is table
        self.writes_simply = self.writes_sparsely = False
        required = [index for index, member in enumerate(plan.members) if member.filler is member_plans.REQUIRED]
        self.last_required = max(required, default=-1)

    def children(self) -> tuple[codec.Codec, ...] | None:
        return None if self.collects else tuple([member.codec for member in self.plan.members])

    def read(self, decoder: decoding.Decoder) -> Any:
        return self.read_tagged(decoder, None)

    def allocate(self, decoder: decoding.Decoder) -> Any:
        return call_state.define(decoder, {})

    def build(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        if instance is None and not self.collects:
            return self.table.gather_entries(decoder, base, _ABSENT)
        entries = {} if instance is None else instance
        for member, value in self.take_values(decoder, base).items():
            if member.take is None:
                entries[member.attribute] = value
            else:
                self.plan.with_extras(entries, value)
        return entries

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return self.write_tagged(encoder, value, None, None)

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        if type(value) is dict and self.writes_entries:
            return self._write_entries(encoder, value, tag_name, tag)
        return classes.ClassCodec.write_tagged(self, encoder, value, tag_name, tag)

    def _write_entries(self, encoder: encoding.Encoder, entries: dict[Any, Any], tag_name: str | None, tag: Any) -> int:
        """Takes it on trust that every key is a member, and finds out by counting them."""
        table = self.table
        count = len(entries)
        self.start_map(encoder, count, tag_name, tag)
        found = 0
        step = -1
        try:
            for index in range(table.count):
                if found == count and index > self.last_required:
                    break
                item = table.entry(index, entries, found, _ABSENT)
                if item is _ABSENT:
                    member = table.plan_at(index)
                    if index <= self.last_required and member.filler is member_plans.REQUIRED:
                        raise member_plans.missing_member(self.label, member.attribute)
                    continue
                found += 1
                step = index
                encoder.put_member_name(table, index)
                self.write_member(table, index, encoder, item)
                step = -1
        finally:
            if step >= 0:
                errors.note_step(table.names[step], entries)
        if found != count or len(entries) != count:
            self._refuse_other_keys(entries)
            raise messages.changed_while_written(entries)
        return encoder.write_end_map()

    def stand_in(self, encoder: encoding.Encoder, value: Any) -> Any:
        return plain_copy(encoder, value, dict, self.label)

    def choose_members(self, value: Any) -> list[Any]:
        chosen = []
        found = 0
        for member in self.plan.members:
            item = value.get(member.attribute, _ABSENT)
            if item is not _ABSENT:
                found += 1
            elif member.filler is member_plans.REQUIRED:
                raise member_plans.missing_member(self.label, member.attribute)
            is_omitted = item is not _ABSENT and member.omit is not None and member.omit.applies(item)
            chosen.append(_ABSENT if is_omitted else item)
        if found != len(value) and (self.plan.catch_all is None or self.plan.catch_all.take is None):
            self._refuse_other_keys(value)
        return chosen

    def _refuse_other_keys(self, entries: Any) -> int:
        for key in entries:
            if key not in self.plan.accounted_for:
                raise errors.SerializationError(f"{self.label} has no such key", [errors.as_step(key)], code="unknown")
        return 0


def undeclared_entries(declared: frozenset[str], entries: dict[str, Any]) -> dict[str, Any]:
    """The extra items of a TypedDict that allows them."""
    return {key: item for key, item in entries.items() if key not in declared}
