"""The check of CPython's private layouts, and the public fallbacks that are used when it fails."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import shapeshift

ROOT = Path(__file__).parents[2]
pytestmark = [
    pytest.mark.once,
    pytest.mark.checkout,
    pytest.mark.skipif(not shapeshift.COMPILED or sys.platform != "linux", reason="needs Linux and a compiler"),
]
private = pytest.mark.skipif(
    bool(sysconfig.get_config_var("Py_GIL_DISABLED")) or sys.version_info >= (3, 15),
    reason="this interpreter always takes the fallbacks",
)


def layouts_hold(folder, *changes):
    """What the check finds, in a library whose headers have been made wrong about this interpreter."""
    headers = shutil.copytree(ROOT / "_core/primitives/c", folder / "c")
    (headers / "modules.h").touch()
    (headers / "powers_of_ten.h").touch()
    (headers / "contract.h").write_text('#define SS_CONTRACT ""\n')
    text = (headers / "cpython.h").read_text()
    assert not changes or any(old in text for old, _ in changes)
    for old, new in changes:
        text = text.replace(old, new)
    (headers / "cpython.h").write_text(text)
    include = sysconfig.get_path("include")
    subprocess.run(
        [
            "cc",
            "-shared",
            "-fPIC",
            "-DSS_IN_LIBRARY",
            "-I",
            include,
            headers / "library.c",
            "-o",
            folder / "library.so",
        ],
        check=True,
    )
    program = "import library; print(library.layouts_hold)"
    return subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True).strip() == "True"


@private
def test_this_interpreter_passes(tmp_path):
    assert layouts_hold(tmp_path)


@private
@pytest.mark.parametrize(
    "changes",
    [
        [("    Py_ssize_t references;", "    Py_ssize_t references, lock;")],
        [("    char indices[];", "    void *added;\n    char indices[];")],
        [("PyObject *key, *value;", "PyObject *value, *key;")],
        [("SS_GENERAL_KEYS, SS_TEXT_KEYS, SS_SHARED_KEYS", "SS_TEXT_KEYS, SS_GENERAL_KEYS, SS_SHARED_KEYS")],
        [("digits[1] << 30", "digits[1] << 15")],
        [("(PyASCIIObject *)text + 1", "(PyCompactUnicodeObject *)text + 1")],
        [("values - 3 - turn", "values - 4 + turn"), ("->capacity) + turn", "->capacity) + 1 - turn")],
    ],
    ids=["keys header", "keys size", "entries", "kinds of keys", "digits", "strings", "order of attributes"],
)
def test_a_different_layout_is_noticed(tmp_path, changes):
    assert not layouts_hold(tmp_path, *changes)


def test_the_fallbacks_do_the_same_work():
    environment = os.environ | {"SHAPESHIFT_PUBLIC_API": "1"}
    program = "import shapeshift._core.library as library; assert not library.layouts_hold"
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
    tests = [
        f"tests/{name}.py"
        for name in (
            "mapping/kinds/test_data_classes",
            "mapping/kinds/test_plain_classes",
            "formats/test_golden",
            "formats/test_json",
        )
    ]
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *tests]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]
