"""Where a YAML document ends. A line that starts with a marker is one, whatever it seems to be within."""

from __future__ import annotations

import re
from typing import Any

from shapeshift import authoring

_MARKER = re.compile(rb"^(---|\.\.\.)(?=[ \t\r\n])", re.MULTILINE)
_CONTENT = re.compile(rb"^(?>\xef\xbb\xbf|)(?!%)[ \t]*+[^#\r\n]", re.MULTILINE)
_PIECE = 1 << 12


class YamlScanner(authoring.Scanner):
    """A document ends after a line of `...`, or before a `---` that is not its own."""

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    def reset(self, decoder: Any = None) -> int:
        self.has_begun = self.may_begin = self.is_within_line = self.ends_with_line = False
        return 0

    def scan(self, final: bool) -> bool:
        while self.position < self.size:
            start = self.position
            piece = self.slice(start, min(start + _PIECE, self.size))
            if self.is_within_line:
                rest, line_feed, _ = piece.partition(b"\n")
                self.has_begun |= self.may_begin and bool(_CONTENT.match(b" " + rest))
                self.may_begin &= not rest.strip(b" \t")
                self.is_within_line = not line_feed
                self.move_to(start + len(rest) + len(line_feed))
                if line_feed and self.ends_with_line:
                    return True
                continue
            marker = _MARKER.search(piece)
            stop = marker.start() if marker else piece.rfind(b"\n") + 1
            if stop:
                self.has_begun = self.has_begun or bool(_CONTENT.search(piece, 0, stop))
                self.move_to(start + stop)
            elif marker and marker[1] == b"---" and self.has_begun:
                return True
            elif len(piece) < 4 and not final:
                return False
            else:
                self.ends_with_line = marker is not None and marker[1] == b"..."
                self.has_begun = self.has_begun or bool(_CONTENT.match(piece))
                self.is_within_line, self.may_begin = True, piece[:1] in b" \t"
        return final
