"""With `on_error`, a line is the unit. Python's json judges each line."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, strategies as st

from shapeshift import DecoderError
from shapeshift.json import JsonSerializer

VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=5,
)


def documents_in(line):
    found, rest = [], line.strip(" \r")
    while rest:
        value, end = json.JSONDecoder().raw_decode(rest)
        found, rest = [*found, value], rest[end:].lstrip(" \r")
    return found


@st.composite
def lines(draw):
    text = json.dumps([draw(VALUES)])
    cut = draw(st.integers(2, len(text)))
    return draw(
        st.sampled_from([text, text, text + text, text[:cut], text + text[:cut], "404 not found", "\0" * 6, ""])
    )


def read(source):
    bad = []
    return list(JsonSerializer().iter_documents(source, on_error=lambda e, line: bad.append((e.line, line)))), bad


@given(st.lists(lines(), max_size=8), st.sampled_from(["\n", "\r\n"]), st.booleans(), st.integers(1, 40))
def test_the_records_are_exactly_the_good_lines(texts, ending, is_ended, size):
    good, bad = [], []
    for number, text in enumerate(texts, 1):
        try:
            good += documents_in(text)
        except ValueError:
            bad.append((number, text.encode()))
    data = (ending.join(texts) + ending * is_ended).encode()
    assert read(data) == read(data[at : at + size] for at in range(0, len(data), size)) == (good, bad)


@pytest.mark.parametrize("size", [1, 2, 3, 100])
def test_a_lone_bracket_opens_one_record(size):
    data = b'{\n  "a": [\n    1\n  ]\n}\n[\n  1,\n  x\n]\n{\n2\n[\n]'
    found = read(data[at : at + size] for at in range(0, len(data), size))
    assert found == ([{"a": [1]}, 2, []], [(8, b"[\n  1,\n  x\n]"), (10, b"{")])


def test_a_files_name_is_no_bad_record():
    with pytest.raises(DecoderError, match=r"pass pathlib\.Path"):
        read("events.ndjson")


def run(*arguments, text='{"a":1}\n{"a":\n{"a":3}\n'):
    return subprocess.run([sys.executable, "-m", "shapeshift", *arguments], input=text, capture_output=True, text=True)


def test_the_command_blames_a_torn_line():
    done = run("get", "-", "$.a")
    assert (done.returncode, done.stdout) == (1, "1\n") and "line 2" in done.stderr
    assert "line 7" in run("infer", text='{"a":1}\n' * 6 + '{"a":1,"a":2}\n').stderr


@pytest.mark.parametrize(
    ("arguments", "output"),
    [(("get", "-", "$.a"), "1\n3\n"), (("convert",), '{"a":1}\n{"a":3}\n'), (("infer",), "a: int")],
)
def test_the_command_skips_bad_lines(arguments, output):
    done = run(*arguments, "--skip-bad")
    assert done.returncode == 0 and output in done.stdout and "skipped 1 bad line" in done.stderr


@pytest.mark.parametrize(("path", "expected"), [(None, [{"a": 1}, {"a": 3}]), ("$.a", [1, 3])])
def test_dask_goes_on_past_a_torn_line(tmp_path, path, expected):
    from shapeshift.dask import read_documents

    (tmp_path / "a.ndjson").write_text('{"a":1}\n{"a":\n{"a":3}\n')
    bad = []
    bag = read_documents(tmp_path / "a.ndjson", path=path, on_error=lambda _, line: bad.append(line))
    assert (bag.compute(scheduler="sync"), bad) == (expected, [b'{"a":'])
