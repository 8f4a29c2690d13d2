import collections
import json
import random
import sys
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import attrs
import msgpack
import numpy as np
import pytest

from shapeshift import (
    Converter,
    ExtensionData,
    Float32,
    Limits,
    References,
    SerializationContext,
    ShapeShiftError,
    Value,
)
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.support import refused


@dataclass(eq=False)
class Material:
    color: str = "red"


@dataclass(eq=False)
class Node:
    name: str = ""
    material: Material | None = None
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Room:
    doors: list["Room"] = field(default_factory=list)
    named: dict[str, "Room | list[Room]"] = field(default_factory=dict)
    anything: Any = None


@pytest.fixture
def s(referring):
    return referring(references=References.ALLOW_CYCLES)


def again(s, value, declared=Any):
    return s.deserialize(s.serialize(value, declared), declared)


def test_the_json_form_is_that_of_system_text_json():
    material = Material()
    text = JsonSerializer(references=References.REJECT_CYCLES).serialize([material, material, {}, {"$id": (1,)}])
    assert json.loads(text) == {
        "$id": "1",
        "$values": [{"$id": "2", "color": "red"}, {"$ref": "2"}, {"$id": "3"}, {"$id": "4", "$$id": [1]}],
    }


def test_the_messagepack_form():
    s = MsgPackSerializer(references=References.REJECT_CYCLES)
    lists = [[] for _ in range(70_000)]
    definition, (*defined, first, middle, last) = msgpack.unpackb(
        s.serialize([*lists, lists[0], lists[300], lists[-1]])
    )
    assert (definition, defined[0]) == (msgpack.ExtType(106, b"\1"), [msgpack.ExtType(106, b"\2"), []])
    assert [first, middle, last] == [msgpack.ExtType(105, id) for id in (b"\2", b"\1\x2e", (70_001).to_bytes(4))]


def test_what_keeps_its_identity(s):
    shared = [Material(), [1], {"a": 1}, {1}, collections.deque([1]), np.arange(2), bytearray(b"a")]
    types = [Material, list[int], dict[str, int], set[int], collections.deque[int], np.ndarray, bytearray]
    for value, declared in zip(shared, types, strict=True):
        first, second = again(s, (value, value), tuple[declared, declared | None])
        assert first is second
        assert type(first) is type(value)
    assert b"ref" not in JsonSerializer(references=References.ALLOW_CYCLES).serialize(["text", "text", (), ()])


def test_cycles_through_classes_lists_and_dicts(s):
    root = Node("root")
    root.children.append(Node("leaf", parent=root))
    back = again(s, root, Node)
    assert back.children[0].parent is back
    items = [{}]
    items[0]["items"] = items
    items[0]["self"] = items[0]
    back = again(s, items)
    assert back[0]["items"] is back
    assert back[0]["self"] is back[0]


def test_reject_cycles_keeps_sharing_and_refuses_cycles(referring, s):
    strict = referring(references=References.REJECT_CYCLES)
    leaf = []
    first, second = again(strict, [leaf, leaf])
    assert first is second
    leaf.append(leaf)
    with refused("$[0]", "References.ALLOW_CYCLES"):
        strict.serialize(leaf)
    with refused("$[0]", "References.ALLOW_CYCLES"):
        strict.deserialize(s.serialize(leaf))


def test_callbacks_see_a_finished_graph(s):
    seen = []

    @dataclass(eq=False)
    class Part:
        name: str
        parts: list[Any] = field(default_factory=list)
        owner: Any = None
        depth: int = field(default=0, init=False)

        def __post_init__(self):
            seen.append(("post_init", self.name, self.owner and len(self.owner.parts)))

        def __after_deserialize__(self):
            seen.append(("after", self.name, self.owner and len(self.owner.parts)))

    whole = Part("whole")
    whole.parts += [Part("a", owner=whole), Part("b", owner=whole)]
    seen.clear()
    again(s.replace(types=[Part]), whole)
    assert seen == [(step, *part) for step in ("post_init", "after") for part in (("a", 2), ("b", 2), ("whole", None))]


@attrs.define(eq=False)
class Peer:
    peers: set["Peer"] = attrs.Factory(set)


class Plain:
    later: "Plain | None" = None

    def __init__(self, other: "Plain | None" = None):
        self.other = other


def test_cycles_through_other_kinds_of_class(s):
    peer = Peer()
    peer.peers.add(Peer({peer}))
    back = again(s, peer, Peer)
    assert next(iter(back.peers)).peers == {back}
    plain = Plain()
    plain.later = plain
    back = again(s, plain, Plain)
    assert back.later is back


