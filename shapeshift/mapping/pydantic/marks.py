"""What pydantic's marks demand of a type that is in none of its classes."""

import contextlib
from typing import Any

from shapeshift._core.codecs.values import constraints
from shapeshift.mapping.demands import Check, Demands, Share, descriptions_of, keywords_of
from shapeshift.mapping.pydantic import calls
from shapeshift.mapping.shapes import UnmappableError
from shapeshift.marks import CONSTRAINT_KEYWORDS

# What `Field` can say that has a meaning only within one of pydantic's classes.
_ONLY_IN_MODELS = ("alias", "validation_alias", "serialization_alias", "exclude", "exclude_if", "default_factory")
# pydantic's own checks, of a value that is otherwise read and written as usual.
_CHECKS = ("UuidVersion", "PathType")


def read(demands: Demands, name: str, mark: Any) -> bool:
    """Notes what one mark asks for, and says whether it could."""
    if name == "FieldInfo":
        _read_field(demands, mark)
    elif name == "Strict":
        demands.strict = mark.strict
    elif name == "AllowInfNan":
        demands.steps += [] if mark.allow_inf_nan else [Check(constraints.check_finite, True)]
    elif name == "AfterValidator":
        demands.steps.append(Check(calls.after_validator(mark), False))
        demands.has_functions = True
    elif name in ("BeforeValidator", "WrapValidator"):
        demands.share, demands.has_functions = max(demands.share, Share.INPUT), True
    elif name == "Discriminator":
        _read_discriminator(demands, mark.discriminator)
    elif name == "Examples":
        demands.notes["examples"] = mark.examples
    elif name == "WithJsonSchema":
        demands.notes |= mark.json_schema or {}
    elif name in _CHECKS:
        demands.share = max(demands.share, Share.CHECKS)
    elif name == "_PydanticGeneralMetadata":
        demands.constrain(**keywords_of(mark))
        others = {key for key, value in vars(mark).items() if value is not None} - {*CONSTRAINT_KEYWORDS, "union_mode"}
        demands.share = max(demands.share, Share.CHECKS if others else Share.NONE)
    # A union stops at its first fault, and needs no names for its cases.
    elif name not in ("FailFast", "Tag"):
        demands.share = Share.ALL
        demands.has_functions |= hasattr(mark, "func")
        return hasattr(mark, "__get_pydantic_core_schema__")
    return True


def _read_field(demands: Demands, info: Any) -> None:
    stated = [key for key in _ONLY_IN_MODELS if getattr(info, key, None)] + ["default"] * (not info.is_required())
    if stated:
        raise UnmappableError(
            f"Field({stated[0]}=...) has a meaning only in one of pydantic's classes; "
            "use Member(name=...), Member(ignore=True) or an ordinary default"
        )
    demands.notes |= descriptions_of(info) | ({"deprecated": True} if info.deprecated else {})
    add_extra_notes(demands.notes, info.json_schema_extra)
    if info.discriminator is not None:
        _read_discriminator(demands, getattr(info.discriminator, "discriminator", info.discriminator))


def _read_discriminator(demands: Demands, discriminator: Any) -> None:
    if isinstance(discriminator, str):
        demands.discriminator = discriminator
    else:
        demands.share, demands.has_functions = Share.ALL, True


def add_extra_notes(notes: dict[str, Any], extra: Any) -> None:
    """Applies a `json_schema_extra`."""
    if callable(extra):
        # It expects pydantic's whole schema of the member, and may take out a keyword that is not among these.
        with contextlib.suppress(KeyError):
            extra(notes)
    elif extra:
        notes |= extra
