"""What a converter is given: the call's decoder or encoder, held to exactly one well-formed value."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from shapeshift._core import messages
from shapeshift._core.call import call_state, definitions
from shapeshift._core.codecs.values.scalars import nearest_single
from shapeshift._core.decimals import parse_decimal
from shapeshift._core.errors import SerializationError
from shapeshift._core.tokens import Token
from shapeshift._core.value import Number
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import Codec
from shapeshift._core.wire.decoder import Decoder
from shapeshift._core.wire.encoder import Encoder


class TokenReader:
    """Each read consumes one token. A `try_` method consumes on True, and moves nothing on False.

    A format's own methods, such as MessagePack's `read_extension`, are here too.
    """

    __module__ = "shapeshift"

    def __init__(self, codec_for: Callable[[Any], Codec], escapes_keys: bool, decoder: Decoder) -> None:
        self._decoder: Any = decoder
        self._codec_for = codec_for
        self._escapes_keys = escapes_keys
        self._defining = call_state.define_nothing(decoder)
        self._open = 0
        self._begun = False

    def _live(self) -> Decoder:
        if self._decoder is None or (self._begun and not self._open):
            raise SerializationError("a converter reads exactly one value, and this one tried to read on")
        decoder: Decoder = self._decoder
        return decoder

    def _value(self, value: Any) -> Any:
        self._begun = True
        return value

    def _nest(self, happened: bool, change: int) -> bool:
        self._begun |= happened
        self._open += change if happened else 0
        return happened

    def _finish(self) -> bool:
        """Ends the converter's turn, and says whether it read a whole value."""
        self._decoder = None
        return self._begun and not self._open

    def next_token(self) -> Token:
        """What comes next, without consuming it. END_DOCUMENT once the converter's value has been read."""
        return Token.END_DOCUMENT if self._begun and not self._open else self._live().next_token()

    def try_read_null(self) -> bool:
        """Consumes a null."""
        return self._nest(self._live().try_read_null(), 0)

    def read_null(self) -> None:
        """A null."""
        self._value(self._live().read_null())

    def read_bool(self) -> bool:
        """A boolean."""
        return bool(self._value(self._live().read_bool()))

    def read_int(self) -> int:
        """An integer of any width."""
        return int(self._value(self._live().read_int()))

    def read_float(self) -> float:
        """The float nearest to any number."""
        return float(self._value(self._live().read_float()))

    def read_decimal(self) -> Decimal:
        """A number with its digits and scale."""
        return parse_decimal(self._value(self._live().read_digits()))

    def read_dynamic_number(self) -> Number:
        """Any number, with the width or the digits that it arrived in."""
        number: Number = self._value(self._live().read_dynamic_number())
        return number

    def read_string(self) -> str:
        """A string."""
        return str(self._value(self._live().read_string()))

    def read_binary(self) -> bytes:
        """Binary data."""
        return bytes(self._value(self._live().read_binary()))

    def read_start_map(self) -> int | None:
        """Opens a map. Gives its count of entries if the format has one."""
        count = self._live().read_start_map()
        self._nest(True, 1)
        return count

    def read_name(self) -> str:
        """The key of the next entry."""
        name = self._inside().read_name()
        return reserved.unescape(name) if self._escapes_keys else name

    def try_read_end_map(self) -> bool:
        """Closes the open map if it has no more entries."""
        return self._nest(self._inside().try_read_end_map(), -1)

    def read_end_map(self) -> None:
        """Closes a map, all of which must have been read."""
        self._inside().read_end_map()
        self._open -= 1

    def read_start_vector(self) -> int | None:
        """Opens a vector. Gives its count of elements if the format has one."""
        count = self._live().read_start_vector()
        self._nest(True, 1)
        return count

    def try_read_end_vector(self) -> bool:
        """Closes the open vector if it has no more elements."""
        return self._nest(self._inside().try_read_end_vector(), -1)

    def read_end_vector(self) -> None:
        """Closes a vector, all of which must have been read."""
        self._inside().read_end_vector()
        self._open -= 1

    def skip(self) -> None:
        """Consumes one whole value."""
        self._value(definitions.skip_unwanted(self._live()))

    def read_value(self, type: Any = Any) -> Any:
        """One whole value of a declared type, as the serializer reads it. After an error, nothing has moved."""
        decoder = self._live()
        start = call_state.checkpoint(decoder)
        try:
            return self._value(self._codec_for(type).read_from(decoder))
        except SerializationError as error:
            decoder.locate(error)
            call_state.roll_back(decoder, start)
            raise

    def identify(self, value: object) -> None:
        """With references on, names the object being read before it is finished, so that cycles can lead to it."""
        if self._defining and self._decoder is not None:
            self._decoder.call.graph.read.find(self._defining).value = value

    def _inside(self) -> Decoder:
        if not self._open:
            raise SerializationError("a converter can only read the names and ends of containers that it opened")
        return self._live()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or hasattr(Decoder, name):
            raise AttributeError(f"TokenReader has no attribute {name!r}")
        native = getattr(self._live(), name)

        def read(*arguments: Any) -> Any:
            value = getattr(self._live(), name)(*arguments)
            self._begun |= name.startswith("read_") or (value is not None and value is not False)
            return value

        return read if name.startswith(("read_", "try_read_")) else native


