"""Enums and literals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.codecs.values import coercion
from shapeshift._core.primitives import identities, members
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding

_MOST_LISTED_CHOICES = 12


class ChoiceCodec(codec.Codec):
    """One of a fixed set of values, each with a scalar on the wire. A value's first scalar is the one written.

    `from_other` and `to_other`, if set, get what is not in the set, and give NotImplemented to refuse it.
    """

    from_other: Callable[[Any], Any] | None
    to_other: Callable[[Any], Any] | None

    def __init__(self, label: str, choices: Sequence[tuple[Any, Any]], wire_kinds: int, coerces: bool) -> None:
        super().__init__(label)
        self.coerces = coerces
        self.wire_kinds = wire_kinds
        self.wires = tuple([wire for _, wire in choices])
        # True, 1 and 1.0 are one key, so each key leads to all the choices that are equal to it.
        self.by_wire: dict[Any, tuple[Any, ...]] = {}
        for value, wire in choices:
            self.by_wire[wire] = (*self.by_wire.get(wire, ()), (value, wire))
        # Hashing an enum member runs Python code, so members are found by identity.
        self.by_identity = identities.IdentityTable()
        for value, wire in choices:
            if not self.by_identity.number_of(value):
                self.by_identity.add(value, wire)
        # The value of a tag, which has no other.
        self.sole = choices[0][0] if len(choices) == 1 else self.by_identity
        self.from_other = self.to_other = None
        self.by_whole = {wire: value for value, wire in choices[::-1] if type(wire) is int}
        # Where some choices are text, the others are not looked for as numbers or booleans.
        self.by_spelling = {str(wire).lower(): value for value, wire in choices[::-1] if type(wire) in (int, bool)}
        by_text = {wire: value for value, wire in choices[::-1] if type(wire) is str}
        self.names = members.NameTable(by_text, [None] * len(by_text))
        self.named = tuple(by_text.values())
        self.has_plain_keys = wire_kinds in (tokens.Kind.STR, tokens.Kind.INT)

    def children(self) -> tuple[codec.Codec, ...] | None:
        return () if self.from_other is None else None

    def value_named(self, text: str) -> Any:
        """The value that one of the strings stands for."""
        return self.named[self.names.indexes[text]]

    def read_span(self, decoder: decoding.Decoder) -> Any:
        if self.wire_kinds == tokens.Kind.INT:
            return self.by_whole.get(decoder.span_as_int())
        index = decoder.find_span(self.names)
        return self.named[index] if index >= 0 else None

    def is_plain_key(self, key: Any) -> bool:
        return self.has_plain_keys and self._wire_of(key) is not NotImplemented

    def write_key(self, encoder: encoding.Encoder, key: Any) -> int:
        return encoder.write_name(str(self._wire_of(key)))

    def _wire_of(self, value: Any) -> Any:
        number = self.by_identity.number_of(value)
        if number:
            return self.by_identity.slots[number - 1]
        if type(value) is str or type(value) is int:
            for choice, _ in self.by_wire.get(value, ()):
                if type(choice) is type(value):
                    return value
        return NotImplemented

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.names.count and decoder.try_read_span():
            value = self.read_span(decoder)
            if value is not None:
                return value
            wire = decoder.span_text()
        else:
            token = decoder.next_token()
            if token == tokens.Token.START_MAP or token == tokens.Token.START_VECTOR:
                raise decoder.mismatch(self.label)
            kinds = self.wire_kinds
            wire = coercion.read_scalar(decoder, kinds) if self.coerces else decoder.read_plain(kinds)
            value = self.by_whole.get(wire) if type(wire) is int else None
            if value is not None:
                return value
        for entry in self.by_wire.get(wire, ()):
            if type(entry[1]) is type(wire):
                return entry[0]
        if self.coerces and type(wire) is str and wire in self.by_spelling and decoder.allows_lenient():
            return self.by_spelling[wire]
        value = NotImplemented if self.from_other is None else self.from_other(wire)
        if value is NotImplemented:
            raise self._no_such_choice(messages.spell_choice(wire))
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        wire = self.wires[0] if value is self.sole else self._wire_of(value)
        if wire is NotImplemented and self.to_other is not None:
            wire = self.to_other(value)
        if not encoder.try_write_scalar(wire, tokens.Kind.SCALAR):
            found = messages.spell_choice(value) if type(value) in (str, int) else messages.describe_value(value)
            raise errors.SerializationError(f"expected {self.label}, found {found}", code="choice")
        return 0

    def _no_such_choice(self, found: str) -> Exception:
        shown = self.wires[:_MOST_LISTED_CHOICES]
        listed = ", ".join([messages.quote(wire) if type(wire) is str else repr(wire) for wire in shown])
        more = ", ..." if len(self.wires) > _MOST_LISTED_CHOICES else ""
        return errors.SerializationError(f"expected {self.label} (one of {listed}{more}), found {found}", code="choice")


def missing_member(cls: Any, wire: Any) -> Any:
    """A `from_other`, for an enum that has its own `_missing_`."""
    member = user_code.call(cls._missing_, f"{cls.__name__}._missing_", wire)
    return member if type(member) is cls else NotImplemented


def value_of_member(cls: Any, member: Any) -> Any:
    """Its `to_other`."""
    return member._value_ if type(member) is cls else NotImplemented
