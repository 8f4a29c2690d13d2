"""The initial bytes of RFC 8949, tag numbers, and the layout of a frame. The build turns these into C constants."""

# The major type is the high three bits of an initial byte.
MAJOR = 0xE0
UNSIGNED = 0x00
NEGATIVE = 0x20
BYTES = 0x40
TEXT = 0x60
ARRAY = 0x80
MAP = 0xA0
TAG = 0xC0
SIMPLE = 0xE0

# The low five bits are a small argument, or say how many bytes of argument follow.
INFO = 0x1F
FOLLOWS_1 = 24
FOLLOWS_2 = 25
FOLLOWS_4 = 26
FOLLOWS_8 = 27
INDEFINITE = 31

FALSE = 0xF4
TRUE = 0xF5
NULL_VALUE = 0xF6
SIMPLE8 = 0xF8
FLOAT16 = 0xF9
FLOAT32 = 0xFA
FLOAT64 = 0xFB
BREAK = 0xFF

# What a peek gives at the end of the input, and where no value is due. Masked, both look like SIMPLE.
END = -1
NOT_DUE = -2

# A frame's `state` is the number of names left in a map, or one of these.
IN_ARRAY = -1
IN_OPEN_MAP = -2
# A typed array's is its tag, negated.
IN_TYPED_ARRAY = -64
# The count of an indefinite length. Counting down from it never reaches 0.
UNCOUNTED = -2


class Tags:
    """The tags that have a meaning here."""

    NONE = -1
    DATETIME_TEXT = 0
    EPOCH_SECONDS = 1
    BIG_UNSIGNED = 2
    BIG_NEGATIVE = 3
    DECIMAL = 4
    UUID = 37
    SET = 258
    SELF_DESCRIBED = 55799
    # Stands for every tag from here up.
    LARGE = 65536
    # These are read where their type is declared, and are never written.
    RATIONAL = 30
    IPV4 = 52
    IPV6 = 54
    EPOCH_DAYS = 100
    NETWORK_ADDRESS = 260
    NETWORK_PREFIX = 261
    DATE_TEXT = 1004
