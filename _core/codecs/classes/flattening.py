"""Classes with a member whose own members stand in the same map."""

from __future__ import annotations

from shapeshift._core import errors, user_code
from shapeshift._core.codecs import member_plans, omission
from shapeshift._core.codecs.classes import classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from shapeshift._core.wire import decoder as decoding
    from shapeshift._core.wire import encoder as encoding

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


class FlatCodec(classes.ClassCodec):
    """Its table has the names of the map. `own` has the class's own members, and builds and takes apart instances."""

    def join(self, own: classes.ClassCodec, groups: Sequence[Group | None]) -> None:
        """After `complete`. There is one group, or None, for each of the class's own members."""
        self.own = own
        self.groups = tuple(groups)
        self.writes_simply = self.writes_sparsely = False

    def allocate(self, decoder: decoding.Decoder) -> Any:
        return self.own.allocate(decoder)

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

    def build(self, decoder: decoding.Decoder, base: int, instance: Any) -> Any:
        top = decoder.top
        own_base = decoder.reserve(self.own.table.count)
        start = base
        for index in range(self.own.table.count):
            group = self.groups[index]
            stop = start + (1 if group is None else group.codec.table.count)
            if group is None:
                decoder.fill(own_base + index, decoder.held(start))
            elif decoder.held(start) is not group:
                decoder.fill(own_base + index, group.codec.build(decoder, _push_again(decoder, start, stop), None))
            start = stop
        if not self.own.table.fill_constants(decoder, own_base):
            self.own.fill_missing(decoder, own_base, None)
        # Any members that were collected.
        _push_again(decoder, start, top)
        instance = self.own.build(decoder, own_base, instance)
        decoder.drop(base)
        return instance

    def write_tagged(self, encoder: encoding.Encoder, value: Any, tag_name: str | None, tag: Any) -> int:
        chosen: list[Any] = []
        finished: list[Any] = []
        self.write_chosen(encoder, _gather(self, encoder, value, chosen, finished), chosen, tag_name, tag)
        for instance in finished:
            user_code.call_method(instance, "__after_serialize__")
        return 0


def _push_again(decoder: decoding.Decoder, start: int, stop: int) -> int:
    base = decoder.top
    for at in range(start, stop):
        decoder.push(decoder.held(at))
    return base


def _gather(
    codec: classes.ClassCodec, encoder: encoding.Encoder, value: Any, chosen: list[Any], finished: list[Any]
) -> Any:
    """Adds an instance's members to `chosen`, and to `finished` those instances that have a callback for the end."""
    if isinstance(codec, FlatCodec):
        flat = codec
        value = flat.own.prepare(encoder, value)
        items = flat.own.choose_members(value)
        for index in range(len(items)):
            if flat.groups[index] is None:
                chosen.append(items[index])
            else:
                _gather_group(flat.groups[index], encoder, items[index], chosen, finished)
    else:
        value = codec.prepare(encoder, value)
        chosen += codec.choose_members(value)
    if codec.plan.after_write:
        finished.append(value)
    return value


def _gather_group(group: Any, encoder: encoding.Encoder, item: Any, chosen: list[Any], finished: list[Any]) -> int:
    start = len(chosen)
    if item is _ABSENT or (item is None and group.takes_none):
        chosen += [_ABSENT] * group.codec.table.count
    else:
        try:
            _gather(group.codec, encoder, item, chosen, finished)
        except errors.SerializationError as error:
            error.reason += f" (in the flattened member {group.attribute})"
            raise
    for index in range(start, len(chosen)):
        if chosen[index] is not _ABSENT:
            return 0
    if item is not _ABSENT and group.default_of is not None and not omission.same(item, group.default_of()):
        raise errors.SerializationError(
            f"the flattened member {group.attribute} has nothing to write, so it would read back as its default"
        )
    return 0
