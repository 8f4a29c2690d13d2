"""`whole_state`: which classes travel as all of their attributes, and the types that only saved state has."""

from __future__ import annotations

import collections as builtin
import functools
import operator
from typing import Any, Union

from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.adapters import RefusedCodec
from shapeshift._core.codecs.classes.plans import ClassPlan
from shapeshift._core.codecs.values.scalars import OptionalCodec, array_from, array_parts, generator_from, range_from
from shapeshift._core.settings import Limits
from shapeshift._core.wire.codec import Codec
from shapeshift._lazy import LazyModule
from shapeshift.contracts import NO_DEFAULT, OptionalContract, UndocumentedContract
from shapeshift.mapping import introspection, kinds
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
    from shapeshift.mapping.kinds import whole_states
else:
    whole_states = LazyModule("mapping.kinds.whole_states")

REMEDY = "leave the attribute out with Member(ignore=True) or __getstate__, or pass a converter for its class"
_GENERATOR_STATE = Shape(tuple, (Shape(int), Shape(tuple, (Shape(int), ELLIPSIS)), Shape(Union, (Shape(float), NONE))))


def is_whole(mapper: Mapper, cls: type) -> bool:
    """Whether a class travels as all of its attributes."""
    is_asked = member_settings.options_of(mapper.serializer, cls).get("whole_state", mapper.serializer.whole_state)
    is_namespace = mapper.is_state and introspection.library_name(cls) == "types.SimpleNamespace"
    return bool(is_namespace or (is_asked and whole_states.claims(cls)))


def describe(mapper: Mapper, shape: Shape) -> Structure:
    """The structure of any class."""
    if not is_whole(mapper, shape.origin):
        return kinds.describe(shape, mapper.scope.supplied)
    given = member_settings.given_settings(mapper.serializer, shape.origin)
    found = whole_states.describe(ClassScopes(shape, mapper.scope.supplied), given)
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
        codec = described(RefusedCodec(shape.label, f"{error}; {REMEDY}"), UndocumentedContract(shape.annotation))
    if shape.origin is Union and NONE in shape.args:
        return described(OptionalCodec(codec), OptionalContract(shape.annotation, codec.contract))
    return codec


def codec_for(work: Inspection, shape: Shape, found: Structure, given: dict[str, Member], plan: ClassPlan) -> Any:
    """The codec of such a class, which has yet to be given its members."""
    from shapeshift._core.codecs.classes.states import StateCodec

    cls = shape.origin
    codec = StateCodec(cls, shape.label, plan)
    # Names are met while reading, in any thread, so each gets an encoder of its own.
    codec.encode_name = functools.partial(_encode_name, work.serializer)
    unknown = member_settings.options_of(work.serializer, cls).get("unknown", work.serializer.unknown)
    gets, sets = (whole_states.has_own(cls, method) for method in ("__getstate__", "__setstate__"))

    def configure() -> None:
        base = whole_states.collection_base(cls)
        items = None if base is None else containers.saved_collection(work, _as_base(work, shape, base))
        codec.configure(gets, sets, items, unknown == "error")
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


def _encode_name(serializer: Any, name: str) -> bytes | None:
    encoder = serializer.create_encoder()
    encoder.apply_limits(Limits(max_string_length=len(name) + 1))
    encoded: bytes | None = encoder.encode_name(name)
    return encoded


def _as_base(work: Inspection, shape: Shape, base: type) -> Shape:
    """`list[Item]`, for `class Inventory(list[Item])`."""
    for owner, scope in ClassScopes(shape, work.mapper.scope.supplied).by_class.items():
        for spelled in vars(owner).get("__orig_bases__", ()):
            if getattr(spelled, "__origin__", None) is base:
                return scope.shape(spelled)
    return Shape(base)


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a class of the standard library that has a mapping only where types are kept, or None."""
    cls, name = shape.origin, introspection.library_name(shape.origin)
    if work.mapper.is_state and cls in (builtin.deque, builtin.defaultdict):
        contents: Codec = containers.saved_collection(work, shape)
        return contents
    forms: dict[str, tuple[Shape, Any, Any]] = {
        "random.Random": (_GENERATOR_STATE, operator.methodcaller("getstate"), generator_from),
        "array.array": (Shape(tuple, (Shape(str), Shape(list))), array_parts, array_from),
        "builtins.range": (Shape(tuple, (Shape(int),) * 3), operator.attrgetter("start", "stop", "step"), range_from),
    }
    if not work.mapper.keeps_types or name not in forms:
        return None
    form, to, back = forms[name]
    codec = scalars.surrogate(shape, work.content(form), cls, to, functools.partial(back, cls))
    return work.rigid(codec, f"a {cls.__name__}")
