"""Files that a release wrote, which every later release must read. Never change or remove one.

`python -m tests.formats.test_golden` writes the files of cases that are new.
"""

import base64
import datetime as dt
import enum
import random
import sys
import uuid
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import numpy as np
import pydantic
import pytest
from starlette.datastructures import Secret

from shapeshift import (
    Char,
    Float32,
    Member,
    References,
    Surrogate,
    Tagged,
    TypeMode,
    Zoned,
    cbor,
    json,
    msgpack,
    positional,
    read_file,
)
from shapeshift.toml import TomlSerializer
from shapeshift.yaml import YamlSerializer
from tests.call.test_deep_graphs import Link, chain, numbers
from tests.formats import stored_states
from tests.formats.stored_models import STORED
from tests.mapping.classes.test_states import KEPT, Inventory, Packed, Pair, Thing
from tests.mapping.values.test_marked_forms import MARKED
from tests.support import EVERY_FORMAT, REFERRING_FORMATS, assert_same

FOLDER = Path(__file__).parents[1] / "golden"
SERIALIZERS = EVERY_FORMAT | {"yaml": YamlSerializer, "toml": TomlSerializer}


class Suit(enum.Enum):
    HEARTS = "hearts"


@dataclass
class Item:
    name: str


@dataclass
class Gift(Item):
    price: float


@dataclass
class Twin:
    name: str


@positional
@dataclass
class Point:
    x: Annotated[int, Member(key=0)]
    z: Annotated[int, Member(key=2)]


@dataclass
class Scalars:
    utc: dt.datetime = dt.datetime(1969, 12, 31, 23, 59, 58, 250_000, dt.UTC)
    offset: dt.datetime = dt.datetime(2024, 3, 1, 9, tzinfo=dt.timezone(dt.timedelta(minutes=330)))
    naive: dt.datetime = dt.datetime(2024, 3, 1, 9)
    day: dt.date = dt.date(1999, 12, 31)
    clock: dt.time = dt.time(23, 59, 1)
    span: dt.timedelta = dt.timedelta(-3, 4, 5)
    amount: Decimal = Decimal("-12.50")
    long_amount: Decimal = Decimal("0." + "123456789" * 4)
    huge: int = -(2**80)
    key: uuid.UUID = uuid.UUID(int=2**100 + 7)  # noqa: RUF009
    blob: bytes = b"\x00\xff"
    letter: Char = "x"
    single: Float32 = 0.5
    wave: complex = 1 + 2j
    suit: Suit = Suit.HEARTS


@pydantic.dataclasses.dataclass
class Parcel:
    label: bytes
    weight: Decimal
    sent: dt.datetime
    item: Item
    user_id: int = pydantic.Field(0, alias="userId")
    count: Annotated[int, pydantic.Field(gt=0)] = 1
    inner: "Parcel | None" = None


class Profile(pydantic.BaseModel):
    user_id: int = pydantic.Field(0, alias="userId")
    tags: list[str] = []


def parcel(inner):
    sent = dt.datetime(2024, 3, 1, 9, tzinfo=dt.UTC)
    return Parcel(b"\x00\xff", Decimal("1.50"), sent, Item("a"), userId=7, count=2, inner=inner)


class Vault:
    def __init__(self, key: str):
        self.__key = key


@dataclass
class Keys:
    text: pydantic.SecretStr
    raw: pydantic.SecretBytes
    web: Secret
    vault: Vault


KEYS = Keys(pydantic.SecretStr("a"), pydantic.SecretBytes(b"b"), Secret("c"), Vault("d"))


def check_keys(value):
    assert (value.text, value.raw, str(value.web), vars(value.vault)) == (KEYS.text, KEYS.raw, "c", vars(KEYS.vault))


def ring():
    item = Item("shared")
    value = {"items": [item, item], "$ref": "data"}
    value["self"] = value
    return value


def check_ring(value):
    assert value["self"] is value
    assert value["items"][0] is value["items"][1]
    assert (value["items"][0], value["$ref"]) == (Item("shared"), "data")


ARRAYS = {
    "grid": np.array([[1, -2, 3], [4, 5, 6]], "<i2"),
    "big_endian": np.array([0.5, 1e300], ">f8"),
    "complex": np.array([1 + 2j], "<c8"),
    "times": np.array([0, 10**18], "<M8[ns]"),
    "empty": np.zeros((0, 3), "<u4"),
}


