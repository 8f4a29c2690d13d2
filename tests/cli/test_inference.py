import contextlib
import datetime as dt
import io
import json
import subprocess
import sys
import types
from uuid import UUID

import pytest
from hypothesis import given, strategies as st

import shapeshift
from shapeshift import SerializationError, ShapeShiftError, known_formats
from shapeshift.cli import inference, main, source_code
from shapeshift.json import JsonSerializer
from shapeshift.streams import copying

AWKWARD = [
    *[
        "",
        "a",
        "l",
        "class",
        "list",
        "str",
        "dt",
        "Root",
        "Item",
        "mro",
        "self",
        "None",
        "Member",
        "Any",
        "$type",
        "$t",
    ],
    *["_a", "__init__", "__debug__", "a b", "a-b", "a_b", "1", "1a", "é", "\ufb01", "fi", "\u202e", '"""\n\\', "')#"],
]
KEYS = st.sampled_from(AWKWARD)
SCALARS = st.sampled_from(
    [None, True, 1, 2**60, 0.5, "a", "", "1", "2024-02-30", "2024-02-03", "2024-02-03T04:05:06Z", str(UUID(int=1))]
)
DOCUMENTS = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=5))


def inferred(s, data):
    return source_code.module(inference.survey(copying.pieces(s, io.BytesIO(data), None)))


@contextlib.contextmanager
def root_of(source):
    module = sys.modules["inferred"] = types.ModuleType("inferred")
    try:
        exec(compile(source, "inferred", "exec", dont_inherit=True), vars(module))
        yield module.Root
    finally:
        del sys.modules["inferred"]


def assert_reads(s, data):
    source = inferred(s, data)
    with root_of(source) as root:
        assert list(s.replace(unknown="error").iter_documents(io.BytesIO(data), root)), source
    return source


