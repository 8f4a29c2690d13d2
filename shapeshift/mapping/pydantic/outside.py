"""pydantic's types and marks in a class that is not its own. The value keeps our spelling, and pydantic checks it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shapeshift._core.codecs.adapters import DeferredCodec
from shapeshift._core.codecs.handover import HandedCodec, OursFirstCodec
from shapeshift._core.codecs.values import secrets
from shapeshift._core.codecs.values.constraints import ValidatedCodec
from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.demands import Demands, Share
from shapeshift.mapping.describing import described, reachable_contracts
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.pydantic import calls, differences, parts, recognition, writers
from shapeshift.mapping.pydantic.nodes import Schema
from shapeshift.mapping.pydantic.parts import Part
from shapeshift.mapping.scopes import ClassScopes, own_annotations
from shapeshift.mapping.shapes import ANY, Shape, UnmappableError
from shapeshift.mapping.values import constraints

_HOOK = "__get_pydantic_core_schema__"


def outside_a_class(work: Inspection, shape: Shape, demands: Demands) -> Codec:
    """The codec of one of pydantic's types, or of a type with marks that only pydantic can apply."""
    schema = Schema(calls.adapter(shape.annotation, shape.label).core_schema)
    part, bare = Part(schema, schema.root, {}), metadata.without_demands(shape)
    if part.kind == "tagged-union" or (part.kind == "nullable" and part.at(part.node["schema"]).kind == "tagged-union"):
        return work.content(parts.joined(work, shape, part))
    is_theirs = recognition.is_value_type(shape.origin) or demands.share is Share.ALL
    typed = None if is_theirs else _typed(work, bare)
    validate = calls.validator(schema, part.node, {}, shape.label, "python")
    # Functions of the program's own run only on reading. What pydantic checks by itself holds for writing too.
    checks_writing = not any(metadata.demands_of(found).has_functions for found in shape.walk())
    if typed is None:
        dump = calls.serializer(schema, part.node, {}, shape.label, True)
        check = (lambda value: _unchanged(shape, value, validate(dump(value)))) if checks_writing else None
        reader, writer = _exactly(work, shape), writers.dumped(work, shape, part, is_strict=True)
    else:
        check = (lambda value: _unchanged(shape, value, validate(value))) if checks_writing else None
        reader = _reader(work, shape, typed)
        writer = work.content(bare.rewritten(metadata.without_functions).with_marks(*demands.constraints))
    codec = HandedCodec(reader, validate, ValidatedCodec(writer, None, check) if check else writer)
    described(codec, constraints.annotated(work, writer.contract, demands.notes, []))
    return work.rigid(codec, "a value that pydantic validates")


def _unchanged(shape: Shape, value: Any, back: Any) -> None:
    if back is not value and back != value and value == value:
        raise SerializationError(f"pydantic would change this {shape.label} on reading")


def _reachable(work: Inspection, shape: Shape, seen: set[Shape], within: bool = False) -> Iterator[tuple[Shape, bool]]:
    """Each part of a type that pydantic validates, and whether it is behind a name rather than spelled in place."""
    if shape in seen or work.mapper.converters.find(shape) is not None:
        return
    seen.add(shape)
    yield shape, within
    for arg in shape.args:
        if isinstance(arg, Shape):
            yield from _reachable(work, arg, seen, within)
    if (meant := work.mapper.scope.expand(shape.bare())) is not None:
        yield from _reachable(work, meant, seen, True)
    elif introspection.is_typed_dict(shape.origin) or introspection.is_named_tuple(shape.origin):
        scopes = ClassScopes(shape, work.mapper.scope.supplied)
        for name in own_annotations(shape.origin):
            yield from _reachable(work, scopes.declared(name)(), seen, True)


def _is_pydantics_alone(part: Shape, within: bool) -> bool:
    """Whether only pydantic knows how a part is written, or would run its validators a second time."""
    cls = part.origin
    if hasattr(cls, _HOOK) and not (
        recognition.is_model(cls) or recognition.is_value_type(cls) or secrets.is_secret(cls)
    ):
        return True
    demands = metadata.demands_of(part)
    strangers = [mark for mark in part.metadata if hasattr(mark, _HOOK) and not metadata.is_known(mark)]
    return bool(strangers) or demands.share is Share.ALL or (within and demands.has_functions)


def _typed(work: Inspection, shape: Shape) -> Codec | None:
    """Our codec for a type, without the functions that pydantic will run. None if we have none."""
    try:
        if any(_is_pydantics_alone(*found) for found in _reachable(work, shape, set())):
            return None
        return work.tentatively(lambda: work.content(shape.rewritten(metadata.without_functions)))
    except UnmappableError:
        return None


def _exactly(work: Inspection, shape: Shape) -> Codec:
    """Reads plain data, with the digits of its numbers if a Decimal may need them."""
    if not any(introspection.library_name(part.origin) == "decimal.Decimal" for part in shape.walk()):
        return work.content(ANY)
    exact = work.exact(Shape(Value))
    return HandedCodec(exact, calls.of_function(Value.plain, shape.label), exact)


def _reader(work: Inspection, shape: Shape, typed: Codec) -> Codec:
    """A validator that sees the input gets plain data, if pydantic takes that for the value or if we refuse it."""
    if not any(metadata.demands_of(part).share is Share.INPUT for part in shape.walk()):
        return typed
    plain, chosen = work.content(ANY), DeferredCodec(shape.label)

    def settle() -> None:
        is_alike = not work.mapper.tracks and all(_is_alike(work, part) for part in reachable_contracts(typed.contract))
        chosen.target = plain if is_alike else OursFirstCodec(typed, (None, None), True, plain, typed)

    work.last(settle)
    return chosen


def _is_alike(work: Inspection, contract: Any) -> bool:
    if contract.kind == "primitive":
        return contract.primitive not in ("binary", "decimal")
    if contract.kind == "object":
        return recognition.is_model(contract.type) and not differences.needs_translation(work, Shape(contract.type))
    if contract.kind == "union":
        return contract.tag_member not in (None, "$type") or all(case.tagged == "never" for case in contract.cases)
    if contract.kind == "enum":
        return not contract.names or contract.values != contract.names
    return contract.kind in ("sequence", "optional", "dynamic") or (contract.kind == "map" and contract.keys != "pairs")
