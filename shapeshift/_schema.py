"""Contracts as JSON Schema 2020-12."""

import copy
import json
import math
import re
from collections import Counter
from numbers import Number
from typing import Any

from shapeshift import _strict_schema, contracts
from shapeshift._core.settings import Limits
from shapeshift._core.wire import reserved
from shapeshift._format_base import Format
from shapeshift._option_values import References
from shapeshift.mapping.describing import written_as

Schema = dict[str, Any]

_TYPES = {"null": "null", "boolean": "boolean", "integer": "integer", "float": "number", "string": "string"}
_STANDARD_FORMATS = ("date", "uuid", "ipv4")
# These go beyond the formats of the same names: with no offset or one in seconds, a sign, a fraction or a scope.
_CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?)?"
_PATTERNS = {
    "date-time": f"^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}T{_CLOCK}$",
    "zoned-date-time": f"^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}T{_CLOCK}(\\[[A-Za-z0-9._+/-]+\\])?$",
    "integer-text": "^-?[0-9]+$",
    "float-text": r"^(nan|-?inf|-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?)$",
    "decimal-text": r"^[+-]?(s?NaN[0-9]*|Infinity|[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?)$",
    "time": f"^{_CLOCK}$",
    "duration": r"^-?P([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\.[0-9]+)?S)?)?$",
    "ipv6": "^[0-9a-f:.]+(%.+)?$",
}
_BOUNDS = {"gt": "exclusiveMinimum", "ge": "minimum", "lt": "exclusiveMaximum", "le": "maximum"}
_ID = {"type": "string", "pattern": "^[0-9]+$"}


def document(
    contract: contracts.Contract, serializer: Format, limits: Limits | None, ref_template: str, strict: bool
) -> Schema:
    """`Serializer.json_schema`."""
    if "{name}" not in ref_template:
        raise ValueError(
            f"ref_template needs {{name}} in it, as in '#/components/schemas/{{name}}', not {ref_template!r}"
        )
    projection = Projection(serializer, limits, ref_template, strict)
    root, definitions = projection.project(contract), projection.definitions
    name = next((name for name in definitions if projection.spell(name) == root.get("$ref")), None)
    if name is not None and root.keys() <= {"$ref", *contract.notes}:
        is_recursive = projection.uses[name] > 1
        if strict or not is_recursive:
            own = copy.deepcopy(definitions[name]) if is_recursive else definitions.pop(name)
            root = own | {key: value for key, value in root.items() if key != "$ref"}
    if strict:
        if projection.has_ids:
            raise TypeError("a strict schema cannot describe references; use a serializer that has them off")
        root = _strict_schema.restrict_root(root, name or "the root")
        definitions = {name: _strict_schema.restrict(schema, name) for name, schema in definitions.items()}
    if projection.has_ids and "anyOf" in root:
        root = _any_of([root, _exactly({reserved.PARTS: {"type": "array", "prefixItems": [root]}})])
    defined = {"$defs": definitions} if definitions else {}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, **defined}


