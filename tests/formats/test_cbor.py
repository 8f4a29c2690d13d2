import datetime as dt
import io
import ipaddress
import json
import math
import struct
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal
from uuid import UUID

import cbor2
import numpy as np
import pytest
from hypothesis import given, strategies as st

from shapeshift import DecoderError, Limits, References, SerializationError, Tagged, Token, Value, json as our_json
from shapeshift.cbor import UNDEFINED, CborSerializer, Simple, Tag, deserialize, dump, dumps, load, loads, serialize
from tests.specimens import No, Suit, Yes
from tests.strategies import binary_values, damaged, plain
from tests.support import Trickle, assert_same, modules_loaded_by, refused, round_trip, scanned_end, skipped_end

S = CborSerializer()
h = bytes.fromhex
MOMENT = dt.datetime(2013, 3, 21, 20, 4, tzinfo=dt.UTC)
tagged_values = plain(
    st.integers(-(2**80), 2**80)
    | st.uuids()
    | st.datetimes(timezones=st.sampled_from([dt.UTC, dt.timezone(dt.timedelta(hours=5, minutes=30))]))
    | st.decimals(allow_nan=False, allow_infinity=False).filter(bool)
    | st.sets(st.integers() | st.text())
)


@dataclass(frozen=True)
class Point:
    x: int
    y: int = 0


@pytest.mark.parametrize(
    ("value", "data"),
    [
        (23, "17"),
        (24, "1818"),
        (256, "190100"),
        (65536, "1a00010000"),
        (2**32, "1b0000000100000000"),
        (2**64 - 1, "1bffffffffffffffff"),
        (2**64, "c249010000000000000000"),
        (-24, "37"),
        (-25, "3818"),
        (-(2**63), "3b7fffffffffffffff"),
        (-(2**64), "3bffffffffffffffff"),
        (-(2**64) - 1, "c349010000000000000000"),
        (-0.0, "f98000"),
        (-1.5, "f9be00"),
        (65505.0, "fa477fe100"),
        (2.0**-149, "fa00000001"),
        (2.0**-150, "fb3690000000000000"),
        (2.0**128, "fb47f0000000000000"),
        (-math.inf, "f9fc00"),
        (math.nan, "f97e00"),
        (Decimal("273.15"), "c48221196ab3"),
        (Decimal("-2.50E+5"), "c4820338f9"),
        (MOMENT, "c074" + b"2013-03-21T20:04:00Z".hex()),
        (UUID(int=1), "d825" + "50" + "00" * 15 + "01"),
        ({1}, "d901028101"),
        ({(1, 2): None, frozenset(): b"a"}, "a2820102f6d90102804161"),
        (Tag(2**64 - 1, [Tag(32, "a")]), "dbffffffffffffffff81d8206161"),
        (UNDEFINED, "f7"),
        (Simple(255), "f8ff"),
    ],
    ids=lambda part: repr(part)[:24],
)
def test_encodings(value, data):
    assert serialize(value).hex() == data
    assert_same(deserialize(h(data)), value)


def test_half_floats():
    for bits in (*range(0, 0x7C00, 13), 0x3FF, 0x400, 0x7BFF, 0x7C00):
        for data in (bits.to_bytes(2), (bits | 0x8000).to_bytes(2)):
            value = deserialize(b"\xf9" + data)
            assert_same(value, struct.unpack(">e", data)[0])
            assert serialize(value) == b"\xf9" + data


@given(st.floats(allow_nan=False) | st.floats(allow_nan=False, width=32), st.sampled_from([-math.inf, None, math.inf]))
def test_a_float_takes_its_shortest_exact_form(value, towards):
    value = value if towards is None else math.nextafter(value, towards)
    assert serialize(value) == cbor2.dumps(value, canonical=True)


def test_a_nan_keeps_its_bits():
    for data in ("f9fe00", "fb7ff8000000000001"):
        assert serialize(deserialize(h(data))).hex() == data


