"""Generated types, with generated values and policies."""

import contextlib
import json

import jsonschema
from hypothesis import given, strategies as st

from shapeshift import References, ShapeShiftError, Value
from shapeshift.json import JsonSerializer
from tests.strategies import build, damaged, policies, typed_values
from tests.support import assert_same, round_trip


@given(typed_values, policies)
def test_the_same_value_and_type_come_back(make, typed, policy):
    round_trip(make(**policy), typed[1], build(typed[0]))


@given(typed_values, policies)
def test_they_come_back_with_references_and_idle_hooks(referring, typed, policy):
    def idle(*_):
        return NotImplemented

    serializer = referring(references=References.ALLOW_CYCLES, **policy)
    round_trip(serializer, typed[1], build(typed[0]))
    round_trip(serializer.replace(on_serialize=idle, on_deserialize=idle), typed[1], build(typed[0]))


@given(typed_values, policies, st.sampled_from([References.OFF, References.ALLOW_CYCLES]))
def test_the_schema_accepts_what_is_written(typed, policy, references):
    serializer = JsonSerializer(references=references, **policy)
    schema = json.loads(json.dumps(serializer.json_schema(build(typed[0]), limits=True), allow_nan=False))
    jsonschema.validate(json.loads(serializer.serialize(typed[1], build(typed[0]))), schema)


@given(typed_values)
def test_a_value_writes_back_the_bytes_that_it_read(s, typed):
    data = s.serialize(typed[1], build(typed[0]))
    again = s.serialize(s.deserialize(data, Value))
    if s.format_name == "ubjson" and "'Char'" in repr(typed[0]):
        # A C is a string to Value, and is written back as an S.
        data = s.serialize(s.deserialize(again, Value))
        assert_same(s.deserialize(again, build(typed[0])), typed[1])
    assert again == data


@given(typed_values, policies, st.data())
def test_damaged_input_gives_our_error_or_a_value_of_the_type(make, typed, policy, data):
    serializer, declared = make(**policy), build(typed[0])
    broken = data.draw(damaged(serializer.serialize(typed[1], declared)))
    found = []
    with contextlib.suppress(ShapeShiftError):
        found.append(serializer.deserialize(broken, declared))
    for value in found:
        assert serializer.serialize(value, declared)
