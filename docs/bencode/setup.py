"""Compiles grammar.py under the name `compiled`, so that compiled.pxd gives it types and the source stays usable."""

from Cython.Build import cythonize
from setuptools import Extension, setup

from shapeshift.authoring import get_include

extension = Extension("bencode_format.compiled", ["bencode_format/grammar.py"], include_dirs=[get_include()])
setup(
    ext_modules=cythonize(
        [extension],
        include_path=[".", get_include()],
        build_dir="build",
        # The declarations change with the installed shapeshift, and their times may not show it.
        force=True,
        compiler_directives={"annotation_typing": False, "infer_types": True, "freethreading_compatible": True},
    ),
    options={"build_ext": {"force": True}},
)
