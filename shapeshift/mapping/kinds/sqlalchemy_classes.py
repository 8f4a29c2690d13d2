"""SQLAlchemy's mapped classes: dataclasses, and those that keep its constructor. `Mapped[T]` stands for `T`."""

import dataclasses
from functools import partial
from typing import Any

from shapeshift._core.codecs import member_plans
from shapeshift.contracts import NO_DEFAULT
from shapeshift.mapping import introspection
from shapeshift.mapping.kinds import constructors, data_classes
from shapeshift.mapping.kinds.structure import Field, OtherState, Structure
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import NONE, Shape, UnmappableError


def claims(cls: type) -> bool:
    return "_sa_class_manager" in vars(cls) and hasattr(cls, "__mapper__")


def describe(scopes: ClassScopes) -> Structure:
    cls = scopes.cls
    mapper, manager = cls.__mapper__, cls._sa_class_manager
    # A relationship names its class in a string, which SQLAlchemy looks up among the classes of one base.
    related = {other.class_.__name__: other.class_ for other in mapper.registry.mappers}
    scopes = ClassScopes(scopes.shape, {**related, **scopes.supplied})
    if dataclasses.is_dataclass(cls):
        found = Structure(data_classes.fields_of(scopes))
    elif manager.original_init is mapper.registry.constructor:
        annotated = constructors.annotated_attributes(scopes, cls.__mro__)
        fields = [dataclasses.replace(f, parameter=f.attribute) for f in annotated if f.attribute in mapper.attrs]
        found = Structure(fields, other_state=OtherState("annotate it as Mapped[T]", frozenset(["_sa_instance_state"])))
    else:
        raise UnmappableError(
            f"{cls.__name__} has a constructor of its own; derive it from MappedAsDataclass, "
            "or pass a converter or a Surrogate for it in converters="
        )
    for field in found.fields:
        _adapt(field, field.attribute in mapper.relationships)
    found.blank = manager.new_instance
    return found


def _adapt(field: Field, is_relationship: bool) -> None:
    declared, name = field.shape, field.attribute

    def shape() -> Shape:
        outer = declared()
        if introspection.library_name(outer.origin) != "sqlalchemy.Mapped":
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
