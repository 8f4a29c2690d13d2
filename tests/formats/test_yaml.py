"""YAML, against PyYAML for version 1.1 and ruamel.yaml for 1.2."""

import asyncio
import datetime as dt
import io
import json
import math
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

import pytest
import ruamel.yaml
import yaml as pyyaml
from hypothesis import given, strategies as st

from shapeshift import DecoderError, Limits, SerializationError, ShapeShiftError, Value, read_file
from shapeshift.yaml import TaggedValue, YamlSerializer
from tests import strategies
from tests.support import assert_same, refused, round_trip

s = YamlSerializer()


@dataclass
class Server:
    host: str = "localhost"
    port: int = 80


@dataclass
class Config:
    server: Server = field(default_factory=Server)
    others: list[Server] = field(default_factory=list)


@pytest.mark.parametrize(
    ("text", "declared", "value"),
    [
        *[(text, str, text) for text in ("NO", "1.10", "true", "0755", "1e3", "2024-03-01", "12:30")],
        ("1.10", Decimal, Decimal("1.10")),
        ("1_000.50", Decimal, Decimal("1000.50")),
        ("1.", Decimal, Decimal(1)),
        *[(text, bool, True) for text in ("yes", "On", "y", "TRUE")],
        ("off", bool | int, False),
        ("1e-3", float, 0.001),
        ("+.5", float, 0.5),
        ("-.inf", float, -math.inf),
        *[(text, int, 1000) for text in ("1_000", "0x3E8", "0o1750", "0b1111101000", "16:40", "+1000")],
        ("007", int, 7),
        ("089", int, 89),
        (
            "[yes, 1_000, 12:30, 2024-03-01, 1e3, 0o17, ~, '1', 1.]",
            Any,
            ["yes", "1_000", "12:30", "2024-03-01", 1e3, 15, None, "1", 1.0],
        ),
        ("[1, no, 1.10, '2', true]", list[int | str], [1, "no", "1.10", "2", "true"]),
        ("[1, 2]", list[str] | list[int], [1, 2]),
        ("[1_000, 2024-03-01]", list[int | dt.date], [1000, dt.date(2024, 3, 1)]),
        ("1.0", Literal["1.0"] | Server, "1.0"),
        ("null", str | None, None),
        ("12:30:00", dt.time, dt.time(12, 30)),
        ("2001-12-14 21:59:43.10 -5", dt.datetime, dt.datetime.fromisoformat("2001-12-14T21:59:43.1-05:00")),
        ("{1: a, NO: b, true: c}", dict[str, str], {"1": "a", "NO": "b", "true": "c"}),
        ("{1: a, NO: b, [1, 2]: c}", Any, {1: "a", "NO": "b", (1, 2): "c"}),
        ("{0x10: a, '2': b}", dict[int, str], {16: "a", 2: "b"}),
        ("[!!str 1, !!float 1, !!int '2', ! 3, !!binary /w==]", Any, ["1", 1.0, 2, "3", b"\xff"]),
        ("{?é: a?, ? b: c}", Any, {"?é": "a?", "b": "c"}),
        ("!!set {a, b}", set[str], {"a", "b"}),
        ("", Config, Config()),
        ("# nothing yet\n", dict[str, int], {}),
        ("", Any, None),
        ("server:\n  # port: 1\nothers:\n", Config, Config()),
        ("\ufeff# note\r\nhost: |\r\n  a\r\n  b\r\n\r\nport: 1\r\n", Server, Server("a\nb\n", 1)),
    ],
)
def test_the_declared_type_decides(text, declared, value):
    assert_same(s.deserialize(text, declared), value)


