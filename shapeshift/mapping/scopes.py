"""The annotations of a class, each with the scope that it was written in."""

from __future__ import annotations

import inspect
import sys
import typing
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from shapeshift.mapping.shapes import Scope, Shape

HEAP_TYPE = 1 << 9


def own_annotations(owner: Any) -> dict[str, Any]:
    """What a class or a function declares itself, with names that are not defined left unresolved."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(owner, format=annotationlib.Format.FORWARDREF)
    return inspect.get_annotations(owner)


def is_class_variable(annotation: Any) -> bool:
    """Whether an annotation is `ClassVar`, even as a string."""
    if isinstance(annotation, str):
        return annotation.partition("[")[0].rpartition(".")[2].strip() == "ClassVar"
    return typing.ClassVar in (annotation, typing.get_origin(annotation))


class ClassScopes:
    """The scope of a class and of each of its bases, with the type arguments of one shape in place."""

    def __init__(self, shape: Shape, supplied: Mapping[str, Any]) -> None:
        self.cls: Any = shape.origin
        self.shape = shape
        self.supplied = supplied
        self.by_class = dict(_scopes(self.cls, shape.args, shape.bare(), supplied))

    def later(self, owner: type, annotation: Any) -> Callable[[], Shape]:
        """The shape of an annotation in one of the classes. It is put off, since an ignored member needs none."""
        scope = self.by_class.get(owner) or self.by_class[self.cls]
        return lambda: scope.shape(annotation)

    def declarer(self, name: str) -> type | None:
        """The nearest class whose body annotates a name."""
        return next(
            (base for base in self.cls.__mro__ if base in self.by_class and name in own_annotations(base)), None
        )

    def declared(self, name: str, otherwise: Any = Any) -> Callable[[], Shape]:
        """`later`, for the annotation of a name."""
        owner = self.declarer(name)
        return self.later(owner, own_annotations(owner)[name]) if owner else self.later(self.cls, otherwise)


def _scopes(cls: Any, args: tuple[Shape, ...], own: Shape, supplied: Mapping[str, Any]) -> Iterator[tuple[type, Scope]]:
    """A base comes first, so that the nearest binding wins."""
    members = own_annotations(cls)
    nested = {
        name: value
        for name, value in vars(cls).items()
        if name not in members and (isinstance(value, type) or type(value).__module__.startswith("typing"))
    }
    parameters = {parameter.__name__: parameter for parameter in vars(cls).get("__type_params__", ()) or ()}
    bindings: dict[Any, Shape] = dict(zip(getattr(cls, "__parameters__", ()), args, strict=False))
    scope = Scope(supplied, cls.__module__, {cls.__name__: cls, **nested, **parameters}, {**bindings, "Self": own})
    spelled = {typing.get_origin(base) or base: base for base in vars(cls).get("__orig_bases__", ())}
    for base in reversed(dict.fromkeys((*cls.__bases__, *spelled))):
        if isinstance(base, type) and base.__module__ not in ("typing", "abc") and base.__flags__ & HEAP_TYPE:
            given = scope.arguments(base, typing.get_args(spelled.get(base)))
            yield from _scopes(base, given, own, supplied)
    yield cls, scope


def inherit_arguments(cls: type, slot: Shape, supplied: Mapping[str, Any]) -> Shape:
    """A generic subclass with the type arguments that it must have to stand in a slot."""
    parameters = getattr(cls, "__parameters__", ())
    if not parameters or not slot.args or slot.origin not in cls.__mro__:
        return Shape(cls)
    scopes = dict(_scopes(cls, tuple(map(Shape, parameters)), Shape(cls), supplied))
    patterns = [scopes[slot.origin].bindings.get(name) for name in getattr(slot.origin, "__parameters__", ())]
    found: dict[Any, Shape] = {}
    pairs = list(zip(patterns, slot.args, strict=False))
    for pattern, actual in pairs:
        if pattern is not None and pattern.origin in parameters:
            found[pattern.origin] = actual
        elif pattern is not None and pattern.origin is actual.origin and pattern.origin is not typing.Literal:
            pairs += zip(pattern.args, actual.args, strict=False)
    unbound = Scope(supplied, bindings=found)
    return Shape(cls, tuple(map(unbound.shape, parameters)))
