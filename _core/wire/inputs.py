"""What input that could not be read seems to be instead of a document."""

from __future__ import annotations

from shapeshift._core import messages
from shapeshift._core.primitives import buffers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.errors import ShapeShiftError

_COMPRESSIONS = (
    (b"\x1f\x8b\x08", "gzip", "gzip"),
    (b"\x28\xb5\x2f\xfd", "Zstandard", "compression.zstd"),
    (b"\xfd7zXZ\0", "xz", "lzma"),
    (b"BZh", "bzip2", "bz2"),
)


def likely_mistake(source: Any) -> str | None:
    """For input that could not be read: what it seems to be instead of a document, with the remedy."""
    if isinstance(source, str):
        stem, _, extension = source.rpartition(".") if len(source) < 1024 else ("", "", "")
        is_name = stem and extension.isalnum() and not extension.isdigit() and len(extension) <= 8
        if is_name and source.isprintable() and not set(source) & set('{}[]",'):
            return f"the data looks like a file's name, not its contents; {messages.READ_THE_FILE}"
        return None
    head = bytes(buffers.as_bytes(source)[:6])
    for magic, name, module in _COMPRESSIONS:
        if head.startswith(magic):
            return f"the data is compressed with {name}; decompress it first, as with {module}.decompress(data)"
    return None


def explain(error: ShapeShiftError, source: Any) -> None:
    """Puts a likely mistake in front of the reason for an error."""
    if (mistake := likely_mistake(source)) is not None:
        error.reason = f"{mistake} ({error.reason})"
