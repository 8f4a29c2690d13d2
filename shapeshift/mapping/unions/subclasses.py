"""Slots that are declared as a class and may hold its subclasses."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from shapeshift import marks
from shapeshift._core import messages
from shapeshift._core.codecs.census import CountingCodec
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.positional import PositionalCodec
from shapeshift._core.codecs.unions.subclasses import SubclassCodec, TaggingCodec, Variant
from shapeshift._core.codecs.unions.tag_routes import TagRoutes
from shapeshift._core.errors import SerializationError
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import Role, TypeMode
from shapeshift.contracts import CaseContract, UnionContract
from shapeshift.mapping import introspection, metadata, scopes
from shapeshift.mapping.classes.object_classes import is_object_class, not_registered
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection, Mapper
from shapeshift.mapping.registry import fits
from shapeshift.mapping.shapes import Shape, UnmappableError


def exact_content(work: Inspection, shape: Shape) -> Codec:
    """The codec for instances of exactly one class, by a converter if it has one."""
    converted = work.mapper.converters.find(shape) is not None
    if converted or not is_object_class(shape.origin) or metadata.demands_of(shape).limits_values:
        return work.content(shape)
    return work.exact_or_hooked(shape)


def rule(work: Inspection, shape: Shape) -> Codec:
    """The codec of a class whose values may need tags."""
    cls, mode = shape.origin, work.serializer.type_mode
    admitted, abstract = work.mapper.registry.admitted(cls), introspection.is_abstract(cls)
    finder = _Subclasses(work.mapper, shape)
    finder.work_out_names()
    codec = SubclassCodec(shape.label, finder, cls, mode is not TypeMode.NONE, mode is TypeMode.AGGRESSIVE)
    finder.on_renaming = codec.forget_names
    if not abstract:
        try:
            codec.base = finder.base = work.exact_or_hooked(shape)
        except UnmappableError:
            # A base with no members of its own only stands for its subclasses.
            if len(admitted) == 1 and not getattr(cls, marks.POLYMORPHIC, False):
                raise
    if mode is TypeMode.NONE and codec.base is not None:
        return described(codec, codec.base.contract)
    contract = UnionContract(shape.annotation, [], reads_tags=codec.reads_tags)
    if codec.base is not None:
        finder.contents[finder.name_of(cls)] = codec.base
        tagged = "always" if mode is TypeMode.AGGRESSIVE else "never"
        contract.cases.append(CaseContract(finder.name_of(cls), codec.base.contract, tagged))
    for subclass in admitted[1:]:
        if not introspection.is_abstract(subclass):
            work.later(lambda subclass=subclass: _describe_subclass(work, finder, subclass, contract))  # type: ignore[misc]
    if codec.reads_tags:
        work.last(lambda: route_tags(work, codec, reserved.TYPE, finder.contents))
    return described(codec, contract)


def route_tags(work: Inspection, codec: TaggingCodec, name: str, contents: Mapping[Any, Codec]) -> None:
    """Gives a codec the short way to those of its cases that are maps of members, and have text for a tag."""
    by_tag = {
        tag: content
        for tag, content in contents.items()
        if type(tag) is str and isinstance(content, ClassCodec) and not isinstance(content, PositionalCodec)
        if name != reserved.TYPE or name not in content.indexes
    }
    if any(content.plan.is_state for content in by_tag.values()):
        return
    if by_tag and not (work.mapper.tracks or work.mapper.hooked or work.mapper.gathers_faults):
        codec.routes = TagRoutes(name, work.encoder.encode_name(name), by_tag)


def _describe_subclass(work: Inspection, finder: _Subclasses, cls: type, contract: UnionContract) -> None:
    work.where = cls.__name__
    try:
        content = exact_content(work, finder.shape_of(cls))
    except UnmappableError:
        # It may be a base for others and have no instances. If one is written, that raises.
        return
    finder.contents[finder.name_of(cls)] = content
    tagged = "never" if work.serializer.type_mode is TypeMode.NONE else "always"
    contract.cases.append(CaseContract(finder.name_of(cls), content.contract, tagged))


class _Subclasses:
    """Finds the variants of one slot when they are first needed, since subclasses can be defined at any time."""

    def __init__(self, mapper: Mapper, shape: Shape) -> None:
        self.mapper = mapper
        self.remember = mapper.remember
        self.shape = shape
        self.base: Codec | None = None
        self.names: dict[str, type] = {}
        # The codecs of the classes that there were when the slot was mapped.
        self.contents: dict[str, Codec] = {}
        self.on_renaming: Callable[[], None] = lambda: None

    def work_out_names(self) -> None:
        """Looks for subclasses again."""
        earlier, self.names = self.names, self.mapper.registry.by_name(self.mapper.registry.admitted(self.shape.origin))
        if not earlier.items() <= self.names.items():
            self.on_renaming()

    def name_of(self, cls: type) -> str:
        """The tag of a class."""
        return self.mapper.registry.names_of(cls)[0]

    def shape_of(self, cls: type) -> Shape:
        """A class with the slot's type arguments."""
        if cls is self.shape.origin:
            return self.shape
        return scopes.inherit_arguments(cls, self.shape, self.mapper.scope.supplied)

    def _variant(self, cls: type, tag: str | None) -> Variant:
        shape = self.shape_of(cls)
        return Variant(tag, shape, self.mapper.inspect(lambda work: exact_content(work, shape)))

    def variant_of(self, cls: type) -> Variant:
        """How an instance of a class is written here."""
        if not fits(cls, self.shape.origin):
            found = "None" if cls is type(None) else cls.__name__
            raise SerializationError(f"expected {self.shape.label}, found {found}")
        if self.mapper.serializer.type_mode is TypeMode.NONE:
            return self._variant(cls, None)
        if self.names.get(self.name_of(cls)) is not cls:
            self.mapper.inspect(lambda _: self.work_out_names())
        if self.names.get(self.name_of(cls)) is not cls:
            if (census := self.mapper.registry.census) is not None:
                variant = self._variant(cls, cls.__name__)
                return Variant(variant.tag, variant.shape, CountingCodec(variant.content, census.note_instance))
            known = [base for base in cls.__mro__ if base in self.names.values()]
            if known and Role.RESPONSE in self.mapper.serializer.role:
                is_declared = known[0] is self.shape.origin and self.mapper.serializer.type_mode is TypeMode.AUTO
                return self._variant(known[0], None if is_declared else self.name_of(known[0]))
            if getattr(cls, marks.POLYMORPHIC, False):
                raise SerializationError(
                    f"{cls.__name__} has been defined again, and this instance is of the old class"
                )
            raise SerializationError(not_registered(cls, self.shape.origin))
        return self._variant(cls, self.name_of(cls))

    def admits(self, tag: str) -> bool:
        """Whether a payload may name this type here."""
        if tag not in self.names:
            self.mapper.inspect(lambda _: self.work_out_names())
        return tag in self.names or tag == self.shape.label

    def variant_named(self, tag: str) -> Variant:
        """The type that a payload names."""
        if not self.admits(tag):
            raise reserved.unknown_type(tag, self.shape.label, self.names)
        cls = self.names.get(tag, self.shape.origin)
        if introspection.is_abstract(cls) or (cls is self.shape.origin and self.base is None):
            raise SerializationError(f"the type {messages.quote(tag)} is abstract")
        try:
            return self._variant(cls, self.name_of(cls))
        except TypeError as error:
            raise SerializationError(f"the type {messages.quote(tag)} cannot be read: {error}") from error

    def is_data(self, tag: object, wrapped: bool) -> bool:
        """Whether a tag that names no type is just a member of the declared class."""
        if not isinstance(self.base, ClassCodec) or (type(tag) is str and self.admits(tag)):
            return False
        return (
            self.base.plan.catch_all is not None
            or (reserved.WRAPPED_TYPE if wrapped else reserved.TYPE) in self.base.indexes
        )
