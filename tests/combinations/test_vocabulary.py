"""Every public mark and option is drawn. If one is missing, give it an entry in vocabulary.py."""

import inspect
import pickle
from pathlib import Path

import pytest

import shapeshift
from shapeshift import Limits
from tests.combinations import vocabulary as words
from tests.combinations.generator import draw_from, first_draws
from tests.combinations.recipes import Record
from tests.combinations.trials import REFUSALS, Trial
from tests.combinations.vocabulary import FORMATS, NOT_DRAWN, keywords_of

pytestmark = pytest.mark.once
NAMES = sorted(set(shapeshift.__all__) - {name for names in NOT_DRAWN.values() for name in names})
SHARED_OPTIONS = keywords_of(shapeshift.Serializer)


def option_name(cls, keyword):
    return f"{'Serializer' if keyword in SHARED_OPTIONS else cls.__name__}.{keyword}"


def names_in_options(trial):
    context = trial.draw.context
    yield from (option_name(FORMATS[trial.draw.format].serializer, name) for name in trial.options)
    if context is not None:
        yield from ("SerializationContext", *(f"SerializationContext.{name}" for name in context))
    for value in [*trial.options.values(), *(context or {}).values()]:
        yield type(value).__name__
        if isinstance(value, Limits):
            yield from (f"Limits.{n}" for n in keywords_of(Limits) if getattr(value, n) != getattr(Limits(), n))


def names_in_value(draw):
    yield from (draw.format, draw.call)
    for node in draw.value.walk():
        yield from (node.recipe[0], node.form)
        if isinstance(node.recipe, Record):
            yield from (f"class: {mark}" for mark in node.recipe.marks)
            yield from (f"member: {field.mark}" for field in node.recipe.fields)


@pytest.fixture(scope="module")
def drawn():
    """What the draws that were written have used."""
    found = set()
    for draw in first_draws(2000):
        trial = Trial(draw)
        used = {*trial.builder.api.used, *names_in_options(trial), *names_in_value(draw)}
        if not used <= found:
            try:
                trial.write(trial.serializer(), trial.value())
            except REFUSALS:
                continue
            found |= used
    return found


def test_each_public_name_is_drawn_or_has_nothing_to_draw(drawn):
    assert [name for name in NAMES if name not in drawn] == []
    assert [name for names in NOT_DRAWN.values() for name in names if name not in shapeshift.__all__] == []


def test_each_keyword_of_a_mark_is_drawn(drawn):
    # These are given to the serializer as they are, or are the types of members.
    takes_keywords = set(NAMES) - {"Converter", "References", "TypeMode", "Unset", "Value", "computed"}
    marks = {name: getattr(shapeshift, name) for name in sorted(takes_keywords)}
    marks = {name: mark for name, mark in marks.items() if inspect.isfunction(mark) or isinstance(mark, type)}
    assert {"Member", "Constraint", "class_options", "Limits", "SerializationContext"} <= set(marks)
    wanted = [f"{name}.{keyword}" for name, mark in marks.items() for keyword in keywords_of(mark)]
    assert [name for name in wanted if name not in drawn] == []


def test_each_option_of_each_serializer_is_drawn(drawn):
    classes = [entry.serializer for entry in FORMATS.values()]
    wanted = sorted({option_name(cls, keyword) for cls in classes for keyword in keywords_of(cls)})
    assert {"JsonSerializer.indent", "Serializer.naming"} <= set(wanted)
    assert [name for name in wanted if name not in drawn] == []


@pytest.mark.checkout
def test_each_format_is_drawn():
    folders = {path.parent.name for path in Path(__file__).parents[2].glob("formats/*/__init__.py")}
    assert folders == {entry.serializer.format_name for entry in FORMATS.values()}


def test_each_entry_of_the_vocabulary_is_drawn(drawn):
    tables = (words.LEAVES, words.SEQUENCES, words.SETS, words.MAPS, words.ABSTRACT, words.LIST_MARKS, words.HOLDERS)
    wanted = [name for table in (*tables, words.VIEWS, words.KINDS, FORMATS) for name in table]
    wanted += [call for entry in FORMATS.values() for call in entry.calls]
    wanted += [form for _, forms in words.ABSTRACT.values() for form in forms]
    wanted += [f"class: {name}" for name in words.CLASS_MARKS] + [f"member: {name}" for name in words.MEMBER_MARKS]
    assert [name for name in wanted if name not in drawn] == []


def test_a_seed_gives_one_draw_that_can_be_pickled():
    for draw in first_draws(100):
        assert repr(pickle.loads(pickle.dumps(draw))) == repr(draw) == repr(draw_from(draw.seed))
