"""The base of every format's serializer."""

from __future__ import annotations

from shapeshift._core.engine import Engine
from shapeshift._core.limits import Limits
from shapeshift._core.settings import Settings
from shapeshift._core.spare import Spare
from shapeshift.modes import References, TypeMode
from shapeshift.streams import StreamCalls

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, ClassVar, Literal, Self, TypeVar, overload

    from shapeshift._core.codec import Codec
    from shapeshift._core.decoder import Decoder
    from shapeshift._core.encoder import Encoder
    from shapeshift._core.path import Path
    from shapeshift._core.scanner import Scanner
    from shapeshift._core.tokens import Token
    from shapeshift._core.value import Value
    from shapeshift.context import SerializationContext
    from shapeshift.contracts import Contract
    from shapeshift.mapping.mapper import Mapper
    from shapeshift.marks import ClassOptions, Member

    T = TypeVar("T")

NAMINGS = ("camel", "pascal", "kebab", "snake", "upper_snake", "upper_kebab")
_DEFAULT_LIMITS = Limits()


def require_one_of(option: str, value: object, choices: Iterable[object]) -> None:
    """Raises unless an option has one of its values."""
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        spelled = ", ".join(repr(choice) if isinstance(choice, str) else str(choice) for choice in choices)
        raise ValueError(f"{option} must be one of {spelled}, not {value!r}")


