"""All that the generator can draw. A new mark or option is one entry in one of these tables.

An entry takes public names from `api`, which is the package, and notes each name and keyword that is used.
"""

import collections.abc
import dataclasses
import datetime as dt
import enum
import inspect
import ipaddress
import math
import pathlib
import struct
import uuid
import zoneinfo
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray

from shapeshift import UNSET, Converter, Limits, References, Surrogate, TypeMode, Value
from shapeshift.cbor import CborSerializer
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from shapeshift.taml import TamlSerializer
from shapeshift.toml import TomlSerializer
from shapeshift.ubjson import UbjsonSerializer
from shapeshift.yaml import YamlSerializer
from tests.combinations.recipes import NONE, Node

# The classes and functions of a program, which the entries refer to.


class Color(enum.Enum):
    RED = "red"
    GREEN = "green"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Access(enum.Flag):
    READ = 1
    WRITE = 2


class Opaque:
    """Has no mapping of its own, so it needs a converter, a surrogate or a hook."""

    def __init__(self, *held):
        (self.held,) = held

    def __eq__(self, other):
        return type(other) is type(self) and other.held == self.held

    def __repr__(self):
        return f"{type(self).__name__}({self.held!r})"


class Money(Opaque):
    pass


class Ticket(Opaque):
    pass


class Asset(Opaque):
    pass


class Coupon(Opaque):
    @classmethod
    def __converter__(cls):
        return Surrogate(cls, str, held_by, cls)


def held_by(value):
    return value.held


class Holding(Converter):
    """Writes a vector of the one value that an Opaque holds."""

    def __init__(self, cls, inner):
        self.type, self.inner = cls, inner

    def write(self, encoder, value, context):
        encoder.write_start_vector(1)
        encoder.write_value(value.held, self.inner)
        encoder.write_end_vector()

    def read(self, decoder, context):
        decoder.read_start_vector()
        held = decoder.read_value(self.inner)
        decoder.read_end_vector()
        return self.type(held)


def save_asset(value, context):
    return value.held if type(value) is Asset else NotImplemented


def load_asset(data, target_type, context):
    return Asset(context.read(data, str)) if target_type is Asset else NotImplemented


def no_stand_in(value):
    """With this, whatever is written must still read back."""
    raise ValueError("no stand-in")


def shouted(name):
    return name.upper()


def is_even(number):
    return number % 2 == 0


def seven(self) -> int:
    return 7


# Formats, calls and options.


@dataclasses.dataclass(frozen=True)
class Format:
    serializer: type
    calls: tuple
    # What a value under Any reads back as, where that is not text: "bytes", "date", "Decimal", "int key", "set".
    keeps: tuple = ()
    # Its root must be a map.
    needs_map: bool = False


_WHOLE = ("whole", "whole", "open file", "named file", "fragment")
_ALL = (*_WHOLE, "sequence", "documents", "documents with on_error")
FORMATS = {
    "json": Format(JsonSerializer, _ALL),
    "msgpack": Format(MsgPackSerializer, _ALL, ("bytes", "Decimal", "int key")),
    "ubjson": Format(UbjsonSerializer, _ALL, ("bytes", "Decimal")),
    "cbor": Format(CborSerializer, _ALL, ("bytes", "Decimal", "int key", "set")),
    "yaml": Format(YamlSerializer, _ALL, ("int key",)),
    "toml": Format(TomlSerializer, _WHOLE, ("date",), needs_map=True),
    "taml": Format(TamlSerializer, (*_WHOLE, "sequence"), needs_map=True),
    "plain": Format(JsonSerializer, ("plain",), ("bytes", "date", "Decimal", "int key")),
    "plain text": Format(JsonSerializer, ("plain",)),
}
CALLS_WITHOUT_CONTEXT = ("open file", "named file", "plain")
STREAMS = ("sequence", "documents", "documents with on_error")

