"""In saved state: what a time has beyond its usual text, as in `01:30:00 fold zone=Europe/Paris`."""

from __future__ import annotations

import re
from datetime import datetime, timezone
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.codecs import adapters
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, iso, zones

_IN_FULL = re.compile(r"([^ ]++)(?= )( fold)?+(?: (zone|name)=(.*+))?+", re.DOTALL).fullmatch


class SavedTimeCodec(adapters.WrapperCodec):
    """A time or a datetime. `inner` has those of which its text says all."""

    def __init__(self, inner: codec.Codec, cls: type, form: int) -> None:
        super().__init__(inner)
        self.cls: Any = cls
        self.form = form

    def read(self, decoder: decoding.Decoder) -> Any:
        if decoder.next_token() != tokens.Token.STRING:
            return self.inner.read(decoder)
        start = decoder.mark()
        try:
            return self.inner.read(decoder)
        except errors.SerializationError:
            decoder.rewind(start)
            text = decoder.read_any()
            parts = _IN_FULL(text) if type(text) is str else None
            if parts is None:
                raise
        return _from_parts(iso.parse(self.form, parts[1], decoder), parts[2], parts[3], parts[4])

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not self.cls:
            return self.inner.write(encoder, value)
        zone = value.tzinfo
        is_usual = not value.fold and (zone is None or zone is timezone.utc)  # noqa: UP017
        parts = None if is_usual else _parts_of(value)
        if parts is None:
            return self.inner.write(encoder, value)
        return encoder.write_string(iso.spell(self.form, parts[0]) + parts[1])


def _parts_of(value: Any) -> Any:
    """The value for the usual text, and what follows that. None if nothing need follow."""
    zone, rest = value.tzinfo, ""
    hides_fold = value.fold and value.replace(fold=0).utcoffset() == value.utcoffset()
    if type(zone) is timezone:
        rest = "".join([f" name={name}" for name in zone.__getinitargs__()[1:]])  # type: ignore[attr-defined]
    elif hasattr(zone, "key") and (hides_fold or not isinstance(value, datetime)):
        value, rest = value.replace(tzinfo=None), f" zone={zones.key_of(zone)}"
    return (value, " fold" * value.fold + rest) if rest or hides_fold else None


def _from_parts(value: Any, fold: Any, kind: Any, name: Any) -> Any:
    zone = value.tzinfo
    try:
        if kind == "name":
            zone = timezone(value.utcoffset(), name)
        elif kind == "zone":
            from zoneinfo import ZoneInfo

            if zone is not None:
                raise ValueError
            zone = zones.from_key(ZoneInfo, name)
    except (TypeError, ValueError):
        raise errors.SerializationError(f"the zone of this {type(value).__name__} is not valid here") from None
    return value.replace(tzinfo=zone, fold=int(fold is not None))
