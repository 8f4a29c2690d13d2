"""`errors="all"`. A value that fails is read again, by codecs that go on past each fault."""

from __future__ import annotations

from shapeshift._core import errors
from shapeshift._core.wire import codec, navigation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.wire import decoder as decoding
    from shapeshift._core.wire import encoder as encoding

MOST_FAULTS = 100


class Faults:
    """Around the reading of one container: gathers the faults within it, and raises them as one at its end."""

    def __init__(self, decoder: decoding.Decoder) -> None:
        self.decoder = decoder
        self.found: list[errors.SerializationError] = []
        # The index or the key of the child that is next.
        self.step: Any = 0

    def __enter__(self) -> None:
        self.outer, self.decoder.faults = self.decoder.faults, self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.decoder.faults = self.outer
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


class GatheringCodec(codec.Codec):
    """A container whose children are read by `RecoveringCodec`s."""

    def __init__(self, inner: codec.Codec) -> None:
        super().__init__(inner.label, 0, inner.scalars)
        self.inner = inner

    def read(self, decoder: decoding.Decoder) -> Any:
        with Faults(decoder):
            return self.inner.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return self.inner.write(encoder, value)


class RecoveringCodec(codec.Codec):
    """A child of such a container. A member has its own `step`, and for any other child that is None."""

    def __init__(self, inner: codec.Codec, step: Any) -> None:
        super().__init__(inner.label, 0, inner.scalars)
        self.inner = inner
        self.step = step

    def read(self, decoder: decoding.Decoder) -> Any:
        faults = decoder.faults
        step = faults.step if self.step is None else self.step
        if type(faults.step) is int:
            faults.step += 1
        start = decoder.mark()
        checkpoint = None if decoder.graph is None else decoder.graph.checkpoint()
        try:
            return self.inner.read(decoder)
        except errors.SerializationError as error:
            stand_in = faults.add(error, step)
        _go_back(decoder, start, checkpoint)
        navigation.pass_over(decoder) if checkpoint is None else decoder.skip_unwanted()
        return stand_in

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return self.inner.write(encoder, value)


def _go_back(decoder: decoding.Decoder, start: Any, checkpoint: Any) -> int:
    decoder.rewind(start)
    decoder.defining = 0
    if checkpoint is not None:
        decoder.graph.roll_back(checkpoint)
    return 0


class SecondLookCodec(codec.Codec):
    """The root of a value. It is read as usual, and only after a failure by what `make_thorough` gives."""

    def __init__(self, inner: codec.Codec, make_thorough: Callable[[], codec.Codec]) -> None:
        super().__init__(inner.label, 0, inner.scalars)
        self.contract = inner.contract
        self.inner = inner
        self.make_thorough = make_thorough
        self.thorough: codec.Codec | None = None

    def children(self) -> tuple[codec.Codec, ...]:
        return (self.inner,)

    def read(self, decoder: decoding.Decoder) -> Any:
        # A converter comes here for each part of its value, within one look or the other.
        if decoder.is_first_look:
            return self.inner.read(decoder)
        if decoder.faults is None:
            start = decoder.mark()
            checkpoint = None if decoder.graph is None else decoder.graph.checkpoint()
            decoder.is_first_look = True
            try:
                return self.inner.read(decoder)
            except errors.LimitError:
                raise
            except errors.SerializationError:
                _go_back(decoder, start, checkpoint)
            finally:
                decoder.is_first_look = False
        with Faults(decoder):
            if self.thorough is None:
                self.thorough = self.make_thorough()
            return self.thorough.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return self.inner.write(encoder, value)
