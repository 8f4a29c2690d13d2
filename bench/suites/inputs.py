"""Less friendly input, and ten times as much"""

import json
import random
import statistics
import time
from functools import partial

import msgspec
import orjson

import shapeshift.json
import shapeshift.msgpack
from bench import documents, models, timing
from bench.report import require, table


def shuffled(value, chance):
    """The same data, with each map's members in an order of its own."""
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return [shuffled(item, chance) for item in value] if isinstance(value, list) else value


def typed_read(plain, text, seconds):
    declared = models.infer([plain], models.slotted_class)
    data = text.encode()
    calls = {
        "ours": partial(shapeshift.json.deserialize, data, declared),
        "msgspec": partial(msgspec.json.Decoder(declared).decode, data),
    }
    require(calls["ours"]() == calls["msgspec"](), "the classes")
    times = timing.race(calls, seconds)
    return times["msgspec"] / times["ours"]


def kept_read(plain, text, seconds):
    """Twenty results that all stay alive, so that the collector's older generations have their turns."""
    declared, data = models.infer([plain], models.slotted_class), text.encode()
    reads = (partial(shapeshift.json.deserialize, data, declared), partial(msgspec.json.Decoder(declared).decode, data))
    calls = {read: lambda read=read: [(read(), timing.Tracked()) for _ in range(20)] for read in reads}
    return timing.ratio(calls, seconds)


def fresh_write(source):
    """Each call gets strings that nothing has encoded yet, so none has its UTF-8 cached."""
    writers = {"ours": shapeshift.json.serialize, "msgspec": msgspec.json.encode, "orjson": orjson.dumps}
    samples = {name: [] for name in writers}
    for _ in range(15):
        for name, write in writers.items():
            value = json.loads(source)
            started = time.perf_counter()
            output = write(value)
            samples[name].append(time.perf_counter() - started)
            require(json.loads(output) == value, name)
    ours, *peers = map(statistics.median, samples.values())
    return min(peers) / ours


def growth(module, seconds):
    """Time to read, time to write and peak memory at ten times the size, each over ten times that at the size."""
    plains = [{name: json.loads(text) for name, text in documents.generated(scale).items()} for scale in (1, 10)]
    declared = models.infer(plains[1:], models.slotted_class)
    reads = {
        index: partial(module.deserialize, module.serialize(plain), declared) for index, plain in enumerate(plains)
    }
    writes = {index: partial(module.serialize, read(), declared) for index, read in reads.items()}
    peaks = {index: timing.peak_memory(read) for index, read in reads.items()}
    return [found[1] / found[0] / 10 for found in (timing.race(reads, seconds), timing.race(writes, seconds), peaks)]


def run(options):
    rows = []
    for name, source in documents.load(options.folder).items():
        plain = json.loads(source)
        compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
        texts = [
            compact(plain),
            json.dumps(plain, ensure_ascii=False, indent=2),
            compact(shuffled(plain, random.Random(8))),
        ]
        reads = [typed_read(plain, text, options.seconds) for text in texts]
        rows.append([name, *reads, kept_read(plain, texts[0], options.seconds), fresh_write(source)])
    rows.append(["geometric mean", *map(statistics.geometric_mean, list(zip(*rows, strict=True))[1:])])
    table(
        "JSON, peer time over ours. Reading is into slotted dataclasses, against msgspec. Writing is untyped, against "
        "the faster of msgspec and orjson",
        ["Document", "Read compact", "Read indented", "Read shuffled members", "Read and keep", "Write fresh strings"],
        rows,
    )
    table(
        "The cost for each byte at ten times the size, over that at the size, for generated slotted dataclasses",
        ["Format", "Read", "Write", "Peak reading"],
        [
            [module.__name__.partition(".")[2], *growth(module, options.seconds)]
            for module in (shapeshift.json, shapeshift.msgpack)
        ],
    )
