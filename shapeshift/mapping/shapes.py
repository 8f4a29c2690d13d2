"""One normal form for the many ways to spell a type."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import sys
import types
import typing
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal, Union

from shapeshift import marks
from shapeshift._core.engine import Undeclared
from shapeshift._records import record
from shapeshift.converters import Converter, Surrogate

T = typing.TypeVar("T")

_DEEPEST, _LARGEST = 64, 20_000
# Wrappers that say something about a member and nothing about its values.
_QUALIFIERS = ("Final", "Required", "NotRequired", "ReadOnly", "ClassVar")


class UnmappableError(Exception):
    """Why a type cannot be mapped. The mapper adds where it was met, and raises TypeError."""


class NoMappingError(UnmappableError):
    """A type is declared rightly, and has no mapping."""


class Judge:
    """The base of a mark that says that another library has the last word on a type. No program sees one."""

    def applies(self, mark: Any) -> bool:
        """Whether that library sees to another of the type's marks."""
        return False

    def traits(self) -> dict[str, Any]:
        """What that library demands of the type, for `Contract.traits`."""
        return {}


@dataclasses.dataclass(init=False, repr=False, eq=False)
class Shape:
    """A type with its names resolved and its type variables replaced.

    Unlike annotations, two unions are equal only if their cases come in the same order. The `args` of a Literal
    are its values; all others are shapes.
    """

    origin: Any
    args: tuple[Any, ...] = ()
    metadata: tuple[Any, ...] = ()
    qualifiers: frozenset[str] = frozenset()

    def __init__(
        self,
        origin: Any,
        args: tuple[Any, ...] = (),
        metadata: tuple[Any, ...] = (),
        qualifiers: frozenset[str] = frozenset(),
    ) -> None:
        self.origin, self.args, self.metadata, self.qualifiers = origin, args, metadata, qualifiers
        told_apart = tuple((type(value), value) for value in args) if origin is Literal else args
        self._key = (_identity(origin), told_apart, tuple(map(_identity, metadata)))
        self._hash = hash(self._key)
        inner = [arg for arg in args if isinstance(arg, Shape)]
        self._depth: int = 1 + max((arg._depth for arg in inner), default=0)
        self._size: int = 1 + sum(arg._size for arg in inner)
        if self._depth > _DEEPEST or self._size > _LARGEST:
            raise UnmappableError("its type arguments grow without end")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Shape({self.label})"

    def bare(self) -> Shape:
        """The same type without its `Annotated` metadata."""
        return Shape(self.origin, self.args) if self.metadata else self

    def marked(self, kind: type[T]) -> T | None:
        """The outermost piece of metadata of one class."""
        return next((mark for mark in reversed(self.metadata) if isinstance(mark, kind)), None)

    def has(self, kind: type) -> bool:
        """Whether there is metadata of one class."""
        return any(isinstance(mark, kind) for mark in self.metadata)

    def without(self, kind: type) -> Shape:
        """The same type without the metadata of one class."""
        return Shape(self.origin, self.args, tuple(mark for mark in self.metadata if not isinstance(mark, kind)))

    def with_marks(self, *added: Any) -> Shape:
        """The same type with more metadata."""
        return dataclasses.replace(self, metadata=(*self.metadata, *added))

    def rewritten(self, change: Callable[[Shape], Shape]) -> Shape:
        """The type with a change made to each part, the innermost first."""
        args = tuple(arg.rewritten(change) if isinstance(arg, Shape) else arg for arg in self.args)
        return change(dataclasses.replace(self, args=args))

    def argument(self, index: int) -> Shape:
        """A type argument, which is `Any` if none was given."""
        return self.args[index] if index < len(self.args) else ANY

    def walk(self) -> Iterator[Shape]:
        """This shape and all within it."""
        yield self
        for arg in self.args:
            if isinstance(arg, Shape):
                yield from arg.walk()

    @functools.cached_property
    def annotation(self) -> Any:
        """The type as a program would write it."""
        args = tuple(arg.annotation if isinstance(arg, Shape) else arg for arg in self.args)
        if isinstance(self.origin, RecursiveAlias):
            plain = self.origin.value
        elif args == (NO_ITEMS.origin,):
            plain = tuple[()]
        elif self.origin is Union or self.origin is Literal or hasattr(self.origin, "__class_getitem__"):
            plain = self.origin[args] if args else self.origin
        else:
            plain = types.GenericAlias(self.origin, args) if args else self.origin
        shown = [mark for mark in self.metadata if not isinstance(mark, Judge)]
        # typing hashes the marks of a union's cases.
        shown = [mark for mark in shown if type(_identity(mark)) is tuple] if self.has(Judge) else shown
        return Annotated[(plain, *shown)] if shown else plain

    @property
    def label(self) -> str:
        """The type's name as spelled, without modules: `list[str]`, `int | None`."""
        if self.origin is Union:
            return " | ".join(arg.label for arg in self.args)
        if (width := self.marked(marks.Width)) is not None:
            return width.name
        if self.origin is Literal:
            return f"Literal[{', '.join(map(_spell_literal, self.args))}]"
        name = _SPELLINGS.get(id(self.origin)) or getattr(self.origin, "__name__", None) or repr(self.origin)
        return f"{name}[{', '.join(arg.label for arg in self.args)}]" if self.args else name


