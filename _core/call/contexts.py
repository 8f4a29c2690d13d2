"""The part of a `SerializationContext` that each call touches."""

from __future__ import annotations

from shapeshift._core import errors
from shapeshift._core.call import graph as graphs
from shapeshift._core.primitives import pool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Context:
    """Its settings, its state, its tables, and the call that holds it."""

    def _start(self) -> int:
        self.type_mode: Any = None
        self.on_serialize: Any = None
        self.on_deserialize: Any = None
        self.limits: Any = None
        self.state: Any = {}
        self._roots: dict[int, object] = {}
        self._graph: graphs.Graph | None = None
        self._holder = pool.Claim()
        self._serializer: Any = None
        # The values and the nodes that a hook is looking at, and the decoders that those nodes came from.
        self._hooked: set[object] = set()
        self._hooked_decoders: list[Any] = []
        return 0

    def _tables(self) -> graphs.Graph:
        """They are made when they are first needed."""
        return self._made_graph()

    def _made_graph(self) -> graphs.Graph:
        if self._graph is None:
            self._graph = graphs.Graph()
        return self._graph

    def _claim(self, serializer: Any) -> Any:
        """Holds the context for one value. Gives the serializer of the call around this one, or None."""
        if not self._holder.try_take():
            raise errors.SerializationError("this SerializationContext is in use by another thread; give each its own")
        outer, self._serializer = self._serializer, serializer
        return outer

    def _is_outermost(self) -> bool:
        return self._holder.count == 1

    def _release(self, outer: Any) -> int:
        self._serializer = outer
        self._holder.release()
        return 0


def started(context: Context) -> Context:
    """Makes a blank one ready for use."""
    context._start()
    return context
