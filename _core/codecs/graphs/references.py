"""Shared references and cycles."""

from __future__ import annotations

import collections
from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.call import call_state, deep_graphs, definitions, graph as graphs
from shapeshift._core.codecs import adapters
from shapeshift._core.codecs.graphs.sharing import Sharing
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding

_UNMADE = object()
_DEQUE = collections.deque


class _TooManyLevelsError(errors.DepthError):
    """The outermost object starts again, in parts."""


def _cycle_unbuildable(what: str) -> errors.SerializationError:
    return errors.LimitError(
        f"this cycle could not be rebuilt: it passes through {what}, which needs its contents finished first; "
        "let it pass through a list, a dataclass's field or an attribute that is assigned after construction, "
        "or pass whole_state=True"
    )


class ReferenceCodec(adapters.WrapperCodec):
    """A slot whose values may be shared. `sharing` says which classes have identity, and what fits the slot."""

    def __init__(self, inner: codec.Codec, shape: Any, sharing: Sharing) -> None:
        super().__init__(inner)
        self.shape, self.parts = shape, None
        self.sharing = sharing
        self.tracked: dict[type, bool] = {}
        # An object fits with no closer look if this is `Any`, or it is an instance of this class.
        self.takes_any = False
        self.takes_class: type | None = None
        # What is written under `Any` reads back as what it was.
        self.keeps_types = False
        # A value here may be put off to a later part; and the format needs the number of parts before them.
        self.cuts = self.counts_first = False
        # Its values are those of `Value`.
        self.holds_nodes = False

    def read(self, decoder: decoding.Decoder) -> Any:
        call = decoder.call
        graph, call.defining = call.graph, 0
        decoder.next_token()
        start = decoder.position
        number = decoder.try_begin_definition()
        if number == 0:
            number = decoder.try_read_reference()
            if number:
                return self._resolve(decoder, graph, number)
            end = definitions.try_open_parts(decoder) if self.cuts and graph.levels == 0 else None
            return self.inner.read(decoder) if end is None else deep_graphs.read(decoder, graph, self, end)
        if graph.skipped:
            definitions.meet(decoder, number, start)
        entry = graph.read.find(number)
        if entry is None:
            entry = graph.read.add(number, _UNMADE, self)
        elif entry is graph.filling:
            entry.is_open, graph.filling = True, None
        else:
            definitions.meet(decoder, number, start)
            # A reference has fetched it already.
            decoder.skip()
            decoder.end_definition()
            return self._resolve(decoder, graph, number)
        graph.latest, graph.latest_number = entry, number
        call.defining = number
        outer = graph.current
        if outer is not None:
            graph.current = entry
        graph.levels += 1
        entry.value = self.inner.read(decoder)
        graph.levels -= 1
        call.defining = 0
        decoder.end_definition()
        entry.is_open = False
        if outer is not None:
            graph.current = outer
            if entry.waits_for is not None and not entry.is_pending:
                graph.wait_for(entry)
            entry.is_pending = False
            return entry.value
        graph.read.finish(entry)
        if entry.awaited:
            graph.awaited -= 1
            if graph.awaited == 0 and graph.when_whole_calls:
                graph.run(graph.when_whole_calls)
        return entry.value

    def _resolve(self, decoder: decoding.Decoder, graph: graphs.Graph, number: int) -> Any:
        entry = graph.read.find(number)
        graph.uses += 1
        if entry is None:
            if graph.current is None:
                return definitions.read_skipped(decoder, number, self)
            return deep_graphs.fetch(decoder, graph, number, self)
        if entry.is_open:
            if not graph.allows_cycles:
                raise deep_graphs.cycle_refused()
            if entry.value is _UNMADE or entry.number <= graph.barrier:
                raise _cycle_unbuildable(graph.barrier_name or self.label)
            if not entry.awaited and graph.current is None:
                entry.awaited = True
                graph.awaited += 1
        if graph.current is not None and (entry.is_open or entry.is_pending or entry.waits_for is not None):
            graph.wait_for(entry)
            if graph.needs_whole:
                deep_graphs.settle(graph, len(graph.current.waits_for or ()) - 1)
        if entry.slot is not self and not self.takes_any and not self._is_of_class(entry.value):
            self.sharing.check(entry.value, self.shape, graph.checked, not graph.is_unfinished())
            if graph.is_unfinished():
                graph.when_whole(self.sharing.check, entry.value, self.shape, graph.checked, True)
        return entry.value

    def _is_of_class(self, value: Any) -> bool:
        return type(value) is self.takes_class or self.takes_class in type(value).__mro__

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        tracked = self.tracked.get(type(value))
        if tracked is None:
            tracked = self.sharing.types.has_identity(self.tracked, type(value))
        if not tracked:
            return self.inner.write(encoder, value)
        call = encoder.call
        graph = call.graph
        number = graph.written.number_of(value)
        if call.sketch is not None:
            return encoder.write_reference(number) if number else call.sketch.write(encoder, self.inner, value)
        if number and number != graph.resumed:
            return self._write_use(encoder, graph, value, number)
        may_cut = self.cuts and graph.may_cut and not graph.needs_whole
        if may_cut and graph.cuts is None and graph.levels == 0:
            return self._write_outermost(encoder, graph, value)
        graph.resumed = 0
        number = number or graph.written.add(value, self)
        is_instance = not isinstance(value, (list, dict, set)) and type(value) is not _DEQUE
        is_instance = is_instance and not (self.holds_nodes and value.kind == "vector")
        if may_cut and graph.cuts is not None and graph.levels >= tokens.Parts.EACH:
            graph.cuts.append(number)
            graph.written.set_status(number, tokens.Written.WHOLE | tokens.Written.PARTIAL)
            graph.uses, graph.partial = graph.uses + 1, graph.partial + 1
            return encoder.write_reference(number)
        graph.levels, graph.instances = graph.levels + 1, graph.instances + is_instance
        # The outermost object has counted one level more.
        if may_cut and (
            graph.instances > tokens.Parts.NESTED or graph.levels - graph.instances > tokens.Parts.NESTED + 1
        ):
            raise _TooManyLevelsError("the graph has too many levels to nest")
        graph.written.set_status(number, tokens.Written.OPEN)
        conversions, partial = encoder.conversions, graph.partial
        begun = encoder.begin_definition(number)
        self.inner.write(encoder, value)
        graph.levels, graph.instances = graph.levels - 1, graph.instances - is_instance
        status = tokens.Written.CONVERTED if encoder.conversions != conversions else tokens.Written.WHOLE
        graph.written.set_status(number, status | tokens.Written.PARTIAL if graph.partial != partial else status)
        return encoder.end_definition(begun)

    def _write_outermost(self, encoder: encoding.Encoder, graph: graphs.Graph, value: Any) -> int:
        """Nests a graph if it can. The parts then depend on nothing but the graph, so both modes make the same."""
        if not graph.starts_in_parts:
            start = call_state.checkpoint(encoder)
            graph.levels += 1
            try:
                self.write(encoder, value)
                graph.levels -= 1
                return 0
            except (errors.DepthError, RecursionError):
                call_state.roll_back(encoder, start)
                call_state.of(encoder).root().forget_values()
                encoder.went_deep = False
        return deep_graphs.write(encoder, graph, self, value, self.counts_first)

    def _write_use(self, encoder: encoding.Encoder, graph: graphs.Graph, value: Any, number: int) -> int:
        status = graph.written.status(number)
        graph.uses += 1
        if graph.unplaced and id(value) in graph.unplaced:
            raise messages.unsortable()
        if status == tokens.Written.OPEN and not graph.allows_cycles:
            raise deep_graphs.cycle_refused()
        if status == tokens.Written.OPEN and number <= graph.barrier:
            raise _cycle_unbuildable(graph.barrier_name)
        if status == tokens.Written.OPEN and graph.unmade and id(value) in graph.unmade:
            raise errors.LimitError(
                f"this {type(value).__name__} is made from something that holds it, so it could not be rebuilt"
            )
        if status & tokens.Written.PARTIAL:
            graph.partial, graph.partial_again = graph.partial + 1, graph.partial_again + 1
            # This may close a cycle that passes through several parts.
            graph.needs_trial = graph.needs_trial or not graph.allows_cycles
        converted: bool = status & tokens.Written.CONVERTED != 0
        first: ReferenceCodec = graph.written.slots[number - 1]
        is_sure = first is self or self.takes_any
        if not (is_sure or ((first.keeps_types or first.takes_class is self.takes_class) and self._is_of_class(value))):
            self.sharing.check_shared(value, first.shape, self.shape, graph.checked, converted, first.keeps_types)
        encoder.conversions += converted
        return encoder.write_reference(number)


