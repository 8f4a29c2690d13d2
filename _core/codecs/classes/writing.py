"""The optional steps of writing an instance: choosing its members, guarding it, and its callbacks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs import member_plans
from shapeshift._core.primitives import members
from shapeshift._core.wire import encoder as encoding

_ABSENT = member_plans.ABSENT


def _bits(chosen: list[bool]) -> int:
    return sum([2**index for index, is_chosen in enumerate(chosen[:63]) if is_chosen])


class Selection:
    """Which members of an instance are written."""

    def __init__(self, table: members.MemberTable) -> None:
        self.table = table

    def item_of(self, index: int, value: Any) -> Any:
        """A member's value, or ABSENT if there is none to write."""
        member: member_plans.MemberPlan = self.table.plan_at(index)
        if not member.written:
            return _ABSENT
        return self.table.get(index, value) if member.take is None else member.take(value)

    def choose(self, value: Any) -> list[Any]:
        """Each member's value, or ABSENT for one that is left out."""
        table = self.table
        index: int = 0
        chosen: list[Any] = [_ABSENT] * table.count
        try:
            while index < table.count:
                member: member_plans.MemberPlan = table.plan_at(index)
                is_attribute = member.written and member.take is None and table.cls is not dict
                item = table.get(index, value) if is_attribute else self.item_of(index, value)
                if item is not _ABSENT and (member.omit is None or not member.omit.applies(item)):
                    chosen[index] = item
                index += 1
        finally:
            if index < table.count:
                errors.note_step(table.names[index])
        return chosen

    def bits(self, value: Any) -> int:
        """The same as one bit for each member that is written. -1 is always allowed."""
        return -1


class SparseSelection(Selection):
    """For members that are plain attributes in declared order. Most that are left out are found by identity."""

    def __init__(self, table: members.MemberTable) -> None:
        super().__init__(table)
        # One bit for each member that needs a closer look, and for each that is never written.
        self.doubtful = _bits([plan.omit is not None and not plan.omit.omits_nothing_else() for plan in table.plans])
        self.hidden = _bits([not plan.written for plan in table.plans])

    def bits(self, value: Any) -> int:
        table = self.table
        bits = table.differing(value)
        if bits < 0:
            return -1
        bits &= ~self.hidden
        rest = bits & self.doubtful
        try:
            while rest:
                member: member_plans.MemberPlan = table.plan_at(table.lowest(rest))
                if member.omit is not None and member.omit.applies(table.get(table.lowest(rest), value)):
                    bits ^= rest & -rest
                rest &= rest - 1
        finally:
            if rest:
                errors.note_step(table.names[table.lowest(rest)], value)
        return bits


class Guard:
    """Refuses an instance that would not read back. This one refuses all, with a reason."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def check(self, value: Any) -> int:
        """Before its members are taken."""
        raise errors.SerializationError(self.reason)


class StateGuard(Guard):
    """For a class whose instances may have attributes that are not members. `refuse` gives the error for some."""

    def __init__(
        self, cls: type, allowed: frozenset[str], other_slots: tuple[str, ...], refuse: Callable[[list[Any]], Exception]
    ) -> None:
        self.table = member_plans.bare_table(cls, sorted(allowed))
        self.allowed = allowed
        self.other_slots = other_slots
        self.refuse = refuse

    def check(self, value: Any) -> int:
        if not self.other_slots and self.table.has_all_attributes_of(value):
            return 0
        others = [name for name in self.other_slots if hasattr(value, name)]
        for name in vars(value) if self.table.cls.__dictoffset__ else ():
            if name not in self.allowed and not (type(name) is str and name[:2] == "__" == name[-2:]):
                others.append(name)
        if others:
            raise self.refuse(others)
        return 0


class WritingCallbacks:
    """`__before_serialize__` and `__after_serialize__`. Once the first has run, the call sees to the second."""

    def __init__(self, before: bool, after: bool) -> None:
        self.before = before
        self.after = after

    def begin(self, encoder: encoding.Encoder, value: Any) -> int:
        """Before the members are taken."""
        call: call_state.CallState | None = call_state.of(encoder) if self.after else None
        if call is not None and self.before and call.is_owed(value):
            # It is within itself, and is ready already.
            return call.owe(None, False)
        if self.before:
            user_code.call_method(value, "__before_serialize__")
        return 0 if call is None else call.owe(value, self.before)

    def end(self, encoder: encoding.Encoder) -> int:
        """Once they are written."""
        return call_state.of(encoder).pay(call_state.of(encoder).count_owed() - 1, True) if self.after else 0
