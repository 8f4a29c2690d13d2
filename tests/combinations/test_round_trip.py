"""What is written reads back, or writing raises. What is wrong or damaged gives one of our errors, if any."""

import collections
import re

from hypothesis import given

from shapeshift import ShapeShiftError
from tests.combinations.expectations import check_read_back, may_be_unreadable
from tests.combinations.generator import draws, examples
from tests.combinations.trials import REFUSALS, Passed, Trial


def is_refusal_to_map(error, s, declared):
    """As against a TypeError by accident. One that waited for a value, under Any or with hooks, has its path."""
    try:
        s.contract(declared)
    except TypeError:
        return True
    return re.match(r"(\S+: )?\$", str(error))


def verdict_on(trial):
    """One of "read back", "refused", "not mapped" and "unreadable by request". Anything else raises."""
    s = trial.serializer()
    try:
        document = trial.write(s, trial.value())
    except ShapeShiftError:
        return "refused"
    except TypeError as error:
        if not is_refusal_to_map(error, s, trial.declared):
            raise
        return "not mapped"
    try:
        back = trial.read(s, document)
    except ShapeShiftError as error:
        if may_be_unreadable(trial, error.code, str(error)):
            return "unreadable by request"
        raise
    if trial.draw.call == "documents with on_error" and (passed := [item for item in back if type(item) is Passed]):
        assert all(may_be_unreadable(trial, error.code, error.message) for error in passed), passed
        return "unreadable by request"
    check_read_back(trial, back)
    return "read back"


def test_a_value_reads_back_or_writing_raises():
    verdicts = collections.Counter()

    @examples(10)
    @given(draws)
    def check(draw):
        verdicts[verdict_on(Trial(draw))] += 1

    check()
    assert verdicts["read back"] > 0.7 * verdicts.total(), verdicts
    assert verdicts["not mapped"] < 0.05 * verdicts.total(), verdicts


def check_only_our_errors(trial):
    s = trial.serializer()
    for call in trial.calls().values():
        try:
            call(s)
        except TypeError as error:
            if not is_refusal_to_map(error, s, trial.declared):
                raise
        except REFUSALS:
            continue


@examples(3)
@given(draws)
def test_a_wrong_value_or_a_damaged_document_raises_only_our_errors(draw):
    check_only_our_errors(Trial(draw))
