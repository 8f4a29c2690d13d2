"""`.ndjson` and `.jsonl` as a list of records."""

from dataclasses import dataclass
from typing import Annotated

import pytest

from shapeshift import Constraint, DecoderError, Exclude, References, read_file, write_file
from tests.support import refused


@dataclass(frozen=True)
class Row:
    id: int
    note: str = ""


ROWS = [Row(1), Row(2, "b")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.ndjson"


def test_a_record_on_each_line(path):
    write_file(path, iter(ROWS), indent=2)
    assert path.read_text() == '{"id":1,"note":""}\n{"id":2,"note":"b"}\n'
    assert read_file(path, list[Row]) == ROWS and read_file(path, frozenset[Row]) == set(ROWS)
    assert read_file(path, str, "$[1].note") == "b" and read_file(path)[0] == {"id": 1, "note": ""}
    with refused("$[2]", "a list of 2 records"):
        read_file(path, path="$[2].id")
    with refused("$[0].id", "expected str"):
        read_file(path, list[dict[str, str]])


@pytest.mark.parametrize("name", ["a.jsonl", "a.NDJSON.gz"])
@pytest.mark.parametrize("references", [References.OFF, References.ALLOW_CYCLES])
@pytest.mark.parametrize("value", [[], [[]], [[1]], [[1], [2, 3]]])
def test_rows_that_are_lists(tmp_path, name, references, value):
    write_file(tmp_path / name, value, references=references)
    assert read_file(tmp_path / name, references=references) == value
    assert read_file(tmp_path / name, list[list[int]], references=references) == value


@pytest.mark.parametrize(
    ("text", "declared", "expected"),
    [
        ("[1,2]", list[int], [1, 2]),
        ("[1,2]\n", list[int], [1, 2]),
        ("[1,2]", list[list[int]], [[1, 2]]),
        ("[]", list[list[int]], []),
        ("[]\n", list[list[int]], [[]]),
        ("[1,2]", object, [1, 2]),
        ("[1,2]\r\n", object, [[1, 2]]),
        ("\ufeff1\r\n\r\n2", list[int], [1, 2]),
    ],
)
def test_a_file_of_one_array(path, text, declared, expected):
    path.write_bytes(text.encode())
    assert read_file(path, declared) == expected


def test_a_value_that_is_no_collection(path):
    with pytest.raises(TypeError, match="holds a list of records"):
        write_file(path, {"id": 1})
    write_file(path, ROWS[0], Row)
    assert path.read_text().endswith("}\n") and read_file(path, Row) == ROWS[0]


def test_marks_on_the_list(path):
    write_file(path, ROWS, Annotated[list[Row], Exclude("note")])
    assert path.read_text() == '{"id":1}\n{"id":2}\n'
    for call in (lambda short: read_file(path, short), lambda short: write_file(path, ROWS, short)):
        with refused("$", "at most 1"):
            call(Annotated[list[Row], Constraint(max_length=1)])


def test_a_torn_last_line_is_an_error_with_a_path_too(path):
    path.write_text('{"id":1}\n{"id"')
    with pytest.raises(DecoderError):
        read_file(path, path="$[0]")


@pytest.mark.parametrize("where", ["$", "$[0]"])
def test_a_torn_line_is_blamed_and_not_the_next(path, where):
    path.write_text('{"id":1}\n{"id":\n{"id":3}\n')
    with pytest.raises(DecoderError) as caught:
        read_file(path, path=where)
    assert caught.value.line == 2


def test_an_optional_list(path):
    write_file(path, ROWS, list[Row] | None)
    assert path.read_text().count("\n") == 2 and read_file(path, list[Row] | None) == ROWS
