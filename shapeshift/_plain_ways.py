"""The short ways of `from_plain` that a slot's codec allows. Only the exact class of a codec says what it does."""

from typing import Any

from shapeshift._core.codecs.adapters import PausingCodec, SurrogateCodec
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.makers import TupleMaker
from shapeshift._core.codecs.classes.positional import PositionalCodec
from shapeshift._core.codecs.classes.typed_dicts import TypedDictCodec
from shapeshift._core.codecs.collections.maps import DictCodec, MapCodec
from shapeshift._core.codecs.collections.sequences import CollectionCodec, ListCodec, TupleCodec
from shapeshift._core.codecs.unions.subclasses import SubclassCodec
from shapeshift._core.codecs.unions.unions import TaggedUnionCodec, UnionCodec
from shapeshift._core.codecs.values.choices import ChoiceCodec
from shapeshift._core.codecs.values.constraints import ConstrainedCodec
from shapeshift._core.codecs.values.scalars import BytesCodec, OptionalCodec
from shapeshift._core.plain import copiers
from shapeshift._core.plain.instances import InstanceCodec, Ways
from shapeshift._core.tokens import Kind


def find_ways(slot: Any) -> Ways:
    """For the codec of a slot."""
    inner = slot.inner
    routes = inner.routes if type(inner) in (UnionCodec, TaggedUnionCodec, SubclassCodec) else None
    classes = [inner] if routes is None else [route.codec for route in routes.routes]
    if not all(type(codec) in (ClassCodec, TypedDictCodec) for codec in classes):
        return _copier(slot), None, None, ()
    members = tuple(tuple(_copier(plan.codec) for plan in codec.table.plans) for codec in classes)
    return None, inner if routes is None else None, routes, members


def _copier(codec: Any, within: tuple[Any, ...] = ()) -> Any:
    kind = type(codec)
    if codec is None or codec in within:
        return None
    if codec.kinds:
        return copiers.Copier(codec.kinds)
    if kind is InstanceCodec and codec.as_it_is is not None:
        return copiers.ExactCopier(codec.as_it_is)
    if kind is BytesCodec and codec.cls is bytes:
        return copiers.ExactCopier(bytes)
    if kind is ChoiceCodec:
        return copiers.ChoiceCopier(codec.by_whole | {text: codec.value_named(text) for text in codec.names.names})
    if kind is SurrogateCodec and codec.built_in and codec.contract.kind == "enum" and codec.inner.kinds == Kind.INT:
        return copiers.FlagCopier(codec.from_surrogate)
    if kind is CollectionCodec and codec.cls in (set, frozenset):
        return copiers.SetCopier(codec.cls is frozenset, codec.element.kinds) if codec.element.kinds else None
    parts = [_copier(part, (*within, codec)) for part in _parts(codec)]
    if not parts or None in parts:
        return None
    if kind in (InstanceCodec, PausingCodec):
        return parts[0]
    if kind is ConstrainedCodec:
        return copiers.CheckedCopier(parts[0], codec.checks)
    if kind is OptionalCodec:
        return copiers.OptionalCopier(parts[0])
    if kind in (DictCodec, MapCodec):
        return copiers.EntriesCopier(parts[0] if kind is MapCodec else copiers.Copier(Kind.STR), parts[-1])
    cls = list if kind is ListCodec else tuple if kind is TupleCodec else codec.cls
    return copiers.RowCopier(cls, parts, kind in (TupleCodec, PositionalCodec))


def _parts(codec: Any) -> Any:
    """The codecs within one that a copier can stand for."""
    kind = type(codec)
    if kind in (InstanceCodec, PausingCodec, OptionalCodec, ConstrainedCodec):
        return [codec.inner]
    if kind is MapCodec:
        is_usual = codec.cls is dict and codec.style in ("string", "text") and not codec.escapes_keys
        return [codec.key, codec.element] if is_usual and (codec.key.has_plain_keys or codec.style == "string") else []
    if kind is PositionalCodec:
        is_usual = codec.is_in_order and type(codec.maker) is TupleMaker and codec.other_input is None
        return [plan.codec for plan in codec.table.plans] if is_usual else []
    is_row = kind in (ListCodec, DictCodec, TupleCodec) or (kind is CollectionCodec and codec.cls in (list, tuple))
    return codec.children() if is_row else []