class RigidCodec(adapters.WrapperCodec):
    """A value that is built from finished parts, so that no cycle can pass through it."""

    def __init__(self, inner: codec.Codec, what: str) -> None:
        super().__init__(inner)
        self.what = what

    def read(self, decoder: decoding.Decoder) -> Any:
        call_state.define_nothing(decoder)
        graph = call_state.graph_of(decoder)
        barrier, name = graph.barrier, graph.barrier_name
        graph.barrier, graph.barrier_name = graph.read.count, self.what
        value = self.inner.read(decoder)
        graph.barrier, graph.barrier_name = barrier, name
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        graph = call_state.graph_of(encoder)
        barrier, name, partial_again = graph.barrier, graph.barrier_name, graph.partial_again
        graph.barrier, graph.barrier_name = graph.written.count, self.what
        self.inner.write(encoder, value)
        graph.barrier, graph.barrier_name = barrier, name
        graph.needs_trial = graph.needs_trial or graph.partial_again != partial_again
        return 0


class WholeCodec(adapters.WrapperCodec):
    """A value whose contents are looked at as soon as they are read, so that none can wait for a later part."""

    def read(self, decoder: decoding.Decoder) -> Any:
        graph = call_state.graph_of(decoder)
        graph.suspending = 0
        graph.needs_whole += 1
        value = self.inner.read(decoder)
        graph.needs_whole -= 1
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        graph = call_state.graph_of(encoder)
        partial = graph.partial
        graph.needs_whole += 1
        self.inner.write(encoder, value)
        graph.needs_whole -= 1
        graph.needs_trial = graph.needs_trial or graph.partial != partial
        return 0