READ_ONLY = [
    ("1b0000000000000001", 1),
    ("5f42010243030405ff", b"\1\2\3\4\5"),
    ("7f62c3a9606161ff", "éa"),
    ("9f01829fff02ff", [1, [[], 2]]),
    ("bf7f6178ff0102bfffff", {"x": 1, 2: {}}),
    ("c11a514b67b0", MOMENT),
    ("c1fb41d452d9ec200000", MOMENT.replace(microsecond=500000)),
    ("c1f9bf00", dt.datetime(1969, 12, 31, 23, 59, 58, 250000, dt.UTC)),
    ("c25f4101ff", 1),
    ("c49f21c24101ff", Decimal("0.01")),
    ("d901029f8101ff", {(1,)}),
    ("d9d9f782d9d9f701f6", [1, None]),
    ("a2d9d9f7617801d9d9f70203", {"x": 1, 2: 3}),
    ("82d8454401000200f5", [[1, 2], True]),
    ("d850423e00", [1.5]),
]


@pytest.mark.parametrize(("data", "value"), READ_ONLY)
def test_forms_that_are_only_read(data, value):
    data = h(data)
    assert_same(deserialize(data), value)
    assert_same(deserialize(serialize(deserialize(data, Value))), value)
    assert skipped_end(S, data + b"\0") == scanned_end(S, data + b"\0") == len(data)
    for size in range(len(data)):
        assert scanned_end(S, data[:size]) == -1
        for declared in (Any, Value):
            with pytest.raises(DecoderError, match=r"^unexpected end of input"):
                deserialize(data[:size], declared)


@pytest.mark.parametrize(("data", "value"), READ_ONLY)
def test_those_forms_in_a_stream(data, value):
    data = h(data)
    assert list(S.iter_documents(Trickle(data * 2))) == [value, value]
    assert S.deserialize_fragment(Trickle(b"\xbf\x01" + data + b"\x7f\x61a\xff" + data + b"\xff"), "$.a") == value
    if isinstance(value, list):
        assert list(S.iter_sequence(Trickle(data))) == value


def test_other_forms_under_a_declared_type():
    assert deserialize(h("d9d9f7bf7f6178ff01617902ff"), Point) == Point(1, 2)
    labelled_key = h("a2d9d9f7617801617902")
    assert deserialize(labelled_key, Point) == Point(1, 2)
    assert deserialize(labelled_key, dict[str, Any]) == deserialize(labelled_key, dict[str, int]) == {"x": 1, "y": 2}
    assert S.deserialize_fragment(labelled_key, "$.x") == S.deserialize_fragment(Trickle(labelled_key), "$.x") == 1
    assert deserialize(h("9f0102ff"), tuple[int, int]) == (1, 2)
    assert deserialize(h("d901028101"), list[int]) == [1]
    assert deserialize(h("8101"), set[int]) == {1}
    assert deserialize(h("c100"), dt.datetime | str) == dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
    assert_same(deserialize(h("5f4101ff"), bytearray), bytearray(b"\1"))
    assert_same(deserialize(h("c48221196ab3"), float), 273.15)


@pytest.mark.parametrize(
    ("data", "offset", "reason"),
    [
        ("1c", 0, "0x1C starts no CBOR value"),
        ("811f", 1, "0x1F starts no CBOR value"),
        ("df00", 0, "0xDF starts no CBOR value"),
        ("fe", 0, "0xFE starts no CBOR value"),
        ("ff", 0, "found a break"),
        ("9f81ff", 2, "found a break"),
        ("bf01ff", 2, "found a break"),
        ("9fd9d9f7ff", 4, "found a break"),
        ("f818", 0, "a simple value below 32"),
        ("5f6161ff", 1, "a chunk of a string"),
        ("7f7fffff", 1, "a chunk of a string"),
        ("9bffffffffffffffff", 9, "a container declares"),
        ("7bffffffffffffffff", 9, "unexpected end of input"),
    ],
)
def test_malformed_input(data, offset, reason):
    for read in (deserialize, lambda data: skipped_end(S, data)):
        with pytest.raises(DecoderError, match=reason) as caught:
            read(h(data))
        assert caught.value.offset == offset


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("f5f4", r"unexpected data after the value \(offset 1\)"),
        ("01d9d9f7", "unexpected data after the value"),
        ("7f61c361a9ff", "invalid UTF-8"),
        ("c001", "invalid tag 0"),
        ("c073" + b"2013-03-21T20:04:00".hex(), "with an offset"),
        ("c1f5", "invalid tag 1"),
        ("c201", "invalid tag 2"),
        ("c48101", "invalid tag 4"),
        ("c482f93c0001", "invalid tag 4"),
        ("c482c2410101", "invalid tag 4"),
        ("c49f010101ff", "invalid tag 4"),
        ("d8254101", "a UUID is 16 bytes"),
        ("d9010201", "a set is an array"),
        ("d84143000000", "invalid typed array"),
    ],
)
def test_invalid_input(data, reason):
    with pytest.raises(DecoderError, match=reason):
        deserialize(h(data))


