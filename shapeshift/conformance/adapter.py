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
        "booleans": "true and false",
        "boundaries": "the bytes show where a value ends, so cut input is noticed and values can follow each other",
        "counts": "the containers that the encoder writes report their count",
        "decimal_numbers": "a number can have more digits than a float holds",
        "duplicate_keys": "a map with a repeated key can be parsed, and so skipped",
        "floats": "numbers that are not integers",
        "key_order": "a map's entries keep their order, even where a map comes before a scalar",
        "mixed_vectors": "one vector can hold both scalars and containers",
        "non_finite": "NaN and the infinities",
        "null": "a value for None",
        "number_widths": "numbers have binary widths, such as int16 and float32",
        "opaque_binary": "binary data is not also a vector of integers",
        "references": "a token for reference preservation",
        "root_scalars": "a document can be one scalar",
        "root_vectors": "a document can be a vector",
        "self_describing": "the bytes alone show the kind of every value, with no help from a declared type",
        "unsigned_64": "integers from 2**63 to 2**64 - 1",
    }
)


# Once it is fitted, every format can hold this one, and shows the kind of each value in it.
DOCUMENT: dict[str, Any] = {
    "name": "caf\u00e9 \u20ac",
    "rows": [{"id": 1, "tags": ["a", "b"]}, {"id": 70000, "tags": ["c", None]}],
    "nested": {"on": True, "ratio": 0.25, "inner": {"low": -129}},
    "last": None,
}

_KINDS = {type(None): "null", bool: "booleans", float: "floats"}


def feature_of(value: Any) -> str | None:
    """The feature that a scalar needs, if not every format has its kind."""
    return "unsigned_64" if type(value) is int and 2**63 <= value < 2**64 else _KINDS.get(type(value))


def _place_among_entries(entry: tuple[str, Any]) -> int:
    item = entry[1]
    return 2 if type(item) is dict else int(type(item) is list and any(type(part) is dict for part in item))


class Adapter:
    """A format to be checked. By default it is held to every feature.

    serializer: an instance, with whatever options of the format's own are to be checked.
    lacks: for each of `FEATURES` that the wire format cannot express, the reason. Its cases are skipped,
    and writing such a value must raise.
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

    def fit(self, value: Any) -> Any:
        """Plain data as the format can hold it: with a string for each scalar that it lacks, and perhaps maps last."""
        if type(value) is dict:
            entries = sorted(value.items(), key=_place_among_entries) if "key_order" in self.lacks else value.items()
            return {name: self.fit(item) for name, item in entries}
        if type(value) is list:
            return [self.fit(item) for item in value]
        return f"not {value}" if feature_of(value) in self.lacks else value

    @property
    def document(self) -> dict[str, Any]:
        """A document with values of many kinds."""
        document: dict[str, Any] = self.fit(DOCUMENT)
        return document

    def with_next(self, value: Any) -> dict[str, Any]:
        """A map of a value and one more member after it. That is "next", and is 7 or a map that holds 7."""
        return {"value": value, "next": {"next": 7} if "key_order" in self.lacks else 7}

    def encode(self, value: Any) -> bytes:
        """The bytes of plain data, written token by token. A function within it is called with the encoder."""
        encoder = self.serializer.encoder()
        write_tokens(encoder, value)
        return encoder.finish()

    def decoder(self, value: Any) -> Decoder:
        """A decoder at the start of what `encode` gives."""
        return self.serializer.decoder(self.encode(value))

    def at_member(self, value: Any | Callable[[Encoder], object]) -> Decoder:
        """A decoder on a value that is the first member of what `with_next` gives."""
        decoder = self.decoder(self.with_next(value))
        decoder.read_start_map()
        decoder.read_name()
        return decoder
