"""pydantic's unions. It chooses the case, and a value gets our tag only where it would choose another."""

from __future__ import annotations

import functools
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Union

from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.handover import HandedCodec, LibraryCall, as_made
from shapeshift._core.codecs.unions.cases import Case
from shapeshift._core.codecs.unions.judged import JudgedUnionCodec, paired
from shapeshift._core.codecs.unions.subclasses import SubclassCodec
from shapeshift._core.tokens import Kind, Token
from shapeshift._core.wire.codec import Codec
from shapeshift.mapping.classes import member_settings
from shapeshift.mapping.describing import first_tokens
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.pydantic import calls, classes, differences, inputs, nodes, parts, values, writers
from shapeshift.mapping.pydantic.nodes import Node, Schema
from shapeshift.mapping.pydantic.parts import Part, Stage
from shapeshift.mapping.shapes import Shape
from shapeshift.mapping.unions import unions
from shapeshift.mapping.values.constraints import TaggedByAttribute
from shapeshift.marks import Tagged

_CONTAINERS = (Token.START_MAP, Token.START_VECTOR)


def rule(work: Inspection, shape: Shape, part: Part) -> Codec:
    """The codec of a union's node, at any stage."""
    cases = parts.cases(work, shape, part.at(stage=Stage.VALUE))
    whole, is_value = Shape(Union, tuple(cases)), part.stage is Stage.VALUE
    if (tagged := shape.marked(Tagged) or _tag_member(work, part, cases)) and (is_value or shape.has(Tagged)):
        return unions.rule(work, whole.with_marks(tagged))
    if not is_value and _is_decided_first(work, part):
        typed = parts.restaged(work, shape, Stage.VALUE)
        first = work.content(values.as_plain_data(work, typed) or typed)
        first = first if part.has_objects else HandedCodec(first, calls.of_function(as_made, shape.label), first)
        return inputs.or_plain(work, first)
    if len(cases) == 1 and part.kind == "union":
        return work.content(parts.restaged(work, *cases, part.stage))  # type: ignore[call-arg, arg-type]
    if part.kind == "union" and not work.is_response and differences.has_settings(work, shape):
        # What one case is not to be given must not reach it as an unknown member of another.
        return unions.rule(work, whole)
    source = inputs.leaving_objects(work, shape, _source(work, list(cases)))
    is_closed = is_value and nodes.is_known(part.node) and all(_is_closed(work, part.at(n)) for n in cases.values())
    # A function may choose a case that another would fit better.
    has_shortcuts = is_closed and not callable(part.node.get("discriminator"))
    is_smart = part.node.get("mode", "smart") == "smart" and part.kind == "union"
    if not is_value:
        whole = Shape(Union, tuple(_at_stage(work, case, Stage.MADE) for case in cases))
    overrule = functools.partial(_overrule, part.kind == "union", has_shortcuts, is_smart)
    codec: Any = unions.rule(work, whole, JudgedUnionCodec, overrule)
    codec.arbiter = inputs.handed(work, shape, part, codec, source) if is_value else source
    codec.after_tag = None if is_value or part.has_objects or parts.reads_objects(work) else as_made
    codec.source, codec.chooser = source, _chooser(work, shape, part, list(cases.values()))
    # A validator may be what makes such a value readable.
    is_theirs = parts.spells_json(work) and not differences.is_spelled_otherwise(work, shape)
    codec.are_sure = tuple(is_theirs and part.schema.runs_code(node) for node in cases.values())
    codec.own_sources = tuple(work.content(inputs.as_input(work, case)) for case in cases if not is_theirs)

    def settle() -> None:
        only = [case for case in codec.cases if Token.STRING in first_tokens(case.variant.content.contract, True)[1]]
        is_text = is_smart and len(only) == 1 and _scalar_kinds(only[0]) == Kind.STR
        codec.keep_shortcuts(
            [*_CONTAINERS, *[Token.STRING] * is_text] if has_shortcuts and part.kind == "union" else []
        )
        codec.routes = codec.routes if has_shortcuts and not isinstance(part.node.get("discriminator"), dict) else None

    work.last(settle)
    return HandedCodec(codec, None, codec, writers.forgiving(work, shape, part)) if is_value else codec


