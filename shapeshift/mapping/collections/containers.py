"""Lists, tuples, sets and mappings."""

from __future__ import annotations

import builtins
import collections
import dataclasses
import functools
import types
from collections import abc
from typing import Any, Union

from shapeshift._core.codecs.adapters import WrapperCodec
from shapeshift._core.codecs.collections.key_checks import KeyChecks
from shapeshift._core.codecs.collections.maps import DictCodec, MapCodec
from shapeshift._core.codecs.collections.ordering import Ordering
from shapeshift._core.codecs.collections.sequences import AbstractType, CollectionCodec, ListCodec
from shapeshift._core.codecs.collections.time_keys import TimeKeyCodec
from shapeshift._core.codecs.values import constraints
from shapeshift._core.codecs.values.coercion import LoneValueCodec
from shapeshift._core.codecs.values.scalars import is_of_scalars
from shapeshift._core.settings import Settings
from shapeshift._core.tokens import Kind, Token
from shapeshift._core.wire.codec import Codec
from shapeshift._lazy import LazyModule
from shapeshift.contracts import MapContract, PrimitiveContract, SequenceContract, SurrogateContract
from shapeshift.mapping import introspection
from shapeshift.mapping.describing import described, first_tokens, reachable_contracts, written_as
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NO_ITEMS, NONE, Shape, UnmappableError, is_class
from shapeshift.mapping.values.scalars import fixed_tuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift._core.codecs.collections import saved_collections
    from shapeshift.mapping import returned
    from shapeshift.mapping.views import selected
else:
    returned = LazyModule("mapping.returned")
    selected = LazyModule("mapping.views.selected")
    saved_collections = LazyModule("_core.codecs.collections.saved_collections")

# Each declared collection, and the class that it is read as.
SEQUENCES: dict[Any, type] = {
    list: list,
    tuple: tuple,
    set: set,
    frozenset: frozenset,
    collections.deque: collections.deque,
    abc.Sequence: list,
    abc.MutableSequence: list,
    abc.Collection: list,
    abc.Iterable: list,
    abc.Iterator: list,
    abc.Set: set,
    abc.MutableSet: set,
}
MAPPINGS: dict[Any, type] = {
    dict: dict,
    collections.OrderedDict: collections.OrderedDict,
    collections.defaultdict: collections.defaultdict,
    collections.Counter: collections.Counter,
    abc.Mapping: dict,
    abc.MutableMapping: dict,
}
# A built-in from CPython 3.15.
FROZEN_DICT: Any = getattr(builtins, "frozendict", None)
MAPPINGS |= {FROZEN_DICT: FROZEN_DICT} if FROZEN_DICT else {}
_EMPTY_BY_CALLING = (list, set, dict, int, float, str, bool, bytes, collections.deque, collections.Counter)
_QUERIES = ("django.QuerySet", "sqlalchemy.Result", "sqlalchemy.FilterResult")
_ROUNDING = ("float32", "epoch-s", "epoch-ms", "epoch-us")
_FACTORIES = (
    *_EMPTY_BY_CALLING,
    tuple,
    frozenset,
    bytearray,
    complex,
    collections.OrderedDict,
    collections.defaultdict,
)
_SCALAR_TOKENS = {Token.STRING, Token.NUMBER, Token.BOOLEAN}
# Marks a collection that is written under Any with no tag, and so reads back as a list or a dict.
AS_PLAIN_DATA = object()
# Marks a mapping that has any of its keys as a key, where the format allows that, and never as the first of a pair.
WITH_NATIVE_KEYS = object()
_IN_PAIRS = object()


