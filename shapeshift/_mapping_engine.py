"""A format together with the mapping of types to it."""

from __future__ import annotations

from shapeshift._format_base import Format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.wire.codec import Codec
    from shapeshift.mapping.inspection import Mapper


class MappingEngine(Format):
    """Gives the engine its codecs. What makes them is imported at the first call."""

    def _prepare(self) -> None:
        super()._prepare()
        # By whether it is the one that goes on past faults.
        self._mappers: dict[bool, Mapper] = {}
        if self.types or self.converters or self.members or self.classes:
            # A mistake in these shows now, rather than at the first call.
            self._mapping()

    def _mapping(self, gathers_faults: bool = False) -> Mapper:
        mapper = self._mappers.get(gathers_faults)
        if mapper is None or mapper.is_crowded():
            from shapeshift.mapping.rules import mapper_for

            mapper = self._mappers[gathers_faults] = mapper_for(self, gathers_faults)
        return mapper

    def _map_type(self, declared: Any) -> Codec:
        codec = self._mapping().root(declared)
        if self.errors == "all":
            from shapeshift._core.codecs.recovery import SecondLookCodec

            codec = SecondLookCodec(codec, lambda: self._mapping(True).root(declared))
        return self.root_codec(codec, self._codec_for)

    def _keys_of(self, declared: Any) -> Any:
        from shapeshift.mapping.collections import containers

        return self._mapping().inspect(lambda work: containers.keys_of(work, declared))

    def _serialize_in(self, context: Any, value: Any, declared: Any) -> bytes:
        from shapeshift._context_call import ContextCall

        return ContextCall(self, context).serialize(value, declared)

    def _deserialize_in(self, context: Any, data: Any, declared: Any) -> Any:
        from shapeshift._context_call import ContextCall

        return ContextCall(self, context).deserialize(data, declared)