@pytest.mark.parametrize(
    ("text", "declared", "path", "reason"),
    [
        *[
            ("a: 0755", dict[str, kind], "$.a", "octal in YAML 1.1 and decimal in 1.2")
            for kind in (int, float, Decimal, Any, Value, int | str)
        ],
        ("port: '1'", Server, "$.port", "expected int, found a string"),
        ("a: 'yes'", dict[str, bool], "$.a", "expected bool, found a string"),
        ("host:", Server, "$.host", "expected str, found null"),
        ("a:\n- b: 1\n  b: 2", Any, "$.a[0].b", "duplicate key"),
        ("{1: a, 0x1: b}", Any, "$[1]", "duplicate key"),
        ("a: !!int 1.5", Any, "$.a", "does not fit its tag"),
        ("a: *b", Any, "$.a", "no anchor before it"),
        ("a: &b [*b]", Any, "$.a[0]", "within its own anchor"),
        ("a: [?b]", Any, "$.a[0]", "quote a string that starts with ?"),
        ("a: &b:c d", Any, "$.a", "the name of an anchor"),
        ("<<: 1", Any, '$["<<"]', "takes a map"),
        ("x: &a 1\nprot: *a", Server, "$.prot", "unknown member"),
    ],
)
def test_what_does_not_fit_has_its_path_and_line(text, declared, path, reason):
    with refused(path, reason) as caught:
        s.deserialize(text, declared)
    assert caught.value.line and caught.value.column


def test_an_error_starts_with_its_file_line_and_column(tmp_path):
    (path := tmp_path / "app.yaml").write_text("# note\nserver:\n  prot: 1\n")
    with pytest.raises(SerializationError) as caught:
        read_file(path, Config)
    assert str(caught.value).startswith(f'{path}:3:3: $.server.prot: unknown member; did you mean "port"?')
    assert 'unknown="skip"' in str(caught.value)
    assert read_file(path, Config, unknown="skip") == Config()


@pytest.mark.parametrize(
    ("data", "place", "reason"),
    [
        ("é: 1\nb:\n\tc: 1".encode(), (3, 1, 9), "not tabs"),
        (b"a: 1\nb: [1\nc: 2", (3, 2, 12), "starts on line 2"),
        (b"a: 1\nb: \xff", (2, 4, 8), "UTF-8"),
        ("a:\xa01\nb: 2".encode(), (2, 2, 7), "no-break space"),
        (b"a\n---\nb", (3, 1, 0), "iter_documents"),
    ],
)
def test_invalid_text(data, place, reason):
    with pytest.raises(DecoderError, match=reason) as caught:
        s.deserialize(data)
    assert (caught.value.line, caught.value.column, caught.value.offset) == place


def test_anchors_aliases_and_merges():
    text = """
    x-base: &base {host: a, port: 1}
    x-more: [&high {port: 9}]
    server: *base
    others:
    - {<<: *base, port: 2}
    - {<<: [*high, *base]}
    """
    assert s.deserialize(text, Config) == Config(Server("a", 1), [Server("a", 2), Server("a", 9)])
    plain = s.deserialize(text)
    assert plain == pyyaml.safe_load(text) and plain["server"] is not plain["x-base"]


@pytest.mark.parametrize("template", ["[{0}, {0}, {0}]", "{{<<: [{0}, {0}], x: {0}}}"])
def test_nested_aliases_are_refused_before_they_are_expanded(template):
    lines = ["a0: &a0 {b: c}", *(f"a{n}: &a{n} {template.format(f'*a{n - 1}')}" for n in range(1, 60))]
    with refused(None, "max_aliased_values"):
        s.deserialize("\n".join(lines))
    with refused(None, "max_collection_length=50"):
        s.replace(limits=Limits(max_collection_length=50)).deserialize("\n".join(lines[:6]))


def test_deep_nesting_is_refused():
    with pytest.raises(ShapeShiftError, match="max_depth"):
        s.deserialize("- " * 100_000)
    with pytest.raises(ShapeShiftError, match="depth"):
        s.deserialize("[" * 100_000)


def test_the_style():
    value = {"b": {"text": "one\ntwo\n", "no": "1.10"}, "a": [1e22, None, [], "é " * 50 + "x"]}
    assert s.serialize(value).decode() == (
        "b:\n  text: |\n    one\n    two\n  'no': '1.10'\na:\n- 1.0e+22\n- null\n- []\n- " + "é " * 50 + "x\n"
    )


