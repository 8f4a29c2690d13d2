import datetime as dt
import gzip
import json
import os
import signal
import subprocess
import sys
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import pytest

from shapeshift import known_formats, msgpack
from shapeshift.cli import main
from shapeshift.json import JsonSerializer
from shapeshift.streams import copying
from tests.support import FORMATS

DOCUMENT = {"rows": [{"row_id": 1, "tags": ["é", "x"]}, {"row_id": 2, "tags": ["y"]}], "ratio": 0.5, "none": None}
CAMEL = JsonSerializer(naming="camel")


@dataclass
class Row:
    row_id: int


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that has in.json, and gives what it printed. `fails` is part of its one-line cause."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("in.json").write_text(json.dumps(DOCUMENT))

    def command(line, fails=None, lines=1):
        status = main(line.split())
        printed = capsys.readouterr()
        assert (status, printed.err.count("\n")) == (1, lines) if fails else status == 0, printed.err
        assert (fails or "") in printed.err
        return printed.out + printed.err

    return command


@pytest.mark.parametrize("largest_piece", [0, 30, 1 << 20])
@pytest.mark.parametrize("name", [*FORMATS, "json.gz"])
def test_convert_there_and_back_in_pieces_of_any_size(run, monkeypatch, name, largest_piece):
    monkeypatch.setattr(copying, "LARGEST_PIECE", largest_piece)
    document = DOCUMENT | {"empty": [[], {}]}
    Path("in.json").write_text(json.dumps(document))
    run(f"convert in.json out.{name}")
    if name in FORMATS:
        assert Path(f"out.{name}").read_bytes().rstrip(b"\n") == FORMATS[name]().serialize(document)
    assert run(f"convert out.{name} --indent 2") == json.dumps(document, indent=2, ensure_ascii=False) + "\n"


@pytest.mark.parametrize("largest_piece", [0, 1 << 20])
def test_convert_through_a_format_that_is_read_whole(run, monkeypatch, largest_piece):
    monkeypatch.setattr(copying, "LARGEST_PIECE", largest_piece)
    Path("in.json").write_text('{"server": {"port": 80, "hosts": ["a", "b"]}, "version": 1.10}')
    run("convert in.json out.taml")
    assert run("convert out.taml") == '{"server":{"port":80,"hosts":["a","b"]},"version":1.10}\n'
    assert run("get out.taml $.server.hosts[1]") == '"b"\n'


def test_a_large_document_is_converted_in_little_memory(run):
    Path("in.json").write_text(json.dumps({"a": {"rows": ["x" * 10_000] * 3000}}))
    run("get in.json $.a.rows[0]")
    tracemalloc.start()
    try:
        run("convert in.json out.msgpack")
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()
    assert msgpack.deserialize(Path("out.msgpack").read_bytes()) == json.loads(Path("in.json").read_text())


def test_documents_are_split_and_wrapped(run):
    run("convert in.json rows.ndjson --split $.rows")
    assert list(map(json.loads, Path("rows.ndjson").read_text("utf-8").splitlines())) == DOCUMENT["rows"]
    run("convert rows.ndjson rows.json", fails="--wrap")
    run("convert rows.ndjson rows.msgpack --wrap")
    assert msgpack.deserialize(Path("rows.msgpack").read_bytes()) == DOCUMENT["rows"]


def test_digits_survive(run):
    Path("in.json").write_text("[1.10,0.12345678901234567890123,18446744073709551617]")
    assert run("convert in.json") == Path("in.json").read_text() + "\n"
    run("convert in.json out.msgpack")
    assert run("convert out.msgpack") == "[1.1,0.12345678901234567890123,18446744073709551617]\n"


