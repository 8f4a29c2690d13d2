"""What each command does."""

from __future__ import annotations

import json
import os
import pkgutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import Any

from shapeshift import known_formats
from shapeshift._core.path import Path
from shapeshift._core.settings import Limits
from shapeshift._core.tokens import Token
from shapeshift._core.value import Value
from shapeshift.cli import files
from shapeshift.files.compression import without_compression
from shapeshift.serializer import Serializer
from shapeshift.streams import copying

# The user names these files, so the only limit is on nesting.
_LIMITS = Limits(**dict.fromkeys(("max_collection_length", "max_string_length", "max_binary_length"), sys.maxsize))
_LIMITS = _LIMITS.replace(max_buffered_size=sys.maxsize)
_JSON_OPTIONS = ("indent", "allow_nan", "allow_comments", "allow_trailing_commas")


class CommandError(Exception):
    """The command cannot do as it was asked."""


def _serializer(name: str | None, path: str, option: str, arguments: Namespace) -> Serializer:
    """The format that is named, or else that of the file's extension. A pipe has JSON."""
    try:
        if name is not None or path == files.STANDARD:
            cls = known_formats.by_name(name or "json")
        else:
            cls = known_formats.by_extension(path)
    except known_formats.UnknownFormatError as error:
        raise CommandError(f"{error}; name one with {option}" if name is None else str(error)) from None
    given = {key: value for key in _JSON_OPTIONS if (value := getattr(arguments, key, None)) is not None}
    return cls(limits=_LIMITS, **(given if cls.format_name == "json" else {}))


def _load(name: str) -> Any:
    """The object that `module:name` stands for. The current folder is searched too, as by `python -m`."""
    if ":" not in name:
        raise CommandError(f"expected module:name, found {name!r}")
    sys.path.insert(0, os.getcwd())
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:
        raise CommandError(f"cannot load {name}: {type(error).__name__}: {error}") from None


def _configured(arguments: Namespace, path: str) -> Serializer:
    if arguments.serializer is None:
        serializer = _serializer(arguments.source_format, path, "--from", arguments)
    elif not isinstance(serializer := _load(arguments.serializer), Serializer):
        raise CommandError(f"{arguments.serializer} is not a serializer")
    return serializer.replace(naming=arguments.naming) if arguments.naming else serializer


def _holds_lines(path: str) -> bool:
    return without_compression(path).lower().endswith((".ndjson", ".jsonl"))


def _copy(pieces: Iterable[copying.Piece], arguments: Namespace, may_be_empty: bool) -> None:
    target = _serializer(arguments.target_format, arguments.output, "--to", arguments)
    if arguments.indent is not None and (target.format_name != "json" or _holds_lines(arguments.output)):
        raise CommandError("--indent is for JSON output, and not for NDJSON")
    is_json_file = without_compression(arguments.output).lower().endswith(".json")
    holds_one = target.document_separator is None or is_json_file
    with files.open_output(arguments.output) as file, copying.piece_writer(target, file) as writer:
        for key, piece in pieces:
            if writer.documents and holds_one:
                raise CommandError("the input has several documents and the output holds one; pass --wrap for a vector")
            writer.add(key, piece)
        if not writer.documents and (holds_one or not may_be_empty):
            raise CommandError("the input has no document")
        as_text = writer.encoder.conversions if target.is_text else 0
    if as_text:
        print(f"shapeshift: {as_text} binary values, dates or keys were written as text", file=sys.stderr)


def _wrapped(pieces: Iterable[copying.Piece]) -> Iterator[copying.Piece]:
    yield None, Token.START_VECTOR
    yield from pieces
    yield None, Token.END_VECTOR


def _to_terminal(arguments: Namespace) -> bool:
    return arguments.output == files.STANDARD and sys.stdout.isatty()


def convert(arguments: Namespace) -> None:
    """Copies every document into another format."""
    source = _serializer(arguments.source_format, arguments.input, "--from", arguments)
    with files.open_input(arguments.input, not _to_terminal(arguments)) as file:
        pieces: Iterable[copying.Piece]
        if arguments.split is None:
            pieces = copying.pieces(source, file, None)
        else:
            pieces = ((None, value) for value in source.iter_sequence(file, Value, path=arguments.split))
        may_be_empty = arguments.split is not None or _holds_lines(arguments.input)
        _copy(_wrapped(pieces) if arguments.wrap else pieces, arguments, may_be_empty)


def get(arguments: Namespace) -> None:
    """Writes the value at a path."""
    source = _serializer(arguments.source_format, arguments.input, "--from", arguments)
    with files.open_input(arguments.input, not _to_terminal(arguments)) as file:
        _copy(copying.pieces(source, file, Path(arguments.path).steps), arguments, False)


def validate(arguments: Namespace) -> None:
    """Reads every document, or every element of a vector, as a type."""
    serializer, declared = _configured(arguments, arguments.input), _load(arguments.type)
    with files.open_input(arguments.input, True) as file:
        if arguments.each is None:
            count = sum(1 for _ in serializer.iter_documents(file, declared))
        else:
            count = sum(1 for _ in serializer.iter_sequence(file, declared, path=arguments.each))
    if arguments.each is None and not _holds_lines(arguments.input):
        if not count:
            raise CommandError("the input has no document")
        if count > 1 and without_compression(arguments.input).lower().endswith(".json"):
            raise CommandError(f"a .json file holds one document, and this has {count}")
    print(f"{count} valid {'document' if arguments.each is None else 'element'}{'' if count == 1 else 's'}")


def schema(arguments: Namespace) -> None:
    """Prints the JSON Schema of a type."""
    print(json.dumps(_configured(arguments, files.STANDARD).json_schema(_load(arguments.type)), indent=2))
