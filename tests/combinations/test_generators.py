"""An element of a generator is written as it was when it was yielded, though the next is the same object refilled.

test_round_trip.py draws generators too, and so shows that each element is taken once.
"""

from hypothesis import given

from tests.combinations.generator import draws_with, examples
from tests.combinations.trials import Trial


def refilling_nodes(draw):
    return [node for node in draw.value.walk() if node.form == "refilling" and len(node.content) > 1]


def check_refilling(trial):
    def written():
        return trial.outcome(lambda s: trial.write(s, trial.value()), trial.serializer())

    refilled, nodes = written(), refilling_nodes(trial.draw)
    for node in nodes:
        node.form = "generator"
    try:
        apart = written()
    finally:
        for node in nodes:
            node.form = "refilling"
    if "give a copy" in refilled[1]:
        # A format that writes a value whole restores an element by reading it, which loses a computed member,
        # and the types under Any.
        assert any(word in repr(trial.draw.recipe) for word in ("computed", "'Any'"))
        return
    if "gave" not in (refilled[0], apart[0]):
        # The message for a cycle says which object came again, and that differs.
        refilled, apart = refilled[0], apart[0]
    assert refilled == apart, f"refilling gives {refilled}, and separate elements {apart}"


@examples(2)
@given(draws_with(refilling_nodes))
def test_one_object_refilled_is_written_as_separate_objects_are(draw):
    check_refilling(Trial(draw))
