"""A call leaves nothing behind: no object alive, the collector as it was, and no callback without its partner."""

import collections
import contextlib
import gc
import sys
from collections.abc import Generator, Iterator

from hypothesis import given

from tests.combinations.building import attributes_of
from tests.combinations.generator import draws, examples
from tests.combinations.recipes import is_leaf
from tests.combinations.trials import REFUSALS, Trial
from tests.combinations.vocabulary import CALLBACKS, Opaque


def attempt(call, *arguments):
    with contextlib.suppress(*REFUSALS):
        return call(*arguments)


@contextlib.contextmanager
def only_new_objects():
    """Hides all that exists from the collector, which makes collecting quick, and leaves it out of `get_objects`."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def instances_of(classes):
    gc.collect()
    return sum(type(found) in classes or isinstance(found, Opaque) for found in gc.get_objects())


def reference_counts(maker):
    """Of what it has made. A list or a dict has no class to be found by, and takes no weak reference."""
    made = [value for node, value in maker.made.items() if node.recipe[0] != "Any" and not is_leaf(node.recipe)]
    for generator in [value for value in made if isinstance(value, Generator)]:
        generator.close()
    gc.collect()
    return [sys.getrefcount(value) for value in made if isinstance(value, (list, dict, set, Generator))]


def check_nothing_stays_alive(trial):
    s, calls = trial.serializer(), trial.calls()
    classes = trial.builder.records
    with only_new_objects():
        for name, call in calls.items():
            attempt(call, s)
            alive = instances_of(classes)
            assert not alive, f"{name}: {alive} instances are still alive"
        for is_wrong in (False, True):
            written, untouched = trial.maker(is_wrong), trial.maker(is_wrong)
            attempt(trial.write, s, written.value(trial.draw.value))
            untouched.value(trial.draw.value)
            assert reference_counts(written) == reference_counts(untouched), "a written value is still held"


@examples(3)
@given(draws)
def test_no_object_of_a_call_stays_alive(draw):
    check_nothing_stays_alive(Trial(draw))


def functions_run_without_collector(call, *arguments):
    found = set()

    def note(frame, event, _):
        if event == "call" and not gc.isenabled():
            found.add(frame.f_code.co_qualname)

    sys.setprofile(note)
    try:
        attempt(call, *arguments)
    finally:
        sys.setprofile(None)
    return found


def check_collector(trial):
    s = trial.serializer()
    # The first use of a type is not watched, since that is slow.
    attempt(trial.write, s, trial.value())
    try:
        for name, call in trial.calls().items():
            found = functions_run_without_collector(call, s)
            assert not found, f"{name}: the collector was off in {sorted(found)}"
            assert gc.isenabled(), f"{name}: the collector was left off"
            gc.disable()
            attempt(call, s)
            assert not gc.isenabled(), f"{name}: the collector was turned on"
            gc.enable()
    finally:
        gc.enable()


@examples(1.5)
@given(draws)
def test_the_collector_is_on_for_python_code_and_ends_as_it_was(draw):
    check_collector(Trial(draw))


def instances_in(value, records):
    found, waiting = {}, [value]
    while waiting:
        item = waiting.pop()
        if id(item) in found:
            continue
        found[id(item)] = item
        if type(item) in records:
            waiting += attributes_of(item, records[type(item)]).values()
        elif isinstance(item, dict):
            waiting += [*item, *item.values()]
        elif isinstance(item, Opaque):
            waiting.append(item.held)
        elif isinstance(item, (list, tuple, set, frozenset, collections.deque, Iterator)):
            waiting += item
    return [item for item in found.values() if type(item) in records]


def check_callbacks(trial):
    s = trial.serializer()
    for name, call in trial.calls().items():
        journal = trial.builder.journal = []
        result = attempt(call, s)
        ran = collections.defaultdict(list)
        for callback, instance in journal:
            ran[id(instance)].append(callback)
        for callbacks in ran.values():
            writing = [callback for callback in callbacks if callback in CALLBACKS[:2]]
            assert writing == list(CALLBACKS[:2]) * (len(writing) // 2), f"{name}: one object had {writing[:6]}"
        for instance in instances_in(result, trial.builder.records) if name.startswith("read") else ():
            reading = [callback for callback in ran[id(instance)] if callback in CALLBACKS[2:]]
            expected = [callback for callback in CALLBACKS[2:] if hasattr(instance, callback)]
            assert reading == expected, f"{name}: an object that was read had {reading}"


@examples(3)
@given(draws)
def test_callbacks_pair(draw):
    check_callbacks(Trial(draw))
