"""The route class. FastAPI classifies all as ever, and we replace only the steps between bytes and values."""

import copy
import dataclasses
import functools
from collections.abc import Callable, Coroutine
from typing import Any, ClassVar

from fastapi import Request, Response
from fastapi.datastructures import DefaultPlaceholder
from fastapi.exceptions import RequestValidationError, ResponseValidationError
from fastapi.routing import APIRoute

from shapeshift.fastapi import bodies, errors, internals, media, parameters, responses, signatures, streams
from shapeshift.fastapi.service import Service
from shapeshift.fastapi.untyped import Untyped
from shapeshift.mapping.survey import Found
from shapeshift.serializer import Serializer

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


class Route(APIRoute):
    """Reads bodies and writes responses as JSON or MessagePack. `route_class` makes one with other options."""

    _service: ClassVar[Service] = Service(None)
    _untyped: ClassVar[Untyped] = Untyped(_service)
    _max_body: ClassVar[int | None] = None

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        try:
            super().__init__(path, endpoint, **options)
            return
        except signatures.REFUSALS:
            service = self._service
        # Some type is one that pydantic cannot validate. If we cannot map it either, FastAPI says so again.
        model = options.get("response_model", DefaultPlaceholder(None))
        is_inferred = isinstance(model, DefaultPlaceholder)
        options["response_model"] = model if is_inferred else signatures.shown_model(service, model)
        options["dependencies"] = [
            signatures.shown_dependency(service, path, d) for d in options.get("dependencies") or ()
        ]
        options["responses"] = {
            status: answer | {"model": signatures.shown_model(service, answer["model"])}
            if "model" in answer
            else answer
            for status, answer in (options.get("responses") or {}).items()
        }
        super().__init__(path, signatures.shown_function(service, path, endpoint, is_inferred), **options)

    def get_route_handler(self) -> Handler:
        route = internals.effective(self)
        provider = route.dependency_overrides_provider
        usual = functools.cache(functools.partial(self._prepare, route, None))
        fields = [*parameters.fields_of(route.dependant), route.response_field, route.stream_item_field]
        # What a type holds is not known until all of its names are defined.
        if all(internals.adapter_of(field).pydantic_complete for field in fields if field is not None):
            usual()
        overridden: tuple[Any, Any] = (None, None)

        async def handle(request: Request) -> Response:
            nonlocal overridden
            handler, intake, hides_input = usual()
            if provider is not None and (overrides := provider.dependency_overrides):
                if overridden[0] != overrides:
                    overridden = dict(overrides), self._prepare(route, overrides)
                handler, intake, hides_input = overridden[1]
            # Of two headers with one name, Starlette takes the first.
            headers = dict(list(request.scope["headers"])[::-1])
            token = responses.wanted.set(media.preferred(headers.get(b"accept", b"")))
            if intake is not None:
                vars(request)["body"] = functools.partial(intake.receive, request, headers)
            try:
                response: Any = await handler(request)
            except RequestValidationError as error:
                error.body = error.body.as_shown() if type(error.body) is bodies.Body else error.body
                errors.make_presentable(error.errors(), hides_input)
                raise
            except ResponseValidationError as error:
                responses.locate(error, route, request)
                raise
            finally:
                responses.wanted.reset(token)
            if type(response) is responses.Negotiated:
                response.add_vary()
            return response  # type: ignore[no-any-return]

        return handle

    def _prepare(self, route: Any, overrides: Any) -> tuple[Handler, bodies.Intake | None, bool]:
        """FastAPI's handler with our parts in it, what takes the body for it, and whether that may hold a secret."""
        service, takes_documents = self._service, parameters.takes_documents(route)
        dependant = parameters.with_overrides(service, route.dependant, overrides) if overrides else route.dependant
        is_described_anew = parameters.adapt(service, dependant, takes_documents)
        fields = parameters.fields_of(dependant, "body_params")
        if is_described_anew and not overrides:
            route.body_field = internals.whole_body(route, fields)
        responses.adapt(service, route)

        intake = self._intake(route, fields) if takes_documents and fields else None
        endpoint, changes = responses.answering(self._untyped, route)
        changes |= {"dependant": dataclasses.replace(dependant, call=endpoint), "dependency_overrides_provider": None}
        # The intake sees to a body with no content type.
        changes |= {"strict_content_type": True} if intake else {}
        twin = copy.copy(self)
        vars(twin).update(vars(route) | changes)
        handler = super(Route, twin).get_route_handler()
        hides_input = any(Found.SECRET in parameters.found_in(service, field) for field in fields)
        return streams.aborting(handler) if streams.sends_events(route) else handler, intake, hides_input

    def _intake(self, route: Any, fields: list[Any]) -> bodies.Intake:
        readers = list(map(parameters.reader_of, fields))

        def begin(body: bodies.Body) -> None:
            for reader in readers:
                reader.begin(body)

        is_alone = len(readers) == 1 and not internals.embeds_bodies(route)
        first = readers[0].begin_alone if is_alone else begin
        is_strict = getattr(route.strict_content_type, "value", route.strict_content_type)
        return bodies.Intake(self._service, first, self._max_body, is_strict, any(reader.is_ours for reader in readers))


def route_class(serializer: Serializer | None = None, *, max_body: int | None = None) -> type[Route]:
    """A `Route` with the options of a serializer, in both formats.

    A body of more than `max_body` bytes gets 413. That is 16 MiB by default, unless FastAPI has a `max_body_size`.
    """
    if serializer is not None and not isinstance(serializer, Serializer):
        raise TypeError(f"route_class takes a serializer, such as JsonSerializer(naming='camel'), not {serializer!r}")
    if serializer is not None and serializer.whole_state:
        raise ValueError(
            "whole_state would send every attribute, and let a request set any; use a serializer without it"
        )
    if max_body is not None and (type(max_body) is not int or max_body < 0):
        raise ValueError(f"max_body must be a number of bytes, not {max_body!r}")
    service = Service(serializer)
    return type("Route", (Route,), {"_service": service, "_untyped": Untyped(service), "_max_body": max_body})
