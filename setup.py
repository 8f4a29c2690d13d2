"""Builds the one extension, which holds every compiled module. SHAPESHIFT_PURE=1 builds none, for a pure wheel."""

import functools
import gc
import os
import shlex
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# A build front end does not put this folder on the path.
sys.path.insert(0, str(Path(__file__).parent))
from generated_c import with_attributes, without_unused_imports
from staging import (
    INCLUDE,
    ROOTS,
    STAGE,
    UTILITIES,
    compiled,
    declarations_used_by,
    export_contract,
    has_declarations,
    init_function,
    sources,
    stage,
)

PURE = os.environ.get("SHAPESHIFT_PURE") == "1"
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "auto_pickle": False,
    "freethreading_compatible": True,
    # A module whose functions a program may inspect turns this on for itself.
    "binding": False,
    "emit_code_comments": False,
    "optimize.unpack_method_calls": False,
}
# These passes take a seventh of GCC's time, and gain nothing on the code that Cython writes.
GCC_FLAGS = [f"-fno-{name}" for name in ("schedule-insns", "gcse", "ipa-cp", "partial-inlining")]
# These only serve messages about code that a person wrote, and take a tenth.
GCC_FLAGS += ["-ftrack-macro-expansion=0", "-Wno-misleading-indentation", "--param=ggc-min-heapsize=500000"]
# And these gain nothing where there are no loops of C.
GCC_FLAGS_FOR_SIZE = [f"-fno-{name}" for name in ("schedule-insns2", "tree-pre", "tree-vrp", "tree-pta", "ipa-modref")]
# Remembering that a method is not overridden takes room, and pays only for the bases of YAML's and TOML's coders.
OVERRIDDEN_IN_PYTHON = ("wire.tree_encoder", "wire.encoder")
OWN_FLAGS = shlex.split(os.environ.get("CFLAGS", ""))
STRIP = "-s" if sys.platform == "linux" else "-Wl,-x"
# With -g in CFLAGS, compiled functions keep their symbols, their unwind tables and their lines in tracebacks.
DEBUGS = any(flag.startswith("-g") and flag != "-g0" for flag in OWN_FLAGS)


def folder_for(flags):
    return f"build/objects/{zlib.crc32(repr((flags, sys.version)).encode()):x}"


