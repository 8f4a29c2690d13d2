"""For finding all that a value needs in `types=`. What these write is not kept."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import call_state
from shapeshift._core.codecs.adapters import InterpretedCodec
from shapeshift._core.wire.codec import Codec


class _Around(InterpretedCodec):
    def __init__(self, inner: Codec) -> None:
        super().__init__(inner.label, 0, inner.scalars)
        self.inner, self.contract = inner, inner.contract

    def read_value(self, decoder: Any) -> Any:
        return self.inner.read_from(decoder)


class CountingCodec(_Around):
    """Tells `note` of each value that it has written, or failed to."""

    def __init__(self, inner: Codec, note: Callable[[Any], None]) -> None:
        super().__init__(inner)
        self.note = note

    def write_value(self, encoder: Any, value: Any) -> None:
        try:
            self.inner.write_to(encoder, value)
        finally:
            self.note(value)


class TolerantCodec(_Around):
    """Writes null for a value that is refused, so that what follows it is counted too."""

    def write_value(self, encoder: Any, value: Any) -> None:
        start = call_state.checkpoint(encoder)
        try:
            self.inner.write_to(encoder, value)
        except errors.DepthError:
            raise
        except (errors.SerializationError, errors.UnmappableValueError):
            call_state.roll_back(encoder, start)
            encoder.write_null()
