"""What has stood at each place of some documents. It takes memory for the places, and none for the values."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Iterable
from typing import Any

from shapeshift._core.errors import SerializationError
from shapeshift._core.tokens import Token
from shapeshift._core.value import Value
from shapeshift.streams.copying import Piece

# Below this many containers, a value is of any type. An annotation cannot nest without end.
_DEEPEST = 40
# A place with more names than this holds a dict. If they all look like ids, fewer will do.
_MOST_MEMBERS, _MOST_IDS = 1000, 16
_UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6})?(?:Z|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9])?"
_TEXT = re.compile(f"(?P<UUID>{_UUID})|(?P<date>{_DATE})|(?P<datetime>{_DATE}T{_TIME})")
_ID = re.compile(f"-?[0-9]+|{_UUID}|{_DATE}.*|[0-9a-f]{{16,}}|[^@ ]+@[^@ ]+\\.[a-z]+", re.ASCII)
# Such a name is an id if there are several with the same stem, as in user_17. Two may be address1 and address2.
_NUMBERED = re.compile(r"([^0-9]*)[0-9]+")
_NATIVES = ("datetime", "date", "time", "timedelta", "UUID", "Decimal", "int")


class Seen:
    """All the values of one place. `kinds` has the names of the scalars' types, and "text date" and the like."""

    def __init__(self, depth: int = 0) -> None:
        self.depth = depth
        self.count = self.maps = 0
        self.kinds: set[str] = set()
        self.element: Seen | None = None
        # The values of maps by name, until it is plain that they are entries. Then they are all in `entry`.
        self.members: dict[str, Seen] = {}
        self.entry: Seen | None = None
        self.key_kinds: set[str] = set()

    def open(self, is_map: bool) -> None:
        """Counts one container."""
        self.count += 1
        if self.depth >= _DEEPEST:
            self.kinds.add("Any")
        elif is_map:
            self.maps += 1
        elif self.element is None:
            self.element = Seen(self.depth + 1)

    def child(self, key: Any) -> Seen:
        """The place of an element, for the key None, or else of a member or an entry."""
        if self.depth >= _DEEPEST:
            return Seen(self.depth)
        if key is None:
            assert self.element is not None
            return self.element
        self.key_kinds.add("str" if type(key) is str else "int" if type(key.plain()) is int else "Any")
        if self.entry is None and key not in self.members:
            count = len(self.members)
            if type(key) is not str or count >= _MOST_MEMBERS or (count == _MOST_IDS and self.has_ids()):
                self.become_dict()
            else:
                self.members[key] = Seen(self.depth + 1)
        return self.entry or self.members[key]

    def add(self, value: Value) -> None:
        """Counts one whole value."""
        if self.depth >= _DEEPEST and value.kind in ("map", "vector"):
            self.open(False)
        elif value.kind == "map":
            self.open(True)
            for key, item in value.data.items():
                self.child(key).add(item)
        elif value.kind == "vector":
            self.open(False)
            for item in value.data:
                self.child(None).add(item)
        else:
            self.count += 1
            if value.kind != "string" or "str" not in self.kinds:
                self.kinds.add(_kind_of(value))

    def has_ids(self) -> bool:
        """Whether the names are data, and not those of members."""
        if all(map(_ID.fullmatch, self.members)):
            return True
        stems = {found and found[1] for found in map(_NUMBERED.fullmatch, self.members)}
        return len(self.members) > 2 and len(stems) == 1 and None not in stems

    def become_dict(self) -> None:
        """Merges the members."""
        self.entry = self.entry or Seen(self.depth + 1)
        for member in self.members.values():
            self.entry.merge(member)
        self.members = {}

    def merge(self, other: Seen) -> None:
        """Takes in another place of the same depth, which is then spent."""
        self.count, self.maps = self.count + other.count, self.maps + other.maps
        self.kinds |= other.kinds
        self.key_kinds |= other.key_kinds
        if self.element is not None and other.element is not None:
            self.element.merge(other.element)
        self.element = self.element or other.element
        for name, member in other.members.items():
            self.child(name).merge(member)
        if other.entry is not None:
            self.become_dict()
            assert self.entry is not None
            self.entry.merge(other.entry)

    def settle(self) -> None:
        """After the last value: decides which of the remaining maps are dicts, from the outermost in."""
        if self.maps and (self.has_ids() or self._has_like_records()):
            self.become_dict()
        for inner in (self.element, self.entry, *self.members.values()):
            if inner is not None:
                inner.settle()

    def _has_like_records(self) -> bool:
        """Many names whose values are all maps with much the same names are ids, whatever they look like."""
        records = self.members.values()
        if len(records) < _MOST_IDS or not all(record.maps == record.count and record.members for record in records):
            return False
        names = {name for record in records for name in record.members}
        return sum(len(record.members) for record in records) * 2 > len(names) * len(records)


def _kind_of(value: Value) -> str:
    if value.kind == "string":
        return _kind_of_text(value.data)
    if value.kind == "extension":
        name = type(value.data.plain).__name__
        return "wide int" if name == "int" else name if name in _NATIVES else "Any"
    if value.kind != "number":
        return {"null": "None", "boolean": "bool", "binary": "bytes"}.get(value.kind, "Any")
    number = value.data.value
    if isinstance(number, int):
        return "int" if abs(number) <= 2**53 else "wide int"
    if isinstance(number, float) and not (math.isinf(number) and any(map(str.isdigit, value.data.digits or ""))):
        return "float"
    try:
        value.data.exact()
    except SerializationError:
        return "Value"
    return "Decimal"


def _kind_of_text(text: str) -> str:
    found = _TEXT.fullmatch(text)
    if found is None:
        return "str"
    try:
        if found.lastgroup != "UUID":
            dt.date.fromisoformat(text[:10])
    except ValueError:
        return "str"
    return f"text {found.lastgroup}"


def survey(pieces: Iterable[Piece]) -> Seen:
    """The place of the documents themselves."""
    root = Seen()
    opened: list[Seen] = []
    for key, piece in pieces:
        if piece is Token.END_MAP or piece is Token.END_VECTOR:
            opened.pop()
            continue
        place = opened[-1].child(key) if opened else root
        if isinstance(piece, Value):
            place.add(piece)
        else:
            place.open(piece is Token.START_MAP)
            opened.append(place)
    root.settle()
    return root
