"""`Any` with `fallback=`: a stand-in for the innermost value that would be refused."""

from __future__ import annotations

import cmath
from collections.abc import Callable, Mapping
from typing import Any

from shapeshift._core import errors, tokens, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs.unions import tagged_any
from shapeshift._core.wire import encoder as encoding

# What about a value of some class may be refused: nothing, the class, NaN, a lone surrogate, a cycle, or that and keys.
NOTHING, CLASS, NUMBER, TEXT, CYCLE, KEYS = range(6)


def _is_finite(number: Any) -> bool:
    return bool(number.is_finite() if hasattr(number, "is_snan") else cmath.isfinite(number))


class FallbackAnyCodec(tagged_any.TaggingAnyCodec):
    """Its finder also gives the `risk_of` a class."""

    def configure(self, fallback: Callable[[Any], Any], refuses_nan: bool) -> None:
        """Once `scalars` is set. Strings and floats are then left to `write`."""
        self.fallback, self.refuses_nan = fallback, refuses_nan
        self.risks: dict[type, int] = {}
        self.all_scalars = self.scalars
        self.scalars &= ~(tokens.Kind.STR | tokens.Kind.FLOAT)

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

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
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
            return tagged_any.TaggingAnyCodec.write(
                self, encoder, self._with_good_keys(value) if risk == KEYS else value
            )
        finally:
            within.discard(key)

    def _stand_in(self, value: Any) -> Any:
        return user_code.call(self.fallback, "fallback", value)

    def _write_stand_in(self, encoder: encoding.Encoder, value: Any) -> int:
        """One that is refused too is an error."""
        encoder.conversions += 1
        return tagged_any.TaggingAnyCodec.write(self, encoder, self._stand_in(value))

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
