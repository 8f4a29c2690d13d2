"""One serializer, shared by many threads. On a free-threaded CPython they really do run at once."""

import contextlib
import functools
import importlib
import pkgutil
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import settings

import shapeshift
from shapeshift import SerializationError, ShapeShiftError, json, msgpack
from tests.combinations.generator import first_draws
from tests.combinations.trials import Trial
from tests.specimens import Line, specimens
from tests.support import EVERY_FORMAT, assert_same, run_apart

THREADS = 6
ROUNDS = 40 if shapeshift.COMPILED else 4


def together(*jobs):
    barrier = threading.Barrier(len(jobs))

    def run(job):
        barrier.wait()
        job()

    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(run, jobs))


def share_serializers(format_name):
    expected = [s.serialize(value, declared) for s, declared, value in specimens(format_name)]
    for rounds in (1, 1, 1, ROUNDS // 4):
        # These are new, so the threads also race to map each type.
        shared = list(zip(specimens(format_name), expected, strict=True))

        def work(shared=shared, rounds=rounds):
            for (s, declared, value), data in shared * rounds:
                assert s.serialize(value, declared) == data
                assert_same(s.deserialize(data, declared), value)
                with contextlib.suppress(ShapeShiftError):
                    s.deserialize(data[:-3], declared)

        together(*[work] * THREADS)


def test_threads_share_a_serializer_from_its_first_use(format_name):
    run_apart(share_serializers, format_name)


def share_drawn_serializers(count):
    for draw in first_draws(count):
        trial = Trial(draw)
        expected = [(call, trial.outcome(call, trial.serializer())) for call in trial.calls().values()]
        shared = trial.serializer()

        def work(first, trial=trial, expected=expected, shared=shared):
            for call, outcome in expected[first:] + expected[:first]:
                assert trial.outcome(call, shared) == outcome, trial

        together(*[functools.partial(work, first) for first in range(THREADS // 2)])


def test_threads_share_the_serializer_of_a_draw():
    run_apart(share_drawn_serializers, settings.default.max_examples * (2 if shapeshift.COMPILED else 1))


def share_drop_ins():
    def work():
        value = {"thread": [{"id": threading.get_ident(), "text": "é" * size} for size in range(30)]}
        for _ in range(5 * ROUNDS):
            assert json.loads(json.dumps(value)) == value
            assert msgpack.unpackb(msgpack.packb(value)) == value

    together(*[work] * THREADS)


def test_threads_share_the_drop_in_functions():
    run_apart(share_drop_ins)


def write_what_another_thread_changes():
    items, entries, line = [], {}, Line("a")
    value = {"items": items, "entries": entries, "line": line}
    writers = [make().serialize for make in EVERY_FORMAT.values()]
    writers += [lambda value, dumps=dumps: dumps(value, default=vars) for dumps in (json.dumps, msgpack.packb)]
    finished = []

    def change():
        while len(finished) < len(writers):
            items.extend([f"text {index}", index + 0.5] for index in range(20))
            entries.update({f"key{index}": [index + 0.5] for index in range(20)})
            line.sku = f"sku {len(items)}"
            items.clear()
            entries.clear()

    def write(writer):
        try:
            for _ in range(20 * ROUNDS):
                with contextlib.suppress(SerializationError, RuntimeError, IndexError):
                    assert writer(value)
        finally:
            finished.append(writer)

    together(change, *[lambda writer=writer: write(writer) for writer in writers])


def test_a_value_that_another_thread_changes_never_crashes():
    run_apart(write_what_another_thread_changes)


def import_everything():
    for module in pkgutil.walk_packages(shapeshift.__path__, "shapeshift."):
        if module.name.rpartition(".")[2] not in ("__main__", "dask", "arrays"):
            try:
                importlib.import_module(module.name)
            except ImportError as error:
                if "pyarrow" not in str(error):
                    raise
    assert not sys._is_gil_enabled()


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs a free-threaded CPython")
def test_no_module_turns_the_gil_on():
    run_apart(import_everything)
