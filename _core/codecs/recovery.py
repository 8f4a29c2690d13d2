"""`errors="all"`. A value that fails is read again, by codecs that go on past each fault."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import call_state, definitions, faults
from shapeshift._core.codecs import adapters
from shapeshift._core.wire import codec, decoder as decoding, navigation


class GatheringCodec(adapters.WrapperCodec):
    """A container whose children are read by `RecoveringCodec`s."""

    def read(self, decoder: decoding.Decoder) -> Any:
        with faults.Faults(decoder):
            value = self.inner.read(decoder)
        return value


class RecoveringCodec(adapters.WrapperCodec):
    """A child of such a container. A member has its own `step`, and for any other child that is None."""

    def __init__(self, inner: codec.Codec, step: Any) -> None:
        super().__init__(inner)
        self.step = step

    def read(self, decoder: decoding.Decoder) -> Any:
        found = call_state.of(decoder).faults
        if found is None:
            # A probe reads an element by itself.
            return self.inner.read(decoder)
        step = found.step if self.step is None else self.step
        if type(found.step) is int:
            found.step += 1
        start = call_state.checkpoint(decoder)
        try:
            return self.inner.read(decoder)
        except errors.SerializationError as error:
            stand_in = found.add(error, step)
        call_state.roll_back(decoder, start)
        navigation.pass_over(decoder) if call_state.graph_of(decoder) is None else definitions.skip_unwanted(decoder)
        return stand_in


class SecondLookCodec(adapters.WrapperCodec):
    """The root of a value. It is read as usual, and only after a failure by what `make_thorough` gives."""

    def __init__(self, inner: codec.Codec, make_thorough: Callable[[], codec.Codec]) -> None:
        super().__init__(inner)
        self.make_thorough = make_thorough
        self.thorough: codec.Codec | None = None

    def read(self, decoder: decoding.Decoder) -> Any:
        call = call_state.of(decoder)
        # A converter comes here for each part of its value, within one look or the other.
        if call.is_first_look:
            return self.inner.read(decoder)
        if call.faults is None:
            start = call_state.checkpoint(decoder)
            call.is_first_look = True
            try:
                return self.inner.read(decoder)
            except errors.LimitError:
                raise
            except errors.SerializationError:
                call_state.roll_back(decoder, start)
            finally:
                call.is_first_look = False
        with faults.Faults(decoder):
            self.thorough = self.thorough or self.make_thorough()
            value = self.thorough.read(decoder)
        return value
