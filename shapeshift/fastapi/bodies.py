"""A request's body. FastAPI asks for it as ever, and is given something that our fields can read from its bytes."""

import functools
import json
import sys
from collections.abc import AsyncIterator, Callable
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from fastapi import HTTPException, Request
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY

from shapeshift._core.codecs.values.constraints import DerivedCodec
from shapeshift._core.errors import DecoderError, SerializationError, ShapeShiftError
from shapeshift.fastapi import errors, internals, media
from shapeshift.fastapi.service import Service
from shapeshift.mapping.inspection import Recipe

LARGEST = 16 << 20
# As plain data, a byte of MessagePack can take seventy. So a larger body is read only by its declared type.
_LARGEST_AS_PLAIN_DATA = 1 << 20
_NAMES = dict[str, Annotated[Any, Recipe(lambda work, shape: DerivedCodec(work.slot(shape)))]]
NOTHING: Any = object()


class Body:
    """What FastAPI has in place of parsed JSON."""

    # The value of the one parameter, if that has been read ahead.
    ready = NOTHING

    def __init__(self, data: bytes, format_name: str, service: Service, of_request: dict[str, Any]) -> None:
        self.data, self.format_name, self.service, self._of_request = data, format_name, service, of_request
        self.is_bulky = format_name != "json" and len(data) > _LARGEST_AS_PLAIN_DATA

    @cached_property
    def _parsed(self) -> Any:
        try:
            return self.service.for_plain_data(self.format_name).deserialize(self.data)
        except ShapeShiftError as error:
            raise errors.unreadable(error, self.format_name) from error

    @property
    def plain(self) -> Any:
        """With no declared type."""
        return self._of_request[internals.PARSED] if self.is_changed else self._parsed

    @property
    def is_changed(self) -> bool:
        """Whether what `request.json()` gave the program is now something else. FastAPI would see that."""
        if internals.PARSED not in self._of_request:
            return False
        try:
            return bool(self._of_request[internals.PARSED] != self._parsed)
        except errors.RequestValidationError as error:
            # What is past a limit stays refused.
            if isinstance(error.__cause__, SerializationError):
                raise
        return True

    def check_syntax(self) -> None:
        """Raises what FastAPI's own parsing would, at the moment that it would."""
        try:
            self.plain  # noqa: B018
        except errors.RequestValidationError as error:
            if isinstance(error.__cause__, DecoderError) and self.format_name == "json":
                json.loads(self.data)

    @cached_property
    def _names(self) -> Any:
        if "_parsed" in vars(self) or self.is_changed:
            return self.plain
        try:
            return self.service.serializer(self.format_name).deserialize(self.data, _NAMES)
        except ShapeShiftError as error:
            if isinstance(error, SerializationError) and error.code == "type":
                return None
            raise errors.unreadable(error, self.format_name) from error

    def get(self, name: str, default: Any) -> Any:
        """One of several bodies. FastAPI takes an AttributeError to mean that there is no map of them."""
        return default if self._names.get(name, NOTHING) is NOTHING else Piece(self, name)

    def as_shown(self) -> Any:
        """For an error's handler."""
        if len(self.data) > _LARGEST_AS_PLAIN_DATA and "_parsed" not in vars(self):
            return self.data
        try:
            return self.plain
        except errors.RequestValidationError:
            return self.data.decode(errors="replace")


class Piece(NamedTuple):
    """One member of a body."""

    body: Body
    name: str


class Intake:
    """How one route takes its body. `begin` is given each one before any dependency runs.

    `largest` is None for the default, which gives way to a limit of FastAPI's own.
    """

    def __init__(
        self, service: Service, begin: Callable[[Body], None], largest: int | None, is_strict: bool, is_ours: bool
    ) -> None:
        self.service, self.begin, self.largest, self.is_ours = service, begin, largest, is_ours
        self.format_if_untold = None if is_strict else "json"

    async def receive(self, request: Request, headers: dict[bytes, bytes]) -> Any:
        """In place of one call of `request.body()`, which is FastAPI's. Every later one is the request's own."""
        own, largest = vars(request), self.largest
        del own["body"]
        if largest is None:
            largest = sys.maxsize if MAX_BODY_SIZE_SCOPE_KEY in request.scope else LARGEST
        declared = headers.get(b"content-length", b"")
        if not declared.isdigit() or b"transfer-encoding" in headers:
            own["stream"] = functools.partial(_counted, own, request.stream, largest)
        elif float(declared) > largest:
            raise _too_large(largest)
        data = await request.body()
        # A subclass may have decompressed it.
        if len(data) > largest:
            raise _too_large(largest)
        content_type = headers.get(b"content-type")
        format_name = media.format_of(content_type.decode("latin-1")) if content_type else self.format_if_untold
        if not data or format_name is None:
            if data and self.is_ours:
                raise HTTPException(415, f"the Content-Type must be {media.JSON} or {media.MSGPACK[0]}")
            return data
        body = Body(data, format_name, self.service, own)
        if type(request).json is not Request.json and format_name == "json":
            own[internals.PARSED] = await request.json()
        else:
            self.begin(body)
        internals.hide_content_type(request)
        return body


async def _counted(
    own: dict[str, Any], stream: Callable[[], AsyncIterator[bytes]], largest: int
) -> AsyncIterator[bytes]:
    own.pop("stream", None)
    size = 0
    async for chunk in stream():
        size += len(chunk)
        if size > largest:
            raise _too_large(largest)
        yield chunk


def _too_large(largest: int) -> HTTPException:
    return HTTPException(413, f"the body has more than {largest} bytes")
