"""Which values references track, and whether a shared object fits each slot that it is in."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Any, Literal, Union

from shapeshift._core import failures
from shapeshift._core.codecs.constraints import Checks
from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Value
from shapeshift.mapping import classes, collections, kinds, metadata, values
from shapeshift.mapping.registry import fits
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NO_ITEMS, Shape
from shapeshift.marks import Width

if TYPE_CHECKING:
    from shapeshift._core.graph import Graph
    from shapeshift.mapping.mapper import Mapper


class IdentityRules:
    """What a `ReferenceCodec` asks of the mapping layer."""

    def __init__(self, mapper: Mapper) -> None:
        self.mapper = mapper
        self.remember = mapper.remember
        self._members: dict[Shape, list[tuple[str, Shape]]] = {}

    def forget(self) -> None:
        """Lets go of the classes that have been looked into."""
        self._members.clear()

    def has_identity(self, cls: type) -> bool:
        """Whether references track instances of a class."""
        return cls is Value or not values.is_value_class(cls)

    def may_have_identity(self, shape: Shape) -> bool:
        """Whether a slot can hold anything that references track."""
        if shape.origin is Union:
            return any(map(self.may_have_identity, shape.args))
        return shape.origin is not Literal and (not isinstance(shape.origin, type) or self.has_identity(shape.origin))

    def check(self, value: object, shape: Shape, graph: Graph, unfinished: bool) -> None:
        """Raises unless an object that was read for another slot fits this one too."""
        if (id(value), shape) in graph.checked:
            return
        if not self._fits(value, shape, graph.checked, deep=not unfinished):
            raise SerializationError(f"expected {shape.label}, found a reference to {_describe(value)}")
        if unfinished:
            graph.when_whole(self.check, value, shape, graph, False)

    def check_shared(self, value: object, first: Shape, shape: Shape, graph: Graph, converted: bool) -> None:
        """Raises unless an object that was written for another slot will fit this one once it is read."""
        if shape == ANY or shape.origin is Value:
            return
        if not self._fits(value, shape, graph.checked, deep=True):
            raise SerializationError(f"expected {shape.label}, found {_describe(value)}")
        if converted and ANY in first.walk() and ANY not in shape.walk():
            raise SerializationError(
                f"this {type(value).__name__} was first written under Any, where it reads back as plain data; "
                "declare that slot, or register the classes in it with types="
            )
        if converted and not self._covers(self._case_of(value, shape), self._case_of(value, first)):
            raise SerializationError(
                f"this {type(value).__name__} was first written as {first.label}, which converts it or something in "
                f"it, so it would not read back as {shape.label}; declare both alike"
            )

    def _case_of(self, value: object, shape: Shape) -> Shape:
        """What a value is written as, behind any aliases and unions."""
        meant = self.mapper.scope.expand(shape)
        if meant is None and shape.origin is Union:
            meant = next((case for case in shape.args if self._fits(value, case, {}, deep=False)), None)
        return shape if meant is None else self._case_of(value, meant)

    def _covers(self, shape: Shape, first: Shape) -> bool:
        """Whether all that one type reads is of another too. A class's own members are the same in any slot."""
        made = collections.SEQUENCES.get(first.origin) or collections.MAPPINGS.get(first.origin)
        if made is not None and shape != ANY and not (isinstance(shape.origin, type) and fits(made, shape.origin)):
            return False
        if made is None and shape.origin is not first.origin:
            return True
        return all(
            part == ANY or first.argument(index) in (part, *(part.args if part.origin is Union else ()))
            for index, part in enumerate(shape.args)
        )

    def _fits(self, value: Any, shape: Shape, checked: dict[Any, Any], deep: bool) -> bool:
        cls = shape.origin
        meant = self.mapper.scope.expand(shape)
        if meant is not None:
            return self._fits(value, meant, checked, deep)
        if deep and value is not None and any(Checks(c).fault(value) for c in metadata.demands_of(shape).constraints):
            return False
        if cls is Union:
            return any(self._fits(value, case, checked, deep) for case in shape.args)
        if cls is Literal:
            return any(type(value) is type(choice) and value == choice for choice in shape.args)
        if cls is Any or not isinstance(cls, type):
            return True
        if cls in values.SCALARS:
            allowed = (int, float) if cls is float else cls
            return (
                isinstance(value, allowed)
                and (cls is bool or not isinstance(value, (bool, enum.Enum)))
                and _in_width(value, shape)
            )
        if not (isinstance(value, dict) if classes.is_typed_dict(cls) else fits(type(value), cls)):
            return False
        if not deep or not (shape.args or classes.is_typed_dict(cls)) or (id(value), shape) in checked:
            return True
        # Assumed to fit while its parts are looked at, which ends cycles. The value keeps its id from reuse.
        checked[id(value), shape] = value
        if all(self._fits(part, declared, checked, True) for part, declared in self._parts(value, shape)):
            return True
        del checked[id(value), shape]
        return False

    def _parts(self, value: Any, shape: Shape) -> list[tuple[Any, Shape]]:
        cls = shape.origin
        never = [(None, Shape(type(NotImplemented)))]
        if cls is tuple and shape.args[-1] != ELLIPSIS:
            items = [item for item in shape.args if item != NO_ITEMS]
            return list(zip(value, items, strict=True)) if len(items) == len(value) else never
        if cls in collections.SEQUENCES:
            return [(item, shape.argument(0)) for item in value]
        if cls in collections.MAPPINGS:
            return [(key, shape.argument(0)) for key in value] + [(item, shape.argument(1)) for item in value.values()]
        if classes.library_name(cls) == "numpy.ndarray":
            from shapeshift.mapping import arrays

            return [] if arrays.Declared(shape).allows(value) else never
        if self.mapper.custom.find(shape) is not None or classes.is_abstract(cls):
            return []
        members = self._members.get(shape)
        if members is None:
            fields = kinds.describe(shape, self.mapper.scope.supplied).fields
            members = self._members[shape] = [(f.attribute, f.shape()) for f in fields if f.role == "state"]
        if not classes.is_typed_dict(cls):
            return [(getattr(value, name), declared) for name, declared in members if hasattr(value, name)]
        if not cls.__required_keys__ <= value.keys():
            return never
        return [(value[name], declared) for name, declared in members if name in value]


def _in_width(value: Any, shape: Shape) -> bool:
    width = shape.marked(Width)
    if width is None or width.name == "Float32":
        return True
    contract = values.sized(shape, width.name).contract
    return len(value) == 1 if width.name == "Char" else bool(contract.minimum <= value <= contract.maximum)


def _describe(value: object) -> str:
    described = failures.describe_value(value)
    return f"a {described} with other contents" if type(value) in (list, dict, set) else described
