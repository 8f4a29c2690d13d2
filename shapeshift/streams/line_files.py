"""A file with a record on each line, as one list."""

from collections import abc, deque
from typing import Any, Union

from shapeshift._core import fragments
from shapeshift._core.codecs.values.constraints import Checks
from shapeshift._core.errors import SerializationError, ShapeShiftError
from shapeshift._core.path import Path
from shapeshift._core.tokens import Token
from shapeshift._core.wire import navigation
from shapeshift.mapping import metadata
from shapeshift.mapping.collections.containers import SEQUENCES
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NONE, Shape
from shapeshift.marks import Constraint, ViewMark
from shapeshift.streams import synchronous, writing
from shapeshift.streams.reading import within


class _Records:
    """What a declared type says of such a file. With no `element`, it is no collection, and is one document."""

    def __init__(self, serializer: Any, declared: Any) -> None:
        serializer._codec_for(declared)
        mapper = serializer._mapping()
        shape: Shape = mapper.inspect(lambda _: mapper.scope.shape(declared))
        while (meant := mapper.scope.expand(shape)) is not None:
            shape = meant
        cases = [case for case in shape.args if case != NONE] if shape.origin is Union else []
        shape = cases[0].with_marks(*shape.metadata) if len(cases) == 1 and cases[0].origin in SEQUENCES else shape
        self.shape, self.is_declared = shape, shape != ANY
        is_fixed = shape.origin is tuple and shape.args and shape.args[-1] != ELLIPSIS
        is_collection = shape.origin in SEQUENCES and not is_fixed and mapper.converters.find(shape) is None
        views = [mark for mark in shape.metadata if isinstance(mark, ViewMark)]
        self.has_elements = is_collection or not self.is_declared
        self.element = shape.argument(0).with_marks(*views).annotation if is_collection else Any
        self.steps = metadata.demands_of(shape).steps if is_collection else []

    def check(self, records: Any) -> Any:
        """Applies the marks on the collection itself."""
        for step in self.steps:
            if not isinstance(step, Constraint):
                step.function(records)
            elif fault := Checks(step).fault(records):
                raise SerializationError(fault, code="constraint")
        return records

    def collect(self, values: list[Any]) -> Any:
        """The declared collection."""
        try:
            records = self.check(SEQUENCES.get(self.shape.origin, list)(values))
        except TypeError as error:
            raise SerializationError(f"the records do not fit {self.shape.label}: {error}") from error
        return iter(records) if self.shape.origin is abc.Iterator else records


def write(serializer: Any, file: Any, value: Any, declared: Any) -> None:
    """Every line ends in a newline."""
    records = _Records(serializer, declared)
    if not records.has_elements:
        serializer.write_documents(file, [value], declared)
        return
    is_record = hasattr(value, "_fields") or not isinstance(value, (list, tuple, abc.Set, deque, abc.Iterator, range))
    if is_record and not (records.is_declared and isinstance(value, records.shape.origin)):
        raise TypeError(
            f"this file holds a list of records, not a {type(value).__name__}; pass [value], or declare its type"
        )
    writing.check_values(value)
    values = records.check(list(value)) if records.steps else value
    serializer.write_documents(file, values, records.element)


def read(serializer: Any, data: bytes, declared: Any, path: Path) -> Any:
    """Format version 2 wrote such a file as one array, with no final newline."""
    records = _Records(serializer, declared)
    if not (records.has_elements or path.steps):
        return serializer.deserialize(data, declared)
    readings = [lambda: _at(serializer, data, declared, path) if path.steps else _all(serializer, data, records)]
    if _may_be_whole(serializer, data):
        whole = [lambda: serializer.deserialize_fragment(data, path, declared)]
        readings = readings + whole if data.rstrip(b"\0").endswith(b"\n") else whole + readings
    try:
        return readings[0]()
    except SerializationError as first:
        if len(readings) == 1 or not records.is_declared:
            raise
        try:
            return readings[1]()
        except SerializationError:
            raise first from None


def _may_be_whole(serializer: Any, data: bytes) -> bool:
    """Whether there is one document, and that an array. With references, an array is a map with an id."""
    decoder = serializer.decoder(data)
    try:
        if decoder.next_token() != Token.START_VECTOR and b'"$values"' not in data[:32]:
            return False
        fragments.pass_document(decoder)
    except ShapeShiftError:
        return False
    return True


def _all(serializer: Any, data: bytes, records: _Records) -> Any:
    values: list[Any] = []
    try:
        values.extend(serializer.iter_documents(data, records.element, on_error=_raise))
    except SerializationError as error:
        error.steps_outward.append(len(values))
        raise
    return records.collect(values)


def _raise(error: ShapeShiftError, line: bytes) -> None:
    """As `on_error`, it has each line read by itself, so that a torn one is blamed and not the next."""
    raise error


def _at(serializer: Any, data: bytes, declared: Any, path: Path) -> Any:
    deque(synchronous.sound_lines(serializer, data, _raise, False), 0)
    decoder, skipping = serializer.decoder(data), fragments.SkippingCodec("a value")
    decoder.reads_several, count, record = True, 0, None
    while decoder.next_token() != Token.END_DOCUMENT:
        start = decoder.position
        skipping.read_from(decoder)
        record = decoder.slice(start, decoder.position) if count == path.steps[0] else record
        count += 1
    if record is None:
        raise navigation.missing_step(path.steps, 0, f"a list of {count} records")
    with within(path.steps[:1]):
        return serializer.deserialize_fragment(record, Path(path.steps[1:]), declared)
