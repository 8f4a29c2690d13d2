"""Jobs that are not one whole document of a known type"""

import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from dataclasses import make_dataclass
from functools import partial

import msgspec

from bench import documents, shapes, timing
from bench.report import require, table
from bench.suites.messages import repeated
from shapeshift.json import JsonSerializer

OURS = JsonSerializer()
FIRST_CALL = """
import time
from dataclasses import dataclass
@dataclass
class Point:
    x: int
    tags: list[str]
started = time.perf_counter()
import {0}.json
assert {0}.json.{1}(b'{{"x":1,"tags":[]}}', type=Point) == Point(1, [])
print(time.perf_counter() - started)
"""


def lines(seconds):
    """Short NDJSON lines, against msgspec's calls for a whole buffer of them."""
    values = next(shape for shape in shapes.SHAPES if shape.declared is shapes.Item).values(5000)
    encode, decode = msgspec.json.Encoder().encode_lines, msgspec.json.Decoder(shapes.Item).decode_lines
    data = encode(values)

    def write():
        OURS.write_documents(file := io.BytesIO(), values, shapes.Item)
        return file.getvalue()

    reads = {"ours": lambda: list(OURS.iter_documents(data, shapes.Item)), "msgspec": partial(decode, data)}
    files = {
        "ours": lambda: list(OURS.iter_documents(io.BytesIO(data), shapes.Item)),
        "msgspec": lambda: decode(io.BytesIO(data).read()),
    }
    require(reads["ours"]() == files["ours"]() == values and write() == data, "the lines")
    writes = {"ours": write, "msgspec": lambda: io.BytesIO().write(encode(values))}
    yield "NDJSON in memory", timing.ratio(reads, seconds), timing.ratio(writes, seconds)
    yield "NDJSON from a file", timing.ratio(files, seconds), None


def webhook(seconds):
    """A few members of an event of 8 kB, most of which is URLs, as code-hosting services send."""
    chance = random.Random(3)

    def record(urls, **members):
        links = {f"{shapes.word(chance)}_url": f"https://example.com/{shapes.word(chance)}/{n}" for n in range(urls)}
        return {"id": shapes.number(chance), "name": shapes.word(chance), **members, **links, "private": False}

    event = {
        "action": "opened",
        "issue": record(8, user=record(12), labels=[record(1), record(1)], body="A line\r\n" * 30),
        "repository": record(45, owner=record(12), size=120, topics=[]),
        "sender": record(12),
    }
    named = make_dataclass("Named", [("id", int), ("name", str)])
    declared = make_dataclass("Event", [("action", str), ("issue", named), ("repository", named), ("sender", named)])
    data = json.dumps(event, separators=(",", ":")).encode()
    calls = {
        "ours": partial(OURS.deserialize, data, declared),
        "msgspec": partial(msgspec.json.Decoder(declared).decode, data),
    }
    require(calls["ours"]() == calls["msgspec"](), "the event")
    yield "a few members of a webhook", timing.ratio(calls, seconds), None


def type_in_call(seconds):
    names = {"data": OURS.serialize([shapes.Item(1, "a", 1.5, True), 2]), "Item": shapes.Item}
    calls = {
        "ours": repeated("read(data, list[Item | int])", read=OURS.deserialize, **names),
        "msgspec": repeated("read(data, type=list[Item | int])", read=msgspec.json.decode, **names),
    }
    yield "the type written in the call", timing.ratio(calls, seconds), None


def first_call(_):
    """In a new process that has imported dataclasses, as a program with classes has."""
    programs = [FIRST_CALL.format("shapeshift", "deserialize"), FIRST_CALL.format("msgspec", "decode")]
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, which the first round leaves here.
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        run_once = partial(subprocess.check_output, env=environment)
        rounds = [[float(run_once([sys.executable, "-c", code])) for code in programs] for _ in range(12)][1:]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    yield "import and first typed call", theirs / ours, None


def skipping(source, seconds):
    """A whole document, as a member that the class lacks."""
    data, declared = b'{"document":%b}' % source, make_dataclass("Nothing", [])
    calls = {
        "ours": partial(OURS.deserialize, data, declared),
        "msgspec": partial(msgspec.json.Decoder(declared).decode, data),
    }
    require(calls["ours"]() == calls["msgspec"](), "nothing")
    return timing.ratio(calls, seconds)


def run(options):
    rows = [row for job in (lines, webhook, type_in_call, first_call) for row in job(options.seconds)]
    sources = documents.load(options.folder)
    rows += [(f"skipping {name}", skipping(source, options.seconds), None) for name, source in sources.items()]
    table("JSON, msgspec's time over ours", ["Job", "Read", "Write"], rows)
