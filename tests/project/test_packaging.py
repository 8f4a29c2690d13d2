"""The package as users get it: built from the sdist, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.project.test_docs import BLOCK

pytestmark = [pytest.mark.once, pytest.mark.checkout]
ROOT = Path(__file__).parents[2]


def run(*arguments, cwd, check=True, **environment):
    # The rest of the suite runs optimized code, and building it twice would take minutes.
    environment = os.environ | {"CFLAGS": "-O0", "SHAPESHIFT_PURE": "0", "PYTHONUTF8": "1"} | environment
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert not check or done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    """The sdist, unpacked."""
    folder = tmp_path_factory.mktemp("sdist")
    shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    run("-m", "build", "--no-isolation", "--sdist", "--outdir", folder, cwd=folder / "source")
    shutil.unpack_archive(next(folder.glob("*.tar.gz")), folder, "gztar", filter="data")
    return next(path for path in folder.glob("shapeshift-*") if path.is_dir())


def install(sdist, folder, **environment):
    shutil.rmtree(sdist / "build", ignore_errors=True)
    run("-m", "build", "--no-isolation", "--wheel", "--outdir", folder, cwd=sdist, **environment)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return wheel.name, folder / "site"


@pytest.fixture(scope="module")
def installed(sdist, tmp_path_factory):
    return install(sdist, tmp_path_factory.mktemp("wheel"))[1]


def demo(site, cwd=None, **environment):
    # -S leaves out site-packages, so nothing but the wheel and the standard library can be imported.
    return run("-S", ROOT / "docs/demo.py", cwd=cwd or site.parent, PYTHONPATH=str(site), **environment).stdout


def test_the_wheel_runs_in_both_modes_with_no_dependency(installed):
    compiled, pure = demo(installed), demo(installed, SHAPESHIFT_PURE="1")
    assert "compiled" in compiled
    assert pure == compiled.replace("compiled", "pure Python")


def test_a_pure_wheel(sdist, tmp_path):
    name, site = install(sdist, tmp_path, SHAPESHIFT_PURE="1")
    assert name.endswith("py3-none-any.whl")
    assert "pure Python" in demo(site)


def test_a_failed_compile_fails_the_build(sdist, tmp_path):
    broken = shutil.copytree(sdist, tmp_path / "broken", ignore=shutil.ignore_patterns("build"))
    (broken / "_core/primitives/c/platform.h").write_text("#error broken on purpose\n")
    assert run("-m", "build", "--no-isolation", "--wheel", cwd=broken, check=False).returncode != 0


def test_the_checkout_does_not_silently_shadow_an_installed_copy(installed):
    done = run("-S", "-c", "import shapeshift", cwd=ROOT, check=False, PYTHONPATH=str(installed))
    assert "pip install -e ." in done.stderr


def test_results_have_their_declared_type(installed, tmp_path):
    (tmp_path / "user.py").write_text(
        "from dataclasses import dataclass\n"
        "from typing import Any, assert_type\n"
        "from shapeshift import UNSET, Unset, from_plain, json\n"
        "from shapeshift.msgpack import MsgPackSerializer\n"
        "@dataclass\n"
        "class Order:\n"
        "    id: int\n"
        "assert_type(json.deserialize(b'', Order), Order)\n"
        "assert_type(MsgPackSerializer().deserialize(b'', list[Order]), list[Order])\n"
        "assert_type(json.deserialize(b''), Any)\n"
        "assert_type(json.serialize(Order(1)), bytes)\n"
        "assert_type(json.deserialize(b'', Order | None), Order | None)\n"
        "assert_type(from_plain({}, dict[str, Order | int]), dict[str, Order | int])\n"
        "assert_type(next(MsgPackSerializer().iter_documents(b'', Order | None)), Order | None)\n"
        "def narrowed(name: str | Unset) -> str:\n"
        "    return '' if name is UNSET else name\n"
        # With --strict, a comment that ignores nothing is an error.
        "json.JsonSerializer(naming='Camel')  # type: ignore[arg-type]\n"
        "MsgPackSerializer(sortkeys=True)  # type: ignore[call-arg]\n"
    )
    run("-m", "mypy", "--strict", "user.py", cwd=tmp_path, PYTHONPATH=str(installed))


def test_an_outside_format_in_plain_python_works_against_the_wheel(installed, tmp_path):
    # The format is the guide's. Its last blocks run the conformance kit, so loading it does too.
    (tmp_path / "tally_format.py").write_text("\n".join(BLOCK.findall((ROOT / "docs/authoring.md").read_text("utf-8"))))
    distribution = tmp_path / "tally_format-1.dist-info"
    distribution.mkdir()
    (distribution / "METADATA").write_text("Name: tally-format\nVersion: 1\n")
    (distribution / "entry_points.txt").write_text("[shapeshift.formats]\ntally = tally_format:TallySerializer\n")
    program = (
        "import sys, shapeshift\n"
        "from shapeshift import known_formats\n"
        "tally = known_formats.by_extension('orders.tally')()\n"
        "back = tally.deserialize(tally.serialize({1: (2.5,)}), dict[int, tuple[float]])\n"
        "report = sys.modules['tally_format'].report\n"
        "print(shapeshift.COMPILED, known_formats.names()[-1], report.is_conformant, back)\n"
    )
    done = run("-S", "-c", program, cwd=tmp_path, PYTHONPATH=os.pathsep.join([str(installed), str(tmp_path)]))
    assert done.stdout == "True tally True {1: (2.5,)}\n"


def build_bencode(site, folder):
    """Installs the docs' package in a folder, compiled against the wheel. Gives the PYTHONPATH that has both."""
    source = shutil.copytree(ROOT / "docs/bencode", folder / "source", ignore=shutil.ignore_patterns("build"))
    # With -S, the checkout's own shapeshift is out of sight. The build tools are found by their folder.
    tools = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    run("-S", "-m", "build", "--no-isolation", "--wheel", "--outdir", folder, cwd=source, PYTHONPATH=tools)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        archive.extractall(folder / "site")
    return os.pathsep.join([str(site), str(folder / "site")])


