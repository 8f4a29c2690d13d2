"""Our settings for members, put into pydantic's schema.

Input is translated before pydantic sees it. But a validator may move a map to where no translation was made, and an
object or a path may give a member. So pydantic itself is told our names, and what we ignore.
"""

from __future__ import annotations

import functools
import sys
from typing import Any

from shapeshift.mapping.classes import member_settings, naming
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds.structure import Field
from shapeshift.mapping.pydantic import nodes, parts
from shapeshift.mapping.pydantic.nodes import Node
from shapeshift.mapping.pydantic.parts import Part
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import ANY, Shape
from shapeshift.marks import Member


def of_members(work: Inspection, part: Part) -> dict[str, Member]:
    """What has been said of each member of a class."""
    cls = part.schema.layers(part.node)[-1]["cls"]
    if ("settings", cls) not in work.notes:
        scopes, given = (
            ClassScopes(Shape(cls), work.mapper.scope.supplied),
            member_settings.given_settings(work.serializer, cls),
        )
        found = work.notes["settings", cls] = {}
        for attribute in parts.fields_of(part)[1]:
            declared = parts.annotation_of(scopes, attribute) or ANY
            field = Field(attribute, functools.partial(Shape.with_marks, declared), attribute, optional=True)
            found[attribute] = member_settings.resolve(work.mapper, field, given.get(attribute))[2]
    settings: dict[str, Member] = work.notes["settings", cls]
    return settings


def changes(work: Inspection, start: Part) -> nodes.Changes:
    """The changes to the members' nodes of every class within a part."""
    found: nodes.Changes = {}
    for node in start.schema.walk(start.node):
        if node["type"] not in nodes.CLASSES or not isinstance(node.get("cls"), type):
            continue
        part = start.at(node)
        holder, fields = parts.fields_of(part)
        policy = member_settings.options_of(work.serializer, node["cls"]).get("naming", work.serializer.naming)
        paths = {attribute: parts.read_paths(holder, attribute, field) for attribute, field in fields.items()}
        taken = {path[0] for each in paths.values() for path in each}
        for attribute, settings in of_members(work, part).items():
            field = fields[attribute]
            renamed = [] if "validation_alias" in field else [naming.rename(policy, attribute)]
            ours = [
                [name]
                for name in (*([settings.name] if settings.name else renamed), *settings.aliases)
                if name not in taken
            ]
            if settings.ignore or settings.computed:
                found[id(field)] = _never_read
            elif ours:
                found[id(field)] = functools.partial(_also_read_from, ours + paths[attribute])
    return found


def _also_read_from(paths: list[list[Any]], field: Node) -> Node:
    return field | {"validation_alias": paths}


def _never_read(field: Node) -> Node:
    core, inner = sys.modules["pydantic_core"], field["schema"]
    has_default = inner["type"] == "default"

    def decline(_: Any) -> None:
        raise core.PydanticUseDefault if has_default else core.PydanticOmit

    declining = core.core_schema.no_info_plain_validator_function(decline)
    return field | {"schema": inner | {"schema": declining, "validate_default": False} if has_default else declining}
