"""Pairs a format's codecs with a table's columns. What it does not know is read as an object."""

from __future__ import annotations

from typing import Any

from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.adapters import DeferredCodec, PausingCodec
from shapeshift._core.codecs.classes import makers
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.positional import PositionalCodec
from shapeshift._core.codecs.classes.typed_dicts import TypedDictCodec
from shapeshift._core.codecs.collections.maps import DictCodec
from shapeshift._core.codecs.collections.sequences import CollectionCodec, ListCodec, TupleCodec
from shapeshift._core.codecs.unions.subclasses import SubclassCodec
from shapeshift._core.codecs.unions.unions import TaggedUnionCodec, UnionCodec
from shapeshift._core.codecs.values.choices import ChoiceCodec
from shapeshift._core.codecs.values.constraints import ConstrainedCodec
from shapeshift._core.codecs.values.scalars import MissingAsNoneCodec, OptionalCodec, ScalarCodec
from shapeshift._core.codecs.values.text_values import TextValueCodec
from shapeshift._core.columns import builders, fillers
from shapeshift._core.tokens import Cell, Kind
from shapeshift.marks import Constraint
from shapeshift.tables.arrow import pa
from shapeshift.tables.parts import Part

_SCALARS = {
    (Kind.BOOL, pa.bool_()): Cell.FLAG,
    (Kind.INT, pa.int64()): Cell.INT64,
    (Kind.FLOAT, pa.float64()): Cell.DOUBLE,
    (Kind.STR, pa.string()): Cell.UTF8,
}
_TIMES = {pa.timestamp("us", "UTC"): Cell.INSTANT, pa.timestamp("us"): Cell.LOCAL_TIME, pa.date32(): Cell.DAY}
_ONLY_OFFSET = ((Constraint(tz=False),), (Constraint(tz=True),))


def filler_for(codec: Any, part: Part) -> fillers.Filler:
    """What reads a type into its column."""
    return (_own_filler(codec, part) if part.is_direct else None) or fillers.Filler(codec, part.inlet)


def _own_filler(codec: Any, part: Part) -> fillers.Filler | None:
    kind, inlet = type(codec), part.inlet
    if kind in (PausingCodec, DeferredCodec):
        return _own_filler(codec.children()[0], part)
    if kind in (OptionalCodec, MissingAsNoneCodec):
        return fillers.NullFiller(filler_for(codec.inner, part))
    if isinstance(codec, ScalarCodec):
        return fillers.Filler(codec, inlet, _SCALARS.get((codec.scalars, part.type), Cell.OBJECT))
    if part.type in _TIMES:
        return _time(codec, part)
    if kind is ChoiceCodec and isinstance(part.column, builders.ChoiceColumn):
        texts = [value for value in codec.contract.values if type(value) is str]
        return fillers.ChoiceFiller(codec, inlet, texts) if texts else None
    if pa.types.is_list(part.type) and (kind is ListCodec or (kind is CollectionCodec and _takes_any(codec))):
        return fillers.ListFiller(codec, inlet, filler_for(codec.element, part.children[0]))
    if kind is DictCodec and pa.types.is_map(part.type):
        pair = part.children[0]
        key, item = pair.children
        return fillers.MapFiller(codec, inlet, filler_for(codec.element, item), pair.column, key.column)
    if part.cases:
        return _cases(codec, part) if kind in (UnionCodec, TaggedUnionCodec, SubclassCodec) else None
    if kind is TupleCodec and part.members:
        return fillers.RowFiller(codec, inlet, list(map(filler_for, codec.children(), part.children)))
    return _record(codec, part) if part.members else None


def _takes_any(codec: Any) -> bool:
    """A set refuses duplicates, and a deque may have a length."""
    return not codec.contract.unique and codec.maxlen is NotImplemented


def _time(codec: Any, part: Part) -> fillers.Filler | None:
    # The column asks the same of a value as such a constraint does, and any error is the codec's to give.
    is_checked = type(codec) is ConstrainedCodec and codec.contract.constraints in _ONLY_OFFSET
    text = codec.inner if is_checked else codec
    if getattr(text.contract, "native", None) and len(text.children() or ()) == 1 and not hasattr(text, "inner"):
        (text,) = text.children()
    return fillers.TimeFiller(codec, part.inlet, _TIMES[part.type]) if type(text) is TextValueCodec else None


def _record(codec: Any, part: Part) -> fillers.Filler | None:
    if type(codec) not in (ClassCodec, TypedDictCodec, PositionalCodec):
        return None
    plan, is_vector = codec.plan, type(codec) is PositionalCodec
    only_holds = type(codec.maker) in (makers.Filler, makers.EntriesMaker, makers.TupleMaker)
    if not only_holds or plan.catch_all or plan.hides or codec.other_input or plan.tracked:
        return None
    keys = [member.key if is_vector else member.name for member in codec.contract.members]
    if is_vector and keys != list(range(len(keys))):
        return None
    if is_vector and list(part.members) != keys:
        # Only this format writes the class as a vector.
        keys = [member.name for member in plan.members]
    has_defaults = codec.cls is dict or all(member.filler is not member_plans.ABSENT for member in plan.members)
    # A case of a union has a column for its tag too.
    fits = part.members.keys() >= set(keys) if part.tag is not None else part.members.keys() == set(keys)
    if not (has_defaults and fits):
        return None
    parts = [filler_for(member.codec, part.members[key]) for member, key in zip(plan.members, keys, strict=True)]
    if is_vector:
        return fillers.RowFiller(codec, part.inlet, parts)
    return fillers.RecordFiller(codec, part.inlet, parts, codec.table, not plan.refuse_unknown)


def _cases(codec: Any, part: Part) -> fillers.Filler | None:
    if codec.routes is None or not codec.routes.is_current:
        return None
    cases, tags = [], part.children[0].column
    for route in codec.routes.routes:
        case = part.cases.get(route.codec.plan.cls)
        filler = None if case is None else _record(route.codec, case)
        cases.append((filler, case.tag) if case and type(filler) is fillers.RecordFiller else (None, None))
    return fillers.CasesFiller(codec, part.inlet, codec.routes, cases, tags)
