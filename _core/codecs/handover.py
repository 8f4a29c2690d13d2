"""Values that another library judges. What we know exactly is read here, and the rest is handed over."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.call import call_state
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding

_NUMBERS = itertools.count()
_MADE = {cls: type(cls.__name__, (cls,), {"__slots__": ()}) for cls in (str, list, dict)}


def is_json(data: Any) -> bool:
    """Whether JSON holds some data exactly as it is."""
    cls = type(data)
    if cls is list:
        items: list[Any] = data
        for item in items:
            if not is_json(item):
                return False
    elif cls is dict:
        entries: dict[Any, Any] = data
        for key, item in entries.items():
            if type(key) is not str or not is_json(item):
                return False
    else:
        return cls is str or cls is int or cls is float or cls is bool or data is None
    return True


def as_made(value: Any) -> Any:
    """A value whose tag has settled its type, in a form that does not pass for JSON that is still to be judged."""
    return _MADE[type(value)](value) if type(value) in _MADE else value


def with_exact_offset(cls: Any, data: Any) -> Any:
    """Makes a time or datetime whose offset has seconds, which is outside RFC 3339. Other data stays as it is."""
    if type(data) is str:
        text: str = data
        sign: int = max(text.rfind("+", 8), text.rfind("-", 8))
        if sign > 0 and text.count(":", sign) == 2:
            try:
                return cls.fromisoformat(text)
            except ValueError:
                pass
    return data


class LibraryCall:
    """A function of one value, whose exceptions `explain` turns into our errors.

    If it has a `spell`, data that JSON can hold goes through that to `of_text` instead. A `prepare` sets the
    functions of another such call when one is first needed, since most values never need them.
    """

    def __init__(self, explain: Callable[[Exception, Any], Exception], prepare: Any) -> None:
        self.explain = explain
        self.prepare = prepare
        self.prepared: LibraryCall | None = None
        self.of_value: Any = None
        self.of_text: Any = None
        self.spell: Any = None

    def __call__(self, data: Any) -> Any:
        return self.ask(data)

    def ask(self, data: Any) -> Any:
        """The same as calling it."""
        ready: LibraryCall | None = self if self.prepare is None else self.prepared
        if ready is None:
            # Another thread must see all of the functions or none.
            ready = LibraryCall(self.explain, None)
            self.prepare(ready)
            self.prepared = ready
        try:
            if ready.spell is not None and is_json(data):
                return ready.of_text(ready.spell(data))
            return ready.of_value(data)
        except Exception as error:
            failure = self.explain(error, data)
        # Raised out here, since the library's error holds the input and would be our context.
        try:
            raise failure
        finally:
            failure = None  # type: ignore[assignment]


class Stash:
    """Lets a value stand in a JSON text as a number, by which `waiting.pop` gives it back."""

    def __init__(self) -> None:
        self.waiting: dict[int, Any] = {}

    def __call__(self, data: Any) -> str:
        number = next(_NUMBERS)
        self.waiting[number] = data
        return str(number)


class Chain:
    """Functions of one value, each given the result of the one before."""

    def __init__(self, steps: Sequence[Callable[[Any], Any]]) -> None:
        self.steps = tuple(steps)

    def __call__(self, value: Any) -> Any:
        for step in self.steps:
            value = step(value)
        return value


class HandedCodec(codec.Codec):
    """Gives `call`, if there is one, what `source` reads.

    A value whose type `writer` refuses goes to `forgive`, which may give a codec and what that is to write instead.
    """

    def __init__(
        self,
        source: codec.Codec,
        call: LibraryCall | None,
        writer: codec.Codec,
        forgive: Callable[[Any], tuple[codec.Codec, Any] | None] | None = None,
    ) -> None:
        super().__init__(writer.label, 0, writer.scalars)
        self.source, self.call, self.writer, self.forgive = source, call, writer, forgive
        self.contract = writer.contract

    def read(self, decoder: decoding.Decoder) -> Any:
        data = self.source.read(decoder)
        return data if self.call is None else self.call.ask(data)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if self.forgive is None:
            return self.writer.write(encoder, value)
        try:
            return self.writer.write(encoder, value)
        except errors.SerializationError as error:
            # Such a refusal comes before any token.
            instead = self.forgive(value) if error.code in ("type", "choice") and not error.steps_outward else None
            if instead is None:
                raise
        encoder.conversions += 1
        other: codec.Codec = instead[0]
        return other.write(encoder, instead[1])


class RowsCodec(HandedCodec):
    """For a list. One whose first element is not of the class `usual` goes to `forgive` whole."""

    def __init__(self, writer: codec.Codec, forgive: Callable[[Any], Any], usual: type) -> None:
        super().__init__(writer, None, writer, forgive)
        self.usual = usual

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        if type(value) is list and value and not isinstance(value[0], self.usual):
            encoder.conversions += 1
            value = self.forgive(value)[1]  # type: ignore[misc, index]
        return HandedCodec.write(self, encoder, value)


class OursFirstCodec(HandedCodec):
    """Reads with `quick`, and hands over what that refuses. None of the program's validators runs on either way.

    `strict_call` is for a union that looks for a case which needs no coercion.
    """

    def __init__(self, quick: codec.Codec, calls: Sequence[Any], is_lenient: bool, *others: Any) -> None:
        super().__init__(others[0], calls[0], *others[1:])
        self.quick, self.strict_call, self.is_lenient = quick, calls[1], is_lenient
        self.parts = (quick,)

    def read(self, decoder: decoding.Decoder) -> Any:
        # Plain data adds nothing to what a call remembers, so its place is enough.
        start = decoder.mark() if self.quick.kinds else call_state.checkpoint(decoder)
        strict, refusals = decoder.strict, decoder.lenient_refusals
        decoder.strict = strict or not self.is_lenient
        try:
            return self.quick.read(decoder)
        except errors.LimitError:
            raise
        except errors.SerializationError as error:
            if error.code == "duplicate" and self.quick.kinds:
                raise
        finally:
            decoder.strict, decoder.lenient_refusals = strict, refusals
        decoder.rewind(start) if self.quick.kinds else call_state.roll_back(decoder, start)
        return self.hand_over(decoder, self.source.read(decoder))

    def hand_over(self, decoder: decoding.Decoder, data: Any) -> Any:
        """What the library makes of some data."""
        if self.call is None:
            return data
        return self.call.ask(data) if decoder.allows_lenient() else self.strict_call.ask(data)


class KindsFirstCodec(OursFirstCodec):
    """The same for scalars, where the input shows each value's kind, so that nothing is read twice."""

    def read(self, decoder: decoding.Decoder) -> Any:
        data = decoder.read_plain(tokens.Kind.ANY)
        kinds = self.quick.kinds
        if type(data) is str:
            if kinds & tokens.Kind.STR:
                return data
        elif type(data) is int:
            if kinds & tokens.Kind.NUMERIC:
                return data if kinds & tokens.Kind.INT else decoder.integer_as(data, kinds)
        elif type(data) is float:
            if kinds & tokens.Kind.FLOAT:
                return data
        elif kinds & (tokens.Kind.NONE if data is None else tokens.Kind.BOOL if type(data) is bool else 0):
            return data
        return self.hand_over(decoder, data)


