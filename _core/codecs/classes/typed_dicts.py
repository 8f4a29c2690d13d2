"""Dicts with a type for each key."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import classes, plans, writing
from shapeshift._core.codecs.collections.sequences import plain_copy
from shapeshift._core.primitives import members
from shapeshift._core.wire import encoder as encoding

_ABSENT = member_plans.ABSENT


class EntrySelection(writing.Selection):
    """Which of a dict's entries are written."""

    def __init__(self, table: members.MemberTable, label: str, plan: plans.ClassPlan) -> None:
        super().__init__(table)
        self.label = label
        self.plan = plan

    def item_of(self, index: int, value: Any) -> Any:
        member: member_plans.MemberPlan = self.table.plan_at(index)
        if member.take is not None and member.written:
            return member.take(value)
        return value.get(member.attribute, _ABSENT) if member.written else _ABSENT

    def choose(self, value: Any) -> list[Any]:
        found = 0
        for member in self.table.plans:
            if member.attribute in value:
                found += 1
            elif member.filler is member_plans.REQUIRED:
                raise member_plans.missing_member(self.label, member.attribute)
        has_extras = self.plan.catch_all is not None and self.plan.catch_all.take is not None
        if found != len(value) and not (has_extras or self.plan.cuts):
            _refuse_other_keys(self.label, self.plan, value)
        return writing.Selection.choose(self, value)


def _refuse_other_keys(label: str, plan: plans.ClassPlan, entries: Any) -> None:
    for key in entries:
        if key not in plan.accounted_for:
            raise errors.SerializationError(f"{label} has no such key", [errors.as_step(key)], code="unknown")


class TypedDictCodec(classes.ClassCodec):
    """A TypedDict."""

    def complete_writing(self, *parts: Any) -> None:
        classes.ClassCodec.complete_writing(self, *parts)
        self.writes_entries = self.every is self.table and not self.plan.ignored
        self.every, self.cuts = None, self.plan.cuts
        required = [index for index, member in enumerate(self.plan.members) if member.filler is member_plans.REQUIRED]
        self.last_required = max(required, default=-1)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return TypedDictCodec.write_tagged(self, encoder, value, None, None)

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        if type(value) is dict and self.writes_entries and (not self.cuts or value.keys() <= self.plan.accounted_for):
            return self._write_entries(encoder, value, tag_name, tag)
        return classes.ClassCodec.write_tagged(self, encoder, value, tag_name, tag)

    def _write_entries(self, encoder: encoding.Encoder, entries: dict[Any, Any], tag_name: str | None, tag: Any) -> int:
        """Takes it on trust that every key is a member, and finds out by counting them."""
        table = self.table
        count = len(entries)
        index: int = 0
        # A dict that has as many keys as there are members has them all, or will be refused.
        is_full: bool = count == table.count and tag_name is None
        if is_full:
            encoder.check_count(count)
            index = encoder.begin_members(table, entries)
            if index == count:
                return 0
        else:
            self.start_map(encoder, count, tag_name, tag)
        found: int = index
        step = -1
        try:
            while index < table.count and (found < count or index <= self.last_required):
                item = table.entry(index, entries, found, _ABSENT)
                if item is not _ABSENT:
                    found += 1
                    step = index
                    if not is_full:
                        encoder.put_member_name(table, index)
                    self.write_member(table, index, encoder, item)
                    step = -1
                elif index <= self.last_required:
                    member: member_plans.MemberPlan = table.plan_at(index)
                    if member.filler is member_plans.REQUIRED:
                        raise member_plans.missing_member(self.label, member.attribute)
                index += 1
                is_full = is_full and found == index
                if is_full and index < count:
                    index = encoder.write_scalar_members(table, entries, index)
                    found = index
        finally:
            if step >= 0:
                errors.note_step(table.names[step], entries)
        if found != count or len(entries) != count:
            _refuse_other_keys(self.label, self.plan, entries)
            raise messages.changed_while_written(entries)
        return encoder.write_end_map()

    def stand_in(self, encoder: encoding.Encoder, value: Any) -> Any:
        return plain_copy(encoder, value, dict, self.label)


def undeclared_entries(declared: frozenset[str], entries: dict[str, Any]) -> dict[str, Any]:
    """The extra items of a TypedDict that allows them."""
    return {key: item for key, item in entries.items() if key not in declared}
