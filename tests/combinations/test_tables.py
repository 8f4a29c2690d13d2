"""A table holds what the records do, and has the same errors."""

import collections
import datetime as dt
import enum
import io
import json
import math
import pathlib
import re
from collections.abc import Mapping
from decimal import Decimal
from uuid import UUID

import pytest
from hypothesis import given

from shapeshift import Limits, ShapeShiftError, Token
from shapeshift.streams import selecting, synchronous
from tests.combinations.generator import draws_with, examples
from tests.combinations.trials import REFUSALS, Trial
from tests.combinations.vocabulary import STREAMS

pa = pytest.importorskip("pyarrow")
# What only a column refuses.
UNFIT = re.compile("fit a column|its column|JSON has no|not registered|be lost|that only|the years 1|max_depth|a cycle")
SPREAD = re.compile(r"\$: .*found a vector|^\$\[\d+\].*(an array|found a vector)")
LEAVES = (bool, int, float, str, bytes, Decimal, dt.date, dt.time, dt.timedelta)


def check_cell(arrow_type, cell, value, by_name):
    """By the types of the column and of the value alone. What a class is written as is left to the round trip."""
    if value is None or type(value).__name__ in ("Unset", "UnsetType"):
        assert cell is None
    elif pa.types.is_dictionary(arrow_type):
        assert cell == (value if not isinstance(value, enum.Enum) else value.name if by_name else value.value)
    elif arrow_type == pa.json_():
        json.loads(cell)
    elif pa.types.is_struct(arrow_type):
        for at, field in enumerate(arrow_type):
            if type(value) is tuple:
                check_cell(field.type, cell[field.name], value[at], by_name)
            elif type(value) is dict and field.name in value:
                check_cell(field.type, cell[field.name], value[field.name], by_name)
            elif hasattr(value, field.name):
                check_cell(field.type, cell[field.name], getattr(value, field.name), by_name)
    elif pa.types.is_map(arrow_type) and isinstance(value, Mapping):
        for (key_cell, item_cell), (key, item) in zip(cell, value.items(), strict=True):
            check_cell(arrow_type.key_type, key_cell, key, by_name)
            check_cell(arrow_type.item_type, item_cell, item, by_name)
    elif pa.types.is_list(arrow_type) and isinstance(value, (list, tuple, collections.deque)):
        for item_cell, item in zip(cell, value, strict=True):
            check_cell(arrow_type.value_type, item_cell, item, by_name)
    elif isinstance(value, (set, frozenset)):
        assert len(cell) == len(value)
    elif isinstance(value, dt.datetime) and value.tzinfo:
        assert not cell - value
    elif type(value) is float:
        assert cell == value or (math.isnan(cell) and math.isnan(value))
    elif isinstance(value, LEAVES) and not isinstance(value, enum.Enum):
        assert cell == value
    elif isinstance(value, (pathlib.PurePath, UUID)):
        assert cell == str(value)


def gathered(read, passes):
    """What is read, or None if that raises; and each error."""
    errors = []
    try:
        return read((lambda error, record: errors.append((str(error), record))) if passes else None), errors
    except (ShapeShiftError, TypeError) as error:
        return None, [*errors, (str(error), None)]


def compare(trial, s, document):
    size, passes = trial.rng("chunks").choice([None, 1, 7, 40]), trial.draw.seed % 2
    source = document if size is None else [document[at : at + size] for at in range(0, len(document), size)]
    path, declared = "$" if trial.draw.call == "sequence" else None, trial.part

    def read_records(on_error):
        if path is None:
            return list(s.iter_documents(source, declared, on_error=on_error))
        return list(synchronous.iterate_in_each(s, source, declared, selecting.elements_at(path), on_error))

    records, expected = gathered(read_records, passes)
    rows = trial.rng("rows").choice([1, 2, 100])
    table, errors = gathered(lambda on_error: s.read_batches(source, declared, path, on_error, rows).read_all(), passes)
    if any(UNFIT.search(error[0]) for error in errors if error not in expected):
        return "unfit"
    if path is None and errors != expected and any(SPREAD.search(error[0]) for error in errors + expected):
        return "spread"
    if path is None and (is_spread(s, declared, records) or (errors != expected and starts_with_vector(s, document))):
        return "spread"
    assert errors == expected
    if records is None:
        return "refused"
    table.validate(full=True)
    assert table.schema == s.arrow_schema(declared)
    is_struct = table.schema.names != ["value"]
    cells = table.to_pylist() if is_struct else table["value"].to_pylist()
    for cell, record in zip(cells, records, strict=True):
        if record is not None:
            check_cell(pa.struct(table.schema) if is_struct else table.schema[0].type, cell, record, s.enums == "name")
    return check_written(s, table, declared, records) if records and document is trial.documents["whole"] else "read"


def starts_with_vector(s, document):
    try:
        return s.decoder(document).next_token() == Token.START_VECTOR
    except ShapeShiftError:
        return False


def is_spread(s, declared, records):
    """Under `Any`, a vector gives its elements."""
    return s.contract(declared).kind == "dynamic" and not all(type(record) is dict for record in records or [0])


def normal(cells):
    """UBJSON reads a number under `Any` as a Decimal, which other text may spell."""
    return re.sub(r"(\.\d)0\b", r"\1", repr(cells).lower())


def check_written(s, table, declared, records):
    if s.contract(declared).kind == "dynamic" or s.limits != Limits():
        return "read"
    try:
        s.write_sequence(io.BytesIO(), records, declared)
    except REFUSALS:
        return "read"
    s.write_sequence(file := io.BytesIO(), table, declared)
    again = s.read_table(file.getvalue(), declared, "$")
    assert normal(again.to_pylist()) == normal(table.to_pylist())
    return "written"


def verdicts_on(trial):
    s = trial.serializer()
    try:
        s.arrow_schema(trial.part)
    except TypeError:
        return ["no schema"]
    return [compare(trial, s, document) for document in trial.documents.values()]


def test_a_table_equals_its_records():
    verdicts = collections.Counter()

    @examples(5)
    @given(draws_with(lambda draw: draw.call in STREAMS))
    def check(draw):
        verdicts.update(verdicts_on(Trial(draw)))

    check()
    assert min(verdicts["written"], verdicts["read"], verdicts["refused"]) > 0.05 * verdicts.total(), verdicts
    assert verdicts["unfit"] + verdicts["spread"] + verdicts["no schema"] < 0.3 * verdicts.total(), verdicts
