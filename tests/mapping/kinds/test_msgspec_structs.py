"""msgspec's structs."""

import dataclasses
import datetime as dt
import json
import uuid
from decimal import Decimal
from typing import Annotated, Any, Generic, TypeVar

import msgspec
import pytest
from hypothesis import given, strategies as st

from tests.support import EVERY_FORMAT, read, refused, round_trip, wire

T = TypeVar("T")


class Get(msgspec.Struct, tag=True, rename="camel", forbid_unknown_fields=True):
    item_key: Annotated[str, msgspec.Meta(min_length=1)]
    tags: list[str] = []


class Put(msgspec.Struct, tag="put", omit_defaults=True, kw_only=True, frozen=True):
    ttl: int | msgspec.UnsetType = msgspec.UNSET
    item_key: str = msgspec.field(name="k")
    force: bool = False


class Pair(msgspec.Struct, Generic[T], array_like=True, tag=7):
    left: T
    right: T | None = None

    def __post_init__(self):
        if self.left == self.right:
            raise ValueError("they are the same")


@pytest.mark.parametrize("value", [Get("a"), Put(item_key="b"), Put(item_key="b", ttl=1, force=True), Pair(1, 2)])
def test_a_struct_is_written_as_msgspec_writes_it(s, value):
    declared = Get | Put | Pair[int]
    assert wire(s, value, declared) == wire(s, value) == json.loads(msgspec.json.encode(value))
    round_trip(s, value, declared)


def test_a_struct_comes_back_in_every_format(format_name):
    class Rich(msgspec.Struct):
        price: Decimal
        blob: bytes
        inner: list[Get]

    round_trip(EVERY_FORMAT[format_name](), Rich(Decimal("1.10"), b"\xff", [Get("a"), Get("b", ["c"])]), Rich)


def test_a_structs_settings_hold(s):
    assert read(s, {"itemKey": "a"}, Get) == Get("a")
    for plain, declared, path, reason in [
        ({"itemKey": ""}, Get, "$.itemKey", "at least 1"),
        ({"itemKey": "a", "more": 1}, Get, "$.more", "unknown member"),
        ({"type": "put", "itemKey": "a"}, Get, "$.type", '"Get"'),
        ([7, 1, 1], Pair[int], "$", "they are the same"),
        ([8, 1], Pair[int], "$[0]", "7"),
    ]:
        with refused(path, reason):
            read(s, plain, declared)


@dataclasses.dataclass
class Cost:
    amount: Decimal


ZONES = st.sampled_from([None, dt.UTC, dt.timezone(dt.timedelta(minutes=-330))])
LEAVES = {
    int: st.integers(-(2**63), 2**64 - 1),
    float: st.floats(allow_nan=False, allow_infinity=False),
    str: st.text(max_size=5),
    bytes: st.binary(max_size=5),
    Decimal: st.decimals(allow_nan=False),
    dt.timedelta: st.timedeltas(),
    dt.datetime: st.datetimes(dt.datetime(2, 1, 1), dt.datetime(9998, 1, 1), timezones=ZONES),
    dt.date: st.dates(),
    dt.time: st.times(timezones=ZONES),
    uuid.UUID: st.uuids(),
    Cost: st.builds(Cost, st.decimals(allow_nan=False)),
    Get | Put: st.just(Get("a")) | st.just(Put(item_key="b")),
    Decimal | int: st.decimals(allow_nan=False) | st.integers(0, 9),
    dt.timedelta | int: st.timedeltas() | st.integers(0, 9),
}
KEYS = [str, int, Decimal, dt.timedelta, dt.date, uuid.UUID]


@st.composite
def members(draw, depth=2):
    """A type, and the strategy for its values."""
    kind = draw(st.sampled_from(["leaf", "list", "optional", "dict", "tuple", "struct"][: 6 if depth else 1]))
    if kind == "leaf":
        return draw(st.sampled_from(list(LEAVES.items())))
    inner, values = draw(members(depth - 1))
    if kind == "dict":
        key = draw(st.sampled_from(KEYS))
        return dict[key, inner], st.dictionaries(LEAVES[key], values, max_size=2)
    if kind == "struct":
        options = draw(st.fixed_dictionaries({"array_like": st.booleans(), "tag": st.sampled_from([None, "t", 3])}))
        cls = msgspec.defstruct("Drawn", [("long_name", inner)], rename="camel", **options)
        return cls, st.builds(cls, values)
    return {
        "list": (list[inner], st.lists(values, max_size=2)),
        "optional": (inner | None, st.none() | values),
        "tuple": (tuple[inner, int], st.tuples(values, st.just(1))),
    }[kind]


@pytest.mark.parametrize("name", ["json", "msgpack"])
@given(data=st.data())
def test_msgspec_and_we_read_each_others_structs(name, data):
    declared, values = data.draw(members())
    cls, s, peer = msgspec.defstruct("Outer", [("member", declared)]), EVERY_FORMAT[name](), getattr(msgspec, name)
    value = cls(data.draw(values))
    assert peer.decode(s.serialize(value, cls), type=cls) == value
    assert s.deserialize(peer.encode(value), cls) == peer.decode(peer.encode(value), type=cls)


def test_what_only_one_of_its_formats_or_types_has():
    class Odd(msgspec.Struct):
        by_pair: dict[tuple[int, int], Any]
        raw: msgspec.Raw

    s, raw = EVERY_FORMAT["msgpack"](), msgspec.Raw(msgspec.msgpack.encode([1, "a"]))
    value = Odd({(1, 2): Decimal("1.5"), (3, 4): dt.timedelta(1, 2)}, raw)
    assert s.serialize(value) == msgspec.msgpack.encode(value)
    assert s.deserialize(s.serialize(value), Odd) == msgspec.msgpack.decode(s.serialize(value), type=Odd)
