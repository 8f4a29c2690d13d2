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
    """Finds the converter for a type. The first that claims it wins."""

    def __init__(self, converters: Iterable[Any], scope: Scope) -> None:
        self._scope = scope
        self._claims: list[tuple[Shape | None, Any]] = []
        self._found: dict[Shape, Any] = {}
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

    def find(self, shape: Shape) -> Any:
        """The converter or surrogate for a shape, or None."""
        if (own := own_converter(shape.metadata)) is not None:
            return self._for_member(shape, own)
        found = self._found.get(shape, NotImplemented) if self._claims else None
        if found is NotImplemented:
            claims = (self._ask(shape, claimed, converter) for claimed, converter in self._claims)
            found = self._found[shape] = next((claim for claim in claims if claim is not None), None)
        return found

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