@pytest.mark.parametrize("data", ["c11b7fffffffffffffff", "c1f97e00", "c074" + b"2016-12-31T23:59:60Z".hex()])
def test_a_time_that_datetime_cannot_hold_is_still_a_value(data):
    with refused("$[0]"):
        deserialize(h("81" + data))
    assert serialize(deserialize(h(data), Value)).hex() == data


def test_what_a_tag_cannot_hold_is_text():
    odd = MOMENT.replace(tzinfo=dt.timezone(dt.timedelta(seconds=30)))
    for value in (MOMENT.replace(tzinfo=None), odd, *map(Decimal, ("NaN", "-Infinity", "-0.0", "1" * 5000))):
        assert type(loads(serialize(value, type(value)))) is str
        round_trip(S, value, type(value))


def test_small_input_buys_little_work():
    with refused("$", "too large for float"):
        deserialize(h("c4821b7fffffffffffffff01"), float)
    with refused("$", "expected Decimal"):
        deserialize(h("c4821b7fffffffffffffff01"))
    with refused("$", "set_int_max_str_digits"):
        deserialize(h("c48200c25a00100000") + b"\xff" * 2**20)
    for tag in ("c6", "d90102" + "81", "9f"):
        with refused(None, "max_depth"):
            deserialize(h(tag) * 100_000)
    assert skipped_end(S, h("c6") * 100_000 + b"\0") == 100_001
    colliding = [index * sys.hash_info.modulus for index in range(1, 300)]
    for value in (set(colliding), dict.fromkeys(colliding)):
        for attempt in (lambda value: deserialize(cbor2.dumps(value)), serialize):
            with refused("$", "the same hash"):
                attempt(value)


def test_limits_apply_to_the_sum_of_chunks():
    small = CborSerializer(limits=Limits(max_string_length=3, max_binary_length=3))
    with refused("$", "max_string_length"):
        small.deserialize(h("7f626161626161ff"))
    with refused("$", "max_binary_length"):
        small.deserialize(h("5f426161426161ff"))


def test_a_set_of_maps_is_a_list_under_any():
    assert loads(dumps({Point(1)})) == [{"x": 1, "y": 0}]
    round_trip(S, {Point(1)}, set[Point])
    assert loads(h("d90102820101")) == [1, 1]
    with refused("$[1]", "duplicate element"):
        loads(h("d90102820101"), set[int])


def test_own_values():
    round_trip(S, [Tag(76, b"a"), UNDEFINED], list[Tag | Simple])
    round_trip(S, {Tag(6, 1): Simple(0)})
    for value, reason in [
        (Tag(1, 0), "would not read back"),
        (Tag(258, []), "would not read back"),
        (Tag(-1, 0), "for a tag"),
        (Simple(20), "for a simple value"),
        (Simple(24), "for a simple value"),
    ]:
        with refused("$[0]", reason):
            serialize([value])
    with refused("$", "expected Tag, found binary data"):
        deserialize(h("40"), Tag)
    with refused("$", "expected int, found Tag"):
        deserialize(h("c600"), int)
    cycle = Tag(6, None)
    cycle.value = cycle
    with refused(None, "nesting is deeper"):
        serialize(cycle)


@pytest.mark.parametrize(
    "data", ["1801", "390001", "fa3fc00000", "fb3ff8000000000000", "c69fff", "f7", "c100", "d840420102"]
)
def test_a_value_keeps_widths_and_tags(data):
    assert serialize(deserialize(h(data), Value)).hex() == data


def test_a_value_goes_to_another_format_only_if_it_can():
    assert our_json.serialize(loads(dumps([{1}, MOMENT, 2**70]), Value)) == b'[[1],"2013-03-21T20:04:00Z",%d]' % 2**70
    for value in (Tag(6, 1), {UNDEFINED}):
        with refused("$", "only cbor can hold"):
            our_json.serialize(loads(dumps(value), Value))


