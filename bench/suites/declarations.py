"""Constraints, plain classes and other libraries' classes"""

import random
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import msgspec

from bench import timing
from bench.report import require, table
from shapeshift import json

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**6)]


@dataclass
class Bare:
    name: str
    count: int
    price: float


@dataclass
class Constrained:
    name: Name
    count: Count
    price: Annotated[float, msgspec.Meta(gt=0)]


@dataclass
class Batch:
    """Its own code runs between collections, for each of which the collector waits."""

    rows: list[Bare]

    def __post_init__(self):
        pass


class Plain:
    def __init__(self, name: str, count: int, price: float):
        self.name, self.count, self.price = name, count, price


class Struct(msgspec.Struct):
    name: str
    count: int
    price: float


def records(cls):
    if cls is Batch:
        rows = records(Bare)
        return [Batch(rows[at : at + 2500]) for at in range(0, len(rows), 2500)]
    chance = random.Random(4)
    return [
        cls(name=f"item {index}", count=chance.randrange(10**6), price=chance.randrange(1, 10**5) / 100)
        for index in range(10_000)
    ]


def with_msgspec(cls):
    return msgspec.json.Decoder(list[cls]).decode, msgspec.json.encode, records(cls)


ROWS = [
    ("dataclasses with constraints", Constrained, "msgspec", partial(with_msgspec, Constrained)),
    ("lists in classes with __post_init__", Batch, "msgspec", partial(with_msgspec, Batch)),
    ("plain classes", Plain, "msgspec, dataclasses", partial(with_msgspec, Bare)),
    ("msgspec structs", Struct, "msgspec", partial(with_msgspec, Struct)),
]


def ratios(cls, peer, seconds):
    ours = partial(json.deserialize, type=list[cls]), partial(json.serialize, type=list[cls]), records(cls)
    calls = {"ours": ours, "peer": peer()}
    data = msgspec.json.encode(records(Batch if cls is Batch else Bare))
    for library, (read, write, value) in calls.items():
        require(write(value) == data == write(read(data)), library)
    reads = timing.race({key: partial(read, data) for key, (read, _, _) in calls.items()}, seconds)
    writes = timing.race({key: partial(write, value) for key, (_, write, value) in calls.items()}, seconds)
    return reads["peer"] / reads["ours"], writes["peer"] / writes["ours"]


def run(options):
    rows = [[work, name, *ratios(cls, peer, options.seconds)] for work, cls, name, peer in ROWS]
    table("Peer time over ours, on 10,000 records of JSON", ["Work", "Peer", "Read", "Write"], rows)
