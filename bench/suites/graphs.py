"""Graphs of 100,000 objects, a fitted model and a frame, against pickle"""

import enum
import gzip
import pickle
import random
import sys
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from bench import timing
from bench.report import require, table
from shapeshift import References, types_in
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer


@dataclass(eq=False)
class Material:
    name: str
    roughness: float


@dataclass(eq=False)
class Node:
    name: str
    material: Material
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)


def scene():
    """A tree with parent links and shared materials."""
    chance = random.Random(4)
    materials = [Material(f"material {number}", chance.random()) for number in range(1000)]
    nodes = [Node("root", materials[0])]
    for number in range(1, 99_000):
        nodes.append(Node(f"node {number}", chance.choice(materials), chance.choice(nodes)))
        nodes[-1].parent.children.append(nodes[-1])
    return nodes[0]


def summary(root):
    """The nodes in order, whether every parent link holds, and how many materials there are."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
    linked = all(child.parent is node for node in nodes for child in node.children)
    return [(node.name, node.material.roughness) for node in nodes], linked, len({node.material for node in nodes})


class Kind(enum.Enum):
    WEAPON, FOOD = 1, 2


class Item:
    def __init__(self, owner, chance):
        self.owner, self.kind = owner, chance.choice(list(Kind))
        self._wear = chance.random()


class Creature:
    name: str

    def __init__(self, room, name, chance):
        self.room, self.name = room, name
        self.position = (chance.randrange(100), chance.randrange(100))
        self._health, self.is_awake = chance.randrange(100), chance.random() < 0.5
        self.items = [Item(self, chance) for _ in range(2)]


class Room:
    def __init__(self, world, number, chance):
        self.world, self.number = world, number
        self.creatures = [Creature(self, f"creature {number}.{n}", chance) for n in range(3)]
        self.flags = {"lit": True, "visits": chance.randrange(9)}


class World:
    """Classes as a game has them: hardly annotated, with private attributes and with links back."""

    def __init__(self):
        self.chance = random.Random(5)
        self.rooms = [Room(self, number, self.chance) for number in range(10_000)]


def census(world):
    creatures = [creature for room in world.rooms for creature in room.creatures]
    linked = all(item.owner is one and one.room.world is world for one in creatures for item in one.items)
    return linked, [(one.name, one.position, one.items[1].kind, one.items[0]._wear) for one in creatures]


@cache
def forest():
    samples, classes = make_classification(5000, random_state=1)
    return RandomForestClassifier(100, random_state=1).fit(samples, classes)


def predictions(model):
    return model.predict_proba(make_classification(50, random_state=2)[0]).tolist()


@cache
def frame():
    chance, count = np.random.default_rng(3), 1_000_000
    numbers = chance.integers(1000, size=count)
    columns = {"id": np.arange(count), "price": chance.random(count), "stock": pd.array(numbers, "Int64")}
    columns |= {"kind": pd.Categorical(numbers % 7), "name": [f"item {number}" for number in numbers]}
    return pd.DataFrame(columns | {"time": pd.date_range("2024", periods=count, freq="s", tz="Europe/Paris")})


def digest(rows):
    return pd.util.hash_pandas_object(rows).sum(), list(rows.dtypes)


def compare(title, make, summarize, seconds, **options):
    calls = {"pickle": (pickle.loads, partial(pickle.dumps, protocol=5), make())}
    for cls in (JsonSerializer, MsgPackSerializer):
        s, root = cls(**options), make()
        calls[cls.format_name] = (partial(s.deserialize, type=type(root)), partial(s.serialize, type=type(root)), root)
    data = {name: write(root) for name, (_, write, root) in calls.items()}
    for name, (read, _, root) in calls.items():
        require(summarize(read(data[name])) == summarize(root), name)
    reads = timing.race({name: partial(read, data[name]) for name, (read, _, _) in calls.items()}, seconds)
    writes = timing.race({name: partial(write, root) for name, (_, write, root) in calls.items()}, seconds)
    rows = [
        [name, reads["pickle"] / reads[name], writes["pickle"] / writes[name]]
        + [f"{len(form) // 1024} KiB" for form in (data[name], gzip.compress(data[name], 6))]
        for name in calls
    ]
    table(f"{title}: pickle's time over ours", ["Format", "Read", "Write", "Output", "With gzip"], rows)


def run(options):
    compare("Dataclasses", scene, summary, options.seconds, references=References.ALLOW_CYCLES)
    compare("Whole state", World, census, options.seconds, whole_state=True, types=sys.modules[__name__])
    compare("A forest of 100 trees", forest, predictions, options.seconds, whole_state=True, types=types_in(forest()))
    compare("A frame of a million rows", frame, digest, options.seconds, whole_state=True, types=types_in(frame()))
