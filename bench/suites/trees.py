"""Plain data, YAML and TOML"""

import dataclasses
import datetime as dt
import json
import statistics
import uuid
from decimal import Decimal
from functools import partial

import msgspec

from bench import documents, models, timing
from bench.report import require, table
from bench.shapes import SHAPES, Item
from shapeshift.json import JsonSerializer
from shapeshift.toml import TomlSerializer
from shapeshift.yaml import YamlSerializer

# What `to_plain` leaves as it is.
NATIVE = (bytes, dt.datetime, dt.date, dt.time, dt.timedelta, uuid.UUID, Decimal)


class Stored:
    def __init__(self, **columns):
        for name, value in columns.items():
            setattr(self, name, value)


def plain(shape, seconds):
    s, declared, peer = JsonSerializer(**shape.options), list[shape.declared], list[shape.peer or shape.declared]
    values = shape.values(1000)
    theirs = msgspec.json.decode(s.serialize(values, declared), type=peer)
    writes = {
        "ours": partial(s.to_plain, values, declared),
        "msgspec": partial(msgspec.to_builtins, theirs, builtin_types=NATIVE),
    }
    reads = {
        "ours": partial(s.from_plain, writes["ours"](), declared),
        "msgspec": partial(msgspec.convert, writes["msgspec"](), peer),
    }
    require(reads["ours"]() == values and reads["msgspec"]() == theirs, shape.name)
    return timing.ratio(reads, seconds), timing.ratio(writes, seconds)


def whole(source, seconds):
    """A whole document, as slotted dataclasses."""
    s, data = JsonSerializer(), json.loads(source)
    declared = models.infer([data], models.slotted_class)
    reads = {"ours": partial(s.from_plain, data, declared), "msgspec": partial(msgspec.convert, data, declared)}
    value = reads["ours"]()
    writes = {"ours": partial(s.to_plain, value, declared), "msgspec": partial(msgspec.to_builtins, value)}
    require(value == reads["msgspec"]() and writes["ours"]() == writes["msgspec"](), "the document")
    return timing.ratio(reads, seconds), timing.ratio(writes, seconds)


def attributes(seconds):
    """Objects of another class, as an ORM gives them, read into dataclasses."""
    s, items = JsonSerializer(), next(shape for shape in SHAPES if shape.declared is Item).values(1000)
    order = dataclasses.make_dataclass("Order", [("number", int), ("placed", dt.date), ("items", list[Item])])
    rows = [Stored(**dataclasses.asdict(item)) for item in items]
    orders = [Stored(number=n, placed=dt.date(2024, 3, 1), items=rows[n : n + 4]) for n in range(0, 1000, 4)]
    for name, given, declared in (("flat", rows, list[Item]), ("nested", orders, list[order])):
        calls = {
            "ours": partial(s.from_plain, given, declared, attributes=True),
            "msgspec": partial(msgspec.convert, given, declared, from_attributes=True),
        }
        require(calls["ours"]() == calls["msgspec"](), name)
        yield name, timing.ratio(calls, seconds)


def text(s, peer, seconds):
    value = {"items": next(shape for shape in SHAPES if shape.declared is Item).values(1000)}
    declared = dict[str, list[Item]]
    data = s.serialize(value, declared)
    reads = {"ours": partial(s.deserialize, data, declared), "msgspec": partial(peer.decode, data, type=declared)}
    writes = {"ours": partial(s.serialize, value, declared), "msgspec": partial(peer.encode, value)}
    require(reads["ours"]() == reads["msgspec"]() == value, s.format_name)
    return timing.ratio(reads, seconds), timing.ratio(writes, seconds)


def run(options):
    chosen = [shape for shape in SHAPES if any(word in shape.name for word in options.only or [""])]
    rows = [
        (shape.name, *plain(shape, options.seconds / 3)) for shape in chosen if not (shape.untargeted or shape.document)
    ]
    columns = list(zip(*rows, strict=True))[1:]
    rows += [("geometric mean", *map(statistics.geometric_mean, columns)), ("worst", *map(min, columns))]
    table("msgspec's convert and to_builtins, time over ours", ["Shape", "from_plain", "to_plain"], rows)
    rows = [(name, *whole(source, options.seconds)) for name, source in documents.load(options.folder).items()]
    rows.append(("geometric mean", *map(statistics.geometric_mean, list(zip(*rows, strict=True))[1:])))
    table("The same, on whole documents", ["Document", "from_plain", "to_plain"], rows)
    table("Its convert with from_attributes, time over ours", ["Objects", "from_plain"], [*attributes(options.seconds)])
    peers = {"YAML": (YamlSerializer(), msgspec.yaml), "TOML": (TomlSerializer(), msgspec.toml)}
    rows = [(name, *text(*pair, options.seconds)) for name, pair in peers.items()]
    table("msgspec's time over ours, on 1,000 records", ["Format", "Read", "Write"], rows)
