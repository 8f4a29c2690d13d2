"""What the mapping layer has decided about one class, and the steps of building it that run the class's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, messages, user_code
from shapeshift._core.codecs import member_plans

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass


class StatePlan:
    """The attributes that an instance may have without anything being lost."""

    def __init__(self, label: str, allowed: frozenset[str], other_slots: tuple[str, ...], remedy: str) -> None:
        self.label = label
        self.allowed = allowed
        self.other_slots = other_slots
        self.remedy = remedy
        # The private spellings of the constructor's arguments.
        self.private_names: dict[str, str] = {}

    def refusal(self, names: list[Any]) -> errors.SerializationError:
        """The error for an instance with these other attributes."""
        kept = next((name for name in names if name in self.private_names), None)
        why = f"; {kept} keeps the argument {self.private_names[kept]}, which may be a secret" if kept else ""
        return errors.SerializationError(
            f"{self.label} has attributes that are not members, and would be lost: {', '.join(map(str, names))}{why}. "
            f"To save one, {self.remedy}. To leave it out, ignore it, as with "
            f"members={{{self.label}: {{{messages.quote(str(names[0]))}: Member(ignore=True)}}}}, "
            "or ignore all such with class_options(members_only=True)"
        )


class ClassPlan:
    """One class on the wire."""

    def __init__(self, cls: type[Any], members: Sequence[member_plans.MemberPlan]) -> None:
        self.cls = cls
        self.members = members
        # Whether filling a blank instance gives what the constructor would, once these two have run.
        self.direct = False
        # Each is a member's index, a function of the instance, a description and the value, and that description.
        self.validators: tuple[tuple[int, Any, Any], ...] = ()
        self.post_init: str | None = None
        # The validators run while this has a true `_run_validators`.
        self.validation_switch: Any = None
        # Whether an instance can exist before its arguments do.
        self.allocates = False
        self.hand_written = False
        self.positional_only: Sequence[tuple[str, object]] = ()
        # A class that is closed refuses them by itself, whatever the serializer says.
        self.refuse_unknown = self.is_closed = False
        self.tracked = self.sorts = self.is_state = False
        # Reading goes on past a fault, to find the others.
        self.gathers_faults = False
        # Every declared attribute, on the wire or not.
        self.accounted_for: frozenset[str] = frozenset()
        # The parameters of the members that are ignored.
        self.ignored: frozenset[str | None] = frozenset()
        self.type_names: frozenset[str] | None = None
        self.catch_all: member_plans.MemberPlan | None = None
        self.unwritable: str | None = None
        # For a class whose instances may have attributes that are not members.
        self.state: StatePlan | None = None
        # These stand in for `object.__new__`, for calling the class, and for comparing a value's class with it.
        self.blank: Callable[[], Any] | None = None
        self.build: Callable[[Any], Any] | None = None
        self.also_takes: Callable[[type], bool] | None = None
        # Reads whatever is not a map, for `build` to judge.
        self.other_input: Any = None
        self.before_write = hasattr(cls, "__before_serialize__")
        self.after_write = hasattr(cls, "__after_serialize__")
        self.before_read = hasattr(cls, "__before_deserialize__")
        self.after_read = hasattr(cls, "__after_deserialize__")

    def make_blank(self) -> Any:
        """An instance with no attributes."""
        try:
            return object.__new__(self.cls) if self.blank is None else self.blank()
        except TypeError as error:
            raise errors.SerializationError(str(error)) from None

    def assign(self, instance: Any, values: dict[member_plans.MemberPlan, Any]) -> None:
        """Gives a blank instance its members ahead of its constructor, for other objects in a cycle to see."""
        for member, value in values.items():
            descriptor = user_code.data_descriptor(self.cls, member.attribute)
            if member.written and (descriptor is None or type(descriptor).__name__ == "member_descriptor"):
                object.__setattr__(instance, member.attribute, value)

    def construct(self, instance: Any, values: dict[member_plans.MemberPlan, Any]) -> Any:
        """Runs the constructor, on a blank instance if there is one, and assigns what it does not take."""
        keywords = {member.parameter: value for member, value in values.items() if member.parameter}
        arguments = [keywords.pop(name, default) for name, default in self.positional_only]
        if self.build is not None:
            instance = self._build_by_library(self.build, keywords, values)
        try:
            if instance is None:
                instance = self.cls(*arguments, **keywords)
            elif self.build is None:
                self.cls.__init__(instance, *arguments, **keywords)
            for member, value in values.items():
                if member.assigned:
                    self._assign_later(instance, member, value)
        except Exception as error:
            messages.raise_from_user_code(error, f"{self.cls.__name__}()")
        for member in self.members:
            if member.assigned and member not in values and not hasattr(instance, member.attribute):
                raise member_plans.missing_member(self.cls.__name__, member.name)
        return instance

    def _build_by_library(self, build: Callable[[Any], Any], keywords: dict[str, Any], values: dict[Any, Any]) -> Any:
        if self.catch_all is not None and self.catch_all.take is not None:
            keywords = self.with_extras(keywords, values[self.catch_all])
        try:
            return build(keywords)
        except errors.SerializationError as error:
            names: dict[Any, str] = {member.parameter: member.name for member in self.members}
            for part in (error, *error.joined):
                part.steps_outward[-1:] = [names.get(step, step) for step in part.steps_outward[-1:]]
            raise

    def with_extras(self, keywords: dict[str, Any], extras: dict[str, Any]) -> dict[str, Any]:
        """Adds the entries that the class takes without declaring them. None may pass for a member."""
        for member in self.members if extras else ():
            if member.parameter in extras:
                raise member_plans.unknown_member(
                    self.cls.__name__, str(member.parameter), [member.name], [member.parameter]
                )
        keywords.update({name: value for name, value in extras.items() if name not in self.ignored})
        return keywords

    def _assign_later(self, instance: Any, member: member_plans.MemberPlan, value: object) -> None:
        descriptor = user_code.data_descriptor(self.cls, member.attribute)
        if not isinstance(descriptor, property) or descriptor.fset is not None:
            object.__setattr__(instance, member.attribute, value)
        elif getattr(instance, member.attribute) != value:
            raise ValueError(f"{member.attribute} is computed, and differs from the value that was read")