class _Setting(Settings):
    """Marks a deque's `maxlen` or a defaultdict's factory."""

    value: Any

    def __init__(self, value: Any) -> None:
        self._settle(value=value)


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of a collection, or None."""
    if not is_class(shape.origin):
        return None
    if introspection.derives_from(shape.origin, "sqlalchemy.Row"):
        # Only a query makes one. It equals the tuple that it reads back as.
        is_wrapped = len(shape.args) == 1 and shape.args[0].origin is tuple
        return work.exact(shape.args[0] if is_wrapped else Shape(tuple, shape.args))
    # pydantic passes a view through a set, which has no indexes.
    if SEQUENCES.get(shape.origin, set) not in (set, frozenset) and work.view and work.view.names_elements:
        return selected.collection(work, shape, False, rule)
    if shape.origin is tuple and shape.args and shape.args[-1] != ELLIPSIS:
        items = [work.child(_element(work, item)) for item in shape.args if item != NO_ITEMS]
        return _tuple(work, work.container(fixed_tuple(shape, items)))
    if shape.origin in SEQUENCES:
        codec = _hashed(work, shape, work.container(_sequence(work, shape)))
        if shape.origin in (abc.Iterable, abc.Iterator):
            codec = _with_iterators(work, shape, codec)
        if not work.serializer.coerce or shape.origin is abc.Iterator:
            return codec
        maxlen = getattr(shape.marked(_Setting), "value", None)
        return LoneValueCodec(codec, work.slot(shape.argument(0)), SEQUENCES[shape.origin], maxlen)
    return mapping(work, shape, work.mapper.escapes_keys) if shape.origin in MAPPINGS else None


def _element(work: Inspection, item: Shape) -> Codec:
    return work.viewed(work.view and work.view.of_element(None)).slot(item)


def _with_iterators(work: Inspection, shape: Shape, others: Codec) -> Codec:
    from shapeshift._core.codecs.collections.iterators import IteratorCodec
    from shapeshift._core.wire.tree_encoder import TreeEncoder

    if work.mapper.is_state and shape.origin is abc.Iterator:
        raise UnmappableError("saving an iterator would use it up")
    if work.mapper.is_state:
        return others
    element = work.child(_element(work, shape.argument(0)))
    count = "ignored" if isinstance(work.encoder, TreeEncoder) else "needed"
    if work.serializer.streams_within_values:
        count = "ignored" if work.serializer.vector_header(0) is None else "first"
    codec = IteratorCodec(element, others, shape.origin is abc.Iterator, count, work.serializer._probes())
    described(codec, others.contract)
    return work.rigid(codec, "an iterator", can_wait=True) if shape.origin is abc.Iterator else codec


def _tuple(work: Inspection, codec: Codec) -> Codec:
    """In saved state every object is there before its attributes are, so a cycle can pass through a tuple."""
    return codec if work.mapper.is_state else work.rigid(codec, "a tuple", can_wait=True)


def _waits(work: Inspection, shape: Shape) -> bool:
    """Whether the keys or the elements of a collection are put into it only once they are filled."""
    key = shape.argument(0)
    if shape.origin is FROZEN_DICT:
        return False
    is_hashed = shape.origin in MAPPINGS or SEQUENCES[shape.origin] in (set, frozenset)
    return work.mapper.is_state and work.mapper.tracks and is_hashed and not work.content(key).kinds


def _hashed(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    return saved_collections.HashedCodec(codec) if _waits(work, shape) else codec


def saved_collection(work: Inspection, shape: Shape) -> Any:
    """The codec of a collection with its `maxlen` or its factory, which also fills an instance of a subclass."""
    base = shape.origin
    plain = {collections.deque: list, collections.defaultdict: dict, collections.Counter: dict}.get(base, base)
    inner = work.exact(Shape(plain, shape.args if base is not collections.Counter else (shape.argument(0), ANY)))
    contract: Any = inner.contract
    if base in (collections.deque, collections.defaultdict):
        setting = work.content(Shape(Union, (Shape(int if base is collections.deque else str), NONE))).contract
        contract = SurrogateContract(shape.annotation, SequenceContract(tuple, None, (setting, contract)))
    names = work.mapper.named_values
    factories = {cls.__name__: cls for cls in _FACTORIES if names.by_name.get(cls.__name__, cls) is cls}
    inner = inner.inner if isinstance(inner, saved_collections.HashedCodec) else inner
    return described(saved_collections.SavedCollectionCodec(base, inner, plain, factories, names), contract)


def like_default(shape: Shape, make_default: abc.Callable[[], Any]) -> Shape:
    """A member's type, with what its default says of a deque or a defaultdict and no document can."""
    if shape.origin is Union:
        return dataclasses.replace(shape, args=tuple(like_default(case, make_default) for case in shape.args))
    if shape.origin not in (collections.deque, collections.defaultdict):
        return shape
    default = make_default()
    if not isinstance(default, shape.origin):
        return shape
    if shape.origin is collections.deque:
        return shape if default.maxlen is None else shape.with_marks(_Setting(default.maxlen))
    factory = default.default_factory
    return shape if factory is _factory(shape) else shape.with_marks(_Setting(factory))


def _factory(shape: Shape) -> Any:
    """A factory is code, and cannot travel. Unless a default shows it, the value type says which one was meant."""
    if (setting := shape.marked(_Setting)) is not None:
        return setting.value
    item = shape.argument(1).origin
    factory = SEQUENCES.get(item) or MAPPINGS.get(item) or item
    return factory if factory in _EMPTY_BY_CALLING else None


