"""Chooses between the extension modules and the .py files that they were compiled from."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec


class SourceFinder:
    """Finds this package's modules as .py files, which the usual finder passes over for an extension."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """The spec of a module's source file, if it has one."""
        for folder in path if path and name.startswith("shapeshift.") else ():
            source = os.path.join(folder, name.rpartition(".")[2] + ".py")
            if os.path.isfile(source):
                from importlib.util import spec_from_file_location

                return spec_from_file_location(name, source)
        return None


if os.environ.get("SHAPESHIFT_PURE") == "1":
    sys.meta_path.insert(0, SourceFinder)

try:
    import shapeshift._core
except ModuleNotFoundError:
    raise ImportError(
        f"shapeshift was imported from its source folder, {os.path.dirname(__file__)}, which is only part of the "
        "package. Run from another folder to use the installed copy, or install this one with `pip install -e .`"
    ) from None

try:
    # The first extension to load. Whichever interpreter of a process gets it gets all of them.
    import shapeshift._core.bounds  # noqa: F401
except ImportError as error:
    # Cython's refusal and CPython's have no class of their own. A broken build must still fail.
    if "one interpreter per process" not in str(error) and "loading in subinterpreters" not in str(error):
        raise
    sys.meta_path.insert(0, SourceFinder)
