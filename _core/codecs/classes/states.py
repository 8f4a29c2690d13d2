"""`whole_state`: instances as maps of all their attributes, which are set with no constructor run."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable, Iterable
from types import MemberDescriptorType
from typing import Any

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.call import call_state, definitions, faults, graph as graphs
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import classes
from shapeshift._core.codecs.collections import saved_collections
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved

# The keys for the contents of a collection's subclass, and for a `__getstate__` that gives no dict of attributes.
_ITEMS, _STATE = "$items", "$state"
# In a graph in parts: the attributes that hold a frozenset whose elements are in later parts.
_LATE = "$late"
_ABSENT = member_plans.ABSENT
_MOST_REMEMBERED = 1024
# Each of this many attributes has a bit, by which a duplicate or a missing one is found.
_MOST_BITS = 62


class Place:
    """One attribute. With no codec it is neither read nor written."""

    def __init__(self, attribute: str, name: str, codec: codec.Codec | None, index: int) -> None:
        self.attribute = sys.intern(attribute)
        self.name = name
        self.codec: Any = codec
        self.bit = 2**index if index < _MOST_BITS else 0
        self.is_required = self.is_declared = False
        # A descriptor of the class's would run if it were set in the usual way.
        self.is_shadowed = False


class _Known:
    """The attributes that have been met so far, in order. When they come in that order, a name costs one comparison."""

    def __init__(self, by_attribute: dict[str, Place], encode_name: Callable[[str], bytes | None]) -> None:
        places = list(by_attribute.values())
        self.count = len(places)
        self.places = tuple({place.name: place for place in places[:_MOST_BITS] if place.codec is not None}.values())
        names = [place.name for place in self.places]
        self.table = members.NameTable(names, list(map(encode_name, names)))


def _class_attribute(cls: type, name: str) -> Any:
    for base in cls.__mro__:
        if name in vars(base):
            return vars(base)[name]
    return None


class StateCodec(classes.ClassCodec):
    """Its members are the annotated attributes. Any other is read and written by `others`, which keeps its type."""

    encode_name: Callable[[str], bytes | None]

    def configure(
        self,
        gets_state: bool,
        sets_state: bool,
        items: saved_collections.SavedCollectionCodec | None,
        is_strict: bool,
        objection_to: Callable[[str], str | None],
    ) -> None:
        """Before `complete`: whether the class has its own `__getstate__` and `__setstate__`, and any contents.

        `objection_to` says why a document cannot give an instance some attribute that is not annotated.
        """
        self.objection_to = objection_to
        self.gets_state = gets_state
        self.sets_state = sets_state
        self.items = items
        # An attribute that the class has no room for is an error.
        self.is_strict = is_strict
        # The declared attributes. The second is also a cache of the others that have been met.
        self.by_name: dict[str, Place] = {}
        self.by_attribute: dict[str, Place] = {}
        self.indexes_left = itertools.count()
        self.defaults: list[tuple[Place, Any]] = []

    def never_read(self, attribute: str, filler: Any, is_written: bool) -> None:
        """Reading gives an attribute its default, unless that is ABSENT."""
        place = self._new_place(attribute, attribute, None)
        place.bit, place.is_declared = 0, True
        if not is_written:
            self.by_attribute[attribute] = self.by_name[attribute] = place
        if filler is not _ABSENT:
            self.defaults.append((place, filler))

    def complete_writing(self, *parts: Any) -> None:
        classes.ClassCodec.complete_writing(self, *parts)
        plan, self.every = self.plan, None
        self.others: Any = self.unknown.codec
        self.known = _Known({}, self.encode_name)
        self.required = 0
        self.computed = [member for member in plan.members if not member.assigned]
        self.omitted = [member for member in plan.members if member.omit is not None]
        for member in plan.members:
            place = self._new_place(member.attribute, member.name, member.codec)
            place.is_declared, place.is_required = True, member.filler is member_plans.REQUIRED
            self.required += place.is_required
            self.by_attribute[member.attribute] = place
            self.by_name.update(dict.fromkeys((member.name, *member.aliases), place))
            if member.filler is not _ABSENT:
                self.defaults.append((place, member.filler))
        self.slots = [
            (name, found)
            for base in reversed(self.cls.__mro__)
            for name, found in vars(base).items()
            if type(found) is MemberDescriptorType and "__slots__" in vars(base) and name[:2] + name[-2:] != "____"
        ]
        is_unusual = self.slots or self.computed or self.omitted or plan.sorts or self.gets_state or self.items
        self.takes_dict = not is_unusual and all(place.codec is not None for place in self.by_attribute.values())

    def _new_place(self, attribute: str, name: str, codec: Any) -> Place:
        place = Place(attribute, name, codec, next(self.indexes_left))
        found = _class_attribute(self.cls, attribute)
        place.is_shadowed = type(found) is not MemberDescriptorType and hasattr(type(found), "__set__")
        return place

    def _other_place(self, name: Any) -> Place:
        """For an attribute that is not annotated. What is passed to `__setstate__` may have any name."""
        if type(name) is not str or name.startswith("$"):
            raise errors.SerializationError("an attribute's name must be a str that does not start with $")
        objection = None if self.sets_state else self.objection_to(name)
        if objection is not None:
            raise errors.SerializationError(
                f"saved state cannot have an attribute that is {objection} of {self.label}; leave it out with "
                f"members={{{self.label}: {{{messages.quote(name)}: Member(ignore=True)}}}}",
                code="unknown",
            )
        place = self._new_place(name, name, self.others)
        if len(self.by_attribute) < _MOST_REMEMBERED:
            # Another thread may be adding it too.
            place = self.by_attribute.setdefault(name, place)
        else:
            place.bit = 0
        return place

    # Reading

    def read(self, decoder: decoding.Decoder) -> Any:
        return self.read_tagged(decoder, None)

    def read_tagged(self, decoder: decoding.Decoder, tag_name: str | None) -> Any:
        if not decoder.try_read_start_map():
            raise decoder.mismatch(self.label)
        return self.read_open(decoder, tag_name, False)

    def read_after_tag(self, decoder: decoding.Decoder, name: members.NameTable, own: int, value: Any) -> Any:
        return self.read_open(decoder, name.names[0], True)

    def read_open(self, decoder: decoding.Decoder, tag_name: str | None, has_tag: bool) -> Any:
        """Reads the rest of an instance's map."""
        instance = self.maker.begin(decoder)
        state = self.read_state(decoder, instance, tag_name, has_tag)
        if self.sets_state and not self.gets_state and type(state) is dict:
            state = self._default_state(state)
        if self.sets_state and state is not None:
            graph = call_state.graph_of(decoder)
            set_state(instance, state) if graph is None else graph.when_whole(set_state, instance, state)
        return self.maker.make(decoder, decoder.top, instance)

    def read_state(self, decoder: decoding.Decoder, instance: Any, tag_name: Any, has_tag: bool) -> Any:
        """The same, for an instance that is made. Gives what is for its `__setstate__`."""
        if not self.gathers_faults:
            return self._read_attributes(decoder, instance, tag_name, has_tag)
        state = None
        with faults.Faults(decoder):
            state = self._read_attributes(decoder, instance, tag_name, has_tag)
        return state

    def _default_state(self, attributes: dict[str, Any]) -> Any:
        """What `object.__getstate__` gives, which is what a lone `__setstate__` was written for."""
        in_slots = {name: attributes.pop(name) for name, _ in self.slots if name in attributes}
        return (attributes or None, in_slots) if in_slots else attributes or None

    def _read_attributes(self, decoder: decoding.Decoder, instance: Any, tag_name: str | None, has_tag: bool) -> Any:
        """Sets each as soon as it is read, unless they are for `__setstate__`. Then it gives the state."""
        decoder.check_stack()
        state: Any = {} if self.sets_state else None
        whole_state = _ABSENT
        seen = count = 0
        # Those that have been read and have no bit.
        others: Any = None
        late: Any = None
        known, expected = self.known, 0
        place: Any
        name = None
        try:
            while (index := decoder.next_member(known.table, expected)) != tokens.Found.END:
                count += 1
                decoder.check_count(count + has_tag)
                if index >= 0:
                    place, expected = known.places[index], index + 1
                    name = place.name
                    decoder.check_string_length(0 if place.is_declared else len(name))
                else:
                    name = decoder.read_name() if index == tokens.Found.OTHER else decoder.span_text()
                    place = self.by_name.get(name)
                if tag_name is not None and (place is None or not place.is_declared) and name == tag_name:
                    if has_tag:
                        raise errors.SerializationError("duplicate key", code="duplicate")
                    has_tag, count = True, count - 1
                    decoder.skip()
                    name = None
                    continue
                if place is None and name.startswith("$"):
                    others = _with_another(others, name)
                    if name == _LATE and call_state.graph_of(decoder) is not None:
                        late = frozenset(decoder.read_plain(tokens.Kind.VECTOR | tokens.Kind.STR << tokens.Kind.LEVEL))
                    else:
                        whole_state = self._read_reserved(decoder, instance, name, whole_state)
                    name = None
                    continue
                if place is None:
                    place = self.by_attribute.get(name) or self._other_place(name)
                if seen & place.bit:
                    raise errors.SerializationError("duplicate key", code="duplicate")
                seen |= place.bit
                if not place.bit:
                    others = _with_another(others, place.attribute)
                if place.codec is None:
                    definitions.skip_unwanted(decoder)
                else:
                    if self.gathers_faults:
                        decoder.call.faults.step = name
                    if late is not None and name in late:
                        self._read_late(decoder, instance, state, place)
                    else:
                        self._set(instance, state, place, _read_value(decoder, place.codec))
                name = None
        finally:
            if name is not None:
                errors.note_step(name)
        if known.count < _MOST_BITS and known.count != len(self.by_attribute):
            self.known = _Known(self.by_attribute, self.encode_name)
        for place, filler in self.defaults:
            if not seen & place.bit and (place.bit or place.codec is None or place.attribute not in (others or ())):
                self._set_default(decoder, instance, state, place, filler)
        return state if whole_state is _ABSENT else whole_state

    def _read_reserved(self, decoder: decoding.Decoder, instance: Any, name: Any, state: Any) -> Any:
        if name == _ITEMS and self.items is not None:
            self.items.read_into(decoder, instance)
        elif name == _STATE and self.sets_state:
            return self.others.read(decoder)
        elif name != reserved.TYPE:
            raise errors.SerializationError(f"{self.label} takes no such key", code="unknown")
        elif (found := decoder.read_string()) not in (self.plan.type_names or ()):
            raise reserved.unknown_type(found, self.label, self.plan.type_names or ())
        return state

    def _read_late(self, decoder: decoding.Decoder, instance: Any, state: Any, place: Place) -> int:
        graph = call_state.graph_of(decoder)
        graph.is_late = True
        try:
            value = _read_value(decoder, place.codec)
        finally:
            graph.is_late = False
        if type(value) is not saved_collections.Unfrozen:
            return self._set(instance, state, place, value)
        graph.when_whole(self.set_frozen, graph, instance, state, place, value, decoder.max_hash_collisions)
        return 0

    def set_frozen(
        self, graph: Any, instance: Any, state: Any, place: Place, elements: Any, most_collisions: int
    ) -> None:
        """Sets an attribute to a frozenset, now that its elements are filled."""
        self._set(instance, state, place, saved_collections.freeze(graph, elements, most_collisions))

    def _set(self, instance: Any, state: Any, place: Place, value: Any) -> int:
        if value is _ABSENT:
            return 0
        if state is not None:
            state[place.attribute] = value
        elif place.is_shadowed and self.cls.__dictoffset__:
            object.__getattribute__(instance, "__dict__")[place.attribute] = value
        elif (place.is_shadowed or not self.table.try_assign(instance, place.attribute, value)) and self.is_strict:
            raise errors.SerializationError(f"unknown member; {self.label} has no slot for it", code="unknown")
        return 0

    def _set_default(self, decoder: decoding.Decoder, instance: Any, state: Any, place: Place, filler: Any) -> int:
        if filler is member_plans.REQUIRED and not self.gathers_faults:
            raise member_plans.missing_member(self.label, place.name)
        if filler is member_plans.REQUIRED:
            decoder.call.faults.add(member_plans.missing_member(self.label, place.name), None)
            return 0
        if type(filler) is member_plans.Factory:
            filler = user_code.call(filler.make, f"the default factory of {self.label}.{place.attribute}")
        return self._set(instance, state, place, filler)

    # Writing

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        value = self.prepare(encoder, value)
        attributes: dict[Any, Any] | None = _own_dict(value) if self.takes_dict else None
        if attributes is None or "__orig_class__" in attributes:
            state = user_code.call(value.__getstate__, f"{self.label}.__getstate__") if self.gets_state else None
            attributes = self.attributes_of(value, state)
        self.write_state(encoder, value, attributes, tag_name, tag)
        return 0 if self.callbacks is None else self.callbacks.end(encoder)

    def write_state(self, encoder: encoding.Encoder, value: Any, attributes: Any, tag_name: Any, tag: Any) -> int:
        """Writes an instance's map."""
        is_whole: bool = self.gets_state and self.sets_state and _STATE in attributes
        count = len(attributes)
        graph: graphs.Graph = call_state.graph_of(encoder)
        late: Any = None if graph is None or graph.cuts is None or is_whole else _late_ones(attributes)
        self.start_map(encoder, count + (self.items is not None) + (late is not None), tag_name, tag)
        if late is not None:
            self._write_late_names(encoder, late)
        required: int = 0
        attribute = None
        busy = False
        try:
            for attribute, item in attributes.items():
                busy = True
                place: Place | None = self.by_attribute.get(attribute)
                if place is None:
                    place = self._place_to_write(attribute, is_whole)
                if tag_name is not None and place.name == tag_name:
                    raise errors.SerializationError("this attribute has the name of the union's tag")
                required += place.is_required
                encoder.write_name(place.name)
                if not (place.codec.scalars and encoder.try_write_scalar(item, place.codec.scalars)):
                    if late is not None:
                        graph.is_late = attribute in late
                    place.codec.write(encoder, item)
                busy = False
                if len(attributes) != count:
                    raise messages.changed_while_written(value)
        finally:
            if late is not None:
                graph.is_late = False
            if busy:
                errors.note_step(attribute, value)
        if required < self.required:
            self._refuse_missing(attributes)
        if self.items is not None:
            encoder.write_name(_ITEMS)
            self.items.write(encoder, value)
        return encoder.write_end_map()

    def _write_late_names(self, encoder: encoding.Encoder, attributes: Any) -> int:
        encoder.write_name(_LATE)
        encoder.write_start_vector(len(attributes))
        for attribute in attributes:
            encoder.write_string(self._name_of(attribute))
        return encoder.write_end_vector()

    def _place_to_write(self, attribute: Any, is_whole: bool) -> Place:
        if is_whole:
            return Place(_STATE, _STATE, self.others, _MOST_BITS)
        if attribute in self.by_name:
            raise errors.SerializationError(
                "this attribute has the name or an alias of another, and would read back as that"
            )
        return self._other_place(attribute)

    def _refuse_missing(self, attributes: Any) -> int:
        for place, _ in self.defaults:
            if place.is_required and place.attribute not in attributes:
                raise errors.SerializationError(
                    f"{self.label}.{place.attribute} is annotated and has no value, so it could not be loaded; "
                    "set it, or give it a default in the class",
                    [place.name],
                    "missing",
                )
        return 0

    def _refuse_ignored_in(self, part: Any) -> int:
        place: Place
        for attribute, place in self.by_attribute.items():
            if place.codec is None and isinstance(part, dict) and attribute in part:
                raise errors.SerializationError(
                    f"the state that {self.label} gives holds {attribute}, which is ignored; leave it out there"
                )
        return 0

    def attributes_of(self, value: Any, state: Any) -> Any:
        """What is to be written, by attribute. The `state` is what a class that gives its own has given."""
        if self.gets_state:
            if self.sets_state and not (type(state) is dict and all(map(self._is_free_name, state))):
                for part in state if type(state) is tuple or type(state) is list else (state,):
                    self._refuse_ignored_in(part)
                return {_STATE: state}
            attributes = _merged(state if type(state) is tuple and len(state) == 2 else (state,), self.label)
        else:
            attributes = dict(_own_dict(value) or ())
            for name, slot in self.slots:
                try:
                    attributes[name] = slot.__get__(value)
                except AttributeError:
                    continue
        # This is only typing's note of the type arguments that the class was called with.
        attributes.pop("__orig_class__", None)
        for member in self.computed:
            attributes[member.attribute] = user_code.get(value, member.attribute)
        for member in self.omitted:
            if member.omit and member.attribute in attributes and member.omit.applies(attributes[member.attribute]):
                del attributes[member.attribute]
        for name in list(attributes):
            place = self.by_attribute.get(name)
            if place is not None and place.codec is None:
                del attributes[name]
        if self.plan.sorts:
            return {name: attributes[name] for name in sorted(attributes, key=self._name_of)}
        return attributes

    def _is_free_name(self, name: Any) -> bool:
        return type(name) is str and not name.startswith("$")

    def _name_of(self, attribute: Any) -> str:
        place = self.by_attribute.get(attribute)
        return str(attribute) if place is None else place.name


