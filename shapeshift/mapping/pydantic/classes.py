"""Models, and the dataclasses and TypedDicts that pydantic validates.

We read the members and build the instance, where nothing of the class needs more. If a validator looks at other
members, pydantic gets the members as we have read them. If one sees the class's input, pydantic gets that.
"""

from __future__ import annotations

import copy
import dataclasses
import functools
import operator
from collections.abc import Callable
from typing import Any

from shapeshift._core import user_code
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.classes.recording import Assembly, RecordingMaker, parts_of_one
from shapeshift._core.codecs.classes.typed_dicts import undeclared_entries
from shapeshift._core.codecs.handover import Chain, HandedCodec
from shapeshift._core.codecs.omission import same
from shapeshift._core.errors import SerializationError
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import Role
from shapeshift.contracts import NO_DEFAULT, SurrogateContract, UndocumentedContract
from shapeshift.mapping.classes import member_settings
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.kinds.structure import Extras, Field, Structure
from shapeshift.mapping.pydantic import calls, differences, inputs, nodes, parts, recognition, writers
from shapeshift.mapping.pydantic.marks import add_extra_notes
from shapeshift.mapping.pydantic.nodes import ANY_NODE, Node
from shapeshift.mapping.pydantic.parts import Part, Stage
from shapeshift.mapping.scopes import ClassScopes
from shapeshift.mapping.shapes import Shape
from shapeshift.mapping.unions.unions import closeness
from shapeshift.marks import CollectUnknown, Constraint

_GIVEN, _EXTRAS, _PRIVATE = "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__"
_HOLDERS = {"model": "model-fields", "dataclass": "dataclass-args", "typed-dict": "typed-dict"}
_NOTES = ("title", "description", "examples", "deprecated")


def _is_written_as_members(part: Part) -> bool:
    own, (holder, fields) = part.schema.layers(part.node)[-1], parts.fields_of(part)
    every = [*part.schema.layers(part.node), *([] if own is holder.node else part.schema.layers(own["schema"]))]
    if any("serialization" in node for node in every) or holder.kind != _HOLDERS[own["type"]]:
        return False
    computed = holder.node.get("computed_fields", ())
    names = [
        path[0] for name, field in fields.items() for path in parts.read_paths(holder, name, field) if len(path) == 1
    ]
    names += [field.get("alias") or field["property_name"] for field in computed]
    return len(set(names)) == len(names) and all(map(nodes.is_known, (own, holder.node, *fields.values(), *computed)))


def reads_members(work: Inspection, part: Part) -> bool:
    """Whether each member of a class can be read by itself, and pydantic need not see the class's input."""
    layers, (holder, fields) = part.schema.layers(part.node), parts.fields_of(part)
    own = layers[-1]
    if own.get("root_model") or not _is_written_as_members(part) or own.get("custom_init"):
        return False
    if own is not holder.node and part.schema.resolve(own["schema"]) is not holder.node:
        return False
    if any(map(_is_more_than_a_check, layers[:-1])):
        return False
    if parts.reads_objects(work) and own.get("strict", holder.config.get("strict")):
        return False
    for attribute, field in fields.items():
        inner = holder.at(field["schema"])
        if any(len(path) > 1 for path in parts.read_paths(holder, attribute, field)):
            return False
        if inner.kind == "default" and (inner.setting("validate_default") or not nodes.is_known(inner.node)):
            return False
        value = parts.without_default(inner)
        if _split(value) is None or (work.mapper.gathers_faults and part.schema.needs_its_class(value.node)):
            return False
    return not part.schema.needs_its_class(holder.node.get("extras_schema", ANY_NODE))


def _is_more_than_a_check(layer: Node) -> bool:
    return layer["type"] != "function-after" or nodes.takes_info(layer) or nodes.signals(layer)


def _split(part: Part) -> tuple[Part, Node] | None:
    """For a member: the part that we read, and the node that is left for pydantic, beside the other members."""
    if not part.schema.needs_its_class(part.node):
        return part, ANY_NODE
    if part.kind in nodes.SEE_INPUT:
        return part.at(stage=Stage.INPUT), part.node
    inner = _split(part.at(part.node["schema"])) if part.kind in ("function-after", "nullable") else None
    if inner is None or "serialization" in part.node:
        # What its serializer wrote is not in our spelling.
        return None
    read = inner[0] if part.kind != "nullable" else inner[0].at({"type": "nullable", "schema": inner[0].node})
    return read, {key: value for key, value in part.node.items() if key != "ref"} | {"schema": inner[1]}


