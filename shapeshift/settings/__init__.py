"""A program's settings, from several sources that each hold a part."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from shapeshift import known_formats
from shapeshift._core.errors import SerializationError
from shapeshift._core.path import Path
from shapeshift._core.plain.instances import FormatValueCodec
from shapeshift._option_values import Role
from shapeshift._options import Options
from shapeshift._plain_format import Plain
from shapeshift.contracts import UndocumentedContract
from shapeshift.mapping.describing import described
from shapeshift.settings import faults, layers, merging, variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import TypeForm, TypeVar

    T = TypeVar("T", default=Any)

FileName = str | os.PathLike[str]


class _Merged(Plain):
    """Plain data that may hold a value of one format's own, such as a YAML tag."""

    role = Role.SETTINGS

    def native_converter(self, annotation: Any, shared: Any) -> Any:
        if not hasattr(annotation, "__shapeshift_format__"):
            return None
        return described(FormatValueCodec(annotation), UndocumentedContract(annotation))


def read_settings(
    type: TypeForm[T],
    /,
    *files: FileName,
    path: Path | str = "$",
    missing_ok: bool = False,
    env_prefix: str | None = None,
    env: Mapping[str, str] | None = None,
    dotenv: FileName | None = None,
    secrets_dir: FileName | None = None,
    overrides: Any = None,
    **options: Any,
) -> T:
    """Merges the sources, and applies the type once. docs/configuration.md has the rules.

    Later ones win: defaults, `files` in order, `secrets_dir`, `dotenv`, `env`, and `overrides`, which is a mapping.
    `env` is `os.environ` unless it is given.
    The three with variables are read only with an `env_prefix`, which may be empty. `path` applies to each file.
    With `missing_ok`, a file, a folder or a `path` that is not there is passed over. The options are a serializer's.
    """
    if env_prefix is None and (dotenv is not None or secrets_dir is not None):
        raise TypeError('the names in dotenv and secrets_dir have a prefix; pass env_prefix, which may be ""')
    shared = {name: value for name, value in options.items() if name in (Options.__init__.__kwdefaults__ or ())}
    own = {name: value for name, value in options.items() if name not in shared}
    formats = [known_formats.by_extension(file) for file in files]
    if strangers := own.keys() - {name for cls in formats for name in layers.options_of(cls)}:
        raise TypeError(f"read_settings() has no option {min(strangers)!r}, nor has the format of any of its files")
    reader = _Merged(text=False, attributes=False, allow_nan=True, nan_as_null=False, **{"errors": "all"} | shared)
    contract, report = reader.contract(type), faults.Report()
    given: list[layers.Layer | None] = [
        layers.from_file(file, cls, own | {"limits": reader.limits}, Path(path), missing_ok)
        for file, cls in zip(files, formats, strict=True)
    ]
    if env_prefix is not None:
        sources = [] if secrets_dir is None else [variables.in_folder(secrets_dir, missing_ok)]
        sources += [] if dotenv is None else [variables.in_dotenv(dotenv, missing_ok, report)]
        # It is no default, since the signature would show every variable.
        env = os.environ if env is None else env
        sources.append([variables.Variable(name, text, faults.Origin(variable=name)) for name, text in env.items()])
        given += [variables.as_layer(found, env_prefix, contract, reader.limits, report) for found in sources]
    given.append(None if overrides is None else layers.Held(overrides, faults.Origin(name="overrides"), False))
    merger = merging.Merger(report, env_prefix, shared.get("unknown", "error") == "error")
    data, value = merger.root(contract, [layer for layer in given if layer is not None]), None
    try:
        value = reader.deserialize(data, type)
    except SerializationError as error:
        report.add_found_in_merged(error)
    # Raised out here, since the error above may repeat a value.
    report.raise_any()
    return value  # type: ignore[return-value]
