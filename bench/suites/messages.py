"""One four-member message for each call"""

import statistics
import timeit
from dataclasses import dataclass

import msgspec

import shapeshift.json
import shapeshift.msgpack
from bench import timing
from bench.report import require, table

CALLS = 2000


@dataclass(slots=True)
class Message:
    id: int
    topic: str
    value: float
    urgent: bool


class MessageStruct(msgspec.Struct):
    id: int
    topic: str
    value: float
    urgent: bool


def repeated(statement, **names):
    """A loop around the statement itself, since a wrapper for each call would cost as much as the call."""
    timer = timeit.Timer(statement, "import gc; gc.enable()", globals=names)
    return lambda: timer.timeit(CALLS)


def measure(ours, theirs, peer_class, seconds):
    parts = (48213, "orders.created", 19.99, False)
    data, read, write = ours.serialize(Message(*parts)), theirs.Decoder(peer_class).decode, theirs.Encoder().encode
    require(ours.deserialize(data, Message) == Message(*parts) and write(read(data)) == data, "the message")
    reads = {
        "ours": repeated("read(data, Message)", read=ours.deserialize, data=data, Message=Message),
        "msgspec": repeated("read(data)", read=read, data=data),
    }
    writes = {
        "ours": repeated("write(value)", write=ours.serialize, value=Message(*parts)),
        "msgspec": repeated("write(value)", write=write, value=peer_class(*parts)),
    }
    return [times["msgspec"] / times["ours"] for times in (timing.race(reads, seconds), timing.race(writes, seconds))]


def with_state(seconds):
    """Our own plain call's time, over that of one with a context or references."""
    plain, value = shapeshift.json.JsonSerializer(), Message(48213, "orders.created", 19.99, False)
    referring = plain.replace(references=shapeshift.References.ALLOW_CYCLES)
    for name, s, context in (("a context", plain, shapeshift.SerializationContext()), ("references", referring, None)):
        names = {"s": s, "plain": plain, "value": value, "Message": Message, "context": context}
        names |= {"data": s.serialize(value), "plain_data": plain.serialize(value)}
        require(s.deserialize(names["data"], Message, context=context) == value, name)
        reads = ("s.deserialize(data, Message, context=context)", "plain.deserialize(plain_data, Message)")
        writes = ("s.serialize(value, Message, context=context)", "plain.serialize(value, Message)")
        yield name, *(timing.ratio({code: repeated(code, **names) for code in two}, seconds) for two in (reads, writes))


def run(options):
    rows = []
    for peer, peer_class in (("msgspec, same class", Message), ("msgspec Struct", MessageStruct)):
        found = {
            "json": measure(shapeshift.json, msgspec.json, peer_class, options.seconds),
            "msgpack": measure(shapeshift.msgpack, msgspec.msgpack, peer_class, options.seconds),
        }
        found["geometric mean"] = list(map(statistics.geometric_mean, zip(*found.values(), strict=True)))
        rows += [[peer, name, *ratios] for name, ratios in found.items()]
    table("Peer time over ours. The peer has a prebuilt encoder and decoder", ["Peer", "Format", "Read", "Write"], rows)
    table("Our plain call's time over that of one with more", ["With", "Read", "Write"], [*with_state(options.seconds)])
