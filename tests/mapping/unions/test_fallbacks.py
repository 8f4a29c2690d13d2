"""`fallback=`. Python's json, with `default=`, is the judge where it has a say."""

import json
import math
import threading
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

import pydantic
import pytest
from hypothesis import given, strategies as st

from shapeshift import Limits, Member, TypeMode
from shapeshift.json import JsonSerializer
from tests.support import refused, wire


class Odd:
    def __init__(self, anything=None):
        self.anything = anything


@dataclass
class Event:
    detail: Any
    ratio: float = 0.0
    password: Annotated[str, Member(ignore=True)] = "hunter2"


def named(value):
    return type(value).__name__


@given(
    st.recursive(
        st.sampled_from([Odd(), object(), threading.Lock(), len, None, 1, 1.5, "é"]),
        lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(max_size=2), inner),
    )
)
def test_as_default_does_in_json(value):
    assert wire(JsonSerializer(fallback=named), value) == json.loads(json.dumps(value, default=named))


def test_only_the_innermost_value_is_asked_about(make):
    ring = {"text": "\ud800", Odd(): [Event(Odd())]}
    ring["back"] = [ring]
    shared = [1]
    expected = {"text": "str", "Odd": [{"detail": "Odd", "ratio": 0.0}], "back": ["dict"]}
    assert wire(make(fallback=named), [ring, shared, shared]) == [expected, [1], [1]]


def test_nan_is_asked_about_only_where_it_is_refused():
    assert JsonSerializer(fallback=repr).serialize({math.inf: [math.nan]}) == b'{"inf":["nan"]}'
    odd = [Decimal("NaN"), complex("nan"), Decimal("2.5")]
    assert JsonSerializer(fallback=named).serialize(odd) == b'["Decimal","complex",2.5]'
    assert JsonSerializer(fallback=repr, nan_as_null=True).serialize([math.nan]) == b"[null]"


def test_what_still_raises():
    asked = []
    s = JsonSerializer(fallback=lambda value: asked.append(value) or value, limits=Limits(max_string_length=9))
    for value, path in ((Event(1, math.nan), "$[0].ratio"), (pydantic.SecretStr("a"), "$[0]"), ("a" * 10, "$[0]")):
        with refused(path):
            s.serialize([value])

    @dataclass
    class Holder:
        odd: Odd

    with pytest.raises(TypeError):
        s.serialize([Holder(Odd())])
    assert asked == []
    with refused("$[0]", "JSON has no nan"):
        s.serialize([math.nan])
    with refused("$", "a key of its own"):
        JsonSerializer(fallback=named).serialize({Odd(): 1, Odd(): 2})
    with pytest.raises(TypeError, match="whole_state"):
        JsonSerializer(fallback=repr, whole_state=True)


@pytest.mark.parametrize("options", [{"type_mode": TypeMode.AGGRESSIVE}, {"on_serialize": lambda *_: NotImplemented}])
def test_a_fallback_meets_tags_and_hooks(options):
    s = JsonSerializer(fallback=repr, **options)
    assert s.deserialize(s.serialize({"a": {"b": 1}, "c": len})) == {"a": {"b": 1}, "c": repr(len)}
