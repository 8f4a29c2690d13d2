"""The compiled entry points. After a type's first use, nothing between them and the bytes is interpreted."""

from __future__ import annotations

from shapeshift._core import errors, failures
from shapeshift._core.primitives import pool
from shapeshift._core.wire import codec, inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.wire import decoder as decoding
    from shapeshift._core.wire import encoder as encoding

_MOST_REMEMBERED_TYPES = 2048


class Undeclared:
    """The default for a declared type, which means `Any`. Naming `Any` itself would import typing."""


_type = type


def check_depth(read: Callable[[bytes, Any], object], data: bytes, declared: Any) -> None:
    """Raises if this thread's stack is too small to read a document that it has written. Only trying can tell."""
    try:
        read(data, declared)
    except errors.StackError:
        raise
    except (errors.ShapeShiftError, TypeError):
        pass


class Engine:
    """The base of `Serializer`, which supplies the mapping and the format."""

    def _start(self, needs_context: bool, can_refer: bool) -> None:
        self._by_class: dict[Any, codec.Codec] = {}
        self._by_alias: dict[Any, tuple[Any, codec.Codec, bool]] = {}
        self._decoder_pool = pool.Pool()
        self._encoder_pool = pool.Pool()
        self._needs_context = needs_context
        self._can_refer = can_refer

    def serialize(self, value: Any, type: Any = Undeclared, *, context: Any = None) -> bytes:
        """The bytes of a value, checked against its declared type."""
        if context is not None or self._needs_context:
            return self._serialize_in(context, value, type)
        return self._write(self._codec(type), value)

    def deserialize(self, data: Any, type: Any = Undeclared, *, context: Any = None) -> Any:
        """The value of a declared type that the data holds. All of the data must belong to it."""
        if context is not None or self._needs_context:
            return self._deserialize_in(context, data, type)
        return self._read(self._codec(type), data, True)

    def _read_part(self, data: Any, root: codec.Codec) -> Any:
        return self._read(root, data, False)

    def _codec_for(self, declared: Any) -> codec.Codec:
        return self._codec(declared)

    def _codec(self, declared: Any) -> codec.Codec:
        found = self._by_class.get(declared) if _type(declared) is _type else None
        return found if found is not None else self._look_up(declared)

    def _look_up(self, declared: Any) -> codec.Codec:
        try:
            entry = self._by_alias.get(declared)
        except TypeError:
            return self._map_type(declared)[0]
        # Unions that differ only in order are equal, and yet their order can decide how a value is read.
        if entry is not None and (entry[0] is declared or not entry[2]):
            return entry[1]
        found, order_matters = self._map_type(declared)
        if len(self._by_class) + len(self._by_alias) >= _MOST_REMEMBERED_TYPES:
            self._by_class.clear()
            self._by_alias.clear()
        if _type(declared) is _type:
            self._by_class[declared] = found
        else:
            self._by_alias[declared] = (declared, found, order_matters)
        return found

    def _write(self, root: codec.Codec, value: Any) -> bytes:
        encoder: encoding.Encoder | None = self._encoder_pool.take()
        if encoder is None:
            encoder = self._make_encoder()
        encoder.begin()
        try:
            root.write(encoder, value)
            data = encoder.finish()
            if encoder.went_deep:
                check_depth(self._read_part, data, root)
            return data
        except (errors.DepthError, RecursionError) as error:
            raise failures.explain_depth(error, False, self._can_refer) from None
        finally:
            encoder.end()
            self._encoder_pool.keep(encoder)

    def _read(self, root: codec.Codec, data: Any, to_the_end: bool) -> Any:
        decoder = self._decoder_pool.take()
        if decoder is None:
            decoder = self._make_decoder()
        try:
            decoder.begin(data)
            decoder.pause_collection()
            value = root.read(decoder)
            if to_the_end:
                decoder.read_end_document()
            return value
        except RecursionError as error:
            raise failures.explain_depth(error, False, False) from None
        except errors.ShapeShiftError as error:
            decoder.resume_collection()
            decoder.locate(error)
            if isinstance(error, errors.DepthError):
                raise failures.explain_depth(error, False, False) from None
            inputs.explain(error, data)
            raise
        finally:
            decoder.end()
            self._decoder_pool.keep(decoder)

    def _map_type(self, declared: Any) -> tuple[codec.Codec, bool]:
        raise NotImplementedError

    def _make_decoder(self) -> decoding.Decoder:
        raise NotImplementedError

    def _make_encoder(self) -> encoding.Encoder:
        raise NotImplementedError

    def _serialize_in(self, context: Any, value: Any, declared: Any) -> bytes:
        raise NotImplementedError

    def _deserialize_in(self, context: Any, data: Any, declared: Any) -> Any:
        raise NotImplementedError
