"""What each command does."""

import itertools
import json
import os
import pkgutil
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from shapeshift import known_formats
from shapeshift._core.errors import ShapeShiftError
from shapeshift._core.path import split_at_wildcard
from shapeshift._core.settings import Limits
from shapeshift._core.tokens import Token
from shapeshift._core.value import Value
from shapeshift.cli import files, inference, source_code, table_files
from shapeshift.files.chunks import CHUNK, chunk_reader
from shapeshift.files.compression import holds_lines, without_compression
from shapeshift.serializer import Serializer
from shapeshift.streams import copying, selecting, synchronous
from shapeshift.streams.writing import needs_count

# The user names these files, so the only limit is on nesting.
_LIMITS = Limits(**dict.fromkeys(("max_collection_length", "max_string_length", "max_binary_length"), sys.maxsize))
_LIMITS = _LIMITS.replace(max_buffered_size=sys.maxsize)
_JSON_OPTIONS = ("indent", "allow_nan", "allow_comments", "allow_trailing_commas")


class CommandError(Exception):
    """The command cannot do as it was asked."""


class ReportedError(Exception):
    """The command has failed, and has said why."""


def _cause(error: Exception, source: str) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, ShapeShiftError) and source != files.STANDARD:
        error.file = source
    # The library names its options, and here they are flags.
    text = re.sub(r"pass allow_(\w+)=True", lambda found: f"pass --allow-{found[1].replace('_', '-')}", str(error))
    text = text.replace('version="1.1" or version="1.2"', "--yaml-version 1.1 or 1.2")
    return f"{source}: {text}" if isinstance(error, OSError) and source != files.STANDARD else text


def report(error: Exception, source: str) -> None:
    """Prints one line on standard error."""
    print("shapeshift:", " ".join(_cause(error, source).splitlines()), file=sys.stderr)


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
    if cls.format_name == "yaml":
        indent = given.get("indent", 2) if option == "--to" else 2
        given = {"version": getattr(arguments, "yaml_version", None), "indent": indent}
    return cls(limits=_LIMITS, **(given if cls.format_name in ("json", "yaml") else {}))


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


@contextmanager
def _checked_lines(serializer: Serializer, arguments: Namespace) -> Iterator[tuple[Any, Any]]:
    """What gives an input with no bad line, and what counts one that is skipped. Any other raises."""
    skipped = 0

    def skip(error: ShapeShiftError, record: bytes) -> None:
        nonlocal skipped
        skipped += 1
        if skipped == 1:
            report(error, arguments.input)

    def check(file: Any) -> Any:
        if arguments.skip_bad:
            return synchronous.sound_lines(serializer, file, skip)
        if serializer.document_separator != b"\n" or arguments.run is convert or _is_json_file(arguments.input):
            return file
        has_lines, source = _has_records(serializer, arguments.input, file)
        return synchronous.sound_lines(serializer, source, None, arguments.run is infer) if has_lines else source

    if arguments.skip_bad and (serializer.document_separator != b"\n" or _is_json_file(arguments.input)):
        raise CommandError("--skip-bad is for JSON with a document on each line, as in .ndjson or a pipe")
    yield check, skip
    if skipped:
        print(f"shapeshift: skipped {_counted(skipped, 'bad line')}", file=sys.stderr)


def _has_records(serializer: Serializer, path: str, file: Any) -> tuple[bool, Any]:
    """Whether an input can be read a record at a time, and that input as it was.

    JSON can if its name says so, or if its first line is a whole document of a modest size.
    """
    if serializer.document_separator != b"\n" or holds_lines(path):
        return True, file
    chunks, head = iter(chunk_reader(file), b""), b""
    while b"\n" not in head and len(head) < CHUNK and (chunk := next(chunks, b"")):
        head += chunk
    line, end, _ = head[:CHUNK].partition(b"\n")
    try:
        serializer.decoder(line).skip()
    except ShapeShiftError:
        end = b""
    return bool(end), itertools.chain([head], chunks)


