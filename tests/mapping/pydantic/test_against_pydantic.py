"""Drawn models and documents, with pydantic as the judge."""

import copy
import json
import random
import warnings

import pydantic
import pytest
from hypothesis import given, strategies as st

from shapeshift import References, SerializationError
from shapeshift.json import JsonSerializer
from shapeshift.yaml import YamlSerializer
from tests.mapping.pydantic.drawn_models import CALLS, Models
from tests.support import EVERY_FORMAT

SEEDS = st.integers(0, 2**32)


def drawn(seed):
    """A model, and some data for it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cls, make = Models(random.Random(seed)).cls(2, kind="model")
    return cls, [make() for _ in range(6)]


def outcome(refusal, read, *arguments):
    """The value or None, and the validators that ran."""
    CALLS.clear()
    try:
        return read(*arguments), sorted(map(repr, CALLS))
    except refusal:
        return None, []


def spelled(value):
    """The text tells 1 from 1.0 and from True, and shows which members were given, at any depth."""
    if value is None:
        return None
    try:
        return json.dumps(json.loads(value.model_dump_json(exclude_unset=True, warnings=False)), sort_keys=True)
    except ValueError:
        return "bytes that are no text"


def assert_alike(ours, theirs):
    assert (ours[0], spelled(ours[0])) == (theirs[0], spelled(theirs[0]))
    # In a union, pydantic also runs the validators of cases that we need not try.
    assert all(ours[1].count(call) <= theirs[1].count(call) for call in ours[1])


def values_of(cls, documents):
    """What pydantic reads, if it equals itself."""
    found = [outcome(pydantic.ValidationError, cls.model_validate_json, json.dumps(data))[0] for data in documents]
    return [value for value in found if value is not None and "nan" not in repr(value).lower()]


def has_number_for_a_decimal(cls):
    """We keep its digits, and under a union take it for the Decimal."""
    return "'decimal'" in repr(cls.__pydantic_core_schema__)


@given(SEEDS)
def test_reading_json_is_model_validate_json(seed):
    cls, documents = drawn(seed)
    s = JsonSerializer()
    for text in map(json.dumps, documents):
        ours = outcome(SerializationError, s.deserialize, text, cls)
        theirs = outcome(pydantic.ValidationError, cls.model_validate_json, text)
        if "nan" not in repr(theirs[0]).lower() and not is_stated(cls, ours[0], theirs[0]):
            assert_alike(ours, theirs)


def is_stated(cls, ours, theirs):
    """Whether we have read a number as a Decimal, or a form of our own, where pydantic has something else."""
    schema = repr(cls.__pydantic_core_schema__)
    return ours is not None and (
        repr(ours).count("Decimal(") > repr(theirs).count("Decimal(")
        or (theirs is None and "'dict'" in schema and "{}" in repr(ours))
    )


@given(SEEDS)
def test_from_plain_is_model_validate(seed):
    cls, documents = drawn(seed)
    s = JsonSerializer()
    values = values_of(cls, documents)
    for data in [*documents, *values, *[value.model_dump(by_alias=True, warnings=False) for value in values]]:
        ours = outcome(SerializationError, s.from_plain, copy.deepcopy(data), cls)
        theirs = outcome(pydantic.ValidationError, cls.model_validate, copy.deepcopy(data))
        if "nan" not in repr(theirs[0]).lower():
            assert_alike(ours, theirs)


@given(SEEDS)
def test_writing_json_is_model_dump_json_wherever_that_reads_back(seed):
    cls, documents = drawn(seed)
    s = JsonSerializer()
    for value in values_of(cls, documents):
        try:
            theirs = value.model_dump_json(by_alias=True, warnings=False)
            back = cls.model_validate_json(theirs)
        except ValueError:
            continue
        CALLS.clear()
        if repr(back) == repr(value) and "inf" not in repr(value):
            ours = s.serialize(value, cls)
            assert CALLS == []
            assert json.loads(ours) == json.loads(theirs) or (b'"$t"' in ours and has_number_for_a_decimal(cls))


SERIALIZERS = EVERY_FORMAT | {"yaml": YamlSerializer}
OPTIONS = [{}, {"naming": "pascal"}, {"omit_none": True}, {"omit_unset": True}, {"references": References.ALLOW_CYCLES}]
OPTIONS += [{"errors": "all"}, {"enums": "name"}, {"sort_keys": True}]


@pytest.mark.parametrize("name", SERIALIZERS)
@given(SEEDS, st.sampled_from(OPTIONS))
def test_what_is_written_reads_back(name, seed, options):
    cls, documents = drawn(seed)
    if "references" in options and not SERIALIZERS[name].preserves_references:
        return
    s = SERIALIZERS[name](**options)
    if name == "taml" and "'any'" in repr(cls.__pydantic_core_schema__):
        return
    for value in values_of(cls, documents):
        try:
            data = s.serialize(value, cls)
        except SerializationError:
            continue
        if reads_back_there(value):
            assert s.deserialize(data, cls) == value


def reads_back_there(value):
    """Whether pydantic's document reads back at all. Where a validator has the input, a strict type may not."""
    try:
        type(value).model_validate_json(value.model_dump_json(by_alias=True, round_trip=True, warnings=False))
    except ValueError:
        return False
    return True
