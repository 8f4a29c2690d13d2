"""The boundary of a web service"""

import asyncio
import datetime as dt
import uuid
from dataclasses import dataclass, make_dataclass
from decimal import Decimal
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

import fastapi
import fastapi.routing
import msgspec
import pydantic

from bench import timing
from bench.report import require, table
from shapeshift import UNSET, AsString, Epoch, Exclude, Member, Zoned, computed
from shapeshift.fastapi import Route
from shapeshift.json import JsonSerializer

COUNT = 1000
MEMBERS = {"id": int, "name": str, "price": float, "active": bool}
ROWS = [{"id": n * 7919, "name": f"item {n}", "price": n / 4, "active": n % 3 == 0} for n in range(COUNT)]
MOMENTS = [dt.datetime.fromtimestamp(1_700_000_000 + n * 86_413, dt.UTC) for n in range(COUNT)]
Row = make_dataclass("Row", MEMBERS.items())
Private = make_dataclass("Private", [*MEMBERS.items(), ("password", str, "")])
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


class Stored:
    def __init__(self, **columns):
        vars(self).update(columns)


def patch_of(unset):
    return make_dataclass("Patch", [(name, kind | type(unset), unset) for name, kind in MEMBERS.items()])


def features():
    """Each with our type, options and data, and msgspec's type, keywords for its decoder and encoder, and data."""
    sparse = [dict(list(row.items())[n % 4 :: 2]) for n, row in enumerate(ROWS)]
    as_text = [{name: str(value).lower() for name, value in row.items()} for row in ROWS]
    seconds = [int(moment.timestamp()) for moment in MOMENTS]
    digits = [str(2**60 + n) for n in range(COUNT)]
    lax = {"strict": False}
    yield "UNSET", (patch_of(UNSET), {}, sparse), (patch_of(msgspec.UNSET), {}, {}, sparse)
    yield 'errors="all", on valid input', (Row, {"errors": "all"}, ROWS), (Row, {}, {}, ROWS)
    yield "coerce", (Row, {"coerce": True}, as_text), (Row, lax, {}, as_text)
    yield "sort_keys", (Row, {"sort_keys": True}, ROWS), (Row, {}, {"order": "sorted"}, ROWS)
    yield "sort_keys, untyped", (object, {"sort_keys": True}, ROWS), (object, {}, {"order": "sorted"}, ROWS)
    yield "flatten, against one class", (Flat, {}, ROWS), (Row, {}, {}, ROWS)
    yield "Exclude, against a smaller class", (Annotated[Private, Exclude("password")], {}, ROWS), (Row, {}, {}, ROWS)
    yield "computed, against a field", (Computing, {}, ROWS), (Row, {}, {}, ROWS)
    yield "Epoch", (Annotated[dt.datetime, Epoch("s")], {}, seconds), (dt.datetime, lax, {}, seconds)
    yield "AsString", (Annotated[int, AsString()], {}, digits), (int, lax, {}, digits)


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


def zoned(seconds):
    """Against our own reading and writing of the same datetimes with only an offset."""
    s, places = JsonSerializer(), [ZoneInfo(name) for name in ("America/New_York", "Europe/London", "Asia/Kolkata")]
    moments = [moment.astimezone(places[n % 3]) for n, moment in enumerate(MOMENTS)]
    types = {"zoned": list[Annotated[dt.datetime, Zoned()]], "offset": list[dt.datetime]}
    writes = {name: partial(s.serialize, moments, declared) for name, declared in types.items()}
    reads = {name: partial(s.deserialize, writes[name](), declared) for name, declared in types.items()}
    require(repr(reads["zoned"]()) == repr(moments), "the zones")
    return "Zoned, against our own offset", timing.ratio(reads, seconds), timing.ratio(writes, seconds)


def trials(seconds):
    """Unions in which an earlier case may take a later one's text. msgspec writes no tag, so it would misread."""
    words = [f"item {n}" for n in range(COUNT)]
    cases = {
        "date | str": (dt.date | str, [moment.date() for moment in MOMENTS]),
        "UUID | datetime | str": (uuid.UUID | dt.datetime | str, MOMENTS),
        "Decimal | str": (Decimal | str, [Decimal(n) / 4 for n in range(COUNT)]),
    }
    for name, (declared, others) in cases.items():
        s, values = JsonSerializer(), [pair[n % 2] for n, pair in enumerate(zip(others, words, strict=True))]
        calls = {"ours": partial(s.serialize, values, list[declared]), "msgspec": partial(msgspec.json.encode, values)}
        require(s.deserialize(calls["ours"](), list[declared]) == values, name)
        yield f"`{name}`".replace("|", "or"), None, timing.ratio(calls, seconds)


def endpoint(route, record, count, loop, returned=None):
    """A call of an application, with no server or client around it. It echoes records, or gives those `returned`."""
    declared, rows = (record, ROWS[0]) if count == 1 else (list[record], ROWS[:count])

    async def echo(rows: declared) -> declared:
        return rows

    async def listing() -> declared:
        return returned

    app, router = fastapi.FastAPI(), fastapi.APIRouter(route_class=route)
    router.post("/")(echo if returned is None else listing)
    app.include_router(router)
    body, sent = msgspec.json.encode(rows), []
    scope = {"type": "http", "method": "POST", "path": "/", "query_string": b""}
    headers = {"host": "test", "accept": "*/*", "content-type": "application/json", "content-length": str(len(body))}
    scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent[:] = [message]

    async def requests():
        # Starting the loop would take as long as a small request does.
        for _ in range(10):
            await app(scope.copy(), receive, send)

    def call():
        loop.run_until_complete(requests())

    call()
    require(sent[0]["body"] == body, "the answer")
    return call


def endpoints(seconds):
    model = pydantic.create_model("Model", **MEMBERS)
    objects = [Stored(**row, password="hidden") for row in ROWS[:200]]
    cases = [
        ("200 models in and out", model, 200, None),
        ("one model in and out", model, 1, None),
        ("200 ORM-like objects through a model", model, 200, objects),
        (f"{COUNT:,} dataclasses in and out", Row, COUNT, None),
        ("200 ORM-like objects through a dataclass", Row, 200, objects),
    ]
    with asyncio.Runner() as runner:
        for name, ours, count, returned in cases:
            calls = {
                "ours": endpoint(Route, ours, count, runner.get_loop(), returned),
                "pydantic": endpoint(fastapi.routing.APIRoute, model, count, runner.get_loop(), returned),
            }
            yield name, timing.ratio(calls, seconds)


def run(options):
    rows = [feature(*row, options.seconds) for row in features()]
    rows += [zoned(options.seconds), *trials(options.seconds)]
    table(f"JSON, msgspec's time over ours, on {COUNT:,} values", ["Feature", "Read", "Write"], rows)
    table(
        "FastAPI, the time of stock on pydantic models over ours",
        ["Endpoint", "Ratio"],
        list(endpoints(options.seconds)),
    )
