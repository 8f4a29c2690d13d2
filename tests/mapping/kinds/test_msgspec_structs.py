"""msgspec's structs."""

import json
from decimal import Decimal
from typing import Annotated, Generic, TypeVar

import msgspec
import pytest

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


def test_a_structs_members_are_in_our_encodings(format_name):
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
