"""A serializer and a context together: the way of every call that the engine cannot make alone."""

from __future__ import annotations

from shapeshift._core import engine, errors, messages, tokens
from shapeshift._core.call import call_state, contexts, deep_graphs
from shapeshift._core.primitives import pool as pools
from shapeshift._core.wire import codec as coding, decoder as decoding, encoder as encoding, inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _context_hook(*arguments: object) -> Any:
    """Stands for the hook of whichever context a call has, so that one set of codecs serves them all."""
    return NotImplemented


def _has_settings(context: contexts.Context) -> bool:
    has_hook = context.on_serialize is not None or context.on_deserialize is not None
    return has_hook or context.type_mode is not None or context.limits is not None


def _overridden(serializer: Any, context: Any) -> Any:
    context._check_settings()
    changes: dict[str, Any] = {}
    if context.type_mode not in (None, serializer.type_mode):
        changes["type_mode"] = context.type_mode
    for hook in ("on_serialize", "on_deserialize"):
        if getattr(context, hook) is not None and getattr(serializer, hook) is None:
            changes[hook] = _context_hook
    return serializer._variant(**changes) if changes else serializer


class Call:
    """For one value, or for one stream of them. `context_class` is the public class of a context."""

    def __init__(self, serializer: Any, context: Any, context_class: Any) -> None:
        self._set_up(serializer, context, context_class)

    def _set_up(self, serializer: Any, context: Any, context_class: Any) -> int:
        self.context_class = context_class
        self.given: Any = serializer
        self.serializer: Any = serializer
        self.has_own_context = context is None
        self.state = call_state.new_state(None, None)
        given: engine.Engine = serializer
        # Nothing here needs to be held or undone, so values can go straight to their codecs.
        self.is_plain = self.has_own_context and not given._needs_context
        return self._take(contexts.started(contexts.Context.__new__(context_class)) if context is None else context)

    def _take(self, context: Any) -> int:
        if not isinstance(context, contexts.Context):
            raise TypeError(f"context must be a SerializationContext, not {type(context).__name__}")
        self.context: Any = context
        self.own_limits = None
        # A subclass may have its settings elsewhere.
        if type(context) is not self.context_class or _has_settings(self.context):
            self.serializer, self.own_limits = _overridden(self.given, context), context.limits
        given: engine.Engine = self.given
        self.graph: Any = self.context._made_graph() if given._keeps_references else None
        self.state.context, self.state.graph = context, self.graph
        return 0

    def _try_clear(self) -> bool:
        """Once a document is done: says whether this can serve for another."""
        if self.serializer is not self.given or not self.state.is_blank():
            return False
        if self.has_own_context:
            return self.graph is None or self.graph.try_clear()
        self.context, self.graph, self.state.context, self.state.graph = None, None, None, None
        return True

    @property
    def limits(self) -> Any:
        """Those in force."""
        return self.own_limits or self.given.limits

    def start_document(self) -> None:
        """In a stream of documents, each has its own references unless the caller's context joins them."""
        if self.graph is not None and self.has_own_context:
            self.context._graph = None
            self.graph = self.context._made_graph()
            self.state.graph = self.graph
            self.context._roots.clear()

    def codec(self, declared: Any) -> coding.Codec:
        """The codec of a declared type, under the context's settings."""
        serializer: engine.Engine = self.serializer
        found: coding.Codec = serializer._last_in_call.to(declared)
        return serializer._last_in_call.note(declared, serializer._codec_for(declared)) if found is None else found

    def prepare_graph(self) -> int:
        """Before it is used."""
        if self.graph is not None and not (self.has_own_context and self.graph.make_decoder is not None):
            serializer: engine.Engine = self.serializer
            self.graph.allows_cycles = serializer._allows_cycles
            self.graph.make_decoder = self.serializer._make_decoder
        return 0

    def explain_depth(self, error: Any) -> Any:
        """The error to raise for one about nesting."""
        return messages.explain_depth(error, self.graph is not None, self.serializer.preserves_references)

    # The span of one value. Each `begin_` gives what its `end_` takes, and that must follow on every way out.

    def begin_reading(self) -> tuple[Any, ...]:
        """Holds the context."""
        outer = self.context._claim(self.given)
        self.prepare_graph()
        return outer, self.state.checkpoint()

    def end_reading(self, begun: tuple[Any, ...], is_read: bool) -> int:
        """Runs the callbacks that wait for a finished graph, or undoes a failure."""
        is_finished = False
        try:
            if is_read and self.graph is not None and self.context._is_outermost():
                deep_graphs.finish(self.graph)
                self.graph.finish_reading()
            is_finished = is_read
        finally:
            self._release(begun, is_finished)
        return 0

    def begin_writing(self, root: Any) -> tuple[Any, ...]:
        """The value is `root` if it is a whole document."""
        outer = self.context._claim(self.given)
        self.prepare_graph()
        if self.graph is None:
            return outer, self.state.checkpoint()
        if self.context._is_outermost() and self.context._roots and id(root) in self.context._roots:
            self.context._release(outer)
            raise errors.SerializationError(
                f"this {type(root).__name__} has been written through this context already, so it would be "
                "only a reference now; use a new SerializationContext for each save"
            )
        # A hook's own call makes a document that is read apart.
        could_cut, self.graph.may_cut = self.graph.may_cut, self.context._is_outermost()
        return outer, self.state.checkpoint(), could_cut

    def end_writing(self, begun: tuple[Any, ...], root: Any, is_written: bool) -> int:
        """Notes the root, or undoes a failure."""
        if self.graph is not None:
            self.graph.may_cut = begun[2]
            written = self.graph.written
            is_shared: bool = self.state.has_lent_context or not self.has_own_context
            may_last: bool = is_written and is_shared and self.context._is_outermost()
            # A tuple has no id of its own, but a second copy of it would hold only references.
            if may_last and (written.number_of(root) or (type(root) is tuple and written.count)):
                self.context._roots[id(root)] = root
        return self._release(begun, is_written)

    def _release(self, begun: tuple[Any, ...], is_done: bool) -> int:
        try:
            if not is_done:
                self.state.roll_back(begun[1])
        finally:
            self.context._release(begun[0])
        return 0

    # Whole documents

    def serialize(self, value: object, declared: Any, outlet: Any = None, loans: Any = None) -> Any:
        """With an outlet, iterators send their output on as they go, and this gives the rest.

        With `loans`, it has stand-ins for large buffers.
        """
        codec = self.codec(declared)
        try:
            return self._serialize(codec, value, declared, outlet, loans)
        except errors.StackError:
            if self.graph is None or self.graph.starts_in_parts:
                raise
        # It could be nested, and then could not be read.
        self.graph.starts_in_parts = True
        try:
            return self._serialize(codec, value, declared, outlet, loans)
        finally:
            self.graph.starts_in_parts = False

    def _serialize(self, codec: coding.Codec, value: object, declared: Any, outlet: Any, loans: Any) -> Any:
        stands_alone = self.graph is not None and not self.graph.written.count
        serializer: engine.Engine = self.serializer
        pool = serializer._encoder_pool if self.own_limits is None else serializer._call_encoder_pool
        encoder: encoding.Encoder = pool.take() or self.serializer._make_encoder()
        if self.own_limits is not None:
            encoder.apply_limits(self.limits)
        begun = self.begin_writing(value)
        is_written = False
        try:
            encoder.call = None if self.is_plain else self.state
            try:
                encoder.begin()
                if outlet is not None or loans is not None:
                    call_state.of(encoder).outlet, call_state.of(encoder).loans = outlet, loans
                codec.write(encoder, value)
                data = encoder.finish()
                if outlet is None or not outlet.has_written:
                    self.try_reading(encoder, data, declared, stands_alone)
            except (errors.DepthError, RecursionError) as error:
                raise self.explain_depth(error) from None
            finally:
                encoder.end()
                pool.keep(encoder)
            is_written = True
        finally:
            self.end_writing(begun, value, is_written)
        return data

    def try_reading(self, encoder: encoding.Encoder, data: Any, declared: Any, stands_alone: bool) -> int:
        """Reads a document that has been written, where only that can show whether it reads."""
        is_doubtful = self.graph is not None and self.graph.needs_trial and stands_alone
        if not (encoder.went_deep or is_doubtful):
            return 0
        loans = call_state.of(encoder).loans
        data = data if loans is None else b"".join(loans.pieces(data))
        given: Any = self.context
        hooks = {"on_serialize": given.on_serialize, "on_deserialize": given.on_deserialize}
        context = self.context_class(given.type_mode, limits=given.limits, state=given.state, **hooks)
        apart: Any = Call(self.given, context, self.context_class)
        if not is_doubtful:
            engine.check_depth(apart.deserialize, data, declared)
            return 0
        try:
            apart.deserialize(data, declared)
        except errors.SerializationError as error:
            # A hook may need what it will be given only when the document is really read.
            if isinstance(error, errors.LimitError) or apart.serializer.on_deserialize is None:
                error.reason = f"it would not read back: {error.reason}"
                raise
        return 0

    def deserialize(self, data: object, declared: Any) -> Any:
        """All of the data must belong to the value."""
        codec = self.codec(declared)
        serializer: engine.Engine = self.serializer
        pool = serializer._decoder_pool if self.own_limits is None else serializer._call_decoder_pool
        decoder: decoding.Decoder = pool.take() or self.serializer._make_decoder()
        if self.own_limits is not None:
            decoder.apply_limits(self.limits)
        begun = self.begin_reading()
        is_read = False
        try:
            decoder.call = None if self.is_plain else self.state
            try:
                value = self._read(decoder, codec, data)
            except (errors.DepthError, RecursionError) as error:
                raise self.explain_depth(error) from None
            finally:
                decoder.end()
                pool.keep(decoder)
            is_read = True
        finally:
            self.end_reading(begun, is_read)
        return value

    def _read(self, decoder: decoding.Decoder, codec: coding.Codec, data: Any) -> Any:
        try:
            decoder.begin(data)
            value = codec.read(decoder) if 0 < decoder.size < tokens.Batch.SMALL else codec.read_paused(decoder)
            decoder.read_end_document()
        except errors.ShapeShiftError as error:
            if decoder.size:
                inputs.explain(error, data)
            decoder.locate(error)
            raise
        return value


def _pool_of(serializer: engine.Engine, context: Any) -> pools.Pool:
    return serializer._own_calls if context is None else serializer._given_calls


def _call_for(serializer: Any, context: Any, context_class: Any) -> Call:
    call: Call = _pool_of(serializer, context).take()
    if call is None:
        call = Call.__new__(Call)
        call._set_up(serializer, context, context_class)
    elif context is not None:
        call._take(context)
    return call


def serialize(serializer: Any, context: Any, context_class: Any, value: Any, declared: Any) -> Any:
    """For the engine."""
    call = _call_for(serializer, context, context_class)
    data = call.serialize(value, declared)
    if call._try_clear():
        _pool_of(serializer, context).keep(call)
    return data


def deserialize(serializer: Any, context: Any, context_class: Any, data: Any, declared: Any) -> Any:
    """The same."""
    call = _call_for(serializer, context, context_class)
    value = call.deserialize(data, declared)
    if call._try_clear():
        _pool_of(serializer, context).keep(call)
    return value
