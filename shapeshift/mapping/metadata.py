"""What the marks in `Annotated` demand of a value: ours, and those of annotated_types, msgspec and pydantic.

A mark from one of those libraries is honoured or refused. Any other is somebody else's business.
"""

from __future__ import annotations

import dataclasses
import enum
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from shapeshift._core.codecs.values import constraints
from shapeshift._core.settings import Settings
from shapeshift._records import record
from shapeshift.mapping.introspection import library_name
from shapeshift.mapping.shapes import Shape, UnmappableError
from shapeshift.marks import CONSTRAINT_KEYWORDS, Constraint

_LIBRARIES = ("annotated_types", "msgspec", "pydantic")
_BOUNDS = {"Gt", "Ge", "Lt", "Le", "MultipleOf", "MinLen", "MaxLen"}
# What `Field` can say that has a meaning only within one of pydantic's classes.
_ONLY_IN_MODELS = ("alias", "validation_alias", "serialization_alias", "exclude", "exclude_if", "default_factory")
# pydantic's own checks, of a value that is otherwise read and written as usual.
_PYDANTIC_CHECKS = ("UuidVersion", "PathType")


class Share(enum.IntEnum):
    """How much of a value's mapping is pydantic's."""

    NONE = 0
    CHECKS = 1
    # A validator expects the input as it arrived.
    INPUT = 2
    ALL = 3


class Discriminator(Settings):
    """pydantic's way to say that the cases of a union are told apart by one attribute."""

    attribute: Any

    def __init__(self, attribute: Any) -> None:
        self._settle(attribute=attribute)


@record
class Check:
    """A function of a value that raises to refuse it, and gives the value to go on with."""

    function: Callable[[Any], Any]
    holds_for_writing: bool


@record
class AfterValidator:
    """pydantic's mark of that name."""

    mark: Any


@record
class Demands:
    """All that one type's marks ask for. The steps apply in order."""

    steps: list[Constraint | Check | AfterValidator] = dataclasses.field(default_factory=list)
    # Keywords for its JSON Schema.
    notes: dict[str, Any] = dataclasses.field(default_factory=dict)
    strict: bool = False
    share: Share = Share.NONE
    # Some of the program's own functions run on reading.
    has_functions: bool = False
    discriminator: str | None = None

    @property
    def constraints(self) -> list[Constraint]:
        """The steps that are constraints."""
        return [step for step in self.steps if isinstance(step, Constraint)]

    @property
    def limits_values(self) -> bool:
        """Whether some value of the type could be refused or changed."""
        return bool(self.steps or self.strict or self.share or self.discriminator)

    def constrain(self, **keywords: Any) -> None:
        """Adds a constraint, as part of the last step if it can be."""
        given = {key: value for key, value in keywords.items() if value is not None}
        last = self.steps[-1] if self.steps else None
        try:
            if isinstance(last, Constraint) and all(getattr(last, key) is None for key in given):
                self.steps[-1] = last.replace(**given)
            elif given:
                self.steps.append(Constraint(**given))
        except (TypeError, ValueError) as error:
            raise UnmappableError(str(error)) from None


def _library(mark: Any) -> tuple[str, str]:
    """The library that a mark comes from, and the name of its class there."""
    for base in (mark if isinstance(mark, type) else type(mark)).__mro__:
        library, _, name = library_name(base).partition(".")
        if library in _LIBRARIES or (name == "Doc" and library.startswith("typing")):
            return library, name.rpartition(".")[2]
    return "", ""


def _is_group(mark: Any) -> bool:
    return not isinstance(mark, type) and bool(getattr(mark, "__is_annotated_types_grouped_metadata__", False))


def is_known(mark: Any) -> bool:
    """Whether a mark demands anything."""
    return isinstance(mark, (Constraint, Discriminator)) or _is_group(mark) or bool(_library(mark)[0])


def _flattened(marks: Iterable[Any]) -> Iterator[Any]:
    for mark in marks:
        if _is_group(mark):
            yield from _flattened(mark)
        elif is_known(mark):
            yield mark
            if _library(mark) == ("pydantic", "FieldInfo"):
                yield from _flattened(mark.metadata)


