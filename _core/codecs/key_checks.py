"""Writing refuses the keys and set elements that reading would."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors
from shapeshift._core.wire import codec as coding
from shapeshift._core.wire import decoder as decoding
from shapeshift._core.wire import encoder as encoding
from shapeshift._core.wire import hashing


class KeyChecks:
    """For the keys of one declared type. If `may_merge`, two of them could read back as one."""

    def __init__(
        self,
        codec: coding.Codec,
        freezes: bool,
        make_encoder: Callable[[], encoding.Encoder],
        make_decoder: Callable[[], decoding.Decoder],
    ) -> None:
        self.codec = codec
        self.freezes = freezes
        self.may_merge = False
        self.make_encoder = make_encoder
        self.make_decoder = make_decoder

    def check(self, encoder: encoding.Encoder, keys: list[Any], converted: bool) -> int:
        """For keys that have been written. `converted` says that something among them will read back changed."""
        if converted and self.may_merge and not encoder.rehearses_keys:
            keys = self._read_back(encoder, keys)
            if len(set(keys)) < len(keys):
                raise errors.SerializationError("two keys or set elements would read back as one")
        elif self.freezes:
            for key in keys:
                if type(key) is tuple:
                    hashing.as_key(key)
        if len(keys) > encoder.max_hash_collisions:
            census = None
            for key in keys:
                if type(key) is not str and not (encoder.load_integer(key) and -1 <= encoder.integer >> 58 <= 0):
                    census = hashing.count_hash(key, census, encoder.max_hash_collisions)
        return 0

    def _read_back(self, encoder: encoding.Encoder, keys: list[Any]) -> list[Any]:
        writer, reader = self.make_encoder(), self.make_decoder()
        found = []
        for key in keys:
            checkpoint = None if encoder.graph is None else encoder.graph.checkpoint()
            try:
                found.append(self._read_back_one(encoder, writer, reader, key))
            except errors.SerializationError as error:
                # With references on, a key may hold one, which only the whole document can resolve.
                if checkpoint is None or isinstance(error, errors.LimitError):
                    reason = f"a key or a set element would not read back: {error.reason}"
                    raise type(error)(reason) from error.__cause__
                found.append(key)
            finally:
                writer.end()
                reader.end()
                if checkpoint is not None:
                    encoder.graph.roll_back(checkpoint)
        return found

    def _read_back_one(
        self, encoder: encoding.Encoder, writer: encoding.Encoder, reader: decoding.Decoder, key: Any
    ) -> Any:
        writer.begin()
        writer.inherit(encoder)
        writer.rehearses_keys = True
        writer.conversions = 0
        self.codec.write(writer, key)
        if writer.conversions:
            reader.begin(writer.finish())
            reader.inherit(encoder)
            key = self.codec.read(reader)
        return hashing.as_key(key) if self.freezes else key
