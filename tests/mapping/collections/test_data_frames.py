import datetime as dt
import json
import math
import random
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd
import pytest
from numpy.typing import NDArray

from shapeshift import AsString, Float32, TypeMode
from shapeshift.json import JsonSerializer
from shapeshift.taml import TamlSerializer
from shapeshift.yaml import YamlSerializer
from tests.support import refused

CUBE = np.arange(24).reshape(2, 3, 4)
LAYOUTS = [CUBE, CUBE.T, CUBE[::-1, 1:, ::2], np.asfortranarray(CUBE), np.broadcast_to(CUBE[0], (2, 3, 4)), CUBE[:, :0]]
AS_NULL = JsonSerializer(nan_as_null=True, arrays="nested")


@pytest.mark.parametrize("dtype", ["?", "i1", ">i2", "u4", "i8", "u8", "f2", ">f4", "f4", "f8", "U2", "O"])
def test_nested_arrays_of_any_layout(make, dtype):
    s = make(arrays="nested")
    for array in (*(layout.astype(dtype, copy=False) for layout in LAYOUTS), np.array(1).astype(dtype)):
        assert s.deserialize(s.serialize({"a": array})) == {"a": array.tolist()}


def test_a_declared_array_reads_back_or_is_refused(make):
    s, array = make(arrays="nested"), CUBE.T.astype("f4") / 7
    back = s.deserialize(s.serialize(array, NDArray[np.float32]), NDArray[np.float32])
    assert (back.dtype, back.tolist()) == (array.dtype, array.tolist())
    assert s.deserialize(s.serialize(np.array([2**64 - 1], "u8"))) == [2**64 - 1]
    with refused("$", "declare its dtype"):
        s.serialize(array, np.ndarray)
    keeping = s.replace(type_mode=TypeMode.AGGRESSIVE)
    assert keeping.deserialize(keeping.serialize(array)).dtype == array.dtype


def test_single_precision_has_its_own_digits():
    s, tenth = JsonSerializer(), np.float32(0.1)
    assert s.serialize(tenth) == s.serialize(0.1, Float32) == s.serialize(tenth, np.float32) == b"0.1"
    assert s.serialize(np.array([tenth]), Any).endswith(b'"data":[0.1]}')
    assert AS_NULL.serialize(np.array([tenth])) == b"[0.1]"
    assert s.serialize({0.1: 0.1}, dict[Float32, Annotated[Float32, AsString()]]) == b'{"0.1":"0.1"}'
    assert s.to_plain(0.1, Float32, text=True) == 0.1
    assert s.to_plain(0.1, Float32) == float(tenth)
    for other in (YamlSerializer(), TamlSerializer()):
        assert other.serialize({"a": tenth}).strip().endswith(b"0.1")


def test_single_precision_agrees_with_numpy():
    chance = random.Random(1)
    bits = [chance.randrange(0x7F800000) for _ in range(3000)] + [*range(40), 0x7F7FFFFF, 0x15AE43FE]
    bits += [(exponent << 23) + step for exponent in range(1, 255) for step in (-1, 0, 1)]
    singles = np.array(bits, "u4").view("f4")
    assert AS_NULL.serialize(-singles).decode() == json.dumps([-float(str(x)) for x in singles], separators=(",", ":"))
    # The one float whose shortest digits would give its neighbour by way of a double.
    odd = np.array(0x15AE43FD, "u4").view("f4")[()]
    assert (AS_NULL.serialize(odd), AS_NULL.deserialize("7.0385307e-26", np.float32)) == (b"7.0385307e-26", odd)


@pytest.mark.parametrize(
    "missing", [math.nan, np.float64("nan"), np.float32("nan"), pd.NaT, pd.NA, np.datetime64("NaT", "ns")]
)
@pytest.mark.parametrize("declared", [Any, float | None, dt.datetime | None, int | None, str | None])
def test_missing_values(missing, declared):
    assert AS_NULL.serialize([missing], list[declared]) == b"[null]"
    assert AS_NULL.to_plain([missing], list[declared], text=True) == [None]
    with refused("$[0]"):
        JsonSerializer().serialize([missing], list[declared])


def test_null_reads_back_as_nan_only_where_a_float_is_declared():
    assert math.isnan(AS_NULL.deserialize(AS_NULL.serialize(math.inf, float), float))
    array = AS_NULL.deserialize(AS_NULL.serialize(np.array([[1, math.nan]])), NDArray[np.float64])
    assert np.isnan(array).tolist() == [[False, True]]
    with refused("$", "NaT"):
        AS_NULL.serialize(pd.NaT, dt.datetime)
    with refused("$[0][1]", "nan_as_null"):
        JsonSerializer(arrays="nested").serialize(np.array([[1, math.nan]]))


def test_nanoseconds_are_kept_or_refused(s):
    for value, declared in ((pd.Timestamp(1), dt.datetime), (pd.Timedelta(1), dt.timedelta)):
        for slot in (declared, Any):
            with refused("$"):
                s.serialize(value, slot)
    assert AS_NULL.serialize(np.array([1, "NaT"], "M8[ns]")) == b'["1970-01-01T00:00:00.000000001",null]'
    assert s.deserialize(s.serialize(np.datetime64(1, "ns"), np.datetime64), np.datetime64) == np.datetime64(1, "ns")


@dataclass
class Sale:
    count: int | None
    price: float | None
    name: str | None
    when: dt.datetime | None


def test_the_rows_of_a_frame():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None], "Int64"),
            "price": [0.5, None],
            "name": ["a", None],
            "when": pd.to_datetime(["2024-03-01T00:00Z", None]),
        }
    )
    expected = [Sale(1, 0.5, "a", dt.datetime(2024, 3, 1, tzinfo=dt.UTC)), Sale(None, None, None, None)]
    assert AS_NULL.deserialize(AS_NULL.serialize(frame.to_dict("records")), list[Sale]) == expected
    rows = [Sale(*row) for row in frame.itertuples(index=False)]
    assert AS_NULL.deserialize(AS_NULL.serialize(rows, list[Sale]), list[Sale]) == expected


def test_a_data_frame_is_told_what_to_do(s):
    with pytest.raises(TypeError, match=r'\$\.rows: .*to_dict\("records"\)'):
        s.serialize({"rows": pd.DataFrame({"a": [1]})})
