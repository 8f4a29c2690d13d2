"""In saved state: an instance of a subclass where a built-in type is declared, as `{"$t": [tag, value]}`."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import call_state
from shapeshift._core.codecs.unions import subclasses
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved


class KeepingCodec(subclasses.TaggingCodec):
    """`inner` has all other values, and most are of the class `usual`.

    The finder also has a `check` of a value, and the tags that need none.
    """

    def __init__(self, inner: codec.Codec, finder: Any, usual: type) -> None:
        super().__init__(inner.label, finder)
        self.inner, self.usual, self.check, self.unchecked = inner, usual, finder.check, finder.unchecked
        self.contract, self.scalars = inner.contract, inner.scalars

    def read(self, decoder: decoding.Decoder) -> Any:
        if decoder.next_token() != tokens.Token.START_MAP:
            return self.inner.read(decoder)
        start = decoder.mark()
        has_key = decoder.try_read_start_map() and not decoder.try_read_end_map()
        has_key = has_key and decoder.pass_key() == reserved.WRAPPED_TYPE
        if not (has_key and decoder.next_token() == tokens.Token.START_VECTOR):
            decoder.rewind(start)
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
