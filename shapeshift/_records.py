"""Dataclasses that share one `__init__`. Generating one for each class would be a third of the first call's time."""

from __future__ import annotations

import dataclasses
import reprlib
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


def _init(self: Any, *values: Any, **named: Any) -> None:
    fields, state = self.__dataclass_fields__, vars(self)
    state.update(zip(self.__match_args__, values, strict=False), **named)
    if len(state) != len(values) + len(named) or not state.keys() <= fields.keys():
        raise TypeError(f"{type(self).__name__} takes each of these at most once: {', '.join(self._field_names)}")
    for name in self._field_names:
        if name in state:
            continue
        field = fields[name]
        if field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING:
            raise TypeError(f"{type(self).__name__} needs {name}")
        state[name] = field.default_factory() if field.default is dataclasses.MISSING else field.default


@reprlib.recursive_repr()
def _repr(self: Any) -> str:
    shown = (f"{field.name}={getattr(self, field.name)!r}" for field in dataclasses.fields(self) if field.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass_transform(eq_default=False, field_specifiers=(dataclasses.field,))
def record(cls: Class) -> Class:
    """`dataclass(eq=False)`."""
    made: Any = dataclasses.dataclass(cls, init=False, repr=False, eq=False)
    made.__init__, made.__repr__ = _init, _repr
    made._field_names = tuple(field.name for field in dataclasses.fields(made))
    return cls
