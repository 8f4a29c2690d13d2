"""Values that pydantic has a say in, and its errors as ours. Nothing here runs unless the program has imported it."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from shapeshift._core import failures
from shapeshift._core.codecs import plans, secrets
from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.constraints import HandoverCodec, ValidatedCodec
from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import Contract, PrimitiveContract, UndocumentedContract
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.describing import described, reachable_contracts
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.metadata import Share
from shapeshift.mapping.scopes import ClassScopes, own_annotations
from shapeshift.mapping.shapes import ANY, Shape, UnmappableError
from shapeshift.modes import TypeMode

_MASK = "**********"
_PRIMITIVES = {"string": "string", "integer": "integer", "number": "float", "boolean": "boolean"}
# pydantic's messages for these repeat the input, or a part of it.
_REPEAT_INPUT = ("uuid_parsing", "zoneinfo_str", "import_error", "byte_size_unit", "bytes_invalid_encoding")
_REPEAT_INPUT += ("timezone_offset",)  # type: ignore[assignment]


def is_model(cls: Any) -> bool:
    """Whether a class is one of pydantic's models or dataclasses."""
    if not isinstance(cls, type):
        return False
    return introspection.derives_from(cls, "pydantic.BaseModel") or (
        hasattr(cls, "__pydantic_validator__") and hasattr(cls, "__dataclass_fields__")
    )


def is_own_type(cls: Any) -> bool:
    """Whether a class is one of pydantic's types for a value, such as HttpUrl or AwareDatetime."""
    if not hasattr(cls, "__get_pydantic_core_schema__") or not isinstance(cls, type):
        return False
    from_pydantic = any(introspection.library_name(base).startswith("pydantic") for base in cls.__mro__)
    return from_pydantic and not is_model(cls) and not secrets.is_secret(cls)


# Calling pydantic


def validate(run: Callable[[Any], Any], data: Any, label: str, parameters: Mapping[str, str] | None = None) -> Any:
    """Runs a validation. Its first error becomes ours, with its path and without its input."""
    try:
        return run(data)
    except sys.modules["pydantic"].ValidationError as error:
        fault = error.errors(include_url=False)[0]
    except Exception as error:
        failures.raise_from_user_code(error, f"a validator of {label}")
    # Raised out here, since pydantic's error holds the input and would be our context.
    location = list(fault["loc"])
    location[:1] = [(parameters or {}).get(step, step) for step in location[:1]]
    steps = []
    for step in location:
        # Among the steps are the names of unions' cases, which lead nowhere in the data.
        if (isinstance(data, dict) and step in data) or (
            isinstance(data, (list, tuple)) and type(step) is int and step < len(data)
        ):
            steps.append(step)
            data = data[step]
    if fault["type"] == "missing" and location:
        raise SerializationError(plans.missing_member(label, str(location[-1])).reason, steps)
    cause = fault.get("ctx", {}).get("error")
    reason = f"the value is not valid: {fault['type']}" if fault["type"] in _REPEAT_INPUT else fault["msg"]
    raise SerializationError(reason, steps) from (cause if isinstance(cause, Exception) else None)


def dump(to_python: Callable[..., Any], label: str) -> Any:
    """What pydantic's serializers make of a value, as JSON's types."""
    dumped = _dump(to_python, label, "json")
    # pydantic masks a secret without a word, and the mask would be read as the secret.
    if any(type(leaf) is str and leaf == _MASK for leaf in _leaves(dumped)):
        for leaf in _leaves(_dump(to_python, label, "python")):
            if secrets.is_secret(type(leaf)):
                raise secrets.refusal(type(leaf))
    return dumped


def _dump(to_python: Callable[..., Any], label: str, mode: str) -> Any:
    try:
        return to_python(mode=mode, by_alias=True, round_trip="include" not in to_python.keywords, warnings="error")  # type: ignore[attr-defined]
    except Exception as error:
        cause = error.__cause__ if type(error).__module__.startswith("pydantic") else error
    if isinstance(cause, Exception):
        failures.raise_from_user_code(cause, f"a serializer of {label}")
    raise SerializationError(f"pydantic cannot serialize this value as {label}")


def _leaves(data: Any) -> Iterator[Any]:
    waiting = [data]
    for part in waiting:
        if isinstance(part, dict):
            waiting += (*part, *part.values())
        elif isinstance(part, (list, tuple, set, frozenset)):
            waiting += part
        else:
            yield part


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
    adapter = _adapter(ANY.with_marks(mark).annotation, label)
    return functools.partial(validate, adapter.validate_python, label=label)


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
    if hasattr(cls, hook) and not (is_model(cls) or is_own_type(cls) or secrets.is_secret(cls)):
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
    exact = SurrogateCodec(shape.label, work.exact(Shape(Value)), bool, Value, Value.plain, True)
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
        return keeps_names and is_model(contract.type)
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
    adapter = _adapter(shape.annotation, shape.label)
    check = functools.partial(validate, adapter.validate_python, label=shape.label)
    bare = metadata.without_demands(shape)
    reader = None if is_own_type(shape.origin) or demands.share is Share.ALL else typed_codec(work, bare, work.content)
    # Functions of the program's own run only on reading. What pydantic checks by itself holds for writing too.
    checks_writing = not any(metadata.demands_of(part).has_functions for part in shape.walk())

    def unchanged(value: Any, data: Any) -> Any:
        if checks_writing and (back := check(data)) is not value and back != value and value == value:
            raise SerializationError(f"pydantic would change this {shape.label} on reading")
        return data

    if reader is not None:
        writer = work.content(bare.rewritten(metadata.without_functions).with_marks(*demands.constraints))
        inner = handover(work, shape, reader, writer, False, coerces=False)
        codec = ValidatedCodec(inner, check, lambda value: unchanged(value, value))
        return work.rigid(described(codec, inner.contract), "a value that pydantic validates")

    def serialize(value: Any) -> Any:
        return unchanged(value, dump(functools.partial(adapter.dump_python, value), shape.label))

    whole = SurrogateCodec(shape.label, untyped_handover(work, shape), lambda _: True, serialize, check, True)
    return work.rigid(described(whole, contract_of(shape)), "a value that pydantic validates")
