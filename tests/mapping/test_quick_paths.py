"""Each short way gives what the long way gives, and refuses what it refuses."""

import base64
import datetime as dt
import enum
import gc
import io
import json
import random
import re
import uuid
import weakref
import zoneinfo
from dataclasses import dataclass, field, make_dataclass
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict

import attrs
import msgpack
import pytest

from shapeshift import Limits, Member, SerializationError, ShapeShiftError, Tagged, polymorphic
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer

JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


def outcome(s, data, declared):
    try:
        return repr(s.deserialize(data, declared))
    except SerializationError as error:
        return str(error)


def escaped(text):
    """A JSON string that no short way takes."""
    return '"' + "".join(f"\\u{ord(character):04x}" for character in text) + '"'


def mutated(chance, text, alphabet):
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(["", *alphabet]) + text[at + chance.randrange(2) :]
    return text


Colour = enum.Enum("Colour", {"RED": "red", "GREEN": "green"})
SPELLINGS = {
    dt.datetime: ["2024-02-29T23:59:59Z", "0001-01-01T00:00:00.123456+05:30", "9999-12-31T12:00:00.1234567"],
    dt.date: ["2024-02-29", "2023-12-31"],
    dt.time: ["23:59:59", "00:00:00.5Z", "12:30:00.000001-08:00"],
    dt.timedelta: ["P1DT2H30M", "-PT0.5S", "PT0S", "P99999999DT59.999999S"],
    uuid.UUID: ["123e4567-e89b-12d3-A456-426614174000"],
    bytes: [base64.b64encode(bytes(range(250, 250 - size, -1))).decode() for size in (0, 1, 2, 3, 50)],
    Colour: ["red", "green"],
    int: ["0", "-12", "999999999999999999", "12345678901234567890123"],
}


@pytest.mark.parametrize("declared", SPELLINGS)
def test_text_reads_the_same_with_and_without_escapes(declared):
    chance = random.Random(1)
    for _ in range(1500):
        text = mutated(chance, chance.choice(SPELLINGS[declared]), "0123456789-+:.=/TZPDHMSaf ")
        quick, slow = json.dumps(text), escaped(text)
        assert outcome(JSON, quick, declared) == outcome(JSON, slow, declared)
        assert outcome(JSON, f"{{{quick}:1}}", dict[declared, int]) == outcome(
            JSON, f"{{{slow}:1}}", dict[declared, int]
        )


def test_text_is_written_as_the_standard_library_writes_it():
    chance = random.Random(2)
    zones = [None, dt.UTC, dt.timezone(dt.timedelta(minutes=-330)), dt.timezone(dt.timedelta(seconds=7))]
    zones += [zoneinfo.ZoneInfo("America/New_York"), zoneinfo.ZoneInfo("Europe/London")]
    for size in range(400):
        moment = dt.datetime(1800, 1, 1) + dt.timedelta(0, chance.randrange(10**10), chance.choice([0, 10, 999999]))
        moment = moment.replace(tzinfo=chance.choice(zones), fold=size % 2)
        data, identifier = chance.randbytes(size), uuid.UUID(int=chance.getrandbits(size % 129))
        expected = [re.sub(r"\+00:00$", "Z", moment.isoformat()), base64.b64encode(data).decode(), str(identifier)]
        assert json.loads(JSON.serialize([moment, data, identifier])) == expected
        duration = dt.timedelta(microseconds=chance.randrange(-(10 ** (size % 20)), 10 ** (size % 20)))
        for s in (JSON, MSGPACK):
            assert s.deserialize(s.serialize(duration), dt.timedelta) == duration
            assert s.deserialize(s.serialize(moment), dt.datetime).isoformat() == moment.isoformat()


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


