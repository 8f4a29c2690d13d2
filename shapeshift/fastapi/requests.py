"""A request's body, from its bytes to a value or to FastAPI's list of errors."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic_core import PydanticCustomError, ValidationError
from starlette.datastructures import Headers
from starlette.types import Message

from shapeshift._core.errors import DecoderError, SerializationError, ShapeShiftError
from shapeshift._core.path import Path
from shapeshift.fastapi import media
from shapeshift.serializer import Serializer

_AS_JSON = Headers({"content-type": media.JSON})


class Body:
    """What FastAPI is given in place of parsed JSON. It is parsed as plain data only if FastAPI looks into it."""

    def __init__(self, data: bytes, serializer: Serializer) -> None:
        self.data = data
        self.serializer = serializer
        # What FastAPI was given.
        self.whole: Any = self

    @cached_property
    def plain(self) -> Any:
        """The body with no declared type."""
        try:
            return type(self.serializer)(limits=self.serializer.limits).deserialize(self.data)
        except ShapeShiftError as error:
            raise self._unreadable(error) from error

    def get(self, name: str, default: Any) -> Any:
        """One of several bodies. FastAPI takes an AttributeError to mean that there is no map of them."""
        return self.plain.get(name, default)

    def as_shown(self) -> Any:
        """The body, for an error's handler."""
        try:
            return self.plain
        except RequestValidationError:
            return self.data.decode(errors="replace")

    def read(self, declared: Any, names: list[str], given: Any) -> Any:
        """The value of a parameter, for which FastAPI has found `given`. This runs within one of pydantic's calls."""
        steps = () if given is self.whole else (next(name for name in names if name in self.plain),)
        try:
            if steps:
                return self.serializer.deserialize_fragment(self.data, Path(steps), declared)
            return self.serializer.deserialize(self.data, declared)
        except DecoderError as error:
            raise self._unreadable(error) from error
        except SerializationError as error:
            faults = error.errors
        for fault in faults:
            if (bug := _bug_behind(fault)) is not None:
                raise bug
        details: list[Any] = [
            {"type": PydanticCustomError(fault.code, _printable(fault.reason)), "loc": _location(fault)[len(steps) :]}
            | {"input": None}
            for fault in faults
        ]
        raise ValidationError.from_exception_data("body", details)

    def _unreadable(self, error: ShapeShiftError) -> RequestValidationError:
        if isinstance(error, SerializationError):
            code, location = error.code, _location(error)
        else:
            code, location = f"{self.serializer.format_name}_invalid", (error.offset or 0,)
        detail = {"type": code, "loc": ("body", *location), "msg": _printable(error.reason), "input": None}
        return RequestValidationError([detail])


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _location(fault: SerializationError) -> tuple[str | int, ...]:
    """FastAPI puts a missing member's own name at the end. pydantic has no room for a large or a negative index."""
    steps = (*fault.path, *([] if fault.member is None else [fault.member]))
    return tuple(step if type(step) is int and 0 <= step < 2**63 else _printable(str(step)) for step in steps)


def _bug_behind(error: BaseException | None) -> BaseException | None:
    """What the program's code raised, unless that is a way to refuse a value."""
    while isinstance(error, ShapeShiftError):
        error = error.__cause__
    return None if isinstance(error, (ValueError, AssertionError)) else error


async def receive(request: Request, serializers: Mapping[str, Serializer], largest: int) -> Body | None:
    """A request's body, if it has one."""
    chunks, size = [], 0
    declared = request.headers.get("content-length", "")
    if not (declared.isdecimal() and float(declared) > largest):
        async for chunk in request.stream():
            chunks.append(chunk)
            size += len(chunk)
            if size > largest:
                break
        else:
            name = media.format_of(request.headers.get("content-type", ""))
            if size and name is None:
                raise HTTPException(415, f"the Content-Type must be {media.JSON} or {media.MSGPACK[0]}")
            return Body(b"".join(chunks), serializers[name]) if size and name else None
    raise HTTPException(413, f"the body has more than {largest} bytes")


class ReadRequest(Request):
    """A request whose body has been received.

    FastAPI begins by looking at the content type and asking for JSON. That once, it is told JSON and given
    `body.whole`. From then on, and so for all of the program's own code, this is the request as it came.
    """

    def __init__(self, request: Request, body: Body | None) -> None:
        messages = [{"type": "http.request", "body": b"" if body is None else body.data}]

        async def replay() -> Message:
            return messages.pop() if messages else await request.receive()

        super().__init__(request.scope, replay)
        self._unclaimed = body

    @property
    def headers(self) -> Headers:
        return super().headers if self._unclaimed is None else _AS_JSON

    async def json(self) -> Any:
        body, self._unclaimed = self._unclaimed, None
        return await super().json() if body is None else body.whole
