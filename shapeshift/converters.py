"""How a program maps a type for itself."""

from __future__ import annotations

import typing
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from shapeshift._core.settings import Settings

if TYPE_CHECKING:
    from shapeshift._core.codecs.token_io import TokenReader, TokenWriter
    from shapeshift.context import SerializationContext
    from shapeshift.contracts import Contract

T = TypeVar("T")


class Converter(Generic[T]):
    """Reads and writes one type, token by token. `class Cents(Converter[Money])` converts Money.

    Set `type` instead where the type is only known at run time. An instance may be used by many threads.
    """

    __module__ = "shapeshift"

    type: Any = None
    # Set this if `write` takes care of subclasses. Otherwise they are refused, since they would read back as `T`.
    subclasses = False
    # Set this if `read` calls `decoder.identify(obj)` before it reads anything that could lead back to `obj`.
    rebuilds_cycles = False

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        for base in vars(cls).get("__orig_bases__", ()):
            declared = typing.get_args(base) if typing.get_origin(base) is Converter else ()
            if declared and not isinstance(declared[0], TypeVar) and "type" not in vars(cls):
                cls.type = declared[0]

    def read(self, decoder: TokenReader, context: SerializationContext) -> T:
        """Consumes exactly one value."""
        raise NotImplementedError

    def write(self, encoder: TokenWriter, value: T, context: SerializationContext) -> None:
        """Writes exactly one value."""
        raise NotImplementedError

    def contract(self, describe: Callable[[Any], Contract]) -> Contract | None:
        """What `write` writes, or None to leave it undocumented. `describe` gives the contract of any other type."""
        return None

    def __eq__(self, other: object) -> bool:
        return other.__class__ is self.__class__ and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.__class__)


class Surrogate(Settings):
    """Writes one type as another: `Surrogate(Money, str, str, Money.parse)`.

    An instance of a subclass is refused, because it would read back as the class itself, unless `subclasses`
    says that the functions take care of that.
    """

    __module__ = "shapeshift"

    type: Any
    surrogate: Any
    to_surrogate: Callable[[Any], Any]
    from_surrogate: Callable[[Any], Any]
    subclasses: bool

    def __init__(
        self,
        type: Any,
        surrogate: Any,
        to_surrogate: Callable[[Any], Any],
        from_surrogate: Callable[[Any], Any],
        *,
        subclasses: bool = False,
    ) -> None:
        self._settle_all(locals())
