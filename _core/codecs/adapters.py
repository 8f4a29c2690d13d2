"""Codecs that hand their work to something else: Python code, another type, or a codec not yet made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, messages, user_code
from shapeshift._core.call import call_state
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding


class InterpretedCodec(codec.Codec):
    """The base of a codec that is written in plain Python, in either mode."""

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.check_stack()
        return self.read_value(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        encoder.check_stack()
        self.write_value(encoder, value)
        return 0

    def read_value(self, decoder: Any) -> Any:
        """Consumes one value."""
        raise NotImplementedError

    def write_value(self, encoder: Any, value: Any) -> None:
        """Writes one value."""
        raise NotImplementedError


class WrapperCodec(codec.Codec):
    """The base of a codec that does what another does, but for what it overrides.

    Containers write that one's scalars without it, so one that must see them sets `scalars` to 0.
    """

    def __init__(self, inner: codec.Codec) -> None:
        super().__init__(inner.label, 0, inner.scalars, parts=(inner,))
        self.inner, self.contract = inner, inner.contract

    def read(self, decoder: decoding.Decoder) -> Any:
        return self.inner.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        return self.inner.write(encoder, value)


class PausingCodec(WrapperCodec):
    """A value that is read with no Python code, within one that is not. The collector waits while it is read."""

    def read(self, decoder: decoding.Decoder) -> Any:
        return self.inner.read_paused(decoder)


class ExplainingCodec(WrapperCodec):
    """The root of a value. `explain` is given that value, and the error that writing it has raised."""

    def __init__(self, inner: codec.Codec, explain: Callable[[Any, errors.SerializationError], None]) -> None:
        super().__init__(inner)
        self.explain = explain

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        owed = call_state.of(encoder).count_owed()
        try:
            return self.inner.write(encoder, value)
        except errors.SerializationError as error:
            # Explaining may write the value again, so its callbacks are finished first.
            if call_state.of(encoder).count_owed() > owed:
                call_state.of(encoder).pay(owed, False)
            self.explain(value, error)
            raise


class SurrogateCodec(codec.Codec):
    """A type that travels as another. The functions of a `built_in` one raise ValueError for data that is not valid.

    `accepts` is the one class that it writes, or a test of a value, or None to write any.
    """

    def __init__(
        self,
        label: str,
        inner: codec.Codec,
        accepts: Callable[[Any], bool] | type | None,
        to_surrogate: Callable[[Any], Any],
        from_surrogate: Callable[[Any], Any],
        built_in: bool,
    ) -> None:
        super().__init__(label)
        self.inner = inner
        self.accepts = accepts
        self.origin = f"the surrogate of {label}"
        self.to_surrogate = to_surrogate
        self.from_surrogate = from_surrogate
        self.built_in = built_in

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.check_stack()
        surrogate = self.inner.read(decoder)
        if not self.built_in:
            return user_code.call_on(self.from_surrogate, self.origin, surrogate)
        try:
            return self.from_surrogate(surrogate)
        except errors.SerializationError:
            raise
        except (ValueError, ArithmeticError):
            pass
        # Raised out here, so that it does not hold the library's own error, which repeats the value.
        found = messages.describe_token(surrogate)
        raise errors.SerializationError(f"expected {self.label}, found {found} that is not one")

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        encoder.check_stack()
        accepts = self.accepts
        if type(value) is not accepts and accepts is not None and (isinstance(accepts, type) or not accepts(value)):
            raise messages.wrong_type(self.label, value)
        if self.built_in:
            return self.inner.write(encoder, self.to_surrogate(value))
        return self.inner.write(encoder, user_code.call_on(self.to_surrogate, self.origin, value))


class DeferredCodec(codec.Codec):
    """Stands for a type within its own definition. `target` is set once that definition is mapped."""

    def __init__(self, label: str) -> None:
        super().__init__(label)
        self.target = codec.Codec(label)

    def children(self) -> tuple[codec.Codec, ...]:
        return (self.target,)

    def read(self, decoder: decoding.Decoder) -> Any:
        decoder.check_stack()
        return self.target.read(decoder)

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        encoder.check_stack()
        return self.target.write(encoder, value)


class RefusedCodec(InterpretedCodec):
    """A type that has no values that can be read or written, and the reason."""

    def __init__(self, label: str, reason: str) -> None:
        super().__init__(label)
        self.reason = reason

    def read_value(self, decoder: Any) -> Any:
        raise errors.SerializationError(self.reason)

    def write_value(self, encoder: Any, value: Any) -> None:
        raise errors.SerializationError(self.reason)
