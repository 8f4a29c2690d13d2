"""The options that every serializer takes. docs/options.md describes them."""

from __future__ import annotations

import sys

from shapeshift._core.settings import Limits, Settings
from shapeshift._option_values import NAMINGS, References, TypeMode, require_one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from types import ModuleType
    from typing import Any, ClassVar, Literal, TypedDict

    from shapeshift._core.value import Value
    from shapeshift.context import SerializationContext
    from shapeshift.marks import ClassOptions, Member

    Naming = Literal["camel", "pascal", "kebab", "snake", "upper_snake", "upper_kebab"] | Callable[[str], str] | None

    Types = ModuleType | Iterable[Any] | Mapping[str, Any]

    class SharedOptions(TypedDict, total=False):
        """For a type checker: what a format's own constructor passes on."""

        naming: Naming
        omit_defaults: bool
        omit_none: bool
        omit_unset: bool
        fallback: Callable[[Any], Any] | None
        unknown: Literal["skip", "error"] | None
        enums: Literal["value", "name"]
        converters: Iterable[Any]
        members: Mapping[type, Mapping[str, Member]] | None
        classes: Mapping[type, ClassOptions] | None
        types: Types
        namespace: Mapping[str, Any] | None
        type_mode: TypeMode
        references: References | None
        on_serialize: Callable[[Any, SerializationContext], Any] | None
        on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None
        limits: Limits
        coerce: bool
        errors: Literal["first", "all"]
        sort_keys: bool
        whole_state: bool
        arrays: Literal["map", "nested"]


_DEFAULT_LIMITS = Limits()


def _classes_in(types: Any) -> Any:
    """`types=`, with each module replaced by what it defines. A nested class is paired with its dotted name."""
    if isinstance(types, type(sys)):
        types = (types,)
    if hasattr(types, "items"):
        return dict(types.items())
    found: list[Any] = []
    for given in types:
        if not isinstance(given, type(sys)):
            found.append(given)
            continue
        own = [cls for cls in vars(given).values() if isinstance(cls, type) and cls.__module__ == given.__name__]
        # A package defines its classes in the modules within it, and lists those that it offers.
        offered = (
            (getattr(given, name, None) for name in vars(given).get("__all__", ())) if "__path__" in vars(given) else ()
        )
        own += [cls for cls in offered if isinstance(cls, type) and cls not in own]
        found += own
        for outer in own:
            for name, inner in vars(outer).items():
                if isinstance(inner, type) and inner.__qualname__ == f"{outer.__qualname__}.{name}":
                    own.append(inner)
                    found.append((inner.__qualname__, inner))
    return tuple(found)


class Options(Settings):
    """Checks and keeps them."""

    preserves_references: ClassVar[bool] = False
    default_unknown: ClassVar[str] = "skip"

    naming: str | Callable[[str], str] | None
    omit_defaults: bool
    omit_none: bool
    omit_unset: bool
    fallback: Callable[[Any], Any] | None
    unknown: str
    enums: str
    converters: tuple[Any, ...]
    members: Mapping[type, Mapping[str, Member]]
    classes: Mapping[type, ClassOptions]
    types: tuple[Any, ...] | Mapping[str, Any]
    namespace: Mapping[str, Any]
    type_mode: TypeMode
    references: References
    on_serialize: Callable[[Any, SerializationContext], Any] | None
    on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None
    limits: Limits
    coerce: bool
    errors: str
    sort_keys: bool
    whole_state: bool
    arrays: str
    # An option of a format that has no NaN.
    nan_as_null = False

    def __init__(
        self,
        *,
        naming: Naming = None,
        omit_defaults: bool = False,
        omit_none: bool = False,
        omit_unset: bool = False,
        fallback: Callable[[Any], Any] | None = None,
        unknown: Literal["skip", "error"] | None = None,
        enums: Literal["value", "name"] = "value",
        converters: Iterable[Any] = (),
        members: Mapping[type, Mapping[str, Member]] | None = None,
        classes: Mapping[type, ClassOptions] | None = None,
        types: Types = (),
        namespace: Mapping[str, Any] | None = None,
        type_mode: TypeMode = TypeMode.AUTO,
        references: References | None = None,
        on_serialize: Callable[[Any, SerializationContext], Any] | None = None,
        on_deserialize: Callable[[Value, Any, SerializationContext], Any] | None = None,
        limits: Limits = _DEFAULT_LIMITS,
        coerce: bool = False,
        errors: Literal["first", "all"] = "first",
        sort_keys: bool = False,
        whole_state: bool = False,
        arrays: Literal["map", "nested"] = "map",
    ) -> None:
        given = dict(locals())
        if naming is not None and not callable(naming):
            require_one_of("naming", naming, NAMINGS)
        if fallback is not None and (whole_state or not callable(fallback)):
            raise TypeError("fallback must be a function, and cannot go with whole_state, which must keep every value")
        for switch in ("omit_defaults", "omit_none", "omit_unset", "coerce", "sort_keys", "whole_state"):
            require_one_of(switch, given[switch], (False, True))
        require_one_of("errors", errors, ("first", "all"))
        require_one_of("unknown", unknown or self.default_unknown, ("skip", "error"))
        require_one_of("arrays", arrays, ("map", "nested"))
        require_one_of("enums", enums, ("value", "name"))
        require_one_of("type_mode", type_mode, TypeMode)
        usual = References.ALLOW_CYCLES if whole_state and self.preserves_references else References.OFF
        references = usual if references is None else references
        require_one_of("references", references, References)
        if references is not References.OFF and not self.preserves_references:
            raise ValueError(f"{type(self).__name__} cannot preserve references: its format has no token for them")
        if not isinstance(limits, Limits):
            raise TypeError(f"limits must be a Limits, not {type(limits).__name__}")
        if not all(hook is None or callable(hook) for hook in (on_serialize, on_deserialize)):
            raise TypeError("on_serialize and on_deserialize must be functions")
        self._settle_all(
            given,
            unknown=unknown or self.default_unknown,
            converters=tuple(converters),
            members={cls: dict(settings) for cls, settings in (members or {}).items()},
            classes=dict(classes or {}),
            types=_classes_in(types),
            namespace=dict(namespace or {}),
            references=None if references is usual else references,
        )
        # What was not chosen stays unchosen in the settings, for `replace`.
        vars(self)["references"] = references
        self._prepare()

    def _prepare(self) -> None:
        """Runs once all the options are settled."""

    def _shared_options(self) -> dict[str, Any]:
        """Those that a serializer of any other format takes."""
        return {name: getattr(self, name) for name in Options.__init__.__kwdefaults__ or ()}

    def _has_call_state(self) -> bool:
        hooked = self.on_serialize is not None or self.on_deserialize is not None
        return hooked or self.references is not References.OFF