class SpanFirstCodec(OursFirstCodec):
    """The same for text, of which `quick` is trusted with only the usual spelling."""

    def read(self, decoder: decoding.Decoder) -> Any:
        if not decoder.try_read_span():
            return self.hand_over(decoder, self.source.read(decoder))
        value = self.quick.read_span(decoder)
        return self.hand_over(decoder, decoder.span_text()) if value is None else value


class SwitchCodec(codec.Codec):
    """Reads with one codec for each token that a value may start with."""

    def __init__(self, by_token: dict[Any, codec.Codec], otherwise: codec.Codec) -> None:
        super().__init__(otherwise.label)
        self.by_token = tuple([by_token.get(token, otherwise) for token in range(tokens.Token.END_DOCUMENT + 1)])
        self.contract, self.otherwise, self.tokens = otherwise.contract, otherwise, tuple(by_token)

    def read(self, decoder: decoding.Decoder) -> Any:
        chosen: codec.Codec = self.by_token[decoder.next_token()]
        if chosen is self.otherwise:
            # Some text does not show a value's kind.
            for token in self.tokens:
                if token <= tokens.Token.START_VECTOR and decoder.may_read_as(token):
                    chosen = self.by_token[token]
        return chosen.read(decoder)


class PickingCodec(codec.Codec):
    """Writes as `pick` says, which gives a codec and what that is to write."""

    def __init__(self, label: str, pick: Callable[[Any], tuple[codec.Codec, Any]]) -> None:
        super().__init__(label)
        self.pick = pick

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        encoder.check_stack()
        picked = self.pick(value)
        other: codec.Codec = picked[0]
        return other.write(encoder, picked[1])
