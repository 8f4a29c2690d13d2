"""One type's place in a table: its column, the way in for a value, and the way back to a document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from shapeshift._core.columns import builders
from shapeshift.tables.arrow import pa


def same(value: Any) -> Any:
    """For a value that needs no change."""
    return value


@dataclass(eq=False)
class Part:
    """`restore` turns a value of the column into plain data that reads, as JSON, as the declared type.

    Parts of the cases of a union may share a column, each with its own `prepare` and `restore`.
    """

    type: Any
    column: builders.Column
    prepare: Callable[[Any], Any] | None = None
    restore: Callable[[Any], Any] = same
    # Those of the column's children, in order.
    children: Sequence[Part] = ()
    # The column holds the values themselves, and not something that is written for them.
    is_direct: bool = True
    # For a struct, the parts by attribute. For a union, those for each class.
    members: dict[Any, Part] = field(default_factory=dict)
    cases: dict[Any, Part] = field(default_factory=dict)
    # The value that is null beside None; and in a case of a union, its tag.
    unset: Any = None
    tag: Any = None

    @property
    def inlet(self) -> builders.Inlet:
        """The way in."""
        return builders.Inlet(self.column, self.prepare, self.unset)

    def take(self) -> Any:
        """Empties the column into a `pyarrow.Array`, with no copy."""
        length, nulls, buffers = self.column.take()
        buffers = [None if data is None else pa.py_buffer(data) for data in buffers]
        if isinstance(self.column, builders.ChoiceColumn):
            choices = pa.array(self.column.choices, self.type.value_type)
            return pa.DictionaryArray.from_buffers(self.type, length, buffers, choices, nulls)
        if pa.types.is_null(self.type):
            return pa.nulls(length)
        children = [child.take() for child in self.children] or None
        return pa.Array.from_buffers(self.type, length, buffers, nulls, children=children)
