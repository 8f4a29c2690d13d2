"""A stream has one verdict and linear cost however it is chopped, and a file that fails says so."""

import asyncio
import contextlib
import io
import itertools
import os
import socket
import tempfile
import tracemalloc
import types
from dataclasses import dataclass

import pytest
from hypothesis import given, strategies as st

from shapeshift import DecoderError, Limits, References, ShapeShiftError, cbor, take_read_ahead, ubjson
from shapeshift.cbor import CborSerializer
from shapeshift.json import JsonSerializer
from shapeshift.streams import copying, cursor
from shapeshift.ubjson import UbjsonSerializer
from tests.streams.test_async import reader_of
from tests.streams.test_streams import drain, pieces
from tests.support import EVERY_FORMAT, FORMATS, refused

LENIENT = JsonSerializer(allow_comments=True)
posix = pytest.mark.skipif(os.name != "posix", reason="needs non-blocking pipes")


@dataclass
class Known:
    a: int


def choppings(data):
    """The data whole, as a file, cut once at each place, and a byte at a time."""
    yield from (data, io.BytesIO(data), pieces(data))
    yield from ([data[:cut], data[cut:]] for cut in range(1, len(data)))


def outcome(call, *arguments):
    try:
        return call(*arguments)
    except ShapeShiftError as error:
        return str(error)


def copied(s, source, steps=None):
    file = io.BytesIO()
    with copying.piece_writer(JsonSerializer(), file) as writer:
        for key, piece in copying.pieces(s, source, steps):
            writer.add(key, piece)
    return JsonSerializer().deserialize(file.getvalue())


# Chopping


@pytest.mark.parametrize("name", [*FORMATS, "spaced"])
def test_a_map_is_copied_in_pieces_wherever_a_read_ends(monkeypatch, name):
    monkeypatch.setattr(copying, "LARGEST_PIECE", 0)
    value = {"rows": {"k0": 1, "k1": {"": [2]}}}
    s = FORMATS[name]() if name in FORMATS else LENIENT
    data = s.serialize(value) if name in FORMATS else b'{"rows" :{/**/"k0"/* : */\n:1, /**/"k1" // :\n :{"":[2]}}}'
    for steps, expected in ((None, value), (("rows",), value["rows"])):
        for source in itertools.islice(choppings(data), 1, None):
            assert copied(s, source, steps) == expected


TEXT = st.lists(
    st.sampled_from([b"x" * 9, b"\\\\", b'\\"', b"\\ud83d\\ude00", b"\\u00e9", "😀".encode(), b"*", b"/", b"\\\\u"]),
    max_size=25,
).map(b"".join)
FILLER = st.lists(
    st.one_of(st.sampled_from([b" " * 20, b"\r\n"]), TEXT.map(b"//%s\n".__mod__), TEXT.map(b"/*%s*/".__mod__)),
    max_size=3,
).map(b"".join)
SCALAR = st.one_of(TEXT.map(b'"%s"'.__mod__), st.just(b"-" + b"1" * 40 + b"." + b"0" * 40 + b"e+" + b"2" * 40))
FAULT = st.sampled_from([b"", b"\xff", b"\xe2\x82", b"\\q", b"\\ud83d", b"\\ude00", b"\x01", b",", b".", b"/"])


@given(st.lists(FILLER, min_size=7, max_size=7), SCALAR, FAULT, st.data())
def test_skipped_text_has_the_same_verdict_and_place_in_any_pieces(filler, scalar, fault, data):
    tokens = [b'{"s"', b":[", scalar, b",", b"{", b"}]", b',"a":1}']
    text = b"".join(itertools.chain(*zip(filler, tokens, strict=True)))
    at = data.draw(st.integers(0, len(text)))
    text = text[:at] + fault + text[at:]
    expected = outcome(LENIENT.deserialize_fragment, [text], "$.a")
    assert type(outcome(LENIENT.deserialize_fragment, text, "$.a")) is type(expected)
    for size in (1, 7, 40):
        assert outcome(LENIENT.deserialize_fragment, pieces(text, size), "$.a") == expected


