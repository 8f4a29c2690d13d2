"""Finds a format's serializer class by its name, or by a file's extension.

An outside format is known by an entry point in the group `shapeshift.formats`. The entry point has the format's
name, and leads to its serializer class. A built-in name or extension cannot be taken over.
"""

from __future__ import annotations

import importlib
import os

from shapeshift.files.compression import without_compression
from shapeshift.serializer import Serializer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "shapeshift.formats"
"""Where a package declares its formats."""

# Each format's class and extensions. They are listed here so that a look-up imports only the format that it finds.
_BUILT_IN = {
    "json": ("JsonSerializer", (".json", ".ndjson", ".jsonl", ".geojson", ".ipynb")),
    "msgpack": ("MsgPackSerializer", (".msgpack", ".mpk")),
    "ubjson": ("UbjsonSerializer", (".ubjson", ".ubj")),
    "cbor": ("CborSerializer", (".cbor",)),
    "taml": ("TamlSerializer", (".taml",)),
    "yaml": ("YamlSerializer", (".yaml", ".yml")),
    "toml": ("TomlSerializer", (".toml",)),
}


class UnknownFormatError(LookupError, ValueError):
    """No usable format has this name or extension. The message says which formats there are, or what is broken."""


def names() -> list[str]:
    """The built-in formats, then the installed ones. None is imported."""
    return [*_BUILT_IN, *sorted(_installed())]


def by_name(name: str) -> type[Serializer]:
    """The serializer class of a format, such as "json". Case does not matter."""
    key = name.lower()
    if key in _BUILT_IN:
        built_in: type[Serializer] = getattr(importlib.import_module(f"shapeshift.{key}"), _BUILT_IN[key][0])
        return built_in
    installed = _installed()
    if key not in installed:
        raise UnknownFormatError(f"no format is named {name!r}; the formats are {', '.join(names())}")
    return _load(installed[key])


def by_extension(path: str | os.PathLike[str]) -> type[Serializer]:
    """The serializer class for a file's name, or for an extension with its dot. Case does not matter.

    An outside format has the extension that is its name. It can have more, by entry points named like ".ext".
    """
    _, dot, ending = os.path.basename(without_compression(path)).lower().rpartition(".")
    if dot:
        for name, (_, extensions) in _BUILT_IN.items():
            if dot + ending in extensions:
                return by_name(name)
        points = _entry_points()
        if found := points.get(dot + ending) or points.get(ending):
            return _load(found)
    raise UnknownFormatError(
        f"the extension of {os.fspath(path)!r} belongs to no format; the formats are {', '.join(names())}"
    )


def _entry_points() -> dict[str, list[EntryPoint]]:
    # This import, and the search of sys.path, cost more than the whole of the package's start-up.
    from importlib.metadata import entry_points

    found: dict[str, list[EntryPoint]] = {}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        found.setdefault(point.name.lower(), []).append(point)
    return found


def _installed() -> dict[str, list[EntryPoint]]:
    return {name: points for name, points in _entry_points().items() if name not in _BUILT_IN and name[:1] != "."}


def _load(points: list[EntryPoint]) -> type[Serializer]:
    point = points[0]
    targets = sorted({other.value for other in points})
    if len(targets) > 1:
        raise UnknownFormatError(f"{point.name!r} is claimed by {' and '.join(targets)}; uninstall all but one")
    try:
        found = point.load()
    except (ImportError, AttributeError) as error:
        raise UnknownFormatError(f"the format {point.name!r} cannot be loaded from {point.value}: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Serializer)):
        raise UnknownFormatError(f"the format {point.name!r} names {point.value}, which is not a Serializer class")
    return found
