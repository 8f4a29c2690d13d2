"""One field of a document, and streamed elements"""

import io
import json
import statistics
from functools import partial
from typing import Any

import ijson
import msgpack
import msgspec
import orjson

import shapeshift.json
import shapeshift.msgpack
from bench import documents, timing
from bench.report import require, table
from shapeshift import Path

FORMATS = {
    "json": (shapeshift.json.JsonSerializer(), msgspec.json),
    "msgpack": (shapeshift.msgpack.MsgPackSerializer(), msgspec.msgpack),
}


def last_field(format_name, source, seconds):
    """The document is wrapped, and a field put after it, so that nearly all of the work is skipping."""
    ours, theirs = FORMATS[format_name]
    data = b'{"document":%b,"last":7}' % source
    data = data if format_name == "json" else msgpack.packb(json.loads(data))
    calls = {
        "ours": partial(ours.deserialize_fragment, data, "$.last", int),
        "msgspec": partial(theirs.Decoder(msgspec.defstruct("Last", [("last", int)])).decode, data),
    }
    require(calls["ours"]() == calls["msgspec"]().last == 7, "the last field")
    times = timing.race(calls, seconds)
    return times["msgspec"] / times["ours"]


def heaviest_vector(value, steps=()):
    """The size and the steps of the vector with the most bytes, among those of at least ten elements."""
    if isinstance(value, list) and len(value) >= 10:
        return len(json.dumps(value)), steps
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return max((heaviest_vector(item, (*steps, key)) for key, item in children), default=(0, ()), key=lambda f: f[0])


def elements(source, seconds, steps=None):
    steps = heaviest_vector(json.loads(source))[1] if steps is None else steps
    prefix = ".".join("item" if isinstance(step, int) else step for step in (*steps, 0))
    calls = {
        "ours": lambda: FORMATS["json"][0].iter_sequence(io.BytesIO(source), Any, path=Path(steps)),
        "ijson": lambda: ijson.get_backend("yajl2_c").items(io.BytesIO(source), prefix, use_float=True),
    }
    require(list(calls["ours"]()) == list(calls["ijson"]()), "the streamed elements")
    times = timing.race({name: lambda call=call: sum(1 for _ in call()) for name, call in calls.items()}, seconds)
    return times["ijson"] / times["ours"]


def large_elements(source, seconds):
    """Six elements, each of which is the document over and over, up to a megabyte."""
    element = b"[%b]" % b",".join([source] * max(1, round(2**20 / len(source))))
    return elements(b"[%b]" % b",".join([element] * 6), seconds, ())


def logs(seconds):
    """Lines that are read with `on_error`, and written with one value that needs a stand-in."""
    record = {"time": "2024-03-01T09:00:00Z", "level": "info", "message": "served", "status": 200, "seconds": 0.25}
    data = b"".join(orjson.dumps(record | {"id": number}) + b"\n" for number in range(20_000))
    s, odd = shapeshift.json.JsonSerializer(fallback=repr), record | {"handler": object()}
    reads = {
        "ours": lambda: list(FORMATS["json"][0].iter_documents(io.BytesIO(data), on_error=print)),
        "peer": lambda: list(map(orjson.loads, io.BytesIO(data))),
    }
    writes = {"ours": partial(s.serialize, odd), "peer": partial(orjson.dumps, odd, default=repr)}
    rows = []
    for name, calls in (("lines read with on_error", reads), ("a line written with fallback", writes)):
        require(calls["ours"]() == calls["peer"](), name)
        times = timing.race(calls, seconds)
        rows.append([name, times["peer"] / times["ours"]])
    table("Logs: orjson's time over ours", ["Work", "Ratio"], rows)


def run(options):
    logs(options.seconds)
    rows = [
        [
            name,
            *(last_field(form, source, options.seconds) for form in FORMATS),
            elements(source, options.seconds),
            large_elements(source, options.seconds),
        ]
        for name, source in documents.load(options.folder).items()
    ]
    rows.append(["geometric mean", *map(statistics.geometric_mean, list(zip(*rows, strict=True))[1:])])
    headings = ["Document", "Last field, JSON", "Last field, MessagePack", "Streamed elements", "Of 1 MB each"]
    table("Peer time over ours: msgspec with a one-field Struct, and ijson's C back end", headings, rows)
