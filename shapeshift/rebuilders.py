"""What a saved file may call."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from shapeshift._core.settings import Settings

# With one of these, a file could reach any code at all. Nothing in the modules is for rebuilding a value.
_MODULES = """
    os posix nt sys subprocess _posixsubprocess shutil socket _socket ctypes _ctypes importlib _frozen_importlib runpy
    pkgutil pydoc code codeop pdb timeit gc inspect marshal pickle _pickle shelve pty webbrowser multiprocessing
"""
_NAMES = {
    "builtins": "getattr setattr delattr eval exec compile __import__ __build_class__ globals locals vars open input "
    "breakpoint help type super map filter function method code",
    "operator": "attrgetter methodcaller call getitem setitem delitem",
    "functools": "reduce",
    "io": "open FileIO",
    "types": "new_class",
}


def full_name(thing: Any, own: str | None = None) -> str:
    """The module and the qualified name of a class or a function. Any other object has its `own` name."""
    module = getattr(thing, "__module__", None) or type(thing).__module__
    return f"{module}.{own or getattr(thing, '__qualname__', None) or thing.__name__}"


def objection_to(function: Any) -> str | None:
    """Why a file may never call something."""
    owner = getattr(function, "__self__", None)
    if inspect.isroutine(function) and owner is not None and not inspect.ismodule(owner):
        return "is a bound method"
    if not callable(function) or not hasattr(function, "__name__"):
        return "is neither a function nor a class"
    module = str(getattr(function, "__module__", None) or "builtins").partition(".")[0]
    is_slot = hasattr(function, "__objclass__")
    if is_slot or module in _MODULES.split() or function.__name__ in _NAMES.get(module.lstrip("_"), "").split():
        return "would let a file run any code"
    return None


class Rebuilder(Settings):
    """In `types=`: a function or a class that a saved file may call, as a class's `__reduce__` asks.

    classes: the classes and functions that may be among its arguments. A file can then name those too.
    """

    __module__ = "shapeshift"

    function: Callable[..., Any]
    classes: tuple[Any, ...]

    def __init__(self, function: Callable[..., Any], classes: Iterable[Any] = ()) -> None:
        if (objection := objection_to(function)) is not None:
            raise TypeError(
                f"{getattr(function, '__name__', type(function).__name__)} {objection}, so it cannot be a Rebuilder"
            )
        classes = tuple(classes)
        if not all(callable(found) for found in classes):
            raise TypeError("a Rebuilder's classes must be classes or functions")
        self._settle(function=function, classes=classes)

    def __hash__(self) -> int:
        return id(self.function)

    def __repr__(self) -> str:
        classes = f", classes=[{', '.join(map(full_name, self.classes))}]" if self.classes else ""
        return f"Rebuilder({full_name(self.function)}{classes})"
