import asyncio
import contextlib
import gc
import socket

import pytest

from shapeshift import DecoderError, take_read_ahead
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from shapeshift.streams import asynchronous
from tests.streams.test_streams import EXPORT, ROWS, Row, as_documents, pieces
from tests.support import refused


def reader_of(data, ended=True):
    reader = asyncio.StreamReader()
    reader.feed_data(data)
    if ended:
        reader.feed_eof()
    return reader


async def trickle(data):
    for piece in pieces(data):
        yield b""
        yield piece


@pytest.mark.parametrize("open_reader", [reader_of, trickle])
def test_successive_calls_on_one_reader_lose_no_bytes(make, open_reader):
    async def main():
        s = make()
        reader = open_reader(s.serialize("first") + s.serialize(EXPORT) + as_documents(s, ROWS))
        assert await make().deserialize_async(reader, str) == "first"
        assert [row async for row in s.aiter_sequence(reader, Row, path="$.rows")] == ROWS
        documents = s.aiter_documents(reader, Row)
        assert await anext(documents) == ROWS[0]
        assert await s.deserialize_async(reader, Row) == ROWS[1]
        with refused("$", "expected int"):
            await s.deserialize_async(reader, int)
        assert [row async for row in documents] == ROWS[3:]
        with pytest.raises(DecoderError, match="no more documents") as caught:
            await s.deserialize_async(reader)
        assert isinstance(caught.value, EOFError)

    asyncio.run(main())


@pytest.mark.parametrize("kind", ["stream", "generator"])
def test_cancellation_loses_no_bytes(s, kind):
    async def main():
        queue, stream = asyncio.Queue(), asyncio.StreamReader()

        async def chunks():
            while chunk := await queue.get():
                yield chunk

        reader, feed = (stream, stream.feed_data) if kind == "stream" else (chunks(), queue.put_nowait)
        *early, last = pieces(s.serialize(ROWS[2]), 3)
        for piece in early:
            feed(piece)
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(s.deserialize_async(reader, Row), 0.002)
        feed(last)
        assert await s.deserialize_async(reader, Row) == ROWS[2]

    asyncio.run(main())


def test_read_ahead_can_be_taken_back_and_goes_with_its_reader(s):
    async def main():
        reader = reader_of(s.serialize([1]) + b"raw bytes", ended=False)
        assert await s.deserialize_async(reader) == [1]
        assert (take_read_ahead(reader), take_read_ahead(reader)) == (b"raw bytes", b"")
        reader.feed_data(s.serialize([2]) + s.serialize([3, 4])[:-1])
        reader.feed_eof()
        assert await s.deserialize_async(reader) == [2]
        with pytest.raises(DecoderError, match="unexpected end"):
            await s.deserialize_async(reader)
        assert take_read_ahead(reader) == s.serialize([3, 4])[:-1]
        return id(reader)

    identity = asyncio.run(main())
    gc.collect()
    assert identity not in asynchronous._feeds


async def connected():
    return [await asyncio.open_connection(sock=end) for end in socket.socketpair()]


def test_documents_over_a_socket(s):
    async def main():
        (reader, near), (_, writer) = await connected()
        for value in (1, 2, True, None, "x", ROWS[1].name):
            await s.serialize_async(writer, value)
            assert await asyncio.wait_for(s.deserialize_async(reader), 5) == value
        for end in (near, writer):
            end.close()
            await end.wait_closed()

    asyncio.run(main())


@pytest.mark.parametrize("as_sequence", [False, True])
def test_writing_respects_back_pressure(s, as_sequence):
    async def main():
        (reader, near), (_, writer) = await connected()
        produced = []

        async def values():
            for number in range(400):
                produced.append(number)
                yield "x" * 20_000

        write = (
            s.write_sequence_async(writer, values(), count=400)
            if as_sequence
            else s.write_documents_async(writer, values())
        )
        writing = asyncio.create_task(write)
        for _ in range(200):
            await asyncio.sleep(0)
        assert 0 < len(produced) < 200
        received = s.aiter_sequence(reader) if as_sequence else s.aiter_documents(reader)
        assert [len(await anext(received)) for _ in range(400)] == [20_000] * 400
        assert await writing == 400
        for end in (near, writer):
            end.close()
            await end.wait_closed()

    asyncio.run(main())


def test_an_uncounted_sequence_is_refused_before_writing():
    with refused("$", "write_documents"):
        asyncio.run(MsgPackSerializer().write_sequence_async(None, iter(ROWS)))


def test_a_torn_line_does_not_hold_up_a_live_log():
    async def main():
        reader, failures = reader_of(b'{"row_id": 1,\n', ended=False), []
        rows = JsonSerializer().aiter_documents(reader, Row, on_error=lambda _, record: failures.append(record))
        asyncio.get_running_loop().call_soon(reader.feed_data, b'{"row_id": 2, "name": "long enough"}\n')
        assert await asyncio.wait_for(anext(rows), 5) == Row(2, "long enough")
        assert failures == [b'{"row_id": 1,']

    asyncio.run(main())


@pytest.mark.parametrize("as_sequence", [False, True])
def test_an_iterator_goes_on_after_a_cancelled_step(s, as_sequence):
    async def main():
        reader, found = asyncio.StreamReader(), []
        rows = s.aiter_sequence(reader, Row) if as_sequence else s.aiter_documents(reader, Row)
        for piece in pieces(s.serialize(ROWS) if as_sequence else as_documents(s, ROWS), 9):
            reader.feed_data(piece)
            with contextlib.suppress(TimeoutError, StopAsyncIteration):
                found.append(await asyncio.wait_for(anext(rows), 0.002))
        reader.feed_eof()
        assert found + [row async for row in rows] == ROWS

    asyncio.run(main())
