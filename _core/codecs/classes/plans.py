"""What the mapping has decided about one class as a whole."""

from __future__ import annotations

from collections.abc import Callable

from shapeshift._core.codecs.member_plans import MemberPlan


class ClassPlan:
    """One class on the wire. How an instance is made is its `Maker`'s business."""

    def __init__(self, cls: type, members: list[MemberPlan]) -> None:
        self.cls = cls
        self.members = members
        # Making an instance may run code of the class's.
        self.runs_code = True
        # A class that is closed refuses them by itself, whatever the serializer says.
        self.refuse_unknown = self.is_closed = False
        self.catch_all: MemberPlan | None = None
        self.tracked = self.sorts = self.is_state = False
        # What an instance has beyond its members is left out without a word.
        self.cuts = False
        # Reading goes on past a fault, to find the others.
        self.gathers_faults = False
        # Every declared attribute, on the wire or not.
        self.accounted_for: frozenset[str] = frozenset()
        # The parameters of the members that are ignored.
        self.ignored: frozenset[str | None] = frozenset()
        # Under a view: whether a name on the wire is that of something which it leaves out.
        self.hides: Callable[[str], bool] | None = None
        self.type_names: frozenset[str] | None = None
        # Whether instances of another class are written as this one's.
        self.also_takes: Callable[[type], bool] | None = None
