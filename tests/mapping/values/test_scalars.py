import collections
import datetime as dt
import enum
import ipaddress
import pathlib
import types
import typing
import uuid
import zoneinfo
from collections import abc
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, Literal

import pytest
from hypothesis import given, strategies as st

import shapeshift
from shapeshift import Char, Float32
from shapeshift.json import JsonSerializer, deserialize, serialize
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


def test_an_ordered_dict_keeps_its_own_order(s):
    entries = collections.OrderedDict(a=1, b=2)
    entries.move_to_end("a")
    round_trip(s, entries, collections.OrderedDict[str, int])
    assert list(wire(s, entries)) == ["b", "a"]


def test_a_defaultdict_gets_the_factory_of_its_value_type(s):
    groups = round_trip(s, collections.defaultdict(list, a=[1]), collections.defaultdict[str, list[int]])
    assert groups["new"] == []


def test_abstract_collections_take_their_kind_and_read_as_the_plain_one(s):
    for value, declared, expected in [
        ((1, 2), abc.Sequence[int], [1, 2]),
        (range(2), abc.Iterable[int], [0, 1]),
        (frozenset({1}), abc.Set[int], {1}),
        (types.MappingProxyType({"a": 1}), abc.Mapping[str, int], {"a": 1}),
    ]:
        assert_same(s.deserialize(s.serialize(value, declared), declared), expected)
    for value in ("abc", {"a": 1}):
        with refused("$", "expected Iterable"):
            s.serialize(value, abc.Iterable[str])


def test_a_concrete_collection_takes_no_other_class(s):
    for value, declared in [((1,), list[int]), ([1], tuple[int]), ({}, collections.Counter), (frozenset(), set)]:
        with refused("$", f"found {type(value).__name__}"):
            s.serialize(value, declared)


def test_any_holds_plain_data(s):
    class Name(str):
        pass

    class Stack(list):
        pass

    given = [Name("a"), Stack([1]), (1, 2), {3}, Color.RED, Level.HIGH, dt.date(2024, 1, 2), {Name("k"): 1}]
    unordered = {3} if s.format_name == "cbor" else [3]
    assert_same(wire(s, given), ["a", [1], [1, 2], unordered, "red", 2, "2024-01-02", {"k": 1}])


def test_a_scalar_subclass_is_its_plain_value_but_an_enum_member_is_not(s):
    class Name(str):
        def __str__(self):
            return "other"

    assert wire(s, Name("a"), str) == "a"
    with refused("$", "expected int, found Level"):
        s.serialize(Level.LOW, int)


def test_keys_under_any_in_json():
    assert serialize({1: 0, None: 1, 2.5: 2, Color.RED: 3}) == b'{"1":0,"null":1,"2.5":2,"red":3}'
    assert serialize({(1, 2): 0}) == b"[[[1,2],0]]"
    assert deserialize(b"[[[1,2],0]]", dict) == {(1, 2): 0}
    with refused('$["1"]', "two keys are written as the same text"):
        serialize({1: 0, "1": 1})


@pytest.mark.parametrize("key", ["01", "+1", " 1", "1.0", "-0", "\u0661", ""])
def test_an_integer_key_has_one_spelling(key):
    with refused(None, "expected int for a key"):
        deserialize(serialize({key: 0}), dict[int, int])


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


def test_a_datetime_is_not_a_date(s):
    with refused("$", "expected date, found datetime"):
        s.serialize(dt.datetime(2024, 1, 1, 9), dt.date)


@given(st.datetimes(timezones=st.none() | st.integers(-900, 900).map(lambda m: dt.timezone(dt.timedelta(minutes=m)))))
def test_datetimes_are_spelled_as_isoformat_spells_them(moment):
    assert deserialize(serialize(moment)) == moment.isoformat().replace("+00:00", "Z")
    assert_same(deserialize(serialize(moment.isoformat()), dt.datetime), moment)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2024-03-01 09:00", "2024-03-01T09:00:00"),
        ("2024-02-29t09:00:00z", "2024-02-29T09:00:00+00:00"),
        ("2024-03-01T09:00:00.123456789-0330", "2024-03-01T09:00:00.123456-03:30"),
        ("2024-03-01T09:00:00.123456789Z", "2024-03-01T09:00:00.123456+00:00"),
        ("2024-03-01T09:00:00,5+01", "2024-03-01T09:00:00.500000+01:00"),
    ],
)
def test_other_spellings_of_a_datetime(s, text, meant):
    assert read(s, text, dt.datetime).isoformat() == meant


