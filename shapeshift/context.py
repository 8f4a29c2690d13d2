"""Settings and state for one call, or for a batch of calls that share their references."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Protocol

from shapeshift._core.call.contexts import Context, started
from shapeshift._core.call.graph import Graph
from shapeshift._core.settings import Limits
from shapeshift._option_values import References, TypeMode

if TYPE_CHECKING:
    from shapeshift._core.value import Value

    class RunningSerializer(Protocol):
        """The `Serializer` of a call, which is above this module."""

        def serialize(self, value: Any, type: Any = ..., *, context: Any = None) -> bytes: ...
        def deserialize(self, data: Any, type: Any = ..., *, context: Any = None) -> Any: ...
        def _variant(self, **changes: Any) -> RunningSerializer: ...


class SerializationContext(Context):
    """Overrides a serializer's settings, carries `state` to converters and hooks, and keeps the reference tables.

    A setting that is None is the serializer's. One thread at a time may use a context.
    """

    __module__ = "shapeshift"
    type_mode: TypeMode | None
    on_serialize: Callable[[Any, SerializationContext], Any] | None
    on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None
    limits: Limits | None

    def __init__(
        self,
        type_mode: TypeMode | None = None,
        *,
        on_serialize: Callable[[Any, SerializationContext], Any] | None = None,
        on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None = None,
        limits: Limits | None = None,
        state: Any = None,
    ) -> None:
        started(self)
        self.type_mode = type_mode
        self.on_serialize = on_serialize
        self.on_deserialize = on_deserialize
        self.limits = limits
        if state is not None:
            self.state = state
        if type_mode is not None or limits is not None or on_serialize is not None or on_deserialize is not None:
            self._check_settings()

    def _check_settings(self) -> None:
        for name, cls in (("type_mode", TypeMode), ("limits", Limits)):
            if not isinstance(getattr(self, name), cls | None):
                raise TypeError(f"{name} must be a {cls.__name__} or None, not {type(getattr(self, name)).__name__}")
        if not all(hook is None or callable(hook) for hook in (self.on_serialize, self.on_deserialize)):
            raise TypeError("on_serialize and on_deserialize must be functions")

    @property
    def serializer(self) -> Any:
        """The `Serializer` whose call is running."""
        if self._serializer is None:
            raise RuntimeError("this context is not in a call")
        return self._serializer

    @property
    def written_ids(self) -> Mapping[int, int]:
        """The id on the wire of each object written so far, by its `id()`."""
        return _WrittenIds(self._tables())

    @property
    def read_objects(self) -> Mapping[int, Any]:
        """Each object read so far, by its id on the wire."""
        return _ReadObjects(self._tables())

    @property
    def next_id(self) -> int:
        """The id that the next new object will be written with."""
        return self._tables().written.count + 1

    def read(self, data: Value, type: Any = Any) -> Any:
        """For hooks: a node of the document, or any other `Value`, as a declared type."""
        if self._hooked_decoders:
            found = self._hooked_decoders[-1](data, type)
            if found is not NotImplemented:
                return found
        serializer: RunningSerializer = self.serializer
        plain = serializer._variant(references=References.OFF, on_serialize=None)
        return serializer.deserialize(plain.serialize(data, data.__class__), type, context=self)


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
        entry = self._entries.find(number) if type(number) is int and number.bit_length() < 64 else None
        if entry is None:
            raise KeyError(number)
        return entry.value

    def __iter__(self) -> Iterator[int]:
        return iter(self._entries.ids())

    def __len__(self) -> int:
        return self._entries.count
