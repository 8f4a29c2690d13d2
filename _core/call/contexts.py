"""The part of a `SerializationContext` that each call touches."""

from __future__ import annotations

from _thread import RLock

from shapeshift._core import errors
from shapeshift._core.call import graph as graphs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Context:
    """Its state, its tables, and the calls that hold it."""

    def _start(self) -> int:
        self.state: Any = {}
        self._roots: dict[int, object] = {}
        self._graph: graphs.Graph | None = None
        lock = RLock()
        self._lock, self._unlock = lock.acquire, lock.release
        self._serializers: list[Any] = []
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

    def _claim(self, serializer: Any) -> bool:
        """Holds the context for one value. Says whether the call is the outermost."""
        if not self._lock(False):
            raise errors.SerializationError("this SerializationContext is in use by another thread; give each its own")
        self._serializers.append(serializer)
        return len(self._serializers) == 1

    def _release(self) -> int:
        self._serializers.pop()
        self._unlock()
        return 0


def started(context: Context) -> Context:
    """Makes a blank one ready for use."""
    context._start()
    return context
