"""The columns of classes, of fixed tuples and of unions of classes."""

from __future__ import annotations

import dataclasses
import functools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, get_origin

from shapeshift._core import messages
from shapeshift._core.codecs import member_plans
from shapeshift._core.columns import builders
from shapeshift._core.errors import SerializationError
from shapeshift._core.tokens import Token
from shapeshift._core.wire import reserved
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.classes import assembly
from shapeshift.mapping.describing import first_tokens
from shapeshift.tables import leaves
from shapeshift.tables.arrow import IN_A_ROW, pa
from shapeshift.tables.parts import Part
from shapeshift.tables.twin import Twin


class Layout(Protocol):
    """What makes the parts within a struct."""

    twin: Twin
    by_keys: bool

    def part(self, contract: Any) -> Part: ...
    def as_json(self, contract: Any, column: Any = None) -> Part: ...
    def entries(self, key: Part, item: Part) -> Part: ...
    def text(self) -> Part: ...


class Member(NamedTuple):
    """One column of a class. With no `key`, its own members stand in the class's map. Null may mean `is_absent`."""

    name: str
    key: Any
    source: Any
    contract: Any
    make: Callable[[], Part]
    is_absent: bool = False
    unset: Any = None


def restored(part: Part, value: Any) -> Any:
    """`Part.restore`, for a value that may be null."""
    return None if value is None else part.restore(value)


def _class_of(contract: Any) -> Any:
    declared = leaves.bare(contract.type)
    return get_origin(declared) or declared


def _takes_none(contract: Any) -> bool:
    return contract.kind == "optional" or (contract.kind == "union" and Token.NULL in first_tokens(contract, True)[0])


def _present(take: Callable[[Any], Any], instance: Any) -> Any:
    found = take(instance)
    return None if found is member_plans.ABSENT else found


def _members(layout: Layout, contract: Any) -> list[Member] | None:
    """None if an instance is more than its members."""
    plan, cls = layout.twin.plan_of(contract), _class_of(contract)
    if plan is not None and plan.is_state:
        return None
    is_dict = introspection.is_typed_dict(cls)
    takes = {} if plan is None else {member.attribute: member.take for member in plan.members}
    found: dict[str, Member] = {}
    for member in contract.members:
        attribute, dot, _ = member.attribute.partition(".") if contract.flattened else (member.attribute, "", "")
        source: Any = operator.methodcaller("get", attribute) if is_dict else attribute
        if dot and attribute in contract.flattened:
            inner = contract.flattened[attribute]
            found[attribute] = Member(attribute, None, source, inner, functools.partial(layout.part, inner), True)
            continue
        if not member.written:
            continue
        if member.unset is not NO_DEFAULT and _takes_none(member.contract):
            raise TypeError(
                f"{contract.name}.{attribute} may be None or unset, and a column has one null for both; declare one"
            )
        is_own = attribute.startswith("__") and takes.get(attribute) is not None
        source = functools.partial(_present, takes[attribute]) if is_own else source
        name = member.name if layout.by_keys or is_own else member.attribute
        is_absent = not member.required and (
            member.unset is not NO_DEFAULT or Token.NULL not in first_tokens(member.contract, True)[1]
        )
        key = member.key if contract.positional else member.name
        unset = None if member.unset is NO_DEFAULT else member.unset
        make = functools.partial(_member_part, layout, f"{contract.name}.{attribute}", member.contract)
        found[member.attribute] = Member(name, key, source, member.contract, make, is_absent, unset)
    if contract.collected is not None and (plan is None or plan.catch_all is None):
        return None
    if contract.collected is not None and plan.catch_all.written:
        name = next(iter(contract.collectors), "model_extra" if introspection.is_judged_class(cls) else "extra")
        take = assembly.take_of(plan.catch_all, dict if is_dict else cls)
        while name in found:
            name += "_"
        found[name] = Member(
            name, None, take, None, lambda: layout.entries(layout.text(), layout.part(contract.collected)), True
        )
    return list(found.values())