@pytest.mark.parametrize(
    ("tag", "dtype"),
    {64: "u1", 65: ">u2", 68: "u1", 71: "<u8", 72: "i1", 74: ">i4", 77: "<i2", 80: ">f2", 82: ">f8", 85: "<f4"}.items(),
)
def test_typed_arrays(tag, dtype):
    source = np.array([1, 100, 7], dtype)
    data = cbor2.dumps(cbor2.CBORTag(tag, source.tobytes()))
    array = deserialize(data, np.ndarray)
    assert (array.dtype, array.tolist()) == (source.dtype.newbyteorder("="), [1, 100, 7])
    assert_same(deserialize(data), source.tolist())
    assert_same(deserialize(data, tuple[float, ...]), (1.0, 100.0, 7.0))
    with refused("$[0]", "expected str, found a number"):
        deserialize(data, list[str])
    decoder = S.decoder(data)
    assert (decoder.read_start_vector(), decoder.next_token()) == (3, Token.NUMBER)
    end = scanned_end(S, data, decoder)
    decoder.skip()
    assert (decoder.position, decoder.read_dynamic_number().width) == (end, source.dtype.name)


def test_references_are_declined():
    with pytest.raises(ValueError, match="cannot preserve references"):
        CborSerializer(references=References.ALLOW_CYCLES)


def test_the_vector_header_has_one_size():
    assert loads(S.vector_header(1) + b"\xf6") == [None]
    assert len(S.vector_header(0)) == len(S.vector_header(2**40))


def test_files():
    file = io.BytesIO()
    dump(Point(1), file)
    assert load(io.BytesIO(file.getvalue()), Point) == Point(1)


def test_no_payload_causes_an_import():
    data = dumps([MOMENT, UUID(int=1), Decimal("1.5"), {(1,)}, Tag(6, UNDEFINED), 2**70, {1: 2}])
    assert modules_loaded_by(r"from shapeshift.cbor import loads; loads(b'\0')", f"loads({data!r})") == []


@given(binary_values | tagged_values)
def test_cbor2_both_ways(value):
    assert_same(cbor2.loads(dumps(value)), value)
    assert_same(loads(cbor2.dumps(value)), value)
    assert_same(loads(cbor2.dumps(value, indefinite_containers=True)), value)


networks = st.builds(
    lambda ip, length: ipaddress.ip_network((ip, length), False), st.ip_addresses(), st.integers(0, 32)
)
interfaces = st.builds(lambda ip, length: ipaddress.ip_interface((ip, length)), st.ip_addresses(), st.integers(0, 32))
zoned = st.sampled_from([ipaddress.ip_address("fe80::1%eth0"), ipaddress.ip_interface("fe80::1%3/64")])
foreign_values = st.dates() | st.fractions() | st.ip_addresses() | networks | interfaces | zoned


@given(foreign_values, st.booleans())
def test_the_tags_of_cbor2_are_read_where_their_type_is_declared(value, as_number):
    cls = type(value)
    data = cbor2.dumps(value, datetime_as_timestamp=as_number)
    assert_same(loads(data, cls), value)
    assert_same(loads(data, cls | None), value)
    assert_same(loads(cbor2.dumps({value: {value}}), dict[cls, set[cls]]), {value: {value}})
    for other in (int, str, bytes, dt.datetime, ipaddress.IPv4Interface | ipaddress.IPv4Network | Fraction):
        assert_same(loads(data, other | cls), value)
    assert type(loads(data, cls | Tag)) is Tag
    assert dumps(value, int | cls) == dumps(str(value))
    assert type(loads(data)) is Tag
    assert dumps(value) == dumps(value, cls) == dumps(str(value))
    tags = [loads(data)]
    assert_same(loads(dumps(tags), list[cls] | list[Tag]), tags)
    assert_same(loads(dumps(tags), list[int] | list[cls]), [value])