class RecursiveAlias:
    """An alias from before PEP 695 that names itself in a string, such as `Tree = list["Tree"]`."""

    def __init__(self, name: str, value: Any, scope: Scope) -> None:
        self.__name__ = name
        self.value = value
        self.scope = scope

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RecursiveAlias) and other.__name__ == self.__name__ and other.value == self.value

    def __hash__(self) -> int:
        return hash(self.__name__)


def _identity(thing: Any) -> Any:
    try:
        hash(thing)
    except TypeError:
        return id(thing)
    return type(thing), thing


def _spell_literal(value: Any) -> str:
    return f"{type(value).__name__}.{value._name_}" if hasattr(value, "_name_") else repr(value)


ANY = Shape(Any)
NONE = Shape(types.NoneType)
ELLIPSIS = Shape(...)
NO_ITEMS = Shape(())
_SPELLINGS = {id(types.NoneType): "None", id(...): "...", id(NO_ITEMS.origin): "()"}


def union_of(cases: list[Shape]) -> Shape:
    """The union of these cases, flat and without repeats."""
    nested = (case.args if case.origin is Union and not case.metadata else (case,) for case in cases)
    flat = tuple(dict.fromkeys(case for group in nested for case in group))
    return flat[0] if len(flat) == 1 else Shape(Union, flat)


def is_alias(origin: Any) -> bool:
    """Whether this is a `type` statement's alias, from typing or typing_extensions."""
    return type(origin).__name__ == "TypeAliasType"


