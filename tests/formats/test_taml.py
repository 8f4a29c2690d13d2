"""TAML: its grammar, its errors, and that what is written reads back or is refused."""

import asyncio
import datetime as dt
import enum
import io
import pathlib
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal

import numpy as np
import pytest
from hypothesis import given, strategies as st

from shapeshift import (
    Converter,
    DecoderError,
    Limits,
    SerializationContext,
    SerializationError,
    ShapeShiftError,
    Tagged,
    TypeMode,
    UInt8,
    Value,
    json,
    taml,
)
from shapeshift.taml import TamlSerializer
from tests.strategies import build, damaged, plain, policies, typed_values
from tests.support import assert_same, refused, round_trip

s = TamlSerializer()


def text(arrows):
    return arrows.replace("→", "\t")


class Switch(enum.Enum):
    ON = "on"
    OFF = "off"


@dataclass
class Server:
    host: str
    port: int = 80


@dataclass
class Config:
    servers: list[Server] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)


# Reading


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("", {}),
        ("# only a comment\n\n", {}),
        ("a→1\nb→→→two words\n", {"a": 1, "b": "two words"}),
        ('a→~\nb→""\nc→"x"\nd→~~', {"a": None, "b": "", "c": '"x"', "d": "~~"}),
        ("true\nYES\nOn\nfalse\nno\nOFF\ny", [True, True, True, False, False, False, "y"]),
        ("0\n-12\n1.50\n1e3\n007\n+1\n.5\n1.\n1_0\n1.2.3", [0, -12, 1.5, 1e3, "007", "+1", ".5", "1.", "1_0", "1.2.3"]),
        ("nan\ninf\n\u0661\n...\nitem", ["nan", "inf", "\u0661", "...", "item"]),
        ("a→x # y\n→# deeper\n  # spaces\nb→#fff", {"a": "x # y", "b": "#fff"}),
        ("a\n→b\n→→c→1\n→d→2\ne→3", {"a": {"b": {"c": 1}, "d": 2}, "e": 3}),
        ('a\n→x\n→~\n→""\n→two words', {"a": ["x", None, "", "two words"]}),
        ("a\n→u\n→→n→1\n→u\n→→n→2", {"a": [{"n": 1}, {"n": 2}]}),
        ("cat\n→n→1\ndog\n→n→2\ncat\n→n→3", [{"n": 1}, {"n": 2}, {"n": 3}]),
        ("u\n→n→1\nu", [{"n": 1}, {}]),
        ("row\n→1\n→2\nrow\n→3", [[1, 2], [3]]),
        ("a\n→u\n→→n→1", {"a": {"u": {"n": 1}}}),
        ("a→1\nb\nc→\n", {"a": 1, "b": {}, "c": {}}),
        ("New York\n→n→1\nkey with spaces → 5 ", {"New York": {"n": 1}, "key with spaces": 5}),
        ("a→x\u2028y\x0bz\x85", {"a": "x\u2028y\x0bz\x85"}),
        ("a→...\n→x→y\n→→z\n\n→# kept\nb→1", {"a": "x\ty\n\tz\n\n# kept", "b": 1}),
        ("p\n→a→...\n→→42\n→→\n\n→b→...\n→→~\n→c→...", {"p": {"a": "42", "b": "~", "c": ""}}),
        ('a→...\n\n→ x \nb→...\n→""\nc→...\n→...\nd→...x', {"a": "\n x ", "b": '""', "c": "...", "d": "...x"}),
    ],
)
def test_untyped(source, value):
    assert_same(taml.deserialize(text(source)), value)
    assert taml.deserialize(text(source), Value) == value


@pytest.mark.parametrize(
    ("source", "declared", "value"),
    [
        ("v→42", str, "42"),
        ("v→No", str | None, "No"),
        ("v→1.10", Decimal, Decimal("1.10")),
        ("v→2", float, 2.0),
        ("v→off", Switch, Switch.OFF),
        ("v→off", int | str, "off"),
        ("v→off", Literal[1, "off"], "off"),
        ("v→42", str | list[str], "42"),
        ("v→3", Fraction, Fraction(3)),
        ("v→2024", pathlib.PurePosixPath, pathlib.PurePosixPath("2024")),
        ("v→1234", bytes, b"\xd7m\xf8"),
        ("v", list[int], []),
        ("v", str | list[str], []),
        ("v\n→any label\n→→host→h", list[Server], [Server("h")]),
        ("v\n→server\n→→host→h", int | list[Server], [Server("h")]),
        ("v\n→row\n→→1", list[list[int]], [[1]]),
        ("v\n→servers\n→tags", Config, Config()),
        ("v\n→item\n→item", list[Config], [Config(), Config()]),
        ("v\n→200→ok", dict[int, str], {200: "ok"}),
    ],
)
def test_the_declared_type_settles_what_the_text_cannot(source, declared, value):
    assert_same(taml.deserialize(text(source), dict[str, declared]), {"v": value})


