"""Constraints, ours and other libraries', hold in both directions or are refused."""

import datetime as dt
import json
import uuid
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any

import annotated_types as at
import jsonschema
import msgspec
import pydantic
import pytest
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WrapValidator

from shapeshift import Constraint, Float32, References
from shapeshift.json import JsonSerializer
from tests.support import read, refused, round_trip, wire

NOON = dt.datetime(2024, 3, 1, 12)
POSITIVE = [Constraint(gt=0), at.Gt(0), at.Interval(gt=0), msgspec.Meta(gt=0), Field(gt=0)]
# A type, the same type without its marks, a value that it allows, and one that it does not.
CASES = [
    *((Annotated[int, mark], int, 1, 0) for mark in POSITIVE),
    (pydantic.PositiveInt, int, 1, -5),
    (pydantic.conint(ge=1, le=3), int, 3, 4),
    (pydantic.constr(min_length=2, pattern="b$"), str, "ab", "ba"),
    (pydantic.conlist(int, max_length=1), list[int], [1], [1, 2]),
    (pydantic.NonNegativeFloat, float, 0.0, -0.5),
    (Annotated[int | None, Constraint(lt=5)], int, None, 5),
    (Annotated[int, Constraint(ge=0), at.Ge(2)], int, 2, 1),
    (Annotated[int, at.MultipleOf(3)], int, -6, 4),
    (Annotated[float, Constraint(multiple_of=0.25)], float, 0.75, 0.8),
    (Annotated[Decimal, Constraint(le=Decimal("9.5"))], Decimal, Decimal("9.50"), Decimal("9.51")),
    (Annotated[str, msgspec.Meta(pattern="[0-9]")], str, "a1b", "ab"),
    (Annotated[str, at.Len(1, 2)], str, "é😀", ""),
    (Annotated[set[int], at.MinLen(1)], set[int], {1}, set()),
    (Annotated[dict[str, int], Constraint(max_length=0)], dict[str, int], {}, {"a": 1}),
    (dict[Annotated[str, at.MinLen(2)], int], dict[str, int], {"ab": 1}, {"a": 1}),
    (Annotated[int | float, Constraint(gt=0)] | str, int, 0.5, -1),
    (Annotated[int, at.Gt(5)] | Annotated[int, at.Lt(-5)], int, -6, 0),
]
BEYOND_THE_SCHEMA = [
    (Annotated[float, Constraint(multiple_of=0.1)], float, 0.3, 0.35),
    (Annotated[bytes, Constraint(max_length=2)], bytes, b"ab", b"abc"),
    (Annotated[dt.datetime, at.Ge(NOON)], dt.datetime, NOON, NOON.replace(hour=11)),
    (Annotated[dt.datetime, msgspec.Meta(tz=True)], dt.datetime, NOON.replace(tzinfo=dt.UTC), NOON),
    (Annotated[dt.datetime, at.Timezone(None)], dt.datetime, NOON, NOON.replace(tzinfo=dt.UTC)),
    (Annotated[Float32, at.Gt(0)], Float32, 0.5, 1e-60),
    (Annotated[Any, at.Gt(0)], Any, 1, "text"),
    (pydantic.AwareDatetime, dt.datetime, NOON.replace(tzinfo=dt.UTC), NOON),
    (pydantic.UUID4, uuid.UUID, uuid.UUID(int=7, version=4), uuid.UUID(int=7, version=1)),
    (pydantic.condecimal(decimal_places=1), Decimal, Decimal("1.5"), Decimal("1.55")),
]


@pytest.mark.parametrize(("declared", "bare", "good", "bad"), CASES + BEYOND_THE_SCHEMA)
def test_a_constraint_holds_in_both_directions(s, declared, bare, good, bad):
    round_trip(s, [good], list[declared])
    for attempt in (
        lambda: s.serialize([bad], list[declared]),
        lambda: s.deserialize(s.serialize([bad], list[bare]), list[declared]),
    ):
        with refused(None) as caught:
            attempt()
        assert caught.value.path.steps[:1] == (0,)


@pytest.mark.parametrize(("declared", "bare", "good", "bad"), CASES)
def test_the_schema_has_it(declared, bare, good, bad):
    s = JsonSerializer()
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(s.json_schema(declared))))
    assert validator.is_valid(json.loads(s.serialize(good, declared)))
    assert not validator.is_valid(json.loads(s.serialize(bad, bare)))


def test_the_contract_has_it(s):
    assert s.contract(pydantic.conint(gt=0, le=5)).constraints == (Constraint(gt=0, le=5),)
    assert s.contract(int).constraints == ()


def test_nan_meets_no_bound(make):
    s = make(allow_nan=True) if make is JsonSerializer else make()
    for declared in (Annotated[float, at.Ge(0)], Annotated[float, at.Lt(0)], pydantic.FiniteFloat):
        with refused("$"):
            s.serialize(float("nan"), declared)
    with refused("$"):
        read(s, "NaN", Annotated[Decimal, at.Ge(0)])


