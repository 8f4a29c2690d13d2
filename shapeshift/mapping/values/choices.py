"""Enum, Flag and Literal."""

import enum
import functools
import operator
from typing import Any, Literal

from shapeshift._core import messages
from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.collections.sequences import CollectionCodec
from shapeshift._core.codecs.values.choices import ChoiceCodec, missing_member, value_of_member
from shapeshift._core.codecs.values.scalars import CoercingCodec, ScalarCodec
from shapeshift._core.errors import SerializationError
from shapeshift._core.tokens import Kind
from shapeshift._core.wire.codec import SCALAR_KINDS, Codec
from shapeshift.contracts import EnumContract, SurrogateContract
from shapeshift.mapping.describing import described, own_docstring
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import NO_ITEMS, Shape, UnmappableError, union_of
from shapeshift.unset import Unset

# A program uses few combinations of flags, and each is worked out once.
_remembered = functools.lru_cache(1024)


def rule(work: Inspection, shape: Shape) -> Codec:
    """The codec of an enum class or a Literal."""
    by_name, coerces = work.serializer.enums == "name", work.serializer.coerce
    if shape.origin is Literal:
        return _literal(shape, by_name, coerces)
    cls = shape.origin
    if cls is Unset and not work.mapper.is_state:
        raise UnmappableError("UNSET stands only for a member that is absent, as in name: str | Unset = UNSET")
    if issubclass(cls, enum.Flag):
        return _flag_names(cls) if by_name else _flag_values(cls, coerces)
    # A member's own name comes before its aliases, so that it is the one written.
    named = {member.name: member for member in cls} | dict(cls.__members__)
    choices = [(member, name if by_name else member.value) for name, member in named.items()]
    if not choices:
        raise UnmappableError(f"{cls.__name__} has no members; declare the enum that has them")
    if not all(type(wire) in SCALAR_KINDS for _, wire in choices):
        return _by_composite_value(work, cls)
    codec = _choice(cls.__name__, choices, coerces)
    if not by_name and getattr(cls._missing_, "__func__", None) is not enum.Enum._missing_.__func__:  # type: ignore[attr-defined]
        codec.from_other = functools.partial(missing_member, cls)
        codec.to_other = functools.partial(value_of_member, cls)
    own = choices[: len(cls)]
    names = tuple(member.name for member, _ in own)
    return described(codec, EnumContract(cls, tuple(wire for _, wire in own), names, False, own_docstring(cls)))


def _choice(label: str, choices: list[tuple[Any, Any]], coerces: bool) -> ChoiceCodec:
    kinds = functools.reduce(operator.or_, (SCALAR_KINDS[type(wire)] for _, wire in choices))
    return ChoiceCodec(label, choices, kinds, coerces)


def _literal(shape: Shape, by_name: bool, coerces: bool) -> Codec:
    choices = [
        (value, (value.name if by_name else value.value) if isinstance(value, enum.Enum) else value)
        for value in shape.args
    ]
    if not all(type(wire) in SCALAR_KINDS for _, wire in choices):
        raise UnmappableError(f"{shape.label} can hold only None, bool, int, str and enum members with such values")
    if len({(type(wire), wire) for _, wire in choices}) < len(choices):
        raise UnmappableError(f"two values of {shape.label} would be written the same")
    return described(
        _choice("a literal", choices, coerces), EnumContract(shape.annotation, tuple(wire for _, wire in choices))
    )


def _exactly(cls: type, inner: Codec, to: Any, back: Any) -> Codec:
    return SurrogateCodec(cls.__name__, inner, cls, to, back, True)


def _flag_values(cls: Any, coerces: bool) -> Codec:
    known = functools.reduce(operator.or_, (member.value for member in cls.__members__.values()), 0)

    def back(bits: int) -> Any:
        # A Flag may be declared to drop or eject bits that it does not know, which would change the value.
        flags = cls(bits) if not bits & ~known or cls._boundary_ is enum.KEEP else None
        if flags is None or flags.value != bits:
            raise ValueError("it has bits that are not flags")
        return flags

    names = tuple(cls.__members__)
    contract = EnumContract(cls, tuple(cls[name].value for name in names), names, True, own_docstring(cls))
    number = (CoercingCodec if coerces else ScalarCodec)(Kind.INT)
    return described(_exactly(cls, number, operator.attrgetter("_value_"), _remembered(back)), contract)


def _flag_names(cls: Any) -> Codec:
    members = sorted(cls.__members__.values(), key=lambda member: member.value.bit_count())

    def to(flags: Any) -> tuple[str, ...]:
        names, covered = [], 0
        for member in members:
            if member.value & ~covered and not member.value & ~flags.value:
                names.append(member.name)
                covered |= member.value
        if covered != flags.value:
            raise SerializationError(f'{flags!r} has bits with no name; pass enums="value" to write them')
        return tuple(names)

    def back(names: tuple[str, ...]) -> Any:
        for name in names:
            if name not in cls.__members__:
                choices = ", ".join(cls.__members__)
                raise SerializationError(f"{cls.__name__} has no flag {messages.quote(name)}; it has {choices}")
        return cls(functools.reduce(operator.or_, (cls[name].value for name in names), 0))

    names = tuple(cls.__members__)
    codec = _exactly(cls, CollectionCodec("list", ScalarCodec(Kind.STR), tuple), _remembered(to), _remembered(back))
    return described(codec, EnumContract(cls, names, names, True, own_docstring(cls)))


def _shape_of(value: object) -> Shape:
    if type(value) is tuple:
        return Shape(tuple, tuple(map(_shape_of, value)) or (NO_ITEMS,))
    if isinstance(value, (list, set, frozenset, dict)) and value:
        parts = (value, value.values()) if isinstance(value, dict) else (value,)
        return Shape(type(value), tuple(union_of(list(map(_shape_of, part))) for part in parts))
    return Shape(type(value))


def _by_composite_value(work: Inspection, cls: Any) -> Codec:
    """An enum whose values are tuples, dates or the like travels as those."""
    try:
        inner = work.content(union_of([_shape_of(member.value) for member in cls]))
    except UnmappableError as error:
        raise UnmappableError(f'the values of {cls.__name__} cannot be written; pass enums="name" ({error})') from None
    codec = _exactly(cls, inner, operator.attrgetter("value"), cls)
    return described(codec, SurrogateContract(cls, inner.contract))
