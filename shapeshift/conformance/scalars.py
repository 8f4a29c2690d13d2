"""Rule 4: every scalar, at every width, comes back as it was written."""

import math
from decimal import Decimal
from functools import partial
from operator import methodcaller
from typing import Any

from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Number
from shapeshift.conformance.adapter import Adapter
from shapeshift.conformance.checks import expect, expect_error, expect_last_member, read_tokens
from shapeshift.conformance.suite import Needing, Suite

suite = Suite("scalars")


def _around(bits: int) -> list[int]:
    return [sign * (2**bits + step) for sign in (1, -1) for step in (-1, 0, 1)]


_INTEGERS = {
    "small": list(range(-34, 26)),
    **{f"{bits}_bits": _around(bits) for bits in (7, 8, 15, 16, 31, 32, 53)},
    "int64": [-(2**63), 2**63 - 1],
    "uint64": [2**63, 2**64 - 1],
    "big": Needing([-(2**63) - 1, *_around(64), *_around(127), *_around(128), 10**100], "big_integers"),
}
_FLOATS = {
    "zeros": [0.0, -0.0],
    "whole": [1.0, -2.0, 1e15, 1e16, 1e22],
    "fractions": [0.1, 1 / 3, -2.5e-7, 0.30000000000000004],
    "edges_of_narrower_widths": [65504.0, 65505.0, 2.0**-24, 2.0**-25, 16777217.0, 3.4028234663852886e38, 3.5e38],
    "extremes": [5e-324, 2.2250738585072014e-308, 1.7976931348623157e308],
    "non_finite": Needing([math.inf, -math.inf, math.nan], "non_finite"),
}
_STRINGS = {
    "lengths": ["x" * length for length in (0, 1, 23, 24, 31, 32, 127, 128, 255, 256, 65535, 65536)],
    "unicode": ["\u00e9", "\u20ac", "\U0001f600", "a\u2028b", "\u00e9" * 200],
    "punctuation": ['a"b', "a\\b", "a'b", "{[,:]}", "a # b", "/*a*/"],
    "like_other_values": ["42", "-1.5", "true", "no", "null", "NaN"],
    "lines": ["a\nb", "a\tb", "a\n\n\tb", " a"],
    "markers": ["~", '""', "...", "#"],
    "controls_and_blanks": Needing(["\x00", "a\rb", "\x1f\x7f", " ", "a ", "\n", "a\r\n", "\ufeff"], "any_text"),
}
_WIDTHS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def _each_comes_back(adapter: Adapter, values: list[Any]) -> None:
    for value in values:
        decoder = adapter.at_member(value)
        read_tokens(decoder, value)
        expect_last_member(decoder)


@suite.case(rule=4, each=_INTEGERS)
def integers(adapter: Adapter, values: list[int]) -> None:
    _each_comes_back(adapter, values)


@suite.case(rule=4, each=_INTEGERS)
def an_integer_reads_as_a_float(adapter: Adapter, values: list[int]) -> None:
    for value in values:
        expect(adapter.at_member(value).read_float(), float(value), f"read_float of {value}")


@suite.case(rule=4, each=_FLOATS)
def floats(adapter: Adapter, values: list[float]) -> None:
    _each_comes_back(adapter, values)


@suite.case("floats", rule=4)
def single_precision(adapter: Adapter) -> None:
    for value in (0.5, -0.0, 0.10000000149011612, 3.4028234663852886e38, 2.0**-149):
        decoder = adapter.at_member(methodcaller("write_float32", value))
        expect(decoder.read_float(), value, "read_float of a float32")


@suite.case(rule=4, each=["0", "1.10", "-0.00", "123456789012345678901234567890.123456789", "1E+40", "1E-40"])
def decimals_keep_their_digits(adapter: Adapter, digits: str) -> None:
    decoder = adapter.at_member(lambda encoder: encoder.write_digits(digits))
    expect(Decimal(decoder.read_digits()), Decimal(digits), "read_digits")
    expect_last_member(decoder)


@suite.case(rule=4, each=_STRINGS)
def strings(adapter: Adapter, values: list[str]) -> None:
    _each_comes_back(adapter, values)
    for value in values:
        expect(adapter.at_member(value).read_any(), value, "read_any")


@suite.case("any_text", rule=4, each=_STRINGS)
def strings_as_keys_and_elements(adapter: Adapter, values: list[str]) -> None:
    _each_comes_back(adapter, [dict.fromkeys(values, 1), values])


@suite.case(rule=4)
def ordinary_keys(adapter: Adapter) -> None:
    _each_comes_back(adapter, [dict.fromkeys(["a", "two words", "42", "true", "\u00e9\u20ac", "$type", "k" * 300], 1)])


@suite.case(rule=4, each={str(length): length for length in (0, 1, 2, 3, 255, 256, 65536)})
def binary(adapter: Adapter, length: int) -> None:
    data = (bytes(range(256)) * 256)[:length]
    _each_comes_back(adapter, [data])
    for buffer in (bytearray(data), memoryview(data)):
        decoder = adapter.at_member(methodcaller("write_binary", buffer))
        expect(bytes(decoder.read_binary_view()), data, "read_binary_view")
        expect_last_member(decoder)


