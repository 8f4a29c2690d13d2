"""`whole_state` for a class that says how it is rebuilt, by pickle's protocol.

An instance is `{"$reduction": [what is called, arguments, list items, dict items, state]}`, as far as it has those, or
`{"$reduction": [a name]}`. The state is a map, or else `[what sets it, a value]`. The order of the steps is pickle's.
"""

from __future__ import annotations

import copyreg
from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.call import call_state, graph as graphs, named
from shapeshift._core.codecs.classes import states
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding, reserved

_REDUCTION = "$reduction"
# In place of a function's name: the class itself, its `__new__` without and with keywords, and a blank instance.
_CLASS, _NEW, _NEW_WITH_KEYWORDS, _BLANK = "$class", "$new", "$new with keywords", "$blank"
_HELPERS = {"__newobj__": _NEW, "__newobj_ex__": _NEW_WITH_KEYWORDS}
_NO_STATE = object()


class NamedCodec(codec.Codec):
    """A class, a function or a single object, as its name among `names`."""

    def __init__(self, names: Any) -> None:
        super().__init__("a name")
        self.names = names

    def read(self, decoder: decoding.Decoder) -> Any:
        call_state.define_nothing(decoder)
        return named.note(decoder, self.names.value_named(decoder.read_string()))

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return encoder.write_string(self.names.name_of(named.note(encoder, value)))


class ReducedCodec(states.StateCodec):
    """It also reads a map of attributes, which is how format version 2 saved such a class."""

    reduction: Reduction

    def read_open(self, decoder: decoding.Decoder, tag_name: str | None, has_tag: bool) -> Any:
        start = decoder.mark()
        name = _next_key(decoder)
        has_had_tag = has_tag
        if not has_tag and name is not None and (name == tag_name or name == reserved.TYPE):
            decoder.skip()
            name, has_had_tag = _next_key(decoder), True
        if name != _REDUCTION:
            decoder.rewind(start)
            return states.StateCodec.read_open(self, decoder, tag_name, has_tag)
        instance = self.reduction.read(decoder)
        if not decoder.try_read_end_map():
            if has_had_tag or decoder.read_name() != tag_name:
                raise errors.SerializationError(f"{_REDUCTION} has nothing beside it but the name of its type")
            decoder.skip()
            decoder.read_end_map()
        return self.maker.make(decoder, decoder.top, instance) if isinstance(instance, self.cls) else instance

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        value = self.prepare(encoder, value)
        self.start_map(encoder, 1, tag_name, tag)
        encoder.write_name(_REDUCTION)
        self.reduction.write(encoder, value)
        encoder.write_end_map()
        return 0 if self.callbacks is None else self.callbacks.end(encoder)