def test_a_cycle_that_cannot_be_rebuilt_is_an_error_on_writing(s):
    plain = Plain()
    plain.other = plain
    with refused("$.other", "could not be rebuilt"):
        s.serialize(plain, Plain)
    pair = ([],)
    pair[0].append(pair)
    with refused(None, "could not be rebuilt"):
        s.serialize(pair, tuple[list[tuple[Any]]])
    with refused(None, "could not be rebuilt"):
        s.serialize(pair)


def test_a_converter_can_take_part_in_cycles(s):
    class Linked(Converter[Plain]):
        rebuilds_cycles = True

        def read(self, decoder, context):
            plain = Plain()
            decoder.identify(plain)
            assert plain in context.read_objects.values()
            decoder.read_start_vector()
            plain.other = decoder.read_value(Plain | None)
            decoder.read_end_vector()
            return plain

        def write(self, encoder, value, context):
            assert context.written_ids[id(value)] == context.next_id - 1
            encoder.write_start_vector(1)
            encoder.write_value(value.other, Plain | None)
            encoder.write_end_vector()

    plain = Plain()
    plain.other = plain
    back = again(s.replace(converters=[Linked()]), plain, Plain)
    assert back.other is back


def test_a_long_graph_that_an_older_release_nested():
    opened = "".join(f'{{"$id":"{n}","doors":{{"$id":"{n + 1}","$values":[' for n in range(1, 6000, 2))
    data, back = opened + "]}}" * 3000, []
    s = JsonSerializer(references=References.ALLOW_CYCLES)
    with refused(None, "max_depth"):
        s.deserialize(data, Room)
    deep = s.replace(limits=Limits(max_depth=10**6))
    limit, size = sys.getrecursionlimit(), threading.stack_size(256 << 20)
    sys.setrecursionlimit(10**6)
    try:
        thread = threading.Thread(target=lambda: back.append(deep.deserialize(data, Room)))
        thread.start()
        thread.join()
    finally:
        sys.setrecursionlimit(limit)
        threading.stack_size(size)
    for room in back:
        back += room.doors
    assert len(back) == 3000


@dataclass(eq=False)
class Newer:
    preview: Node
    main: Node
    material: Material


@dataclass(eq=False)
class Older:
    main: Node
    material: Material


@dataclass(eq=False)
class Keeping:
    main: Node
    rest: ExtensionData


def newer():
    preview = Node("preview", Material("blue"))
    preview.children.append(Node("main", preview.material, preview))
    return Newer(preview, preview.children[0], preview.material)


def test_a_reference_into_a_skipped_member_resolves(s):
    back = s.deserialize(s.serialize(newer()), Older)
    assert back.material.color == "blue"
    assert back.main.material is back.material is back.main.parent.material
    assert back.main.parent.children == [back.main]


def test_extension_data_keeps_its_references_through_another_save(s):
    back = s.deserialize(s.serialize(s.deserialize(s.serialize(newer()), Keeping)), Newer)
    assert back.preview.children == [back.main]
    assert back.material is back.main.material is back.preview.material


@pytest.mark.parametrize(
    ("text", "declared", "reason"),
    [
        ('[{"$ref":"7"}]', list[Material], "the reference 7 has no definition"),
        ('[{"$id":"1"},{"$id":"1"}]', list[Material], "defined twice"),
        ('[{"$id":"1"},{"$ref":"1"}]', tuple[Material, Node], "expected Node, found a reference to Material"),
        ('[{"$id":"1","$values":[1]},{"$ref":"1"}]', tuple[list[int], list[str]], "a list with other contents"),
        ('{"$id":"1","$values":[{"$ref":"1"},5]}', list[list[str] | int], "a list with other contents"),
        ('{"$id":"1","other":{"$ref":"1"}}', Plain, "could not be rebuilt"),
        ('[{"$id":"1"},{"$ref":"1","color":""}]', list[Material], "no other member"),
        ('{"$id":"1","$values":[],"more":1}', list[int], "no other member"),
        ('{"$id":"0"}', Material, "a number from 1"),
        ('{"$id":1}', Material, "expected str"),
        ('{"$id":"1"}', list[int], "expected list, found a map"),
    ],
)
def test_references_that_do_not_fit(text, declared, reason):
    with refused(None, reason):
        JsonSerializer(references=References.ALLOW_CYCLES).deserialize(text, declared)


def test_a_shared_object_must_fit_every_slot_on_writing(s):
    numbers, material = [1], Material()
    with refused("$[1]", "expected list[str]"):
        s.serialize((numbers, numbers), tuple[list[int], list[str]])
    with refused("$[1]", "first written under Any"):
        s.serialize((material, material), tuple[Any, Material])
    first, second = again(s.replace(types=[Material]), (material, material), tuple[Any, Material])
    assert first is second


