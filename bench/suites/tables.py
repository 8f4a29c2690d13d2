"""Tables: 100 MB of NDJSON to Arrow and back, against DuckDB, pyarrow and polars"""

import datetime as dt
import os
import random
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import timing
from bench.report import require, table
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer

SIZE = 100_000_000
JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()
WORDS = [*"north south green tea coffee order paid open late window river stone paper".split(), "caf\u00e9"]  # noqa: SIM905


@dataclass
class Trade:
    id: int
    at: dt.datetime
    symbol: str
    price: float
    quantity: int
    is_buy: bool
    note: str | None


@dataclass
class Place:
    city: str
    latitude: float
    longitude: float


@dataclass
class Customer:
    id: int
    name: str
    place: Place | None


@dataclass
class Line:
    sku: str
    quantity: int
    price: float


@dataclass
class Order:
    id: int
    at: dt.datetime
    customer: Customer
    lines: list[Line]
    tags: list[str]
    scores: list[int]


def text(chance, most):
    return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))


def moment(chance):
    return dt.datetime(2024, 1, 1, tzinfo=dt.UTC) + dt.timedelta(microseconds=chance.randrange(3 * 10**13))


def price(chance):
    return chance.randrange(100_000) / 100


def trade(chance):
    note = text(chance, 8) if chance.random() < 0.8 else None
    numbers = price(chance), chance.randrange(5000), chance.random() < 0.5
    return Trade(chance.randrange(10**10), moment(chance), text(chance, 1).upper(), *numbers, note)


def order(chance):
    place = Place(text(chance, 2), round(chance.uniform(-90, 90), 5), round(chance.uniform(-180, 180), 5))
    customer = Customer(chance.randrange(10**6), text(chance, 3), place if chance.random() < 0.9 else None)
    lines = [Line(text(chance, 2), chance.randint(1, 9), price(chance)) for _ in range(chance.randint(1, 5))]
    tags, scores = chance.choices(WORDS, k=chance.randrange(5)), chance.choices(range(1000), k=chance.randrange(8))
    return Order(chance.randrange(10**10), moment(chance), customer, lines, tags, scores)


def write_files(folder, make, cls):
    """A tenth of the records are drawn, and come ten times."""
    chance = random.Random(1)
    records = [make(chance) for _ in range(SIZE // 10 // len(JSON.serialize(make(random.Random(2)), cls)))]
    for serializer, name in ((JSON, "ndjson"), (MSGPACK, "msgpack")):
        serializer.write_documents(folder / f"tenth.{name}", records, cls)
        (folder / f"all.{name}").write_bytes((folder / f"tenth.{name}").read_bytes() * 10)


def peers(path, schema, threads):
    import duckdb
    import polars as pl
    import pyarrow.json

    pyarrow.set_cpu_count(threads)
    database = duckdb.connect(config={"threads": threads})
    database.execute("set TimeZone = 'UTC'")
    empty = database.from_arrow(schema.empty_table())
    columns = dict(zip(empty.columns, map(str, empty.types), strict=True))
    reading, parsing = pyarrow.json.ReadOptions(threads > 1), pyarrow.json.ParseOptions(schema)
    # polars is nine times as quick if it is told the form of the times.
    as_text = dict(pl.DataFrame(schema.empty_table()).schema) | {"at": pl.String}
    times = pl.col("at").str.to_datetime("%Y-%m-%dT%H:%M:%S%.fZ", time_zone="UTC")
    return {
        "DuckDB": lambda: database.read_json(str(path), columns=columns, format="newline_delimited").to_arrow_table(),
        "pyarrow": partial(pyarrow.json.read_json, path, reading, parsing),
        "polars": lambda: pl.read_ndjson(path, schema=as_text).with_columns(times),
    }


def batches_peak(path, cls):
    tracemalloc.start()
    largest = max(batch.nbytes for batch in JSON.read_batches(path, cls, rows=8192))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / largest


def race(folder, cls, threads, seconds):
    import polars as pl

    path = folder / "all.ndjson"
    ours = JSON.read_table(path, cls)
    frame, others = pl.DataFrame(ours).rechunk(), peers(path, ours.schema, threads)
    for name, read in others.items():
        require(pl.DataFrame(read()).equals(frame), f"the table of {name}")
    require(MSGPACK.read_table(folder / "all.msgpack", cls) == ours, "the table from MessagePack")
    calls = {name: partial(JSON.read_table, folder / f"{name}.ndjson", cls) for name in ("all", "tenth")}
    calls["MessagePack"] = partial(MSGPACK.read_table, folder / "all.msgpack", cls)
    times = timing.race(calls | others, seconds)
    with open(os.devnull, "wb") as sink:
        calls = {"ours": partial(JSON.write_documents, sink, ours), "polars": partial(frame.write_ndjson, sink)}
        written = timing.race(calls, seconds)
    row = [cls.__name__, threads, round(path.stat().st_size / 1e6), round(path.stat().st_size / times["all"] / 1e6)]
    row += [times[name] / times["all"] for name in others]
    row += [written["polars"] / written["ours"], times["all"] / times["MessagePack"]]
    return [*row, times["all"] / times["tenth"], batches_peak(path, cls)]


def run_on(threads, seconds):
    rows = []
    for make, cls in ((trade, Trade), (order, Order)):
        with tempfile.TemporaryDirectory() as folder:
            write_files(Path(folder), make, cls)
            rows.append(race(Path(folder), cls, threads, seconds))
    headings = ["Records", "Peers' threads", "MB", "Our MB/s", "DuckDB", "pyarrow", "polars", "polars, writing"]
    headings += ["JSON over MessagePack", "Over a tenth", "Peak, in batches"]
    table("The peer's time over ours, which has one thread", headings, rows)


def run(options):
    # polars fixes its number of threads when it is imported.
    for threads in ("1", "2"):
        sys.stdout.flush()
        command = [sys.executable, "-m", __name__, threads, str(max(options.seconds, 8))]
        subprocess.run(command, env=os.environ | {"POLARS_MAX_THREADS": threads}, check=True)


if __name__ == "__main__":
    run_on(int(sys.argv[1]), float(sys.argv[2]))
