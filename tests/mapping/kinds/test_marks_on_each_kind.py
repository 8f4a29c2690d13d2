"""Every kind of class with every mark, and values that may or may not suit them. One thing must always hold."""

import collections
import dataclasses
import datetime as dt
import enum
import itertools
import typing
from typing import Annotated, Any

import annotated_types
import attrs
import msgspec
import pendulum
import pydantic
import sqlalchemy
import sqlalchemy.orm
import typing_extensions
from hypothesis import given, reject, strategies as st

from shapeshift import Constraint, Member, References, SerializationError, Surrogate, Tagged, positional
from tests.strategies import LEAVES, finite, names, policies
from tests.support import EVERY_FORMAT, fingerprint

_numbers = itertools.count()
small = st.integers(-3, 3)


@dataclasses.dataclass
class Drawn:
    """A type, and values to try as it."""

    declared: Any
    values: Any = dataclasses.field(repr=False)


class Label(str):
    pass


BOUNDS = [Constraint(gt=0), annotated_types.Le(1), msgspec.Meta(multiple_of=2), pydantic.Field(ge=0, lt=2)]
LENGTHS = [Constraint(min_length=1), annotated_types.MaxLen(1), msgspec.Meta(max_length=2)]
HASHABLE = [Drawn(declared, values) for name, (declared, values) in LEAVES.items() if name != "Float32"] + [
    Drawn(float, finite | st.integers()),
    Drawn(str, names.map(Label)),
    Drawn(dt.datetime, st.datetimes(timezones=st.just(dt.UTC)).map(pendulum.instance)),
    Drawn(pydantic.SecretStr, names.map(pydantic.SecretStr)),
    Drawn(Annotated[dt.date, Surrogate(dt.date, int, dt.date.toordinal, dt.date.fromordinal)], st.dates()),
    *(Drawn(Annotated[int, mark], small) for mark in BOUNDS),
    *(Drawn(Annotated[str, mark], names) for mark in (*LENGTHS, Constraint(pattern="a"))),
]
hashable = st.sampled_from(HASHABLE)


def collections_of(item, key, length):
    items, pairs = st.lists(item.values, max_size=2), st.lists(st.tuples(key.values, item.values), max_size=2)
    mappings = st.sampled_from([dict, collections.OrderedDict, lambda found: collections.defaultdict(list, found)])
    return st.sampled_from(
        [
            Drawn(list[item.declared], items),
            Drawn(Annotated[list[item.declared], length], items),
            Drawn(tuple[item.declared, ...], items.map(tuple)),
            Drawn(collections.deque[item.declared], st.builds(collections.deque, items, st.none() | st.just(2))),
            Drawn(set[key.declared], st.sets(key.values, max_size=3)),
            Drawn(dict[key.declared, item.declared], st.builds(lambda make, found: make(found), mappings, pairs)),
        ]
    )


def union_of(cases, tagged):
    declared = typing.Union[tuple(case.declared for case in cases)]  # noqa: UP007
    return Drawn(Annotated[declared, Tagged.pair()] if tagged else declared, st.one_of([c.values for c in cases]))


def plain_class(name, namespace, keeps):
    parameters = ", ".join(f"{member}={member}" if member in namespace else member for member in keeps)
    body = "; ".join(f"self.{attribute} = {member}" for member, attribute in keeps.items())
    scope = dict(namespace)
    exec(f"def __init__(self, {parameters}): {body}", scope)
    scope["__init__"].__annotations__ = namespace["__annotations__"]
    return type(name, (), {"__init__": scope["__init__"]})


def by_keywords(self, **data):
    vars(self).update(data)


def mapped_dataclass(name, namespace):
    base = type("Base", (sqlalchemy.orm.MappedAsDataclass, sqlalchemy.orm.DeclarativeBase), {})
    columns = {
        member: sqlalchemy.orm.mapped_column(sqlalchemy.PickleType, primary_key=member == "a")
        for member in namespace["__annotations__"]
    }
    annotations = {member: sqlalchemy.orm.Mapped[declared] for member, declared in namespace["__annotations__"].items()}
    return type(name, (base,), {"__tablename__": "t", "__annotations__": annotations, **columns})


def named_tuple(name, namespace):
    return typing.NamedTuple(name, list(namespace["__annotations__"].items()))


