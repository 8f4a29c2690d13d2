"""The items of a stream of JSON lines or of server-sent events. FastAPI still frames and sends them."""

import contextlib
from collections.abc import AsyncIterator, Callable, Iterator
from contextvars import ContextVar
from typing import Annotated, Any

import anyio
from fastapi import Request
from fastapi.dependencies.utils import get_typed_return_annotation
from fastapi.sse import EventSourceResponse, ServerSentEvent

from shapeshift._option_values import Role
from shapeshift.fastapi.proxies import Finishing
from shapeshift.fastapi.service import Service
from shapeshift.fastapi.untyped import Untyped
from shapeshift.fastapi.writers import WritingField
from shapeshift.mapping import returned
from shapeshift.marks import ViewMark

# For a request for events: it gets an entry if they fail.
_failures: ContextVar[list[None]] = ContextVar("shapeshift.fastapi.streams")


def sends_events(route: Any) -> bool:
    """Whether a route's response is of server-sent events."""
    cls = getattr(route.response_class, "value", route.response_class)
    return isinstance(cls, type) and issubclass(cls, EventSourceResponse)


def item_type(service: Service, route: Any) -> Any:
    """The type of a stream's items, with any view that is around the type of the whole stream."""
    if not (route.is_json_stream or route.is_sse_stream):
        return None
    scope, item = service.mapper.scope, route.stream_item_type
    whole = service.mapper.inspect(
        lambda _: scope.shape(route.response_model or get_typed_return_annotation(route.endpoint))
    )
    whole = scope.expand(whole) or whole
    views = [
        mark
        for part in (whole.walk() if item is None else [whole])
        for mark in part.metadata
        if isinstance(mark, ViewMark)
    ]
    if views and item is None:
        raise TypeError("FastAPI passes over this type of a stream, and so its view; declare it as -> Iterable[Item]")
    return Annotated[(item, *views)] if views else item


def answering(untyped: Untyped, route: Any) -> tuple[Callable[..., Any], dict[str, Any]]:
    """As for a whole response."""
    field, has_events = route.stream_item_field, sends_events(route)

    def prepare(item: Any) -> Any:
        if has_events and isinstance(item, ServerSentEvent):
            is_item = field is not None and field.writer.hides_from(item.data)
            return _with_text(item, write(item.data)) if is_item else _event(untyped, item)
        return item if field is not None or untyped.is_plain(item) else untyped.as_data(item)

    def write(item: Any) -> bytes:
        with _noting_failure():
            return field.writer.write(item, "json")  # type: ignore[no-any-return]

    def finish(items: Any) -> Any:
        return _each_later(prepare, items) if hasattr(items, "__aiter__") else _each(prepare, items)

    return Finishing(route.dependant.call, finish), {"stream_item_field": field and WritingField(write)}


@contextlib.contextmanager
def _noting_failure() -> Iterator[None]:
    try:
        yield
    except Exception:
        _failures.get([]).append(None)
        raise


def _each(prepare: Callable[[Any], Any], items: Any) -> Iterator[Any]:
    with _noting_failure():
        yield from map(prepare, items)


async def _each_later(prepare: Callable[[Any], Any], items: Any) -> AsyncIterator[Any]:
    with _noting_failure():
        async for item in items:
            yield prepare(item)


def _event(untyped: Untyped, event: ServerSentEvent) -> ServerSentEvent:
    if untyped.is_plain(event.data):
        return event
    if not hasattr(event.data, "model_dump_json"):
        return event.model_copy(update={"data": untyped.as_data(event.data)})
    if not untyped.service.may_hold_marks(event.data):
        return event
    # Here FastAPI does not ask for a model's aliases.
    role = Role.RESPONSE if event.data.model_config.get("serialize_by_alias") else Role.RESPONSE | Role.WITHOUT_ALIASES
    return _with_text(event, returned.write(untyped.service.on_one_line.serializer("json", role), event.data, Any))


def _with_text(event: ServerSentEvent, data: bytes) -> ServerSentEvent:
    return event.model_copy(update={"data": None, "raw_data": data.decode()})


def aborting(handler: Callable[[Request], Any]) -> Callable[[Request], Any]:
    """FastAPI makes events in another task. When that fails, the response would end as if it were whole."""

    async def handle(request: Request) -> Any:
        failures: list[None] = []
        token = _failures.set(failures)
        try:
            response = await handler(request)
        finally:
            _failures.reset(token)
        response.body_iterator = _unless_failed(response.body_iterator, failures)
        return response

    return handle


async def _unless_failed(chunks: Any, failures: list[None]) -> AsyncIterator[bytes]:
    async for chunk in chunks:
        yield chunk
    if failures:
        # That task's group is about to cancel this one, and to raise its exception.
        await anyio.sleep_forever()
