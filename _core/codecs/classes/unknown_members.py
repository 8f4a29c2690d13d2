"""What happens to a member that its class does not declare."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.call import definitions
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.classes import plans
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import Codec
from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.encoder import Encoder

_ABSENT = member_plans.ABSENT


class UnknownMembers:
    """Skips, refuses or collects them, for one class. `codec` is that of the values that are collected."""

    def __init__(self, label: str, plan: plans.ClassPlan, codec: Codec | None, escapes_keys: bool) -> None:
        self.label = label
        self.plan = plan
        self.codec = codec
        self.escapes_keys = escapes_keys
        self.collects = plan.catch_all is not None
        # One with no metadata can be skipped with no str made for its name.
        self.passes_unread = not (plan.refuse_unknown or self.collects or plan.tracked)
        self.hides = plan.hides
        self.declared = [name for member in plan.members for name in (member.name, *member.aliases)]
        self.taken_names = frozenset(self.declared)
        collector = plan.catch_all
        self.collector: Any = collector
        is_attribute = collector is not None and collector.take is None and not issubclass(plan.cls, dict)
        self.holder = member_plans.bare_table(plan.cls, [collector.attribute]) if collector and is_attribute else None
        # A class that only looks at them has none to write.
        self.are_written = collector is not None and collector.written

    def read(self, decoder: Decoder, name: str, is_tag: bool) -> Any:
        """Consumes the value of an unknown member. Gives it if it is to be collected, and otherwise ABSENT."""
        if name == reserved.TYPE and self.plan.type_names is not None and not is_tag:
            found = decoder.read_string()
            if found not in self.plan.type_names:
                raise reserved.unknown_type(found, self.label, self.plan.type_names)
        elif self.hides is not None and self.hides(name):
            definitions.skip_unwanted(decoder)
        elif self.codec is not None and not is_tag and not self.plan.refuse_unknown:
            if self.plan.gathers_faults:
                decoder.call.faults.step = name
            return self.codec.read(decoder)
        elif self.plan.refuse_unknown and not is_tag and not decoder.may_pass_unknown():
            error = member_plans.unknown_member(self.label, name, self.declared)
            error.reason += "" if self.plan.is_closed else ' To pass over such members, use unknown="skip"'
            if not self.plan.gathers_faults:
                raise error
            decoder.call.faults.add(error, name)
            definitions.skip_unwanted(decoder)
        else:
            definitions.skip_unwanted(decoder)
        return _ABSENT

    def collected(self, entries: dict[str, Any]) -> dict[str, Any]:
        """What the collecting member is given."""
        for value in entries.values():
            if value is _ABSENT or self.escapes_keys:
                unescape = reserved.unescape if self.escapes_keys else str
                return {unescape(name): item for name, item in entries.items() if item is not _ABSENT}
        return entries

    def to_write(self, instance: Any, tag_name: str | None, tag: Any) -> dict[str, Any] | None:
        """The collecting member's entries by their names on the wire, or None if there are none."""
        if self.holder is not None:
            entries = self.holder.get(0, instance)
        else:
            take = self.collector.take
            entries = instance.get(self.collector.attribute, {}) if take is None else take(instance)
        if type(entries) is not dict:
            # A library has None for no extras.
            return None if entries is None and self.collector.parameter is None else self._checked(entries, None, None)
        given: dict[Any, Any] = entries
        if self.hides is not None:
            given = {name: item for name, item in given.items() if not self.hides(name)}
        for name in given:
            if type(name) is not str or self.escapes_keys or name in self.taken_names or name == tag_name:
                return self._checked(given, tag_name, tag)
        # The program's code may change them while they are written.
        return given.copy() if given else None

    def _checked(self, entries: Any, tag_name: Any, tag: Any) -> dict[str, Any]:
        attribute = self.collector.attribute
        where = f"{self.label}.{attribute}"
        if type(entries) is not dict:
            raise messages.wrong_type(f"dict for {where}", entries)
        for name in entries:
            if type(name) is not str:
                raise messages.wrong_type(f"str for a key of {where}", name)
        named = {reserved.escape(name) if self.escapes_keys else name: value for name, value in entries.items()}
        if tag_name in named and named[tag_name] == tag:
            # A slot that needed no tag has collected it.
            del named[tag_name]
        for name in (*self.declared, tag_name):
            if name is not None and name in named:
                raise errors.SerializationError(f"{where} has a key that is also the name of a member", [name])
        return named

    def write(self, encoder: Encoder, name: str, entries: Any) -> int:
        """Writes one of them into the open map."""
        assert self.codec is not None
        is_written = False
        try:
            encoder.write_name(name)
            if not (self.codec.scalars and encoder.try_write_scalar(entries[name], self.codec.scalars)):
                self.codec.write(encoder, entries[name])
            is_written = True
        finally:
            if not is_written:
                errors.note_step(name)
        return 0
