"""Settings and state for one call, or for a batch of calls that share their references."""

from __future__ import annotations

from _thread import RLock
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from shapeshift._core import failures, inputs
from shapeshift._core.engine import check_depth
from shapeshift._core.errors import DepthError, SerializationError, ShapeShiftError
from shapeshift._core.graph import Graph
from shapeshift._core.limits import Limits
from shapeshift._core.spare import Spare
from shapeshift.modes import References, TypeMode

if TYPE_CHECKING:
    from shapeshift._core.codec import Codec
    from shapeshift._core.decoder import Decoder
    from shapeshift._core.encoder import Encoder
    from shapeshift._core.value import Value
    from shapeshift.serializer import Serializer


class SerializationContext:
    """Overrides a serializer's settings, carries `state` to converters and hooks, and keeps the reference tables.

    A setting that is None is the serializer's. One thread at a time may use a context.
    """

    __module__ = "shapeshift"

    def __init__(
        self,
        type_mode: TypeMode | None = None,
        *,
        on_serialize: Callable[[Any, SerializationContext], Any] | None = None,
        on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None = None,
        limits: Limits | None = None,
        state: Any = None,
    ) -> None:
        self.type_mode = type_mode
        self.on_serialize = on_serialize
        self.on_deserialize = on_deserialize
        self.limits = limits
        self.state = {} if state is None else state
        self._check_settings()
        self._roots: dict[int, object] = {}
        self._graph = Graph()
        self._lock = RLock()
        self._serializers: list[Serializer] = []
        # The values and the nodes that a hook is looking at, and the decoders that those nodes came from.
        self._hooked: set[object] = set()
        self._hooked_decoders: list[Any] = []

    def _check_settings(self) -> None:
        for name, cls in (("type_mode", TypeMode), ("limits", Limits)):
            if not isinstance(getattr(self, name), cls | None):
                raise TypeError(f"{name} must be a {cls.__name__} or None, not {type(getattr(self, name)).__name__}")
        if not all(hook is None or callable(hook) for hook in (self.on_serialize, self.on_deserialize)):
            raise TypeError("on_serialize and on_deserialize must be functions")

    @property
    def serializer(self) -> Serializer:
        """The serializer whose call is running."""
        if not self._serializers:
            raise RuntimeError("this context is not in a call")
        return self._serializers[-1]

    @property
    def written_ids(self) -> Mapping[int, int]:
        """The id on the wire of each object written so far, by its `id()`."""
        return _WrittenIds(self._graph)

    @property
    def read_objects(self) -> Mapping[int, Any]:
        """Each object read so far, by its id on the wire."""
        return _ReadObjects(self._graph)

    @property
    def next_id(self) -> int:
        """The id that the next new object will be written with."""
        return self._graph.written.count + 1

    def read(self, data: Value, type: Any = Any) -> Any:
        """For hooks: a node of the document, or any other `Value`, as a declared type."""
        if self._hooked_decoders:
            found = self._hooked_decoders[-1](data, type)
            if found is not NotImplemented:
                return found
        serializer = self.serializer
        plain = serializer._variant(references=References.OFF, on_serialize=None)
        return serializer.deserialize(plain.serialize(data, data.__class__), type, context=self)

    @contextmanager
    def _claimed(self, serializer: Serializer) -> Iterator[bool]:
        """Holds the context for one value, and undoes a failure. Says whether the call is the outermost."""
        if not self._lock.acquire(blocking=False):
            raise SerializationError("this SerializationContext is in use by another thread; give each its own")
        checkpoint = self._graph.checkpoint()
        self._serializers.append(serializer)
        try:
            yield len(self._serializers) == 1
        except BaseException:
            self._graph.roll_back(checkpoint)
            raise
        finally:
            self._serializers.pop()
            self._lock.release()


class _WrittenIds(Mapping[int, int]):
    def __init__(self, graph: Graph) -> None:
        self._table = graph.written

    def __getitem__(self, address: int) -> int:
        number = self._table.number_at(address) if type(address) is int and 0 <= address < 2**64 else 0
        if not number:
            raise KeyError(address)
        return number

    def __iter__(self) -> Iterator[int]:
        return map(id, self._table.values)

    def __len__(self) -> int:
        return self._table.count


