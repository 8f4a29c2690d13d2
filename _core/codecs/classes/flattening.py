"""Classes with a member whose own members stand in the same map."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.codecs import member_plans, omission
from shapeshift._core.codecs.classes import classes, makers
from shapeshift._core.primitives import members
from shapeshift._core.wire import decoder as decoding, encoder as encoding

_ABSENT = member_plans.ABSENT


class Group:
    """One flattened member. If a map may lack all of its members, `default` gives what it then is."""

    def __init__(
        self, attribute: str, codec: classes.ClassCodec, default: Callable[[], Any] | None, takes_none: bool
    ) -> None:
        self.attribute = attribute
        self.codec = codec
        self.default_of = default
        self.takes_none = takes_none


class FlatMaker(makers.Maker):
    """Makes the instance of each group, and then has the class's `own` codec make the whole."""

    def __init__(self, table: members.MemberTable, own: classes.ClassCodec, groups: Sequence[Group | None]) -> None:
        super().__init__(table, False)
        self.own = own
        self.groups = tuple(groups)

    def begin(self, decoder: decoding.Decoder) -> Any:
        return self.own.maker.begin(decoder)

    def make(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        top = decoder.top
        own_base = decoder.reserve(self.own.table.count)
        start: int = base
        for index in range(self.own.table.count):
            group: Group | None = self.groups[index]
            stop: int = start + (1 if group is None else group.codec.table.count)
            if group is None:
                decoder.fill(own_base + index, decoder.held(start))
            elif decoder.held(start) is not group if stop > start else group.default_of is None:
                decoder.fill(own_base + index, group.codec.maker.make(decoder, _push_again(decoder, start, stop), None))
            start = stop
        if not self.own.table.fill_constants(decoder, own_base):
            self.own.fill_missing(decoder, own_base, None)
        # Any members that were collected.
        _push_again(decoder, start, top)
        instance = self.own.maker.make(decoder, own_base, instance)
        decoder.drop(base)
        return instance


class FlatCodec(classes.ClassCodec):
    """Its table has the names of the map. `own` has the class's own members, and builds and takes apart instances."""

    def join(self, own: classes.ClassCodec, groups: Sequence[Group | None]) -> None:
        """There is one group, or None, for each of the class's own members."""
        self.own = own
        self.groups = tuple(groups)
        self.keeps_order = not own.plan.sorts

    def fill_missing(self, decoder: decoding.Decoder, base: int, strays: Any) -> int:
        start = base
        for group in self.groups:
            if group is None:
                start += 1
                continue
            stop = start + group.codec.table.count
            is_absent = group.default_of is not None
            for at in range(start, stop):
                is_absent = is_absent and not decoder.is_filled(at)
            if is_absent:
                for at in range(start, stop):
                    decoder.fill(at, group)
            elif not group.codec.table.fill_constants(decoder, start):
                group.codec.fill_missing(decoder, start, strays)
            start = stop
        return classes.ClassCodec.fill_missing(self, decoder, base, strays)

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        if self.keeps_order and not self.writes_extras and _is_whole(self, value):
            self.start_map(encoder, self.table.count, tag_name, tag)
            self._write_whole(encoder, self, value, 0, value)
            return encoder.write_end_map()
        gathered = Gathered()
        self.write_chosen(encoder, gathered.add(self, encoder, value), gathered.chosen, tag_name, tag)
        for callbacks in gathered.callbacks or ():
            callbacks.end(encoder)
        return 0

    def _write_whole(self, encoder: encoding.Encoder, codec: classes.ClassCodec, item: Any, at: int, value: Any) -> int:
        """Writes the members of a value, or of an item that it flattens, from the name `at`. Gives the next."""
        flat: FlatCodec | None = codec if isinstance(codec, FlatCodec) else None
        table: members.MemberTable = codec.table if flat is None else flat.own.table
        index: int = 0
        step: int = -1
        try:
            while index < table.count:
                group: Group | None = None if flat is None else flat.groups[index]
                if group is None:
                    step = at
                    encoder.put_member_name(self.table, at)
                    self.write_member(self.table, at, encoder, table.get(index, item))
                    step, at = -1, at + 1
                else:
                    part = table.get(index, item)
                    if type(part) is not group.codec.cls:
                        raise messages.wrong_type(group.codec.label, part)
                    at = self._write_whole(encoder, group.codec, part, at, value)
                index += 1
        finally:
            if step >= 0:
                errors.note_step(self.table.names[step], value)
        return at


def _is_whole(codec: classes.ClassCodec, value: Any) -> bool:
    """Whether all of a value's members are written, with nothing to run first and nothing to refuse."""
    flat: FlatCodec | None = codec if isinstance(codec, FlatCodec) else None
    own: classes.ClassCodec = codec if flat is None else flat.own
    if type(value) is not own.cls or own.every is not own.table or own.table.count == 0:
        return False
    own.table.follow_class()
    if own.guard is not None:
        try:
            own.guard.check(value)
        except errors.SerializationError:
            return False
    index: int = 0
    while index < own.table.count:
        group: Group | None = None if flat is None else flat.groups[index]
        item = own.table.stored(index, value)
        if item is own.table or (group is not None and not _is_whole(group.codec, item)):
            return False
        index += 1
    return True


def _push_again(decoder: decoding.Decoder, start: int, stop: int) -> int:
    base = decoder.top
    for at in range(start, stop):
        decoder.push(decoder.held(at))
    return base


class Gathered:
    """The members of an instance and of those that it flattens, in the order of their map."""

    def __init__(self) -> None:
        self.chosen: list[Any] = []
        self.callbacks: list[Any] | None = None
        # Each member that is left out: its place among the chosen, and its selection, its index there and its instance.
        self.left_out: list[tuple[int, Any, int, Any]] | None = None

    def add(self, codec: Any, encoder: encoding.Encoder, value: Any) -> Any:
        """Gives what the members have been taken from."""
        flat: FlatCodec | None = codec if isinstance(codec, FlatCodec) else None
        own: classes.ClassCodec = codec if flat is None else flat.own
        value = own.prepare(encoder, value)
        if own.callbacks is not None:
            self.callbacks = [own.callbacks, *(self.callbacks or ())]
        items: list[Any] = own.selection.choose(value)
        if flat is None and own.every is not None:
            self.chosen += items
            return value
        for index in range(len(items)):
            if flat is not None and flat.groups[index] is not None:
                self._add_group(flat.groups[index], encoder, items[index])
                continue
            if items[index] is _ABSENT:
                self.left_out = self.left_out or []
                self.left_out.append((len(self.chosen), own.selection, index, value))
            self.chosen.append(items[index])
        return value

    def _add_group(self, group: Any, encoder: encoding.Encoder, item: Any) -> int:
        start = len(self.chosen)
        if item is _ABSENT or (item is None and group.takes_none):
            self.chosen += [_ABSENT] * group.codec.table.count
        else:
            try:
                self.add(group.codec, encoder, item)
            except errors.SerializationError as error:
                error.reason += f" (in the flattened member {group.attribute})"
                raise
        for index in range(start, len(self.chosen)):
            if self.chosen[index] is not _ABSENT:
                return 0
        if item is _ABSENT or group.default_of is None or omission.same(item, group.default_of()):
            return 0
        # One member shows that the group is there.
        for at, selection, index, owner in self.left_out or ():
            member = selection.table.plan_at(index)
            if at >= start and member.omit is not None and member.omit.is_optional:
                self.chosen[at] = selection.item_of(index, owner)
                if self.chosen[at] is not _ABSENT:
                    return 0
        if group.codec.plan.hides is not None:
            # A view has asked for the loss.
            return 0
        raise errors.SerializationError(
            f"the flattened member {group.attribute} has nothing to write, so it would read back as its default"
        )
