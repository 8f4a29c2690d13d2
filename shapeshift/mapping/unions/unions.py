"""Unions: which cases can be told apart on the wire, worked out once."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any, Literal, Union

from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.classes.positional import PositionalCodec
from shapeshift._core.codecs.unions.cases import Case, Outline, rank
from shapeshift._core.codecs.unions.subclasses import SubclassCodec, Variant
from shapeshift._core.codecs.unions.unions import CasesCodec, TaggedUnionCodec, UnionCodec
from shapeshift._core.codecs.values.scalars import ScalarCodec
from shapeshift._core.errors import SerializationError
from shapeshift._core.tokens import Token
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import TypeMode
from shapeshift.contracts import CaseContract, OptionalContract, UnionContract
from shapeshift.mapping import introspection, metadata, scopes
from shapeshift.mapping.classes import object_classes
from shapeshift.mapping.classes.classes import TagMember
from shapeshift.mapping.collections import containers
from shapeshift.mapping.describing import described, first_tokens, written_as
from shapeshift.mapping.inspection import Inspection, Mapper
from shapeshift.mapping.registry import fits
from shapeshift.mapping.shapes import NONE, Judge, Shape, UnmappableError, is_class
from shapeshift.mapping.unions import subclasses
from shapeshift.mapping.values import coercion, scalars
from shapeshift.mapping.values.constraints import TaggedByAttribute
from shapeshift.marks import Tagged, ViewMark

_MOST_LITERAL_COMBINATIONS = 256
_MOST_NAMED_CASES = 8
# It is given the cases for each token.
Overrule = Callable[[list[tuple[Case, ...]]], None] | None


def rule(work: Inspection, shape: Shape, kind: type[UnionCodec] = UnionCodec, overrule: Overrule = None) -> Codec:
    """The codec of a union, or of any type that is marked `Tagged`.

    Where another library chooses the case, `overrule` may change which of them are `ambiguous`.
    """
    tagged = shape.marked(Tagged)
    shapes = cases_of(work.mapper, shape.without(Tagged))
    if tagged is not None:
        return _tagged_union(work, shape, shapes, tagged)
    tags = _distinct_tags(work.mapper, shapes)
    contents = [work.as_case(case, operator.methodcaller("content", case)) for case in shapes]
    cases = [Case(Variant(*parts), parts[1].label) for parts in zip(tags, shapes, contents, strict=True)]
    contract = UnionContract(shape.annotation, [CaseContract(c.variant.tag, c.variant.content.contract) for c in cases])
    if overrule is None and all(isinstance(case.variant.content, ScalarCodec) for case in cases):
        return described(scalars.of_kinds(work, sum({case.variant.content.scalars for case in cases})), contract)
    plain_call = not work.mapper.tracks and not work.mapper.hooked
    finder = Cases(work.mapper, shape, cases)
    codec = kind(_brief(shape), finder, cases, plain_call)
    # The contract is not known to be whole before then, and other unions may look at it.
    for case in contract.cases:
        case.tagged = "sometimes"
    work.last(lambda: _settle(work, codec, finder, contract, overrule))
    return described(codec, contract)


def _brief(shape: Shape) -> str:
    """A union's label, for errors."""
    more = len(shape.args) - _MOST_NAMED_CASES
    is_long = shape.origin is Union and more > 1
    return f"{Shape(Union, shape.args[:_MOST_NAMED_CASES]).label} | {more} others" if is_long else shape.label


def cases_of(mapper: Mapper, shape: Shape) -> list[Shape]:
    """A union's cases, behind any aliases. Any other type is its own case."""
    return list(dict.fromkeys(_flatten(mapper, shape, ())))


def _flatten(mapper: Mapper, shape: Shape, aliases: tuple[Shape, ...]) -> Iterator[Shape]:
    claimed = bool(aliases or shape.origin is not Union) and mapper.converters.find(shape) is not None
    meant = None if claimed else mapper.scope.expand(shape)
    is_marked = shape.has(Tagged) or shape.has(Judge) or shape.has(ViewMark)
    if claimed or is_marked or (aliases and metadata.demands_of(shape).limits_values):
        yield shape
    elif shape.origin is Union:
        for case in shape.args:
            yield from _flatten(mapper, case, (*aliases, shape))
    elif meant is None:
        yield shape
    elif shape not in aliases:
        yield from _flatten(mapper, meant, (*aliases, shape))


