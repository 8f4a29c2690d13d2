"""The options that every serializer takes. docs/serializers.md describes them."""

from __future__ import annotations

from shapeshift._core.settings import Limits, Settings
from shapeshift.modes import References, TypeMode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, ClassVar, Literal

    from shapeshift._core.value import Value
    from shapeshift.context import SerializationContext
    from shapeshift.marks import ClassOptions, Member

NAMINGS = ("camel", "pascal", "kebab", "snake", "upper_snake", "upper_kebab")
_DEFAULT_LIMITS = Limits()


def require_one_of(option: str, value: object, choices: Iterable[object]) -> None:
    """Raises unless an option has one of its values."""
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        spelled = ", ".join(repr(choice) if isinstance(choice, str) else str(choice) for choice in choices)
        raise ValueError(f"{option} must be one of {spelled}, not {value!r}")


class Options(Settings):
    """Checks and keeps them."""

    preserves_references: ClassVar[bool] = False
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
        self._prepare()

    def _prepare(self) -> None:
        """Runs once all the options are settled."""

    def _has_call_state(self) -> bool:
        hooked = self.on_serialize is not None or self.on_deserialize is not None
        return hooked or self.references is not References.OFF
