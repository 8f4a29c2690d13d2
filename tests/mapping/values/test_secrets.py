"""A secret is read, and never written by accident. Nor does a message repeat a value."""

import datetime as dt
import decimal
import fractions
import ipaddress
import traceback
import uuid
from dataclasses import dataclass
from typing import Annotated, Any

import pydantic
import pytest
from pydantic import SecretBytes, SecretStr
from starlette.datastructures import Secret

from shapeshift import Char, Constraint, Int8, SerializationError, Surrogate, TypeMode
from tests.support import read, refused, wire

PASSWORD = "hunter2"


class Account(pydantic.BaseModel):
    password: SecretStr


class Wrapped(pydantic.BaseModel):
    password: SecretStr

    @pydantic.model_serializer(mode="wrap")
    def add_nothing(self, handler):
        return handler(self)


@dataclass
class Login:
    password: SecretStr | None


def whole_report(error):
    """All that a log or an error tracker could show of an exception, apart from its frames."""
    chain = []
    while error is not None:
        chain += traceback.format_exception_only(error)
        error = error.__cause__ or error.__context__
    return "".join(chain)


@pytest.mark.parametrize("mode", TypeMode)
@pytest.mark.parametrize(
    ("value", "declared"),
    [
        ({"pw": SecretStr(PASSWORD)}, Any),
        ([Secret(PASSWORD)], Any),
        ([SecretBytes(PASSWORD.encode())], list[SecretBytes]),
        ([pydantic.Secret[str](PASSWORD)], list[pydantic.Secret[str] | str]),
        ({Secret(PASSWORD): 1}, dict[Secret, int]),
        ({Secret(PASSWORD): 1}, Any),
        (Login(SecretStr(PASSWORD)), Any),
        (Account(password=PASSWORD), Account),
        (Wrapped(password=PASSWORD), Wrapped),
    ],
)
def test_writing_a_secret_raises(make, mode, value, declared):
    with refused(None, "Surrogate(") as caught:
        make(type_mode=mode).serialize(value, declared)
    assert PASSWORD not in whole_report(caught.value)


def test_secrets_are_read(s):
    class Salary(pydantic.Secret[decimal.Decimal]):
        pass

    assert read(s, {"password": PASSWORD}, Login) == Login(SecretStr(PASSWORD))
    assert read(s, {"password": PASSWORD}, Account) == Account(password=PASSWORD)
    assert str(read(s, PASSWORD, Secret)) == PASSWORD
    assert read(s, b"\xff", SecretBytes) == SecretBytes(b"\xff")
    assert read(s, "1.10", Salary) == Salary(decimal.Decimal("1.10"))
    assert wire(s, Login(None)) == {"password": None}


def test_a_converter_reveals_or_masks(make):
    reveal = make(converters=[Surrogate(SecretStr, str, SecretStr.get_secret_value, SecretStr)])
    mask = make(converters=[Surrogate(SecretStr, str, str, SecretStr)])
    account = Account(password=PASSWORD)
    assert reveal.deserialize(reveal.serialize(account), Account) == account
    assert wire(mask, {"pw": account.password}) == {"pw": "**********"}


class Card(pydantic.BaseModel):
    number: int = pydantic.Field(le=10)
    key: uuid.UUID | None = None


@pytest.mark.parametrize("found", [PASSWORD, 4111111111111111, 41111111.125])
@pytest.mark.parametrize(
    "declared",
    [
        *(bool, bytes, list[int], Login, Int8, Char, dt.datetime, dt.date, dt.time, dt.timedelta, uuid.UUID),
        *(ipaddress.IPv4Address, fractions.Fraction, complex, Card, Login | dt.date, pydantic.HttpUrl),
        Annotated[int, Constraint(le=10)],
        Annotated[str, Constraint(pattern="^x")],
    ],
)
def test_no_message_repeats_a_value(s, declared, found):
    plain = {"number": found} if declared is Card else found
    for attempt in (lambda: read(s, [plain], list[declared]), lambda: s.serialize([plain], list[declared])):
        with pytest.raises(SerializationError) as caught:
            attempt()
        assert str(found) not in whole_report(caught.value)


def test_the_text_of_the_programs_own_exception_is_kept(s):
    class Picky(pydantic.BaseModel):
        name: str

        @pydantic.field_validator("name")
        @classmethod
        def refuse(cls, name):
            raise ValueError(f"{name} is taken")

    with refused("$.name", "ann is taken") as caught:
        read(s, {"name": "ann"}, Picky)
    assert type(caught.value.__cause__) is ValueError
