"""Answers test_modes.py from another process, in whichever mode the environment selects."""

import pickle
import sys
import traceback

import shapeshift
from tests.combinations.trials import Trial


def outcomes(draw, documents=(), values=()):
    """Of the draw's own calls, then of reading other documents and writing other values as its type."""
    trial = Trial(draw)
    s, calls = trial.serializer(), trial.calls()
    calls |= {f"read {given!r}": lambda s, given=given: trial.read(s, given) for given in documents}
    calls |= {f"write {given!r}": lambda s, given=given: trial.write(s, given) for given in values}
    return {name: trial.outcome(call, s) for name, call in calls.items()}


if __name__ == "__main__":
    # Only pure mode ends at this limit, which docs/options.md allows.
    sys.setrecursionlimit(5000)
    answer = shapeshift.COMPILED
    while True:
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        try:
            question = pickle.load(sys.stdin.buffer)
        except EOFError:
            break
        try:
            answer = outcomes(*question)
        except Exception:
            answer = traceback.format_exc()
