"""pydantic's core schemas: which nodes and keys we know, and walking and cutting them."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator
from typing import Any

from shapeshift.mapping.shapes import UnmappableError

Node = dict[str, Any]
# Functions from a node to another, by the `id()` of the node that each is for.
Changes = dict[int, Any]

OLDEST = (2, 10)
ANY_NODE: Node = {"type": "any"}
CLASSES = ("model", "dataclass", "typed-dict")
# These are given the input as Python's objects.
SEE_INPUT = ("function-before", "function-wrap", "function-plain")
FUNCTIONS = (*SEE_INPUT, "function-after")

_FIELD = "schema validation_alias serialization_alias serialization_exclude serialization_exclude_if frozen"
_SIZED = "min_length max_length strict fail_fast"
# The keys whose meaning we have checked. A node with any other is pydantic's alone.
_KEYS = {
    "any": "",
    "nullable": "schema strict",
    "function-after": "function schema",
    "json-or-python": "json_schema python_schema",
    "default": "schema default default_factory default_factory_takes_data validate_default strict",
    "list": f"items_schema {_SIZED}",
    "set": f"items_schema {_SIZED}",
    "frozenset": f"items_schema {_SIZED}",
    "tuple": f"items_schema variadic_item_index {_SIZED}",
    "dict": f"keys_schema values_schema {_SIZED}",
    "union": "choices mode strict auto_collapse custom_error_type custom_error_message custom_error_context",
    "tagged-union": "choices discriminator strict from_attributes custom_error_type custom_error_message "
    "custom_error_context",
    "model": "cls generic_origin schema custom_init root_model post_init revalidate_instances strict frozen config",
    "model-fields": "fields model_name computed_fields extras_schema extras_keys_schema extra_behavior from_attributes",
    "model-field": _FIELD,
    "dataclass": "cls generic_origin schema fields cls_name post_init revalidate_instances strict frozen slots config",
    "dataclass-args": "dataclass_name fields computed_fields collect_init_only extra_behavior",
    "dataclass-field": f"name kw_only init init_only {_FIELD}",
    "typed-dict": "fields cls cls_name computed_fields strict extras_schema extra_behavior total config",
    "typed-dict-field": f"required {_FIELD}",
    "computed-field": "property_name return_schema alias serialization_exclude_if",
}
_KNOWN = {kind: {"type", "ref", "metadata", "serialization", *keys.split()} for kind, keys in _KEYS.items()}
_SETTINGS = """
    title strict extra_fields_behavior typed_dict_total from_attributes loc_by_alias revalidate_instances
    validate_default str_max_length str_min_length str_strip_whitespace str_to_lower str_to_upper allow_inf_nan
    ser_json_timedelta ser_json_temporal ser_json_bytes ser_json_inf_nan val_json_bytes hide_input_in_errors
    validation_error_cause coerce_numbers_to_str regex_engine cache_strings validate_by_alias validate_by_name
    populate_by_name serialize_by_alias polymorphic_serialization url_preserve_empty_path
"""
_KNOWN_SETTINGS = frozenset(_SETTINGS.split())
_ALIKE = {*FUNCTIONS, *_KEYS} - {"json-or-python", "union"} | {
    "definition-ref",
    "none",
    "bool",
    "int",
    "float",
    "str",
    "literal",
}
_ALIKE |= {"enum", "date", "time", "datetime", "timedelta", "uuid", "decimal"}
# The keys of a node that hold the program's values, and no nodes.
_DATA = frozenset(("default", "metadata", "expected", "members", "config", "function", "custom_error_context"))
# Where pydantic has its own types. Its other modules wrap functions of the program's.
_OWN_MODULES = {"operator", "pydantic.types", "pydantic.networks", "pydantic.color"}
_OWN_MODULES |= {
    f"pydantic._internal._{name}" for name in ("validators", "serializers", "generate_schema", "std_types_schema")
}
# A validator raises these to a node around it.
_SIGNALS = frozenset(("PydanticOmit", "PydanticUseDefault"))


def is_known(node: Node) -> bool:
    """Whether we know a node's type and every key of it."""
    return node.keys() <= _KNOWN.get(node["type"], set()) and node.get("config", {}).keys() <= _KNOWN_SETTINGS


