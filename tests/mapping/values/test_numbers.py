"""Numbers keep their value, or are refused."""

import enum
import fractions
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pytest

from shapeshift import (
    SerializationError,
    Value,
)
from shapeshift.json import JsonSerializer
from tests.support import EVERY_FORMAT, assert_same, read, refused, wire


class Level(enum.IntEnum):
    LOW = 1


def test_an_int_for_a_float_must_be_exact(s):
    assert s.deserialize(s.serialize(2**60, float), float) == 2**60
    for declared in (float, float | str, list[float] | float | None):
        with refused("$", "no float equals"):
            s.serialize(1700000000123456789, declared)


def test_a_whole_float_is_read_as_an_int(format_name):
    s = EVERY_FORMAT[format_name]()
    assert_same(read(s, [3.0, -1e2, 0.5 * 2**53], list[int]), [3, -100, 2**52])
    assert_same(read(s, [1.0], list[Level]), [Level.LOW])
    with refused("$[0]", "not exactly an integer"):
        read(s, [1.5], list[int])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1e2", 100),
        ("-0.0", 0),
        ("12300e-2", 123),
        ("9007199254740993.0", 2**53 + 1),
        ("0e99999999999999999999", 0),
        ("3.0000000000000000001", None),
        ("1e-2", None),
        ("1e999999999", None),
    ],
)
def test_in_text_the_digits_must_be_exactly_that(text, number):
    if number is None:
        with refused("$", "expected int"):
            JsonSerializer().deserialize(text, int)
    else:
        assert_same(JsonSerializer().deserialize(text, int), number)


def test_a_binary_float_may_have_been_rounded(s):
    if not s.is_text:
        with refused("$", "expected int"):
            read(s, 2.0**53, int)


@dataclass
class Whole:
    parts: list[int] | list[str]


@dataclass
class Real:
    parts: list[float] | list[str]


def test_a_union_is_lenient_only_if_nothing_fits_strictly(s):
    for plain, declared, expected in [
        (3.0, int | float, 3.0),
        (3.0, int | Decimal, Decimal("3.0")),
        ([3.0], list[int] | list[float], [3.0]),
        ([3.0], list[int] | list[str], [3]),
        ({"parts": [3.0]}, Whole | Real, Real([3.0])),
        ([{"parts": [3.0]}], list[Whole] | list[str], [Whole([3])]),
    ]:
        assert_same(read(s, plain, declared), expected)
    assert wire(s, [3.0], list[int] | list[float]) == [3.0]


@pytest.mark.parametrize("text", ["1E+400", "1E-30", "1E+2", "0.5E-40", "-0", "Infinity", "1" * 5000, "0." + "3" * 700])
def test_a_decimal_under_any_stays_a_number_that_can_be_read(s, text):
    try:
        data = s.serialize([Decimal(text)])
    except SerializationError as error:
        assert error.path.steps == (0,)
        return
    assert s.deserialize(data, list[Decimal]) == [Decimal(text)]
    (back,) = s.deserialize(data)
    assert back == (float(text) if s.format_name == "json" else Decimal(text))


@pytest.mark.parametrize("text", ["1e400", "3.14159265358979323846264338327950288", "0.10000000000000000555", "0.1"])
def test_digits_keep_their_value_in_another_format(s, text):
    try:
        data = s.serialize(JsonSerializer().deserialize(f"[{text}]", Value), Value)
    except SerializationError as error:
        assert error.path.steps == (0,)
        return
    assert s.deserialize(data, Value)[0].kind != "string"
    assert s.deserialize(data, list[Decimal]) == [Decimal(text)]


def test_a_long_fraction_is_refused_in_both_directions(s):
    with refused("$", "set_int_max_str_digits"):
        read(s, "0." + "1" * 10_000_000, fractions.Fraction)
    with refused("$", "set_int_max_str_digits"):
        s.serialize(fractions.Fraction(1, 10**5000))


def test_numpy_keeps_the_nul_at_the_end(s):
    for value in (np.bytes_(b"a\0"), np.str_("a\0")):
        back = s.deserialize(s.serialize(value, type(value)), type(value))
        assert (type(back), len(back)) == (type(value), 2)
