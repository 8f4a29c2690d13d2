"""`errors="all"`, and the code of each error."""

import datetime as dt
import pickle
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, TypedDict

import pydantic
import pytest
from hypothesis import given, strategies as st

from shapeshift import CollectUnknown, Constraint, Limits, References, SerializationError, ShapeShiftError, Tagged
from shapeshift.json import JsonSerializer
from shapeshift.yaml import YamlSerializer
from tests.strategies import build, damaged, typed_values
from tests.support import assert_same, read

BUILT = []


@dataclass
class Line:
    sku: str
    count: Annotated[int, Constraint(ge=1)] = 1

    def __post_init__(self):
        BUILT.append(self)
        if self.sku == "gone":
            raise ValueError("it is sold out")


@dataclass
class Order:
    id: int
    state: Literal["open", "paid"]
    lines: list[Line]
    notes: dict[dt.date, set[int]] = field(default_factory=dict)

    def __post_init__(self):
        BUILT.append(self)


BAD = {
    "state": "lost",
    "lines": [{"sku": 1, "count": 0}, {"sku": "tea"}, {"sku": "gone"}, {"skuu": "a"}, 7],
    "notes": {"soon": [1], "2024-03-01": [1, "a", None]},
}
FAULTS = [
    ("$.state", "choice"),
    ("$.lines[0].sku", "type"),
    ("$.lines[0].count", "constraint"),
    ("$.lines[2]", "raised"),
    ("$.lines[3].skuu", "unknown"),
    ("$.lines[3]", "missing"),
    ("$.lines[4]", "type"),
    ("$.notes.soon", "value"),
    ('$.notes["2024-03-01"][1]', "type"),
    ('$.notes["2024-03-01"][2]', "type"),
    ("$", "missing"),
]


def failure(call, *arguments):
    with pytest.raises(SerializationError) as caught:
        call(*arguments)
    return caught.value


def listed(error):
    return [(str(fault.path), fault.code) for fault in error.errors]


def test_each_fault_has_its_path_and_code(make):
    BUILT.clear()
    s = make(errors="all", unknown="error")
    error = failure(read, s, BAD, Order)
    assert listed(error) == listed(failure(s.from_plain, BAD, Order)) == FAULTS
    assert listed(pickle.loads(pickle.dumps(error))) == FAULTS
    assert (str(error.path), error.code) == FAULTS[0] and len(str(error).splitlines()) == len(FAULTS)
    assert isinstance(error.errors[3].__cause__, ValueError) and error.errors[-1].member == "id"
    assert {value.sku for value in BUILT} == {"tea", "gone"}
    first = failure(read, make(unknown="error"), BAD, Order)
    assert first.errors == [first] and listed(first) == FAULTS[:1]


def test_with_references(referring):
    assert (
        listed(failure(read, referring(errors="all", unknown="error", references=References.ALLOW_CYCLES), BAD, Order))
        == FAULTS
    )


def test_valid_input_is_read_once(make):
    BUILT.clear()
    assert [read(make(errors="all"), {"sku": "tea"}, Line)] == BUILT


@pytest.mark.parametrize("errors", ["first", "all"])
def test_a_missing_member_suggests_the_nearest_name(make, errors):
    reason = failure(read, make(errors=errors), {"other": 1, "SKUs": "a"}, Line).reason
    assert reason == 'missing required member "sku" of Line; it has "SKUs": did you mean "sku"?'
    assert "mean" not in failure(read, make(errors=errors), {"other": 1}, Line).reason


class Pair(NamedTuple):
    a: int
    b: int


class Entries(TypedDict):
    a: int
    b: int


@dataclass
class Open:
    a: int
    rest: Annotated[dict[str, int], CollectUnknown()]


class Model(pydantic.BaseModel):
    a: int = pydantic.Field(gt=0)
    b: int
    c: list[int] = []


@pytest.mark.parametrize(
    ("data", "declared", "paths"),
    [
        (["a", "b"], Pair, ["$[0]", "$[1]"]),
        (["a", 1, "b"], tuple[int, int, int], ["$[0]", "$[2]"]),
        ({"a": "a"}, Entries, ["$.a", "$"]),
        ({"x": "a", "a": "a", "y": 1, "z": []}, Open, ["$.x", "$.a", "$.z"]),
        ({"a": 0, "c": ["a", "b"]}, Model, ["$.a", "$.c[0]", "$.c[1]", "$"]),
        ([{"sku": 1, "count": 0}, "a"], list[Line | int | None], ["$[0].sku", "$[0].count", "$[1]"]),
        ([{"sku": 1, "k": "Line"}, {"k": "x"}], list[Annotated[Line | Order, Tagged("k")]], ["$[0].sku", "$[1]"]),
        ({"a": ["a"], "b": [1, 2]}, dict[str, Annotated[list[int], Constraint(max_length=1)]], ["$.a[0]", "$.b"]),
    ],
)
def test_every_kind_of_container(make, data, declared, paths):
    assert [path for path, _ in listed(failure(read, make(errors="all"), data, declared))] == paths


def test_it_stops_at_a_hundred_and_at_a_limit(make):
    error = failure(read, make(errors="all"), [["a"] * 70] * 70, list[list[int]])
    assert len(error.errors) == 100 and str(error.errors[-1].path) == "$[1][29]"
    short = make(errors="all", limits=Limits(max_string_length=3))
    assert listed(failure(read, short, [1, "long", 2], list[str])) == [("$[1]", "limit")]


def test_streams_fragments_and_lines():
    s, data = JsonSerializer(errors="all"), b'{"a":[{"sku":"a"},{"sku":1,"count":0}]}'
    expected = [("$.a[1].sku", "type"), ("$.a[1].count", "constraint")]
    assert listed(failure(s.deserialize_fragment, data, "$.a[1]", Line)) == expected
    found = []
    assert list(s.iter_sequence([data], Line, path="$.a", on_error=lambda error, _: found.append(error))) == [Line("a")]
    assert listed(found[0]) == expected and found[0].errors[1].record == 2
    error = failure(YamlSerializer(errors="all").deserialize, "- sku: [1]\n- cont: 1\n  sku: a\n", list[Line])
    assert [fault.line for fault in error.errors] == [1, 2]


@given(typed_values, st.data())
def test_the_verdict_and_the_first_fault_are_those_of_the_default(make, typed, data):
    declared = build(typed[0])
    broken = data.draw(damaged(make().serialize(typed[1], declared)))
    try:
        expected = make().deserialize(broken, declared)
    except ShapeShiftError as first:
        with pytest.raises(ShapeShiftError) as caught:
            make(errors="all").deserialize(broken, declared)
        if len(caught.value.errors) == 1 and caught.value.code not in ("syntax", "limit"):
            assert caught.value.code == first.code
    else:
        assert_same(make(errors="all").deserialize(broken, declared), expected)
