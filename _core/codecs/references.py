"""Shared references and cycles: the tables that a context keeps, and the codecs that use them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.codecs.sharing import Sharing
from shapeshift._core.primitives import identities
from shapeshift._core.wire import codec
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding

_UNMADE = object()


class Entry:
    """One object that was read with an id. It is open from the start of its definition to the end."""

    # Its place in its table, from 1.
    number: int
    value: Any
    slot: Any
    is_open: bool
    # Something was given this object while it was open.
    awaited: bool


def _new_entry(number: int, value: Any, slot: Any) -> Entry:
    # Compiled, this allocates directly, where calling the class would box each argument.
    entry = Entry.__new__(Entry)
    entry.number = number
    entry.value = value
    entry.slot = slot
    entry.is_open = True
    entry.awaited = False
    return entry


class Graph:
    """The objects that one context has written, by `id()`, and read, by their ids on the wire."""

    make_decoder: Callable[[], Any] | None

    def __init__(self) -> None:
        self.written = identities.IdentityTable()
        self.read: dict[int, Entry] = {}
        # Definitions that were passed over, as their input and offset, and those that were read as a Value.
        self.skipped: dict[int, tuple[bytes, int]] = {}
        self.nodes: dict[int, Any] = {}
        # The objects that have been found to fit a second slot, by `id()` and shape.
        self.checked: dict[Any, Any] = {}
        self.allows_cycles = False
        self.make_decoder = None
        # Open objects up to this many entries lie outside a value that is built only from finished parts.
        self.barrier = 0
        self.barrier_name = ""
        self.awaited = 0
        # The definition that was begun last, which is nearly always the one to be given its object.
        self.latest: Entry | None = None
        self.latest_number = 0
        self.when_whole_calls: list[tuple[Any, ...]] = []
        self.end_calls: list[tuple[Any, ...]] = []

    def define_early(self, number: int, value: Any) -> None:
        """Gives an open definition its object before that is filled."""
        entry = self.latest if self.latest is not None and self.latest_number == number else self.read[number]
        entry.value = value

    def when_whole(self, function: Callable[..., object], *arguments: object) -> None:
        """Runs a constructor's code now, or once no object that it could reach is unfinished."""
        if self.awaited:
            self.when_whole_calls.append((function, *arguments))
        else:
            function(*arguments)

    def at_end(self, function: Callable[..., object], *arguments: object) -> None:
        """Runs a callback when the whole document has been read."""
        self.end_calls.append((function, *arguments))

    def finish_reading(self) -> None:
        """Runs all that was put off."""
        self._run(self.when_whole_calls)
        self._run(self.end_calls)

    def _run(self, calls: list[tuple[Any, ...]]) -> int:
        due = calls[:]
        del calls[:]
        for call in due:
            call[0](*call[1:])
        return 0

    def checkpoint(self) -> tuple[Any, ...]:
        """The present state, for `roll_back`."""
        sizes = [self.written.count, len(self.read), len(self.skipped), len(self.nodes)]
        return (*sizes, len(self.when_whole_calls), len(self.end_calls), self.barrier, self.barrier_name)

    def roll_back(self, checkpoint: tuple[Any, ...]) -> None:
        """Forgets what a failed attempt added."""
        while len(self.read) > checkpoint[1]:
            entry = self.read.popitem()[1]
            self.awaited -= entry.is_open and entry.awaited
        self.written.truncate(checkpoint[0])
        for table, size in ((self.skipped, checkpoint[2]), (self.nodes, checkpoint[3])):
            while len(table) > size:
                table.popitem()
        del self.when_whole_calls[checkpoint[4] :], self.end_calls[checkpoint[5] :]
        self.barrier, self.barrier_name = checkpoint[6:]

    def skip(self, decoder: decoding.Decoder) -> None:
        """Skips a value, noting where each definition in it starts."""
        decoder.check_stack()
        decoder.next_token()
        start = decoder.position
        number = decoder.try_begin_definition()
        if number:
            self.note_skipped(decoder, number, start)
        if decoder.try_read_start_map():
            while not decoder.try_read_end_map():
                if decoder.try_begin_native_key():
                    self.skip(decoder)
                else:
                    decoder.read_name()
                self.skip(decoder)
        elif decoder.try_read_start_vector():
            while not decoder.try_read_end_vector():
                self.skip(decoder)
        else:
            decoder.skip()
        if number:
            decoder.end_definition()

    def note_skipped(self, decoder: decoding.Decoder, number: int, start: int) -> None:
        """Keeps a definition that nothing has read, in case something refers to it."""
        found = decoder.findings()
        if found.input is None:
            found.input = decoder.slice(0, decoder.size)
        earlier = self.skipped.get(number)
        if earlier is None and (number not in self.read or decoder.is_rereading):
            self.skipped[number] = (found.input, start)
        elif earlier is None or earlier[1] != start or earlier[0] is not found.input:
            raise defined_twice(number)

    def enter(self, decoder: decoding.Decoder) -> None:
        """On the way along a path: moves through a use, and the start of its definition, to the value itself."""
        decoder.resume_collection()
        number = decoder.try_read_reference()
        if number:
            data, start = self.skipped.get(number, (None, 0))
            if data is None or data is not decoder.findings().input:
                raise errors.SerializationError(f"the reference {number} has no definition in this document")
            decoder.visit_position(start)
        decoder.next_token()
        start = decoder.position
        number = decoder.try_begin_definition()
        if number:
            self.note_skipped(decoder, number, start)

    def meet_definition(self, decoder: decoding.Decoder, number: int, start: int) -> None:
        """Checks a definition that is about to be read. Going back for one can read others before their turn."""
        if number in self.read or number in self.skipped or decoder.is_rereading:
            self.note_skipped(decoder, number, start)

    def read_skipped(self, decoder: decoding.Decoder, number: int, slot: codec.Codec) -> Any:
        """Goes back for a definition that was skipped, now that a slot gives it a type."""
        if number not in self.skipped or self.make_decoder is None:
            raise errors.SerializationError(f"the reference {number} has no definition before it")
        decoder.resume_collection()
        data, start = self.skipped[number]
        other = self.make_decoder()
        other.begin(data)
        other.inherit(decoder)
        other.findings().input = data
        other.is_rereading = True
        other.move_to(start)
        other.strict = decoder.strict
        try:
            return slot.read(other)
        finally:
            decoder.spellings_declined += other.spellings_declined


