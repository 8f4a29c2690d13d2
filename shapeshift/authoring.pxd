# The C-level view of authoring.py. A compiled format cimports this, and nothing else of ours.

from shapeshift._core.wire.codec cimport Codec
from shapeshift._core.wire.decoder cimport Decoder, FusedDecoder
from shapeshift._core.wire.encoder cimport Encoder
from shapeshift._core.primitives.columns cimport ArrayBuffer, CellTable, ColumnBuffer
from shapeshift._core.primitives.members cimport MemberTable, NameTable
from shapeshift._core.wire.scanner cimport Scanner
from shapeshift._core.primitives.buffers cimport is_ascii
from shapeshift._core.tokens cimport Batch, Cell, Found, Kind, Reserved, Token
from shapeshift._core.wire.nodes cimport Node
from shapeshift._core.wire.tree_decoder cimport TreeDecoder
from shapeshift._core.wire.tree_encoder cimport TreeEncoder
