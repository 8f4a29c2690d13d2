"""A class's members: their names, encoded ahead, and getting and setting them. The twin of members.pyx."""

from __future__ import annotations

from shapeshift._core import user_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Protocol

    from shapeshift._core.primitives.stack import ValueStack

    class Codec(Protocol):
        """Of a member's codec, a table copies the `Kind` bits to where they are one load away."""

        kinds: int
        scalars: int


class NameTable:
    """The names of one class's members, with the bytes that a format writes for each, if it has such bytes."""

    def __init__(self, names: Iterable[str], encoded_names: Iterable[bytes | None]) -> None:
        self.names = tuple(names)
        self.encoded_names: tuple[Any, ...] = tuple(encoded_names)
        self.is_encoded = None not in self.encoded_names
        self.count = len(self.names)


class MemberTable(NameTable):
    """The members of one class by index: each one's attribute, name and codec."""

    def __init__(
        self,
        cls: type,
        attributes: Iterable[str],
        names: Iterable[str],
        encoded_names: Iterable[bytes | None],
        codecs: Iterable[Codec],
    ) -> None:
        super().__init__(names, encoded_names)
        self.cls = cls
        self.attributes = tuple(attributes)
        self.codecs = tuple(codecs)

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
        return self.codecs[index].kinds

    def scalars_at(self, index: int) -> int:
        """Its `scalars`."""
        return self.codecs[index].scalars

    def codec_at(self, index: int) -> Any:
        """The codec itself."""
        return self.codecs[index]

    def instantiate(self, stack: ValueStack, base: int) -> Any:
        """A new instance that takes its members from the top `count` places of the stack. No class code runs."""
        return self.fill(self.blank(), stack, base)

    def blank(self) -> Any:
        """A new instance with no members."""
        return object.__new__(self.cls)

    def fill(self, instance: object, stack: ValueStack, base: int) -> Any:
        """Gives a blank instance the members on the stack."""
        for attribute, value in zip(self.attributes, stack.items[base:], strict=True):
            user_code.assign(instance, attribute, value)
        stack.drop(base)
        return instance
