"""`to_plain` and `from_plain`: one more format, whose documents are dicts, lists and scalars."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal, get_args, get_origin

from shapeshift._core.codecs.values.text_values import DecimalCodec, TextValueCodec
from shapeshift._core.plain.instances import InstanceCodec, Outline
from shapeshift._core.plain.reading import NullAsNanDecoder, PlainDecoder
from shapeshift._core.plain.writing import PlainEncoder
from shapeshift._core.tokens import Token
from shapeshift._core.wire.codec import Codec
from shapeshift._core.wire.encoder import Encoder
from shapeshift._mapping_engine import MappingEngine
from shapeshift._option_values import Role
from shapeshift._plain_ways import find_ways


class Plain(MappingEngine):
    """It maps as JSON does, so that one reader takes both forms."""

    format_name = "plain"
    is_text = True
    preserves_references = True

    text: bool
    attributes: bool
    allow_nan: bool

    def __init__(self, *, text: bool, attributes: bool, allow_nan: bool, nan_as_null: bool, **options: Any) -> None:
        self._settle(text=text, attributes=attributes, allow_nan=allow_nan, nan_as_null=nan_as_null)
        super().__init__(**options)

    def create_decoder(self) -> PlainDecoder:
        cls = NullAsNanDecoder if self.nan_as_null else PlainDecoder
        return cls(self.attributes, partial(self._codec_for, Any))

    def create_encoder(self) -> PlainEncoder:
        return PlainEncoder(self.text, self.allow_nan, self.nan_as_null)

    def _make_encoder(self) -> Encoder:
        encoder = super()._make_encoder()
        encoder.spells_numbers = self.text
        return encoder

    def lenient_tokens(self, contract: Any) -> tuple[Token, ...]:
        if contract.kind == "map":
            return (Token.START_MAP,)
        return (Token.BINARY,) if contract.kind == "primitive" and contract.primitive == "binary" else ()

    def keeps_zones(self) -> bool:
        return not self.text

    def slot_codec(self, codec: Codec) -> Codec:
        keeps = Role.RETURNED in self.role
        if self.text or (codec.kinds and not (keeps and codec.contract.kind == "sequence")):
            return codec
        is_native = isinstance(codec, (TextValueCodec, DecimalCodec))
        as_it_is = codec.cls if is_native else None  # type: ignore[attr-defined]
        return InstanceCodec(codec, _outline, find_ways, as_it_is, keeps)


def _cases(contract: Any, seen: set[int]) -> Iterator[Any]:
    """A contract, and those that stand in the same place."""
    if id(contract) not in seen:
        seen.add(id(contract))
        yield contract
        cases = [case.contract for case in getattr(contract, "cases", ())]
        for inner in [contract.inner] if contract.kind == "optional" else cases:
            yield from _cases(inner, seen)


def _classes(annotation: Any) -> Iterator[type]:
    if get_origin(annotation) is Literal:
        yield from map(type, get_args(annotation))
    elif hasattr(annotation, "__origin__"):
        yield from _classes(annotation.__origin__)
    elif annotation is Any:
        yield object
    # Neither a protocol nor a TypedDict can be asked about an instance.
    elif isinstance(annotation, type) and not (
        getattr(annotation, "_is_protocol", False) or hasattr(annotation, "__total__")
    ):
        yield annotation


def _outline(contract: Any) -> Outline:
    cases = list(_cases(contract, set()))
    names = {case.tag_member: case.tag_member for case in cases if getattr(case, "tag_member", None)}
    for case in cases:
        if case.kind == "object" and not case.positional:
            names |= {member.name: member.attribute for member in case.members if not member.computed}
    names.pop("$type", None)
    classes = tuple(cls for case in cases for cls in _classes(case.type))
    needs_writing = any(case.kind not in ("sequence", "map", "optional") for case in cases)
    return classes, tuple((attribute, name) for name, attribute in names.items()), needs_writing