def _member_part(layout: Layout, where: str, contract: Any) -> Part:
    try:
        return layout.part(contract)
    except TypeError as error:
        if not vars(error).setdefault("is_placed", False):
            error.args, vars(error)["is_placed"] = (f"{where}: {error}",), True
        raise


def _fields(members: list[Member], parts: list[Part]) -> list[builders.Field]:
    return [builders.Field(member.source, part.inlet, member.key) for member, part in zip(members, parts, strict=True)]


def _restorer(members: list[Member], parts: list[Part], is_vector: bool, others: Any = ()) -> Callable[[Any], Any]:
    """A column that is no member's goes on under its name, for the class's own rules. `others` are other cases'."""
    by_name = {member.name: (member, part) for member, part in zip(members, parts, strict=True)}

    def restore(found: Any) -> Any:
        if type(found) is not dict:
            return found
        document = {}
        for name, value in found.items():
            member, part = by_name.get(name, (None, None))
            if member is None or part is None:
                if name not in others:
                    document[name] = value
                elif value is not None:
                    raise SerializationError("the row's case of its union has no such member", [name], "unknown")
            elif value is not None and member.key is None:
                document.update(part.restore(value))
            elif value is not None or not member.is_absent:
                document[member.key] = restored(part, value)
        if not is_vector:
            return document
        return [document.get(at) for at in range(1 + max((at for at in document if type(at) is int), default=-1))]

    return restore


def _struct(members: list[Member], is_vector: bool, metadata: Any = None) -> Part:
    parts = [dataclasses.replace(member.make(), unset=member.unset) for member in members]
    return Part(
        pa.struct([pa.field(one.name, part.type, True, metadata) for one, part in zip(members, parts, strict=True)]),
        builders.StructColumn([part.column for part in parts], _fields(members, parts)),
        restore=_restorer(members, parts, is_vector),
        children=parts,
        members={member.key: part for member, part in zip(members, parts, strict=True)},
    )


def record(layout: Layout, contract: Any) -> Part | None:
    """A class, unless it has no members."""
    members = _members(layout, contract)
    return _struct(members, contract.positional) if members else None


def row(layout: Layout, contract: Any) -> Part | None:
    """A fixed tuple, unless it is empty."""
    members = [
        Member(f"f{at}", at, operator.itemgetter(at), item, functools.partial(layout.part, item))
        for at, item in enumerate(contract.items)
    ]
    return _struct(members, True, IN_A_ROW if layout.by_keys else None) if members else None


def _inner(contract: Any) -> Any:
    return contract.inner if contract is not None and contract.kind == "optional" else contract


def _shared(layout: Layout, members: list[Member]) -> list[Part] | None:
    """The parts of the members that have one name in several cases. They have one column."""
    parts = [member.make() for member in members]
    first, contracts = parts[0], [_inner(member.contract) for member in members]
    if len(parts) == 1:
        return parts
    if any(contract is None for contract in contracts) or len({member.key is None for member in members}) > 1:
        return None
    if all(isinstance(part.column, builders.ChoiceColumn) and part.type == first.type for part in parts):
        merged: Any = leaves.choices([choice for part in parts for choice in part.column.choices], None)  # type: ignore[attr-defined]
        return [dataclasses.replace(part, column=merged.column) for part in parts]
    is_alike = all(leaves.bare(contract.type) == leaves.bare(contracts[0].type) for contract in contracts)
    if is_alike and all(part.type == first.type for part in parts):
        # The parts within a container are bound to its column, so it can be shared only as a whole.
        if not first.children:
            return [dataclasses.replace(part, column=first.column) for part in parts]
        if all(contract.type == contracts[0].type for contract in contracts):
            return [first] * len(parts)
    column = layout.as_json(members[0].contract).column
    return [layout.as_json(member.contract, column) for member in members]


