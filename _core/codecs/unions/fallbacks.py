"""`Any` with `fallback=`: a stand-in for the innermost value that would be refused."""

from __future__ import annotations

import cmath
from collections.abc import Callable, Mapping
from typing import Any

from shapeshift._core import errors, tokens, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs.collections import maps
from shapeshift._core.codecs.unions import tagged_any
from shapeshift._core.wire import encoder as encoding

# What about a value of some class may be refused: nothing, the class, NaN, a lone surrogate, a cycle, or that and keys.
NOTHING, CLASS, NUMBER, TEXT, CYCLE, KEYS = range(6)
# A dict whose keys are sound names is flat if no cycle can lead through it.
_OTHER = 0
_NAMED = 1
_FLAT = 2


def _is_finite(number: Any) -> bool:
    return bool(number.is_finite() if hasattr(number, "is_snan") else cmath.isfinite(number))


class FallbackAnyCodec(tagged_any.TaggingAnyCodec):
    """Its finder also gives the `risk_of` a class."""

    def configure(self, fallback: Callable[[Any], Any], refuses_nan: bool, has_plain_dicts: bool) -> None:
        """Once `scalars` is set. Strings and floats are then left to `write`."""
        self.fallback, self.refuses_nan = fallback, refuses_nan
        self.risks: dict[type, int] = {}
        self.all_scalars = self.scalars
        self.scalars &= ~(tokens.Kind.STR | tokens.Kind.FLOAT)
        self.by_name, self.has_plain_dicts = maps.DictCodec(self), has_plain_dicts

    def _risk_of(self, value: Any) -> int:
        risk = self.risks.get(type(value))
        if risk is None:
            finder: Any = self.finder
            risk = finder.remember(self.risks, type(value), finder.risk_of)
        return risk

    def _is_refused(self, value: Any, risk: int) -> bool:
        if risk == TEXT and not str.isascii(value):
            try:
                str.encode(value)
            except UnicodeEncodeError:
                return True
        return risk == CLASS or (risk == NUMBER and self.refuses_nan and not _is_finite(value))

    def _try_write_sound(self, encoder: encoding.Encoder, value: Any) -> bool:
        """Writes a scalar that plainly needs no stand-in."""
        if type(value) is float:
            number = value
            is_sound: bool = number - number == 0
        else:
            is_sound = encoder.has_utf8(value) if type(value) is str else type(value) is int or type(value) is bool
        return is_sound and encoder.try_write_scalar(value, self.all_scalars)

    def _shape_of(self, encoder: encoding.Encoder, entries: dict[Any, Any]) -> int:
        shape: int = _FLAT
        for key, item in entries.items():
            if type(key) is not str or not encoder.has_utf8(key):
                return _OTHER
            is_scalar: bool = type(item) is str or type(item) is int or type(item) is float or item is None
            if not is_scalar and shape == _FLAT and self.risks.get(type(item), CYCLE) >= CYCLE:
                shape = _NAMED
        return shape

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if self._try_write_sound(encoder, value):
            return 0
        shape: int = self._shape_of(encoder, value) if type(value) is dict and self.has_plain_dicts else _OTHER
        if shape == _FLAT:
            return self.by_name.write_entries(encoder, value, value)
        risk: int = self._risk_of(value)
        if risk < CYCLE:
            if self._is_refused(value, risk):
                return self._write_stand_in(encoder, value)
            return (
                0
                if encoder.try_write_scalar(value, self.all_scalars)
                else tagged_any.TaggingAnyCodec.write(self, encoder, value)
            )
        root = call_state.of(encoder).root()
        root.open_values = root.open_values or set()
        within: set[int] = root.open_values
        key = id(value)
        if key in within:
            return self._write_stand_in(encoder, value)
        within.add(key)
        try:
            if shape == _NAMED:
                return self.by_name.write_entries(encoder, value, value)
            return tagged_any.TaggingAnyCodec.write(
                self, encoder, self._with_good_keys(value) if risk == KEYS else value
            )
        finally:
            within.discard(key)

    def _stand_in(self, value: Any) -> Any:
        return user_code.call_on(self.fallback, "fallback", value)

    def _write_stand_in(self, encoder: encoding.Encoder, value: Any) -> int:
        """One that is refused too is an error."""
        encoder.conversions += 1
        stand_in = self._stand_in(value)
        if self._try_write_sound(encoder, stand_in):
            return 0
        return tagged_any.TaggingAnyCodec.write(self, encoder, stand_in)

    def _with_good_keys(self, mapping: Mapping[Any, Any]) -> Any:
        for key in mapping:
            if self._is_refused(key, self._risk_of(key)):
                break
        else:
            return mapping
        entries = {}
        for key, item in mapping.items():
            name = self._stand_in(key) if self._is_refused(key, self._risk_of(key)) else key
            if type(name).__hash__ is None or name in entries:
                raise errors.SerializationError("fallback must give each key a stand-in that is a key of its own")
            entries[name] = item
        return entries
