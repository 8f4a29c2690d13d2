"""All that one call remembers. It is made when a codec first needs it, and its coder's `end` ends it."""

from __future__ import annotations

from shapeshift._core import errors, user_code
from shapeshift._core.wire import decoder as decoding, hashing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.call import graph as graphs

_START: tuple[Any, ...] = (0, 0, None)


class CallState:
    """Each further coder that takes part in the call, such as a probe, has a branch, which leads to the `trunk`."""

    def __init__(self, context: Any, graph: graphs.Graph | None) -> None:
        self._start(context, graph)

    def _start(self, context: Any, graph: graphs.Graph | None) -> int:
        self.trunk: CallState | None = None
        self.context = context
        # The program's code has been given the context, and may have kept it.
        self.has_lent_context = False
        # With references on, the context's tables. They outlive the call if the context does.
        self.graph: Any = graph
        # The id of the definition that is about to be read, or 0.
        self.defining = 0
        # Reading only to see which case a union's bytes give, or going back for a definition that was skipped.
        self.is_probing = self.is_rereading = False
        # With errors="all": the faults in the open container, and whether a failure would be looked into again.
        self.faults: Any = None
        self.is_first_look = False
        # The place of the value that is being read as a vector of only itself.
        self.lone_at: Any = None
        self.forget_input()
        # Writing keys only to see how they read back, or values only to sort them.
        self.rehearses_keys = False
        self.sketch: Any = None
        # Where the output may go before the value is finished.
        self.outlet: Any = None
        # What takes a large buffer on its way to a file, in place of the encoder.
        self.loans: Any = None
        # The trunk's alone. By `id()`: each value's case in a union, each set's order, and what each iterator gave.
        self.decisions: dict[Any, Any] | None = None
        self.orders: dict[Any, Any] | None = None
        self.taken: dict[int, Any] | None = None
        # With a fallback: the `id()` of each value under `Any` that is being written.
        self.open_values: Any = None
        # With references off: the classes and functions that the document has named.
        self.named: Any = None
        # The open instances that have `__after_serialize__`, each with whether `__before_serialize__` has run.
        self.owed: list[tuple[Any, bool]] | None = None
        return 0

    def forget_input(self) -> int:
        """Drops what is known by its place in the input, which is about to change."""
        # How each union fared, and the node that each hook was offered.
        self.outcomes: dict[Any, Any] | None = None
        self.nodes: dict[Any, Any] | None = None
        # With references on: the containers that are within keys, by `id()`, and the input, to go back to.
        self.key_parts: dict[int, Any] | None = None
        self.input: bytes | None = None
        return 0

    def forget_values(self) -> int:
        """Drops what is known by `id()`. A union that is open goes on noting its decisions."""
        self.orders = None
        if self.decisions:
            self.decisions.clear()
        return 0

    def is_blank(self) -> bool:
        """Whether it holds nothing but its context and its graph, as a new trunk does."""
        flags = self.is_probing or self.is_rereading or self.is_first_look or self.rehearses_keys
        return (
            not (flags or self.has_lent_context or self.defining)
            and self.faults is self.lone_at is self.sketch is self.outlet is self.loans is self.open_values is None
            and self.outcomes is self.nodes is self.key_parts is self.decisions is self.orders is self.taken is None
            and self.input is None
            and self.named is self.owed is None
        )

    def lend_context(self) -> Any:
        """The context, for a converter or a hook."""
        self.root().has_lent_context = True
        return self.context

    def root(self) -> CallState:
        """The trunk, which may be this."""
        return self if self.trunk is None else self.trunk

    def branch(self) -> CallState:
        """The state for one more coder."""
        made = new_state(self.context, self.graph)
        made.trunk, made.rehearses_keys, made.sketch = self.root(), self.rehearses_keys, self.sketch
        return made

    def checkpoint(self) -> tuple[Any, ...]:
        """The present state, for `roll_back`."""
        if self.graph is None and self.trunk is None and not (self.defining or self.owed):
            return _START
        return self.defining, self.count_owed(), None if self.graph is None else self.graph.checkpoint()

    def roll_back(self, checkpoint: tuple[Any, ...] | None) -> int:
        """Forgets what a failed attempt added, and ends the callbacks that it began. None is the start of the call."""
        self.defining, count, tables = checkpoint or _START
        if tables is not None:
            self.graph.roll_back(tables)
        return self.pay(count, False) if self.count_owed() > count else 0

    def end(self) -> int:
        """On every way out of a call."""
        if self.is_blank():
            return 0
        self.forget_input()
        self.decisions = self.orders = self.named = None
        return self.pay(0, False) if self.owed else 0

    def count_owed(self) -> int:
        """For `pay`."""
        return len(self.root().owed or ())

    def is_owed(self, instance: Any) -> bool:
        """Whether an instance is between its two callbacks."""
        for other, _ in self.root().owed or ():  # noqa: SIM110
            if other is instance:
                return True
        return False

    def owe(self, instance: Any, is_paired: bool) -> int:
        """Notes an instance whose `__after_serialize__` is due. If it `is_paired`, that runs even after a failure."""
        root = self.root()
        root.owed = root.owed or []
        root.owed.append((instance, is_paired))
        return 0

    def pay(self, count: int, is_written: bool) -> int:
        """Runs all but the first `count` of those callbacks, the innermost first. One that raises stops no other."""
        owed: Any = self.root().owed
        failure = None
        while len(owed or ()) > count:
            instance, is_paired = owed.pop()
            try:
                if is_paired or (is_written and instance is not None):
                    user_code.call_method(instance, "__after_serialize__")
            except errors.SerializationError as error:
                failure = failure or error
            except RecursionError:
                # It runs once the stack has unwound.
                owed.append((instance, is_paired))
                raise
        if failure is not None:
            raise failure
        return 0


