"""The subset of JSON Schema that structured output from a language model needs.

It is what both OpenAI and Anthropic document. A keyword that either refuses is told in the description.
"""

import json
import re
from typing import Any

Schema = dict[str, Any]
_DROPPED = ("default", "$comment", "discriminator", "uniqueItems", "writeOnly", "contentEncoding")
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
_ACCEPTED = (
    "type",
    "title",
    "description",
    "enum",
    "anyOf",
    "$ref",
    "properties",
    "required",
    "additionalProperties",
    "items",
)
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
# Looking around, flags, word boundaries and references to groups.
_UNUSUAL_PATTERN = re.compile(r"\(\?[^:]|\\[bBAZ1-9]")


def restrict_root(root: Schema, where: str) -> Schema:
    """`restrict`, for the whole."""
    root = restrict(root, where)
    if root.get("type") != "object":
        raise TypeError(f"{where}: the root of a strict schema must be a class; declare one that has this as a member")
    return root


def restrict(schema: Schema, where: str) -> Schema:
    """Every member is required, and no other is allowed. `where` names the schema in an error."""
    schema = _restricted(schema, where)
    told = {key: schema.pop(key) for key in list(schema) if not _is_accepted(key, schema[key])}
    if told:
        listed = ", ".join(f"{key}: {json.dumps(value)}" for key, value in told.items())
        schema["description"] = f"{schema.get('description', '')} ({listed})".lstrip()
    return schema


def _is_accepted(key: str, value: Any) -> bool:
    if key == "pattern":
        return not _UNUSUAL_PATTERN.search(value)
    return key in _ACCEPTED or (key == "format" and value in _FORMATS) or (key == "minItems" and value <= 1)


def _restricted(schema: Schema, where: str) -> Schema:
    kept = {key: value for key, value in schema.items() if key not in _DROPPED and not key.startswith("x-")}
    if "allOf" in kept or "not" in kept:
        raise _unsayable(where, "two constraints of one kind" if "allOf" in kept else "a union with no cases")
    if "$ref" in kept:
        # Nothing may stand beside a reference.
        return kept if len(kept) == 1 else {"anyOf": [{"$ref": kept.pop("$ref")}], **kept}
    if "oneOf" in kept or "anyOf" in kept:
        options = kept.pop("oneOf", None) or kept["anyOf"]
        return kept | {"anyOf": [restrict(option, where) for option in options]}
    if "const" in kept or "enum" in kept:
        values = [kept.pop("const")] if "const" in kept else kept["enum"]
        types = list(dict.fromkeys(_TYPES[type(value)] for value in values))
        return kept | {"type": types[0] if len(types) == 1 else types, "enum": values}
    if "type" not in kept:
        raise _unsayable(where, "a value of any type")
    if kept["type"] == "object":
        return kept | _members(kept, where)
    return _elements(kept, where) if "array" in kept["type"] else kept


def _members(schema: Schema, where: str) -> Schema:
    if schema.get("additionalProperties", False) is not False:
        raise _unsayable(where, "a map with keys of its own choosing")
    members = {
        name: restrict(member, f"{where}.{name}")
        for name, member in schema["properties"].items()
        if not member.get("readOnly")
    }
    return {"properties": members, "required": list(members), "additionalProperties": False}


def _elements(schema: Schema, where: str) -> Schema:
    items = [restrict(item, where) for item in schema.pop("prefixItems", None) or [schema.get("items", {})]]
    if any(item != items[0] for item in items):
        raise _unsayable(where, "a vector whose places have different types")
    return schema | {"items": items[0]}


def _unsayable(where: str, what: str) -> TypeError:
    return TypeError(f"{where}: a strict schema cannot describe {what}; declare a class, or a list of one type")
