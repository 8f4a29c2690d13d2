"""With references on, a graph of any depth is written in parts."""

import io
import itertools
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import jsonschema
import pytest
from hypothesis import given, strategies as st

from shapeshift import References, SerializationContext, Surrogate, polymorphic
from shapeshift.json import JsonSerializer
from tests.support import refused


@pytest.fixture
def s(referring):
    return referring(references=References.ALLOW_CYCLES)


def again(s, value, declared=Any):
    return s.deserialize(s.serialize(value, declared), declared)


@dataclass(eq=False, repr=False)
class Link:
    number: int
    next: "Link | None" = None


@dataclass(eq=False, repr=False)
class Counted:
    number: int
    next: "Counted | None" = None

    def __post_init__(self):
        self.length = 1 + (self.next.length if self.next else 0)

    def __after_deserialize__(self):
        self.is_ready = self.next is None or self.next.is_ready


class Built:
    def __init__(self, number: int, next: "Built | None" = None):
        assert next is None or next.number == number + 1
        self.number, self.next = number, next


def chain(cls, count):
    head = None
    for number in reversed(range(count)):
        head = cls(number, head)
    return head


def numbers(link):
    while link is not None:
        yield link.number
        link = link.next


@pytest.mark.parametrize("cls", [Link, Counted, Built])
@pytest.mark.parametrize("count", [100, 101, 3000])
def test_a_chain(s, cls, count):
    back = again(s, chain(cls, count), cls)
    assert list(numbers(back)) == list(range(count))
    assert cls is not Counted or (back.length == count and back.is_ready)


def test_the_encoding():
    s = JsonSerializer(references=References.ALLOW_CYCLES)
    assert s.serialize(chain(Link, 100), Link).count(b"$ref") == 0
    document = json.loads(s.serialize(chain(Link, 101), Link))
    assert [part["$id"] for part in document["$values"]] == ["1", "25", "49", "73", "97"]
    jsonschema.validate(document, s.json_schema(Link))


@polymorphic
@dataclass(eq=False, repr=False)
class Room:
    number: int
    doors: "list[Room]" = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Hall(Room):
    pass


def grid(size, make=lambda number: (Room if number % 3 else Hall)(number)):
    rooms = [make(number) for number in range(size * size)]
    for at, room in enumerate(rooms):
        near = (at + 1, at - 1, at + size, at - size)
        room.doors = [rooms[other] for other in near if 0 <= other < len(rooms)]
    return rooms


def outline(rooms):
    assert all(door is rooms[door.number] for room in rooms for door in room.doors)
    return [(type(room), room.number, [door.number for door in room.doors]) for room in rooms]


def idle(*_):
    return NotImplemented


@pytest.mark.parametrize(
    "options", [{}, {"whole_state": True}, {"on_serialize": idle, "on_deserialize": idle}, {"errors": "all"}]
)
def test_a_grid(s, options):
    rooms = grid(25)
    assert outline(again(s.replace(**options), rooms, list[Room])) == outline(rooms)


@given(st.integers(90, 300), st.randoms(use_true_random=False))
def test_any_graph(referring, count, chance):
    rooms = [Room(number) for number in range(count)]
    for room, following in itertools.pairwise(rooms):
        room.doors.append(following)
    for _ in range(20):
        chance.choice(rooms).doors.insert(chance.randrange(2), chance.choice(rooms))
    s = referring(references=References.ALLOW_CYCLES)
    assert outline(again(s, (1, rooms), tuple[int, list[Room]])[1]) == outline(rooms)


class Cell:
    def __init__(self, number):
        self.doors, self.number = [], number

    def __hash__(self):
        return self.number

    def __eq__(self, other):
        return self.number == other.number


def test_objects_that_hash_by_their_state(referring):
    cells = grid(20, Cell)
    for cell in cells:
        cell.near, cell.costs = set(cell.doors), {(door, 1): (door,) for door in cell.doors}
    back = again(referring(whole_state=True, types=[Cell]), cells)
    assert outline(back) == outline(cells)
    assert all(door in cell.near and cell.costs[door, 1][0] is door for cell in back for door in cell.doors)


def test_plain_containers_in_a_small_thread(s):
    value = None
    for number in range(2000):
        value = {"number": number, "next": [value]}
    size = threading.stack_size(512 << 10)
    try:
        with ThreadPoolExecutor(1) as pool:
            back = pool.submit(again, s, value).result()
    finally:
        threading.stack_size(size)
    for number in reversed(range(2000)):
        assert back["number"] == number
        (back,) = back["next"]


def test_cycles_that_are_rejected(referring):
    s, head = referring(references=References.REJECT_CYCLES), chain(Link, 500)
    assert again(s, [head, head.next], list[Link])[1].number == 1
    last = head
    while last.next:
        last = last.next
    last.next = head
    with refused(None, "contains a cycle"):
        s.serialize(head, Link)
    with refused(None, "contains a cycle"):
        s.deserialize(s.replace(references=References.ALLOW_CYCLES).serialize(head, Link), Link)


class Measured:
    def __init__(self, head):
        self.head, self.length = head, head.length


def test_what_is_made_at_once_gets_finished_objects(s):
    head = chain(Counted, 500)
    s = s.replace(
        converters=[Surrogate(Measured, list[Counted], lambda one: [one.head], lambda links: Measured(*links))]
    )
    assert again(s, [head, Measured(head)], list[Counted | Measured])[1].length == 500


def test_paths_streams_and_contexts(s):
    rooms = grid(15)
    data = s.serialize(rooms, list[Room])
    assert s.deserialize_fragment(data, "$[200].doors[0].number") == 201
    assert s.deserialize_fragment(data, "$[200]", Room).doors[0].doors[0].number == 202
    assert outline(list(s.iter_sequence(io.BytesIO(data), Room))) == outline(rooms)
    s.write_sequence(file := io.BytesIO(), rooms, Room)
    assert outline(s.deserialize(file.getvalue(), list[Room])) == outline(rooms)
    writing, reading = SerializationContext(), SerializationContext()
    documents = [s.serialize([room], list[Room], context=writing) for room in rooms]
    assert outline([s.deserialize(document, list[Room], context=reading)[0] for document in documents]) == outline(
        rooms
    )


def test_a_member_that_is_no_longer_read(s):
    @dataclass
    class Old:
        retired: Link
        kept: Link

    @dataclass
    class New:
        kept: Link

    head = kept = chain(Link, 400)
    for _ in range(30):
        kept = kept.next
    assert list(numbers(s.deserialize(s.serialize(Old(head, Link(0)), Old), New).kept)) == [0]
    data = s.serialize([head, Old(head, kept)], list[Link | Old])
    assert list(numbers(s.deserialize_fragment(data, "$[1]", New).kept)) == list(range(30, 400))


def test_a_fault_in_a_later_part(s):
    head = link = chain(Link, 300)
    for _ in range(242):
        link = link.next
    link.number = "a"
    with refused('$["$values"][10].next.next.number', "expected int"):
        s.serialize(head, Link)
    data = JsonSerializer(references=References.ALLOW_CYCLES).serialize(chain(Link, 300), Link)
    with refused("$.next.next.number", "in the part with the id 241"):
        JsonSerializer(references=References.ALLOW_CYCLES).deserialize(data.replace(b":242,", b':"a",'), Link)