def _is_decided_first(work: Inspection, part: Part) -> bool:
    """Whether a union of values is read by itself, so that what is around it cannot change its case.

    Outside JSON, a validator must not. In any format, nor must a value that we have made beside it.
    """
    is_at_risk = work.serializer.format_name != "json" if part.has_objects else not calls.follows_changes()
    if parts.reads_objects(work) or not is_at_risk:
        return False
    # pydantic then validates what has been read, so that must change nothing.
    kinds = (*parts.LEAVES, *parts.COLLECTIONS, "enum", "literal", "nullable", "union", "definition-ref")
    return all(node["type"] in kinds and not node.get("missing") for node in part.schema.walk(part.node))


def _at_stage(work: Inspection, case: Shape, stage: Stage) -> Shape:
    """A class that is made is its own case, which can then hold a tag and be told by its members."""
    part = parts.part_of(work, case)
    own = part.schema.class_node(part.node)
    is_whole = stage is Stage.MADE and own is not None and own["type"] != "typed-dict"
    return case if is_whole else parts.restaged(work, case, stage)


def _tag_member(work: Inspection, part: Part, cases: dict[Shape, Node]) -> Tagged | None:
    """If a member with one name holds the tag, and every case is a class whose members we read: that member."""
    paths = part.node.get("discriminator")
    attribute = paths if isinstance(paths, str) else paths[0][0] if isinstance(paths, list) and paths[0] else None
    if attribute is None or not nodes.is_known(part.node) or not all(isinstance(t, str) for t in part.node["choices"]):
        return None
    if work.view is not None and work.view.of_member(attribute) is None:
        return None
    namings = set()
    for case, node in cases.items():
        inner = part.at(node)
        if work.mapper.converters.find(case) or not part.schema.class_node(node) or not _is_closed(work, inner):
            return None
        holder, fields = parts.fields_of(inner)
        tag = attribute in fields and parts.without_default(holder.at(fields[attribute]["schema"]))
        if (
            not tag
            or tag.kind != "literal"
            or "serialization" in tag.node
            or len(parts.read_paths(holder, attribute, fields[attribute])) != 1
        ):
            return None
        if differences.is_made_here(work, case, inner):
            return None
        naming = member_settings.options_of(work.serializer, case.origin).get("naming", work.serializer.naming)
        namings.add(None if "validation_alias" in fields[attribute] else naming)
    return TaggedByAttribute(attribute) if len(namings) == 1 else None


def _is_closed(work: Inspection, part: Part) -> bool:
    """Whether a case takes a map or a vector only if it is written as one, and as it is written."""
    layers = part.schema.layers(part.node)
    if any(layer["type"] in nodes.SEE_INPUT or "serialization" in layer for layer in layers):
        return False
    if layers[-1]["type"] in nodes.CLASSES:
        return bool(part.schema.class_node(part.node)) and classes.reads_members(work, part)
    kinds = (*parts.LEAVES, "enum", "literal", "list", "tuple", "set", "frozenset", "dict")
    return layers[-1]["type"] in kinds and layers[-1]["type"] != "complex"


def _scalar_kinds(case: Case) -> int:
    quick = getattr(case.variant.content, "quick", None)
    return int(quick.kinds) if quick is not None and 0 < quick.kinds <= Kind.SCALAR else 0


def _overrule(may_tag: bool, is_closed: bool, is_smart: bool, by_token: list[tuple[Case, ...]]) -> None:
    """Leaves without a trial only the cases that pydantic is sure to choose for their own values."""
    for case in {case for order in by_token for case in order}:
        orders = {token: by_token[token] for token in Token if case in by_token[token]}
        if _scalar_kinds(case):
            is_sure = is_smart and all(order[0] is case or all(map(_scalar_kinds, order)) for order in orders.values())
        else:
            is_sure = all(token in _CONTAINERS and _stands_out(case, order) for token, order in orders.items())
        case.ambiguous = may_tag and not (is_closed and is_sure)


