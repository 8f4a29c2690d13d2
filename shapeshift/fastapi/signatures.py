"""Lets FastAPI analyse a function whose parameters or result are of classes that only we can map."""

import dataclasses
import inspect
import typing
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import params
from fastapi.dependencies.utils import (
    analyze_param,
    get_stream_item_type,
    get_typed_return_annotation,
    get_typed_signature,
)
from fastapi.exceptions import FastAPIError
from fastapi.utils import create_model_field, get_path_param_names
from pydantic import PydanticUserError
from pydantic_core import core_schema

from shapeshift.fastapi import internals
from shapeshift.fastapi.proxies import Proxy
from shapeshift.fastapi.service import Service
from shapeshift.mapping import survey
from shapeshift.mapping.describing import reachable_contracts
from shapeshift.mapping.shapes import is_alias
from shapeshift.mapping.survey import Found

# What FastAPI raises for a type that pydantic cannot validate.
REFUSALS = (FastAPIError, PydanticUserError)
_FASTAPIS_MARKS = (params.Param, params.Body, params.Depends)


class StandIn:
    """The base of what FastAPI is shown in place of a type."""

    declared: Any

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        return core_schema.any_schema()


def is_stand_in(annotation: Any) -> bool:
    """Whether a type is one."""
    return isinstance(annotation, type) and issubclass(annotation, StandIn)


def _stand_in(service: Service, declared: Any) -> type | None:
    """None for a type that we have no more to do with than pydantic has."""
    if not service.survey(declared) & Found.MARKS:
        try:
            contract = service.serializer("json").contract(declared)
        except TypeError:
            return None
        if all(part.kind in ("primitive", "optional", "union", "enum") for part in reachable_contracts(contract)):
            return None
    return type("StandIn", (StandIn,), {"declared": declared})


def shown_model(service: Service, declared: Any) -> Any:
    """For the type of a response."""
    try:
        create_model_field("response", declared, mode="serialization")
    except REFUSALS:
        return _stand_in(service, declared) or declared
    return declared


def shown_dependency(service: Service, path: str, depends: Any) -> Any:
    """For what is in a list of `dependencies`."""
    if not isinstance(depends, params.Depends) or depends.dependency is None:
        return depends
    call = shown_function(service, path, depends.dependency)
    return depends if call is depends.dependency else dataclasses.replace(depends, dependency=call)


def shown_function(service: Service, path: str, function: Callable[..., Any], answers: bool = False) -> Any:
    """A function itself, or a proxy with another signature. Its result counts only if it `answers` the request."""
    given = list(get_typed_signature(function).parameters.values())
    shown = [_shown_parameter(service, path, parameter) for parameter in given]
    result = shown_result = get_typed_return_annotation(function) if answers else None
    if result is not None:
        stream, *marks = typing.get_args(result) if typing.get_origin(result) is Annotated else (result,)
        item = get_stream_item_type(stream) if internals.is_generator(function) else None
        model = shown_model(service, result if item is None else item)
        if is_stand_in(model):
            shown_result = model if item is None else Annotated[(typing.Iterator[model], *marks, None)]  # type: ignore[valid-type]
    if shown_result is result and all(one is other for one, other in zip(shown, given, strict=True)):
        return function
    proxy = Proxy(function)
    named = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in shown]
    vars(proxy).update(__signature__=inspect.Signature(named, return_annotation=shown_result), __doc__=function.__doc__)
    return proxy


def _shown_parameter(service: Service, path: str, parameter: inspect.Parameter) -> inspect.Parameter:
    annotation = parameter.annotation
    try:
        details = analyze_param(
            param_name=parameter.name,
            annotation=annotation,
            value=parameter.default,
            path_param_names=get_path_param_names(path),
        )
    except REFUSALS:
        annotation = annotation.__value__ if is_alias(annotation) else annotation
        inner, *marks = typing.get_args(annotation) if typing.get_origin(annotation) is Annotated else (annotation,)
        others = [mark for mark in marks if not isinstance(mark, _FASTAPIS_MARKS)]
        theirs = [mark for mark in marks if isinstance(mark, _FASTAPIS_MARKS)]
        is_body = all(
            type(mark) is params.Body for mark in (*theirs, parameter.default) if isinstance(mark, _FASTAPIS_MARKS)
        )
        stand_in = _stand_in(service, Annotated[(inner, *others)] if others else inner)
        if stand_in is None or not is_body or parameter.name in get_path_param_names(path):
            raise
        is_marked = theirs or isinstance(parameter.default, params.Body)
        return parameter.replace(annotation=Annotated[(stand_in, *(theirs if is_marked else [params.Body()]), None)])
    depends = shown_dependency(service, path, details.depends)
    if depends is details.depends:
        return parameter
    ours = filter(survey.is_our_mark, getattr(annotation, "__metadata__", ()))
    return parameter.replace(annotation=Annotated[(details.type_annotation, *ours, None)], default=depends)
