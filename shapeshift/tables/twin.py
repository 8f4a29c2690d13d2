"""A serializer's options, in JSON. Its contracts fix a table's schema, so that is the same for every format."""

from __future__ import annotations

from typing import Any

from shapeshift._core.codecs.classes.classes import ClassCodec
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import References


class Twin:
    """It also finds the codec of any contract within a record's."""

    def __init__(self, serializer: Any, declared: Any) -> None:
        options = serializer._shared_options() | {"on_serialize": None, "on_deserialize": None}
        options |= {"references": References.OFF, "sort_keys": False}
        self.serializer = serializer._in_json(allow_nan=getattr(serializer, "allow_nan", False), **options)
        self.reader = serializer._in_json(allow_nan=True, **options)
        self.plain = serializer._in_json(allow_nan=True, limits=serializer.limits)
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

    def codec_of(self, contract: Any) -> Codec:
        """One that has this contract."""
        codec: Codec = self._codecs.get(id(contract)) or self.serializer._codec_for(contract.type)
        return codec

    def write(self, codec: Codec, value: Any) -> bytes:
        """A value's JSON."""
        encoder = self.serializer.encoder()
        try:
            codec.write_to(encoder, value)
            data: bytes = encoder.finish()
            return data
        finally:
            encoder.end()

    def read(self, codec: Codec, data: bytes) -> Any:
        """The inverse."""
        decoder = self.serializer.decoder(data)
        try:
            return codec.read_from(decoder)
        finally:
            decoder.end()

    def as_written(self, codec: Codec, value: Any) -> Value:
        """What is written for a value, as plain data."""
        written: Value = self.plain.deserialize(self.write(codec, value), Value)
        return written
