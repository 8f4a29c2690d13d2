"""The program's converters, surrogates and factories."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Union

from shapeshift._core import failures
from shapeshift._core.codec import Codec
from shapeshift._core.codecs.adapters import InterpretedCodec, SurrogateCodec
from shapeshift._core.errors import SerializationError, ShapeShiftError
from shapeshift.context import SerializationContext
from shapeshift.contracts import SurrogateContract, UndocumentedContract
from shapeshift.converters import Converter, Surrogate
from shapeshift.mapping.describing import described
from shapeshift.mapping.shapes import NONE, Scope, Shape, UnmappableError
from shapeshift.marks import Member

if TYPE_CHECKING:
    from shapeshift.mapping.mapper import Inspection, Mapper


def own_converter(marks: Iterable[Any]) -> Any:
    """The converter among one type's marks, or None."""
    found = [mark.converter for mark in marks if isinstance(mark, Member) and mark.converter is not None]
    if any(other != found[0] for other in found[1:]):
        raise UnmappableError(
            "one type has two converters; to apply both, put the second on the first's other type, "
            "as in Surrogate(A, Annotated[B, second], ...)"
        )
    return found[0] if found else None


class Converters:
    """Finds the converter for a type. The first that claims it wins."""

    def __init__(self, converters: Iterable[Any], scope: Scope) -> None:
        self._scope = scope
        self._claims: list[tuple[Shape | None, Any]] = []
        self._found: dict[Shape, Any] = {}
        for converter in converters:
            if isinstance(converter, (Converter, Surrogate)):
                if converter.type is None:
                    raise TypeError(f"{type(converter).__name__} has no type; derive it from Converter[YourType]")
                self._claims.append((scope.shape(converter.type), converter))
            elif callable(converter) and not isinstance(converter, type):
                self._claims.append((None, converter))
            else:
                raise TypeError(
                    f"converters takes instances of Converter or Surrogate, and factories; found {converter!r}"
                )

    def forget(self) -> None:
        """Lets go of the types that have been asked about."""
        self._found.clear()

    def find(self, shape: Shape) -> Any:
        """The converter or surrogate for a shape, or None."""
        if (own := own_converter(shape.metadata)) is not None:
            return self._for_member(shape, own)
        found = self._found.get(shape, NotImplemented) if self._claims else None
        if found is NotImplemented:
            claims = (self._ask(shape, claimed, converter) for claimed, converter in self._claims)
            found = self._found[shape] = next((claim for claim in claims if claim is not None), None)
        return found

    def _for_member(self, shape: Shape, converter: Any) -> Any:
        # None goes to the converter only if its own type includes None.
        if shape.origin is Union and NONE in shape.args:
            own = getattr(converter, "type", None)
            if own is None or NONE not in self._scope.shape(own).args:
                return None
        if isinstance(converter, (Converter, Surrogate)):
            return converter
        made = self._ask(shape.without(Member), None, converter) if not isinstance(converter, type) else None
        if made is None:
            raise UnmappableError("its converter must be an instance of Converter or Surrogate, or a factory of one")
        return made

    def _ask(self, shape: Shape, claimed: Shape | None, converter: Any) -> Any:
        if claimed is None:
            made = converter(shape.annotation)
            if made is not None and not isinstance(made, (Converter, Surrogate)):
                raise UnmappableError(
                    f"a factory gave {made!r} for {shape.label}, not a Converter, a Surrogate or None"
                )
            return made
        same = claimed.origin == shape.origin and claimed.args in ((), shape.args)
        return converter if same and all(mark in shape.metadata for mark in claimed.metadata) else None


def _acceptance(shape: Shape, exactly: bool) -> Callable[[Any], bool]:
    cls = shape.origin
    if not isinstance(cls, type) or cls is Any or getattr(cls, "_is_protocol", False) or hasattr(cls, "__total__"):
        return lambda value: True
    if cls is float:
        return lambda value: isinstance(value, float) or type(value) is int
    if exactly and not inspect.isabstract(cls) and not cls.__module__.startswith("pathlib"):

        def accepts(value: Any) -> bool:
            if type(value) is not cls and isinstance(value, cls):
                raise SerializationError(
                    f"expected {shape.label}, found {type(value).__name__}, which would read back as {shape.label}; "
                    "set subclasses=True on its converter if that takes care of them"
                )
            return type(value) is cls

        return accepts
    return lambda value: isinstance(value, cls)


def codec_for(work: Inspection, shape: Shape, converter: Any, trusted: bool = False) -> Codec:
    """The codec that runs a converter or a surrogate. A `trusted` one is a format's own."""
    if isinstance(converter, Surrogate):
        other = work.mapper.scope.shape(converter.surrogate)
        # A surrogate of a type's own kind, such as str to str, is not converted again.
        inner = work.exact(other) if work.mapper.custom.find(other) is converter else work.content(other)
        accepts = _acceptance(shape, not converter.subclasses)
        codec = SurrogateCodec(shape.label, inner, accepts, converter.to_surrogate, converter.from_surrogate, False)
        return work.rigid(described(codec, SurrogateContract(shape.annotation, inner.contract)), "a surrogate")
    contract = converter.contract(lambda declared: work.slot(work.mapper.scope.shape(declared)).contract)
    runner = described(
        ConverterCodec(work.mapper, shape, converter, trusted),
        contract or UndocumentedContract(shape.annotation, converter),
    )
    return runner if converter.rebuilds_cycles else work.rigid(runner, "a converter that does not set rebuilds_cycles")


class ConverterCodec(InterpretedCodec):
    """Runs a `Converter`, and checks that it reads or writes exactly one value."""

    def __init__(self, mapper: Mapper, shape: Shape, converter: Converter[Any], trusted: bool) -> None:
        from shapeshift import token_io

        super().__init__(shape.label)
        self.converter = converter
        self.name = type(converter).__name__
        self.accepts = _acceptance(shape, not (converter.subclasses or trusted))
        self.trusted = trusted
        self.token_io = token_io
        self.surroundings = (mapper.serializer._codec_for, mapper.escapes_keys)

    def _run(self, method: Callable[..., Any], coder: Any, *arguments: Any) -> Any:
        if coder.context is None:
            coder.context = SerializationContext()
        try:
            return method(*arguments, coder.context)
        except ShapeShiftError:
            raise
        except Exception as error:
            failures.raise_from_user_code(error, f"{self.name}.{method.__name__}")

    def read_value(self, decoder: Any) -> Any:
        if self.trusted:
            return self._run(self.converter.read, decoder, decoder)
        reader = self.token_io.TokenReader(decoder, *self.surroundings)
        try:
            value = self._run(self.converter.read, decoder, reader)
        finally:
            whole = reader._finish()
        if not whole:
            raise SerializationError(f"{self.name}.read did not read one whole value")
        return value

    def write_value(self, encoder: Any, value: Any) -> None:
        if not self.accepts(value):
            raise failures.wrong_type(self.label, value)
        if self.trusted:
            self._run(self.converter.write, encoder, encoder, value)
            return
        writer = self.token_io.TokenWriter(encoder, *self.surroundings)
        try:
            self._run(self.converter.write, encoder, writer, value)
        finally:
            whole = writer._finish()
        if not whole:
            raise SerializationError(f"{self.name}.write did not write one whole value")
