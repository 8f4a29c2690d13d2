"""Which of an endpoint's parameters are bodies for us to read."""

import copy
import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any, get_args, get_origin

from fastapi import Body, params
from fastapi.security import SecurityScopes
from starlette.background import BackgroundTasks
from starlette.datastructures import UploadFile
from starlette.requests import HTTPConnection
from starlette.responses import Response

from shapeshift.fastapi import media
from shapeshift.fastapi.stand_ins import stand_in
from shapeshift.mapping.describing import written_as
from shapeshift.serializer import Serializer

_FASTAPIS_OWN = (HTTPConnection, Response, BackgroundTasks, SecurityScopes, UploadFile)
_MARKS = (params.Depends, params.Param, params.Body)


def _parts(annotation: Any) -> Iterator[Any]:
    yield get_origin(annotation) or annotation
    for part in get_args(annotation):
        yield from _parts(part)


def is_fastapis_own(annotation: Any) -> bool:
    """Whether a type is, or holds, a request, a response, an upload or the like."""
    return any(isinstance(part, type) and issubclass(part, _FASTAPIS_OWN) for part in _parts(annotation))


def _has_containers(contract: Any) -> bool:
    contract = written_as(contract)
    if contract.kind == "optional":
        return _has_containers(contract.inner)
    if contract.kind == "union":
        return any(_has_containers(case.contract) for case in contract.cases)
    return contract.kind in ("object", "sequence", "map", "array")


def as_body(
    parameter: inspect.Parameter, serializer: Serializer, read: Callable[[Any, list[str], Any], Any]
) -> inspect.Parameter | None:
    """A parameter that is not in the path, with a stand-in for its type if it is a body of ours. Otherwise None."""
    annotation: Any = Any if parameter.annotation is parameter.empty else parameter.annotation
    annotation = annotation.__value__ if _is_plain_alias(annotation) else annotation
    declared, *marks = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    mark = next((found for found in (parameter.default, *marks[::-1]) if isinstance(found, _MARKS)), None)
    if is_fastapis_own(declared) or not (mark is None or _is_document(mark, declared)):
        return None
    if own_marks := [found for found in marks if not isinstance(found, _MARKS)]:
        declared = Annotated[(declared, *own_marks)]
    if mark is None and not _is_structured(declared, serializer):
        return None
    names = [parameter.name] if mark is None else _names(mark, parameter.name)
    shown = stand_in(declared, serializer, lambda given: read(declared, names, given))
    if mark is not None and mark is parameter.default:
        # FastAPI writes the annotation into this, and another route may have the same one.
        return parameter.replace(annotation=shown, default=copy.copy(mark))
    return parameter.replace(annotation=Annotated[shown, mark or Body()])


def _is_plain_alias(annotation: Any) -> bool:
    """FastAPI looks for its marks behind one of these."""
    return type(annotation).__name__ == "TypeAliasType" and get_origin(annotation.__value__) is Annotated


def _is_document(mark: Any, declared: Any) -> bool:
    """`Body()` takes raw bytes and other media types too, and `Form` is a kind of it."""
    if not isinstance(mark, params.Body) or isinstance(mark, params.Form):
        return False
    return media.format_of(mark.media_type) is not None and (bool(mark.embed) or declared not in (bytes, bytes | None))


def _is_structured(declared: Any, serializer: Serializer) -> bool:
    """With no mark, a scalar is in the query. A type that we cannot map is an error, unless it may be one."""
    try:
        return _has_containers(serializer.contract(declared)) and complex not in _parts(declared)
    except TypeError:
        if any(hasattr(part, "__dataclass_fields__") or hasattr(part, "model_fields") for part in _parts(declared)):
            raise
        return False


def _names(mark: Any, name: str) -> list[str]:
    alias = mark.validation_alias or mark.alias or name
    return [choice for choice in getattr(alias, "choices", [alias]) if isinstance(choice, str)]