def demands_of(shape: Shape) -> Demands:
    """What a type's own marks ask for."""
    demands = Demands()
    for mark in _flattened(shape.metadata):
        library, name = _library(mark)
        if isinstance(mark, Constraint):
            demands.constrain(**mark._settings)
        elif isinstance(mark, Discriminator):
            demands.discriminator = mark.attribute if isinstance(mark.attribute, str) else None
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
        demands.constrain(**_keywords(mark))
    elif name == "Predicate":
        demands.steps.append(Check(functools.partial(constraints.check_predicate, mark.func), False))
        demands.has_functions = True
    elif name == "Timezone" and (mark.tz in (None, ...) or library_name(type(mark.tz)) == "datetime.timezone"):
        demands.steps.append(Check(functools.partial(constraints.check_zone, mark.tz), True))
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
    demands.constrain(**_keywords(mark))
    if mark.tz is not None:
        demands.steps.append(Check(functools.partial(constraints.check_zone, ... if mark.tz else None), True))
    demands.notes |= _descriptions(mark) | (mark.extra_json_schema or {})
    return True


def _read_pydantic(demands: Demands, name: str, mark: Any) -> bool:
    if name == "FieldInfo":
        _read_field(demands, mark)
    elif name == "Strict":
        demands.strict = mark.strict
    elif name == "AllowInfNan":
        demands.steps += [] if mark.allow_inf_nan else [Check(constraints.check_finite, True)]
    elif name == "AfterValidator":
        demands.steps.append(AfterValidator(mark))
        demands.has_functions = True
    elif name in ("BeforeValidator", "WrapValidator"):
        demands.share, demands.has_functions = max(demands.share, Share.INPUT), True
    elif name == "Discriminator":
        demands.discriminator = mark.discriminator if isinstance(mark.discriminator, str) else None
    elif name == "Examples":
        demands.notes["examples"] = mark.examples
    elif name == "WithJsonSchema":
        demands.notes |= mark.json_schema or {}
    elif name in _PYDANTIC_CHECKS:
        demands.share = max(demands.share, Share.CHECKS)
    elif name == "_PydanticGeneralMetadata":
        demands.constrain(**_keywords(mark))
        others = {key for key, value in vars(mark).items() if value is not None} - {*CONSTRAINT_KEYWORDS, "union_mode"}
        demands.share = max(demands.share, Share.CHECKS if others else Share.NONE)
    # A union stops at its first fault, and needs no names for its cases.
    elif name not in ("FailFast", "Tag"):
        demands.share = Share.ALL
        demands.has_functions |= hasattr(mark, "func")
        return hasattr(mark, "__get_pydantic_core_schema__")
    return True


_READERS = {"msgspec": _read_msgspec, "pydantic": _read_pydantic}


def _read_field(demands: Demands, info: Any) -> None:
    stated = [key for key in _ONLY_IN_MODELS if getattr(info, key, None)] + ["default"] * (not info.is_required())
    if stated:
        raise UnmappableError(
            f"Field({stated[0]}=...) has a meaning only in one of pydantic's classes; "
            "use Member(name=...), Member(ignore=True) or an ordinary default"
        )
    demands.notes |= pydantic_notes(info)
    discriminator = getattr(info.discriminator, "discriminator", info.discriminator)
    demands.discriminator = discriminator if isinstance(discriminator, str) else demands.discriminator


def _keywords(mark: Any) -> dict[str, Any]:
    return {key: getattr(mark, key, None) for key in CONSTRAINT_KEYWORDS}


def _descriptions(mark: Any) -> dict[str, Any]:
    return {key: value for key in ("title", "description", "examples") if (value := getattr(mark, key)) is not None}


def pydantic_notes(info: Any) -> dict[str, Any]:
    """What one of pydantic's fields says for its schema."""
    notes = _descriptions(info) | ({"deprecated": True} if info.deprecated else {})
    if callable(info.json_schema_extra):
        info.json_schema_extra(notes)
    elif info.json_schema_extra:
        notes |= info.json_schema_extra
    return notes