class Reduction:
    """For one class. `others` is the codec of any value, and `state` that of the class's attributes."""

    def __init__(self, cls: type, reduce: Callable[[Any], Any], names: Any, others: codec.Codec, state: Any) -> None:
        self.cls, self.label, self.reduce, self.names = cls, cls.__name__, reduce, names
        self.others, self.state = others, state
        self.can_be_blank = self.takes_new_arguments = False
        # No declared type holds it to its class.
        self.may_be_another = False

    def _refusal(self, why: str) -> errors.SerializationError:
        return errors.SerializationError(f"the reduction of {self.label} {why}")

    def _check_new(self, kind: str, arguments: Any) -> int:
        """An instance with state in C must not be made with none."""
        has_arguments = kind != _BLANK and (any(arguments) if kind == _NEW_WITH_KEYWORDS else len(arguments) > 0)
        if not (self.can_be_blank or (self.takes_new_arguments and has_arguments)):
            raise self._refusal(
                "asks for a blank instance, which would lack the state that it has outside its attributes"
            )
        return 0

    def _check_arguments(self, coder: Any, function: Any, arguments: Any) -> int:
        if not named.of(coder).values:
            return 0
        graph: graphs.Graph = call_state.graph_of(coder)
        is_finished = graph is None or not graph.is_unfinished()
        strangers = named.of(coder).strangers_in(arguments, self.names.admitted_by(function), is_finished)
        if strangers:
            self.names.refuse_arguments(function, strangers)
        return 0

    # Writing

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        """The vector."""
        found = user_code.call_on(self.reduce, f"reducing {self.label}", value)
        if isinstance(found, str):
            encoder.write_start_vector(1)
            encoder.write_string(self.names.name_of(named.note(encoder, value)))
            return encoder.write_end_vector()
        if not (isinstance(found, tuple) and 2 <= len(found) <= 6 and isinstance(found[1], tuple)):
            raise self._refusal("is neither a name nor a tuple of a function, its arguments and up to four more")
        function, arguments, state, items, entries, setter = (*found, None, None, None, None)[:6]
        kind, arguments = self._callee(function, arguments)
        items = [] if items is None else user_code.call_on(list, f"the items of {self.label}", items)
        entries = [] if entries is None else user_code.call_on(_flat, f"the items of {self.label}", entries)
        if (
            isinstance(function, type)
            and not issubclass(function, self.cls)
            and (state is not None or not self.may_be_another)
        ):
            raise self._refusal(f"makes a {function.__name__}, so it would not read back as its own class")
        count = 5 if state is not None else 4 if entries else 3 if items else 2
        encoder.write_start_vector(count)
        encoder.write_string(kind)
        self._refuse_ignored(value, arguments)
        self._write_whole(encoder, value, arguments)
        self._check_arguments(encoder, function if not kind.startswith("$") else self.cls, arguments)
        if count > 2:
            self._write_values(encoder, items)
        if count > 3:
            self._write_values(encoder, entries)
        if count > 4:
            self._write_state(encoder, value, state, setter)
        if state is None or setter is not None or self.state.sets_state:
            named.of(encoder).given[id(value)] = (state, items, entries, value)
        return encoder.write_end_vector()

    def _callee(self, function: Any, arguments: Any) -> tuple[str, Any]:
        """What the file has for a function, and the arguments that it has."""
        kind = _HELPERS.get(getattr(function, "__name__", None) or "")
        if function is copyreg._reconstructor and arguments[1:] == (object, None):  # type: ignore[attr-defined]
            kind, arguments = _BLANK, arguments[:1]
        if kind is None:
            name = self.names.callee_name(function, self.cls, self.label)
            return _CLASS if function is self.cls else name, arguments
        if not arguments or arguments[0] is not self.cls:
            raise self._refusal("asks for a new instance of another class")
        self._check_new(kind, arguments[1:])
        return kind, arguments[1:]

    def _refuse_ignored(self, value: Any, parts: Any) -> int:
        for attribute, place in self.state.by_attribute.items():
            item = getattr(value, attribute, None) if place.codec is None else None
            if item and any([part is item for part in parts]):  # noqa: C419
                raise self._refusal(f"holds {attribute}, so that cannot be ignored; leave it out there")
        return 0

    def _write_values(self, encoder: encoding.Encoder, values: Any) -> int:
        encoder.check_count(len(values))
        encoder.write_start_vector(len(values))
        for item in values:
            if not encoder.try_write_scalar(item, self.others.scalars):
                self.others.write(encoder, item)
        return encoder.write_end_vector()

    def _write_whole(self, encoder: encoding.Encoder, value: Any, arguments: Any) -> int:
        """Nothing in these can be put off to a later part, or lead back to the value."""
        graph: graphs.Graph = call_state.graph_of(encoder)
        if graph is None:
            return self._write_values(encoder, arguments)
        partial, graph.needs_whole = graph.partial, graph.needs_whole + 1
        graph.unmade.add(id(value))
        try:
            self._write_values(encoder, arguments)
        finally:
            graph.unmade.discard(id(value))
        graph.needs_whole, graph.needs_trial = graph.needs_whole - 1, graph.needs_trial or graph.partial != partial
        return 0

    def _write_state(self, encoder: encoding.Encoder, value: Any, state: Any, setter: Any) -> int:
        graph: graphs.Graph = call_state.graph_of(encoder)
        is_urgent = graph is not None and (setter is not None or not self.can_be_blank)
        if is_urgent:
            graph.needs_whole += 1
        if setter is not None:
            encoder.write_start_vector(2)
            encoder.write_string(self.names.callee_name(setter, None, self.label))
            self.others.write(encoder, state)
            encoder.write_end_vector()
            self._check_arguments(encoder, setter, state)
        else:
            in_slots = state[1] if type(state) is tuple and len(state) == 2 and not self.state.sets_state else None
            if isinstance(in_slots, dict) and not in_slots.keys() <= dict(self.state.slots).keys():
                raise self._refusal("sets an attribute that is no slot as if it were one; give it a __setstate__")
            self._refuse_ignored(value, state if type(state) in (tuple, list) else ())
            self.state.write_state(encoder, value, self.state.attributes_of(value, state), None, None)
        if is_urgent:
            graph.needs_whole -= 1
        return 0

    # Reading

    def read(self, decoder: decoding.Decoder) -> Any:
        """The vector."""
        decoder.check_stack()
        graph: graphs.Graph = call_state.graph_of(decoder)
        number = call_state.define_nothing(decoder)
        decoder.read_start_vector()
        kind = decoder.read_string()
        if decoder.try_read_end_vector():
            return self._checked(named.note(decoder, self.names.value_named(kind)))
        entry: graphs.Entry | None = graph.read.find(number) if number else None
        if entry is not None and entry.is_pending:
            # In a graph in parts, it was made when it was first referred to.
            instance = entry.value
            decoder.skip()
        else:
            suspending = 0 if graph is None or not self.can_be_blank else graph.suspending
            instance = self._make(decoder, kind)
            if number:
                graph.suspending = suspending
                graph.define_blank(number, instance)
        if not decoder.try_read_end_vector():
            self._fill(decoder, instance)
        else:
            named.of(decoder).given[id(instance)] = (None, instance)
        return instance

    def _checked(self, instance: Any) -> Any:
        if not (self.may_be_another or isinstance(instance, self.cls)):
            raise messages.wrong_type(self.label, instance)
        return instance

    def _read_values(self, decoder: decoding.Decoder) -> list[Any]:
        values: list[Any] = []
        decoder.read_start_vector()
        while not decoder.try_read_end_vector():
            decoder.check_count(len(values) + 1)
            values.append(self.others.read(decoder))
        return values

    def _make(self, decoder: decoding.Decoder, kind: str) -> Any:
        cls: Any = self.cls
        is_new = kind in (_NEW, _NEW_WITH_KEYWORDS, _BLANK)
        function = cls if is_new else self.names.callee_named(None if kind == _CLASS else kind, cls)
        before = _begin_whole(decoder)
        arguments: Any = self._read_values(decoder)
        _end_whole(decoder, before)
        self._check_arguments(decoder, function, arguments)
        origin = f"rebuilding {self.label}"
        if not is_new:
            return self._checked(user_code.call(function, origin, *arguments))
        if kind == _NEW_WITH_KEYWORDS and [type(part) for part in arguments] != [tuple, dict]:
            raise self._refusal("has no tuple of arguments and dict of keywords")
        self._check_new(kind, arguments)
        if kind == _BLANK:
            return user_code.call_on(object.__new__, origin, cls)
        helper = copyreg.__newobj__ if kind == _NEW else copyreg.__newobj_ex__  # type: ignore[attr-defined]
        return self._checked(user_code.call(helper, origin, cls, *arguments))

    def _fill(self, decoder: decoding.Decoder, instance: Any) -> int:
        graph: graphs.Graph = call_state.graph_of(decoder)
        items, entries, state = self._read_values(decoder), [], _NO_STATE
        is_over = decoder.try_read_end_vector()
        if not is_over:
            entries = self._read_values(decoder)
            is_over = decoder.try_read_end_vector()
        if len(entries) % 2:
            raise self._refusal("has a key with no value")
        if (items or entries or not is_over) and not isinstance(instance, self.cls):
            raise messages.wrong_type(self.label, instance)
        if items or entries:
            step = (user_code.call, _add_items, f"filling {self.label}", instance, items, entries)
            step[0](*step[1:]) if graph is None else graph.when_whole(*step)
        if not is_over:
            state = self._read_state(decoder, instance)
            decoder.read_end_vector()
        if is_over or state is not _NO_STATE:
            named.of(decoder).given[id(instance)] = (state, items, entries, instance)
        return 0

    def _read_state(self, decoder: decoding.Decoder, instance: Any) -> Any:
        """Gives the state, unless that has become the instance's attributes."""
        graph: graphs.Graph = call_state.graph_of(decoder)
        has_setter = not decoder.try_read_start_map()
        # State in C is set at once, so that nothing comes to see the instance without it.
        is_urgent = has_setter or not self.can_be_blank
        before = _begin_whole(decoder) if is_urgent else None
        if has_setter:
            decoder.read_start_vector()
            function = self.names.callee_named(decoder.read_string(), None)
            state = self.others.read(decoder)
            decoder.read_end_vector()
        else:
            state = self.state.read_state(decoder, instance, None, False)
        _end_whole(decoder, before)
        if has_setter:
            self._check_arguments(decoder, function, state)
            user_code.call(function, f"rebuilding {self.label}", instance, state)
        elif not self.state.sets_state:
            return _NO_STATE
        elif is_urgent or graph is None:
            states.set_state(instance, state)
        else:
            graph.when_whole(states.set_state, instance, state)
        return state


