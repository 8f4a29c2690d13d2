"""A format together with the mapping of types to it."""

from __future__ import annotations

from shapeshift._core.errors import ShapeShiftError
from shapeshift._format_base import Format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.wire.codec import Codec
    from shapeshift.mapping.inspection import Mapper


_ALL_MISSING = ". All that is missing, as types_in() lists it: "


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
        if self.whole_state and self._mapping().registry.census is None:
            from shapeshift._core.codecs.adapters import ExplainingCodec

            codec = ExplainingCodec(codec, lambda value, error: self._name_all_missing(value, declared, error))
        return self.root_codec(codec, self._codec_for)

    def _missing_types(self, value: Any, declared: Any) -> list[Any]:
        """All that `types=` lacks for a value. What cannot be saved at all is passed over."""
        from shapeshift.mapping.census import Census

        census = Census()
        types: Any = (*(self.types.items() if hasattr(self.types, "items") else self.types), census)
        counting = self.replace(types=types)
        try:  # noqa: SIM105
            counting.serialize(value, declared)
        except (ShapeShiftError, TypeError):
            pass
        return census.missing()

    def _name_all_missing(self, value: Any, declared: Any, error: Any) -> None:
        from shapeshift.mapping.protocol import name_of

        missing = self._missing_types(value, declared) if " not registered" in error.reason else []
        if len(missing) > 1:
            names = ", ".join(name_of(item) or repr(item) for item in missing)
            error.reason = f"{error.reason.partition(_ALL_MISSING)[0]}{_ALL_MISSING}{names}"

    def _keys_of(self, declared: Any) -> Any:
        from shapeshift.mapping.collections import containers

        return self._mapping().inspect(lambda work: containers.keys_of(work, declared))

    def _find_context_calls(self) -> tuple[Any, Any, Any]:
        from shapeshift._core import context_calls
        from shapeshift.context import SerializationContext

        return SerializationContext, context_calls.serialize, context_calls.deserialize