def test_a_comment_that_is_cut_after_its_slash_hides_no_trailing_comma():
    for source in choppings(b'{"s": {"b": 1, /**/ }, "a": 1}'):
        with pytest.raises(DecoderError, match="trailing commas"):
            LENIENT.deserialize_fragment(source, "$.a")


@pytest.mark.parametrize("text", ['{"s" 😀: 1}', '{"s": 1, 😀}'])
def test_a_stray_character_is_named_wherever_it_is_cut(text):
    for source in choppings(text.encode()):
        with pytest.raises(DecoderError, match="found '😀'"):
            LENIENT.deserialize_fragment(source, "$.a")


@pytest.mark.parametrize("fault", [b"\xff", b"\\q", b"\\ud83d", b"\n"])
@pytest.mark.parametrize("before", [0, 3_000_000, 12_000_000])
def test_a_long_skipped_string_is_checked_in_little_memory(fault, before):
    data = b'{"s": "%s%s%s", "a": 1}' % (b"x" * before, fault, b"x" * (12_000_000 - before))
    expected, file = outcome(LENIENT.deserialize_fragment, data, "$.a"), io.BytesIO(data)
    tracemalloc.start()
    try:
        with pytest.raises(DecoderError) as caught:
            LENIENT.deserialize_fragment(file, "$.a")
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()
    assert str(caught.value) == expected


def test_a_fault_after_a_long_string_in_a_skipped_tag_is_found():
    data = b"\xa2\x61s\xd8\x63\x82" + cbor.dumps(bytes(5_000_000)) + b"\x1c\x61a\x01"
    for source in (data, io.BytesIO(data)):
        with pytest.raises(DecoderError):
            CborSerializer().deserialize_fragment(source, "$.a")


@pytest.mark.parametrize("name", ["msgpack", "cbor", "ubjson"])
def test_the_keys_of_a_skipped_binary_map_are_never_decoded(name):
    s = FORMATS[name]()
    data = s.serialize({"s": {"?": "x" * 20}, "a": 1}).replace(b"?", b"\xff")
    assert {s.deserialize_fragment(source, "$.a") for source in choppings(data)} == {1}


# Limits

TIGHT = Limits(max_collection_length=5, max_string_length=5, max_binary_length=5)
LONG = [list(range(20)), dict.fromkeys("abcdefghijklmnopqrst", 1), "x" * 20, b"x" * 20, {"k" * 20: [[1] * 20] * 2}]


@pytest.mark.parametrize("long", LONG)
def test_limits_on_length_bound_only_what_is_built(format_name, long):
    make = EVERY_FORMAT[format_name]
    variants = [{}, {"references": References.ALLOW_CYCLES}] if make.preserves_references else [{}]
    value = {"s": long, **dict.fromkeys(["b", "c", "d", "e", "long key"], 0), "rows": list(range(20))}
    data = make().serialize(value)
    for s in (make(limits=TIGHT, unknown="skip", **options) for options in variants):
        assert s.deserialize(make().serialize({"s": long, "a": 1}), Known) == Known(1)
        for source in choppings(data):
            assert s.deserialize_fragment(source, "$.rows[19]") == 19
        for source in choppings(data):
            assert list(s.iter_sequence(source, int, path="$.rows")) == value["rows"]
        for source, path in itertools.product((bytes, io.BytesIO, pieces), ("$.s", "$.rows")):
            with refused(None, "length=5"):
                s.deserialize_fragment(source(data), path)


def nulls(count):
    return b"[$Z#l" + count.to_bytes(4)


@pytest.mark.parametrize("size", [1, 9, 10, 1000])
def test_the_allowance_for_bodiless_elements_covers_the_call(size):
    s = UbjsonSerializer()
    for _ in range(2):
        found, error = drain(map(len, s.iter_documents(pieces(nulls(250_000) * 100, size))))
        assert (found, "elements in all" in error.reason) == ([250_000] * 4, True)
    found, error = drain(map(len, s.iter_sequence(pieces(b"[" + nulls(500_000) * 100 + b"]", size))))
    assert (found, error.record) == ([500_000] * 2, 3)
    assert s.deserialize_fragment(pieces(b"[" + nulls(2**31 - 1) * 3 + b"T]", size), "$[3]") is True


# Work


