"""Which parts of a value are left out. The language is that of pydantic's `include` and `exclude`."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from shapeshift.marks import Only, ViewMark

_EVERY = "__all__"
# Each key with what is said of its part: True for all of it, a Tree for some of it, and None for nothing.
Tree = tuple[tuple[Hashable, Any], ...]


class Filter(NamedTuple):
    """It `keeps` only the parts that it has, or else leaves those out.

    One that `passes` is about the members of classes alone. For any other, indexes and keys are parts too.
    """

    tree: Tree
    keeps: bool
    passes: bool

    def entries(self, length: int) -> dict[Hashable, Any]:
        """The tree by key. In a sequence of some length, pydantic takes each index modulo that."""
        return {key % length if length and isinstance(key, int) else key: part for key, part in self.tree}


class View(tuple[Filter, ...]):
    """Filters that all apply. One that has none is false."""

    __slots__ = ()

    @property
    def selects(self) -> bool:
        """Whether it says anything of a collection's own elements."""
        return not all(found.passes for found in self)

    @property
    def names_elements(self) -> bool:
        """Whether the elements of a collection differ in how they are seen, or are all left out."""
        keys = (key for found in self if not found.passes for key, _ in found.tree)
        return any(key != _EVERY for key in keys) or self.of_element(_EVERY) is None

    def of_member(self, attribute: Hashable) -> View | None:
        """The view of a member, or None if that is left out."""
        return _narrowed((found, _said_of(found.entries(0), attribute)) for found in self)

    def of_element(self, key: Hashable, length: int = 0) -> View | None:
        """The same for an element or an entry."""
        return _narrowed(
            (found, found.tree if found.passes else _said_of(found.entries(length), key)) for found in self
        )

    def of_keys(self) -> View:
        """The same for the keys of a mapping, which pydantic's language cannot name."""
        return View(found for found in self if found.passes)

    def of_flattened(self, attribute: str, attributes: Collection[str]) -> View | None:
        """The same for a member whose own members are also named as if they were among its class's `attributes`."""

        def said(found: Filter) -> Any:
            own = found.entries(0).get(attribute)
            spoken_for = attributes if found.keeps else (attribute,)
            return _merged(own or (), tuple(entry for entry in found.tree if entry[0] not in spoken_for))

        return _narrowed((found, said(found)) for found in self)

    def with_marks(self, marks: Iterable[Any]) -> View:
        """With a filter for each `Exclude` and `Only`."""
        added = [
            Filter(_tree_of(mark.paths), isinstance(mark, Only), True) for mark in marks if isinstance(mark, ViewMark)
        ]
        return View(dict.fromkeys((*self, *added)))

    def as_keywords(self) -> dict[str, Any]:
        """For pydantic, if none of the filters `passes`."""
        return {"include" if found.keeps else "exclude": _as_dict(found.tree) for found in self}


def selection(include: Any, exclude: Any) -> View:
    """The view that pydantic's two keywords describe."""
    given = ((_frozen(include), True), (_frozen(exclude) or None, False))
    return View(Filter(tree, keeps, False) for tree, keeps in given if tree is not None)


def _frozen(given: Any) -> Any:
    if given is None or given is True or given is ...:
        return given and True
    if isinstance(given, Mapping):
        return tuple((key, _frozen(part)) for key, part in given.items())
    return None if given is False else tuple((key, True) for key in ([given] if isinstance(given, str) else given))


def _as_dict(part: Any) -> Any:
    return {key: _as_dict(inner) for key, inner in part} if type(part) is tuple else part


def _tree_of(paths: Collection[tuple[str, ...]]) -> Any:
    if () in paths:
        return True
    heads = dict.fromkeys(path[0] for path in paths)
    return tuple((head, _tree_of([path[1:] for path in paths if path[0] == head])) for head in heads)


def _said_of(entries: dict[Hashable, Any], key: Hashable) -> Any:
    """False if a key is not mentioned."""
    own, every = entries.get(key, False), entries.get(_EVERY, False)
    return every if own is False else _merged(own, every)


def _merged(own: Any, general: Any) -> Any:
    """Where one of them is about a whole part, the first decides."""
    if type(own) is not tuple or type(general) is not tuple:
        return own
    entries = dict(own)
    for key, part in general:
        entries[key] = _merged(entries[key], part) if key in entries else part
    return tuple(entries.items())


def _narrowed(said: Iterable[tuple[Filter, Any]]) -> View | None:
    inner = []
    for found, part in said:
        if part is (not found.keeps):
            return None
        if type(part) is tuple and (part or found.keeps):
            inner.append(found._replace(tree=part))
    return View(dict.fromkeys(inner))
