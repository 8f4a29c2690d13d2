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


def admit_compiled_format(contract: str) -> bool:
    """Called by a module that was compiled against our declarations. Says whether CPython's layouts are as known."""
    if not COMPILED:
        raise ImportError(
            "this format is compiled, and shapeshift is running in pure-Python mode; "
            "a format imports its plain source where shapeshift.COMPILED is false"
        )
    if contract != _library.contract:
        raise ImportError(
            f"this format was compiled against version {contract} of shapeshift's token contract, and the installed "
            f"shapeshift has version {_library.contract}; rebuild the format against the installed one"
        )
    return bool(_library.layouts_hold)


def get_include() -> str:
    """The folder of `.pxd` files and headers that a compiled format is built against.

    Give it both to Cython, as `include_path`, and to the C compiler, as `include_dirs`.
    """
    import shapeshift._core

    folder = os.path.join(os.path.dirname(shapeshift._core.__file__), "include")
    if not os.path.isdir(folder):
        raise FileNotFoundError("this shapeshift was built with SHAPESHIFT_PURE=1, so no format can be compiled for it")
    return folder


_library = _load_library()
COMPILED: bool = _library is not None and bool(_library.modules)
"""Whether the compiled extension is in use. `SHAPESHIFT_PURE=1` turns it off."""
if COMPILED:
    sys.meta_path.insert(0, LibraryFinder)
