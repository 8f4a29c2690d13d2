"""`coerce=True`."""

import collections
import csv
import datetime as dt
import pathlib
from dataclasses import dataclass, field
from typing import Annotated, Literal

import pydantic
import pytest
from hypothesis import given
from starlette.datastructures import QueryParams

from shapeshift import Constraint, Epoch, Float32, UInt8
from shapeshift.json import JsonSerializer
from shapeshift.yaml import YamlSerializer
from tests.strategies import Access, Level, build, typed_values
from tests.support import assert_same, read, refused, round_trip

MOMENT = dt.datetime(2023, 11, 14, 22, 13, 20, tzinfo=dt.UTC)
Tree = list["Tree"]


@dataclass
class Query:
    page: int = 1
    exact: bool = False
    ids: list[int] = field(default_factory=list)
    since: dt.date | None = None


COERCED = [
    *[(text, int, 12) for text in ("12", "+12", "012", "12.0", "1.2e1")],
    ("-1.5", float, -1.5),
    ("12", float, 12.0),
    ("12", float | int, 12),
    *[(given, bool, True) for given in ("true", "True", "yes", "on", "1", 1)],
    *[(given, bool, False) for given in ("FALSE", "no", "off", "0", 0)],
    ("255", UInt8, 255),
    ("0.5", Float32, 0.5),
    ("2", Level, Level.HIGH),
    ("3", Access, Access(3)),
    ("1", Literal["all", 1], 1),
    ("", int | None, None),
    ("", list[int] | dt.date | None, None),
    ("", pathlib.PurePosixPath | None, None),
    ("1", list[int], [1]),
    ("a", frozenset[str], frozenset("a")),
    (1, collections.deque[int], collections.deque([1])),
    ({"page": "2"}, tuple[Query, ...], (Query(2),)),
    ("12", dt.date | int, 12),
    ("12", Query | list[int], [12]),
    (1_700_000_000, dt.datetime, MOMENT),
    ("1700000000.25", dt.datetime, MOMENT.replace(microsecond=250_000)),
    ("1700000000000", Annotated[dt.datetime, Epoch("ms")], MOMENT),
    (-1.5, dt.timedelta, dt.timedelta(seconds=-1.5)),
]


@pytest.mark.parametrize(("data", "declared", "value"), COERCED)
def test_what_is_read_only_with_it(make, data, declared, value):
    assert_same(read(make(coerce=True), [data], list[declared]), [value])
    assert_same(make(coerce=True).from_plain(data, declared), value)


@pytest.mark.parametrize(
    ("data", "declared"),
    [("12", int | str), ("", str | None), ("", Literal[""] | None), (1, dt.datetime | int), ("a", list[str] | str)],
)
def test_a_union_first_tries_its_cases_strictly(make, data, declared):
    assert_same(read(make(coerce=True), data, declared), data)


@pytest.mark.parametrize(
    ("data", "declared", "reason"),
    [
        ("1.5", int, "not exactly an integer"),
        *[(text, int, "expected int") for text in ("", " 1", "1_0", "0x1", "\u0661", "1,000", True)],
        *[(text, float, "expected float") for text in ("nan", "inf", ".", "1e")],
        ("1e999", float, "too large"),
        *[(data, bool, "expected bool") for data in ("maybe", "", 2, 0.5)],
        (1, str, "expected str"),
        ("256", UInt8, "from 0 to 255"),
        ("0", Annotated[int, Constraint(ge=1)], "at least 1"),
        ("1", Annotated[int, pydantic.Strict()], "expected int"),
        (None, list[int], "expected list"),
        ("a", Tree, "expected list"),
        (1_700_000_000_000, dt.datetime, 'Epoch("ms")'),
        (1e30, dt.timedelta, "too large"),
        ("soon", dt.datetime, "expected datetime"),
        (1, dt.date, "expected date"),
    ],
)
def test_what_would_lose_something_is_refused(make, data, declared, reason):
    with refused(None, reason):
        read(make(coerce=True, namespace={"Tree": Tree}), data, declared)


def test_queries_rows_and_text_formats():
    s = JsonSerializer(coerce=True)
    assert s.from_plain(QueryParams("page=2&exact=on&ids=1&ids=2&since="), Query) == Query(2, True, [1, 2])
    rows = csv.DictReader(["page,ids,since", "3,4,2024-03-01"])
    assert s.from_plain(list(rows), list[Query]) == [Query(3, False, [4], dt.date(2024, 3, 1))]
    assert YamlSerializer(coerce=True).deserialize("page: '2'\nexact: y\nids: 1_000", Query) == Query(2, True, [1000])
    with refused("$.page", "expected int"):
        JsonSerializer().from_plain({"page": "2"}, Query)


@given(typed_values)
def test_what_is_written_does_not_change_and_reads_back(make, typed):
    s, declared = make(coerce=True), build(typed[0])
    assert s.serialize(typed[1], declared) == make().serialize(typed[1], declared)
    round_trip(s, typed[1], declared)
