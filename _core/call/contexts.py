"""The part of a `SerializationContext` that each call touches."""

from __future__ import annotations

from _thread import RLock

from shapeshift._core import errors
from shapeshift._core.call import graph as graphs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Context:
    """Its settings, its tables, and the calls that hold it."""

    def _start(self) -> int:
        self.type_mode: Any = None
        self.on_serialize: Callable[..., Any] | None = None
        self.on_deserialize: Callable[..., Any] | None = None
        self.limits: Any = None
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

    def _overrides(self) -> bool:
        is_hooked = self.on_serialize is not None or self.on_deserialize is not None
        return is_hooked or self.type_mode is not None or self.limits is not None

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
    """Gives a blank one no settings."""
    context._start()
    return context
