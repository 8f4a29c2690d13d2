"""What the marks in `Annotated` demand of a value: ours, and those of annotated_types, msgspec and pydantic.

A mark from one of those libraries is honoured or refused. Any other is somebody else's business.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Iterator
from typing import Any

from shapeshift._core.codecs.values import constraints
from shapeshift._lazy import LazyModule
from shapeshift.mapping.demands import Check, Demands, descriptions_of, keywords_of
from shapeshift.mapping.introspection import library_name
from shapeshift.mapping.shapes import Judge, Shape, UnmappableError
from shapeshift.marks import Constraint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift.mapping.pydantic import marks as pydantic_marks
else:
    pydantic_marks = LazyModule("mapping.pydantic.marks")

_LIBRARIES = ("annotated_types", "msgspec", "pydantic")
_BOUNDS = {"Gt", "Ge", "Lt", "Le", "MultipleOf", "MinLen", "MaxLen"}


def library_of(mark: Any) -> tuple[str, str]:
    """The library that a mark comes from, and the name of its class there."""
    for base in (mark if isinstance(mark, type) else type(mark)).__mro__:
        library, _, name = library_name(base).partition(".")
        if library in _LIBRARIES or (name == "Doc" and library.startswith("typing")):
            return library, name.rpartition(".")[2]
    return "", ""


def is_group(mark: Any) -> bool:
    """Whether a mark stands for several."""
    return not isinstance(mark, type) and bool(getattr(mark, "__is_annotated_types_grouped_metadata__", False))


def is_known(mark: Any) -> bool:
    """Whether a mark demands anything."""
    return isinstance(mark, Constraint) or is_group(mark) or bool(library_of(mark)[0])


def _flattened(marks: Iterable[Any]) -> Iterator[Any]:
    for mark in marks:
        if is_group(mark):
            yield from _flattened(mark)
        elif is_known(mark):
            yield mark
            if library_of(mark) == ("pydantic", "FieldInfo"):
                yield from _flattened(mark.metadata)


def demands_of(shape: Shape) -> Demands:
    """What a type's own marks ask for."""
    demands, judge = Demands(), shape.marked(Judge)
    marks = list(_flattened(shape.metadata))
    for mark in marks:
        library, name = library_of(mark)
        digits = {key: getattr(mark, key, None) for key in ("max_digits", "decimal_places") if library == "pydantic"}
        demands.traits |= {key: count for key, count in digits.items() if count is not None}
        if judge is not None and judge.applies(mark):
            # That library checks it on reading. After a validator, the value may be another.
            if name == "Predicate" and not any(hasattr(later, "func") for later in marks[marks.index(mark) + 1 :]):
                demands.steps.append(Check(functools.partial(constraints.check_predicate, mark.func), True, False))
        elif isinstance(mark, Constraint):
            demands.constrain(**mark._settings)
        elif isinstance(mark, type) and not hasattr(mark, "__get_pydantic_core_schema__"):
            raise UnmappableError(f"Annotated needs an instance of {mark.__name__}, not the class")
        elif not _READERS.get(library, _read_annotated_type)(demands, name, mark):
            raise UnmappableError(
                f"{type(mark).__name__}, from {library}, cannot be honoured; remove it, or use a converter instead"
            )
    return demands


def without_demands(shape: Shape) -> Shape:
    """The same type without the marks that `demands_of` reads."""
    return dataclasses.replace(shape, metadata=tuple(mark for mark in shape.metadata if not is_known(mark)))


def without_functions(shape: Shape) -> Shape:
    """The same type without its validators."""
    kept = (mark for mark in shape.metadata if not demands_of(Shape(shape.origin, (), (mark,))).has_functions)
    return dataclasses.replace(shape, metadata=tuple(kept))


# Each reader notes what one mark asks for, and says whether it could.


def _read_annotated_type(demands: Demands, name: str, mark: Any) -> bool:
    if name in _BOUNDS:
        demands.constrain(**keywords_of(mark))
    elif name == "Predicate":
        demands.steps.append(Check(functools.partial(constraints.check_predicate, mark.func), True))
        demands.has_functions = True
    elif name == "Timezone" and (mark.tz in (None, ...) or library_name(type(mark.tz)) == "datetime.timezone"):
        demands.steps.append(Check(functools.partial(constraints.check_zone, mark.tz), True))
        demands.traits["tz"] = mark.tz is not None
    elif name in ("Doc", "DocInfo"):
        demands.notes["description"] = mark.documentation
    elif name == "Unit":
        demands.notes["x-unit"] = mark.unit
    else:
        return False
    return True


def _read_msgspec(demands: Demands, name: str, mark: Any) -> bool:
    if name != "Meta":
        return False
    demands.constrain(**keywords_of(mark))
    if mark.tz is not None:
        demands.steps.append(Check(functools.partial(constraints.check_zone, ... if mark.tz else None), True))
        demands.traits["tz"] = mark.tz
    demands.notes |= descriptions_of(mark) | (mark.extra_json_schema or {})
    return True


def _read_pydantic(demands: Demands, name: str, mark: Any) -> bool:
    return pydantic_marks.read(demands, name, mark)


_READERS = {"msgspec": _read_msgspec, "pydantic": _read_pydantic}
