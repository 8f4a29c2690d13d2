import contextlib
import gzip
import io
import itertools
import mmap
import os
import random
import socket
import threading
import tracemalloc
from dataclasses import dataclass, field
from typing import Annotated, Any

import pytest
from hypothesis import given, strategies as st

from shapeshift import (
    DecoderError,
    Limits,
    Member,
    Path,
    References,
    SerializationContext,
    ShapeShiftError,
    Tagged,
    positional,
)
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.strategies import Color, damaged, json_values
from tests.support import Trickle, assert_same, refused


@dataclass
class Row:
    row_id: int
    name: str = ""


ROWS = [Row(number, "é\n😀" * number) for number in range(5)]
EXPORT = {"before": [{"deep": [1.5, None, "x"]}, []], "a.b": 7, "rows": ROWS, "after": {"last": True}}


def pieces(data, size=1):
    return (data[start : start + size] for start in range(0, len(data), size))


def as_documents(s, values):
    file = io.BytesIO()
    s.write_documents(file, values)
    return file.getvalue()


def drain(values):
    """What an iterator gives, and then how it fails."""
    found = []
    try:
        found.extend(values)
    except ShapeShiftError as error:
        return found, error
    return found, None


@pytest.fixture(params=["bytes", "mmap", "file", "gzip", "trickle", "chunks", "pipe", "socket"])
def source(request, tmp_path):
    """Turns bytes into each kind of source."""
    with contextlib.ExitStack() as stack:

        def make(data):
            path = tmp_path / f"data{len(list(tmp_path.iterdir()))}"
            path.write_bytes(gzip.compress(data) if request.param == "gzip" else data)
            if request.param == "pipe":
                out, into = os.pipe()
                os.write(into, data)
                os.close(into)
                return stack.enter_context(open(out, "rb"))
            if request.param == "socket":
                near, far = map(stack.enter_context, socket.socketpair())
                far.sendall(data)
                far.shutdown(socket.SHUT_WR)
                return near
            file = stack.enter_context((gzip.open if request.param == "gzip" else open)(path, "rb"))
            if request.param == "mmap":
                return stack.enter_context(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            return {"bytes": data, "trickle": Trickle(data), "chunks": pieces(data, 7)}.get(request.param, file)

        yield make


def test_fragments(s, source):
    data = s.serialize(EXPORT)
    assert s.deserialize_fragment(source(data), "$.rows[3]", Row) == ROWS[3]
    assert s.deserialize_fragment(source(data), Path(["a.b"])) == 7
    assert s.deserialize_fragment(source(data), "$.after.last", bool) is True
    assert s.deserialize_fragment(source(data), "$") == s.deserialize(data)
    with refused("$.rows[1].name", "expected int"):
        s.deserialize_fragment(source(data), "$.rows[1].name", int)


@pytest.mark.parametrize(
    ("path", "failed", "reason"),
    [
        ("$.nope.x", "$.nope", 'no member "nope" in the map'),
        ("$.rows[5].name", "$.rows[5]", "no element 5 in a vector of 5"),
        ("$.rows.name", "$.rows.name", 'no member "name" in a vector of 5'),
        ("$.after.last[0]", "$.after.last[0]", "no element 0 in a boolean value"),
    ],
)
def test_a_missing_path_says_which_step_failed(s, path, failed, reason):
    data = s.serialize(EXPORT)
    for make in (bytes, Trickle):
        with refused(failed, reason):
            s.deserialize_fragment(make(data), path)
        with refused(failed, reason):
            list(s.iter_sequence(make(data), path=path))
        assert s.deserialize_fragment(make(data), path, default=None) is None


def test_a_default_does_not_hide_other_errors(s):
    data = s.serialize(EXPORT)
    for make in (bytes, io.BytesIO):
        with refused("$.rows", "expected int"):
            s.deserialize_fragment(make(data), "$.rows", int, default=0)
        with pytest.raises(DecoderError):
            s.deserialize_fragment(make(data[:30]), "$.nope", default=0)


def test_sequences_and_documents(s, source):
    assert list(s.iter_sequence(source(s.serialize(EXPORT)), Row, path="$.rows")) == ROWS
    assert list(s.iter_sequence(source(s.serialize([])))) == []
    assert list(s.iter_documents(source(as_documents(s, ROWS)), Row)) == ROWS
    with refused("$.after", "expected a vector, found a map"):
        list(s.iter_sequence(source(s.serialize(EXPORT)), path="$.after"))
    with pytest.raises(DecoderError, match="after the value"):
        list(s.iter_sequence(source(s.serialize([1]) * 2)))


def test_an_empty_stream_has_no_documents_and_no_vector(s):
    for make in (bytes, io.BytesIO):
        assert list(s.iter_documents(make(b""))) == []
        with pytest.raises(DecoderError, match="unexpected end"):
            list(s.iter_sequence(make(b"")))


def test_a_value_is_given_once_its_last_byte_has_arrived(s):
    for read, data, last in [
        (s.iter_documents, as_documents(s, ROWS), s.serialize(ROWS[0])),
        (s.iter_sequence, s.serialize(ROWS), s.serialize(ROWS[0])),
    ]:
        source = Trickle(data)
        assert next(read(source, Row)) == ROWS[0]
        assert source.file.tell() == data.index(last) + len(last)


def test_an_open_socket_does_not_hold_back_a_value(s):
    near, far = socket.socketpair()
    with near, far, near.makefile("rb") as file:
        near.settimeout(5)
        documents = s.iter_documents(file, Row)
        for row in ROWS:
            far.sendall(s.serialize(row))
            assert next(documents) == row


def test_a_truncated_stream_is_an_error_after_the_whole_values(s):
    data = s.serialize({"rows": ROWS, "z": 1})
    ends = [data.index(s.serialize(row)) + len(s.serialize(row)) for row in ROWS]
    for size, make in itertools.product(range(len(data)), (bytes, io.BytesIO, Trickle)):
        found, error = drain(s.iter_sequence(make(data[:size]), Row, path="$.rows"))
        assert isinstance(error, DecoderError)
        assert found == ROWS[: sum(end <= size for end in ends)]


@pytest.mark.parametrize("make_source", [bytes, io.BytesIO, Trickle])
def test_an_error_gives_the_offset_in_the_stream_and_the_records_number(s, make_source):
    good = as_documents(s, ROWS)
    found, error = drain(s.iter_documents(make_source(good + s.serialize({"row_id": "x"})), Row))
    assert (found, error.record, error.offset, str(error.path)) == (ROWS, 6, len(good), "$.row_id")
    assert "record 6" in str(error)
    found, error = drain(s.iter_sequence(make_source(s.serialize({"rows": [*ROWS, None]})), Row, path="$.rows"))
    assert (found, error.record, str(error.path)) == (ROWS, 6, "$.rows[5]")


@pytest.mark.parametrize("make_source", [bytes, io.BytesIO, Trickle])
def test_lines_and_columns_are_those_of_the_whole_stream(make_source):
    data = '\ufeff{}\r\n\r\n"é" [1,\n 2] "é" [?]'.encode()
    found, error = drain(JsonSerializer().iter_documents(make_source(data)))
    assert (len(found), error.record, error.line, error.column, error.offset) == (4, 5, 4, 10, data.index(b"?"))


@pytest.mark.parametrize("make_source", [bytes, io.BytesIO, Trickle])
def test_on_error_reads_on_after_a_torn_line(make_source):
    torn = [
        b'{"row_id": 1, "na',
        b'{"row_id":',
        b'{"row_id": 1,',
        b"{",
        b"[[",
        b"\xff\x00",
        b'{"row_id": null}',
        b"nul",
    ]
    data = b"".join(b'{"row_id": %d}\r\n%s\r\n' % (number, line) for number, line in enumerate(torn))
    failures = []
    rows = JsonSerializer().iter_documents(
        make_source(data + b'{"row_id": 8}\n{"row'),
        Row,
        on_error=lambda error, record: failures.append((error.record, record)),
    )
    assert [row.row_id for row in rows] == list(range(9))
    assert failures == list(zip(range(2, 20, 2), [*torn, b'{"row'], strict=True))


def test_on_error_takes_an_indented_record_whole():
    failures = []
    data = b'{\n  "a": ?,\n  "b": [\n    1\n  ]\n}\n{\n  "a": 1\n}\n'
    assert list(JsonSerializer().iter_documents(data, on_error=lambda _, record: failures.append(record))) == [{"a": 1}]
    assert failures == [data[: data.index(b"}") + 1]]


def test_on_error_passes_records_that_do_not_fit(s):
    failures = []

    def note(error, record):
        failures.append(record)

    mixed = [ROWS[0], "wrong", ROWS[1]]
    assert list(s.iter_sequence(Trickle(s.serialize(mixed)), Row, on_error=note)) == ROWS[:2]
    cut = s.serialize(ROWS[4])[:-2]
    assert list(s.iter_documents(as_documents(s, mixed) + cut, Row, on_error=note)) == ROWS[:2]
    assert failures == [s.serialize("wrong")] * 2 + [cut]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be"])
@pytest.mark.parametrize("text", ['1\n"é"\n{}\n', '\r\n1\r\n\r\n"é"\r\n  \r\n{}', '1 "é"{}'])
def test_ndjson_as_people_save_it(encoding, text):
    for make_source in (bytes, io.BytesIO, Trickle):
        assert list(JsonSerializer().iter_documents(make_source(text.encode(encoding)))) == [1, "é", {}]
    assert list(JsonSerializer().iter_documents(text)) == [1, "é", {}]


@pytest.mark.parametrize("size", [1, 2, 3, 100])
def test_comments_and_trailing_commas_in_any_chunks(size):
    data = b'/* [ */ {"x": [1, /* ] **/ "]",], // "\n "rows": [-Infinity, {"a": 1,}, // c\n], } // end'
    lenient = JsonSerializer(allow_comments=True, allow_trailing_commas=True, allow_nan=True)
    assert list(lenient.iter_sequence(pieces(data, size), path="$.rows")) == [float("-inf"), {"a": 1}]
    for text in (b'{"x": {"a": 1,}, "rows": []}', b'{"rows": [1,]}', b'{"rows": [],}'):
        with pytest.raises(DecoderError, match="allow_trailing_commas"):
            list(JsonSerializer().iter_sequence(pieces(text, size), path="$.rows"))


@given(st.lists(json_values, max_size=4), st.randoms(use_true_random=False), st.data())
def test_every_chunking_gives_the_same_values_and_errors(s, values, chance, data):
    nested = s.serialize({"skipped": values, "rows": values})
    for read, whole in [
        (s.iter_documents, as_documents(s, values)),
        (lambda source: s.iter_sequence(source, path="$.rows"), nested),
    ]:
        for text in (whole, data.draw(damaged(whole))):
            cuts = sorted(chance.randrange(len(text) + 1) for _ in range(chance.choice([1, 5, len(text)])))
            chunks = [text[start:stop] for start, stop in itertools.pairwise([0, *cuts, len(text)])]
            (expected, failure), (found, error) = drain(read([text])), drain(read(chunks))
            # A binary format steps over the keys of a skipped map unread, unless the map arrives in pieces.
            if s.is_text or text is whole or "UTF-8" not in str(error):
                assert_same(found, values if text is whole else expected)
                assert (error is None) == (failure is None)
            if s.is_text:
                assert str(error) == str(failure)


@given(json_values, st.data())
def test_skip_and_parse_agree_on_structure(s, value, data):
    text = data.draw(damaged(s.serialize(value)))

    def outcome(consume):
        try:
            decoder = s.decoder(text)
            consume(decoder)
        except ShapeShiftError as error:
            return error
        return decoder.position

    skipped, parsed = outcome(lambda decoder: decoder.skip()), outcome(lambda decoder: decoder.read_any())
    if isinstance(parsed, int):
        assert skipped == parsed
    elif s.is_text and isinstance(parsed, DecoderError):
        assert (skipped.reason, skipped.offset) == (parsed.reason, parsed.offset)
    elif parsed.reason.startswith("unexpected end"):
        assert isinstance(skipped, DecoderError)


@pytest.mark.parametrize("size", [1, 50, 10**6])
def test_max_buffered_size_bounds_one_value_and_no_sibling(make, size):
    s = make(limits=Limits(max_buffered_size=100))
    data = s.serialize({"text": "x" * 500, "deep": [[{"k": ["y" * 300] * 3}]], "rows": [*["z" * 60] * 9, "z" * 200]})
    found, error = drain(s.iter_sequence(pieces(data, size), path="$.rows"))
    assert (len(found), str(error.path), error.record) == (9, "$.rows[9]", 10)
    assert "max_buffered_size=100" in error.reason
    with refused("$.text", "max_buffered_size=100"):
        s.deserialize_fragment(pieces(data, size), "$.text")


def test_a_value_that_never_ends_is_refused(make):
    s = make(limits=Limits(max_buffered_size=10_000))
    endless = itertools.chain([s.serialize("x" * 10**6)[:100]], itertools.repeat(b"x" * 100))
    with refused("$", "max_buffered_size"):
        next(s.iter_documents(endless))


def test_a_streamed_vector_is_not_held_and_so_has_no_length_limit(make):
    limited = make(limits=Limits(max_collection_length=2))
    file = io.BytesIO()
    limited.write_sequence(file, [None, "a"] * 5)
    assert list(limited.iter_sequence(Trickle(file.getvalue()))) == [None, "a"] * 5


def test_memory_stays_bounded(s):
    data = s.serialize({"text": "x" * 20_000_000, "skipped": [["y" * 10_000] * 1000], "rows": ["z" * 10_000] * 1000})
    s.deserialize_fragment(Trickle(s.serialize([0])), "$[0]")
    tracemalloc.start()
    try:
        assert sum(1 for _ in s.iter_sequence(io.BytesIO(data), path="$.rows")) == 1000
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_user_code_runs_once_for_each_record_whatever_the_chunks(s):
    built = []

    @dataclass
    class Inner:
        def __post_init__(self):
            built.append(self)

    @dataclass
    class Outer:
        inner: Inner
        text: str

    data = s.serialize([{"inner": {}, "text": "x" * 40}] * 10)
    assert len(list(s.iter_sequence(pieces(data, 30), Outer))) == len(built) == 10


def test_a_stream_can_move_between_threads(s):
    rows, found = s.iter_sequence(io.BytesIO(s.serialize(ROWS)), Row), []
    for _ in ROWS:
        thread = threading.Thread(target=lambda: found.append(next(rows)))
        thread.start()
        thread.join()
    assert found == ROWS


def test_a_source_of_the_wrong_kind(s):
    for source, reason in ((io.StringIO("1"), "binary mode"), (5, "expected a buffer")):
        with pytest.raises(TypeError, match=reason):
            list(s.iter_documents(source))


@dataclass(eq=False)
class Node:
    name: str
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)


