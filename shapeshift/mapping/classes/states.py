"""`whole_state`: which classes travel as all of their attributes, and the types that only saved state has."""

from __future__ import annotations

import collections as builtin
import functools
import operator
from collections import abc
from typing import Any, Union

from shapeshift._core import messages
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.adapters import RefusedCodec
from shapeshift._core.codecs.classes.plans import ClassPlan
from shapeshift._core.codecs.values.scalars import OptionalCodec, array_from, array_parts, generator_from, range_from
from shapeshift._core.settings import Limits
from shapeshift._core.wire.codec import Codec
from shapeshift._lazy import LazyModule
from shapeshift.contracts import NO_DEFAULT, OptionalContract, UndocumentedContract
from shapeshift.mapping import introspection, kinds, registry
from shapeshift.mapping.classes import member_settings
from shapeshift.mapping.collections import containers
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection, Mapper
from shapeshift.mapping.kinds.structure import Field, Structure
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NONE, Shape, UnmappableError
from shapeshift.mapping.values import scalars
from shapeshift.marks import Member

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift.mapping import protocol
    from shapeshift.mapping.kinds import whole_states
else:
    protocol = LazyModule("mapping.protocol")
    whole_states = LazyModule("mapping.kinds.whole_states")

# Marks a class for the state within its reduction; and one that is under `Any`, which may be rebuilt as another.
_OF_REDUCTION, UNDECLARED = object(), object()
_GENERATOR_STATE = Shape(tuple, (Shape(int), Shape(tuple, (Shape(int), ELLIPSIS)), Shape(Union, (Shape(float), NONE))))


def is_whole(mapper: Mapper, cls: type) -> bool:
    """Whether a class travels as all of its attributes, or as its reduction."""
    is_asked = member_settings.options_of(mapper.serializer, cls).get("whole_state", mapper.serializer.whole_state)
    is_namespace = introspection.library_name(cls) == "types.SimpleNamespace"
    return bool(
        (mapper.is_state and (is_namespace or protocol.is_reduced(cls))) or (is_asked and whole_states.claims(cls))
    )


def describe(mapper: Mapper, shape: Shape) -> Structure:
    """The structure of any class."""
    if not is_whole(mapper, shape.origin):
        return kinds.describe(shape, mapper.scope.supplied)
    given = member_settings.given_settings(mapper.serializer, shape.origin)
    found = whole_states.describe(ClassScopes(shape, mapper.scope.supplied), given, _OF_REDUCTION in shape.metadata)
    for field in found.fields:
        field.make_codec = _member_codec
    # An attribute that is not annotated can have settings too.
    for attribute in sorted(given.keys() - {field.attribute for field in found.fields}):
        if not given[attribute].computed:
            found.fields.append(Field(attribute, lambda: ANY, None, optional=True, name=attribute))
    return found


def _member_codec(work: Inspection, shape: Shape, member: member_plans.MemberPlan) -> Codec:
    """A type with no mapping is refused only when an attribute holds such a value, since it often holds None."""
    try:
        return work.tentatively(lambda: work.slot(shape))
    except UnmappableError as error:
        codec = described(
            RefusedCodec(shape.label, f"{error}; {introspection.CANNOT_BE_SAVED}"),
            UndocumentedContract(shape.annotation),
        )
    if shape.origin is Union and NONE in shape.args:
        return described(OptionalCodec(codec), OptionalContract(shape.annotation, codec.contract))
    return codec


def codec_for(work: Inspection, shape: Shape, found: Structure, given: dict[str, Member], plan: ClassPlan) -> Any:
    """The codec of such a class, which has yet to be given its members."""
    from shapeshift._core.codecs.classes.reductions import ReducedCodec
    from shapeshift._core.codecs.classes.states import StateCodec

    cls, is_of_reduction = shape.origin, _OF_REDUCTION in shape.metadata
    is_reduced = protocol.is_reduced(cls) and not is_of_reduction
    codec = (ReducedCodec if is_reduced else StateCodec)(cls, shape.label, plan)
    # Names are met while reading, in any thread, so each gets an encoder of its own.
    codec.encode_name = functools.partial(_encode_name, work.serializer)
    unknown = member_settings.options_of(work.serializer, cls).get("unknown", work.serializer.unknown)
    gets, sets = whole_states.methods_of(cls, is_of_reduction)

    def configure() -> None:
        base = None if is_of_reduction else whole_states.collection_base(cls)
        items = None if base is None else containers.saved_collection(work, _as_base(work, shape, base))
        codec.configure(gets, sets, items, unknown == "error", functools.partial(whole_states.objection_to, cls))
        if isinstance(codec, ReducedCodec):
            codec.reduction = _reduction(work, shape)
        for field in found.fields:
            settings = member_settings.resolve(work.mapper, field, given.get(field.attribute))[2]
            if settings.ignore or settings.computed:
                constant = member_plans.ABSENT if field.default is NO_DEFAULT else field.default
                filler = constant if field.factory is None else member_plans.Factory(field.factory)
                codec.never_read(field.attribute, filler, not settings.ignore)
                field.optional = True
        if hasattr(cls, "_attrs_cached_hash"):
            codec.never_read("_attrs_cached_hash", None, False)

    work.later(configure)
    return codec


