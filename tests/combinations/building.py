"""Builds the types of recipes, and the values of nodes."""

import collections
import copy
import dataclasses
import functools
import inspect
import types
import typing
from typing import Annotated, Any

import attrs
import msgspec
import pydantic

import shapeshift
from tests.combinations import vocabulary as words
from tests.combinations.recipes import Record, is_leaf
from tests.combinations.vocabulary import CLASS_MARKS, DEFAULTS, LEAVES, MEMBER_MARKS, OPEN_KINDS

SELF_ANNOTATIONS = {"optional self": "{} | None", "list of self": "list[{}]", "dict of self": "dict[str, {}]"}
_signature = functools.cache(inspect.signature)


class Api:
    """Stands for the package. `used` gets each name that is taken from it, and each keyword, as "Member.name"."""

    def __init__(self):
        self.used = set()

    def __getattr__(self, name):
        found = getattr(shapeshift, name)
        self.used.add(name)
        is_called = inspect.isfunction(found) or (isinstance(found, type) and name not in ("Value", "Unset"))
        if not is_called:
            return found

        def call(*arguments, **keywords):
            self.used.update(f"{name}.{key}" for key in _signature(found).bind(*arguments, **keywords).arguments)
            return found(*arguments, **keywords)

        if isinstance(found, type):
            vars(call).update(inspect.getmembers(found, inspect.ismethod))
        return call

    def subclass(self, cls):
        self.used.update(base.__name__ for base in cls.__mro__)
        return cls

    @staticmethod
    def union(*cases):
        return typing.Union[cases]  # noqa: UP007


_LEFT_TO_INIT = ("ignore", "write_if", "computed")


class Builder:
    """Makes each class once, and gathers the options that its types need."""

    def __init__(self, has_callbacks=False, is_whole=False):
        self.api = Api()
        self.has_callbacks = has_callbacks
        self.is_whole = is_whole
        self.options = {}
        self.built = {}
        # The recipe of each class that it has made.
        self.records = {}
        self.holders = {}
        # While this is a list, it gets the name and the object of each callback that runs.
        self.journal = None

    def need(self, **options):
        for name, value in options.items():
            known = self.options.get(name)
            if known is not None and isinstance(value, (list, dict)):
                value = known + value if isinstance(value, list) else known | value
            self.options[name] = value

    def annotation(self, recipe):
        if recipe not in self.built:
            self.built[recipe] = self._class(recipe) if isinstance(recipe, Record) else self._annotation(recipe)
        return self.built[recipe]

    def _annotation(self, recipe):
        kind, *parts = recipe
        if kind in LEAVES:
            leaf = LEAVES[kind]
            self.need(**leaf.options(self.api) if leaf.options else {})
            return leaf.declared(self.api) if inspect.isfunction(leaf.declared) else leaf.declared
        if kind == "tag":
            return typing.Literal[parts[0]]
        if kind in words.HOLDERS:
            cls = self.holders[recipe] = type(parts[1], (words.Opaque,), {"__module__": __name__})
            return Annotated[cls, words.HOLDERS[kind](self.api, cls, self.annotation(parts[0]))]
        if kind in words.VIEWS:
            return Annotated[self.annotation(parts[0]), getattr(self.api, kind)(*parts[1].split())]
        inner = tuple(map(self.annotation, parts))
        if kind == "Any":
            self.need(**{"types": [words.Color]} if "'Color'" in repr(recipe) else {})
            return Any
        if kind == "family":
            return inner[0]
        if kind == "union":
            return self.api.union(*inner)
        if kind in words.TAGS:
            return Annotated[self.api.union(*inner), words.TAGS[kind][0](self.api, inner)]
        if kind in words.LIST_MARKS:
            return Annotated[list[inner], words.LIST_MARKS[kind](self.api)]
        if kind in words.ABSTRACT:
            return words.ABSTRACT[kind][0][inner]
        if kind == "tuple...":
            return tuple[inner[0], ...]
        if kind == "extras":
            return dict[str, inner[0]]
        return (words.SEQUENCES | words.SETS | words.MAPS | {"tuple": tuple})[kind][inner]

    def _class(self, record):
        annotations, defaults, outside = {}, {}, {}
        for at, field in enumerate(record.own_fields):
            annotations[field.name], member = self._member(record, at, field)
            if member is not None and record.is_set_outside:
                outside[field.name] = member
            elif member is not None:
                annotations[field.name] = Annotated[annotations[field.name], member]
            if field.default:
                defaults[field.name] = self._default(field)

        marks = [CLASS_MARKS[name] for name in record.own_marks]
        body = {"__module__": __name__}
        for mark in marks:
            body |= mark.body(self.api) if mark.body else {}
        if self.has_callbacks and record.kind in (*OPEN_KINDS, "frozen"):
            body |= {name: self._callback(name) for name in words.CALLBACKS}
        elif self.has_callbacks and record.kind in ("pydantic", "Struct"):
            # Their own library builds them, so there is no blank instance.
            body |= {name: self._callback(name) for name in words.CALLBACKS if name != "__before_deserialize__"}
        if record.kind == "plain" and (self.is_whole or "whole_state" in record.marks):
            # No constructor runs, so the attributes need their own annotations. Its marks must still be honoured.
            body["__annotations__"] = {
                f.name: annotations[f.name] for f in record.own_fields if f.mark not in _LEFT_TO_INIT
            }
        bases = (self.annotation(record.base),) if record.base else ()
        cls = CLASS_MAKERS[record.kind](record.name, bases, body, annotations, defaults)

        for mark in marks:
            cls = mark.decorator(self.api, record.name)(cls) if mark.decorator else cls
        if settings := {name: value for mark in marks for name, value in (mark.options or {}).items()}:
            options = self.api.class_options(**settings)
            self.need(classes={cls: options}) if record.is_set_outside else options(cls)
        if outside:
            self.need(members={cls: outside})
        if record.is_registered:
            self.need(types=[cls])
        self.records[cls] = record
        return cls

    def _member(self, record, at, field):
        """Its annotation, and its Member if it has one."""
        if field.recipe[0] in SELF_ANNOTATIONS:
            return SELF_ANNOTATIONS[field.recipe[0]].format(record.name), None
        declared, mark = self.annotation(field.recipe), MEMBER_MARKS.get(field.mark, words.MemberMark())
        declared = mark.annotation(self.api, declared) if mark.annotation else declared
        return declared, mark.member and mark.member(self.api, at)

    def _default(self, field):
        return self.api.UNSET if field.default == "unset" else Maker(self).value(DEFAULTS[field.default](field.recipe))

    def _callback(self, name):
        def callback(instance):
            if self.journal is not None:
                self.journal.append((name, instance))

        return callback


