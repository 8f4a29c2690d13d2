"""What a contract says of how its values are merged and read."""

from __future__ import annotations

import collections
import functools
import operator
from typing import Annotated, Any, get_origin

from shapeshift.mapping.describing import written_as
from shapeshift.mapping.values.scalars import text_value_base

# What text stands for where bytes are declared is the class's own affair.
_BY_PRIMITIVE = {"null": None, "boolean": bool, "integer": int, "float": float, "string": str, "binary": str}


def cases_of(contract: Any, seen: tuple[int, ...] = ()) -> list[Any]:
    """The contracts that may stand in one place, behind any surrogates. None stands for null."""
    contract = written_as(contract)
    if id(contract) in seen:
        return []
    if contract.kind == "optional":
        return [*cases_of(contract.inner, (*seen, id(contract))), None]
    if contract.kind != "union" or contract.tag_member is None:
        return [contract]
    return [found for case in contract.cases for found in cases_of(case.contract, (*seen, id(contract)))]


def of_kind(contract: Any, *kinds: str) -> list[Any]:
    """Those of some kinds."""
    return [case for case in cases_of(contract) if case is not None and case.kind in kinds]


def class_of(contract: Any) -> Any:
    """The class of a contract's type, if it has one."""
    declared = contract.type.__origin__ if get_origin(contract.type) is Annotated else contract.type
    return get_origin(declared) or declared


def is_container(case: Any) -> bool:
    """Whether a variable gives it as JSON."""
    is_names = case.kind == "enum" and case.flags and case.values == case.names
    is_hidden = case.kind in ("undocumented", "dynamic") and class_of(case) in (list, dict, set, frozenset, tuple)
    return is_names or is_hidden or case.kind in ("object", "map", "sequence", "array", "union")


def tag_members(contract: Any) -> list[tuple[str, Any, Any]]:
    """For each class in a union: the name of a member that picks it, a value for that, and its contract."""
    contract = written_as(contract)
    if contract.kind == "optional":
        return tag_members(contract.inner)
    classes = of_kind(contract, "object")
    if contract.kind != "union" or not classes:
        return []
    found = [
        (contract.tag_member, case.tag, case.contract) for case in contract.cases if case.contract.kind == "object"
    ]
    literals = [
        (member.name, value, case)
        for case in classes
        for member in case.members
        if member.contract.kind == "enum" and not member.contract.names
        for value in member.contract.values
    ]
    # Each class has such a member, and its value is one class's alone.
    takers = collections.Counter(entry[:2] for entry in literals)
    holders = collections.Counter(name for name, _ in {(name, id(case)) for name, _, case in literals})
    found += [entry for entry in literals if takers[entry[:2]] == 1 and holders[entry[0]] > 1]
    inner = [case.contract for case in contract.cases if case.contract.kind == "union"]
    return found + [entry for union in inner for entry in tag_members(union)]


def _plain_types(case: Any) -> list[Any]:
    if case is None:
        return [None]
    if case.kind == "enum" and not is_container(case):
        return [type(value) for value in case.values]
    if case.kind != "primitive":
        return [Any] if case.kind in ("dynamic", "undocumented") else []
    cls = class_of(case)
    spelled = text_value_base(cls) if isinstance(cls, type) and case.primitive in ("string", "decimal") else None
    return [spelled or _BY_PRIMITIVE.get(case.primitive, Any)]


def plain_type(contract: Any) -> Any:
    """The type that a source is to read a scalar as. It has no rule of the program's, so that those run once."""
    found = [type(None) if cls is None else cls for case in cases_of(contract) for cls in _plain_types(case)]
    return Any if not found or Any in found else functools.reduce(operator.or_, found)
