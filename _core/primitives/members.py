"""A class's members: their names, encoded ahead, and getting and setting them. The twin of members.pyx."""

from __future__ import annotations

from shapeshift._core import user_code
from shapeshift._core.tokens import Kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, Protocol

    from shapeshift._core.primitives.stack import ValueStack

    class MemberPlan(Protocol):
        """What a table copies from each member's plan, to where it is one load away."""

        attribute: str
        name: str
        aliases: Sequence[str]
        parameter: str | None

        def kinds(self) -> int: ...
        def scalars(self) -> int: ...
        def constant(self) -> tuple[Any, ...]: ...
        def omitted(self) -> tuple[Any, ...]: ...


class NameTable:
    """The names of one class's members, with the bytes that a format writes for each, if it has such bytes."""

    def __init__(
        self, names: Iterable[str], encoded_names: Iterable[bytes | None], aliases: Iterable[tuple[str, int]] = ()
    ) -> None:
        self.names = tuple(names)
        self.indexes = {name: at for at, name in enumerate(self.names)} | dict(aliases)
        self.encoded_names: tuple[Any, ...] = tuple(encoded_names)
        self.is_encoded = None not in self.encoded_names
        self.count = len(self.names)


class MemberTable(NameTable):
    """The members of one class, by index."""

    def __init__(self, cls: type, plans: Iterable[MemberPlan], encoded_names: Iterable[bytes | None]) -> None:
        self.plans: tuple[Any, ...] = tuple(plans)
        aliases = [(alias, at) for at, plan in enumerate(self.plans) for alias in plan.aliases]
        super().__init__([plan.name for plan in self.plans], encoded_names, aliases)
        self.cls = cls
        self.longest_name = max(map(len, self.names), default=0)
        self.attributes: tuple[str, ...] = tuple(plan.attribute for plan in self.plans)
        self.kinds: list[int] = [plan.kinds() for plan in self.plans]
        self.scalars: list[int] = [plan.scalars() for plan in self.plans]

    def get(self, index: int, instance: object) -> Any:
        """A member's value."""
        return user_code.get(instance, self.attributes[index])

    def follow_class(self) -> None:
        """Compiled, stops going straight to where members are stored once the class has put a property over one."""

    def has_all_attributes_of(self, instance: object) -> bool:
        """Whether a count shows that an instance's `__dict__` has only these attributes. False is always allowed."""
        return False

    def kinds_at(self, index: int) -> int:
        """The `kinds` of a member's codec."""
        return self.kinds[index]

    def scalars_at(self, index: int) -> int:
        """Its `scalars`."""
        return self.scalars[index]

    def sole_kinds_at(self, index: int) -> int:
        """Its `kinds` if those are all scalars, and otherwise 0."""
        return self.kinds[index] if 0 < self.kinds[index] <= Kind.SCALAR else 0

    def stored(self, index: int, instance: object) -> Any:
        """A member's value if that can be had without running code. Otherwise this table, which is no scalar."""
        return self

    def items_of(self, value: tuple[Any, ...]) -> tuple[Any, ...]:
        """The elements of a tuple of any class, none of whose code runs."""
        return tuple(tuple.__iter__(value))

    def plan_at(self, index: int) -> Any:
        """A member's plan."""
        return self.plans[index]

    def attribute_at(self, index: int) -> str:
        """Its attribute."""
        return self.attributes[index]

    def entry(self, index: int, entries: dict[Any, Any], ordinal: int, absent: object) -> Any:
        """A member's value in a dict, or `absent`. It is found soonest if it is the entry at `ordinal`."""
        return entries.get(self.attributes[index], absent)

    def differing(self, instance: object) -> int:
        """One bit for each member that is not its `omitted` object. -1, if that would run code, is always allowed."""
        return -1

    def lowest(self, bits: int) -> int:
        """The index of the lowest bit that is set."""
        return (bits & -bits).bit_length() - 1

    def fill_constants(self, stack: ValueStack, base: int) -> bool:
        """Gives each empty place its member's `constant`, if it has one. Says whether all are now filled."""
        for at, plan in enumerate(self.plans, base):
            if not stack.is_filled(at) and plan.constant():
                stack.fill(at, *plan.constant())
        return all(map(stack.is_filled, range(base, base + self.count)))

    def call(self, function: Callable[..., Any], first: object, stack: ValueStack, base: int, absent: object) -> Any:
        """Calls a function with `first`, unless that is None, and with the members on the stack by their parameters."""
        members = zip(self.plans, stack.items[base:], strict=True)
        keywords = {plan.parameter: value for plan, value in members if plan.parameter and value is not absent}
        return function(**keywords) if first is None else function(first, **keywords)

    def call_method(self, instance: object, name: str) -> Any:
        """Calls a method with no arguments."""
        return getattr(instance, name)()

    def instantiate(self, stack: ValueStack, base: int) -> Any:
        """A new instance that takes its members from the top `count` places of the stack. No class code runs."""
        return self.fill(self.blank(), stack, base)

    def gather_entries(self, stack: ValueStack, base: int, absent: object) -> Any:
        """Moves the members into a dict, apart from those that are `absent`."""
        pairs = zip(self.attributes, stack.items[base:], strict=True)
        stack.drop(base)
        return {attribute: value for attribute, value in pairs if value is not absent}

    def gather_by_names(self, stack: ValueStack, base: int) -> Any:
        """Moves all the members into a dict, under their names."""
        return dict(zip(self.names, stack.gather_list(base, None), strict=True))

    def try_assign(self, instance: object, attribute: str, value: object) -> bool:
        """Sets any attribute, going round `__setattr__`. False if the instance has no room for it."""
        try:
            object.__setattr__(instance, attribute, value)
        except AttributeError:
            return False
        return True

    def blank(self) -> Any:
        """A new instance with no members."""
        return object.__new__(self.cls)

    def fill(self, instance: object, stack: ValueStack, base: int) -> Any:
        """Gives a blank instance the members on the stack."""
        for attribute, value in zip(self.attributes, stack.items[base:], strict=True):
            user_code.assign(instance, attribute, value)
        stack.drop(base)
        return instance