def test_a_time_zone_travels_as_its_offset(s):
    try:
        paris = zoneinfo.ZoneInfo("Europe/Paris")
    except zoneinfo.ZoneInfoNotFoundError:
        pytest.skip("this machine has no time zone database")
    for fold, hours in ((0, 2), (1, 1)):
        data = s.serialize(dt.datetime(2024, 10, 27, 2, 30, tzinfo=paris, fold=fold))
        assert s.deserialize(data, dt.datetime).utcoffset() == dt.timedelta(hours=hours)
    with refused("$", "no offset"):
        s.serialize(dt.time(9, tzinfo=paris))


def test_durations_are_iso_8601():
    spelled = {"PT0S": {}, "P1DT2H30M": {"hours": 26.5}, "-PT0.00001S": {"microseconds": -10}, "PT10S": {"seconds": 10}}
    for text, parts in spelled.items():
        assert deserialize(serialize(dt.timedelta(**parts))) == text
    assert deserialize(b'"P2W"', dt.timedelta) == dt.timedelta(days=14)


def test_decimals_ignore_the_threads_context(s):
    with localcontext(prec=2, traps=[], capitals=0):
        round_trip(s, [Decimal("123.456"), Decimal("1E-7"), Decimal("1E+30")], list[Decimal])
        with refused("$", "expected Decimal"):
            read(s, "twelve", Decimal)


def test_a_uuid_is_a_whole_uuid(s):
    value = uuid.UUID("12345678-9abc-def0-1234-56789abcdef0")
    for text in (str(value), str(value).upper(), value.hex):
        back = read(s, text, uuid.UUID)
        assert (back, back.is_safe, hash(back)) == (value, value.is_safe, hash(value))
    assert wire(s, value) == (value if s.format_name == "cbor" else str(value))


def test_enums_by_name(make):
    class Size(enum.Enum):
        SMALL = 1
        LITTLE = 1

    by_name = make(enums="name")
    assert wire(by_name, [Size.LITTLE, Access.READ | Access.WRITE, Access(0)]) == ["SMALL", ["READ", "WRITE"], []]
    assert read(by_name, "LITTLE", Size) is Size.SMALL
    with refused("$", 'no flag "RUN"'):
        read(by_name, ["RUN"], Access)


def test_flag_bits_are_never_dropped(make):
    class Kept(enum.IntFlag):
        A = 1

    class Conforming(enum.Flag, boundary=enum.CONFORM):
        A = 1

    round_trip(make(), Kept(9), Kept)
    with refused("$", "bits with no name"):
        make(enums="name").serialize(Kept(9))
    with refused("$", "expected Conforming"):
        read(make(), 9, Conforming)


def test_enums_with_other_values_and_with_missing(s):
    class Planet(enum.Enum):
        EARTH = (5.9e24, "home")
        MARS = (6.4e23, "red")

    class Lenient(enum.Enum):
        YES = "yes"

        @classmethod
        def _missing_(cls, value):
            return cls.YES if value == "y" else None

    round_trip(s, [Planet.MARS], list[Planet])
    assert read(s, "y", Lenient) is Lenient.YES
    with refused("$", "expected Lenient"):
        read(s, "n", Lenient)


def test_a_literal_is_checked_on_writing(s):
    assert wire(s, "".join(["a", "b"]), Literal["ab", Color.RED]) == "ab"
    round_trip(s, Color.RED, Literal["ab", Color.RED])
    for value in ("c", "red", 1):
        with refused("$"):
            s.serialize(value, Literal["ab", Color.RED, True])


@pytest.mark.parametrize("declared", [set[list[int]], dict[dict[str, int], int], typing.Callable[[], Any], type])
def test_types_that_cannot_be_mapped(declared):
    with pytest.raises(TypeError):
        JsonSerializer().contract(declared)


def test_an_enum_value_may_be_a_collection_of_anything(s):
    class Route(enum.Enum):
        SHORT = [(0, 1), (2, 3)]  # noqa: RUF012
        NAMED = {1: (4, 5)}  # noqa: RUF012

    round_trip(s, list(Route), list[Route])


def test_any_decimal_may_be_a_key(s):
    round_trip(s, {Decimal("-Infinity"): 1, Decimal("1E+40"): 2, Decimal("2.50"): 3}, dict[Decimal, int])
    with refused("$.x", "Decimal"):
        read(s, {"x": 1}, dict[Decimal, int])