def is_pydantics(function: Any) -> bool:
    """Whether a validator or a serializer is part of pydantic, or a class of the standard library."""
    while isinstance(function, functools.partial):
        function = function.func
    module = str(getattr(function, "__module__", None) or type(function).__module__)
    return module in _OWN_MODULES or (
        isinstance(function, type) and module.partition(".")[0] in sys.stdlib_module_names
    )


def has_users_serializer(node: Node) -> bool:
    """Whether the program has said how a node's value is written."""
    found = node.get("serialization")
    return found is not None and not ("function" in found and is_pydantics(found["function"]))


def require_version(label: str) -> None:
    """Raises if pydantic is too old."""
    version = sys.modules["pydantic"].VERSION
    if tuple(map(int, version.split(".")[:2])) < OLDEST:
        oldest = ".".join(map(str, OLDEST))
        raise UnmappableError(f"{label} needs pydantic {oldest} or later, and this is {version}; upgrade it")


def _within(holder: Any) -> Iterator[Node]:
    if isinstance(holder, dict) and type(holder.get("type")) is str:
        yield holder
    elif isinstance(holder, (dict, list, tuple)):
        for part in holder.values() if isinstance(holder, dict) else holder:
            yield from _within(part)


def _with_alias(paths: list[list[Any]], field: Node) -> Node:
    return field | {"validation_alias": paths}


def _rewritten(holder: Any, changes: Changes) -> Any:
    if type(holder) in (list, tuple):
        return type(holder)(_rewritten(part, changes) for part in holder)
    if not isinstance(holder, dict):
        return holder
    kept = _DATA if type(holder.get("type")) is str else ()
    copy = {key: part if key in kept else _rewritten(part, changes) for key, part in holder.items()}
    return changes[id(holder)](copy) if id(holder) in changes else copy