@pytest.mark.parametrize(
    ("tag", "content", "value"),
    [
        (260, h("c0000201"), ipaddress.ip_address("192.0.2.1")),
        (260, bytes(15) + b"\1", ipaddress.ip_address("::1")),
        (261, {h("0a000000"): 8}, ipaddress.ip_network("10.0.0.0/8")),
        (261, {h("0a000001"): 8}, ipaddress.ip_interface("10.0.0.1/8")),
        (54, [h("fe80") + bytes(14), None, 42], ipaddress.ip_address("fe80::%42")),
        (100, -10676, dt.date(1940, 10, 9)),
        (30, [2, 4], Fraction(1, 2)),
    ],
)
def test_other_forms_of_those_tags(tag, content, value):
    data = dumps(Tag(tag, content))
    assert_same(cbor2.loads(data), value)
    assert_same(loads(data, type(value)), value)


def test_a_zone_may_be_text_as_rfc_9164_has_it():
    data = dumps(Tag(54, [h("fe80") + bytes(14), 64, "eth0"]))
    assert_same(loads(data, ipaddress.IPv6Interface), ipaddress.ip_interface("fe80::%eth0/64"))


@pytest.mark.parametrize(
    ("tag", "content", "declared"),
    [
        (1004, "20240301", dt.date),
        (1004, "2024-02-30", dt.date),
        (1004, None, dt.date),
        (100, 2**70, dt.date),
        (100, True, dt.date),
        (30, [1, 0], Fraction),
        (30, [1, -2], Fraction),
        (30, [1.0, 2], Fraction),
        (30, [1, 2], dt.date),
        (52, bytes(16), ipaddress.IPv4Address),
        (52, bytes(16), ipaddress.IPv6Address),
        (52, [bytes(4), 24], ipaddress.IPv4Address),
        (52, [bytes(4), None, "eth0"], ipaddress.IPv4Address),
        (52, [8, h("0a01")], ipaddress.IPv4Network),
        (52, [33, b""], ipaddress.IPv4Network),
        (54, [bytes(16), 64, "a", "b"], ipaddress.IPv6Interface),
        (260, bytes(6), ipaddress.IPv4Address),
        (260, bytes(4), ipaddress.IPv4Interface),
        (261, {}, ipaddress.IPv4Network),
    ],
)
def test_a_tag_that_does_not_hold_the_declared_type(tag, content, declared):
    with refused("$[0]", "expected") as caught:
        loads(dumps([Tag(tag, content)]), list[declared])
    assert caught.value.__context__ is None


@pytest.mark.parametrize("parts", [[(1 << 40_000_000) - 1, 3], [3, (1 << 40_000_000) - 1]], ids=["above", "below"])
def test_a_fraction_has_the_limit_on_digits(parts):
    with refused("$", "digits"):
        loads(dumps(Tag(30, parts)), Fraction)


@given(tagged_values.map(dumps) | st.sampled_from([h(data) for data, _ in READ_ONLY]), st.data())
def test_damaged_input_is_read_skipped_and_scanned_alike(whole, draws):
    data = draws.draw(damaged(whole))
    try:
        end = skipped_end(S, data)
    except DecoderError:
        with pytest.raises((DecoderError, SerializationError)):
            loads(data)
    else:
        assert scanned_end(S, data) == end


def test_appendix_a(corpus):
    cases = json.loads((corpus / "cbor/appendix_a.json").read_bytes())
    assert len(cases) > 80
    for case in cases:
        data = h(case["hex"])
        if case["hex"] == "f818":
            with pytest.raises(DecoderError):
                loads(data)
            continue
        value = loads(data)
        assert skipped_end(S, data) == scanned_end(S, data) == len(data)
        if "decoded" in case:
            assert_same(value, case["decoded"])
        if case["roundtrip"]:
            assert dumps(loads(data, Value)) == data
            # A datetime is always written under tag 0.
            assert dumps(value) == data or data[0] == 0xC1


@pytest.mark.parametrize("declared", [Yes | No, Annotated[Yes | No, Tagged("ok2")], Suit, Literal["a"], Yes])
def test_a_tag_around_a_map_is_no_literal(declared):
    odd = Tag(98, {"a": 1})
    for value in (odd, {"ok": odd}, {"ok2": odd}, {"$type": odd}):
        with refused(None):
            deserialize(serialize(value), declared)


@pytest.mark.parametrize(
    "options", [{"types": [Tag]}, {"sort_keys": True}, {"on_deserialize": lambda *_: NotImplemented}]
)
def test_a_set_under_any_is_a_set_whatever_else_is_on(options):
    assert CborSerializer(**options).deserialize(cbor2.dumps([{1, 2}, [3]])) == [{1, 2}, [3]]
