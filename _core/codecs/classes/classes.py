"""Instances of classes, as maps of their members."""

from __future__ import annotations

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.call import call_state, faults
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import plans
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.codecs.classes import unknown_members
    from shapeshift._core.wire import decoder as decoding
    from shapeshift._core.wire import encoder as encoding

_REQUIRED = member_plans.REQUIRED
_ABSENT = member_plans.ABSENT


def _bits(chosen: list[bool]) -> int:
    return sum([2**index for index, is_chosen in enumerate(chosen[:63]) if is_chosen])


class ClassCodec(codec.Codec):
    """One class. It is made before its members' codecs, which may lead back to it, and completed after.

    Members are read into places on the decoder's stack, and the instance is made only when all are there. An
    empty place is a missing member, and a filled one reveals a duplicate.
    """

    explain_subclass: Callable[[type], str] | None

    def __init__(self, cls: type[Any], label: str) -> None:
        super().__init__(label)
        self.cls = cls
        self.explain_subclass = None
        self.table = member_plans.bare_table(cls, ())
        self.is_complete = False
        self.allowed: members.MemberTable | None = None

    def complete(
        self, plan: plans.ClassPlan, table: members.MemberTable, unknown: unknown_members.UnknownMembers
    ) -> None:
        """Gives the codec its members."""
        self.plan, self.is_complete = plan, True
        self.table = table
        self.unknown = unknown
        self.other_input = plan.other_input
        self.indexes = table.indexes
        self.collects = plan.catch_all is not None
        self.skips_unknown = not (plan.refuse_unknown or self.collects or plan.tracked)
        runs_code = plan.post_init or plan.validators or plan.after_read or hasattr(self.cls, "__del__")
        self.is_bare = plan.direct and not runs_code
        self.reads_simply = plan.other_input is None and not plan.gathers_faults
        self.builds_simply = self.is_bare and not (plan.tracked or plan.gathers_faults)
        by_plan = plan.positional_only or plan.build or plan.blank or plan.before_read or self.collects
        self.calls_simply = not (by_plan or any(member.assigned for member in plan.members))
        if plan.state is not None:
            self.allowed = member_plans.bare_table(self.cls, sorted(plan.state.allowed))
            self.has_other_slots = bool(plan.state.other_slots)
        has_steps = plan.before_write or plan.after_write or plan.unwritable or self.collects
        self.writes_sparsely = not (has_steps or any(member.take for member in plan.members))
        self.writes_simply = self.writes_sparsely and all(m.written and not m.omit for m in plan.members)
        self.doubtful = _bits([m.omit is not None and not m.omit.omits_nothing_else() for m in plan.members])
        self.hidden = _bits([not member.written for member in plan.members])
        self.kept = 0
        self.order = tuple(range(table.count))
        self.written_table = table
        if plan.sorts:
            self._sort()

    def _sort(self) -> int:
        table = self.table
        order = tuple(
            [at for _, _, at in sorted([(not m.leads, m.name, at) for at, m in enumerate(self.plan.members)])]
        )
        if order != self.order:
            self.order, self.writes_sparsely = order, False
            self.written_table = members.MemberTable(
                table.cls, [table.plans[at] for at in order], [table.encoded_names[at] for at in order]
            )
        return 0

    def always_write(self, name: str) -> None:
        """Stops a member from being left out."""
        self.plan.members[self.indexes[name]].omit = None
        self.kept = _bits([member.omit is None for member in self.plan.members])
        self.doubtful &= ~self.kept

    def children(self) -> tuple[codec.Codec, ...] | None:
        fillers = [member.filler for member in self.plan.members]
        if not self.is_bare or any(
            type(filler) is member_plans.Factory and not filler.is_built_in for filler in fillers
        ):
            return None
        return tuple([member.codec for member in self.plan.members])

    def read(self, decoder: decoding.Decoder) -> Any:
        if not self.reads_simply:
            return self.read_tagged(decoder, None)
        # This has no frames between it and the members, which pure mode needs for a graph of 100 levels.
        instance = self.allocate(decoder) if not self.builds_simply and call_state.is_defining(decoder) else None
        if not decoder.try_read_start_map():
            raise decoder.mismatch(self.label)
        base = decoder.reserve(self.table.count)
        self.read_entries(decoder, base, -1, None, None)
        return self.table.instantiate(decoder, base) if self.builds_simply else self.build(decoder, base, instance)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.cls and self.writes_simply:
            return self._write_all(encoder, value, None, None)
        return self.write_tagged(encoder, value, None, None)

    def read_member(self, table: members.MemberTable, index: int, decoder: decoding.Decoder) -> Any:
        """One member's value."""
        if table.kinds_at(index):
            return decoder.read_plain(table.kinds_at(index))
        member = table.plan_at(index)
        return member.codec.read(decoder)

    def write_member(self, table: members.MemberTable, index: int, encoder: encoding.Encoder, value: Any) -> int:
        """The same."""
        if not (table.scalars_at(index) and encoder.try_write_scalar(value, table.scalars_at(index))):
            member = table.plan_at(index)
            member.codec.write(encoder, value)
        return 0

    # Reading

    def read_tagged(self, decoder: decoding.Decoder, tag_name: str | None) -> Any:
        """Reads an instance by the whole plan. A member named `tag_name` is passed over."""
        if self.other_input is not None and decoder.next_token() != tokens.Token.START_MAP:
            data = self.other_input.read(decoder)
            return self.plan.build(data)  # type: ignore[misc]
        instance = self.allocate(decoder) if call_state.is_defining(decoder) else None
        if self.plan.gathers_faults:
            return self.build(decoder, self._read_thoroughly(decoder, tag_name), instance)
        return self.build(decoder, self.read_members(decoder, tag_name), instance)

    def _read_thoroughly(self, decoder: decoding.Decoder, tag_name: str | None) -> int:
        with faults.Faults(decoder):
            base = self.read_members(decoder, tag_name)
        return base

    def read_after_tag(self, decoder: decoding.Decoder, name: members.NameTable, own: int, value: Any) -> Any:
        """The same, once the map's first entry has been read. If that is a member, `own` is its index."""
        base = decoder.reserve(self.table.count)
        if own >= 0:
            decoder.fill(base + own, value)
            self.read_entries(decoder, base, own, None, None)
        else:
            self.read_entries(decoder, base, -1, None, name)
        return self.build(decoder, base, None)

    def allocate(self, decoder: decoding.Decoder) -> Any:
        """A blank instance for references to lead to while its members are read, if the class allows one."""
        if not self.plan.allocates:
            call_state.define_nothing(decoder)
            return None
        instance = call_state.define(decoder, self.table.blank() if self.is_bare else self.plan.make_blank())
        if self.plan.before_read:
            user_code.call_method(instance, "__before_deserialize__")
        return instance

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
        others = 0 if had is None else 1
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
                    elif not self.skips_unknown or decoder.span_starts_with(tokens.Reserved.MARK):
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
                decoder.check_distinct(base + table.count, 2 if self.collects else 1)
                if not self.collects:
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
            member = self.table.plan_at(index)
            if member.filler is _REQUIRED and not decoder.is_filled(base + index):
                top = decoder.top
                names = [decoder.held(at) for at in range(base + self.table.count, top, 2 if self.collects else 1)]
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
            if self.skips_unknown and not name.startswith("$"):
                decoder.skip()
            else:
                value = self.unknown.read(decoder, name, name == tag_name)
                if self.collects:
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
            member = self.table.plan_at(index)
            if member.filler is _REQUIRED:
                if not self.plan.gathers_faults:
                    raise member_plans.missing_member(self.label, member.name, strays)
                # A library that builds the instance will say so itself, among the faults that only it can find.
                if self.plan.build is None:
                    decoder.call.faults.add(member_plans.missing_member(self.label, member.name, strays), None)
                decoder.fill(base + index, _ABSENT)
                continue
            factory = member.filler
            if factory.is_built_in:
                decoder.fill(base + index, [] if factory.make is list else factory.make())
                continue
            try:
                decoder.fill(base + index, factory.make())
            except Exception as error:
                messages.raise_from_user_code(error, f"the default factory of {self.label}.{member.attribute}")
        return 0

    def build(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        """Makes an instance from the members on the stack, or finishes a blank one."""
        plan = self.plan
        if plan.direct:
            table = self.table
            instance = table.instantiate(decoder, base) if instance is None else table.fill(instance, decoder, base)
            if self.is_bare:
                return instance
            if call_state.graph_of(decoder) is None:
                self.finish(instance)
            elif plan.post_init or plan.validators:
                call_state.graph_of(decoder).when_whole(self.finish, instance)
        elif instance is None and self.calls_simply:
            instance = self._call(decoder, base)
        elif instance is not None and not plan.hand_written:
            values = self.take_values(decoder, base)
            plan.assign(instance, values)
            call_state.graph_of(decoder).when_whole(plan.construct, instance, values)
        elif instance is not None and call_state.graph_of(decoder).is_in_parts():
            # Its arguments may be in a later part.
            call_state.graph_of(decoder).when_whole(plan.construct, instance, self.take_values(decoder, base))
        else:
            if instance is None and plan.before_read:
                instance = plan.make_blank()
                user_code.call_method(instance, "__before_deserialize__")
            instance = plan.construct(instance, self.take_values(decoder, base))
        if plan.after_read and call_state.graph_of(decoder) is None:
            user_code.call_method(instance, "__after_deserialize__")
        elif plan.after_read:
            call_state.graph_of(decoder).at_end(user_code.call_method, instance, "__after_deserialize__")
        return instance

    def _call(self, decoder: decoding.Decoder, base: int) -> Any:
        try:
            if self.plan.allocates:
                # Calling the class would put the keywords into a dict on their way.
                instance = self.table.blank()
                self.table.call(self.cls.__init__, instance, decoder, base, _ABSENT)
            else:
                instance = self.table.call(self.cls, None, decoder, base, _ABSENT)
        except Exception as error:
            messages.raise_from_user_code(error, f"{self.cls.__name__}()")
        decoder.drop(base)
        return instance

    def finish(self, instance: Any) -> int:
        """Does what a generated constructor does after assigning the members."""
        plan = self.plan
        is_validated = False
        try:
            if plan.validators and plan.validation_switch._run_validators is True:
                for validator in plan.validators:
                    index = validator[0]
                    validator[1](instance, validator[2], self.table.get(index, instance))
            is_validated = True
            if plan.post_init is not None:
                self.table.call_method(instance, plan.post_init)
        except Exception as error:
            messages.raise_from_user_code(error, self.cls.__name__ + (f".{plan.post_init}" if is_validated else "()"))
        return 0

    def take_values(self, decoder: decoding.Decoder, base: int) -> dict[member_plans.MemberPlan, Any]:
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
        if type(value) is self.cls and self.writes_simply:
            return self._write_all(encoder, value, tag_name, tag)
        value = self.prepare(encoder, value)
        bits = self.table.differing(value) if self.writes_sparsely else -1
        if bits >= 0:
            return self._write_some(encoder, value, (bits | self.kept) & ~self.hidden, tag_name, tag)
        self.write_members(encoder, value, tag_name, tag)
        if self.plan.after_write:
            user_code.call_method(value, "__after_serialize__")
        return 0

    def prepare(self, encoder: encoding.Encoder, value: Any) -> Any:
        """Does all that comes before taking an instance's members. Gives what they are to be taken from."""
        if type(value) is not self.cls:
            value = self.stand_in(encoder, value)
        encoder.check_stack()
        self.table.follow_class()
        if self.plan.unwritable is not None:
            raise errors.SerializationError(self.plan.unwritable)
        if self.plan.before_write:
            user_code.call_method(value, "__before_serialize__")
        if self.allowed is not None:
            self._check_state(value)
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
        table = self.written_table
        table.follow_class()
        if self.allowed is not None:
            self._check_state(value)
        self.start_map(encoder, table.count, tag_name, tag)
        index = 0
        step = -1
        try:
            while index < table.count:
                # One call for a run of scalars pays from the second on.
                if index + 1 < table.count and table.scalars_at(index) and table.scalars_at(index + 1):
                    index = encoder.write_scalar_members(table, value, index)
                    if index == table.count:
                        break
                else:
                    encoder.put_member_name(table, index)
                step = index
                self.write_member(table, index, encoder, table.get(index, value))
                step, index = -1, index + 1
        finally:
            if step >= 0:
                errors.note_step(table.names[step], value)
        return encoder.write_end_map()

    def _write_some(self, encoder: encoding.Encoder, value: Any, bits: int, tag_name: str | None, tag: Any) -> int:
        """Writes the members that have a bit, unless a closer look leaves them out."""
        table = self.table
        step = -1
        try:
            rest = bits & self.doubtful
            while rest:
                step = table.lowest(rest)
                member = table.plan_at(step)
                if member.omit.applies(table.get(step, value)):
                    bits ^= rest & -rest
                rest &= rest - 1
            step = -1
            count, rest = 0, bits
            while rest:
                count, rest = count + 1, rest & (rest - 1)
            self.start_map(encoder, count, tag_name, tag)
            while bits:
                step = table.lowest(bits)
                encoder.put_member_name(table, step)
                self.write_member(table, step, encoder, table.get(step, value))
                bits &= bits - 1
            step = -1
        finally:
            if step >= 0:
                errors.note_step(table.names[step], value)
        return encoder.write_end_map()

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

    def choose_members(self, value: Any) -> list[Any]:
        """Each member's value, or ABSENT for one that is left out."""
        chosen = []
        step = -1
        try:
            for index in range(self.table.count):
                step = index
                member = self.table.plan_at(index)
                item = _ABSENT
                if member.written:
                    item = self.table.get(index, value) if member.take is None else member.take(value)
                is_omitted = item is not _ABSENT and member.omit is not None and member.omit.applies(item)
                chosen.append(_ABSENT if is_omitted else item)
            step = -1
        finally:
            if step >= 0:
                errors.note_step(self.table.names[step])
        return chosen

    def write_members(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        """Writes the map, whatever the plan."""
        return self.write_chosen(encoder, value, self.choose_members(value), tag_name, tag)

    def write_chosen(self, encoder: encoding.Encoder, value: Any, chosen: list[Any], tag_name: Any, tag: Any) -> int:
        """The same, once the members have been chosen."""
        extras = self.unknown.to_write(value, tag_name, tag) if self.collects else None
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
