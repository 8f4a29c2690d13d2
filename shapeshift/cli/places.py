"""What has stood at each place of some documents. It takes memory for the places, and for few of the values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from shapeshift._core.value import Value
from shapeshift.cli import scalar_kinds, tag_choice

# Below this many containers, a value is of any type. An annotation cannot nest without end.
_DEEPEST = 40
# A place with more names than this holds a dict. If they all look like ids, fewer will do.
_MOST_MEMBERS, MOST_IDS = 1000, 16
_LONGEST_ROW = 16
_ID = re.compile(f"-?[0-9]+|{scalar_kinds.UUID}|{scalar_kinds.DATE}.*|[0-9a-f]{{16,}}|[^@ ]+@[^@ ]+\\.[a-z]+", re.ASCII)
# Such a name is an id if there are several with the same stem, as in user_17. Two may be address1 and address2.
_NUMBERED = re.compile(r"([^0-9]*)[0-9]+")
_NUMBERS = ("int", "wide int", "huge int", "float", "Decimal")


class Seen:
    """All the values of one place, which the member `key` leads to. Several may have one `shape` for their maps."""

    def __init__(self, parent: Seen | None = None, key: Any = None) -> None:
        self.parent, self.key = parent, key
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.count = self.vectors = 0
        self.kinds: set[str] = set()
        # The most that a number has had before its point, and after it.
        self.whole_digits = self.scale = 0
        # While all the vectors have had one short length, each of their elements has a place in `row`.
        self.row: list[Seen] | None = None
        self.element: Seen | None = None
        self._shape: Shape | None = None

    @property
    def shape(self) -> Shape | None:
        """What its maps have held."""
        return self._shape and self._shape.latest()

    def open(self, is_map: bool) -> Shape | Seen:
        """Counts one container that comes in pieces. Gives what has the places of its parts."""
        self.count += 1
        if is_map:
            shape = self._shape_for_map()
            if shape is not None:
                shape.decide()
                shape = shape.latest()
                shape.count += 1
                return shape
        elif self.depth < _DEEPEST:
            self.vectors += 1
            return self.become_list()
        self.kinds.add("Any")
        return Shape(self)

    def _shape_for_map(self) -> Shape | None:
        """A member that is within itself for the second time is taken to go on so."""
        if self._shape is None:
            alike = [above for above in self.above() if above.key == self.key and above._shape is not None]
            is_recursive = self.key is not None and len(alike) > 1
            self._shape = alike[0].shape if is_recursive else Shape(self) if self.depth < _DEEPEST else None
        return self.shape

    def above(self) -> Iterator[Seen]:
        """The places around it, from the nearest."""
        place = self.parent
        while place is not None:
            yield place
            place = place.parent

    def add(self, value: Value) -> None:
        """Counts one whole value."""
        self.count += 1
        if value.kind == "map" and (shape := self._shape_for_map()) is not None:
            shape.add(value.data)
        elif value.kind == "vector" and self.depth < _DEEPEST:
            self._add_vector(value.data)
        elif value.kind in ("map", "vector"):
            self.kinds.add("Any")
        elif value.kind != "string" or "str" not in self.kinds:
            self.kinds.add(kind := scalar_kinds.kind_of(value))
            if kind in _NUMBERS:
                whole, scale = scalar_kinds.digits_of(value)
                self.whole_digits, self.scale = max(self.whole_digits, whole), max(self.scale, scale)

    def _add_vector(self, items: list[Value]) -> None:
        if not self.vectors and 1 < len(items) <= _LONGEST_ROW and any(item.kind != "map" for item in items):
            self.row = [Seen(self, self.key) for _ in items]
        self.vectors += 1
        places = self.row if self.row and len(self.row) == len(items) else [self.become_list()] * len(items)
        for place, item in zip(places, items, strict=True):
            place.add(item)

    def become_list(self) -> Seen:
        """Merges the places of a row. Gives that of the elements."""
        row, self.row = self.row, None
        self.element = element = self.element or Seen(self, self.key)
        for place in row or ():
            element.merge(place)
        return element

    def merge(self, other: Seen) -> None:
        """Takes in another place, which is then spent."""
        self.count += other.count
        self.kinds |= other.kinds
        self.whole_digits, self.scale = max(self.whole_digits, other.whole_digits), max(self.scale, other.scale)
        had_vectors, self.vectors = self.vectors, self.vectors + other.vectors
        if not had_vectors:
            self.row, self.element = other.row, other.element
        elif self.row and other.row and len(self.row) == len(other.row):
            for own, place in zip(self.row, other.row, strict=True):
                own.merge(place)
        elif other.vectors:
            self.become_list().merge(other.become_list())
        if self.shape is not None and other.shape is not None:
            self.shape.merge(other.shape)
        self._shape = self.shape or other.shape


class Shape:
    """The maps of some places. Their values are by name, until it is plain that they are entries of a dict.

    The first few wait as a `sample`, from which a `tag` may be chosen. Those that have it then go to their `cases`.
    """

    def __init__(self, home: Seen, is_case: bool = False) -> None:
        self.home = home
        self.count = 0
        self.members: dict[str, Seen] = {}
        self.entry: Seen | None = None
        self.key_kinds: set[str] = set()
        self.sample: list[dict[Any, Value]] | None = None if is_case else []
        self.tag: str | None = None
        self.cases: dict[str, Shape] = {}
        self._merged_into: Shape | None = None

    def latest(self) -> Shape:
        """Itself, or the one that has taken it in."""
        shape = self
        while shape._merged_into is not None:
            shape = shape._merged_into
        return shape

    def add(self, entries: dict[Any, Value]) -> None:
        """Counts one whole map."""
        if self.sample is not None:
            self.sample.append(entries)
            if len(self.sample) == tag_choice.SAMPLE or not tag_choice.candidates(entries):
                self.decide()
            return
        found = None if self.tag is None else entries.get(self.tag)
        has_room = len(self.cases) < tag_choice.MOST_CASES
        if found is not None and tag_choice.is_tag(found) and (has_room or found.data in self.cases):
            self.cases.setdefault(found.data, Shape(self.home, True)).latest().add(entries)
            return
        if self.tag is not None:
            self.join_cases()
        self.latest().count += 1
        for key, item in entries.items():
            self.child(key).add(item)

    def decide(self) -> None:
        """Ends the sample."""
        sample, self.sample = self.sample, None
        if sample:
            self.tag = tag_choice.chosen(sample)
            for entries in sample:
                self.latest().add(entries)

    def child(self, key: Any) -> Seen:
        """The place of a member or an entry."""
        shape = self.latest()
        shape.key_kinds.add("str" if type(key) is str else "int" if type(key.plain()) is int else "Any")
        if shape.entry is None and key not in shape.members:
            count = len(shape.members)
            if type(key) is not str or count >= _MOST_MEMBERS or (count == MOST_IDS and shape.has_ids()):
                return shape.become_dict()
            shape.members[key] = Seen(shape.home, key)
        return shape.entry or shape.members[key]

    def has_ids(self) -> bool:
        """Whether the names are data, and not those of members."""
        if all(map(_ID.fullmatch, self.members)):
            return True
        stems = {found and found[1] for found in map(_NUMBERED.fullmatch, self.members)}
        return len(self.members) > 2 and len(stems) == 1 and None not in stems

    def become_dict(self) -> Seen:
        """Merges the members. Gives the place of the entries."""
        members, self.members = self.members, {}
        self.entry = self.entry or Seen(self.home, self.home.key)
        for member in members.values():
            self.latest().become_dict().merge(member)
        shape = self.latest()
        return self.entry if shape is self else shape.become_dict()

    def join_cases(self) -> None:
        """Gives up the tag."""
        cases, self.cases, self.tag = self.cases, {}, None
        for case in cases.values():
            self.latest().merge(case)

    def merge(self, other: Shape) -> None:
        """Takes in another, which then leads here."""
        self.decide()
        other.decide()
        while True:
            own, other = self.latest(), other.latest()
            if own is other:
                return
            if own.tag == other.tag:
                break
            (own if own.tag is not None else other).join_cases()
        other._merged_into = own
        own.count, own.key_kinds = own.count + other.count, own.key_kinds | other.key_kinds
        for tag, case in other.cases.items():
            own = own.latest()
            (own if own.tag is None else own.cases.setdefault(tag, case)).merge(case)
        for name, member in other.members.items():
            own.child(name).merge(member)
        if other.entry is not None:
            own.latest().become_dict().merge(other.entry)
