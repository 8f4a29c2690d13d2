"""A buffer of numbers as vectors within vectors, with no object made for any of them."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors
from shapeshift._core.primitives import numbers
from shapeshift._core.wire import encoder as encoding


def write(encoder: encoding.Encoder, flat: Any, shape: tuple[int, ...], is_float: bool) -> int:
    """`flat` is as for `NumberBuffer`, in row-major order. With an empty shape, it holds one bare number."""
    buffer = numbers.NumberBuffer(flat, is_float)
    if not shape:
        return _write_run(encoder, buffer, 0, 1, False)
    return _write_level(encoder, buffer, 0, shape, 0)


def _write_level(
    encoder: encoding.Encoder, buffer: numbers.NumberBuffer, at: int, shape: tuple[int, ...], level: int
) -> int:
    """Gives the index of the next number."""
    count: int = shape[level]
    encoder.check_count(count)
    encoder.write_start_vector(count)
    if level == len(shape) - 1:
        at = _write_run(encoder, buffer, at, count, True)
    else:
        index: int = 0
        try:
            while index < count:
                at = _write_level(encoder, buffer, at, shape, level + 1)
                index += 1
        finally:
            if index < count:
                errors.note_step(index)
    encoder.write_end_vector()
    return at


def _write_run(encoder: encoding.Encoder, buffer: numbers.NumberBuffer, start: int, count: int, in_vector: bool) -> int:
    if count > buffer.count - start:
        raise ValueError("the buffer has fewer numbers than its shape")
    at, stop, width = start, start + count, buffer.width
    try:
        while at < stop:
            at = encoder.write_numbers(buffer, at, stop)
            if at == stop:
                break
            if buffer.is_float and width == 4:
                encoder.write_single(buffer.float_at(at))
            elif buffer.is_float:
                encoder.write_float(buffer.float_at(at))
            elif width == 8:
                encoder.write_int(buffer.int_at(at))
            else:
                encoder.write_bool(buffer.int_at(at) != 0)
            at += 1
    finally:
        if at < stop and in_vector:
            errors.note_step(at - start)
    return stop
