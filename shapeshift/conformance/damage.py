"""Rule 7, and damaged input of every kind: only our two errors leave a decoder, and they say where."""

import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from shapeshift._core.errors import DecoderError, ShapeShiftError
from shapeshift._core.value import Value
from shapeshift.conformance.adapter import DOCUMENT, Adapter
from shapeshift.conformance.checks import ConformanceError, expect, expect_error
from shapeshift.conformance.suite import Needing, Suite
from shapeshift.serializer import Serializer

suite = Suite("damage")

# Far more than a small input can honestly need, and far less than the lengths that these cases declare.
_MOST_MEMORY = 4 << 20


@dataclass
class _Record:
    name: str
    rows: list[dict[str, int | list[str | None]]]
    data: bytes
    last: float | str | None


_WHOLE = DOCUMENT | {"data": b"\x00\x01\xfe", "wide": [2**40, 1e300]}
_READERS: dict[str, Callable[[Serializer, bytes], object]] = {
    "untyped": lambda serializer, data: serializer.deserialize(data),
    "typed": lambda serializer, data: serializer.deserialize(data, _Record),
    "value": lambda serializer, data: serializer.deserialize(data, Value),
    "skip": lambda serializer, data: serializer.decoder(data).skip(),
}


def _outcome(serializer: Serializer, reader: str, data: bytes) -> ShapeShiftError | None:
    """The error for some input, if any, having checked that it is one of ours."""
    try:
        _READERS[reader](serializer, data)
    except ShapeShiftError as error:
        if isinstance(error, DecoderError):
            expect(0 <= error.offset <= len(data), True, f"whether offset {error.offset} is within {data!r}")
            expect(serializer.is_text and error.line is None, False, "whether an error in text lacks its line")
        return error
    except Exception as error:
        raise ConformanceError(f"{type(error).__name__} left the decoder, for {data!r}: {error}") from error
    return None


def _lenient(adapter: Adapter) -> Serializer:
    return adapter.serializer.replace(unknown="skip")


@suite.case("boundaries", rule=7, each=list(_READERS))
def every_truncation_is_refused(adapter: Adapter, reader: str) -> None:
    serializer = _lenient(adapter)
    data = adapter.encode(adapter.fit(_WHOLE))
    expect(_outcome(serializer, reader, data), None, "the error for the whole input")
    for size in range(len(data.rstrip() if serializer.is_text else data)):
        found = _outcome(serializer, reader, data[:size])
        expect(isinstance(found, DecoderError), True, f"whether {found!r}, for {data[:size]!r}, is a DecoderError")


@suite.case(rule=7, each=list(_READERS))
def truncation_raises_nothing_foreign(adapter: Adapter, reader: str) -> None:
    serializer = _lenient(adapter)
    data = adapter.encode(adapter.fit(_WHOLE))
    for size in range(len(data)):
        _outcome(serializer, reader, data[:size])
        _outcome(serializer, reader, data[size:])


@suite.case(rule=7, each=list(_READERS))
def flipped_bytes_raise_nothing_foreign(adapter: Adapter, reader: str) -> None:
    serializer = _lenient(adapter)
    data = adapter.encode(adapter.fit(_WHOLE))
    for at, byte in enumerate(data):
        for other in (0x00, 0xFF, byte ^ 0x01, byte ^ 0x10, byte ^ 0x20, byte ^ 0x80):
            _outcome(serializer, reader, data[:at] + bytes([other]) + data[at + 1 :])
    expect(_outcome(serializer, reader, data), None, "the error for sound input, after all the failures")


def _peak_memory(action: Callable[[], object]) -> int:
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        action()
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()


@suite.case(rule=7, each=["untyped", "value", "skip"])
def any_first_byte_before_a_huge_length(adapter: Adapter, reader: str) -> None:
    # Whichever bytes are the format's markers, one of these makes each declare a length that is not there.
    lengths = (b"\x03\xff\xff\xff" * 2, b"\xff" * 8, b"\x7f" + b"\xff" * 7, b"\x00\x00\x00\x00\x03\xff\xff\xff")
    inputs = [bytes([first]) + length for first in range(256) for length in lengths]

    def read_all() -> None:
        for data in inputs:
            _outcome(adapter.serializer, reader, data)

    # A pass can also pay for something that happens once: a late import, or the growth of one of Python's own tables.
    is_small = any(_peak_memory(read_all) < _MOST_MEMORY for _ in range(3))
    expect(is_small, True, "whether memory stayed in proportion to the input")


@suite.case("boundaries", rule=7, each={"string": "x" * 70000, "binary": b"x" * 70000, "vector": [1] * 70000})
def a_long_value_that_stops_short(adapter: Adapter, value: Any) -> None:
    data = adapter.encode([value])[:40]
    for reader in ("untyped", "value", "skip"):
        found = _outcome(adapter.serializer, reader, data)
        expect(isinstance(found, DecoderError), True, f"whether {found!r}, from {reader}, is a DecoderError")


@suite.case(rule=7, each={kind: Needing(kind, "counts") for kind in ("vector", "map")})
def a_huge_count_is_refused_before_it_is_reported(adapter: Adapter, kind: str) -> None:
    encoder = adapter.serializer.encoder()
    getattr(encoder, f"write_start_{kind}")(100_000_000)
    decoder = adapter.serializer.decoder(encoder.finish())
    expect_error(DecoderError, getattr(decoder, f"read_start_{kind}"), "opening 100,000,000 entries that are absent")
