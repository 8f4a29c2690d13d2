"""In saved state: an instance of a subclass where a built-in type is declared, as `{"$t": [tag, value]}`."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import call_state
from shapeshift._core.codecs import adapters
from shapeshift._core.codecs.unions import subclasses
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved

_PAIRS = "$pairs"


def _try_open_at(decoder: decoding.Decoder, key: Any) -> bool:
    """Moves to the vector under the first key of a map, if that is what comes next."""
    if decoder.next_token() != tokens.Token.START_MAP:
        return False
    start = decoder.mark()
    has_key = decoder.try_read_start_map() and not decoder.try_read_end_map() and decoder.pass_key() == key
    if has_key and decoder.next_token() == tokens.Token.START_VECTOR:
        return True
    decoder.rewind(start)
    return False


class KeepingCodec(subclasses.TaggingCodec):
    """`inner` has all other values, and most are of the class `usual`.

    The finder also has a `check` of a value, and the tags that need none.
    """

    def __init__(self, inner: codec.Codec, finder: Any, usual: type) -> None:
        super().__init__(inner.label, finder)
        self.inner, self.usual, self.check, self.unchecked = inner, usual, finder.check, finder.unchecked
        self.contract, self.scalars = inner.contract, inner.scalars

    def read(self, decoder: decoding.Decoder) -> Any:
        if not _try_open_at(decoder, reserved.WRAPPED_TYPE):
            return self.inner.read(decoder)
        decoder.read_start_vector()
        variant = self.variant_named(decoder.read_string())
        value = variant.content.read(decoder)
        if not (decoder.try_read_end_vector() and decoder.try_read_end_map()):
            raise errors.SerializationError("a vector under $t has a type's name and a value, and stands alone")
        if variant.tag in self.unchecked:
            return value
        graph = call_state.graph_of(decoder)
        self.check(value, variant.shape, False)
        if graph is None:
            self.check(value, variant.shape, True)
        else:
            graph.when_whole(self.check, value, variant.shape, True)
        return value

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.usual:
            return self.inner.write(encoder, value)
        variant = self.variant_of(type(value))
        if variant.tag is None:
            return self.inner.write(encoder, value)
        if variant.tag not in self.unchecked:
            self.check(value, variant.shape, True)
        encoder.write_start_map(1)
        encoder.write_name(reserved.WRAPPED_TYPE)
        encoder.write_start_vector(2)
        encoder.write_string(variant.tag)
        variant.content.write(encoder, value)
        encoder.write_end_vector()
        return encoder.write_end_map()


class KeptKeysCodec(adapters.WrapperCodec):
    """A mapping. `inner` has it if all its keys are of the class `usual`, and otherwise `pairs`, in a map."""

    def __init__(self, inner: codec.Codec, pairs: codec.Codec, usual: type) -> None:
        super().__init__(inner)
        self.pairs, self.usual, self.parts = pairs, usual, None

    def read(self, decoder: decoding.Decoder) -> Any:
        if not _try_open_at(decoder, _PAIRS):
            return self.inner.read(decoder)
        mapping = self.pairs.read(decoder)
        if not decoder.try_read_end_map():
            raise errors.SerializationError(f"{_PAIRS} stands alone")
        return mapping

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        for key in dict.keys(value) if isinstance(value, dict) else ():
            if type(key) is not self.usual:
                encoder.write_start_map(1)
                encoder.write_name(_PAIRS)
                self.pairs.write(encoder, value)
                return encoder.write_end_map()
        return self.inner.write(encoder, value)