class Schema:
    """The core schema of one type, whose nodes may refer to its definitions."""

    # It differs from those that its classes' own validators were made from.
    is_edited = False

    def __init__(self, root: Node) -> None:
        self.definitions: dict[str, Node] = {}
        self.root = self.resolve(root)

    def resolve(self, node: Node) -> Node:
        """The node that one stands for. A reference that has a serializer stands for itself."""
        while node["type"] in ("definitions", "definition-ref") and "serialization" not in node:
            node = self.target(node)
        return node

    def target(self, node: Node) -> Node:
        """What a reference, or a node with definitions, leads to."""
        if node["type"] == "definition-ref":
            return self.definitions[node["schema_ref"]]
        self.definitions |= {definition["ref"]: definition for definition in node["definitions"]}
        return node["schema"]  # type: ignore[no-any-return]

    def without_own_sources(self) -> Schema:
        """The same, where the constructor of a `BaseSettings`, which reads the environment and more, is not run.

        A variable has the name of an attribute, so a member that has only a path of its own is read by that name too.
        """
        base = getattr(sys.modules.get("pydantic_settings"), "BaseSettings", ())
        waiting = [self.root]
        changes: Changes = {}
        for node in waiting:
            waiting += _within([part for key, part in node.items() if key not in _DATA])
            if node.get("custom_init") and issubclass(node["cls"], base):
                changes[id(node)] = lambda node: node | {"custom_init": False}
            for name, field in node["fields"].items() if node["type"] == "model-fields" else ():
                alias = field.get("validation_alias")
                paths = [] if type(alias) is not list else alias if type(alias[0]) is list else [alias]
                if paths and all(len(path) > 1 for path in paths):
                    changes[id(field)] = functools.partial(_with_alias, [[name], *paths])
        edited = Schema(_rewritten(self.root, changes)) if changes else self
        edited.is_edited = bool(changes)
        return edited

    def layers(self, node: Node) -> list[Node]:
        """A node, and what each function around a value leads to, down to the value's own node."""
        found = [self.resolve(node)]
        while found[-1]["type"] in FUNCTIONS and "schema" in found[-1]:
            found.append(self.resolve(found[-1]["schema"]))
        return found

    def class_node(self, node: Node) -> Node | None:
        """If a node is a class with nothing around it but its own validators: the node of the class itself."""
        layers = self.layers(node)
        is_class = layers[-1]["type"] in CLASSES and isinstance(layers[-1].get("cls"), type)
        return layers[-1] if is_class and (len(layers) == 1 or "ref" in layers[0]) else None

    def walk(self, start: Node, enters_classes: bool = True) -> Iterator[Node]:
        """A node and all that it leads to, each once."""
        waiting, seen = [start], {id(start)}
        for node in waiting:
            if node["type"] in ("definitions", "definition-ref"):
                inner = [self.target(node), *_within(node.get("serialization"))]
            elif not enters_classes and self.class_node(node):
                continue
            else:
                inner = [found for key, part in node.items() if key not in _DATA for found in _within(part)]
            yield node
            fresh = {id(found): found for found in inner if id(found) not in seen}
            seen.update(fresh)
            waiting += fresh.values()

    def standalone(self, node: Node, changes: Changes | None = None) -> Node:
        """A node with the definitions that it needs, and with changes to some nodes within."""
        names = {found["schema_ref"]: None for found in self.walk(node) if found["type"] == "definition-ref"}
        whole = {"type": "definitions", "schema": node, "definitions": [self.definitions[name] for name in names]}
        return _rewritten(whole, changes) if changes else whole

    def configured(self, start: Node, config: Node, stops: tuple[str, ...] = ()) -> Iterator[tuple[Node, Node]]:
        """The nodes from one on, short of those of some types, each with the configuration of its class."""
        waiting, seen = [(self.resolve(start), config)], set()
        for node, own in waiting:
            if id(node) not in seen and node["type"] not in stops and not node.get("custom_init"):
                seen.add(id(node))
                yield node, own
                keys = node.keys() - _DATA - {"serialization"}
                inner = (
                    [self.target(node)] if node["type"] == "definition-ref" else _within([node[key] for key in keys])
                )
                waiting += [(found, node.get("config", own)) for found in inner]

    def is_alike_in_both_modes(self, start: Node, config: Node) -> bool:
        """Whether Python's objects are validated alike in pydantic's JSON mode and in its Python mode."""
        return not config.get("strict") and all(
            node["type"] in _ALIKE
            and not (node.get("strict") or node.get("config", {}).get("strict"))
            and not takes_info(node)
            for node in self.walk(start)
        )

    def has_functions(self, node: Node) -> bool:
        """Whether a validator may change a node's value, or anything in it short of a class."""
        return any(isinstance(found.get("function"), dict) for found in self.walk(node, False))

    def runs_code(self, node: Node) -> bool:
        """Whether validating by a node may run code of the program's."""
        return any(map(_runs_code, self.walk(node)))

    def needs_its_class(self, node: Node) -> bool:
        """Whether a member's node looks at the other members, or has the nodes around it deal with a value."""
        return any(map(needs_context, self.walk(node, False)))


def _runs_code(node: Node) -> bool:
    if isinstance(node.get("function"), dict):
        return not is_pydantics(node["function"]["function"])
    has_factory = node.get("default_factory", list) not in (list, dict, set)
    return has_factory or any(node.get(key) for key in ("post_init", "custom_init", "missing"))


def needs_context(node: Node) -> bool:
    """The same, for one node by itself."""
    if not isinstance(node.get("function"), dict):
        return bool(node.get("on_error", "raise") != "raise")
    return (takes_info(node) and not is_pydantics(node["function"]["function"])) or signals(node)


def takes_info(node: Node) -> bool:
    """Whether a validator is told of its surroundings."""
    return isinstance(node.get("function"), dict) and node["function"]["type"] != "no-info"


def signals(node: Node) -> bool:
    """Whether a validator's code names an exception that is meant for a node around it."""
    return not _SIGNALS.isdisjoint(getattr(getattr(node["function"]["function"], "__code__", None), "co_names", ()))
