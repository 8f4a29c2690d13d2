"""Lists, tuples, sets and deques."""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence, Set
from types import MappingProxyType
from typing import Any

from shapeshift._core import errors, messages, tokens, user_code
from shapeshift._core.call import call_state
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.collections import key_checks
from shapeshift._core.codecs.collections.ordering import Ordering
from shapeshift._core.primitives import members
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding


def container_kinds(kind: int, element_kinds: int) -> int:
    """The kinds of a container of plain data. 0 if its elements are not plain, or nest too deep for 64 bits."""
    if element_kinds == 0 or not -1 <= element_kinds >> 47 <= 0:
        return 0
    return element_kinds * 0x100 | kind


def plain_copy(encoder: encoding.Encoder, value: Any, cls: type, label: str) -> Any:
    """An instance of a subclass of a built-in collection, as the built-in that it will read back as."""
    # A database's row has fields as a named tuple does, and equals a tuple without being one.
    if cls is tuple and isinstance(value, Sequence) and not isinstance(value, tuple) and hasattr(value, "_fields"):
        encoder.conversions += 1
        return user_code.call(tuple, f"iterating over {type(value).__name__}", value)
    if cls not in type(value).__mro__ or hasattr(type(value), "_member_map_"):
        raise messages.wrong_type(label, value)
    encoder.conversions += 1
    plain = user_code.call(_copy_if_equal, f"iterating over {type(value).__name__}", value, cls)
    if plain is None:
        raise errors.SerializationError(
            f"expected {label}, found {type(value).__name__}, which holds more than it shows"
        )
    return plain


def _copy_if_equal(value: Any, cls: Any) -> Any:
    # A dict with several values for each key gives only one of them.
    plain = cls(dict(value.items()) if issubclass(cls, dict) else value)
    return plain if cls.__eq__(plain, value) else None


def write_tuple(encoder: encoding.Encoder, table: members.MemberTable, value: Any) -> int:
    """Writes a tuple, or an instance of a subclass. The table's last member stands for all the elements after it."""
    items: tuple[Any, ...] = table.items_of(value)
    encoder.check_count(len(items))
    index = encoder.begin_items(table, items)
    return 0 if index == len(items) else _write_rest(encoder, table, items, index, value)


def _write_rest(
    encoder: encoding.Encoder, table: members.MemberTable, items: tuple[Any, ...], index: int, value: Any
) -> int:
    step = -1
    try:
        while index < len(items):
            element: member_plans.MemberPlan = table.plan_at(min(index, table.count - 1))
            step = index
            element.codec.write(encoder, items[index])
            step = -1
            index = encoder.write_scalar_items(table, items, index + 1) if element.codec.scalars else index + 1
    finally:
        if step >= 0:
            errors.note_step(step, value)
    return encoder.write_end_vector()


class AbstractType:
    """Which values an abstract collection takes. Asking its class runs bytecode, so built-ins are asked once."""

    def __init__(self, declared: type, refused: tuple[type, ...]) -> None:
        self.declared = declared
        self.refused = refused
        usual = (list, tuple, set, frozenset, dict, deque, OrderedDict, defaultdict, Counter, MappingProxyType)
        self.taken = frozenset([cls for cls in usual if issubclass(cls, declared) and not issubclass(cls, refused)])

    def __call__(self, value: Any) -> bool:
        return type(value) in self.taken or (isinstance(value, self.declared) and not isinstance(value, self.refused))


