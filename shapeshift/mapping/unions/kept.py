"""In saved state, an instance of a subclass keeps its class where a built-in type is declared."""

from __future__ import annotations

import collections.abc
import enum
import functools
import pathlib
from collections.abc import Callable
from typing import Any, Literal

from shapeshift import marks
from shapeshift._core.codecs.census import TolerantCodec
from shapeshift._core.codecs.unions.kept import KeepingCodec, KeptKeysCodec
from shapeshift._core.codecs.unions.subclasses import Variant
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.errors import SerializationError
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping import introspection, metadata, protocol
from shapeshift.mapping.classes import object_classes
from shapeshift.mapping.collections import containers
from shapeshift.mapping.demands import Check
from shapeshift.mapping.graphs import references
from shapeshift.mapping.inspection import Inspection, Mapper
from shapeshift.mapping.shapes import ELLIPSIS, NONE, Judge, Shape, is_class
from shapeshift.mapping.unions import unions, untyped

# Each of these asks for a spelling that has no room for a class.
_SPELLINGS = (marks.Epoch, marks.AsString, marks.Zoned, marks.Nested, marks.Tagged, Judge)


def with_subclasses(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    """A slot's codec in saved state."""
    is_spelled = work.mapper.manner.spelling or any(map(shape.has, _SPELLINGS)) or work.mapper.converters.find(shape)
    cases = [] if is_spelled else unions.cases_of(work.mapper, shape)
    if any(_is_built_in(work.mapper, case) for case in cases):
        codec = KeepingCodec(codec, _Subclasses(work.mapper, shape, cases), _made_for(cases[0]))
    return codec if work.mapper.registry.census is None else TolerantCodec(codec)


def with_keys(work: Inspection, key: Shape, codec: Codec, in_pairs: Callable[[], Codec]) -> Codec:
    """A mapping's codec in saved state. A name has no room for a class, so a key of a subclass takes pairs."""
    contract: Any = codec.contract
    if contract.keys in ("pairs", "dynamic") or work.mapper.manner.spelling or not _is_built_in(work.mapper, key):
        return codec
    return KeptKeysCodec(codec, in_pairs(), _made_for(key))


def _is_built_in(mapper: Mapper, case: Shape) -> bool:
    cls = case.origin
    if (
        not is_class(cls)
        or cls in (Any, NONE.origin, bool, type, collections.abc.Callable)
        or any(map(case.has, _SPELLINGS))
    ):
        return False
    has_own_rule = issubclass(cls, enum.Enum) or introspection.is_typed_dict(cls) or introspection.is_named_tuple(cls)
    has_own_rule |= is_secret(cls) or introspection.is_ours(cls) or introspection.is_judged_value(cls)
    return not (has_own_rule or object_classes.is_object_class(cls) or mapper.converters.find(case))


def _stands_for(cls: type, declared: Any) -> bool:
    """numpy's numbers are written as int or float, though few derive from those."""
    bases = {int: ("numpy.integer",), float: ("numpy.integer", "numpy.floating")}.get(declared, ())
    return introspection.derives_from(cls, *bases) and not introspection.derives_from(cls, "numpy.timedelta64")


def _made_for(case: Shape) -> Any:
    """The class of what a case reads."""
    if case.origin in (pathlib.Path, pathlib.PurePath):
        return type(case.origin())
    return containers.SEQUENCES.get(case.origin) or containers.MAPPINGS.get(case.origin) or case.origin


class _Subclasses:
    """Finds the variants of one slot."""

    def __init__(self, mapper: Mapper, shape: Shape, cases: list[Shape]) -> None:
        self.mapper, self.remember, self.shape, self.cases = mapper, mapper.remember, shape, cases
        self.unchecked: set[str | None] = set()

    @functools.cached_property
    def _dynamic(self) -> untyped.Dynamic:
        return untyped.Dynamic(self.mapper)

    def _case_for(self, cls: type) -> Shape | None:
        """The case that would turn an instance into its base. None if it is one case's own, or is no case's."""
        built_in = [case for case in self.cases if _is_built_in(self.mapper, case)]
        others = (case for case in self.cases if case not in built_in and case.origin is not Literal)
        if issubclass(cls, collections.abc.Iterator):
            return None
        if cls in map(_made_for, built_in) or any(unions.closeness(case, cls) is not None for case in others):
            return None
        if any(type(choice) is cls for case in self.cases if case.origin is Literal for choice in case.args):
            return None
        # Text is no collection of anything.
        fitting = (
            case for case in built_in if not (issubclass(cls, (str, bytes)) and case.origin in containers.SEQUENCES)
        )
        return min(
            (case for case in fitting if issubclass(cls, case.origin) or _stands_for(cls, case.origin)),
            key=lambda case: unions.closeness(case, cls) or 0,
            default=None,
        )

    def variant_of(self, cls: type) -> Variant:
        """With no tag for a class that the slot's own codec is to have."""
        cls = untyped.saved_as(cls)
        case = self._case_for(cls)
        if case is None:
            return Variant(None, self.shape, Codec(""))
        content = self._content(cls, case)
        content = content if cls is bool else self._dynamic.counted(cls, content)
        return self._variant("bool" if cls is bool else self._dynamic.saved_tag(cls), cls, case, content)

    def _variant(self, tag: str | None, cls: type, case: Shape, content: Codec) -> Variant:
        is_alike = issubclass(cls, dict) == (case.origin in containers.MAPPINGS) and cls is not collections.Counter
        has_declared_contents = is_alike and cls in (*protocol.COLLECTIONS, tuple, frozenset)
        if not (self.shape.metadata or case.metadata) and (has_declared_contents or not case.args):
            self.unchecked.add(tag)
        return Variant(tag, case, content)

    def variant_named(self, tag: str) -> Variant:
        """The type that a payload names."""
        cls = bool if tag == "bool" else self._dynamic.class_named(tag)
        case = self._case_for(cls)
        if case is None:
            raise SerializationError(f"{cls.__name__} is no subclass of {self.shape.label}", code="tag")
        try:
            return self._variant(tag, cls, case, self._content(cls, case))
        except TypeError as error:
            raise SerializationError(f"the type {tag} cannot be read: {error}") from error

    def _content(self, cls: type, case: Shape) -> Codec:
        """A collection has the declared types for its contents."""
        base: Any = next((found for found in cls.__mro__ if found in (*protocol.COLLECTIONS, tuple, frozenset)), None)
        is_open_ended = base is tuple and case.origin is not tuple
        contents = Shape(base, (case.argument(0), ELLIPSIS) if is_open_ended else case.args)

        def make(work: Inspection) -> Codec:
            if cls is collections.Counter:
                return containers.saved_collection(work, contents)  # type: ignore[no-any-return]
            if (
                base is None
                or self.mapper.converters.find(Shape(cls))
                or (cls is not base and protocol.is_reduced(cls))
            ):
                return work.content(Shape(cls))
            return work.exact(contents if cls is base else Shape(cls, (), (contents,)))

        return self.mapper.inspect(make)  # type: ignore[no-any-return]

    def check(self, value: Any, case: Shape, is_whole: bool) -> None:
        """Holds such a value to all that is declared."""
        references.sharing_of(self.mapper).check(value, self.shape, {}, is_whole, "")
        for step in (step for part in {self.shape, case} for step in metadata.demands_of(part).steps if is_whole):
            if isinstance(step, Check):
                step.function(value)
