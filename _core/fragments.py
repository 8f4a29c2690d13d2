"""Going to one value by skipping all that comes before it."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors
from shapeshift._core.call import call_state, definitions
from shapeshift._core.path import Path
from shapeshift._core.wire import codec, decoder as decoding, navigation


class FragmentCodec(codec.Codec):
    """Reads only the value at a path, or gives the default if there is one and the path is missing."""

    def __init__(self, inner: codec.Codec, steps: tuple[str | int, ...], default: Any) -> None:
        self.inner = inner
        self.steps = steps
        self.default_value = default

    def read(self, decoder: decoding.Decoder) -> Any:
        missing = follow(decoder, self.steps)
        if missing is not None:
            if self.default_value is codec.MUST_EXIST:
                raise missing
            return self.default_value
        try:
            return self.inner.read(decoder)
        except errors.SerializationError as error:
            error.steps_outward += reversed(self.steps)
            raise


class SkippingCodec(codec.Codec):
    """Checks a value's structure, and gives None."""

    def read(self, decoder: decoding.Decoder) -> Any:
        limits = decoder.lift_length_limits()
        try:
            decoder.skip()
        finally:
            decoder.restore_length_limits(limits)


def pass_document(decoder: decoding.Decoder) -> None:
    """Raises unless the input is one whole document."""
    SkippingCodec("a value").read_from(decoder)
    decoder.read_end_document()


def seek(decoder: decoding.Decoder, path: Path | str) -> bool:
    """True with the decoder on the value at a path. False with the whole of the value that was next consumed."""
    return follow(decoder, Path(path).steps) is None


def follow(decoder: decoding.Decoder, steps: tuple[str | int, ...]) -> errors.SerializationError | None:
    """`seek`, giving None or the error that says which step failed."""
    # As in a stream, the containers on the way are not kept, and what lies after the value need not be there.
    limits = decoder.lift_length_limits()
    decoder.partial = True
    try:
        return _follow(decoder, steps)
    finally:
        decoder.partial = False
        decoder.restore_length_limits(limits)


def _follow(decoder: decoding.Decoder, steps: tuple[str | int, ...]) -> errors.SerializationError | None:
    opened: list[bool] = []
    for index in range(len(steps)):
        definitions.enter(decoder)
        is_map = navigation.is_map_for(decoder, steps[index])
        found = _step(decoder, steps[index])
        if found is not None:
            # Definitions are open too when references are on, and the caller only wants the error then.
            while opened and call_state.graph_of(decoder) is None:
                _finish_container(decoder, opened.pop())
            return navigation.missing_step(steps, index, found)
        opened.append(is_map)
    return None


def _step(decoder: decoding.Decoder, step: Any) -> str | None:
    """Enters the next value and stops at one of its children. Or else consumes the value, and describes it."""
    if navigation.is_map_for(decoder, step) and decoder.try_read_start_map():
        while not decoder.try_read_end_map():
            if navigation.try_read_key(decoder, step):
                return None
            definitions.skip_unwanted(decoder)
        return "the map"
    if not decoder.try_read_start_vector():
        token = decoder.next_token()
        definitions.skip_unwanted(decoder)
        return navigation.describe_scalar(token)
    count: int = 0
    while not decoder.try_read_end_vector():
        if count == step:
            return None
        definitions.skip_unwanted(decoder)
        count += 1
    return f"a vector of {count}"


def _finish_container(decoder: decoding.Decoder, is_map: bool) -> int:
    """Skips the rest of the open container, and closes it."""
    while not (decoder.try_read_end_map() if is_map else decoder.try_read_end_vector()):
        if is_map:
            decoder.skip_key()
        definitions.skip_unwanted(decoder)
    return 0