class BuildLibrary(build_ext):
    """Translates the staged sources, compiles those that have changed, and links them. Any failure fails the build."""

    def build_extension(self, library):
        from Cython.Build import cythonize

        # With the usual threshold, Cython spends two fifths of its time collecting garbage.
        gc.set_threshold(2_000_000)
        stage()
        for source in compiled().values():
            if any(path.stat().st_mtime > source.stat().st_mtime for path in declarations_used_by(source)):
                source.touch()
        translated = cythonize(
            [Extension(name, [source.as_posix()]) for name, source in compiled().items()] + [Extension(UTILITIES, [])],
            shared_utility_qualified_name=UTILITIES,
            shared_utility_features_disabled=["MemoryView"],
            include_path=[str(STAGE)],
            build_dir="build/c",
            compiler_directives=DIRECTIVES,
            nthreads=os.cpu_count() if sys.platform == "linux" else 0,
            quiet=True,
        )
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.preludes = dict(zip((False, True), pool.map(self.prelude, (False, True)), strict=True))
            library.extra_objects = list(pool.map(self.object_of, translated))
        export_contract(contract := self.contract_folder(library))
        library.include_dirs, library.extra_compile_args = [str(INCLUDE), str(contract)], self.flags(False)
        library.extra_link_args = [] if DEBUGS or self.compiler.compiler_type == "msvc" else [STRIP]
        # Linking is quick, and the objects may be those of other flags than last time.
        self.force = True
        super().build_extension(library)

    def copy_extensions_to_source(self):
        super().copy_extensions_to_source()
        export_contract(self.contract_folder(*self.extensions))

    def contract_folder(self, library):
        return Path(self.get_ext_fullpath(library.name)).with_name("include")

    def prelude(self, for_speed):
        """The flags that have GCC load the largest headers ready parsed, which takes a third of the time."""
        if not self.is_gcc:
            return []
        flags = self.flags(for_speed)
        header = Path(folder_for(flags), "prelude.h")
        header.parent.mkdir(parents=True, exist_ok=True)
        header.write_text('#define PY_SSIZE_T_CLEAN\n#include <Python.h>\n#include "scan.h"\n')
        folders = [f"-I{folder}" for folder in (INCLUDE, *self.compiler.include_dirs)]
        self.spawn([*self.compiler.compiler_so, *folders, *flags, "-c", str(header), "-o", f"{header}.gch"])
        return ["-include", str(header)]

    def object_of(self, module):
        (generated,) = map(Path, module.sources)
        for_speed = has_declarations(module.name)
        flags = self.flags(for_speed)
        folder = folder_for(flags)
        marked = generated.with_suffix(".marked.c")
        (found,) = self.compiler.object_filenames([str(marked)], output_dir=folder)
        changed = max(path.stat().st_mtime for path in (generated, *INCLUDE.glob("*.h")) if path.name != "modules.h")
        if not os.path.exists(found) or os.path.getmtime(found) < changed:
            code = without_unused_imports(generated.read_text("utf-8"))
            marked.write_text(with_attributes(code, module.name, DEBUGS), "utf-8")
            macros = [(f"PyInit_{module.name.rpartition('.')[2]}", init_function(module.name))]
            macros += [("CYTHON_NO_PYINIT_EXPORT", "1"), ("CYTHON_CLINE_IN_TRACEBACK", "0")]
            macros += [] if module.name.endswith(OVERRIDDEN_IN_PYTHON) else [("CYTHON_USE_DICT_VERSIONS", "0")]
            flags += self.preludes[for_speed]
            self.compiler.compile([str(marked)], folder, macros, [str(INCLUDE)], extra_postargs=flags)
        return found

    def flags(self, for_speed):
        """The last flag wins, so the user's own are given again."""
        own = ["-DSS_IN_LIBRARY", *OWN_FLAGS]
        if self.compiler.compiler_type == "msvc":
            return ["-DSS_MARKED_INLINE=__inline", "-DSS_COLD=", *own]
        flags = ["-O2" if for_speed else "-Os", "-g0", "-fno-strict-aliasing", "-fvisibility=hidden"]
        # What generated_c.py takes out leaves these behind.
        flags += ["-Wno-unused-function", "-Wno-unused-variable", "-Wno-unused-label"]
        if self.is_gcc:
            flags += GCC_FLAGS if for_speed else GCC_FLAGS + GCC_FLAGS_FOR_SIZE
        flags += (
            ["-fno-asynchronous-unwind-tables", "-fno-unwind-tables"] if sys.platform == "linux" and not DEBUGS else []
        )
        forced = "" if "-O0" in own else " __attribute__((always_inline))"
        return [*flags, f"-DSS_MARKED_INLINE=inline{forced}", "-DSS_COLD=__attribute__((cold))", *own]

    @functools.cached_property
    def is_gcc(self):
        command = [self.compiler.compiler_so[0], "--version"]
        return "Free Software Foundation" in subprocess.run(command, capture_output=True, text=True).stdout


if __name__ == "__main__":
    setup(
        packages=sorted({".".join(path.parent.parts) for path in sources() if path.name == "__init__.py"}),
        package_dir={package: root.as_posix() for package, root in ROOTS.items()},
        package_data={"shapeshift": ["py.typed"], "": ["*.pyi"]},
        include_package_data=False,
        ext_modules=[] if PURE else [Extension("shapeshift._core.library", ["_core/primitives/c/library.c"])],
        cmdclass={"build_ext": BuildLibrary},
    )
