"""Types whose marks limit or describe their values."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Mapping
from typing import Any, Union

from shapeshift._core.codecs.adapters import DeferredCodec
from shapeshift._core.codecs.values.constraints import Checks, ConstrainedCodec, StrictCodec, ValidatedCodec
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import Contract
from shapeshift.mapping import metadata
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import NONE, Judge, Shape, UnmappableError, is_class
from shapeshift.marks import Constraint, Tagged

_NUMBERS = ("integer", "float", "decimal")


class TaggedByAttribute(Tagged):
    """`Tagged`, by a member whose name on the wire is not known until its classes are mapped."""


def rule(work: Inspection, shape: Shape, unmarked: Callable[[Shape], Codec]) -> Codec | None:
    """The codec of a type whose marks demand something, or None. `unmarked` maps a type and passes those marks by."""
    demands = metadata.demands_of(shape)
    converted = work.mapper.converters.find(shape) is not None
    if demands.share:
        raise UnmappableError(f"{shape.label} has both a converter and marks that another library must apply; keep one")
    if not demands.limits_values and not demands.notes:
        return None
    if converted or (not demands.limits_values and shape.origin is not Any):
        codec = inner = unmarked(shape)
    else:
        is_hidden = work.view is not None and work.view.of_member(demands.discriminator) is None
        tag = None if is_hidden else demands.discriminator
        codec = inner = work.content(_discriminated(metadata.without_demands(shape), tag))
        # That codec is shared, and this one's contract will differ.
        if not demands.steps and not demands.strict:
            codec = DeferredCodec(inner.label)
            codec.target = inner
    if demands.strict:
        codec = StrictCodec(codec)
    for step in demands.steps:
        if isinstance(step, Constraint):
            _check_applies(step, shape, inner.contract)
            codec = ConstrainedCodec(codec, Checks(step), getattr(inner.contract, "format", None) == "float32")
        else:
            on_read = step.function if step.holds_for_reading else None
            codec = ValidatedCodec(codec, on_read, step.function if step.holds_for_writing else None)
    described(codec, annotated(work, inner.contract, demands.notes, demands.constraints))
    return work.rigid(codec, "a value with a validator") if demands.has_functions else codec


def with_traits(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    """Notes what other libraries' marks say of a value. A type with such a mark has a codec of its own."""
    judge = shape.marked(Judge)
    traits = metadata.demands_of(shape).traits | (judge.traits() if judge else {}) if shape.metadata else None
    if traits:
        copied = codec.contract = annotated(work, codec.contract, {}, [])
        copied.traits = traits
        work.last(lambda: setattr(copied, "traits", traits))
    return codec


def _discriminated(shape: Shape, attribute: str | None) -> Shape:
    """Where the cases are not all plain classes, their Literal members still choose among them."""
    cases = [case for case in shape.args if case != NONE] if shape.origin is Union else []
    simple = len(cases) > 1 and all(is_class(case.origin) for case in cases)
    return shape.with_marks(TaggedByAttribute(attribute)) if attribute and simple else shape


def annotated(work: Inspection, original: Contract, notes: Mapping[str, Any], added: list[Constraint]) -> Contract:
    """A contract with more to say."""
    copied = copy.copy(original)

    def refresh() -> None:
        copied.__class__ = type(original)
        vars(copied).update(vars(original))
        copied.notes = {**original.notes, **notes}
        copied.constraints = (*original.constraints, *added)

    refresh()
    # A class or a recursive alias has its whole contract only later.
    work.last(refresh)
    return copied


def _check_applies(constraint: Constraint, shape: Shape, contract: Any) -> None:
    cls = shape.origin
    if contract.kind == "primitive" and is_class(cls):
        is_number = contract.primitive in _NUMBERS
        applies = {"pattern": issubclass(cls, str), "multiple_of": is_number, "tz": hasattr(cls, "tzinfo")}
        applies["min_length"] = applies["max_length"] = hasattr(cls, "__len__")
    elif contract.kind in ("sequence", "map"):
        applies = dict.fromkeys(("gt", "ge", "lt", "le", "multiple_of", "pattern", "tz"), False)
    else:
        return
    for keyword, possible in applies.items():
        if not possible and getattr(constraint, keyword) is not None:
            raise UnmappableError(f"the constraint {keyword} does not apply to {shape.label}")


def breaks(contract: Any, value: Any) -> bool:
    """Whether a default, or anything in it, breaks a constraint."""
    if value is None:
        return False
    if any(Checks(constraint).fault(value) for constraint in contract.constraints):
        return True
    if contract.kind == "optional":
        return breaks(contract.inner, value)
    if contract.kind == "union":
        own = [case.contract for case in contract.cases if _is_of(case.contract.type, value)]
        return bool(own) and all(breaks(case, value) for case in own)
    if contract.kind == "sequence" and isinstance(value, Collection):
        return any(map(breaks, contract.items or [contract.element] * len(value) * bool(contract.element), value))
    if contract.kind == "map" and isinstance(value, Mapping):
        return any(breaks(contract.key, key) or breaks(contract.value, item) for key, item in value.items())
    return False


def _is_of(annotation: Any, value: Any) -> bool:
    while hasattr(annotation, "__origin__"):
        annotation = annotation.__origin__
    return annotation in type(value).__mro__ or (annotation is float and type(value) is int)