def defined_twice(number: int) -> errors.SerializationError:
    """One id has two definitions."""
    return errors.SerializationError(
        f"the id {number} is defined twice; documents that were written apart must each be read with its own context"
    )


def _cycle_refused() -> errors.SerializationError:
    return errors.LimitError("the value contains a cycle; pass references=References.ALLOW_CYCLES to keep it")


def _cycle_unbuildable(what: str) -> errors.SerializationError:
    return errors.LimitError(
        f"this cycle could not be rebuilt: it passes through {what}, which needs its contents finished first; "
        "let it pass through a list, a dataclass's field or an attribute that is assigned after construction"
    )


class ReferenceCodec(codec.Codec):
    """A slot whose values may be shared. `sharing` says which classes have identity, and what fits the slot."""

    def __init__(self, inner: codec.Codec, shape: Any, sharing: Sharing) -> None:
        super().__init__(inner.label, 0, inner.scalars)
        self.inner = inner
        self.shape = shape
        self.sharing = sharing
        self.tracked: dict[type, bool] = {}

    def read(self, decoder: decoding.Decoder) -> Any:
        graph = decoder.graph
        decoder.defining = 0
        decoder.next_token()
        start = decoder.position
        number = decoder.try_begin_definition()
        if number == 0:
            number = decoder.try_read_reference()
            return self._resolve(decoder, graph, number) if number else self.inner.read(decoder)
        entry = _new_entry(len(graph.read) + 1, _UNMADE, self)
        if graph.skipped:
            graph.meet_definition(decoder, number, start)
        if graph.read.setdefault(number, entry) is not entry:
            graph.meet_definition(decoder, number, start)
            # A reference has fetched it already.
            decoder.skip()
            decoder.end_definition()
            return self._resolve(decoder, graph, number)
        graph.latest, graph.latest_number = entry, number
        decoder.defining = number
        entry.value = self.inner.read(decoder)
        decoder.defining = 0
        decoder.end_definition()
        entry.is_open = False
        if entry.awaited:
            graph.awaited -= 1
            if graph.awaited == 0 and graph.when_whole_calls:
                decoder.resume_collection()
                graph._run(graph.when_whole_calls)
        return entry.value

    def _resolve(self, decoder: decoding.Decoder, graph: Graph, number: int) -> Any:
        entry = graph.read.get(number)
        if entry is None:
            return graph.read_skipped(decoder, number, self)
        if entry.is_open:
            if not graph.allows_cycles:
                raise _cycle_refused()
            if entry.value is _UNMADE or entry.number <= graph.barrier:
                raise _cycle_unbuildable(graph.barrier_name or self.label)
            if not entry.awaited:
                entry.awaited = True
                graph.awaited += 1
        if entry.slot is not self:
            decoder.resume_collection()
            self.sharing.check(entry.value, self.shape, graph.checked, graph.awaited == 0)
            if graph.awaited:
                graph.when_whole(self.sharing.check, entry.value, self.shape, graph.checked, True)
        return entry.value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        tracked = self.tracked.get(type(value))
        if tracked is None:
            tracked = self.sharing.types.has_identity(self.tracked, type(value))
        if not tracked:
            return self.inner.write(encoder, value)
        graph = encoder.graph
        number = graph.written.number_of(value)
        if number:
            return self._write_use(encoder, graph, value, number)
        number = graph.written.add(value, self)
        graph.written.set_status(number, tokens.Written.OPEN)
        conversions = encoder.conversions
        begun = encoder.begin_definition(number)
        self.inner.write(encoder, value)
        converted = encoder.conversions != conversions
        graph.written.set_status(number, tokens.Written.CONVERTED if converted else tokens.Written.WHOLE)
        return encoder.end_definition(begun)

    def _write_use(self, encoder: encoding.Encoder, graph: Graph, value: Any, number: int) -> int:
        status = graph.written.status(number)
        if status == tokens.Written.OPEN and not graph.allows_cycles:
            raise _cycle_refused()
        if status == tokens.Written.OPEN and number <= graph.barrier:
            raise _cycle_unbuildable(graph.barrier_name)
        converted = status == tokens.Written.CONVERTED
        first = graph.written.slots[number - 1]
        if first is not self:
            self.sharing.check_shared(value, first.shape, self.shape, graph.checked, converted)
        encoder.conversions += converted
        return encoder.write_reference(number)


class RigidCodec(codec.Codec):
    """A value that is built from finished parts, so that no cycle can pass through it."""

    def __init__(self, inner: codec.Codec, what: str) -> None:
        super().__init__(inner.label, 0, inner.scalars)
        self.what = what
        self.inner = inner

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.defining = 0
        graph = decoder.graph
        barrier, name = graph.barrier, graph.barrier_name
        graph.barrier, graph.barrier_name = len(graph.read), self.what
        value = self.inner.read(decoder)
        graph.barrier, graph.barrier_name = barrier, name
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        graph = encoder.graph
        barrier, name = graph.barrier, graph.barrier_name
        graph.barrier, graph.barrier_name = graph.written.count, self.what
        self.inner.write(encoder, value)
        graph.barrier, graph.barrier_name = barrier, name
        return 0
