import datetime as dt
import json
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any

import jsonschema
import numpy as np
import pytest

from shapeshift import Float32, Int8, Limits, Member, Surrogate, Tagged, positional
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.strategies import Color


@dataclass
class Part:
    """One piece.

    It may have others within it.
    """

    part_no: Int8
    color: Color
    within: list["Part"] = field(default_factory=list)
    note: Annotated[str | None, Member(aliases=["remark"], omit_none=True)] = None


@positional
@dataclass
class Sample:
    at: dt.datetime
    price: Decimal
    level: Float32 = 0.0


def test_every_kind_of_contract(make):
    s = make(converters=[Surrogate(range, int, len, range)])
    kinds = {
        int: "primitive",
        Part: "object",
        set[int]: "sequence",
        np.ndarray: "array",
        dict[int, str]: "map",
        Color: "enum",
        int | None: "optional",
        int | Part: "union",
        range: "surrogate",
        Any: "dynamic",
    }
    assert {declared: s.contract(declared).kind for declared in kinds} == kinds


def test_a_contract_follows_the_serializers_policies(make):
    contract = make(naming="camel", enums="name").contract(Part)
    number, color, within, note = contract.members
    assert (number.attribute, number.name, number.required, number.contract.maximum) == ("part_no", "partNo", True, 127)
    assert color.contract.values == ("RED", "GREEN")
    assert within.contract.element is contract
    assert (note.aliases, note.required, note.always_written, note.default) == (("remark",), False, False, None)


def test_the_schema_of_a_recursive_class():
    assert JsonSerializer(naming="camel", unknown="error").json_schema(Part) == {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$ref": "#/$defs/Part",
        "$defs": {
            "Part": {
                "title": "Part",
                "description": "One piece.\n\nIt may have others within it.",
                "type": "object",
                "properties": {
                    "partNo": {"type": "integer", "minimum": -128, "maximum": 127},
                    "color": {"$ref": "#/$defs/Color"},
                    "within": {"type": "array", "items": {"$ref": "#/$defs/Part"}},
                    "note": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": None},
                },
                "required": ["partNo", "color"],
                "additionalProperties": False,
            },
            "Color": {"title": "Color", "enum": ["red", "green"]},
        },
    }


@pytest.mark.parametrize(
    ("declared", "wrong"),
    [
        (Part, {"part_no": 300, "color": "red"}),
        (Part, {"part_no": 1}),
        (list[str], ["long"]),
        (tuple[int, str], [1]),
        (set[int], [1, 1]),
        (dict[int, int], {"x": 1}),
        (dict[Color, int], {"blue": 1}),
        (Decimal, "twelve"),
        (np.ndarray, {"dtype": "<i4"}),
        (Annotated[Part | Sample, Tagged("kind")], {"kind": "Sample", "part_no": 1, "color": "red"}),
    ],
)
def test_a_schema_refuses_what_the_serializer_would(declared, wrong):
    s = JsonSerializer(limits=Limits(max_string_length=3))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(wrong, s.json_schema(declared, limits=True))
    with pytest.raises(ValueError):
        s.deserialize(json.dumps(wrong), declared)


def test_two_classes_with_one_name_get_two_definitions():
    other = dataclass(type("Part", (), {"__annotations__": {"size": int}}))
    assert set(JsonSerializer().json_schema(tuple[Part, other])["$defs"]) == {"Part", "Part2", "Color"}


def test_messagepack_annotations():
    schema = MsgPackSerializer().json_schema(Sample)
    at, price, level = schema["prefixItems"]
    assert (schema["x-msgpack-positional"], schema["minItems"]) == (True, 2)
    assert (at["x-msgpack-extension"], price["x-msgpack-extension"], level["x-msgpack-type"]) == (-1, 100, "float32")
    assert "x-msgpack" not in json.dumps(JsonSerializer().json_schema(Sample))
