"""The first bytes of the MessagePack specification, and extension codes. The build turns these into C constants."""

END = -1
LAST_POSITIVE_FIXINT = 0x7F
FIXMAP = 0x80
FIXARRAY = 0x90
FIXSTR = 0xA0
NIL = 0xC0
NEVER_USED = 0xC1
FALSE = 0xC2
TRUE = 0xC3
BIN8 = 0xC4
BIN16 = 0xC5
BIN32 = 0xC6
EXT8 = 0xC7
EXT16 = 0xC8
EXT32 = 0xC9
FLOAT32 = 0xCA
FLOAT64 = 0xCB
UINT8 = 0xCC
UINT16 = 0xCD
UINT32 = 0xCE
UINT64 = 0xCF
INT8 = 0xD0
INT16 = 0xD1
INT32 = 0xD2
INT64 = 0xD3
FIXEXT1 = 0xD4
FIXEXT2 = 0xD5
FIXEXT4 = 0xD6
FIXEXT8 = 0xD7
FIXEXT16 = 0xD8
STR8 = 0xD9
STR16 = 0xDA
STR32 = 0xDB
ARRAY16 = 0xDC
ARRAY32 = 0xDD
MAP16 = 0xDE
MAP32 = 0xDF
NEGATIVE_FIXINT = 0xE0

# A frame's state is the number of names left in a map, or this.
IN_ARRAY = -1
LARGEST_DECIMAL_SCALE = 28
# The unit of a duration.
TICKS_PER_MICROSECOND = 10


class Code:
    """Extension types. Those from 100 are shared with ShapeShift for .NET."""

    NONE = 128
    TIMESTAMP = -1
    DECIMAL = 100
    INT128 = 101
    UINT128 = 102
    BIG_INTEGER = 103
    DURATION = 104
    REFERENCE = 105
    DEFINITION = 106
    LAST_OF_OURS = 109


class Part:
    """What one call to the drop-in's Packer or Unpacker handles."""

    NOTHING = 0
    VALUE = 1
    SKIPPED = 2
    ARRAY_HEADER = 3
    MAP_HEADER = 4
    PAIRS = 5
    EXTENSION = 6
