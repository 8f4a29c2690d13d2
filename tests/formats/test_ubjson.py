import json
import math
import struct
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

import numpy as np
import pytest
from hypothesis import given, strategies as st
from numpy.typing import NDArray

from shapeshift import Char, DecoderError, Float32, Limits, Member, Path, References, SerializationError, Token, Value
from shapeshift.ubjson import UbjsonSerializer, deserialize, dump, dumps, load, loads, serialize
from tests.strategies import damaged, finite, json_values, plain
from tests.support import Trickle, assert_same, modules_loaded_by, refused, round_trip, scanned_end, skipped_end

peer = pytest.importorskip("ubjson")

S = UbjsonSerializer()
# py-ubjson writes a subnormal float as a high-precision number.
peer_values = plain(
    st.none()
    | st.booleans()
    | st.text()
    | st.binary()
    | st.integers(-(2**63), 2**63 - 1)
    | finite.filter(lambda x: not 0 < abs(x) < 3e-308)
)


@pytest.mark.parametrize(
    ("value", "data"),
    [
        (None, b"Z"),
        (True, b"T"),
        (False, b"F"),
        (0, b"U\x00"),
        (255, b"U\xff"),
        (-1, b"i\xff"),
        (-128, b"i\x80"),
        (256, b"I\x01\x00"),
        (-129, b"I\xff\x7f"),
        (32768, b"l\x00\x00\x80\x00"),
        (-(2**31), b"l\x80\x00\x00\x00"),
        (2**31, b"L\x00\x00\x00\x00\x80\x00\x00\x00"),
        (-(2**63), b"L\x80" + bytes(7)),
        (-(2**63) + 1, b"L\x80" + bytes(6) + b"\x01"),
        (2**63, b"HU\x139223372036854775808"),
        (1.5, b"D\x3f\xf8" + bytes(6)),
        (math.inf, b"D\x7f\xf0" + bytes(6)),
        (Decimal("-2.50"), b"HU\x05-2.50"),
        ("é", b"SU\x02\xc3\xa9"),
        ("a" * 256, b"SI\x01\x00" + b"a" * 256),
        (b"N]", b"[$U#U\x02N]"),
        ([1, []], b"[U\x01[]]"),
        ({"a": {}}, b"{U\x01a{}}"),
    ],
    ids=lambda part: repr(part)[:24],
)
def test_encodings(value, data):
    assert serialize(value) == data
    assert_same(deserialize(data), value)


def test_declared_widths_and_special_numbers():
    assert serialize(1.5, Float32) == b"d\x3f\xc0\x00\x00"
    nan = b"D\xff\xf8\x00\x00\x00\x00\x00\x01"
    assert serialize(deserialize(nan)) == nan
    for text in ("NaN", "-Infinity", "-0", "1E+30", "0E-8", "5"):
        round_trip(S, Decimal(text), Decimal)
    assert_same(deserialize(b"HU\x031e2", float), 100.0)
    with refused("$", "expected int, found a number"):
        deserialize(b"HU\x031.5", int)


OPTIMIZED = [
    (b"[#U\x02i\x01T", [1, True]),
    (b"[#U\x00", []),
    (b"[$i#U\x03\x01N]", [1, 0x4E, 0x5D]),
    (b"[$d#U\x01\x3f\xc0\x00\x00", [1.5]),
    (b"[$C#U\x02N]", ["N", "]"]),
    (b"[$S#U\x02U\x01aU\x00", ["a", ""]),
    (b"[$H#U\x02U\x0212U\x013", [12, 3]),
    (b"[$Z#U\x02", [None, None]),
    (b"[#U\x02[$T#U\x02F", [[True, True], False]),
    (b"[$[#U\x04U\x01]#U\x01Z$U#U\x01a[]]", [[1], [None], b"a", [[]]]),
    (b"[${#U\x02U\x01aT}$F#U\x01U\x01b", [{"a": True}, {"b": False}]),
    (b"{#U\x01i\x01aU\x07", {"a": 7}),
    (b"{$i#U\x02U\x01aNU\x01b}", {"a": 0x4E, "b": 0x7D}),
    (b"{$[#U\x01U\x01a]", {"a": []}),
    (b"NN[NU\x01N{NU\x01aNTN}N]", [1, {"a": True}]),
    (b"[#U\x02NU\x01NNU\x02", [1, 2]),
]


@pytest.mark.parametrize(("data", "value"), OPTIMIZED)
def test_optimized_containers_and_no_ops(data, value):
    assert_same(deserialize(data), value)
    assert_same(deserialize(data + b"N"), value)
    assert skipped_end(S, data + b"T") == scanned_end(S, data + b"T") == len(data)
    hooked = UbjsonSerializer(on_deserialize=lambda node, target, context: NotImplemented)
    assert_same(hooked.deserialize(data), value)
    for size in range(len(data)):
        assert scanned_end(S, data[:size]) == -1
        for declared in (Any, Value):
            with pytest.raises(DecoderError, match=r"^unexpected end of input"):
                deserialize(data[:size], declared)


