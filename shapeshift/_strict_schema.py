"""The subset of JSON Schema that structured output from a language model needs."""

from typing import Any

Schema = dict[str, Any]
_DROPPED = ("default", "$comment", "discriminator", "uniqueItems", "writeOnly", "contentEncoding")
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}


def restrict(schema: Schema, where: str) -> Schema:
    """Every member is required, and no other is allowed. `where` names the schema in an error."""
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
