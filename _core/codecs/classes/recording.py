"""Instances that keep their members in a `__dict__`, and record beside it which of them were given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, messages, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import makers, unknown_members
from shapeshift._core.primitives import members
from shapeshift._core.wire import decoder as decoding

_ABSENT = member_plans.ABSENT
_MOST_REMEMBERED_SETS = 128


class Assembly:
    """Puts such an instance together. `slots` are for the names that were given, the extras, and one that is None.

    `finish`, if there is one, is then called with the instance.
    """

    def __init__(self, cls: Any, slots: Sequence[str], finish: Callable[[Any], Any] | None) -> None:
        self.table = member_plans.bare_table(cls, slots)
        self.finish = finish
        self.make_blank: Any = None if cls.__new__ is object.__new__ else cls.__new__

    def blank(self) -> Any:
        """An instance with nothing in it."""
        cls = self.table.cls
        if self.make_blank is not None:
            return user_code.call_on(self.make_blank, f"{cls.__name__}.__new__", cls)
        try:
            return self.table.blank()
        except TypeError as error:
            raise errors.SerializationError(str(error)) from None

    def fill(self, instance: Any, entries: Any, extras: Any, given: Any) -> Any:
        """Gives a blank instance its parts."""
        table = self.table
        table.try_assign(instance, "__dict__", entries)
        for index in range(table.count):
            table.try_assign(
                instance, table.attribute_at(index), given if index == 0 else extras if index == 1 else None
            )
        return instance

    def __call__(self, parts: tuple[Any, Any, Any]) -> Any:
        instance = self.fill(self.blank(), parts[0], parts[1], parts[2])
        if self.finish is not None:
            self.finish(instance)
        return instance


def parts_of_one(attribute: str, value: Any) -> tuple[Any, Any, Any]:
    """What an `Assembly` is given for a class with one member."""
    return {attribute: value}, None, {attribute}


class Surroundings:
    """What a validator is told beside its value: the members before its own, as `data`, and some constants."""

    data: dict[str, Any]
    field_name: str
    config: Any
    mode: str
    context: None


class Step:
    """A member's validator that is given its `Surroundings`. `explain` turns what it raises into our error."""

    def __init__(self, function: Any, explain: Any, constants: tuple[Any, ...] | None, skips_none: bool) -> None:
        self.function, self.explain, self.constants, self.skips_none = function, explain, constants, skips_none

    def run(self, value: Any, data: Any) -> Any:
        """Gives the member's new value. Without `constants`, the function is given only the value."""
        told = self.constants
        try:
            if told is None:
                return self.function(value)
            surroundings: Surroundings = Surroundings.__new__(Surroundings)
            surroundings.data, surroundings.field_name, surroundings.context = data, told[0], None
            surroundings.config, surroundings.mode = told[1], told[2]
            return self.function(value, surroundings)
        except Exception as error:
            failure = self.explain(error, value)
        try:
            raise failure
        finally:
            failure = None


class RecordingMaker(makers.Maker):
    """Makes one straight from the stack. The first members are its own, and each of `defaults` is for one of those.

    So is each of `steps`, if there are any. `then`, if there is one, is given the instance and gives the result.
    """

    def __init__(
        self,
        table: members.MemberTable,
        unknown: unknown_members.UnknownMembers,
        assembly: Assembly,
        defaults: Sequence[Any],
        steps: Sequence[tuple[Step, ...]],
        then: Callable[[Any], Any] | None,
    ) -> None:
        super().__init__(table, then is None, assembly.blank)
        self.unknown, self.assembly, self.defaults, self.then = unknown, assembly, tuple(defaults), then
        self.steps = tuple(steps) if any(steps) else None
        self.entries = member_plans.bare_table(dict, table.attributes[: len(defaults)])
        self.all_given = frozenset(self.entries.attributes)
        # By one bit for each member that is missing.
        self.some_given: dict[int, Any] = {}
        self.slots_are_plain = self.assembly.make_blank is None and not getattr(table.cls, "__abstractmethods__", None)

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        extras = self._extras(decoder, base) if self.unknown.collects else None
        count = self.entries.count
        index: int = 0
        if decoder.top > base + count:
            decoder.drop(base + count)
        while index < count and decoder.held(base + index) is not _ABSENT:
            index += 1
        given = set(self.all_given) if index == count else self._push_with_defaults(decoder, base)
        if self.steps is None:
            entries = self.entries.gather_entries(decoder, decoder.top - count, _ABSENT)
        else:
            entries = self._validated(decoder, base, decoder.top - count)
        if decoder.top > base:
            decoder.drop(base)
        if extras:
            given.update(extras)
        assembly = self.assembly
        if instance is None and self.slots_are_plain:
            decoder.push(given)
            decoder.push(extras)
            decoder.push(None)
            instance = assembly.table.instantiate(decoder, base)
            assembly.table.try_assign(instance, "__dict__", entries)
        else:
            instance = assembly.fill(assembly.blank() if instance is None else instance, entries, extras, given)
        if assembly.finish is not None:
            graph = None if decoder.call is None else call_state.graph_of(decoder)
            assembly.finish(instance) if graph is None else graph.when_whole(assembly.finish, instance)
        return instance if self.then is None else self.then(instance)

    def _extras(self, decoder: decoding.Decoder, base: int) -> Any:
        if decoder.top == base + self.table.count:
            return {}
        return self.unknown.collected(decoder.gather_dict(base + self.table.count, {}))

    def _push_with_defaults(self, decoder: decoding.Decoder, base: int) -> Any:
        """Pushes each member or its default, and gives the names of those that were given."""
        missing, one = 0, 1
        for index in range(self.entries.count):
            value = decoder.held(base + index)
            if value is _ABSENT:
                missing |= one << (index & 63)
                value = self.defaults[index]
                if type(value) is member_plans.Factory:
                    value = self._made_by(value, index)
            decoder.push(value)
        names = self.some_given.get(missing)
        if names is None:
            names = set()
            for index in range(self.entries.count):
                if decoder.held(base + index) is not _ABSENT:
                    names.add(self.entries.attribute_at(index))
            if len(self.some_given) >= _MOST_REMEMBERED_SETS or self.entries.count > 64:
                return names
            self.some_given[missing] = names
        return set(names)

    def _validated(self, decoder: decoding.Decoder, base: int, start: int) -> Any:
        """The members from `start`, each that was given after its steps."""
        entries: dict[str, Any] = {}
        index: int = 0
        try:
            while index < self.entries.count:
                value = decoder.held(start + index)
                steps: tuple[Any, ...] = self.steps[index]  # type: ignore[index]
                is_none = value is None
                for each in steps if decoder.held(base + index) is not _ABSENT else ():
                    step: Step = each
                    value = value if is_none and step.skips_none else step.run(value, entries)
                entries[self.entries.attribute_at(index)] = value
                index += 1
        finally:
            if index < self.entries.count:
                errors.note_step(self.table.names[index])
        return entries

    def _made_by(self, factory: member_plans.Factory, index: int) -> Any:
        try:
            return factory.make()
        except Exception as error:
            origin = f"the default factory of {self.table.cls.__name__}.{self.table.attributes[index]}"
            messages.raise_from_user_code(error, origin)
