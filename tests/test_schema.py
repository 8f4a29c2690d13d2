"""Schemas as OpenAPI tools and language models take them."""

import datetime as dt
import json
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import jsonschema
import pytest

from shapeshift import (
    Constraint,
    Tagged,
    computed,
)
from shapeshift.json import JsonSerializer

s = JsonSerializer()


@dataclass
class Cat:
    name: str
    kind: Literal["cat", "kitten"] = "cat"


@dataclass
class Dog:
    kind: Literal["dog"]
    born: dt.date | None = None


@dataclass
class Fish:
    size: tuple[int, int] = (1, 2)


@dataclass
class Shop:
    pets: list[Annotated[Cat | Dog | Fish, Tagged("kind")]]
    branches: "list[Shop]" = field(default_factory=list)

    @computed
    def count(self) -> int:
        return len(self.pets)


def test_a_root_class_is_inline_unless_it_is_recursive():
    assert s.json_schema(Fish)["title"] == "Fish" and "$defs" not in s.json_schema(Fish)
    assert s.json_schema(Shop, ref_template="#/components/schemas/{name}")["$ref"] == "#/components/schemas/Shop"
    with pytest.raises(ValueError, match="ref_template needs"):
        s.json_schema(Shop, ref_template="#/{model}")


@pytest.mark.parametrize(
    ("declared", "fish"), [(Cat | Dog, {}), (Annotated[Cat | Dog | Fish, Tagged("kind")], {"Fish": "#/$defs/Fish"})]
)
def test_a_tag_member_is_a_discriminator(declared, fish):
    schema = s.json_schema(declared)
    mapping = {"cat": "#/$defs/Cat", "kitten": "#/$defs/Cat", "dog": "#/$defs/Dog"} | fish
    assert schema["discriminator"] == {"propertyName": "kind", "mapping": mapping}
    assert schema["oneOf"] == [{"$ref": target} for target in dict.fromkeys(mapping.values())]
    assert all("kind" in definition["required"] for definition in schema["$defs"].values())
    for pet in [Cat("a", "kitten"), Dog("dog"), *[Fish()] * bool(fish)]:
        jsonschema.validate(json.loads(s.serialize(pet, declared)), schema)


def parts(schema):
    if isinstance(schema, dict):
        yield schema
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from parts(inner)


def test_the_strict_subset():
    schema = s.json_schema(Shop, strict=True)
    assert schema["required"] == ["pets", "branches"]
    for part in parts(schema):
        assert not part.keys() & {"oneOf", "allOf", "default", "discriminator", "prefixItems", "const"}
        assert "$ref" not in part or len(part) == 1
        if part.get("type") == "object":
            assert part["required"] == list(part["properties"]) and part["additionalProperties"] is False
    answer = {"pets": [{"kind": "Fish", "size": [3, 4]}, {"kind": "dog", "born": None}], "branches": []}
    jsonschema.validate(answer, schema)
    assert s.from_plain(answer, Shop) == Shop([Fish((3, 4)), Dog("dog")])


def test_a_strict_schema_has_a_class_at_its_root_and_tells_its_bounds():
    with pytest.raises(TypeError, match="root of a strict schema must be a class"):
        s.json_schema(list[Shop], strict=True)
    members = {"sizes": Annotated[list[Annotated[int, Constraint(ge=1)]], Constraint(min_length=1, max_length=3)]}
    schema = s.json_schema(dataclass(type("Order", (), {"__annotations__": members})), strict=True)
    items = {"type": "integer", "description": "(minimum: 1)"}
    assert schema["properties"]["sizes"] == {
        "type": "array",
        "minItems": 1,
        "items": items,
        "description": "(maxItems: 3)",
    }


@pytest.mark.parametrize("declared", [Any, dict[str, int], list[tuple[int, str]], list])
def test_what_a_strict_schema_cannot_say(declared):
    with pytest.raises(TypeError, match=r"Order\.extra: a strict schema cannot describe"):
        s.json_schema(dataclass(type("Order", (), {"__annotations__": {"extra": declared}})), strict=True)


DAY = dt.date(2020, 1, 1)


@pytest.mark.parametrize(
    "value",
    [
        dt.datetime(2024, 3, 1),
        dt.datetime(2024, 3, 1, tzinfo=dt.timezone(dt.timedelta(seconds=1))),
        dt.time(9),
        dt.timedelta(seconds=1.5),
        dt.timedelta(seconds=-1),
        DAY,
    ],
)
def test_the_schema_claims_only_formats_that_hold(value):
    s, checker = JsonSerializer(), jsonschema.Draft202012Validator.FORMAT_CHECKER
    assert {"date-time", "time", "duration"} <= checker.checkers.keys()
    for given, declared in ((value, type(value)), ({value: 1}, dict[type(value), int])):
        jsonschema.validate(json.loads(s.serialize(given, declared)), s.json_schema(declared), format_checker=checker)
