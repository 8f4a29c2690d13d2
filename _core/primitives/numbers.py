"""Numbers that are not Python objects yet. The twin of numbers.pyx."""

from __future__ import annotations

import math
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SINGLE = struct.Struct("<f")


def shortest_single(value: float) -> float:
    """For a float that single precision holds: the number with the fewest digits that it rounds to that float."""
    from decimal import Context, Decimal

    if not value or not math.isfinite(value):
        return value
    exact, bits = Decimal(abs(value)), int.from_bytes(_SINGLE.pack(abs(value)), "little")
    below, above = (_SINGLE.unpack((bits + step).to_bytes(4, "little"))[0] for step in (-1, 1))
    low, high = (below + abs(value)) / 2, (abs(value) + min(above, 2.0**128)) / 2
    for precision in range(1, 10):
        # The float below a power of two is nearer than the one above, so the nearest digits may not be the ones.
        for rounding in ("ROUND_HALF_EVEN", "ROUND_UP"):
            digits = Context(precision, rounding).plus(exact)
            # They must read back both directly and by way of a double. A tie goes to the even float.
            readings = (digits, Decimal(float(digits)))
            if all(Decimal(low) < at < Decimal(high) or (bits % 2 == 0 and at in (low, high)) for at in readings):
                return math.copysign(float(digits), value)
    return value


class NumberBuffer:
    """A flat, contiguous buffer of bools, int64, float32 or float64, in the machine's byte order."""

    def __init__(self, source: Any, is_float: bool) -> None:
        self.is_float = is_float
        view = memoryview(source)
        self.items = view.tolist()
        self.count, self.width = len(view), view.itemsize

    def int_at(self, index: int) -> Any:
        """An element, where they are bools or integers."""
        return self.items[index]

    def float_at(self, index: int) -> Any:
        """An element, where they are floats."""
        return self.items[index]
