"""One source's value at one place. It stays unread until the declared type says what to read it as."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from shapeshift._core import fragments
from shapeshift._core.errors import SerializationError, ShapeShiftError
from shapeshift._core.path import Path
from shapeshift._core.tokens import Token
from shapeshift.files import opening
from shapeshift.settings.faults import Origin, Steps
from shapeshift.streams import one_value


class Entry(NamedTuple):
    """One entry of a map. A `key` that is not a string has its text for a `name`, if it has any."""

    name: Any
    key: Any
    value: Layer
    origin: Origin
    # It is there for another purpose, as one that holds a YAML anchor is.
    may_pass: bool = False


class Layer:
    """Its names are those on the wire, unless it has `attributes`."""

    origin: Origin
    has_attributes = False

    def entries(self) -> list[Entry] | None:
        """None if it is no map."""
        return None

    def elements(self) -> list[Layer] | None:
        """None if it is no vector."""
        return None

    def is_null(self) -> bool:
        """In YAML, such a value may also be an empty container."""
        return False

    def read(self, declared: Any) -> Any:
        """Its value as a type that is made of plain ones. If it does not fit, it is as under `Any`."""
        raise NotImplementedError

    def texts(self) -> Iterator[str]:
        """The scalars within it, for keeping them out of a message."""
        inner = self.elements() or [entry.value for entry in self.entries() or ()]
        for layer in inner:
            yield from layer.texts()
        for declared in () if inner else (str, Any):
            try:
                value = self.read(declared)
            except ShapeShiftError:
                continue
            yield from () if value is None else (str(value),)


class Document:
    """A file, or the JSON in a variable. `serializer` has only its format's own options."""

    def __init__(self, serializer: Any, data: bytes, origin: Origin) -> None:
        self.serializer, self.data, self.origin = serializer, data, origin
        self.decoder = decoder = serializer.decoder(data)
        start = decoder.mark()
        fragments.pass_document(decoder)
        decoder.rewind(start)

    @contextmanager
    def at(self, mark: Any) -> Iterator[Any]:
        """The decoder, on a value."""
        back = self.decoder.mark()
        self.decoder.visit(mark)
        try:
            yield self.decoder
        finally:
            self.decoder.rewind(back)

    def origin_here(self, steps: Steps) -> Origin:
        """That of what is next."""
        if self.origin.variable is not None:
            return self.origin
        self.decoder.next_token()
        self.decoder.locate(place := SerializationError(""))
        position = self.decoder.position
        return self.origin._replace(
            find_line=(lambda: (place.line, place.column)) if place.line else lambda: self._line_at(position, steps)
        )

    def _line_at(self, position: int, steps: Steps) -> tuple[int | None, int | None]:
        if not self.serializer.streams_within_values:
            return self.serializer.line_of(self.data, steps), None
        place = self.decoder.error("", position)
        return place.line, place.column


class Written(Layer):
    """The value that is next in a document. `steps` lead there."""

    def __init__(self, document: Document, steps: Steps) -> None:
        self.document, self.steps = document, steps
        self.token = document.decoder.next_token()
        self.mark, self.origin = document.decoder.mark(), document.origin_here(steps)

    def is_null(self) -> bool:
        return bool(self.token == Token.NULL)

    def entries(self) -> list[Entry] | None:
        with self.document.at(self.mark) as decoder:
            if not decoder.try_read_start_map():
                return None
            found = []
            while not decoder.try_read_end_map():
                start, origin = decoder.mark(), self.document.origin_here(self.steps)
                name, key = _key_of(decoder, start)
                value, may_pass = Written(self.document, (*self.steps, key)), decoder.may_pass_unknown()
                is_own_line = self.document.serializer.streams_within_values or decoder.takes_any_keys
                found.append(Entry(name, key, value, origin if is_own_line else value.origin, may_pass))
                decoder.skip()
            return found

    def elements(self) -> list[Layer] | None:
        with self.document.at(self.mark) as decoder:
            if self.token == Token.BINARY or not decoder.try_read_start_vector():
                return None
            found: list[Layer] = []
            while not decoder.try_read_end_vector():
                found.append(Written(self.document, (*self.steps, len(found))))
                decoder.skip()
            return found

    def read(self, declared: Any) -> Any:
        try:
            return self._read(declared)
        except SerializationError as error:
            if declared is Any or "version=" in error.reason:
                raise
            if hasattr(value := self._read(Any), "__shapeshift_format__"):
                raise
        return value

    def _read(self, declared: Any) -> Any:
        with self.document.at(self.mark) as decoder:
            return self.document.serializer._codec_for(declared).read_from(decoder)


def _key_of(decoder: Any, start: Any) -> tuple[Any, Any]:
    """Its text, and its value under `Any`."""
    key = NotImplemented
    if decoder.try_begin_native_key():
        try:
            key = decoder.read_any_key()
        except SerializationError:
            key = NotImplemented
        decoder.rewind(start)
    try:
        name = decoder.read_name()
    except SerializationError:
        if key is NotImplemented:
            raise
        decoder.rewind(start)
        decoder.skip_key()
        return key, key
    return name, name if key is NotImplemented else key


class Held(Layer):
    """A value of the program's own. An instance that `opens` gives its members to be merged, as a default does."""

    has_attributes = True

    def __init__(self, value: Any, origin: Origin, opens: bool) -> None:
        self.value, self.origin, self.opens = value, origin, opens

    def is_null(self) -> bool:
        return self.value is None

    def entries(self) -> list[Entry] | None:
        if not isinstance(self.value, Mapping):
            return None
        return [Entry(key, key, self.within(item), self.origin) for key, item in self.value.items()]

    def elements(self) -> list[Layer] | None:
        return [self.within(item) for item in self.value] if type(self.value) in (list, tuple) else None

    def within(self, value: Any) -> Held:
        """A part of it."""
        return Held(value, self.origin, self.opens)

    def read(self, declared: Any) -> Any:
        return self.value


def options_of(cls: type) -> frozenset[str]:
    """The options that a format has beyond those of every serializer."""
    return frozenset(getattr(vars(cls).get("__init__"), "__kwdefaults__", None) or ()) | {"limits"}


def from_file(file: Any, cls: Any, options: dict[str, Any], path: Path, missing_ok: bool) -> Layer | None:
    """None for one that is missing, or lacks the path, if that is allowed."""
    name = os.fsdecode(file)
    serializer = cls(**{key: value for key, value in options.items() if key in options_of(cls)})
    try:
        data = one_value.contents_of(serializer, file)
    except FileNotFoundError:
        if missing_ok:
            return None
        raise
    with opening.named_errors(name):
        document = Document(serializer, data, Origin(name))
        missing = fragments.follow(document.decoder, path.steps)
        if missing is not None and not missing_ok:
            raise missing
        return None if missing is not None else Written(document, path.steps)