def _tag(mapper: Mapper, shape: Shape) -> str:
    if is_class(shape.origin) and not shape.args and shape.bare() != NONE and not shape.without(Judge).metadata:
        return mapper.registry.names_of(shape.origin)[0]
    return shape.label


def _distinct_tags(mapper: Mapper, shapes: list[Shape]) -> Iterator[str]:
    """Cases that differ only in their marks are numbered."""
    for index, shape in enumerate(shapes):
        earlier = sum(other.bare() == shape.bare() and other.label == shape.label for other in shapes[:index])
        yield f"{_tag(mapper, shape)}#{earlier + 1}" if earlier else _tag(mapper, shape)


def _settle(work: Inspection, codec: UnionCodec, finder: Cases, contract: UnionContract, overrule: Overrule) -> None:
    """Orders the cases for each token, and marks those whose values could be taken for another's."""
    cases = finder.cases
    binary_is_text = work.serializer.is_text or work.serializer.has_one_kind_of_string
    tokens = {case: first_tokens(case.variant.content.contract, binary_is_text) for case in cases}
    for case in cases:
        case.outline = _outline(case.variant.content)
        case.own_tags = _own_tags(case.variant.content.contract)
    by_token = [
        tuple(
            sorted(
                (case for case in cases if token in tokens[case][1]),
                key=lambda case, token=token: (token not in tokens[case][0], not _is_integer(case, token)),  # type: ignore[misc]
            )
        )
        for token in Token
    ]
    maps = by_token[Token.START_MAP]
    for case in cases:
        case.ambiguous = any(
            _may_lose_map(case, maps) if token is Token.START_MAP else _may_lose(case, by_token[token], token)
            for token in tokens[case][1]
        )
    has_objects = any(case.outline or isinstance(case.variant.content, SubclassCodec) for case in cases)
    # What has ever been written with a tag must be read with it.
    may_have_tags = work.mapper.hooked or not maps or any(case.ambiguous for case in cases)
    if overrule is not None:
        overrule(by_token)
        # In another library's document, a $type that no case could need is data.
        has_objects = work.mapper.keeps_types or any(isinstance(case.variant.content, SubclassCodec) for case in cases)
    has_tags = work.serializer.type_mode is not TypeMode.NONE and not (overrule and work.is_response)
    reads_tags = has_tags and (
        may_have_tags or any(case.ambiguous for case in cases) or (has_objects and len(maps) > 1)
    )
    for case, described_case in zip(cases, contract.cases, strict=True):
        # A map with free keys could have a $type of its own.
        free_keys = case.outline.collects or reserved.TYPE in case.outline.members if case.outline else case in maps
        case.ambiguous |= reads_tags and free_keys and not work.mapper.escapes_keys
        case.ambiguous |= reads_tags and _has_foreign_tags(case)
        case.ambiguous &= has_tags
        described_case.tagged = "sometimes" if case.ambiguous or work.mapper.hooked else "never"
    tags = [case.variant.tag for case in cases if reads_tags]
    for case in cases:
        if tags.count(case.variant.tag) > 1 and (case.ambiguous or case.outline):
            raise UnmappableError(f"two cases are named {case.variant.tag}; rename one with types={{name: cls}}")
    # Only now, because a token that a case never writes must not decide which values get a tag.
    for case in cases:
        written = written_as(case.variant.content.contract)
        for token in (*work.serializer.lenient_tokens(written), *coercion.lenient_tokens(work, written)):
            by_token[token] += () if case in by_token[token] else (case,)
    decisive = _decisive(maps)
    contract.reads_tags = reads_tags
    codec.complete(by_token, decisive, reads_tags)
    _settle_classes(codec, finder)
    if decisive:
        name = max(sorted(decisive), key=lambda name: len(decisive[name]))
        contents = {value: only[0].variant.content for (_, value), only in decisive[name].items()}
        subclasses.route_tags(work, codec, name, contents)


def _settle_classes(codec: CasesCodec, finder: Cases) -> None:
    for case in finder.cases:
        cls = case.variant.shape.origin
        if is_class(cls) and not case.ambiguous and finder.candidates(cls) == (case,):
            codec.settle_class(cls, case.variant)


def _own_tags(contract: Any) -> tuple[str, frozenset[tuple[type, Any]]] | None:
    if contract.kind != "union" or contract.tag_member in (None, reserved.TYPE):
        return None
    return contract.tag_member, frozenset((type(case.tag), case.tag) for case in contract.cases)


