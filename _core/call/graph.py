"""The tables that a context keeps, with references on."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import read_table
from shapeshift._core.primitives import identities
from shapeshift._core.wire import codec, reserved
from shapeshift._core.wire import decoder as decoding


class Suspended(Exception):
    """Stops the reading of a definition as soon as it has a blank object."""


class Graph:
    """The objects that one context has written, by `id()`, and read, by their ids on the wire."""

    make_decoder: Callable[[], Any] | None

    def __init__(self) -> None:
        self.written = identities.IdentityTable()
        self.read = read_table.ReadTable()
        # Definitions that were passed over, as their input and offset, and those that were read as a Value.
        self.skipped: dict[int, tuple[bytes, int]] = {}
        self.nodes: dict[int, Any] = {}
        # The objects that have been found to fit a second slot, by `id()` and shape.
        self.checked: dict[Any, Any] = {}
        # What has been taken from iterators, in case the writing starts again.
        self.iterated: dict[int, Any] = {}
        self.allows_cycles = False
        self.make_decoder = None
        # Open objects up to this many entries lie outside a value that is built only from finished parts.
        self.barrier = 0
        self.barrier_name = ""
        self.awaited = 0
        # The definition that was begun last, which is nearly always the one to be given its object.
        self.latest: read_table.Entry | None = None
        self.latest_number = 0
        self.when_whole_calls: list[tuple[Any, ...]] = []
        self.late_calls: list[tuple[Any, ...]] = []
        self.end_calls: list[tuple[Any, ...]] = []
        # How many definitions are open, and how many of those are of instances, not collections.
        self.levels = self.instances = 0
        # How many values are open that can only be made from parts that are all there.
        self.needs_whole = 0
        # Counts of the uses written, of those that lead to a later part, and of such uses that are not the first.
        self.uses = self.partial = self.partial_again = 0
        # Only reading what has been written can show that it reads.
        self.needs_trial = False
        # Writing in parts: whether to, the ids that have been put off, and the one whose turn it is.
        self.may_cut = True
        self.starts_in_parts = False
        self.cuts: list[int] | None = None
        self.resumed = 0
        # Reading in parts: an entry that holds the roots, and the one whose definition is being read.
        self.top: read_table.Entry | None = None
        self.current: read_table.Entry | None = None
        # The blank objects with their ids, how many of them have been filled, and the one whose turn it is.
        self.pending: list[tuple[int, read_table.Entry]] = []
        self.filled = 0
        self.filling: read_table.Entry | None = None
        self.suspending = 0
        self.has_calls = self.reaches_open = False
        # The parts that have not been looked through for definitions, and a decoder for each input by its `id()`.
        self.unindexed: list[tuple[bytes, int]] = []
        self.readers: dict[int, Any] = {}

    def define_early(self, number: int, value: Any) -> None:
        """Gives an open definition its object before that is filled."""
        entry = self.latest if self.latest is not None and self.latest_number == number else self.read.find(number)
        entry.value = value

    def define_blank(self, number: int, value: Any) -> Any:
        """The same, for a codec that goes on with what this gives: the object that was handed out already, if any."""
        entry = self.latest if self.latest is not None and self.latest_number == number else self.read.find(number)
        if entry.is_pending:
            if type(entry.value) is not type(value):
                raise errors.LimitError(f"the definition of the reference {number} does not fit its slot")
            return entry.value
        entry.value = value
        if number == self.suspending:
            raise Suspended
        return value

    def is_in_parts(self) -> bool:
        """Whether a graph in parts is being read."""
        return self.current is not None

    def is_unfinished(self) -> bool:
        """Whether what has just been read may lead to an object that is not filled yet."""
        return self.awaited != 0 if self.current is None else self.current.waits_for is not None

    def wait_for(self, entry: read_table.Entry) -> int:
        """In a graph in parts: notes that the definition that is being read holds an unfinished one."""
        assert self.current is not None
        if self.current.waits_for is None:
            self.current.waits_for = [entry]
        else:
            self.current.waits_for.append(entry)
        return 0

    def when_whole(self, function: Callable[..., object], *arguments: object) -> None:
        """Runs a constructor's code now, or once no object that it could reach is unfinished."""
        if not self.is_unfinished():
            function(*arguments)
        elif self.current is None:
            self.when_whole_calls.append((function, *arguments))
        else:
            self.has_calls = True
            if self.current.calls is None:
                self.current.calls = []
            self.current.calls.append((function, *arguments))

    def at_end(self, function: Callable[..., object], *arguments: object) -> None:
        """Runs a callback when the whole document has been read, after those of the objects within its own."""
        if self.current is None:
            self.end_calls.append((function, *arguments))
        else:
            self.when_whole(self.end_calls.append, (function, *arguments))

    def finish_reading(self) -> None:
        """Runs all that was put off."""
        self.run(self.when_whole_calls)
        self.run(self.late_calls)
        self.run(self.end_calls)

    def run(self, calls: list[tuple[Any, ...]]) -> int:
        """Empties a list of calls."""
        due = calls[:]
        del calls[:]
        for call in due:
            call[0](*call[1:])
        return 0

    def checkpoint(self) -> tuple[Any, ...]:
        """The present state, for `roll_back`."""
        sizes = [self.written.count, self.read.count, len(self.skipped), len(self.nodes)]
        calls = [len(self.when_whole_calls), len(self.late_calls), len(self.end_calls)]
        parts = [len(self.pending), len(self.unindexed), len(self.cuts or ())]
        place = [self.barrier, self.barrier_name, self.levels, self.instances, self.needs_whole, self.current]
        return tuple(sizes + calls + parts + place)

    def roll_back(self, checkpoint: tuple[Any, ...]) -> None:
        """Forgets what a failed attempt added."""
        while self.read.count > checkpoint[1]:
            entry = self.read.pop()
            if entry is not None:
                self.awaited -= entry.is_open and entry.awaited
                entry.is_open, entry.waits_for, entry.calls = False, None, None
        self.written.truncate(checkpoint[0])
        for table, size in ((self.skipped, checkpoint[2]), (self.nodes, checkpoint[3])):
            while len(table) > size:
                table.popitem()
        lists: Any = (
            self.when_whole_calls,
            self.late_calls,
            self.end_calls,
            self.pending,
            self.unindexed,
            self.cuts or [],
        )
        for items, size in zip(lists, checkpoint[4:10], strict=True):
            del items[size:]
        self.filled = min(self.filled, len(self.pending))
        self.barrier, self.barrier_name, self.levels, self.instances, self.needs_whole, self.current = checkpoint[10:]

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
        if earlier is None and (not self.read.place_of(number) or decoder.is_rereading):
            self.skipped[number] = (found.input, start)
        elif earlier is None or earlier[1] != start or earlier[0] is not found.input:
            raise defined_twice(number)

    def enter(self, decoder: decoding.Decoder) -> None:
        """On the way along a path: moves through a use, and the start of its definition, to the value itself."""
        self.try_open_parts(decoder)
        number = decoder.try_read_reference()
        if number:
            self.find_in_parts(number)
            data, start = self.skipped.get(number, (None, 0))
            if data is None or data is not decoder.findings().input:
                raise errors.SerializationError(f"the reference {number} has no definition in this document")
            decoder.visit_position(start)
        decoder.next_token()
        start = decoder.position
        number = decoder.try_begin_definition()
        if number:
            self.note_skipped(decoder, number, start)

    def try_open_parts(self, decoder: decoding.Decoder) -> Any:
        """If a graph in parts is next: notes where each is, moves to the first, and gives a mark after the last."""
        if decoder.next_token() != tokens.Token.START_MAP:
            return None
        before = decoder.mark()
        if not decoder.try_read_start_map() or decoder.try_read_end_map() or decoder.pass_key() != reserved.PARTS:
            decoder.rewind(before)
            return None
        decoder.read_start_vector()
        first = decoder.mark()
        while decoder.next_token() != tokens.Token.END_VECTOR:
            part, start = decoder.mark(), decoder.position
            number = decoder.try_begin_definition()
            if number == 0:
                raise errors.SerializationError("each part of a graph must have an id", [reserved.PARTS])
            self.note_skipped(decoder, number, start)
            self.unindexed.append(self.skipped[number])
            decoder.rewind(part)
            decoder.skip()
        end = decoder.mark()
        decoder.rewind(first)
        if self.current is None:
            self.top = self.current = read_table.new_entry(0, None, None)
        self.add_reader(decoder)
        return end

    def add_reader(self, decoder: decoding.Decoder) -> None:
        """Makes a second decoder on the same input, for going to its parts."""
        data = decoder.findings().input
        if data is not None and id(data) not in self.readers and self.make_decoder is not None:
            reader = self.readers[id(data)] = self.make_decoder()
            reader.begin(data)
            reader.inherit(decoder)
            reader.findings().input = data

    def reader_at(self, data: bytes, start: int) -> tuple[Any, Any]:
        """A decoder on a definition in some input, and the mark to rewind it to afterwards."""
        reader = self.readers[id(data)]
        before = reader.mark()
        reader.find_stack()
        reader.visit_position(start)
        return reader, before

    def find_in_parts(self, number: int) -> None:
        """A class that has changed may pass over a part, and yet need an object that is defined within it."""
        while number not in self.skipped and self.unindexed:
            reader, before = self.reader_at(*self.unindexed.pop())
            reader.is_rereading = True
            try:
                self.skip(reader)
            finally:
                reader.is_rereading = False
                reader.rewind(before)

    def meet_definition(self, decoder: decoding.Decoder, number: int, start: int) -> None:
        """Checks a definition that is about to be read. Going back for one can read others before their turn."""
        if self.read.place_of(number) or number in self.skipped or decoder.is_rereading:
            self.note_skipped(decoder, number, start)

    def read_skipped(self, decoder: decoding.Decoder, number: int, slot: codec.Codec) -> Any:
        """Goes back for a definition that was skipped, now that a slot gives it a type."""
        self.find_in_parts(number)
        if number not in self.skipped or self.make_decoder is None:
            raise errors.SerializationError(f"the reference {number} has no definition before it")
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
            decoder.lenient_refusals += other.lenient_refusals


def defined_twice(number: int) -> errors.SerializationError:
    """One id has two definitions."""
    return errors.SerializationError(
        f"the id {number} is defined twice; documents that were written apart must each be read with its own context"
    )
