"""`sort_keys=True`: an order for keys and set elements that depends on nothing but their values."""

from __future__ import annotations

from shapeshift._core import errors
from shapeshift._core.primitives import pool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.wire import codec as coding
    from shapeshift._core.wire import encoder as encoding


class Ordering:
    """Sorts the values of one codec by their bytes."""

    def __init__(self, codec: coding.Codec, make_encoder: Callable[[], encoding.Encoder]) -> None:
        self.codec = codec
        self.make_encoder = make_encoder
        self.probes = pool.Pool()

    def order(self, encoder: encoding.Encoder, owner: Any, values: list[Any], names: list[Any] | None) -> list[int]:
        """The indexes of a container's values, in order. Those that have names come first, by code point."""
        if encoder.decisions is None:
            encoder.decisions = {}
        # Each set around this one writes it twice, so it is sorted only the first time.
        known = encoder.decisions.get((self, id(owner)))
        if known is not None and len(known[0]) == len(values):
            return known[0]  # type: ignore[no-any-return]
        probe = self.probes.take() or self.make_encoder()
        ranks = []
        for index in range(len(values)):
            name = None if names is None else names[index]
            ranks.append((name is None, self._bytes_of(encoder, probe, values[index]) if name is None else name, index))
        self.probes.keep(probe)
        ranks.sort()
        order = [rank[2] for rank in ranks]
        if not self.codec.kinds:
            encoder.decisions[self, id(owner)] = (order, owner)
        return order

    def _bytes_of(self, encoder: encoding.Encoder, probe: encoding.Encoder, value: Any) -> Any:
        probe.begin()
        probe.inherit(encoder)
        probe.decisions = encoder.decisions
        checkpoint = None if encoder.graph is None else encoder.graph.checkpoint()
        try:
            self.codec.write(probe, value)
            data = probe.finish()
            return data if type(data) is bytes else ascii(data).encode()
        except errors.LimitError:
            raise
        except errors.SerializationError:
            # It fails again when it is written, and gets its path then.
            return b""
        finally:
            probe.end()
            probe.graph = None
            if checkpoint is not None:
                encoder.graph.roll_back(checkpoint)
