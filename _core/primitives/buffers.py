"""Passes over a whole input. The twin of buffers.pyx."""

from __future__ import annotations

from shapeshift._core import messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def as_bytes(source: Any) -> bytes | memoryview:
    """Any buffer or str as contiguous bytes, copied only if it must be.

    A lone surrogate becomes invalid UTF-8, which a decoder then reports with its position.
    """
    if isinstance(source, str):
        return str.encode(source, "utf-8", "surrogatepass")
    try:
        view = memoryview(source)
    except TypeError:
        raise messages.not_a_buffer(source) from None
    return view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()


def count_line_feeds(data: bytes, size: int) -> int:
    """How many of the first `size` bytes are line feeds."""
    return data.count(b"\n", 0, size)
