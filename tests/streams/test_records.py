"""The per-value work of a stream."""

import io
from dataclasses import dataclass, make_dataclass

import pytest

from shapeshift import SerializationError
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer

JSON, MSGPACK = JsonSerializer(), MsgPackSerializer()


def test_a_stream_runs_each_constructor_once_however_it_is_cut():
    made = []

    @dataclass
    class Counted:
        number: int

        def __post_init__(self):
            made.append(self.number)

    data = b"".join(b'{"inner":{"number":%d},"rest":1}\n' % number for number in range(50))
    chunks = [data[at : at + 45] for at in range(0, len(data), 45)]
    assert len(list(JSON.iter_documents(chunks, make_dataclass("Outer", [("inner", Counted)])))) == 50
    assert made == list(range(50))


def test_the_values_before_one_that_fails_are_written():
    with pytest.raises(SerializationError, match="record 3"):
        JSON.write_documents(file := io.BytesIO(), [1, 2, "x"], int)
    assert file.getvalue() == b"1\n2\n"
