"""Which classes are pydantic's. This imports nothing of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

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


def has_hook(thing: Any) -> bool:
    """Whether a class or a mark makes its own schema for pydantic."""
    return hasattr(thing, "__get_pydantic_core_schema__")


def has_own_rules(cls: type) -> bool:
    """Whether a class that is not pydantic's has its configuration, its decorators, its `Field` or a hook."""
    if _own_bases(cls):
        return False
    defaults = [field.default for field in getattr(cls, "__dataclass_fields__", {}).values()]
    parts = [*defaults, *(part for base in cls.__mro__ for part in vars(base).values())]
    # Some versions take the decorators off when they first see the class, and keep a list of them.
    listed = getattr(cls, "__pydantic_decorators__", None)
    return (
        has_hook(cls)
        or hasattr(cls, "__pydantic_config__")
        or any(getattr(listed, name) for name in getattr(listed, "__dataclass_fields__", ()))
        or any(type(part).__name__ in ("PydanticDescriptorProxy", "FieldInfo") for part in parts)
    )


def takes_extras(cls: type) -> bool:
    """Whether pydantic keeps the members that a class does not declare."""
    return bool((getattr(cls, "model_config", None) or getattr(cls, "__pydantic_config__", {})).get("extra") == "allow")


def annotations_of(cls: Any) -> list[Any] | None:
    """The types of a model's members, computed ones too, as pydantic has resolved them. None for any other class."""
    if not is_model(cls) or not hasattr(cls, "__pydantic_fields__"):
        return None
    found = [Annotated[(info.annotation, *info.metadata, None)] for info in cls.__pydantic_fields__.values()]
    for decorator in cls.__pydantic_decorators__.computed_fields.values():
        found.append(getattr(decorator.func, "__annotations__", {}).get("return", Any))
    return found + [base.__annotations__["__pydantic_extra__"] for base in cls.__mro__ if _types_extras(base)]


def _types_extras(cls: type) -> bool:
    return not _own_bases(cls).get(cls.__name__) and "__pydantic_extra__" in vars(cls).get("__annotations__", ())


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


def masks(cls: type) -> bool:
    """Whether a class of secret has a mask that pydantic writes for it."""
    return bool(_own_bases(cls))


def mask_of(secret: Any) -> str:
    """That mask."""
    return (
        str(secret).removeprefix("b'").removesuffix("'") if "SecretBytes" in _own_bases(type(secret)) else str(secret)
    )
