"""Where a record ends in JSON that is read by lines. Nothing here does I/O: a generator yields MORE for input."""

import re
from collections.abc import Callable, Generator
from typing import Any

from shapeshift._core.records import MORE
from shapeshift.streams.window import Window

_LINE_END, _LONE_OPENER, _NOT_INDENTED = map(re.compile, (rb"\n", rb"[\[{][ \t\r]*\n", rb"\n\S"))
# Nearly every line is one of these, and needs no more looking at.
USUAL_LINE = re.compile(rb"(?!%b)[^\n]*\n" % _LONE_OPENER.pattern).match


def record_size(window: Window, check_size: Callable[[int], None]) -> Generator[Any, None, int]:
    """Waits for the next line. After a lone opening bracket, its indented lines and its closing line count too."""
    size = yield from _end_of(_LINE_END, window, 0, check_size)
    if not _LONE_OPENER.match(window.data, window.consumed):
        return size
    size = yield from _end_of(_NOT_INDENTED, window, size - 1, check_size)
    last = window.data[window.consumed + size - 2 : window.consumed + size]
    if not _NOT_INDENTED.match(last):
        return size
    return (yield from _end_of(_LINE_END, window, size, check_size)) if last[1] in b"]}" else size - 1


def _end_of(
    pattern: re.Pattern[bytes], window: Window, start: int, check_size: Callable[[int], None]
) -> Generator[Any, None, int]:
    """The end of a match of one or two bytes, or of the stream. Both places count from what is unread."""
    while not (found := pattern.search(window.data, window.consumed + start)):
        size, fed = len(window.data) - window.consumed, 0
        if window.ended and not window.waiting:
            return size
        # The window takes the chunks in only once, so that a long line takes linear time.
        piece = bytes(window.data[-1:]) if size > start else b""
        while not pattern.search(piece) and not (window.ended and fed == len(window.waiting)):
            check_size(size - 1)
            if fed == len(window.waiting):
                yield MORE
            arrived, fed = b"".join(window.waiting[fed:]), len(window.waiting)
            piece, size = piece[-1:] + arrived, size + len(arrived)
        window.slide(True)
    return found.end() - window.consumed