@pytest.mark.parametrize("slots", [False, True])
@pytest.mark.parametrize("count", [6, 63, 70])
def test_exactly_the_members_at_their_defaults_are_left_out(slots, count):
    chance = random.Random(5)
    kinds = [(int | None, None, [None, 0]), (float, 0.0, [0.0, -0.0, 1.5]), (int | bool, 1, [1, True, 2])]
    kinds += [(str, "abc", ["".join("abc"), ""]), (bool, False, [False, True]), (list[int], list, [[], [1]])]
    members = {f"m{index}": kinds[index % len(kinds)] for index in range(count)}
    fields = [(name, kind, field(default_factory=d) if d is list else d) for name, (kind, d, _) in members.items()]
    cls, s = make_dataclass("Sparse", fields, slots=slots), JsonSerializer(omit_defaults=True)
    for _ in range(50):
        values = {name: chance.choice(choices) for name, (*_, choices) in members.items()}
        expected = {name: value for name, value in values.items() if value is not members[name][2][0]}
        assert s.serialize(cls(**values)) == JSON.serialize(expected)


def test_a_member_that_is_never_omitted_stays_among_those_that_are():
    @dataclass
    class Note:
        kind: Literal["note"] = "note"
        text: Annotated[str, Member(write_if=str.isupper)] = "x"
        count: int = 0

    declared = Annotated[Note | Cat, Tagged("kind")]
    assert JsonSerializer(omit_defaults=True).serialize(Note(text="y"), declared) == b'{"kind":"note"}'


def test_attrs_runs_what_its_constructor_would():
    calls = []

    @attrs.define
    class Checked:
        low: int = attrs.field(
            validator=lambda self, attribute, value: calls.append((attribute.name, value, self.high))
        )
        high: int = attrs.field(default=9, validator=attrs.validators.gt(0))
        _tags: list[int] = attrs.Factory(list)

        def __attrs_post_init__(self):
            calls.append("after")

    assert attrs.astuple(JSON.deserialize('{"low":1}', Checked)) == (1, 9, [])
    assert calls == [("low", 1, 9), "after"]
    with pytest.raises(SerializationError, match=r"Checked\(\) raised ValueError: 'high' must be > 0"):
        JSON.deserialize('{"low":1,"high":0}', Checked)
    with attrs.validators.disabled():
        assert JSON.deserialize('{"low":1,"high":0}', Checked).high == 0


def test_an_attrs_constructor_that_does_more_is_called():
    @attrs.frozen(cache_hash=True)
    class Hashed:
        number: int

    @attrs.define
    class Early:
        number: int

        def __attrs_pre_init__(self):
            raise ValueError("early")

    @attrs.define(slots=False)
    class Doubling:
        number: int

        def __setattr__(self, name, value):
            vars(self)[name] = 2 * value

    assert hash(JSON.deserialize('{"number":1}', Hashed)) == hash(Hashed(1))
    assert JSON.deserialize('{"number":1}', Doubling).number == 2
    with pytest.raises(SerializationError, match="early"):
        JSON.deserialize('{"number":1}', Early)


class Pair(NamedTuple):
    left: int
    right: list[int] = ()


def test_a_named_tuple_keeps_its_own_constructor_and_is_written_as_its_elements():
    class Positive(Pair):
        def __new__(cls, left, right=()):
            return super().__new__(cls, abs(left), right)

    class Shifted(Pair):
        left = property(lambda self: self[0] + 1)

    assert JSON.deserialize("[-1]", Positive) == (1, ())
    assert JSON.deserialize("[-1]", Pair) == (-1, ())
    assert JSON.serialize(Shifted(1, []), Shifted) == b"[1,[]]"


def test_a_cycle_through_a_tuple_that_was_read_is_collected():
    cat = JSON.deserialize('[1,{"lives":1}]', tuple[int, Cat])
    cat[1].name, alive = cat, weakref.ref(cat[1])
    del cat
    gc.collect()
    assert alive() is None


class Entry(TypedDict):
    first: int
    second: NotRequired[str]
    third: int