def _next_key(decoder: decoding.Decoder) -> Any:
    """None at the end of a map, which stays open."""
    return None if decoder.next_token() == tokens.Token.END_MAP else decoder.pass_key()


def _begin_whole(decoder: decoding.Decoder) -> Any:
    """Before values that are used as soon as they are read."""
    graph: graphs.Graph = call_state.graph_of(decoder)
    if graph is None:
        return None
    graph.suspending, graph.needs_whole = 0, graph.needs_whole + 1
    return graph.uses, len(graph.when_whole_calls)


def _end_whole(decoder: decoding.Decoder, before: Any) -> int:
    """Code that was waiting for a cycle to close runs now, as in pickle, if they may hold its object."""
    graph: graphs.Graph = call_state.graph_of(decoder)
    if before is None:
        return 0
    graph.needs_whole -= 1
    first = before[1] if graph.uses == before[0] else 0
    due = graph.when_whole_calls[first:]
    del graph.when_whole_calls[first:]
    return graph.run(due)


def _flat(entries: Any) -> list[Any]:
    return [part for key, item in entries for part in (key, item)]


def _add_items(instance: Any, items: list[Any], entries: list[Any]) -> None:
    if items and hasattr(instance, "extend"):
        instance.extend(items)
    else:
        for item in items:
            instance.append(item)
    for at in range(0, len(entries), 2):
        instance[entries[at]] = entries[at + 1]
