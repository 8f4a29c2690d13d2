"""What a call has taken from iterators, and where its output goes meanwhile."""

from __future__ import annotations

from collections.abc import Callable
from typing import IO, Any

from shapeshift._core import errors, messages
from shapeshift._core.call import call_state, probes
from shapeshift._core.wire import codec as coding, encoder as encoding

END = object()
BATCH_SIZE = 1 << 17
_SCALARS = coding.SCALAR_KINDS
_CHANGED = "this element changed after its iterator gave it, and here it is written later; give a copy"


class Snapshots:
    """Elements that must wait to be written. A generator may change one after giving it, so each is tried at once."""

    def __init__(self, spare: probes.Probes) -> None:
        self.spare = spare
        # Each element, with the codec that tried it and its document.
        self.entries: list[tuple[Any, Any, Any]] = []

    def add(self, encoder: encoding.Encoder, codec: coding.Codec, item: Any) -> int:
        """Before the next element is taken. This also uses up the iterators within this one, in their turn."""
        data = None if _SCALARS.get(type(item), 0) & codec.scalars else self.spare.write(encoder, codec, item)[0]
        # With references on, an object is its identity, and is written once.
        self.entries.append((item, codec if data is not None and call_state.graph_of(encoder) is None else None, data))
        return 0

    def restored(self, encoder: encoding.Encoder) -> list[Any]:
        """The elements as they were. One that has changed is read from its document."""
        items: list[Any] = []
        are_distinct = len({id(entry[0]) for entry in self.entries}) == len(self.entries)
        for item, codec, data in self.entries:
            now = None if codec is None else self.spare.try_write(encoder, codec, item)
            has_changed = now is not None and now != probes.comparable(data)
            # One that is written differently each time, as with a computed clock, shows no change by that.
            if has_changed and not (are_distinct and self.spare.try_write(encoder, codec, item) != now):
                try:
                    item = self.spare.read(encoder, data, codec.read_from, ())
                except (errors.SerializationError, TypeError):
                    item = END
                if item is END or self.spare.try_write(encoder, codec, item) != probes.comparable(data):
                    raise errors.SerializationError(_CHANGED, [len(items)])
            items.append(item)
        return items


class Taken:
    """One iterator. Unless it `keeps` them all, `items` has its elements only for as long as none could change."""

    def __init__(self, iterator: Any, call: call_state.CallState) -> None:
        self.iterator = iterator
        # A graph that proves too deep starts again.
        self.keeps = call.graph is not None
        self.items: list[Any] | None = [] if call.outlet is None else None
        self.snapshots: Snapshots | None = None
        self.is_spent = False
        self.failure: Exception | None = None

    def item_at(self, root: call_state.CallState, index: int) -> Any:
        """Or END."""
        if self.items is not None and index < len(self.items):
            return self.items[index]
        if self.is_spent:
            return END
        # What is known by `id()` may be about an object that the iterator now changes.
        root.forget_values()
        if self.failure is None:
            try:
                item = next(self.iterator, END)
            except Exception as error:
                self.failure = error
        if self.failure is not None:
            messages.raise_from_user_code(self.failure, "the iterator")
        if item is END:
            self.is_spent = True
        elif self.items is not None and (self.keeps or type(item) in _SCALARS):
            self.items.append(item)
        else:
            self.items = None
        return item

    def use_up(self, encoder: encoding.Encoder, element: coding.Codec, spare: probes.Probes) -> int:
        """Takes the rest, for a vector that is written twice or needs its count. A union's next case goes on."""
        snapshots = self.snapshots or Snapshots(spare)
        self.snapshots = snapshots
        self.keeps, self.items = True, self.items or []
        try:
            while (item := self.item_at(call_state.of(encoder).root(), len(snapshots.entries))) is not END:
                encoder.check_count(len(snapshots.entries) + 1)
                snapshots.add(encoder, element, item)
        finally:
            if not self.is_spent:
                errors.note_step(len(snapshots.entries), self.iterator)
        # If they cannot be restored, nothing may write them as they are.
        self.items = None
        self.items, self.snapshots = snapshots.restored(encoder), None
        return 0


def taken_from(call: call_state.CallState, iterator: Any) -> Taken:
    """What a call has had from an iterator so far."""
    root = call.root()
    if root.taken is None:
        root.taken = {}
    taken: Taken | None = root.taken.get(id(iterator))
    if taken is None:
        taken = root.taken[id(iterator)] = Taken(iterator, call)
    elif taken.items is None:
        raise errors.SerializationError("this iterator has been written already, and is used up; pass a list")
    return taken


class Outlet:
    """Where an encoder's output goes before the value is finished. `make_spool` gives a temporary file."""

    def __init__(self, write: Callable[[bytes], object], make_spool: Callable[[], IO[bytes]]) -> None:
        self.write = write
        self.make_spool = make_spool
        self.has_written = False
        # For each open vector whose count comes first: where it starts in the output, and its earlier elements.
        self.starts: list[int] = []
        self.spools: list[Any] = []

    def flush(self, encoder: encoding.Encoder) -> int:
        """Empties the encoder, between two elements."""
        data, end = encoder.take_settled_output(), None
        for level in range(len(self.starts) - 1, -1, -1):
            self.spools[level] = self.spools[level] or self.make_spool()
            self.spools[level].write(data[self.starts[level] : end])
            end, self.starts[level] = self.starts[level], 0
        self.has_written = True
        self.write(data[:end])
        return 0

    def put_spool(self, encoder: encoding.Encoder, spool: Any) -> int:
        """Passes the contents of a spool through the encoder."""
        with spool:
            spool.seek(0)
            while chunk := spool.read(BATCH_SIZE):
                encoder.put_bytes(chunk)
                self.flush(encoder)
        return 0
