"""A value of a declared type as the bytes of a response."""

import functools
import json
import operator
from collections.abc import Callable
from functools import cached_property
from typing import Any

from fastapi.exceptions import ResponseValidationError

from shapeshift._core.errors import SerializationError
from shapeshift._option_values import Role
from shapeshift.fastapi import errors, openapi
from shapeshift.fastapi.service import Declaration
from shapeshift.mapping import returned
from shapeshift.mapping.classes.object_classes import is_object_class
from shapeshift.mapping.survey import Found
from shapeshift.mapping.views.filters import selection
from shapeshift.marks import ViewMark

_OMISSIONS = {"exclude_unset": Role.WITHOUT_UNSET, "exclude_defaults": Role.WITHOUT_DEFAULTS}
_OMISSIONS["exclude_none"] = Role.WITHOUT_NONE
# FastAPI has each as `response_model_` and this name, and pydantic has it as a keyword.
OPTIONS = ("include", "exclude", "by_alias", *_OMISSIONS)


class WritingField:
    """All that FastAPI asks of the field of a response or of a stream's items. Validating is writing."""

    def __init__(self, write: Callable[[Any], Any]) -> None:
        self.write = write

    def validate(self, value: Any, values: Any, loc: Any) -> tuple[Any, Any]:
        try:
            return self.write(value), None
        except ResponseValidationError as error:
            # FastAPI raises it anew, with the endpoint's name.
            return None, error.errors()

    def serialize(self, written: Any, **options: Any) -> Any:
        return written

    serialize_json = serialize


class Writer:
    """Writes by our mapping. A type of pydantic's is validated by FastAPI first."""

    def __init__(self, declaration: Declaration, options: dict[str, Any]) -> None:
        self.declaration, self.options, self.field = declaration, options, declaration.field
        flags = [flag for name, flag in _OMISSIONS.items() if options.get(name)]
        flags += [] if options.get("by_alias", True) else [Role.WITHOUT_ALIASES, Role.WITHOUT_NAMES]
        self.role = functools.reduce(operator.or_, flags, Role.RESPONSE)

    @cached_property
    def _root(self) -> Any:
        view = selection(self.options.get("include"), self.options.get("exclude"))
        return self.declaration.root(self.declaration.is_ours, view)

    @cached_property
    def _serializers(self) -> dict[str, Any]:
        """It raises TypeError for a type that we cannot write as we are told to."""
        service = self.declaration.service
        is_like_pydantic = not (self.declaration.is_ours or service.serializer("json").allow_nan)
        made = {
            "json": service.serializer("json", self.role, **{"nan_as_null": True} if is_like_pydantic else {}),
            "msgpack": service.serializer("msgpack", self.role),
        }
        made["json"].contract(self._root)
        return made

    def described(self) -> openapi.Described:
        """The type as FastAPI documents it, which is without the route's options. Any refusal comes now."""
        self._serializers  # noqa: B018
        service = self.declaration.service
        serializer = service.serializer("json", Role.RESPONSE)
        return openapi.Described(
            service, serializer, serializer.contract(self.declaration.root(self.declaration.is_ours))
        )

    @cached_property
    def _viewed_classes(self) -> tuple[type, ...]:
        parts = list(self.declaration.service.mapper.scope.shape(self.declaration.annotation).walk())
        selects = self.options.get("include") is not None or self.options.get("exclude")
        has_view = selects or any(part.has(ViewMark) for part in parts)
        return tuple(part.origin for part in parts if has_view and is_object_class(part.origin))

    def hides_from(self, value: Any) -> bool:
        """Whether a value is of a declared class, and the route has a view that the class itself knows nothing of."""
        return any(cls in type(value).__mro__ for cls in self._viewed_classes)

    def write(self, value: Any, format_name: str) -> bytes:
        """The body."""
        return self._by_our_mapping(value if self.declaration.is_ours else self._validated(value), format_name, value)

    def as_data(self, value: Any) -> Any:
        """For a response class that has its own way of writing."""
        return json.loads(self.write(value, "json"))

    def _validated(self, value: Any) -> Any:
        valid, faults = self.field.validate(value, {}, loc=("response",))
        if faults:
            raise ResponseValidationError(faults, body=value)
        return valid

    def _by_our_mapping(self, value: Any, format_name: str, given: Any) -> bytes:
        try:
            return returned.write(self._serializers[format_name], value, self._root)
        except SerializationError as error:
            raise ResponseValidationError([errors.detail_of(error, ("response",))], body=given) from error


class StockWriter(Writer):
    """For a type that has nothing of ours. We write only what is sure to come out the same, and pydantic all else."""

    @cached_property
    def _is_mappable(self) -> bool:
        try:
            return bool(self._serializers)
        except TypeError:
            return False

    @cached_property
    def _is_quick(self) -> bool:
        # Under `Any`, pydantic applies a route's options to some classes and not to others.
        is_plain = (
            self.role is Role.RESPONSE and self.options.get("include") is None and not self.options.get("exclude")
        )
        is_sure = is_plain or Found.ANYTHING not in self.declaration.found
        return is_sure and self.declaration.adapted().is_written_alike() and self._is_mappable

    def _may_hold_marks(self, value: Any) -> bool:
        return Found.ANYTHING in self.declaration.found and self.declaration.service.may_hold_marks(value)

    def write(self, value: Any, format_name: str) -> bytes:
        valid = self._validated(value)
        if self._is_quick:
            try:
                return self._serializers[format_name].serialize(valid, self._root)  # type: ignore[no-any-return]
            except (SerializationError, TypeError):
                # Nothing that can be noticed has happened. pydantic writes even what does not fit its type.
                if self._may_hold_marks(valid):
                    raise
        elif (format_name != "json" and self._is_mappable) or self._may_hold_marks(valid):
            return self._by_our_mapping(valid, format_name, value)
        if format_name == "json":
            return self.field.serialize_json(valid, **self.options)
        packer = self.declaration.service.for_plain_data(format_name)
        return packer.serialize(self.field.serialize(valid, **self.options))  # type: ignore[no-any-return]

    def as_data(self, value: Any) -> Any:
        valid = self._validated(value)
        if self._may_hold_marks(valid):
            return json.loads(self._by_our_mapping(valid, "json", value))
        return self.field.serialize(valid, **self.options)
