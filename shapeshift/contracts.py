"""Descriptions of what a serializer writes for a type. `serializer.contract(T)` gives one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Any, ClassVar

from shapeshift._records import record

NO_DEFAULT: Any = type("NoDefault", (), {"__repr__": lambda self: "NO_DEFAULT"})()
"""The default of a member that has none."""


@record
class Contract:
    """The base of all contracts. `type` is the annotation described. Contracts of recursive types form cycles.

    Each of the `constraints` is a `Constraint` that every value meets. `notes` has keywords for its JSON Schema.
    `traits` has what other libraries' marks say of "tz", "max_digits" and "decimal_places".
    """

    kind: ClassVar[str] = "undocumented"
    type: Any
    constraints: tuple[Any, ...] = field(default=(), kw_only=True)
    notes: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    traits: Mapping[str, Any] = field(default_factory=dict, kw_only=True, repr=False)


@record
class PrimitiveContract(Contract):
    """One token: "null", "boolean", "integer", "float", "decimal", "string" or "binary".

    `format` says what the token spells, as in "date-time" or "float32". `native` names a format's own encoding
    that is used instead where it can be, as in {"msgpack-extension": -1}.
    """

    kind: ClassVar[str] = "primitive"
    primitive: str
    format: str | None = None
    minimum: int | None = None
    maximum: int | None = None
    native: Mapping[str, Any] = field(default_factory=dict)


@record
class MemberContract:
    """One member of an object. A required one must be in the input."""

    attribute: str
    name: str
    contract: Contract
    required: bool = True
    aliases: tuple[str, ...] = ()
    default: Any = NO_DEFAULT
    always_written: bool = True
    # False for a member that is only read, such as an InitVar.
    written: bool = True
    # Its index, in a positional object.
    key: int | None = None
    # Keywords for its JSON Schema, such as "description".
    notes: Mapping[str, Any] = field(default_factory=dict)
    # It is written, and never taken from a document.
    computed: bool = False
    # What the attribute holds when the member is absent, if that is no value of its type, as UNSET is not.
    unset: Any = NO_DEFAULT
    # What makes its default, if that is made for each instance.
    factory: Callable[[], Any] | None = field(default=None, repr=False)


@record
class ObjectContract(Contract):
    """A map of members, or if `positional` a vector of them. `unknown` is "skip", "error" or "collect"."""

    kind: ClassVar[str] = "object"
    name: str
    members: list[MemberContract] = field(default_factory=list, repr=False)
    positional: bool = False
    unknown: str = "skip"
    collected: Contract | None = field(default=None, repr=False)
    # The name that `$type` may hold here.
    type_name: str | None = None
    description: str | None = None
    # The contracts of the attributes whose own members are among `members`, where they have a dotted `attribute`.
    flattened: dict[str, ObjectContract] = field(default_factory=dict, repr=False)
    # What makes the default of each of those that has one.
    flattened_defaults: dict[str, Callable[[], Any]] = field(default_factory=dict, repr=False)
    # The attribute that has the `collected` members, with their contract.
    collectors: dict[str, Contract] = field(default_factory=dict, repr=False)
    # The attributes that are ignored or that a view leaves out, each with whether an instance requires it.
    left_out: dict[str, bool] = field(default_factory=dict, repr=False)


@record
class SequenceContract(Contract):
    """A vector: of any number of `element`, or if that is None, of exactly `items`."""

    kind: ClassVar[str] = "sequence"
    element: Contract | None
    items: tuple[Contract, ...] = ()
    unique: bool = False


@record
class ArrayContract(Contract):
    """A numpy array: a map of dtype, shape and data, or if `nested`, vectors within vectors."""

    kind: ClassVar[str] = "array"
    dtype: str | None
    nested: bool
    binary: bool


@record
class MapContract(Contract):
    """A dict. `keys` is "string", "native" or "text" for a map, or "pairs" for a vector of [key, value].

    "dynamic" is "text" if all the keys of a value are scalars, and otherwise "pairs".
    """

    kind: ClassVar[str] = "map"
    key: Contract
    value: Contract
    keys: str = "string"


@record
class EnumContract(Contract):
    """One of `values`, as written, for an Enum or a Literal. A Flag's values combine."""

    kind: ClassVar[str] = "enum"
    values: tuple[Any, ...]
    names: tuple[str, ...] = ()
    flags: bool = False
    description: str | None = None


@record
class OptionalContract(Contract):
    """Null, or `inner`."""

    kind: ClassVar[str] = "optional"
    inner: Contract


@record
class CaseContract:
    """One case of a union. `tagged` says whether it is written with its `tag`: "never", "sometimes" or "always"."""

    tag: Any
    contract: Contract
    tagged: str = "never"


@record
class UnionContract(Contract):
    """One of several types. A tag goes in the member `tag_member`, or if that is None, in a pair [tag, value]."""

    kind: ClassVar[str] = "union"
    cases: list[CaseContract]
    tag_member: str | None = "$type"
    # Not with TypeMode.NONE, nor where a value's form alone, or another library, always chooses the case.
    reads_tags: bool = True


@record
class SurrogateContract(Contract):
    """Written as another type."""

    kind: ClassVar[str] = "surrogate"
    surrogate: Contract


@record
class DynamicContract(Contract):
    """Any value at all."""

    kind: ClassVar[str] = "dynamic"


@record
class UndocumentedContract(Contract):
    """Written by a converter that does not describe itself."""

    kind: ClassVar[str] = "undocumented"
    converter: Any = None
