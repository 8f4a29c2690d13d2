"""Keys and set elements that are not strings."""

from __future__ import annotations

from shapeshift._core import errors, messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEEPEST_KEY = 32
_COPIED = (list, tuple, set)


def as_key(value: Any, depth: int = 1) -> Any:
    """Plain data in a form that can be hashed."""
    if type(value) is dict:
        raise errors.SerializationError("a map cannot be a key or a set element unless its type is declared")
    if type(value) is set:
        return frozenset(value)
    if type(value) is not list and type(value) is not tuple:
        return value
    _check_depth(depth)
    return tuple([as_key(item, depth + 1) for item in value])


def _check_depth(depth: int) -> None:
    # Copying and hashing a tuple recurse in C with no check of the stack.
    if depth > DEEPEST_KEY:
        raise errors.LimitError(f"a key or a set element is nested more than {DEEPEST_KEY} deep")


def claim(container: Any, claimed: dict[int, Any], depth: int = 1) -> None:
    """Notes each container within a key, and refuses one that is within a key already."""
    if type(container) not in _COPIED:
        return
    # A key is a copy. Were a list copied at each use, a few bytes of references could double it at every level.
    if container and id(container) in claimed:
        raise errors.SerializationError("a shared collection cannot be part of a key or a set element twice")
    _check_depth(depth)
    claimed[id(container)] = container
    for item in container:
        claim(item, claimed, depth + 1)


def count_hash(key: object, census: dict[int, int] | None, limit: int) -> dict[int, int]:
    """Counts a key under its hash. Inserting n keys with one hash takes n * n steps, so many are refused."""
    code = 0
    try:
        code = hash(key)
    except Exception as error:
        messages.raise_from_user_code(error, f"hashing {type(key).__name__}")
    if census is None:
        census = {}
    count = census[code] = census.get(code, 0) + 1
    if count > limit:
        raise errors.LimitError(f"more keys or set elements have the same hash than max_hash_collisions={limit}")
    return census
