"""Builds the one extension, which holds every compiled module. SHAPESHIFT_PURE=1 builds none, for a pure wheel."""

import os
import shlex
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# A build front end does not put this folder on the path.
sys.path.insert(0, str(Path(__file__).parent))
from staging import (
    INCLUDE,
    ROOTS,
    STAGE,
    compiled,
    declarations_used_by,
    export_contract,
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
}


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
        export_contract(contract := self.contract_folder(library))
        library.include_dirs, library.extra_compile_args = [str(INCLUDE), str(contract)], self.flags()
        # Linking is quick, and the objects may be those of other flags than last time.
        self.force = True
        super().build_extension(library)

    def copy_extensions_to_source(self):
        super().copy_extensions_to_source()
        export_contract(self.contract_folder(*self.extensions))

    def contract_folder(self, library):
        return Path(self.get_ext_fullpath(library.name)).with_name("include")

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
        own = ["-DSS_IN_LIBRARY", *shlex.split(os.environ.get("CFLAGS", ""))]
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
        cmdclass={"build_ext": BuildLibrary},
    )
