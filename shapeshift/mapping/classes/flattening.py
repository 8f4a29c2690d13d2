"""`Member(flatten=True)`: one map for the members of several classes."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, Union

from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.flattening import FlatCodec as FlatCodec, FlatMaker, Group
from shapeshift._core.codecs.classes.positional import PositionalCodec
from shapeshift._core.codecs.classes.unknown_members import UnknownMembers
from shapeshift._core.codecs.classes.writing import Selection
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import metadata
from shapeshift.mapping.classes import assembly, naming
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds.structure import Field
from shapeshift.mapping.shapes import NONE, Shape, UnmappableError, union_of

_DEEPEST = 100


def group_of(work: Inspection, field: Field, shape: Shape, member: member_plans.MemberPlan) -> Group:
    """For a member that is flattened. One that may be None, and has no default, gets None for one."""
    takes_none = shape.origin is Union and NONE in shape.args
    if takes_none:
        shape = union_of([case for case in shape.args if case != NONE]).with_marks(*shape.metadata)
    while (meant := work.mapper.scope.expand(shape)) is not None:
        shape = meant
    is_claimed = work.mapper.converters.find(shape) is not None or metadata.demands_of(shape).limits_values
    codec = None if is_claimed else work.exact(shape)
    if not isinstance(codec, ClassCodec) or isinstance(codec, PositionalCodec):
        raise UnmappableError(f"{shape.label} is not written as a map of its own members, so it cannot be flattened")
    if takes_none and member.filler is member_plans.REQUIRED:
        member.filler = None
    return Group(field.attribute, codec, _default(field, member), takes_none)


def _default(field: Field, member: member_plans.MemberPlan) -> Callable[[], Any] | None:
    if member.filler is member_plans.REQUIRED:
        return None
    constant = member.filler if field.default is NO_DEFAULT else field.default
    return field.factory or functools.partial(member_plans.take_constant, constant, None)


def join(
    work: Inspection, flat: FlatCodec, own: ClassCodec, groups: list[Group | None], collected: Codec | None, waits: int
) -> None:
    """Completes a class's codec, once those of the classes that it flattens are complete."""
    work.where = flat.label
    inner = [group.codec for group in groups if group is not None]
    if not all(codec.maker is not None for codec in inner):
        if waits > _DEEPEST:
            raise UnmappableError("it is flattened into itself")
        work.assemble(functools.partial(join, work, flat, own, groups, collected, waits + 1))
        return
    members, described = [], []
    for member, contract, group in zip(own.plan.members, flat.contract.members, groups, strict=True):
        members += [member] if group is None else _members_of(group)
        described += [contract] if group is None else [_within(group, found) for found in group.codec.contract.members]
    flat.contract.members[:] = described
    flat.contract.flattened.update({group.attribute: group.codec.contract for group in groups if group is not None})
    flat.contract.flattened_defaults.update({g.attribute: g.default_of for g in groups if g and g.default_of})
    naming.owners_of(described)
    plan = flat.plan
    plan.members += members
    for name in ("catch_all", "type_names", "tracked", "sorts", "gathers_faults"):
        setattr(plan, name, getattr(own.plan, name))
    hiders = [codec.plan.hides for codec in (own, *inner) if codec.plan.hides is not None]
    plan.hides = (lambda name: any(hides(name) for hides in hiders)) if hiders else None
    plan.is_closed = own.plan.is_closed or any(codec.plan.is_closed for codec in inner)
    plan.refuse_unknown = own.plan.refuse_unknown or plan.is_closed
    flat.contract.unknown = "error" if plan.is_closed else flat.contract.unknown
    table = assembly.table_of(work, tuple, plan)
    unknown = UnknownMembers(flat.label, plan, collected, work.mapper.escapes_keys)
    flat.complete_reading(unknown, FlatMaker(table, own, groups), None)
    flat.complete_writing(Selection(table), assembly.order_of(plan), None, None, None)
    flat.join(own, groups)


def _members_of(group: Group) -> list[member_plans.MemberPlan]:
    plan = group.codec.plan
    if plan.catch_all is not None or not (plan.members or plan.hides):
        lack = "collects unknown members" if plan.catch_all else "has no members"
        raise UnmappableError(f"{group.codec.label} {lack}, so {group.attribute} cannot be flattened")
    return list(plan.members if group.default_of is None else map(_without_default, plan.members))


def _without_default(member: member_plans.MemberPlan) -> member_plans.MemberPlan:
    """Its default must wait until it is known whether any member of its group is there."""
    bare = member_plans.MemberPlan(member.attribute, member.name)
    bare.aliases, bare.codec, bare.leads = member.aliases, member.codec, member.leads
    return bare


def _within(group: Group, member: Any) -> Any:
    is_certain = group.default_of is None
    return dataclasses.replace(
        member,
        attribute=f"{group.attribute}.{member.attribute}",
        required=member.required and is_certain,
        always_written=member.always_written and is_certain,
    )
