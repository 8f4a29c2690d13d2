"""Immutable holders of options, and the limits. A frozen dataclass would cost more to import than this package."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


class Settings:
    """An object that is wholly described by the keyword arguments that made it."""

    _settings: dict[str, Any] = {}  # noqa: RUF012

    def _settle(self, **settings: Any) -> None:
        vars(self).update(settings, _settings={**vars(self).get("_settings", {}), **settings})

    def _settle_all(self, arguments: dict[str, Any], **changed: Any) -> None:
        """Keeps a constructor's `locals()`, taken before it has any of its own."""
        self._settle(**{name: value for name, value in arguments.items() if name != "self"} | changed)

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        return type(self)(**{**self._settings, **changes})

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            self.__delattr__(name)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable; use replace() to derive another")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Settings) and type(other) is type(self):
            return self._settings == other._settings
        return NotImplemented

    def __hash__(self) -> int:
        # Settings can hold anything, such as a list for a default, so only the scalars count here.
        return hash((type(self), *(value for value in self._settings.values() if isinstance(value, (str, int)))))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self._settings)

    def __repr__(self) -> str:
        defaults: dict[str, Any] = {}
        for cls in reversed(type(self).__mro__):
            defaults.update(getattr(cls.__dict__.get("__init__"), "__kwdefaults__", None) or {})
        changed = [
            f"{name}={value!r}"
            for name, value in self._settings.items()
            if value not in ({}, getattr(self, f"default_{name}", defaults.get(name, ())))
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


def _restore(cls: type[Settings], settings: dict[str, Any]) -> Settings:
    return cls(**settings)


class Limits(Settings):
    """Bounds on what one call reads or writes. Passing one raises a `SerializationError` that names it."""

    __module__ = "shapeshift"

    max_depth: int
    max_collection_length: int
    max_string_length: int
    max_binary_length: int
    max_buffered_size: int
    max_hash_collisions: int
    max_aliased_values: int
    max_decompressed_size: int

    def __init__(
        self,
        *,
        max_depth: int = 512,
        max_collection_length: int = 2**27,
        max_string_length: int = 2**30,
        max_binary_length: int = 2**30,
        max_buffered_size: int = 2**28,
        max_hash_collisions: int = 256,
        max_aliased_values: int = 2**20,
        max_decompressed_size: int = 2**30,
    ) -> None:
        self._settle_all(locals())
        for name, limit in self._settings.items():
            if type(limit) is not int:
                raise TypeError(f"{name} must be an int, not {type(limit).__name__}")
            if not 0 <= limit <= sys.maxsize:
                raise ValueError(f"{name} must be between 0 and sys.maxsize, not {limit}")


# For a drop-in, which follows the library that it replaces instead.
NO_LIMITS = Limits(**dict.fromkeys(Limits()._settings, sys.maxsize))
"""Limits that nothing passes."""
