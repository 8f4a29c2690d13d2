"""All that the kit knows about one format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.encoder import Encoder
from shapeshift.conformance.checks import write_tokens
from shapeshift.serializer import Serializer

FEATURES = MappingProxyType(
    {
        "any_text": "every string can be a key, and an element of a vector",
        "big_integers": "integers beyond 64 bits",
        "binary_token": "binary data is told apart from a string",
        "boundaries": "the bytes show where a value ends, so cut input is noticed and values can follow each other",
        "counts": "the containers that the encoder writes report their count",
        "decimal_numbers": "a number can have more digits than a float holds",
        "mixed_vectors": "one vector can hold both scalars and containers",
        "non_finite": "NaN and the infinities",
        "number_widths": "numbers have binary widths, such as int16 and float32",
        "opaque_binary": "binary data is not also a vector of integers",
        "references": "a token for reference preservation",
        "root_scalars": "a document can be one scalar",
        "self_describing": "the bytes alone show the kind of every value, with no help from a declared type",
    }
)


class Adapter:
    """A format to be checked. By default it is held to every feature.

    serializer: an instance, with whatever options of the format's own are to be checked.
    lacks: for each of `FEATURES` that the wire format cannot express, the reason. Its cases are skipped.
    natives: a value and its type, for each of the format's own types. Each takes more than 16 bytes if it can.
    own_cases: functions that take this adapter, and raise if the format is wrong.
    """

    def __init__(
        self,
        serializer: Serializer,
        *,
        lacks: Mapping[str, str] | None = None,
        natives: Iterable[tuple[Any, Any]] = (),
        own_cases: Iterable[Callable[[Adapter], object]] = (),
    ) -> None:
        if not isinstance(serializer, Serializer):
            raise TypeError(f"an adapter takes an instance of a Serializer, not {serializer!r}")
        self.serializer = serializer
        self.lacks = dict(lacks or {})
        self.natives = tuple(natives)
        self.own_cases = tuple(own_cases)
        for feature, reason in self.lacks.items():
            if feature not in FEATURES:
                raise ValueError(f"{feature!r} is not a feature; the features are {', '.join(FEATURES)}")
            if not (isinstance(reason, str) and reason.strip()):
                raise ValueError(f"say what in the wire format rules out {feature!r}")

    def encode(self, value: Any) -> bytes:
        """The bytes of plain data, written token by token. A function within it is called with the encoder."""
        encoder = self.serializer.encoder()
        write_tokens(encoder, value)
        return encoder.finish()

    def decoder(self, value: Any) -> Decoder:
        """A decoder at the start of what `encode` gives."""
        return self.serializer.decoder(self.encode(value))

    def at_member(self, value: Any | Callable[[Encoder], object]) -> Decoder:
        """A decoder on a value that is the first of a map's two members. The other is "next", and is 7."""
        decoder = self.decoder({"value": value, "next": 7})
        decoder.read_start_map()
        decoder.read_name()
        return decoder
