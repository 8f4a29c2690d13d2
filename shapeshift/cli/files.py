"""The command's input and output."""

import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from shapeshift.files import opening
from shapeshift.files.chunks import chunk_reader
from shapeshift.files.compression import compressed, compression_of, decompressed

STANDARD = "-"
_SECONDS_BETWEEN_UPDATES = 0.2
# These end the process without unwinding it. Windows has only the first.
_FATAL_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


class Progress:
    """A binary file that shows on a terminal how much of it has been read."""

    def __init__(self, file: Any) -> None:
        self.read_chunk = chunk_reader(file)
        self.total = os.fstat(file.fileno()).st_size
        self.done = 0
        self.shown_at: float | None = None

    def read(self, size: int) -> bytes:
        """Whatever has arrived, up to `size` bytes."""
        chunk = self.read_chunk(size)
        self.done += len(chunk)
        if self.shown_at is None or time.monotonic() - self.shown_at > _SECONDS_BETWEEN_UPDATES:
            self.shown_at = time.monotonic()
            share = f" of {self.total / 1e6:.1f} MB ({self.done / self.total:.0%})" if self.total else " MB"
            print(f"\r\x1b[Kread {self.done / 1e6:.1f}{share}", end="", file=sys.stderr, flush=True)
        return chunk

    def clear(self) -> None:
        """Takes the line away."""
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


@contextmanager
def open_input(path: str, shows_progress: bool) -> Iterator[Any]:
    """A file, which may be compressed, or standard input."""
    with ExitStack() as stack:
        file: Any = sys.stdin.buffer if path == STANDARD else stack.enter_context(open(path, "rb"))
        if shows_progress and sys.stderr.isatty() and not file.isatty():
            file = Progress(file)
            stack.callback(file.clear)
        yield decompressed(file, compression_of(path))


@contextmanager
def open_output(path: str) -> Iterator[IO[bytes]]:
    """Standard output, or a file that takes its place only once all of it has been written."""
    if path == STANDARD:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with opening.replacement(path, _removed_at_the_end) as file, compressed(file, compression_of(path)) as output:
        yield output


@contextmanager
def _removed_at_the_end(folder: str) -> Iterator[None]:
    """Removes a folder on the way out, even if that way is a signal."""

    def remove_and_die(number: int, frame: object) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        # The first process of a container survives that.
        raise SystemExit(128 + number)

    # A signal that is ignored, as under nohup, stays so.
    may_handle = threading.current_thread() is threading.main_thread()
    handled = [number for number in _FATAL_SIGNALS if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, remove_and_die)
    try:
        with opening.removed_at_the_end(folder):
            yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
