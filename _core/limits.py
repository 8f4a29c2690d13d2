"""How large a document may be."""

from __future__ import annotations

import sys

from shapeshift._core.settings import Settings


class Limits(Settings):
    """Bounds on what one call reads or writes. Passing one raises a `SerializationError` that names it."""

    __module__ = "shapeshift"

    max_depth: int
    max_collection_length: int
    max_string_length: int
    max_binary_length: int
    max_buffered_size: int
    max_hash_collisions: int

    def __init__(
        self,
        *,
        max_depth: int = 512,
        max_collection_length: int = 2**27,
        max_string_length: int = 2**30,
        max_binary_length: int = 2**30,
        max_buffered_size: int = 2**28,
        max_hash_collisions: int = 256,
    ) -> None:
        self._settle(
            max_depth=max_depth,
            max_collection_length=max_collection_length,
            max_string_length=max_string_length,
            max_binary_length=max_binary_length,
            max_buffered_size=max_buffered_size,
            max_hash_collisions=max_hash_collisions,
        )
        for name, limit in self._settings.items():
            if type(limit) is not int:
                raise TypeError(f"{name} must be an int, not {type(limit).__name__}")
            if not 0 <= limit <= sys.maxsize:
                raise ValueError(f"{name} must be between 0 and sys.maxsize, not {limit}")


# For a drop-in, which follows the library that it replaces instead.
NO_LIMITS = Limits(**dict.fromkeys(Limits()._settings, sys.maxsize))
