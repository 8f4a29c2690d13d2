"""Classes for any JSON document, inferred from its values."""

import dataclasses
import itertools
import keyword
from typing import Any, NotRequired, Optional, TypedDict

import attrs
import msgspec
import pydantic

_numbers = itertools.count()


def plain_class(name, fields):
    return dataclasses.make_dataclass(name, fields, kw_only=True)


def slotted_class(name, fields):
    return dataclasses.make_dataclass(name, fields, kw_only=True, slots=True)


def attrs_class(name, fields):
    members = {key: attrs.field(type=kind, default=(*rest, attrs.NOTHING)[0]) for key, kind, *rest in fields}
    cls = attrs.make_class(name, members, slots=True, kw_only=True)
    cls.__annotations__ = {key: kind for key, kind, *_ in fields}
    return cls


def typed_dict(name, fields):
    return TypedDict(name, {key: NotRequired[kind] if default else kind for key, kind, *default in fields})


def struct_class(name, fields):
    return msgspec.defstruct(name, fields, kw_only=True)


def model_class(name, fields):
    declared = {field[0]: (field[1], *(field[2:] or [...])) for field in fields}
    return pydantic.create_model(name, __config__={"protected_namespaces": ()}, **declared)


def infer(values, make_class):
    """The narrowest annotation for all the values. Maps whose keys could be attributes become classes."""
    present = [value for value in values if value is not None]
    kinds = {type(value) for value in present}
    if kinds == {int, float}:
        kinds = {float}
    if len(kinds) != 1:
        return Any
    found = kinds.pop()
    if found is list:
        found = list[infer([item for value in present for item in value], make_class)]
    elif found is dict:
        found = _infer_map(present, make_class)
    return Optional[found] if len(present) < len(values) else found  # noqa: UP045


def _infer_map(maps, make_class):
    names = list(dict.fromkeys(name for entries in maps for name in entries))
    if not names or len(names) > 100 or not all(name.isidentifier() and not keyword.iskeyword(name) for name in names):
        return dict[str, infer([value for entries in maps for value in entries.values()], make_class)]
    fields = []
    for name in names:
        annotation = infer([entries.get(name) for entries in maps], make_class)
        fields.append((name, annotation) if all(name in entries for entries in maps) else (name, annotation, None))
    return make_class(f"Record{next(_numbers)}", fields)
