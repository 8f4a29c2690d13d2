"""Each way of making an instance from the members that have been read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, messages, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import plans, unknown_members
from shapeshift._core.primitives import members
from shapeshift._core.wire import decoder as decoding

_ABSENT = member_plans.ABSENT


class Maker:
    """This one only gives blank instances, for a codec that sets the attributes itself.

    `make_blank` stands in for `object.__new__`. Unless it `allocates`, no instance can exist before its members do.
    """

    def __init__(
        self, table: members.MemberTable, allocates: bool, make_blank: Callable[[], Any] | None = None
    ) -> None:
        self.table = table
        self.allocates = allocates
        self.make_blank = make_blank

    def blank(self) -> Any:
        """An instance with no attributes."""
        try:
            return self.table.blank() if self.make_blank is None else self.make_blank()
        except TypeError as error:
            raise errors.SerializationError(str(error)) from None

    def begin(self, decoder: decoding.Decoder) -> Any:
        """A blank instance for references to lead to while its members are read, or None."""
        if self.allocates:
            return call_state.define(decoder, self.blank())
        call_state.define_nothing(decoder)
        return None

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        """Takes the members from the stack, for a new instance or for the one that `begin` gave."""
        return instance


class Refuser(Maker):
    """For a class under a view that leaves out a required attribute."""

    def __init__(self, table: members.MemberTable, label: str, attribute: str) -> None:
        super().__init__(table, False)
        self.lack = (label, attribute)

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        raise errors.WriteOnlyError(*self.lack)


class Filler(Maker):
    """For a constructor that only assigns its arguments. It is not run."""

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        return self.table.instantiate(decoder, base) if instance is None else self.table.fill(instance, decoder, base)


class TupleMaker(Maker):
    """The same for a NamedTuple."""

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        return decoder.gather_tuple(base, self.table.cls)


class Finisher(Filler):
    """For one that then runs attrs' validators, or a method such as `__post_init__`.

    Each validator is a member's index, a function of the instance, a description and the value, and that description.
    They run while `switch` has a true `_run_validators`.
    """

    def __init__(
        self, table: members.MemberTable, validators: tuple[Any, ...], switch: Any, post_init: str | None
    ) -> None:
        super().__init__(table, True)
        self.validators = validators
        self.validation_switch = switch
        self.post_init = post_init

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        instance = Filler.make(self, decoder, base, instance)
        graph = None if decoder.call is None else call_state.graph_of(decoder)
        self.finish(instance) if graph is None else graph.when_whole(self.finish, instance)
        return instance

    def finish(self, instance: Any) -> int:
        """Runs them."""
        is_validated = False
        try:
            if self.validators and self.validation_switch._run_validators is True:
                for validator in self.validators:
                    index = validator[0]
                    validator[1](instance, validator[2], self.table.get(index, instance))
            is_validated = True
            if self.post_init is not None:
                self.table.call_method(instance, self.post_init)
        except Exception as error:
            origin = self.table.cls.__name__ + (f".{self.post_init}" if is_validated else "()")
            messages.raise_from_user_code(error, origin)
        return 0


class KeywordMaker(Maker):
    """The base of those that need the members by name, with any that have been collected."""

    def __init__(
        self,
        table: members.MemberTable,
        allocates: bool,
        make_blank: Callable[[], Any] | None,
        unknown: unknown_members.UnknownMembers,
    ) -> None:
        super().__init__(table, allocates, make_blank)
        self.unknown = unknown
        self.plan = unknown.plan

    def take_values(self, decoder: decoding.Decoder, base: int) -> dict[Any, Any]:
        """Moves the members that are present from the stack into a dict, by their plans."""
        values = {}
        for index in range(self.table.count):
            if decoder.held(base + index) is not _ABSENT:
                values[self.table.plan_at(index)] = decoder.held(base + index)
        if self.unknown.collects:
            values[self.plan.catch_all] = self.unknown.collected(decoder.gather_dict(base + self.table.count, {}))
        decoder.drop(base)
        return values

    def add_extras(self, keywords: dict[str, Any], extras: dict[str, Any]) -> int:
        """Adds the entries that the class takes without declaring them. None may pass for a member."""
        for member in self.plan.members if extras else ():
            if member.parameter in extras:
                name = str(member.parameter)
                raise member_plans.unknown_member(self.plan.cls.__name__, name, [member.name], [name])
        keywords.update({name: value for name, value in extras.items() if name not in self.plan.ignored})
        return 0


class EntriesMaker(KeywordMaker):
    """For a TypedDict."""

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        if instance is None and not self.unknown.collects:
            return self.table.gather_entries(decoder, base, _ABSENT)
        entries = {} if instance is None else instance
        for member, value in self.take_values(decoder, base).items():
            if member is not self.unknown.collector or member.parameter is not None:
                entries[member.attribute] = value
            else:
                self.add_extras(entries, value)
        return entries


class Constructor(KeywordMaker):
    """Runs any constructor, and assigns what it does not take. `positional_only` has names with their defaults."""

    def __init__(self, *shared: Any, is_hand_written: bool, positional_only: Sequence[tuple[str, object]]) -> None:
        super().__init__(*shared)
        self.is_hand_written = is_hand_written
        self.positional_only = positional_only

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        values = self.take_values(decoder, base)
        graph = None if instance is None else call_state.graph_of(decoder)
        # In a graph in parts, even the arguments of a hand-written one may be unfinished.
        if graph is None or (self.is_hand_written and graph.current is None):
            return self.construct(instance, values)
        # Other objects in a cycle see the members before the constructor has run.
        for member, value in () if self.is_hand_written else values.items():
            descriptor = user_code.data_descriptor(self.plan.cls, member.attribute)
            if member.written and (descriptor is None or type(descriptor).__name__ == "member_descriptor"):
                object.__setattr__(instance, member.attribute, value)
        graph.when_whole(self.construct, instance, values)
        return instance

    def construct(self, instance: Any, values: dict[Any, Any]) -> Any:
        """On a blank instance, if there is one."""
        cls: Any = self.plan.cls
        keywords = {member.parameter: value for member, value in values.items() if member.parameter}
        arguments = [keywords.pop(name, default) for name, default in self.positional_only]
        try:
            if instance is None:
                instance = cls(*arguments, **keywords)
            else:
                cls.__init__(instance, *arguments, **keywords)
        except Exception as error:
            messages.raise_from_user_code(error, f"{cls.__name__}()")
        return _assign_rest(self.plan, instance, values)


class Caller(Constructor):
    """For one that takes every member by keyword, which go to it straight from the stack."""

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        if instance is not None:
            return Constructor.make(self, decoder, base, instance)
        cls: Any = self.table.cls
        try:
            if self.allocates:
                # Calling the class would put the keywords into a dict on their way.
                instance = self.table.blank()
                self.table.call(cls.__init__, instance, decoder, base, _ABSENT)
            else:
                instance = self.table.call(cls, None, decoder, base, _ABSENT)
        except Exception as error:
            messages.raise_from_user_code(error, f"{cls.__name__}()")
        decoder.drop(base)
        return instance


class Assigner(Constructor):
    """Runs no constructor, and assigns every member."""

    def construct(self, instance: Any, values: dict[Any, Any]) -> Any:
        return _assign_rest(self.plan, self.blank() if instance is None else instance, values)


class LibraryMaker(KeywordMaker):
    """Hands a dict by parameter to another library, whose `build` raises our errors."""

    def __init__(self, *shared: Any, build: Callable[[Any], Any]) -> None:
        super().__init__(*shared)
        self.build = build

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        keywords: dict[Any, Any] = {}
        for index in range(self.table.count):
            member: member_plans.MemberPlan = self.table.plan_at(index)
            if member.parameter is not None and decoder.held(base + index) is not _ABSENT:
                keywords[member.parameter] = decoder.held(base + index)
        collector: member_plans.MemberPlan = self.unknown.collector
        if collector is not None and (collector.parameter is not None or decoder.top > base + self.table.count):
            extras = self.unknown.collected(decoder.gather_dict(base + self.table.count, {}))
            if collector.parameter:
                keywords.setdefault(collector.parameter, extras)
            else:
                self.add_extras(keywords, extras)
        decoder.drop(base)
        try:
            return self.build(keywords)
        except errors.SerializationError as error:
            names: dict[Any, str] = {plan.parameter: plan.name for plan in self.plan.members}
            for part in (error, *error.joined):
                part.steps_outward[-1:] = [names.get(step, step) for step in part.steps_outward[-1:]]
            raise


def _assign_rest(plan: plans.ClassPlan, instance: Any, values: dict[Any, Any]) -> Any:
    """Sets the members that are given after construction."""
    try:
        for member, value in values.items():
            if not member.assigned:
                continue
            descriptor = user_code.data_descriptor(plan.cls, member.attribute)
            if not isinstance(descriptor, property) or descriptor.fset is not None:
                object.__setattr__(instance, member.attribute, value)
            elif getattr(instance, member.attribute) != value:
                raise ValueError(f"{member.attribute} is computed, and differs from the value that was read")
    except Exception as error:
        messages.raise_from_user_code(error, f"{plan.cls.__name__}()")
    for member in plan.members:
        if member.assigned and member not in values and not hasattr(instance, member.attribute):
            raise member_plans.missing_member(plan.cls.__name__, member.name)
    return instance


class Noting(Maker):
    """Any of them, which then tells `note` of the instance and of the attributes that the input lacked."""

    def __init__(self, inner: Maker, note: Callable[[Any, list[str]], object]) -> None:
        super().__init__(inner.table, False)
        self.inner, self.note = inner, note

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        absent = []
        for index in range(self.table.count):
            if decoder.held(base + index) is _ABSENT:
                absent.append(self.table.attributes[index])
        instance = self.inner.make(decoder, base, instance)
        self.note(instance, absent)
        return instance


class ReadingCallbacks(Maker):
    """Any of them, between `__before_deserialize__` and `__after_deserialize__`, as far as the class has those."""

    def __init__(self, inner: Maker, before: bool, after: bool) -> None:
        super().__init__(inner.table, inner.allocates, inner.make_blank)
        self.inner = inner
        self.before = before
        self.after = after

    def begin(self, decoder: decoding.Decoder) -> Any:
        instance = self.inner.begin(decoder)
        if self.before:
            user_code.call_method(instance, "__before_deserialize__")
        return instance

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        if instance is None and self.before:
            instance = self.blank()
            user_code.call_method(instance, "__before_deserialize__")
        instance = self.inner.make(decoder, base, instance)
        graph = call_state.graph_of(decoder)
        if self.after and graph is None:
            user_code.call_method(instance, "__after_deserialize__")
        elif self.after:
            graph.at_end(user_code.call_method, instance, "__after_deserialize__")
        return instance