LIMITS = [
    Limits(max_depth=4),
    Limits(max_collection_length=3),
    Limits(max_string_length=9),
    Limits(max_binary_length=3),
    Limits(max_buffered_size=60),
    Limits(max_hash_collisions=1),
    Limits(max_aliased_values=2),
    Limits(max_decompressed_size=60),
]
# Each is offered to the formats that take it. Those that name classes come with the entries that need them.
OPTIONS = {
    "naming": ["camel", "pascal", "kebab", "snake", "upper_snake", "upper_kebab", shouted],
    "omit_defaults": [True],
    "omit_none": [True],
    "omit_unset": [True],
    "fallback": [no_stand_in],
    "unknown": ["skip", "error"],
    "enums": ["name"],
    "type_mode": [TypeMode.AGGRESSIVE, TypeMode.AGGRESSIVE, TypeMode.NONE],
    "references": [References.ALLOW_CYCLES, References.ALLOW_CYCLES, References.REJECT_CYCLES, References.OFF],
    "on_serialize": [save_asset],
    "on_deserialize": [load_asset],
    "limits": LIMITS,
    "coerce": [True],
    "errors": ["all"],
    "sort_keys": [True],
    "whole_state": [True],
    "arrays": ["nested"],
    "indent": [2, 4],
    "allow_nan": [True],
    "nan_as_null": [True],
    "allow_comments": [True],
    "allow_trailing_commas": [True],
    "own_extensions": [False],
    "version": ["1.1", "1.2"],
}
CONTEXT_OPTIONS = {
    "type_mode": list(TypeMode),
    "on_serialize": [save_asset],
    "on_deserialize": [load_asset],
    "limits": LIMITS,
    "state": [{"user": 1}],
}