def _as_name(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _exactly(members: Schema) -> Schema:
    return {"type": "object", "properties": members, "required": list(members), "additionalProperties": False}


def _vector_of(items: list[Schema]) -> Schema:
    places = {"prefixItems": items} if items else {}
    return {"type": "array", **places, "minItems": len(items), "maxItems": len(items)}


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
        if isinstance(given.get(key), Number) and (is_open or primitive in ("integer", "float", "decimal")):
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


def _tags_by_member(contract: contracts.UnionContract) -> tuple[str, list[tuple[Any, list[Any]]]] | None:
    """The member whose value alone tells the cases of a union apart, and each case's class with its values of it."""
    cases: list[Any] = [case.contract for case in contract.cases]
    if not cases or any(case.kind != "object" or case.positional for case in cases):
        return None
    if contract.tag_member not in (None, reserved.TYPE):
        by_class: dict[int, tuple[Any, list[Any]]] = {}
        for case in contract.cases:
            by_class.setdefault(id(case.contract), (case.contract, []))[1].append(case.tag)
        return str(contract.tag_member), list(by_class.values())
    if contract.tag_member is None or any(case.tagged != "never" for case in contract.cases) or len(cases) < 2:
        return None
    choices = [
        {m.name: list(m.contract.values) for m in case.members if m.always_written and m.contract.kind == "enum"}
        for case in cases
    ]
    for name in choices[0]:
        every = [str(value) for own in choices for value in own.get(name, ())]
        if all(name in own for own in choices) and len(set(every)) == len(every):
            return name, [(case, own[name]) for case, own in zip(cases, choices, strict=True)]
    return None


class Projection:
    """Makes one schema, and a definition for each class, enum and recursive alias in it."""

    def __init__(self, serializer: Format, limits: Limits | None, ref_template: str, strict: bool = False) -> None:
        self.serializer = serializer
        self.limits = limits
        self.ref_template = ref_template
        self.strict = strict
        # The module of each class, which tells apart definitions of one name. One with a tag added is another.
        self.homes: dict[str, str] = {}
        self.uses: Counter[str] = Counter()
        # Ids are members only in text. A binary format has tokens for them that no schema can describe.
        self.has_ids = serializer.references is not References.OFF and serializer.is_text
        self.definitions: dict[str, Schema] = {}
        self.names: dict[Any, str] = {}
        self.open: set[int] = set()
        self.waiting: list[tuple[str, contracts.ObjectContract, str | None, Schema | None]] = []

    def project(self, contract: Any) -> Schema:
        """The schema of a contract, whose definitions are then all in `definitions`."""
        root = self.slot(contract)
        for name, waiting, tag_member, tag in self.waiting:
            schema = self.definitions[name] = self._members(waiting, tag_member)
            if tag is not None:
                schema["properties"] = {tag_member: tag} | {
                    k: v for k, v in schema["properties"].items() if v or k != tag_member
                }
                schema["required"] = list(dict.fromkeys([tag_member, *schema.get("required", ())]))
        return root

    def spell(self, name: str) -> str:
        """The reference to a definition."""
        return self.ref_template.replace("{name}", name)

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
        self.uses[self.names[key]] += 1
        return {"$ref": self.spell(self.names[key])}

    def _limit(self, keyword: str, option: str) -> Schema:
        return {} if self.limits is None else {keyword: getattr(self.limits, option)}

    def _primitive(self, contract: contracts.PrimitiveContract) -> Schema:
        schema: Schema = {"type": _TYPES.get(contract.primitive, "string")}
        if contract.primitive == "decimal":
            schema["type"] = ["number", "string"]
            schema["pattern"] = _PATTERNS["decimal-text"]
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
        elif str(contract.format).startswith("epoch-"):
            schema["x-format"] = contract.format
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
            names = list(map(_as_name, key.values))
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
        if (found := _tags_by_member(contract)) is not None:
            member, cases = found
            options = [self._with_tag(case, member, tags) for case, tags in cases]
            pairs = zip(cases, options, strict=True)
            mapping = {_as_name(tag): option["$ref"] for (_, tags), option in pairs for tag in tags}
            return {"oneOf": options, "discriminator": {"propertyName": member, "mapping": mapping}}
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
            if self.strict and not declared:
                return self._with_tag(inner, member, [case.tag])
            if not (declared and member == reserved.TYPE):
                return {
                    **self._object(inner, None if declared else member),
                    "properties": {member: tag},
                    "required": [member],
                }
        schema = _exactly({reserved.WRAPPED_TYPE: tag, reserved.WRAPPED_VALUE: self._content(inner)})
        schema["properties"] |= {"$id": _ID} if self.has_ids else {}
        return schema

    def _with_tag(self, contract: contracts.ObjectContract, member: str, tags: list[Any]) -> Schema:
        """A reference to a class whose definition requires its tag, since tools look for the tag there."""
        if any(found.name == member and found.required for found in contract.members):
            return self._object(contract)
        return self._object(contract, member, {"const": tags[0]} if len(tags) == 1 else {"enum": tags})

    def _object(
        self, contract: contracts.ObjectContract, tag_member: str | None = None, tag: Schema | None = None
    ) -> Schema:
        # A class that allows other members needs no second definition to allow a tag.
        tag_member = tag_member if tag or contract.unknown != "skip" else None
        # A class with a constraint or a description of its own has a copy of the contract, with the same members.
        key = (id(contract.members), tag_member, repr(tag))
        known = key in self.names
        reference = self._reference(key, contract.name)
        if not known:
            self.homes[self.names[key]] = f"{getattr(contract.type, '__module__', '')}{'.tagged' * bool(tag)}"
            self.waiting.append((self.names[key], contract, tag_member, tag))
        return reference

    def _member(self, member: contracts.MemberContract) -> Schema:
        schema = self.slot(member.contract) | ({} if member.written else {"writeOnly": True}) | dict(member.notes)
        schema |= {"readOnly": True} if member.computed else {}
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
