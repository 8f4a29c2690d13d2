"""Members that a class does not declare."""

import json
import random
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Literal

import msgpack
import pytest

from shapeshift import CollectUnknown, ExtensionData, SerializationError, ShapeShiftError, Tagged, Value
from shapeshift.json import JsonSerializer, deserialize, serialize
from shapeshift.msgpack import MsgPackSerializer
from tests.support import escaped, outcome, read, refused, round_trip

JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


@dataclass
class Cat:
    lives: int
    name: str = ""


@dataclass
class Dog:
    tricks: list[int]
    name: str = ""


@dataclass
class Opened:
    kind: Literal["Cat"]
    lives: int


@dataclass
class Closed:
    kind: Literal["Dog", "Wolf"]
    name: str = ""


@pytest.mark.parametrize(
    "declared", [Cat, Annotated[Cat | Dog, Tagged("kind")], Opened | Closed, Annotated[Opened | Closed, Tagged("kind")]]
)
def test_names_read_the_same_with_and_without_escapes(declared):
    chance = random.Random(3)
    entries = [("kind", '"Cat"'), ("kind", '"Dog"'), ("kind", '"Wolf"'), ("kind", "1"), ("lives", "9"), ("lives", "[]")]
    entries += [("name", '"é"'), ("tricks", "[1]"), ("other", "{}"), ("more", "1.5"), ("$type", '"Cat"')]
    fitted = 0
    for _ in range(1500):
        chosen = chance.choices(entries, k=chance.randrange(5))
        quick, slow = (
            outcome(JSON, "{" + ",".join(f"{spell(name)}:{value}" for name, value in chosen) + "}", declared)
            for spell in (json.dumps, escaped)
        )
        packed = bytes([0x80 + len(chosen)]) + b"".join(
            msgpack.packb(k) + msgpack.packb(json.loads(v)) for k, v in chosen
        )
        assert quick == outcome(MSGPACK, packed, declared)
        # With two faults, either may be the one that is reported.
        assert quick == slow or quick[0] == slow[0] == "$"
        fitted += quick[0] != "$"
    assert fitted > 20


@pytest.mark.parametrize("s", [JSON, MSGPACK])
@pytest.mark.parametrize("count", [2, 30, 2000])
def test_an_unknown_name_that_repeats_is_refused(s, count):
    names = [f"a_long_unknown_name_{number:05}_end" for number in range(count)]
    data = s.serialize(dict.fromkeys(names, 1) | {"lives": 1})
    assert s.deserialize(data, Cat) == Cat(1)
    with pytest.raises(SerializationError, match="duplicate key"):
        s.deserialize(data.replace(names[-1].encode(), names[0].encode()), Cat)


def test_skipping_checks_text_as_reading_does():
    chance = random.Random(4)
    pieces = [b"a" * 17, "é".encode(), "東".encode(), "😀".encode(), b"\\n", b"\\u00e9"] * 8
    pieces += [b"\x80", b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe6\x9d", b"\x01", b"\\x"]
    for _ in range(1500):
        data = b'{"lives":1,"other":["%b"]}' % b"".join(chance.choices(pieces, k=chance.randrange(12)))
        verdicts = []
        for declared in (Cat, dict):
            try:
                verdicts.append(JSON.deserialize(data, declared) and None)
            except ShapeShiftError as error:
                verdicts.append(error.offset)
        assert verdicts[0] == verdicts[1]


@dataclass
class Names:
    user_id: int = 0
    parseHTTPResponse2: int = 0
    _id: int = 0
    from_: int = 0


def test_unknown_members_can_be_errors(make):
    with refused("$[0].usr_id", 'unknown member; did you mean "user_id"?'):
        read(make(unknown="error"), [{"usr_id": 1}], list[Names])


@dataclass
class Open:
    a: int
    rest: ExtensionData = field(default_factory=dict)


def test_extension_data_is_written_back_as_it_arrived():
    text = b'{"a":1,"new":{"p":0.12345678901234567890123},"$type":"Later","n":[1.10,-0,1E+400]}'
    assert serialize(deserialize(text, Open)) == text
    assert deserialize(text, Open).rest["new"]["p"].plain() == Decimal("0.12345678901234567890123")


def test_extension_data_is_checked(s):
    @dataclass
    class Counts:
        rest: Annotated[dict[str, int], CollectUnknown()]

    round_trip(s, Counts({"rest": 1}), Counts)
    with refused("$.x", "expected int"):
        read(s, {"x": "1"}, Counts)
    with refused("$.a", "also the name of a member"):
        s.serialize(Open(1, {"a": Value(2)}))
    with refused("$.x", "duplicate key"):
        deserialize(b'{"a":1,"x":1,"x":2}', Open)


def test_a_collected_tag_is_not_written_twice(make):
    @dataclass
    class Note:
        rest: ExtensionData = field(default_factory=dict)

    s = make(types=[Note])
    data = s.serialize(Note({"a": Value(1)}))
    assert s.serialize(s.deserialize(data, Note)) == data