def check_arrays(value):
    assert list(value) == list(ARRAYS)
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(value[name], array, strict=True)


def check_chain(value):
    assert list(numbers(value)) == list(range(130))


STATE_TYPES = {"Thing": Thing, "Mood": Thing.Mood, "Pair": Pair, "Inventory": Inventory, "Packed": Packed}


def state():
    thing = Thing(kept=KEPT, chance=random.Random(1), inventory=Inventory([1]), packed=Packed())
    thing.itself = (thing,)
    return thing


def check_state(value):
    assert value.itself[0] is value and value.chance.random() == random.Random(1).random()
    assert repr(value.kept) == repr(KEPT)
    assert (type(value.inventory), value.inventory, value.packed.number) == (Inventory, [1], 1)


class Account:
    def __init__(
        self,
        user: Annotated[str, Member(name="login")],
        since: Annotated[dt.date, Member(converter=Surrogate(dt.date, int, dt.date.toordinal, dt.date.fromordinal))],
        visits: Annotated[int, Member(write_if=bool)] = 0,
    ):
        self.user, self.since, self.visits = user, since, visits


def check_account(value):
    assert vars(value) == {"user": "ann", "since": dt.date(2024, 3, 1), "visits": 0}


@dataclass
class Case:
    declared: Any
    value: Any
    formats: Any = (*EVERY_FORMAT, "yaml")
    options: Any = None
    check: Any = None

    def serializer(self, format_name):
        return SERIALIZERS[format_name](**self.options or {})


WITH_ZONE = "2026-07-01T09:00:00+02:00[Europe/Berlin]"
CASES = {
    "plain": Case(Any, {"text": "é😀\nb", "numbers": [0, -1, 300, 2**40, -1.5e-7], "flags": [True, False, None]}),
    "scalars": Case(Scalars, Scalars(), options={"unknown": "error"}),
    "collections": Case(
        tuple[dict[int, str], dict[tuple[int, int], list[int]], frozenset[int]],
        ({1: "a"}, {(3, 4): [5, 6], (7, 8): [9, 10]}, frozenset({1, 2})),
    ),
    "subclasses": Case(list[Item], [Item("a"), Gift("b", 2.5)], options={"types": [Gift]}),
    "unions": Case(
        tuple[Item | Twin, Annotated[Item | Twin, Tagged("kind")], dict[str, str | dt.date]],
        (Twin("a"), Twin("b"), {"text": "1999-12-31", "day": dt.date(1999, 12, 31)}),
    ),
    "aggressive": Case(
        Any,
        {"item": Item("a"), "pair": (1, 2), "amount": Decimal("1.50"), "$type": "data"},
        options={"types": [Item], "type_mode": TypeMode.AGGRESSIVE},
    ),
    "references": Case(
        Any, ring(), REFERRING_FORMATS, {"types": [Item], "references": References.ALLOW_CYCLES}, check_ring
    ),
    "arrays": Case(dict[str, np.ndarray], ARRAYS, check=check_arrays),
    "pydantic_dataclass": Case(Parcel, parcel(parcel(None))),
    "pydantic_renamed": Case(Parcel, parcel(None), ["json"], {"naming": "pascal", "type_mode": TypeMode.AGGRESSIVE}),
    "pydantic_model": Case(Profile, Profile(userId=7, tags=["a"])),
    "secrets": Case(Keys, KEYS, tuple(EVERY_FORMAT), check=check_keys),
    "table": Case(Parcel, parcel(parcel(None)), ["toml"]),
    "parts": Case(Link, chain(Link, 130), REFERRING_FORMATS, {"references": References.ALLOW_CYCLES}, check_chain),
    "state": Case(Thing, state(), REFERRING_FORMATS, {"whole_state": True, "types": STATE_TYPES}, check_state),
    "state_reductions": Case(
        stored_states.Save,
        None,
        REFERRING_FORMATS,
        {"whole_state": True, "types": stored_states.TYPES},
        stored_states.check,
    ),
    "state_parameters": Case(
        Account, Account("ann", dt.date(2024, 3, 1)), REFERRING_FORMATS, {"whole_state": True}, check_account
    ),
    "spellings": Case(tuple[*[row[0] for row in MARKED]], tuple(row[1] for row in MARKED), ["json", "msgpack", "cbor"]),
    "time_keys": Case(dict[np.datetime64, int], {np.datetime64("2024-03-01T09:00"): 1}, ["json", "msgpack"]),
    "text_with_zone": Case(dt.datetime | str, WITH_ZONE, ["json", "msgpack"]),
    "zone_or_text": Case(
        tuple[Annotated[dt.datetime, Zoned()] | str, dt.datetime | str, Annotated[dt.datetime, Zoned()]],
        (
            dt.datetime(2026, 7, 1, 9, tzinfo=ZoneInfo("Europe/Berlin")),
            WITH_ZONE,
            dt.datetime(1970, 1, 1, tzinfo=ZoneInfo("Africa/Monrovia")),
        ),
        ["json", "msgpack"],
    ),
    "positional": Case(Point, Point(1, 3), ["msgpack"]),
    "extensions": Case(Any, [msgpack.ExtType(2, b"abc"), msgpack.Timestamp(0, 1), Decimal("1.5"), 2**70], ["msgpack"]),
    "tags": Case(Any, [cbor.Tag(4000, "a"), cbor.Simple(99), {1}, uuid.UUID(int=7), 2**70], ["cbor"]),
}
for name, (declared, value, options) in STORED.items():
    # TAML has no list of both maps and scalars.
    formats = [each for each in Case.formats if each != "taml" or name in ("model_bytes", "struct")]
    CASES[name] = Case(declared, value, formats, options)