def _has_foreign_tags(case: Case) -> bool:
    """Whether a case, written bare, can start with the tag of a union within it, which this one would take."""
    if isinstance(case.variant.content, SubclassCodec) or case.variant.shape.origin is Any:
        return False
    contract = written_as(case.variant.content.contract)
    contract = written_as(contract.inner) if contract.kind == "optional" else contract
    if contract.kind == "union":
        return contract.tag_member == reserved.TYPE and any(inner.tagged != "never" for inner in contract.cases)
    return bool(contract.kind == "dynamic")


def _is_integer(case: Case, token: Token) -> bool:
    contract = written_as(case.variant.content.contract)
    if token is not Token.NUMBER:
        return False
    if contract.kind == "enum":
        return not any(type(value) is float for value in contract.values)
    return bool(contract.kind == "primitive" and contract.primitive == "integer")


def _may_lose(case: Case, order: tuple[Case, ...], token: Token) -> bool:
    """Whether a case that is tried earlier might read one of this case's values."""
    earlier = order[: order.index(case)]
    contract = written_as(case.variant.content.contract)
    if contract.kind == "primitive" and contract.primitive == "float":
        # A float is never written as an integer.
        return not all(_is_integer(other, token) for other in earlier)
    return bool(earlier)


def _object_codec(codec: Codec) -> ClassCodec | None:
    inner = codec.base if isinstance(codec, SubclassCodec) else codec
    return inner if isinstance(inner, ClassCodec) and not isinstance(inner, PositionalCodec) else None


def _literal_values(contract: Any) -> frozenset[tuple[type, Any]] | None:
    if isinstance(contract, OptionalContract):
        inner = _literal_values(contract.inner)
        return inner and inner | {(type(None), None)}
    if getattr(contract, "kind", None) != "enum" or contract.names:
        return None
    return frozenset((type(value), value) for value in contract.values)


def _outline(codec: Codec) -> Outline | None:
    inner = _object_codec(codec)
    if inner is None:
        return None
    members = inner.contract.members
    return Outline(
        {name: member.name for member in members for name in (member.name, *member.aliases)},
        (member.name for member in members if member.required),
        {member.name: values for member in members if (values := _literal_values(member.contract))},
        inner.contract.unknown == "collect",
    )


def _may_lose_map(case: Case, maps: tuple[Case, ...]) -> bool:
    """Whether the names that this case writes could rank another case first."""
    if len(maps) == 1:
        return False
    inner = _object_codec(case.variant.content)
    if case.own_tags is not None:
        others = [other.outline for other in maps if other is not case]
        return any(not other or other.literals or case.own_tags[0] in other.members for other in others)
    if inner is None or case.outline is None:
        # An abstract class always names its type.
        return not isinstance(case.variant.content, SubclassCodec)
    written = [member for member in inner.contract.members if member.written]
    always = frozenset(member.name for member in written if member.always_written)
    own = {name: values for name, values in case.outline.literals.items() if name in always}
    rivals = [other for other in maps if other is case or not is_ruled_out(other, own)]
    if len(rivals) == 1:
        return False
    if len(always) < len(written) or case.outline.collects:
        return True
    # A member that is a Literal for a rival and free here can have any value, or none of the rival's.
    options = {name: set(values) for name, values in own.items()}
    for rival in rivals:
        for name in always - own.keys() if rival.outline else ():
            assert rival.outline is not None
            if values := rival.outline.literals.get(rival.outline.members.get(name, "")):
                options.setdefault(name, {(object, None)}).update(values)
    combinations = list(itertools.islice(itertools.product(*options.values()), _MOST_LITERAL_COMBINATIONS))
    return len(combinations) == _MOST_LITERAL_COMBINATIONS or any(
        rank(rivals, always, dict(zip(options, values, strict=True)), False)[0] is not case for values in combinations
    )


def is_ruled_out(rival: Case, literals: dict[str, frozenset[Any]]) -> bool:
    outline = rival.outline
    return outline is not None and any(
        values.isdisjoint(outline.literals.get(outline.members.get(name, ""), values))
        for name, values in literals.items()
    )


def _decisive(maps: tuple[Case, ...]) -> dict[str, dict[Any, tuple[Case]]]:
    """The Literal members that every case has, with the values that only one case allows."""
    outlines = [case.outline for case in maps if case.outline]
    if not outlines or len(outlines) < len(maps):
        return {}
    decisive = {}
    for name in set.intersection(*(set(outline.literals) for outline in outlines)):
        owners: dict[Any, list[Case]] = {}
        for case, outline in zip(maps, outlines, strict=True):
            for value in outline.literals[name]:
                owners.setdefault(value, []).append(case)
        decisive[name] = {value: (found[0],) for value, found in owners.items() if len(found) == 1}
    return decisive