def union(layout: Layout, contract: Any) -> Part | None:
    """A union, if its cases are classes that a value's own class, or its tag, tells apart."""
    cases = {id(case.contract): case for case in reversed(contract.cases)}.values()
    cases = [case for case in contract.cases if case in cases and _class_of(case.contract) is not type(None)]  # type: ignore[assignment]
    if not cases or any(case.contract.kind != "object" for case in cases):
        return None
    name = contract.tag_member or reserved.TYPE
    every: list[Any] = [_members(layout, case.contract) for case in cases]
    classes = [_class_of(case.contract) for case in cases]
    if None in every:
        return None
    own = [next((member for member in members if member.key == name), None) for members in every]
    are_dicts = any(map(introspection.is_typed_dict, classes))
    if (are_dicts and (None in own or not all(map(introspection.is_typed_dict, classes)))) or (
        len(set(classes)) < len(classes)
    ):
        return None
    tags = leaves.choices([case.tag for case in contract.cases], None)
    if tags is None or any(member.name == name and member.key != name for members in every for member in members):
        return None
    every = [[member for member in members if member.key != name] for members in every]
    by_name: dict[str, list[Member]] = {}
    for member in (member for members in every for member in members):
        by_name.setdefault(member.name, []).append(member)
    shared = {key: _shared(layout, members) for key, members in by_name.items()}
    if None in shared.values():
        return None
    children = [tags, *(parts[0] for parts in shared.values() if parts)]
    waiting = {key: iter(parts or ()) for key, parts in shared.items()}
    fields: dict[Any, Any] = {}
    column = builders.StructColumn(
        [child.column for child in children],
        (),
        functools.partial(_fields_of, fields, own[0].source if are_dicts and own[0] else type),
    )
    whole = Part(pa.struct([(key, child.type) for key, child in zip((name, *shared), children, strict=True)]), column)
    restorers: dict[Any, Any] = {}
    for case, cls, members, tag_member in zip(cases, classes, every, own, strict=True):
        parts = [dataclasses.replace(next(waiting[member.name]), unset=member.unset) for member in members]
        tag = tags if tag_member is None else dataclasses.replace(tag_member.make(), column=tags.column)
        source = functools.partial(member_plans.take_constant, case.tag) if tag_member is None else tag_member.source
        found = (builders.Field(source, tag.inlet, name), *_fields(members, parts))
        its_tags = [other.tag for other in contract.cases if other.contract is case.contract]
        fields |= dict.fromkeys(its_tags if are_dicts else [cls], found)
        by_key = {member.key: part for member, part in zip(members, parts, strict=True)} | {name: tag}
        whole.cases[cls] = Part(whole.type, column, members=by_key, tag=case.tag)
        restore = _restorer(members, parts, case.contract.positional, shared)
        restorers |= dict.fromkeys(its_tags, (restore, case.contract.positional))
    whole.children, whole.restore = children, functools.partial(_restore_case, contract, restorers)
    return whole


def _fields_of(fields: dict[Any, Any], key_of: Callable[[Any], Any], value: Any) -> Any:
    key = key_of(value)
    found = fields.get(key) or fields.get(getattr(key, "value", None))
    if found is None:
        raise messages.wrong_type("one of the union's classes", value)
    return found


def _restore_case(contract: Any, restorers: dict[Any, Any], found: Any) -> Any:
    name = contract.tag_member or reserved.TYPE
    tag = found.get(name) if type(found) is dict else None
    if type(tag) not in (str, int) or tag not in restorers:
        return found
    restore, is_vector = restorers[tag]
    document = restore({key: value for key, value in found.items() if key != name})
    if contract.tag_member is None:
        return [tag, document]
    if not contract.reads_tags:
        return document
    return {reserved.WRAPPED_TYPE: tag, reserved.WRAPPED_VALUE: document} if is_vector else {name: tag} | document
