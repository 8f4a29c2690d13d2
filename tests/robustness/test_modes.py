"""The compiled mode and the pure-Python mode give the same bytes, values and errors."""

import os
import pickle
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from shapeshift import COMPILED, Limits, References
from tests.combinations.generator import draws, draws_with, examples
from tests.combinations.recipes import Draw, Node
from tests.strategies import binary_values, damaged, json_values
from tests.support import FORMATS, REFERRING_FORMATS

pytestmark = [pytest.mark.once, pytest.mark.skipif(not COMPILED, reason="compares the two modes, so it needs both")]
small_limits = st.builds(Limits, max_depth=st.integers(1, 4), max_string_length=st.integers(2, 9))
thorough = settings(max_examples=4 * settings.default.max_examples)


@pytest.fixture(scope="module")
def agree():
    with ExitStack() as stack:
        workers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-m", "tests.mode_worker"],
                    cwd=Path(__file__).parents[2],
                    env=os.environ | {"SHAPESHIFT_PURE": pure, "PYTHONHASHSEED": "0"},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                )
            )
            for pure in ("0", "1")
        ]
        assert [pickle.load(worker.stdout) for worker in workers] == [True, False]

        def ask(*question):
            for worker in workers:
                pickle.dump(question, worker.stdin)
                worker.stdin.flush()
            compiled, pure = (pickle.load(worker.stdout) for worker in workers)
            assert isinstance(compiled, dict), compiled
            assert compiled == pure

        yield ask


def undeclared(name, **options):
    """A draw of the type Any, for values and documents from elsewhere."""
    recipe = ("Any", ("none",))
    return Draw(0, name, "whole", options, None, recipe, Node(recipe, [Node(("none",), None)]))


def is_whole_document(draw):
    return draw.call == "whole" and draw.format in FORMATS


untyped = st.builds(undeclared, st.sampled_from(list(FORMATS)), limits=st.just(Limits()) | small_limits)


@examples(4)
@given(draws)
def test_each_call_of_a_draw(agree, draw):
    agree(draw)


@examples(3)
@given(untyped | draws_with(is_whole_document), json_values, binary_values | json_values, st.data())
def test_any_input_and_any_value_against_any_type(agree, draw, to_read, to_write, data):
    agree(draw, [data.draw(damaged(FORMATS[draw.format]().serialize(to_read)))], [to_write])


@given(st.sampled_from(list(REFERRING_FORMATS)), st.sampled_from(References), json_values)
def test_cycles_of_plain_data(agree, name, references, value):
    cycle = [value, {"again": value}]
    cycle[1]["back"] = cycle
    document = FORMATS[name](references=References.ALLOW_CYCLES).serialize(cycle)
    agree(undeclared(name, references=references, limits=Limits(max_depth=50)), [document], [cycle])


@thorough
@given(json_values, damaged(b"a\n\t1\n\tno\nb\n\titem\n\t\tc\t...\n\t\t\tx\nd\t~\n"))
def test_a_format_that_is_a_tree(agree, value, document):
    agree(undeclared("taml"), [document], [{"a": value}])
