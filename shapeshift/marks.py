"""What a program can say about its members and classes."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from shapeshift._core.settings import Settings
from shapeshift._core.value import Value
from shapeshift._option_values import NAMINGS, require_one_of
from shapeshift.unset import UNSET, Unset

Class = TypeVar("Class", bound=type)

CONSTRAINT_KEYWORDS = ("gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length", "pattern")


class Member(Settings):
    """Settings for one member, in `Annotated[T, Member(...)]` or in the serializer's `members=`.

    name: its name on the wire, whatever the naming policy.
    aliases: other names that are read.
    omit_none: leave it out when it is None.
    write_if: leave it out unless this function of its value is true.
    ignore: neither write nor read it.
    converter: a `Converter` or `Surrogate` for this member alone.
    key: its index in a positional class.
    flatten: its own members stand in its class's map.
    computed: write it, and never take it from a document.
    """

    name: str | None
    aliases: tuple[str, ...]
    omit_none: bool
    write_if: Callable[[Any], object] | None
    ignore: bool
    converter: Any
    key: int | None
    flatten: bool
    computed: bool

    def __init__(
        self,
        name: str | None = None,
        *,
        aliases: Iterable[str] = (),
        omit_none: bool = False,
        write_if: Callable[[Any], object] | None = None,
        ignore: bool = False,
        converter: Any = None,
        key: int | None = None,
        flatten: bool = False,
        computed: bool = False,
    ) -> None:
        aliases = (aliases,) if isinstance(aliases, str) else tuple(aliases)
        if not all(type(text) is str for text in (*aliases, name or "")):
            raise TypeError("a member's name and aliases must be str")
        if key is not None and (type(key) is not int or not 0 <= key < 2**16):
            raise ValueError(f"a member's key must be an int from 0 to 65535, not {key!r}")
        self._settle_all(locals())


if TYPE_CHECKING:
    computed = property
else:

    class computed(property):
        """In place of `@property`: a member that is written, as its return annotation says, and never read."""

        def __init__(self, fget: Any = None, *others: Any, **named: Any) -> None:
            if not callable(fget):
                raise TypeError("@computed goes on a method, in place of @property")
            super().__init__(fget, *others, **named)
            self.__doc__ = fget.__doc__


class Constraint(Settings):
    """Limits a value, in `Annotated[T, Constraint(...)]`. It is checked on reading and on writing.

    gt, ge, lt, le: bounds on a number, a date or anything else that is ordered.
    multiple_of: a number's step, in decimal, so that 0.3 is a multiple of 0.1.
    min_length, max_length: bounds on `len` of a string, of bytes or of a collection.
    pattern: a regular expression that `re.search` must find in a string.
    tz: whether a datetime or a time must have an offset, or must not.
    """

    gt: Any
    ge: Any
    lt: Any
    le: Any
    multiple_of: Any
    min_length: int | None
    max_length: int | None
    pattern: str | re.Pattern[str] | None
    tz: bool | None

    def __init__(
        self,
        *,
        gt: Any = None,
        ge: Any = None,
        lt: Any = None,
        le: Any = None,
        multiple_of: Any = None,
        min_length: int | None = None,
        max_length: int | None = None,
        pattern: str | re.Pattern[str] | None = None,
        tz: bool | None = None,
    ) -> None:
        self._settle_all(locals())
        if tz is not None and type(tz) is not bool:
            raise ValueError(f"tz must be True or False, not {tz!r}")
        for length in (min_length, max_length):
            if length is not None and (type(length) is not int or not 0 <= length <= sys.maxsize):
                raise ValueError(f"min_length and max_length must be ints from 0, not {length!r}")
        if multiple_of is not None and not (hasattr(multiple_of, "real") and 0 < float(str(multiple_of)) < math.inf):
            raise ValueError(f"multiple_of must be a positive number, not {multiple_of!r}")
        self.compiled_pattern()

    def compiled_pattern(self) -> re.Pattern[str] | None:
        """The pattern, ready to search with."""
        try:
            return None if self.pattern is None else re.compile(self.pattern)
        except re.error as error:
            raise ValueError(f"the pattern {self.pattern!r} is not valid: {error}") from None


class ClassOptions(Settings):
    """Options for one class and its subclasses. `class_options` makes them."""

    def __init__(self, **options: Any) -> None:
        self._settle(**options)

    def __call__(self, cls: Class) -> Class:
        setattr(cls, OPTIONS, vars(cls).get(OPTIONS, ClassOptions()).overridden_by(self))
        return cls

    def overridden_by(self, other: ClassOptions | None) -> ClassOptions:
        """These options, with those that another has set."""
        return self if other is None else self.replace(**other._settings)

    def get(self, name: str, otherwise: Any) -> Any:
        """An option, if it is set."""
        return self._settings.get(name, otherwise)


def class_options(
    *,
    naming: str | Callable[[str], str] | Unset | None = UNSET,
    omit_defaults: bool | Unset = UNSET,
    omit_none: bool | Unset = UNSET,
    unknown: Literal["skip", "error"] | Unset = UNSET,
    whole_state: bool | Unset = UNSET,
    members_only: bool | Unset = UNSET,
) -> ClassOptions:
    """A class decorator, or a value in the serializer's `classes=`. Subclasses inherit what they do not set.

    naming, omit_defaults, omit_none, unknown, whole_state: as for a serializer, and for this class's own members alone.
    members_only: a plain class may have attributes that are not members, and they are not saved.
    """
    given: dict[str, Any] = {name: value for name, value in locals().items() if value is not UNSET}
    for name, value in given.items():
        if not (name == "naming" and callable(value)):
            require_one_of(name, value, _CHOICES.get(name, (False, True)))
    return ClassOptions(**given)


_CHOICES: dict[str, tuple[Any, ...]] = {"naming": (*NAMINGS, None), "unknown": ("skip", "error")}


class Epoch(Settings):
    """Writes a datetime as whole units since 1970: `Annotated[datetime, Epoch("ms")]`. It reads back in UTC."""

    unit: str

    def __init__(self, unit: Literal["s", "ms", "us"] = "s") -> None:
        require_one_of("unit", unit, ("s", "ms", "us"))
        self._settle(unit=unit)


class AsString(Settings):
    """Writes a number as text: `Annotated[int, AsString()]`."""


class Zoned(Settings):
    """Writes a datetime with the name of its zone, as RFC 9557 does: `Annotated[datetime, Zoned()]`."""


class Tagged(Settings):
    """Gives every value of a union a tag: `Annotated[Cat | Dog, Tagged("kind")]`.

    A case's tag is the one in `tags`, else the value of its own Literal member of that name, else its name.
    """

    member: str | None
    tags: Mapping[Any, str | int]

    def __init__(self, member: str | None, tags: Mapping[Any, str | int] | None = None) -> None:
        self._settle(member=member, tags=dict(tags or {}))

    @classmethod
    def pair(cls, tags: Mapping[Any, str | int] | None = None) -> Tagged:
        """Writes `[tag, value]`, which suits cases that are not maps too."""
        return cls(None, tags)


class Nested(Settings):
    """Writes a numpy array as vectors within vectors: `Annotated[NDArray[np.float64], Nested()]`."""


class CollectUnknown(Settings):
    """Marks the `dict[str, T]` member that takes all the members that its class does not declare."""


class ViewMark(Settings):
    """The base of `Exclude` and `Only`."""

    names: tuple[str, ...]

    def __init__(self, *names: str) -> None:
        if not names or not all(type(name) is str and all(name.split(".")) for name in names):
            kind = type(self).__name__
            raise TypeError(f'{kind} takes the names of attributes, as in {kind}("id", "owner.name"), not {names!r}')
        self._settle(names=names)

    @property
    def paths(self) -> list[tuple[str, ...]]:
        """Each name as its attributes."""
        return [tuple(name.split(".")) for name in self.names]

    def __hash__(self) -> int:
        return hash(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.names

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.names))})"


class Exclude(ViewMark):
    """A view of a class without some members: `Annotated[User, Exclude("password", "owner.email")]`."""


class Only(ViewMark):
    """A view of a class with only some members: `Annotated[User, Only("id", "owner.name")]`."""


# Their names in messages and in pickles.
for _mark in (Member, Constraint, ClassOptions, Epoch, AsString, Zoned, Tagged, Nested, CollectUnknown, Exclude, Only):
    _mark.__module__ = "shapeshift"


class Width(Settings):
    """The mark behind `Int8` to `UInt64`, `Float32` and `Char`."""

    name: str

    def __init__(self, name: str) -> None:
        self._settle(name=name)


ExtensionData = Annotated[dict[str, Value], CollectUnknown()]
"""The type of a member that collects its class's unknown members."""
Int8 = Annotated[int, Width("Int8")]
"""An int from -2**7 to 2**7 - 1."""
Int16 = Annotated[int, Width("Int16")]
"""An int from -2**15 to 2**15 - 1."""
Int32 = Annotated[int, Width("Int32")]
"""An int from -2**31 to 2**31 - 1."""
Int64 = Annotated[int, Width("Int64")]
"""An int from -2**63 to 2**63 - 1."""
UInt8 = Annotated[int, Width("UInt8")]
"""An int from 0 to 2**8 - 1."""
UInt16 = Annotated[int, Width("UInt16")]
"""An int from 0 to 2**16 - 1."""
UInt32 = Annotated[int, Width("UInt32")]
"""An int from 0 to 2**32 - 1."""
UInt64 = Annotated[int, Width("UInt64")]
"""An int from 0 to 2**64 - 1."""
Float32 = Annotated[float, Width("Float32")]
"""A float that is rounded to single precision."""
Char = Annotated[str, Width("Char")]
"""A str of one character."""

POSITIONAL = "__shapeshift_positional__"
POLYMORPHIC = "__shapeshift_polymorphic__"
NAMES = "__shapeshift_names__"
OPTIONS = "__shapeshift_options__"


def positional(cls: Class) -> Class:
    """Writes a class and its subclasses as vectors, in formats that have a positional mode."""
    setattr(cls, POSITIONAL, True)
    return cls


def polymorphic(cls: Class) -> Class:
    """Admits every subclass, present and future, wherever this class is declared."""
    setattr(cls, POLYMORPHIC, True)
    return cls


def type_name(name: str | None = None, *, formerly: Iterable[str] = ()) -> Callable[[Class], Class]:
    """Sets the name that `$type` gives a class, and older names that are still read."""
    if name is not None and type(name) is not str:
        raise TypeError('type_name takes a name, as in @type_name("Lamp")')
    old = (formerly,) if isinstance(formerly, str) else tuple(formerly)

    def mark(cls: Class) -> Class:
        setattr(cls, NAMES, (name or cls.__name__, *old))
        return cls

    return mark
