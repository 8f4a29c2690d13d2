"""Going to one value of a document, by skipping all that comes before it."""

from __future__ import annotations

from shapeshift._core import codec, errors, failures, tokens
from shapeshift._core.engine import NO_DEFAULT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core import decoder as decoding
    from shapeshift._core.path import Path

_NAMES = {tokens.Token.NULL: "null", tokens.Token.BOOLEAN: "boolean", tokens.Token.NUMBER: "number"}
_NAMES |= {tokens.Token.STRING: "string", tokens.Token.BINARY: "binary"}


class FragmentCodec(codec.Codec):
    """Reads only the value at a path, or gives the default if there is one and the path is missing."""

    def __init__(self, inner: codec.Codec, steps: tuple[str | int, ...], default: Any) -> None:
        self.inner = inner
        self.steps = steps
        self.default_value = default

    def read(self, decoder: decoding.Decoder) -> Any:
        missing = follow(decoder, self.steps)
        if missing is not None:
            if self.default_value is NO_DEFAULT:
                raise missing
            return self.default_value
        try:
            return self.inner.read(decoder)
        except errors.SerializationError as error:
            error.steps_outward += reversed(self.steps)
            raise


def seek(decoder: decoding.Decoder, path: Path | str) -> bool:
    """True with the decoder on the value at a path. False with the whole of the value that was next consumed."""
    from shapeshift._core.path import Path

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
        if decoder.graph is not None:
            enter_shared(decoder)
        is_map = _is_map(decoder, steps[index])
        found = _step(decoder, steps[index])
        if found is not None:
            # Definitions are open too when references are on, and the caller only wants the error then.
            while opened and decoder.graph is None:
                finish_container(decoder, opened.pop())
            return missing_step(steps, index, found)
        opened.append(is_map)
    return None


def enter_shared(decoder: decoding.Decoder) -> int:
    """With references on: moves through a use, and the start of its definition, to the value itself."""
    decoder.resume_collection()
    number = decoder.try_read_reference()
    if number:
        data, start = decoder.graph.skipped.get(number, (None, 0))
        if data is None or data is not (decoder.notes or {}).get("input"):
            raise errors.SerializationError(f"the reference {number} has no definition in this document")
        decoder.visit((start, 0, 1, 0))
    decoder.next_token()
    start = decoder.position
    number = decoder.try_begin_definition()
    if number:
        decoder.graph.note_skipped(decoder, number, start)
    return 0


def missing_step(steps: tuple[str | int, ...], index: int, found: str) -> errors.SerializationError:
    """The error for a step that leads nowhere. `found` describes the value that it was tried on."""
    step = steps[index]
    wanted = f"member {failures.quote(step)}" if isinstance(step, str) else f"element {step}"
    return errors.SerializationError(f"no {wanted} in {found}", steps[: index + 1])


def describe_scalar(token: tokens.Token) -> str:
    """A value that has no children, for `missing_step`."""
    return f"a {_NAMES[token]} value"


def _is_map(decoder: decoding.Decoder, step: Any) -> bool:
    """In some text, a vector of one element looks like a map. Then the step says which it is."""
    if decoder.next_token() != tokens.Token.START_MAP:
        return False
    return not (step == 0 and decoder.may_read_as(tokens.Token.START_VECTOR))


def _step(decoder: decoding.Decoder, step: Any) -> str | None:
    """Enters the next value and stops at one of its children. Or else consumes the value, and describes it."""
    if _is_map(decoder, step) and decoder.try_read_start_map():
        while not decoder.try_read_end_map():
            if try_read_key(decoder, step):
                return None
            decoder.skip_unwanted()
        return "the map"
    if not decoder.try_read_start_vector():
        token = decoder.next_token()
        decoder.skip_unwanted()
        return describe_scalar(token)
    count = 0
    while not decoder.try_read_end_vector():
        if count == step:
            return None
        decoder.skip_unwanted()
        count += 1
    return f"a vector of {count}"


def try_read_key(decoder: decoding.Decoder, step: Any) -> bool:
    """Consumes a key, and says whether it is the step. An index also names an integer key, native or as text."""
    if step is None:
        decoder.skip_key()
        return False
    if not decoder.try_begin_native_key():
        return bool(decoder.read_name() == (str(step) if type(step) is int else step))
    if decoder.next_token() != tokens.Token.NUMBER:
        decoder.skip()
        return False
    key = decoder.read_any()
    return type(key) is int and (key == step or (type(step) is str and key.bit_length() <= 64 and str(key) == step))


def finish_container(decoder: decoding.Decoder, is_map: bool) -> int:
    """Skips the rest of the open container, and closes it."""
    while not (decoder.try_read_end_map() if is_map else decoder.try_read_end_vector()):
        if is_map:
            decoder.skip_key()
        decoder.skip_unwanted()
    return 0