@pytest.mark.parametrize("largest_piece", [0, 1 << 20])
@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (float("nan"), "$.a[1]: JSON has no nan; pass --allow-nan"),
        (msgpack.ExtType(5, b"x"), "$.a[1]: only msgpack can hold"),
        ({1: 0, "1": 0}, "two keys are written as the same text"),
        ({(1, 2): 0}, "cannot have a vector for a key"),
    ],
)
def test_what_cannot_be_kept_fails_and_leaves_the_old_output(run, monkeypatch, largest_piece, value, cause):
    monkeypatch.setattr(copying, "LARGEST_PIECE", largest_piece)
    Path("in.msgpack").write_bytes(msgpack.serialize({"a": [0, value]}))
    Path("out.json").write_text("old")
    run("convert in.msgpack out.json", fails=cause)
    assert Path("out.json").read_text() == "old"
    assert sorted(os.listdir()) == ["in.json", "in.msgpack", "out.json"]


def test_values_that_become_text_are_reported(run):
    Path("in.msgpack").write_bytes(msgpack.serialize({1: b"\xff", "at": dt.datetime(2024, 1, 1, tzinfo=dt.UTC)}))
    assert run("convert in.msgpack").splitlines() == [
        '{"1":"/w==","at":"2024-01-01T00:00:00Z"}',
        "shapeshift: 3 binary values, dates or keys were written as text",
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs permissions and symbolic links")
def test_a_file_is_replaced_in_place_with_its_permissions(run):
    os.chmod("in.json", 0o600)
    os.symlink("in.json", "link.json")
    run("convert link.json link.json --indent 1")
    assert (os.path.islink("link.json"), os.stat("in.json").st_mode & 0o777) == (True, 0o600)
    assert Path("in.json").read_text("utf-8") == json.dumps(DOCUMENT, indent=1, ensure_ascii=False) + "\n"


def test_get(run):
    assert run("get in.json $.rows[1]") == '{"row_id":2,"tags":["y"]}\n'
    run("get in.json $.rows[5].x", fails="in.json: $.rows[5]: no element 5 in a vector of 2")


@pytest.mark.parametrize("name", [*FORMATS, "yaml"])
def test_get_takes_wildcards_and_every_document(run, name):
    run(f"convert in.json in.{name}")
    assert run(f"get in.{name} $.rows[*].tags[*]") == '"é"\n"x"\n"y"\n'
    assert run(f"get in.{name} $.rows[*].row_id --wrap") == "[1,2]\n"
    assert run(f"get in.{name} $.rows[*].absent") == ""
    run(f"get in.{name} $.absent[*]", fails="$.absent")
    if name != "json":
        known_formats.by_name(name)().write_documents(Path(f"all.{name}"), [{"a": [1, 2]}, {"b": 0}, {"a": [3]}])
        assert run(f"get all.{name} $.a[*]") == "1\n2\n3\nshapeshift: 1 of 3 documents lack the path\n"


def test_get_gives_a_value_for_each_line(run):
    Path("in.ndjson").write_bytes(b'\xef\xbb\xbf{"a": 1}\r\n\r\n{"a": [2]}\r\n')
    assert run("get in.ndjson $.a") == "1\n[2]\n"
    run("get in.ndjson $.a -o out.json", fails="--wrap")


def test_validate_reports_each_bad_record_with_its_line(run):
    Path("in.ndjson").write_text('{"row_id": 1}\n{"row_id": "2"}\n\n{"row_id": \n{"row_id": 4}\n{}\n')
    *faults, count = run(f"validate in.ndjson {__name__}:Row", fails="invalid", lines=4).splitlines()
    assert [fault.split(":")[2] for fault in faults] == ["2", "4", "6"]
    assert count == "shapeshift: 3 invalid documents, and 2 valid"
    run(f"validate in.ndjson {__name__}:Row --max-errors 1", fails="3 invalid documents, of which 1", lines=2)

    Path("in.json").write_text('{"rows": [\n{"row_id": 1},\n{"row_id": null},\n[]\n]}')
    faults = run(f"validate in.json {__name__}:Row --each $.rows[*]", fails="2 invalid elements", lines=3).splitlines()
    assert faults[0].startswith("shapeshift: in.json:3: $.rows[1].row_id: expected int")


def test_validate_and_schema(run):
    assert run(f"validate in.json {__name__}:Row --each $.rows") == "2 valid elements\n"
    run(f"validate in.json {__name__}:Row", fails='missing required member "row_id" of Row')
    run(
        f"validate in.json {__name__}:Row --each $.rows --naming camel",
        fails='$.rows[0]: missing required member "rowId"',
        lines=3,
    )
    assert json.loads(run(f"schema {__name__}:Row --serializer {__name__}:CAMEL")) == CAMEL.json_schema(Row)
    Path("local_models.py").write_text("Numbers = list[int]")
    assert json.loads(run("schema local_models:Numbers"))["items"] == {"type": "integer"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("convert missing.json", "missing.json: No such file"),
        ("convert in.json nowhere/out.json", "nowhere/out.json: No such file"),
        ("convert in.json out.txt", "name one with --to"),
        ("convert in.json --to xml", "xml"),
        ("convert in.json out.ndjson --indent 2", "--indent"),
        ("convert broken.json", "broken.json:1:4: JSON has no trailing commas; pass --allow-trailing-commas"),
        ("convert empty.json", "no document"),
        ("convert cut.json.gz", "cut.json.gz: invalid gzip data: Compressed file ended"),
        ("validate empty.json builtins:int", "no document"),
        ("validate in.json Row", "expected module:name"),
        ("validate in.json no_such_module:Row", "cannot load"),
        ("schema builtins:range", "no built-in mapping"),
    ],
)
def test_a_failure_has_a_one_line_cause(run, line, cause):
    Path("broken.json").write_text("[1,]")
    Path("empty.json").touch()
    Path("cut.json.gz").write_bytes(gzip.compress(b"[1, 2, 3]")[:-10])
    run(line, fails=cause)