def describe(work: Inspection, shape: Shape) -> Structure:
    """The structure of a class, at the stage that it is marked with."""
    part = parts.part_of(work, shape)
    own = part.schema.class_node(part.node)
    if own is None or (own["cls"] is not shape.origin and not shape.args):
        # The class has given pydantic a schema of its own making.
        return Structure([], make_codec=lambda _: _written_whole(work, shape, part))
    if own.get("root_model") and not any("serialization" in node for node in part.schema.layers(part.node)):
        return Structure([], make_codec=lambda _: work.recursive(shape, lambda: _root(work, shape, part, own)))
    if not _is_written_as_members(part):
        return Structure([], make_codec=lambda _: _written_whole(work, shape, part))
    return _Class(work, shape, part, own).structure()


def _is_twin(cls: type, other: type) -> bool:
    """`Box[int]` is a subclass that pydantic makes of `Box`, and their instances can be equal."""
    return _generic(other) is _generic(cls)


def _generic(cls: type) -> Any:
    return getattr(cls, "__pydantic_generic_metadata__", {}).get("origin") or cls


def _accepts(work: Inspection, cls: Any) -> Callable[[Any], bool] | None:
    cuts = work.is_response
    return (
        None if issubclass(cls, dict) else lambda value: _is_twin(cls, type(value)) or (cuts and isinstance(value, cls))
    )


def _written_whole(work: Inspection, shape: Shape, part: Part) -> Codec:
    if part.stage is not Stage.VALUE:
        return inputs.plain(work)
    writers.refuse_settings(work, shape, part)
    writer = writers.dumped(
        work, shape, part, _accepts(work, shape.origin) if part.schema.class_node(part.node) else None
    )
    if writer.contract.kind == "undocumented":
        described(writer, UndocumentedContract(shape.origin))
    return inputs.handed(work, shape, part, writer, inputs.plain(work))


def _finishers(part: Part, label: str) -> list[Any]:
    """A class's validators that are given the instance, in the order that they run."""
    return [calls.of_function(layer["function"]["function"], label) for layer in part.schema.layers(part.node)[-2::-1]]


def _assembly(own: Node, slots: tuple[str, ...]) -> Assembly:
    name = own.get("post_init")
    return Assembly(
        own["cls"], slots, name and calls.of_function(operator.methodcaller(name, None), own["cls"].__name__)
    )


def _root(work: Inspection, shape: Shape, part: Part, own: Node) -> Codec:
    layers = part.schema.layers(part.node)
    sees_input = part.has_objects or any(layer["type"] in nodes.SEE_INPUT for layer in layers)
    root = parts.root_of(work, shape, part.at(stage=Stage.VALUE, has_objects=sees_input))
    assert root is not None
    if part.stage is not Stage.VALUE:
        return work.content(inputs.as_input(work, root, part.stage))
    inner, assembly = work.content(root), _assembly(own, (_GIVEN,))
    is_direct = nodes.is_known(own) and not own.get("custom_init") and not part.schema.needs_its_class(own["schema"])
    is_direct &= not any(map(_is_more_than_a_check, layers[:-1]))
    build = Chain(
        [functools.partial(parts_of_one, "root"), assembly, *_finishers(part, shape.label)] if is_direct else []
    )
    take = functools.partial(user_code.get, attribute="root")
    codec: Codec = SurrogateCodec(shape.label, inner, shape.origin, take, build, True)
    described(codec, SurrogateContract(shape.annotation, inner.contract))
    accepts: Any = _accepts(work, shape.origin)
    codec = HandedCodec(codec, None, codec, lambda value: (inner, value.root) if accepts(value) else None)
    if is_direct:
        return work.rigid(codec, "a root model")
    return inputs.handed(work, shape, part, codec, work.content(inputs.as_input(work, root)))


