"""pydantic's models and dataclasses. We read and write their members, and pydantic validates and builds."""

import functools
import sys
from collections.abc import Iterator
from typing import Any

from shapeshift._core import user_code
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.pydantic_calls import Model
from shapeshift._core.codecs.values.constraints import HandoverCodec
from shapeshift._core.errors import SerializationError
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import SurrogateContract, UndocumentedContract
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds.structure import Extras, Field, Structure
from shapeshift.mapping.pydantic import pydantic_values
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import ANY, Shape, UnmappableError
from shapeshift.marks import Constraint

_SEES_INPUT = ("before", "wrap", "plain")


def claims(cls: type) -> bool:
    return introspection.is_pydantic_model(cls)


def describe(scopes: ClassScopes) -> Structure:
    if not hasattr(scopes.cls, "__pydantic_validator__"):
        raise UnmappableError(
            f"{scopes.cls.__name__} is a model of pydantic 1; move it to pydantic 2, "
            "or pass a converter or a Surrogate for it in converters="
        )
    return _Model(scopes).structure()


class _Model:
    """One model or dataclass."""

    def __init__(self, scopes: ClassScopes) -> None:
        self.scopes = scopes
        self.cls = cls = scopes.cls
        self.calls = Model(cls)
        self.is_dataclass = self.calls.is_dataclass
        self._finish_definition()
        self.config = cls.__pydantic_config__ if self.is_dataclass else cls.model_config
        self.decorators = cls.__pydantic_decorators__
        self.infos = cls.__pydantic_fields__
        whole = (*self.decorators.model_validators.values(), *self.decorators.root_validators.values())
        # Such a validator may take names that are no members, and supply members that the document lacks.
        self.sees_input = any(found.info.mode in _SEES_INPUT for found in whole)

    def _finish_definition(self) -> None:
        cls = self.cls
        if cls.__pydantic_complete__:
            return
        rebuild = sys.modules["pydantic.dataclasses"].rebuild_dataclass if self.is_dataclass else None
        try:
            (functools.partial(rebuild, cls) if rebuild else cls.model_rebuild)(
                _types_namespace=dict(self.scopes.supplied)
            )
        except NameError as error:
            raise UnmappableError(
                f"{cls.__name__} uses the name {error.name!r}, which is not defined at module level; "
                f'pass namespace={{"{error.name}": {error.name}}} to the serializer'
            ) from None

    def structure(self) -> Structure:
        fields = [self._field(name, info) for name, info in self.infos.items()]
        if self.decorators.model_serializers:
            return Structure([], make_codec=self._serialized_whole)
        if getattr(self.cls, "__pydantic_root_model__", False):
            return Structure([], make_codec=functools.partial(self._root, fields[0]))
        fields += [self._computed(name, found) for name, found in self.decorators.computed_fields.items()]
        extra = self.config.get("extra")
        found = Structure(
            fields, build=self.calls.build, builds_from_anything=self.sees_input, also_takes=self.calls.is_twin
        )
        reads_paths = any(path for info in self.infos.values() for path in _read_names(info) if len(path) > 1)
        if extra == "allow":
            found.extras = Extras(lambda: ANY, self.calls.extras)
        elif self.sees_input or reads_paths or getattr(self.cls, "__pydantic_custom_init__", False):
            found.extras = Extras(lambda: ANY, functools.partial(member_plans.take_constant, {}), are_kept=False)
            for field in fields:
                field.optional = True
        else:
            found.refuses_unknown = extra == "forbid"
        return found

    # Members

    def _field(self, attribute: str, info: Any) -> Field:
        paths = _read_names(info) if self.config.get("validate_by_alias", True) else []
        names = [path[0] for path in paths if len(path) == 1]
        if not paths or self.config.get("validate_by_name") or self.config.get("populate_by_name"):
            names.append(attribute)
        written = info.serialization_alias if info.serialization_alias in names else next(iter(names), attribute)
        self.calls.parameters[attribute] = written
        field = Field(attribute, lambda: self._shape(attribute, info.annotation, info), written)
        if paths:
            field.name, field.aliases = written, tuple(name for name in names if name != written)
            # Format version 1 stored these classes by attribute.
            stored = self.is_dataclass or not any(other.is_required() for other in self.infos.values())
            field.public_alias = attribute if stored and names else None
        if info.init is False and self.is_dataclass:
            field.parameter = None
        field.optional = not info.is_required() or field.parameter is None
        if info.default_factory is None:
            field.default = field.default if info.is_required() else info.default
        elif not getattr(info, "default_factory_takes_validated_data", False):
            field.factory = info.default_factory
        field.role = "argument" if info.init_var else "excluded" if info.exclude else "state"
        if (exclude_if := getattr(info, "exclude_if", None)) is not None:
            field.omit = functools.partial(user_code.call, exclude_if, f"exclude_if of {attribute}")
        if not names:
            field.take = functools.partial(_refuse_path, self.cls, attribute)
        field.notes = metadata.pydantic_notes(info)
        field.unchecked_default = True
        field.make_codec = self._member_codec
        return field

    def _computed(self, attribute: str, decorator: Any) -> Field:
        info = decorator.info
        declared = info.return_type
        if introspection.library_name(type(declared)) == "pydantic_core.PydanticUndefinedType":
            declared = getattr(decorator.func, "__annotations__", {}).get("return", Any)
        field = Field(attribute, self.scopes.later(self.cls, declared), None, optional=True, role="derived")
        field.name, field.notes = info.alias, metadata.pydantic_notes(info)
        field.make_codec = self._member_codec
        return field

    def _shape(self, attribute: str, annotation: Any, info: Any) -> Shape:
        shape = self.scopes.later(self.scopes.declarer(attribute) or self.cls, annotation)()
        marks = [*info.metadata, *([metadata.Discriminator(info.discriminator)] if info.discriminator else [])]
        lengths = {key: self.config.get(f"str_{key}") for key in ("min_length", "max_length")}
        by_type: dict[Any, Any] = {str: Constraint(**lengths)} if any(lengths.values()) else {}
        # We would read 3.0 as 3 before pydantic could refuse it.
        if self.config.get("strict") and not any(hasattr(mark, "strict") for mark in info.metadata):
            by_type[int] = sys.modules["pydantic"].Strict()
        for cls, mark in by_type.items():
            shape = shape.rewritten(functools.partial(_marked_if, cls, mark))
        return shape.with_marks(*marks)

    def _decorates(self, group: str, attribute: str) -> Iterator[Any]:
        for found in getattr(self.decorators, group).values():
            if attribute in found.info.fields or "*" in found.info.fields:
                yield found.info

    def _member_codec(self, work: Inspection, shape: Shape, member: member_plans.MemberPlan) -> Codec:
        attribute = member.attribute
        validators = (*self._decorates("field_validators", attribute), *self._decorates("validators", attribute))
        serialized = any(self._decorates("field_serializers", attribute))
        encoders = self.config.get("json_encoders") or ()
        serialized |= any(isinstance(part.origin, type) and part.origin in encoders for part in shape.walk())
        # Its members hold the values of enums, which only pydantic can tell from other values.
        holds_values = self.config.get("use_enum_values") and any(
            hasattr(part.origin, "_member_map_") for part in shape.walk()
        )
        typed = None if serialized or holds_values else pydantic_values.typed_codec(work, shape, work.slot)
        if typed is None:
            member.take = member.take or functools.partial(self.calls.serialize_member, attribute)
            contract = UndocumentedContract(Any) if serialized else pydantic_values.contract_of(shape)
            return described(pydantic_values.untyped_handover(work, shape), contract)
        sees_input = self.sees_input or any(info.mode in _SEES_INPUT for info in validators)
        return pydantic_values.handover(work, shape, typed, typed, sees_input, coerces=True)

    # Classes that are not written as their members

    def _whole(self, work: Inspection, inner: Codec, take: Any) -> Codec:
        shape = self.scopes.shape
        codec = SurrogateCodec(shape.label, inner, self.calls.takes, take, self.calls.build, True)
        return work.rigid(described(codec, SurrogateContract(shape.annotation, inner.contract)), "a model")

    def _serialized_whole(self, work: Inspection) -> Codec:
        inner: HandoverCodec = pydantic_values.untyped_handover(work, ANY)
        described(inner, UndocumentedContract(self.cls))
        return self._whole(work, inner, self.calls.serialize)

    def _root(self, field: Field, work: Inspection) -> Codec:
        member = member_plans.MemberPlan(field.attribute, field.attribute)
        inner = work.recursive(self.scopes.shape, lambda: self._member_codec(work, field.shape(), member))
        if member.take is not None:
            return self._serialized_whole(work)
        return self._whole(work, inner, functools.partial(user_code.get, attribute=field.attribute))


def _marked_if(cls: type, mark: Any, part: Shape) -> Shape:
    return part.with_marks(mark) if part.origin is cls else part


def _read_names(info: Any) -> list[list[Any]]:
    """The paths that pydantic reads a field from, if it has aliases. Nearly all are one name."""
    alias = info.validation_alias or info.alias
    if alias is None or isinstance(alias, str):
        return [[alias]] if alias else []
    paths: list[Any] = alias.convert_to_aliases()
    return paths if hasattr(alias, "choices") else [paths]


def _refuse_path(cls: type, attribute: str, instance: Any) -> Any:
    raise SerializationError(
        f"{cls.__name__} reads {attribute} only from an AliasPath, so it would not read back; "
        "add a name with AliasChoices, or set validate_by_name"
    )
