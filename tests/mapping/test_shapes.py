"""Annotations: generics, aliases and forward references."""

import datetime as dt
import sys
from dataclasses import dataclass
from decimal import Decimal
from typing import Generic

import pytest
from typing_extensions import TypeVar

from tests.support import round_trip

DAY = dt.date(2020, 1, 1)


T = TypeVar("T")


U = TypeVar("U", default=T)


@dataclass
class Span(Generic[T, U]):
    start: T
    stop: U


def test_a_default_type_argument_can_name_an_earlier_one(s):
    class Days(Span[dt.date]):
        pass

    round_trip(s, Span(DAY, DAY), Span[dt.date])
    round_trip(s, Span(DAY, "soon"), Span[dt.date, str])
    round_trip(s, Days(DAY, DAY), Days)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated lazily from Python 3.14")
def test_a_lazy_annotation_that_is_partly_defined(make):
    @dataclass
    class Late:
        f: Decimal | Later  # noqa: F821
        g: dict[dt.time, Later]  # noqa: F821

    round_trip(make(namespace={"Later": dt.date}), Late(DAY, {dt.time(): DAY}), Late)
