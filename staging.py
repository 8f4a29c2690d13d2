"""Lays the sources out under build/stage, as they are installed, and adds what follows from them.

Cython needs that shape to resolve a cimport, and mypy needs it to resolve an import.
"""

import ast
import functools
import hashlib
import re
import runpy
from pathlib import Path

from declarations import Declarations, complete

STAGE = Path("build/stage")
INCLUDE = STAGE / "shapeshift/_core/primitives/c"
ROOTS = {"shapeshift": Path("shapeshift"), "shapeshift._core": Path("_core")} | {
    f"shapeshift.{init.parent.name}": init.parent for init in sorted(Path("formats").glob("*/__init__.py"))
}
# Modules of integer constants. Each gets a generated .pxd, so that compiled code sees literals.
CONSTANTS = ("tokens.py", "markers.py")
# The helpers of Cython's that all compiled modules share. It has no source.
UTILITIES = "shapeshift._core.cython_utilities"
# The folders whose classes nothing outside them derives from.
SEALED = {"codecs", "call", "columns"}
LIBRARY_ONLY = ("modules.h", "layout_check.h")


def sources():
    """Each source file, by its path once installed."""
    return {
        Path(*package.split("."), path.relative_to(root)): path
        for package, root in ROOTS.items()
        for path in sorted(root.rglob("*"))
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".h", ".typed") and not path.is_relative_to("_core/include")
    }


def module_name(installed):
    return ".".join(installed.with_suffix("").parts)


@functools.cache
def compiled():
    """Each compiled module's name and staged source. Outside shapeshift/, a module is compiled if it has a .pxd."""
    found = {}
    for installed, path in sources().items():
        if path.suffix in (".py", ".pyx") and path.with_suffix(".pxd").exists() and path.parts[0] != "shapeshift":
            # A .pyx is sorted after its twin, and so takes its place.
            found[module_name(installed)] = STAGE / installed
    return found


def has_declarations(name):
    """Whether a compiled module has any C-level function. One that has none is built for size."""
    source = compiled().get(name)
    return source is not None and re.search(r"\bcp?def\b", source.with_suffix(".pxd").read_text()) is not None


def declared_functions(name):
    """The functions, outside its classes, that a compiled module declares."""
    return Declarations(name, compiled()[name].with_suffix(".pxd").read_text()).functions if name in compiled() else {}


def is_entry_point(name):
    """Whether programs call a compiled module's own functions, for which it asks Cython to keep their signatures."""
    return name in compiled() and compiled()[name].read_text("utf-8").startswith("# cython: ")


def init_function(name):
    """Modules of different packages have the same last name, so each one's is renamed."""
    return f"PyInit_{name.replace('.', '_')}"


def declare_constants(path):
    """The .pxd for a module of constants: an enum for each class, and one without a name for the rest."""

    def enum(heading, body):
        assignments = [node for node in body if isinstance(node, ast.Assign)]
        rows = "".join(f"    {node.targets[0].id} = {ast.literal_eval(node.value)}\n" for node in assignments)
        return f"{heading}:\n{rows}\n" if rows else ""

    body = ast.parse(path.read_text()).body
    classes = [node for node in body if isinstance(node, ast.ClassDef)]
    return enum("cdef enum", body) + "".join(
        enum(f"{'cpdef' if node.bases else 'cdef'} enum {node.name}", node.body) for node in classes
    )


def stage():
    """Brings build/stage up to date. Unchanged files keep their times, so that a rebuild skips them."""
    files = {STAGE / installed: path.read_bytes() for installed, path in sources().items()}
    for installed, path in sources().items():
        if path.name in CONSTANTS:
            files[STAGE / installed.with_suffix(".pxd")] = declare_constants(path).encode()
    names = {path: module_name(path.relative_to(STAGE)) for path in files if path.suffix == ".pxd"}
    declared = {name: Declarations(name, files[path].decode()) for path, name in names.items()}
    # A .pyx has its own cimports and overrides.
    in_python = {
        path: "" if path.with_suffix(".pyx") in files else files[path.with_suffix(".py")].decode()
        for path in names
        if path.with_suffix(".py") in files
    }
    for path, source in in_python.items():
        declared[names[path]].take_source(source, declared)
    for path in in_python:
        files[path] = complete(declared[names[path]], declared, bool(SEALED.intersection(path.parts))).encode()
    files[INCLUDE / "powers_of_ten.h"] = runpy.run_path("_core/primitives/c/powers_of_ten.py")["header"]().encode()
    files[INCLUDE / "modules.h"] = "".join(
        f'SS_MODULE("{name}", {init_function(name)})\n' for name in (*compiled(), UTILITIES)
    ).encode()
    update(STAGE, files)


def update(folder, files):
    """Makes a folder hold just these files."""
    for stale in [path for path in folder.rglob("*") if path.is_file() and path not in files]:
        stale.unlink()
    for path, content in files.items():
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def export_contract(folder):
    """Fills a folder with what an outside format is compiled against. Its version is a digest of all of that."""
    declarations = declarations_used_by(STAGE / "shapeshift/authoring.pxd")
    files = {path.relative_to(STAGE): path.read_bytes() for path in declarations}
    files |= {package / "__init__.pxd": b"" for path in files for package in path.parents[:-1]}
    files |= {Path(path.name): path.read_bytes() for path in INCLUDE.glob("*.h") if path.name not in LIBRARY_ONLY}
    digest = hashlib.sha256(repr(sorted((path.as_posix(), text.split()) for path, text in files.items())).encode())
    files[Path("contract.h")] = f'#define SS_CONTRACT "{digest.hexdigest()[:12]}"\n'.encode()
    update(folder, {folder / path: content for path, content in files.items()})


@functools.cache
def cimported_by(path):
    """The staged .pxd files that a staged file names."""
    if path.suffix == ".py" or not path.exists():
        return []
    cimports = Declarations(path.stem, path.read_text(), path.suffix == ".pxd").cimports.values()
    named = [STAGE / f"{name.replace('.', '/')}.pxd" for pair in cimports for name in (pair[0], ".".join(pair))]
    return [pxd for pxd in dict.fromkeys(named) if pxd.exists()]


def declarations_used_by(source):
    """The staged .pxd files that a staged source reaches. Cython misses those of `from package cimport module`."""
    found = [source, source.with_suffix(".pxd")]
    for path in found:
        found += [pxd for pxd in cimported_by(path) if pxd not in found]
    return [path for path in found if path.exists()]


if __name__ == "__main__":
    stage()