OPEN = {"arbitrary_types_allowed": True}
KINDS = {
    "dataclass": lambda name, body: dataclasses.dataclass(type(name, (), body)),
    "positional": lambda name, body: positional(dataclasses.dataclass(type(name, (), body), slots=True)),
    "attrs": lambda name, body: attrs.define(type(name, (), body)),
    "TypedDict": lambda name, body: typing_extensions.TypedDict(name, body["__annotations__"], closed=True),
    "NamedTuple": named_tuple,
    "plain": lambda name, body: plain_class(name, body, {member: member for member in body["__annotations__"]}),
    "private": lambda name, body: plain_class(name, body, {member: f"_{member}" for member in body["__annotations__"]}),
    "keywords": lambda name, body: type(name, (), body | {"__init__": by_keywords}),
    "model": lambda name, body: type(name, (pydantic.BaseModel,), body | {"model_config": OPEN}),
    "pydantic dataclass": lambda name, body: pydantic.dataclasses.dataclass(type(name, (), body), config=OPEN),
    "Struct": lambda name, body: type(msgspec.Struct)(name, (msgspec.Struct,), body, tag=True, rename="camel"),
    "array Struct": lambda name, body: type(msgspec.Struct)(name, (msgspec.Struct,), body, array_like=True),
    "mapped dataclass": mapped_dataclass,
}
MEMBER_MARKS = [Member(), Member("$type"), Member(aliases=["old"]), Member(omit_none=True), "a note"]


@st.composite
def classes(draw, inner):
    kind = draw(st.sampled_from(list(KINDS)))
    members = {"a": draw(inner)} | draw(st.dictionaries(st.just("long_name"), inner))
    annotations = {name: drawn.declared for name, drawn in members.items()}
    first, second = annotations["a"], annotations.get("long_name")
    annotations["a"] = Annotated[first, draw(st.sampled_from(MEMBER_MARKS))]
    body = {"__annotations__": annotations, "__module__": __name__}
    if "long_name" in members and draw(st.booleans()):
        annotations["long_name"] = typing.Optional[second]  # noqa: UP045
        body["long_name"] = None
    try:
        cls = KINDS[kind](f"C{next(_numbers)}", body)
    except (TypeError, ValueError, RuntimeError):
        # That library does not take these types.
        reject()

    def make(arguments, gains_attribute):
        try:
            instance = cls(**dict(zip(members, arguments, strict=True)))
        except (TypeError, ValueError):
            reject()
        if gains_attribute and kind in ("plain", "keywords"):
            instance.other = 1
        return instance

    arguments = st.tuples(*(drawn.values for drawn in members.values()))
    return Drawn(cls, st.builds(make, arguments, st.sampled_from([False, False, False, True])))


def _compound(inner):
    return st.one_of(
        classes(inner),
        st.tuples(inner, hashable, st.sampled_from(LENGTHS)).flatmap(lambda parts: collections_of(*parts)),
        st.builds(union_of, st.lists(inner | classes(inner), min_size=2, max_size=3), st.booleans()),
    )


drawn_types = classes(st.recursive(hashable, _compound, max_leaves=4))


def state_of(instance):
    names = getattr(instance, "__struct_fields__", None) or getattr(type(instance), "__slots__", None)
    if hasattr(instance, "__dict__") and (not names or isinstance(instance, pydantic.BaseModel)):
        return {name: value for name, value in vars(instance).items() if name != "_sa_instance_state"}
    return {name: getattr(instance, name) for name in names if name != "__weakref__"}


def came_back(value, back):
    """Equal, and of the same type, or else of a built-in one that a declaration can turn it into."""
    if type(value).__name__.startswith("C") and type(value).__name__[1:].isdigit() and not isinstance(value, tuple):
        return type(back) is type(value) and came_back(
            dict(sorted(state_of(value).items())), dict(sorted(state_of(back).items()))
        )
    if isinstance(value, dict):
        return type(back) is dict and came_back(list(value.items()), list(back.items()))
    if isinstance(value, (list, tuple, collections.deque)):
        same_kind = type(back) is type(value) and getattr(value, "maxlen", 0) == getattr(back, "maxlen", 0)
        return same_kind and len(back) == len(value) and all(map(came_back, value, back))
    if type(back) is type(value) and type(value) is not set:
        return fingerprint(back) == fingerprint(value)
    widened = type(value) is int and type(back) is float
    is_member = isinstance(back, enum.Enum) and isinstance(back, type(value))
    return back == value and (isinstance(value, type(back)) or widened or is_member) and type(value) is not bool


@given(drawn_types, policies, st.booleans(), st.data())
def test_writing_raises_or_the_value_reads_back(format_name, drawn, policy, with_references, data):
    make = EVERY_FORMAT[format_name]
    references = References.ALLOW_CYCLES if with_references and make.preserves_references else References.OFF
    s, value = make(references=references, **policy), data.draw(drawn.values)
    try:
        written = s.serialize(value, drawn.declared)
    except (SerializationError, TypeError):
        return
    back = s.deserialize(written, drawn.declared)
    assert came_back(value, back), f"{written!r} gave {back!r}"
