import collections
import datetime as dt
import ipaddress
import pathlib
import typing
import uuid
from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

import pytest

import shapeshift
from shapeshift import Char, Float32, SerializationError
from shapeshift.json import JsonSerializer
from tests.strategies import Access, Color, Level
from tests.support import assert_same, read, refused, round_trip, wire


@pytest.mark.parametrize(
    ("value", "declared"),
    [
        ((1, "a", ()), tuple[int, str, tuple[()]]),
        ((1, 2), tuple[int, ...]),
        ((1, [2]), tuple),
        ({(1, 2)}, set),
        (frozenset({"a"}), typing.FrozenSet[str]),  # noqa: UP006
        (collections.deque([1]), collections.deque[int]),
        (collections.Counter("aab"), collections.Counter[str]),
        ({(3, 4): "wall"}, dict[tuple[int, int], str]),
        ({1: 0, "1": 1, None: 2}, dict[int | str | None, int]),
        ({-5: 0, 0: 1, 2**70: 2}, dict[int, int]),
        ({True: 0, False: 1}, dict[bool, int]),
        ({0.5: 0, 1e300: 1}, dict[float, int]),
        ({Color.RED: 0}, dict[Color, int]),
        ({Level.LOW: 0}, dict[Level, int]),
        ({b"\xff": 0}, dict[bytes, int]),
        ({uuid.UUID(int=5): {dt.date(2024, 2, 29): 0}}, dict[uuid.UUID, dict[dt.date, int]]),
        ({dt.datetime(2024, 1, 1, tzinfo=dt.UTC): 0}, dict[dt.datetime, int]),
        ({Decimal("2.50"): 0}, dict[Decimal, int]),
        (bytearray(b"ab"), bytearray),
        (1 - 2j, complex),
        (Fraction(-3, 4), Fraction),
        (pathlib.Path("a/b"), pathlib.Path),
        (pathlib.PureWindowsPath("c:/a"), pathlib.PureWindowsPath),
        (ipaddress.ip_network("10.0.0.0/8"), ipaddress.IPv4Network),
        (ipaddress.ip_interface("::1/64"), ipaddress.IPv6Interface),
        (dt.datetime.fromisoformat("2024-03-01T09:00:00+05:30"), dt.datetime),
        (Decimal("12345678901234567.89"), Decimal),
        (Decimal("2.50"), Decimal),
        (Decimal("-0.0"), Decimal),
    ],
)
def test_values_come_back(s, value, declared):
    round_trip(s, value, declared)


def test_any_holds_plain_data(s):
    class Name(str):
        pass

    class Stack(list):
        pass

    given = [Name("a"), Stack([1]), (1, 2), {3}, Color.RED, Level.HIGH, dt.date(2024, 1, 2), {Name("k"): 1}]
    unordered = {3} if s.format_name == "cbor" else [3]
    assert_same(wire(s, given), ["a", [1], [1, 2], unordered, "red", 2, "2024-01-02", {"k": 1}])


def test_a_scalar_subclass_is_its_plain_value(s):
    class Name(str):
        def __str__(self):
            return "other"

    assert wire(s, Name("a"), str) == "a"
    assert wire(s, Level.LOW, int) == Level.LOW.value


@pytest.mark.parametrize(
    ("plain", "declared", "path", "reason"),
    [
        ("abc", list[str], "$", "expected list, found a string"),
        ("false", bool, "$", "expected bool"),
        (1, bool, "$", "expected bool"),
        ([1], tuple[int, int], "$", "2 elements, found 1"),
        ([1, 2, 3], tuple[int, int], "$", "2 elements, found more"),
        ([1, 2, 1], set[int], "$[2]", "duplicate element"),
        ([[[1], 0], [[1], 1]], dict[tuple[int], int], "$[1]", "duplicate key"),
        ([[[1]]], dict[tuple[int], int], "$[0]", "only a key"),
        ({"1.0": 0, "1.00": 0}, dict[Decimal, int], '$["1.00"]', "duplicate key"),
        ("blue", Color, "$", 'expected Color (one of "red", "green"), found string "blue"'),
        (True, Level, "$", "found a boolean"),
        (4, Access, "$", "expected Access"),
        (1, Literal[True, "a"], "$", "found a number"),
        (0, Literal[False, 1], "$", "found number 0"),
        ("ab", Char, "$", "one character"),
        (1e39, Float32, "$", "too large for Float32"),
        ("2024-03-01", dt.datetime, "$", "expected datetime"),
        ("2023-02-29T00:00:00", dt.datetime, "$", "day"),
        ("2024-03-01T24:00:00Z", dt.datetime, "$", "hour"),
        ("2024-03-01T09:00:00+24:00", dt.datetime, "$", "24 hours"),
        (1709283600, dt.datetime, "$", "expected datetime, found a number"),
        ("2024-03-01T09:00:00", dt.date, "$", "expected date"),
        ("09:00:60", dt.time, "$", "second"),
        ("P1M", dt.timedelta, "$", "expected timedelta"),
        ("PT", dt.timedelta, "$", "expected timedelta"),
        ("P99999999999D", dt.timedelta, "$", "too long"),
        ("1_0", Decimal, "$", "expected Decimal"),
        ("1e99999999999999999999", Decimal, "$", "expected Decimal"),
        ("g" * 8 + "-0000-0000-0000-" + "0" * 12, uuid.UUID, "$", "expected UUID"),
        ("1e999999999", Fraction, "$", "expected Fraction"),
        ("1/0", Fraction, "$", "expected Fraction"),
        ("10.0.0.256", ipaddress.IPv4Address, "$", "expected IPv4Address"),
    ],
)
def test_what_does_not_fit_is_an_error(s, plain, declared, path, reason):
    with refused(path, reason):
        read(s, plain, declared)


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_sized_integers_are_checked_both_ways(s, bits):
    for name, low, high in ((f"Int{bits}", -(2 ** (bits - 1)), 2 ** (bits - 1) - 1), (f"UInt{bits}", 0, 2**bits - 1)):
        declared = getattr(shapeshift, name)
        round_trip(s, [low, high], list[declared])
        for beyond in (low - 1, high + 1):
            with refused("$", f"expected {name}, from {low} to {high}"):
                s.serialize(beyond, declared)
            with refused("$", f"expected {name}"):
                read(s, beyond, declared)


def test_float32_takes_the_nearest_value(s):
    assert read(s, 0.1, Float32) == s.deserialize(s.serialize(0.1, Float32), Float32) == 0.10000000149011612


@pytest.mark.parametrize("declared", [set[list[int]], dict[dict[str, int], int], typing.Callable[[], Any], type])
def test_types_that_cannot_be_mapped(declared):
    with pytest.raises(TypeError):
        JsonSerializer().contract(declared)


def outcome(s, data, declared):
    try:
        return repr(s.deserialize(data, declared))
    except SerializationError as error:
        return str(error)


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