def test_one_context_shares_its_table_over_several_calls(s):
    root = Node("root", Material())
    root.children.append(Node("leaf", root.material, root))
    other = Node("other", root.material)
    saving, loading = SerializationContext(), SerializationContext()
    saved = [s.serialize(node, Node, context=saving) for node in (root, root.children[0], other)]
    first, leaf, last = (s.deserialize(data, Node, context=loading) for data in saved)
    assert (first.children, leaf.parent, last.material) == ([leaf], first, first.material)
    with refused("$", "use a new SerializationContext for each save"):
        s.serialize(root, Node, context=saving)
    pair = (root, other)
    s.serialize(pair, context=saving)
    with refused("$", "use a new SerializationContext for each save"):
        s.serialize(pair, context=saving)


def test_a_failed_call_does_not_poison_the_context(s):
    node, saving, loading = Node(5, Material()), SerializationContext(), SerializationContext()
    node.children.append(Node(material=node.material))
    node.children.append(None)
    with refused(None):
        s.serialize(node, Node, context=saving)
    node.name, node.children = "fixed", node.children[:1]
    data = s.serialize(node, Node, context=saving)
    with pytest.raises(ShapeShiftError):
        s.deserialize(data[:-3], Node, context=loading)
    back = s.deserialize(data, Node, context=loading)
    assert back.material is back.children[0].material


def test_two_threads_cannot_use_one_context_at_once(s):
    context, errors = SerializationContext(), []

    def intrude():
        with refused("$", "in use by another thread") as caught:
            s.serialize([], context=context)
        errors.append(caught.value)

    @dataclass
    class Slow:
        def __before_serialize__(self):
            thread = threading.Thread(target=intrude)
            thread.start()
            thread.join()

    s.serialize(Slow(), context=context)
    assert len(errors) == 1


def shape_of(root):
    """The graph as a list of nodes, with each link as the index of its target."""
    order, numbers, nodes = [root], {id(root): 0}, []
    for value in order:
        parts = (value.doors, value.named, value.anything) if type(value) is Room else value
        links = []
        for part in parts.values() if type(parts) is dict else parts:
            if type(part) in (Room, list, dict) and numbers.setdefault(id(part), len(order)) == len(order):
                order.append(part)
            links.append(numbers.get(id(part), repr(part)))
        nodes.append((type(value), list(value) if type(value) is dict else None, links))
    return nodes


@pytest.mark.parametrize("hooked", [False, True])
def test_random_graphs_come_back_in_the_same_shape(s, hooked):
    s = s.replace(types=[Room], on_deserialize=(lambda *_: NotImplemented) if hooked else None)
    chance = random.Random(4)
    for _ in range(150):
        rooms = [Room() for _ in range(chance.randint(1, 6))]
        lists = [chance.choices(rooms, k=chance.randrange(4)) for _ in range(3)]
        dicts = [
            {key: chance.choice(rooms + lists) for key in chance.sample(["a", "$id", "$ref"], 2)} for _ in range(2)
        ]
        for room in rooms:
            room.doors, room.named = chance.choice(lists), chance.choice(dicts)
            room.anything = chance.choice([None, 1.5, *rooms, *lists, *dicts])
        assert shape_of(again(s, rooms[0], Room)) == shape_of(rooms[0])


@pytest.mark.parametrize(
    ("shared", "first", "second"),
    [
        ([1], list[float], list[int]),
        ([0.1], list[Float32], list[float]),
        ({1}, Collection[int], set[int] | None),
        (collections.OrderedDict(a=1), Mapping[str, int], collections.OrderedDict[str, int]),
        ([(1, 2)], list[Sequence[int]], list[tuple[int, int]]),
    ],
)
def test_an_object_that_its_first_slot_converts_must_still_fit_the_second(referring, shared, first, second):
    s = referring(references=References.ALLOW_CYCLES)
    with refused("$[1]", "declare both alike"):
        s.serialize((shared, shared), tuple[first, second])
    one, other = again(s, (shared, shared), tuple[first, first | None])
    assert one is other


@dataclass(eq=False)
class Open:
    rest: ExtensionData = field(default_factory=dict)


def test_an_unknown_member_may_lead_back_to_its_owner():
    s = JsonSerializer(references=References.ALLOW_CYCLES)
    text = b'{"$id":"1","part":{"$id":"2","owner":{"$ref":"1"}}}'
    assert s.serialize(s.deserialize(text, Open)) == text


def test_keys_of_a_value_are_not_taken_for_ids(referring):
    value = Value([{"$ref": "1"}, {"$id": "1", "$values": 2}, {"$$id": 3, "id": 4}])
    assert again(referring(references=References.ALLOW_CYCLES), value, Value) == value
