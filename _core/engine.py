# cython: embedsignature=True, embedsignature.format=clinic
"""The compiled entry points. After a type's first use, nothing between them and the bytes is interpreted."""

from __future__ import annotations

import sys

from shapeshift._core import errors, messages, tokens
from shapeshift._core.primitives import pool
from shapeshift._core.wire import codec, inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.wire import decoder as decoding, encoder as encoding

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


def _is_in_same_order(one: Any, other: Any) -> bool:
    """For two equal annotations. Unions that differ only in order are equal, and may read a value differently."""
    if one is other:
        return True
    mine, theirs = getattr(one, "__args__", None), getattr(other, "__args__", None)
    return type(mine) is not tuple or (mine == theirs and all(map(_is_in_same_order, mine, theirs)))


class Engine:
    """The base of `Serializer`, which supplies the mapping and the format."""

    def _start(self, needs_context: bool, can_refer: bool, keeps_references: bool, allows_cycles: bool) -> None:
        self._by_class: dict[Any, codec.Codec] = {}
        self._by_alias: dict[Any, tuple[tuple[Any, codec.Codec], ...]] = {}
        # Each entry holds its annotation, which keeps the address from being reused.
        self._by_address: dict[int, tuple[Any, codec.Codec]] = {}
        self._decoder_pool = pool.Pool()
        self._encoder_pool = pool.Pool()
        self._last_read, self._last_written = pool.LastAnswer(), pool.LastAnswer()
        self._needs_context = needs_context
        self._can_refer = can_refer
        self._keeps_references, self._allows_cycles = keeps_references, allows_cycles
        # For streams, and for calls that have limits of their own.
        self._call_decoder_pool, self._call_encoder_pool = pool.Pool(), pool.Pool()
        # For calls that make their own context, and those that are given one.
        self._own_calls, self._given_calls = pool.Pool(), pool.Pool()
        self._with_context: tuple[Any, Any, Any] | None = None
        self._last_in_call = pool.LastAnswer()

    # The interpreter has a quicker call for a built-in method, whose signature can show only literal defaults.
    def serialize(self, value: Any, type: Any = ..., *, context: Any = None) -> Any:
        """The bytes of a value, checked against its declared type."""
        if context is not None or self._needs_context:
            parts = self._call_parts()
            return parts[1](self, context, parts[0], value, type)
        return self._write(type, value)

    def deserialize(self, data: Any, type: Any = ..., *, context: Any = None) -> Any:
        """The value of a declared type that the data holds. All of the data must belong to it."""
        if context is not None or self._needs_context:
            parts = self._call_parts()
            return parts[2](self, context, parts[0], data, type)
        return self._read(type, None, data)

    def _call_parts(self) -> tuple[Any, Any, Any]:
        if self._with_context is None:
            self._with_context = self._find_context_calls()
        return self._with_context

    def _read_part(self, data: Any, root: codec.Codec) -> Any:
        return self._read(None, root, data)

    def _codec_for(self, declared: Any) -> codec.Codec:
        found = self._by_class.get(declared) if _type(declared) is _type else None
        return found if found is not None else self._look_up(declared)

    def _look_up(self, declared: Any) -> codec.Codec:
        # Hashing an annotation takes longer than reading a small message, and may run bytecode.
        entry: tuple[Any, codec.Codec] | None = self._by_address.get(id(declared))
        if entry is not None:
            return entry[1]
        try:
            entries = self._by_alias.get(declared, ())
        except TypeError:
            return self._map_type(declared)
        for entry in entries:
            if _is_in_same_order(entry[0], declared):
                return entry[1]
        found = self._map_type(Undeclared if declared is ... else declared)
        if len(self._by_class) + len(self._by_address) >= _MOST_REMEMBERED_TYPES:
            for remembered in (self._by_class, self._by_address, self._by_alias):
                remembered.clear()
        if _type(declared) is _type:
            self._by_class[declared] = found
        else:
            self._by_alias[declared] = (*entries, (declared, found))
            self._by_address[id(declared)] = (declared, found)
        return found

    def _write(self, declared: Any, value: Any) -> Any:
        encoder: encoding.Encoder | None = self._encoder_pool.take()
        if encoder is None:
            encoder = self._make_encoder()
        root: codec.Codec = self._last_written.to(declared)
        if root is None:
            root = self._last_written.note(declared, self._codec_for(declared))
        encoder.begin()
        is_written = False
        try:
            root.write(encoder, value)
            data = encoder.finish()
            if encoder.went_deep:
                check_depth(self._read_part, data, root)
            is_written = True
        finally:
            encoder.end()
            self._encoder_pool.keep(encoder)
            # An except clause would cost every call a twentieth of a small message's time.
            if not is_written and isinstance(error := sys.exception(), (errors.DepthError, RecursionError)):
                raise messages.explain_depth(error, False, self._can_refer) from None
        return data

    def _read(self, declared: Any, part: codec.Codec | None, data: Any) -> Any:
        decoder: decoding.Decoder = self._decoder_pool.take()
        if decoder is None:
            decoder = self._make_decoder()
        root: codec.Codec = self._last_read.to(declared) if part is None else part
        if root is None:
            root = self._last_read.note(declared, self._codec_for(declared))
        try:
            decoder.begin(data)
            if not 0 < decoder.size < tokens.Batch.SMALL:
                decoder.pause_collection()
            value = root.read(decoder)
            if part is None:
                decoder.read_end_document()
            return value
        except RecursionError as error:
            raise messages.explain_depth(error, False, False) from None
        except errors.ShapeShiftError as error:
            decoder.locate(error)
            if isinstance(error, errors.DepthError):
                raise messages.explain_depth(error, False, False) from None
            if decoder.size:
                inputs.explain(error, data)
            raise
        finally:
            decoder.end()
            self._decoder_pool.keep(decoder)

    def _map_type(self, declared: Any) -> codec.Codec:
        raise NotImplementedError

    def _make_decoder(self) -> decoding.Decoder:
        raise NotImplementedError

    def _make_encoder(self) -> encoding.Encoder:
        raise NotImplementedError

    def _find_context_calls(self) -> tuple[Any, Any, Any]:
        """The class of a context, and the functions that write and read with one."""
        raise NotImplementedError
