"""What turns tokens into the values of one type, and back. codecs/ has them, and a format may add its own."""

from __future__ import annotations

from shapeshift._core import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core.wire import decoder as decoding, encoder as encoding

# For a fragment: a path that is missing is an error.
MUST_EXIST: Any = object()
SCALAR_KINDS = {type(None): tokens.Kind.NONE, bool: tokens.Kind.BOOL, str: tokens.Kind.STR}
SCALAR_KINDS |= {int: tokens.Kind.INT, float: tokens.Kind.FLOAT}


class Codec:
    """Reads and writes the values of one declared type, in any format.

    Two sets of `Kind` bits let a container pass its children by. If `kinds` is not 0, `read` is the same as
    `decoder.read_plain(kinds)`, and plain data of those kinds is written as it is. So is any value whose type is
    among `scalars`. `parts` are its `children`, where those are known from the start.
    """

    contract: Any

    def __init__(self, label: str, kinds: int = 0, scalars: int = 0, parts: tuple[Codec, ...] | None = None) -> None:
        self.parts = parts
        self.label = label
        self.kinds = kinds
        self.scalars = scalars
        self.contract = None
        # `is_plain_key` and `read_span` are worth asking, and hashing what is read cannot fail.
        self.has_plain_keys = False

    def read(self, decoder: decoding.Decoder) -> Any:
        """Consumes one value."""
        return decoder.read_plain(self.kinds)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        """Writes one value, having checked it against the declared type."""
        raise NotImplementedError

    def children(self) -> tuple[Codec, ...] | None:
        """The codecs that reading uses, or None if it may itself run the program's code."""
        return () if self.kinds else self.parts

    def reads_without_code(self) -> bool:
        """Whether reading runs none of the program's code, so that it can be tried and taken back."""
        found: list[Codec] = [self]
        seen = {id(self)}
        for codec in found:
            parts = codec.children()
            if parts is None:
                return False
            for part in parts:
                if id(part) not in seen:
                    seen.add(id(part))
                    found.append(part)
        return True

    def is_plain_key(self, key: Any) -> bool:
        """Whether `write_key` takes this value. No two that it takes are written alike."""
        return False

    def write_key(self, encoder: encoding.Encoder, key: Any) -> int:
        """Writes such a value as a name, in a format whose keys are strings."""
        raise NotImplementedError

    def hashed_as(self, key: Any) -> Any:
        """What has the same hash as a key, and is quickest to hash."""
        return key

    def read_span(self, decoder: decoding.Decoder) -> Any:
        """The value that the span spells, as a string or as a key. None is always allowed."""

    def read_from(self, decoder: decoding.Decoder) -> Any:
        """`read`, for callers that are not compiled."""
        return self.read(decoder)

    def read_paused(self, decoder: decoding.Decoder) -> Any:
        """`read_from`, holding back the collector for as long as no Python code runs."""
        has_paused = decoder.pause_collection()
        try:
            return self.read(decoder)
        finally:
            if has_paused:
                decoder.resume_collection()

    def write_to(self, encoder: encoding.Encoder, value: Any) -> None:
        """`write`, for callers that are not compiled."""
        self.write(encoder, value)
