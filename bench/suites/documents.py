"""Whole documents, typed and untyped"""

import importlib
import json
import statistics
from functools import partial
from typing import Any

import msgpack
import msgspec
import orjson
import ormsgpack
import pydantic
import pyximport
import ssrjson

import shapeshift.json
import shapeshift.msgpack
from bench import documents, models, timing
from bench.pure import pure_calls
from bench.report import require, table

OURS = {"json": shapeshift.json, "msgpack": shapeshift.msgpack}
MSGSPEC = {"json": msgspec.json, "msgpack": msgspec.msgpack}
UNTYPED_PEERS = {
    "json": {
        "orjson": (orjson.loads, orjson.dumps),
        "ssrJSON": (ssrjson.loads, ssrjson.dumps_to_bytes),
        "json": (json.loads, json.dumps),
    },
    "msgpack": {"ormsgpack": (ormsgpack.unpackb, ormsgpack.packb), "msgpack": (msgpack.unpackb, msgpack.packb)},
}
WORK = {
    "slotted dataclasses": models.slotted_class,
    "plain dataclasses": models.plain_class,
    "attrs classes": models.attrs_class,
    "TypedDicts": models.typed_dict,
    "untyped": None,
}
# The rows of the summary: the work, and the peers of which the faster counts.
SUMMARY = [
    ("slotted dataclasses", ["msgspec"]),
    ("plain dataclasses", ["msgspec"]),
    ("attrs classes", ["msgspec"]),
    ("TypedDicts", ["msgspec"]),
    ("slotted dataclasses", ["msgspec Struct"]),
    ("untyped", ["msgspec", "orjson", "ormsgpack"]),
    ("untyped", ["ssrJSON"]),
    ("untyped", ["objects alone"]),
    ("slotted dataclasses", ["pydantic"]),
    ("slotted dataclasses", ["pure mode"]),
]


def contestants(format_name, plain, make_class):
    """Each one's reading and writing functions."""
    declared = Any if make_class is None else models.infer([plain], make_class)
    ours, theirs = OURS[format_name], MSGSPEC[format_name]
    found = {
        "shapeshift": (partial(ours.deserialize, type=declared), partial(ours.serialize, type=declared)),
        "msgspec": (theirs.Decoder(declared).decode, theirs.Encoder().encode),
    }
    if make_class is None:
        found |= UNTYPED_PEERS[format_name]
    elif make_class is models.slotted_class:
        structs = models.infer([plain], models.struct_class)
        found["msgspec Struct"] = (theirs.Decoder(structs).decode, theirs.Encoder().encode)
    if make_class in (models.attrs_class, models.typed_dict):
        return found
    if make_class is not None and format_name == "json":
        adapter = pydantic.TypeAdapter(declared)
        found["pydantic"] = (adapter.validate_json, adapter.dump_json)
    return found | {"pure mode": pure_calls(format_name, declared)}


def measure(format_name, source, make_class, seconds):
    """Seconds to read, seconds to write, peak bytes while reading and bytes written, for each contestant."""
    plain = json.loads(source)
    data = source if format_name == "json" else msgpack.packb(plain)
    calls = contestants(format_name, plain, make_class)
    # Each writes what it has read itself, since some leave caches on the objects that they write.
    values = {name: read(data) for name, (read, _) in calls.items()}
    outputs = {name: write(values[name]) for name, (_, write) in calls.items()}
    check = calls["msgspec"][0]
    expected = plain if make_class is None else check(data)
    for name, output in outputs.items():
        require(check(output) == expected, f"{name} on {format_name}")
    reads = {name: partial(read, data) for name, (read, _) in calls.items()}
    writes = {name: partial(write, values[name]) for name, (_, write) in calls.items()}
    if make_class is None:
        reads["objects alone"] = partial(importlib.import_module("bench.floor").remake, plain)
        require(reads["objects alone"]() == plain, "the floor")
    peaks = {name: timing.peak_memory(read) for name, read in reads.items() if name != "pure mode"}
    return timing.race(reads, seconds), timing.race(writes, seconds), peaks, {k: len(v) for k, v in outputs.items()}


def _cell(times, name):
    if name == "shapeshift":
        return f"{times[name] * 1e3:.3f} ms"
    return times[name] / times["shapeshift"] if name in times else None


def details(work, results):
    """One table for a kind of work."""
    rows = []
    for (document, format_name), (reads, writes, peaks, sizes) in results.items():
        for name in reads:
            ours = name == "shapeshift"
            rows.append(
                [
                    f"{document}, {format_name}" if ours else None,
                    name,
                    *(_cell(times, name) for times in (reads, writes)),
                    f"{peaks[name] // 1024} KiB" if name in peaks else None,
                    f"{sizes[name] // 1024} KiB" if name in sizes else None,
                ]
            )
    table(f"{work}: peer time over ours", ["Document", "Library", "Read", "Write", "Peak reading", "Output"], rows)


def ratios(results, peers, direction):
    """For each document and format that has one of the peers, the best peer's figure over ours."""
    times = [result[direction] for result in results.values() if result[direction].keys() & set(peers)]
    return [min(found[peer] for peer in peers if peer in found) / found["shapeshift"] for found in times]


def run(options):
    pyximport.install(build_dir="build/bench")
    sources = documents.load(options.folder)
    results = {}
    for work, make_class in WORK.items():
        results[work] = {
            (document, format_name): measure(format_name, source, make_class, options.seconds)
            for document, source in sources.items()
            for format_name in OURS
        }
        details(work, results[work])
    rows = []
    for work, peers in SUMMARY:
        found = [ratios(results[work], peers, figure) for figure in range(3)]
        means = [statistics.geometric_mean(each) if each else None for each in found[:2]]
        rows.append([work, " or ".join(peers), *means, *(min(each, default=None) for each in found)])
    headings = ["Work", "Peer", "Read", "Write", "Worst read", "Worst write", "Worst peak memory"]
    table("The peer's figure over ours: the geometric mean over documents and formats, and the worst", headings, rows)
