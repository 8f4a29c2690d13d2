"""Finding a format by name or by extension."""

import subprocess
import sys
from pathlib import Path

import pytest

from shapeshift import known_formats
from shapeshift.json import JsonSerializer
from shapeshift.known_formats import UnknownFormatError, by_extension, by_name
from shapeshift.msgpack import MsgPackSerializer

PACKAGES = sorted(path.parent.name for path in (Path(__file__).parents[1] / "formats").glob("*/__init__.py"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a distribution that has only entry points."""

    def add(distribution, *points):
        folder = tmp_path / distribution / f"{distribution}-1.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text(f"Name: {distribution}\nVersion: 1\n")
        (folder / "entry_points.txt").write_text("\n".join(["[shapeshift.formats]", *points]))
        monkeypatch.syspath_prepend(folder.parent)

    return add


@pytest.mark.parametrize("name", PACKAGES)
def test_every_built_in_format(name):
    assert name in known_formats.names()
    assert by_name(name).format_name == name
    assert by_name(name.upper()) is by_extension(f"data.{name}") is by_name(name)


@pytest.mark.parametrize("path", [".json", "a.ndjson", "A.JSONL", "a.json.gz", Path("v1.2") / "a.b.json"])
def test_extensions(path):
    assert by_extension(path) is JsonSerializer


@pytest.mark.parametrize("path", ["json", "a.gz", "a.json/b", "a.", ""])
def test_an_unknown_extension(path):
    with pytest.raises(UnknownFormatError, match="belongs to no format; the formats are json, msgpack"):
        by_extension(path)


def test_an_unknown_name():
    with pytest.raises(UnknownFormatError, match="no format is named 'authoring'; the formats are json, msgpack"):
        by_name("authoring")


def test_an_outside_format(install):
    target = "shapeshift.msgpack:MsgPackSerializer"
    install("outside", f"Packed = {target}", f".pk = {target}", f"json = {target}", f".jsonl = {target}")
    assert known_formats.names() == ["json", "msgpack", "ubjson", "cbor", "taml", "yaml", "toml", "packed"]
    assert by_name("packed") is by_extension("a.packed") is by_extension("a.pk") is MsgPackSerializer
    assert by_name("json") is by_extension("a.jsonl") is JsonSerializer


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("absent_module:Serializer", "cannot be loaded from absent_module:Serializer: No module named"),
        ("shapeshift.json:Absent", "cannot be loaded"),
        ("shapeshift.json:serialize", "is not a Serializer class"),
    ],
)
def test_a_broken_entry_point_harms_only_itself(install, target, message):
    install("outside", f"broken = {target}", "sound = shapeshift.json:JsonSerializer")
    with pytest.raises(UnknownFormatError, match=message):
        by_name("broken")
    assert by_name("sound") is JsonSerializer


def test_two_claims_to_one_name(install):
    install("first", "same = shapeshift.json:JsonSerializer")
    install("second", "same = shapeshift.msgpack:MsgPackSerializer")
    with pytest.raises(UnknownFormatError, match="uninstall all but one"):
        by_name("same")


def test_a_built_in_look_up_loads_nothing_else():
    code = "import sys; from shapeshift import known_formats as k; k.by_extension('a.msgpack'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "shapeshift.msgpack" in loaded
    assert {"importlib.metadata", "shapeshift.json"}.isdisjoint(loaded)
