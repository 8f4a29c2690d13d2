"""A serializer and a context together: the way of every call that the engine cannot make alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from shapeshift._core import messages
from shapeshift._core.call import call_state, deep_graphs
from shapeshift._core.call.graph import Graph
from shapeshift._core.engine import check_depth
from shapeshift._core.errors import DepthError, LimitError, SerializationError, ShapeShiftError, StackError
from shapeshift._core.primitives.pool import Pool
from shapeshift._core.wire import inputs
from shapeshift._core.wire.codec import Codec
from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.encoder import Encoder
from shapeshift._format_base import Format
from shapeshift._option_values import References
from shapeshift.context import SerializationContext


def _context_hook(*arguments: object) -> Any:
    """Stands for the hook of whichever context a call has, so that one set of codecs serves them all."""
    return NotImplemented


class ContextCall:
    """For one value, or for one stream of them."""

    def __init__(self, serializer: Format, context: SerializationContext | None) -> None:
        if context is not None and not isinstance(context, SerializationContext):
            raise TypeError(f"context must be a SerializationContext, not {type(context).__name__}")
        if context is not None:
            context._check_settings()
        self.given = serializer
        self.has_own_context = context is None
        self.context = context or SerializationContext()
        self.limits = self.context.limits or serializer.limits
        changes: dict[str, Any] = {}
        if self.context.type_mode not in (None, serializer.type_mode):
            changes["type_mode"] = self.context.type_mode
        for hook in ("on_serialize", "on_deserialize"):
            if getattr(self.context, hook) is not None and getattr(serializer, hook) is None:
                changes[hook] = _context_hook
        self.serializer = serializer._variant(**changes) if changes else serializer
        self.graph = None if serializer.references is References.OFF else self.context._graph
        self.state = call_state.CallState(self.context, self.graph)
        # Nothing here needs to be held or undone, so values can go straight to their codecs.
        self.is_plain = context is None and not serializer._has_call_state()

    def start_document(self) -> None:
        """In a stream of documents, each has its own references unless the caller's context joins them."""
        if self.graph is not None and self.has_own_context:
            self.state.graph = self.graph = self.context._graph = Graph()
            self.context._roots.clear()

    def _prepare_graph(self) -> None:
        if self.graph is not None:
            self.graph.allows_cycles = self.serializer.references is References.ALLOW_CYCLES
            self.graph.make_decoder = self.serializer._make_decoder

    def codec(self, declared: Any) -> Codec:
        """The codec of a declared type, under the context's settings."""
        return self.serializer._codec_for(declared)

    @contextmanager
    def decoder(self) -> Iterator[Decoder]:
        """A decoder for this call, with no input yet."""
        self._prepare_graph()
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
            raise messages.explain_depth(error, self.graph is not None, self.serializer.preserves_references) from None
        finally:
            coder.end()
            pool.keep_idle(coder)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The reading of one value. Callbacks that wait for a finished graph run at its end."""
        with self.context._claimed(self.given, self.state) as outermost:
            self._prepare_graph()
            yield
            if self.graph is not None and outermost:
                deep_graphs.finish(self.graph)
                self.graph.finish_reading()

    @contextmanager
    def writing(self, root: object = None) -> Iterator[None]:
        """The writing of one value, which is `root` if it is a whole document."""
        with self.context._claimed(self.given, self.state) as outermost:
            graph = self.graph
            self._prepare_graph()
            if graph is not None:
                if outermost and id(root) in self.context._roots:
                    raise SerializationError(
                        f"this {type(root).__name__} has been written through this context already, so it would be "
                        "only a reference now; use a new SerializationContext for each save"
                    )
                # A hook's own call makes a document that is read apart.
                could_cut, graph.may_cut = graph.may_cut, outermost
            try:
                yield
            finally:
                if graph is not None:
                    graph.may_cut = could_cut
            # A tuple has no id of its own, but a second copy of it would hold only references.
            if (
                graph is not None
                and outermost
                and (graph.written.number_at(id(root)) or (type(root) is tuple and graph.written.count))
            ):
                self.context._roots[id(root)] = root

    def serialize(self, value: object, declared: Any, outlet: Any = None, loans: Any = None) -> bytes:
        """One whole document. With an outlet, iterators send their output on as they go, and this gives the rest.

        With `loans`, it has stand-ins for large buffers.
        """
        codec = self.codec(declared)
        try:
            return self._serialize(codec, value, declared, outlet, loans)
        except StackError:
            if self.graph is None or self.graph.starts_in_parts:
                raise
        # It could be nested, and then could not be read.
        self.graph.starts_in_parts = True
        try:
            return self._serialize(codec, value, declared, outlet, loans)
        finally:
            self.graph.starts_in_parts = False

    def _serialize(self, codec: Codec, value: object, declared: Any, outlet: Any, loans: Any) -> bytes:
        stands_alone = self.graph is not None and not self.graph.written.count
        with self.writing(value), self.encoder() as encoder:
            encoder.begin()
            if outlet is not None or loans is not None:
                call_state.of(encoder).outlet, call_state.of(encoder).loans = outlet, loans
            codec.write_to(encoder, value)
            data = encoder.finish()
            if outlet is None or not outlet.has_written:
                self.try_reading(encoder, data, declared, stands_alone)
            return data

    def try_reading(self, encoder: Encoder, data: bytes, declared: Any, stands_alone: bool) -> None:
        """Reads a document that has been written, where only that can show whether it reads."""
        is_doubtful = self.graph is not None and self.graph.needs_trial and stands_alone
        if not (encoder.went_deep or is_doubtful):
            return
        loans = call_state.of(encoder).loans
        data = data if loans is None else b"".join(loans.pieces(data))
        settings = {name: getattr(self.context, name) for name in ("on_serialize", "on_deserialize", "limits", "state")}
        apart = ContextCall(self.given, SerializationContext(self.context.type_mode, **settings))
        if not is_doubtful:
            return check_depth(apart.deserialize, data, declared)
        try:
            apart.deserialize(data, declared)
        except SerializationError as error:
            # A hook may need what it will be given only when the document is really read.
            if isinstance(error, LimitError) or apart.serializer.on_deserialize is None:
                error.reason = f"it would not read back: {error.reason}"
                raise

    def deserialize(self, data: object, declared: Any) -> Any:
        """One whole document."""
        codec = self.codec(declared)
        with self.reading(), self.decoder() as decoder:
            try:
                decoder.begin(data)
                value = codec.read_paused(decoder)
                decoder.read_end_document()
            except ShapeShiftError as error:
                if decoder.size:
                    inputs.explain(error, data)
                raise
            return value
