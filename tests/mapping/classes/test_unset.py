"""Absent is not null."""

import copy
import pickle
from dataclasses import dataclass
from typing import Annotated, NamedTuple, TypedDict

import attrs
import pydantic
import pytest

from shapeshift import UNSET, Constraint, Member, Unset
from shapeshift.json import JsonSerializer
from tests.support import read, refused, round_trip, wire


@dataclass
class Patch:
    name: str | Unset | None = UNSET
    age: Annotated[int | Unset, Constraint(ge=0)] = UNSET


@attrs.define
class Defined:
    name: str | Unset | None = UNSET


class Model(pydantic.BaseModel):
    name: str | Unset | None = UNSET


class Plain:
    def __init__(self, name: Annotated[str | None, Member(omit_none=True)] | Unset = UNSET):
        self.name = name


@dataclass
class WithNoDefault:
    name: str | Unset | None


@pytest.mark.parametrize("cls", [Patch, Defined, Model, Plain, WithNoDefault])
@pytest.mark.parametrize("data", [{}, {"name": None}, {"name": "a"}])
def test_absent_null_and_a_value_stay_apart(s, cls, data):
    value = read(s, data, cls)
    assert value.name == data.get("name", UNSET)
    assert wire(s, value, cls) == s.to_plain(value, cls) == data


def test_no_document_can_spell_it(s):
    with refused("$.age", "expected int"):
        read(s, {"age": "UNSET"}, Patch)
    assert read(s, {"name": "UNSET"}, Patch).name is not UNSET
    with pytest.raises(TypeError, match=r"\$.a: UNSET stands only for a member"):
        s.serialize({"a": UNSET})
    with pytest.raises(TypeError, match="UNSET stands only for a member"):
        s.contract(list[int | Unset])


def test_where_it_would_not_read_back_it_is_refused(s):
    @dataclass
    class Other:
        size: int | Unset = 5

    class Pair(NamedTuple):
        a: int | Unset = UNSET
        b: int | Unset = UNSET

    class Entries(TypedDict):
        a: int | Unset

    with refused("$.size", "found Unset"):
        s.serialize(Other(UNSET))
    with refused("$[0]", "found Unset"):
        s.serialize(Pair(UNSET, 1))
    round_trip(s, Pair(1), Pair)
    round_trip(s, {"a": UNSET}, Entries)


def test_it_is_one_false_object_and_not_in_the_schema():
    assert not UNSET and pickle.loads(pickle.dumps(UNSET)) is copy.deepcopy(UNSET) is UNSET
    schema = JsonSerializer().json_schema(Patch)
    assert "required" not in schema and schema["properties"]["age"] == {"type": "integer", "minimum": 0}
