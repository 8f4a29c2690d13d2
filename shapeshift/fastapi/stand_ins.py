"""The types that FastAPI is shown in place of the program's own. They give pydantic our schemas, and no work."""

import json
import zlib
from collections.abc import Callable
from typing import Any

from pydantic_core import core_schema

from shapeshift._schema import Projection
from shapeshift.serializer import Serializer

_REFERENCE = "shapeshift-definition:"


def stand_in(declared: Any, serializer: Serializer, validate: Callable[[Any], Any]) -> type:
    """A class that pydantic validates with one function, and describes as `declared`."""
    contract = serializer.contract(declared)

    def describe(schema: Any, handler: Any) -> Any:
        projection = Projection(serializer, None, _REFERENCE + "{name}")
        return _register(projection.project(contract), projection.definitions, projection.homes, handler)

    class StandIn:
        @classmethod
        def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
            # As a method of the class, `describe` would have its reference replaced by a copy of the definition.
            metadata = {"pydantic_js_annotation_functions": [describe]}
            return core_schema.no_info_plain_validator_function(validate, metadata=metadata)

    return StandIn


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