@pytest.fixture
def work(monkeypatch):
    """Counts the bytes of each window that a decoder is given, and those that it passes and is taken back over."""
    counted = types.SimpleNamespace(bytes=0)
    slide, extent = cursor.Cursor.slide, cursor.Cursor._extent

    def counting_slide(self, *arguments):
        copies = bool(self.window.waiting)
        slide(self, *arguments)
        counted.bytes += self.decoder.size * copies

    def counting_extent(self):
        counted.bytes += min(self.decoder.size - self.decoder.position, 1 << 12)
        return extent(self)

    monkeypatch.setattr(cursor.Cursor, "slide", counting_slide)
    monkeypatch.setattr(cursor.Cursor, "_extent", counting_extent)
    return counted


@pytest.mark.parametrize(
    ("s", "template", "filler"),
    [
        *[
            (LENIENT, template, filler)
            for template in (b'%s{"r":[1,2]}', b'{"r"%s:[1,2]}', b'{"r":[1,%s2]}', b'{"r":[1%s,2]}', b'{"r":[1,2]}%s')
            for filler in (b" ", b"/**/", b"//\n")
        ],
        (LENIENT, b'{"r":[1,/*%s*/2]}', b"*"),
        (LENIENT, b'{"s":"%s","r":[1,2]}', b"\\n"),
        (LENIENT, b'{"s":%s,"r":[1,2]}', b"1"),
        (UbjsonSerializer(), b"%s{U\x01r[U\x01U\x02]}", b"N"),
        (UbjsonSerializer(), b"{%sU\x01r[U\x01U\x02]}", b"N"),
        (UbjsonSerializer(), b"{U\x01r[U\x01%sU\x02]}", b"N"),
        (UbjsonSerializer(), b"{U\x01r[U\x01U\x02]}%s", b"N"),
        (CborSerializer(), b"\xa1\x61r\x82\x01%s\x02", b"\xd9\xd9\xf7"),
    ],
)
def test_filler_is_not_read_again_for_each_byte(work, s, template, filler):
    data = template % (filler * (2000 // len(filler)))
    assert list(s.iter_sequence(pieces(data), path="$.r")) == [1, 2]
    assert work.bytes < 50 * len(data)


def test_filler_is_not_held():
    s = JsonSerializer(allow_comments=True, limits=Limits(max_buffered_size=100))
    data = b"[1," + b" " * 2_000_000 + b"/*" + b"x" * 300_000 + b"*/2]"
    assert list(s.iter_sequence(io.BytesIO(data))) == [1, 2]


@pytest.mark.parametrize("size", [1, 10**6])
@pytest.mark.parametrize("line", [b"[1,", b'{"a":', b"[/*"])
def test_torn_lines_do_not_each_read_the_rest(work, line, size):
    failures = []
    data = b"%s\n" % line * 1000 + b'{\n "a": 1\n}\n2\n'
    found = LENIENT.iter_documents(pieces(data, size), on_error=lambda error, record: failures.append(record))
    assert (list(found), failures) == ([{"a": 1}, 2], [line] * 1000)
    assert work.bytes < 100 * len(data)


def test_a_long_torn_line_is_passed_once(work):
    failures = []
    data = b"?" + b"x" * 5000 + b"\n[\n ?\n" + b" x\n" * 2000 + b"1\n"
    assert list(LENIENT.iter_documents(pieces(data), on_error=lambda _, record: failures.append(record))) == [1]
    assert b"\n".join(failures) == data[:-3]
    assert work.bytes < 20 * len(data)


# Files


@contextlib.contextmanager
def non_blocking_pipe(buffering):
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)
    with open(ends[0], "rb", buffering) as out, open(ends[1], "wb", 0) as into:
        yield out, into


def writes(s):
    """Each call that writes one large value to a file."""
    large = "x" * 1_000_000
    return [
        lambda file: cbor.dump(large, file),
        lambda file: ubjson.dump(large, file),
        lambda file: s.write_documents(file, [large]),
        lambda file: s.write_sequence(file, [large]),
        lambda file: asyncio.run(s.serialize_async(file, large)),
        lambda file: asyncio.run(s.write_documents_async(file, [large])),
        lambda file: asyncio.run(s.write_sequence_async(file, [large])),
    ]


@posix
def test_a_file_that_takes_no_more_is_an_error(s):
    for write in writes(s):
        with non_blocking_pipe(0) as (out, into):
            with pytest.raises(BlockingIOError) as caught:
                write(into)
            assert caught.value.characters_written == len(out.read())
        with pytest.raises(BlockingIOError):
            write(types.SimpleNamespace(write=lambda data: 0))


@posix
@pytest.mark.parametrize("buffering", [0, -1])
def test_a_pipe_with_nothing_to_read_has_not_ended(buffering):
    with non_blocking_pipe(buffering) as (out, into):
        into.write(b'{"a":1}\n12')
        documents = JsonSerializer().iter_documents(out)
        assert next(documents) == {"a": 1}
        with pytest.raises(BlockingIOError):
            next(documents)
        into.write(cbor.dumps(1))
        with pytest.raises(BlockingIOError):
            cbor.load(out)
        into.write(cbor.dumps(2))
        into.close()
        assert cbor.load(out) == 2


@pytest.mark.parametrize("mode", ["rb", "rwb"])
def test_a_socket_with_nothing_to_read_has_not_ended(s, mode):
    near, far = socket.socketpair()
    with near, far, near.makefile(mode) as file:
        near.setblocking(False)
        for source in (near, file):
            with pytest.raises(BlockingIOError):
                list(s.iter_documents(source))


@posix
def test_a_terminal_ends_at_the_first_end_of_file():
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", 0) as keys, open(terminal, "rb") as file:
        keys.write(b"1\n\x042\n\x04\x04")
        assert list(JsonSerializer().iter_documents(file)) == [1]


def test_what_is_not_a_binary_file_is_refused_with_the_remedy(s, tmp_path):
    with open(tmp_path / "text", "w+") as text, tempfile.NamedTemporaryFile("w+") as wrapped:
        text.buffer.write(b"\xff")
        text.seek(0)
        wrong = [(text, "binary mode"), (wrapped, "binary mode"), ("out.bin", "open.path")]
        for file, remedy in wrong:
            for call in (*writes(s), cbor.load, lambda file: s.write_sequence(file, iter([1]))):
                with pytest.raises(TypeError, match=remedy):
                    call(file)
            with pytest.raises(TypeError, match="use iter_documents"):
                asyncio.run(s.deserialize_async(file if file is not wrapped else b""))
        with pytest.raises(TypeError, match="binary mode"):
            s.deserialize_fragment(text, "$")
    with pytest.raises(TypeError, match="to write to, not list"):
        s.write_documents([1], io.BytesIO())
    with pytest.raises(TypeError, match="loads"):
        cbor.load(b"\x01")


def test_values_that_do_not_iterate_as_their_contents_are_refused(format_name):
    pandas = pytest.importorskip("pandas")
    s, file = EVERY_FORMAT[format_name](), io.BytesIO()
    calls = [s.write_sequence, lambda *arguments: asyncio.run(s.write_sequence_async(*arguments))]
    if s.document_separator is not None:
        calls += [s.write_documents, lambda *arguments: asyncio.run(s.write_documents_async(*arguments))]
    frame = pandas.DataFrame({"a": ["x"]})
    wrong = [({"a": 1}, "items"), (types.MappingProxyType({}), "items"), ("a", "one value")]
    for call, (values, remedy) in itertools.product(calls, [*wrong, (b"a", "one value")]):
        with pytest.raises(TypeError, match=remedy):
            call(file, values)
    assert file.getvalue() == b""
    assert s.write_sequence(file, frame.to_dict("records")) == s.write_sequence(file, frame["a"]) == 1


def test_the_rest_of_an_abandoned_sequence_is_not_taken_for_documents(s):
    async def main():
        reader = reader_of(s.serialize(["a", "b"]) * 3)
        elements = s.aiter_sequence(reader)
        assert await anext(elements) == "a"
        with pytest.raises(RuntimeError, match="middle of a document"):
            await s.deserialize_async(reader)
        assert [element async for element in elements] == ["b"]
        assert await s.deserialize_async(reader) == ["a", "b"]
        assert await anext(s.aiter_sequence(reader)) == "a"
        assert b"b" in take_read_ahead(reader)
        with pytest.raises(EOFError):
            await s.deserialize_async(reader)

    asyncio.run(main())
