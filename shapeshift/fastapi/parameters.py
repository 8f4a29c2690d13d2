"""Gives our readers to the parameters that FastAPI has found, in an endpoint and in all of its dependencies."""

import copy
import dataclasses
import functools
import inspect
import types
import typing
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import pydantic
from fastapi import params
from fastapi.dependencies.models import Dependant
from fastapi.dependencies.utils import get_dependant, get_typed_signature

from shapeshift.fastapi import internals, media, openapi, signatures
from shapeshift.fastapi.internals import ModelField
from shapeshift.fastapi.proxies import Override
from shapeshift.fastapi.readers import Reader, StockReader
from shapeshift.fastapi.service import Declaration, Service
from shapeshift.mapping import survey
from shapeshift.mapping.classes import member_settings
from shapeshift.mapping.describing import written_as
from shapeshift.mapping.shapes import is_alias
from shapeshift.mapping.survey import Found
from shapeshift.mapping.views.filters import View
from shapeshift.marks import ViewMark

_PLACES = ("path_params", "query_params", "header_params", "cookie_params", "body_params")


def dependants_of(dependant: Dependant) -> Iterator[Dependant]:
    """One, and all that it depends on, in FastAPI's order."""
    yield dependant
    for inner in dependant.dependencies:
        yield from dependants_of(inner)


def fields_of(dependant: Dependant, *places: str) -> list[ModelField]:
    """All of their parameters, or those in some places."""
    return [
        field for found in dependants_of(dependant) for place in places or _PLACES for field in getattr(found, place)
    ]


def with_overrides(service: Service, dependant: Dependant, overrides: Mapping[Any, Any]) -> Dependant:
    """A copy with the application's overrides in place. FastAPI would analyse those anew, without our readers."""
    dependencies = []
    for inner in dependant.dependencies:
        if inner.scope != "lifespan" and inner.call in overrides:
            path = inner.path or ""
            call = Override(inner.call, signatures.shown_function(service, path, overrides[inner.call]))
            scopes = internals.oauth_scopes_of(dependant=inner)
            found = get_dependant(path=path, call=call, name=inner.name, parent_oauth_scopes=scopes, scope=inner.scope)
            inner = dataclasses.replace(found, use_cache=inner.use_cache, concurrency=inner.concurrency)
        dependencies.append(with_overrides(service, inner, overrides))
    return dataclasses.replace(dependant, dependencies=dependencies)


def adapt(service: Service, dependant: Dependant, takes_documents: bool) -> bool:
    """Replaces fields in place, and says whether the body's schema has changed. It may be a form, or be raw."""
    before = [field.field_info for field in fields_of(dependant, "body_params")]
    for found in dependants_of(dependant):
        for inner in found.dependencies:
            _apply_view(service, found, inner)
        for place in _PLACES:
            is_document = takes_documents and place == "body_params"
            fields = [_adapted(service, found, field, is_document) for field in getattr(found, place)]
            getattr(found, place)[:] = [field for field in fields if field is not None]
    return [id(field.field_info) for field in fields_of(dependant, "body_params")] != list(map(id, before))


def _apply_view(service: Service, owner: Dependant, dependency: Dependant) -> None:
    """A class that is a dependency has its members for parameters, so a view of it leaves some of those out."""
    cls = inspect.unwrap(dependency.call)  # type: ignore[arg-type]
    marks = _marks_of(service, owner.call, dependency.name) if dependency.name and isinstance(cls, type) else []
    view = View().with_marks(marks)
    if not view:
        return
    parameters = get_typed_signature(cls).parameters
    strangers = {name for mark in marks if isinstance(mark, ViewMark) for name in mark.names} - parameters.keys()
    hidden = [name for name in parameters if view.of_member(name) is None]
    if strangers or not all(_has_default(parameters[name]) for name in hidden):
        raise TypeError(
            f"the parameter {dependency.name} of {_name_of(owner.call)}: a view of a dependency can name only "
            f"the parameters of {cls.__name__}, and leave out only those with an ordinary default"
        )
    dependency.dependencies[:] = [inner for inner in dependency.dependencies if inner.name not in hidden]
    for place in _PLACES:
        getattr(dependency, place)[:] = [field for field in getattr(dependency, place) if field.name not in hidden]


