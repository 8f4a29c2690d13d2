"""Slots whose values may be shared: which classes have identity, and what each declared type takes."""

from collections.abc import Callable
from typing import Any, Literal, Union

from shapeshift._core.codecs.graphs.references import ReferenceCodec
from shapeshift._core.codecs.graphs.sharing import Fit, Sharing
from shapeshift._core.codecs.values.constraints import Checks
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.classes import object_classes, states
from shapeshift.mapping.collections import containers
from shapeshift.mapping.inspection import Mapper
from shapeshift.mapping.registry import fits
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NO_ITEMS, Shape, is_class
from shapeshift.mapping.values import scalars
from shapeshift.marks import Width


def shared(mapper: Mapper, shape: Shape, codec: Codec) -> Codec:
    """A slot's codec, behind one that looks after references if they are on and it can hold what they track."""
    if not mapper.tracks or not (shape.origin is Value or _may_have_identity(shape)):
        return codec
    slot = ReferenceCodec(codec, shape, sharing_of(mapper))
    slot.takes_any, slot.keeps_types = shape == ANY, mapper.is_state
    if object_classes.is_object_class(shape.origin) and shape == Shape(shape.origin):
        slot.takes_class = shape.origin
    slot.cuts = mapper.serializer.streams_within_values
    if shape.origin is Value:
        slot.holds_nodes = slot.tracked[Value] = True
    slot.counts_first = slot.cuts and mapper.serializer.vector_header(0) is not None
    return slot


def sharing_of(mapper: Mapper) -> Sharing:
    """What says whether a value fits a type."""
    return Sharing(_DeclaredTypes(mapper), mapper.is_state)


def _has_identity(cls: type) -> bool:
    # A Value's own codec sees to its identity, in whatever slot.
    return cls is not Value and not scalars.is_value_class(cls)


def _may_have_identity(shape: Shape) -> bool:
    if shape.origin is Union:
        return any(map(_may_have_identity, shape.args))
    return shape.origin is not Literal and (not is_class(shape.origin) or _has_identity(shape.origin))


class _DeclaredTypes:
    is_kind_of = staticmethod(fits)

    def __init__(self, mapper: Mapper) -> None:
        self.mapper = mapper

    def has_identity(self, cache: dict[type, bool], cls: type) -> bool:
        return self.mapper.remember(cache, cls, _has_identity)

    def has_any(self, shape: Shape) -> bool:
        return ANY in shape.walk()

    def covers(self, shape: Shape, first: Shape) -> bool:
        """Whether all that one type reads is of another too. A class's own members are the same in any slot."""
        made = containers.SEQUENCES.get(first.origin) or containers.MAPPINGS.get(first.origin)
        if made is not None and shape != ANY and not (is_class(shape.origin) and fits(made, shape.origin)):
            return False
        if made is None and shape.origin is not first.origin:
            return True
        return all(
            part == ANY or first.argument(index) in (part, *(part.args if part.origin is Union else ()))
            for index, part in enumerate(shape.args)
        )

    def fit_of(self, shape: Shape) -> Fit:
        if (fit := self.mapper.finished.get(("fit", shape))) is None:
            meant = self.mapper.scope.expand(shape)
            fit = self.mapper.finished["fit", shape] = self._new_fit(shape) if meant is None else self.fit_of(meant)
        assert isinstance(fit, Fit)
        return fit

    def _new_fit(self, shape: Shape) -> Fit:
        fit, cls = Fit(shape, [Checks(step) for step in metadata.demands_of(shape).constraints]), shape.origin
        fit.is_untyped = shape == ANY or cls is Value
        fit.cases = shape.args if cls is Union else None
        fit.literals = shape.args if cls is Literal else None
        if cls is Any or not is_class(cls):
            return fit
        fit.cls, fit.is_scalar = cls, cls in scalars.SCALARS
        if introspection.is_typed_dict(cls):
            fit.cls, fit.required_keys = dict, shape.origin.__required_keys__
        elif not shape.args:
            fit.test = _width_test(shape) if fit.is_scalar else None
            return fit
        if cls is tuple and shape.args[-1] != ELLIPSIS:
            fit.places = [item for item in shape.args if item != NO_ITEMS]
        elif cls in containers.SEQUENCES or cls in containers.MAPPINGS:
            fit.element, fit.entry = shape.argument(0), shape.argument(1) if cls in containers.MAPPINGS else None
        elif introspection.library_name(cls) == "numpy.ndarray":
            from shapeshift.mapping.collections import arrays

            fit.test = arrays.declared(shape).allows
        elif self.mapper.converters.find(shape) is None and not introspection.is_abstract(cls):
            fields = states.describe(self.mapper, shape).fields
            fit.members = {field.attribute: field.shape() for field in fields if field.role == "state"}
        return fit


def _width_test(shape: Shape) -> Callable[[Any], bool] | None:
    width = shape.marked(Width)
    if width is None or width.name == "Float32":
        return None
    contract = scalars.sized(shape, width.name).contract
    return lambda value: len(value) == 1 if width.name == "Char" else contract.minimum <= value <= contract.maximum
