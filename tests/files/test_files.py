"""Files by name."""

import bz2
import gzip
import io
import lzma
import os
import stat
import sys
import threading
from dataclasses import dataclass

import pytest

from shapeshift import DecoderError, Limits, SerializationError, known_formats, read_file, write_file
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs permissions, links or pipes")


@dataclass
class Row:
    id: int


@pytest.mark.parametrize("extension", ["json", "MsgPack", "cbor", "ubj", "taml", "YML", "yaml", "toml"])
@pytest.mark.parametrize("compression", ["", ".GZ", ".bz2", ".xz", ".zst"])
def test_the_extension_gives_the_format_and_the_compression(tmp_path, extension, compression):
    if compression == ".zst" and sys.version_info < (3, 14):
        pytest.importorskip("backports.zstd")
    path = tmp_path / f"row.{extension}{compression}"
    write_file(str(path), Row(1))
    assert read_file(path, Row) == Row(1) and os.listdir(tmp_path) == [path.name]
    unpack = {"": bytes, ".GZ": gzip.decompress, ".bz2": bz2.decompress, ".xz": lzma.decompress}.get(compression)
    if unpack is not None:
        assert unpack(path.read_bytes()) == known_formats.by_extension(path)().serialize(Row(1))


def test_options_open_files_and_other_extensions(tmp_path):
    write_file(path := tmp_path / "row.json", Row(1), Row, indent=1, naming="pascal")
    assert path.read_text() == '{\n "Id": 1\n}'
    with open(path, "rb") as file:
        assert read_file(file, int, "$.Id") == 1
    s = MsgPackSerializer()
    s.write_file(file := io.BytesIO(), Row(1))
    s.write_file(tmp_path / "row.save.gz", Row(1))
    assert s.read_file(io.BytesIO(file.getvalue()), Row) == s.read_file(tmp_path / "row.save.gz", Row) == Row(1)
    with pytest.raises(ValueError, match="belongs to no format"):
        write_file(tmp_path / "row.save", Row(1))


def failing_rows():
    yield Row(1)
    raise KeyboardInterrupt


def test_a_failure_leaves_the_target_as_it_was(tmp_path):
    (path := tmp_path / "rows.json").write_bytes(b"old")
    with pytest.raises(SerializationError, match=r"rows.json: \$.id: expected int"):
        write_file(path, Row("x"))
    with pytest.raises(KeyboardInterrupt):
        JsonSerializer().write_sequence(path, failing_rows())
    with pytest.raises(FileNotFoundError, match="absent"):
        write_file(tmp_path / "absent" / "row.json", 1)
    assert path.read_bytes() == b"old" and os.listdir(tmp_path) == ["rows.json"]


@posix_only
def test_permissions_and_links_stay(tmp_path):
    (target := tmp_path / "target").write_bytes(b"old")
    target.chmod(0o640)
    (link := tmp_path / "link.json").symlink_to(target)
    write_file(link, 1)
    assert link.is_symlink() and target.read_bytes() == b"1" and stat.S_IMODE(target.stat().st_mode) == 0o640


@posix_only
def test_a_pipe_is_written_straight(tmp_path):
    os.mkfifo(path := tmp_path / "pipe.json")
    (writer := threading.Thread(target=write_file, args=(path, Row(1)))).start()
    assert read_file(path, Row) == Row(1)
    writer.join()
    assert stat.S_ISFIFO(path.stat().st_mode)


def test_the_decompressed_size_is_bounded_in_both_directions(tmp_path):
    path, limits = tmp_path / "text.json.gz", Limits(max_decompressed_size=1000)
    write_file(path, "x" * 998, limits=limits)
    with pytest.raises(SerializationError, match="max_decompressed_size=1000"):
        write_file(path, "x" * 999, limits=limits)
    assert read_file(path, limits=limits) == "x" * 998
    write_file(path, "x" * 999)
    with pytest.raises(SerializationError, match=r"text.json.gz: .*max_decompressed_size=1000"):
        read_file(path, limits=limits)


@pytest.mark.parametrize("compression", [".gz", ".bz2", ".xz"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:12] + bytes(9) + data[21:], lambda _: b"[1]"]
)
def test_damaged_data_names_the_file(tmp_path, compression, damage):
    write_file(path := tmp_path / f"rows.json{compression}", list(range(100)))
    path.write_bytes(damage(path.read_bytes()))
    for read in (read_file, lambda path: list(JsonSerializer().iter_sequence(path))):
        with pytest.raises(DecoderError, match=f"rows.json{compression}: invalid"):
            read(path)


@pytest.mark.parametrize("name", ["rows", "rows.gz"])
def test_the_streaming_calls_take_a_path(s, tmp_path, name):
    path, rows = tmp_path / name, [Row(number) for number in range(3)]
    assert s.write_sequence(path, iter(rows)) == 3
    assert list(s.iter_sequence(path, Row)) == rows and s.deserialize_fragment(path, "$[2].id") == 2
    s.write_documents(path, [Row(1), None, Row(2)])
    faults = []
    assert list(s.iter_documents(path, Row, on_error=lambda error, _: faults.append(error.file))) == [Row(1), Row(2)]
    assert faults == [str(path)]
    with pytest.raises(FileNotFoundError):
        s.iter_documents(tmp_path / "absent")
