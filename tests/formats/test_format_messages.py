"""What the formats and the ISO 8601 parser refuse is not repeated in the error, its cause or its context."""

import datetime as dt
import ipaddress
from typing import Any

import pytest

from shapeshift import ShapeShiftError, cbor, json, msgpack, taml


def all_that_it_holds(call, *arguments):
    with pytest.raises(ShapeShiftError) as caught:
        call(*arguments)
    texts, error = [], caught.value
    while error is not None:
        texts += [str(error), repr(error)]
        error = error.__cause__ or error.__context__
    return " ".join(texts)


@pytest.mark.parametrize(
    ("module", "data", "declared", "secret"),
    [
        (json, '"1987-02-30"', dt.date, "1987"),
        (json, '"1987-77-01"', dt.date, "77"),
        (json, '"0000-01-01T00:00:00"', dt.datetime, "0"),
        (json, '"09:77:00"', dt.time, "77"),
        (json, '"P1987654321D"', dt.timedelta, "1987"),
        (msgpack, b"\xd7\x68" + (1987).to_bytes(8), Any, "1987"),
        (cbor, b"\xc0\x741987-02-30T00:00:00Z", Any, "1987"),
        (cbor, cbor.dumps(cbor.Tag(1004, "hunter2")), dt.date, "hunter2"),
        (cbor, cbor.dumps(cbor.Tag(52, [8, b"\x0a\x4d"])), ipaddress.IPv4Network, "77"),
        (taml, "user\ta\npassword hunter2", Any, "hunter2"),
        (taml, "hunter2 is mine", dict[str, str], "hunter2"),
        (taml, b"password\thunter2\xff", Any, "hunter2"),
        (taml, "password\thunter2\tx", Any, "hunter2"),
    ],
)
def test_reading(module, data, declared, secret):
    assert secret not in all_that_it_holds(module.deserialize, data, declared)


@pytest.mark.parametrize(
    ("module", "value"),
    [
        *((taml, value) for value in ({"a": "1987\n"}, {"a": "1987\r"}, ["#1987"], ["1987"])),
        *((module, ["1987\ud800"]) for module in (json, msgpack, cbor)),
    ],
)
def test_writing(module, value):
    assert "1987" not in all_that_it_holds(module.serialize, value)
