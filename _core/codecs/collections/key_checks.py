"""Writing refuses the keys and set elements that reading would."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import call_state, probes
from shapeshift._core.primitives.bounds import Bounds
from shapeshift._core.wire import codec as coding, decoder as decoding, encoder as encoding, hashing

_COUNTERS = 1 << 14


class Census:
    """Refuses keys that were made to collide. Hashes share counters until one counter passes the limit."""

    def __init__(self, codec: coding.Codec, coder: Bounds) -> None:
        self.codec = codec
        self.limit = coder.max_hash_collisions
        self.coder = coder
        self.counters = bytearray(_COUNTERS if codec.has_plain_keys else 0)
        self.exact: dict[int, int] | None = None

    def admits(self, key: Any) -> bool:
        """Counts a key. After False, call `count_exactly`."""
        hashed = self.codec.hashed_as(key)
        if self.exact is not None or not self.codec.has_plain_keys:
            self.exact = hashing.count_hash(hashed, self.exact, self.limit)
            return True
        code = hash(hashed)
        slot = (code ^ code >> 14 ^ code >> 28 ^ code >> 42) & (len(self.counters) - 1)
        count: int = self.counters[slot]
        if count >= min(self.limit, 255):
            return False
        self.counters[slot] = count + 1
        return True

    def count_exactly(self, keys: Iterable[Any]) -> int:
        """Starts again on all the keys so far, with a count for each hash."""
        self.exact = {}
        for key in keys:
            if not self.coder.has_own_hash(key):
                self.admits(key)
        return 0


def count_key(decoder: decoding.Decoder, codec: coding.Codec, keys: Any, key: Any, census: Census | None) -> Any:
    """Before a key that lacks its own hash joins others. Keep the result, and pass it with the next such key."""
    if census is None:
        if codec.has_plain_keys and len(keys) < decoder.max_hash_collisions:
            return None
        census = Census(codec, decoder)
        for earlier in keys if codec.has_plain_keys else ():
            if not (decoder.has_own_hash(earlier) or census.admits(earlier)):
                census.count_exactly(keys)
                break
    if not census.admits(key):
        census.count_exactly([*keys, key])
    return census


class KeyChecks:
    """For the keys of one declared type. If `may_merge`, two of them could read back as one."""

    def __init__(self, codec: coding.Codec, freezes: bool, spare: probes.Probes) -> None:
        self.codec = codec
        self.freezes = freezes
        self.may_merge = False
        self.spare = spare

    def is_due(self, encoder: encoding.Encoder, count: int, converted: bool) -> bool:
        """Whether `check` could refuse this many keys."""
        return converted or self.freezes or count > encoder.max_hash_collisions

    def check(self, encoder: encoding.Encoder, keys: list[Any], converted: bool) -> int:
        """For keys that have been written. `converted` says that something among them will read back changed."""
        if converted and self.may_merge and not call_state.of(encoder).rehearses_keys:
            keys = self._read_back(encoder, keys)
            if len(set(keys)) < len(keys):
                raise errors.SerializationError("two keys or set elements would read back as one")
        elif self.freezes:
            for key in keys:
                if type(key) is tuple:
                    hashing.as_key(key)
        if len(keys) > encoder.max_hash_collisions:
            census = Census(self.codec, encoder)
            for key in keys:
                if not (encoder.has_own_hash(key) or census.admits(key)):
                    census.count_exactly(keys)
                    break
        return 0

    def _read_back(self, encoder: encoding.Encoder, keys: list[Any]) -> list[Any]:
        call = call_state.of(encoder)
        found = []
        for key in keys:
            call.rehearses_keys = True
            try:
                data, is_converted = self.spare.write(encoder, self.codec, key)
                back = self.spare.read(encoder, data, self.codec.read_from, ()) if is_converted else key
                found.append(hashing.as_key(back) if self.freezes else back)
            except errors.SerializationError as error:
                # With references on, a key may hold one, which only the whole document can resolve.
                if call.graph is None or isinstance(error, errors.LimitError):
                    reason = f"a key or a set element would not read back: {error.reason}"
                    raise type(error)(reason) from error.__cause__
                found.append(key)
            finally:
                call.rehearses_keys = False
        return found
