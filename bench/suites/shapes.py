"""The shapes that programs declare"""

import random
import statistics
from functools import partial

import msgspec

from bench import chart, timing
from bench.report import require, table
from bench.shapes import SHAPES
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer

COUNT = 1000
FORMATS = {"JSON": (JsonSerializer, msgspec.json), "MessagePack": (MsgPackSerializer, msgspec.msgpack)}
HEADINGS = [f"{direction}, {name}" for name in FORMATS for direction in ("Read", "Write")]


def contestants(shape, make, library):
    """The calls of both libraries. Each reads what it wrote, unless the shape has a document."""
    ours, declared, values = make(**shape.options), list[shape.declared], shape.values(COUNT)
    decode, encode = library.Decoder(list[shape.peer or shape.declared]).decode, library.Encoder().encode
    as_text = JsonSerializer(**shape.options).serialize(values, declared)
    theirs = msgspec.json.decode(as_text, type=list[shape.peer or shape.declared])
    data, their_data = ours.serialize(values, declared), encode(theirs)
    if shape.document:
        chance = random.Random(2)
        data = their_data = encode([shape.document(chance, value) for value in values])
    require(ours.deserialize(data, declared) == values and decode(their_data) == theirs, shape.name)
    require(shape.peer is not None or theirs == values, shape.name)
    reads = {"ours": partial(ours.deserialize, data, declared), "msgspec": partial(decode, their_data)}
    # Each writes objects that it has read, so that neither's lie closer together in memory.
    writes = {
        "ours": partial(ours.serialize, reads["ours"](), declared),
        "msgspec": partial(encode, reads["msgspec"]()),
    }
    return reads, None if shape.document else writes


def measure(shape, seconds):
    """The four ratios, and msgspec's peak memory for reading over ours."""
    ratios, peaks = [], []
    for make, library in FORMATS.values():
        reads, writes = contestants(shape, make, library)
        ratios += [calls and timing.ratio(calls, seconds) for calls in (reads, writes)]
        peaks.append(timing.peak_memory(reads["msgspec"]) / timing.peak_memory(reads["ours"]))
    return ratios, min(peaks)


def is_struct(declared):
    return any(isinstance(case, msgspec.StructMeta) for case in getattr(declared, "__args__", (declared,)))


def run(options):
    rows, targeted = [], []
    for shape in (shape for shape in SHAPES if any(word in shape.name for word in options.only or [""])):
        ratios, peak = measure(shape, options.seconds / 3)
        peer = "Struct" if is_struct(shape.peer) else "dataclass" if shape.peer else "same"
        rows.append([shape.name, peer, *ratios, peak])
        targeted.append(
            [
                None if heading.split(",")[0].lower() in shape.untargeted else ratio
                for heading, ratio in zip(HEADINGS, ratios, strict=True)
            ]
        )
    columns = [[ratio for ratio in column if ratio] or [None] for column in zip(*targeted, strict=True)]
    rows.append(["geometric mean", "", *(column[0] and statistics.geometric_mean(column) for column in columns), None])
    rows.append(["worst", "", *(column[0] and min(column) for column in columns), min(row[-1] for row in rows[:-1])])
    every = [ratio for column in columns for ratio in column if ratio]
    table(f"msgspec's figure over ours, on {COUNT:,} values", ["Shape", "Its class", *HEADINGS, "Peak memory"], rows)
    print(f"\nOver both formats and directions: mean {statistics.geometric_mean(every):.2f}, worst {min(every):.2f}")
    if options.chart:
        bars = [(name, *(_mean(ratios[direction::2]) for direction in (0, 1))) for name, _, *ratios, _ in rows[:-2]]
        chart.draw(options.chart, "Times as fast as msgspec, over JSON and MessagePack", sorted(bars, key=_slowest))


def _mean(ratios):
    return statistics.geometric_mean(ratios) if all(ratios) else None


def _slowest(bar):
    return min(filter(None, bar[1:]))