class TokenWriter:
    """Each write is one token. A container is opened with its exact count, which some formats write first.

    A format's own methods, such as MessagePack's `write_extension`, are here too.
    """

    __module__ = "shapeshift"

    def __init__(self, codec_for: Callable[[Any], Codec], escapes_keys: bool, encoder: Encoder) -> None:
        self._encoder: Any = encoder
        self._codec_for = codec_for
        self._escapes_keys = escapes_keys
        # For each open container: how many names and values are left, and if it is a map, its names so far.
        self._left = [1]
        self._names: list[set[str] | None] = [None]
        self._whole = True

    def _begin(self, is_name: bool = False) -> Encoder:
        if self._encoder is None or not self._left[-1]:
            where = "more than one value" if len(self._left) == 1 else "more entries than it counted"
            raise SerializationError(f"a converter wrote {where}")
        if is_name != (self._names[-1] is not None and self._left[-1] % 2 == 0):
            raise SerializationError(f"a converter wrote a {'name' if is_name else 'value'} where none is due")
        self._left[-1] -= 1
        encoder: Encoder = self._encoder
        return encoder

    def _write(self, write: Callable[[Encoder], object], is_name: bool = False) -> None:
        encoder = self._begin(is_name)
        # If the write fails part of the way and the converter carries on, its output is still refused.
        whole, self._whole = self._whole, False
        write(encoder)
        self._whole = whole

    def _scalar(self, value: Any, cls: type, write: Callable[[Encoder], object]) -> None:
        if not isinstance(value, cls) or (isinstance(value, bool) and cls is not bool):
            raise messages.wrong_type(cls.__name__, value)
        self._write(write)

    def _open(self, count: int, names: set[str] | None) -> None:
        if type(count) is not int or count < 0:
            raise messages.wrong_type("the container's exact count", count)
        if self._encoder is not None and count > self._encoder.max_collection_length:
            raise messages.too_many(self._encoder.max_collection_length)
        self._write(lambda e: e.write_start_vector(count) if names is None else e.write_start_map(count))
        self._left.append(count if names is None else 2 * count)
        self._names.append(names)

    def _close(self, is_map: bool) -> Encoder:
        if self._encoder is None or len(self._left) == 1 or is_map != (self._names[-1] is not None):
            raise SerializationError(f"a converter ended a {'map' if is_map else 'vector'} that it had not opened")
        if self._left[-1]:
            raise SerializationError("a converter wrote fewer entries than it counted")
        del self._left[-1], self._names[-1]
        encoder: Encoder = self._encoder
        return encoder

    def _finish(self) -> bool:
        """Ends the converter's turn, and says whether it wrote a whole value."""
        self._encoder = None
        return self._whole and self._left == [0]

    def write_null(self) -> None:
        """A null."""
        self._write(lambda encoder: encoder.write_null())

    def write_bool(self, value: bool) -> None:
        """A boolean."""
        self._scalar(value, bool, lambda encoder: encoder.write_bool(value))

    def write_int(self, value: int) -> None:
        """An integer of any size."""
        self._scalar(value, int, lambda encoder: encoder.write_int(int.__int__(value)))

    def write_float(self, value: float) -> None:
        """A float."""
        self._scalar(value, int if isinstance(value, int) else float, lambda e: e.write_float(float(value)))

    def write_float32(self, value: float) -> None:
        """The nearest float in single precision."""
        self._scalar(value, int if isinstance(value, int) else float, lambda e: e.write_float32(nearest_single(value)))

    def write_decimal(self, value: Decimal) -> None:
        """A number with its digits and scale."""
        self._scalar(value, Decimal, lambda encoder: encoder.write_digits(Decimal.__str__(value)))

    def write_dynamic_number(self, value: Number) -> None:
        """A number in the form that it arrived in, if this format has that form."""
        self._scalar(value, Number, lambda encoder: encoder.write_dynamic_number(value))

    def write_string(self, value: str) -> None:
        """A string."""
        self._scalar(value, str, lambda encoder: encoder.write_string(str.__str__(value)))

    def write_binary(self, value: bytes | bytearray | memoryview) -> None:
        """Binary data."""
        self._write(lambda encoder: encoder.write_binary(memoryview(value).tobytes()))

    def write_start_map(self, count: int) -> None:
        """Opens a map of exactly `count` entries."""
        self._open(count, set())

    def write_name(self, name: str) -> None:
        """The key of the next entry."""
        if type(name) is not str:
            raise messages.wrong_type("str for a key", name)
        names = self._names[-1]
        if names is not None and name in names:
            raise messages.duplicate_key(name)
        self._write(lambda encoder: encoder.write_name(reserved.escape(name) if self._escapes_keys else name), True)
        if names is not None:
            names.add(name)

    def write_end_map(self) -> None:
        """Closes the open map."""
        self._close(True).write_end_map()

    def write_start_vector(self, count: int) -> None:
        """Opens a vector of exactly `count` elements."""
        self._open(count, None)

    def write_end_vector(self) -> None:
        """Closes the open vector."""
        self._close(False).write_end_vector()

    def write_value(self, value: object, type: Any = Any) -> None:
        """One whole value of a declared type, as the serializer writes it."""
        self._write(lambda encoder: self._codec_for(type).write_to(encoder, value))

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("write_") or hasattr(Encoder, name) or not hasattr(self._encoder, name):
            raise AttributeError(f"TokenWriter has no attribute {name!r} for this format")
        return lambda *arguments: self._write(lambda encoder: getattr(encoder, name)(*arguments))
