"""attrs classes. Their constructors run their validators and converters."""

import sys
import types
from typing import Any

from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import constructors
from shapeshift.mapping.kinds.structure import Field, Structure
from shapeshift.mapping.scopes import ClassScopes

_FIELDS = "__attrs_attrs__"
_POST_INIT = "__attrs_post_init__"
# A constructor that uses any other name does something that we do not know of, and is called.
_USUAL_NAMES = {"_cached_setattr_get", "__dict__", "NOTHING", "_config", "_run_validators", _POST_INIT}


def claims(cls: type) -> bool:
    nearest = introspection.owner(cls, _FIELDS, "__dataclass_fields__")
    return nearest is not None and _FIELDS in vars(nearest)


def describe(scopes: ClassScopes) -> Structure:
    cls = scopes.cls
    introspection.refuse_native_state(cls)
    init = cls.__init__
    generated = isinstance(init, types.FunctionType) and init.__code__.co_filename.startswith("<attrs generated")
    found = Structure([_field(scopes, attribute) for attribute in cls.__attrs_attrs__])
    if generated and _only_assigns(cls) and constructors.stores_plainly(cls, found.fields):
        names = init.__code__.co_names
        found.transparent = True
        found.validators = tuple((at, a.validator, a) for at, a in enumerate(cls.__attrs_attrs__) if a.validator)
        found.validation_switch = init.__globals__.get("_config")
        found.post_init = _POST_INIT if _POST_INIT in names else None
    return constructors.of_decorated(scopes, found, _FIELDS, generated)


def _only_assigns(cls: Any) -> bool:
    """Whether a generated constructor does no more than assign, validate and call `__attrs_post_init__`."""
    attributes, names = cls.__attrs_attrs__, set(cls.__init__.__code__.co_names)
    names |= {constant for constant in cls.__init__.__code__.co_consts if isinstance(constant, str)}
    if any(not a.init or a.converter or getattr(a.default, "takes_self", False) is True for a in attributes):
        return False
    # The hooks that attrs puts in __setattr__ are for later changes, and its constructor goes round them.
    has_own_hooks = getattr(cls.__setattr__, "__globals__", {}).get("__name__") == "attr._make"
    if cls.__setattr__ is not object.__setattr__ and not (has_own_hooks and "_cached_setattr_get" in names):
        return False
    own = {prefix + a.name for a in attributes for prefix in ("", "__attr_", "__attr_factory_", "__attr_validator_")}
    return names <= own | _USUAL_NAMES and all(f"__attr_validator_{a.name}" in names for a in attributes if a.validator)


def _field(scopes: ClassScopes, attribute: Any) -> Field:
    attrs = sys.modules["attr"]
    default = NO_DEFAULT if attribute.default is attrs.NOTHING else attribute.default
    optional = default is not NO_DEFAULT or not attribute.init
    factory = None
    if isinstance(default, attrs.Factory):
        default, factory = NO_DEFAULT, None if default.takes_self else default.factory
    shape = scopes.declared(attribute.name, attribute.type or Any)
    field = Field(attribute.name, shape, attribute.alias if attribute.init else None, default, factory, optional)
    field.public_alias = field.parameter if field.parameter != attribute.name else None
    return field