def closeness(shape: Shape, cls: type) -> int | None:
    """How near a case is to a value's class: 0 for the class itself. None if it cannot write such values."""
    declared = shape.origin
    if declared is Literal:
        return 0 if any(type(value) is cls for value in shape.args) else None
    if declared is Union:
        return min((found for case in shape.args if (found := closeness(case, cls)) is not None), default=None)
    if declared is Any or not is_class(declared) or introspection.is_judged_value(declared):
        return 1000
    made = containers.SEQUENCES.get(declared) or containers.MAPPINGS.get(declared)
    declared = dict if introspection.is_typed_dict(declared) else declared
    if cls is (made or declared):
        return 0
    if declared in cls.__mro__ and not (cls is bool and declared is int):
        return cls.__mro__.index(declared)
    if fits(cls, declared) and cls is not bool:
        return 100
    converts = (declared is float and issubclass(cls, int) and cls is not bool) or (
        declared in (int, float, bool) and cls.__module__ == "numpy"
    )
    return 200 if converts else None


class Cases:
    """Answers a union codec's questions about classes and tags."""

    def __init__(self, mapper: Mapper, shape: Shape, cases: list[Case]) -> None:
        self.mapper = mapper
        self.remember = mapper.remember
        self.label = shape.label
        self.cases = cases
        self.spare = mapper.serializer._probes()

    def candidates(self, cls: type) -> tuple[Case, ...]:
        """The cases that might write an instance of a class, the best first."""
        ranked = [
            (distance, case) for case in self.cases if (distance := closeness(case.variant.shape, cls)) is not None
        ]
        ranked.sort(key=lambda pair: pair[0])
        best = ranked[0][1].variant.shape if ranked else None
        if best == Shape(cls) and not any(case.variant.shape.args for _, case in ranked):
            return (ranked[0][1],)
        return tuple(case for _, case in ranked)

    def variant_of(self, cls: type) -> Variant:
        """The tag for a value that a hook has replaced."""
        for case in self.candidates(cls):
            content = case.variant.content
            return self._variant_in(case, cls) if isinstance(content, SubclassCodec) else case.variant
        raise SerializationError(f"expected {self.label}, found {cls.__name__}", code="type")

    def tags_itself(self, case: Case, tag: object) -> bool:
        """Whether a tag that was found in a case's output is that of one of its subclasses, rather than data."""
        content = case.variant.content
        if not isinstance(content, SubclassCodec) or not content.admits(tag):
            return False
        return bool(content.variant_named(tag).shape == self.variant_named(str(tag)).shape)

    def variant_in(self, cache: dict[type, Any], case: Case, cls: type) -> Variant:
        """How a case that has subclasses writes one of its classes with a tag."""
        return self.remember(cache, cls, lambda cls: self._variant_in(case, cls))

    def _variant_in(self, case: Case, cls: type) -> Variant:
        variant: Variant = case.variant.content.variant_of(cls)  # type: ignore[attr-defined]
        if not case.variant.shape.args or self.tags_itself(case, variant.tag):
            return variant
        if cls is not case.variant.shape.origin:
            raise SerializationError(
                f"this {variant.shape.label} would read back as {self.variant_named(variant.tag).shape.label}, "
                f"which has the same name; declare a union with one {case.variant.shape.origin.__name__}"
            )
        return Variant(case.variant.tag, variant.shape, variant.content)

    def variant_named(self, tag: str) -> Variant:
        """The type that a payload names."""
        known = []
        for case in self.cases:
            content, cls = case.variant.content, case.variant.shape.origin
            names = (case.variant.tag, *(self.mapper.registry.names_of(cls) if case.outline else ()))
            if isinstance(content, SubclassCodec):
                if tag in names or content.admits(tag):
                    return content.variant_named(tag)
            elif tag == case.variant.tag or (tag in names and not case.variant.shape.args):
                return case.variant
            known.append(case.variant.tag)
        for case in self.cases:
            if case.variant.shape.origin is Any and hasattr(case.variant.content, "variant_named"):
                variant: Variant = case.variant.content.variant_named(tag)
                return variant
        raise reserved.unknown_type(tag, self.label, known)


