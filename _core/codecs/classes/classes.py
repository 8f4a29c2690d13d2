"""Instances of classes, as maps of their members."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.call import call_state, faults
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import makers, plans, unknown_members, writing
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding

_REQUIRED = member_plans.REQUIRED
_ABSENT = member_plans.ABSENT


class ClassCodec(codec.Codec):
    """One class. It is made before its members' codecs, which may lead back to it, and completed after.

    Members are read into places on the decoder's stack, and the instance is made only when all are there. An
    empty place is a missing member, and a filled one reveals a duplicate. The mapping gives it its parts: a `maker`,
    a `selection`, and if the class needs them a `guard`, `callbacks`, and a codec for `other_input` than a map.
    """

    explain_subclass: Callable[[type], str] | None

    def __init__(self, cls: type[Any], label: str, plan: plans.ClassPlan) -> None:
        super().__init__(label)
        self.cls = cls
        self.plan = plan
        self.explain_subclass = None
        self.table = member_plans.bare_table(cls, ())
        self.maker: Any = None

    def complete_reading(
        self, unknown: unknown_members.UnknownMembers, maker: makers.Maker, other_input: codec.Codec | None
    ) -> None:
        """Gives the codec its members, which are those of the maker."""
        self.table, self.indexes = maker.table, maker.table.indexes
        self.unknown, self.maker, self.other_input = unknown, maker, other_input
        self.gathers_faults, self.writes_extras = self.plan.gathers_faults, self.unknown.are_written

    def complete_writing(
        self,
        selection: writing.Selection,
        order: tuple[int, ...],
        every: members.MemberTable | None,
        guard: writing.Guard | None,
        callbacks: writing.WritingCallbacks | None,
    ) -> None:
        """`order` has the members' indexes as they are written. `every` has them so, if all are always written."""
        self.selection, self.order, self.every = selection, order, every
        self.guard, self.callbacks = guard, callbacks

    def children(self) -> tuple[codec.Codec, ...] | None:
        return None if self.plan.runs_code else tuple([member.codec for member in self.plan.members])

    def read(self, decoder: decoding.Decoder) -> Any:
        # This has no frames between it and the members, which pure mode needs for a graph of 100 levels.
        instance = None
        if decoder.call is not None:
            call: call_state.CallState = decoder.call
            if self.gathers_faults or self.other_input is not None:
                return self.read_tagged(decoder, None)
            instance = self.maker.begin(decoder) if call.defining else None
        if not decoder.try_read_start_map():
            return self.read_tagged(decoder, None)
        base = decoder.reserve(self.table.count)
        self.read_entries(decoder, base, -1, None, None)
        if instance is None and type(self.maker) is makers.Filler:
            return self.table.instantiate(decoder, base)
        return self.maker.make(decoder, base, instance)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.cls and self.every is not None:
            return self._write_all(encoder, value, None, None)
        return self.write_tagged(encoder, value, None, None)

    def read_member(self, table: members.MemberTable, index: int, decoder: decoding.Decoder) -> Any:
        """One member's value."""
        if table.kinds_at(index):
            return decoder.read_plain(table.kinds_at(index))
        member: member_plans.MemberPlan = table.plan_at(index)
        return member.codec.read(decoder)

    def write_member(self, table: members.MemberTable, index: int, encoder: encoding.Encoder, value: Any) -> int:
        """The same."""
        if not (table.scalars_at(index) and encoder.try_write_scalar(value, table.scalars_at(index))):
            member: member_plans.MemberPlan = table.plan_at(index)
            member.codec.write(encoder, value)
        return 0

    # Reading

    def read_tagged(self, decoder: decoding.Decoder, tag_name: str | None) -> Any:
        """Reads an instance in any form. A member named `tag_name` is passed over."""
        if self.other_input is not None and decoder.next_token() != tokens.Token.START_MAP:
            return self.other_input.read(decoder)
        instance = self.maker.begin(decoder) if decoder.call is not None and call_state.is_defining(decoder) else None
        if not self.gathers_faults:
            return self.maker.make(decoder, self.read_members(decoder, tag_name), instance)
        base = 0
        with faults.Faults(decoder):
            base = self.read_members(decoder, tag_name)
        return self.maker.make(decoder, base, instance)

    def read_after_tag(self, decoder: decoding.Decoder, name: members.NameTable, own: int, value: Any) -> Any:
        """The same, once the map's first entry has been read. If that is a member, `own` is its index."""
        base = decoder.reserve(self.table.count)
        if own >= 0:
            decoder.fill(base + own, value)
            self.read_entries(decoder, base, own, None, None)
        else:
            self.read_entries(decoder, base, -1, None, name)
        return self.maker.make(decoder, base, None)

    def read_members(self, decoder: decoding.Decoder, tag_name: str | None) -> int:
        """Reads the members onto the stack and gives their base."""
        if not decoder.try_read_start_map():
            raise decoder.mismatch(self.label)
        base = decoder.reserve(self.table.count)
        self.read_entries(decoder, base, -1, tag_name, None)
        return base

    def read_entries(
        self, decoder: decoding.Decoder, base: int, own: int, tag_name: str | None, had: members.NameTable | None
    ) -> int:
        """Reads the rest of the open map. The member `own`, or else the one name in `had`, may have been read."""
        decoder.check_stack()
        table = self.table
        expected = 1 if own == 0 else 0
        others: int = 0 if had is None else 1
        first = decoder.passed_count
        strays = None
        is_whole = False
        step = -1
        try:
            while True:
                if expected < table.count and table.sole_kinds_at(expected):
                    index = decoder.fill_scalars(table, base, expected)
                    expected = decoder.expected
                else:
                    index = decoder.next_member(table, expected)
                if index < 0:
                    if index == tokens.Found.END:
                        break
                    if had is not None and index == tokens.Found.UNKNOWN and decoder.find_span(had) >= 0:
                        raise messages.duplicate_key(had.names[0])
                    if index == tokens.Found.OTHER:
                        name = decoder.read_name()
                    elif not self.unknown.passes_unread or decoder.span_starts_with(tokens.Reserved.MARK):
                        name = decoder.span_text()
                    else:
                        others += 1
                        decoder.check_count(others)
                        decoder.note_span()
                        step = tokens.Found.UNKNOWN
                        decoder.skip()
                        step = -1
                        continue
                    index = self._read_other_entry(decoder, name, tag_name, had is not None and name == had.names[0])
                    if index < 0:
                        others += 1
                        decoder.check_count(others)
                        continue
                if decoder.is_filled(base + index):
                    raise messages.duplicate_key(table.names[index])
                step = index
                decoder.fill(base + index, self.read_member(table, index, decoder))
                step = -1
                expected = index + 1
            if table.count + others > decoder.max_collection_length:
                for index in range(table.count):
                    others += decoder.is_filled(base + index)
                decoder.check_count(others)
            is_whole = table.fill_constants(decoder, base)
            if others and not is_whole:
                strays = self._strays(decoder, base, first)
            if others and (decoder.top > base + table.count or not decoder.passed_differ(first)):
                decoder.push_passed(first)
                decoder.check_distinct(base + table.count, 2 if self.unknown.collects else 1)
                if not self.unknown.collects:
                    decoder.drop(base + table.count)
        finally:
            if step >= 0:
                errors.note_step(table.names[step])
            elif step == tokens.Found.UNKNOWN:
                decoder.push_passed(decoder.passed_count - 1)
                errors.note_step(decoder.held(decoder.top - 1))
            decoder.passed_count = first
        return 0 if is_whole else self.fill_missing(decoder, base, strays)

    def _strays(self, decoder: decoding.Decoder, base: int, first: int) -> Any:
        """If a required member is missing: the other names of the map, one of which may be a misspelling of it."""
        for index in range(self.table.count):
            member: member_plans.MemberPlan = self.table.plan_at(index)
            if member.filler is _REQUIRED and not decoder.is_filled(base + index):
                top = decoder.top
                names = [
                    decoder.held(at) for at in range(base + self.table.count, top, 2 if self.unknown.collects else 1)
                ]
                decoder.push_passed(first)
                names += [decoder.held(at) for at in range(top, decoder.top)]
                decoder.drop(top)
                return names
        return None

    def _read_other_entry(self, decoder: decoding.Decoder, name: str, tag_name: str | None, has_had_tag: bool) -> int:
        """Gives the index of a name's member. For any other name it deals with the value too, and gives -1.

        Other names go on the stack, to be checked for duplicates. If they are collected, so do their values.
        """
        if has_had_tag:
            raise messages.duplicate_key(name)
        index = self.indexes.get(name)
        if index is not None:
            return index
        decoder.push(name)
        skipped = False
        try:
            if self.unknown.passes_unread and not name.startswith("$"):
                decoder.skip()
            else:
                value = self.unknown.read(decoder, name, name == tag_name)
                if self.unknown.collects:
                    decoder.push(value)
            skipped = True
        finally:
            if not skipped:
                errors.note_step(name)
        return -1

    def fill_missing(self, decoder: decoding.Decoder, base: int, strays: Any) -> int:
        """After `fill_constants`: gives each empty place what its factory makes."""
        for index in range(self.table.count):
            if decoder.is_filled(base + index):
                continue
            member: member_plans.MemberPlan = self.table.plan_at(index)
            if member.filler is _REQUIRED:
                if not self.gathers_faults:
                    raise member_plans.missing_member(self.label, member.name, strays)
                decoder.call.faults.add(member_plans.missing_member(self.label, member.name, strays), None)
                decoder.fill(base + index, _ABSENT)
                continue
            factory: member_plans.Factory = member.filler
            if factory.is_built_in:
                decoder.fill(base + index, [] if factory.make is list else factory.make())
                continue
            try:
                decoder.fill(base + index, factory.make())
            except Exception as error:
                messages.raise_from_user_code(error, f"the default factory of {self.label}.{member.attribute}")
        return 0

    # Writing

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        """Writes an instance with all its steps, after a tag member if `tag_name` is given."""
        if type(value) is self.cls and self.every is not None:
            return self._write_all(encoder, value, tag_name, tag)
        value = self.prepare(encoder, value)
        bits = self.selection.bits(value)
        if bits >= 0:
            self._write_some(encoder, value, bits, tag_name, tag)
        else:
            self.write_chosen(encoder, value, self.selection.choose(value), tag_name, tag)
        return 0 if self.callbacks is None else self.callbacks.end(encoder)

    def prepare(self, encoder: encoding.Encoder, value: Any) -> Any:
        """Does all that comes before taking an instance's members. Gives what they are to be taken from."""
        if type(value) is not self.cls:
            value = self.stand_in(encoder, value)
        encoder.check_stack()
        self.table.follow_class()
        if self.callbacks is not None:
            self.callbacks.begin(encoder, value)
        if self.guard is not None:
            self.guard.check(value)
        return value

    def start_map(self, encoder: encoding.Encoder, count: int, tag_name: Any, tag: Any) -> int:
        """Opens a map for this many members, and writes the tag if there is one."""
        count += tag_name is not None
        encoder.check_count(count)
        encoder.write_start_map(count)
        if tag_name is not None:
            encoder.write_name(tag_name)
            encoder.try_write_scalar(tag, tokens.Kind.SCALAR)
        return 0

    def _write_all(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        table: Any = self.every
        table.follow_class()
        if self.guard is not None:
            self.guard.check(value)
        if self.writes_extras:
            return self._write_with_extras(encoder, value, tag_name, tag)
        if tag_name is None:
            encoder.check_count(table.count)
            index = encoder.begin_members(table, value)
            if index == table.count:
                return 0
        else:
            self.start_map(encoder, table.count, tag_name, tag)
            index = encoder.write_scalar_members(table, value, 0)
        self._write_rest(table, encoder, value, index)
        return encoder.write_end_map()

    def _write_with_extras(self, encoder: encoding.Encoder, value: Any, tag_name: Any, tag: Any) -> int:
        table: Any = self.every
        extras: dict[str, Any] | None = self.unknown.to_write(value, tag_name, tag)
        self.start_map(encoder, table.count if extras is None else table.count + len(extras), tag_name, tag)
        self._write_rest(table, encoder, value, encoder.write_scalar_members(table, value, 0))
        if extras is not None:
            for name in extras:
                self.unknown.write(encoder, name, extras)
        return encoder.write_end_map()

    def _write_rest(self, table: members.MemberTable, encoder: encoding.Encoder, value: Any, index: int) -> int:
        """From a member whose name has been written."""
        step = -1
        try:
            while index < table.count:
                step = index
                self.write_member(table, index, encoder, table.get(index, value))
                step, index = -1, index + 1
                if index < table.count and (table.scalars_at(index) or table.kinds_at(index)):
                    index = encoder.write_scalar_members(table, value, index)
                elif index < table.count:
                    encoder.put_member_name(table, index)
        finally:
            if step >= 0:
                errors.note_step(table.names[step], value)
        return 0

    def _write_some(self, encoder: encoding.Encoder, value: Any, bits: int, tag_name: str | None, tag: Any) -> int:
        table = self.table
        count, rest = 0, bits
        while rest:
            count, rest = count + 1, rest & (rest - 1)
        self.start_map(encoder, count, tag_name, tag)
        index = 0
        try:
            while bits:
                index = table.lowest(bits)
                encoder.put_member_name(table, index)
                self.write_member(table, index, encoder, table.get(index, value))
                bits &= bits - 1
        finally:
            if bits:
                errors.note_step(table.names[index], value)
        return encoder.write_end_map()

    def write_chosen(self, encoder: encoding.Encoder, value: Any, chosen: list[Any], tag_name: Any, tag: Any) -> int:
        """Writes the members, once they have been chosen."""
        extras = self.unknown.to_write(value, tag_name, tag) if self.writes_extras else None
        count = len(extras) if extras else 0
        for item in chosen:
            count += item is not _ABSENT
        self.start_map(encoder, count, tag_name, tag)
        waiting = sorted(extras, reverse=True) if extras and self.plan.sorts else None
        step = -1
        try:
            for index in self.order:
                if chosen[index] is _ABSENT:
                    continue
                while waiting and waiting[-1] < self.table.names[index] and not self.table.plan_at(index).leads:
                    self.unknown.write(encoder, waiting.pop(), extras)
                step = index
                encoder.put_member_name(self.table, index)
                self.write_member(self.table, index, encoder, chosen[index])
                step = -1
        finally:
            if step >= 0:
                errors.note_step(self.table.names[step], value)
        if extras:
            for name in extras if waiting is None else waiting[::-1]:
                self.unknown.write(encoder, name, extras)
        return encoder.write_end_map()

    def stand_in(self, encoder: encoding.Encoder, value: Any) -> Any:
        """What is written for a value that is not exactly of this class."""
        if self.plan.also_takes is not None and self.plan.also_takes(type(value)):
            return value
        if self.explain_subclass is not None and self.cls in type(value).__mro__:
            raise errors.SerializationError(self.explain_subclass(type(value)))
        raise messages.wrong_type(self.label, value)