@pytest.mark.parametrize("make_source", [bytes, Trickle])
def test_references_in_streams(referring, make_source):
    s = referring(references=References.ALLOW_CYCLES)
    root = Node("root")
    root.children += [Node("a", root), Node("b", root)]
    data = s.serialize(root)
    assert s.deserialize_fragment(make_source(data), "$.children[1].parent.children[0].name") == "a"
    first, second = s.iter_sequence(make_source(data), Node, path="$.children")
    assert first.parent.children == [first, second]
    for writing, reading, shared in ((None, None, False), (SerializationContext(), SerializationContext(), True)):
        file = io.BytesIO()
        s.write_documents(file, root.children, Node, context=writing)
        first, second = s.iter_documents(make_source(file.getvalue()), Node, context=reading)
        assert (first.parent is second.parent) == shared


# Writing


@pytest.mark.parametrize("rows", [ROWS, []])
def test_a_sequence_is_what_serialize_writes_for_the_list(s, rows):
    file = Trickle()
    assert s.write_sequence(file, rows, Row) == len(rows)
    assert file.file.getvalue() == s.serialize(rows)
    file = Trickle()
    s.write_sequence(file, iter(rows), Row, count=len(rows))
    assert file.file.getvalue() == s.serialize(rows)


@pytest.mark.parametrize("values", [[], [[]], [{"a": [1, {}]}, 2, []]])
def test_an_indented_sequence_and_documents(values):
    s, file = JsonSerializer(indent=2), io.BytesIO()
    s.write_sequence(file, iter(values))
    assert file.getvalue() == s.serialize(values)
    assert as_documents(s, values).count(b"\n") == len(values)


