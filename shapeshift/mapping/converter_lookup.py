"""Which of the program's converters, surrogates and factories claims a type."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Union

from shapeshift.converters import Converter, Surrogate
from shapeshift.mapping.shapes import NONE, Scope, Shape, UnmappableError
from shapeshift.marks import Member


def own_converter(marks: Iterable[Any]) -> Any:
    """The converter among one type's marks, or None."""
    found = [mark.converter for mark in marks if isinstance(mark, Member) and mark.converter is not None]
    if any(other != found[0] for other in found[1:]):
        raise UnmappableError(
            "one type has two converters; to apply both, put the second on the first's other type, "
            "as in Surrogate(A, Annotated[B, second], ...)"
        )
    return found[0] if found else None


class Converters:
    """Finds the converter for a type. The first that claims it wins, and the class's own comes last."""

    def __init__(self, converters: Iterable[Any], scope: Scope) -> None:
        self._scope = scope
        self._claims: list[tuple[Shape | None, Any]] = []
        self._found: dict[Shape, Any] = {}
        self._of_classes: dict[type, Any] = {}
        for converter in converters:
            if isinstance(converter, (Converter, Surrogate)):
                if converter.type is None:
                    raise TypeError(f"{type(converter).__name__} has no type; derive it from Converter[YourType]")
                self._claims.append((scope.shape(converter.type), converter))
            elif callable(converter) and not isinstance(converter, type):
                self._claims.append((None, converter))
            else:
                raise TypeError(
                    f"converters takes instances of Converter or Surrogate, and factories; found {converter!r}"
                )

    def forget(self) -> None:
        """Lets go of the types that have been asked about."""
        self._found.clear()
        self._of_classes.clear()

    def find(self, shape: Shape) -> Any:
        """The converter or surrogate for a shape, or None."""
        if (own := own_converter(shape.metadata)) is not None:
            return self._for_member(shape, own)
        has_own = isinstance(shape.origin, type) and any("__converter__" in vars(base) for base in shape.origin.__mro__)
        found = self._found.get(shape, NotImplemented) if self._claims or has_own else None
        if found is NotImplemented:
            claims = (self._ask(shape, claimed, converter) for claimed, converter in self._claims)
            found = next((claim for claim in claims if claim is not None), None)
            found = self._found[shape] = self._own(shape.origin) if found is None and has_own else found
        return found

    def _own(self, cls: Any) -> Any:
        """What a class's `__converter__` gives. It is asked once, whatever marks the class is declared with."""
        if cls not in self._of_classes:
            made = cls.__converter__()
            if not isinstance(made, (Converter, Surrogate)):
                raise UnmappableError(f"{cls.__name__}.__converter__ gave {made!r}, not a Converter or a Surrogate")
            if made.type is not None and self._scope.shape(made.type).origin is not cls:
                raise UnmappableError(
                    f"{cls.__name__}.__converter__ gave a converter of another class; make it for its argument, cls"
                )
            self._of_classes[cls] = made
        return self._of_classes[cls]

    def _for_member(self, shape: Shape, converter: Any) -> Any:
        # None goes to the converter only if its own type includes None.
        if shape.origin is Union and NONE in shape.args:
            own = getattr(converter, "type", None)
            if own is None or NONE not in self._scope.shape(own).args:
                return None
        if isinstance(converter, (Converter, Surrogate)):
            return converter
        made = self._ask(shape.without(Member), None, converter) if not isinstance(converter, type) else None
        if made is None:
            raise UnmappableError("its converter must be an instance of Converter or Surrogate, or a factory of one")
        return made

    def _ask(self, shape: Shape, claimed: Shape | None, converter: Any) -> Any:
        if claimed is None:
            made = converter(shape.annotation)
            if made is not None and not isinstance(made, (Converter, Surrogate)):
                raise UnmappableError(
                    f"a factory gave {made!r} for {shape.label}, not a Converter, a Surrogate or None"
                )
            return made
        same = claimed.origin == shape.origin and claimed.args in ((), shape.args)
        return converter if same and all(mark in shape.metadata for mark in claimed.metadata) else None
