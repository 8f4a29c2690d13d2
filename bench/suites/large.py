"""Large data: entries, wildcards, generators and arrays"""

import io
import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import ijson
import msgspec
import numpy as np
import orjson

from bench import documents, timing
from bench.report import require, table
from shapeshift.json import JsonSerializer

OURS = JsonSerializer(arrays="nested")
IJSON = ijson.get_backend("yajl2_c")


def streamed(data, ours, theirs, seconds):
    calls = {"ours": lambda: ours(io.BytesIO(data)), "ijson": lambda: theirs(io.BytesIO(data))}
    require(list(calls["ours"]()) == list(calls["ijson"]()), "the streamed values")
    return timing.ratio({name: lambda call=call: sum(1 for _ in call()) for name, call in calls.items()}, seconds)


def selections(seconds):
    chance = random.Random(8)
    orders = [OURS.to_plain(documents.order(chance, number), text=True) for number in range(4000)]
    rows = [
        {"id": number, "tags": ["new", "sale", f"t{number}"], "order": order} for number, order in enumerate(orders)
    ]
    export = OURS.serialize({"rows": rows})
    for name, values in (("records", orders), ("numbers", range(100_000))):
        data = OURS.serialize({f"id{number}": value for number, value in enumerate(values)})
        kvitems = partial(IJSON.kvitems, prefix="", use_float=True)
        yield f"`iter_entries`, {name}", "ijson", streamed(data, OURS.iter_entries, kvitems, seconds)
    for path in ("$.rows[*]", "$.rows[*].id", "$.rows[*].tags[*]"):
        items = partial(IJSON.items, prefix=path[2:].replace("[*]", ".item"), use_float=True)
        yield f"`{path}`", "ijson", streamed(export, partial(OURS.iter_fragments, path=path), items, seconds)


@dataclass
class Row:
    id: int
    name: str
    score: float


@dataclass
class Export:
    rows: Iterable[Row]


def generator(seconds):
    rows = [Row(number, f"row {number}", number / 8) for number in range(100_000)]
    calls = {
        "ours": lambda: OURS.write_file(io.BytesIO(), Export(iter(rows)), Export),
        "msgspec": lambda: io.BytesIO().write(msgspec.json.encode(Export(list(iter(rows))))),
    }
    return "an iterator as a member", "msgspec, given a list", timing.ratio(calls, seconds)


def arrays(seconds):
    chance = np.random.default_rng(8)
    floats = chance.normal(size=(500, 400))
    gaps = np.where(floats > 1, np.nan, floats)
    cases = {"float64": floats, "float32": floats.astype("f4"), "int64": (floats * 1e5).astype("i8")}
    cases |= {"uint8": chance.integers(256, size=(200, 300, 3), dtype="u1"), "bool": floats > 0, "with NaN": gaps}
    for name, array in cases.items():
        s = OURS.replace(nan_as_null=array is gaps)
        calls = {
            "ours": partial(s.serialize, array),
            "orjson": partial(orjson.dumps, array, option=orjson.OPT_SERIALIZE_NUMPY),
        }
        require(orjson.loads(calls["ours"]()) == orjson.loads(calls["orjson"]()), name)
        yield f"nested array, {name}", "orjson", timing.ratio(calls, seconds)


def run(options):
    rows = [*selections(options.seconds), generator(options.seconds), *arrays(options.seconds)]
    table("JSON: the peer's time over ours", ["Work", "Peer", "Ratio"], list(map(list, rows)))
