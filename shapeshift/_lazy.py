"""Names that are imported when first used, which keeps importing the package quick."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def lazy_exports(namespace: dict[str, Any], names_by_module: dict[str, str]) -> Callable[[str], Any]:
    """A module's `__getattr__`. Each module under shapeshift comes with its names, separated by spaces."""
    homes = {name: module for module, names in names_by_module.items() for name in names.split()}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace[name] = getattr(__import__(f"shapeshift.{homes[name]}", fromlist=[name]), name)
        return namespace[name]

    return load


class LazyModule:
    """A module under shapeshift that is imported when one of its names is first used."""

    def __init__(self, name: str) -> None:
        self._name = f"shapeshift.{name}"

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(__import__(self._name, fromlist=[name]), name))
