"""A compressed file gives its data or an error, and a replaced one keeps what it had."""

import bz2
import lzma
import os
import struct
import subprocess
import sys

import pytest

from shapeshift import DecoderError, SerializationError, read_file, write_file

VALUE = {"rows": [f"row {number}" for number in range(30)]}


def file_named(tmp_path, name):
    if name.endswith("zst") and sys.version_info < (3, 14):
        pytest.importorskip("backports.zstd")
    return tmp_path / name


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_any_cut_or_changed_byte(tmp_path, ending):
    path = file_named(tmp_path, f"a.yaml.{ending}")
    write_file(path, VALUE)
    data = path.read_bytes()
    for at in range(len(data)):
        path.write_bytes(data[:at])
        with pytest.raises(DecoderError):
            read_file(path)
        for mask in (1, 4, 0xFF):
            path.write_bytes(data[:at] + bytes([data[at] ^ mask]) + data[at + 1 :])
            try:
                found = read_file(path)
            except DecoderError:
                continue
            assert found == VALUE


@pytest.mark.parametrize(("ending", "library"), [("bz2", bz2), ("xz", lzma)])
def test_several_streams(tmp_path, ending, library):
    path, streams = tmp_path / f"a.ndjson.{ending}", [library.compress(b"%d\n" % number) for number in range(3)]
    path.write_bytes((b"\0" * 4 * (ending == "xz")).join(streams))
    assert read_file(path) == [0, 1, 2]
    for damaged in (b"?" + streams[1][1:], b"\0" + streams[1], streams[1][:-3]):
        path.write_bytes(streams[0] + damaged + streams[2])
        with pytest.raises(DecoderError):
            read_file(path)


def test_zstd_with_no_checksum(tmp_path):
    path = file_named(tmp_path, "a.json.zst")
    zstd = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    path.write_bytes(zstd.compress(b"[1,") + zstd.compress(b"2]"))
    assert read_file(path) == [1, 2]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.json", '{"balance": 12'), ("a.json", '{"balance": 12} {}'), ("a.yaml", "balance: 1\n---\nb: 2")],
)
def test_a_part_comes_only_from_one_whole_document(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises((DecoderError, SerializationError)):
        read_file(tmp_path / name, path="$.balance")


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs Linux")
def test_an_access_list_and_other_attributes_are_kept(tmp_path):
    path = tmp_path / "a.json"
    path.write_text("1")
    # The owner and one other user may read and write. The group may not.
    entries = [(1, 6, -1), (2, 6, 12345), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    wanted = {"system.posix_acl_access": struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *e) for e in entries)}
    wanted["user.origin"] = b"here"
    try:
        for name, value in wanted.items():
            os.setxattr(path, name, value)
    except OSError:
        pytest.skip("this file system has no extended attributes")
    write_file(path, 2)
    assert {name: os.getxattr(path, name) for name in wanted} == wanted


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout")
def test_standard_output_that_is_a_file(tmp_path):
    log = tmp_path / "log"
    log.write_text("before ")
    code = "from shapeshift.json import JsonSerializer as S; S().write_file('/dev/stdout', [1]); print(' after')"
    with log.open("a") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, check=True)
    assert log.read_text() == "before [1] after\n"


@pytest.mark.parametrize("name", ["a.geojson", "a.ipynb"])
def test_other_names_of_json(tmp_path, name):
    (tmp_path / name).write_text('{"a": 1}')
    assert read_file(tmp_path / name) == {"a": 1}


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_no_records(tmp_path, ending):
    path = file_named(tmp_path, f"a.ndjson.{ending}")
    write_file(path, [])
    assert read_file(path) == []
