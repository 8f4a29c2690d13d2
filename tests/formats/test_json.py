import json
import math
from decimal import Decimal

import pytest
from hypothesis import given, strategies as st

from shapeshift import DecoderError, Value
from shapeshift.json import JsonSerializer, deserialize, serialize
from tests.strategies import json_values
from tests.support import assert_same, refused


@given(json_values)
def test_writes_what_the_standard_library_writes(value):
    assert serialize(value) == json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


@given(json_values, st.booleans(), st.sampled_from([None, 0, 2, "\t"]))
def test_reads_what_the_standard_library_writes(value, ensure_ascii, indent):
    text = json.dumps(value, ensure_ascii=ensure_ascii, indent=indent)
    assert_same(deserialize(text), value)
    assert_same(deserialize(text.encode()), value)


@given(json_values, st.sampled_from([0, 1, 4, "\t"]))
def test_indents_as_the_standard_library_does(value, indent):
    assert JsonSerializer(indent=indent).serialize(value).decode() == json.dumps(
        value, ensure_ascii=False, indent=indent
    )


@pytest.mark.parametrize("special", ['"', "\\", "\n", "\x00", "\x1f", "\x7f", "é", "€", "😀"])
def test_a_special_character_at_every_place_of_every_short_length(special):
    texts = ["a" * before + special + "b" * (size - before) for size in range(50) for before in range(size + 1)]
    assert serialize(texts) == json.dumps(texts, ensure_ascii=False, separators=(",", ":")).encode()
    assert deserialize(serialize(texts)) == texts
    for text in texts[::7]:
        assert deserialize(serialize({text: text})) == {text: text}


@pytest.mark.parametrize(
    ("text", "offset", "reason"),
    [
        (b"", 0, "unexpected end of input"),
        (b"  ", 2, "unexpected end of input"),
        (b"[1", 2, "unexpected end of input"),
        (b"[1 2]", 3, "expected ',' or ']', found '2'"),
        (b'{"a" 1}', 5, "expected ':'"),
        (b"{a:1}", 1, "a name in double quotes"),
        (b"{'a':1}", 1, "a name in double quotes"),
        (b"[1,]", 3, "allow_trailing_commas"),
        (b'{"a":1,}', 7, "allow_trailing_commas"),
        (b"[,]", 1, "expected a value"),
        (b"// note\n1", 0, "allow_comments"),
        (b"[1 /* note */]", 3, "allow_comments"),
        (b"[NaN]", 1, "allow_nan"),
        (b"-Infinity", 0, "allow_nan"),
        (b"[01]", 1, "leading zero"),
        (b"[1.]", 3, "expected a digit"),
        (b"[-]", 2, "expected a digit"),
        (b"1e+", 3, "expected a digit"),
        (b"[+1]", 1, "expected a value"),
        (b"[tru]", 4, "the rest of true"),
        (b'"abc', 4, "a string is not closed"),
        (b'"a\nb"', 2, "U+000A must be escaped"),
        (b'"a\\qb"', 2, "invalid escape"),
        (b'"\\u12G4"', 1, "four hexadecimal digits"),
        (b'"\\ud83d"', 1, "lone surrogate \\ud83d"),
        (b'"\\ude00\\ud83d"', 1, "lone surrogate \\ude00"),
        (b'"\\ud83d\\u0041"', 1, "lone surrogate"),
        (b'"ab\xff"', 3, "invalid UTF-8"),
        (b'"\xc0\x80"', 1, "invalid UTF-8"),
        (b'"\xed\xa0\x80"', 1, "lone surrogate"),
        (b'"\xf4\x90\x80\x80"', 1, "invalid UTF-8"),
        (b'"\\n\xe2\x82"', 3, "invalid UTF-8"),
        (b"{} x", 3, "after the value"),
        (b"1 2", 2, "after the value"),
        (b"[]]", 2, "after the value"),
    ],
)
def test_invalid_text_says_where_and_why(text, offset, reason):
    for declared in (object, Value):
        with pytest.raises(DecoderError) as caught:
            deserialize(text, declared)
        assert reason in caught.value.reason
        assert caught.value.offset == offset
    decoder = JsonSerializer().decoder(text)
    with pytest.raises(DecoderError) as skipped:
        decoder.skip()
        decoder.read_end_document()
    assert skipped.value.offset == offset