def _is_json_file(path: str) -> bool:
    return without_compression(path).lower().endswith(".json")


def _target(arguments: Namespace) -> Serializer:
    target = _serializer(arguments.target_format, arguments.output, "--to", arguments)
    if arguments.indent is not None and (target.format_name not in ("json", "yaml") or holds_lines(arguments.output)):
        raise CommandError("--indent is for JSON and YAML output, and not for NDJSON")
    return target


def _holds_one(target: Serializer, arguments: Namespace) -> bool:
    return target.document_separator is None or _is_json_file(arguments.output)


def _copy(read: Callable[[Any], Iterable[copying.Piece]], arguments: Namespace, may_be_empty: bool) -> None:
    target = _target(arguments)
    holds_one = _holds_one(target, arguments)
    # The input is closed first. It may be the file to replace, and Windows replaces none that is open.
    with (
        files.open_output(arguments.output) as file,
        copying.piece_writer(target, file) as writer,
        files.open_input(arguments.input, not _to_terminal(arguments)) as source,
    ):
        for key, piece in _wrapped(read(source)) if arguments.wrap else read(source):
            if writer.documents and holds_one:
                raise CommandError("there are several values, and the output holds one; pass --wrap for a vector")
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


def _records(serializer: Serializer, file: Any, declared: Any, path: str, on_error: Any = None) -> Iterator[Any]:
    """In each document: the matches of a path that has wildcards, or else the elements of the vector there."""
    selection = selecting.matches_of(path) if split_at_wildcard(path)[1] else selecting.elements_at(path)
    return synchronous.iterate_in_each(serializer, file, declared, selection, on_error)


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def convert(arguments: Namespace) -> None:
    """Copies every document into another format, or records to and from Parquet and Arrow IPC."""
    from_table = table_files.format_of(arguments.source_format, arguments.input)
    to_table = table_files.format_of(arguments.target_format, arguments.output)
    declared = None if arguments.type is None else _load(arguments.type)
    if arguments.naming and declared is None:
        raise CommandError("--naming is for the type that --type gives")
    if from_table:
        return _from_table(arguments, from_table, to_table, declared)
    if to_table:
        return _to_table(arguments, to_table, declared)
    if declared is not None:
        raise CommandError("--type is for Parquet or Arrow IPC, on either side; other documents are copied as they are")
    source = _serializer(arguments.source_format, arguments.input, "--from", arguments)

    def pieces(file: Any) -> Iterable[copying.Piece]:
        if arguments.split is None:
            return copying.pieces(source, file, None)
        return ((None, value) for value in _records(source, file, Value, arguments.split))

    with _checked_lines(source, arguments) as (check, _):
        _copy(lambda file: pieces(check(file)), arguments, arguments.split is not None or holds_lines(arguments.input))


def _from_table(arguments: Namespace, kind: str, to_table: str | None, declared: Any) -> None:
    if arguments.split is not None or arguments.skip_bad or (to_table and declared is not None):
        raise CommandError("--split and --skip-bad are not for a table, nor is --type between two")
    target = None if to_table else _target(arguments).replace(naming=arguments.naming)
    with files.open_output(arguments.output) as file, table_files.reading(kind, arguments.input) as batches:
        if target is None:
            table_files.write(str(to_table), file, batches)
        elif arguments.wrap or _holds_one(target, arguments):
            with synchronous.rewritable(file) if needs_count(target) else nullcontext(file) as output:
                target.write_sequence(output, batches, declared or Any)
        else:
            target.write_documents(file, batches, declared or Any)


