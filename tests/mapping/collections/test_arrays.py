import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest
from numpy.typing import NDArray

from shapeshift import Limits, Nested, SerializationError
from shapeshift.json import deserialize, serialize
from tests.support import assert_same, read, refused, wire

ARRAYS = [
    np.array([1, 2], ">i4"),
    np.arange(6.0).reshape(2, 3).T,
    np.arange(24, dtype="u2").reshape(2, 3, 4)[::-1, ::2, 1:],
    np.broadcast_to(np.int8(-3), (2, 2)),
    np.array(2.5, "f4"),
    np.zeros((0, 3)),
    np.array([0.1, 6e4], "f2"),
    np.array([2**64 - 1], "u8"),
    np.array([[1 + 2j]], ">c8"),
    np.array([True, False]),
    np.array(["2024-03-01T09:00:00.000000001", "NaT"], "datetime64[ns]"),
    np.array([5], ">m8[3h]"),
    np.array(["é", "abc"]),
    np.array(["a"], "U5000"),
    np.array([b"a\0b", b""]),
    np.array([1 / 3], np.longdouble),
    np.array([(1, [2.0, 3.0])], [("id", "u1"), ("at", ">f4", (2,))]),
]


def assert_same_array(actual, expected):
    assert (type(actual), actual.dtype, actual.shape) == (np.ndarray, expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes()
    assert actual.flags.writeable
    assert actual.flags.aligned


@pytest.mark.parametrize("array", ARRAYS, ids=lambda array: f"{array.dtype}{array.shape}")
def test_any_rank_layout_and_byte_order(s, array):
    assert_same_array(s.deserialize(s.serialize(array), np.ndarray), array)


def test_the_wire_form(s):
    data = [1, 2] if s.is_text else b"\0\1\0\2"
    assert wire(s, np.array([[1, 2]], ">i2")) == {"dtype": ">i2", "shape": [1, 2], "data": data}
    assert_same_array(read(s, {"data": data, "shape": [2], "dtype": ">i2"}, np.ndarray), np.array([1, 2], ">i2"))


def test_an_array_does_not_hold_on_to_its_input(s):
    source = bytearray(s.serialize(np.arange(4)))
    array = s.deserialize(source, np.ndarray)
    source.clear()
    assert array.tolist() == [0, 1, 2, 3]


def test_the_declared_dtype_and_rank_are_checked(s):
    s.serialize(np.zeros(1, ">f4"), NDArray[np.float32])
    s.serialize(np.zeros(1, "f2"), NDArray[np.floating])
    with refused("$", "expected an array of float32, found float64"):
        s.serialize(np.zeros(1), NDArray[np.float32])
    with refused("$", "expected an array of float32, found float64"):
        s.deserialize(s.serialize(np.zeros(1)), NDArray[np.float32])
    with refused("$", "with 2 dimensions"):
        s.serialize(np.zeros(1), np.ndarray[tuple[int, int], np.dtype[np.float64]])


def test_nested_vectors(s):
    assert_same_array(read(s, [[1, 2], [3, 4]], np.ndarray), np.array([[1, 2], [3, 4]], np.int64))
    assert_same_array(read(s, [1, 0.1], NDArray[np.float32]), np.array([1, 0.1], np.float32))
    nested = Annotated[NDArray[np.uint8], Nested()]
    for array in (np.array([[1], [2]], np.uint8), np.array(7, np.uint8), np.zeros((2, 0), np.uint8)):
        assert wire(s, array, nested) == array.tolist()
        assert_same_array(s.deserialize(s.serialize(array, nested), nested), array)
    for array in (np.zeros((0, 3)), np.zeros(1, np.float32)):
        with refused("$", "would not read back"):
            s.serialize(array, Annotated[np.ndarray, Nested()])


@pytest.mark.parametrize(
    ("plain", "dtype", "reason"),
    [
        ([[1], [2, 3]], np.generic, "same length"),
        ([1, [2]], np.generic, "found a vector"),
        ([1, True], np.generic, "found a boolean"),
        ([1.5], np.int32, "found a number"),
        ([256], np.uint8, "outside the range"),
        ([1e39], np.float32, "too large for float32"),
        ({"dtype": "O8", "shape": [0], "data": []}, np.generic, "expected a dtype"),
        ({"dtype": [["a", "O", []]], "shape": [0], "data": []}, np.generic, "expected a dtype"),
        ({"dtype": "<i4", "shape": [10**12], "data": [1]}, np.generic, "does not match"),
        ({"dtype": "<i4", "shape": [-1], "data": [1]}, np.generic, "does not match"),
        ({"dtype": "<i4", "shape": [0, 2**62, 2**62], "data": []}, np.generic, "not valid"),
        ({"dtype": "<i4", "shape": [1], "data": b"abc"}, np.generic, "whole number"),
        ({"dtype": "|b1", "shape": [1], "data": b"\2"}, np.generic, "no value of bool"),
        ({"dtype": "<U1", "shape": [1], "data": ["ab"]}, np.generic, "does not fit"),
        ({"dtype": "<U99999999", "shape": [1], "data": [""]}, np.generic, "far wider"),
        ({"dtype": "<i4", "shape": [0]}, np.generic, "missing required member data"),
    ],
)
def test_arrays_that_do_not_fit(s, plain, dtype, reason):
    with refused(None, reason):
        read(s, plain, NDArray[dtype])


def test_what_would_lose_something_is_refused(make):
    with refused("$", "array of object"):
        make().serialize(np.array([object()]))
    with pytest.raises(TypeError, match="MaskedArray"):
        make().serialize(np.ma.array([1], mask=[True]))
    with refused("$", "max_binary_length"):
        make(limits=Limits(max_binary_length=7)).serialize(np.zeros(1))
    with refused("$.data[0]", "allow_nan"):
        serialize(np.array([np.nan]))


@pytest.mark.parametrize(
    "scalar",
    [
        np.float64(0.1),
        np.float32(0.1),
        np.float16(0.1),
        np.int8(-3),
        np.uint64(2**63),
        np.bool_(True),
        np.complex64(1j),
    ],
)
def test_scalars(s, scalar):
    back = s.deserialize(s.serialize(scalar, type(scalar)), type(scalar))
    assert (type(back), back) == (type(scalar), scalar)
    if type(scalar) is np.float32:
        assert np.float32(wire(s, scalar)) == scalar
    else:
        assert_same(wire(s, scalar), wire(s, scalar.item()))


def test_scalars_in_plain_slots(s):
    assert_same(wire(s, (np.float64(0.5), np.int64(1), np.bool_(True)), tuple[float, int, bool]), [0.5, 1, True])
    moment = np.datetime64("2024-03-01T09:00:00.000000001")
    assert s.deserialize(s.serialize(moment), np.datetime64) == moment
    with refused("$", "expected UInt8"):
        deserialize(b"256", np.uint8)


def test_numpy_is_imported_only_when_it_is_used():
    code = "import sys, shapeshift.json as j; j.deserialize(j.serialize([(1,), 2j])); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("field", [{"a": 0, "<i2": 0, "": 0}, "abc", 3])
def test_a_field_of_a_dtype_must_be_a_vector(s, field):
    with pytest.raises(SerializationError, match="dtype"):
        read(s, {"dtype": [field], "shape": [0], "data": []}, np.ndarray)
