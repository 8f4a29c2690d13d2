"""The vocabulary that formats and converters share. The build turns these classes into C enums."""

from enum import IntEnum


class Token(IntEnum):
    """What a decoder will read next."""

    START_MAP = 0
    END_MAP = 1
    START_VECTOR = 2
    END_VECTOR = 3
    PROPERTY_NAME = 4
    NULL = 5
    BOOLEAN = 6
    NUMBER = 7
    STRING = 8
    BINARY = 9
    END_DOCUMENT = 10


class Kind:
    """Bits that describe plain data, so that a format can read a whole value in one call.

    The low byte holds the kinds that a value may have. Shifting it away gives the kinds of the value's
    elements, so `list[float | None]` is `VECTOR | (FLOAT | NONE) << LEVEL`. `ANY` survives every shift.
    """

    NONE = 1
    BOOL = 2
    INT = 4
    FLOAT = 8
    STR = 16
    VECTOR = 32
    MAP = 64
    NATIVE = 128  # Binary, a format's own values, and keys that are not strings.
    NUMERIC = 12
    SCALAR = 31
    ANY = -1
    LEVEL = 8


class Found:
    """What `next_member` gives where it has no member's index."""

    END = -2
    # A name that the table lacks, which is now the span.
    UNKNOWN = -3
    # A key that is still to be read in the usual way.
    OTHER = -4


class Reserved:
    """The keys that carry metadata start with a dollar sign."""

    MARK = 0x24


class Form:
    """The values whose usual text is read and written with no str in between."""

    DATETIME = 0
    DATE = 1
    TIME = 2
    DURATION = 3
    UUID = 4


class Cell:
    """The values that go between a format and a column with no object made."""

    OBJECT = 0
    # One byte, an int64, a double, and UTF-8.
    FLAG = 1
    INT64 = 2
    DOUBLE = 3
    UTF8 = 4
    # Microseconds since 1970, in UTC and in no zone, as an int64. Days since then, as an int32.
    INSTANT = 5
    LOCAL_TIME = 6
    DAY = 7


class Batch:
    """How many finished values wait before they move into their container, which bounds the extra memory."""

    SIZE = 1024
    # A value of fewer bytes is not worth pausing the collector for.
    SMALL = 512


class Written:
    """How far an object that has an id has been written."""

    OPEN = 0
    WHOLE = 1
    # Whole, and something in it will read back as another type.
    CONVERTED = 2
    # A bit beside those: it is defined in a later part, or leads to an object that is.
    PARTIAL = 4


class Parts:
    """A graph with more levels of instances, or of collections, than `NESTED` is written in parts of `EACH` levels."""

    NESTED = 100
    EACH = 24
