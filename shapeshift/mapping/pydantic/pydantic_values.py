"""Values that pydantic has a say in, and its errors as ours. Nothing here runs unless the program has imported it."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.pydantic_calls import Adapter
from shapeshift._core.codecs.values import secrets
from shapeshift._core.codecs.values.constraints import HandoverCodec, ValidatedCodec
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import TypeMode
from shapeshift.contracts import Contract, PrimitiveContract, UndocumentedContract
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.describing import described, reachable_contracts
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.metadata import Share
from shapeshift.mapping.scopes import ClassScopes, own_annotations
from shapeshift.mapping.shapes import ANY, Shape, UnmappableError

_PRIMITIVES = {"string": "string", "integer": "integer", "number": "float", "boolean": "boolean"}


def _adapter(annotation: Any, label: str) -> Any:
    pydantic = sys.modules["pydantic"]
    # A model has its own configuration, and refuses another.
    for config in ({"arbitrary_types_allowed": True}, None):
        try:
            return pydantic.TypeAdapter(annotation, config=config)
        except (TypeError, RuntimeError, ValueError) as error:
            why = str(error).partition("\n")[0]
    raise UnmappableError(f"pydantic cannot validate {label}: {why}")


def validator(mark: Any, label: str) -> Callable[[Any], Any]:
    """An `AfterValidator` as a function of the value."""
    return Adapter(_adapter(ANY.with_marks(mark).annotation, label), label, False).validate


# What pydantic is given to validate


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
    hook = "__get_pydantic_core_schema__"
    cls = part.origin
    if hasattr(cls, hook) and not (
        introspection.is_pydantic_model(cls) or introspection.is_pydantic_type(cls) or secrets.is_secret(cls)
    ):
        return True
    demands = metadata.demands_of(part)
    strangers = [mark for mark in part.metadata if hasattr(mark, hook) and not metadata.is_known(mark)]
    return bool(strangers) or demands.share is Share.ALL or (within and demands.has_functions)


def typed_codec(work: Inspection, shape: Shape, make: Callable[[Shape], Codec]) -> Codec | None:
    """Our codec for a type that pydantic then validates, without the functions that it will run. None if none does."""
    try:
        if any(_is_pydantics_alone(*found) for found in _reachable(work, shape, set())):
            return None
        return work.tentatively(lambda: make(shape.rewritten(metadata.without_functions)))
    except UnmappableError:
        return None


def untyped_handover(work: Inspection, shape: Shape) -> HandoverCodec:
    """Plain data in both directions."""
    plain = work.slot(ANY)
    if not any(introspection.library_name(part.origin) == "decimal.Decimal" for part in shape.walk()):
        return HandoverCodec(shape.label, None, plain, plain)
    exact = SurrogateCodec(shape.label, work.exact(Shape(Value)), None, Value, Value.plain, True)
    return HandoverCodec(shape.label, None, exact, plain)


def handover(work: Inspection, shape: Shape, reader: Codec, writer: Codec, sees_input: bool, coerces: bool) -> Codec:
    """Reads as we do. pydantic gets plain data where a validator expects that, or where we refuse and it may not."""
    codec = HandoverCodec(shape.label, reader, work.slot(ANY), writer)
    sees_input |= any(metadata.demands_of(part).share is Share.INPUT for part in shape.walk())
    serializer = work.serializer
    keeps_names = serializer.naming is None and serializer.type_mode is not TypeMode.AGGRESSIVE

    def settle() -> None:
        contracts = list(reachable_contracts(reader.contract))
        alike = not work.mapper.tracks and all(_is_spelled_alike(part, keeps_names) for part in contracts)
        if sees_input and alike:
            codec.typed = None
        codec.falls_back = sees_input or (coerces and alike and not any(part.kind == "object" for part in contracts))
        codec.fallback_is_lenient = not sees_input

    work.last(settle)
    return described(codec, writer.contract)


def _is_spelled_alike(contract: Any, keeps_names: bool) -> bool:
    """Whether pydantic takes our plain data for the value that we wrote."""
    if contract.kind == "primitive":
        return contract.primitive not in ("binary", "decimal")
    if contract.kind == "object":
        return keeps_names and introspection.is_pydantic_model(contract.type)
    if contract.kind == "union":
        return contract.tag_member not in (None, "$type") or all(case.tagged == "never" for case in contract.cases)
    if contract.kind == "enum":
        return not contract.names or contract.values != contract.names
    return contract.kind in ("sequence", "optional", "dynamic") or (contract.kind == "map" and contract.keys != "pairs")


# Outside a model


def contract_of(shape: Shape) -> Contract:
    """What pydantic says that it writes, if that is one scalar."""
    try:
        schema = _adapter(shape.annotation, shape.label).json_schema(mode="serialization")
    except (UnmappableError, TypeError, RuntimeError):
        schema = {}
    primitive = _PRIMITIVES.get(str(schema.get("type")))
    return PrimitiveContract(shape.annotation, primitive) if primitive else UndocumentedContract(shape.annotation)


def adapted(work: Inspection, shape: Shape, demands: metadata.Demands) -> Codec:
    """The codec of one of pydantic's types, or of a type with marks that only pydantic can apply."""
    bare = metadata.without_demands(shape)
    reader = (
        None
        if introspection.is_pydantic_type(shape.origin) or demands.share is Share.ALL
        else typed_codec(work, bare, work.content)
    )
    # Functions of the program's own run only on reading. What pydantic checks by itself holds for writing too.
    checks_writing = not any(metadata.demands_of(part).has_functions for part in shape.walk())
    adapter = Adapter(_adapter(shape.annotation, shape.label), shape.label, checks_writing)
    if reader is not None:
        writer = work.content(bare.rewritten(metadata.without_functions).with_marks(*demands.constraints))
        inner = handover(work, shape, reader, writer, False, coerces=False)
        codec = ValidatedCodec(inner, adapter.validate, adapter.check)
        return work.rigid(described(codec, inner.contract), "a value that pydantic validates")
    plain = untyped_handover(work, shape)
    whole = SurrogateCodec(shape.label, plain, None, adapter.serialize, adapter.validate, True)
    return work.rigid(described(whole, contract_of(shape)), "a value that pydantic validates")