def _stands_out(case: Case, order: tuple[Case, ...]) -> bool:
    content = case.variant.content
    own = content.base if isinstance(content, SubclassCodec) else content
    members = own.contract.members if isinstance(own, ClassCodec) and case.outline else ()
    always = [member.name for member in members if member.always_written]
    literals = {name: case.outline.literals[name] for name in always if name in case.outline.literals}  # type: ignore[union-attr]
    return all(other is case or unions.is_ruled_out(other, literals) for other in order)


def _source(work: Inspection, cases: list[Shape]) -> Codec:
    """Reads a value with no tag for pydantic, in the spelling of the case that it looks like."""
    by_token: dict[Token, list[Shape]] = {}
    stage = Stage.MADE if work.mapper.tracks or work.mapper.hooked else Stage.INPUT
    if not any(differences.needs_translation(work, case) for case in cases):
        return inputs.plain(work)
    for case in cases:
        reader = _at_stage(work, case, stage)
        contract = work.content(reader).contract
        for token in first_tokens(contract, work.serializer.is_text)[1] if contract.kind != "dynamic" else ():
            is_apt = token in _CONTAINERS or stage is Stage.INPUT or differences.is_spelled_otherwise(work, case)
            by_token.setdefault(token, []).extend([reader] * is_apt)
    found = {token: work.content(readers[0]) for token, readers in by_token.items() if readers}
    for token in _CONTAINERS:
        if len(by_token.get(token, ())) > 1:
            found[token] = unions.rule(work, Shape(Union, tuple(by_token[token])))
    numbers = [Shape(case.origin) for case in cases if case.origin in (int, float, Decimal)]
    if Shape(Decimal) in numbers and work.serializer.format_name != "plain":
        typed = work.content(Shape(Union, tuple(dict.fromkeys(numbers))) if len(set(numbers)) > 1 else numbers[0])
        found[Token.NUMBER] = inputs.or_plain(work, typed)
    return inputs.for_tokens(work, found)


def _chooser(work: Inspection, shape: Shape, part: Part, choices: list[Node]) -> Callable[[Any], Any]:
    """Asks pydantic which case it would read, with none of the program's validators."""
    has_objects = part.has_objects and not _is_decided_first(work, part)
    mode = "python" if parts.reads_objects(work) else "objects" if has_objects else "json"

    def prepare(call: LibraryCall) -> None:
        functions = [{"type": "no-info", "function": functools.partial(paired, index)} for index in range(len(choices))]
        numbered = [
            {"type": "function-after", "function": function, "schema": node}
            for function, node in zip(functions, choices, strict=True)
        ]
        node = {"type": "union", "choices": numbered, "mode": part.node.get("mode", "smart")}
        changes = dict.fromkeys((id(found) for choice in choices for found in part.schema.walk(choice)), _without_code)
        schema = Schema(part.schema.standalone(node, changes))
        call.of_value = calls.validator(schema, schema.root, part.config, shape.label, mode)

    return LibraryCall(lambda error, _: error, prepare)


def _without_code(node: Node) -> Node:
    function = node.get("function")
    if isinstance(function, dict) and not nodes.is_pydantics(function["function"]):
        # The node stays, since what it does to the input can decide the case.
        passing = (lambda value, handler: handler(value)) if node["type"] == "function-wrap" else (lambda value: value)
        return node | {"function": {"type": "no-info", "function": passing}}
    if node["type"] == "default":
        return {"type": "default", "schema": node["schema"], "default": node.get("default"), "validate_default": False}
    if node["type"] in ("model", "dataclass"):
        blank = type(node["cls"].__name__, (), {})
        return {
            key: part for key, part in node.items() if key not in ("post_init", "custom_init", "generic_origin")
        } | {"cls": blank}
    return {key: part for key, part in node.items() if key != "missing"}
