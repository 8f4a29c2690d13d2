"""Dataclasses."""

import dataclasses
import types
from typing import Any

from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import constructors
from shapeshift.mapping.kinds.structure import Field, Structure
from shapeshift.mapping.scopes import ClassScopes, is_class_variable

claims = dataclasses.is_dataclass


def describe(scopes: ClassScopes) -> Structure:
    cls = scopes.cls
    introspection.refuse_native_state(cls)
    fields = fields_of(scopes)
    # A frozen class's __init__ goes round __setattr__, and so may we.
    assigns_plainly = cls.__dataclass_params__.frozen or cls.__setattr__ is object.__setattr__
    transparent = (
        assigns_plainly
        and constructors.stores_plainly(cls, fields)
        and all(field.parameter and field.role == "state" for field in fields)
    )
    generated = _is_generated(cls.__init__)
    post_init = generated and "__post_init__" in cls.__init__.__code__.co_names
    found = Structure(fields, transparent=transparent, post_init="__post_init__" if post_init else None)
    return constructors.of_decorated(scopes, found, "__dataclass_fields__", generated)


def fields_of(scopes: ClassScopes) -> list[Field]:
    """The fields of a dataclass, with its InitVars."""
    stored = {field.name for field in dataclasses.fields(scopes.cls)}
    fields = []
    for name, field in scopes.cls.__dataclass_fields__.items():
        if name not in stored and is_class_variable(field.type):
            continue
        default = NO_DEFAULT if field.default is dataclasses.MISSING else field.default
        factory = None if field.default_factory is dataclasses.MISSING else field.default_factory
        optional = default is not NO_DEFAULT or factory is not None or not field.init
        fields.append(
            Field(
                name,
                scopes.declared(name, field.type),
                name if field.init else None,
                default,
                factory,
                optional,
                "state" if name in stored else "argument",
            )
        )
    return fields


def _is_generated(method: Any) -> bool:
    """Whether the dataclasses module wrote this method."""
    return isinstance(method, types.FunctionType) and method.__code__.co_qualname.startswith("__create_fn__.")
