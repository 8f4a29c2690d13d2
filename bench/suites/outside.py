"""A format that is compiled outside the package: bencode, from the docs"""

import importlib
import random
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bench import timing
from bench.report import require, table
from shapeshift.msgpack import MsgPackSerializer


@dataclass
class File:
    length: int
    path: list[str]


@dataclass
class Torrent:
    announce: str
    name: str
    created: int
    piece_length: int
    pieces: bytes
    files: list[File]


def torrent(chance, number):
    files = [File(chance.randrange(10**9), ["disc", f"track {part}.flac"]) for part in range(chance.randint(1, 8))]
    return Torrent("https://example.org/announce", f"album {number}", 1_700_000_000, 2**18, chance.randbytes(80), files)


def build(folder):
    source = shutil.copytree(Path(__file__).parents[2] / "docs/bencode", Path(folder, "bencode"))
    subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], cwd=source, check=True)
    sys.path.insert(0, str(source))
    return importlib.import_module("bencode_format").BencodeSerializer()


def run(options):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        serializers = {"bencode": build(folder), "msgpack": MsgPackSerializer()}
    chance = random.Random(9)
    torrents = [torrent(chance, number) for number in range(2000)]
    cases = {
        "dataclasses": (list[Torrent], torrents),
        "`list[int]`": (list[int], [chance.randrange(10**6) for _ in range(50_000)]),
        "untyped": (Any, serializers["msgpack"].to_plain(torrents)),
    }
    cases["untyped, where MessagePack sorts keys too"] = cases["untyped"]
    rows = []
    for name, (declared, value) in cases.items():
        serializers["msgpack"] = MsgPackSerializer(sort_keys="sorts" in name)
        writes = {key: partial(s.serialize, value, declared) for key, s in serializers.items()}
        reads = {key: partial(s.deserialize, writes[key](), declared) for key, s in serializers.items()}
        require(all(read() == value for read in reads.values()), name)
        rows.append([name, timing.ratio(reads, options.seconds), timing.ratio(writes, options.seconds)])
    table("Our MessagePack's time over bencode's", ["Work", "Read", "Write"], rows)
