"""`on_serialize` and `on_deserialize`, which see values before any converter does."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from shapeshift._core import messages
from shapeshift._core.call import call_state
from shapeshift._core.codecs.adapters import InterpretedCodec
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.codecs.collections.nodes import ValueCodec
from shapeshift._core.codecs.unions.subclasses import SubclassCodec, TaggingCodec, Variant
from shapeshift._core.codecs.unions.unions import TaggedUnionCodec
from shapeshift._core.errors import SerializationError, UnmappableValueError, note_step
from shapeshift._core.tokens import Kind, Token
from shapeshift._core.value import Value
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import Codec

_PRIMITIVES = (type(None), bool, int, float, str, bytes)


class Hooks:
    """A serializer's hooks, which a context's go before, and the settings that bear on them."""

    def __init__(self, on_serialize: Any, on_deserialize: Any, codec_for: Callable[[Any], Codec]) -> None:
        self.on_serialize = on_serialize
        self.on_deserialize = on_deserialize
        self.codec_for = codec_for
        self.escapes_keys = self.writes_tags = self.tags_declared_class = False


class UnmappedCodec(InterpretedCodec):
    """For a type with no mapping, which is no fault while a hook takes all of its values."""

    def __init__(self, label: str, why: str) -> None:
        super().__init__(label)
        self.why = f"{why}, or handle it in a hook"

    def read_value(self, decoder: Any) -> Any:
        raise UnmappableValueError(self.why)

    def write_value(self, encoder: Any, value: Any) -> None:
        raise UnmappableValueError(self.why)


def _call(hook: Callable[..., Any], name: str, *arguments: Any) -> Any:
    try:
        return hook(*arguments)
    except SerializationError:
        raise
    except Exception as error:
        messages.raise_from_user_code(error, name)


class HookCodec(InterpretedCodec):
    """Offers each value to a hook, and passes on those that it declines.

    The first node that a hook is offered is read as a `Value` with everything in it. Each node within is noted
    by its position, so the nodes that are offered later cost nothing more.
    """

    replacements: Codec
    entries: Codec
    nodes: ValueCodec

    def __init__(self, hooks: Hooks, annotation: Any, content: Codec) -> None:
        super().__init__(content.label)
        self.hooks = hooks
        self.annotation = annotation
        self.content = content
        self.scalars = content.scalars
        if self.hooks.on_deserialize is None and not content.kinds & ~Kind.SCALAR:
            self.kinds = content.kinds

    # Writing

    def write_value(self, encoder: Any, value: Any) -> None:
        context = encoder.call.lend_context()
        hook = context.on_serialize or self.hooks.on_serialize
        if hook is None or type(value) in _PRIMITIVES or id(value) in context._hooked:
            self.content.write_to(encoder, value)
            return
        # The hook may write this very value, or return data that holds it, without being asked again.
        context._hooked.add(id(value))
        try:
            data = _call(hook, "on_serialize", value, context)
            if data is not NotImplemented and data is not value:
                self._write_replacement(encoder, self._tag_of(type(value)), data)
                return
        finally:
            context._hooked.discard(id(value))
        self.content.write_to(encoder, value)

    def _tag_of(self, cls: type) -> Any:
        content = self.content
        if not isinstance(content, TaggingCodec):
            return None
        if isinstance(content, TaggedUnionCodec):
            return content.variant_of(cls).tag
        is_declared = isinstance(content, SubclassCodec) and content.cls is cls
        if not (self.hooks.tags_declared_class if is_declared else self.hooks.writes_tags):
            return None
        try:
            return content.variant_of(cls).tag
        except SerializationError:
            # The class has no name here, so the reading hook is given the declared type.
            return None

    def _write_replacement(self, encoder: Any, tag: Any, data: Any) -> None:
        member = self.content.member if isinstance(self.content, TaggedUnionCodec) else reserved.TYPE
        entries = data.data if type(data) is Value else data
        inline = type(entries) is dict and member not in entries and all(type(key) is str for key in entries)
        if tag is None:
            self.replacements.write_to(encoder, data)
        elif member is None:
            encoder.write_start_vector(2)
            self.replacements.write_to(encoder, tag)
            self.replacements.write_to(encoder, data)
            encoder.write_end_vector()
        elif inline:
            encoder.write_start_map(1 + len(entries))
            encoder.write_name(member)
            self.replacements.write_to(encoder, tag)
            for name, item in list(entries.items()):
                encoder.write_name(reserved.escape(name) if self.hooks.escapes_keys else name)
                try:
                    self.entries.write_to(encoder, item)
                except Exception:
                    note_step(name)
                    raise
            encoder.write_end_map()
        elif member == reserved.TYPE:
            Variant(tag, None, self.replacements).write_to(encoder, data)
        else:
            raise SerializationError(f"on_serialize must give a dict without {member!r} here, to hold the union's tag")

    # Reading

    def read_value(self, decoder: Any) -> Any:
        call = decoder.call
        context = call.lend_context()
        hook = context.on_deserialize or self.hooks.on_deserialize
        if hook is None or decoder.next_token() == Token.NULL:
            return self.content.read_from(decoder)
        places = call.nodes = call.nodes or {}
        place = decoder.place()
        if place not in places:
            back = decoder.mark()
            self.nodes.read_node(decoder, places)
            decoder.rewind(back)
        if place not in places:
            # An id stands where this slot takes none, and its codec says what is wrong with that.
            return self.content.read_from(decoder)
        node, inner, end = places[place]
        if id(node) in context._hooked:
            return self.content.read_from(decoder)
        data, target = self._resolve(node)
        context._hooked.add(id(node))
        # What a wrapper holds has a place of its own.
        offered = (data, inner) if data is node else places.get((None, id(data)), (data, inner))
        context._hooked_decoders.append(partial(self._read_part, decoder, places, offered))
        try:
            value = _call(hook, "on_deserialize", data, target, context)
        finally:
            context._hooked_decoders.pop()
            context._hooked.discard(id(node))
        if value is NotImplemented:
            return self.content.read_from(decoder)
        decoder.advance_to(end)
        return value

    def _resolve(self, node: Value) -> tuple[Value, Any]:
        """A node without its type metadata, and the type that this names."""
        content = self.content
        member = content.member if isinstance(content, TaggedUnionCodec) else reserved.TYPE
        tag = data = None
        if member is None:
            if node.kind == "vector" and len(node) == 2:
                tag, data = node.data
        elif node.kind == "map" and (member != reserved.TYPE or self._reads_tags()):
            if node.data.keys() == {reserved.WRAPPED_TYPE, reserved.WRAPPED_VALUE} and isinstance(
                content, TaggingCodec
            ):
                tag, data = node[reserved.WRAPPED_TYPE], node[reserved.WRAPPED_VALUE]
            elif member in node.data:
                tag, data = node[member], Value()
                data.kind, data.data = "map", {name: item for name, item in node.items() if name != member}
        if tag is None or data is None:
            return node, self.annotation
        if isinstance(content, TaggingCodec):
            return data, content.variant_named(tag.plain()).shape.annotation
        assert isinstance(content, ClassCodec)
        names = content.plan.type_names or ()
        if tag.kind != "string" or tag.data not in names:
            raise reserved.unknown_type(str(tag), self.label, names)
        return data, self.annotation

    def _reads_tags(self) -> bool:
        content = self.content
        if isinstance(content, ClassCodec):
            return content.plan.type_names is not None and reserved.TYPE not in content.indexes
        return isinstance(content, TaggingCodec) and content.reads_tags

    def _read_part(
        self, decoder: Any, places: dict[Any, Any], offered: tuple[Value, Any], part: Value, declared: Any
    ) -> Any:
        """`context.read` for a node of this document, by going back to its bytes."""
        noted = offered if part is offered[0] else places.get((None, id(part)))
        if noted is None:
            return NotImplemented
        start, back, defining = call_state.checkpoint(decoder), decoder.mark(), decoder.call.defining
        decoder.visit(noted[1])
        try:
            value = self.hooks.codec_for(declared).read_from(decoder)
        except BaseException as error:
            if isinstance(error, SerializationError):
                decoder.locate(error)
            call_state.roll_back(decoder, start)
            raise
        decoder.rewind(back)
        decoder.call.defining = defining
        return value
