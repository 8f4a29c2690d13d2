"""What a kind of class answers with."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, Literal

from shapeshift._core.codecs.classes.makers import Maker
from shapeshift._core.codecs.classes.unknown_members import UnknownMembers
from shapeshift._core.codecs.member_plans import MemberPlan
from shapeshift._core.primitives.members import MemberTable
from shapeshift._core.wire.codec import Codec
from shapeshift._records import record
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import Shape


@record
class Field:
    """One declared member. `shape` is a function, so that a member which is ignored need not be resolvable."""

    attribute: str
    shape: Callable[[], Shape]
    # The keyword that the constructor takes it by. With none, it is assigned afterwards.
    parameter: str | None
    default: Any = NO_DEFAULT
    factory: Callable[[], Any] | None = None
    # The class supplies a value by itself when the member is not passed.
    optional: bool = False
    # An instance does not keep an "argument", such as an InitVar, and its class has "excluded" one from output.
    # A "tag" is checked on reading and what is "derived" is passed over. Neither is given to an instance.
    role: Literal["state", "argument", "excluded", "tag", "derived"] = "state"
    # The constructor takes it among its **keywords and may pass it by, so it is assigned afterwards too.
    assigned_too: bool = False

    # The name on the wire that its class has chosen, and others that its class reads.
    name: str | None = None
    aliases: tuple[str, ...] = ()
    # What the naming policy is given in place of the attribute, to make its name or one more alias.
    public_name: str | None = None
    public_alias: str | None = None
    # Keywords for its JSON Schema, such as "description".
    notes: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    # Gives its value, or ABSENT, in place of getting the attribute.
    take: Callable[[Any], Any] | None = None
    # Its class leaves it out when this is true of its value.
    omit: Callable[[Any], object] | None = None
    # Its class does not hold the default to the type, so `count: int = None` is usual.
    unchecked_default: bool = False
    # Its library's own value for a member that is absent.
    unset: Any = NO_DEFAULT
    # In saved state: only the file can give it a value, even if it is marked as computed.
    is_stored: bool = False
    # Its codec writes the default whatever that is, since nothing will read it.
    writes_any_default: bool = False
    # Makes its codec, where its library has a say in that. It may set the plan's `take`.
    make_codec: Callable[[Inspection, Shape, MemberPlan], Codec] | None = None


@record
class Extras:
    """The entries that a class takes without declaring them. They are passed to it among its members."""

    shape: Callable[[], Shape]
    # What gives an instance's entries, or the attribute that holds them. None if it has none to write.
    take: Callable[[Any], dict[str, Any]] | str | None
    # False if the class only looks at them, as a validator does at an old name.
    are_kept: bool = True
    # The type that they are read as, if that is not the one that they are written as.
    read_as: Shape | None = None


@record
class OtherState:
    """An instance may have attributes that are not members, and writing must refuse to lose them."""

    remedy: str
    # Those that hold nothing of their own, such as a cache.
    harmless: frozenset[str] = frozenset()


@record
class Structure:
    """A class's members in declared order, and what building an instance involves."""

    fields: list[Field]
    # "entries" is a dict's, and "tuple" is a "vector" that can never be longer. "state" is all attributes.
    form: Literal["attributes", "entries", "vector", "tuple", "state"] = "attributes"
    # The class's own policies, which go before the serializer's.
    refuses_unknown: bool = False
    omits_defaults: bool = False
    extras: Extras | None = None
    other_state: OtherState | None = None
    # Whether instances of another class are written as this one's.
    also_takes: Callable[[type], bool] | None = None

    # Assigning the members to a blank instance does all that its __init__ does, before these next three, which are
    # as a ClassPlan has them.
    transparent: bool = False
    validators: tuple[tuple[int, Any, Any], ...] = ()
    validation_switch: Any = None
    post_init: str | None = None
    hand_written: bool = False
    positional_only: tuple[tuple[str, Any], ...] = ()
    # Whether an instance can exist before its members do, if the class's constructor does not decide that.
    allocates: bool | None = None
    # Its members are assigned to a blank instance, which may run code of its library's.
    skips_constructor: bool = False
    # Makes a blank instance in place of `object.__new__`.
    blank: Callable[[], Any] | None = None
    # Unless it can be filled: makes an instance from a dict by parameter, in place of the class. It raises our errors.
    build: Callable[[Any], Any] | None = None
    # It may supply a member that is missing, and `other_input` reads any value that is not a map.
    other_input: Codec | None = None
    # For a `transparent` class that is not filled by assignment: gives its maker.
    make_maker: Callable[[MemberTable, UnknownMembers], Maker] | None = None
    # The attribute that holds the names of the members that an instance was given.
    record_of_given: str | None = None
    # Its library's rule for the values within it, as a `Manner` has that.
    spelling: Any = None
    # For a class that is not written as its members after all: makes its codec.
    make_codec: Callable[[Inspection], Codec] | None = None
