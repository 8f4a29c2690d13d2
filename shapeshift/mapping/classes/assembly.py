"""Chooses the parts of a class's codec, once its members are known."""

from __future__ import annotations

import functools
import operator
import sys
import types
from collections.abc import Callable
from typing import Any

from shapeshift._compiled import COMPILED
from shapeshift._core import messages
from shapeshift._core.codecs.adapters import PausingCodec
from shapeshift._core.codecs.classes import makers, writing
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.plans import ClassPlan
from shapeshift._core.codecs.classes.unknown_members import UnknownMembers
from shapeshift._core.codecs.member_plans import Factory, MemberPlan
from shapeshift._core.errors import SerializationError
from shapeshift._core.primitives.members import MemberTable
from shapeshift.mapping import introspection
from shapeshift.mapping.describing import reachable_contracts
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds.structure import OtherState, Structure

# Later versions hold the collector back by themselves.
_CAN_PAUSE = COMPILED and sys.version_info < (3, 12)


def allocates(cls: type, found: Structure) -> bool:
    """Whether an instance can exist before its members do."""
    if found.allocates is not None:
        return found.allocates
    return found.form in ("entries", "state") or introspection.allocates(cls)


def runs_code(plan: ClassPlan, found: Structure, is_direct: bool) -> bool:
    """Whether making an instance may. It `is_direct` if its constructor need not run."""
    if any(type(member.filler) is Factory and not member.filler.is_built_in for member in plan.members):
        return True
    if found.form == "entries" and (is_direct or found.build is None):
        return plan.catch_all is not None
    has_methods = hasattr(plan.cls, "__after_deserialize__") or hasattr(plan.cls, "__del__")
    return not is_direct or has_methods or bool(found.post_init or found.validators)


def pause_within(codec: ClassCodec) -> None:
    """In a class that is read with Python code, pauses the collector for each collection that is read with none."""
    if not _CAN_PAUSE or codec.plan.is_state or codec.reads_without_code():
        return
    for member in codec.plan.members:
        contracts = reachable_contracts(member.codec.contract)
        is_large = any(part.kind in ("sequence", "map", "dynamic") for part in contracts)
        if is_large and member.codec.reads_without_code():
            member.codec = PausingCodec(member.codec)


def table_of(work: Inspection, cls: type, plan: ClassPlan) -> MemberTable:
    """A class's members, with their names encoded ahead."""
    return MemberTable(cls, plan.members, [work.encoder.encode_name(member.name) for member in plan.members])


def maker_of(table: MemberTable, unknown: UnknownMembers, found: Structure, is_direct: bool) -> makers.Maker:
    """The quickest way to make an instance that does all that the class would."""
    plan, cls = unknown.plan, unknown.plan.cls
    before, after = hasattr(cls, "__before_deserialize__"), hasattr(cls, "__after_deserialize__")
    shared = (table, allocates(cls, found), found.blank)
    maker: makers.Maker
    if found.form == "entries" and (is_direct or found.build is None):
        return makers.EntriesMaker(table, True, dict, unknown)
    if found.form == "state":
        maker = makers.Maker(*shared)
    elif found.skips_constructor:
        maker = makers.Assigner(*shared, unknown, is_hand_written=False, positional_only=())
    elif is_direct and found.make_maker is not None:
        maker = found.make_maker(table, unknown)
    elif found.build is not None and not is_direct:
        maker = makers.LibraryMaker(*shared, unknown, build=found.build)
    elif is_direct and (found.validators or found.post_init):
        maker = makers.Finisher(table, found.validators, found.validation_switch, found.post_init)
    elif is_direct:
        maker = (makers.TupleMaker if found.form == "tuple" else makers.Filler)(*shared)
    else:
        is_unusual = found.positional_only or found.blank or plan.catch_all or any(m.assigned for m in plan.members)
        maker = (makers.Constructor if is_unusual else makers.Caller)(
            *shared, unknown, is_hand_written=found.hand_written, positional_only=found.positional_only
        )
    return makers.ReadingCallbacks(maker, before, after) if before or after else maker


def take_of(collector: MemberPlan, cls: type) -> Callable[[Any], Any]:
    """What gives the members that an instance has collected."""
    attribute = collector.attribute
    return collector.take or (
        operator.methodcaller("get", attribute) if cls is dict else operator.attrgetter(attribute)
    )


def order_of(plan: ClassPlan) -> tuple[int, ...]:
    """The indexes of the members, as they are written."""
    ranks = [(not member.leads, member.name, index) for index, member in enumerate(plan.members)]
    return tuple(rank[2] for rank in (sorted(ranks) if plan.sorts else ranks))


def complete_writing(codec: ClassCodec, selection: writing.Selection | None, guard: writing.Guard | None) -> None:
    """Gives a codec the steps that its class needs. The `selection` is None for the quickest that will do."""
    plan, table, order = codec.plan, codec.table, order_of(codec.plan)
    before, after = hasattr(plan.cls, "__before_serialize__"), hasattr(plan.cls, "__after_serialize__")
    callbacks = writing.WritingCallbacks(before, after) if before or after else None
    is_in_order = order == tuple(range(table.count))
    has_extras = plan.catch_all is not None and plan.catch_all.written
    are_attributes = not any(member.take for member in plan.members)
    # Extras go last, unless they are to be sorted among the members.
    is_usual = are_attributes and not (has_extras and (plan.sorts or codec.cls is dict))
    every = None
    if is_usual and callbacks is None and all(member.written and not member.omit for member in plan.members):
        members, names = [table.plans[at] for at in order], [table.encoded_names[at] for at in order]
        every = table if is_in_order else MemberTable(table.cls, members, names)
    if selection is None:
        selection = (
            writing.SparseSelection if are_attributes and is_in_order and not has_extras else writing.Selection
        )(table)
    codec.complete_writing(selection, order, every, guard, callbacks)


def state_guard(plan: ClassPlan, other: OtherState, ignored: set[str]) -> writing.Guard | None:
    """What refuses to lose an attribute that is not a member, if an instance can have one."""
    cls, allowed = plan.cls, plan.accounted_for | other.harmless | ignored
    slots = tuple(
        name
        for base in cls.__mro__
        for name, found in vars(base).items()
        if isinstance(found, types.MemberDescriptorType) and name not in allowed and not name.endswith("__")
    )
    refuse = functools.partial(_would_be_lost, plan, other.remedy)
    return writing.StateGuard(cls, allowed, slots, refuse) if slots or cls.__dictoffset__ else None


def _would_be_lost(plan: ClassPlan, remedy: str, names: list[Any]) -> SerializationError:
    label, parameters = plan.cls.__name__, [member.parameter for member in plan.members if member.parameter]
    private = {spelled: name for name in parameters for spelled in introspection.private_spellings(plan.cls, name)}
    kept = next((name for name in names if name in private), None)
    why = f"; {kept} keeps the argument {private[kept]}, which may be a secret" if kept else ""
    return SerializationError(
        f"{label} has attributes that are not members, and would be lost: {', '.join(map(str, names))}{why}. "
        f"To save one, {remedy}. To leave it out, ignore it, as with "
        f"members={{{label}: {{{messages.quote(str(names[0]))}: Member(ignore=True)}}}}, "
        "or ignore all such with class_options(members_only=True)"
    )
