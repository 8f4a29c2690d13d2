"""Instances of classes: as maps of members, as vectors of them, and TypedDicts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, failures, tokens, user_code
from shapeshift._core.codecs import plans
from shapeshift._core.codecs.collections import plain_copy
from shapeshift._core.codecs.unknown_members import UnknownMembers
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding

_Factory = plans.Factory
_REQUIRED = plans.REQUIRED
_ABSENT = plans.ABSENT


class ClassCodec(codec.Codec):
    """One class. It is made before its members' codecs, which may lead back to it, and completed after.

    Members are read into places on the decoder's stack, and the instance is made only when all are there. An
    empty place is a missing member, and a filled one reveals a duplicate.
    """

    explain_subclass: Callable[[type], str] | None

    def __init__(self, cls: type, label: str) -> None:
        super().__init__(label)
        self.cls = cls
        self.explain_subclass = None
        self.table = members.MemberTable(cls, (), (), (), ())
        self.allowed: members.MemberTable | None = None

    def complete(self, plan: plans.ClassPlan, table: members.MemberTable, unknown: UnknownMembers) -> None:
        """Gives the codec its members."""
        self.plan = plan
        self.table = table
        self.unknown = unknown
        self.other_input = plan.other_input
        self.indexes = {
            name: index for index, member in enumerate(plan.members) for name in (member.name, *member.aliases)
        }
        self.fillers = tuple([member.filler for member in plan.members])
        self.collects = plan.catch_all is not None
        self.skips_unknown = not (plan.refuse_unknown or self.collects or plan.tracked)
        self.is_bare = plan.direct and not (plan.post_init or plan.after_read or hasattr(self.cls, "__del__"))
        self.builds_simply = self.is_bare and not plan.tracked
        conditional = any(member.omit or member.take or not member.written for member in plan.members)
        callbacks = plan.before_write or plan.after_write
        if plan.state is not None:
            names = sorted(plan.state.allowed)
            self.allowed = members.MemberTable(self.cls, names, names, [None] * len(names), [self] * len(names))
            self.has_other_slots = bool(plan.state.other_slots)
        self.writes_simply = table.is_encoded and not (conditional or callbacks or plan.catch_all or plan.unwritable)

    def read(self, decoder: decoding.Decoder) -> Any:
        if not self.builds_simply:
            return self.read_tagged(decoder, None)
        base = self._read_members(decoder, None)
        return self.table.instantiate(decoder, base)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not self.cls or not self.writes_simply:
            return self.write_tagged(encoder, value, None, None)
        table = self.table
        table.follow_class()
        if self.allowed is not None:
            self._check_state(value)
        encoder.check_count(table.count)
        encoder.write_start_map(table.count)
        step = -1
        try:
            for index in range(table.count):
                step = index
                encoder.put_name(table, index)
                self._write_member(table, index, encoder, table.get(index, value))
            step = -1
        finally:
            if step >= 0:
                errors.note_step(table.names[step], value)
        return encoder.write_end_map()

    def _read_member(self, table: members.MemberTable, index: int, decoder: decoding.Decoder) -> Any:
        if table.kinds_at(index):
            return decoder.read_plain(table.kinds_at(index))
        member = table.codec_at(index)
        return member.read(decoder)

    def _write_member(self, table: members.MemberTable, index: int, encoder: encoding.Encoder, value: Any) -> int:
        if not (table.scalars_at(index) and encoder.try_write_scalar(value, table.scalars_at(index))):
            member = table.codec_at(index)
            member.write(encoder, value)
        return 0

    # Reading

    def read_tagged(self, decoder: decoding.Decoder, tag_name: str | None) -> Any:
        """Reads an instance by the whole plan. A member named `tag_name` is passed over."""
        if self.other_input is not None and decoder.next_token() != tokens.Token.START_MAP:
            data = self.other_input.read(decoder)
            decoder.resume_collection()
            return self.plan.build(data)  # type: ignore[misc]
        instance = self.allocate(decoder) if decoder.defining else None
        return self.build(decoder, self.read_members(decoder, tag_name), instance)

    def allocate(self, decoder: decoding.Decoder) -> Any:
        """A blank instance for references to lead to while its members are read, if the class allows one."""
        if not self.plan.allocates:
            decoder.defining = 0
            return None
        return decoder.define(self.table.blank() if self.is_bare else self.plan.allocate())

    def read_members(self, decoder: decoding.Decoder, tag_name: str | None) -> int:
        """Reads the members onto the stack and gives their base."""
        return self._read_members(decoder, tag_name)

    def _read_members(self, decoder: decoding.Decoder, tag_name: str | None) -> int:
        decoder.check_stack()
        if not decoder.try_read_start_map():
            raise decoder.mismatch(self.label)
        table = self.table
        missing = table.count
        base = decoder.reserve(table.count)
        expected = others = 0
        step = -1
        try:
            while True:
                # Members nearly always arrive in declared order, and then a name costs one comparison.
                if expected < table.count and decoder.try_read_member(table, expected):
                    index = expected
                elif decoder.try_read_end_map():
                    break
                else:
                    index = self._read_other_entry(decoder, tag_name)
                    if index < 0:
                        others += 1
                        decoder.check_count(others)
                        continue
                if decoder.is_filled(base + index):
                    raise failures.duplicate_key(table.names[index])
                step = index
                decoder.fill(base + index, self._read_member(table, index, decoder))
                step = -1
                expected = index + 1
                missing -= 1
        finally:
            if step >= 0:
                errors.note_step(table.names[step])
        decoder.check_count(table.count - missing + others)
        if others:
            decoder.check_distinct(base + table.count, 2 if self.collects else 1)
            if not self.collects:
                decoder.drop(base + table.count)
        if missing:
            self.fill_missing(decoder, base)
        return base

    def _read_other_entry(self, decoder: decoding.Decoder, tag_name: str | None) -> int:
        """Reads a name and gives its member's index. For any other name it deals with the value too, and gives -1.

        Other names go on the stack, to be checked for duplicates. If they are collected, so do their values.
        """
        name = decoder.read_name()
        index = self.indexes.get(name)
        if index is not None:
            return index
        decoder.push(name)
        skipped = False
        try:
            if self.skips_unknown and not name.startswith("$"):
                decoder.skip()
            else:
                decoder.resume_collection()
                value = self.unknown.read(decoder, name, name == tag_name)
                if self.collects:
                    decoder.push(value)
            skipped = True
        finally:
            if not skipped:
                errors.note_step(name)
        return -1

    def fill_missing(self, decoder: decoding.Decoder, base: int) -> int:
        """Gives each empty place its default."""
        for index in range(self.table.count):
            if decoder.is_filled(base + index):
                continue
            filler = self.fillers[index]
            if filler is _REQUIRED:
                decoder.resume_collection()
                raise plans.missing_member(self.label, self.table.names[index])
            if type(filler) is _Factory:
                make = filler.make
                if make is list or make is dict:
                    filler = make()
                else:
                    decoder.resume_collection()
                    filler = user_code.call(make, f"the default factory of {self.label}.{self.table.attributes[index]}")
            decoder.fill(base + index, filler)
        return 0

    def build(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        """Makes an instance from the members on the stack, or finishes a blank one."""
        if self.is_bare:
            return (
                self.table.instantiate(decoder, base) if instance is None else self.table.fill(instance, decoder, base)
            )
        decoder.resume_collection()
        plan = self.plan
        if plan.direct:
            instance = (
                self.table.instantiate(decoder, base) if instance is None else self.table.fill(instance, decoder, base)
            )
            if plan.post_init and decoder.graph is None:
                user_code.call_method(instance, "__post_init__")
            elif plan.post_init:
                decoder.graph.when_whole(user_code.call_method, instance, "__post_init__")
        elif instance is not None and not plan.hand_written:
            values = self.take_values(decoder, base)
            plan.assign(instance, values)
            decoder.graph.when_whole(plan.construct, instance, values)
        else:
            if instance is None and plan.before_read:
                instance = plan.allocate()
            instance = plan.construct(instance, self.take_values(decoder, base))
        if plan.after_read and decoder.graph is None:
            user_code.call_method(instance, "__after_deserialize__")
        elif plan.after_read:
            decoder.graph.at_end(user_code.call_method, instance, "__after_deserialize__")
        return instance

    def take_values(self, decoder: decoding.Decoder, base: int) -> dict[plans.MemberPlan, Any]:
        """Moves the members that are present from the stack into a dict."""
        values: dict[Any, Any] = {}
        declared = self.plan.members
        for index in range(self.table.count):
            if decoder.held(base + index) is not _ABSENT:
                values[declared[index]] = decoder.held(base + index)
        if self.collects:
            values[self.plan.catch_all] = self.unknown.collected(decoder.gather_dict(base + self.table.count, {}))
        decoder.drop(base)
        return values

    # Writing

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        """Writes an instance by the whole plan, after a tag member if `tag_name` is given."""
        if type(value) is not self.cls:
            value = self.stand_in(encoder, value)
        encoder.check_stack()
        self.table.follow_class()
        plan = self.plan
        if not self.writes_simply and plan.unwritable:
            raise errors.SerializationError(plan.unwritable)
        if not self.writes_simply and plan.before_write:
            user_code.call_method(value, "__before_serialize__")
        if self.allowed is not None:
            self._check_state(value)
        self.write_members(encoder, value, tag_name, tag)
        if not self.writes_simply and plan.after_write:
            user_code.call_method(value, "__after_serialize__")
        return 0

    def _check_state(self, value: Any) -> int:
        assert self.allowed is not None
        if not self.has_other_slots and self.allowed.has_all_attributes_of(value):
            return 0
        state = self.plan.state
        assert state is not None
        others = [name for name in state.other_slots if hasattr(value, name)]
        for name in vars(value) if self.cls.__dictoffset__ else ():
            if name not in state.allowed and not (type(name) is str and name[:2] == "__" == name[-2:]):
                others.append(name)
        if others:
            raise state.refusal(others)
        return 0

    def member_value(self, index: int, value: Any) -> Any:
        """One member of an instance."""
        take = self.plan.members[index].take
        return self.table.get(index, value) if take is None else take(value)

    def choose_members(self, value: Any) -> list[Any]:
        """Each member's value, or ABSENT for one that is left out."""
        chosen = []
        step = -1
        try:
            for index in range(self.table.count):
                step = index
                member = self.plan.members[index]
                item = self.member_value(index, value) if member.written else _ABSENT
                chosen.append(_ABSENT if item is _ABSENT or (member.omit is not None and member.omit(item)) else item)
            step = -1
        finally:
            if step >= 0:
                errors.note_step(self.table.names[step])
        return chosen

    def write_members(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        """Writes the map."""
        chosen = None if self.writes_simply else self.choose_members(value)
        extras = None
        count = self.table.count + (tag_name is not None)
        if self.collects:
            extras = self.unknown.to_write(value, tag_name, tag)
            count += len(extras)
        for item in chosen or ():
            count -= item is _ABSENT
        encoder.check_count(count)
        encoder.write_start_map(count)
        if tag_name is not None:
            encoder.write_name(tag_name)
            encoder.try_write_scalar(tag, tokens.Kind.SCALAR)
        step = -1
        try:
            for index in range(self.table.count):
                step = index
                item = self.table.get(index, value) if chosen is None else chosen[index]
                if item is _ABSENT:
                    continue
                if self.table.is_encoded:
                    encoder.put_name(self.table, index)
                else:
                    encoder.write_name(self.table.names[index])
                self._write_member(self.table, index, encoder, item)
            step = -1
        finally:
            if step >= 0:
                errors.note_step(self.table.names[step], value)
        if extras:
            self.unknown.write(encoder, extras)
        return encoder.write_end_map()

    def stand_in(self, encoder: encoding.Encoder, value: Any) -> Any:
        """What is written for a value that is not exactly of this class."""
        if self.plan.also_takes is not None and self.plan.also_takes(type(value)):
            return value
        if self.explain_subclass is not None and self.cls in type(value).__mro__:
            raise errors.SerializationError(self.explain_subclass(type(value)))
        raise failures.wrong_type(self.label, value)


class PositionalCodec(ClassCodec):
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
                    decoder.fill(base + index, self._read_member(self.table, index, decoder))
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
                    self._write_member(self.table, index, encoder, self.table.get(index, value))
                else:
                    self._write_member(self.table, index, encoder, chosen[index])
            step = -1
        finally:
            if step >= 0:
                errors.note_step(step, value)
        return encoder.write_end_vector()


class TypedDictCodec(ClassCodec):
    """A dict with a type for each key."""

    def complete(self, plan: plans.ClassPlan, table: members.MemberTable, unknown: UnknownMembers) -> None:
        ClassCodec.complete(self, plan, table, unknown)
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
        if found != len(value) and (self.plan.catch_all is None or self.plan.catch_all.take is None):
            for key in value:
                if key not in self.plan.accounted_for:
                    raise errors.SerializationError(f"{self.label} has no such key", [errors.as_step(key)])
        return chosen