class _Class:
    """One class that is written as its members."""

    def __init__(self, work: Inspection, shape: Shape, part: Part, own: Node) -> None:
        self.work, self.shape, self.part, self.own = work, shape, part, own
        self.cls, self.kind = own["cls"], own["type"]
        self.scopes = ClassScopes(shape, work.mapper.scope.supplied)
        self.hands_input = part.stage is not Stage.VALUE or not reads_members(work, part)
        layers = [*part.schema.layers(part.node), *part.schema.layers(own.get("schema", own))]
        sees_input = any(layer["type"] in nodes.SEE_INPUT or layer.get("custom_init") for layer in layers)
        self.holder, self.nodes = parts.fields_of(
            part.at(stage=Stage.VALUE, has_objects=part.has_objects or sees_input)
        )
        self.behaviour = self.holder.setting("extra_behavior", "extra_fields_behavior")
        self.given = member_settings.given_settings(work.serializer, self.cls)
        # The node that is left for pydantic of each member, once we have read it.
        self.left: dict[str, Node] = {}
        self.steps: list[Any] = []
        self.is_simple = not self.hands_input and "extras_keys_schema" not in self.holder.node

    def structure(self) -> Structure:
        fields = [self._field(attribute, node) for attribute, node in self.nodes.items()]
        computed = [self._computed(node) for node in self.holder.node.get("computed_fields", ())]
        found = Structure(fields + computed, "entries" if self.kind == "typed-dict" else "attributes", allocates=False)
        found.also_takes = functools.partial(_is_twin, self.cls)
        found.record_of_given = _GIVEN if self.kind == "model" else None
        found.refuses_unknown = self.behaviour == "forbid" and not self.hands_input
        found.extras = self._extras()
        if self.hands_input:
            self._hand_input_over(found)
        else:
            self._build_from_members(found, fields)
        return found

    def _extras(self) -> Extras | None:
        if self.behaviour != "allow":
            return Extras(parts.plain, None, are_kept=False) if self.hands_input else None
        declared = parts.member(self.work, None, self.holder.at(self.holder.node.get("extras_schema", ANY_NODE)))
        others = functools.partial(undeclared_entries, frozenset(self.nodes))
        # pydantic keeps a dataclass's extras, and does not write them.
        take: Any = {"model": _EXTRAS, "typed-dict": others}.get(self.kind)
        return Extras(
            lambda: declared, take, read_as=inputs.as_input(self.work, declared) if self.hands_input else None
        )

    def _hand_input_over(self, found: Structure) -> None:
        work, plain = self.work, inputs.plain(self.work)
        if self.part.stage is Stage.VALUE:
            found.build = call = inputs.checked(work, self.shape, inputs.call_for(work, self.shape, self.part))
            found.other_input = HandedCodec(plain, call, plain)
        else:
            found.build, found.other_input = dict, plain

    def _build_from_members(self, found: Structure, fields: list[Field]) -> None:
        holder, label = self.holder, self.shape.label
        finishers = _finishers(self.part, label)
        left = [self.left[attribute] for attribute in self.nodes]
        rest = holder.node | {"fields": left if self.kind == "dataclass" else dict(zip(self.nodes, left, strict=True))}
        rest = {key: value for key, value in rest.items() if key not in ("ref", "extras_schema", "computed_fields")}
        mode = "python" if parts.reads_objects(self.work) else "members"
        steps: list[Any] = [calls.validator(holder.schema, rest, holder.config, label, mode)]
        if self.kind == "model":
            assembly = _assembly(self.own, (_GIVEN, _EXTRAS, _PRIVATE))
            defaults = [
                field.default if field.factory is None else member_plans.Factory(field.factory) for field in fields
            ]
            then = Chain(finishers) if finishers else None
            found.make_maker = lambda table, unknown: RecordingMaker(
                table, unknown, assembly, defaults, self.steps, then
            )
            found.transparent, found.blank = self.is_simple, assembly.blank
            found.allocates = self.is_simple and not (finishers or self.given or any(self.steps))
            found.post_init = self.own.get("post_init") or ("validators" if finishers or any(self.steps) else None)
            steps.append(assembly)
        elif self.kind == "dataclass":
            is_plain = self.cls.__new__ is object.__new__ and self.behaviour != "allow" and not finishers
            found.transparent = (
                self.is_simple and is_plain and all(field.role in ("state", "excluded") for field in fields)
            )
            found.post_init = "__post_init__" if self.own.get("post_init") else None
            steps.append(calls.of_function(functools.partial(_dataclass_of, self.cls, bool(found.post_init)), label))
        else:
            found.transparent = self.is_simple and not finishers
        check = None if self.is_simple else differences.checker(self.work, self.shape)
        found.build = Chain([*steps, *finishers, *[check] * bool(check)])  # type: ignore[list-item]

    # Members

    def _field(self, attribute: str, node: Node) -> Field:
        work, whole = self.work, self.holder.at(node["schema"])
        part, paths = parts.without_default(whole), parts.read_paths(self.holder, attribute, node)
        names = [path[0] for path in paths if len(path) == 1]
        written = next(
            name for name in (node.get("serialization_alias"), attribute, *names) if name in (names or [attribute])
        )
        declared = parts.annotation_of(self.scopes, attribute)
        shape = parts.member(work, declared, part)
        field = Field(attribute, lambda: shape, written, unchecked_default=True, notes=notes_of(node))
        field.name = written if "validation_alias" in node else None
        # Those that pydantic is to see reach it among the unknown members.
        field.aliases = () if self.hands_input else tuple(name for name in names if name != written)
        field.optional = whole.kind == "default" or not node.get("required", self.holder.node.get("total", True))
        if node.get("init") is False:
            field.role, field.parameter, field.optional = "derived", None, True
        elif node.get("init_only") or node.get("serialization_exclude"):
            field.role = "argument" if node.get("init_only") else "excluded"
        self._default(field, whole)
        self._omission(field, node, part)
        if work.is_response:
            self._present(field, node, shape)
        if not (names or work.is_response):
            field.take = functools.partial(_only_at_default, self.cls, attribute, field.default)
        elif self.kind == "model" and self._is_got_by_code(attribute):
            field.take = functools.partial(member_plans.take_stored, attribute)
        read, left = self._divide(field, declared, part)
        left = whole.node | {"schema": left} if whole.kind == "default" else left
        self.left[attribute] = node | {"schema": left, "validation_alias": written}
        field.make_codec = functools.partial(self._member_codec, field, part, read)
        return field

    def _present(self, field: Field, node: Node, shape: Shape) -> None:
        """In a response, a member has the name that pydantic writes, and is left out only where pydantic does that."""
        role, by_class = self.work.serializer.role, field.omit
        field.name = None if Role.WITHOUT_ALIASES in role else node.get("serialization_alias", node.get("alias"))
        field.aliases, field.writes_any_default = (), not any(part.has(Constraint) for part in shape.walk())
        if Role.WITHOUT_DEFAULTS in role and (field.factory or field.default is not NO_DEFAULT):
            make_default = field.factory or (lambda: field.default)
            field.omit = lambda value: (by_class and by_class(value)) or value == make_default()

    def _is_got_by_code(self, attribute: str) -> bool:
        """pydantic goes round such code, as that which warns of a deprecated member. A table's loads the value,
        which a response must not do: the query may have left it out.
        """
        is_plain = user_code.reads_plainly(self.cls) and not user_code.data_descriptor(self.cls, attribute)
        return self.work.is_response if recognition.is_table(self.cls) else not is_plain

    def _divide(self, field: Field, declared: Shape | None, part: Part) -> tuple[Part | None, Node]:
        """The part that we read of a member, or None for all of it, and the node that is left."""
        if self.hands_input:
            return part.at(stage=Stage.INPUT), ANY_NODE
        given = self.given.get(field.attribute)
        _, shape, settings = member_settings.resolve(self.work.mapper, field, given)
        is_hidden = self.work.view is not None and self.work.view.of_member(field.attribute) is None
        self.is_simple &= not (settings.ignore or settings.computed or is_hidden)
        is_spread = shape.has(CollectUnknown) or (settings.flatten and (shape.origin is dict or shape.has(Part)))
        if is_spread and declared is not None:
            field.shape, self.is_simple = lambda: declared.rewritten(parts.ours_alone), False
            return None, part.node
        read, left = _split(part) or (part, ANY_NODE)
        told = (field.attribute, part.config, "python" if parts.reads_objects(self.work) else "json")
        self.steps.append(calls.as_steps(left, told, self.shape.label))
        # Our own checks of such a member are made of the instance.
        is_stepped = self.kind == "model" and self.steps[-1] and not differences.checker(self.work, shape)
        self.is_simple &= left is ANY_NODE or bool(is_stepped)
        return None if left is ANY_NODE else read, left

    def _default(self, field: Field, part: Part) -> None:
        if part.kind != "default":
            return
        if part.node.get("default_factory_takes_data"):
            self.is_simple = False
        elif "default_factory" in part.node:
            field.factory = part.node["default_factory"]
        elif "default" in part.node:
            field.default = default = part.node["default"]
            try:
                hash(default)
            except TypeError:
                # pydantic copies such a default for each instance.
                is_empty = type(default) in (list, dict, set) and not default
                field.factory = type(default) if is_empty else functools.partial(copy.deepcopy, default)
        else:
            self.is_simple = False

    def _omission(self, field: Field, node: Node, part: Part) -> None:
        tests = []
        if (exclude_if := node.get("serialization_exclude_if")) is not None:
            tests.append(functools.partial(user_code.call_on, exclude_if, f"exclude_if of {field.attribute}"))
        if field.default is calls.missing_sentinel() or any(
            found["type"] == "missing-sentinel" for found in part.schema.walk(part.node, False)
        ):
            tests.append(functools.partial(operator.is_, calls.missing_sentinel()))
        if tests:
            field.omit = tests[0] if len(tests) == 1 else lambda value: any(test(value) for test in tests[::-1])

    def _computed(self, node: Node) -> Field:
        attribute, part = node["property_name"], self.holder.at(node["return_schema"], is_changed=True)
        info = getattr(getattr(self.cls, "__pydantic_decorators__", None), "computed_fields", {}).get(attribute)
        hint = getattr(getattr(info, "func", None), "__annotations__", {}).get("return")
        declared = None if hint is None or isinstance(hint, str) else self.scopes.later(self.cls, hint)()
        shape = parts.member(self.work, declared, part)
        field = Field(attribute, lambda: shape, None, optional=True, role="derived", name=node.get("alias"))
        field.notes, field.make_codec = notes_of(node), functools.partial(self._member_codec, field, part, None)
        self._omission(field, node, part)
        if self.work.is_response:
            self._present(field, node, shape)
        if self.kind == "typed-dict":
            field.take = getattr(self.cls, attribute).fget
        return field

    def _member_codec(
        self, field: Field, part: Part, read: Part | None, work: Inspection, shape: Shape, plan: member_plans.MemberPlan
    ) -> Codec:
        if any(node.get("is_field_serializer") for node in part.schema.walk(part.node, False)):
            writer = self._by_the_class(work, field, part, shape, plan)
        else:
            writer = work.slot(shape)
        if read is not None and read.stage is Stage.INPUT:
            reader = work.slot(
                inputs.as_input(work, shape, self.part.stage if self.part.stage is Stage.MADE else Stage.INPUT)
            )
        elif read is not None:
            reader = work.slot(parts.member(work, _declared(shape), read))
        else:
            reader = work.slot(shape)
        forgive = self._for_default(work, field, part, shape)
        return writer if reader is writer and forgive is None else HandedCodec(reader, None, writer, forgive)

    def _by_the_class(
        self, work: Inspection, field: Field, part: Part, shape: Shape, plan: member_plans.MemberPlan
    ) -> Codec:
        """Writes a member whose serializer is given the instance too."""
        writers.refuse_settings(work, shape, part)
        label = f"{self.shape.label}.{field.attribute}"
        told = {"include": True} | (work.view.as_keywords() if work.view else {})
        told = {keyword: {field.attribute: inner} for keyword, inner in told.items()}
        dump = writers.dumper(work, label, dataclasses.replace(part, node=self.own), **told)
        plan.take = lambda instance: next(iter(dump(instance).values()), member_plans.ABSENT)
        untyped = writers.of_dumps(work)
        return described(HandedCodec(untyped, None, untyped), writers.contract_of(shape, part))

    def _for_default(self, work: Inspection, field: Field, part: Part, shape: Shape) -> writers.Forgive | None:
        """pydantic does not hold a default to its type. One that is not of it is written, if it can then be read."""
        default = field.default
        if work.is_response:
            return None if differences.is_ours(work, shape, part) else writers.forgiving(work, shape, part)
        if default is NO_DEFAULT or default is None or closeness(shape, type(default)) is not None or field.omit:
            return None
        try:
            data = writers.dumper(work, shape.label, part)(default)
            if not part.schema.runs_code(part.node):
                inputs.call_for(self.work, shape, part)(data)
        except SerializationError:
            field.omit = functools.partial(same, default)
            return None
        untyped = writers.of_dumps(work)
        return lambda value: (untyped, data) if same(value, default) else None