WORDS = "y No ~ null << = 1_0 0o7 0b1 1:30 1e3 .5 ._ .inf 2024-03-01 - +_ # --- ... a 😀 0".split()  # noqa: SIM905
WORDS += ["2024-3-1 1:00:00", ": ", *"\n\t \r\x85\u2028\ufeff"]
TEXT = st.lists(st.sampled_from(WORDS), max_size=4).map("".join) | st.text()
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT


def assert_every_reader_agrees(value):
    data = s.serialize(value)
    for load in (s.deserialize, pyyaml.safe_load, ruamel.yaml.YAML(typ="safe", pure=True).load):
        assert_same(load(data), value)


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=12))
def test_output_reads_the_same_in_both_versions(value):
    assert_every_reader_agrees(value)


@pytest.mark.parametrize("first", WORDS)
def test_words_that_look_like_something_else(first):
    assert_every_reader_agrees({first + second: [first + second, second + "\n" + first] for second in ["", *WORDS]})


@given(strategies.typed_values)
def test_typed_values_read_back(typed):
    round_trip(s, typed[1], strategies.build(typed[0]))


STREAM = (
    b"\xef\xbb\xbf# note\n%YAML 1.1\n---\na: |\n  ---\n--- 2\n---\n...\n# between\n%YAML 1.1\n--- [\n3]\n...\n# end\n"
)


@pytest.mark.parametrize("size", [1, 2, 5, 1000])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_documents_however_they_arrive(size, ending):
    data = STREAM.replace(b"\n", ending)
    chunks = [data[at : at + size] for at in range(0, len(data), size)]
    assert list(s.iter_documents(chunks)) == list(s.iter_documents(data)) == [{"a": "---\n"}, 2, None, [3]]


def test_documents_are_written_and_a_bad_one_is_passed():
    values = [Server(), Server("a\n\n"), Server("---")]
    file = io.BytesIO()
    assert s.write_documents(file, values) == 3
    assert list(pyyaml.safe_load_all(file.getvalue())) == [vars(value) for value in values]
    faults = []
    data = b"port: x\n---\na: [\n" + file.getvalue()
    found = s.iter_documents(
        data, Server, on_error=lambda error, record: faults.append((error.record, error.line, record))
    )
    assert list(found) == values
    assert faults == [(1, 1, b"port: x\n"), (2, 4, b"---\na: [\n")]
    assert list(s.iter_documents(b"# nothing\n")) == []


def test_a_message_is_read_before_the_next_one_starts():
    async def exchange():
        reader = asyncio.StreamReader()

        class Writer:
            write = staticmethod(reader.feed_data)

        for value in ({"a": 1}, "text", "kept\n\n"):
            await s.serialize_async(Writer(), value)
            assert await asyncio.wait_for(s.deserialize_async(reader), 5) == value

    asyncio.run(exchange())


def untagged(value):
    """The suite leaves tags out."""
    if isinstance(value, TaggedValue):
        return untagged(value.value)
    if isinstance(value, dict):
        return {untagged(key): untagged(item) for key, item in value.items()}
    return list(map(untagged, value)) if isinstance(value, list) else value


def test_the_public_suite(corpus):
    compared = 0
    for case in json.loads((corpus / "yaml" / "cases.json").read_text("utf-8")):
        try:
            events = list(pyyaml.parse(case["yaml"], pyyaml.CSafeLoader))
        except pyyaml.YAMLError:
            events = None
        try:
            found = list(s.iter_documents(case["yaml"]))
        except ShapeShiftError as error:
            is_declined = error.reason.startswith(("the name of an anchor", "quote a string"))
            assert events is None or case.get("invalid") or is_declined, case["id"]
            continue
        # The suite leaves binary data as its text.
        if events is not None and not case.get("invalid") and "!!binary" not in case["yaml"]:
            compared += 1
            assert untagged(found) == case["documents"], case["id"]
    assert compared > 80
