"""Everything that a format imports. docs/authoring.md is the guide."""

from __future__ import annotations

from shapeshift._compiled import get_include
from shapeshift._core.errors import DecoderError, LimitError, SerializationError, ShapeShiftError, note_step
from shapeshift._core.messages import name_kinds, quote, wrong_type
from shapeshift._core.primitives.members import MemberTable, NameTable
from shapeshift._core.primitives.pool import Pool
from shapeshift._core.settings import NO_LIMITS
from shapeshift._core.tokens import Batch, Cell, Found, Kind, Reserved as Reserved, Token
from shapeshift._core.value import Extension, Number, fits_width
from shapeshift._core.wire.codec import Codec
from shapeshift._core.wire.decoder import Decoder, FusedDecoder
from shapeshift._core.wire.encoder import Encoder
from shapeshift._core.wire.hashing import as_key
from shapeshift._core.wire.text_formats import (
    as_base64,
    as_utf8,
    integer_digits,
    number_from_digits,
    read_base64,
    text_error,
    within_limit,
)
from shapeshift._lazy import lazy_exports
from shapeshift._option_values import References
from shapeshift.files.dump_load import WholeFiles
from shapeshift.serializer import Serializer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift._core.codecs.adapters import InterpretedCodec
    from shapeshift._core.codecs.values.scalars import plain_instance
    from shapeshift._core.decimals import parse_decimal
    from shapeshift._core.fragments import seek
    from shapeshift._core.wire.iso import (
        datetime_at,
        format_datetime,
        microseconds_of,
        parse_datetime,
        timedelta_of,
        utc_microseconds,
    )
    from shapeshift._core.wire.nodes import Node
    from shapeshift._core.wire.scanner import Scanner
    from shapeshift._core.wire.tree_decoder import TreeDecoder
    from shapeshift._core.wire.tree_encoder import TreeEncoder
    from shapeshift._options import SharedOptions as SharedOptions
    from shapeshift.contracts import PrimitiveContract, UndocumentedContract
    from shapeshift.converters import Converter
    from shapeshift.files.chunks import chunk_writer
else:
    __getattr__ = lazy_exports(
        globals(),
        {
            "_core.codecs.adapters": "InterpretedCodec",
            "_core.codecs.values.scalars": "plain_instance",
            "_core.decimals": "parse_decimal",
            "_core.wire.iso": "datetime_at format_datetime microseconds_of parse_datetime timedelta_of "
            "utc_microseconds",
            "_core.wire.scanner": "Scanner",
            "_core.fragments": "seek",
            "_core.wire.nodes": "Node",
            "_core.wire.tree_decoder": "TreeDecoder",
            "_core.wire.tree_encoder": "TreeEncoder",
            "contracts": "PrimitiveContract UndocumentedContract",
            "converters": "Converter",
            "files.chunks": "chunk_writer",
        },
    )

is_ascii = str.isascii
"""`str.isascii`. Compiled code sees a C macro under this name."""

__all__ = [
    "NO_LIMITS",
    "Batch",
    "Cell",
    "Codec",
    "Converter",
    "Decoder",
    "DecoderError",
    "Encoder",
    "Extension",
    "Found",
    "FusedDecoder",
    "InterpretedCodec",
    "Kind",
    "LimitError",
    "MemberTable",
    "NameTable",
    "Node",
    "Number",
    "Pool",
    "PrimitiveContract",
    "References",
    "Scanner",
    "SerializationError",
    "Serializer",
    "ShapeShiftError",
    "Token",
    "TreeDecoder",
    "TreeEncoder",
    "UndocumentedContract",
    "WholeFiles",
    "as_base64",
    "as_key",
    "as_utf8",
    "chunk_writer",
    "datetime_at",
    "fits_width",
    "format_datetime",
    "get_include",
    "integer_digits",
    "is_ascii",
    "microseconds_of",
    "name_kinds",
    "note_step",
    "number_from_digits",
    "parse_datetime",
    "parse_decimal",
    "plain_instance",
    "quote",
    "read_base64",
    "seek",
    "text_error",
    "timedelta_of",
    "utc_microseconds",
    "within_limit",
    "wrong_type",
]