def assert_pass_linters(sources, folder):
    for number, source in enumerate(sources):
        (folder / f"module_{number}.py").write_text(source, "utf-8")
    ruff = ["ruff", "check", "--isolated", "--no-cache", "--select", "E4,E7,E9,F,B,UP,PLE"]
    for tool in (ruff, ["mypy", "--ignore-missing-imports", "--follow-imports=skip", "--strict"]):
        pytest.importorskip(tool[0])
        done = subprocess.run([sys.executable, "-m", *tool, "."], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_an_export(tmp_path, capsys):
    place = {"x": 1, "y": 0.5}
    rows = [
        {"id": str(UUID(int=1)), "day": "2024-01-02", "from": place, "to": {"y": 2.5, "x": 2}, "note": None},
        {"id": str(UUID(int=2)), "day": "2024-01-03", "from": place, "to": place, "note": "a", "unit-price": 2},
    ]
    path = tmp_path / "export.ndjson"
    path.write_text(json.dumps({"orders": rows, "users": {"17": {"name": "a"}}}) + '\n{"orders": [], "users": {}}')
    assert main(["infer", str(path)]) == 0
    assert (
        capsys.readouterr().out
        == """import datetime as dt
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from shapeshift import Member


@dataclass(kw_only=True)
class From:
    x: int
    y: float


@dataclass(kw_only=True)
class Order:
    id: UUID
    day: dt.date
    from_: Annotated[From, Member(name="from")]
    to: From
    note: str | None = None
    unit_price: Annotated[int | None, Member(name="unit-price")] = None


@dataclass(kw_only=True)
class User:
    name: str


@dataclass(kw_only=True)
class Root:
    orders: list[Order]
    users: dict[str, User]
"""
    )


@pytest.mark.parametrize(
    ("document", "declared"),
    [
        ([1, 0.5], "list[float]"),
        ([2**60 + 1, 0.5], "list[int | float]"),
        (["2024-01-02", "soon"], "list[str]"),
        (["2024-01-02T03:04:05.1234567Z"], "list[str]"),
        ([[], None], "list[list[Any] | None]"),
        ({f"user_{number}": 1 for number in range(3)}, "dict[str, int]"),
        ({f"{'a' * number}x": {"name": "a"} for number in range(20)}, "dict[str, Item]"),
        ({f"{number}x": 1 for number in range(2000)}, "dict[str, int]"),
        ({1: dt.datetime(2024, 1, 2, tzinfo=dt.UTC), 2: b""}, "dict[int, bytes | dt.datetime]"),
    ],
)
def test_types(document, declared):
    s = known_formats.by_name("msgpack")()
    assert assert_reads(s, s.serialize(document)).endswith(f"Root = {declared}\n")


@pytest.mark.parametrize("name", ["json", "msgpack", "cbor", "ubjson", "yaml", "toml", "taml"])
@given(document=DOCUMENTS)
def test_generated_documents(name, document):
    s = known_formats.by_name(name)()
    try:
        data = s.serialize({"a": document} if name in ("toml", "taml") else document)
    except SerializationError:
        return
    assert_reads(s, data)


def test_large_and_deep_documents():
    s = JsonSerializer()
    assert_reads(s, b"[" * 400 + b"]" * 400)
    assert_reads(s, b'{"a":' * 100 + b"1" + b"}" * 100)
    rows = {"rows": [{"text": "x" * 9000, "n": 1}] * 130 + [{"n": 1e300}]}
    assert "    text: str | None = None\n    n: float\n" in assert_reads(s, s.serialize(rows))


@pytest.mark.once
def test_awkward_names_pass_linters(tmp_path):
    s, flat = JsonSerializer(), dict.fromkeys(AWKWARD, "2024-01-02")
    documents = [flat, [flat, {}], {key: [{key: None, "b": [key]}, {}] for key in AWKWARD}, None, 1, [], [1, None]]
    assert_pass_linters([assert_reads(s, s.serialize(document)) for document in documents], tmp_path)


@pytest.mark.once
def test_the_corpus(corpus, tmp_path):
    sources = set()
    for path in sorted(corpus.rglob("*.*")):
        try:
            s = known_formats.by_extension(path.name)()
            shapeshift.read_file(path, shapeshift.Value)
        except (known_formats.UnknownFormatError, ShapeShiftError):
            continue
        sources.add(assert_reads(s, path.read_bytes()))
    assert len(sources) > 30
    assert_pass_linters(sources, tmp_path)


def source_for(*documents):
    return assert_reads(JsonSerializer(), "\n".join(d if type(d) is str else json.dumps(d) for d in documents).encode())


def chain(length):
    return {"value": length, "next": chain(length - 1) if length else None}


@pytest.mark.parametrize(
    ("document", "member"),
    [
        (chain(100), "next: Root | None = None"),
        (chain(1), "next: Root | None = None"),
        ({"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]}, "children: list[Root] | None = None"),
        ({"post": {"text": "a", "replies": [{"text": "b", "replies": []}]}}, "replies: list[Post]"),
    ],
)
def test_a_recursive_shape_is_one_class(document, member):
    source = source_for(document)
    assert member in source
    assert source.count("class ") == 1 + ("post" in document)


def test_a_shape_that_is_only_like_the_one_around_it_is_another_class():
    assert source_for({"id": 1, "name": "a", "team": {"id": 2, "name": "b"}}).count("class ") == 2


@pytest.mark.parametrize("tag", ["type", "what", "$type"])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_records_that_differ_by_a_tag_are_a_union(tag, is_sorted):
    clicks = [{"user": f"u{n % 3}", tag: "click", "data": {"x": n}} for n in range(150 if tag != "what" else 60)]
    keys = [{"user": f"u{n % 3}", tag: 'key "a" = b', "data": {"code": "a"}, "held": True} for n in range(len(clicks))]
    mixed = [one for pair in zip(clicks, keys, strict=True) for one in pair]
    source = source_for(*(clicks + keys if is_sorted else mixed))
    assert f'Root = Annotated[Click | KeyAB, Tagged("{tag}")]' in source


def test_a_string_that_foretells_nothing_is_no_tag():
    records = [{"type": "ab"[n % 2], "id": f"n{n}"} | ({"note": "x"} if n % 3 else {}) for n in range(200)]
    assert "Tagged" not in source_for(*records)
    assert "Tagged" not in source_for({"name": "a", "x": 1}, {"name": "b", "y": 1})


def test_a_tree_of_tagged_nodes_has_a_class_for_each_tag():
    def node(depth):
        if not depth:
            return {"type": "number", "value": 1}
        return {"type": "add", "left": node(depth - 1), "right": node(depth // 2)}

    assert source_for(node(6), node(0)).count("class ") == 2


@pytest.mark.parametrize(
    ("values", "declared"),
    [
        (['["a", 1, 2.5]', '["b", 2, null]'], "tuple[str, int, float | None]"),
        (["[1.5, 2.5]"] * 3, "tuple[float, float]"),
        (["[1, 2]", "[1, 2]", "[1, 2]", "[1]"], "list[int]"),
        (['["a", "b"]'] * 9, "list[str]"),
        (["0.1", "1.50", "0.30000000000000004", "1e-7"], "float"),
        (["1", "12345678901234567.89"], "Decimal"),
        (["0.12345678901234567891"], 'Annotated[Decimal, Constraint(multiple_of=Decimal("1e-20"))]'),
        (['"2024-01-01T00:00:00"'], "Annotated[dt.datetime, Constraint(tz=False)]"),
        (['"2024-01-01T00:00:00"', '"2024-01-01T00:00:00Z"'], "dt.datetime"),
    ],
)
def test_rows_exact_numbers_and_naive_times(values, declared):
    assert f"    item: {declared}\n" in source_for(*(f'{{"item": {value}}}' for value in values))


TREES = st.recursive(
    st.sampled_from([None, 1, 0.5, "a", "b", "c", [1, "a"]]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.fixed_dictionaries({"type": st.sampled_from("abc")}, optional=dict.fromkeys("xyz", inner))
        | st.dictionaries(st.sampled_from(["x", "y", "type", "1"]), inner)
    ),
    max_leaves=40,
)


@given(st.lists(TREES, min_size=1, max_size=8))
def test_whatever_is_folded_or_told_apart_still_reads(documents):
    source_for(*map(json.dumps, documents))
