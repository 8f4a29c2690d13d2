"""Plain data as libyaml's events, in block style."""

from __future__ import annotations

import functools
import io
import itertools
import math
import re
from typing import Any

from shapeshift import authoring
from shapeshift.yaml import scalars
from yaml import events
from yaml._yaml import CEmitter

# These end a line in YAML 1.1 and not in 1.2, or are changed on reading, unless they are escaped.
_NEEDS_ESCAPES = re.compile("[\r\x85\u2028\u2029\ufeff]").search
_START_MAP, _END_MAP = events.MappingStartEvent(None, None, True, flow_style=False), events.MappingEndEvent()
_START_VECTOR, _END_VECTOR = events.SequenceStartEvent(None, None, True, flow_style=False), events.SequenceEndEvent()
_DONE = object()


class _Digits(str):
    """A number that is written as these digits."""


class _Tagged:
    def __init__(self, tag: str, held: Any) -> None:
        self.tag, self.held = tag, held


def _style_of(text: str) -> Any:
    """A wish, which libyaml overrides with quotes where the text needs them."""
    if text.isprintable():
        return "'" if scalars.needs_quotes(text) else None
    return '"' if _NEEDS_ESCAPES(text) or "\n" not in text or text.lstrip("\n").startswith("\t") else "|"


def _spell(value: Any) -> str:
    if value is None or type(value) is bool:
        return "null" if value is None else "true" if value else "false"
    if type(value) is int:
        return authoring.integer_digits(value).decode()
    if type(value) is float and not math.isfinite(value):
        return ".inf" if value > 0 else "-.inf" if value < 0 else ".nan"
    digits = repr(value).replace("e", ".0e" if "." not in repr(value) else "e") if type(value) is float else str(value)
    return scalars.spell_number(digits)


def render(indent: int, root: Any) -> bytes:
    """One document."""
    output = io.BytesIO()
    # Lines are never folded, so that a value stays where a search finds it.
    emit = CEmitter(output, allow_unicode=True, indent=indent, width=2**31 - 1).emit
    emit(events.StreamStartEvent(encoding="utf-8"))
    emit(events.DocumentStartEvent())
    # The emitter copies each event at once, so one serves for every scalar.
    scalar = events.ScalarEvent(None, None, (True, True), "")
    waiting: list[Any] = []
    children: Any = iter((root,))
    end: Any = events.DocumentEndEvent()
    while True:
        value = next(children, _DONE)
        if value is _DONE:
            emit(end)
            if not waiting:
                break
            children, end = waiting.pop()
        elif type(value) is _Tagged and type(value.held) is str:
            emit(events.ScalarEvent(None, value.tag, (False, False), value.held, style=_style_of(value.held)))
        elif type(value) is _Tagged:
            waiting.append((children, end))
            is_map = type(value.held) is not list
            emit((events.MappingStartEvent if is_map else events.SequenceStartEvent)(None, value.tag, False))
            children = (
                itertools.chain.from_iterable(value.held.items()) if type(value.held) is dict else iter(value.held)
            )
            end = _END_MAP if is_map else _END_VECTOR
        elif type(value) is tuple or type(value) is list:
            waiting.append((children, end))
            emit(_START_MAP if type(value) is tuple else _START_VECTOR)
            children, end = iter(value), _END_MAP if type(value) is tuple else _END_VECTOR
        elif type(value) is dict:
            waiting.append((children, end))
            emit(_START_MAP)
            children, end = itertools.chain.from_iterable(value.items()), _END_MAP
        else:
            scalar.value = value if type(value) is str else _spell(value)
            scalar.style = _style_of(value) if type(value) is str else None
            emit(scalar)
    emit(events.StreamEndEvent())
    return output.getvalue()


class YamlEncoder(authoring.TreeEncoder):
    """Writes YAML that reads the same under versions 1.1 and 1.2."""

    def __init__(self, indent: int) -> None:
        super().__init__(functools.partial(render, indent))
        self.takes_any_keys = True

    def tag_last(self, tag: str) -> None:
        """Gives a tag to the value that has just been written."""
        held = self.values.held(self.values.top - 1)
        if type(held) not in (str, list, tuple, dict):
            raise authoring.SerializationError("a TaggedValue holds a str, a list or a dict")
        self.values.drop(self.values.top - 1)
        self.add(_Tagged(tag, held))

    def write_digits(self, digits: str) -> int:
        # A Decimal's own infinities and NaNs read back from strings.
        return self.add(_Digits(digits) if digits.lstrip("-")[:1].isdigit() else digits)

    def write_dynamic_number(self, number: authoring.Number) -> int:
        if number.digits is None:
            return authoring.TreeEncoder.write_dynamic_number(self, number)
        return self.write_digits(number.digits)

    def take_map(self) -> Any:
        # A key may be a sequence, which no dict can hold, so a map is a tuple of its keys and values in turn.
        return self.values.gather_tuple(self.base, tuple)
