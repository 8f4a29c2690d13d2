"""Scalars that are taken straight from a dict, a list or an object, with JSON as the judge."""

import datetime as dt
import json
import random
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Annotated, NotRequired, TypedDict

import pytest

from shapeshift import LimitError, Limits, Member, SerializationError
from shapeshift.json import JsonSerializer


class Label(TypedDict):
    text: str
    size: NotRequired[float]


@dataclass
class Node:
    id: int
    title: Annotated[str, Member(aliases=("name",))] = ""
    at: tuple[int, float] = (0, 0.0)
    marks: tuple[str, ...] = ()
    label: Label | None = None
    day: dt.date | None = None
    next: "Node | Label | None" = None
    children: "list[Node]" = field(default_factory=list)


ODD = [None, True, 1, 1.5, "x" * 9, [], [1, 2], [1, 2.5], ["a", "b"], ["a", 1], {}, {"text": "a"}]


def drawn(chance, depth):
    good = {"id": 1, "title": "a", "at": [1, 2.5], "marks": ["a"], "label": {"text": "b", "size": 2}}
    good |= {"day": "2024-03-01", "next": depth and drawn(chance, depth - 1) or None}  # noqa: RUF021
    good["children"] = [drawn(chance, depth - 1) for _ in range(chance.randrange(depth + 1))]
    entries = [(name, chance.choice(ODD) if chance.random() < 0.03 else value) for name, value in good.items()]
    entries = [entry for entry in entries if chance.random() < (0.97 if entry[0] == "id" else 0.5)]
    entries += [(name, "b") for name in ("name", "other") if chance.random() < 0.05]
    return dict(chance.sample(entries, len(entries)))


def outcome(call, *arguments, **keywords):
    try:
        return repr(call(*arguments, **keywords))
    except SerializationError as error:
        return error.code == "limit" or "refused"


@pytest.mark.parametrize(
    "options", [{}, {"unknown": "error"}, {"limits": Limits(max_depth=3, max_collection_length=4, max_string_length=8)}]
)
def test_dicts_read_as_their_json_does(options):
    s, chance, refused = JsonSerializer(**options), random.Random(1), 0
    for _ in range(300):
        data = drawn(chance, 2)
        found, expected = outcome(s.from_plain, data, Node), outcome(s.deserialize, json.dumps(data), Node)
        assert found == expected or {found, expected} == {True, "refused"}, data
        refused += found in (True, "refused")
    assert 0 < refused < 300


def test_objects_read_as_their_dicts_do():
    def as_object(data):
        children = data.get("children")
        is_list = type(children) is list and all(type(child) is dict for child in children)
        return SimpleNamespace(**data | ({"children": list(map(as_object, children))} if is_list else {}))

    s, chance = JsonSerializer(), random.Random(2)
    for _ in range(300):
        data = drawn(chance, 2)
        if '"name"' not in json.dumps(data):
            assert outcome(s.from_plain, as_object(data), Node, attributes=True) == outcome(s.from_plain, data, Node)


def test_each_attribute_is_got_once_and_its_failure_has_a_path():
    class Row:
        got = 0

        def __init__(self, number):
            self.number = number

        @property
        def id(self):
            Row.got += 1
            return 6 // self.number

    s = JsonSerializer()
    assert s.from_plain([Row(1), Row(2), Row(3)], list[Node], attributes=True) == [Node(6), Node(3), Node(2)]
    assert Row.got == 3
    with pytest.raises(SerializationError, match=r"\$\[1\].*Row\.id") as raised:
        s.from_plain([Row(1), Row(0)], list[Node], attributes=True)
    assert type(raised.value.__cause__) is ZeroDivisionError


def test_a_cycle_of_objects_is_named():
    parent = SimpleNamespace(id=1)
    parent.children = [SimpleNamespace(id=2, children=[parent])]
    for _ in range(2):
        with pytest.raises(LimitError, match="cycle"):
            JsonSerializer().from_plain(parent, Node, attributes=True)


def test_a_proxy_is_judged_by_what_it_stands_for_each_time():
    class Proxy:
        def __init__(self, target):
            self.target = target

        __class__ = property(lambda self: type(self.target))

        def __getattr__(self, name):
            return getattr(self.target, name)

    given = [Proxy(SimpleNamespace(id=1)), Proxy({"id": 2})]
    assert JsonSerializer().from_plain(given, list[Node], attributes=True) == [Node(1), Node(2)]