class ListCodec(codec.Codec):
    """A list as a vector."""

    def __init__(self, element: codec.Codec) -> None:
        super().__init__("list", container_kinds(tokens.Kind.VECTOR, element.kinds), parts=(element,))
        self.element = element

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.kinds:
            return decoder.read_plain(self.kinds)
        is_defining = decoder.call is not None and call_state.is_defining(decoder)
        return self.read_items(decoder, call_state.define(decoder, []) if is_defining else None)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is not list:
            return self.write_items(encoder, plain_copy(encoder, value, list, self.label), value)
        if self.kinds and encoder.try_write_plain(value, self.kinds):
            return 0
        return self.write_items(encoder, value, value)

    def read_items(self, decoder: decoding.Decoder, items: list[Any] | None) -> list[Any]:
        """Reads a vector into an empty list, or into a new one."""
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(self.label)
        return self.read_rest(decoder, decoder.top, items)

    def read_rest(self, decoder: decoding.Decoder, base: int, items: list[Any] | None) -> list[Any]:
        """The same, in the open vector. Less than a batch of its elements may be on the stack."""
        element = self.element
        index = decoder.top - base
        step = -1
        try:
            while not decoder.try_read_end_vector():
                step = index
                decoder.push(element.read(decoder))
                step = -1
                index += 1
                if decoder.top - base == tokens.Batch.SIZE:
                    items = decoder.gather_list(base, items)
        finally:
            if step >= 0:
                errors.note_step(step)
        return decoder.gather_list(base, items)

    def write_items(self, encoder: encoding.Encoder, items: list[Any], owner: Any) -> int:
        """Writes a list as a vector. `owner` is the value that it stands for."""
        count = len(items)
        encoder.check_count(count)
        encoder.write_start_vector(count)
        element = self.element
        scalars = element.scalars
        step = -1
        try:
            for index in range(count):
                if len(items) != count:
                    break
                step = index
                item = items[index]
                if not (scalars and encoder.try_write_scalar(item, scalars)):
                    element.write(encoder, item)
                step = -1
        finally:
            if step >= 0:
                errors.note_step(step, owner)
        if len(items) != count:
            raise messages.changed_while_written(items)
        return encoder.write_end_vector()


