"""Classes with members, under the serializer's policies."""

from __future__ import annotations

import functools
import types
from typing import Any

from shapeshift import marks
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import plans
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.positional import PositionalCodec
from shapeshift._core.codecs.classes.typed_dicts import TypedDictCodec
from shapeshift._core.codecs.classes.unknown_members import UnknownMembers
from shapeshift._core.codecs.values.constraints import DerivedCodec
from shapeshift._core.primitives.members import MemberTable
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import Codec
from shapeshift._lazy import LazyModule
from shapeshift._option_values import TypeMode
from shapeshift.contracts import NO_DEFAULT, MemberContract, ObjectContract
from shapeshift.mapping import introspection
from shapeshift.mapping.classes import member_settings, naming, object_classes, omission, states
from shapeshift.mapping.collections import containers
from shapeshift.mapping.describing import described, own_docstring
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds import structure
from shapeshift.mapping.kinds.structure import Field, Structure
from shapeshift.mapping.shapes import ANY, Shape, UnmappableError, is_class
from shapeshift.marks import CollectUnknown, Member
from shapeshift.unset import UNSET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift.mapping.classes import flattening
else:
    flattening = LazyModule("mapping.classes.flattening")


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a class. Its members are mapped later."""
    cls = shape.origin
    if not is_class(cls):
        return None
    if (home := vars(cls).get("__shapeshift_format__")) is not None:
        raise UnmappableError(f"{cls.__name__} is a value that only {home} has; pass a converter for it in converters=")
    if not work.mapper.is_state and states.is_whole(work.mapper, cls):
        own: Codec = work.mapper.for_state().inspect(lambda other: other.exact(shape))
        return own
    found = states.describe(work.mapper, shape)
    given = member_settings.given_settings(work.serializer, cls)
    member_settings.add_computed(work.mapper, shape, found, given)
    member_settings.check_attributes(work.serializer, cls, found)
    for field in found.fields:
        field.shape = functools.cache(field.shape)
    if found.make_codec is not None:
        return found.make_codec(work)
    marked = getattr(cls, marks.POSITIONAL, False) or any(member.key is not None for member in given.values())
    codec: ClassCodec
    if found.form == "entries":
        codec = TypedDictCodec(dict, shape.label)
    elif found.form == "state":
        codec = states.codec_for(work, shape, found, given)
    elif found.form != "attributes" or (marked and work.serializer.has_positional_mode):
        codec = PositionalCodec(cls, shape.label)
    else:
        codec = ClassCodec(cls, shape.label)
    if codec.cls is cls:
        codec.explain_subclass = lambda subclass: object_classes.not_registered(subclass, cls)
    contract = ObjectContract(
        shape.bare().annotation,
        shape.label,
        positional=isinstance(codec, PositionalCodec),
        description=own_docstring(cls),
    )
    members = _Members(work, shape, found, given, described(codec, contract))
    work.later(members.complete)
    if not any(member_settings.flattens(work.mapper, field, given.get(field.attribute)) for field in found.fields):
        return codec
    if isinstance(codec, PositionalCodec) or found.form == "state":
        form = "its whole state" if found.form == "state" else "a vector"
        raise UnmappableError(f"{shape.label} is written as {form}, so it cannot flatten a member")
    flat = described(flattening.FlatCodec(codec.cls, shape.label), contract)
    work.later(lambda: flattening.join(work, flat, codec, members.groups, members.collected, 0))
    return flat


class _Members:
    """The mapping of one class's members."""

    def __init__(
        self, work: Inspection, shape: Shape, found: Structure, given: dict[str, Member], codec: ClassCodec
    ) -> None:
        self.work = work
        self.shape = shape
        self.found = found
        self.given = given
        self.codec = codec
        self.contract: ObjectContract = codec.contract
        self.members: list[member_plans.MemberPlan] = []
        self.plan = plans.ClassPlan(shape.origin, self.members)
        self.collected: Codec | None = None
        self.keys: list[int | None] = []
        self.groups: list[Any] = []
        self.options = member_settings.options_of(work.serializer, shape.origin)
        self.is_response = work.serializer._role == "response"
        # Other names that each member is read by, unless one is another member's.
        self.spare_aliases: list[str | None] = []

    def complete(self) -> None:
        work, plan, found, cls = self.work, self.plan, self.found, self.shape.origin
        plan.allocates = found.form in ("entries", "state") or (introspection.allocates(cls) and found.build is None)
        plan.is_state = found.form == "state"
        plan.hand_written, plan.positional_only = found.hand_written, found.positional_only
        plan.post_init, plan.also_takes = found.post_init, found.also_takes
        plan.blank, plan.build = found.blank, found.build
        plan.other_input = work.content(ANY) if found.builds_from_anything else None
        plan.tracked, plan.gathers_faults = work.mapper.tracks, work.mapper.gathers_faults
        plan.sorts = work.serializer.sort_keys and not isinstance(self.codec, PositionalCodec)
        for field in found.fields:
            work.where = f"{self.shape.label}.{field.attribute}"
            self._add(field)
        work.where = self.shape.label
        if found.extras is not None:
            extras = member_plans.MemberPlan("extra entries", "")
            extras.parameter, extras.take = None, found.extras.take
            self._collect_into(extras, Shape(dict, (Shape(str), found.extras.shape())))
        keeps_unknown = plan.catch_all is not None and (found.extras is None or found.extras.are_kept)
        plan.is_closed = found.refuses_unknown
        refuses_unknown = self.options.get("unknown", work.serializer.unknown) == "error" and not keeps_unknown
        plan.refuse_unknown = found.refuses_unknown or refuses_unknown
        if self.is_response:
            plan.refuse_unknown = plan.is_closed = False
            plan.also_takes = lambda other: cls in other.__mro__ or bool(found.also_takes and found.also_takes(other))
        elif found.other_state is not None and not self.options.get("members_only", False):
            plan.state = self._state(found.other_state)
        if plan.before_read and not plan.allocates:
            raise UnmappableError("__before_deserialize__ needs a blank instance, and this class allows none")
        takes_all = len(self.members) == len(found.fields) and not any(m.computed for m in self.contract.members)
        plan.direct = found.transparent and takes_all and not plan.before_read
        plan.validators, plan.validation_switch = found.validators, found.validation_switch
        for member, field in zip(self.members, found.fields if plan.direct else (), strict=False):
            if member.filler is member_plans.ABSENT:
                member.filler = field.default if field.factory is None else member_plans.Factory(field.factory)
        self._check_names()
        if isinstance(self.codec, PositionalCodec):
            self._place(self.codec)
        elif work.serializer.type_mode is not TypeMode.NONE and (found.form == "state" or not keeps_unknown):
            tags = work.mapper.registry.names_of(cls)
            plan.type_names = frozenset((*tags, self.shape.label))
            self.contract.type_name = tags[0]
        self.contract.unknown = "collect" if keeps_unknown else "error" if plan.refuse_unknown else "skip"
        if keeps_unknown and self.collected is not None:
            self.contract.collected = self.collected.contract
        table = MemberTable(self.codec.cls, self.members, [work.encoder.encode_name(m.name) for m in self.members])
        self.codec.complete(
            plan, table, UnknownMembers(self.shape.label, plan, self.collected, work.mapper.escapes_keys)
        )

    def _state(self, other: structure.OtherState) -> plans.StatePlan | None:
        cls = self.shape.origin
        allowed = (
            self.plan.accounted_for | other.harmless | {name for name, given in self.given.items() if given.ignore}
        )
        slots = tuple(
            name
            for base in cls.__mro__
            for name, found in vars(base).items()
            if isinstance(found, types.MemberDescriptorType) and name not in allowed and not name.endswith("__")
        )
        state = plans.StatePlan(cls.__name__, allowed, slots, other.remedy)
        for name in filter(None, (member.parameter for member in self.members)):
            state.private_names |= dict.fromkeys(introspection.private_spellings(cls, name), name)
        return state if slots or cls.__dictoffset__ else None

    def _add(self, field: Field) -> None:
        self.plan.accounted_for |= {field.attribute}
        field, shape, settings = member_settings.resolve(self.work.mapper, field, self.given.get(field.attribute))
        if settings.ignore:
            if not field.optional:
                raise UnmappableError("it is ignored but has no default, so it could not be read; give it one")
            self.plan.ignored |= {field.parameter}
            return
        if introspection.derives_from(type(field.default), "pydantic.FieldInfo"):
            raise UnmappableError("Field() is a default only in one of pydantic's classes; put it in Annotated")
        member = member_plans.MemberPlan(field.attribute, self._name(field, settings))
        member.parameter = field.parameter
        member.assigned = field.assigned_too or (field.parameter is None and field.role not in ("tag", "derived"))
        if self.found.form == "state":
            settings = settings.replace(flatten=False)
        elif shape.has(CollectUnknown) or (settings.flatten and shape.origin is dict):
            self._collect_into(member, shape)
            return
        member.aliases = tuple(map(self._escaped, (*settings.aliases, *field.aliases)))
        member.written = field.role in ("state", "tag", "derived")
        member.take, member.leads = field.take, field.role == "tag"
        member.filler = self._filler(field, settings)
        if field.role == "argument" and member.filler is member_plans.REQUIRED:
            self.plan.unwritable = (
                f"{self.shape.label} does not keep its InitVar {field.attribute}, so it could not be read back; "
                "give that a default"
            )
        if settings.converter is not None:
            shape = shape.with_marks(Member(converter=settings.converter))
        else:
            shape = containers.like_default(shape, field.factory or (lambda: field.default))
        if settings.flatten and field.role != "state":
            raise UnmappableError("a member that is only read, or only written, cannot be flattened")
        self.groups.append(flattening.group_of(self.work, field, shape, member) if settings.flatten else None)
        codec = self.groups[-1].codec if settings.flatten else self._codec(field, shape, member)
        omit_defaults = self.options.get(
            "omit_defaults", self.work.serializer.omit_defaults or self.found.omits_defaults
        )
        if not self.work.serializer.has_null and field.default is None:
            settings = settings.replace(omit_none=True)
        member.omit = omission.omission(field, settings, codec.contract, omit_defaults, self.plan.tracked)
        self.members.append(member)
        member.codec = codec
        self.keys.append(settings.key)
        alias = field.public_alias and self._renamed(field.public_alias)
        # A dict that an endpoint returns is likely to have the attributes for its keys.
        self.spare_aliases.append(field.attribute if self.is_response else alias)
        self._describe(field, member, codec)

    def _codec(self, field: Field, shape: Shape, member: member_plans.MemberPlan) -> Codec:
        codec = field.make_codec(self.work, shape, member) if field.make_codec else self.work.slot(shape)
        if field.role == "derived":
            codec = DerivedCodec(codec)
        return self.work.child(self._guarded(member, codec), member.name)

    def _describe(self, field: Field, member: member_plans.MemberPlan, codec: Codec) -> None:
        required = member.filler is member_plans.REQUIRED
        may_be_absent = member.omit or member.take is not field.take or (not required and self.codec.cls is dict)
        has_default = field.default is not NO_DEFAULT and field.default is not UNSET
        shown = has_default and not omission.cannot_write_default(field, codec.contract)
        self.contract.members.append(
            MemberContract(
                field.attribute,
                member.name,
                codec.contract,
                required,
                tuple(member.aliases),
                field.default if shown else NO_DEFAULT,
                member.written and not may_be_absent,
                member.written,
                notes=field.notes,
                computed=field.role == "derived",
            )
        )

    def _guarded(self, member: member_plans.MemberPlan, codec: Codec) -> Codec:
        """With references on, refuses a cycle through a member that its constructor needs whole."""
        if self.plan.allocates and (member.assigned or not self.plan.hand_written):
            return codec
        can_wait = self.plan.allocates or (self.found.form == "tuple" and self.found.transparent)
        if can_wait and self.work.mapper.is_state and not self.plan.allocates:
            return codec
        what = f"the argument {member.parameter or member.attribute} of {self.shape.label}()"
        return self.work.rigid(codec, what, can_wait)

    def _name(self, field: Field, settings: Member) -> str:
        fixed = field.name if settings.name is None else settings.name
        return self._renamed(field.public_name or field.attribute) if fixed is None else self._escaped(fixed)

    def _renamed(self, name: str) -> str:
        return self._escaped(naming.rename(self.options.get("naming", self.work.serializer.naming), name))

    def _escaped(self, name: str) -> str:
        return reserved.escape(name) if self.work.mapper.escapes_keys else name

    def _filler(self, field: Field, settings: Member) -> Any:
        if field.optional:
            return member_plans.ABSENT
        # A hand-written constructor may require what its field has a default for.
        if field.factory is not None:
            return member_plans.Factory(field.factory)
        if field.default is not NO_DEFAULT:
            return field.default
        if settings.omit_none:
            return None
        if settings.write_if is not None:
            raise UnmappableError("it has write_if but no default, so it could not be read when left out; give it one")
        return member_plans.REQUIRED

    def _collect_into(self, member: member_plans.MemberPlan, shape: Shape) -> None:
        if self.plan.catch_all is not None:
            raise UnmappableError(f"{self.plan.catch_all.attribute} collects the unknown members already")
        if shape.origin is not dict or shape.argument(0) != Shape(str):
            raise UnmappableError("a member that collects unknown ones must be a dict[str, T]")
        if isinstance(self.codec, PositionalCodec):
            raise UnmappableError("a class that is written as a vector has no unknown names to collect")
        self.plan.catch_all = member
        self.collected = self.work.child(self._guarded(member, self.work.slot(shape.argument(1))))

    def _check_names(self) -> None:
        owners: dict[str, member_plans.MemberPlan] = {}
        for member, group in zip(self.members, self.groups, strict=True):
            for name in () if group else (member.name, *member.aliases):
                other = owners.setdefault(name, member)
                if other is not member:
                    raise UnmappableError(
                        f"{other.attribute} and {member.attribute} would both be named {name!r}; "
                        "give one another name with Member(name=...)"
                    )
        for member, alias, contract in zip(self.members, self.spare_aliases, self.contract.members, strict=True):
            if alias is not None and alias not in owners:
                owners[alias] = member
                contract.aliases = member.aliases = (*member.aliases, alias)

    def _place(self, codec: PositionalCodec) -> None:
        keyed = [key for key in self.keys if key is not None]
        if keyed and len(set(keyed)) < len(self.keys):
            raise UnmappableError("in a positional class, give every member a key of its own, or none")
        positions = keyed or list(range(len(self.keys)))
        by_position = [-1] * (max(positions, default=-1) + 1)
        for index, position in enumerate(positions):
            by_position[position] = index
            self.contract.members[index].key = position
            if self.plan.gathers_faults:
                self.members[index].codec.step = position  # type: ignore[attr-defined]
        if any(not member.written for member in self.members):
            raise UnmappableError("a positional class cannot have an InitVar or an excluded member")
        codec.place(by_position, self.found.form != "tuple" and not self.plan.refuse_unknown)
