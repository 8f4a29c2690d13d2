"""Other people's test files, where they are present."""

import json
import struct

import msgpack
import pytest

from shapeshift import (
    DecoderError,
    SerializationError,
    ShapeShiftError,
    Token,
    json as our_json,
    msgpack as our_msgpack,
)
from tests.support import assert_same


def files(folder, pattern):
    found = sorted(folder.glob(pattern))
    assert found
    return found


def skip_whole(data):
    decoder = our_json.JsonSerializer().decoder(data)
    decoder.skip()
    decoder.read_end_document()


def test_real_documents(corpus, s):
    for path in files(corpus / "bench", "*.json"):
        expected = json.loads(path.read_bytes())
        assert_same(our_json.deserialize(path.read_bytes()), expected)
        assert s.deserialize(s.serialize(expected)) == expected


def test_json_that_must_be_accepted(corpus):
    for path in files(corpus / "json/test_parsing", "y_*"):
        skip_whole(path.read_bytes())
        if "duplicated_key" in path.name:
            with pytest.raises(SerializationError, match="duplicate key"):
                our_json.deserialize(path.read_bytes())
        else:
            assert_same(our_json.deserialize(path.read_bytes()), json.loads(path.read_bytes()))


def test_json_that_must_be_refused(corpus):
    for path in files(corpus / "json/test_parsing", "n_*"):
        for read in (our_json.deserialize, skip_whole):
            with pytest.raises(ShapeShiftError) as caught:
                read(path.read_bytes())
            assert isinstance(caught.value, DecoderError) or "max_depth" in str(caught.value), path.name


def test_json_that_may_go_either_way_is_refused_or_read_rightly(corpus):
    for path in files(corpus / "json/test_parsing", "i_*"):
        try:
            value = our_json.deserialize(path.read_bytes())
        except ShapeShiftError:
            continue
        assert value == json.loads(path.read_bytes())


def test_json_round_trips(corpus):
    for path in files(corpus / "json/roundtrip", "*.json"):
        assert our_json.serialize(our_json.deserialize(path.read_bytes())).replace(b"e+", b"e") == path.read_bytes()


def test_floats(corpus):
    outcomes = {DecoderError: 0, SerializationError: 0}
    for path in files(corpus / "floats", "*.txt"):
        for line in path.read_text().splitlines():
            try:
                assert struct.pack(">d", our_json.deserialize(line[31:], float)).hex().upper() == line[14:30], line
            except ShapeShiftError as error:
                outcomes[type(error)] += 1
                assert isinstance(error, DecoderError) or line[14:30] == "7FF0000000000000"
    assert outcomes == {DecoderError: 114, SerializationError: 269}


def unhex(text):
    return bytes.fromhex(text.replace("-", ""))


def test_messagepack_suite(corpus):
    for cases in json.loads((corpus / "msgpack/msgpack-test-suite.json").read_bytes()).values():
        for case in cases:
            encodings = [unhex(text) for text in case.pop("msgpack")]
            kind, value = next(iter(case.items()))
            value = {
                "binary": unhex,
                "bignum": int,
                "timestamp": lambda pair: our_msgpack.Timestamp(*pair),
                "ext": lambda pair: our_msgpack.ExtType(pair[0], unhex(pair[1])),
            }.get(kind, lambda plain: plain)(value)
            declared = our_msgpack.Timestamp if kind == "timestamp" else object
            assert [our_msgpack.deserialize(data, declared) for data in encodings] == [value] * len(encodings)
            assert our_msgpack.serialize(value) in encodings


def test_messagepack_streams(corpus):
    expected = json.loads((corpus / "msgpack/msgpack-c/cases.json").read_bytes())
    for path in files(corpus / "msgpack/msgpack-c", "*.mpac"):
        decoder = our_msgpack.MsgPackSerializer().decoder(path.read_bytes())
        assert [decoder.read_any() for _ in expected] == expected
        assert decoder.next_token() == Token.END_DOCUMENT
    assert msgpack.unpackb(our_msgpack.serialize(expected)) == expected