def test_a_value_keeps_the_digits():
    assert json.serialize(taml.deserialize("v\t1.10", Value)) == b'{"v":1.10}'
    assert taml.serialize(json.deserialize('{"v":1.10}', Value)) == b"v\t1.10\n"


@pytest.mark.parametrize(
    ("source", "line", "column", "reason"),
    [
        ("a\n    b→1", 2, 1, "indented with spaces"),
        ("a\n→ b→1", 2, 2, "indented with spaces"),
        ("a\n →b→1", 2, 1, "indented with spaces"),
        ("a→...\n  text", 2, 1, "indented with spaces"),
        ("a\n\u00a0b→1", 2, 1, "U+00A0"),
        ("→a→1", 1, 2, "no key above it"),
        ("a\n→→b→1", 2, 3, "skips a level: 2 tabs, where at most 1"),
        ("a→1\n\n→b→2", 3, 2, 'under "a", which has a value'),
        ("a→...\n→x\n# note\n→y", 4, 2, 'the raw text of "a" has ended'),
        ("\u00e9→x→y", 1, 4, "has a tab in it; only raw text"),
        ("a→1→# note", 1, 4, "a comment needs a line of its own"),
        ("a→1\nport 80", 2, 5, "the line has a space where a tab belongs"),
        ("a→1\rb→2", 1, 4, "carriage return"),
        ("a→1\nb→\ud800", 2, 3, "invalid UTF-8"),
        ("a\t1".encode("utf-16-le"), 1, 2, "NUL"),
        (b"a\t1\nb\tcaf\xe9\n", 2, 6, "save the file as UTF-8"),
    ],
)
def test_invalid_text(source, line, column, reason):
    with pytest.raises(DecoderError) as caught:
        taml.deserialize(text(source) if isinstance(source, str) else source)
    assert reason in caught.value.reason
    assert (caught.value.line, caught.value.column) == (line, column)


def test_spaces_throughout_are_found_once_a_map_is_declared():
    with pytest.raises(DecoderError, match=r"space where a tab belongs.*line 2"):
        taml.deserialize("# server\nhost example.org\nport 80", Server)


@pytest.mark.parametrize("context", [lambda: None, SerializationContext], ids=["plain", "context"])
@pytest.mark.parametrize(
    ("source", "path", "line", "reason"),
    [
        ("servers\n→s\n→→host→h\n→→port→http", "$.servers[0].port", 4, "expected int, found a string"),
        ("servers\n→s\n→→host→h\n→→port→1.5", "$.servers[0].port", 4, "expected int, found a number"),
        ("servers\n→s\n→→host→h\n→s\n→→port→1\ntags", "$.servers[1]", 4, "missing"),
        ("# note\n\ntags\n→a\ntag→b", "$.tag", 5, "did you mean"),
        ("env\n→a→1\n→b→2\n→a→3\n→c→4", "$.env.a", 4, "duplicate key, first on line 2"),
        ("env\n→a→1\ntags\n→x\nenv\n→b→2", "$.env", 5, "duplicate key, first on line 1"),
        ("env\n→a→1\n→b→", "$.env.b", 3, "found a key with no value; write ~ for null"),
        ("env\n→a→~", "$.env.a", 2, "expected str, found null"),
        ("servers\n→alpha\n→beta", "$.servers[0]", 2, "expected Server, found a string"),
        ("\nservers\n→a\n→→host→h\n→b\n→→host→h", "$.servers", 2, "expected list, found a map"),
        ("\ntags→a", "$.tags", 2, "expected list"),
    ],
)
def test_what_does_not_fit_has_its_line(source, path, line, reason, context):
    with refused(path, reason) as caught:
        s.deserialize(text(source), Config, context=context())
    assert caught.value.line == line
    assert str(caught.value).endswith(f"(line {line})")


