import itertools
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any

import pytest

from shapeshift import CollectUnknown, ExtensionData, Member, Number, Value, positional
from shapeshift.json import JsonSerializer, deserialize, serialize
from shapeshift.msgpack import MsgPackSerializer
from tests.support import assert_same, read, refused, round_trip, wire


@dataclass
class Names:
    user_id: int = 0
    parseHTTPResponse2: int = 0
    _id: int = 0
    from_: int = 0


@pytest.mark.parametrize(
    ("naming", "expected"),
    [
        ("camel", "userId parseHttpResponse2 _id from"),
        ("pascal", "UserId ParseHttpResponse2 _Id From"),
        ("kebab", "user-id parse-http-response2 _id from"),
        ("snake", "user_id parse_http_response2 _id from"),
        ("upper_snake", "USER_ID PARSE_HTTP_RESPONSE2 _ID FROM"),
        ("upper_kebab", "USER-ID PARSE-HTTP-RESPONSE2 _ID FROM"),
        (str.title, "User_Id Parsehttpresponse2 _Id From_"),
    ],
)
def test_naming(make, naming, expected):
    assert " ".join(wire(make(naming=naming), Names())) == expected
    round_trip(make(naming=naming), {"dict_key": Names(1, 2, 3, 4)}, dict[str, Names])


def test_a_collision_of_names_is_an_error(make):
    @dataclass
    class Twice:
        user_id: int
        userId: int

    with pytest.raises(TypeError, match="Twice: user_id and userId would both be named 'userId'"):
        make(naming="camel").contract(Twice)


def test_omit_defaults_leaves_out_only_what_would_come_back_the_same(make):
    @dataclass
    class Options:
        count: Any = 0
        ratio: float = 0.0
        price: Decimal = Decimal("1.0")
        pair: tuple[Any, ...] = (1,)
        tags: list[str] = field(default_factory=list)
        serial: int = field(default_factory=itertools.count().__next__)

    sparse = make(omit_defaults=True)
    assert wire(sparse, Options(serial=1)) == {"serial": 1}
    changed = Options(False, -0.0, Decimal("1.00"), (1.0,), ["a"])
    assert len(wire(sparse, changed)) == 6
    round_trip(sparse, changed, Options)


def test_unknown_members_can_be_errors(make):
    with refused("$[0].usr_id", 'unknown member; did you mean "user_id"?'):
        read(make(unknown="error"), [{"usr_id": 1}], list[Names])


@dataclass
class Player:
    health: Annotated[int, Member(aliases=["hp"])]
    title: Annotated[str | None, Member(omit_none=True)]
    login: Annotated[str, Member(name="user name")] | None = None
    motto: Annotated[str | None, Member(omit_none=True)] = "hello"
    score: Annotated[int, Member(write_if=lambda score: score > 0)] = 0
    socket: Annotated[range | None, Member(ignore=True)] = None


def test_member_settings(make):
    s = make(naming="pascal")
    assert wire(s, Player(5, None, socket=range(1))) == {"Health": 5, "user name": None, "Motto": "hello"}
    assert read(s, {"hp": 5, "Socket": 1}, Player) == Player(5, None)
    round_trip(s, Player(5, "sir", "x", None, 3), Player)
    with refused("$.Health", "duplicate key"):
        read(s, {"Health": 1, "hp": 5}, Player)
    with refused("$.Score", "write_if of score raised TypeError"):
        s.serialize(Player(5, None, score=None))


def test_settings_for_a_class_that_is_not_ours(make):
    s = make(members={Player: {"health": Member(name="life"), "motto": Member(ignore=True)}})
    assert wire(s, Player(5, None)) == {"life": 5, "user name": None}
    assert read(s, {"hp": 5}, Player).health == 5
    with pytest.raises(TypeError, match="helth, which is not a member of Player"):
        make(members={Player: {"helth": Member()}}).contract(Player)


@pytest.mark.parametrize("member", [Member(ignore=True), Member(write_if=bool)])
def test_a_member_that_may_be_left_out_needs_a_default(make, member):
    with pytest.raises(TypeError, match=r"Player\.health: .*no default"):
        make(members={Player: {"health": member}}).contract(Player)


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


def test_a_value_acts_like_its_data():
    value = deserialize(b'{"a":[1,2.50,"x",null,true]}', Value)
    assert value == {"a": [1, 2.5, "x", None, True]} == value.plain()
    assert value != {"a": [True, 2.5, "x", None, True]}
    assert (value.kind, list(value), len(value["a"]), "a" in value, value.get("b")) == ("map", ["a"], 5, True, None)
    assert (int(value["a"][0]), float(value["a"][1]), str(value["a"][2])) == (1, 2.5, "x")
    assert value["a"][1].data.digits == "2.50"
    assert hash(value) == hash(Value(value.plain()))
    with pytest.raises(TypeError, match="is a string"):
        value["a"][2][0]


def test_a_value_moves_between_formats_with_its_precision(s):
    value = deserialize(b"[0.1,-65.613616999999977,0.12345678901234567890123,18446744073709551617]", Value)
    expected = [0.1, -65.613616999999977, Decimal("0.12345678901234567890123"), 2**64 + 1]
    assert s.deserialize(s.serialize(value), Value).plain() == expected
    assert wire(s, Value(Number(300, "uint8"))) == 300


@positional
@dataclass
class Sample:
    time: Annotated[int, Member(key=0)]
    unit: Annotated[str, Member(key=3)] = "m"
    value: Annotated[float, Member(key=2)] = 0.0


def test_positional_classes():
    s = MsgPackSerializer()
    assert_same(wire(s, Sample(1, "s", 2.0)), [1, None, 2.0, "s"])
    assert read(s, [1], Sample) == Sample(1)
    assert read(s, [1, {"retired": 1}, 2.0, "s", "newer"], Sample) == Sample(1, "s", 2.0)
    assert wire(s.replace(omit_defaults=True), [Sample(1), Sample(1, "s")]) == [[1], [1, None, 0.0, "s"]]
    with refused("$", 'missing required member "time"'):
        read(s, [], Sample)
    with refused("$[2]", "expected float"):
        read(s, [1, None, "x"], Sample)
    assert wire(JsonSerializer(), Sample(1)) == {"time": 1, "unit": "m", "value": 0.0}


def test_positions_follow_declared_order_or_are_all_given():
    @positional
    @dataclass
    class Pair:
        a: int
        b: int

    assert wire(MsgPackSerializer(), Pair(1, 2)) == [1, 2]
    keyed = {name: Member(key=key) for key, name in enumerate(["from_", "_id", "user_id", "parseHTTPResponse2"])}
    assert wire(MsgPackSerializer(members={Names: keyed}), Names(1, 2, 3, 4)) == [4, 3, 1, 2]
    with pytest.raises(TypeError, match="every member a key"):
        MsgPackSerializer(members={Pair: {"a": Member(key=1)}}).contract(Pair)


def test_a_key_that_is_a_map_has_no_plain_value():
    with refused("$", "no plain value"):
        MsgPackSerializer().deserialize(b"\x81\x80\x01", Value).plain()


def test_a_collected_tag_is_not_written_twice(make):
    @dataclass
    class Note:
        rest: ExtensionData = field(default_factory=dict)

    s = make(types=[Note])
    data = s.serialize(Note({"a": Value(1)}))
    assert s.serialize(s.deserialize(data, Note)) == data
