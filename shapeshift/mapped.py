"""A format together with the mapping of types to it."""

from __future__ import annotations

from shapeshift.format import Format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.wire.codec import Codec
    from shapeshift.mapping.inspection import Mapper


class Mapped(Format):
    """Gives the engine its codecs. What makes them is imported at the first call."""

    def _prepare(self) -> None:
        super()._prepare()
        self._mapper: Mapper | None = None
        if self.types or self.converters or self.members or self.classes:
            # A mistake in these shows now, rather than at the first call.
            self._mapping()

    def _mapping(self) -> Mapper:
        if self._mapper is None or self._mapper.is_crowded():
            from shapeshift.mapping.rules import mapper_for

            self._mapper = mapper_for(self)
        return self._mapper

    def _map_type(self, declared: Any) -> Codec:
        return self.root_codec(self._mapping().root(declared), self._codec_for)

    def _serialize_in(self, context: Any, value: Any, declared: Any) -> bytes:
        from shapeshift.calls import Call

        return Call(self, context).serialize(value, declared)

    def _deserialize_in(self, context: Any, data: Any, declared: Any) -> Any:
        from shapeshift.calls import Call

        return Call(self, context).deserialize(data, declared)