@pytest.mark.parametrize("s", [JSON, MSGPACK])
def test_a_typed_dict_is_written_in_declared_order_and_whole(s):
    assert s.serialize({"third": 3, "first": 1}, Entry) == s.serialize({"first": 1, "third": 3})
    with pytest.raises(SerializationError, match=r"\$.other: Entry has no such key"):
        s.serialize({"first": 1, "other": 2, "third": 3}, Entry)
    with pytest.raises(SerializationError, match='missing required member "third"'):
        s.serialize({"first": 1, "second": ""}, Entry)


@pytest.mark.parametrize("s", [JSON, MSGPACK])
@pytest.mark.parametrize("limit", [3, 256, 300])
def test_uuids_that_collide_are_refused_past_the_limit(s, limit):
    s = s.replace(limits=Limits(max_hash_collisions=limit))
    others = [uuid.uuid5(uuid.NAMESPACE_URL, str(number)) for number in range(400)]
    colliding = [uuid.UUID(int=number * (2**61 - 1)) for number in range(1, limit + 2)]
    for keys, is_refused in ((colliding[1:] + others, False), (colliding + others, True), (others + colliding, True)):
        for value, declared, plain in (
            (set(keys), set[uuid.UUID], keys),
            (dict.fromkeys(keys), dict[uuid.UUID, None], {str(key): None for key in keys}),
        ):
            if not is_refused:
                assert s.deserialize(s.serialize(value, declared), declared) == value
                continue
            with pytest.raises(SerializationError, match="max_hash_collisions"):
                s.serialize(value, declared)
            with pytest.raises(SerializationError, match="max_hash_collisions"):
                s.deserialize(s.serialize(plain), declared)


def test_a_class_that_is_defined_again_takes_over_its_tag():
    @polymorphic
    @dataclass
    class Base:
        pass

    for _ in range(2):

        @dataclass
        class Again(Base):
            number: int

        assert JSON.deserialize(JSON.serialize(Again(1), Base), Base) == Again(1)


def test_unions_in_another_order_are_not_confused():
    for _ in range(2):
        assert JSON.deserialize('["2024-03-01"]', list[str | dt.date]) == ["2024-03-01"]
        assert JSON.deserialize('["2024-03-01"]', list[dt.date | str]) == [dt.date(2024, 3, 1)]


def test_a_stream_runs_each_constructor_once_however_it_is_cut():
    made = []

    @dataclass
    class Counted:
        number: int

        def __post_init__(self):
            made.append(self.number)

    data = b"".join(b'{"inner":{"number":%d},"rest":1}\n' % number for number in range(50))
    chunks = [data[at : at + 45] for at in range(0, len(data), 45)]
    assert len(list(JSON.iter_documents(chunks, make_dataclass("Outer", [("inner", Counted)])))) == 50
    assert made == list(range(50))


def test_the_values_before_one_that_fails_are_written():
    with pytest.raises(SerializationError, match="record 3"):
        JSON.write_documents(file := io.BytesIO(), [1, 2, "x"], int)
    assert file.getvalue() == b"1\n2\n"


@pytest.mark.parametrize("declared", [int, float, str, bool, int | None, float | None])
def test_a_member_or_a_place_takes_just_what_the_root_takes(s, declared):
    holder = make_dataclass("Holder", [("a", declared)])
    # Each size of header, in front of enough bytes for any misreading of it.
    sizes = (0, 15, 16, 24, 256, 70_000)
    values = [kind for size in sizes for kind in ([1] * size, dict.fromkeys(map(str, range(size)), 1), "x" * size)]
    values += [bytes(3), bytes(300), None, True, 0.5, -1, -200, 200, 2**40, -(2**40), 2**63, 2**70]

    def outcome(wire, target, pick):
        try:
            return repr(pick(s.deserialize(s.serialize(wire), target)))
        except SerializationError as error:
            return error.reason.rpartition(", ")[2]

    for value in values:
        alone = outcome(value, declared, lambda found: found)
        assert outcome({"a": value, "z": "x" * 40_000}, holder, lambda found: found.a) == alone
        assert outcome([value, "x" * 40_000], tuple[declared, str], lambda found: found[0]) == alone
