"""Builds the one extension, which holds every compiled module. SHAPESHIFT_PURE=1 builds none, for a pure wheel.

`python setup.py stage` only lays the sources out under build/stage, as they are installed. Cython needs that
shape to resolve a cimport, and mypy needs it to resolve an import.
"""

import ast
import os
import re
import runpy
import shlex
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Command, Extension, setup
from setuptools.command.build_ext import build_ext

PURE = os.environ.get("SHAPESHIFT_PURE") == "1"
STAGE = Path("build/stage")
INCLUDE = STAGE / "shapeshift/_core/primitives/c"
ROOTS = {"shapeshift": Path("shapeshift"), "shapeshift._core": Path("_core")} | {
    f"shapeshift.{init.parent.name}": init.parent for init in sorted(Path("formats").glob("*/__init__.py"))
}
# Modules of integer constants. Each gets a generated .pxd, so that compiled code sees literals.
CONSTANTS = ("tokens.py", "markers.py")
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
}


def sources():
    """Each source file, by its path once installed."""
    return {
        Path(*package.split("."), path.relative_to(root)): path
        for package, root in ROOTS.items()
        for path in sorted(root.rglob("*"))
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".h", ".typed")
    }


def compiled():
    """Each compiled module's name and staged source. Outside shapeshift/, a module is compiled if it has a .pxd."""
    found = {}
    for installed, path in sources().items():
        if path.suffix in (".py", ".pyx") and path.with_suffix(".pxd").exists() and path.parts[0] != "shapeshift":
            # A .pyx is sorted after its twin, and so takes its place.
            found[".".join(installed.with_suffix("").parts)] = STAGE / installed
    return found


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
    files[INCLUDE / "powers_of_ten.h"] = runpy.run_path("_core/primitives/c/powers_of_ten.py")["header"]().encode()
    files[INCLUDE / "modules.h"] = "".join(
        f'SS_MODULE("{name}", {init_function(name)})\n' for name in compiled()
    ).encode()
    for stale in [path for path in STAGE.rglob("*") if path.is_file() and path not in files]:
        stale.unlink()
    for path, content in files.items():
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def declarations_used_by(source):
    """The staged .pxd files that a staged source reaches. Cython misses those of `from package cimport module`."""
    found = [source, source.with_suffix(".pxd")]
    for path in found:
        text = path.read_text() if path.exists() else ""
        for package, names in re.findall(r"^from (shapeshift\S*) cimport (.*)", text, re.MULTILINE):
            folder = STAGE.joinpath(*package.split("."))
            reached = [folder.with_suffix(".pxd"), *(folder / f"{name}.pxd" for name in re.findall(r"\w+", names))]
            found += [pxd for pxd in reached if pxd.exists() and pxd not in found]
    return [path for path in found if path.exists()]


class Stage(Command):
    """Lays the sources out as they are installed."""

    user_options = []  # noqa: RUF012

    def initialize_options(self):
        pass

    def finalize_options(self):
        pass

    def run(self):
        stage()


class BuildLibrary(build_ext):
    """Translates the staged sources, compiles those that have changed, and links them. Any failure fails the build."""

    def build_extension(self, library):
        from Cython.Build import cythonize

        stage()
        for source in compiled().values():
            if any(path.stat().st_mtime > source.stat().st_mtime for path in declarations_used_by(source)):
                source.touch()
        translated = cythonize(
            [Extension(name, [source.as_posix()]) for name, source in compiled().items()],
            include_path=[str(STAGE)],
            build_dir="build/c",
            compiler_directives=DIRECTIVES,
            nthreads=os.cpu_count() if sys.platform == "linux" else 0,
            quiet=True,
        )
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            library.extra_objects = list(pool.map(self.object_of, translated))
        library.include_dirs, library.extra_compile_args = [str(INCLUDE)], self.flags()
        # Linking is quick, and the objects may be those of other flags than last time.
        self.force = True
        super().build_extension(library)

    def object_of(self, module):
        folder = f"build/objects/{zlib.crc32(repr((self.flags(), sys.version)).encode()):x}"
        (found,) = self.compiler.object_filenames(module.sources, output_dir=folder)
        changed = max(
            os.path.getmtime(path) for path in (*module.sources, *INCLUDE.glob("*.h")) if Path(path).name != "modules.h"
        )
        if not os.path.exists(found) or os.path.getmtime(found) < changed:
            macros = [(f"PyInit_{module.name.rpartition('.')[2]}", init_function(module.name))]
            macros += [("CYTHON_NO_PYINIT_EXPORT", "1"), ("CYTHON_CLINE_IN_TRACEBACK", "0")]
            self.compiler.compile(module.sources, folder, macros, [str(INCLUDE)], extra_postargs=self.flags())
        return found

    def flags(self):
        """The last flag wins, so the user's own are given again."""
        own = shlex.split(os.environ.get("CFLAGS", ""))
        if self.compiler.compiler_type == "msvc":
            return own
        flags = ["-O2", "-g0", "-fno-strict-aliasing", "-fvisibility=hidden"]
        flags += ["-fno-plt"] if sys.platform == "linux" else []
        # The grammar is written as many small methods, and is only fast if those marked inline really are.
        return flags + ([] if "-O0" in own else ["-DCYTHON_INLINE=inline __attribute__((always_inline))"]) + own


if __name__ == "__main__":
    setup(
        packages=sorted({".".join(path.parent.parts) for path in sources() if path.name == "__init__.py"}),
        package_dir={package: root.as_posix() for package, root in ROOTS.items()},
        package_data={"shapeshift": ["py.typed"], "": ["*.pyi"]},
        include_package_data=False,
        ext_modules=[] if PURE else [Extension("shapeshift._core.library", ["_core/primitives/c/library.c"])],
        cmdclass={"build_ext": BuildLibrary, "stage": Stage},
    )