def _has_default(parameter: inspect.Parameter) -> bool:
    is_fastapis = isinstance(parameter.default, (pydantic.fields.FieldInfo, params.Depends))
    return parameter.default is not parameter.empty and not is_fastapis


def _name_of(call: Any) -> str:
    return str(getattr(call, "__name__", type(call).__name__))


def found_in(service: Service, field: ModelField) -> Found:
    """What a parameter's type holds."""
    reader = reader_of(field)
    return service.survey(annotation_of(field)) if reader is None else reader.declaration.found


def reader_of(field: ModelField) -> Any:
    """Ours, or None for a field that is still FastAPI's."""
    return vars(field).get("validate")


def takes_documents(route: Any) -> bool:
    """Whether a route's body is for JSON to hold. A `Body()` may also take bytes, or another media type."""
    info = route.body_field and route.body_field.field_info
    if not info or isinstance(info, params.Form):
        return False
    is_raw = any(
        field.field_info.annotation in (bytes, bytes | None) for field in fields_of(route.dependant, "body_params")
    )
    is_plain = media.format_of(info.media_type) is not None and (internals.embeds_bodies(route) or not is_raw)
    return is_plain or signatures.is_stand_in(info.annotation)


def annotation_of(field: ModelField, added: typing.Sequence[Any] = ()) -> Any:
    """A field's type, with all that has been said of it."""
    info = field.field_info
    marks = [*info.metadata, *(mark for mark in added if not any(mark is known for known in info.metadata))]
    marks += [] if info.discriminator is None else [pydantic.Field(discriminator=info.discriminator)]
    declared = info.annotation.declared if signatures.is_stand_in(info.annotation) else info.annotation  # type: ignore[union-attr]
    return Annotated[(declared, *marks)] if marks else declared


def _marks_of(service: Service, call: Any, name: str) -> list[Any]:
    """FastAPI drops what is in `Annotated` if its own mark is the default. A class may have settings from outside."""
    annotation = get_typed_signature(call).parameters[name].annotation
    annotation = annotation.__value__ if is_alias(annotation) else annotation
    marks = (
        list(filter(survey.is_our_mark, annotation.__metadata__)) if typing.get_origin(annotation) is Annotated else []
    )
    cls = inspect.unwrap(call)
    given = member_settings.given_settings(service.serializer("json"), cls) if isinstance(cls, type) else {}
    return [*marks, given[name]] if name in given else marks


def _adapted(service: Service, owner: Dependant, field: ModelField, is_document: bool) -> ModelField | None:
    if reader_of(field) is not None:
        return field
    annotation = annotation_of(field, _marks_of(service, owner.call, field.name))
    try:
        declaration = Declaration(service, annotation, field, signatures.is_stand_in(field.field_info.annotation))
        return _replacement(declaration, owner, is_document)
    except TypeError as error:
        raise TypeError(f"the parameter {field.name} of {_name_of(owner.call)}: {error}") from None


