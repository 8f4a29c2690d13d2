"""Contracts as JSON Schema 2020-12."""

from __future__ import annotations

import json
import math
import re
from numbers import Number
from typing import Any

from shapeshift import contracts
from shapeshift._core.settings import Limits
from shapeshift._core.wire import reserved
from shapeshift.format import Format
from shapeshift.mapping.describing import written_as
from shapeshift.modes import References

Schema = dict[str, Any]

_TYPES = {"null": "null", "boolean": "boolean", "integer": "integer", "float": "number", "string": "string"}
_STANDARD_FORMATS = ("date", "uuid", "ipv4")
# These go beyond the formats of the same names: with no offset or one in seconds, a sign, a fraction or a scope.
_CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?)?"
_PATTERNS = {
    "date-time": f"^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}T{_CLOCK}$",
    "time": f"^{_CLOCK}$",
    "duration": r"^-?P([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\.[0-9]+)?S)?)?$",
    "ipv6": "^[0-9a-f:.]+(%.+)?$",
}
_BOUNDS = {"gt": "exclusiveMinimum", "ge": "minimum", "lt": "exclusiveMaximum", "le": "maximum"}
_ID = {"type": "string", "pattern": "^[0-9]+$"}


def project(contract: contracts.Contract, serializer: Format, limits: Limits | None) -> Schema:
    """The schema of a contract, with a definition for each class and each recursive alias."""
    projection = _Projection(serializer, limits)
    root = projection.slot(contract)
    projection.finish()
    definitions = {"$defs": projection.definitions} if projection.definitions else {}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, **definitions}


def _exactly(members: Schema) -> Schema:
    return {"type": "object", "properties": members, "required": list(members), "additionalProperties": False}


def _vector_of(items: list[Schema]) -> Schema:
    return {
        "type": "array",
        **({"prefixItems": items} if items else {}),
        "minItems": len(items),
        "maxItems": len(items),
    }


def _any_of(options: list[Schema]) -> Schema:
    flat = [part for option in options for part in (option["anyOf"] if option.keys() == {"anyOf"} else [option])]
    return flat[0] if len(flat) == 1 else {"anyOf": flat} if flat else {"not": {}}


def _both(schema: Schema, more: Schema) -> Schema:
    if schema.keys().isdisjoint(more):
        return schema | more
    return schema | {"allOf": [*schema.get("allOf", ()), more]}


def _keywords(constraint: Any, contract: Any) -> Schema:
    """What JSON Schema can say of a constraint. A surrogate's is about the value, and not about what is written."""
    given = {key: value for key, value in constraint._settings.items() if value is not None}
    primitive = getattr(contract, "primitive", None)
    is_text = primitive == "string" and contract.format in (None, "char") and contract.type is str
    is_open = contract.kind in ("union", "optional", "enum")
    schema: Schema = {}
    for key, keyword in (*_BOUNDS.items(), ("multiple_of", "multipleOf")):
        if (
            key in given
            and isinstance(given[key], Number)
            and (is_open or primitive in ("integer", "float", "decimal"))
        ):
            if math.isfinite(given[key]):
                schema[keyword] = int(given[key]) if given[key] == int(given[key]) else float(given[key])
        elif key in given and hasattr(given[key], "isoformat") and primitive == "string":
            schema[f"x-{keyword}"] = given[key].isoformat()
    for key, side in (("min_length", "min"), ("max_length", "max")):
        if key in given and primitive == "binary":
            schema[f"{side}Length"] = (given[key] + 2) // 3 * 4
        elif key in given and contract.kind == "map":
            schema |= {} if contract.keys == "pairs" else {f"{side}Properties": given[key]}
            schema |= {f"{side}Items": given[key]} if contract.keys in ("pairs", "dynamic") else {}
        elif key in given and (is_text or contract.kind == "sequence"):
            schema[f"{side}{'Length' if is_text else 'Items'}"] = given[key]
    if "pattern" in given and is_text and not constraint.compiled_pattern().flags & ~re.UNICODE:
        schema["pattern"] = constraint.compiled_pattern().pattern
    return schema


