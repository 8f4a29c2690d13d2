"""Records as Arrow tables, and back. This needs the extra `arrow`.

This module is only the serializer's methods. What does the work is imported when one is first called.
"""

from __future__ import annotations

from shapeshift._core.engine import Undeclared
from shapeshift._lazy import LazyModule
from shapeshift.streams import StreamCalls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.errors import ShapeShiftError
    from shapeshift._core.path import Path
    from shapeshift.context import SerializationContext
    from shapeshift.tables import layout as _layout, reading as _reading, writing as _writing

    Context = SerializationContext | None
    OnError = Callable[[ShapeShiftError, bytes], object] | None
else:
    _layout = LazyModule("tables.layout")
    _reading = LazyModule("tables.reading")
    _writing = LazyModule("tables.writing")

_ANY: Any = Undeclared
ROWS = 65536


def is_table(value: Any) -> bool:
    """Whether a value is written through Arrow. A pandas Series of objects has nothing that Arrow could add."""
    if not hasattr(type(value), "__arrow_c_stream__"):
        return False
    if not any(base.__name__ == "Series" for base in type(value).__mro__):
        return True
    from importlib.util import find_spec

    return str(value.dtype).lower() != "object" and find_spec("pyarrow") is not None


class TableCalls(StreamCalls):
    """The calls of every serializer for tables. docs/tables.md describes them. `type` is that of one record."""

    def arrow_schema(self, type: Any) -> Any:
        """The `pyarrow.Schema` of a table of such records."""
        return _layout.Layout(self, type).schema

    def read_table(self, source: Any, type: Any, path: Path | str | None = None, on_error: OnError = None) -> Any:
        """A `pyarrow.Table` of the records at a path, or of the documents. One that is a vector gives its elements."""
        return _reading.table(self, source, type, path, on_error, ROWS)

    def read_batches(
        self, source: Any, type: Any, path: Path | str | None = None, on_error: OnError = None, rows: int = ROWS
    ) -> Any:
        """The same as a `pyarrow.RecordBatchReader`, which holds only one batch of at most so many `rows`."""
        return _reading.reader(self, source, type, path, on_error, rows)

    def write_sequence(
        self, file: Any, values: Any, type: Any = _ANY, *, count: int | None = None, context: Context = None
    ) -> int:
        """Writes one vector, of values or of a table's rows, and gives their number. `type` is that of an element."""
        return super().write_sequence(file, self._rows_of(values, type), type, count=count, context=context)

    def write_documents(self, file: Any, values: Any, type: Any = _ANY, *, context: Context = None) -> int:
        """Writes each value, or each row of a table, as a document of its own, and gives their number."""
        return super().write_documents(file, self._rows_of(values, type), type, context=context)

    async def write_sequence_async(
        self, writer: Any, values: Any, type: Any = _ANY, *, count: int | None = None, context: Context = None
    ) -> int:
        """`write_sequence`, waiting for the writer after each element."""
        rows = self._rows_of(values, type)
        return await super().write_sequence_async(writer, rows, type, count=count, context=context)

    async def write_documents_async(
        self, writer: Any, values: Any, type: Any = _ANY, *, context: Context = None
    ) -> int:
        """`write_documents`, waiting for the writer after each value."""
        return await super().write_documents_async(writer, self._rows_of(values, type), type, context=context)

    def _rows_of(self, values: Any, declared: Any) -> Any:
        return _writing.rows_of(self, values, declared) if is_table(values) else values
