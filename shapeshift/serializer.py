"""The base of every format's serializer."""

from __future__ import annotations

from shapeshift.streams import StreamCalls

TYPE_CHECKING = False
if TYPE_CHECKING:
    import builtins
    from collections.abc import Callable
    from typing import Any, TypeVar, overload

    from shapeshift._core.path import Path
    from shapeshift._core.wire.codec import Codec
    from shapeshift.context import SerializationContext
    from shapeshift.mapping.inspection import Mapper

    T = TypeVar("T")


class Serializer(StreamCalls):
    """Maps values to one format and back. It is immutable, thread-safe and picklable.

    docs/serializers.md describes the options. A format subclasses this, sets the class attributes that differ,
    and implements `create_decoder` and `create_encoder`.
    """

    __module__ = "shapeshift"

    def _prepare(self) -> None:
        super()._prepare()
        self._mapper: Mapper | None = None
        if self.types or self.converters or self.members or self.classes:
            # A mistake in these shows now, rather than at the first call.
            self._mapping()

    def json_schema(self, type: Any, *, limits: bool = False) -> dict[str, Any]:
        """The contract as JSON Schema 2020-12. `limits` adds this serializer's limits on lengths."""
        from shapeshift.schema import project

        return project(self.contract(type), self, self.limits if limits else None)

    def path_of(self, type: builtins.type[T] | Any, select: Callable[[T], object]) -> Path:
        """The path of a member on the wire: `path_of(Order, lambda order: order.lines[3].sku)`."""
        from shapeshift.paths import path_of

        return path_of(self, type, select)

    if TYPE_CHECKING:

        def serialize(self, value: Any, type: Any = ..., *, context: SerializationContext | None = None) -> bytes: ...

        @overload
        def deserialize(
            self, data: Any, type: builtins.type[T], *, context: SerializationContext | None = None
        ) -> T: ...
        @overload
        def deserialize(self, data: Any, type: Any = ..., *, context: SerializationContext | None = None) -> Any: ...
        def deserialize(self, data: Any, type: Any = ..., *, context: SerializationContext | None = None) -> Any: ...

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
