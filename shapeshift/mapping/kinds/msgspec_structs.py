"""msgspec's `Struct`, with the names, tag and policies of its class."""

import dataclasses
import operator
import sys
from functools import partial
from typing import Any, Literal, Union

from shapeshift._core.codecs import member_plans
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import msgspec_values
from shapeshift.mapping.kinds.structure import Field, Structure
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import Shape, union_of


def claims(cls: type) -> bool:
    return introspection.derives_from(cls, "msgspec.Struct")


def describe(scopes: ClassScopes) -> Structure:
    cls = scopes.cls
    config = cls.__struct_config__
    defaults = dict(zip(reversed(cls.__struct_fields__), reversed(cls.__struct_defaults__), strict=False))
    fields = [
        _field(scopes, attribute, name, defaults)
        for attribute, name in zip(cls.__struct_fields__, cls.__struct_encode_fields__, strict=True)
    ]
    if config.tag is not None:
        tag = Field("__tag__", lambda: Shape(Literal, (config.tag,)), None, optional=not config.array_like)
        take = partial(member_plans.take_constant, config.tag)
        fields.insert(0, dataclasses.replace(tag, role="tag", name=config.tag_field, take=take))
    return Structure(
        fields,
        "vector" if config.array_like else "attributes",
        refuses_unknown=config.forbid_unknown_fields,
        omits_defaults=config.omit_defaults,
        spelling=msgspec_values.rule,
    )


def _field(scopes: ClassScopes, attribute: str, name: str, defaults: dict[str, Any]) -> Field:
    msgspec = sys.modules["msgspec"]
    declared = scopes.declared(attribute)

    def without_unset() -> Shape:
        shape = declared()
        if shape.origin is not Union:
            return shape
        return union_of([case for case in shape.args if case.origin is not msgspec.UnsetType]).with_marks(
            *shape.metadata
        )

    default = defaults.get(attribute, msgspec.NODEFAULT)
    field = Field(attribute, without_unset, attribute, optional=default is not msgspec.NODEFAULT)
    field.name = None if name == attribute else name
    field.unchecked_default = True
    if default is msgspec.UNSET:
        field.unset = default
        field.omit = partial(operator.is_, default)
    elif introspection.library_name(type(default)) == "msgspec.Factory":
        field.factory = default.factory
    elif field.optional:
        field.default = default
    return field
