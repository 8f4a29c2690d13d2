"""What CPython 3.15 adds: the built-in frozendict, and json's array_hook."""

import builtins
import json as standard
import sys
from collections.abc import Mapping
from dataclasses import dataclass

import pytest

from shapeshift import References, TypeMode, from_plain, json, to_plain
from tests.support import refused

pytestmark = pytest.mark.skipif(sys.version_info < (3, 15), reason="needs CPython 3.15")
frozen = getattr(builtins, "frozendict", dict)


@dataclass
class Settings:
    sizes: frozen[str, int]


@pytest.mark.parametrize(
    ("declared", "entries"),
    [(frozen[str, int], {"a": 1}), (frozen[int, list[str]], {1: ["a"]}), (frozen[tuple[int, int], str], {(1, 2): "a"})],
)
def test_it_reads_back_as_itself(s, declared, entries):
    data = s.serialize(frozen(entries), declared)
    assert data == s.serialize(entries, dict[declared.__args__])
    for back in (s.deserialize(data, declared), from_plain(to_plain(frozen(entries), declared), declared)):
        assert (type(back), back) == (frozen, frozen(entries))


def test_it_is_a_mapping_and_no_dict(s):
    assert s.deserialize(s.serialize(frozen(a=1))) == {"a": 1}
    assert s.serialize(frozen(a=1), Mapping[str, int]) == s.serialize({"a": 1})
    with refused("$.sizes", "expected frozendict"):
        s.serialize(Settings({"a": 1}))
    with refused("$.sizes.a", "expected int"):
        s.deserialize(s.serialize({"sizes": {"a": "b"}}), Settings)


def test_it_can_be_hashed(s):
    declared = set[frozen[str, int]]
    assert s.deserialize(s.serialize({frozen(a=1)}, declared), declared) == {frozen(a=1)}


@pytest.mark.parametrize(
    "options", [{"type_mode": TypeMode.AGGRESSIVE, "references": References.ALLOW_CYCLES}, {"whole_state": True}]
)
def test_its_type_and_its_sharing_are_kept(referring, options):
    s, shared = referring(**options), frozen({"a": [1], (2, 3): None})
    first, second = s.deserialize(s.serialize([shared, shared]))
    assert (type(first), first, first is second) == (frozen, shared, True)


@pytest.mark.parametrize("options", [{}, {"indent": 1, "sort_keys": True}])
def test_the_drop_in_writes_it(options):
    value = [frozen(b=frozen(), a=1), type("Derived", (frozen,), {})({2: 3})]
    assert json.dumps(value, **options) == standard.dumps(value, **options)


@pytest.mark.parametrize("text", ["[]", '{"a": [[1, 2], {"b": []}]}', "1", ' ["\\ud800", [NaN]]'])
@pytest.mark.parametrize("others", [{}, {"object_pairs_hook": frozen}])
def test_array_hook(text, others):
    expected = repr(standard.loads(text, array_hook=tuple, **others))
    assert repr(json.loads(text, array_hook=tuple, **others)) == expected
    assert repr(json.JSONDecoder(array_hook=tuple, **others).decode(text)) == expected