def test_an_error_gives_the_line_and_the_column_in_characters():
    with pytest.raises(DecoderError, match=r"\(line 3, column 8, offset 22\)") as caught:
        deserialize('{\r\n "a": 1,\n "é€": ?}'.encode())
    assert (caught.value.line, caught.value.column) == (3, 8)


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
)
@pytest.mark.parametrize("value", [{}, 7, {"é": ["😀"]}])
def test_other_encodings_are_read(encoding, value):
    assert deserialize(json.dumps(value, ensure_ascii=False).encode(encoding)) == value


def test_a_file_as_an_editor_saves_it():
    assert deserialize('\ufeff\r\n{\r\n\t"a": [1,\r\n 2]\r\n}\r\n\r\n') == {"a": [1, 2]}


def test_a_broken_other_encoding_is_a_decoder_error():
    with pytest.raises(DecoderError, match="invalid UTF-16"):
        deserialize("[1]".encode("utf-16")[:-1])


def test_comments_and_trailing_commas_are_options():
    lenient = JsonSerializer(allow_comments=True, allow_trailing_commas=True)
    text = '/* é **/ { // one\r\n "a" /**/ : /* / */ [1, /* , */ ], } // end'
    assert lenient.deserialize(text) == {"a": [1]}
    assert lenient.deserialize(text, Value) == {"a": [1]}
    for broken in ("[1] /* open", "[1,,]", "[1 / 2]", b"1 // \xff"):
        with pytest.raises(DecoderError):
            lenient.deserialize(broken)


def test_non_finite_floats_need_their_option():
    with refused("$[0]", "allow_nan=True"):
        serialize([math.inf])
    lenient = JsonSerializer(allow_nan=True)
    assert lenient.serialize([math.inf, -math.inf, math.nan]) == b"[Infinity,-Infinity,NaN]"
    assert_same(lenient.deserialize(b"[Infinity,-Infinity,NaN]", list[float]), [math.inf, -math.inf, math.nan])
    with refused("$", "expected int"):
        lenient.deserialize(b"NaN", int)


def test_integers_are_exact_up_to_the_digit_limit():
    assert deserialize(b"[18446744073709551617,-9223372036854775808,-0]") == [2**64 + 1, -(2**63), 0]
    with refused("$[0]", "set_int_max_str_digits"):
        deserialize(b"[" + b"1" * 5000 + b"]")
    with refused("$", "set_int_max_str_digits"):
        serialize(10**5000)


def test_a_number_too_large_for_a_float_is_an_error_and_a_tiny_one_is_zero():
    for text, declared in ((b"1e999", object), (b"-1e999", float), (b"1" + b"0" * 400, float)):
        with refused("$", "too large for float"):
            deserialize(text, declared)
    assert_same(deserialize(b"[-1e-999,0e99999999999999999999,-0]", list[float]), [-0.0, 0.0, -0.0])


def test_a_decimal_is_a_bare_number_with_its_digits_and_scale():
    assert serialize([Decimal("12345678901234567.89"), Decimal("2.50")]) == b"[12345678901234567.89,2.50]"
    assert_same(deserialize(b'[2.50,"2.50",7]', list[Decimal]), [Decimal("2.50"), Decimal("2.50"), Decimal(7)])


def test_bytes_are_strict_base64():
    assert serialize(b"\xff\x00a", bytes) == b'"/wBh"'
    for text in (b'"/wB"', b'"/w Bh"', '"é"', b"1"):
        with refused("$", "expected bytes"):
            deserialize(text, bytes)


def test_a_lone_surrogate_is_named_in_both_directions():
    with refused("$.a", "lone surrogate, U+D83D"):
        serialize({"a": "x\ud83d"})
    with pytest.raises(DecoderError, match="lone surrogate"):
        deserialize('"\ud83d"')


@pytest.mark.parametrize("indent", [-1, "x", 1.5, True])
def test_a_bad_indent_is_refused(indent):
    with pytest.raises(ValueError, match="indent"):
        JsonSerializer(indent=indent)