@suite.case(rule=4)
def a_lone_surrogate_is_not_written(adapter: Adapter) -> None:
    for value in ({"a": "\ud800"}, {"\udfff": 1}):
        expect_error(SerializationError, partial(adapter.encode, value), f"writing {value!r}")


@suite.case(
    rule=4,
    each={
        "float_as_int": (1.5, "read_int"),
        "bool_as_int": (True, "read_int"),
        "string_as_int": ("1", "read_int"),
        "null_as_int": (None, "read_int"),
        "bool_as_float": (True, "read_float"),
        "string_as_float": ("text", "read_float"),
        "string_as_number": ("text", "read_dynamic_number"),
        "int_as_bool": (1, "read_bool"),
        "null_as_string": (None, "read_string"),
        "map_as_string": ({"a": 1}, "read_string"),
        "map_as_binary": ({"a": 1}, "read_binary"),
        "int_as_null": (0, "read_null"),
        "int_as_map": (1, "read_start_map"),
        "string_as_vector": ("text", "read_start_vector"),
        "vector_as_map": Needing(([1, 2], "read_start_map"), "self_describing"),
        "map_as_vector": ({"a": 1, "b": 2}, "read_start_vector"),
        "int_as_string": Needing((1, "read_string"), "self_describing"),
    },
)
def another_kind_is_refused(adapter: Adapter, given: tuple[Any, str]) -> None:
    value, read = given
    expect_error(SerializationError, getattr(adapter.at_member(value), read), f"{read} of {value!r}")


@suite.case("floats", rule=4)
def a_strict_decoder_takes_no_float_for_an_int(adapter: Adapter) -> None:
    decoder = adapter.at_member(2.0)
    decoder.strict = True
    expect_error(SerializationError, decoder.read_int, "read_int of 2.0, within a union's strict pass")


def _passes_through(adapter: Adapter, number: Number) -> Number:
    """Checks that a number is written again just as it arrived, and gives what arrived."""

    def writer(written: Number) -> Any:
        return lambda encoder: encoder.write_dynamic_number(written)

    decoder = adapter.at_member(writer(number))
    arrived = decoder.read_dynamic_number()
    expect_last_member(decoder)
    expect(arrived.exact(), number.exact(), f"the value of {number!r}")
    expect(adapter.encode({"a": writer(arrived)}), adapter.encode({"a": writer(number)}), f"the bytes of {arrived!r}")
    return arrived


@suite.case(rule=4, each=_INTEGERS | _FLOATS)
def dynamic_numbers(adapter: Adapter, values: list[Any]) -> None:
    for value in values:
        _passes_through(adapter, Number(value))


@suite.case(rule=4, each=_WIDTHS)
def any_width_is_read(adapter: Adapter, width: str) -> None:
    _passes_through(adapter, Number(5, width))
    for read, value in (("read_int", 5), ("read_float", 5.0), ("read_any", 5)):
        decoder = adapter.at_member(lambda encoder: encoder.write_dynamic_number(Number(5, width)))
        expect(getattr(decoder, read)(), value, f"{read} of a {width}")


@suite.case("decimal_numbers", rule=4)
def digits_that_no_float_holds_are_kept(adapter: Adapter) -> None:
    digits = "0.1234567890123456789012345"
    _passes_through(adapter, Number(float(digits), digits=digits))


@suite.case("number_widths", "floats", rule=4)
def the_width_that_arrived_is_kept(adapter: Adapter) -> None:
    kept = {_passes_through(adapter, Number(5, width)).width for width in _WIDTHS}
    expect(bool(kept & {"int32", "uint32"}), True, f"whether a 32-bit width is among {kept}")
    for width in ("float32", "float64"):
        expect(_passes_through(adapter, Number(1.5, width)).width, width, "the width of a float")


@suite.case(rule=4)
def writers_pick_the_narrowest_width(adapter: Adapter) -> None:
    sizes = [len(adapter.encode({"a": value})) for value in (5, 30_000, 2_000_000_000, 2**62)]
    expect(sizes, sorted(set(sizes)), "the sizes of ever wider integers")


_REFUSED: dict[str, Any] = {
    "null": {"a": None},
    "booleans": {"a": True},
    "floats": {"a": 1.5},
    "non_finite": {"a": math.inf},
    "unsigned_64": {"a": 2**64 - 1},
    "big_integers": {"a": 2**100},
    "root_scalars": 1,
    "root_vectors": [1, 2],
}


@suite.case(rule=4, each=lambda adapter: [feature for feature in _REFUSED if feature in adapter.lacks])
def what_is_lacking_is_refused(adapter: Adapter, feature: str) -> None:
    value = _REFUSED[feature]
    error = expect_error(SerializationError, lambda: adapter.serializer.serialize(value), f"writing {value!r}")
    expect(str(error.path), "$.a" if type(value) is dict else "$", "the path")
