"""A used serializer gives the same bytes, value or error as a fresh one."""

import contextlib
import copy
import dataclasses
import gc
from typing import Annotated, Any, Literal

import pytest
from hypothesis import given

from shapeshift import COMPILED, Tagged
from tests.combinations.building import Maker
from tests.combinations.generator import draws, examples
from tests.combinations.recipes import Record
from tests.combinations.trials import REFUSALS, Trial


@dataclasses.dataclass
class Stranger:
    a: int
    kind: Literal["stranger"] = "stranger"


RELATIVES = [
    lambda cls: Annotated[cls | Stranger, Tagged("kind")],
    lambda cls: Annotated[cls | int, Tagged.pair()],
    lambda cls: Stranger | cls | None,
    lambda cls: cls,
    lambda cls: Any,
]


def calls_on_relatives(trial):
    """They write and read an instance of one of the draw's classes, as part of another type."""
    nodes = {node.recipe: node for node in trial.draw.value.walk() if isinstance(node.recipe, Record)}

    def use(s, node, relative):
        declared = dict[str, relative(trial.builder.annotation(node.recipe))]
        with contextlib.suppress(*REFUSALS):
            value = {"a": Maker(trial.builder).value(node)}
            if trial.draw.call == "plain":
                s.from_plain(s.to_plain(value, declared, text=trial.draw.format == "plain text"), declared)
            else:
                s.deserialize(s.serialize(value, declared, **trial.context()), declared, **trial.context())

    pairs = [(node, relative) for node in list(nodes.values())[:3] for relative in RELATIVES]
    return [lambda s, pair=pair: use(s, *pair) for pair in pairs]


def check_history(trial):
    calls = trial.calls()
    fresh = {name: trial.outcome(call, trial.serializer()) for name, call in calls.items()}
    history = [*calls, *calls_on_relatives(trial)]
    trial.rng("history").shuffle(history)
    used = trial.serializer()
    for step in [*history, *calls]:
        if callable(step):
            step(used)
        else:
            outcome = trial.outcome(calls[step], used)
            assert outcome == fresh[step], f"{step}: {outcome} when used, and {fresh[step]} when fresh"


@examples(2)
@given(draws)
def test_earlier_calls_make_no_difference(draw):
    check_history(Trial(draw))


# What a codec may remember. Each is an answer that it would work out again.
CACHES = {
    "AnyCodec": {"by_class"},
    "TaggingAnyCodec": {"by_class", "by_tag", "met"},
    "FallbackAnyCodec": {"risks"},
    "ArrayCodec": {"known_dtypes"},
    "KeepingCodec": {"by_class", "by_tag", "unchecked"},
    "SubclassCodec": {"by_class", "by_tag"},
    "CasesCodec": {"by_class", "candidates"},
    "UnionCodec": {"by_tag", "bare_by_class", "rivals_by_class", "known_rivals", "variants_in", "own_tags", "rankings"},
    "ZonedCodec": {"suffixes"},
    "InstanceCodec": {"classes", "names", "needs_writing", "last_outsider", "places", "exact"},
    "ReferenceCodec": {"tracked"},
    "StateCodec": {"by_attribute", "known"},
    "SecondLookCodec": {"thorough"},
    "LibraryCall": {"prepared"},
    "RecordingMaker": {"some_given"},
}


def parts_of_codecs(s):
    """Each object of a class in codecs/ that a serializer's finished types lead to, with its present attributes."""
    waiting = [codec for mapper in s._mappers.values() for codec in mapper.finished.values()]
    met, found = set(), []
    for part in waiting:
        is_ours = type(part).__module__.startswith("shapeshift._core.codecs")
        if id(part) in met or not (is_ours or type(part) in (list, tuple, dict)):
            continue
        met.add(id(part))
        waiting += vars(part).values() if is_ours else gc.get_referents(part)
        if is_ours:
            found.append((part, {name: shallow(value) for name, value in vars(part).items()}))
    return found


def shallow(value):
    return copy.copy(value) if type(value) in (list, dict, set) else value


def check_codecs_stay(trial):
    s = trial.serializer()
    with contextlib.suppress(TypeError):
        s.contract(trial.declared)
    before = parts_of_codecs(s)
    for call in trial.calls().values():
        trial.outcome(call, s)
    for step in calls_on_relatives(trial):
        step(s)
    for part, attributes in before:
        changed = {name for name, value in vars(part).items() if not is_same(value, attributes.get(name))}
        caches = {name for cls in type(part).__mro__ for name in CACHES.get(cls.__name__, ())}
        assert changed <= caches, f"{type(part).__name__} has changed: {changed}"
    return len(before)


def is_same(now, before):
    return now is before or (type(now) in (list, dict, set) and now == before)


@pytest.mark.skipif(COMPILED, reason="a compiled codec hides its attributes")
def test_a_codec_does_not_change_once_it_is_built():
    counts = []

    @examples(2)
    @given(draws)
    def check(draw):
        counts.append(check_codecs_stay(Trial(draw)))

    check()
    assert max(counts) > 5
