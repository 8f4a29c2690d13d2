"""The compiled mode and the pure-Python mode give the same bytes, values and errors."""

import os
import pickle
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapeshift import COMPILED, Limits, References
from tests import mode_worker
from tests.strategies import binary_values, build, damaged, json_values, policies, recipes, typed_values
from tests.support import FORMATS, REFERRING_FORMATS

pytestmark = [pytest.mark.once, pytest.mark.skipif(not COMPILED, reason="compares the two modes, so it needs both")]
formats = st.sampled_from(list(FORMATS))
small_limits = st.builds(Limits, max_depth=st.integers(1, 4), max_string_length=st.integers(2, 9))
options = policies | st.fixed_dictionaries({"limits": small_limits})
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
            assert compiled == pure

        yield ask


@thorough
@given(formats, options, typed_values, st.data())
def test_typed_input_whole_or_damaged(agree, name, policy, typed, data):
    recipe, value = typed
    written = FORMATS[name](**{**policy, "limits": Limits()}).serialize(value, build(recipe))
    agree(name, policy, recipe, "read", data.draw(damaged(written)))


@thorough
@given(formats, options, json_values, st.none() | recipes, st.data())
def test_any_input_against_any_type(agree, name, policy, value, recipe, data):
    agree(name, policy, recipe, "read", data.draw(damaged(FORMATS[name]().serialize(value))))


@thorough
@given(formats, options, binary_values | json_values, st.none() | recipes)
def test_any_value_against_any_type(agree, name, policy, value, recipe):
    agree(name, policy, recipe, "write", value)


@thorough
@given(st.sampled_from(list(REFERRING_FORMATS)), st.sampled_from(References), typed_values, st.data())
def test_references(agree, name, references, typed, data):
    recipe, value = ("list", typed[0]), [typed[1], typed[1]]
    policy = {"references": references}
    agree(name, policy, recipe, "read", data.draw(damaged(FORMATS[name](**policy).serialize(value, build(recipe)))))


@given(st.sampled_from(list(REFERRING_FORMATS)), st.sampled_from(References), json_values)
def test_cycles(agree, name, references, value):
    cycle = [value, {"again": value}]
    cycle[1]["back"] = cycle
    agree(name, {"references": references, "limits": Limits(max_depth=50)}, None, "write", cycle)
    agree(
        name,
        {"references": references},
        None,
        "read",
        FORMATS[name](references=References.ALLOW_CYCLES).serialize(cycle),
    )


@thorough
@given(formats, typed_values, st.data())
def test_hooks(agree, name, typed, data):
    recipe, value = typed
    hooks = {"on_serialize": mode_worker.count_sets, "on_deserialize": mode_worker.negate_integers}
    agree(name, hooks, recipe, "read", data.draw(damaged(FORMATS[name]().serialize(value, build(recipe)))))


@thorough
@given(formats, options, typed_values, st.sampled_from(list(mode_worker.STREAMS)), st.integers(1, 40), st.data())
def test_streams(agree, name, policy, typed, call, size, data):
    recipe, value = typed
    written = FORMATS[name](**{**policy, "limits": Limits()}).serialize([value] * 3, list[build(recipe)])
    whole = data.draw(damaged(written))
    agree(name, policy, recipe, call, [whole[start : start + size] for start in range(0, len(whole), size)])


@thorough
@given(json_values, st.none() | recipes, st.data())
def test_a_format_that_is_a_tree(agree, value, recipe, data):
    agree("taml", {}, recipe, "write", {"a": value})
    agree("taml", {}, recipe, "read", data.draw(damaged(b"a\n\t1\n\tno\nb\n\titem\n\t\tc\t...\n\t\t\tx\nd\t~\n")))