class Serializer(Engine, StreamCalls, Settings):
    """Maps values to one format and back. It is immutable, thread-safe and picklable.

    docs/serializers.md describes the options. A format subclasses this, sets the class attributes that differ,
    and implements `create_decoder` and `create_encoder`.
    """

    __module__ = "shapeshift"

    format_name: ClassVar[str] = ""
    # Binary data is base64, and an array's data is a vector.
    is_text: ClassVar[bool] = False
    has_positional_mode: ClassVar[bool] = False
    preserves_references: ClassVar[bool] = False
    # What follows each value in a stream of documents. None if an input holds only one.
    document_separator: ClassVar[bytes | None] = b""
    # The decoder keeps all of its state in its frames, so its input can be replaced in the middle of a value,
    # and it reports input that stops short as "unexpected end of input". The encoder writes as it goes.
    streams_within_values: ClassVar[bool] = False
    default_unknown: ClassVar[str] = "skip"

    naming: str | Callable[[str], str] | None
    omit_defaults: bool
    unknown: str
    enums: str
    converters: tuple[Any, ...]
    members: Mapping[type, Mapping[str, Member]]
    classes: Mapping[type, ClassOptions]
    types: tuple[type, ...] | Mapping[str, type]
    namespace: Mapping[str, Any]
    type_mode: TypeMode
    references: References
    on_serialize: Callable[[Any, SerializationContext], Any] | None
    on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None
    limits: Limits

    def __init__(
        self,
        *,
        naming: str | Callable[[str], str] | None = None,
        omit_defaults: bool = False,
        unknown: Literal["skip", "error"] | None = None,
        enums: Literal["value", "name"] = "value",
        converters: Iterable[Any] = (),
        members: Mapping[type, Mapping[str, Member]] | None = None,
        classes: Mapping[type, ClassOptions] | None = None,
        types: Iterable[type] | Mapping[str, type] = (),
        namespace: Mapping[str, Any] | None = None,
        type_mode: TypeMode = TypeMode.AUTO,
        references: References = References.OFF,
        on_serialize: Callable[[Any, SerializationContext], Any] | None = None,
        on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None = None,
        limits: Limits = _DEFAULT_LIMITS,
    ) -> None:
        if naming is not None and not callable(naming):
            require_one_of("naming", naming, NAMINGS)
        require_one_of("omit_defaults", omit_defaults, (False, True))
        require_one_of("unknown", unknown or self.default_unknown, ("skip", "error"))
        require_one_of("enums", enums, ("value", "name"))
        require_one_of("type_mode", type_mode, TypeMode)
        require_one_of("references", references, References)
        if references is not References.OFF and not self.preserves_references:
            raise ValueError(f"{type(self).__name__} cannot preserve references: its format has no token for them")
        if not isinstance(limits, Limits):
            raise TypeError(f"limits must be a Limits, not {type(limits).__name__}")
        if not all(hook is None or callable(hook) for hook in (on_serialize, on_deserialize)):
            raise TypeError("on_serialize and on_deserialize must be functions")
        self._settle(
            naming=naming,
            omit_defaults=omit_defaults,
            unknown=unknown or self.default_unknown,
            enums=enums,
            converters=tuple(converters),
            members={cls: dict(settings) for cls, settings in (members or {}).items()},
            classes=dict(classes or {}),
            types=dict(types.items()) if hasattr(types, "items") else tuple(types),
            namespace=dict(namespace or {}),
            type_mode=type_mode,
            references=references,
            on_serialize=on_serialize,
            on_deserialize=on_deserialize,
            limits=limits,
        )
        self._start(self._has_call_state(), self.preserves_references)
        self._spare_decoders = Spare()
        self._spare_encoders = Spare()
        self._variants: dict[Any, Self] = {}
        self._mapper: Mapper | None = None
        if self.types or self.converters or self.members or self.classes:
            # A mistake in these shows now, rather than at the first call.
            self._mapping()

    # A format implements these.

    def create_decoder(self) -> Decoder:
        """A new decoder with this serializer's options, and no input yet."""
        raise NotImplementedError

    def create_encoder(self) -> Encoder:
        """A new encoder with this serializer's options."""
        raise NotImplementedError

    def create_scanner(self) -> Scanner:
        """A new boundary scanner. The default one takes all of the input for one value."""
        from shapeshift._core.scanner import Scanner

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

    def root_codec(self, codec: Codec, codec_for: Callable[[Any], Codec]) -> Codec:
        """The codec that calls use for a declared type. A format wraps it to learn what a document is declared as."""
        return codec

    # Descriptions

    def contract(self, type: Any) -> Contract:
        """Exactly what this serializer writes for a type."""
        contract: Contract = self._codec_for(type).contract
        return contract

    def json_schema(self, type: Any, *, limits: bool = False) -> dict[str, Any]:
        """The contract as JSON Schema 2020-12. `limits` adds this serializer's limits on lengths."""
        from shapeshift.schema import project

        return project(self.contract(type), self, self.limits if limits else None)

    def path_of(self, type: builtins.type[T] | Any, select: Callable[[T], object]) -> Path:
        """The path of a member on the wire: `path_of(Order, lambda order: order.lines[3].sku)`."""
        from shapeshift.paths import path_of

        return path_of(self, type, select)

    # Coders for direct use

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

    if TYPE_CHECKING:

        def serialize(self, value: Any, type: Any = ..., *, context: SerializationContext | None = None) -> bytes: ...

        @overload
        def deserialize(
            self, data: Any, type: builtins.type[T], *, context: SerializationContext | None = None
        ) -> T: ...
        @overload
        def deserialize(self, data: Any, type: Any = ..., *, context: SerializationContext | None = None) -> Any: ...
        def deserialize(self, data: Any, type: Any = ..., *, context: SerializationContext | None = None) -> Any: ...

    def _has_call_state(self) -> bool:
        hooked = self.on_serialize is not None or self.on_deserialize is not None
        return hooked or self.references is not References.OFF

    def _variant(self, **changes: Any) -> Self:
        key = tuple(changes.items())
        if key not in self._variants:
            self._variants[key] = self.replace(**changes)
        return self._variants[key]

    def _mapping(self) -> Mapper:
        if self._mapper is None or self._mapper.is_crowded():
            from shapeshift.mapping.mapper import Mapper

            self._mapper = Mapper(self)
        return self._mapper

    def _map_type(self, declared: Any) -> tuple[Codec, bool]:
        codec, order_matters = self._mapping().root(declared)
        return self.root_codec(codec, self._codec_for), order_matters

    def _make_decoder(self) -> Decoder:
        decoder = self.create_decoder()
        decoder.apply_limits(self.limits)
        return decoder

    def _make_encoder(self) -> Encoder:
        encoder = self.create_encoder()
        encoder.apply_limits(self.limits)
        return encoder

    def _serialize_in(self, context: Any, value: Any, declared: Any) -> bytes:
        from shapeshift.context import Call

        return Call(self, context).serialize(value, declared)

    def _deserialize_in(self, context: Any, data: Any, declared: Any) -> Any:
        from shapeshift.context import Call

        return Call(self, context).deserialize(data, declared)
