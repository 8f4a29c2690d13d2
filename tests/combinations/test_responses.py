"""What is ignored or excluded reaches no response, whatever else is declared."""

import collections
import dataclasses

from fastapi.exceptions import FastAPIError
from hypothesis import given

from shapeshift.fastapi import route_class
from tests.combinations import vocabulary as words
from tests.combinations.generator import draws_with, examples
from tests.combinations.recipes import Node, Record, is_leaf
from tests.combinations.trials import Trial
from tests.fastapi.serving import WANTS_PACKED, serving

SECRET = Node(("str",), "hunter2")


def suits(draw):
    is_served = draw.format in ("json", "msgpack") and not draw.options.get("whole_state")
    return is_served and any(isinstance(node.recipe, Record) and node.content for node in draw.value.walk())


def plant_in_what_is_marked(root):
    """Puts the secret in each member that is ignored, or that a view leaves out. Says whether there was one."""
    for node in root.walk():
        if node.recipe[0] in words.VIEWS:
            kind, record, names = node.recipe
            hidden = [field.name for field in record.fields if (field.name in names.split()) == words.VIEWS[kind]]
            # The object may be seen elsewhere without the view.
            node.content = [Node(record, node.content[0].content | dict.fromkeys(hidden, SECRET))]
    for node in root.walk():
        if isinstance(node.recipe, Record):
            node.content |= {field.name: SECRET for field in node.recipe.fields if field.mark == "ignore"}
    return SECRET in root.walk()


def planted_at_a_path(node, rng, depth=5):
    """A copy that has the secret in one member, and the `exclude` for that. None if this way leads to no member."""
    kind = node.recipe[0]
    if is_leaf(node.recipe) or not node.content or not depth or kind in words.SETS or kind in words.HOLDERS:
        return None
    content = node.content.copy()
    if isinstance(node.recipe, Record):
        key = rng.choice([field.name for field in node.recipe.fields if field.name in content] or [None])
        if key in (None, "kind"):
            return None
        content[key], inner = (rng.random() < 0.7 and planted_at_a_path(content[key], rng, depth - 1)) or (SECRET, True)
        return dataclasses.replace(node, content=content), {key: inner}
    at = rng.randrange(len(content))
    is_entry = isinstance(content[at], tuple)
    if (found := planted_at_a_path(content[at][1] if is_entry else content[at], rng, depth - 1)) is None:
        return None
    if is_entry:
        key = content[at][0].content if content[at][0].recipe == ("str",) else "__all__"
    else:
        key = rng.choice([at, "__all__", at if node.form else at - len(content)])
    content[at] = (content[at][0], found[0]) if is_entry else found[0]
    is_wrapper = kind == "Any" or kind in words.VIEWS
    return dataclasses.replace(node, content=content), found[1] if is_wrapper else {key: found[1]}


def verdict_on(draw):
    trial = Trial(draw)
    is_planted = plant_in_what_is_marked(draw.value)
    draw.value, exclude = planted_at_a_path(draw.value, trial.rng("path")) or (draw.value, None)
    if not (is_planted or exclude):
        return "nothing to hide"
    try:
        route = route_class(trial.serializer())
        client = serving(lambda: trial.value(), route, response_model=trial.declared, response_model_exclude=exclude)
    except (TypeError, FastAPIError):
        return "refused"
    answers = [client.post("/", headers=headers) for headers in ({}, WANTS_PACKED)]
    assert not any(b"hunter2" in answer.content for answer in answers), exclude
    return "answered" if all(answer.status_code == 200 for answer in answers) else "failed"


def test_a_member_that_is_left_out_reaches_no_response():
    verdicts = collections.Counter()

    @examples(3)
    @given(draws_with(suits))
    def check(draw):
        verdicts[verdict_on(draw)] += 1

    check()
    assert verdicts["answered"] > 0.5 * verdicts.total(), verdicts
