"""A graph that is too deep to nest, as `{"$values": [root, part, ...]}`.

Past a few levels, an object is written as a reference, and defined in a part of its own. Reading makes a blank object
for such a reference, fills each in turn, and then runs the code that had to wait, the innermost object's first.
"""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import definitions, graph as graphs
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved


def cycle_refused() -> errors.SerializationError:
    """There is a cycle, and `References.REJECT_CYCLES` is on."""
    return errors.LimitError("the value contains a cycle; pass references=References.ALLOW_CYCLES to keep it")


def write(encoder: encoding.Encoder, graph: graphs.Graph, slot: codec.Codec, root: Any, counts_first: bool) -> int:
    """Writes a value in parts. If a vector starts with its count, the output before it is set aside until the end."""
    encoder.write_start_map(1)
    encoder.write_name(reserved.PARTS)
    before = encoder.take_output() if counts_first else None
    encoder.enter() if counts_first else encoder.write_start_vector(0)
    cuts: list[int] = []
    graph.cuts = cuts
    done: int = 0
    try:
        slot.write(encoder, root)
        while done < len(cuts):
            graph.resumed = cuts[done]
            done += 1
            slot = graph.written.slots[graph.resumed - 1]
            slot.write(encoder, graph.written.values[graph.resumed - 1])
    except (errors.SerializationError, errors.UnmappableValueError) as error:
        error.steps_outward += (done, reserved.PARTS) if done else ()
        raise
    finally:
        graph.cuts, graph.resumed = None, 0
    if before is not None:
        written = encoder.take_output()
        encoder.leave()
        encoder.put_bytes(before)
        encoder.write_start_vector(done + 1)
        encoder.put_bytes(written)
    encoder.write_end_vector()
    return encoder.write_end_map()


def read(decoder: decoding.Decoder, graph: graphs.Graph, slot: codec.Codec, end: Any) -> Any:
    """After `definitions.try_open_parts`: reads the root, and all the parts that it leads to."""
    graph.begin_parts()
    graph.levels += 1
    root = slot.read(decoder)
    graph.levels -= 1
    definitions.close_parts(decoder, end)
    finish(graph)
    return root


def fetch(decoder: decoding.Decoder, graph: graphs.Graph, number: int, slot: codec.Codec) -> Any:
    """The object of a reference whose definition is unread. If it can be made blank, it is filled later."""
    data, start = definitions.require(graph, number)
    if id(data) not in graph.readers:
        return definitions.read_skipped(decoder, number, slot)
    depth, strict = decoder.depth, decoder.strict
    reader, before = definitions.reader_at(graph, data, start)
    outer = (graph.current, graph.levels, reader.strict)
    reader.depth, reader.strict = depth, strict
    graph.suspending = 0 if graph.needs_whole else number
    try:
        return slot.read(reader)
    except graphs.Suspended:
        entry = graph.read.find(number)
        entry.is_open, entry.is_pending = False, True
        graph.current, graph.levels = outer[:2]
        graph.pending.append((number, entry))
        graph.wait_for(entry)
        return entry.value
    finally:
        graph.suspending, reader.strict = 0, outer[2]
        reader.rewind(before)


def _fill_pending(graph: graphs.Graph) -> int:
    outer = (graph.current, graph.barrier, graph.needs_whole)
    graph.barrier = graph.needs_whole = 0
    graph.levels += 1
    while graph.filled < len(graph.pending):
        number, entry = graph.pending[graph.filled]
        graph.filled += 1
        data, start = graph.skipped[number]
        reader, before = definitions.reader_at(graph, data, start)
        reader.depth = 0
        graph.current, graph.filling = graph.top, entry
        blank, slot = entry.value, entry.slot
        try:
            if slot.read(reader) is not blank:
                raise errors.SerializationError("its object was replaced after others had been given it")
        except errors.SerializationError as error:
            error.reason += f" (in the part with the id {number})"
            raise
        finally:
            graph.filling = None
            reader.rewind(before)
    graph.levels -= 1
    graph.current, graph.barrier, graph.needs_whole = outer
    return 0


def settle(graph: graphs.Graph, since: int) -> int:
    """Finishes all that the present definition has come to wait for since it waited for this many entries."""
    if graph.current is None or graph.current.waits_for is None or len(graph.current.waits_for) <= since:
        return 0
    _fill_pending(graph)
    # What leads back to an open object must wait for that, as it does in any cycle.
    if graph.has_calls and not graph.reaches_open:
        graph.reaches_open = not _run_calls(graph, graph.current.waits_for[since:])
    return 0


def finish(graph: graphs.Graph) -> int:
    """Fills all that is blank, and runs all that has waited."""
    top = graph.top
    if top is None or top.waits_for is None:
        return 0
    _fill_pending(graph)
    if graph.current is top:
        top.is_open = False
        if graph.has_calls or not graph.allows_cycles:
            _run_calls(graph, [top])
        top.waits_for, graph.has_calls, graph.reaches_open = None, False, False
    return 0


def _run_calls(graph: graphs.Graph, roots: list[graphs.Entry]) -> bool:
    """Runs the calls of these entries and of all that they hold, the innermost first. False if one is still open."""
    # Each entry is on the stack twice: to be looked into, and then below its children, to be finished.
    stack = [(root, False) for root in reversed(roots)]
    is_finished: dict[graphs.Entry, bool] = {}
    order = []
    while stack:
        entry, has_been_opened = stack.pop()
        if has_been_opened:
            is_finished[entry] = True
            order.append(entry)
        elif entry.is_open:
            return False
        elif entry not in is_finished:
            is_finished[entry] = False
            stack.append((entry, True))
            stack += [(child, False) for child in reversed(entry.waits_for or ())]
        elif not (is_finished[entry] or graph.allows_cycles):
            raise cycle_refused()
    for entry in order:
        calls, entry.calls, entry.waits_for = entry.calls, None, None
        if calls is not None:
            graph.run(calls)
    return True
