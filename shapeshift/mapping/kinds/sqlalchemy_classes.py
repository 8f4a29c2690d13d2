"""SQLAlchemy's mapped classes, however they were declared. Its own inspection says what their members are."""

import dataclasses
import sys
from functools import partial
from typing import Any, Union

from shapeshift._core.codecs import member_plans
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import data_classes
from shapeshift.mapping.kinds.structure import Field, OtherState, Structure
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import ANY, NONE, Shape, union_of


def claims(cls: type) -> bool:
    return "_sa_class_manager" in vars(cls) and sys.modules["sqlalchemy"].inspect(cls, False) is not None


def describe(scopes: ClassScopes) -> Structure:
    cls = scopes.cls
    mapper = sys.modules["sqlalchemy"].inspect(cls)
    # A relationship names its class in a string, which SQLAlchemy looks up among the classes of one base.
    related = {other.class_.__name__: other.class_ for other in mapper.registry.mappers}
    scopes = ClassScopes(scopes.shape, {**related, **scopes.supplied})
    stored = {found.key: found for found in mapper.column_attrs}
    # One that is a query of its own has no value.
    stored |= {found.key: found for found in mapper.relationships if found.lazy not in ("dynamic", "write_only")}
    fields = data_classes.fields_of(scopes) if dataclasses.is_dataclass(cls) else []
    found = Structure(
        fields, other_state=OtherState("map it to a column", frozenset(["_sa_instance_state", *mapper.attrs.keys()]))
    )
    found.blank = mapper.class_manager.new_instance
    # Any other is made as a query makes it, with no constructor, and each member is then set through its events.
    found.skips_constructor = not dataclasses.is_dataclass(cls)
    found.other_state = found.other_state if found.skips_constructor else None
    declared = {field.attribute for field in fields}
    order = [name for base in reversed(cls.__mro__) for name in vars(base).get("__annotations__", ())]
    for name in sorted(stored.keys() - declared, key=[*order, *stored].index):
        shape = scopes.declared(name) if scopes.declarer(name) else partial(_shape_of, stored[name])
        fields.append(Field(name, shape, None, optional=True))
    for field in fields:
        _adapt(field, stored.get(field.attribute))
    return found


def _shape_of(attribute: Any) -> Shape:
    """The type of a member that has no annotation."""
    if not hasattr(attribute, "columns"):
        one = Shape(attribute.mapper.class_)
        made = attribute.collection_class or list
        return Shape(set if made is set else list, (one,)) if attribute.uselist else Shape(Union, (one, NONE))
    column = attribute.columns[0]
    shape = _python_type(column.type)
    return union_of([shape, NONE]) if shape != ANY and getattr(column, "nullable", True) else shape


def _python_type(column_type: Any) -> Shape:
    if introspection.derives_from(type(column_type), "sqlalchemy.JSON"):
        return ANY
    if introspection.derives_from(type(column_type), "sqlalchemy.ARRAY") and (column_type.dimensions or 1) == 1:
        return Shape(list, (_python_type(column_type.item_type),))
    try:
        found = column_type.python_type
    except NotImplementedError:
        found = object
    if found is object and hasattr(column_type, "impl_instance"):
        stored = _python_type(column_type.impl_instance)
        # A decorator's values may be of the type that it stores, or of any other.
        return stored if stored == ANY else Shape(Union, (stored, ANY))
    return ANY if found is object else Shape(found)


def _adapt(field: Field, attribute: Any) -> None:
    declared, name = field.shape, field.attribute
    is_relationship = attribute is not None and not hasattr(attribute, "columns")
    is_expression = attribute is not None and not is_relationship and not hasattr(attribute.columns[0], "nullable")
    if field.parameter is None and (is_expression or getattr(attribute, "viewonly", False)):
        field.role = "derived"

    def shape() -> Shape:
        outer = declared()
        if not introspection.derives_from(outer.origin, "sqlalchemy.Mapped"):
            return outer
        return outer.argument(0).with_marks(*outer.metadata)

    def make_codec(work: Any, member_shape: Shape, member: member_plans.MemberPlan) -> Any:
        # What was never set looks like None. It is not an int, and as a relationship it would clear the foreign key.
        if field.optional and (is_relationship or NONE not in member_shape.args):
            member.take = partial(member_plans.take_if_set, name)
        return work.slot(member_shape)

    field.shape, field.make_codec, field.unchecked_default = shape, make_codec, True
    if introspection.library_name(type(field.default)) == "sqlalchemy.LoaderCallableStatus":
        field.default = NO_DEFAULT
