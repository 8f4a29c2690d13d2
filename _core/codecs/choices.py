"""Enums and literals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, failures, tokens
from shapeshift._core.primitives import identities
from shapeshift._core.wire import codec
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding

_MOST_LISTED_CHOICES = 12


class ChoiceCodec(codec.Codec):
    """One of a fixed set of values, each with a scalar on the wire. A value's first scalar is the one written.

    `from_other` and `to_other`, if set, get what is not in the set, and give NotImplemented to refuse it.
    """

    from_other: Callable[[Any], Any] | None
    to_other: Callable[[Any], Any] | None

    def __init__(self, label: str, choices: Sequence[tuple[Any, Any]], wire_kinds: int) -> None:
        super().__init__(label)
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
        self.from_other = self.to_other = None

    def read(self, decoder: decoding.Decoder) -> Any:
        token = decoder.next_token()
        if token == tokens.Token.START_MAP or token == tokens.Token.START_VECTOR:
            raise decoder.mismatch(self.label)
        wire = decoder.read_plain(self.wire_kinds)
        for entry in self.by_wire.get(wire, ()):
            if type(entry[1]) is type(wire):
                return entry[0]
        decoder.resume_collection()
        value = NotImplemented if self.from_other is None else self.from_other(wire)
        if value is NotImplemented:
            raise self._no_such_choice(failures.spell_choice(wire))
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        number = self.by_identity.number_of(value)
        wire = self.by_identity.slots[number - 1] if number else NotImplemented
        if not number:
            if self.to_other is not None:
                wire = self.to_other(value)
            elif type(value) is str or type(value) is int:
                for choice, _ in self.by_wire.get(value, ()):
                    if type(choice) is type(value):
                        wire = value
        if not encoder.try_write_scalar(wire, tokens.Kind.SCALAR):
            found = failures.spell_choice(value) if type(value) in (str, int) else failures.describe_value(value)
            raise errors.SerializationError(f"expected {self.label}, found {found}")
        return 0

    def _no_such_choice(self, found: str) -> Exception:
        shown = self.wires[:_MOST_LISTED_CHOICES]
        listed = ", ".join([failures.quote(wire) if type(wire) is str else repr(wire) for wire in shown])
        more = ", ..." if len(self.wires) > _MOST_LISTED_CHOICES else ""
        return errors.SerializationError(f"expected {self.label} (one of {listed}{more}), found {found}")
