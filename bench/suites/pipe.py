"""A huge document from a pipe, with the wanted vector last"""

import random
import subprocess
import sys
from pathlib import Path

from bench import documents
from bench.report import require, table
from shapeshift import json

# A process of its own, so that its peak memory is the streaming's alone.
READER = """
import re, sys, time
from dataclasses import dataclass
from shapeshift.json import JsonSerializer

@dataclass
class Line:
    sku: str
    quantity: int
    price: float

@dataclass
class Order:
    id: int
    lines: list[Line]

started = time.perf_counter()
s, source = JsonSerializer(), sys.stdin.buffer
calls = {
    "iter_sequence": lambda: s.iter_sequence(source, Order, path="$.rows"),
    "iter_fragments": lambda: s.iter_fragments(source, "$.rows[*].id", int),
    "iter_entries": lambda: s.iter_entries(source, Order, "$.rows", int),
}
count = sum(1 for _ in calls[sys.argv[1]]())
seconds = time.perf_counter() - started
with open("/proc/self/status") as status:
    print(count, seconds, re.search(r"VmHWM:\\s*(\\d+)", status.read())[1])
"""


def stream(call, megabytes):
    """Seconds and peak resident KiB. Half of the document is skipped, and half is read."""
    chance = random.Random(6)
    orders = [documents.order(chance, number) for number in range(1000)]
    data = json.serialize(dict(enumerate(orders)) if call == "iter_entries" else orders)
    opening, block, closing = data[:1], data[1:-1] + b",", data[-1:]
    repeats = megabytes * 10**6 // len(block) // 2
    command = [sys.executable, "-c", READER, call]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        for before in (b'{"history":', closing + b',"rows":'):
            reader.stdin.write(before + opening)
            for number in range(repeats, 0, -1):
                reader.stdin.write(block if number > 1 else block[:-1])
        count, seconds, peak = reader.communicate(closing + b"}")[0].split()
    require(int(count) == 1000 * repeats, "the number of rows")
    return float(seconds), int(peak)


def run(options):
    if not Path("/proc/self/status").exists():
        print("This needs Linux's /proc.")
        return
    rows = []
    for call in ("iter_sequence", "iter_fragments", "iter_entries"):
        (small, _), (seconds, peak) = stream(call, 100), stream(call, 1000)
        rows.append([f"`{call}`", f"{seconds:.2f} s", seconds / small / 10, f"{peak / 1024:.0f} MiB"])
    table("1,000 MB of JSON", ["Call", "Time", "Time for each byte, over that of 100 MB", "Peak resident memory"], rows)
