"""What a payload may name."""

from __future__ import annotations

import collections
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from shapeshift import marks
from shapeshift._lazy import LazyModule
from shapeshift.mapping import introspection
from shapeshift.mapping.shapes import UnmappableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift import rebuilders
    from shapeshift.mapping import census, protocol
else:
    census = LazyModule("mapping.census")
    protocol = LazyModule("mapping.protocol")
    rebuilders = LazyModule("rebuilders")


class Registry:
    """The serializer's `types=`, and the subclasses of classes that are marked polymorphic.

    If it `qualifies`, a class is also known by its module and qualified name, and only so if another has its name.
    """

    def __init__(self, types: Iterable[Any] | Mapping[str, Any], qualifies: bool) -> None:
        self._given: dict[type, list[str]] = {}
        self._qualifies = qualifies
        # What else a file may name. Each rebuilder's `id()` has those of the values that it may be given.
        self.values: dict[str, Any] = {}
        self.rebuilders: dict[int, set[int]] = {}
        self.census: census.Census | None = None
        pairs = (given if type(given) is tuple else (None, given) for given in types)
        for name, given in types.items() if isinstance(types, Mapping) else pairs:
            if not (name is None or type(name) is str):
                raise TypeError(f"a name in types must be a str; found {name!r}")
            if isinstance(given, type):
                self._given.setdefault(given, []).extend([] if name is None else [name])
            else:
                self._add(name, given)
        self.classes = tuple(self._given)
        self._sharing_names = collections.Counter(cls.__name__ for cls in self.classes if not self._chosen_names(cls))
        try:
            self.by_name(self.classes)
        except UnmappableError as error:
            raise TypeError(str(error)) from None

    def _add(self, name: str | None, given: Any) -> None:
        if isinstance(given, census.Census):
            self.census = given
            given.listed = self.values
        elif isinstance(given, rebuilders.Rebuilder):
            self.rebuilders.setdefault(id(given.function), set()).update(map(id, given.classes))
            self._add_value(name, given.function)
            for value in given.classes:
                self._add_value(None, value)
        else:
            self._add_value(name, given)

    def _add_value(self, name: str | None, value: Any) -> None:
        own = protocol.name_of(value)
        if own is None or (name is None and own.endswith("<lambda>")):
            raise TypeError(
                "types must be classes, modules, named functions, Rebuilders or objects that reduce to a name, "
                f"or a mapping from a name to one of those; found {value!r}"
            )
        if self.values.setdefault(name or own, value) is not value:
            raise TypeError(f"two things in types are both named {name or own!r}; rename one with types={{name: it}}")

    def _chosen_names(self, cls: type) -> tuple[str, ...]:
        return (*self._given.get(cls, ()), *vars(cls).get(marks.NAMES, ()))

    def names_of(self, cls: type) -> tuple[str, ...]:
        """The name that is written for a class, then any others that are read."""
        if chosen := self._chosen_names(cls):
            return tuple(dict.fromkeys(chosen))
        if not self._qualifies:
            return (cls.__name__,)
        return (_full_name(cls),) if self._sharing_names[cls.__name__] > 1 else (cls.__name__, _full_name(cls))

    def by_name(self, admitted: Iterable[type]) -> dict[str, type]:
        """Classes by each of their names."""
        found: dict[str, type] = {}
        for cls in admitted:
            for name in self.names_of(cls):
                if found.setdefault(name, cls) is not cls:
                    raise UnmappableError(
                        f"{_full_name(found[name])} and {_full_name(cls)} are both named {name!r}; "
                        "rename one with types={name: cls} or @type_name"
                    )
        return found

    def admitted(self, slot: type | None) -> list[type]:
        """The classes that may stand where one is declared, that one first. None stands for `Any`."""
        roots = self.classes if slot is None else (slot, *self.classes)
        marked = [cls for root in roots for cls in _descendants(root) if getattr(cls, marks.POLYMORPHIC, False)]
        # A class that was defined again, as slots=True does, lingers among its base's subclasses.
        latest = {_full_name(cls): cls for cls in (*marked, *roots)}
        found = dict.fromkeys((*roots, *latest.values()))
        return [cls for cls in found if slot is None or cls is slot or fits(cls, slot)]


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _descendants(cls: type) -> Iterator[type]:
    seen = {cls}
    waiting = [cls]
    for base in waiting:
        subclasses: list[type] = type.__subclasses__(base)
        for subclass in subclasses:
            if subclass not in seen:
                seen.add(subclass)
                waiting.append(subclass)
                yield subclass


def fits(cls: type, slot: Any) -> bool:
    """Whether instances of a class may stand where another is declared. A protocol asks only for its members."""
    if slot in cls.__mro__:
        return True
    if not introspection.is_protocol(slot):
        return not introspection.is_typed_dict(slot) and issubclass(cls, slot)
    return introspection.has_members_of(cls, slot)