@pytest.mark.parametrize("data", [data for data, _ in OPTIMIZED])
def test_the_scanner_starts_wherever_a_decoder_is(data):
    decoder = S.decoder(data)
    while (token := decoder.next_token()) != Token.END_DOCUMENT:
        if token in (Token.END_MAP, Token.END_VECTOR):
            assert decoder.try_read_end_map() or decoder.try_read_end_vector()
            continue
        end, start = scanned_end(S, data, decoder), decoder.mark()
        decoder.read_name() if token == Token.PROPERTY_NAME else decoder.skip()
        assert decoder.position == end
        if token in (Token.START_MAP, Token.START_VECTOR):
            decoder.rewind(start)
            assert decoder.try_read_start_map() or decoder.try_read_start_vector()


def test_values_that_start_at_one_position_are_told_apart():
    negate = UbjsonSerializer(
        on_deserialize=lambda node, target, context: not node if target is bool else NotImplemented
    )
    assert negate.deserialize(b"[#U\x02[$T#U\x03F", tuple[list[bool], bool]) == ([False] * 3, True)
    assert negate.deserialize(b"[$[#U\x01[T][F]]", list[list[list[bool]]]) == [[[False], [True]]]


@pytest.mark.parametrize(("data", "value"), [*OPTIMIZED, (b"[$U#U\x02N]", b"N]")])
def test_optimized_containers_in_a_stream(data, value):
    assert list(S.iter_documents(Trickle(data * 2 + b"N"))) == [value, value]
    if not isinstance(value, dict):
        assert list(S.iter_sequence(Trickle(data))) == list(value)
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        for source in (data, Trickle(data)):
            assert S.deserialize_fragment(source, Path([step])) == child


def test_counts_are_reported():
    assert S.decoder(b"[$i#U\x03abc").read_start_vector() == 3
    assert S.decoder(b"{#U\x01U\x01aZ").read_start_map() == 1
    assert S.decoder(b"[]").read_start_vector() is None


@pytest.mark.parametrize(
    ("data", "offset", "reason"),
    [
        (b"x", 0, "expected the marker of a value, found 'x'"),
        (b"[\x00]", 1, "found the byte 0x00"),
        (b"[}", 1, "found '}'"),
        (b"{U\x01a}", 4, "found '}'"),
        (b"[#U\x01]", 4, "found ']'"),
        (b"{SU\x01aZ}", 1, "an integer, for a length, found 'S'"),
        (b"Si\xff", 1, "a length cannot be negative"),
        (b"[#i\xff", 2, "a length cannot be negative"),
        (b"[$iU\x01]", 3, "must have a count"),
        (b"[$N#U\x01", 2, "for a container's type, found 'N'"),
        (b"C\x80", 1, "must be ASCII"),
        (b"SU\x01\xff", 3, "invalid UTF-8"),
        (b"HU\x03NaN", 3, "spelled as in JSON"),
        (b"HU\x0201", 3, "spelled as in JSON"),
        (b"HU\x021 ", 3, "spelled as in JSON"),
        (b"HU\x00", 3, "spelled as in JSON"),
        (b"[$L#L\x7f" + b"\xff" * 7, 13, "a container declares"),
        (b"TF", 1, "unexpected data after the value"),
    ],
)
def test_invalid_input(data, offset, reason):
    with pytest.raises(DecoderError, match=reason) as caught:
        deserialize(data)
    assert caught.value.offset == offset


def test_a_mismatch_in_a_typed_container_has_its_path():
    with refused("$.a[0]", "expected str, found a number"):
        deserialize(b"{U\x01a[$i#U\x01\x07}", dict[str, list[str]])
    with refused("$[0]", "expected int, found null"):
        deserialize(b"[$Z#U\x01", list[int])


def test_elements_with_no_body_are_bounded():
    def nulls(count):
        return b"[$Z#l" + count.to_bytes(4)

    @dataclass
    class Empty:
        pass

    for declared in (Any, Value, tuple[None, ...]):
        with refused("$", "more than 1000000 elements in all"):
            deserialize(nulls(2**31 - 1), declared)
    with refused("$[1]", "in all"):
        deserialize(b"[" + nulls(1) + nulls(10**6) + b"]")
    with refused("$", "max_collection_length"):
        UbjsonSerializer(limits=Limits(max_collection_length=2)).deserialize(nulls(3))
    assert deserialize(b"{U\x01a[$T#L\x7f" + b"\xff" * 7 + b"}", Empty) == Empty()
    decoder = S.decoder(nulls(600_000))
    start = decoder.mark()
    for _ in range(2):
        assert decoder.read_start_vector() == 600_000
        decoder.rewind(start)


