"""With references on, a definition that is passed over is noted, so that a later reference can go back for it."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import call_state, graph as graphs
from shapeshift._core.wire import codec, decoder as decoding, reserved


def skip_unwanted(decoder: decoding.Decoder) -> int:
    """Skips a value for good."""
    if call_state.graph_of(decoder) is None:
        return decoder.skip()
    limits = decoder.lift_length_limits()
    try:
        return decoder.skip_definitions(note_skipped)
    finally:
        decoder.restore_length_limits(limits)


def note_skipped(decoder: decoding.Decoder, number: int, start: int) -> int:
    """Keeps a definition that nothing has read, in case something refers to it."""
    call: call_state.CallState = decoder.call
    if call.input is None:
        call.input = decoder.slice(0, decoder.size)
    earlier = call.graph.skipped.get(number)
    if earlier is None and (not call.graph.read.place_of(number) or call.is_rereading):
        call.graph.skipped[number] = (call.input, start)
    elif earlier is None or earlier[1] != start or earlier[0] is not call.input:
        raise errors.SerializationError(
            f"the id {number} is defined twice; documents that were written apart must each be read "
            "with its own context"
        )
    return 0


def meet(decoder: decoding.Decoder, number: int, start: int) -> int:
    """Checks a definition that is about to be read. Going back for one can read others before their turn."""
    call: call_state.CallState = decoder.call
    if call.graph.read.place_of(number) or number in call.graph.skipped or call.is_rereading:
        note_skipped(decoder, number, start)
    return 0


def enter(decoder: decoding.Decoder) -> int:
    """On the way along a path: moves through a use, and the start of its definition, to the value itself."""
    call = decoder.call
    if call is None or call.graph is None:
        return 0
    if try_open_parts(decoder) is not None:
        call.graph.begin_parts()
    number = decoder.try_read_reference()
    if number:
        data, start = find(call.graph, number) or (None, 0)
        if data is None or data is not call.input:
            raise errors.SerializationError(f"the reference {number} has no definition in this document")
        decoder.visit_position(start)
    decoder.next_token()
    start = decoder.position
    number = decoder.try_begin_definition()
    return note_skipped(decoder, number, start) if number else 0


def try_open_parts(decoder: decoding.Decoder) -> Any:
    """If a graph in parts is next: notes where each is, moves to the first, and gives a mark for `close_parts`."""
    if decoder.next_token() != tokens.Token.START_MAP:
        return None
    before = decoder.mark()
    if not decoder.try_read_start_map() or decoder.try_read_end_map() or decoder.pass_key() != reserved.PARTS:
        decoder.rewind(before)
        return None
    call: call_state.CallState = decoder.call
    decoder.read_start_vector()
    first = decoder.mark()
    while decoder.next_token() != tokens.Token.END_VECTOR:
        part, start = decoder.mark(), decoder.position
        number = decoder.try_begin_definition()
        if number == 0:
            raise errors.SerializationError("each part of a graph must have an id", [reserved.PARTS])
        note_skipped(decoder, number, start)
        call.graph.unindexed.append(call.graph.skipped[number])
        decoder.rewind(part)
        decoder.skip()
    end = decoder.mark()
    decoder.rewind(first)
    if call.input is not None and id(call.input) not in call.graph.readers:
        call.graph.readers[id(call.input)] = _second_decoder(decoder, call.input)
    return end


def close_parts(decoder: decoding.Decoder, end: Any) -> int:
    """Once the first part has been read, moves past the others."""
    decoder.rewind(end)
    decoder.read_end_vector()
    if not decoder.try_read_end_map():
        raise errors.SerializationError("a graph in parts has $values and no other member")
    return 0


def _second_decoder(decoder: decoding.Decoder, data: bytes) -> Any:
    other: decoding.Decoder = call_state.graph_of(decoder).make_decoder()
    other.begin(data)
    other.inherit(decoder)
    call_state.of(other).input = data
    return other


def reader_at(graph: graphs.Graph, data: bytes, start: int) -> tuple[Any, Any]:
    """A decoder on a definition in some input that has parts, and the mark to rewind it to afterwards."""
    reader: decoding.Decoder = graph.readers[id(data)]
    before = reader.mark()
    reader.find_stack()
    reader.visit_position(start)
    return reader, before


def find(graph: graphs.Graph, number: int) -> Any:
    """The input and the position of a definition that was skipped, or None. It may lie within a part."""
    while number not in graph.skipped and graph.unindexed:
        data, start = graph.unindexed.pop()
        reader, before = reader_at(graph, data, start)
        call_state.of(reader).is_rereading = True
        try:
            reader.skip_definitions(note_skipped)
        finally:
            call_state.of(reader).is_rereading = False
            reader.rewind(before)
    return graph.skipped.get(number)


def require(graph: graphs.Graph, number: int) -> Any:
    """The same, for a reference that must have one."""
    found = find(graph, number)
    if found is None:
        raise errors.SerializationError(f"the reference {number} has no definition before it")
    return found


def read_skipped(decoder: decoding.Decoder, number: int, slot: codec.Codec) -> Any:
    """Goes back for a definition that was skipped, now that a slot gives it a type."""
    data, start = require(call_state.graph_of(decoder), number)
    other = _second_decoder(decoder, data)
    call_state.of(other).is_rereading = True
    other.move_to(start)
    other.strict = decoder.strict
    try:
        return slot.read(other)
    finally:
        decoder.lenient_refusals += other.lenient_refusals


def is_vector_next(decoder: decoding.Decoder) -> bool:
    """With references on, it may have an id around it."""
    if decoder.call is None or call_state.graph_of(decoder) is None:
        return decoder.next_token() == tokens.Token.START_VECTOR
    start = call_state.checkpoint(decoder)
    try:
        enter(decoder)
        return decoder.next_token() == tokens.Token.START_VECTOR
    except errors.ShapeShiftError:
        return False
    finally:
        call_state.roll_back(decoder, start)
