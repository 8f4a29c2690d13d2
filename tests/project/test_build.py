"""What the build works out from the declarations."""

import runpy
from pathlib import Path

import pytest

pytestmark = [pytest.mark.once, pytest.mark.checkout]
ROOT = Path(__file__).parents[2]


def test_a_renamed_cimport_is_followed(tmp_path, monkeypatch):
    setup = runpy.run_path(str(ROOT / "staging.py"))
    monkeypatch.chdir(tmp_path)
    folder = setup["STAGE"] / "shapeshift"
    folder.mkdir(parents=True)
    (folder / "user.pxd").write_text("from shapeshift cimport base as renamed\n")
    (folder / "base.pxd").write_text("")
    assert folder / "base.pxd" in setup["declarations_used_by"](folder / "user.py")


def test_an_override_is_declared_as_its_base_declares_it():
    complete = runpy.run_path(str(ROOT / "staging.py"))["complete_declarations"]
    declared = (
        "from libc.stdint cimport int64_t\n"
        "cdef class Root:\n    cpdef int64_t read(self) except -1\n    cdef write(self)\n"
        "cdef class Base(Root):\n    pass\n"
    )
    source = "class Leaf(Base):\n    def read(self): ...\n    def _own(self): ...\n"
    assert complete("cdef class Leaf(bases.Base):\n    cdef int _own(self)\n", source, declared).splitlines() == [
        "cimport cython",
        "from libc.stdint cimport int64_t",
        "cdef class Leaf(bases.Base):",
        "    @cython.final",
        "    cdef int _own(self)",
        "    cpdef int64_t read(self) except -1",
    ]