def _accepts(declared: type, made: type) -> abc.Callable[[Any], bool] | None:
    """Which values an abstract type takes."""
    if declared is made:
        return None
    text_or_map = (str, bytes, bytearray, memoryview, *(() if made is dict else (abc.Mapping,)))
    return AbstractType(declared, (*text_or_map, abc.Iterator))


def _key_checks(work: Inspection, shape: Shape, key: Codec, stay_apart: bool = True) -> KeyChecks | None:
    if key.kinds == Kind.STR:
        return None
    checks = KeyChecks(key, ANY in shape.walk(), work.serializer._probes())

    def settle() -> None:
        parts = reachable_contracts(key.contract)
        checks.may_merge = any(part.kind == "dynamic" or getattr(part, "format", None) in _ROUNDING for part in parts)

    # What a hook writes is its own affair.
    is_exempt = work.mapper.hooked or (work.mapper.is_state and work.mapper.tracks)
    if stay_apart and not (is_exempt or _hashes_by_identity(shape)):
        work.last(settle)
    return checks


def _hashes_by_identity(shape: Shape) -> bool:
    return shape.origin is not Any and getattr(shape.origin, "__hash__", None) is object.__hash__


def _require_hashable(shape: Shape, role: str) -> None:
    for part in shape.walk() if shape.origin is tuple else (shape,):
        made = SEQUENCES.get(part.origin) or MAPPINGS.get(part.origin) or part.origin
        if is_class(made) and made.__hash__ is None:
            raise UnmappableError(f"{part.label} cannot be hashed, so it cannot be {role}")


def _sequence(work: Inspection, shape: Shape) -> Codec:
    made = SEQUENCES[shape.origin]
    item = shape.argument(0)
    unique = made in (set, frozenset)
    if unique:
        _require_hashable(item, "an element of a set")
    slot = work.slot(item) if unique else _element(work, item)
    element = work.child(saved_collections.WaitingKeyCodec(slot) if _waits(work, shape) else slot)
    contract = SequenceContract(shape.annotation, element.contract, unique=unique)
    if shape.origin is list:
        return described(ListCodec(element), contract)
    codec = described(CollectionCodec(shape.origin.__name__, element, made), contract)
    codec.accepts = _accepts(shape.origin, made)
    codec.ordering = ordering(work, element)
    codec.freezes_elements = unique and ANY in item.walk()
    is_plain = AS_PLAIN_DATA in shape.metadata
    # A format with keys of any type may have sets too, which it reads as lists if their elements merge.
    if unique and (not is_plain or work.encoder.native_keys):
        codec.checks = _key_checks(work, item, element, not is_plain)
    if made is collections.deque and not is_plain:
        codec.maxlen = getattr(shape.marked(_Setting), "value", None)
    if made is tuple or work.mapper.is_state:
        return _tuple(work, codec)
    if made is frozenset:
        return work.rigid(codec, "a frozenset")
    return work.rigid(codec, "an element of a set") if unique and not _hashes_by_identity(item) else codec


def mapping(work: Inspection, shape: Shape, escapes_keys: bool) -> Codec:
    """The codec of a mapping."""
    if work.view and work.view.names_elements:
        return selected.collection(work, shape, True, functools.partial(mapping, escapes_keys=escapes_keys))
    codec = _bare_mapping(work, shape, escapes_keys)
    if work.mapper.is_state:
        in_pairs = functools.partial(_bare_mapping, work, shape.with_marks(_IN_PAIRS), escapes_keys)
        codec = work.with_kept_keys(shape.argument(0), codec, in_pairs)
    if work.mapper.is_state and shape.origin is collections.OrderedDict:
        codec = constraints.ValidatedCodec(codec, None, constraints.check_no_attributes)
    if shape.origin is FROZEN_DICT:
        return work.rigid(work.container(codec), "a frozendict")
    return codec if isinstance(codec, DictCodec) else _hashed(work, shape, work.container(codec))


