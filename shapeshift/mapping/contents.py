"""Looking through a value without writing it."""

import gc
from collections import deque
from collections.abc import Callable
from typing import Any

_CONTAINERS = (dict, list, tuple, set, frozenset, deque)
_DECLARED_BY = ("__dataclass_fields__", "__pydantic_fields__", "__attrs_attrs__", "__struct_fields__")


def declares_members(cls: type) -> bool:
    """Whether a class lists its members, as a dataclass does."""
    return any(hasattr(cls, name) for name in _DECLARED_BY)


def find(value: Any, is_wanted: Callable[[type], object]) -> list[Any]:
    """The parts of a value that are of some classes. It looks into containers and declared members."""
    found, level, seen = [], [value], set[int]()
    while level:
        classes = set(map(type, level))
        if wanted := set(filter(is_wanted, classes)):
            found += [part for part in level if type(part) in wanted]
        holders = {cls for cls in classes - wanted if issubclass(cls, _CONTAINERS) or declares_members(cls)}
        fresh = {id(part): part for part in level if type(part) in holders and id(part) not in seen}
        seen.update(fresh)
        level = gc.get_referents(*fresh.values())
    return found
