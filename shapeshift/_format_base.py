"""What a format supplies. This is as much of a serializer as mapping, calls, streams and schemas need."""

from __future__ import annotations

from shapeshift._core.engine import Engine
from shapeshift._option_values import References, Role
from shapeshift._options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar, Self

    from shapeshift._core.tokens import Token
    from shapeshift._core.wire.codec import Codec
    from shapeshift._core.wire.decoder import Decoder
    from shapeshift._core.wire.encoder import Encoder
    from shapeshift._core.wire.scanner import Scanner
    from shapeshift.contracts import Contract


class Format(Engine, Options):
    """A format sets the class attributes that differ, and implements `create_decoder` and `create_encoder`."""

    format_name: ClassVar[str] = ""
    # Binary data is base64, and an array's data is a vector.
    is_text: ClassVar[bool] = False
    # Binary data and text have one kind of string, so a union of the two needs tags.
    has_one_kind_of_string: ClassVar[bool] = False
    has_positional_mode: ClassVar[bool] = False
    # Without it, a member whose default is None is left out when it is None.
    has_null: ClassVar[bool] = True
    # What starts each value in a stream of documents.
    document_start: ClassVar[bytes] = b""
    # What follows each value in a stream of documents. None if an input holds only one.
    document_separator: ClassVar[bytes | None] = b""
    # The decoder keeps all of its state in its frames, so its input can be replaced in the middle of a value,
    # and it reports input that stops short with `cut_short`. The encoder writes as it goes.
    streams_within_values: ClassVar[bool] = False
    role: ClassVar[Role] = Role.STORAGE

    def _prepare(self) -> None:
        kept = (self.references is not References.OFF, self.references is References.ALLOW_CYCLES)
        self._start(self._has_call_state(), self.preserves_references, *kept)
        self._variants: dict[Any, Self] = {}

    def create_decoder(self) -> Decoder:
        """A new decoder with this serializer's options, and no input yet."""
        raise NotImplementedError

    def create_encoder(self) -> Encoder:
        """A new encoder with this serializer's options."""
        raise NotImplementedError

    def create_scanner(self) -> Scanner:
        """A new boundary scanner. The default one takes all of the input for one value."""
        from shapeshift._core.wire.scanner import Scanner

        return Scanner()

    def vector_header(self, count: int) -> bytes | None:
        """In a format whose vectors start with their count: a header of the same size for every count."""
        return None

    def stream_encoding(self, head: bytes, final: bool) -> str | None:
        """In a text format: the encoding of a stream that starts with these bytes, or None to wait for more."""
        return "utf-8"

    def for_documents(self) -> Self:
        """The serializer that writes each value of a stream of documents."""
        return self

    def native_converter(self, annotation: Any, shared: Callable[[], Codec]) -> Any:
        """The format's own `Converter` for a type, or None. It is given the format's decoder and encoder."""
        return None

    def lenient_tokens(self, contract: Contract) -> tuple[Token, ...]:
        """The tokens that a type is also read from here, and never written as. A union tries it last for those."""
        return ()

    def keeps_zones(self) -> bool:
        """Whether the format holds a datetime with its zone, so that `Zoned` needs no text."""
        return False

    def slot_codec(self, codec: Codec) -> Codec:
        """The codec for a place where a type is declared, for a format that has more than tokens to offer there."""
        return codec

    def line_of(self, data: bytes, steps: tuple[str | int, ...]) -> int | None:
        """In a text format whose decoder keeps no lines: that of the value at a path, if it can be found."""
        return None

    def as_message(self, data: bytes) -> bytes:
        """A document, followed by whatever tells a reader that is waiting that it has ended."""
        # In text, a number or a word would run into the next document.
        return data + (self.document_separator or b"") if self.is_text and data[-1:].isalnum() else data

    def root_codec(self, codec: Codec, codec_for: Callable[[Any], Codec]) -> Codec:
        """The codec that calls use for a declared type. A format wraps it to learn what a document is declared as."""
        return codec

    # These follow from the above.

    def contract(self, type: Any) -> Contract:
        """Exactly what this serializer writes for a type."""
        contract: Contract = self._codec_for(type).contract
        return contract

    def decoder(self, data: Any) -> Decoder:
        """A decoder at the start of the data, for reading tokens."""
        decoder = self._make_decoder()
        decoder.begin(data)
        return decoder

    def encoder(self) -> Encoder:
        """An empty encoder, for writing tokens. Its `finish` gives the bytes."""
        encoder = self._make_encoder()
        encoder.begin()
        return encoder

    def plain_codec(self) -> Codec:
        """The codec for what a format's own tag encloses. That is read as plain data, so it has no types or hooks."""
        from typing import Any

        plain = self._variant(type_mode=type(self.type_mode).NONE, on_serialize=None, on_deserialize=None)
        return plain._codec_for(Any)

    def _variant(self, **changes: Any) -> Self:
        key = tuple(changes.items())
        if key not in self._variants:
            self._variants[key] = self.replace(**changes)
        return self._variants[key]

    def _make_decoder(self) -> Decoder:
        decoder = self.create_decoder()
        decoder.apply_limits(self.limits)
        return decoder

    def _probes(self) -> Any:
        from shapeshift._core.call.probes import Probes

        return Probes(self._make_encoder, self._make_decoder)

    def _keys_of(self, declared: Any) -> Any:
        """What reads one key of a map that has keys of this type. None if a key is just its name."""
        raise NotImplementedError

    def _make_encoder(self) -> Encoder:
        encoder = self.create_encoder()
        encoder.spells_numbers = self.is_text
        encoder.apply_limits(self.limits)
        return encoder
