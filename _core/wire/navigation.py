"""Looking into a map before reading it, and the steps of a path."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.wire import decoder as decoding, reserved

_WRAPPED_TYPE, _WRAPPED_VALUE = reserved.WRAPPED_TYPE, reserved.WRAPPED_VALUE


def pass_over(decoder: decoding.Decoder) -> int:
    """Skips a value that will be read later.

    Each enclosing map may pass over the same bytes again. Once that has cost several passes over the input,
    the end of every container is remembered instead.
    """
    if decoder.looked_over > 4 * decoder.size:
        limits = decoder.lift_length_limits()
        try:
            return _pass_over_remembering(decoder)
        finally:
            decoder.restore_length_limits(limits)
    start = decoder.position
    decoder.skip()
    decoder.looked_over += decoder.position - start
    return 0


def _pass_over_remembering(decoder: decoding.Decoder) -> int:
    token = decoder.next_token()
    if token != tokens.Token.START_MAP and token != tokens.Token.START_VECTOR:
        return decoder.skip()
    if decoder.ends is None:
        decoder.ends = {}
    ends: dict[Any, Any] = decoder.ends
    place = decoder.place()
    if place in ends:
        return decoder.advance_to(ends[place])
    decoder.check_stack()
    if token == tokens.Token.START_MAP and decoder.try_read_start_map():
        while not decoder.try_read_end_map():
            decoder.pass_key()
            _pass_over_remembering(decoder)
    elif decoder.try_read_start_vector():
        while not decoder.try_read_end_vector():
            _pass_over_remembering(decoder)
    ends[place] = decoder.mark()
    return 0


def find_tag(decoder: decoding.Decoder, tag_name: str, wrappers: bool) -> tuple[Any, bool]:
    """The tag of the map that is next, or None, and whether it is a `$t` and `$v` wrapper. Nothing moves."""
    start = decoder.mark()
    tag = None
    wrapped = False
    first = True
    if decoder.try_read_start_map():
        while not decoder.try_read_end_map():
            name = decoder.pass_key()
            if first and wrappers and (name in (_WRAPPED_TYPE, _WRAPPED_VALUE)):
                wrapped = True
            first = False
            if name == (_WRAPPED_TYPE if wrapped else tag_name):
                tag = decoder.read_any()
                break
            pass_over(decoder)
    decoder.rewind(start)
    return tag, wrapped


_NAMES = {tokens.Token.NULL: "null", tokens.Token.BOOLEAN: "boolean", tokens.Token.NUMBER: "number"}
_NAMES |= {tokens.Token.STRING: "string", tokens.Token.BINARY: "binary"}


def missing_step(steps: tuple[str | int, ...], index: int, found: str) -> errors.SerializationError:
    """The error for a step that leads nowhere. `found` describes the value that it was tried on."""
    step = steps[index]
    wanted = f"member {messages.quote(step)}" if isinstance(step, str) else f"element {step}"
    return errors.SerializationError(f"no {wanted} in {found}", steps[: index + 1])


def describe_scalar(token: tokens.Token) -> str:
    """A value that has no children, for `missing_step`."""
    return f"a {_NAMES[token]} value"


def is_map_for(decoder: decoding.Decoder, step: Any) -> bool:
    """In some text, a vector of one element looks like a map. Then the step says which it is."""
    if decoder.next_token() != tokens.Token.START_MAP:
        return False
    return not (step == 0 and decoder.may_read_as(tokens.Token.START_VECTOR))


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


class Bookmark:
    """A decoder's mark. No object is made for it, unless the decoder has a kind of its own."""

    def __init__(self, decoder: decoding.Decoder) -> None:
        self.is_usual = sum("mark" in vars(base) for base in type(decoder).__mro__) == 1

    def put(self, decoder: decoding.Decoder) -> int:
        """Notes the present place."""
        self.position, self.frame_count, self.due = decoder.position, decoder.frame_count, decoder.due
        self.state, self.depth, self.top = decoder.state, decoder.depth, decoder.top
        if not self.is_usual:
            self.own_mark = decoder.mark()
        return 0

    def go_back(self, decoder: decoding.Decoder) -> int:
        """Rewinds to it."""
        if not self.is_usual:
            return decoder.rewind(self.own_mark)
        decoder.restore(self.position, self.frame_count, self.due, self.state)
        decoder.depth = self.depth
        decoder.drop(self.top)
        return 0

    def as_mark(self) -> Any:
        """What `decoder.mark()` would have given."""
        if not self.is_usual:
            return self.own_mark
        return (self.position, self.frame_count, self.due, self.state, self.depth, self.top)
