"""What both twins of the byte cursor do with unusual or faulty input."""

from __future__ import annotations

from shapeshift._core import texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.errors import ShapeShiftError

STALE_MARK = "the container that this mark was made in has been closed"
OUTSIDE_INPUT = "the position is outside the input"
_READ_THE_FILE = "pass pathlib.Path(name).read_bytes()"
_COMPRESSIONS = (
    (b"\x1f\x8b\x08", "gzip", "gzip"),
    (b"\x28\xb5\x2f\xfd", "Zstandard", "compression.zstd"),
    (b"\xfd7zXZ\0", "xz", "lzma"),
    (b"BZh", "bzip2", "bz2"),
)


def as_bytes(source: Any) -> bytes | memoryview:
    """Any buffer or str as contiguous bytes, copied only if it must be."""
    if isinstance(source, str):
        # A lone surrogate becomes invalid UTF-8, which the decoder then reports with its position.
        return texts.as_utf8(source)
    try:
        view = memoryview(source)
    except TypeError:
        raise TypeError(f"expected bytes or another buffer, not {type(source).__name__}{_remedy(source)}") from None
    return view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()


def _remedy(source: Any) -> str:
    if hasattr(source, "__fspath__"):
        return f": this is a file's path; {_READ_THE_FILE}"
    if hasattr(source, "read") and hasattr(source, "encoding"):
        return ': this is a file that was opened as text; open it with "rb", and pass file.read()'
    if hasattr(source, "read"):
        return ": this is a file; pass file.read()"
    return ": this is a value already, and reading takes the bytes of a document"


def likely_mistake(source: Any) -> str | None:
    """For input that could not be read: what it seems to be instead of a document, with the remedy."""
    if isinstance(source, str):
        stem, _, extension = source.rpartition(".") if len(source) < 1024 else ("", "", "")
        is_name = stem and extension.isalnum() and not extension.isdigit() and len(extension) <= 8
        if is_name and source.isprintable() and not set(source) & set('{}[]",'):
            return f"the data looks like a file's name, not its contents; {_READ_THE_FILE}"
        return None
    head = bytes(as_bytes(source)[:6])
    for magic, name, module in _COMPRESSIONS:
        if head.startswith(magic):
            return f"the data is compressed with {name}; decompress it first, as with {module}.decompress(data)"
    return None


def explain(error: ShapeShiftError, source: Any) -> None:
    """Puts a likely mistake in front of the reason for an error."""
    if (mistake := likely_mistake(source)) is not None:
        error.reason = f"{mistake} ({error.reason})"


def shortfall(needed: int, left: int) -> str:
    """Why a read cannot be met."""
    if needed == 1:
        return "unexpected end of input"
    return f"unexpected end of input: {needed} bytes are needed and {left} remain"


def lying_count(count: int, left: int) -> str:
    """Why a container cannot be whole."""
    return f"unexpected end of input: a container declares {count} entries and {left} bytes remain"


def find_invalid_utf8(data: bytes) -> tuple[str, int]:
    """What is wrong with bytes that are not UTF-8, and at which index."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        index = error.start
        if data[index] == 0xED and b"\xa0\x80" <= data[index + 1 : index + 3] <= b"\xbf\xbf":
            return "invalid UTF-8: a lone surrogate", index
        return f"invalid UTF-8: byte 0x{data[index]:02X}, {error.reason}", index
    return "the input changed while it was being read", 0
