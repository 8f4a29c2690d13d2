"""What takes the place of a field's `validate`."""

from functools import cached_property
from typing import Any

import pydantic

from shapeshift._core.errors import DecoderError, SerializationError, ShapeShiftError
from shapeshift._core.path import Path
from shapeshift._option_values import Role, TypeMode
from shapeshift.fastapi import errors
from shapeshift.fastapi.bodies import NOTHING, Body, Piece
from shapeshift.fastapi.service import Declaration

Outcome = tuple[Any, list[errors.Detail]]


class Reader:
    """Reads by our mapping: a class of ours, or any type with our marks. `options` are for its serializers."""

    def __init__(self, declaration: Declaration, is_ours: bool, **options: Any) -> None:
        self.declaration, self.is_ours, self.options = declaration, is_ours, options
        self.root = declaration.root(is_ours)
        self.contract = self.serializer("json").contract(self.root)

    def serializer(self, format_name: str) -> Any:
        """What it reads with."""
        return self.declaration.service.serializer(format_name, Role.REQUEST, errors="all", **self.options)

    def begin(self, body: Body) -> None:
        """Before any dependency runs."""
        if not (self.is_ours or body.is_bulky or self.declaration.service.has_options):
            body.check_syntax()

    begin_alone = begin

    def __call__(
        self, given: Any, values: Any = None, *, loc: tuple[Any, ...] = (), as_string: bool = False
    ) -> Outcome:
        body, steps = (
            (given, ()) if type(given) is Body else (given.body, (given.name,)) if type(given) is Piece else (None, ())
        )
        if body is not None and body.is_changed:
            return self(_plain(given), loc=loc)
        try:
            if body is None:
                return self.serializer("json").from_plain(given, self.root), []
            if steps:
                return self.serializer(body.format_name).deserialize_fragment(body.data, Path(steps), self.root), []
            return self.serializer(body.format_name).deserialize(body.data, self.root), []
        except DecoderError as error:
            raise errors.unreadable(error, body.format_name if body else "json") from error
        except SerializationError as error:
            faults = error.errors
        for fault in faults:
            if (bug := errors.bug_behind(fault)) is not None:
                raise bug
        details = [errors.detail_of(fault, loc, len(steps)) for fault in faults]
        if self.is_ours or (body is not None and body.is_bulky):
            return None, details
        return None, errors.in_pydantics_words(details, self._pydantics_errors(given, loc))

    @cached_property
    def _validator(self) -> Any:
        return self.serializer("json")._mapping().inspect(self.declaration.adapted().validator)

    def _pydantics_errors(self, given: Any, start: tuple[Any, ...]) -> list[errors.Detail]:
        try:
            self._validator.validate_python(_plain(given), from_attributes=True)
        except pydantic.ValidationError as error:
            return [dict(detail, loc=start + detail["loc"]) for detail in error.errors(include_url=False)]
        except errors.RequestValidationError:
            # It has syntax that only an option allows.
            pass
        return []


def _plain(given: Any) -> Any:
    return given.plain if type(given) is Body else given.body.plain[given.name] if type(given) is Piece else given


class StockReader:
    """For a body that has nothing of ours. We read only what is sure to come out the same, and FastAPI all else."""

    is_ours = False

    def __init__(self, declaration: Declaration) -> None:
        self.declaration, self.validate = declaration, declaration.field.validate

    @cached_property
    def _typed(self) -> Reader | None:
        try:
            return Reader(self.declaration, False, type_mode=TypeMode.NONE)
        except TypeError:
            return None

    @cached_property
    def _quick(self) -> dict[str, Any] | None:
        if not self.declaration.adapted().is_read_alike() or self._typed is None:
            return None
        serializer = self.declaration.service.serializer
        return {name: serializer(name, Role.REQUEST, type_mode=TypeMode.NONE) for name in ("json", "msgpack")}

    def begin(self, body: Body) -> None:
        """Before any dependency runs."""
        if not body.is_bulky:
            body.check_syntax()

    def begin_alone(self, body: Body) -> None:
        """The same, for the only parameter. Reading ahead cannot be noticed, since no code of the program's runs."""
        if self._quick is not None:
            try:
                body.ready = self._quick[body.format_name].deserialize(body.data, self._typed.root)  # type: ignore[union-attr]
                return
            except ShapeShiftError:
                pass
        self.begin(body)

    def __call__(
        self, given: Any, values: Any = None, *, loc: tuple[Any, ...] = (), as_string: bool = False
    ) -> Outcome:
        if type(given) is Body and given.ready is not NOTHING and not given.is_changed:
            return given.ready, []
        body = given.body if type(given) is Piece else given
        if type(body) is Body and body.is_bulky and self._typed is not None:
            return self._typed(given, loc=loc)
        return self.validate(_plain(given), {}, loc=loc, as_string=as_string)
