"""Runs the conformance kit on bencode, in whichever mode shapeshift is in."""

import sys

from bencode_format import BencodeSerializer

from shapeshift import DecoderError, conformance


def numbers_have_one_spelling(adapter: conformance.Adapter) -> None:
    for data in (b"i-0e", b"i03e", b"ie", b"i-e", b"i1.5e", b"01:a"):
        conformance.expect_error(DecoderError, lambda data=data: adapter.serializer.deserialize(data), repr(data))


def keys_are_written_in_order(adapter: conformance.Adapter) -> None:
    written = BencodeSerializer().serialize({"spam": ["a", -3], "cow": b"\xff"})
    conformance.expect(written, b"d3:cow1:\xff4:spaml1:ai-3eee", "a dictionary")


def a_union_keeps_text_and_bytes_apart(adapter: conformance.Adapter) -> None:
    values = ["a", b"a", b"\xff"]
    for declared in (list[str | bytes], list[bytes | str]):
        data = adapter.serializer.serialize(values, declared)
        conformance.expect(adapter.serializer.deserialize(data, declared), values, "the values")


ADAPTER = conformance.Adapter(
    # The kit compares maps in the order in which it wrote them.
    BencodeSerializer(sort_keys=False),
    lacks={
        "binary_token": "there is one kind of string",
        "booleans": "there are none",
        "counts": "a container ends with a marker",
        "decimal_numbers": "every number is an integer",
        "floats": "every number is an integer",
        "non_finite": "every number is an integer",
        "null": "there is none",
        "number_widths": "a number is its digits",
        "references": "there is no marker for them",
    },
    own_cases=[numbers_have_one_spelling, keys_are_written_in_order, a_union_keeps_text_and_bytes_apart],
)

if __name__ == "__main__":
    report = conformance.run(ADAPTER)
    print(report)
    sys.exit(not report.is_conformant)
