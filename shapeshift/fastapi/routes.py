"""The route class. FastAPI does all that it would without us, apart from parsing the body and making the response's."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar
from typing import Any, ClassVar

from fastapi import Request, Response
from fastapi.datastructures import DefaultPlaceholder
from fastapi.dependencies.utils import get_typed_return_annotation, get_typed_signature
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from fastapi.utils import get_path_param_names, is_body_allowed_for_status_code

from shapeshift._option_values import Role
from shapeshift.fastapi import media, parameters, requests
from shapeshift.fastapi.responses import ResponseWriter
from shapeshift.fastapi.stand_ins import stand_in
from shapeshift.serializer import Serializer

_LARGEST_BODY = 16 << 20


class _Exchange:
    """What passes between our handler, which is outside FastAPI's, and our parts within it."""

    def __init__(self, media_type: str) -> None:
        self.media_type = media_type
        self.body: requests.Body | None = None
        self.returned: Any = None
        self.answer: bytes | None = None


_exchange: ContextVar[_Exchange] = ContextVar("shapeshift.fastapi")


def _read(declared: Any, names: list[str], given: Any) -> Any:
    body = _exchange.get().body
    # With no body, this is a default that FastAPI was asked to validate.
    return given if body is None else body.read(declared, names, given)


def _as_it_is(value: Any) -> Any:
    return value


class Route(APIRoute):
    """Reads bodies and writes responses as JSON or MessagePack. `route_class` makes one with other options."""

    readers: ClassVar[dict[str, Serializer]] = media.serializers(None, Role.REQUEST)
    writers: ClassVar[dict[str, Serializer]] = media.serializers(None, Role.RESPONSE)
    max_body: ClassVar[int] = _LARGEST_BODY

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        in_path = get_path_param_names(path)
        given = get_typed_signature(endpoint).parameters
        bodies = {
            name: body
            for name, parameter in given.items()
            if name not in in_path and (body := parameters.as_body(parameter, self.readers["json"], _read))
        }
        self._body_names = frozenset(bodies)
        writer = self._writer(endpoint, options)
        options["responses"] = {
            status: answer | {"model": self._shown(answer["model"])} if answer.get("model") else answer
            for status, answer in (options.get("responses") or {}).items()
        }
        shown: Any = _answering(endpoint, writer)
        shown.__signature__ = inspect.Signature(
            list({**given, **bodies}.values()), return_annotation=get_typed_return_annotation(endpoint)
        )
        super().__init__(path, shown, **options)

    def _shown(self, declared: Any) -> type:
        return stand_in(declared, self.writers["json"], _as_it_is)

    def _writer(self, endpoint: Callable[..., Any], options: dict[str, Any]) -> ResponseWriter | None:
        """None for a stream, or for a class of response that is not JSON. It changes the options to suit."""
        chosen = options.get("response_class", JSONResponse)
        chosen = chosen.value if isinstance(chosen, DefaultPlaceholder) else chosen
        function = inspect.unwrap(endpoint)
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            return None
        if not issubclass(chosen, JSONResponse):
            return None
        declared = options.get("response_model", DefaultPlaceholder(None))
        if isinstance(declared, DefaultPlaceholder):
            declared = get_typed_return_annotation(endpoint)
        is_declared = declared is not None and not parameters.is_fastapis_own(declared)
        options["response_model"] = self._shown(declared) if is_declared else None
        return ResponseWriter(declared, self.writers, options) if is_declared else ResponseWriter(Any, self.writers, {})

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()
        # A dependency's body is FastAPI's to validate, and it needs plain data for that.
        is_shared = any(_bodies_of(dependency) for dependency in self.dependant.dependencies)

        async def handle(request: Request) -> Response:
            exchange = _Exchange(media.preferred(request.headers.get("accept", "")))
            token = _exchange.set(exchange)
            try:
                if self._body_names:
                    body = exchange.body = await requests.receive(request, self.readers, self.max_body)
                    if body is not None and is_shared:
                        body.whole = body.plain
                    request = requests.ReadRequest(request, body)
                return _with_answer(await handler(request), exchange)
            except RequestValidationError as error:
                error.body = error.body if exchange.body is None else exchange.body.as_shown()
                raise
            finally:
                _exchange.reset(token)

        return handle


def _bodies_of(dependant: Any) -> bool:
    return bool(dependant.body_params) or any(map(_bodies_of, dependant.dependencies))


def _answering(endpoint: Callable[..., Any], writer: ResponseWriter | None) -> Callable[..., Any]:
    """The endpoint, with its result written in its own thread. FastAPI gets None, and makes the response."""

    def answer(returned: Any) -> Any:
        exchange = _exchange.get(None)
        if writer is None or exchange is None or isinstance(returned, Response):
            return returned
        exchange.returned = returned
        exchange.answer = writer.write(returned, media.format_of(exchange.media_type) or "json")
        return None

    async def awaited(result: Awaitable[Any]) -> Any:
        return answer(await result)

    def blocking(*arguments: Any, **named: Any) -> Any:
        result = endpoint(*arguments, **named)
        return awaited(result) if inspect.iscoroutine(result) else answer(result)

    async def asynchronous(*arguments: Any, **named: Any) -> Any:
        return await awaited(endpoint(*arguments, **named))

    is_asynchronous = inspect.iscoroutinefunction(endpoint) or inspect.iscoroutinefunction(type(endpoint).__call__)
    return functools.wraps(endpoint)(asynchronous if is_asynchronous else blocking)


def _with_answer(response: Response, exchange: _Exchange) -> Response:
    if exchange.answer is None or not is_body_allowed_for_status_code(response.status_code):
        return response
    if media.format_of(response.media_type or "") is None:
        # The application's default class of response is for something else, such as HTML.
        response.body = response.render(exchange.returned)
    else:
        response.body = exchange.answer
        response.headers.add_vary_header("Accept")
        if exchange.media_type != media.JSON:
            response.headers["content-type"] = exchange.media_type
    response.headers["content-length"] = str(len(response.body))
    return response


def route_class(serializer: Serializer | None = None, *, max_body: int = _LARGEST_BODY) -> type[Route]:
    """A `Route` with the options of a serializer, in both formats. A body of more than `max_body` bytes gets 413."""
    if serializer is not None and not isinstance(serializer, Serializer):
        raise TypeError(f"route_class takes a serializer, such as JsonSerializer(naming='camel'), not {serializer!r}")
    if type(max_body) is not int or max_body < 0:
        raise ValueError(f"max_body must be a number of bytes, not {max_body!r}")
    readers = media.serializers(serializer, Role.REQUEST)
    writers = media.serializers(serializer, Role.RESPONSE)
    return type("Route", (Route,), {"readers": readers, "writers": writers, "max_body": max_body})