@pytest.fixture(scope="module")
def bencode(installed, tmp_path_factory):
    return build_bencode(installed, tmp_path_factory.mktemp("bencode"))


@pytest.mark.parametrize("pure", ["0", "1"])
def test_a_compiled_outside_format_passes_the_kit(bencode, tmp_path, pure):
    shutil.copy(ROOT / "docs/bencode/check.py", tmp_path)
    program = "import bencode_format as b, runpy; print(b.grammar.__name__); runpy.run_path('check.py', {}, '__main__')"
    report = run("-S", "-c", program, cwd=tmp_path, PYTHONPATH=bencode, SHAPESHIFT_PURE=pure).stdout
    assert report.startswith("bencode_format.grammar" if pure == "1" else "bencode_format.compiled")
    assert " 0 failed" in report


def test_the_command_finds_it_by_its_entry_point(bencode, tmp_path):
    (tmp_path / "in.json").write_text('{"info": {"name": "é", "length": 12}, "announce": ["a"]}', "utf-8")
    run("-S", "-m", "shapeshift", "convert", "in.json", "out.torrent", cwd=tmp_path, PYTHONPATH=bencode)
    assert (tmp_path / "out.torrent").read_bytes() == "d8:announcel1:ae4:infod6:lengthi12e4:name2:éee".encode()
    found = run("-S", "-m", "shapeshift", "get", "out.torrent", "$.info.*", cwd=tmp_path, PYTHONPATH=bencode)
    assert found.stdout == '12\n"é"\n'


def test_a_format_that_was_built_against_other_declarations_is_refused(installed, tmp_path):
    # A field in a base class moves all that follows it.
    other = shutil.copytree(installed, tmp_path / "other")
    include = other / "shapeshift/_core/include"
    bounds = include / "shapeshift/_core/primitives/bounds.pxd"
    bounds.write_text(bounds.read_text().replace("class Bounds:\n", "class Bounds:\n    cdef Py_ssize_t added\n"))
    (include / "contract.h").write_text('#define SS_CONTRACT "another"\n')
    paths = build_bencode(other, tmp_path).replace(str(other), str(installed))
    refusal = run("-S", "-c", "import bencode_format", cwd=tmp_path, check=False, PYTHONPATH=paths).stderr
    assert "ImportError: this format was compiled against version another of shapeshift's token contract" in refusal


def test_a_compiled_format_is_refused_in_pure_mode(bencode, tmp_path):
    program = "import bencode_format.compiled"
    done = run("-S", "-c", program, cwd=tmp_path, check=False, PYTHONPATH=bencode, SHAPESHIFT_PURE="1")
    assert "ImportError: this format is compiled, and shapeshift is running in pure-Python mode" in done.stderr
