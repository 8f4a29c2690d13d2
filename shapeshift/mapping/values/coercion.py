"""`coerce=True`, where it needs a codec around another."""

from __future__ import annotations

from typing import Any

from shapeshift._core.codecs.values.coercion import EmptyAsNoneCodec
from shapeshift._core.tokens import Token
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping.describing import VALUE_TOKENS, written_as
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.introspection import library_name
from shapeshift.mapping.shapes import Shape

_TIMES = ("datetime.datetime", "datetime.timedelta")


def optional(work: Inspection, codec: Codec) -> Codec:
    """The codec of an optional type, which reads empty text as None unless that is one of its values."""
    if not work.serializer.coerce or _takes_empty_text(codec.contract, set()):
        return codec
    coercing = EmptyAsNoneCodec(codec)
    # The cases of some unions are known only later.
    work.last(lambda: setattr(coercing, "applies", not _takes_empty_text(codec.contract, set())))
    return coercing


def _takes_empty_text(contract: Any, seen: set[int]) -> bool:
    contract = written_as(contract)
    if id(contract) in seen:
        return False
    seen.add(id(contract))
    if contract.kind in ("optional", "union"):
        inner = [contract.inner] if contract.kind == "optional" else [case.contract for case in contract.cases]
        return any(_takes_empty_text(case, seen) for case in inner)
    if contract.kind == "primitive":
        is_text = contract.primitive == "string" and not contract.format
        return contract.primitive == "binary" or (is_text and not library_name(contract.type).startswith(_SPELLED))
    return "" in contract.values if contract.kind == "enum" else contract.kind == "dynamic" or _is_opaque(contract)


_SPELLED = ("pathlib.", "ipaddress.", "fractions.")


def _is_opaque(contract: Any) -> bool:
    return getattr(contract, "converter", None) is not None


def time(work: Inspection, shape: Shape, codec: Codec) -> Codec:
    """The codec of any type, which for a datetime or a timedelta reads a number of seconds too."""
    if not work.serializer.coerce or library_name(shape.origin) not in _TIMES:
        return codec
    from shapeshift._core.codecs.values.epochs import SecondsCodec

    return SecondsCodec(codec, library_name(shape.origin) == _TIMES[0])


def lenient_tokens(work: Inspection, contract: Any) -> tuple[Token, ...]:
    """The tokens that a union's case is tried for last."""
    if not work.serializer.coerce:
        return ()
    if contract.kind == "sequence" and contract.element is not None:
        return tuple(sorted(VALUE_TOKENS - {Token.NULL}))
    return (Token.STRING, Token.NUMBER) if contract.kind in ("primitive", "enum") else ()