def _declared(shape: Shape) -> Shape:
    """A member's annotation, once more with None among its cases."""
    if shape.has(Part) or not shape.args or not shape.args[0].has(Part):
        return shape
    inner = shape.args[0]
    return Shape(shape.origin, (inner.bare(), *shape.args[1:]), (*inner.metadata, *shape.metadata))


def notes_of(node: Node) -> dict[str, Any]:
    """What a node says for a JSON Schema."""
    said = node.get("metadata", {})
    notes = {key: value for key, value in said.get("pydantic_js_updates", {}).items() if key in _NOTES}
    add_extra_notes(notes, said.get("pydantic_js_extra"))
    return notes


def _dataclass_of(cls: Any, has_post_init: bool, validated: tuple[dict[str, Any], Any]) -> Any:
    instance = cls.__new__(cls)
    for attribute, value in validated[0].items():
        object.__setattr__(instance, attribute, value)
    if has_post_init:
        instance.__post_init__(*validated[1] or ())
    return instance


def _only_at_default(cls: type, attribute: str, default: Any, instance: Any) -> Any:
    value = (
        instance.get(attribute, member_plans.ABSENT) if type(instance) is dict else user_code.get(instance, attribute)
    )
    if value is member_plans.ABSENT or same(value, default):
        return value
    raise SerializationError(
        f"{cls.__name__} reads {attribute} only from an AliasPath, so it would not read back; "
        "add a name with AliasChoices, or set validate_by_name"
    )
