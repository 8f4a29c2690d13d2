"""What an incremental build knows to translate again."""

import runpy
from pathlib import Path

import pytest

pytestmark = [pytest.mark.once, pytest.mark.checkout]
ROOT = Path(__file__).parents[2]


def test_a_renamed_cimport_is_followed(tmp_path, monkeypatch):
    pytest.importorskip("setuptools")
    setup = runpy.run_path(str(ROOT / "setup.py"))
    monkeypatch.chdir(tmp_path)
    folder = setup["STAGE"] / "shapeshift"
    folder.mkdir(parents=True)
    (folder / "user.pxd").write_text("from shapeshift cimport base as renamed\n")
    (folder / "base.pxd").write_text("")
    assert folder / "base.pxd" in setup["declarations_used_by"](folder / "user.py")
