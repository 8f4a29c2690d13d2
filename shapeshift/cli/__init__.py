"""The `shapeshift` command."""

import argparse
import errno
import os
import sys
from collections.abc import Callable, Sequence

from shapeshift._core.path import split_at_wildcard
from shapeshift._option_values import NAMINGS
from shapeshift.cli import commands
from shapeshift.cli.files import STANDARD

_FAILED, _INTERRUPTED, _READER_LEFT = 1, 130, 141


def _pattern(text: str) -> str:
    try:
        split_at_wildcard(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "shapeshift",
        description="Converts, queries, describes and validates documents. "
        "A file's extension gives its format, with or "
        "without .gz, .bz2, .xz or .zst after it. The file - is standard input or output, which is JSON unless a "
        "format is named.",
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        added = subparsers.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=run)
        return added

    convert, get, infer, validate, schema = map(
        command, (commands.convert, commands.get, commands.infer, commands.validate, commands.schema)
    )
    convert.add_argument("input", nargs="?", default=STANDARD)
    convert.add_argument("output", nargs="?", default=STANDARD)
    convert.add_argument("--wrap", action="store_true", help="write all the documents as one vector")
    convert.add_argument(
        "--split", type=_pattern, metavar="PATH", help="write each element of this vector as a document"
    )
    convert.add_argument("--type", metavar="module:Class", help="the type of a table's records (default: inferred)")
    convert.add_argument("--naming", choices=NAMINGS, help="the naming policy of that type")
    get.add_argument("input")
    get.add_argument("path", type=_pattern, help="such as '$.rows[3].name' or '$.rows[*].name'")
    get.add_argument("--wrap", action="store_true", help="write all the values as one vector")
    get.add_argument("-o", "--output", default=STANDARD, help="a file to write, in place of standard output")
    infer.add_argument("input", nargs="?", default=STANDARD)
    validate.add_argument("input")
    validate.add_argument("--max-errors", type=int, default=20, metavar="N", help="bad records to show (default: 20)")
    validate.add_argument(
        "--each", type=_pattern, metavar="PATH", help="check each element of this vector, or each match"
    )
    schema.add_argument("--format", dest="source_format", metavar="FORMAT", help="the format to describe")
    for reader in (convert, get, infer, validate):
        reader.add_argument("--from", dest="source_format", metavar="FORMAT", help="the format of the input")
        reader.add_argument("--yaml-version", choices=("1.1", "1.2"), help="what YAML means where the two differ")
        reader.add_argument("--allow-nan", action="store_true", help="NaN and Infinity in JSON")
        reader.add_argument("--allow-comments", action="store_true", help="comments in JSON")
        reader.add_argument("--allow-trailing-commas", action="store_true", help="trailing commas in JSON")
    for reader in (convert, get, infer):
        reader.add_argument("--skip-bad", action="store_true", help="pass over bad lines of NDJSON, and count them")
    for writer in (convert, get):
        writer.add_argument("--to", dest="target_format", metavar="FORMAT", help="the format of the output")
        writer.add_argument("--indent", type=int, metavar="SPACES", help="indent JSON or YAML output")
    for typed in (validate, schema):
        typed.add_argument("type", metavar="module:Class")
        typed.add_argument("--naming", choices=NAMINGS, help="the naming policy")
        typed.add_argument("--serializer", metavar="module:name", help="a serializer of yours, with its format")
    return parser


def _is_broken_pipe(error: Exception) -> bool:
    """Windows reports one as EINVAL."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid)


def main(words: Sequence[str] | None = None) -> int:
    """Runs a command, and gives its exit status."""
    arguments = _parser().parse_args(words)
    try:
        arguments.run(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except commands.ReportedError:
        return _FAILED
    except (commands.CommandError, ValueError, TypeError, OSError, ImportError) as error:
        if _is_broken_pipe(error):
            # Otherwise the interpreter's last flush fails too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _READER_LEFT
        commands.report(error, getattr(arguments, "input", STANDARD))
        return _FAILED
    return 0
