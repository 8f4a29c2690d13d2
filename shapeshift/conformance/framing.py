"""Rule 10: the scanner finds where a value ends, however its bytes arrive."""

from typing import Any

from shapeshift._core.wire.scanner import Scanner
from shapeshift.conformance.adapter import Adapter
from shapeshift.conformance.checks import expect
from shapeshift.conformance.samples import CONTAINERS, SCALARS, as_roots, with_needs
from shapeshift.conformance.suite import Suite

suite = Suite("framing")

_VALUES: dict[str, Any] = as_roots(with_needs(SCALARS, without="binary_token") | CONTAINERS)
_VALUES |= {
    "numbers": [0, 200, -200, 70000, 2**40, 2**64 - 1, 0.1, 1e300],
    "structure_within_strings": {"]}": ['"]', "\\", "[{", "\x00"], "b": b"]}[{\xff"},
    "long_string": ["x" * 700, "y"],
}


def _find_end(scanner: Scanner, data: bytes, piece: int) -> int:
    """Where the first value ends, or -1. Like a stream, this drops the bytes that the scanner has passed."""
    scanner.reset()
    dropped = 0
    for arrived in (*range(0, len(data), piece), len(data)):
        end = scanner.find_end(data[dropped:arrived], 0, arrived == len(data))
        if end >= 0:
            return dropped + end
        expect(0 <= scanner.resume_at <= arrived - dropped, True, "whether resume_at is within the input")
        dropped += scanner.resume_at
    return -1


def _size(adapter: Adapter, data: bytes) -> range:
    """Where a value may be said to end: in text, before or after the white space that follows it."""
    return range(len(data.rstrip() if adapter.serializer.is_text else data), len(data) + 1)


@suite.case("boundaries", rule=10, each=_VALUES)
def the_end_is_found_before_the_next_value(adapter: Adapter, value: Any) -> None:
    first = adapter.encode(value) + (adapter.serializer.document_separator or b"")
    data = first + adapter.encode(adapter.document)
    scanner = adapter.serializer.create_scanner()
    for piece in (1, 2, 7, len(data)):
        end = _find_end(scanner, data, piece)
        expect(end in _size(adapter, first), True, f"whether {end} is the end of {first!r}, in pieces of {piece}")


@suite.case(rule=10)
def the_last_value_ends_with_the_input(adapter: Adapter) -> None:
    data = adapter.encode(adapter.document)
    for piece in (1, len(data)):
        end = _find_end(adapter.serializer.create_scanner(), data, piece)
        expect(end in _size(adapter, data), True, f"whether {end} is the end of {len(data)} bytes")


@suite.case(rule=10)
def short_input_is_not_an_error_nor_a_value(adapter: Adapter) -> None:
    data = adapter.encode(adapter.document)
    scanner = adapter.serializer.create_scanner()
    for size in range(_size(adapter, data).start):
        scanner.reset()
        expect(scanner.find_end(data[:size], 0, False), -1, f"the end of {data[:size]!r}")


@suite.case("boundaries", rule=10)
def scanning_starts_where_it_is_told(adapter: Adapter) -> None:
    first = adapter.encode([1, 2])
    data = first + adapter.encode(adapter.document)
    scanner = adapter.serializer.create_scanner()
    scanner.reset()
    end = scanner.find_end(data + first, len(first), False)
    expect(end in _size(adapter, data), True, f"whether {end} is the end of the second value")


@suite.case(rule=10)
def progress_is_kept(adapter: Adapter) -> None:
    data = adapter.encode({"a": list(range(1000))})[:-20]
    scanner = adapter.serializer.create_scanner()
    scanner.reset()
    scanner.find_end(data, 0, False)
    expect(
        scanner.resume_at > len(data) - 32, True, f"whether {scanner.resume_at} is near the end of {len(data)} bytes"
    )


@suite.case(rule=10)
def invalid_input_is_left_to_the_decoder(adapter: Adapter) -> None:
    data = adapter.encode(adapter.document)
    scanner = adapter.serializer.create_scanner()
    for at, byte in enumerate(data):
        for other in (0xFF, byte ^ 0x01, byte ^ 0x20, byte ^ 0x80):
            end = _find_end(scanner, data[:at] + bytes([other]) + data[at + 1 :], 16)
            expect(end == -1 or 0 < end <= len(data), True, f"whether {end} is within the input")
