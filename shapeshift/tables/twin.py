"""A serializer's options, in JSON. Its contracts fix a table's schema, so that is the same for every format."""

from __future__ import annotations

import sys
from typing import Any

from shapeshift._context_call import ContextCall
from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.errors import SerializationError, UnmappableValueError
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import References

_LENGTHS = ("max_collection_length", "max_string_length", "max_binary_length")


def _written(encoder: Any, codec: Codec, value: Any) -> bytes:
    encoder.begin()
    codec.write_to(encoder, value)
    data: bytes = encoder.finish()
    return data


class Twin:
    """It also finds the codec of any contract within a record's."""

    def __init__(self, serializer: Any, declared: Any) -> None:
        options = serializer._shared_options() | {"references": References.OFF, "sort_keys": False}
        # A value has met the limits in its own format, and its text may be longer.
        options["limits"] = limits = serializer.limits.replace(**dict.fromkeys(_LENGTHS, sys.maxsize))
        self.serializer = serializer._in_json(allow_nan=getattr(serializer, "allow_nan", False), **options)
        self._call = ContextCall(self.serializer, None)
        self._encoder = self.serializer.encoder()
        self._lenient = serializer._in_json(allow_nan=True, **options)
        self.plain = serializer._in_json(allow_nan=True, limits=limits)
        self.contract = self.serializer.contract(declared)
        found = [
            (key, codec)
            for mapper in self.serializer._mapping()._family.values()
            for key, codec in mapper.finished.items()
            if isinstance(codec, Codec)
        ]
        classes = [codec for _, codec in found if isinstance(codec, ClassCodec)]
        # A contract that has notes is a copy, with the same list of members.
        self._classes = {id(codec.contract.members): codec for codec in classes}
        slots = [codec for key, codec in found if key[0] == "slot"]
        members = [member.codec for codec in classes for member in codec.plan.members]
        self._codecs = {id(codec.contract): codec for codec in (*(codec for _, codec in found), *members, *slots)}

    def plan_of(self, contract: Any) -> Any:
        """The plan of a class, unless another library does all of its work."""
        codec = self._classes.get(id(contract.members))
        return None if codec is None else codec.plan

    def has_codec_of(self, contract: Any) -> bool:
        """A format or a library may have made a contract by hand."""
        return id(contract) in self._codecs or contract.kind == "primitive"

    def codec_of(self, contract: Any) -> Codec:
        """One that has this contract."""
        codec: Codec = self._codecs.get(id(contract)) or self.serializer._codec_for(contract.type)
        return codec

    def write(self, codec: Codec, value: Any) -> bytes:
        """A value's JSON."""
        try:
            if not self._call.is_plain:
                with self._call.writing(), self._call.encoder() as encoder:
                    return _written(encoder, codec, value)
            try:
                return _written(self._encoder, codec, value)
            finally:
                self._encoder.end()
        except UnmappableValueError as error:
            # It came from a document, so it is a fault of one record.
            raise SerializationError(error.args[0], error.steps_outward[::-1]) from None

    def read(self, codec: Codec, data: bytes) -> Any:
        """The inverse."""
        with self._call.reading(), self._call.decoder() as decoder:
            decoder.begin(data)
            return codec.read_from(decoder)

    def record_of(self, document: Any, declared: Any) -> Any:
        """What plain data reads as."""
        data = self.plain.serialize(document)
        return (self._lenient if b"NaN" in data or b"Infinity" in data else self.serializer).deserialize(data, declared)

    def with_known_names(self, contract: Any, held: Any) -> Any:
        """JSON from a column, which has the names of the serializer that read it. Other names must not be dropped."""
        try:
            self.serializer._variant(unknown="error").deserialize(self.plain.serialize(held), contract.type)
        except SerializationError as error:
            if error.code == "unknown":
                reason = "unknown member in a column of JSON; write with the naming that the table was read with"
                raise SerializationError(reason, error.path.steps, "unknown") from None
        return held

    def as_written(self, codec: Codec, value: Any) -> Value:
        """What is written for a value, as plain data."""
        written: Value = self.plain.deserialize(self.write(codec, value), Value)
        return written
