"""The classes that a payload may name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from shapeshift import marks
from shapeshift.mapping import introspection
from shapeshift.mapping.shapes import UnmappableError


class Registry:
    """The serializer's `types=`, and the subclasses of classes that are marked polymorphic."""

    def __init__(self, types: Iterable[Any] | Mapping[str, type]) -> None:
        self._given: dict[type, list[str]] = {}
        pairs = (given if type(given) is tuple else (None, given) for given in types)
        for name, cls in types.items() if isinstance(types, Mapping) else pairs:
            if not isinstance(cls, type) or not (name is None or type(name) is str):
                raise TypeError(f"types must be classes or modules, or a mapping from name to class; found {cls!r}")
            self._given.setdefault(cls, []).extend([] if name is None else [name])
        self.classes = tuple(self._given)
        try:
            self.by_name(self.classes)
        except UnmappableError as error:
            raise TypeError(str(error)) from None

    def names_of(self, cls: type) -> tuple[str, ...]:
        """The name that is written for a class, then any others that are read."""
        given = self._given.get(cls, ())
        return tuple(dict.fromkeys((*given, *vars(cls).get(marks.NAMES, () if given else (cls.__name__,)))))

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
