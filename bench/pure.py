"""Pure-Python mode beside the compiled mode, in one process."""

import importlib
import os
import sys
from contextlib import contextmanager

from shapeshift._compiled import LibraryFinder

_modules = {}


def _take_modules():
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == "shapeshift"}


@contextmanager
def pure_mode():
    """Within this, `shapeshift` is a second copy of the package that runs its .py files."""
    compiled, usual_finders = _take_modules(), sys.meta_path[:]
    sys.modules.update(_modules)
    sys.meta_path[:] = [finder for finder in usual_finders if finder is not LibraryFinder]
    setting = os.environ.get("SHAPESHIFT_PURE", "0")
    os.environ["SHAPESHIFT_PURE"] = "1"
    try:
        if importlib.import_module("shapeshift").COMPILED:
            raise SystemExit("pure mode did not load")
        yield
    finally:
        os.environ["SHAPESHIFT_PURE"] = setting
        sys.meta_path[:] = usual_finders
        _modules.update(_take_modules())
        sys.modules.update(compiled)


def pure_calls(format_name, declared):
    """Reading and writing functions for a type, in pure mode."""

    def read(data):
        with pure_mode():
            return importlib.import_module(f"shapeshift.{format_name}").deserialize(data, declared)

    def write(value):
        with pure_mode():
            return importlib.import_module(f"shapeshift.{format_name}").serialize(value, declared)

    return read, write