def _tagged_union(work: Inspection, shape: Shape, shapes: list[Shape], tagged: Tagged) -> Codec:
    mapper = work.mapper
    given = {mapper.scope.shape(declared): tag for declared, tag in tagged.tags.items()}
    shapes = list(dict.fromkeys(case for declared in shapes for case in _with_subclasses(mapper, declared)))
    contents = [work.as_case(case, functools.partial(subclasses.exact_content, shape=case)) for case in shapes]
    contract = UnionContract(shape.annotation, [], tagged.member)
    variants: list[Variant] = []
    cases: list[Case] = []
    finder = Cases(mapper, shape, cases)
    codec = TaggedUnionCodec(_brief(shape), finder, contents, tagged.member)

    def complete() -> None:
        if isinstance(tagged, TaggedByAttribute):
            codec.member = contract.tag_member = _name_of_attribute(contents, tagged.member)
        for case, declared in zip(shapes, contents, strict=True):
            if _leaves_its_tag_to_subclasses(case, declared, shapes, codec.member):
                continue
            content = _with_tag_written(work, case, declared, codec.member)
            for tag in _tags_of(mapper, case, content, codec.member, given.get(case)):
                variants.append(Variant(tag, case, content))
                contract.cases.append(CaseContract(tag, content.contract, "always"))
            cases.append(Case(variants[-1], case.label))
        if len({variant.tag for variant in variants}) < len(variants):
            raise UnmappableError("two cases have the same tag; give each its own with Tagged(..., tags={cls: tag})")
        codec.complete(variants)
        _settle_classes(codec, finder)
        if codec.member is not None:
            subclasses.route_tags(work, codec, codec.member, {variant.tag: variant.content for variant in variants})

    work.last(complete)
    return described(codec, contract)


def _leaves_its_tag_to_subclasses(shape: Shape, content: Codec, cases: list[Shape], member: str | None) -> bool:
    """A base that declares the tag with a wider type, such as str, only stands for its subclasses."""
    outline = None if member is None else _outline(content)
    if (
        outline is None
        or member is None
        or member not in outline.members
        or outline.members[member] in outline.literals
    ):
        return False
    return any(shape.origin in getattr(case.origin, "__mro__", ())[1:] for case in cases)


def _with_tag_written(work: Inspection, shape: Shape, content: Codec, member: str | None) -> Codec:
    """A case's codec, or if that may leave its tag out, another that does not."""
    members = content.contract.members if isinstance(content, ClassCodec) else ()
    own = [found for found in members if found.name == member]
    is_hidden = not own and isinstance(content, ClassCodec) and content.plan.hides is not None
    if member is None or (all(found.always_written for found in own) and not is_hidden):
        return content
    variant = work.exact(shape.with_marks(TagMember(member)))
    work.finish_classes()
    return variant


def _name_of_attribute(contents: list[Codec], attribute: str | None) -> str:
    every = [getattr(content.contract, "members", ()) for content in contents]
    names = {next((member.name for member in members if member.attribute == attribute), None) for members in every}
    if len(names) > 1 or (name := names.pop()) is None:
        raise UnmappableError(f"the discriminator {attribute} must be a member of every case, under one name")
    return str(name)


def _with_subclasses(mapper: Mapper, shape: Shape) -> list[Shape]:
    if not object_classes.is_object_class(shape.origin):
        return [shape]
    admitted = [cls for cls in mapper.registry.admitted(shape.origin) if not introspection.is_abstract(cls)]
    supplied, views = mapper.scope.supplied, [mark for mark in shape.metadata if isinstance(mark, ViewMark)]
    return [
        shape if cls is shape.origin else scopes.inherit_arguments(cls, shape, supplied).with_marks(*views)
        for cls in admitted
    ]


def _tags_of(mapper: Mapper, shape: Shape, content: Codec, member: str | None, given: Any) -> list[Any]:
    if member is None:
        return [_tag(mapper, shape) if given is None else given]
    outline = _outline(content)
    if outline is None:
        raise UnmappableError(f"{shape.label} is not written as a map, so it cannot hold a tag; use Tagged.pair()")
    if member not in outline.members:
        return [_tag(mapper, shape) if given is None else given]
    own = next(found for found in content.contract.members if found.name == outline.members[member])
    if own.name not in outline.literals or own.name != member:
        raise UnmappableError(f"{shape.label} has a member named {member!r}; make it a Literal, or choose another name")
    return list(written_as(own.contract).values)
