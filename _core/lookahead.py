"""Looking into a map before reading it, in time that stays linear however deep such maps nest."""

from __future__ import annotations

from shapeshift._core import reserved, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from shapeshift._core import decoder as decoding


def notes_of(decoder: decoding.Decoder) -> dict[Any, Any]:
    """What has been learned about this input. The place of a container gives its end."""
    if decoder.notes is None:
        decoder.notes = {}
    return decoder.notes


def place_of(decoder: decoding.Decoder) -> tuple[int, int, int]:
    """A key for the value that is next. Its position is not enough, since a value's marker may take no bytes."""
    return (decoder.position, decoder.due, decoder.state)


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
    notes = notes_of(decoder)
    place = place_of(decoder)
    if place in notes:
        return decoder.advance_to(notes[place])
    decoder.check_stack()
    if token == tokens.Token.START_MAP and decoder.try_read_start_map():
        while not decoder.try_read_end_map():
            decoder.pass_key()
            _pass_over_remembering(decoder)
    elif decoder.try_read_start_vector():
        while not decoder.try_read_end_vector():
            _pass_over_remembering(decoder)
    notes[place] = decoder.mark()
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
            if first and wrappers and (name == reserved.WRAPPED_TYPE or name == reserved.WRAPPED_VALUE):
                wrapped = True
            first = False
            if name == (reserved.WRAPPED_TYPE if wrapped else tag_name):
                tag = decoder.read_any()
                break
            pass_over(decoder)
    decoder.rewind(start)
    return tag, wrapped
