"""The codecs of types that CBOR has a tag for. Imported when such a type is first mapped."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift import authoring
from shapeshift.cbor import markers
from shapeshift.cbor.reading import CborDecoder
from shapeshift.cbor.typed_arrays import ELEMENTS
from shapeshift.cbor.values import Simple, Tag
from shapeshift.cbor.writing import CborEncoder

_INTERPRETED = frozenset(
    (*range(markers.Tags.DECIMAL + 1), markers.Tags.UUID, markers.Tags.SET, markers.Tags.SELF_DESCRIBED, *ELEMENTS)
)


class TaggedCodec(authoring.InterpretedCodec):
    """A type that is written under a tag where it can be. The shared codec has every other form of it."""

    tags: tuple[int, ...] = ()

    def __init__(self, shared: authoring.Codec) -> None:
        super().__init__(shared.label)
        self.shared = shared
        self.contract = shared.contract

    def read_value(self, decoder: Any) -> Any:
        if isinstance(decoder, CborDecoder) and decoder.peek_tag() in self.tags:
            return decoder.read_any()
        return self.shared.read_from(decoder)

    def write_value(self, encoder: Any, value: Any) -> None:
        if isinstance(encoder, CborEncoder):
            self.write_tagged(encoder, value)
        else:
            self.shared.write_to(encoder, value)

    def write_tagged(self, encoder: CborEncoder, value: Any) -> None:
        """Writes a value, under the tag if that can hold it."""
        raise NotImplementedError


class DatetimeCodec(TaggedCodec):
    """Tag 0 takes RFC 3339, which needs an offset in whole minutes."""

    tags = (markers.Tags.DATETIME_TEXT, markers.Tags.EPOCH_SECONDS)

    def write_tagged(self, encoder: CborEncoder, value: Any) -> None:
        text = authoring.format_datetime(authoring.plain_instance(encoder, value, self.contract.type))
        if text[-1] == "Z" or text[-6] in "+-":
            encoder.put_tag(markers.Tags.DATETIME_TEXT)
        encoder.write_string(text)


class UuidCodec(TaggedCodec):
    tags = (markers.Tags.UUID,)

    def write_tagged(self, encoder: CborEncoder, value: Any) -> None:
        encoder.put_tag(markers.Tags.UUID)
        encoder.write_binary(authoring.plain_instance(encoder, value, self.contract.type).bytes)


class SetCodec(TaggedCodec):
    """The decoder opens a tagged array as any other, so the shared codec reads both."""

    def write_tagged(self, encoder: CborEncoder, value: Any) -> None:
        encoder.put_tag(markers.Tags.SET)
        self.shared.write_to(encoder, value)


class OwnValueCodec(authoring.InterpretedCodec):
    """`Tag` or `Simple`. `plain` gives the codec for a tag's content."""

    def __init__(self, cls: type[Tag | Simple], plain: Callable[[], authoring.Codec]) -> None:
        super().__init__(cls.__name__)
        self.cls = cls
        self.plain = plain
        native = {"cbor-tag" if cls is Tag else "cbor-simple": "any"}
        self.contract = authoring.PrimitiveContract(cls, "binary", cls.__name__, native=native)

    def read_value(self, decoder: Any) -> Any:
        start = decoder.mark()
        if decoder.next_token() == authoring.Token.BINARY and type(value := decoder.read_any()) is self.cls:
            return value
        decoder.rewind(start)
        raise decoder.mismatch(self.label)

    def write_value(self, encoder: Any, value: Any) -> None:
        if type(value) is not self.cls:
            raise authoring.wrong_type(self.label, value)
        if isinstance(value, Simple):
            encoder.write_simple(value.number)
            return
        if type(value.number) is not int or not 0 <= value.number < 2**64:
            raise authoring.wrong_type("0 to 2**64 - 1 for a tag", value.number)
        if value.number in _INTERPRETED:
            raise authoring.SerializationError(
                f"tag {value.number} would not read back as a Tag; write the value that it stands for"
            )
        encoder.open_container()
        encoder.put_tag(value.number)
        self.plain().write_to(encoder, value.value)
        encoder.close_container()


def tagged(tag: int, shared: authoring.Codec) -> authoring.Codec:
    """The codec of a standard type, with a contract that names its tag."""
    if tag == markers.Tags.SET:
        return SetCodec(shared)
    shared.contract.native = {"cbor-tag": tag}
    if tag == markers.Tags.DECIMAL:
        return shared
    return UuidCodec(shared) if tag == markers.Tags.UUID else DatetimeCodec(shared)