def shapeshift(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "shapeshift", *words], check=True, stdout=subprocess.PIPE, **options
    ).stdout


def test_it_works_in_pipes():
    packed = shapeshift("convert", "--to", "msgpack", input=b'{"a": 1}\r\n[2]')
    assert list(known_formats.by_name("msgpack")().iter_documents(packed)) == [{"a": 1}, [2]]
    assert shapeshift("get", "-", "$.a", "--from", "msgpack", input=packed) == b"1\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_progress_is_shown_on_a_terminal(tmp_path):
    (tmp_path / "in.json").write_text("[1]")
    screen, terminal = os.openpty()
    try:
        assert shapeshift("convert", tmp_path / "in.json", stderr=terminal) == b"[1]\n"
        assert b"(100%)" in os.read(screen, 1000)
    finally:
        os.close(screen)
        os.close(terminal)


ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"


@pytest.mark.parametrize(("extension", "module"), [("gz", "gzip"), ("bz2", "bz2"), ("XZ", "lzma"), ("zst", ZSTD)])
def test_the_extension_gives_the_compression(run, extension, module):
    library, path = pytest.importorskip(module), Path(f"out.ndjson.{extension}")
    run(f"convert in.json {path} --to json")
    assert json.loads(library.decompress(path.read_bytes())) == DOCUMENT
    assert json.loads(run(f"convert {path}")) == DOCUMENT
    path.write_bytes(path.read_bytes()[:12] + b"\xff" * 200)
    run(f"convert {path}", fails=f"{path}:")


def test_a_compression_that_cannot_be_written_is_refused(run, monkeypatch):
    monkeypatch.setitem(sys.modules, ZSTD, None)
    run("convert in.json out.ndjson.zst --to json", fails="pip install backports.zstd")
    run("convert in.json out.json.lz4 --to json", fails="lz4 compression is not supported")
    assert os.listdir() == ["in.json"]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_nothing_behind(tmp_path, name):
    number = getattr(signal, name)
    # The suite itself may run under nohup.
    code = f"import signal, shapeshift.cli; signal.signal({number:d}, signal.SIG_DFL); shapeshift.cli.main()"
    command = [sys.executable, "-c", code, "convert", "-", tmp_path / "out.ndjson"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        # More than a pipe holds, so the command is writing by the time that this returns.
        process.stdin.write(b'"%s"\n' % (b"x" * 1000) * 2000)
        process.stdin.flush()
        assert os.listdir(tmp_path)
        process.send_signal(number)
        assert process.wait(60) == -number
    assert not os.listdir(tmp_path)
