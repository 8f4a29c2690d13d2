"""Chooses between the compiled modules, which one extension holds, and the .py files that they were made from."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any


def _load_library() -> Any:
    try:
        import shapeshift._core
    except ModuleNotFoundError:
        raise ImportError(
            f"shapeshift was imported from its source folder, {os.path.dirname(__file__)}, which is only part of the "
            "package. Run from another folder to use the installed copy, or install this one with `pip install -e .`"
        ) from None
    if os.environ.get("SHAPESHIFT_PURE") == "1":
        return None
    try:
        import shapeshift._core.library  # type: ignore[import-not-found]
    except ImportError as error:
        # A pure wheel has none, and CPython's refusal has no class of its own. A broken build must still fail.
        if isinstance(error, ModuleNotFoundError) or "loading in subinterpreters" in str(error):
            return None
        raise
    return shapeshift._core.library


class LibraryFinder:
    """Finds the modules that the library holds, before the usual finder comes to their sources."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> ModuleSpec | None:
        """The spec of a compiled module."""
        if name not in _library.modules:
            return None
        # The class of specs, without the cost of importing importlib.
        spec: ModuleSpec = type(_library.__spec__)(name, _library, origin=_library.__file__)
        return spec


_library = _load_library()
COMPILED: bool = _library is not None and bool(_library.modules)
if COMPILED:
    sys.meta_path.insert(0, LibraryFinder)
