"""The vector kernels agree with the scalar ones, on this processor and under emulation on the other."""

import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.once,
    pytest.mark.checkout,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's compilers and emulators"),
]
HEADERS = Path(__file__).parents[2] / "_core/primitives/c"


def digests(folder, processor, *flags):
    native = processor == platform.machine()
    compiler, emulator = (["cc"], []) if native else ([f"{processor}-linux-gnu-gcc", "-static"], [f"qemu-{processor}"])
    for tool in (compiler[0], *emulator):
        if not shutil.which(tool):
            pytest.skip(f"needs {tool}")
    (folder / "powers_of_ten.h").write_text(runpy.run_path(str(HEADERS / "powers_of_ten.py"))["header"]())
    source, program = Path(__file__).parents[1] / "kernels" / "agree.c", folder / "agree"
    subprocess.run(
        [*compiler, "-std=c99", "-O2", *flags, "-I", HEADERS, "-I", folder, source, "-o", program], check=True
    )
    return subprocess.run([*emulator, program], check=True, capture_output=True, text=True).stdout.splitlines()


@pytest.fixture(scope="module")
def scalar(tmp_path_factory):
    found = digests(tmp_path_factory.mktemp("scalar"), platform.machine(), "-DSS_SCALAR")
    assert found[0] == "vector 0"
    assert len(found) == 4
    return found


@pytest.mark.parametrize("processor", ["aarch64", "x86_64"])
def test_both_forms_give_the_same_results(scalar, processor, tmp_path):
    assert digests(tmp_path, processor) == ["vector 1", *scalar[1:]]
    if processor != platform.machine():
        assert digests(tmp_path, processor, "-DSS_SCALAR") == scalar


@pytest.mark.parametrize("compiler", ["cc", "musl-gcc"])
def test_the_floor_of_each_kind_of_stack(compiler, tmp_path):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    source, program = Path(__file__).parents[1] / "kernels" / "stack.c", tmp_path / "stack"
    subprocess.run([compiler, "-O1", "-pthread", "-I", HEADERS, source, "-o", program], check=True)
    printed = subprocess.run(["sh", "-c", f"ulimit -s 4096; {program}"], check=True, capture_output=True, text=True)
    kibibytes = {name: int(size) for name, size in map(str.split, printed.stdout.splitlines())}
    assert 150 < kibibytes["thread"] == kibibytes["child-of-thread"] < 256
    assert min(kibibytes["main"], kibibytes["child-of-main"]) > 2048