def _reduction(work: Inspection, shape: Shape) -> Any:
    from shapeshift._core.codecs.classes.reductions import Reduction

    cls, can_be_blank = shape.origin, whole_states.can_be_blank(shape.origin)
    state = work.exact(Shape(cls, shape.args, (_OF_REDUCTION,)))
    found = Reduction(cls, protocol.reduce, work.mapper.named_values, work.slot(ANY), state)
    found.can_be_blank, found.takes_new_arguments = can_be_blank, protocol.takes_new_arguments(cls)
    found.may_be_another = UNDECLARED in shape.metadata
    return found


def _encode_name(serializer: Any, name: str) -> bytes | None:
    encoder = serializer.create_encoder()
    encoder.apply_limits(Limits(max_string_length=len(name) + 1))
    encoded: bytes | None = encoder.encode_name(name)
    return encoded


def _as_base(work: Inspection, shape: Shape, base: type) -> Shape:
    """`list[Item]`, for `class Inventory(list[Item])`, or for any subclass of list where `list[Item]` is declared."""
    if (declared := shape.marked(Shape)) is not None:
        return declared
    for owner, scope in ClassScopes(shape, work.mapper.scope.supplied).by_class.items():
        for spelled in vars(owner).get("__orig_bases__", ()):
            if getattr(spelled, "__origin__", None) is base:
                return scope.shape(spelled)
    return Shape(base)


def _check_named(shape: Shape, value: Any) -> Any:
    bound = shape.argument(0).origin if shape.origin is type else None
    fits = (
        callable(value)
        if shape.origin is not type
        else isinstance(value, type) and (bound is Any or not isinstance(bound, type) or registry.fits(value, bound))
    )
    if not fits:
        raise messages.wrong_type(shape.label, value)
    return value


def _from_arguments(cls: type, arguments: tuple[Any, ...]) -> Any:
    return cls(*arguments)


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a class of the standard library that has a mapping only where types are kept, or None."""
    cls, name = shape.origin, introspection.library_name(shape.origin)
    if work.mapper.is_state and cls in (builtin.deque, builtin.defaultdict):
        contents: Codec = containers.saved_collection(work, shape)
        return contents
    if work.mapper.is_state and cls in (type, abc.Callable):
        from shapeshift._core.codecs.values.constraints import ValidatedCodec

        check = functools.partial(_check_named, shape)
        return described(ValidatedCodec(work.content(ANY), check, check), UndocumentedContract(shape.annotation))
    forms: dict[str, tuple[Shape, Any, Any]] = {
        "random.Random": (_GENERATOR_STATE, operator.methodcaller("getstate"), generator_from),
        "array.array": (Shape(tuple, (Shape(str), Shape(list))), array_parts, array_from),
        "builtins.range": (Shape(tuple, (Shape(int),) * 3), operator.attrgetter("start", "stop", "step"), range_from),
        "builtins.slice": (Shape(tuple, (ANY,) * 3), operator.attrgetter("start", "stop", "step"), _from_arguments),
    }
    if name == "datetime.timezone":
        from shapeshift._core.wire import zones

        forms["datetime.timezone"] = (Shape(tuple), operator.methodcaller("__getinitargs__"), zones.fixed_zone)
    if not work.mapper.keeps_types or name not in forms:
        return None
    form, to, back = forms[name]
    codec = scalars.surrogate(shape, work.content(form), cls, to, functools.partial(back, cls))
    return work.rigid(codec, f"a {cls.__name__}")
