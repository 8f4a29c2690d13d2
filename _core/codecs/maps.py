"""Mappings of every class, with keys of every type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, failures, tokens, user_code
from shapeshift._core.codecs import keys
from shapeshift._core.codecs.collections import plain_copy
from shapeshift._core.codecs.key_checks import KeyChecks
from shapeshift._core.wire import codec, reserved
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding


def _items(mapping: Any) -> list[tuple[Any, Any]]:
    return [(key, item) for key, item in mapping.items()]


class MapCodec(codec.Codec):
    """A mapping. `style` is how its keys travel.

    "string" keys are names already. "native" ones are any value in a name's place, and "text" ones are spelled
    as names. "pairs" makes the whole a vector of [key, value]. "dynamic", for keys of no declared type in a
    format without native ones, is "text" if every key is a scalar and otherwise "pairs". With
    `keeps_key_types`, it is "pairs" unless every key is a str.
    """

    cls: Any
    make: Callable[[], Any]
    # Which other values an abstract type takes. A concrete one takes its subclasses.
    accepts: Callable[[Any], bool] | None
    # Raises for a defaultdict that would read back with another factory.
    check_factory: Callable[[Any], None] | None
    key_checks: KeyChecks | None

    def __init__(self, label: str, key: codec.Codec, element: codec.Codec, style: str) -> None:
        super().__init__(label)
        self.key = key
        self.element = element
        self.style = style
        self.cls = self.make = dict
        self.accepts = self.check_factory = self.key_checks = None
        self.key_token = tokens.Token.STRING
        self.escapes_keys = self.freezes_keys = self.keeps_key_types = False

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.resume_collection()
        mapping = decoder.define(self.make())
        in_pairs = self.style == "pairs" or (
            self.style == "dynamic" and decoder.next_token() == tokens.Token.START_VECTOR
        )
        if not (decoder.try_read_start_vector() if in_pairs else decoder.try_read_start_map()):
            raise decoder.mismatch(f"{self.label} as a vector of pairs" if in_pairs else self.label)
        entries = mapping if type(mapping) is dict else {}
        census = parser = None
        step: Any = None
        busy = False
        try:
            while not (decoder.try_read_end_vector() if in_pairs else decoder.try_read_end_map()):
                index = len(entries)
                decoder.check_count(index + 1)
                if in_pairs:
                    step, busy = index, True
                    if not decoder.try_read_start_vector():
                        raise decoder.mismatch("a pair")
                    if decoder.try_read_end_vector():
                        raise errors.SerializationError("expected a key and a value, found an empty vector")
                    key = self.key.read(decoder)
                    if decoder.try_read_end_vector():
                        raise errors.SerializationError("expected a key and a value, found only a key")
                elif self.style == "native" and decoder.try_begin_native_key():
                    step = key = self.key.read(decoder)
                else:
                    step = decoder.read_name()
                    busy = True
                    if parser is None and self.style != "string" and self.style != "dynamic":
                        parser = keys.KeyDecoder(decoder, self.key_token)
                    key = self._read_key(step, parser)
                busy = True
                if self.freezes_keys:
                    key = decoder.as_key(key)
                census = decoder.count_hash(key, census)
                entries[key] = self.element.read(decoder)
                if len(entries) == index:
                    raise errors.SerializationError("duplicate key")
                if in_pairs and not decoder.try_read_end_vector():
                    decoder.skip()
                    raise errors.SerializationError("expected a key and a value, found more")
                busy = False
        finally:
            if busy:
                errors.note_step(step)
        if entries is not mapping:
            for key, item in entries.items():
                mapping[key] = item
        return mapping

    def _read_key(self, name: Any, parser: keys.KeyDecoder | None) -> Any:
        if self.escapes_keys:
            name = reserved.unescape(name)
        if parser is None or self.key.scalars & tokens.Kind.STR:
            return name
        if (
            self.key.kinds == tokens.Kind.INT
            and len(name) < 19
            and name.isascii()
            and name.isdigit()
            and name[0] != "0"
        ):
            return int(name)
        return parser.parse(self.key, name)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.cls:
            pairs = list(value.items())
        elif self.accepts is None and self.cls in type(value).__mro__:
            pairs = list(plain_copy(encoder, value, dict, self.label).items())
        elif self.accepts is not None and self.accepts(value):
            encoder.conversions += 1
            pairs = user_code.call(_items, f"iterating over {type(value).__name__}", value)
        else:
            raise failures.wrong_type(self.label, value)
        if self.check_factory is not None:
            self.check_factory(value.default_factory)
        encoder.check_count(len(pairs))
        if self.style == "pairs":
            return self._write_pairs(encoder, pairs, value)
        try:
            names = self._spell_keys(encoder, pairs)
        except keys.NotScalarError:
            encoder.conversions += 1
            return self._write_pairs(encoder, pairs, value)
        return self._write_map(encoder, pairs, names, value)

    def _check_keys(self, encoder: encoding.Encoder, pairs: list[Any], converted: bool) -> int:
        if self.key_checks is not None and (converted or self.freezes_keys or len(pairs) > encoder.max_hash_collisions):
            self.key_checks.check(encoder, [pair[0] for pair in pairs], converted)
        return 0

    def _reserved_name(self, encoder: encoding.Encoder, key: Any) -> Any:
        """A key that is no str may be written as one, and is then read as a name. Gives that if it needs an escape."""
        if not self.escapes_keys or type(key) is int or self.key_token != tokens.Token.STRING:
            return None
        try:
            name = keys.KeyEncoder(encoder).spell(self.key, key)
        except (keys.NotScalarError, errors.SerializationError):
            return None
        return None if reserved.escape(name) is name else reserved.escape(name)

    def _spell_keys(self, encoder: encoding.Encoder, pairs: list[Any]) -> list[Any]:
        """The name of each key, or None for one that is written as a value."""
        speller = None
        names: list[Any] = []
        for key, _ in pairs:
            if type(key) is str and self.key.scalars & tokens.Kind.STR:
                name = key
            elif self.style == "dynamic" and self.keeps_key_types:
                raise keys.NotScalarError
            elif self.style == "native" and not isinstance(key, str):
                names.append(self._reserved_name(encoder, key))
                continue
            elif type(key) is int and self.key.scalars & tokens.Kind.INT and encoder.load_integer(key):
                name = str(key)
            else:
                speller = speller or keys.KeyEncoder(encoder)
                try:
                    name = speller.spell(self.key, key)
                except Exception:
                    errors.note_step(key)
                    raise
            if self.style == "dynamic" and name is not key:
                encoder.conversions += 1
            names.append(reserved.escape(name) if self.escapes_keys else name)
        if speller is not None or self.style == "dynamic":
            seen = set()
            for name in names:
                if name in seen and name is not None:
                    raise errors.SerializationError("two keys are written as the same text", [name])
                seen.add(name)
        return names

    def _write_map(self, encoder: encoding.Encoder, pairs: list[Any], names: list[Any], owner: Any) -> int:
        encoder.write_start_map(len(pairs))
        key = None
        busy = converted = False
        try:
            for index in range(len(pairs)):
                key, item = pairs[index]
                busy = True
                if names[index] is None:
                    converted |= self._write_key(encoder, key)
                else:
                    key = names[index]
                    encoder.write_name(key)
                self.element.write(encoder, item)
                busy = False
        finally:
            if busy:
                errors.note_step(key, owner)
        self._check_keys(encoder, pairs, converted)
        return encoder.write_end_map()

    def _write_pairs(self, encoder: encoding.Encoder, pairs: list[Any], owner: Any) -> int:
        encoder.write_start_vector(len(pairs))
        converted = False
        for index, (key, item) in enumerate(pairs):
            busy = True
            try:
                encoder.write_start_vector(2)
                converted |= self._write_key(encoder, key)
                self.element.write(encoder, item)
                encoder.write_end_vector()
                busy = False
            finally:
                if busy:
                    errors.note_step(index, owner)
        self._check_keys(encoder, pairs, converted)
        return encoder.write_end_vector()

    def _write_key(self, encoder: encoding.Encoder, key: Any) -> bool:
        """Says whether it will read back changed."""
        conversions = encoder.conversions
        self.key.write(encoder, key)
        return encoder.conversions != conversions