def test_a_union_reports_the_line_of_its_value():
    with refused("$.b", "fits no case") as caught:
        taml.deserialize(text("a\n→1\nb\n→2\n→x"), dict[str, list[int] | list[bool]])
    assert caught.value.line == 3


def test_an_error_that_is_being_handled_gets_no_line():
    try:
        json.deserialize(b"1", str)
    except SerializationError as error:
        taml.deserialize("a\t1")
        assert error.line is None


def test_a_repeated_section_among_values_is_not_a_list():
    with refused("$.s", "duplicate key, first on line 2"):
        taml.deserialize(text("name→x\ns\n→a→1\ns\n→a→2"))


def test_depth_is_limited_before_the_stack_is():
    deep = "".join("\t" * level + "k\n" for level in range(1500))
    with refused(None, "nesting is deeper"):
        taml.deserialize(deep)
    with refused(None, "max_depth=512"):
        s.decoder(deep).skip()


EDITS = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "trailing spaces": lambda data: data.replace(b"\n", b"  \n"),
    "trailing tabs": lambda data: data.replace(b"\n", b"\t \t\n"),
    "no last newline": lambda data: data.rstrip(b"\n"),
    "blank lines at the end": lambda data: data + b"\n\t\n \n",
}


@pytest.mark.parametrize("edit", EDITS)
def test_what_an_editor_does_changes_nothing(edit):
    value = {"a": 1, "list": ["x", None], "maps": [{"n": ""}, {"n": True}], "empty": {}, "last": "word"}
    if not edit.startswith("trailing"):
        value["raw"] = "one\n\n\ttwo"
    assert_same(taml.deserialize(EDITS[edit](taml.serialize(value))), value)


# Writing


def test_the_text_that_is_written():
    config = Config([Server("a"), Server("b", 1)], ["42"], {"n": "42", "sql": "x\n\n\ty", "e": ""})
    assert taml.serialize(config).decode() == text(
        "servers\n→item\n→→host→a\n→→port→80\n→item\n→→host→b\n→→port→1\n"
        'tags\n→42\nenv\n→n→...\n→→42\n→sql→...\n→→x\n\n→→→y\n→e→""\n'
    )


@pytest.mark.parametrize(
    ("value", "declared"),
    [
        (Config(), Config),
        (Config([Server("no")], ["on"]), Config),
        ([], list[int]),
        ([Config()], list[Config]),
        ([[], []], list[list[int]]),
        ([[[1]]], list[list[list[int]]]),
        (["item"], Any),
        ({"a": "1", "b": 1, "c": [], "d": ["2"]}, dict[str, int | str | list[str]]),
        ({"a": "on", "b": Switch.ON, "c": "one\ntwo"}, dict[str, Switch | str]),
        ({"a": Server("h")}, dict[str, Annotated[Server | Config, Tagged("kind")]]),
        ({"a": Decimal("NaN"), "b": Decimal("1E+999")}, dict[str, Decimal]),
        ({(1, 2): [3]}, dict[tuple[int, int], list[int]]),
    ],
)
def test_round_trips(value, declared):
    round_trip(s, value, declared)


@pytest.mark.parametrize("array", [np.arange(6.0).reshape(2, 3), np.zeros(0, "i2"), np.array(["1", "no"])], ids=repr)
def test_arrays(array):
    np.testing.assert_array_equal(s.deserialize(s.serialize(array, np.ndarray), np.ndarray), array, strict=True)


def test_an_instance_with_no_declared_type_is_held_to_its_class():
    config = Config([Server("h")])
    assert taml.deserialize(taml.serialize(config), Config) == config


def idle(*_):
    return NotImplemented


WAYS = {
    "plain": lambda value, declared: s.serialize(value, declared),
    "context": lambda value, declared: s.serialize(value, declared, context=SerializationContext()),
    "limits": lambda value, declared: s.serialize(value, declared, context=SerializationContext(limits=Limits())),
    "hooks": lambda value, declared: s.replace(on_serialize=idle, on_deserialize=idle).serialize(value, declared),
    "mode": lambda value, declared: s.serialize(value, declared, context=SerializationContext(TypeMode.NONE)),
}


