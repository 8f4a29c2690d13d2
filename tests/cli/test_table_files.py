"""`convert`, to and from Parquet and Arrow IPC."""

import datetime as dt
import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

import shapeshift
from tests.cli.test_commands import run  # noqa: F401

pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
RECORDS = [
    {"Order Id": 1, "class": "a", "at": "2024-01-01T10:00:00", "tags": ["x"], "any": 1, "to": {"zipCode": 2**70}},
    {"Order Id": 2, "class": None, "at": "2024-01-02T10:00:00", "tags": [], "any": "1", "to": None},
]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.fixture
def command(run):  # noqa: F811
    Path("in.ndjson").write_text(LINES)
    return run


@pytest.mark.parametrize("table", ["t.parquet", "t.arrow", "t.arrows", "t.parquet.gz"])
@pytest.mark.parametrize("back", ["back.ndjson", "back.json", "back.msgpack --wrap"])
def test_there_and_back_with_the_files_own_keys(command, table, back):
    command(f"convert in.ndjson {table}")
    command(f"convert {table} {back}")
    assert shapeshift.read_file(back.split()[0]) == RECORDS


def test_the_columns_are_typed_and_another_table_has_the_same(command):
    Path("list.json").write_text(json.dumps(RECORDS, indent=1))
    command("convert list.json t.arrow")
    command("convert t.arrow t.parquet")
    row = parquet.read_table("t.parquet").to_pylist()[0]
    assert (row["at"], row["to"]) == (dt.datetime(2024, 1, 1, 10), {"zipCode": Decimal(2**70)})


def test_a_declared_type_a_path_and_bad_lines(command):
    command("convert in.json t.parquet --split $.rows --type tests.cli.test_commands:Row")
    assert parquet.read_table("t.parquet").to_pydict() == {"row_id": [1, 2]}
    command("convert in.json t.parquet --split $.rows")
    assert parquet.read_table("t.parquet").column_names == ["row_id", "tags"]
    Path("torn.ndjson").write_text('{"a": 1}\n{"a": \n{"a": 3}\n')
    command("convert torn.ndjson t.parquet", fails="torn.ndjson")
    assert parquet.read_table("t.parquet").column_names == ["row_id", "tags"]
    assert "skipped 1 bad line" in command("convert torn.ndjson t.parquet --skip-bad")
    assert parquet.read_table("t.parquet").to_pydict() == {"a": [1, 3]}


def test_mistakes_get_one_line(command):
    Path("bad.parquet").write_text("no table")
    Path("empty.ndjson").write_text("")
    command("convert bad.parquet out.json", fails="bad.parquet: ")
    command("convert empty.ndjson t.parquet", fails="pass --type")
    command("convert in.json out.yaml --type tests.cli.test_commands:Row", fails="--type is for")
    assert not Path("out.json").exists()


@pytest.mark.once
def test_through_pipes():
    def convert(data, *words):
        line = [sys.executable, "-m", "shapeshift", "convert", *words]
        return subprocess.run(line, input=data, capture_output=True, check=True).stdout

    back = convert(convert(LINES.encode(), "--to", "parquet"), "--from", "parquet")
    assert list(map(json.loads, back.splitlines())) == RECORDS


@pytest.mark.parametrize("records", [[[1, 2], [4, 5]], [[1, "a"], [2, "b"]], [{"at": [0.5, 2.5], "id": 2**64}] * 3])
def test_rows_and_huge_integers_go_back_as_they_came(command, records):
    Path("rows.json").write_text(text := json.dumps(records, separators=",:"))
    command("convert rows.json t.parquet")
    command("convert t.parquet back.json")
    assert Path("back.json").read_text().strip() == text
