"""The boundary of a web service"""

import asyncio
import datetime as dt
from dataclasses import dataclass, make_dataclass
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

import fastapi
import fastapi.routing
import msgspec
import pydantic

from bench import timing
from bench.report import require, table
from shapeshift import UNSET, AsString, Epoch, Member, Zoned, computed
from shapeshift.fastapi import Route
from shapeshift.json import JsonSerializer

COUNT = 1000
MEMBERS = {"id": int, "name": str, "price": float, "active": bool}
ROWS = [{"id": n * 7919, "name": f"item {n}", "price": n / 4, "active": n % 3 == 0} for n in range(COUNT)]
MOMENTS = [dt.datetime.fromtimestamp(1_700_000_000 + n * 86_413, dt.UTC) for n in range(COUNT)]
Row = make_dataclass("Row", MEMBERS.items())
Offer = make_dataclass("Offer", [("price", float), ("active", bool)])
Flat = make_dataclass("Flat", [("id", int), ("name", str), ("offer", Annotated[Offer, Member(flatten=True)])])


@dataclass
class Computing:
    id: int
    name: str
    price: float

    @computed
    def active(self) -> bool:
        return self.id % 3 == 0


def patch_of(unset):
    return make_dataclass("Patch", [(name, kind | type(unset), unset) for name, kind in MEMBERS.items()])


def features():
    """Each with our type, options and data, and msgspec's type, keywords for its decoder and encoder, and data."""
    sparse = [dict(list(row.items())[n % 4 :: 2]) for n, row in enumerate(ROWS)]
    as_text = [{name: str(value).lower() for name, value in row.items()} for row in ROWS]
    seconds = [int(moment.timestamp()) for moment in MOMENTS]
    local = [moment.astimezone(ZoneInfo("America/New_York")).isoformat() for moment in MOMENTS]
    zoned = [f"{text}[America/New_York]" for text in local]
    digits = [str(2**60 + n) for n in range(COUNT)]
    lax = {"strict": False}
    yield "UNSET", (patch_of(UNSET), {}, sparse), (patch_of(msgspec.UNSET), {}, {}, sparse)
    yield 'errors="all", on valid input', (Row, {"errors": "all"}, ROWS), (Row, {}, {}, ROWS)
    yield "coerce", (Row, {"coerce": True}, as_text), (Row, lax, {}, as_text)
    yield "sort_keys", (Row, {"sort_keys": True}, ROWS), (Row, {}, {"order": "sorted"}, ROWS)
    yield "sort_keys, untyped", (object, {"sort_keys": True}, ROWS), (object, {}, {"order": "sorted"}, ROWS)
    yield "flatten, against one class", (Flat, {}, ROWS), (Row, {}, {}, ROWS)
    yield "computed, against a field", (Computing, {}, ROWS), (Row, {}, {}, ROWS)
    yield "Epoch", (Annotated[dt.datetime, Epoch("s")], {}, seconds), (dt.datetime, lax, {}, seconds)
    yield "AsString", (Annotated[int, AsString()], {}, digits), (int, lax, {}, digits)
    yield "Zoned, against an offset", (Annotated[dt.datetime, Zoned()], {}, zoned), (dt.datetime, {}, {}, local)


def feature(name, ours, theirs, seconds):
    s, declared = JsonSerializer(**ours[1]), list[ours[0]]
    decode, encode = msgspec.json.Decoder(list[theirs[0]], **theirs[1]).decode, msgspec.json.Encoder(**theirs[2]).encode
    reads = {
        "ours": partial(s.deserialize, msgspec.json.encode(ours[2]), declared),
        "msgspec": partial(decode, msgspec.json.encode(theirs[3])),
    }
    writes = {"ours": partial(s.serialize, reads["ours"](), declared), "msgspec": partial(encode, reads["msgspec"]())}
    require(s.deserialize(writes["ours"](), declared) == reads["ours"](), name)
    return name, timing.ratio(reads, seconds), timing.ratio(writes, seconds)


def endpoint(route, record, loop):
    """A call of an application, with no server or client around it."""

    async def echo(rows: list[record]) -> list[record]:
        return rows

    app, router = fastapi.FastAPI(), fastapi.APIRouter(route_class=route)
    router.post("/")(echo)
    app.include_router(router)
    body, sent = msgspec.json.encode(ROWS), []
    scope = {"type": "http", "method": "POST", "path": "/", "query_string": b""}
    scope["headers"] = [(b"content-type", b"application/json")]

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent[:] = [message]

    def call():
        loop.run_until_complete(app(scope.copy(), receive, send))

    call()
    require(sent[0]["body"] == body, "the answer")
    return call


def run(options):
    rows = [feature(*row, options.seconds) for row in features()]
    table(f"JSON, msgspec's time over ours, on {COUNT:,} values", ["Feature", "Read", "Write"], rows)
    model = pydantic.create_model("Model", **MEMBERS)
    with asyncio.Runner() as runner:
        calls = {
            "ours": endpoint(Route, Row, runner.get_loop()),
            "pydantic": endpoint(fastapi.routing.APIRoute, model, runner.get_loop()),
        }
        rows = [(f"takes and returns {COUNT:,} records", timing.ratio(calls, options.seconds))]
    table("FastAPI, the time on pydantic models over ours", ["Endpoint", "Ratio"], rows)
