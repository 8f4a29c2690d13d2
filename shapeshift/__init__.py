"""Fast, strict serialization of ordinary Python classes. Each format is a subpackage, such as `shapeshift.json`."""

from __future__ import annotations

from shapeshift import _compiled as _compiled  # Must come first: it chooses how all the others are loaded.
from shapeshift._compiled import COMPILED
from shapeshift._core.errors import DecoderError, LimitError, SerializationError, ShapeShiftError
from shapeshift._core.settings import Limits
from shapeshift._core.tokens import Token
from shapeshift._core.value import Extension, Number, Value
from shapeshift._lazy import lazy_exports
from shapeshift._option_values import References, TypeMode
from shapeshift.serializer import Serializer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift._core.codecs.token_io import TokenReader, TokenWriter
    from shapeshift._core.path import Path
    from shapeshift._shortcuts import from_plain, read_batches, read_file, read_table, to_plain, types_in, write_file
    from shapeshift.context import SerializationContext
    from shapeshift.converters import Converter, Surrogate
    from shapeshift.marks import (
        AsString,
        Char,
        CollectUnknown,
        Constraint,
        Epoch,
        Exclude,
        ExtensionData,
        Float32,
        Int8,
        Int16,
        Int32,
        Int64,
        Member,
        Nested,
        Only,
        Tagged,
        UInt8,
        UInt16,
        UInt32,
        UInt64,
        Zoned,
        class_options,
        computed,
        polymorphic,
        positional,
        type_name,
    )
    from shapeshift.rebuilders import Rebuilder
    from shapeshift.settings import read_settings
    from shapeshift.streams.asynchronous import take_read_ahead
    from shapeshift.unset import UNSET, Unset
else:
    __getattr__ = lazy_exports(
        globals(),
        {
            "_core.path": "Path",
            "context": "SerializationContext",
            "converters": "Converter Surrogate",
            "marks": "Char CollectUnknown Constraint ExtensionData Float32 Int8 Int16 Int32 Int64 Member Nested Tagged "
            "UInt8 UInt16 UInt32 UInt64 class_options polymorphic positional type_name AsString Epoch Zoned computed "
            "Exclude Only",
            "unset": "UNSET Unset",
            "_shortcuts": "from_plain read_batches read_file read_table to_plain types_in write_file",
            "settings": "read_settings",
            "rebuilders": "Rebuilder",
            "streams.asynchronous": "take_read_ahead",
            "_core.codecs.token_io": "TokenReader TokenWriter",
        },
    )

__all__ = [
    "COMPILED",
    "UNSET",
    "AsString",
    "Char",
    "CollectUnknown",
    "Constraint",
    "Converter",
    "DecoderError",
    "Epoch",
    "Exclude",
    "Extension",
    "ExtensionData",
    "Float32",
    "Int8",
    "Int16",
    "Int32",
    "Int64",
    "LimitError",
    "Limits",
    "Member",
    "Nested",
    "Number",
    "Only",
    "Path",
    "Rebuilder",
    "References",
    "SerializationContext",
    "SerializationError",
    "Serializer",
    "ShapeShiftError",
    "Surrogate",
    "Tagged",
    "Token",
    "TokenReader",
    "TokenWriter",
    "TypeMode",
    "UInt8",
    "UInt16",
    "UInt32",
    "UInt64",
    "Unset",
    "Value",
    "Zoned",
    "class_options",
    "computed",
    "from_plain",
    "polymorphic",
    "positional",
    "read_batches",
    "read_file",
    "read_settings",
    "read_table",
    "take_read_ahead",
    "to_plain",
    "type_name",
    "types_in",
    "write_file",
]