def _body(body, annotations, defaults, factory):
    given = {name: factory(type(value)) if type(value) in (list, dict) else value for name, value in defaults.items()}
    return {**body, "__annotations__": annotations, **given}


def _dataclass(name, bases, body, annotations, defaults, **options):
    body = _body(body, annotations, defaults, lambda cls: dataclasses.field(default_factory=cls))
    return dataclasses.dataclass(type(name, bases, body), **options)


def _attrs_class(name, bases, body, annotations, defaults):
    return attrs.define(type(name, bases, _body(body, annotations, defaults, attrs.Factory)))


def _plain_class(name, bases, body, annotations, defaults):
    if bases and not dataclasses.is_dataclass(bases[0]):
        inherited = bases[0].__init__
        scope = {bases[0].__name__: bases[0]}
        named = {m: eval(t, scope) if isinstance(t, str) else t for m, t in inherited.__annotations__.items()}
        annotations, defaults = named | annotations, inherited.defaults | defaults
    if not annotations or (bases and dataclasses.is_dataclass(bases[0])):
        # A plain class with no members has no mapping.
        return _dataclass(name, bases, body, annotations, defaults)
    parameters = ", ".join(f"{member}={member}" if member in defaults else member for member in annotations)
    # A default list or dict is copied, as a careful constructor does.
    kept = [f"self.{m} = fresh({m}, {m!r})" if m in defaults else f"self.{m} = {m}" for m in annotations]
    scope = {**defaults, "fresh": lambda value, member: copy.copy(value) if value is defaults[member] else value}
    exec(f"def __init__(self, {parameters}): {'; '.join(kept)}", scope)
    scope["__init__"].__annotations__, scope["__init__"].defaults = annotations, defaults
    cls = scope[name] = type(name, bases, body | {"__init__": scope["__init__"]})
    return cls