class _ReadObjects(Mapping[int, Any]):
    def __init__(self, graph: Graph) -> None:
        self._entries = graph.read

    def __getitem__(self, number: int) -> Any:
        return self._entries[number].value

    def __iter__(self) -> Iterator[int]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def _context_hook(*arguments: object) -> Any:
    """Stands for the hook of whichever context a call has, so that one set of codecs serves them all."""
    return NotImplemented


class Call:
    """A serializer and a context together, for one value or for one stream of them."""

    def __init__(self, serializer: Serializer, context: SerializationContext | None) -> None:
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
        # Nothing here needs to be held or undone, so values can go straight to their codecs.
        self.is_plain = context is None and not serializer._has_call_state()

    def start_document(self, coder: Decoder | Encoder) -> None:
        """In a stream of documents, each has its own references unless the caller's context joins them."""
        if self.graph is not None and self.has_own_context:
            coder.graph = self.graph = self.context._graph = Graph()
            self.context._roots.clear()

    def codec(self, declared: Any) -> Codec:
        """The codec of a declared type, under the context's settings."""
        return self.serializer._codec_for(declared)

    @contextmanager
    def decoder(self) -> Iterator[Decoder]:
        """A decoder for this call, with no input yet."""
        with self._borrowed(self.serializer._spare_decoders, self.serializer._make_decoder) as decoder:
            yield decoder

    @contextmanager
    def encoder(self) -> Iterator[Encoder]:
        """An encoder for this call."""
        with self._borrowed(self.serializer._spare_encoders, self.serializer._make_encoder) as encoder:
            yield encoder

    @contextmanager
    def _borrowed(self, spare: Spare, make: Callable[[], Any]) -> Iterator[Any]:
        coder = spare.take_idle() or make()
        coder.apply_limits(self.limits)
        coder.context = self.context
        coder.graph = self.graph
        try:
            yield coder
        except (DepthError, RecursionError) as error:
            raise failures.explain_depth(error, self.graph is not None, self.serializer.preserves_references) from None
        finally:
            coder.end()
            coder.graph = None
            spare.keep_idle(coder)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The reading of one value. Callbacks that wait for a finished graph run at its end."""
        with self.context._claimed(self.given) as outermost:
            if self.graph is not None:
                self.graph.allows_cycles = self.serializer.references is References.ALLOW_CYCLES
                self.graph.make_decoder = self.serializer._make_decoder
            yield
            if self.graph is not None and outermost:
                self.graph.finish_reading()

    @contextmanager
    def writing(self, root: object = None) -> Iterator[None]:
        """The writing of one value, which is `root` if it is a whole document."""
        with self.context._claimed(self.given) as outermost:
            graph = self.graph
            if graph is not None:
                graph.allows_cycles = self.serializer.references is References.ALLOW_CYCLES
                if outermost and id(root) in self.context._roots:
                    raise SerializationError(
                        f"this {type(root).__name__} has been written through this context already, so it would be "
                        "only a reference now; use a new SerializationContext for each save"
                    )
            yield
            # A tuple has no id of its own, but a second copy of it would hold only references.
            if (
                graph is not None
                and outermost
                and (graph.written.number_at(id(root)) or (type(root) is tuple and graph.written.count))
            ):
                self.context._roots[id(root)] = root

    def serialize(self, value: object, declared: Any) -> bytes:
        """One whole document."""
        codec = self.codec(declared)
        with self.writing(value), self.encoder() as encoder:
            encoder.begin()
            codec.write_to(encoder, value)
            data = encoder.finish()
            self.check_depth(encoder, data, declared)
            return data

    def check_depth(self, encoder: Encoder, data: bytes, declared: Any) -> None:
        """Raises if a document that has been written is too deep for this thread's stack to read."""
        if encoder.went_deep:
            settings = {
                name: getattr(self.context, name) for name in ("on_serialize", "on_deserialize", "limits", "state")
            }
            apart = Call(self.given, SerializationContext(self.context.type_mode, **settings))
            check_depth(apart.deserialize, data, declared)

    def deserialize(self, data: object, declared: Any) -> Any:
        """One whole document."""
        codec = self.codec(declared)
        with self.reading(), self.decoder() as decoder:
            try:
                decoder.begin(data)
                value = codec.read_paused(decoder)
                decoder.read_end_document()
            except ShapeShiftError as error:
                inputs.explain(error, data)
                raise
            return value
