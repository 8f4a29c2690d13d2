"""Every private name of FastAPI's and Starlette's that we use. If one has gone, importing fails."""

from typing import Any

import fastapi
from pydantic.fields import FieldInfo

# Where a request keeps what `json()` gave, and its headers.
PARSED, _HEADERS = "_json", "_headers"

try:
    from fastapi._compat import ModelField as ModelField
    from fastapi.dependencies.models import (
        _get_oauth_scopes,
        _is_async_gen_callable,
        _is_coroutine_callable,
        _is_gen_callable,
    )
    from fastapi.dependencies.utils import _get_body_field
    from fastapi.routing import _effective_route_context_var

    _request: Any = fastapi.Request
    _found = [*vars(ModelField(FieldInfo(annotation=int), "probe")), *vars(fastapi.routing.APIRoute("/", lambda: None))]
    _found += [*_request.json.__code__.co_names, *_request.headers.fget.__code__.co_names]
    if _lost := {"_type_adapter", "_embed_body_fields", PARSED, _HEADERS}.difference(_found):
        raise AttributeError(f"it has no {min(_lost)}")
except (ImportError, AttributeError, TypeError) as error:
    raise ImportError(f"shapeshift.fastapi does not work with FastAPI {fastapi.__version__}: {error}") from error

oauth_scopes_of, is_coroutine = _get_oauth_scopes, _is_coroutine_callable


def is_generator(function: Any) -> bool:
    """Whether FastAPI streams what an endpoint gives."""
    return _is_gen_callable(function) or _is_async_gen_callable(function)


def effective(route: Any) -> Any:
    """What has a route's settings, with those of the routers and the application that include it."""
    context = _effective_route_context_var.get()
    return context if context is not None and context.original_route is route else route


def adapter_of(field: ModelField) -> Any:
    """The `TypeAdapter` that a field validates with."""
    return field._type_adapter


def embeds_bodies(route: Any) -> bool:
    """Whether each body parameter is a member of the document."""
    return bool(route._embed_body_fields)


def whole_body(route: Any, fields: list[ModelField]) -> ModelField | None:
    """The one field that describes all of a route's body parameters."""
    return _get_body_field(body_params=fields, name=route.unique_id, embed_body_fields=embeds_bodies(route))


class _NoHeaders:
    __slots__ = ("own", "real")

    def __init__(self, own: dict[str, Any]) -> None:
        self.own, self.real = own, own.get(_HEADERS)

    def get(self, name: str) -> None:
        if self.real is None:
            del self.own[_HEADERS]
        else:
            self.own[_HEADERS] = self.real


def hide_content_type(request: fastapi.Request) -> None:
    """For the one look that FastAPI takes next. Finding none, it passes on the body as it was given."""
    own = vars(request)
    own[_HEADERS] = _NoHeaders(own)
