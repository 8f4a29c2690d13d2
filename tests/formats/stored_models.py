"""Other libraries' classes, as the files in golden/ hold them."""

import dataclasses
import datetime as dt
import uuid
from decimal import Decimal
from typing import Any

import msgspec
import pydantic

MOMENT = dt.datetime(2024, 3, 1, 9, 30, 0, 250_000, dt.timezone(dt.timedelta(hours=2)))
LONG = Decimal("0." + "123456789" * 4)


class Cat(pydantic.BaseModel):
    name: str


class Dog(pydantic.BaseModel):
    name: str


class Puppy(Dog):
    weeks: int


@dataclasses.dataclass
class Size:
    width: Decimal


class Values(pydantic.BaseModel):
    price: Decimal = Decimal("4.50")
    long: Decimal = LONG
    either: list[Decimal | float] = [Decimal("1.50"), Decimal(2), 0.25]
    span: dt.timedelta = dt.timedelta(-400, 4, 5)
    moment: dt.datetime = MOMENT
    key: uuid.UUID = uuid.UUID(int=7)
    wave: complex = 1 + 2j
    by_pair: dict[tuple[int, int], str] = {(1, 2): "a"}
    by_number: dict[int, Decimal] = {1: LONG}
    days: list[dt.date | str] = [dt.date(1999, 12, 31), "1999-12-31", "soon"]
    texts: list[str | dt.date] = [dt.date(1999, 12, 31), "1999-12-31"]
    pets: list[Cat | Dog] = [Cat(name="a"), Dog(name="b"), Puppy(name="c", weeks=9)]
    dog: Dog = Puppy(name="d", weeks=1)
    size: Size = Size(LONG)
    anything: Any = {"a": [1, None]}


class Checked(Values, extra="forbid"):
    @pydantic.model_validator(mode="before")
    @classmethod
    def unchanged(cls, data):
        return data

    @pydantic.computed_field
    @property
    def twice(self) -> Decimal:
        return 2 * self.price


class Photo(pydantic.BaseModel):
    data: bytes = b"\x00\xffblue"
    parts: list[bytes | None] = [b"blue", None]


class Reading(msgspec.Struct, tag=True, rename="camel"):
    unit_price: Decimal = Decimal("4.50")
    long: Decimal = LONG
    span: dt.timedelta = dt.timedelta(-3, 4, 5)
    moment: dt.datetime = MOMENT
    naive: dt.datetime = dt.datetime(2024, 3, 1, 9)
    key: uuid.UUID = uuid.UUID(int=7)
    data: bytes = b"\x00\xff"
    huge: int = 2**70
    size: Size = msgspec.field(default_factory=lambda: Size(Decimal("1.50")))
    by_day: dict[dt.date, dt.timedelta] = msgspec.field(default_factory=lambda: {MOMENT.date(): dt.timedelta(1)})


TYPES = {"types": [Puppy]}
# The declared type, the value, and the serializer's options.
STORED = {
    "model_values": (Values, Values(), TYPES),
    "model_checked": (Checked, Checked(), TYPES),
    "model_renamed": (list[Values | Checked], [Values(), Checked()], TYPES | {"naming": "pascal"}),
    "model_bytes": (Photo, Photo(), {}),
    "struct": (Reading, Reading(), {}),
}
