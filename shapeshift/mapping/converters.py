"""The program's converters, surrogates and factories."""

import inspect
from functools import partial
from typing import Any

from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.converters import Acceptance, ConverterCodec
from shapeshift._core.wire.codec import Codec
from shapeshift.context import SerializationContext
from shapeshift.contracts import PrimitiveContract, SurrogateContract, UndocumentedContract
from shapeshift.converters import Surrogate
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import Shape, UnmappableError, is_class


def _context_of(serializer: Any) -> SerializationContext:
    """For a call that was given none, and has needed none until now."""
    context = SerializationContext()
    context._serializer = serializer
    return context


def _acceptance(shape: Shape, exactly: bool) -> Acceptance:
    cls = shape.origin
    if not is_class(cls) or cls is Any or getattr(cls, "_is_protocol", False) or hasattr(cls, "__total__"):
        return Acceptance(shape.label, None, False)
    return Acceptance(
        shape.label, cls, exactly and not inspect.isabstract(cls) and not cls.__module__.startswith("pathlib")
    )


def codec_for(work: Inspection, shape: Shape, converter: Any, trusted: bool = False) -> Codec:
    """The codec that runs a converter or a surrogate. A `trusted` one is a format's own."""
    if isinstance(converter, Surrogate):
        other = work.mapper.scope.shape(converter.surrogate)
        # A surrogate of a type's own kind, such as str to str, is not converted again.
        inner = work.exact(other) if work.mapper.converters.find(other) is converter else work.content(other)
        accepts = _acceptance(shape, not converter.subclasses)
        codec = SurrogateCodec(shape.label, inner, accepts, converter.to_surrogate, converter.from_surrogate, False)
        return work.rigid(described(codec, SurrogateContract(shape.annotation, inner.contract)), "a surrogate")
    contract = converter.contract(lambda declared: work.slot(work.mapper.scope.shape(declared)).contract)
    if work.view and not trusted and not isinstance(contract, PrimitiveContract):
        raise UnmappableError(f"a converter writes {shape.label}, so a view cannot leave anything out of it")
    accepts = _acceptance(shape, not (converter.subclasses or trusted))
    runner = ConverterCodec(converter, accepts, partial(_context_of, work.serializer))
    described(runner, contract or UndocumentedContract(shape.annotation, converter))
    if not trusted:
        from shapeshift._core.codecs.token_io import TokenReader, TokenWriter

        runner.reading_turn = partial(TokenReader, work.serializer._codec_for, work.mapper.escapes_keys)
        runner.writing_turn = partial(TokenWriter, work.serializer._codec_for, work.mapper.escapes_keys)
    if converter.rebuilds_cycles:
        return work.whole(runner)
    return work.rigid(runner, "a converter that does not set rebuilds_cycles")