def _replacement(declaration: Declaration, owner: Dependant, is_document: bool) -> ModelField | None:
    service, field, found = declaration.service, declaration.field, declaration.found
    if is_document and not (declaration.is_marked or declaration.is_ours):
        return _with_reader(copy.copy(field), StockReader(declaration))
    has_named_enum = Found.ENUM in found and service.serializer("json").enums == "name"
    if not (is_document or Found.MARKS in found or has_named_enum or (service.has_options and Found.MODEL in found)):
        return field
    settings = service.mapper.inspect(
        lambda work: member_settings.outside_a_class(work.mapper, work.mapper.scope.shape(declaration.annotation))[1]
    )
    if settings.flatten or (settings.name is not None and isinstance(field.field_info, params.Path)):
        raise TypeError("FastAPI finds it by its own name, so it can be neither flattened nor renamed in a path")
    if settings.ignore or settings.computed:
        if not _has_default(get_typed_signature(owner.call).parameters[field.name]):  # type: ignore[arg-type]
            raise TypeError("it is not read from a request, so it needs an ordinary default")
        return None
    if is_document:
        reader = Reader(declaration, declaration.is_ours)
        info = openapi.redescribed(field.field_info, _described(reader, reader.contract))
    else:
        # Every request has headers and cookies that are meant for others.
        is_open = isinstance(field.field_info, (params.Header, params.Cookie))
        reader = Reader(declaration, False, coerce=True, **{"unknown": "skip"} if is_open else {})
        info = _for_text(reader, field.field_info)
    if settings.name is not None or settings.aliases:
        _rename(info, settings.name or info.validation_alias or field.alias, settings.aliases)
    return _with_reader(ModelField(info, field.name, field.mode), reader)


def _with_reader(field: ModelField, reader: Any) -> ModelField:
    vars(field)["validate"] = reader
    return field


def _described(reader: Reader, contract: Any) -> openapi.Described:
    return openapi.Described(reader.declaration.service, reader.serializer("json"), contract)


def _rename(info: Any, name: Any, aliases: typing.Sequence[str]) -> None:
    names = [*getattr(name, "choices", [name]), *aliases]
    info.alias, info.alias_priority = names[0], 2
    info.validation_alias = pydantic.AliasChoices(*names) if names[1:] else names[0]


def _for_text(reader: Reader, info: Any) -> Any:
    """FastAPI takes the names of a query's or a form's members from its model, so it is shown one that has ours."""
    is_union = typing.get_origin(info.annotation) in (typing.Union, types.UnionType)
    cases = (
        [case for case in typing.get_args(info.annotation) if case is not type(None)] if is_union else [info.annotation]
    )
    models = [case for case in (getattr(case, "__origin__", case) for case in cases) if _is_model(case)]
    if not models or any(type(mark) is pydantic.Json for mark in info.metadata):
        is_file = isinstance(info, params.File)
        return info if is_file else openapi.redescribed(info, _described(reader, reader.contract), info.annotation)
    contract = written_as(getattr(reader.contract, "inner", reader.contract))
    if len(cases) > 1 or contract.kind != "object":
        raise TypeError(
            "our marks and options hold in a query or a form only for one model that is read by its members"
        )
    info = copy.copy(info)
    model = _as_read(reader.declaration.service, models[0], contract, reader.serializer("json"))
    info.annotation, info.metadata = model | None if is_union else model, []
    return info


def _is_model(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, pydantic.BaseModel)


# FastAPI asks whether two forms are the same by the identity of their models.
@functools.lru_cache(maxsize=256)
def _as_read(service: Service, model: Any, contract: Any, serializer: Any) -> Any:
    fields: dict[str, Any] = {}
    for index, member in enumerate(member for member in contract.members if not member.computed):
        own = model.model_fields.get(member.attribute)
        described = openapi.Described(service, serializer, member.contract)
        if own is None:
            is_many = getattr(member.contract, "inner", member.contract).kind == "sequence"
            info = pydantic.Field(... if member.required else None)
            info = openapi.redescribed(info, described, list[Any] if is_many else Any)
        elif (
            Found.MARKS in service.survey(Annotated[(own.annotation, *own.metadata, None)])
            or serializer.enums == "name"
        ):
            info = openapi.redescribed(own, described, own.annotation)
        else:
            info = copy.copy(own)
        if member.name != member.attribute or member.aliases:
            _rename(info, member.name, member.aliases)
        fields[member.attribute if own else f"flattened_{index}"] = info
    shown = pydantic.create_model(
        model.__name__,
        __config__={"extra": model.model_config.get("extra"), "arbitrary_types_allowed": True},
        __doc__=model.__doc__,
        __module__=model.__module__,
    )
    shown.__pydantic_fields__.update(fields)
    shown.model_rebuild(force=True)
    return shown