def keywords_of(target):
    """The public parameters of a function or a class, and those that its `**options` passes to its bases."""
    functions = [target]
    if isinstance(target, type):
        functions = [vars(cls)["__init__"] for cls in target.__mro__[:-1] if "__init__" in vars(cls)]
    found = []
    for function in functions:
        parameters = inspect.signature(function).parameters.values()
        found += [p.name for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        if not any(p.kind is p.VAR_KEYWORD for p in parameters):
            break
    return [name for name in found if name != "self" and not name.startswith("_")]


# Types with no parts.


@dataclasses.dataclass(frozen=True)
class Leaf:
    # A type, or a function of `api` that gives one.
    declared: Any
    # The first is also a default.
    values: list
    # Where docs/serializers.md lists an exception: what is read, as a function of the value and the Expectation.
    # A type that has one is not drawn among the cases of a union.
    reads_back: Callable | None = None
    # A function of `api`, for what the serializer must be told.
    options: Callable | None = None
    is_key: bool = False
    # Whether pydantic knows it too.
    suits_pydantic: bool = False


def _scalar(declared, *values):
    return Leaf(declared, list(values), is_key=True, suits_pydantic=True)


def _sized(name, low, high):
    return Leaf(lambda api: getattr(api, name), [1, low, high], is_key=True)


def _constrained(declared, values, **keywords):
    return Leaf(lambda api: Annotated[declared, api.Constraint(**keywords)], values)


def _as_string(declared, *values):
    return Leaf(lambda api: Annotated[declared, api.AsString()], list(values))


def _epoch(unit, microseconds):
    def cut(moment, slot):
        return moment.astimezone(dt.UTC).replace(microsecond=moment.microsecond // microseconds * microseconds)

    return Leaf(lambda api: Annotated[dt.datetime, api.Epoch(unit)], [_UTC, _OFFSET], cut)


def _single(number, slot):
    return struct.unpack("f", struct.pack("f", number))[0]


def _null_is_nan(number, slot):
    return math.nan if slot.draw.setting("nan_as_null") and slot.draw.format != "plain" else number


def _fixed_offset(moment, slot):
    is_kept = slot.draw.format == "plain" or slot.keeps_types
    return moment if is_kept else moment.replace(tzinfo=dt.timezone(moment.utcoffset()), fold=0)


_DAY = dt.date(2024, 3, 1)
_UTC = dt.datetime(2024, 3, 1, 9, 0, 1, 250_125, dt.UTC)
_OFFSET = dt.datetime(1999, 12, 31, 23, 59, tzinfo=dt.timezone(dt.timedelta(hours=5, minutes=30)))
_IN_ZONES = [
    dt.datetime(2026, 3, 7, 9, tzinfo=zoneinfo.ZoneInfo("America/New_York")),
    dt.datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris")),
]
_GRIDS = [np.array([[1, 2], [3, 4]], "<i2"), np.array([[1, 2, 3], [4, 5, 6]], "<i2").T, np.array([7], "<i2")]
WORDS = ["a", "b", "red", "2024-03-01", "1", "", "no", "é 😀", 'a "b"\nc', "dGVh", "$type", "$id", "$ref", "$t"]

LEAVES = {
    "none": _scalar(None, None),
    "bool": _scalar(bool, False, True),
    "int": _scalar(int, 1, 0, 2, -300, 2**40, 2**40 + 1, 2**70),
    "float": _scalar(float, 0.5, 0.0, -0.0, 1.0, 0.1, 1e300),
    "str": _scalar(str, *WORDS),
    "bytes": Leaf(bytes, [b"tea", b"", b"\x00\xff\x01\x02"], is_key=True),
    "datetime": _scalar(dt.datetime, _UTC, _OFFSET, dt.datetime(2024, 3, 1)),
    "date": _scalar(dt.date, _DAY, dt.date.min),
    "time": _scalar(dt.time, dt.time(9, 30), dt.time(0, 0, 1, 5), dt.time(1, tzinfo=dt.UTC)),
    "timedelta": _scalar(dt.timedelta, dt.timedelta(1, 5), dt.timedelta(0), dt.timedelta(microseconds=-1)),
    "Decimal": _scalar(Decimal, Decimal("2.50"), Decimal("2.5"), Decimal(1), Decimal("-1E+30")),
    "UUID": _scalar(uuid.UUID, uuid.UUID(int=7), uuid.UUID(int=2**127)),
    "Fraction": Leaf(Fraction, [Fraction(3, 4), Fraction(1)], is_key=True),
    "complex": Leaf(complex, [1 + 2j, 0j], is_key=True),
    "Path": _scalar(pathlib.PurePosixPath, pathlib.PurePosixPath("logs/today"), pathlib.PurePosixPath("a")),
    "IPv6": _scalar(ipaddress.IPv6Address, ipaddress.IPv6Address(1), ipaddress.IPv6Address(2**100)),
    "Color": _scalar(Color, *Color),
    "Level": _scalar(Level, *Level),
    "Access": Leaf(Access, [Access(1), Access(0), Access(3)], is_key=True),
    "Literal": Leaf(Literal["a", 1, False], ["a", 1, False], is_key=True),
    "Word": _scalar(Literal["b"], "b"),
    **{f"Int{bits}": _sized(f"Int{bits}", -(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"UInt{bits}": _sized(f"UInt{bits}", 0, 2**bits - 1) for bits in (8, 16, 32, 64)},
    "Char": Leaf(lambda api: api.Char, ["a", "1", "é"], is_key=True),
    "Float32": Leaf(lambda api: api.Float32, [0.5, 1.0, _single(0.1, None)], is_key=True),
    "rounded Float32": Leaf(lambda api: api.Float32, [0.5, 0.1, 1 / 3], _single),
    "int for float": Leaf(float, [0.5, 2, 2**40], lambda number, slot: float(number)),
    "not finite": Leaf(float, [math.inf, math.nan, -math.inf], _null_is_nan),
    "zone as offset": Leaf(dt.datetime, _IN_ZONES, _fixed_offset),
    "Zoned": Leaf(lambda api: Annotated[dt.datetime, api.Zoned()], [_UTC, *_IN_ZONES], lambda moment, slot: moment),
    "Epoch s": _epoch("s", 1_000_000),
    "Epoch ms": _epoch("ms", 1000),
    "Epoch us": _epoch("us", 1),
    "int AsString": _as_string(int, 1, 2**60),
    "float AsString": _as_string(float, 0.5, 1e300),
    "Decimal AsString": _as_string(Decimal, Decimal("2.50"), Decimal(1)),
    "gt": _constrained(int, [1, 2, 300, 7, 0], gt=0),
    "ge": _constrained(dt.date, [_DAY, dt.date.max], ge=_DAY),
    "lt": _constrained(float, [0.5, -1.0], lt=1),
    "le": _constrained(Decimal, [Decimal("2.50"), Decimal(1)], le=3),
    "multiple_of": _constrained(float, [0.3, 1.0], multiple_of=0.1),
    "min_length": _constrained(str, ["a", "red", "2024-03-01"], min_length=1),
    "max_length": _constrained(bytes, [b"tea", b""], max_length=3),
    "tz": _constrained(dt.time, [dt.time(9), dt.time(23, 59, 1)], tz=False),
    "pattern": _constrained(str, ["1", "2024-03-01"], pattern=r"^\d"),
    "ndarray": Leaf(np.ndarray, [np.array([0.5, 1.5]), np.array([[True], [False]]), *_GRIDS[:1]]),
    "NDArray": Leaf(NDArray[np.int16], _GRIDS),
    "Nested": Leaf(lambda api: Annotated[NDArray[np.int16], api.Nested()], _GRIDS),
    "numpy scalar": Leaf(np.int16, [np.int16(7), np.int16(-300)]),
    "Value": Leaf(
        lambda api: api.Value,
        [Value(1), Value("a"), Value(None), Value([0.5, 2]), Value({"a": {"b": True}, "$id": "x"})],
        lambda value, slot: value,
    ),
    "converters=": Leaf(
        Money, [Money(5), Money(-300)], options=lambda api: {"converters": [api.subclass(Holding)(Money, int)]}
    ),
    "surrogate in converters=": Leaf(
        Ticket,
        [Ticket("a"), Ticket("2024-03-01")],
        options=lambda api: {"converters": [api.Surrogate(Ticket, str, held_by, Ticket, subclasses=True)]},
    ),
    "__converter__": Leaf(Coupon, [Coupon("a"), Coupon("2024-03-01")]),
    "taken by hooks": Leaf(
        Asset,
        [Asset("stone.png"), Asset("a")],
        lambda asset, slot: asset,
        lambda api: {"on_serialize": save_asset, "on_deserialize": load_asset},
    ),
    "namespace=": Leaf(list["Elsewhere"], [[_DAY], []], options=lambda api: {"namespace": {"Elsewhere": dt.date}}),  # noqa: F821
}
# Their hashes are the same in every process, so a set of them has one order.
STEADY_HASHES = ("bool", "int", "float", "Decimal", "UUID", "Fraction", "complex")
# What is drawn for a slot that has no type.
UNDECLARED = ("none", "bool", "int", "float", "str", "bytes", "date", "Decimal", "Color")

# Types with parts.

SEQUENCES = {"list": list, "deque": collections.deque, "tuple...": tuple}
SETS = {"set": set, "frozenset": frozenset}
MAPS = {"dict": dict, "OrderedDict": collections.OrderedDict}
# The declared type, and the forms that a value may have.
ABSTRACT = {
    "Sequence": (collections.abc.Sequence, ("list", "tuple")),
    "Iterable": (collections.abc.Iterable, ("list", "generator", "refilling", "refilling")),
    "Iterator": (collections.abc.Iterator, ("generator", "refilling")),
}
# A mark on a list of any type.
LIST_MARKS = {"short list": lambda api: api.Constraint(max_length=3)}
# A mark that maps a subclass of Opaque, which holds a value of any type.
HOLDERS = {
    "Surrogate": lambda api, cls, inner: api.Surrogate(cls, list[inner], lambda it: [it.held], lambda it: cls(*it)),
    "Converter": lambda api, cls, inner: api.subclass(Holding)(cls, inner),
}
# A mark on a class, and whether the members that it names are the ones that are left out.
VIEWS = {"Exclude": True, "Only": False}
# A mark on a union, and whether its cases must be classes.
TAGS = {
    "Tagged": (lambda api, cases: api.Tagged("kind"), True),
    "Tagged with tags": (lambda api, cases: api.Tagged("tag", {cls: at for at, cls in enumerate(cases)}), True),
    "Tagged.pair": (lambda api, cases: api.Tagged.pair(), False),
}

# Classes.

# Those that a value can be put into afterwards, so they can be in a cycle and be refilled.
OPEN_KINDS = ("dataclass", "slotted", "attrs", "plain")
KINDS = (*OPEN_KINDS, "TypedDict", "NamedTuple", "pydantic", "Struct")
CALLBACKS = ("__before_serialize__", "__after_serialize__", "__before_deserialize__", "__after_deserialize__")
# A member's default, as a function of its type.
DEFAULTS = {
    "none": lambda recipe: Node(NONE, None),
    "first value": lambda recipe: Node(recipe, LEAVES[recipe[0]].values[0]),
    "empty": lambda recipe: Node(recipe, []),
    "unset": lambda recipe: Node(("unset",), UNSET),
    "tag": lambda recipe: Node(("str",), recipe[1]),
}


@dataclasses.dataclass(frozen=True)
class MemberMark:
    # A function of `api` and the member's index, that gives a Member.
    member: Callable | None = None
    # Or a function of `api` and the member's type, that gives its annotation.
    annotation: Callable | None = None
    # A function of the generator, where the mark does not suit every type.
    recipe: Callable | None = None
    # The key in DEFAULTS, if it needs one.
    default: str | None = None
    # A function of the value's node: whether it reads back as the default.
    is_left_out: Callable = lambda node: False
    kinds: tuple = (*OPEN_KINDS, "Struct")
    # A class can have only one such member, and cannot then be positional or flattened.
    takes_other_names: bool = False


def _an_int(generator):
    return ("int",)


MEMBER_MARKS = {
    "name": MemberMark(lambda api, at: api.Member(name=f"wire name-{at}"), kinds=(*OPEN_KINDS, "TypedDict", "Struct")),
    "aliases": MemberMark(lambda api, at: api.Member(aliases=[f"old{at}"]), kinds=(*OPEN_KINDS, "TypedDict")),
    "omit_none": MemberMark(lambda api, at: api.Member(omit_none=True), default="none"),
    "write_if": MemberMark(
        lambda api, at: api.Member(write_if=is_even),
        recipe=_an_int,
        default="first value",
        is_left_out=lambda node: not is_even(node.content),
    ),
    "ignore": MemberMark(lambda api, at: api.Member(ignore=True), default="none", is_left_out=lambda node: True),
    "computed": MemberMark(
        lambda api, at: api.Member(computed=True), recipe=_an_int, default="first value", is_left_out=lambda node: True
    ),
    "converter": MemberMark(
        lambda api, at: api.Member(converter=api.Surrogate(dt.date, int, dt.date.toordinal, dt.date.fromordinal)),
        recipe=lambda generator: ("date",),
    ),
    "flatten": MemberMark(
        lambda api, at: api.Member(flatten=True),
        recipe=lambda generator: generator.flat_record(),
        kinds=OPEN_KINDS,
        takes_other_names=True,
    ),
    "UNSET": MemberMark(annotation=lambda api, declared: api.union(declared, api.Unset), default="unset"),
    "CollectUnknown": MemberMark(
        annotation=lambda api, declared: Annotated[declared, api.CollectUnknown()],
        recipe=lambda generator: ("extras", generator.leaf()),
        default="empty",
        kinds=OPEN_KINDS,
        takes_other_names=True,
    ),
    "ExtensionData": MemberMark(
        annotation=lambda api, declared: api.ExtensionData,
        recipe=lambda generator: ("extras", ("Value",)),
        default="empty",
        kinds=OPEN_KINDS,
        takes_other_names=True,
    ),
    # No kind takes it alone: the class mark "keys" gives it to every member.
    "key": MemberMark(lambda api, at: api.Member(key=2 * at), kinds=()),
}


@dataclasses.dataclass(frozen=True)
class ClassMark:
    # The keywords of `class_options`.
    options: dict | None = None
    # Or a function of `api` and the class's name, that gives a decorator.
    decorator: Callable | None = None
    # Or a function of `api`, that gives attributes for the class's body.
    body: Callable | None = None
    # The key in MEMBER_MARKS that every member gets.
    every_member: str | None = None
    kinds: tuple = (*OPEN_KINDS, "pydantic", "Struct")
    is_positional: bool = False


CLASS_MARKS = {
    "naming": ClassMark({"naming": "kebab"}),
    "omit_defaults": ClassMark({"omit_defaults": True}),
    "omit_none": ClassMark({"omit_none": True}),
    "unknown": ClassMark({"unknown": "error"}),
    "whole_state": ClassMark({"whole_state": True}, kinds=OPEN_KINDS),
    "members_only": ClassMark({"members_only": True}, kinds=("plain",)),
    "positional": ClassMark(decorator=lambda api, name: api.positional, kinds=OPEN_KINDS, is_positional=True),
    "keys": ClassMark(
        decorator=lambda api, name: api.positional, every_member="key", kinds=OPEN_KINDS, is_positional=True
    ),
    "polymorphic": ClassMark(decorator=lambda api, name: api.polymorphic, kinds=OPEN_KINDS),
    "type_name": ClassMark(decorator=lambda api, name: api.type_name(f"new.{name}", formerly=[f"old.{name}"])),
    "@computed": ClassMark(body=lambda api: {"seven": api.computed(seven)}, kinds=OPEN_KINDS),
}

# Public names that declare nothing and set nothing, so there is nothing to draw.
NOT_DRAWN = {
    "errors": ["DecoderError", "LimitError", "SerializationError", "ShapeShiftError"],
    "what converters and hooks are given": ["Extension", "Number", "Path", "Token", "TokenReader", "TokenWriter"],
    "short forms of a serializer's methods": [
        "from_plain",
        "read_batches",
        "read_file",
        "read_table",
        "to_plain",
        "write_file",
    ],
    "for saves, which have drawn classes of their own": ["Rebuilder", "types_in"],
    "for settings, which have a drawn test of their own": ["read_settings"],
    "others": ["COMPILED", "Serializer", "take_read_ahead"],
}
