"""The classes and functions that a document has named, which a call's arguments must not hold unless it admits them."""

from __future__ import annotations

import gc
import types
from collections.abc import Collection
from typing import Any

from shapeshift._core.call import call_state

_LEAVES = frozenset((type(None), bool, int, float, str, bytes))


class Named:
    """All are by `id()`, and hold their objects."""

    def __init__(self) -> None:
        self.values: dict[int, Any] = {}
        # What the document gave each object that was rebuilt by a reduction, apart from the arguments.
        self.given: dict[int, tuple[Any, ...]] = {}
        # For some values that were looked for: the finished objects that hold none of them.
        self.cleared: dict[frozenset[int], dict[int, Any]] = {}

    def strangers_in(self, arguments: Any, admitted: Collection[int], is_finished: bool) -> list[Any]:
        """Those within some arguments, at any depth, that are not admitted."""
        wanted = frozenset(self.values.keys() - admitted)
        if not wanted:
            return []
        cleared, found = self.cleared.setdefault(wanted, {}), {}
        waiting, seen = [arguments], {}
        while waiting:
            item = waiting.pop()
            if type(item) in _LEAVES or id(item) in seen or id(item) in cleared:
                continue
            seen[id(item)] = item
            if id(item) in wanted:
                found[id(item)] = item
            elif id(item) not in self.values:
                parts = self.given.get(id(item)) or _parts_of(item)
                waiting += () if _LEAVES.issuperset(map(type, parts)) else parts
        if is_finished and not found:
            cleared.update(seen)
        return list(found.values())


def _parts_of(item: Any) -> Any:
    cls = type(item)
    if isinstance(item, (type, types.ModuleType)) or (
        callable(item) and cls.__module__.startswith(("builtins", "_cython"))
    ):
        return ()
    if cls.__module__ == "numpy" and cls.__name__ in ("ndarray", "void"):
        # The collector does not look into these.
        return item.reshape(-1).tolist() if item.dtype.hasobject else ()
    parts = gc.get_referents(item)
    own = next((at for at, part in enumerate(parts) if part is cls), None) if cls.__module__ != "builtins" else None
    return parts if own is None else parts[:own] + parts[own + 1 :]


def of(coder: Any) -> Named:
    """For a coder's call. With references on, it lasts as long as what they may lead to."""
    holder: Any = call_state.graph_of(coder) or call_state.of(coder).root()
    holder.named = holder.named or Named()
    return holder.named  # type: ignore[no-any-return]


def note(coder: Any, value: Any) -> Any:
    """Gives back a value that the document names."""
    if callable(value):
        of(coder).values[id(value)] = value
    return value
