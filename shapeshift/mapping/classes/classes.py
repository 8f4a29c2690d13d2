"""Classes with members, under the serializer's policies."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from shapeshift import marks
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import plans
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.makers import Noting, Refuser
from shapeshift._core.codecs.classes.positional import PositionalCodec
from shapeshift._core.codecs.classes.typed_dicts import EntrySelection, TypedDictCodec
from shapeshift._core.codecs.classes.unknown_members import UnknownMembers
from shapeshift._core.codecs.classes.writing import Guard, Selection, StateGuard
from shapeshift._core.codecs.values.constraints import DerivedCodec, attributes_lost
from shapeshift._core.settings import Settings
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import Codec
from shapeshift._lazy import LazyModule
from shapeshift._option_values import Role, TypeMode
from shapeshift.contracts import NO_DEFAULT, MemberContract, ObjectContract
from shapeshift.mapping import metadata
from shapeshift.mapping.classes import assembly, member_settings, naming, object_classes, omission, states
from shapeshift.mapping.collections import containers
from shapeshift.mapping.describing import described, own_docstring
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds.structure import Extras, Field, Structure
from shapeshift.mapping.shapes import NoMappingError, Shape, UnmappableError, is_class
from shapeshift.marks import CollectUnknown, Member
from shapeshift.unset import UNSET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift.mapping import returned
    from shapeshift.mapping.classes import flattening
    from shapeshift.mapping.views import selected
else:
    returned = LazyModule("mapping.returned")
    selected = LazyModule("mapping.views.selected")
    flattening = LazyModule("mapping.classes.flattening")


class TagMember(Settings):
    """Marks a class as the case of a union whose tag is this member, which is then never left out."""

    def __init__(self, name: str) -> None:
        self._settle(name=name)


def rule(work: Inspection, shape: Shape, describe: Callable[[], Structure] | None = None) -> Codec | None:
    """The codec of a class, which another library may `describe`. Its members are mapped later."""
    cls = shape.origin
    if not is_class(cls):
        return None
    if (home := vars(cls).get("__shapeshift_format__")) is not None:
        raise NoMappingError(f"{cls.__name__} is a value that only {home} has; pass a converter for it in converters=")
    if work.view and states.is_whole(work.mapper, cls):
        raise UnmappableError(f"{shape.label} is saved as its whole state, so it has no views; use Member(ignore=True)")
    if not work.mapper.is_state and states.is_whole(work.mapper, cls):
        return work.mapper.within(lambda other: other.exact(shape), is_state=True)
    found = describe() if describe and not states.is_whole(work.mapper, cls) else states.describe(work.mapper, shape)
    if found.spelling not in (None, work.mapper.manner.spelling):
        return work.mapper.within(lambda other: other.exact(shape), spelling=found.spelling)
    given = member_settings.given_settings(work.serializer, cls)
    member_settings.add_computed(work.mapper, shape, found, given)
    member_settings.check_attributes(work.serializer, cls, found)
    for field in found.fields:
        field.shape = functools.cache(field.shape)
    if found.make_codec is not None:
        return found.make_codec(work)
    marked = getattr(cls, marks.POSITIONAL, False) or any(member.key is not None for member in given.values())
    plan = plans.ClassPlan(cls, [])
    codec: ClassCodec
    if found.form == "entries":
        codec = TypedDictCodec(dict, shape.label, plan)
    elif found.form == "state":
        codec = states.codec_for(work, shape, found, given, plan)
    elif found.form != "attributes" or (marked and work.serializer.has_positional_mode):
        codec = PositionalCodec(cls, shape.label, plan)
    else:
        codec = ClassCodec(cls, shape.label, plan)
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
    flat = described(flattening.FlatCodec(codec.cls, shape.label, plans.ClassPlan(cls, [])), contract)
    work.later(lambda: work.assemble(lambda: flattening.join(work, flat, codec, members.groups, members.collected, 0)))
    return flat


def _without_none(take: Callable[[Any], Any], instance: Any) -> dict[str, Any]:
    return {name: item for name, item in (take(instance) or {}).items() if item is not None}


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
        self.plan: plans.ClassPlan = codec.plan
        self.members = self.plan.members
        self.allocates = assembly.allocates(shape.origin, found)
        self.guard: Guard | None = None
        self.collected: Codec | None = None
        # For each place in a vector: its key, and its member's index, or -1 if a view leaves that out.
        self.places: list[tuple[int | None, int]] = []
        self.hidden_names: set[str] = set()
        self.groups: list[Any] = []
        self.options = member_settings.options_of(work.serializer, shape.origin)
        self.role = work.serializer.role
        self.plan.cuts = bool(self.role & (Role.RESPONSE | Role.RETURNED)) and found.form != "state"
        # It is made from what an endpoint returned, and only a response will need to know what it was given.
        self.notes_absent = Role.WITHOUT_UNSET in self.role and found.form == "attributes" and not found.record_of_given
        # Other names that each member is read by, unless one is another member's.
        self.spare_aliases: list[str | None] = []

    def complete(self) -> None:
        work, plan, found, cls = self.work, self.plan, self.found, self.shape.origin
        plan.is_state, plan.also_takes = found.form == "state", found.also_takes
        plan.tracked, plan.gathers_faults = work.mapper.tracks, work.mapper.gathers_faults
        plan.sorts = work.serializer.sort_keys and not isinstance(self.codec, PositionalCodec)
        for field in found.fields:
            work.where = f"{self.shape.label}.{field.attribute}"
            self._add(field)
        work.where = self.shape.label
        if found.extras is not None:
            take = found.extras.take
            extras = member_plans.MemberPlan(take if isinstance(take, str) else "extra entries", "")
            extras.parameter, extras.take, extras.written = None, take if callable(take) else None, take is not None
            self._collect_extras(extras, found.extras)
        if self.hidden_names and plan.hides is None:
            plan.hides = self.hidden_names.__contains__
        keeps_unknown = plan.catch_all is not None and (found.extras is None or found.extras.are_kept)
        plan.is_closed = found.refuses_unknown
        refuses_unknown = self.options.get("unknown", work.serializer.unknown) == "error" and not keeps_unknown
        plan.refuse_unknown = found.refuses_unknown or refuses_unknown
        if plan.cuts:
            plan.refuse_unknown = plan.is_closed = False
            plan.also_takes = lambda other: cls in other.__mro__ or bool(found.also_takes and found.also_takes(other))
        elif found.other_state is not None and not self.options.get("members_only", False):
            ignored = {name for name, given in self.given.items() if given.ignore}
            self.guard = self.guard or assembly.state_guard(plan, found.other_state, ignored)
        elif found.form == "tuple" and work.mapper.is_state and cls.__dictoffset__:
            self.guard = StateGuard(cls, frozenset(), (), functools.partial(attributes_lost, cls))
        has_callback = hasattr(cls, "__before_deserialize__")
        if has_callback and not self.allocates:
            raise UnmappableError("__before_deserialize__ needs a blank instance, and this class allows none")
        takes_all = len(self.members) == len(found.fields)
        is_filled = found.make_maker is None
        is_direct = found.transparent and takes_all and not (is_filled and has_callback) and not self.notes_absent
        for described_member, field in zip(self.contract.members, found.fields if is_direct else (), strict=False):
            is_direct &= not described_member.computed or (not is_filled and field.role == "derived")
        for member, field in zip(self.members, found.fields if is_direct and is_filled else (), strict=False):
            if member.filler is member_plans.ABSENT and (field.factory or field.default is not NO_DEFAULT):
                member.filler = field.default if field.factory is None else member_plans.Factory(field.factory)
        for member in self.members if found.other_input else ():
            member.filler = member_plans.ABSENT if member.filler is member_plans.REQUIRED else member.filler
        self._check_names()
        positions = self._positions() if isinstance(self.codec, PositionalCodec) else None
        is_named = positions is None and (found.form == "state" or not keeps_unknown)
        if is_named and work.serializer.type_mode is not TypeMode.NONE:
            tags = work.mapper.registry.names_of(cls)
            plan.type_names = frozenset((*tags, self.shape.label))
            self.contract.type_name = tags[0]
        self.contract.unknown = "collect" if keeps_unknown else "error" if plan.refuse_unknown else "skip"
        if keeps_unknown and self.collected is not None:
            self.contract.collected = self.collected.contract
        plan.runs_code = assembly.runs_code(plan, found, is_direct)
        work.assemble(functools.partial(self._assemble, is_direct, positions))

    def _assemble(self, is_direct: bool, positions: list[int] | None) -> None:
        codec, plan, label = self.codec, self.plan, self.shape.label
        assembly.pause_within(codec)
        table = assembly.table_of(self.work, codec.cls, plan)
        unknown = UnknownMembers(label, plan, self.collected, self.work.mapper.escapes_keys)
        lack = next((attribute for attribute, is_required in self.contract.left_out.items() if is_required), None)
        maker = Refuser(table, label, lack) if lack else assembly.maker_of(table, unknown, self.found, is_direct)
        maker = Noting(maker, returned.note_absent) if self.notes_absent else maker
        codec.complete_reading(unknown, maker, self.found.other_input)
        selection = None if positions is None else Selection(table)
        assembly.complete_writing(
            codec, EntrySelection(table, label, plan) if codec.cls is dict else selection, self.guard
        )
        if isinstance(codec, PositionalCodec):
            codec.place(positions or (), self.found.form != "tuple" and not plan.refuse_unknown)

    def _add(self, field: Field) -> None:
        self.plan.accounted_for |= {field.attribute}
        field, shape, settings = member_settings.resolve(self.work.mapper, field, self.given.get(field.attribute))
        if settings.ignore:
            if not field.optional:
                raise UnmappableError("it is ignored but has no default, so it could not be read; give it one")
            self.plan.ignored |= {field.parameter}
            self.contract.left_out[field.attribute] = False
            return
        if metadata.library_of(field.default)[1] == "FieldInfo":
            raise UnmappableError("Field() is a default only in its own library's classes; put it in Annotated")
        member = member_plans.MemberPlan(field.attribute, self._name(field, settings))
        member.aliases = tuple(map(self._escaped, (*settings.aliases, *field.aliases)))
        work = self._within(field, settings, member, is_spread=shape.origin is dict)
        if work is None:
            self._leave_out(field, settings, member)
            return
        member.parameter = field.parameter
        member.assigned = field.assigned_too or (field.parameter is None and field.role not in ("tag", "derived"))
        if self.found.form == "state":
            settings = settings.replace(flatten=False)
        elif shape.has(CollectUnknown) or (settings.flatten and shape.origin is dict):
            self.contract.collectors[field.attribute] = self._collect_into(work, member, shape).contract
            return
        member.written = field.role in ("state", "tag", "derived")
        member.take, member.leads = field.take, field.role == "tag"
        member.filler = self._filler(field, settings)
        if field.role == "argument" and member.filler is member_plans.REQUIRED:
            self.guard = Guard(
                f"{self.shape.label} does not keep its InitVar {field.attribute}, so it could not be read back; "
                "give that a default"
            )
        if settings.converter is not None:
            shape = shape.with_marks(Member(converter=settings.converter))
        else:
            shape = containers.like_default(shape, field.factory or (lambda: field.default))
        if settings.flatten and field.role != "state":
            raise UnmappableError("a member that is only read, or only written, cannot be flattened")
        tags = [mark for mark in self.shape.metadata if isinstance(mark, TagMember)]
        self.groups.append(
            flattening.group_of(work, field, shape.with_marks(*tags), member) if settings.flatten else None
        )
        codec = self.groups[-1].codec if settings.flatten else self._codec(work, field, shape, member)
        if TagMember(member.name) not in self.shape.metadata:
            self._omit(field, settings, member, codec)
        self.places.append((settings.key, len(self.members)))
        self.members.append(member)
        member.codec = codec
        alias = field.public_alias and self._renamed(field.public_alias)
        # A dict that an endpoint returns is likely to have the attributes for its keys.
        self.spare_aliases.append(field.attribute if self.plan.cuts else alias)
        self._describe(field, member, codec)

    def _within(
        self, field: Field, settings: Member, member: member_plans.MemberPlan, is_spread: bool
    ) -> Inspection | None:
        """What maps a member under the view of its class. None if that leaves it out, which it never does a tag."""
        view = self.work.view
        if view is None or field.role == "tag" or TagMember(member.name) in self.shape.metadata:
            return self.work.viewed(None)
        if settings.flatten and not is_spread:
            inner = view.of_flattened(field.attribute, [other.attribute for other in self.found.fields])
        else:
            inner = view.of_member(field.attribute)
        return None if inner is None else self.work.viewed(inner)

    def _leave_out(self, field: Field, settings: Member, member: member_plans.MemberPlan) -> None:
        self.plan.ignored |= {field.parameter}
        self.contract.left_out[field.attribute] = not field.optional
        self.hidden_names |= {field.attribute, member.name, *member.aliases}
        self.places.append((settings.key, -1))

    def _omit(self, field: Field, settings: Member, member: member_plans.MemberPlan, codec: Codec) -> None:
        serializer, record = self.work.serializer, self.found.record_of_given
        omit_defaults = self.options.get("omit_defaults", serializer.omit_defaults or self.found.omits_defaults)
        omit_defaults |= Role.WITHOUT_DEFAULTS in self.role
        omit_defaults &= self.found.omits_defaults or not omission.is_tag(codec.contract)
        if field.default is None and self.options.get("omit_none", serializer.omit_none):
            settings = settings.replace(omit_none=True)
        member.omit = omission.omission(field, settings, codec.contract, omit_defaults, self.work)
        omit_unset = Role.WITHOUT_UNSET in self.role or (serializer.omit_unset and field.optional)
        if omit_unset and record is not None and field.role == "state":
            member.take = functools.partial(member_plans.take_if_given, record, field.attribute, member.take)
        elif self.notes_absent and self.work.is_response and field.role == "state":
            member.take = returned.unless_absent(member)

    def _codec(self, work: Inspection, field: Field, shape: Shape, member: member_plans.MemberPlan) -> Codec:
        codec = field.make_codec(work, shape, member) if field.make_codec else work.slot(shape)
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
                unset=UNSET if field.default is UNSET else field.unset,
                factory=field.factory,
            )
        )

    def _guarded(self, member: member_plans.MemberPlan, codec: Codec) -> Codec:
        """With references on, refuses a cycle through a member that its constructor needs whole."""
        if self.allocates and (member.assigned or not self.found.hand_written):
            return codec
        can_wait = self.allocates or (self.found.form == "tuple" and self.found.transparent)
        if can_wait and self.work.mapper.is_state and not self.allocates:
            return codec
        what = f"the argument {member.parameter or member.attribute} of {self.shape.label}()"
        return self.work.rigid(codec, what, can_wait)

    def _name(self, field: Field, settings: Member) -> str:
        if Role.WITHOUT_NAMES in self.role:
            return self._escaped(field.attribute)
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

    def _collect_extras(self, member: member_plans.MemberPlan, extras: Extras) -> None:
        view, hidden = self.work.view, self.hidden_names
        if self.work.is_response:
            # A client may have sent back a computed member, which pydantic then keeps as an extra too.
            hidden |= {found.name for found in self.members}
        if view is not None and extras.are_kept:
            self.plan.hides = lambda name: name in hidden or view.of_member(name) is None
        shape = Shape(dict, (Shape(str), extras.shape()))
        self._collect_into(
            self.work if view and view.selects else self.work.viewed(None), member, shape, extras.read_as
        )

    def _collect_into(
        self, work: Inspection, member: member_plans.MemberPlan, shape: Shape, read_as: Shape | None = None
    ) -> Codec:
        if self.plan.catch_all is not None:
            raise UnmappableError(f"{self.plan.catch_all.attribute} collects the unknown members already")
        if shape.origin is not dict or shape.argument(0) != Shape(str):
            raise UnmappableError("a member that collects unknown ones must be a dict[str, T]")
        if isinstance(self.codec, PositionalCodec):
            raise UnmappableError("a class that is written as a vector has no unknown names to collect")
        self.plan.catch_all = member
        if Role.WITHOUT_NONE in self.role and member.written:
            member.take = functools.partial(_without_none, assembly.take_of(member, self.codec.cls))
        if work.view is not None and work.view.selects and member.written:
            codec = selected.entries(work, shape.argument(1), member, assembly.take_of(member, self.codec.cls))
        else:
            codec = work.slot(shape.argument(1))
        if read_as is not None:
            from shapeshift._core.codecs.handover import HandedCodec

            codec = HandedCodec(work.slot(read_as), None, codec)
        self.collected = self.work.child(self._guarded(member, codec))
        return codec

    def _check_names(self) -> None:
        owners = naming.owners_of(member for member, group in zip(self.members, self.groups, strict=True) if not group)
        for member, alias, contract in zip(self.members, self.spare_aliases, self.contract.members, strict=True):
            if alias is not None and alias not in owners:
                owners[alias] = member.attribute
                contract.aliases = member.aliases = (*member.aliases, alias)

    def _positions(self) -> list[int]:
        keyed = [key for key, _ in self.places if key is not None]
        if keyed and len(set(keyed)) < len(self.places):
            raise UnmappableError("in a positional class, give every member a key of its own, or none")
        positions = keyed or list(range(len(self.places)))
        by_position = [-1] * (max(positions, default=-1) + 1)
        for (_, index), position in zip(self.places, positions, strict=True):
            if index < 0:
                continue
            by_position[position] = index
            self.contract.members[index].key = position
            if self.plan.gathers_faults:
                self.members[index].codec.step = position  # type: ignore[attr-defined]
        if any(not member.written for member in self.members):
            raise UnmappableError("a positional class cannot have an InitVar or an excluded member")
        return by_position
