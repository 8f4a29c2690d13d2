"""Answers the fuzzer from another process, in pure-Python mode."""

import pickle
import sys

from shapeshift import COMPILED
from tests.fuzz.names import make_target

if __name__ == "__main__":
    assert not COMPILED
    target = make_target(sys.argv[1])
    while sys.stdin.buffer.peek(1):
        pickle.dump(target.outcomes(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()
