"""The base of every format's serializer."""

from __future__ import annotations

import importlib

from shapeshift._core.engine import Undeclared
from shapeshift._lazy import LazyModule
from shapeshift._mapping_engine import MappingEngine
from shapeshift.tables import TableCalls, is_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from collections.abc import Callable
    from typing import Any, overload

    from typing_extensions import TypeForm, TypeVar

    from shapeshift._core.path import Path
    from shapeshift.context import SerializationContext
    from shapeshift.streams import one_value as _one_value

    T = TypeVar("T", default=Any)
else:
    _one_value = LazyModule("streams.one_value")

_ANY: Any = Undeclared


class Serializer(MappingEngine, TableCalls):
    """Maps values to one format and back. It is immutable, thread-safe and picklable.

    docs/options.md describes the options. A format subclasses this, sets the class attributes that differ,
    and implements `create_decoder` and `create_encoder`.
    """

    __module__ = "shapeshift"

    def _prepare(self) -> None:
        super()._prepare()
        self._plain: dict[Any, Any] = {}

    def to_plain(self, value: Any, type: Any = Undeclared, *, text: bool = False) -> Any:
        """A value as dicts, lists and scalars. With `text`, dates and the like are strings, as in JSON."""
        return (self._plain.get(text) or self._make_plain(bool(text))).serialize(value, type)

    def from_plain(self, data: Any, type: TypeForm[T] = _ANY, *, attributes: bool = False) -> T:
        """The inverse, for either form. With `attributes`, any object is read by the names of its attributes."""
        key = "attributes" if attributes else "reading"
        value: T = (self._plain.get(key) or self._make_plain(key)).deserialize(data, type)
        return value

    def _make_plain(self, key: bool | str) -> Any:
        from shapeshift._plain_format import Plain

        shared = self._shared_options()
        shared |= {"allow_nan": getattr(self, "allow_nan", False), "nan_as_null": self.nan_as_null and bool(key)}
        plain = self.role.for_plain_data().given_to(Plain)(text=key is True, attributes=key == "attributes", **shared)
        return self._plain.setdefault(key, plain)

    def _in_json(self, **options: Any) -> Any:
        """A JSON serializer. A table holds JSON for the types that Arrow lacks, whatever its source was."""
        return importlib.import_module("shapeshift.json").JsonSerializer(**options)

    def read_file(self, source: Any, type: TypeForm[T] = _ANY, path: Path | str = "$") -> T:
        """The value in a file, given by name or open in binary mode, or the part of it at `path`."""
        value: T = _one_value.read(self, source, type, path)
        return value

    def write_file(self, target: Any, value: Any, type: Any = Undeclared) -> None:
        """Writes a value to a binary file, or to a name, whose file is replaced only when all has been written.

        An Arrow table is written as its rows, and `type` is then that of one record.
        """
        if is_table(value) and not self._has_own_mapping(value, type):
            _one_value.write_records(self, target, value, type)
        else:
            _one_value.write(self, target, value, type)

    def _has_own_mapping(self, table: Any, declared: Any) -> bool:
        """A frame is one value where it is saved whole, or has a converter."""
        if declared in type(table).__mro__:
            return True
        mapper = self._mapping()
        return self.whole_state or mapper.converters.find(mapper.scope.shape(type(table))) is not None

    def json_schema(
        self, type: Any, *, limits: bool = False, ref_template: str = "#/$defs/{name}", strict: bool = False
    ) -> dict[str, Any]:
        """The contract as JSON Schema 2020-12.

        limits: add this serializer's limits on lengths.
        ref_template: how a `$ref` is spelled. The definitions are under `$defs` whatever it is.
        strict: give the subset that structured output from a language model needs, or raise TypeError.
        """
        from shapeshift import _schema

        return _schema.document(self.contract(type), self, self.limits if limits else None, ref_template, strict)

    def path_of(self, type: builtins.type[T] | Any, select: Callable[[T], object]) -> Path:
        """The path of a member on the wire: `path_of(Order, lambda order: order.lines[3].sku)`."""
        from shapeshift._path_of import path_of

        return path_of(self, type, select)

    if TYPE_CHECKING:

        def serialize(self, value: Any, type: Any = ..., *, context: SerializationContext | None = None) -> bytes:
            """The bytes of a value, checked against its declared type."""

        @overload
        def deserialize(
            self, data: Any, type: builtins.type[T], *, context: SerializationContext | None = None
        ) -> T: ...
        @overload
        def deserialize(self, data: Any, type: TypeForm[T], *, context: SerializationContext | None = None) -> T: ...
        @overload
        def deserialize(self, data: Any, type: Any = ..., *, context: SerializationContext | None = None) -> Any: ...
        def deserialize(self, data: Any, type: Any = ..., *, context: SerializationContext | None = None) -> Any:
            """The value of a declared type that the data holds. All of the data must belong to it."""