def test_a_huge_exponent_is_not_expanded(s):
    cents = Annotated[Decimal, Constraint(multiple_of=Decimal("0.01"))]
    round_trip(s, Decimal("1E+999999999"), cents)
    with refused("$", "a multiple of 0.01"):
        read(s, "1E-999999999", cents)


def test_a_default_that_breaks_its_constraint_is_left_out(s):
    @dataclass
    class Query:
        limit: pydantic.PositiveInt | None = 0
        tags: Annotated[list[str], at.MinLen(1)] = field(default_factory=list)
        corner: tuple[pydantic.PositiveInt, int] = (0, 0)

    assert wire(s, Query()) == {}
    round_trip(s, Query(), Query)
    round_trip(s, Query(None, ["a"], (1, 0)), Query)
    with refused("$.limit", "greater than 0"):
        s.serialize(Query(-1))
    with refused("$.limit", "greater than 0"):
        read(s, {"limit": 0}, Query)


def test_a_shared_value_meets_the_constraints_of_each_slot(referring):
    s, shared = referring(references=References.ALLOW_CYCLES), []
    declared = tuple[list[int], Annotated[list[int], at.MinLen(1)]]
    with refused("$[1]"):
        s.serialize((shared, shared), declared)
    with refused("$[1]"):
        s.deserialize(s.serialize((shared, shared), tuple[list[int], list[int]]), declared)


def test_validators_run_only_on_reading_and_a_predicate_both_ways(s):
    doubled = Annotated[int, AfterValidator(lambda number: number * 2), at.Le(10)]
    assert (wire(s, 3, doubled), read(s, 3, doubled)) == (3, 6)
    with refused("$", "at most 10"):
        read(s, 6, doubled)
    with refused("$", "islower"):
        s.serialize("A", at.LowerCase[str])
    with refused("$[0]", "islower"):
        read(s, ["A"], list[at.LowerCase[str]])
    assert read(s, None, Annotated[int | None, AfterValidator(lambda number: number or 0)]) == 0


def test_validators_see_the_input_and_serializers_make_it(s):
    listed = Annotated[list[int], BeforeValidator(lambda text: text.split(",") if isinstance(text, str) else text)]
    assert read(s, "1,2", listed) == read(s, [1, 2], listed) == [1, 2]
    forgiving = Annotated[bytes, WrapValidator(lambda value, handler: b"" if value == 0 else handler(value))]
    round_trip(s, b"\xff", forgiving)
    assert read(s, 0, forgiving) == b""
    hexadecimal = Annotated[int, BeforeValidator(lambda text: int(text, 16)), PlainSerializer(hex)]
    assert wire(s, 255, hexadecimal) == "0xff"
    round_trip(s, 255, hexadecimal)


def test_pydantics_own_types_and_changes(s):
    round_trip(s, {"a": pydantic.HttpUrl("https://example.org/a")}, dict[str, pydantic.HttpUrl | None])
    assert wire(s, pydantic.HttpUrl("https://example.org/a")) == "https://example.org/a"
    trimmed = pydantic.constr(strip_whitespace=True, min_length=1, max_length=1)
    assert read(s, " a ", trimmed) == "a"
    with refused("$", "at least 1"):
        read(s, " ", trimmed)
    with refused("$", "would change"):
        s.serialize("a ", pydantic.constr(strip_whitespace=True))
    with refused("$", "expected int"):
        read(s, 3.0, pydantic.StrictInt)


def test_descriptions_go_to_the_schema():
    @dataclass
    class Part:
        size: Annotated[int, Field(description="In millimetres.", examples=[3], json_schema_extra={"x-a": 1})]
        name: Annotated[Any, msgspec.Meta(title="Name"), at.doc("Anything.")]
        other: Any

    s = JsonSerializer()
    assert s.json_schema(Part)["properties"] == {
        "size": {"type": "integer", "description": "In millimetres.", "examples": [3], "x-a": 1},
        "name": {"title": "Name", "description": "Anything."},
        "other": {},
    }
    round_trip(s, Part(1, "a", None), Part)


class Strange(at.BaseMetadata):
    pass


@dataclass
class FieldAsDefault:
    size: int = Field(1, le=5)


@pytest.mark.parametrize(
    ("declared", "named"),
    [
        (Annotated[int, Strange()], "Strange"),
        (Annotated[dt.datetime, at.Timezone("Europe/Paris")], "Timezone"),
        (Annotated[int, at.Gt], "an instance of Gt"),
        (Annotated[int, Field(alias="b")], "alias"),
        (Annotated[int, Constraint(pattern="a")], "pattern"),
        (Annotated[int, at.MinLen(1)], "min_length"),
        (Annotated[list[int], at.Gt(0)], "gt"),
        (Annotated[str, Field(pattern="(")], "pattern"),
        (FieldAsDefault, "Field"),
    ],
)
def test_what_cannot_be_honoured_is_named(s, declared, named):
    with pytest.raises(TypeError, match=named):
        s.contract(declared)


@pytest.mark.parametrize("keywords", [{"min_length": -1}, {"multiple_of": 0}, {"multiple_of": "2"}, {"pattern": "("}])
def test_a_constraint_that_makes_no_sense(keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        Constraint(**keywords)