def _read_value(decoder: decoding.Decoder, attribute: codec.Codec) -> Any:
    if attribute.kinds:
        return decoder.read_plain(attribute.kinds)
    # One value that needs Python code, such as a random generator, should not slow the world that follows it.
    return attribute.read_paused(decoder)


def _late_ones(attributes: Any) -> Any:
    late = [
        name for name, item in attributes.items() if type(item) is frozenset and saved_collections.hashes_by_state(item)
    ]
    return late or None


def _own_dict(instance: Any) -> Any:
    return getattr(instance, "__dict__", None)


def _merged(states: Iterable[Any], label: str) -> dict[str, Any]:
    """With no `__setstate__`, a state is a dict, or one for `__dict__` and one for the slots. Either may be None."""
    attributes: dict[str, Any] = {}
    for state in states:
        if state is not None and not isinstance(state, dict):
            raise errors.SerializationError(f"{label}.__getstate__ gives no dict, so the class needs a __setstate__")
        attributes.update(state or ())
    return attributes


def _with_another(names: set[str] | None, name: str) -> set[str]:
    if names is not None and name in names:
        raise errors.SerializationError("duplicate key", code="duplicate")
    names = names or set()
    names.add(name)
    return names


def set_state(instance: Any, state: Any) -> None:
    """Runs `__setstate__`."""
    user_code.call(instance.__setstate__, f"{type(instance).__name__}.__setstate__", state)
