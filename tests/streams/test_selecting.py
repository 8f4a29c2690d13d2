import asyncio
import datetime as dt
import io
import tracemalloc
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import pytest
from hypothesis import given, strategies as st

from shapeshift import DecoderError, Limits, Path, References, SerializationError
from shapeshift.json import JsonSerializer
from shapeshift.taml import TamlSerializer
from shapeshift.toml import TomlSerializer
from shapeshift.yaml import YamlSerializer
from tests.support import FORMATS, refused


@dataclass
class Row:
    number: int


def chopped(data, size):
    return (data[at : at + size] for at in range(0, len(data), size))


def sources(data):
    return [data, io.BytesIO(data), chopped(data, 1), chopped(data, 7)]


def matches(value, steps):
    if not steps:
        return [value]
    children = value.items() if type(value) is dict else enumerate(value) if type(value) is list else ()
    return [found for key, item in children if steps[0] in ("*", key) for found in matches(item, steps[1:])]


def spelled(steps):
    return "$" + "".join(f"[{step}]" if type(step) is int else f".{step}" for step in steps)


DOCUMENTS = st.recursive(
    st.none() | st.integers(-999, 10**6) | st.text("a]é", max_size=3) | st.booleans(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=25,
)
STEPS = st.lists(st.sampled_from(["*", "*", "a", "b", 0, 1]), max_size=3)
SERIALIZERS = [make() for make in FORMATS.values()] + [YamlSerializer(), JsonSerializer(indent=1)]
SERIALIZERS += [FORMATS[name](references=References.ALLOW_CYCLES) for name in ("json", "msgpack")]


@pytest.mark.parametrize("s", SERIALIZERS, ids=lambda s: s.format_name)
@given(rows=st.lists(DOCUMENTS, max_size=3), steps=STEPS)
def test_wildcards_match_what_a_walk_finds(s, rows, steps):
    document = {"before": rows, "rows": rows + rows, "after": 1}
    for source in sources(s.serialize(document)):
        assert list(s.iter_fragments(source, spelled(["rows", "*", *steps]))) == matches(rows + rows, ["*", *steps])


@pytest.mark.parametrize("make", [*FORMATS.values(), YamlSerializer, TomlSerializer, TamlSerializer])
def test_every_format(make):
    s = make()
    data = s.serialize(
        {"rows": {"7": {"number": 1}, "8": {"number": 2}}, "tags": [{"of": ["a", "b"]}, {"of": ["c", "d"]}]}
    )
    for source in sources(data):
        assert list(s.iter_entries(source, Row, "$.rows")) == [("7", Row(1)), ("8", Row(2))]
    assert list(s.iter_fragments(data, "$.rows.*", Row)) == [Row(1), Row(2)]
    assert list(s.iter_fragments(data, "$.tags[*].of[*]", str)) == list("abcd")
    assert list(s.iter_fragments(data, "$.rows.8.number", int)) == [2]


@pytest.mark.parametrize("s", SERIALIZERS, ids=lambda s: s.format_name)
@pytest.mark.parametrize(
    "keys", [["a", "$id", ""], [1, -5, 2**40], [UUID(int=5)], [dt.date(2024, 1, 2)], [(1, 2), (3, 4)], [0.5], []]
)
def test_keys_are_typed(s, keys):
    key = tuple[int, int] if keys and type(keys[0]) is tuple else type(keys[0]) if keys else str
    entries = {name: Row(number) for number, name in enumerate(keys)}
    for source in sources(s.serialize(entries, dict[key, Row])):
        assert list(s.iter_entries(source, Row, key=key)) == list(entries.items())


def test_errors_have_the_concrete_path(s):
    data = s.serialize({"rows": [{"tags": {"a": 1}}, {}, {"tags": {"b": "x", "c": 3}}]})
    for source in sources(data):
        faults = []
        found = s.iter_fragments(source, "$.rows[*].tags.*", int, on_error=lambda *fault, to=faults: to.append(fault))
        assert list(found) == [1, 3]
        assert [(str(error.path), s.deserialize(record)) for error, record in faults] == [("$.rows[2].tags.b", "x")]
    with refused("$.rows[2].tags.b", "expected int"):
        list(s.iter_fragments(data, "$.rows[*].tags[*]", int))


def test_a_bad_key_or_value_is_one_bad_entry(s):
    for source in sources(s.serialize({"1": 1, "x": 2, "3": "y", "4": 4})):
        faults = []
        assert list(s.iter_entries(source, int, key=int, on_error=lambda e, _, to=faults: to.append(e))) == [
            (1, 1),
            (4, 4),
        ]
        assert [(error.path.steps, error.record) for error in faults] == [(("x",), 2), (("3",), 3)]


def test_the_way_to_the_first_wildcard_must_be_there(s):
    data = s.serialize({"rows": None, "list": [1]})
    for source in (data, io.BytesIO(data)):
        with refused("$.row", "no member"):
            list(s.iter_fragments(source, "$.row[*]"))
    with refused("$.rows", "expected a vector or a map"):
        list(s.iter_fragments(data, "$.rows[*]"))
    with refused("$.list", "expected a map"):
        list(s.iter_entries(data, path="$.list"))
    with pytest.raises(ValueError, match="iter_fragments"):
        Path("$.rows[*]")


def test_a_truncated_document_is_an_error_after_what_was_whole(s):
    data = s.serialize({"rows": [{"a": [1, 2], "b": "text"}, {"a": [300]}], "z": 0})
    for size in range(len(data)):
        for source in sources(data[:size]):
            found = []
            with pytest.raises(DecoderError):
                found.extend(s.iter_fragments(source, "$.rows[*].a[*]", int))
            assert found in ([], [1], [1, 2], [1, 2, 3], [1, 2, 30], [1, 2, 300])


def test_only_a_match_must_fit_the_limits(make):
    data = make().serialize([{"big": ["x" * 300_000] * 3, "id": number} for number in range(5)])
    s = make(limits=Limits(max_buffered_size=100, max_collection_length=2, max_string_length=5))
    assert list(s.iter_fragments(io.BytesIO(data), "$[*].id")) == [0, 1, 2, 3, 4]
    with pytest.raises(SerializationError, match="max_"):
        list(s.iter_fragments(io.BytesIO(data), "$[*].big"))


def test_memory_is_bounded():
    def chunks():
        yield b"{"
        for number in range(1500):
            yield b'"%d":{"pad":"%b","number":1},' % (number, b"x" * 4000)
        yield b'"-1":{"number":1}}'

    s = JsonSerializer()
    for count in (lambda: s.iter_entries(chunks(), Row, key=int), lambda: s.iter_fragments(chunks(), "$.*.number")):
        next(count())
        tracemalloc.start()
        assert sum(1 for _ in count()) == 1501
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 1_000_000


def test_shared_and_cyclic_containers(referring):
    s = referring(references=References.ALLOW_CYCLES)
    row: dict[str, Any] = {"tags": ["a"]}
    row["self"] = row
    data = s.serialize([row, row])
    assert list(s.iter_fragments(data, "$[*].self.self.tags[*]")) == ["a", "a"]
    first, second = s.iter_fragments(data, "$[*].tags")
    assert first is second


def test_asyncio(s):
    async def read():
        reader = asyncio.StreamReader()
        reader.feed_data(s.serialize({"1": {"number": 2}}) + s.serialize([{"a": 3}, {"a": "x"}]) + s.serialize([4]))
        reader.feed_eof()
        faults = []
        entries = [entry async for entry in s.aiter_entries(reader, Row, key=int)]
        found = [n async for n in s.aiter_fragments(reader, "$[*].a", int, on_error=lambda e, _: faults.append(e))]
        return entries, found, str(faults[0].path), await s.deserialize_async(reader)

    assert asyncio.run(read()) == ([(1, Row(2))], [3], "$[1].a", [4])
