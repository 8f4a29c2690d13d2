"""Answers test_modes.py from another process, in whichever mode the environment selects."""

import pickle
import re
import sys
from typing import Any

import shapeshift
from tests.strategies import build
from tests.support import EVERY_FORMAT


def count_sets(value, context):
    return len(value) if isinstance(value, (set, frozenset)) else NotImplemented


def negate_integers(node, declared, context):
    return -context.read(node, int) if declared is int else NotImplemented


def recover(serializer, chunks, declared):
    found = []
    for value in serializer.iter_sequence(
        chunks, declared, on_error=lambda error, data: found.append((str(error), data))
    ):
        found.append(value)
    return found


STREAMS = {
    "sequence": lambda serializer, chunks, declared: list(serializer.iter_sequence(chunks, declared)),
    "documents": lambda serializer, chunks, declared: list(serializer.iter_documents(chunks * 2, list[declared])),
    "fragment": lambda serializer, chunks, declared: serializer.deserialize_fragment(chunks, "$[1]", declared),
    "recovery": recover,
}


def outcome(format_name, policy, recipe, direction, given):
    serializer = EVERY_FORMAT[format_name](**policy)
    declared = Any if recipe is None else build(recipe)
    try:
        if direction == "write":
            return serializer.serialize(given, declared)
        if direction in STREAMS:
            value, written = STREAMS[direction](serializer, given, declared), b""
        else:
            value = serializer.deserialize(given, declared)
            written = serializer.serialize(value, declared)
        found = re.sub(r" at 0x\w+", "", repr(value)), written
        # The order of a set can follow addresses, which differ from process to process.
        return tuple(map(sorted, found)) if "set" in repr(recipe) else found
    except shapeshift.ShapeShiftError as error:
        return type(error).__name__, str(error), error.offset


if __name__ == "__main__":
    answer = shapeshift.COMPILED
    while True:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        try:
            answer = outcome(*pickle.load(sys.stdin.buffer))
        except EOFError:
            break
