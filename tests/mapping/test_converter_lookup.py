"""Which converter claims a type."""

import dataclasses
import datetime as dt
from typing import Annotated

import pytest

from shapeshift import (
    Surrogate,
)
from tests.support import read, wire

DAY = dt.date(2020, 1, 1)


AS_ORDINAL = Surrogate(dt.date, int, dt.date.toordinal, dt.date.fromordinal)


def test_two_converters_for_one_type_are_refused(s):
    twice = Annotated[dt.date, AS_ORDINAL, Surrogate(int, str, str, int)]
    for declared in (twice, dataclasses.make_dataclass("Holder", [("day", twice | None)])):
        with pytest.raises(TypeError, match="two converters"):
            s.contract(declared)


def test_a_surrogate_on_one_case_of_a_member_stays_there(s):
    declared = Annotated[dt.date, AS_ORDINAL] | dt.date
    holder = dataclasses.make_dataclass("Holder", [("day", declared)])
    for plain in (DAY.toordinal(), DAY.isoformat()):
        assert read(s, {"day": plain}, holder).day == read(s, plain, declared) == DAY
    assert wire(s, holder(DAY)) == {"day": wire(s, DAY, declared)}