def new_state(context: Any, graph: graphs.Graph | None) -> CallState:
    """Compiled, this allocates directly, where calling the class would box its arguments."""
    made: CallState = CallState.__new__(CallState)
    made._start(context, graph)
    return made


def of(coder: Any) -> Any:
    """The state of a coder's call."""
    if coder.call is None:
        coder.call = new_state(None, None)
    return coder.call


def graph_of(coder: Any) -> Any:
    """Its tables, or None if references are off."""
    call: CallState = coder.call
    return None if call is None else call.graph


def checkpoint(coder: Any) -> tuple[Any, ...]:
    """Before an attempt: the place of a decoder or an encoder, with all that its call remembers."""
    call = coder.call
    state = None if call is None else call.checkpoint()
    if isinstance(coder, decoding.Decoder):
        decoder = coder
        return decoder.mark(), state
    writer = coder
    return writer.mark(), state


def roll_back(coder: Any, checkpoint: tuple[Any, ...]) -> int:
    """Takes back an attempt that has failed."""
    if isinstance(coder, decoding.Decoder):
        decoder = coder
        decoder.rewind(checkpoint[0])
    else:
        writer = coder
        writer.rewind(checkpoint[0])
    call = coder.call
    return 0 if call is None else call.roll_back(checkpoint[1])


def forget_input(decoder: decoding.Decoder) -> int:
    """For when a decoder is given other bytes within one call."""
    call, decoder.ends = decoder.call, None
    return 0 if call is None else call.forget_input()


def is_defining(decoder: decoding.Decoder) -> bool:
    """Whether the value that is next is the definition of a reference."""
    call: CallState = decoder.call
    return call is not None and call.defining != 0


def define(decoder: decoding.Decoder, blank: Any) -> Any:
    """Makes a blank object the target of the reference being defined, if any, so cycles can close. Fill the result."""
    call = decoder.call
    if call is None or call.defining == 0:
        return blank
    number, call.defining = call.defining, 0
    return call.graph.define_blank(number, blank)


def define_nothing(decoder: decoding.Decoder) -> int:
    """For a value that has no blank form. Gives the id of its definition, which nothing within it may now take."""
    call, number = decoder.call, 0
    if call is not None:
        number, call.defining = call.defining, 0
    return number


def as_key(decoder: decoding.Decoder, value: Any) -> Any:
    """Plain data that has been read, perhaps by way of references, in a form that can be hashed."""
    call: CallState = decoder.call
    if call is not None and call.graph is not None:
        if call.key_parts is None:
            call.key_parts = {}
        hashing.claim(value, call.key_parts)
    return hashing.as_key(value)