@pytest.mark.parametrize("write", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize(
    ("value", "declared", "path", "reason"),
    [
        ({"a": 1, "b": []}, Any, "$.b", "an empty list would read back as a map"),
        ({"a": [{"b": 1}]}, Any, "$.a", "a list of one map or list would read back as a map"),
        ({"a": ["x", "42"]}, Any, "$.a[1]", "this string would read back as a number"),
        (["no"], list[bool | str], "$[0]", "this string would read back as a boolean"),
        ({"a": {"b": {}}}, Any, "$.a", "a map that holds only empty maps or lists would read back as a list"),
        ([{}, {}], Any, "$[0]", "an empty map would read back as a string"),
        (Value({"a": 1, "b": []}), Value, "$.b", "an empty list would read back as a map"),
        ({"a": []}, dict[str, Any], "$.a", "an empty list would read back as a map"),
        ({"a": [1, [2]]}, Any, "$.a[1]", "cannot mix maps or lists with scalars or null"),
        ([Server("h"), None], list[Server | None], "$[1]", "cannot mix"),
        (1, int, "$", "a TAML document is a map or a list"),
        ("text", Any, "$", "a TAML document is a map or a list"),
        ({"a": float("inf")}, Any, "$.a", "no number for inf"),
        ({"a": "x\n"}, Any, "$.a", "ends with a line break"),
        ({"a": "x\r\ny"}, Any, "$.a", "carriage return"),
        ({"a": ["x\ny"]}, Any, "$.a[0]", "as an element of a list: it has a tab or a line break"),
        (["~"], list[str], "$[0]", "it means something else there"),
        (["#fff"], list[str], "$[0]", "as a comment does"),
        ({"": 1}, Any, '$[""]', "as a key: it is empty"),
        ({"a ": 1}, Any, '$["a "]', "starts or ends with a blank"),
        ({"a": 1, "b c": {}}, Any, '$["b c"]', "taken for a mistyped tab"),
    ],
)
def test_what_would_not_read_back_is_refused(write, value, declared, path, reason):
    with refused(path, reason) as caught:
        write(value, declared)
    assert caught.value.line is None


def test_a_union_that_allows_both_readings_is_refused():
    with refused("$.a", "an empty list would read back as a map"):
        s.serialize({"a": []}, dict[str, list[int] | dict[str, int]])


def test_a_converter_is_checked_by_its_own_read():
    class Ports(Converter[Server]):
        def write(self, encoder, value, context):
            encoder.write_value([], list[int])

        def read(self, decoder, context):
            return Server("h", len(decoder.read_value(list[int] if context.state else Any)))

    converting = TamlSerializer(converters=[Ports()])
    assert converting.serialize(Server("h"), Server, context=SerializationContext(state=True)) == b""
    with refused("$", "an empty list would read back as a map"):
        converting.serialize(Server("h"), Server)


def test_a_case_that_takes_any_token_does_not_take_another_cases_value():
    class Hosts(Converter[Server]):
        def write(self, encoder, value, context):
            encoder.write_string(value.host)

        def read(self, decoder, context):
            return Server(decoder.read_string())

    converting = TamlSerializer(converters=[Hosts()])
    with refused("$[1]", "would read back as another case of a union"):
        converting.serialize(["a", "42"], list[str | Server])
    round_trip(converting, {"a": [], "b": ["x"], "c": [Server("42")]}, dict[str, list[str | Server]])


class Mixed(enum.Enum):
    TEXT = "true"
    FLAG = False


class Holder:
    """It has no __eq__."""

    def __init__(self, items: list[Mixed] | set[str]):
        self.items = items


@pytest.mark.parametrize(
    ("value", "declared", "path"),
    [
        ([Mixed.TEXT], list[Mixed] | set[str], "$[0]"),
        (["1"], list[Literal["1", 2]] | tuple[str, ...], "$[0]"),
        ({"a": {"x"}, "b": [Mixed.TEXT]}, dict[str, list[Mixed] | set[str]], "$.b[0]"),
        (Holder([Mixed.TEXT]), Holder, "$.items[0]"),
    ],
)
def test_a_case_that_fails_on_its_own_text_does_not_leave_it_to_the_next(value, declared, path):
    with refused(path, "would read back as another case of a union"):
        s.serialize(value, declared)


def test_a_doubt_that_leads_to_the_right_case_is_no_fault():
    round_trip(s, {"true"}, list[Mixed] | set[str])
    round_trip(s, ["42", "x"], list[int] | list[str])
    round_trip(s, Holder({"1", "no", "x"}), Holder)
    declared = Mapping[str, Sequence[float] | str]
    assert s.deserialize(s.serialize(OrderedDict(a=(), b=(1,)), declared), declared) == {"a": [], "b": [1.0]}


# The specification's wider numbers


@pytest.mark.parametrize(
    ("spelling", "declared", "value"),
    [
        ("+100", int, 100),
        ("42.", int, 42),
        ("+100", int | None, 100),
        ("+100", UInt8, 100),
        ("+1", Literal[1, 2], 1),
        ("+100", int | list[int], 100),
        ("+100", int | float, 100),
        (".75", int | float, 0.75),
        ("+100", bool | int, 100),
        ("+100", Literal["auto"] | int, 100),
        (".75", dt.date | int | float, 0.75),
        ("+100", float, 100.0),
        (".75", float, 0.75),
        ("-.5e1", float, -5.0),
        ("42.", float, 42.0),
        ("+1.E+2", float, 100.0),
        ("007.5", float, 7.5),
        ("+.50", Decimal, Decimal("0.50")),
        ("+4915112345", str, "+4915112345"),
        ("+4915112345", Any, "+4915112345"),
        ("+4915112345", int | str, "+4915112345"),
    ],
)
def test_a_wider_number_is_one_only_where_the_type_needs_it(spelling, declared, value):
    assert_same(taml.deserialize(f"v\t{spelling}", dict[str, declared]), {"v": value})
    assert_same(taml.deserialize(spelling, list[declared]), [value])


@pytest.mark.parametrize("spelling", [".", "+", "+.e1", "1e", "+-1", "1_0", "+\u0661", "inf", "...\n\t+1"])
@pytest.mark.parametrize("declared", [int, float])
def test_what_is_no_number(spelling, declared):
    with refused("$.v", "found a string"):
        taml.deserialize(f"v\t{spelling}", dict[str, declared])


@pytest.mark.parametrize(("spelling", "reason"), [("0755", "leading zero"), (".75", "not exactly an integer")])
def test_what_is_no_integer(spelling, reason):
    with refused("$[0]", reason):
        taml.deserialize(spelling, list[int])


def test_a_union_takes_a_wider_number_last():
    assert_same(taml.deserialize("+100", list[int] | list[str]), ["+100"])
    assert_same(taml.deserialize("+100", list[bool] | list[int]), [100])
    round_trip(s, ["+100"], list[int] | list[str])


@pytest.mark.parametrize("value", ["+4915112345", ".75", "42.", "007", "+1e5"])
def test_a_string_that_other_readers_would_take_for_a_number_is_raw(value):
    assert taml.serialize({"v": value}).decode() == f"v\t...\n\t{value}\n"
    round_trip(s, {"v": value, "list": [value]})


# Fragments and streams


class Sink(io.BytesIO):
    """A writer for asyncio."""

    async def drain(self):
        pass


@pytest.mark.parametrize("source", [bytes, io.BytesIO])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_fragments_and_sequences(source, count):
    servers = [Server(str(index)) for index in range(count)]
    data = s.serialize(Config(servers, ["a"]))
    assert list(s.iter_sequence(source(data), Server, path="$.servers")) == servers
    assert s.deserialize_fragment(source(data), "$.servers[0].host", str, default=None) == ("0" if count else None)
    assert list(s.iter_documents(source(data), Config)) == [Config(servers, ["a"])]
    file = io.BytesIO()
    s.write_sequence(file, iter(servers), Server)
    assert list(s.iter_sequence(source(file.getvalue()), Server)) == servers


@pytest.mark.parametrize("source", [bytes, io.BytesIO])
def test_an_error_in_a_fragment_has_its_line(source):
    data = text("tags\n→a\nservers\n→s\n→→host→h\n→→port→x\n").encode()
    with refused("$.servers[0].port") as fragment:
        s.deserialize_fragment(source(data), "$.servers[0]", Server)
    with refused("$.servers[0].port") as sequence:
        list(s.iter_sequence(source(data), Server, path="$.servers"))
    assert fragment.value.line == sequence.value.line == 6


def test_streamed_writes_are_checked_too():
    file = Sink()
    with refused("$[1]", "would read back as a number"):
        s.write_sequence(file, iter(["a", "1"]))
    with refused("$.b", "an empty list would read back as a map"):
        asyncio.run(s.serialize_async(file, {"a": 1, "b": []}))
    with refused(None, "holds one document"):
        s.write_documents(file, [{"a": 1}])
    assert file.getvalue() == b""


# Generated values


def comes_back_or_is_refused(serializer, value, declared):
    try:
        data = serializer.serialize(value, declared)
    except SerializationError:
        return
    assert_same(serializer.deserialize(data, declared), value)


awkward = st.text('\t\n\r #~".1ae-\ufeff\u00a0', max_size=4) | st.sampled_from(["item", "no", "...", "a", "b"])


@given(typed_values, policies)
def test_generated_types_come_back_or_are_refused(typed, policy):
    serializer, declared = TamlSerializer(**policy), build(typed[0])
    for form in (serializer, serializer.replace(on_serialize=idle, on_deserialize=idle)):
        comes_back_or_is_refused(form, typed[1], declared)
        comes_back_or_is_refused(form, {"v": typed[1]}, dict[str, declared])
        comes_back_or_is_refused(form, [typed[1]], list[declared])


@given(plain(st.none() | st.booleans() | st.integers() | awkward, awkward))
def test_awkward_plain_data_comes_back_or_is_refused(value):
    comes_back_or_is_refused(s, value, Any)
    comes_back_or_is_refused(s, {"v": value, "w": 1}, Any)


@dataclass
class Settings:
    name: str
    note: str | None
    retries: int
    ratio: float
    mode: Switch
    since: dt.datetime
    key: bytes
    config: Config
    others: list[Config]
    grid: list[list[int]]
    groups: dict[str, list[str]]


word = st.from_regex(r"[A-Za-z0-9_./:@-]{1,8}", fullmatch=True) | st.sampled_from(["42", "no", "1.10", "item"])
phrase = st.lists(word, max_size=3).map(" ".join)
prose = st.lists(phrase, max_size=3).map(lambda lines: "\n".join(lines).rstrip())
configs = st.builds(
    Config,
    st.lists(st.builds(Server, word, st.integers()), max_size=2),
    st.lists(phrase, max_size=3),
    st.dictionaries(word, prose, max_size=3),
)
settings = st.builds(
    Settings,
    name=phrase,
    note=st.none() | prose,
    ratio=st.floats(allow_nan=False, allow_infinity=False),
    config=configs,
    others=st.lists(configs, max_size=2),
    groups=st.dictionaries(word, st.lists(word, max_size=2), max_size=2),
)


@given(settings, policies)
def test_ordinary_settings_can_always_be_written(value, policy):
    round_trip(TamlSerializer(**policy), value, Settings)


@given(settings, st.sampled_from([Any, Value, Settings]), st.data())
def test_damaged_text_gives_a_value_or_an_error_with_its_line(value, declared, data):
    broken = data.draw(damaged(taml.serialize(value)))
    try:
        taml.deserialize(broken, declared)
    except ShapeShiftError as error:
        assert 1 <= error.line <= broken.count(b"\n") + 1


# The specification's own examples


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        ("api-documentation", "endpoints get_users query_params sort values", ["name", "created_at", "email"]),
        ("cloud-infrastructure", "storage databases postgres_primary version", 15.2),
        ("game-level-design", "spawn_points player_start", {"x": 100, "y": 50, "z": 0, "facing": "east"}),
        ("recipe-database", "ingredients dough all_purpose_flour notes", "tipo 00 preferred"),
        ("team-directory", "leadership cto phone", "+1-555-0100"),
        ("web-app-config", "server ssl enabled", True),
    ],
)
def test_corpus(corpus, name, path, expected):
    data = (corpus / "taml" / f"{name}.taml").read_bytes().replace(b"role designer", b"role\tdesigner")
    found = document = taml.deserialize(data)
    for step in path.split():
        found = found[step]
    assert_same(found, expected)
    round_trip(s, document)
    for edit in EDITS.values():
        assert_same(taml.deserialize(edit(data)), document)


def test_the_slip_in_the_corpus(corpus):
    with pytest.raises(DecoderError, match="the line has a space where a tab belongs") as caught:
        taml.deserialize((corpus / "taml" / "team-directory.taml").read_bytes())
    assert caught.value.line == 165
