import datetime as dt
from dataclasses import dataclass, field
from typing import Annotated, Any

import pytest

from shapeshift import Limits, References, SerializationContext, SerializationError, Surrogate, Tagged, Value
from shapeshift.json import JsonSerializer
from tests.support import read, refused, wire


class Texture:
    def __init__(self, path):
        self.path = path


class Cubemap(Texture):
    pass


@dataclass
class Material:
    texture: Texture | None
    layers: list["Material"] = field(default_factory=list)


def to_path(value, context):
    return {"asset": value.path} if isinstance(value, Texture) else NotImplemented


def from_path(data, target_type, context):
    is_texture = isinstance(target_type, type) and issubclass(target_type, Texture)
    return target_type(data["asset"].plain()) if is_texture else NotImplemented


def test_hooks_take_a_class_that_has_no_mapping(make):
    s = make(on_serialize=to_path, on_deserialize=from_path)
    assert wire(s, Material(Texture("a.png"))) == {"texture": {"asset": "a.png"}, "layers": []}
    assert s.deserialize(s.serialize(Material(Texture("a.png"))), Material).texture.path == "a.png"
    with pytest.raises(TypeError, match="or handle it in a hook"):
        s.serialize([range(3)])


def test_hooks_on_a_context_last_for_its_calls(make):
    s = make(on_serialize=lambda value, context: NotImplemented)
    context = SerializationContext(on_serialize=to_path, on_deserialize=from_path)
    assert s.deserialize(s.serialize(Texture("a"), context=context), Texture, context=context).path == "a"
    with pytest.raises(TypeError):
        s.serialize(Texture("a"))


def test_what_each_hook_sees(make):
    written, offered = [], []
    s = make(
        converters=[Surrogate(dt.date, int, dt.date.toordinal, dt.date.fromordinal)],
        on_serialize=lambda value, context: written.append(value) or NotImplemented,
        on_deserialize=lambda data, target, context: offered.append((type(data), data, target)) or NotImplemented,
    )
    value, declared = (dt.date(1, 1, 5), ["a", None]), tuple[dt.date, list[str | None]]
    assert s.deserialize(s.serialize(value, declared), declared) == value
    assert written == [value, *value]
    assert offered == [
        (Value, [5, ["a", None]], declared),
        (Value, 5, dt.date),
        (Value, ["a", None], list[str | None]),
        (Value, "a", str),
    ]


def test_a_hook_can_give_none(make):
    s = make(on_deserialize=lambda data, target, context: None if data == "gone" else NotImplemented)
    assert read(s, {"a": ["gone", "kept"]}) == {"a": [None, "kept"]}


@pytest.mark.parametrize(
    "declared",
    [Texture, Any, Texture | int, Annotated[Texture | int, Tagged.pair()]],
    ids=["class", "any", "union", "pair"],
)
@pytest.mark.parametrize("as_map", [True, False])
def test_hooks_keep_identity_and_type_metadata(referring, declared, as_map):
    def save(value, context):
        return to_path(value, context) if as_map else value.path if isinstance(value, Texture) else NotImplemented

    def load(data, target_type, context):
        if target_type not in (Texture, Cubemap):
            return NotImplemented
        assert not as_map or list(data) == ["asset"]
        return target_type(str(data["asset"] if as_map else data))

    s = referring(on_serialize=save, on_deserialize=load, types=[Texture, Cubemap], references=References.ALLOW_CYCLES)
    sky = Cubemap("sky")
    first, second, third = s.deserialize(s.serialize([sky, sky, Texture("a")], list[declared]), list[declared])
    assert first is second
    assert [(type(first), first.path), (type(third), third.path)] == [(Cubemap, "sky"), (Texture, "a")]


def test_hooks_can_serialize_again_with_the_same_context(referring):
    def seal(value, context):
        if type(value) is not Material:
            return NotImplemented
        return context.serializer.serialize(value.layers, list[Material], context=context)

    def unseal(data, target_type, context):
        if target_type is not Material:
            return NotImplemented
        return Material(
            None, context.serializer.deserialize(context.read(data, bytes), list[Material], context=context)
        )

    s = referring(on_serialize=seal, on_deserialize=unseal, references=References.ALLOW_CYCLES)
    base = Material(None)
    outer, inner = s.deserialize(s.serialize([Material(None, [base]), base], list[Material]), list[Material])
    assert outer.layers[0] is inner


def test_a_hook_can_read_its_own_node_and_its_parts(make):
    def upgrade(data, target_type, context):
        if target_type is not Material:
            return NotImplemented
        if "under" in data:
            return Material(None, [context.read(data["under"], Material)])
        material = context.read(data, Material)
        material.layers += context.read(Value([]), list[Material])
        return material

    back = read(
        make(on_deserialize=upgrade), {"under": {"texture": None, "layers": [{"under": {"texture": None}}]}}, Material
    )
    assert back == Material(None, [Material(None, [Material(None, [Material(None)])])])


def test_each_node_is_made_once_at_any_depth(make):
    nodes = []
    s = make(on_deserialize=lambda data, target, context: nodes.append(data) or NotImplemented)
    plain = 1
    for _ in range(40):
        plain = [plain]
    assert read(s, plain) == plain
    assert len(nodes) == 41
    assert all(outer[0] is inner for outer, inner in zip(nodes, nodes[1:], strict=False))  # noqa: RUF007


def test_an_exception_from_a_hook_is_the_cause(make):
    s = make(on_serialize=to_path, on_deserialize=from_path)
    with refused("$.texture", "on_deserialize raised KeyError") as caught:
        read(s, {"texture": {}}, Material)
    assert isinstance(caught.value.__cause__, KeyError)


def test_a_hook_that_clears_what_is_being_written(make):
    for container in ([Texture("a"), Texture("b")], {"a": Texture("a"), "b": Texture("b")}):

        def clear(value, context, container=container):
            if isinstance(value, Texture):
                container.clear()
            return to_path(value, context)

        try:
            assert len(wire(make(on_serialize=clear), container)) == 2
        except SerializationError as error:
            assert "changed size" in str(error)


@pytest.mark.parametrize("node", ['{"$ref":"1"}', '{"$id":"2","$values":"a"}'])
def test_an_id_in_a_slot_that_takes_none_is_refused(node):
    s = JsonSerializer(references=References.ALLOW_CYCLES, on_deserialize=lambda *_: NotImplemented)
    with refused("$[0]", "expected str"):
        s.deserialize(f'{{"$id":"1","$values":[{node}]}}', list[str])


def test_reading_a_part_at_the_greatest_depth(make):
    s = make(
        limits=Limits(max_depth=1),
        on_deserialize=lambda data, _, context: context.read(data, int) if data.kind == "number" else NotImplemented,
    )
    assert s.deserialize(s.serialize([1]), list[int]) == [1]
