"""Our schemas in FastAPI's OpenAPI document. pydantic describes each class that it would describe rightly."""

import copy
import datetime as dt
import enum
import functools
import json
import operator
import typing
import uuid
import zlib
from collections.abc import Callable
from typing import Any

import pydantic
from pydantic_core import core_schema

from shapeshift import contracts
from shapeshift._schema import Projection, Schema
from shapeshift.fastapi.internals import ModelField
from shapeshift.fastapi.service import Service
from shapeshift.mapping import introspection
from shapeshift.mapping.describing import reachable_contracts
from shapeshift.unset import UNSET, Unset

_REFERENCE = "shapeshift-definition:"
# We write these as pydantic does.
_ALIKE = (type(None), bool, int, float, str, dt.date, dt.time, dt.datetime, uuid.UUID)


class Described:
    """A mark that gives pydantic the schema of one of a serializer's contracts."""

    def __init__(self, service: Service, serializer: Any, contract: Any) -> None:
        self.service, self.serializer, self.contract = service, serializer, contract

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        # As `__get_pydantic_json_schema__`, it would have its reference replaced by a copy of the definition.
        return core_schema.any_schema(metadata={"pydantic_js_annotation_functions": [self._describe]})

    def _describe(self, schema: Any, handler: Any) -> Any:
        projection = _Sharing(self.service, self.serializer, handler)
        return _register(projection.project(self.contract), projection.definitions, projection.homes, handler)


def redescribed(info: Any, described: Described, annotation: Any = Any) -> Any:
    """A `FieldInfo` with our schema in place of its type's."""
    info = copy.copy(info)
    if Unset in typing.get_args(annotation):
        # FastAPI would describe every enum that it finds here.
        annotation = functools.reduce(operator.or_, [case for case in typing.get_args(annotation) if case is not Unset])
    info.annotation, info.metadata, info.discriminator = annotation, [described], None
    if info.default is UNSET:
        info.default, info.default_factory = pydantic.fields.FieldInfo().default, lambda: UNSET
    return info


def response_field(field: ModelField, described: Described) -> ModelField:
    """The same for a whole field."""
    return ModelField(redescribed(field.field_info, described), field.name, field.mode)


def _is_alike(contract: Any) -> bool:
    if contract.kind == "object":
        return not contract.positional and all(
            m.written and not m.computed and m.name == m.attribute for m in contract.members
        )
    if contract.kind == "union":
        return all(case.tagged == "never" for case in contract.cases)
    if contract.kind in ("primitive", "map", "enum"):
        return contract.type in _ALIKE if contract.kind == "primitive" else getattr(contract, "keys", "") != "pairs"
    return contract.kind in ("sequence", "optional", "dynamic")


class _Sharing(Projection):
    """Leaves to pydantic what it may be describing elsewhere too, so that no class is there twice."""

    def __init__(self, service: Service, serializer: Any, handler: Any) -> None:
        super().__init__(serializer, None, _REFERENCE + "{name}")
        self.service, self.handler = service, handler

    def _pydantics(self, declared: Any) -> Schema | None:
        try:
            adapter = pydantic.TypeAdapter(declared)
        except pydantic.PydanticUserError:
            return None
        # pydantic gives a reference only for what is within something else.
        within = core_schema.list_schema(adapter.core_schema)
        return self.handler(within)["items"] if adapter.pydantic_complete else None

    def _enum(self, contract: contracts.EnumContract) -> Schema:
        is_alike = isinstance(contract.type, enum.EnumType) and self.serializer.enums == "value" and not contract.flags
        return (is_alike and self._pydantics(contract.type)) or super()._enum(contract)

    def _object(
        self, contract: contracts.ObjectContract, tag_member: str | None = None, tag: Schema | None = None
    ) -> Schema:
        is_plain = not (tag or tag_member or self.service.is_marked(contract.type))
        parts = list(reachable_contracts(contract)) if is_plain else []
        is_whole = not any(getattr(part, "left_out", None) for part in parts)
        is_alike = (
            is_plain and is_whole and (introspection.is_judged_class(contract.type) or all(map(_is_alike, parts)))
        )
        return (is_alike and self._pydantics(contract.type)) or super()._object(contract, tag_member, tag)


def _register(root: Any, definitions: dict[str, Any], homes: dict[str, str], handler: Any) -> Any:
    """Has pydantic take our definitions for its own, so that it names them and puts them among the components."""
    # Equal definitions are one to pydantic, and different ones of the same name stay apart.
    keys = {name: f"{homes.get(name, 'shapeshift')}.{name}:{_digest(name, definitions)}" for name in definitions}

    def refer(name: str) -> Any:
        return handler(core_schema.definition_reference_schema(keys[name]))["$ref"]

    def define(name: str) -> Any:
        describe = [lambda *_: _with_references(definitions[name], refer)]
        return core_schema.any_schema(ref=keys[name], metadata={"pydantic_js_functions": describe})

    handler(core_schema.definitions_schema(core_schema.any_schema(), list(map(define, definitions))))
    return _with_references(root, refer)


def _with_references(schema: Any, refer: Callable[[str], Any]) -> Any:
    if isinstance(schema, dict):
        return {key: _with_references(value, refer) for key, value in schema.items()}
    if isinstance(schema, list):
        return [_with_references(value, refer) for value in schema]
    is_reference = isinstance(schema, str) and schema.startswith(_REFERENCE)
    return refer(schema.removeprefix(_REFERENCE)) if is_reference else schema


def _digest(name: str, definitions: dict[str, Any]) -> int:
    """Of a definition and of all that it leads to."""
    reached = [name]
    for found in reached:
        named: list[str] = []
        _with_references(definitions[found], named.append)
        reached += [other for other in dict.fromkeys(named) if other not in reached]
    return zlib.crc32(json.dumps([definitions[found] for found in reached], default=repr).encode())
