"""`sort_keys=True`: an order for keys and set elements that depends on nothing but their values."""

from __future__ import annotations

from typing import Any

from shapeshift._core import messages
from shapeshift._core.call import call_state, probes
from shapeshift._core.wire import codec as coding, encoder as encoding

_DEEPEST_SKETCH = 16


class Sketch:
    """With references on, values are compared by a few levels of the objects in them that have no id yet.

    Each such object stands as a digest, so one that is shared costs once, and a cycle ends.
    """

    def __init__(self, spare: probes.Probes, levels: int) -> None:
        from hashlib import sha256

        self.spare = spare
        self.levels = levels
        self.hash = sha256
        # The value that is being sorted, which is written out, so that its own members decide first.
        self.subject: Any = None
        # By `id()`, slot and levels: each object's digest, with the object.
        self.digests: dict[Any, tuple[int, Any]] = {}
        self.is_cut = False

    def write(self, encoder: encoding.Encoder, codec: coding.Codec, value: Any) -> int:
        """In place of a definition."""
        if self.levels == 0:
            self.is_cut = True
            return encoder.write_int(0)
        self.levels -= 1
        try:
            if value is self.subject:
                self.subject = None
                return codec.write(encoder, value)
            key = (id(value), codec, self.levels)
            if key not in self.digests:
                digest = self.hash(self.spare.try_write(encoder, codec, value)).digest()
                self.digests[key] = (int.from_bytes(digest[:8]) >> 1, value)
            return encoder.write_int(self.digests[key][0])
        finally:
            self.levels += 1

    def look_alikes(self) -> list[Any]:
        """The objects that have another's digest."""
        by_digest: dict[int, dict[int, Any]] = {}
        for digest, value in self.digests.values():
            by_digest.setdefault(digest, {})[id(value)] = value
        return [value for found in by_digest.values() if len(found) > 1 for value in found.values()]


class Ordering:
    """Sorts the values of one codec by their bytes."""

    def __init__(self, codec: coding.Codec, spare: probes.Probes) -> None:
        self.codec = codec
        self.spare = spare

    def order(self, encoder: encoding.Encoder, owner: Any, values: list[Any], names: list[Any] | None) -> list[int]:
        """The indexes of a container's values, in order. Those that have names come first. A set has no `names`."""
        call = call_state.of(encoder)
        root, key = call.root(), (self, id(owner))
        # Each set around this one writes it twice, so it is sorted only the first time. The real write is the last.
        known = None if root.orders is None else root.orders.pop(key, None)
        order = known[0] if known is not None and len(known[0]) == len(values) else None
        if order is None:
            ranks: list[list[Any]] = [
                [True] if name is None else [False, name] for name in names or [None] * len(values)
            ]
            unnamed = [index for index in range(len(values)) if ranks[index][0]]
            if call.graph is None or call.sketch is not None or self.codec.kinds:
                for index in unnamed:
                    ranks[index].append(self.spare.try_write(encoder, self.codec, values[index]))
            elif len(unnamed) > 1:
                self._rank_by_sketches(encoder, values, ranks, unnamed, names is None)
            order = sorted(range(len(values)), key=ranks.__getitem__)
        if call.trunk is not None and call.graph is None and not self.codec.kinds:
            root.orders = root.orders or {}
            root.orders[key] = (order, owner)
        return order

    def _rank_by_sketches(
        self, encoder: encoding.Encoder, values: list[Any], ranks: list[Any], tied: list[int], is_set: bool
    ) -> None:
        """Looks deeper into those that are still alike. A dict's keys that stay so keep their order."""
        call, levels = call_state.of(encoder), 1
        # A union decides otherwise about a sketch than about the value.
        decisions, call.root().decisions = call.root().decisions, None
        try:
            while tied:
                sketch = call.sketch = Sketch(self.spare, levels)
                alike: dict[Any, list[int]] = {}
                for index in tied:
                    sketch.subject = values[index]
                    ranks[index].append(self.spare.try_write(encoder, self.codec, values[index]))
                    alike.setdefault(tuple(ranks[index]), []).append(index)
                still = [index for group in alike.values() if len(group) > 1 for index in group]
                if len(still) == len(tied) and (levels == _DEEPEST_SKETCH or not sketch.is_cut):
                    break
                tied, levels = still, min(2 * levels, _DEEPEST_SKETCH)
        finally:
            call.sketch, call.root().decisions = None, decisions
        if tied and is_set and sketch.is_cut:
            raise messages.unsortable()
        for value in [values[index] for index in tied] + sketch.look_alikes() if tied and is_set else ():
            call.graph.unplaced[id(value)] = value