def _bare_mapping(work: Inspection, shape: Shape, escapes_keys: bool) -> Codec:
    made = MAPPINGS[shape.origin]
    key_shape = shape.argument(0)
    item = Shape(int) if made is collections.Counter else shape.argument(1)
    _require_hashable(key_shape, "a key")
    element = work.child(_element(work, item))
    key, style, token = _key(work.viewed(work.view and work.view.of_keys()), key_shape)
    if _IN_PAIRS in shape.metadata:
        key, style = work.slot(key_shape), "pairs"
    style = "native" if WITH_NATIVE_KEYS in shape.metadata else style
    if _waits(work, shape) and style in ("dynamic", "pairs"):
        key = saved_collections.WaitingKeyCodec(key)
    contract = MapContract(shape.annotation, key.contract, element.contract, style)
    is_usual = not (escapes_keys or work.serializer.sort_keys or work.mapper.gathers_faults)
    if shape.origin is dict and style == "string" and is_usual:
        return described(DictCodec(element), contract)
    codec = MapCodec(shape.origin.__name__, key, element, style)
    codec.cls = codec.make = made
    if made is collections.defaultdict:
        codec.make = functools.partial(made, _factory(shape))
        if AS_PLAIN_DATA not in shape.metadata:
            codec.check_factory = functools.partial(constraints.check_factory, _factory(shape))
    codec.checks = _key_checks(work, key_shape, key)
    codec.is_frozen = made is FROZEN_DICT
    codec.accepts = AbstractType(made, ()) if codec.is_frozen else _accepts(shape.origin, made)
    codec.key_token = token
    codec.reads_pairs = style == "dynamic" or (isinstance(key, TimeKeyCodec) and key.cls is not None)
    codec.keeps_key_types = work.mapper.keeps_types
    codec.escapes_keys = escapes_keys
    codec.freezes_keys = ANY in key_shape.walk()
    codec.ordering, codec.gathers_faults = ordering(work, key), work.mapper.gathers_faults
    codec.settle()
    return described(codec, contract)


def keys_of(work: Inspection, declared: Any) -> Codec | None:
    """The codec of a dict with such keys, or None if each key is just its name."""
    codec = _bare_mapping(work, Shape(dict, (work.mapper.scope.shape(declared), ANY)), work.mapper.escapes_keys)
    return None if isinstance(codec, DictCodec) else codec


def ordering(work: Inspection, codec: Codec) -> Ordering | None:
    """What sorts the keys or the elements of a codec, if they are to be sorted."""
    return Ordering(codec, work.serializer._probes()) if work.serializer.sort_keys else None


def _key(work: Inspection, shape: Shape) -> tuple[Codec, str, Token]:
    """A key's codec, how such keys travel, and the token that their text stands for."""
    native = work.encoder.native_keys
    if shape == ANY and work.mapper.is_state:
        return work.slot(shape), "dynamic", Token.STRING
    if shape == ANY:
        # A key's text has no room for a tag or an id.
        key = work.rigid(work.content(shape), "a key")
        if not work.mapper.keeps_types:
            key = described(TimeKeyCodec(key, None), key.contract)
        # A fallback has seen to the keys of a mapping under Any, so text needs no second look.
        if work.serializer.fallback and work.mapper.converters.find(Shape(str)) is None:
            key = WrapperCodec(key) if work.mapper.keeps_types else key
            key.scalars |= Kind.STR
        return key, "native" if native else "dynamic", Token.STRING
    key = work.content(shape)
    is_time = introspection.library_name(shape.origin) == "numpy.datetime64" and not shape.metadata
    if is_time and not (work.mapper.is_state or work.mapper.converters.find(shape)):
        return (
            described(TimeKeyCodec(key, shape.origin), PrimitiveContract(shape.origin, "string")),
            "text",
            Token.STRING,
        )
    if key.kinds == Kind.STR:
        return key, "string", Token.STRING
    contract = written_as(key.contract) if hasattr(key.contract, "kind") else None
    if contract is not None and contract.kind in ("primitive", "enum"):
        usual = first_tokens(contract, is_text=True)[0]
        if len(usual) == 1 and usual <= _SCALAR_TOKENS:
            key = returned.converting(work, shape, key) if work.is_response else key
            return work.serializer.slot_codec(key), "native" if native else "text", next(iter(usual))
    if native and is_of_scalars(key):
        return key, "native", Token.STRING
    slot = work.slot(shape)
    can_wait = work.mapper.is_state or _hashes_by_identity(shape)
    return slot if can_wait else work.rigid(slot, "a key"), "pairs", Token.STRING


def plain_kind(cls: type) -> Any:
    """For a class with no mapping of its own: the collection that it is written as under `Any`, or None."""
    if issubclass(cls, (abc.Mapping, types.MappingProxyType)):
        return abc.Mapping
    if issubclass(cls, (list, tuple, collections.deque, abc.Set, abc.ValuesView, collections.UserList)):
        return abc.Collection
    if introspection.derives_from(cls, "sqlalchemy.Row"):
        return abc.Collection
    return abc.Iterable if cls is types.GeneratorType or introspection.derives_from(cls, *_QUERIES) else None
