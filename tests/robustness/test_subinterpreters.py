"""The extensions load into one interpreter of a process, and the others run the sources."""

import subprocess
import sys

import pytest

MODULE = "_interpreters" if sys.version_info >= (3, 13) else "_xxsubinterpreters"
pytest.importorskip(MODULE)

USE = """
import dataclasses, datetime, importlib, shapeshift
Row = dataclasses.make_dataclass("Row", [("day", datetime.date), ("sizes", list[int])])
row = Row(datetime.date(2024, 3, 1), [1, 2])
for name in ("json", "msgpack", "cbor", "ubjson", "taml"):
    module = importlib.import_module("shapeshift." + name)
    assert module.deserialize(module.serialize(row), Row) == row
print(shapeshift.COMPILED, flush=True)
"""
PROGRAM = f"""
import {MODULE} as interpreters

def main():
    exec({USE!r}, {{}})

def sub():
    interpreter = interpreters.create()
    failure = interpreters.run_string(interpreter, {USE!r})
    assert failure is None, failure
    interpreters.destroy(interpreter)
"""


@pytest.mark.parametrize("order", ["main(); sub(); main()", "sub(); sub(); main()"])
def test_every_interpreter_works(order):
    if order.startswith("sub") and sys.version_info[:2] == (3, 12):
        pytest.skip("CPython 3.12 itself aborts if datetime is imported again after a sub-interpreter has had it")
    done = subprocess.run([sys.executable, "-c", PROGRAM + order], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    modes = done.stdout.split()
    assert len(modes) == 3
    assert modes[1] == "False"
