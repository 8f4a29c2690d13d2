"""`coerce=True`: values that arrive in another form, as in a query string. Each is read only where nothing is lost."""

from __future__ import annotations

from collections import deque
from typing import Any

from shapeshift._core import errors, messages, tokens
from shapeshift._core.call import call_state
from shapeshift._core.codecs import adapters
from shapeshift._core.wire import codec, decoder as decoding

_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def is_number(text: str) -> bool:
    """Whether text is a number in decimal."""
    digits: int = 0
    has_point = has_exponent = False
    may_have_sign = True
    for character in text:
        is_sign: bool = may_have_sign and character in "+-"
        may_have_sign = False
        if "0" <= character <= "9":
            digits += 1
        elif character == "." and not (has_point or has_exponent):
            has_point = True
        elif character in "eE" and digits and not has_exponent:
            digits, has_exponent, may_have_sign = 0, True, True
        elif not is_sign:
            return False
    return digits > 0


def read_text_as(decoder: decoding.Decoder, kinds: int) -> Any:
    """The next string, as a number or a boolean of the kinds if it spells one, and otherwise as it is."""
    if decoder.try_read_span():
        if kinds & tokens.Kind.INT and (whole := decoder.span_as_int()) is not None:
            return whole
        return text_as(decoder, decoder.span_text(), kinds)
    return text_as(decoder, decoder.read_plain(tokens.Kind.STR), kinds)


def text_as(decoder: decoding.Decoder, text: str, kinds: int) -> Any:
    """The same, for one that has been read."""
    if kinds & tokens.Kind.NUMERIC and is_number(text):
        return decoder.convert_number(text[1:] if text[0] == "+" else text, kinds)
    return _WORDS.get(text if text in _WORDS else text.lower(), text) if kinds & tokens.Kind.BOOL else text


def not_one(expected: str) -> Exception:
    """Text does not spell what was declared."""
    return errors.SerializationError(f"expected {expected}, found a string that is not one", code="type")


def read_scalar(decoder: decoding.Decoder, kinds: int) -> Any:
    """`decoder.read_plain`, which takes text for a number or a boolean too, and 0 and 1 for a boolean."""
    token = decoder.next_token()
    if token == tokens.Token.NUMBER and kinds & (tokens.Kind.NUMERIC | tokens.Kind.BOOL) == tokens.Kind.BOOL:
        if not decoder.allows_lenient():
            return decoder.read_plain(kinds)
        number = decoder.read_plain(tokens.Kind.NUMERIC)
        if number != 0 and number != 1:
            raise errors.SerializationError("expected bool, found a number that is neither 0 nor 1", code="type")
        return number == 1
    if token != tokens.Token.STRING or kinds & tokens.Kind.STR or not decoder.allows_lenient():
        return decoder.read_plain(kinds)
    # Where the text does not show what a scalar is, the format has spellings of its own.
    if decoder.has_natives and (
        (kinds & tokens.Kind.NUMERIC and decoder.may_read_as(tokens.Token.NUMBER))
        or (kinds & tokens.Kind.BOOL and decoder.may_read_as(tokens.Token.BOOLEAN))
    ):
        return decoder.read_plain(kinds)
    value = read_text_as(decoder, kinds)
    if type(value) is str:
        raise not_one(messages.name_kinds(kinds & ~tokens.Kind.NONE))
    return value


class EmptyAsNoneCodec(adapters.WrapperCodec):
    """An optional type that is not text."""

    def __init__(self, inner: codec.Codec) -> None:
        super().__init__(inner)
        self.applies = True

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.applies and decoder.next_token() == tokens.Token.STRING:
            start = decoder.mark()
            if decoder.read_any() == "" and decoder.allows_lenient():
                return None
            decoder.rewind(start)
        return self.inner.read(decoder)


class LoneValueCodec(adapters.WrapperCodec):
    """A collection, or its only element with no vector around it."""

    def __init__(self, inner: codec.Codec, element: codec.Codec, cls: Any, maxlen: int | None) -> None:
        super().__init__(inner)
        self.scalars = 0
        self.element = element
        self.cls = cls
        self.maxlen = maxlen

    def read(self, decoder: decoding.Decoder) -> Any:
        token = decoder.next_token()
        if token == tokens.Token.START_VECTOR or token == tokens.Token.NULL:
            return self.inner.read(decoder)
        # In some formats, binary data or a map can be a vector too.
        start = decoder.mark()
        is_vector = decoder.try_read_start_vector()
        decoder.rewind(start)
        call = call_state.of(decoder)
        outer, place = call.lone_at, decoder.place()
        # A type that holds itself could otherwise put a vector around one value without end.
        if is_vector or place == outer or self.maxlen == 0 or not decoder.allows_lenient():
            return self.inner.read(decoder)
        call.lone_at, call.defining = place, 0
        try:
            item = self.element.read(decoder)
        finally:
            call.lone_at = outer
        if self.cls is set or self.cls is frozenset:
            item = call_state.as_key(decoder, item)
        return deque([item], self.maxlen) if self.cls is deque else self.cls([item])
