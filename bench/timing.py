"""Fair timing: contestants take turns, and each call pays for the collection that it leaves behind."""

import gc
import statistics
import time
import tracemalloc

SHORTEST_SAMPLE = 0.002


class Tracked:
    """Allocating one of these starts any collection that is due."""


def sample(call, repeats):
    """Seconds for one call, with the collector on. The result is alive for the collection, and then freed."""
    started = time.perf_counter()
    for _ in range(repeats):
        result = call()
        Tracked()
        del result
    return (time.perf_counter() - started) / repeats


def race(calls, seconds):
    """The median seconds of each call, over rounds that rotate who goes first."""
    # What is already alive is the harness's. Frozen, it does not slow whoever meets a full collection.
    gc.collect()
    gc.freeze()
    repeats = {name: 1 + int(SHORTEST_SAMPLE / min(sample(call, 1), sample(call, 1))) for name, call in calls.items()}
    samples = {name: [] for name in calls}
    names = list(calls)
    deadline = time.perf_counter() + seconds
    while len(samples[names[0]]) < 5 or time.perf_counter() < deadline:
        for name in names:
            gc.collect()
            if repeats[name] > 1:
                calls[name]()
            samples[name].append(sample(calls[name], repeats[name]))
        names.append(names.pop(0))
    gc.unfreeze()
    return {name: statistics.median(times) for name, times in samples.items()}


def ratio(calls, seconds):
    """Of two calls, the second's time over the first's."""
    ours, theirs = race(calls, seconds).values()
    return theirs / ours


def peak_memory(call):
    """The most bytes that Python's allocators hold for one call at any moment."""
    gc.collect()
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
