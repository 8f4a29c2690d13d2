"""Which classes are pydantic's. This imports nothing of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from shapeshift._core.codecs.values.secrets import is_secret


def _own_bases(cls: type) -> dict[str, Any]:
    return {base.__name__: base for base in cls.__mro__ if str(base.__module__).startswith("pydantic")}


def is_model(cls: Any) -> bool:
    """Whether a class is one of pydantic's models or dataclasses."""
    if not isinstance(cls, type):
        return False
    return "BaseModel" in _own_bases(cls) or (
        "__pydantic_validator__" in vars(cls) and hasattr(cls, "__dataclass_fields__")
    )


def is_value_type(cls: Any) -> bool:
    """Whether a class is one of pydantic's types for a value, such as HttpUrl or AwareDatetime."""
    if not hasattr(cls, "__get_pydantic_core_schema__") or not isinstance(cls, type):
        return False
    return bool(_own_bases(cls)) and not is_model(cls) and not is_secret(cls)


def is_table(cls: Any) -> bool:
    """Whether a class is a SQLModel that is mapped to a table. Its constructor validates nothing."""
    return hasattr(cls, "__sqlmodel_relationships__") and "_sa_class_manager" in vars(cls)


def has_private_state(cls: type) -> bool:
    """Whether a model has attributes that are no members."""
    return bool(getattr(cls, "__private_attributes__", None))


def held_by_secret(cls: type, scopes: Mapping[type, Any]) -> Any:
    """The type of the value in a secret, given the scope of each of its bases. It is str unless pydantic says not."""
    bases = _own_bases(cls)
    if "Secret" in bases:
        return scopes[bases["Secret"]].bindings.get(bases["Secret"].__parameters__[0], Any)
    return bytes if "SecretBytes" in bases else str
