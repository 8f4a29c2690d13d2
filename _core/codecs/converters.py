"""Running the program's converters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from shapeshift._core import messages
from shapeshift._core.call import call_state
from shapeshift._core.codecs.adapters import InterpretedCodec
from shapeshift._core.errors import SerializationError, ShapeShiftError


class Turn(Protocol):
    """What a converter is given in place of a coder, to hold it to one well-formed value."""

    def _finish(self) -> bool: ...


class Converter(Protocol):
    def read(self, decoder: Any, context: Any) -> Any: ...
    def write(self, encoder: Any, value: Any, context: Any) -> None: ...


class Acceptance:
    """Whether a converter is given a value. `cls` is None to take any, and `exactly` refuses its subclasses."""

    def __init__(self, label: str, cls: type | None, exactly: bool) -> None:
        self.label = label
        self.cls = cls
        self.exactly = exactly

    def __call__(self, value: Any) -> bool:
        if self.cls is None or type(value) is self.cls:
            return True
        if self.cls is float:
            return isinstance(value, float) or type(value) is int
        if self.exactly and isinstance(value, self.cls):
            raise SerializationError(
                f"expected {self.label}, found {type(value).__name__}, which would read back as {self.label}; "
                "set subclasses=True on its converter if that takes care of them"
            )
        return isinstance(value, self.cls)


class ConverterCodec(InterpretedCodec):
    """Runs a `Converter`, and checks that it reads or writes exactly one value. A format's own takes no turns."""

    def __init__(self, converter: Converter, accepts: Acceptance, make_context: Callable[[], object]) -> None:
        super().__init__(accepts.label)
        self.converter = converter
        self.name = type(converter).__name__
        self.accepts = accepts
        self.make_context = make_context
        self.reading_turn: Callable[[Any], Turn] | None = None
        self.writing_turn: Callable[[Any], Turn] | None = None

    def _run(self, method: Callable[..., Any], coder: Any, *arguments: Any) -> Any:
        call = call_state.of(coder).root()
        if call.context is None:
            call.context = self.make_context()
        try:
            return method(*arguments, call.lend_context())
        except ShapeShiftError:
            raise
        except Exception as error:
            messages.raise_from_user_code(error, f"{self.name}.{method.__name__}")

    def read_value(self, decoder: Any) -> Any:
        if self.reading_turn is None:
            return self._run(self.converter.read, decoder, decoder)
        reader = self.reading_turn(decoder)
        try:
            value = self._run(self.converter.read, decoder, reader)
        finally:
            whole = reader._finish()
        if not whole:
            raise SerializationError(f"{self.name}.read did not read one whole value")
        return value

    def write_value(self, encoder: Any, value: Any) -> None:
        if not self.accepts(value):
            raise messages.wrong_type(self.label, value)
        if self.writing_turn is None:
            self._run(self.converter.write, encoder, encoder, value)
            return
        writer = self.writing_turn(encoder)
        try:
            self._run(self.converter.write, encoder, writer, value)
        finally:
            whole = writer._finish()
        if not whole:
            raise SerializationError(f"{self.name}.write did not write one whole value")