def test_bytes_are_also_a_list_of_integers():
    data = serialize(b"\x01\xff")
    assert deserialize(data, list[int]) == deserialize(data, list[Any]) == [1, 255]
    assert deserialize(data, tuple[int, float]) == (1, 255.0)
    assert_same(deserialize(data, bytearray), bytearray(b"\x01\xff"))
    with refused("$", "expected bytes, found a vector"):
        deserialize(b"[U\x01]", bytes)


@pytest.mark.parametrize(("marker", "code"), list(zip("iUIlLdD", "bBhiqfd", strict=True)))
def test_a_typed_array_reads_into_numpy(marker, code):
    array = deserialize(b"[$%b#U\x02" % marker.encode() + struct.pack(f">2{code}", 1, 78), np.ndarray)
    assert (array.dtype, array.tolist(), array.flags.writeable) == (np.dtype(code), [1, 78], True)


def test_char():
    @dataclass
    class Grade:
        letter: Annotated[Char, Member(name="l")]

    assert serialize(Grade("A")) == b"{U\x01lCA}"
    assert serialize("é", Char) == serialize("é")
    assert deserialize(b"CA", Char) == deserialize(b"SU\x01A", Char) == deserialize(b"CA", str) == "A"
    round_trip(S, {"a": "é"}, dict[Char, Char])
    assert S.contract(Char).native == {"ubjson-marker": "C"}
    with refused("$", "one character"):
        serialize("ab", Char)
    with refused("$", "one character"):
        deserialize(b"SU\x02ab", Char)
    with refused("$", "one ASCII character"):
        S.encoder().write_char("é")


@pytest.mark.parametrize(
    "data", [b"i\x01", b"I\xff\xff", b"L" + bytes(8), b"d\x3f\xc0\0\0", b"HU\x041.10", b"HU\x011", b"[$U#U\x01a"]
)
def test_a_value_keeps_widths_and_digits(data):
    assert serialize(deserialize(data, Value)) == data


def test_references_are_declined():
    with pytest.raises(ValueError, match="cannot preserve references"):
        UbjsonSerializer(references=References.ALLOW_CYCLES)


def test_files():
    slow = Trickle()
    dump({"a": (1, 2)}, slow)
    assert slow.file.getvalue() == dumps({"a": [1, 2]})
    assert load(Trickle(slow.file.getvalue()), dict[str, tuple[int, int]]) == {"a": (1, 2)}


def test_no_payload_causes_an_import():
    assert modules_loaded_by("from shapeshift.ubjson import loads; loads(b'Z')", r"loads(b'HU\x031.5')") == []


@given(peer_values, st.booleans())
def test_py_ubjson_both_ways(value, counted):
    assert_same(peer.loadb(dumps(value)), value)
    assert_same(loads(peer.dumpb(value, container_count=counted)), value)


def test_py_ubjson_high_precision():
    numbers = [Decimal("1.10"), Decimal("-1E+400"), 2**70]
    assert peer.loadb(dumps(numbers)) == loads(peer.dumpb(numbers)) == numbers


@given(json_values.map(dumps) | st.sampled_from([data for data, _ in OPTIMIZED]), st.data())
def test_the_scanner_agrees_with_skip(whole, draws):
    data = draws.draw(damaged(whole))
    end = scanned_end(S, data)
    try:
        assert skipped_end(S, data) == end
    except DecoderError as error:
        assert end >= 0 or error.reason.startswith("unexpected end of input")
    except SerializationError as error:
        assert "max_" in error.reason


def test_corpus_pairs(corpus):
    paths = sorted((corpus / "ubjson/pairs").glob("*.ubjson"))
    assert paths
    for path in paths:
        assert loads(path.read_bytes()) == json.loads(path.with_suffix("").read_bytes())


@dataclass
class Tree:
    id: int
    left_children: NDArray[np.int32]
    split_conditions: NDArray[np.float32]
    default_left: NDArray[np.uint8]
    categories_sizes: NDArray[np.int64]
    tree_param: dict[str, str]


@dataclass
class Forest:
    trees: list[Tree]


@dataclass
class Booster:
    name: str
    model: Forest


@dataclass
class Learner:
    gradient_booster: Booster


@dataclass
class Model:
    learner: Learner
    version: tuple[int, int, int]


@pytest.mark.skipif(not peer.EXTENSION_ENABLED, reason="py-ubjson cannot read this file without its extension")
def test_an_xgboost_model(corpus):
    data = (corpus / "ubjson/xgboost/binary_breast_cancer.ubj").read_bytes()
    expected = peer.loadb(data)
    assert loads(data) == expected
    trees = loads(data, Model).learner.gradient_booster.model.trees
    assert len(trees) == 20
    for tree, plain_tree in zip(trees, expected["learner"]["gradient_booster"]["model"]["trees"], strict=True):
        assert (tree.left_children.dtype, tree.split_conditions.dtype) == (np.int32, np.float32)
        for name in ("left_children", "split_conditions", "default_left", "categories_sizes"):
            assert getattr(tree, name).tolist() == list(plain_tree[name])
