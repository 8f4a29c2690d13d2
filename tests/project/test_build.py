"""What the build works out from the declarations."""

import importlib
from pathlib import Path

import pytest

pytestmark = [pytest.mark.once, pytest.mark.checkout]
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


def completed(source, is_sealed=False, **texts):
    """The .pxd named `leaf`, among the others."""
    declarations = importlib.import_module("declarations")
    modules = {f"package.{name}": declarations.Declarations(f"package.{name}", text) for name, text in texts.items()}
    modules["package.leaf"].take_source(source, modules)
    return declarations.complete(modules["package.leaf"], modules, is_sealed).splitlines()


def test_a_renamed_cimport_is_followed(tmp_path, monkeypatch):
    staging = importlib.import_module("staging")
    monkeypatch.chdir(tmp_path)
    folder = staging.STAGE / "shapeshift"
    folder.mkdir(parents=True)
    (folder / "user.pxd").write_text("from shapeshift cimport (\n    base as renamed,\n)\n")
    (folder / "base.pxd").write_text("")
    assert folder / "base.pxd" in staging.declarations_used_by(folder / "user.py")


def test_an_override_is_declared_as_its_base_declares_it():
    bases = (
        "from libc.stdint cimport int64_t\n"
        "cdef class Root:\n"
        "    @cython.locals(at=int)\n"
        "    cpdef int64_t read(self, Root other,\n"
        "                       count) except -1\n"
        "# cdef class Base:\n"
        "    cdef write(self)\n"
        "cdef class Base(Root):\n    pass\n"
    )
    source = "class Leaf(Base):\n    def read(self): ...\n    def write(self): ...\n    def _own(self): ...\n"
    leaf = "from package cimport bases\ncdef class Leaf(\n    bases.Base\n):\n    cdef int _own(self)\n"
    assert completed(source, bases=bases, leaf=leaf, other="cdef class Base:\n    cdef int write(self)\n") == [
        "cimport cython",
        "from package.bases cimport Root as Root",
        "from libc.stdint cimport int64_t as int64_t",
        *leaf.splitlines()[:4],
        "    cpdef int64_t read(self, Root other,",
        "                       count) except -1",
        "    cdef write(self)",
        "    @cython.final",
        "    cdef int _own(self)",
    ]


def test_a_name_that_an_override_needs_for_another_type_is_refused():
    bases = "from package.one cimport Table\ncdef class Base:\n    cdef read(self, Table table)\n"
    leaf = "from package.bases cimport Base\nfrom package.two cimport Table\ncdef class Leaf(Base):\n    pass\n"
    with pytest.raises(ValueError, match="needs the name Table"):
        completed("class Leaf(Base):\n    def read(self): ...\n", bases=bases, leaf=leaf)


def test_only_what_is_used_of_a_declaration_is_cimported():
    source = "from package import called, named, other\ndef own(x: other.Table):\n    called.count(other.helper)\n"
    others = {"called": "cdef int count(x)\n", "named": "cdef class Table:\n    pass\n"}
    lines = completed(source, leaf="cdef own(named.Table x)\n", other="cdef class Table:\n    pass\n", **others)
    assert lines[1:-1] == ["from package cimport called as called", "from package cimport named as named"]


def test_annotations_type_locals_and_private_methods():
    source = (
        "_NONE = object()\n"
        "class Leaf:\n"
        "    def read(self):\n"
        "        return self._count(sorted([], key=self._key), None)\n"
        "    def _key(self, item: str) -> str: ...\n"
        "    def _count(self, items: list[Any], other: Leaf | None) -> int:\n"
        "        at: int = 0\n"
        "        found: Any = None\n"
    )
    assert completed(source, True, leaf="cdef class Leaf:\n    cdef read(self)\n")[1:] == [
        "cdef class Leaf:",
        "    @cython.locals(at=Py_ssize_t)",
        "    @cython.final",
        "    cdef Py_ssize_t _count(self, list items, Leaf other) except? -1",
        "    @cython.final",
        "    cdef read(self)",
        "cdef object _NONE",
    ]