class CollectionCodec(ListCodec):
    """Any number of one element type, read as `cls`: list, tuple, deque, set or frozenset.

    `accepts` says which other values an abstract type takes. A concrete one takes its subclasses.
    """

    accepts: Callable[[Any], bool] | None
    # For a set that will be read as one.
    checks: key_checks.KeyChecks | None
    # The `maxlen` of every deque, or NotImplemented if they will not be read as deques.
    maxlen: Any
    # For the elements of any set, if they are to be sorted.
    ordering: Ordering | None

    def __init__(self, label: str, element: codec.Codec, cls: type[Any]) -> None:
        super().__init__(element)
        self.label = label
        self.cls = cls
        self.accepts = self.checks = self.ordering = None
        self.maxlen = NotImplemented
        self.freezes_elements = False
        self.table = member_plans.element_table([element])
        if cls is not list:
            self.kinds = 0

    def children(self) -> tuple[codec.Codec, ...] | None:
        hashes_by_code = self.cls in (set, frozenset) and not (self.element.kinds or self.element.has_plain_keys)
        return None if hashes_by_code else (self.element,)

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.cls is list:
            return ListCodec.read(self, decoder)
        if self.cls is tuple:
            return self._read_tuple(decoder)
        if self.cls is frozenset or self.cls is set:
            return self._read_set(decoder, self.cls is frozenset)
        queue = call_state.define(decoder, self.cls((), self.maxlen))
        items = self.read_items(decoder, None)
        if self.maxlen is not None and len(items) > self.maxlen:
            raise errors.SerializationError(f"the deque holds at most {self.maxlen} elements")
        queue.extend(items)
        return queue

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is self.cls and self.cls is list:
            return ListCodec.write(self, encoder, value)
        if type(value) is tuple and self.cls is tuple:
            return write_tuple(encoder, self.table, value)
        if type(value) is self.cls and self.maxlen is NotImplemented and self.ordering is None:
            return self._write_each(encoder, value)
        if type(value) is self.cls:
            items: list[Any] = list(value)
        elif self.accepts is None:
            items = list(plain_copy(encoder, value, self.cls, self.label))
        elif self.accepts(value):
            encoder.conversions += 1
            if type(value) is tuple:
                return write_tuple(encoder, self.table, value)
            items = user_code.call(list, f"iterating over {type(value).__name__}", value)
        else:
            raise messages.wrong_type(self.label, value)
        if self.maxlen is not NotImplemented and value.maxlen != self.maxlen:
            raise errors.SerializationError(
                f"this deque has maxlen={value.maxlen}, and would read back with maxlen={self.maxlen}; "
                f"give its member a default like it, as field(default_factory=lambda: deque(maxlen={value.maxlen}))"
            )
        if self.ordering is not None and (type(value) in (set, frozenset) or isinstance(value, Set)):
            items = [items[index] for index in self.ordering.order(encoder, value, items, None)]
        conversions = encoder.conversions
        self.write_items(encoder, items, value)
        if self.checks is not None:
            self.checks.check(encoder, items, encoder.conversions != conversions)
        return 0

    def _write_each(self, encoder: encoding.Encoder, items: Any) -> int:
        """Writes a set or a deque with no copy."""
        count = len(items)
        encoder.check_count(count)
        encoder.write_start_vector(count)
        element = self.element
        scalars = element.scalars
        conversions = encoder.conversions
        index: int = 0
        busy = True
        try:
            for item in items:
                if not (scalars and encoder.try_write_scalar(item, scalars)):
                    element.write(encoder, item)
                    if len(items) != count:
                        break
                index += 1
            busy = False
        finally:
            if busy:
                errors.note_step(index, items)
        if index != count:
            raise messages.changed_while_written(items)
        if self.checks is not None and self.checks.is_due(encoder, count, encoder.conversions != conversions):
            self.checks.check(encoder, list(items), encoder.conversions != conversions)
        return encoder.write_end_vector()

    def _read_tuple(self, decoder: decoding.Decoder) -> Any:
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(self.label)
        base = decoder.top
        decoder.check_count(decoder.push_scalars(self.table, 0, tokens.Batch.SIZE - 1))
        if decoder.try_read_end_vector():
            return decoder.gather_tuple(base, tuple)
        return tuple(self.read_rest(decoder, base, None))

    def _read_set(self, decoder: decoding.Decoder, frozen: bool) -> Any:
        elements = decoder.begin_set(frozen)
        if decoder.call is not None and not frozen:
            elements = call_state.define(decoder, elements)
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(self.label)
        element = self.element
        census = None
        index: int = 0
        busy = False
        try:
            while not decoder.try_read_end_vector():
                decoder.check_count(index + 1)
                busy = True
                item = decoder.read_plain(element.kinds) if element.kinds else element.read(decoder)
                if self.freezes_elements:
                    item = call_state.as_key(decoder, item)
                if not decoder.has_own_hash(item):
                    census = key_checks.count_key(decoder, element, elements, item, census)
                if decoder.add_to_set(elements, item) <= index:
                    raise errors.SerializationError(f"duplicate element in a {self.label}", code="duplicate")
                busy = False
                index += 1
        finally:
            if busy:
                errors.note_step(index)
        return decoder.end_set(elements, frozen)


class TupleCodec(codec.Codec):
    """A tuple with one type for each place."""

    def __init__(self, items: Iterable[codec.Codec]) -> None:
        super().__init__("tuple")
        self.items = self.parts = tuple(items)
        self.table = member_plans.element_table(self.items)

    def read(self, decoder: decoding.Decoder) -> Any:
        if not decoder.try_read_start_vector():
            raise decoder.mismatch(self.label)
        base = decoder.top
        count = self.table.count
        index = decoder.push_scalars(self.table, 0, count)
        step = -1
        try:
            while index < count:
                if decoder.try_read_end_vector():
                    raise self._wrong_length(str(index))
                element: member_plans.MemberPlan = self.table.plan_at(index)
                step = index
                decoder.push(element.codec.read(decoder))
                step = -1
                index = decoder.push_scalars(self.table, index + 1, count)
        finally:
            if step >= 0:
                errors.note_step(step)
        if not decoder.try_read_end_vector():
            decoder.skip()
            raise self._wrong_length("more")
        return decoder.gather_tuple(base, tuple)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        values: tuple[Any, ...] = value if type(value) is tuple else plain_copy(encoder, value, tuple, self.label)
        if len(values) != len(self.items):
            raise self._wrong_length(str(len(values)))
        return write_tuple(encoder, self.table, values)

    def _wrong_length(self, found: str) -> Exception:
        return errors.SerializationError(f"expected a tuple of {len(self.items)} elements, found {found}")
