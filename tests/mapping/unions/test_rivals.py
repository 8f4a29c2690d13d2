"""A union tries out the first value of each class. What it then does without a trial must be the same."""

import datetime as dt
import enum
import random
import uuid
from decimal import Decimal
from typing import Literal, Union

import pytest

from shapeshift import SerializationError
from shapeshift.toml import TomlSerializer
from shapeshift.yaml import YamlSerializer
from tests.differential import damage
from tests.support import EVERY_FORMAT


class Size(enum.Enum):
    SMALL = "small"


class Colour(enum.StrEnum):
    RED = "red"


MOMENT = dt.datetime(2024, 3, 1, 9, 30)
VALUES = {
    dt.date: [MOMENT.date(), dt.date.min],
    dt.datetime: [MOMENT, MOMENT.replace(tzinfo=dt.UTC)],
    dt.time: [MOMENT.time(), dt.time(1, 2, 3, 4, dt.UTC)],
    dt.timedelta: [dt.timedelta(0), dt.timedelta(-3, 5)],
    uuid.UUID: [uuid.UUID(int=7), uuid.UUID(int=2**127)],
    Decimal: [*map(Decimal, ["1.5", "2", "-0", "1E+3", "NaN", "-Infinity", "0.123456789012345", "9" * 40])],
    int: [1],
    float: [1.5],
    bytes: [b"abc"],
    Size: [Size.SMALL],
    Colour: [Colour.RED],
    Literal["on"]: ["on"],
}
TEXTS = ["", "small", "red", "on", "2024-03-01", "2024-03-01 09:30", "09:30", "-P1D", "PT1S", "1.5", "nan", "YWJj"]
TEXTS += ["sNaN", "inf", "a" * 32, str(uuid.UUID(int=7)), "word", "12", "true", "null", "1.00:00:00"]


def written(s, value, declared):
    try:
        return s.serialize({"a": value}, declared)
    except SerializationError as error:
        return str(error).encode()


@pytest.mark.parametrize("make", [*EVERY_FORMAT.values(), YamlSerializer, TomlSerializer])
def test_later_values_are_written_as_a_trial_would(make):
    chance, tagged = random.Random(1), []
    for _ in range(25):
        cases = chance.sample(list(VALUES), chance.randint(1, 3))
        values = [value for case in cases for value in VALUES[case]]
        values += [damage(chance, text, "0-:PZ") for text in chance.sample(TEXTS, 8)] + chance.sample(TEXTS, 8)
        cases.insert(chance.choice([0, len(cases), len(cases)]), str)
        declared, used = dict[str, Union[tuple(cases)]], make()  # noqa: UP007
        for value in values * 2:
            data = written(used, value, declared)
            assert data == written(make(), value, declared), (declared, value)
            tagged.append(b"$t" in data)
    assert 0 < sum(tagged) < len(tagged)
