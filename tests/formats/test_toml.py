"""TOML, against tomllib."""

import collections
import datetime as dt
import tomllib
import uuid
import zoneinfo
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, TypedDict

import pytest
from hypothesis import given

from shapeshift import DecoderError, LimitError, Member, SerializationError, Value, read_file
from shapeshift.json import JsonSerializer
from shapeshift.toml import TomlSerializer
from tests import strategies
from tests.support import fingerprint, refused, round_trip

s = TomlSerializer()
NOON = dt.datetime(2024, 3, 1, 12)


@dataclass
class Server:
    port: int = 80
    host: str | None = None


@dataclass
class Config:
    server: Server = field(default_factory=Server)
    retries: int | None = 3


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (NOON, "2024-03-01 12:00:00"),
        (NOON.replace(tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo")), "2024-03-01 12:00:00+09:00"),
        (NOON.date(), "2024-03-01"),
        (NOON.time(), "12:00:00"),
        (dt.timedelta(1), '"P1D"'),
        (uuid.UUID(int=0), '"00000000-0000-0000-0000-000000000000"'),
        (b"\xff", '"/w=="'),
        (Decimal("1.10"), "1.10"),
        (Decimal(5), "5"),
        (Decimal("-0"), "-0e0"),
        (Decimal("1E+3"), "1e+3"),
        (Decimal(10**30), f"{10**30}e0"),
        (Decimal("-Infinity"), "-inf"),
    ],
)
def test_each_value_has_its_form(value, text):
    round_trip(s, {"a": value}, dict[str, type(value)])
    assert s.serialize({"a": value}, dict[str, type(value)]).decode() == f"a = {text}\n"


def test_dates_are_not_strings():
    text = 'a = 2024-03-01\nb = "2024-03-01"\nc = 1_0.5'
    assert s.deserialize(text) == tomllib.loads(text)
    assert s.deserialize(text, dict[str, str | dt.date | Decimal]) == {"a": NOON.date(), "b": "2024-03-01", "c": 10.5}
    assert JsonSerializer().serialize(s.deserialize(text, Value)) == b'{"a":"2024-03-01","b":"2024-03-01","c":10.5}'
    with refused("$.a", "expected str, found date"):
        s.deserialize(text, dict[str, str])
    with refused("$.a", "expected datetime, found date"):
        s.deserialize(text, dict[str, dt.datetime])


def test_none_is_left_out_where_it_reads_back():
    @dataclass
    class Marked:
        note: Annotated[str | None, Member(omit_none=True)]

    assert s.serialize(round_trip(s, Config(), Config)) == b"retries = 3\n\n[server]\nport = 80\n"
    assert s.serialize(round_trip(s, Marked(None), Marked)) == b""


class Entry(TypedDict, total=False):
    note: str | None


@pytest.mark.parametrize(
    ("value", "declared", "path", "reason"),
    [
        (Config(retries=None), Config, "$.retries", "TOML has no null"),
        ({"note": None}, Entry, "$.note", "TOML has no null"),
        ({"a": [1, None]}, Any, "$.a[1]", "TOML has no null"),
        ({"a": 2**63}, Any, "$.a", "64 bits"),
        ({"a": dt.time(1, tzinfo=dt.UTC)}, Any, "$.a", "no time of day with an offset"),
        ({"a": NOON.replace(tzinfo=dt.timezone(dt.timedelta(seconds=1)))}, Any, "$.a", "whole number of minutes"),
        ({"a": collections.OrderedDict(b={}, c=1)}, dict[str, collections.OrderedDict], "$.a", "order"),
        ([1], Any, "$", "a TOML document is a table"),
    ],
)
def test_what_toml_cannot_hold(value, declared, path, reason):
    with refused(path, reason):
        s.serialize(value, declared)


@given(strategies.typed_values)
def test_typed_values_read_back_or_are_refused(typed):
    declared, value = dict[str, strategies.build(typed[0])], {"a": typed[1]}
    try:
        data = s.serialize(value, declared)
    except SerializationError as error:
        assert "TOML" in error.reason
        return
    back = s.deserialize(data, declared)
    # Tables move to the end, so a dict's order may differ.
    assert back == value or fingerprint(back) == fingerprint(value)


@pytest.mark.parametrize("text", ["", "# nothing\n", "\ufeff# note\r\n\r\n[server]\r\nport = 80 # usual\r\n"])
def test_files_as_people_save_them(text):
    assert s.deserialize(text.encode(), Config) == Config()


@pytest.mark.parametrize(
    ("data", "place"),
    [
        ('\ufeffa = "é"\r\nb = ?'.encode(), (2, 5)),
        (b"a = 1\na = 2\n", (2, 6)),
        (b'a = 1\nb = "\xe9"', (2, 6)),
        (b"a = [", (1, 6)),
    ],
)
def test_invalid_text_has_its_place(data, place):
    with pytest.raises(DecoderError) as caught:
        s.deserialize(data)
    assert (caught.value.line, caught.value.column) == place


def test_one_part_of_a_shared_file(tmp_path):
    (path := tmp_path / "pyproject.toml").write_text(
        "[project]\nname = 'a'\n[tool.app]\nport = 1\n[tool.b]\nprot = 1\n"
    )
    assert read_file(path, Server, path="$.tool.app") == Server(1)
    with pytest.raises(SerializationError) as caught:
        read_file(path, Server, path="$.tool.b")
    assert str(caught.value).startswith(f'{path}: $.tool.b.prot: unknown member; did you mean "port"?')


def test_toml_1_1_is_read_and_1_0_is_written():
    value = s.deserialize('a = {\n  b = "\\e",\n  c = 10:30,\n}')
    assert value == {"a": {"b": "\x1b", "c": dt.time(10, 30)}}
    assert tomllib.loads(s.serialize(value).decode()) == value


def test_a_key_of_very_many_parts_is_refused():
    with pytest.raises(LimitError, match="parts"):
        s.deserialize("a" + ".a" * 15000 + " = 1")
