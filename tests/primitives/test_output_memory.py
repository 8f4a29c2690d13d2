"""Writing takes memory in proportion to the job, and leaves none behind."""

import itertools
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from shapeshift import COMPILED, cbor, json, msgpack, ubjson

WRITERS = {
    **{module.__name__: module.serialize for module in (json, msgpack, cbor, ubjson)},
    "dumps": partial(json.dumps, ensure_ascii=False),
    "packb": msgpack.packb,
}
every_writer = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


def in_new_thread(call):
    """Each thread has its own count of recent encodings."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result()


@every_writer
@pytest.mark.parametrize("count", [20, 1000])
def test_a_large_output_does_not_size_the_next(write, count):
    write(["x" * 1_000_000] * 30)
    value = ["x" * 1000] * count
    tracemalloc.start()
    try:
        size = len(write(value))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20 * size


@every_writer
def test_strings_are_left_as_they_were(write):
    texts = [f"{index}{character * 1000}" for index in range(100) for character in "\xe9\u65e5\U0001f600"]
    sizes = list(map(sys.getsizeof, texts))
    in_new_thread(lambda: [write({text: text for text in texts}), *map(write, texts)])
    assert list(map(sys.getsizeof, texts)) == sizes


@pytest.mark.skipif(not COMPILED, reason="pure mode always encodes afresh")
@pytest.mark.parametrize(("count", "keeps"), [(1, True), (30, False)])
def test_only_a_little_text_that_is_written_often_keeps_its_utf8(count, keeps):
    texts = [f"{index}" + "\xe9" * 50_000 for index in range(count)]
    size = sum(map(sys.getsizeof, texts))
    outputs = in_new_thread(lambda: {msgpack.serialize(texts) for _ in range(20)})
    assert [msgpack.deserialize(data) for data in outputs] == [texts]
    assert (sum(map(sys.getsizeof, texts)) > size) == keeps


@every_writer
@pytest.mark.parametrize("character", "\x80\xff\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff", ids=ascii)
def test_a_string_is_written_alike_with_or_without_its_own_utf8(write, character):
    for before, after in itertools.product([*range(34), 1023, 1024, 70_000], [0, 15, 16, 1500]):
        text = "a" * before + character * (1 + after % 7) + "b" * after
        first = write(text)
        assert text.encode() in (first.encode() if type(first) is str else first)
        assert {write(text) for _ in range(10)} == {first}
