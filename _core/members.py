"""Member get and set. The twin of members.pyx."""

from __future__ import annotations

from shapeshift._core import attributes as attribute_rules
from shapeshift._core.names import NameTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from shapeshift._core.codec import Codec
    from shapeshift._core.decoder import Decoder
    from shapeshift._core.encoder import Encoder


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
        return attribute_rules.get(instance, self.attributes[index])

    def follow_class(self) -> None:
        """Compiled, stops going straight to where members are stored once the class has put a property over one."""

    def has_all_attributes_of(self, instance: object) -> bool:
        """Whether a count shows that an instance's `__dict__` has only these attributes. False is always allowed."""
        return False

    def read(self, index: int, decoder: Decoder) -> Any:
        """Reads a value for a member."""
        codec = self.codecs[index]
        return decoder.read_plain(codec.kinds) if codec.kinds else codec.read(decoder)

    def write(self, index: int, encoder: Encoder, value: object) -> None:
        """Writes a member's value."""
        codec = self.codecs[index]
        if not (codec.scalars and encoder.try_write_scalar(value, codec.scalars)):
            codec.write(encoder, value)

    def instantiate(self, decoder: Decoder, base: int) -> Any:
        """A new instance that takes its members from the top `count` places of the stack. No class code runs."""
        return self.fill(self.blank(), decoder, base)

    def blank(self) -> Any:
        """A new instance with no members."""
        return object.__new__(self.cls)

    def fill(self, instance: object, decoder: Decoder, base: int) -> Any:
        """Gives a blank instance the members on the stack."""
        for attribute, value in zip(self.attributes, decoder.items[base:], strict=True):
            attribute_rules.assign(instance, attribute, value)
        decoder.drop(base)
        return instance
