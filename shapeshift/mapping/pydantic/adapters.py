"""Any type that pydantic has a schema for, mapped as if it were a member of a model."""

from __future__ import annotations

from typing import Any

from shapeshift._core.wire.codec import Codec
from shapeshift.mapping.classes import member_settings
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.pydantic import calls, nodes, parts, recognition, settings
from shapeshift.mapping.pydantic.nodes import Node, Schema
from shapeshift.mapping.pydantic.parts import Part

_ALIKE = {
    "model",
    "model-fields",
    "model-field",
    "default",
    "nullable",
    "definitions",
    "definition-ref",
    "tagged-union",
}
_ALIKE |= {"list", "dict", "any", "enum", "literal", "date", "time", "datetime", "uuid", "union", *parts.SCALARS}
_WRITTEN_ALIKE = {*_ALIKE, "decimal", "tuple", "set", "frozenset", "function-after", "function-before"}
# The settings that we leave to pydantic, although a model that has one can be mapped.
_UNUSUAL = ("ser_json_", "polymorphic_", "validate_default", "revalidate_")


class Adapted:
    """An annotation with pydantic's schema of it."""

    def __init__(self, annotation: Any, core_schema: Any) -> None:
        self.annotation, schema = annotation, Schema(core_schema)
        self.part = parts.without_default(Part(schema, schema.root, {}))

    def codec(self, work: Inspection) -> Codec:
        """For a place where it is declared."""
        shape = parts.member(work, work.mapper.scope.shape(self.annotation), self.part)
        return work.slot(member_settings.outside_a_class(work.mapper, shape)[0])

    def validator(self, work: Inspection) -> Any:
        """pydantic's own, which is also told our names for members, and those that we ignore."""
        return calls.rebuilt(self.part.schema.standalone(self.part.node, settings.changes(work, self.part)), {})

    def is_read_alike(self) -> bool:
        """Whether all that we read of it is what pydantic makes of the plain data, and no code runs either way."""
        schema, root = self.part.schema, self.part.node
        return not schema.runs_code(root) and all(
            node["type"] in _ALIKE and not node.get("computed_fields") and self._is_usual(node)
            for node in schema.walk(root)
        )

    def is_written_alike(self) -> bool:
        """Whether all that we write for it is what pydantic would, and no code runs either way."""
        return all(
            node["type"] in _WRITTEN_ALIKE and self._is_usual(node) and "serialization_exclude_if" not in node
            for node in self.part.schema.walk(self.part.node)
        )

    def _is_usual(self, node: Node) -> bool:
        if "serialization" in node or any(key.startswith(_UNUSUAL) for key in (*node, *node.get("config", ()))):
            return False
        if node["type"] == "model":
            return not recognition.is_table(node["cls"])
        if node["type"] == "union":
            return all(isinstance(case, dict) and case["type"] in parts.SCALARS for case in node["choices"])
        if node["type"] == "dict":
            return node.get("keys_schema", nodes.ANY_NODE)["type"] in ("str", "any")
        return not callable(node.get("discriminator"))