class _Projection:
    def __init__(self, serializer: Format, limits: Limits | None) -> None:
        self.serializer = serializer
        self.limits = limits
        # Ids are members only in text. A binary format has tokens for them that no schema can describe.
        self.has_ids = serializer.references is not References.OFF and serializer.is_text
        self.definitions: dict[str, Schema] = {}
        self.names: dict[Any, str] = {}
        self.open: set[int] = set()
        self.waiting: list[tuple[str, contracts.ObjectContract, str | None]] = []

    def finish(self) -> None:
        for name, contract, tag_member in self.waiting:
            self.definitions[name] = self._members(contract, tag_member)

    def slot(self, contract: Any) -> Schema:
        """The schema of a place where a value is declared."""
        schema = self._content(contract)
        if not self.has_ids or contract.kind in ("optional", "dynamic", "undocumented"):
            return schema
        if contract.kind in ("primitive", "enum") and contract.type is not bytearray:
            return schema
        return _any_of([schema, _exactly({"$ref": _ID}), _exactly({"$id": _ID, "$values": schema})])

    def _content(self, contract: Any) -> Schema:
        # An alias's stand-in shares the attributes of the contract that it stands for.
        identity = id(vars(contract))
        if identity in self.open or identity in self.names:
            label = "Recursive" if contract.kind in ("union", "optional") else getattr(contract.type, "__name__", None)
            return self._reference(identity, re.sub(r"\w+\.", "", str(label or "Recursive")))
        self.open.add(identity)
        schema: Schema = getattr(self, f"_{contract.kind}")(contract)
        for constraint in contract.constraints:
            schema = _both(schema, _keywords(constraint, contract))
        schema = {**schema, **contract.notes}
        self.open.remove(identity)
        if identity not in self.names:
            return schema
        self.definitions[self.names[identity]] = schema
        return self._reference(identity, "")

    def _reference(self, key: Any, label: str) -> Schema:
        if key not in self.names:
            name = stem = re.sub(r"[^A-Za-z0-9_]+", "_", label).strip("_") or "Type"
            count = 1
            while name in self.definitions:
                count += 1
                name = f"{stem}{count}"
            self.names[key] = name
            self.definitions[name] = {}
        return {"$ref": f"#/$defs/{self.names[key]}"}

    def _limit(self, keyword: str, option: str) -> Schema:
        return {} if self.limits is None else {keyword: getattr(self.limits, option)}

    def _primitive(self, contract: contracts.PrimitiveContract) -> Schema:
        schema: Schema = {"type": _TYPES.get(contract.primitive, "string")}
        if contract.primitive == "decimal":
            schema["type"] = ["number", "string"]
            schema["pattern"] = r"^[+-]?(s?NaN[0-9]*|Infinity|[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?)$"
        elif contract.primitive == "binary":
            schema["contentEncoding"] = "base64"
            schema |= {"maxLength": (self.limits.max_binary_length + 2) // 3 * 4} if self.limits else {}
            schema |= {} if self.serializer.is_text else {f"x-{self.serializer.format_name}-type": "binary"}
        elif contract.format == "char":
            schema |= {"minLength": 1, "maxLength": 1}
        elif contract.primitive == "string":
            schema |= self._limit("maxLength", "max_string_length")
        if contract.format in _STANDARD_FORMATS:
            schema["format"] = contract.format
        elif contract.format in _PATTERNS:
            schema |= {"pattern": _PATTERNS[contract.format], "x-format": contract.format}
        elif contract.format == "float32" and not self.serializer.is_text:
            schema[f"x-{self.serializer.format_name}-type"] = contract.format
        if contract.minimum is not None:
            schema |= {"minimum": contract.minimum, "maximum": contract.maximum}
        return schema | {f"x-{name}": value for name, value in contract.native.items()}

    def _enum(self, contract: contracts.EnumContract) -> Schema:
        schema: Schema = {"enum": list(contract.values)}
        if contract.flags:
            schema = {"type": "array", "items": schema} if contract.values == contract.names else {"type": "integer"}
        if not contract.names:
            return schema
        reference = self._reference(contract.type, contract.type.__name__)
        description = {"description": contract.description} if contract.description else {}
        self.definitions[self.names[contract.type]] = {"title": contract.type.__name__, **description, **schema}
        return reference

    def _optional(self, contract: contracts.OptionalContract) -> Schema:
        return _any_of([self.slot(contract.inner), {"type": "null"}])

    def _surrogate(self, contract: contracts.SurrogateContract) -> Schema:
        return self._content(contract.surrogate)

    def _dynamic(self, contract: contracts.DynamicContract) -> Schema:
        return {}

    def _undocumented(self, contract: contracts.UndocumentedContract) -> Schema:
        return {"$comment": "Written by a converter that does not describe itself."}

    def _sequence(self, contract: contracts.SequenceContract) -> Schema:
        if contract.element is None:
            return _vector_of([self.slot(item) for item in contract.items])
        schema = {"type": "array", "items": self.slot(contract.element)}
        # Elements that differ can still be written alike, unless they are plain scalars.
        element = contract.element
        distinct = contract.unique and isinstance(element, contracts.PrimitiveContract) and element.type in (int, str)
        return schema | ({"uniqueItems": True} if distinct else {}) | self._limit("maxItems", "max_collection_length")

    def _map(self, contract: contracts.MapContract) -> Schema:
        value = self.slot(contract.value)
        pairs = (
            {"type": "array", "items": _vector_of([self.slot(contract.key), value])}
            if contract.keys in ("pairs", "dynamic")
            else {}
        )
        if contract.keys == "pairs":
            return pairs | self._limit("maxItems", "max_collection_length")
        schema: Schema = {"type": "object", "additionalProperties": value}
        schema |= {"properties": {"$id": _ID}} if self.has_ids else self._key_names(contract)
        schema |= self._limit("maxProperties", "max_collection_length")
        return _any_of([schema, pairs]) if pairs else schema

    def _key_names(self, contract: contracts.MapContract) -> Schema:
        key = written_as(contract.key)
        if contract.keys == "native":
            return {f"x-{self.serializer.format_name}-keys": self._content(contract.key)}
        if key.kind == "primitive" and key.primitive == "integer":
            return {"propertyNames": {"pattern": "^(0|-?[1-9][0-9]*)$"}}
        if key.kind == "enum" and not key.flags:
            names = [value if isinstance(value, str) else json.dumps(value) for value in key.values]
            return {"propertyNames": {"enum": list(dict.fromkeys([*names, *map(reserved.escape, names)]))}}
        if key.kind == "primitive" and key.format in _STANDARD_FORMATS:
            return {"propertyNames": {"format": key.format}}
        if key.kind == "primitive" and key.type is str and key.constraints:
            return {"propertyNames": self._content(key)}
        return {}

    def _array(self, contract: contracts.ArrayContract) -> Schema:
        if contract.nested:
            return {"type": ["array", "number", "boolean"]}
        data: Schema = {"type": ["array", "string"], "items": {"type": ["number", "boolean", "string"]}}
        if contract.binary:
            data = self._primitive(contracts.PrimitiveContract(bytes, "binary"))
        shape = {"type": "array", "items": {"type": "integer", "minimum": 0}}
        schema = _exactly({"dtype": {"type": ["string", "array"]}, "shape": shape, "data": data})
        schema["properties"] |= {"$id": _ID} if self.has_ids else {}
        return schema | ({"description": f"An array of {contract.dtype}."} if contract.dtype else {})

    def _union(self, contract: contracts.UnionContract) -> Schema:
        options = []
        for case in contract.cases:
            if case.tagged != "always":
                options.append(self._content(case.contract))
            if case.tagged != "never":
                options.append(self._tagged(contract.tag_member, case))
        return _any_of(options)

    def _tagged(self, member: str | None, case: contracts.CaseContract) -> Schema:
        tag = {"const": case.tag}
        if member is None:
            return _vector_of([tag, self._content(case.contract)])
        inner = case.contract
        if isinstance(inner, contracts.UnionContract) and member == reserved.TYPE:
            # A class with subclasses names itself as it names them.
            inner = next((found.contract for found in inner.cases if found.contract.type == inner.type), inner)
        if isinstance(inner, contracts.ObjectContract) and not inner.positional:
            declared = any(found.name == member for found in inner.members)
            if not (declared and member == reserved.TYPE):
                return {
                    **self._object(inner, None if declared else member),
                    "properties": {member: tag},
                    "required": [member],
                }
        schema = _exactly({reserved.WRAPPED_TYPE: tag, reserved.WRAPPED_VALUE: self._content(inner)})
        schema["properties"] |= {"$id": _ID} if self.has_ids else {}
        return schema

    def _object(self, contract: contracts.ObjectContract, tag_member: str | None = None) -> Schema:
        # A class that allows other members needs no second definition to allow a tag.
        tag_member = tag_member if contract.unknown != "skip" else None
        # A class with a constraint or a description of its own has a copy of the contract, with the same members.
        key = (id(contract.members), tag_member)
        known = key in self.names
        reference = self._reference(key, contract.name)
        if not known:
            self.waiting.append((self.names[key], contract, tag_member))
        return reference

    def _member(self, member: contracts.MemberContract) -> Schema:
        schema = self.slot(member.contract) | ({} if member.written else {"writeOnly": True}) | dict(member.notes)
        default = member.default
        plain = member.contract.inner if isinstance(member.contract, contracts.OptionalContract) else member.contract
        finite = type(default) in (bool, int, str) or (type(default) is float and default - default == 0)
        if default is None or (finite and plain.kind in ("primitive", "enum", "dynamic")):
            schema["default"] = default
        return schema

    def _members(self, contract: contracts.ObjectContract, tag_member: str | None) -> Schema:
        schema: Schema = {"title": contract.name} | (
            {"description": contract.description} if contract.description else {}
        )
        if contract.positional:
            by_key = {member.key or 0: member for member in contract.members}
            count = max(by_key, default=-1) + 1
            items = [
                self._member(by_key[key]) | {"title": by_key[key].name} if key in by_key else {} for key in range(count)
            ]
            schema |= _vector_of(items) | {
                "minItems": max((key + 1 for key, m in by_key.items() if m.required), default=0)
            }
            if contract.unknown == "skip" and not issubclass(
                getattr(contract.type, "__origin__", contract.type), tuple
            ):
                del schema["maxItems"]
                schema[f"x-{self.serializer.format_name}-positional"] = True
            return schema
        properties = {member.name: self._member(member) for member in contract.members}
        if contract.unknown != "skip":
            properties = ({"$id": _ID} if self.has_ids else {}) | ({tag_member: {}} if tag_member else {}) | properties
        schema |= {"type": "object", "properties": properties}
        if required := [member.name for member in contract.members if member.required and member.written]:
            schema["required"] = required
        if contract.unknown != "skip":
            schema["additionalProperties"] = self.slot(contract.collected) if contract.collected else False
        return schema