def test_an_unknown_count_is_filled_in_where_the_file_can_seek(s):
    file = io.BytesIO()
    file.write(b"head")
    s.write_sequence(file, iter(ROWS), Row)
    assert file.tell() == len(file.getvalue())
    assert s.deserialize(file.getvalue()[4:], list[Row]) == ROWS


def test_a_counted_format_refuses_before_writing(tmp_path):
    with gzip.open(tmp_path / "zipped", "wb") as zipped, open(tmp_path / "log", "ab") as log:
        for file in (Trickle(), zipped, log):
            rows = iter(ROWS)
            with refused("$", "write_documents"):
                MsgPackSerializer().write_sequence(file, rows)
            assert list(rows) == ROWS
        assert zipped.tell() == log.tell() == 0


def test_a_wrong_count_is_an_error(s):
    for count in (4, 6):
        with refused("$", "that were counted"):
            s.write_sequence(io.BytesIO(), iter(ROWS), count=count)


def test_writing_is_incremental_and_a_failure_leaves_no_partial_record(s):
    for write, read, path in (
        (s.write_documents, s.iter_documents, "$.name"),
        (s.write_sequence, s.iter_sequence, "$[2].name"),
    ):
        file, sizes = io.BytesIO(), []

        def rows(file=file, sizes=sizes):
            for row in (*ROWS[:2], Row(1, None)):
                yield row
                sizes.append(file.tell())

        with refused(path) as caught:
            write(file, rows(), Row)
        assert caught.value.record == 3
        assert 0 < sizes[0] < sizes[1] == file.tell()
        found, error = drain(read(file.getvalue(), Row))
        assert (found, error is None) == (ROWS[:2], write == s.write_documents)


