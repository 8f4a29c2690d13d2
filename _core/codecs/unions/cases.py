"""The cases of a union, and which of them a map's member names point to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from shapeshift._core import messages
from shapeshift._core.codecs.unions.subclasses import Variant


class Outline:
    """What a case that is written as a map of members looks like from outside."""

    def __init__(
        self,
        members: Mapping[str, str],
        required: Iterable[str],
        literals: Mapping[str, frozenset[tuple[type, Any]]],
        collects: bool,
    ) -> None:
        # Each name or alias leads to its member's name, and each Literal member to its (type, value) pairs.
        self.members = members
        self.required = frozenset(required)
        self.literals = literals
        self.collects = collects
        self.size = len(set(members.values()))

    def score(self, names: Iterable[str], literals: Mapping[str, Any]) -> tuple[bool, bool, int, int] | None:
        """How well a map fits: higher is better. None if one of its Literal members rules this case out."""
        mine = [
            (self.members[name], wire) for name, wire in literals.items() if self.members.get(name) in self.literals
        ]
        if any(wire not in self.literals[member] for member, wire in mine):
            return None
        present = {self.members[name] for name in names if name in self.members}
        return bool(mine), self.required <= present, len(present), len(present) - self.size

    def objection(self, names: Iterable[str], literals: Mapping[str, Any]) -> str:
        """Why this case was not tried."""
        for name, wire in literals.items():
            if wire not in self.literals.get(self.members.get(name, ""), (wire,)):
                return f"its {name} cannot be {messages.spell_choice(wire[1])}"
        missing = sorted(self.required - {self.members.get(name) for name in names})
        return f"it needs the member {messages.quote(missing[0])}" if missing else "its members fit less well"


class Case:
    """One case of a union."""

    def __init__(self, variant: Variant, label: str) -> None:
        self.variant = variant
        self.label = label
        self.outline: Outline | None = None
        # For a case that is a union with a tag member: that member's name, and its (type, value) pairs.
        self.own_tags: tuple[str, frozenset[tuple[type, Any]]] | None = None
        # Whether one of its values, written bare, might be read as another case.
        self.ambiguous = False


def rank(cases: Sequence[Case], names: frozenset[str], literals: Mapping[str, Any], others: bool) -> tuple[Case, ...]:
    """The cases to try for a map, in order. `others` says that it has keys that no case declares.

    Only the best fits are tried. A worse one could succeed by dropping the very member that is wrong.
    """
    scores = {case: case.outline.score(names, literals) for case in cases if case.outline}
    loose = tuple(case for case in cases if not case.outline)
    best = max(filter(None, scores.values()), default=None)
    if best is None:
        return loose
    fitting = tuple(case for case, score in scores.items() if score == best)
    literal, complete, known, _ = best
    collects = any(case.outline and case.outline.collects for case in fitting)
    if literal or (complete and known == len(names) and not others):
        return fitting + loose
    if not (complete and collects):
        return loose + fitting
    # A class that collects what it does not know fits any map, but less well than a union whose own tag is there.
    named = tuple(case for case in loose if case.own_tags and literals.get(case.own_tags[0]) in case.own_tags[1])
    return named + fitting + tuple(case for case in loose if case not in named)
