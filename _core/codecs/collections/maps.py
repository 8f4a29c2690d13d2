"""Mappings of every class, with keys of every type."""

from __future__ import annotations

import collections
from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs.collections import key_checks, keys, sequences
from shapeshift._core.codecs.collections.ordering import Ordering
from shapeshift._core.codecs.values.scalars import is_of_scalars, written_scalar
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved

_NO_NAMES = members.NameTable((), ())
_ORDERED_DICT = collections.OrderedDict


def _items(mapping: Any) -> list[tuple[Any, Any]]:
    return [(key, item) for key, item in mapping.items()]


class DictCodec(codec.Codec):
    """A dict with str keys as a map."""

    def __init__(self, element: codec.Codec) -> None:
        super().__init__("dict", sequences.container_kinds(tokens.Kind.MAP, element.kinds), parts=(element,))
        self.element = element

    def read(self, decoder: decoding.Decoder) -> Any:
        return decoder.read_plain(self.kinds) if self.kinds else self._read_entries(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not dict:
            return self.write_entries(encoder, sequences.plain_copy(encoder, value, dict, self.label), value)
        if self.kinds and encoder.try_write_plain(value, self.kinds):
            return 0
        return self.write_entries(encoder, value, value)

    def _read_entries(self, decoder: decoding.Decoder) -> dict[Any, Any]:
        if not decoder.try_read_start_map():
            raise decoder.mismatch(self.label)
        element = self.element
        base = decoder.top
        entries: dict[Any, Any] | None = None
        step = -1
        try:
            while not decoder.try_read_end_map():
                decoder.push(decoder.read_name())
                step = decoder.top - 1
                decoder.push(element.read(decoder))
                step = -1
                if decoder.top - base == tokens.Batch.SIZE:
                    entries = decoder.gather_dict(base, entries)
        finally:
            if step >= 0:
                errors.note_step(decoder.held(step))
        return decoder.gather_dict(base, entries)

    def write_entries(self, encoder: encoding.Encoder, entries: dict[Any, Any], owner: Any) -> int:
        """Writes a dict as a map. `owner` is the value that it stands for."""
        count = left = len(entries)
        encoder.check_count(count)
        encoder.write_start_map(count)
        element = self.element
        scalars = element.scalars
        busy = False
        key = None
        try:
            for key, item in entries.items():
                busy = True
                name = key if type(key) is str else written_scalar(key)
                if type(name) is not str:
                    raise messages.wrong_type("str for a key", key)
                encoder.write_name(name)
                if not (scalars and encoder.try_write_scalar(item, scalars)):
                    element.write(encoder, item)
                busy = False
                left -= 1
                if left == 0 or len(entries) != count:
                    break
        finally:
            if busy:
                errors.note_step(key, owner)
        if left or len(entries) != count:
            raise messages.changed_while_written(entries)
        return encoder.write_end_map()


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
    checks: key_checks.KeyChecks | None
    ordering: Ordering | None

    def __init__(self, label: str, key: codec.Codec, element: codec.Codec, style: str) -> None:
        super().__init__(label, parts=(key, element) if key.kinds or key.has_plain_keys else None)
        self.key = key
        self.element = element
        self.style = style
        self.cls = self.make = dict
        self.accepts = self.check_factory = self.checks = self.ordering = None
        self.key_token, self.reads_pairs = tokens.Token.STRING, style == "dynamic"
        self.escapes_keys = self.freezes_keys = self.keeps_key_types = self.gathers_faults = self.is_frozen = False

    def settle(self) -> None:
        """Chooses the quick ways that the settings allow."""
        self.by_name = None
        if self.style == "string" and not self.escapes_keys:
            self.by_name = DictCodec(self.element)
            self.by_name.label = self.label
        is_any_text = self.style != "pairs" and bool(self.key.scalars & tokens.Kind.STR)
        self.takes_names = (self.style == "string" or is_any_text) and not self.escapes_keys
        self.writes_names = DictCodec(self.element) if self.takes_names and self.by_name is None else self.by_name
        self.is_native = self.style == "native"
        self.has_scalar_keys = is_of_scalars(self.key)
        has_keys = self.is_native or self.style == "text"
        self.has_plain_entries = has_keys and self.key.has_plain_keys and not self.escapes_keys

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.gathers_faults or (self.by_name is None and not self.has_plain_entries):
            return self._read_any_keys(decoder)
        entries = self._read_plain_keys(decoder) if self.by_name is None else self.by_name.read(decoder)
        if self.cls is dict:
            return entries
        if self.is_frozen:
            return self.cls(entries)
        mapping = self.make()
        for key, item in entries.items():
            mapping[key] = item
        return mapping

    def _read_plain_keys(self, decoder: decoding.Decoder) -> dict[Any, Any]:
        if not decoder.try_read_start_map():
            raise decoder.mismatch(self.label)
        element = self.element
        entries: dict[Any, Any] = {}
        census = parser = None
        first = decoder.passed_count
        step = None
        busy = False
        try:
            while True:
                index = len(entries)
                key = step = None
                if (self.is_native or decoder.takes_any_keys) and decoder.try_begin_native_key():
                    step = key = self.key.read(decoder)
                else:
                    found = decoder.next_member(_NO_NAMES, 0)
                    if found == tokens.Found.END:
                        return entries
                    key = self.key.read_span(decoder) if found == tokens.Found.UNKNOWN else None
                    if key is not None:
                        decoder.note_span()
                    else:
                        step = decoder.span_text() if found == tokens.Found.UNKNOWN else decoder.read_name()
                        busy = True
                        parser = parser or keys.KeyDecoder(decoder, self.key_token)
                        key = parser.parse(self.key, step)
                decoder.check_count(index + 1)
                busy = True
                if not decoder.has_own_hash(key):
                    census = key_checks.count_key(decoder, self.key, entries, key, census)
                entries[key] = decoder.read_plain(element.kinds) if element.kinds else element.read(decoder)
                if len(entries) == index:
                    raise errors.SerializationError("duplicate key", code="duplicate")
                busy = False
                decoder.passed_count = first
        finally:
            if busy:
                decoder.push_passed(first)
                errors.note_step(decoder.held(decoder.top - 1) if step is None else step)
            decoder.passed_count = first

    def _read_any_keys(self, decoder: decoding.Decoder) -> Any:
        mapping = {} if self.is_frozen else call_state.define(decoder, self.make())
        in_pairs = self.style == "pairs"
        if self.reads_pairs or (in_pairs and decoder.takes_any_keys):
            in_pairs = decoder.next_token() == tokens.Token.START_VECTOR
        is_native = self.is_native or (decoder.takes_any_keys and self.style != "string")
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
                elif is_native and decoder.try_begin_native_key():
                    step = key = self.key.read(decoder)
                else:
                    step = decoder.read_name()
                    busy = True
                    if parser is None and self.style != "string" and self.style != "dynamic":
                        parser = keys.KeyDecoder(decoder, self.key_token)
                    try:
                        key = self._read_key(step, parser)
                    except errors.SerializationError as error:
                        if not self.gathers_faults:
                            raise
                        key = decoder.call.faults.add(error, step)
                busy = True
                if self.freezes_keys:
                    key = call_state.as_key(decoder, key)
                census = decoder.count_hash(key, census)
                if self.gathers_faults:
                    decoder.call.faults.step = errors.as_step(step)
                entries[key] = self.element.read(decoder)
                if len(entries) == index:
                    raise errors.SerializationError("duplicate key", code="duplicate")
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
        return self.cls(entries) if self.is_frozen else mapping

    def read_key(self, decoder: decoding.Decoder) -> Any:
        """One key of the open map, for a caller that takes the entries one at a time."""
        if (self.is_native or (decoder.takes_any_keys and self.style != "string")) and decoder.try_begin_native_key():
            key = self.key.read(decoder)
            return call_state.as_key(decoder, key) if self.freezes_keys else key
        if self.has_plain_entries and decoder.next_token() == tokens.Token.PROPERTY_NAME:
            found = decoder.next_member(_NO_NAMES, 0)
            key = self.key.read_span(decoder) if found == tokens.Found.UNKNOWN else None
            if key is not None:
                return key
            name = decoder.span_text() if found == tokens.Found.UNKNOWN else decoder.read_name()
        else:
            name = decoder.read_name()
        is_spelled = self.style != "string" and self.style != "dynamic"
        return self._read_key(name, keys.KeyDecoder(decoder, self.key_token) if is_spelled else None)

    def _read_key(self, name: Any, parser: keys.KeyDecoder | None) -> Any:
        if self.escapes_keys:
            name = reserved.unescape(name)
        if parser is None or self.key.scalars & tokens.Kind.STR:
            return name
        return parser.parse(self.key, name)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        # The order of an OrderedDict is not that of the dict within it.
        if type(value) is self.cls and type(value) is not _ORDERED_DICT:
            entries: dict[Any, Any] = value if type(value) is dict else dict(value)
            if self.check_factory is not None:
                self.check_factory(value.default_factory)
            if self.ordering is not None and self.takes_names and encoder.has_text_keys(entries):
                return self._write_by_sorted_names(encoder, entries, value)
            if self.writes_names is not None and encoder.has_text_keys(entries):
                return self.writes_names.write(encoder, entries)
            if self.has_plain_entries and self.ordering is None:
                return self._write_plain_keys(encoder, entries)
        return self._write_any_keys(encoder, value)

    def _write_by_sorted_names(self, encoder: encoding.Encoder, entries: dict[Any, Any], owner: Any) -> int:
        parts: list[Any] = encoder.sorted_entries(entries)
        count: int = len(parts) >> 1
        encoder.check_count(count)
        encoder.write_start_map(count)
        element = self.element
        index: int = 0
        try:
            while index < count:
                encoder.write_name(parts[2 * index])
                item = parts[2 * index + 1]
                if not (element.scalars and encoder.try_write_scalar(item, element.scalars)):
                    element.write(encoder, item)
                index += 1
        finally:
            if index < count:
                errors.note_step(parts[2 * index], owner)
        if len(entries) != count:
            raise messages.changed_while_written(entries)
        return encoder.write_end_map()

    def _write_plain_keys(self, encoder: encoding.Encoder, entries: dict[Any, Any]) -> int:
        count = left = len(entries)
        encoder.check_count(count)
        encoder.write_start_map(count)
        element = self.element
        key = names = None
        busy = converted = False
        try:
            for key, item in entries.items():
                busy = True
                if self.is_native or encoder.takes_any_keys:
                    if not (self.key.scalars and encoder.try_write_scalar(key, self.key.scalars)):
                        converted |= self._write_key(encoder, key)
                elif self.key.is_plain_key(key):
                    self.key.write_key(encoder, key)
                else:
                    if names is None:
                        busy = False
                        names = self._spell_keys(encoder, list(entries.items()))
                        busy = True
                    encoder.write_name(names[count - left])
                if not (element.scalars and encoder.try_write_scalar(item, element.scalars)):
                    element.write(encoder, item)
                busy = False
                left -= 1
                if left == 0 or len(entries) != count:
                    break
        finally:
            if busy:
                errors.note_step(key if self.is_native else keys.KeyEncoder(encoder).name_of(self.key, key), entries)
        if left or len(entries) != count:
            raise messages.changed_while_written(entries)
        if self.checks is not None and self.checks.is_due(encoder, count, converted):
            self.checks.check(encoder, list(entries), converted)
        return encoder.write_end_map()

    def _write_any_keys(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.cls:
            pairs: list[Any] = list(value.items())
        elif self.accepts is None and self.cls in type(value).__mro__:
            pairs = list(sequences.plain_copy(encoder, value, dict, self.label).items())
        elif self.accepts is not None and self.accepts(value):
            encoder.conversions += 1
            pairs = user_code.call(_items, f"iterating over {type(value).__name__}", value)
        else:
            raise messages.wrong_type(self.label, value)
        if self.check_factory is not None:
            self.check_factory(value.default_factory)
        encoder.check_count(len(pairs))
        names: list[Any] | None = None
        # Where maps have keys of any type, only those that hold containers need pairs.
        if self.style != "pairs" or (encoder.takes_any_keys and self.has_scalar_keys):
            try:
                names = self._spell_keys(encoder, pairs)
            except keys.NotScalarError:
                encoder.conversions += 1
        if self.ordering is not None and not isinstance(value, _ORDERED_DICT):
            order = self.ordering.order(encoder, value, [pair[0] for pair in pairs], names or [None] * len(pairs))
            pairs = [pairs[index] for index in order]
            names = None if names is None else [names[index] for index in order]
        if names is None:
            return self._write_pairs(encoder, pairs, value)
        return self._write_map(encoder, pairs, names, value)

    def _check_keys(self, encoder: encoding.Encoder, pairs: list[Any], converted: bool) -> int:
        if self.checks is not None and self.checks.is_due(encoder, len(pairs), converted):
            self.checks.check(encoder, [pair[0] for pair in pairs], converted)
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
            elif (self.is_native or encoder.takes_any_keys) and not isinstance(key, str):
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
        return encoder.write_end_ordered_map() if self.cls is _ORDERED_DICT else encoder.write_end_map()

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
