"""Chooses the writer for a sequence or for documents, for any driver."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from typing import Any

from shapeshift._context_call import ContextCall
from shapeshift._core.call.iterators import Snapshots
from shapeshift._core.errors import SerializationError, UnmappableValueError
from shapeshift._core.record_writing import DocumentWriter, SequenceWriter
from shapeshift._core.wire.encoder import Encoder
from shapeshift._format_base import Format

# Until its header is filled in, an unfinished vector reads as truncated rather than as whole.
_UNFINISHED_COUNT = 2**32 - 1


class Batches(Iterable[Any]):
    """Values that know a quicker way to a writer than being made one by one."""

    @abstractmethod
    def add_to(self, writer: DocumentWriter, write: Callable[[bytes], object]) -> None:
        """`writer.add_all`."""


class HeldSequenceWriter(DocumentWriter):
    """For a format that can only write a value whole."""

    call: ContextCall

    def __init__(self, call: ContextCall, encoder: Encoder, declared: Any) -> None:
        super().__init__(call, encoder, declared, b"")
        # The elements' own iterators are used up as they come, and the call remembers what they gave.
        call.is_plain, encoder.call = False, call.state
        self.declared = list[declared]
        self.in_list = call.codec(self.declared)
        self.at_hand: Iterable[Any] = ()
        self.held = Snapshots(call.serializer._probes())
        encoder.begin()

    def encode(self, value: object) -> bytes:
        try:
            with self.call.writing():
                self.held.add(self.encoder, self.in_list, [value])
        except (SerializationError, UnmappableValueError) as error:
            error.steps_outward[-1:] = [self.written]
            raise
        self.written += 1
        return b""

    def finish(self) -> bytes:
        with self.call.writing():
            values = [*self.at_hand, *(value for (value,) in self.held.restored(self.encoder))]
        return self.call.serialize(values, self.declared)  # type: ignore[no-any-return]

    def add_all(self, values: Iterable[Any], write: Callable[[bytes], object]) -> int:
        if type(values) is not list and type(values) is not tuple:
            return super().add_all(values, write)
        self.at_hand, self.written = values, len(values)
        return 0


def needs_count(serializer: Format) -> bool:
    """Whether a streamed vector starts with its count."""
    return serializer.streams_within_values and serializer.vector_header(0) is not None


def check_values(values: object) -> None:
    """Refuses what can be iterated, but does not give its contents that way."""
    cls = type(values)
    if any(base.__name__ == "DataFrame" for base in cls.__mro__):
        gives, remedy = "columns", "a table that has __arrow_c_stream__, or its rows"
    elif isinstance(values, Mapping):
        gives, remedy = "keys", "its .items(), .values() or .keys(), or [mapping] to write it as one value"
    elif isinstance(values, str):
        gives, remedy = "characters", "[text] to write it as one value"
    elif isinstance(values, (bytes, bytearray)) or (isinstance(values, memoryview) and values.format == "B"):
        gives, remedy = "bytes as numbers", "[data] to write it as one value"
    else:
        return
    raise TypeError(f"iterating over a {cls.__name__} gives only its {gives}; pass {remedy}")


def known_count(values: object, count: int | None) -> int | None:
    """The number of values, if it can be had without consuming them."""
    if count is not None and (type(count) is not int or count < 0):
        raise ValueError(f"count must be a number of elements, not {count!r}")
    return len(values) if count is None and isinstance(values, Sized) else count


def uncounted(serializer: Format) -> SerializationError:
    """A vector's count is needed and cannot be had."""
    return SerializationError(
        f"{serializer.format_name} writes a vector's count first: pass values that have a len(), or count=, or a "
        "file that can seek back; or use write_documents, which needs no count"
    )


@contextmanager
def sequence_writer(serializer: Format, declared: Any, count: int | None, context: Any) -> Iterator[DocumentWriter]:
    """A writer for one vector."""
    call = ContextCall(serializer, context)
    with call.encoder() as encoder:
        if serializer.streams_within_values:
            yield SequenceWriter(call, encoder, declared, count, serializer.vector_header(_UNFINISHED_COUNT))
        else:
            yield HeldSequenceWriter(call, encoder, declared)


@contextmanager
def document_writer(serializer: Format, declared: Any, context: Any) -> Iterator[DocumentWriter]:
    """A writer for any number of documents."""
    if serializer.document_separator is None:
        raise SerializationError(f"a {serializer.format_name} file holds one document; use write_sequence")
    call = ContextCall(serializer.for_documents(), context)
    with call.encoder() as encoder:
        yield DocumentWriter(call, encoder, declared, serializer.document_separator, serializer.document_start)