def _typed_dict(name, bases, body, annotations, defaults):
    def optional(declared):
        return typing.NotRequired[typing.ForwardRef(declared) if isinstance(declared, str) else declared]

    return typing.TypedDict(name, {m: optional(t) if m in defaults else t for m, t in annotations.items()})


def _named_tuple(name, bases, body, annotations, defaults):
    cls = collections.namedtuple(name, annotations, defaults=defaults.values(), module=__name__)
    cls.__annotations__ = annotations
    return cls


def _model(name, bases, body, annotations, defaults):
    return type(pydantic.BaseModel)(name, (pydantic.BaseModel,), {**body, "__annotations__": annotations, **defaults})


def _struct(name, bases, body, annotations, defaults):
    body = _body(body, annotations, defaults, lambda cls: msgspec.field(default_factory=cls))
    return types.new_class(name, (msgspec.Struct,), {}, lambda namespace: namespace.update(body))


CLASS_MAKERS = {
    "dataclass": _dataclass,
    "slotted": functools.partial(_dataclass, slots=True),
    "frozen": functools.partial(_dataclass, frozen=True),
    "attrs": _attrs_class,
    "plain": _plain_class,
    "TypedDict": _typed_dict,
    "NamedTuple": _named_tuple,
    "pydantic": _model,
    "Struct": _struct,
}


class Maker:
    """Makes new objects for nodes. `replaced` has what stands in the place of some."""

    def __init__(self, builder, replaced=None):
        self.builder = builder
        self.made = dict(replaced or {})

    def value(self, node):
        if node not in self.made:
            self.made[node] = self._instance(node) if isinstance(node.recipe, Record) else self._value(node)
        return self.made[node]

    def _value(self, node):
        kind = node.recipe[0]
        if is_leaf(node.recipe):
            is_mutable = kind in LEAVES and type(node.content).__hash__ is None and kind != "Value"
            return copy.copy(node.content) if is_mutable else node.content
        if kind in words.MAPS or kind == "extras":
            return words.MAPS.get(kind, dict)([(self.value(key), self.value(item)) for key, item in node.content])
        items = [self.value(item) for item in node.content]
        if kind == "Any" or kind in words.VIEWS:
            return items[0]
        if kind in words.HOLDERS:
            return self.builder.holders[node.recipe](*items)
        if node.form in ("generator", "refilling"):
            return _generate(items, node.form == "refilling", self.builder.records)
        return (words.SEQUENCES | words.SETS | {"tuple": tuple}).get(node.form or kind, list)(items)

    def _instance(self, node):
        cls, kind = self.builder.annotation(node.recipe), node.recipe.kind
        if kind in ("NamedTuple", "pydantic", "Struct"):
            members = {name: self.value(inner) for name, inner in node.content.items()}
            return cls.model_construct(**members) if kind == "pydantic" else cls(**members)
        # It exists before its members, since they may lead back to it.
        instance = self.made[node] = {} if kind == "TypedDict" else object.__new__(cls)
        for name, inner in node.content.items():
            (dict.__setitem__ if kind == "TypedDict" else object.__setattr__)(instance, name, self.value(inner))
        return instance


def _generate(items, refills, records):
    """A refilling generator gives one object for all the elements of a class, with each one's contents in turn."""
    shells = {}
    for item in items:
        if isinstance(item, Exception):
            raise type(item)(*item.args)
        cls = type(item)
        is_open = cls in records and records[cls].kind in OPEN_KINDS
        if not (refills and (is_open or cls in _REFILLS)):
            yield item
            continue
        shell = shells.setdefault(cls, object.__new__(cls) if is_open else cls())
        if not is_open:
            shell.clear()
            _REFILLS[cls](shell, item)
        else:
            getattr(shell, "__dict__", {}).clear()
            for name, value in attributes_of(item, records[cls]).items():
                setattr(shell, name, value)
        yield shell


_REFILLS = {cls: cls.extend for cls in (list, collections.deque)}
_REFILLS |= {cls: cls.update for cls in (set, dict, collections.OrderedDict)}


def attributes_of(instance, record):
    names = [*(field.name for field in record.fields), *getattr(instance, "__dict__", ())]
    return {name: getattr(instance, name) for name in names if hasattr(instance, name)}