@record
class Scope:
    """Where an annotation was written: the names that its strings can use, and what its type variables are."""

    supplied: Mapping[str, Any]
    module: str | None = None
    local_names: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    bindings: Mapping[Any, Shape] = dataclasses.field(default_factory=dict)

    def shape(self, annotation: Any, evaluating: tuple[str, ...] = ()) -> Shape:
        """The normal form of an annotation."""
        if isinstance(annotation, Shape):
            return annotation
        if annotation is None:
            return NONE
        if annotation is Undeclared or annotation is object:
            return ANY
        if isinstance(annotation, (str, typing.ForwardRef)):
            return self._evaluate(annotation, evaluating)
        if isinstance(annotation, typing.TypeVar):
            return self.bindings.get(annotation) or self._unbound(annotation, evaluating)
        if isinstance(annotation, dataclasses.InitVar):
            return _qualified(self.shape(annotation.type, evaluating), "InitVar")
        origin, args = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
        name = getattr(origin, "_name", None) if type(origin).__module__.startswith("typing") else None
        if name in _QUALIFIERS or origin is dataclasses.InitVar:
            return _qualified(
                self.shape(args[0], evaluating) if args and name != "ClassVar" else ANY, name or "InitVar"
            )
        if name == "LiteralString":
            return Shape(str)
        if name == "Self" and "Self" in self.bindings:
            return self.bindings["Self"]
        if origin is Annotated:
            inner = self.shape(args[0], evaluating)
            return inner.with_marks(*map(as_mark, args[1:]))
        if origin is Literal or name == "Literal":
            return Shape(Literal, args)
        if origin is Union or origin is types.UnionType:
            return union_of([self.shape(arg, evaluating) for arg in args])
        if origin is tuple and annotation in (tuple[()], typing.Tuple[()]):  # noqa: UP006
            return Shape(tuple, (NO_ITEMS,))
        if name == "Unpack" or getattr(annotation, "__unpacked__", False) is True:
            raise UnmappableError(f"{annotation} is unpacked, which has no mapping; spell out the elements")
        return Shape(origin, self.arguments(origin, args, evaluating))

    def arguments(self, generic: Any, given: tuple[Any, ...], evaluating: tuple[str, ...] = ()) -> tuple[Shape, ...]:
        """The shapes of type arguments. typing fills in a default as it stands, though it may name an earlier one."""
        parameters = getattr(generic, "__parameters__", ()) if isinstance(generic, type) or is_alias(generic) else ()
        shapes: list[Shape] = []
        for arg, parameter in itertools.zip_longest(given, parameters[: len(given)]):
            is_default = getattr(parameter, "has_default", bool)() and arg is parameter.__default__
            earlier = dict(zip(parameters, shapes, strict=False)) if is_default else {}
            scope = dataclasses.replace(self, bindings={**earlier, **self.bindings}) if earlier else self
            shapes.append(scope.shape(arg, evaluating))
        return tuple(shapes)

    def expand(self, shape: Shape) -> Shape | None:
        """What an alias or a NewType stands for, with the same metadata. None for any other shape."""
        origin = shape.origin
        if isinstance(origin, RecursiveAlias):
            meant = origin.scope.shape(origin.value, (origin.__name__,))
        elif isinstance(origin, typing.NewType):
            meant = Scope(self.supplied, origin.__module__).shape(origin.__supertype__)
        elif is_alias(origin):
            names = {parameter.__name__: parameter for parameter in origin.__type_params__}
            bindings = dict(zip(origin.__type_params__, shape.args, strict=False))
            try:
                value = origin.__value__
            except NameError as error:
                raise UnmappableError(f"{error} where the alias {origin.__name__} is defined") from None
            meant = Scope(self.supplied, origin.__module__, {origin.__name__: origin, **names}, bindings).shape(value)
        else:
            return None
        return meant.with_marks(*shape.metadata)

    def _unbound(self, variable: Any, evaluating: tuple[str, ...]) -> Shape:
        bindings = {**self.bindings, variable: ANY}
        scope = dataclasses.replace(self, module=self.module or variable.__module__, bindings=bindings)
        if getattr(variable, "has_default", bool)():
            return scope.shape(variable.__default__, evaluating)
        if variable.__constraints__:
            return union_of([scope.shape(case, evaluating) for case in variable.__constraints__])
        return scope.shape(variable.__bound__ or Any, evaluating)

    def _evaluate(self, reference: str | typing.ForwardRef, evaluating: tuple[str, ...]) -> Shape:
        text = reference if isinstance(reference, str) else reference.__forward_arg__
        module = getattr(reference, "__forward_module__", None) or self.module
        global_names = vars(sys.modules[module]) if module in sys.modules else {}
        # From 3.14, the parts of an annotation that could be resolved are kept beside its text, under made-up names.
        resolved = getattr(reference, "__extra_names__", None) or {}
        try:
            # The text is the program's own annotation, as typing.get_type_hints would evaluate it.
            value = eval(text, dict(global_names), {**self.supplied, **self.local_names, **resolved})
        except NameError as error:
            raise UnmappableError(
                f"the annotation {text!r} uses the name {error.name!r}, which is not defined at module level; "
                f'pass namespace={{"{error.name}": {error.name}}} to the serializer'
            ) from None
        except Exception as error:
            raise UnmappableError(f"the annotation {text!r} raised {type(error).__name__}: {error}") from None
        if text in evaluating:
            return Shape(RecursiveAlias(text, value, self))
        return self.shape(value, (*evaluating, text))


def as_mark(mark: Any) -> Any:
    """A piece of `Annotated` metadata. What is meant for this library is never passed over."""
    ours = (marks.Member, marks.Constraint, marks.Tagged, marks.Nested, marks.CollectUnknown, Converter, Surrogate)
    if isinstance(mark, type) and issubclass(mark, (*ours, marks.Epoch, marks.AsString, marks.Zoned, marks.ViewMark)):
        raise UnmappableError(f"Annotated needs an instance of {mark.__name__}, not the class")
    return marks.Member(converter=mark) if isinstance(mark, (Converter, Surrogate)) else mark


def _qualified(shape: Shape, qualifier: str) -> Shape:
    return dataclasses.replace(shape, qualifiers=shape.qualifiers | {qualifier})


def is_class(origin: Any) -> bool:
    """Whether an origin is a class that values have. From CPython 3.14, `Union` is a class too."""
    return isinstance(origin, type) and origin is not Union
