"""A used serializer gives the same bytes, value or error as a fresh one."""

import contextlib
import dataclasses
from typing import Annotated, Any, Literal

from hypothesis import given

from shapeshift import Tagged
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
