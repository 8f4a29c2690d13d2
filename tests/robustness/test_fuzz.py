"""A short seeded pass of the fuzzer. `make fuzz` is the long one."""

import pytest

from shapeshift import COMPILED, Path
from tests.fuzz.engine import Fuzzer
from tests.fuzz.names import NAMES, open_target


@pytest.mark.parametrize("name", NAMES)
def test_mutated_input(name):
    if name == "tables":
        pytest.importorskip("pyarrow")
    with open_target(name) as target:
        fuzzer = Fuzzer(target, seed=0)
        for _ in range((1500 if COMPILED else 150) // (5 if name == "tables" else 1)):
            try:
                fuzzer.step()
            except Exception as error:
                error.add_note(f"the input was {fuzzer.current!r}")
                raise
    # Compiled, nothing counts the branches of a path's parser, unless the build is the sanitized one.
    assert (COMPILED and name == "path") or set(fuzzer.corpus) - set(target.seeds), "no mutation reached a new branch"


@pytest.mark.skipif(COMPILED, reason="it follows the branches of Python code")
def test_the_fuzzer_finds_a_fault_that_no_seed_shows():
    class Faulty:
        seeds = ((0, b"$.a"),)
        words = (b"[", b"0", b"]", b"[0")

        def check(self, variant, data):
            try:
                assert 0 not in Path(data.decode()).steps
            except ValueError:
                return

        confirm = check

    fuzzer = Fuzzer(Faulty(), seed=0)
    with pytest.raises(AssertionError):
        for _ in range(200_000):
            fuzzer.step()
