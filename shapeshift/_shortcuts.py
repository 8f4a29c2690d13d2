"""The calls that need no serializer of the program's own."""

from __future__ import annotations

import functools
import pathlib
from collections.abc import Callable
from typing import Any

from shapeshift import known_formats
from shapeshift.serializer import Serializer
from shapeshift.streams.one_value import name_of
from shapeshift.tables import ROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import TypeForm, TypeVar

    from shapeshift._core.path import Path

    T = TypeVar("T", default=Any)

_ANY: Any = Any
_DEFAULT = Serializer()
_default: Callable[[Any], Serializer] = functools.cache(lambda cls: cls())
to_plain = _DEFAULT.to_plain
"""`Serializer.to_plain`, with the default options."""
from_plain = _DEFAULT.from_plain
"""`Serializer.from_plain`, with the default options."""


def _serializer(file: Any, options: dict[str, Any]) -> Serializer:
    name = name_of(file)
    if name is None:
        raise TypeError(f"this {type(file).__name__} has no name to give its format; use a serializer's own method")
    cls: Any = known_formats.by_extension(name)
    return cls(**options) if options else _default(cls)


def read_file(source: Any, type: TypeForm[T] = _ANY, path: Path | str = "$", **options: Any) -> T:
    """`Serializer.read_file`, in the format that the extension gives. The options are that serializer's."""
    return _serializer(source, options).read_file(source, type, path)


def write_file(target: Any, value: Any, type: Any = Any, **options: Any) -> None:
    """`Serializer.write_file`, in the format that the extension gives. The options are that serializer's."""
    _serializer(target, options).write_file(target, value, type)


def read_table(source: Any, type: Any, path: Path | str | None = None, on_error: Any = None, **options: Any) -> Any:
    """`Serializer.read_table`, for a file in the format that its extension gives. The options are that serializer's."""
    return _serializer(source, options).read_table(_as_file(source), type, path, on_error)


def read_batches(
    source: Any, type: Any, path: Path | str | None = None, on_error: Any = None, rows: int = ROWS, **options: Any
) -> Any:
    """The same for `Serializer.read_batches`."""
    return _serializer(source, options).read_batches(_as_file(source), type, path, on_error, rows)


def _as_file(source: Any) -> Any:
    return pathlib.Path(source) if isinstance(source, str) else source


def types_in(value: Any, **options: Any) -> list[Any]:
    """What `types=` needs, to save a value with `whole_state`. The options are those that it will be saved with.

    What cannot be saved at all is passed over here, and raises on saving.
    """
    cls: Any = known_formats.by_name("msgpack")
    missing: list[Any] = cls(**{"whole_state": True} | options)._missing_types(value, Any)
    return missing