def _to_table(arguments: Namespace, kind: str, declared: Any) -> None:
    from shapeshift.tables import ROWS, reading

    source = _serializer(arguments.source_format, arguments.input, "--from", arguments).replace(naming=arguments.naming)
    path, is_inferred, is_pipe = arguments.split, declared is None, not os.path.isfile(arguments.input)
    with (
        files.open_output(arguments.output) as output,
        table_files.rereadable(arguments.input) if is_inferred and is_pipe else nullcontext() as copy,
        _checked_lines(source, arguments) as (check, skip),
    ):
        if is_inferred:
            with nullcontext(copy) if copy else files.open_input(arguments.input, True) as file:
                lines = synchronous.sound_lines(source, file, lambda *_: None) if arguments.skip_bad else file
                declared, are_vectors = _inferred(source, lines, path)
                path = "$" if are_vectors else path
        if copy:
            copy.seek(0)
        with nullcontext(copy) if copy else files.open_input(arguments.input, True) as file:
            on_error = skip if arguments.skip_bad else None
            lines = file if path is None else check(file)
            batches = reading.reader(source, lines, declared, path, on_error, ROWS, is_inferred)
            table_files.write(kind, output, batches)


def _inferred(source: Serializer, file: Any, path: str | None) -> Any:
    records = None if path is None else ((None, value) for value in _records(source, file, Value, path))
    seen = inference.survey(records or copying.pieces(source, file, None))
    if not seen.count or (path is None and seen.element is not None and not seen.element.count and not seen.shape):
        raise CommandError("the input has no record to give the columns; pass --type")
    return source_code.record_type(seen, path is None)


def get(arguments: Namespace) -> None:
    """Writes the values that a path matches, in every document."""
    source = _serializer(arguments.source_format, arguments.input, "--from", arguments)
    lacking = selecting.Lacking()

    def matches(file: Any) -> Iterator[copying.Piece]:
        yield from copying.pieces(source, file, arguments.path, lacking)
        if lacking.count == lacking.documents:
            raise lacking.first or CommandError("the input has no document")

    with _checked_lines(source, arguments) as (check, _):
        _copy(lambda file: matches(check(file)), arguments, True)
    if lacking.count:
        print(f"shapeshift: {lacking.count} of {lacking.documents} documents lack the path", file=sys.stderr)


def infer(arguments: Namespace) -> None:
    """Prints dataclasses that read each document of a file. The type of one document is Root."""
    source = _serializer(arguments.source_format, arguments.input, "--from", arguments)
    with _checked_lines(source, arguments) as (check, _), files.open_input(arguments.input, True) as file:
        seen = inference.survey(copying.pieces(source, check(file), None))
    if not seen.count:
        raise CommandError("the input has no document")
    sys.stdout.buffer.write(source_code.module(seen).encode())


def validate(arguments: Namespace) -> None:
    """Reads every document, or every element of a vector, as a type, and reports each one that does not fit."""
    serializer, declared = _configured(arguments, arguments.input), _load(arguments.type)
    kind = "document" if arguments.each is None else "element"
    good = bad = 0

    def on_error(error: ShapeShiftError, record: bytes) -> None:
        nonlocal bad
        bad += 1
        if bad <= arguments.max_errors:
            report(error, arguments.input)

    with files.open_input(arguments.input, True) as file:
        if arguments.each is None and _is_json_file(arguments.input):
            # Its one document may span lines.
            records = serializer.iter_documents(file, declared)
        elif arguments.each is None:
            has_lines, source = _has_records(serializer, arguments.input, file)
            records = serializer.iter_documents(source, declared, on_error=on_error if has_lines else None)
        else:
            records = _records(serializer, file, declared, arguments.each, on_error)
        for _ in records:
            good += 1
    if bad == 1 and not good and arguments.each is None and arguments.max_errors:
        raise ReportedError
    if bad:
        hidden = f", of which {arguments.max_errors} are shown" if bad > arguments.max_errors else ""
        raise CommandError(f"{_counted(bad, f'invalid {kind}')}{hidden}, and {good} valid")
    if arguments.each is None and not holds_lines(arguments.input):
        if not good:
            raise CommandError("the input has no document")
        if good > 1 and _is_json_file(arguments.input):
            raise CommandError(f"a .json file holds one document, and this has {good}")
    print(_counted(good, f"valid {kind}"))


def schema(arguments: Namespace) -> None:
    """Prints the JSON Schema of a type."""
    print(json.dumps(_configured(arguments, files.STANDARD).json_schema(_load(arguments.type)), indent=2))
