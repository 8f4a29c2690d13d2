"""The serializers of one route class, and who is the judge of each type."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

from shapeshift import known_formats
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import Role
from shapeshift.fastapi import internals
from shapeshift.mapping import contents, survey
from shapeshift.mapping.classes import member_settings
from shapeshift.mapping.inspection import Inspection, Mapper, Recipe
from shapeshift.mapping.pydantic.adapters import Adapted
from shapeshift.mapping.survey import Found
from shapeshift.mapping.views.filters import View
from shapeshift.serializer import Serializer

# These change no document, or only those of the types that a survey finds them for.
_NARROW_OPTIONS = ("limits", "errors", "namespace", "members", "classes", "converters")


class Service:
    """Takes the options of a serializer of any format."""

    def __init__(self, given: Serializer | None) -> None:
        self._serializers: dict[Any, Any] = {}
        self._is_marked: dict[type, bool] = {}
        self._shared = {} if given is None else given._shared_options()
        self._makers: dict[str, Any] = {
            name: (known_formats.by_name(name), self._shared) for name in ("json", "msgpack")
        }
        if given is not None and given.format_name in self._makers:
            self._makers[given.format_name] = (type(given), given._settings)
        self.has_options = any(
            value != getattr(usual, option, None)
            for name, (_, options) in self._makers.items()
            for usual in [known_formats.by_name(name)()]
            for option, value in options.items()
            if option not in _NARROW_OPTIONS and value is not None
        )
        # For the items of a stream.
        is_indented = given is not None and self._makers["json"][1].get("indent") is not None
        self.on_one_line: Service = Service(given.replace(indent=None)) if given and is_indented else self

    def serializer(self, format_name: str, role: Role = Role.STORAGE, **changes: Any) -> Any:
        """For a format and a role."""
        key = (format_name, role, *changes.items())
        if key not in self._serializers:
            cls, options = self._makers[format_name]
            self._serializers[key] = role.given_to(cls)(**options | changes)
        return self._serializers[key]

    def for_plain_data(self, format_name: str) -> Any:
        """What reads a body as `json.loads` would, within our limits."""
        if format_name not in self._serializers:
            options: Any = {"allow_nan": True} if format_name == "json" else {}
            limits = self.serializer("json").limits
            self._serializers[format_name] = known_formats.by_name(format_name)(limits=limits, **options)
        return self._serializers[format_name]

    @property
    def mapper(self) -> Mapper:
        """For questions that are not about a format."""
        mapper: Mapper = self.serializer("json")._mapping()
        return mapper

    def survey(self, annotation: Any) -> Found:
        """What a type holds."""
        return self.mapper.inspect(lambda work: survey.of_type(work.mapper, annotation))  # type: ignore[no-any-return]

    def is_marked(self, cls: type) -> bool:
        """Whether FastAPI would write an instance of a class otherwise than we have been told to."""
        known = self._is_marked.get(cls)
        return self.mapper.remember(self._is_marked, cls, self._has_marks) if known is None else known

    def _has_marks(self, cls: type) -> bool:
        found = self.survey(cls)
        return Found.MARKS in found or (self.has_options and bool(found & (Found.MODEL | Found.OWN_CLASS | Found.ENUM)))

    def may_hold_marks(self, value: Any) -> bool:
        """Whether a value has an instance of such a class, or an iterator that may give one."""
        return bool(contents.find(value, lambda cls: issubclass(cls, Iterator) or self.is_marked(cls)))


def _made_by(make: Callable[[Inspection], Codec], view: View | None) -> Any:
    return Annotated[Any, Recipe(lambda work, _: make(work.viewed(view)))]


class Declaration:
    """The type of a parameter or of a response. `field` is what FastAPI has made of it."""

    def __init__(self, service: Service, annotation: Any, field: internals.ModelField, is_opaque: bool) -> None:
        self.service, self.annotation, self.field = service, annotation, field
        self.found = service.survey(annotation)
        self.is_marked = Found.MARKS in self.found or service.has_options
        # pydantic cannot validate one that `is_opaque`, and is the judge of any that we cannot map.
        self.is_ours = is_opaque or (self.found & (Found.OWN_CLASS | Found.PYDANTICS_RULES)) == Found.OWN_CLASS
        if self.is_ours:
            try:
                service.mapper.inspect(self._own_codec)
            except TypeError:
                if is_opaque:
                    raise
                self.is_ours = False

    def _own_codec(self, work: Inspection) -> Codec:
        return work.slot(member_settings.outside_a_class(work.mapper, work.mapper.scope.shape(self.annotation))[0])

    def adapted(self) -> Adapted:
        """With pydantic's schema."""
        adapter = internals.adapter_of(self.field)
        # Using one that was put off has it built.
        adapter.core_schema.get("type")
        return Adapted(self.annotation, adapter.core_schema)

    def root(self, is_ours: bool, view: View | None = None) -> Any:
        """What to declare to a serializer, for our rules or for pydantic's."""
        return _made_by(self._own_codec if is_ours else self.adapted().codec, view)
