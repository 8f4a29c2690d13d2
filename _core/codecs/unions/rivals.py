"""Values of a union whose need of a tag is known with no trial, or after a glance at their text."""

from __future__ import annotations

from collections.abc import Sequence
from operator import methodcaller
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import probes
from shapeshift._core.codecs.unions import subclasses
from shapeshift._core.codecs.values import choices, scalars, text_values
from shapeshift._core.wire import encoder as encoding

# It shows whether a format has numbers for Decimals at all.
_SOME_DIGITS = "-0.1234567890123457"


class Rivals:
    """The cases that are offered a value before its own variant. If it `is_tagged`, one of them takes every value."""

    def __init__(
        self, cls: type, variant: subclasses.Variant, forms: int, words: frozenset[str], has_decimal: bool
    ) -> None:
        self.variant, self.forms, self.words, self.has_decimal = variant, forms, words, has_decimal
        self.cls = cls
        self.is_tagged = self.is_number = False
        # Those of another class in the same union.
        self.next: Rivals | None = None

    def try_write(self, encoder: encoding.Encoder, value: Any) -> bool:
        """Writes a value, unless it takes a trial to tell how. False is always allowed."""
        if self.is_number:
            is_native = encoder.has_natives and value.is_finite() and encoder.try_write_native(value)
            return is_native or encoder.try_write_digits_as_number(str(value))
        if type(value) is str:
            return not self._may_take(value) and encoder.try_write_scalar(value, tokens.Kind.STR)
        if self.is_tagged:
            self.variant.write(encoder, value)
        else:
            self.variant.content.write(encoder, value)
        return True

    def _may_take(self, text: str) -> bool:
        size = len(text)
        if self.words and text in self.words:
            return True
        if self.has_decimal and size > 0 and text[0] in "+-.0123456789NnIiSs":
            return True
        if self.forms & (1 << tokens.Form.DATE | 1 << tokens.Form.DATETIME) and size >= 10 and text[4] == "-":
            return True
        if self.forms & 1 << tokens.Form.TIME and size >= 5 and text[2] == ":":
            return True
        if self.forms & 1 << tokens.Form.DURATION and size >= 2 and (text[0] == "P" or text[1] == "P"):
            return True
        return self.forms & 1 << tokens.Form.UUID != 0 and (size == 32 or size == 36)


def chained(known: list[Any]) -> Rivals | None:
    """The last that is not None, which leads to those before it."""
    chain = None
    for rivals in filter(None, known):
        rivals.next, chain = chain, rivals
    return chain


def _form_of(content: Any) -> int:
    return 1 << content.form if type(content) in (text_values.TextValueCodec, text_values.UuidCodec) else 0


def _is_text(content: Any) -> bool:
    return type(content) is scalars.ScalarCodec and bool(content.scalars & tokens.Kind.STR)


def of_text(cls: type, variant: subclasses.Variant, earlier: Sequence[Any], has_natives: bool) -> Rivals | None:
    """For the values of one class that is written as a string. None if only a trial can tell."""
    content: Any = variant.content
    own = _form_of(content) if cls is getattr(content, "cls", None) else 0
    if own and earlier and _is_text(earlier[0]) and not has_natives:
        made: Rivals = Rivals(cls, variant, 0, frozenset(), False)
        made.is_tagged = True
        return made
    forms, words, has_decimal = 0, set(), False
    for other in earlier:
        if type(other) is choices.ChoiceCodec and other.from_other is None and cls is str:
            # A Literal gives the same str back.
            words |= {text for text in other.names.names if type(other.value_named(text)) is not str}
        elif type(other) is text_values.DecimalCodec and cls is str:
            has_decimal = True
        elif not _form_of(other):
            return None
        forms |= _form_of(other)
    # No form reads the text of another.
    is_known = not own & forms if own else cls is str and _is_text(content)
    return Rivals(cls, variant, forms, frozenset(words), has_decimal) if is_known else None


def of_number(cls: type, variant: subclasses.Variant, spare: probes.Probes, encoder: encoding.Encoder) -> Rivals | None:
    """The same for the first case that is offered a number."""
    content: Any = variant.content
    if type(content) is not text_values.DecimalCodec or cls is not content.cls:
        return None
    try:
        data = spare.write(encoder, content, cls(_SOME_DIGITS))[0]
    except errors.SerializationError:
        return None
    if spare.read(encoder, data, methodcaller("next_token"), ()) != tokens.Token.NUMBER:
        return None
    made: Rivals = Rivals(cls, variant, 0, frozenset(), False)
    made.is_number = True
    return made