# Paths from functions


@positional
@dataclass
class Line:
    unit_price: Annotated[float, Member(key=2)]


@dataclass
class Order:
    order_lines: list[Line] | None
    by_color: dict[Color, tuple[int, Row]]
    either: Annotated[Row | Line, Tagged.pair()]
    extra: Any = None


def test_path_of_follows_the_contract(make):
    s = make(naming="camel")
    order = Order([Line(1.5)], {Color.RED: (0, ROWS[2])}, ROWS[3], {"k": [4]})
    selections = [lambda o: o.order_lines[0].unit_price, lambda o: o.by_color[Color.RED][1].row_id]
    for select in (*selections, lambda o: o.either.row_id, lambda o: o.extra["k"][0]):
        assert s.deserialize_fragment(s.serialize(order), s.path_of(Order, select)) == select(order)
    expected = "$.orderLines[0][2]" if s.has_positional_mode else "$.orderLines[0].unitPrice"
    assert str(s.path_of(Order, selections[0])) == expected
    for select in (lambda o: o.lines, lambda o: o.order_lines[-1], lambda o: 5):
        with pytest.raises(TypeError):
            s.path_of(Order, select)


def test_an_index_also_names_an_integer_key(s):
    data = s.serialize({5: {-1: "found"}}, dict[int, dict[int, str]])
    assert s.deserialize_fragment(data, s.path_of(dict[int, dict[int, str]], lambda d: d[5][-1])) == "found"


def test_random_paths_lead_where_indexing_does(s):
    chance = random.Random(5)
    document = {"k": [{f"m{i}": [list(range(j)) for j in range(6)] for i in range(6)} for _ in range(6)]}
    data = s.serialize(document)
    for _ in range(30):
        steps = ("k", chance.randrange(6), f"m{chance.randrange(6)}", chance.randrange(6))
        found = s.deserialize_fragment(pieces(data, chance.randint(1, 60)), Path(steps))
        assert found == list(range(steps[-1]))
