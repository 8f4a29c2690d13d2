"""From what has stood at each place to what kind of type it has: a class, a dict, a union, a tuple or a list."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator

from shapeshift._core.tokens import Token
from shapeshift._core.value import Value
from shapeshift.cli import tag_choice
from shapeshift.cli.places import MOST_IDS, Seen, Shape
from shapeshift.streams.copying import Piece

# So many vectors of numbers that have one length are rows.
_ENOUGH_ROWS = 3
_FAMILIES = {"wide int": "int", "huge int": "int", "float": "int", "Decimal": "int"}
# The shapes around a place, each with the member that leads on from it.
Way = tuple[tuple[Shape, str | None], ...]


def survey(pieces: Iterable[Piece]) -> Seen:
    """The place of the documents themselves."""
    root = Seen()
    opened: list[Seen | Shape] = []
    for key, piece in pieces:
        if piece is Token.END_MAP or piece is Token.END_VECTOR:
            opened.pop()
            continue
        outer = opened[-1] if opened else root
        place = outer.child(key) if isinstance(outer, Shape) else outer
        if isinstance(piece, Value):
            place.add(piece)
        else:
            opened.append(place.open(piece is Token.START_MAP))
    return settled(root)


def settled(root: Seen) -> Seen:
    """Makes all the decisions for a place and those within it."""
    steps = (_end_sample, _settle_row, _fold, _settle_cases, _settle_dict)
    while any(_apply(step, root) for step in steps):
        pass
    return root


def _apply(step: Callable[[Seen, Way], bool], root: Seen) -> bool:
    """Gives each place to a step, from the outermost in. Says whether that changed any."""
    has_changed, met = False, set()
    waiting: list[tuple[Seen, Way]] = [(root, ())]
    for place, way in waiting:
        has_changed |= step(place, way)
        waiting += [(inner, way) for inner in (*(place.row or ()), place.element) if inner is not None]
        if (shape := place.shape) is not None and shape not in met:
            met.add(shape)
            waiting += [(inner, (*way, (shape, key))) for key, inner in _members(shape)]
            waiting += [] if shape.entry is None else [(shape.entry, way)]
    return has_changed


def _members(shape: Shape) -> Iterator[tuple[str, Seen]]:
    for one in (shape, *shape.cases.values()):
        yield from list(one.members.items())


def _end_sample(place: Seen, way: Way) -> bool:
    if place.shape is None or place.shape.sample is None:
        return False
    place.shape.decide()
    return True


def _families(place: Seen) -> set[str]:
    """The kinds of token that it has, apart from null."""
    kinds = {"str" if kind.startswith("text ") else _FAMILIES.get(kind, kind) for kind in place.kinds - {"None"}}
    return kinds | {name for name, has in (("map", place.shape), ("vector", place.vectors)) if has}


def _clash(one: Seen, other: Seen) -> bool:
    return bool(_families(one) and _families(other) and _families(one).isdisjoint(_families(other)))


def _settle_row(place: Seen, way: Way) -> bool:
    if place.row is None:
        return False
    families = [_families(part) for part in place.row]
    is_mixed = len({min(found) for found in families if found}) > 1 and max(map(len, families)) == 1
    are_numbers = all(found == {"int"} for found in families)
    if (is_mixed and place.vectors > 1) or (are_numbers and place.vectors >= _ENOUGH_ROWS):
        return False
    place.become_list()
    return True


def _fold(place: Seen, way: Way) -> bool:
    """A shape that is like one around it is the same class."""
    shape = place.shape
    for outer, key in way if shape is not None and shape.entry is None else ():
        assert shape is not None
        if outer.latest() is not shape and _is_within_itself(outer.latest(), key, shape):
            outer.merge(shape)
            return True
    return False


def _is_within_itself(outer: Shape, key: str | None, inner: Shape) -> bool:
    if outer.tag is not None and outer.tag == inner.tag and not outer.cases.keys().isdisjoint(inner.cases):
        return all(
            _agree(outer.cases[tag], case, key, False) for tag, case in inner.cases.items() if tag in outer.cases
        )
    return _agree(outer, inner, key, True)


def _agree(outer: Shape, inner: Shape, key: str | None, needs_key: bool) -> bool:
    own, others = dict(_members(outer)), dict(_members(inner))
    shared = own.keys() & others.keys()
    is_alike = 3 * len(shared | {key}) >= 2 * len(own.keys() | others.keys() | {key})
    return is_alike and (key in shared or not needs_key) and not any(_clash(own[name], others[name]) for name in shared)


def _differ(one: Shape, other: Shape, depth: int = 1) -> bool:
    """Whether one always has what the other never has, or they have one member with other kinds of value."""
    for first, second in ((one, other), (other, one)):
        for name, member in first.members.items():
            rival = second.members.get(name)
            if rival is None:
                if member.count >= first.count and "None" not in member.kinds:
                    return True
            elif _clash(member, rival) or (
                depth and member.shape and rival.shape and _are_unlike(member.shape, rival.shape)
            ):
                return True
    return False


def _are_unlike(one: Shape, other: Shape) -> bool:
    is_plain = not any(shape.entry or shape.cases or shape.has_ids() for shape in (one, other))
    return is_plain and _differ(one, other, 0)


def _settle_cases(place: Seen, way: Way) -> bool:
    shape = place.shape
    if shape is None or shape.tag is None:
        return False
    cases = list(shape.cases.values())
    has_evidence = tag_choice.has_usual_name(shape.tag) or sum(case.count for case in cases) >= 3 * len(cases)
    is_whole = not shape.count and len(cases) <= tag_choice.MOST_CASES and not any(case.entry for case in cases)
    if is_whole and has_evidence and any(itertools.starmap(_differ, itertools.combinations(cases, 2))):
        return False
    shape.join_cases()
    return True


def _settle_dict(place: Seen, way: Way) -> bool:
    shape = place.shape
    if shape is None or shape.cases or shape.entry is not None or not (shape.has_ids() or _has_like_records(shape)):
        return False
    shape.become_dict()
    return True


def _has_like_records(shape: Shape) -> bool:
    """Many names whose values are all maps with much the same names are ids, whatever they look like."""
    if len(shape.members) < MOST_IDS or any(place.kinds or place.vectors for place in shape.members.values()):
        return False
    records = [place.shape.members if place.shape else {} for place in shape.members.values()]
    names = {name for record in records for name in record}
    return all(records) and sum(map(len, records)) * 2 > len(names) * len(records)
