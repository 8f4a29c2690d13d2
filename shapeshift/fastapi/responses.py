"""Puts our writers between an endpoint and FastAPI, for a whole response and for each item of a stream."""

import copy
import inspect
from collections.abc import Callable
from contextvars import ContextVar
from typing import Annotated, Any, get_args, get_origin

from fastapi import Request, Response
from fastapi.datastructures import DefaultPlaceholder
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import ResponseValidationError
from fastapi.responses import JSONResponse

from shapeshift.fastapi import internals, media, openapi, streams, writers
from shapeshift.fastapi.internals import ModelField
from shapeshift.fastapi.proxies import Finishing
from shapeshift.fastapi.service import Declaration, Service
from shapeshift.fastapi.signatures import is_stand_in
from shapeshift.fastapi.untyped import Untyped

# The media type that the client of the present request prefers.
wanted: ContextVar[str] = ContextVar("shapeshift.fastapi")


class Negotiated(JSONResponse):
    """A response that was written in the format that the client asked for."""

    __init__ = Response.__init__
    render = Response.render  # type: ignore[assignment]

    def add_vary(self) -> None:
        """Says that it depends on `Accept`."""
        # It has only its length and its type, unless the program has added a header.
        if len(self.raw_headers) == 2 and self.raw_headers[1][0] == b"content-type":
            self.raw_headers.append((b"vary", b"Accept"))
        else:
            self.headers.add_vary_header("Accept")


class _Answer(str):
    """Takes what we have written through `jsonable_encoder`, which passes any str."""

    __slots__ = ("content",)
    content: Any


def _writer(service: Service, declared: Any, field: ModelField, options: dict[str, Any]) -> writers.Writer:
    inner, *marks = get_args(declared) if get_origin(declared) is Annotated else (declared,)
    is_opaque = is_stand_in(inner)
    declaration = Declaration(
        service, Annotated[(inner.declared, *marks, None)] if is_opaque else declared, field, is_opaque
    )
    return (writers.Writer if declaration.is_ours or declaration.is_marked else writers.StockWriter)(
        declaration, options
    )


def _adapted(service: Service, declared: Any, field: Any, options: dict[str, Any]) -> Any:
    """A field for FastAPI to document, which has the `writer` of its type."""
    if field is None or hasattr(field, "writer"):
        return field
    writer = _writer(service, declared, field, options)
    is_stock = isinstance(writer, writers.StockWriter)
    field = copy.copy(field) if is_stock else openapi.response_field(field, writer.described())
    field.writer = writer
    return field


def adapt(service: Service, route: Any) -> None:
    """Replaces the fields of a route's responses."""
    options = {name: getattr(route, f"response_model_{name}") for name in writers.OPTIONS}
    try:
        route.response_field = _adapted(service, route.response_model, route.response_field, options)
        route.stream_item_field = _adapted(
            service.on_one_line, streams.item_type(service, route), route.stream_item_field, options
        )
        for status, field in route.response_fields.items():
            route.response_fields[status] = _adapted(service, route.responses[status]["model"], field, {})
    except TypeError as error:
        raise TypeError(f"the response of {route.name}: {error}") from None


def answering(untyped: Untyped, route: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
    """The endpoint for FastAPI to call, and the settings of the route that are to differ for its handler."""
    endpoint, chosen = route.dependant.call, route.response_class
    is_default = isinstance(chosen, DefaultPlaceholder)
    cls = chosen.value if is_default else chosen
    if route.is_json_stream or streams.sends_events(route):
        return streams.answering(untyped, route)
    if internals.is_generator(endpoint):
        return endpoint, {}
    writer = route.response_field.writer if route.response_field else untyped
    negotiates = cls is JSONResponse or (is_default and route.response_field is not None)

    def write(result: Any) -> Any:
        if negotiates:
            return writer.write(result, "json" if wanted.get() == media.JSON else "msgpack")
        return jsonable_encoder(result) if writer is untyped and untyped.is_plain(result) else writer.as_data(result)

    make: Any = _negotiated if negotiates else cls
    if internals.is_coroutine(endpoint):
        return endpoint, {"response_field": writers.WritingField(write), "response_class": make}

    # With a field, FastAPI would go to a thread for a second time.
    def finish(result: Any) -> Any:
        if isinstance(result, Response):
            return result
        answer = _Answer()
        answer.content = write(result)
        return answer

    def respond(answer: _Answer, **others: Any) -> Any:
        return make(answer.content, **others)

    return Finishing(endpoint, finish), {"response_field": None, "response_class": respond}


def _negotiated(content: bytes, status_code: int = 200, background: Any = None) -> Any:
    return Negotiated(content, status_code, None, wanted.get(), background)


def locate(error: ResponseValidationError, route: Any, request: Request) -> None:
    """Tells an error that we have raised what FastAPI tells its own."""
    if error.endpoint_ctx is None:
        code = getattr(inspect.unwrap(route.endpoint), "__code__", None)
        context: Any = {"file": code.co_filename, "line": code.co_firstlineno, "function": code.co_name} if code else {}
        context["path"] = f"{request.method} {request.scope.get('root_path', '').rstrip('/')}{route.dependant.path}"
        ResponseValidationError.__init__(error, error.errors(), body=error.body, endpoint_ctx=context)
