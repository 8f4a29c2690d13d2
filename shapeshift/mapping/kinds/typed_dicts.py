"""`TypedDict`, from typing or typing_extensions."""

from collections.abc import Callable
from functools import partial

from shapeshift._core.codecs.classes.typed_dicts import undeclared_entries
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds.structure import Extras, Field, Structure
from shapeshift.mapping.scopes import ClassScopes, own_annotations
from shapeshift.mapping.shapes import Shape

claims = introspection.is_typed_dict


def describe(scopes: ClassScopes) -> Structure:
    fields = []
    for name, annotation in own_annotations(scopes.cls).items():
        # A TypedDict lists inherited members too. The furthest base that has one knows its type variables.
        owner = next(base for base in scopes.by_class if own_annotations(base).get(name) == annotation)
        shape = scopes.later(owner, annotation)
        # Under future annotations, typing cannot see Required and NotRequired.
        qualifiers = shape().qualifiers
        required = "Required" in qualifiers or (
            "NotRequired" not in qualifiers and name in scopes.cls.__required_keys__
        )
        fields.append(Field(name, shape, name, optional=not required))
    found = Structure(fields, "entries")
    for base in reversed(scopes.by_class):
        extra_items = _extra_items(scopes, base)
        found.refuses_unknown = bool(getattr(base, "__closed__", False)) and extra_items is None
        if extra_items is not None and getattr(extra_items().origin, "_name", None) in ("Never", "NoReturn"):
            found.refuses_unknown = True
        elif extra_items is not None:
            found.extras = Extras(extra_items, partial(undeclared_entries, frozenset(own_annotations(scopes.cls))))
        if found.refuses_unknown or found.extras:
            break
    return found


def _extra_items(scopes: ClassScopes, cls: type) -> Callable[[], Shape] | None:
    annotation = getattr(cls, "__extra_items__", NotImplemented)
    is_unset = annotation is NotImplemented or repr(annotation).endswith("NoExtraItems")
    return None if is_unset else scopes.later(cls, annotation)