FILES = [f"{name}.{format_name}" for name, case in CASES.items() for format_name in case.formats]


# The changelog's migrations: for a model's bytes in JSON, and for the members that version 1 stored by attribute.
AS_BASE64 = {"converters": [Surrogate(bytes, str, lambda data: base64.b64encode(data).decode(), base64.b64decode)]}
BY_ATTRIBUTE = {"members": {cls: {"user_id": Member(aliases=["user_id", "UserId"])} for cls in (Parcel, Profile)}}
WITH_BYTES = ("pydantic_dataclass.json", "pydantic_renamed.json", "model_bytes.json")


def migration_of(file):
    return (AS_BASE64 if file in WITH_BYTES else {}) | (BY_ATTRIBUTE if file.startswith("pydantic_") else {})


@pytest.mark.parametrize("file", FILES)
def test_a_stored_file_reads_as_it_did(file):
    name, format_name = file.split(".")
    case = CASES[name]
    s = case.serializer(format_name).replace(**migration_of(file))
    value = s.deserialize((FOLDER / file).read_bytes(), case.declared)
    if file in ("model_checked.json", "model_renamed.json"):
        # Once a validator has seen the input, pydantic reads bare text under `date | str` as the str.
        checked = value[1] if type(value) is list else value
        checked.days[0] = dt.date.fromisoformat(checked.days[0])
    if case.check:
        case.check(value)
    else:
        assert_same(value, case.value)


def test_without_a_migration_a_file_means_what_pydantic_says():
    for file, cls in (("pydantic_model.json", Profile), ("model_bytes.json", STORED["model_bytes"][0])):
        data = (FOLDER / file).read_bytes()
        assert json.deserialize(data, cls) == cls.model_validate_json(data) != CASES[file[:-5]].value


def test_lines_that_were_stored_as_one_array():
    assert read_file(FOLDER / "one_array.ndjson", list[Item]) == [Item("a"), Item("b")]
    assert read_file(FOLDER / "one_array.ndjson") == [{"name": "a"}, {"name": "b"}]


def test_a_stream_of_no_documents_that_was_stored_as_an_empty_file():
    pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    assert list(json.JsonSerializer().iter_documents(FOLDER / "no_documents.ndjson.zst")) == []


def test_every_stored_file_is_read():
    assert sorted(path.name for path in FOLDER.iterdir()) == sorted(
        [*FILES, "one_array.ndjson", "no_documents.ndjson.zst"]
    )


if __name__ == "__main__":
    for path in (FOLDER / file for file in FILES):
        if not path.exists():
            case = CASES[path.stem]
            path.write_bytes(case.serializer(path.suffix[1:]).serialize(case.value, case.declared))
