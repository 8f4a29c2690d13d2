"""A call with a context, for code that is not compiled: streams and tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from shapeshift._core.context_calls import Call
from shapeshift._core.errors import DepthError, SerializationError
from shapeshift._core.primitives.pool import Pool
from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.encoder import Encoder
from shapeshift.context import SerializationContext


class ContextCall(Call):
    """Lends its coders, and the span of a value, to a `with` block."""

    __slots__ = ()

    def __init__(self, serializer: Any, context: SerializationContext | None) -> None:
        super().__init__(serializer, context, SerializationContext)

    @contextmanager
    def decoder(self) -> Iterator[Decoder]:
        """A decoder for this call, with no input yet."""
        self.prepare_graph()
        with self._borrowed(self.serializer._call_decoder_pool, self.serializer._make_decoder) as decoder:
            try:
                yield decoder
            except SerializationError as error:
                decoder.locate(error)
                raise

    @contextmanager
    def encoder(self) -> Iterator[Encoder]:
        """An encoder for this call."""
        with self._borrowed(self.serializer._call_encoder_pool, self.serializer._make_encoder) as encoder:
            yield encoder

    @contextmanager
    def _borrowed(self, pool: Pool, make: Callable[[], Any]) -> Iterator[Any]:
        coder = pool.take_idle() or make()
        coder.apply_limits(self.limits)
        coder.call = None if self.is_plain else self.state
        try:
            yield coder
        except (DepthError, RecursionError) as error:
            raise self.explain_depth(error) from None
        finally:
            coder.end()
            pool.keep_idle(coder)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The reading of one value."""
        begun, is_read = self.begin_reading(), False
        try:
            yield
            is_read = True
        finally:
            self.end_reading(begun, is_read)

    @contextmanager
    def writing(self, root: object = None) -> Iterator[None]:
        """The writing of one value, which is `root` if it is a whole document."""
        begun, is_written = self.begin_writing(root), False
        try:
            yield
            is_written = True
        finally:
            self.end_writing(begun, root, is_written)
