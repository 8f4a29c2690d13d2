"""With `errors="all"`: the faults that have been found in one container."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import call_state
from shapeshift._core.wire import decoder as decoding

MOST_FAULTS = 100


class Faults:
    """Around the reading of one container: gathers the faults within it, and raises them as one at its end.

    Never return from within its `with`: Cython leaks the result when the exit raises.
    """

    def __init__(self, decoder: decoding.Decoder) -> None:
        self.decoder = decoder
        self.found: list[errors.SerializationError] = []
        # The index or the key of the child that is next.
        self.step: Any = 0

    def __enter__(self) -> None:
        call = call_state.of(self.decoder)
        self.outer, call.faults = call.faults, self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.decoder.call.faults = self.outer
        if isinstance(error, errors.SerializationError) and not isinstance(error, errors.LimitError):
            self.decoder.locate(error)
            self.found += error.split()
        elif error is not None:
            return
        if self.found:
            joined = errors.join(self.found[:MOST_FAULTS], True)
            raise joined from joined.__cause__

    def add(self, error: errors.SerializationError, step: Any) -> object:
        """Notes a fault at a step, or at None for the container itself. Gives something to stand for the value."""
        if isinstance(error, errors.LimitError):
            raise error
        self.decoder.locate(error)
        if step is not None:
            error.steps_outward.append(errors.as_step(step))
        self.found += error.split()
        if len(self.found) >= MOST_FAULTS:
            raise errors.SerializationError("there are too many faults")
        return object()
