"""The wording of errors that several modules raise, so that every format and both modes say the same."""

from __future__ import annotations

import sys

from shapeshift._core.errors import DepthError, LimitError, SerializationError, StackError, as_step, spell_path
from shapeshift._core.tokens import Kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_KIND_NAMES = (
    (Kind.BOOL, "bool"),
    (Kind.INT, "int"),
    (Kind.FLOAT, "float"),
    (Kind.STR, "str"),
    (Kind.VECTOR, "list"),
    (Kind.MAP, "dict"),
    (Kind.NONE, "None"),
)
_TOKEN_NAMES: dict[type, str] = {
    type(None): "null",
    bool: "a boolean",
    int: "a number",
    float: "a number",
    str: "a string",
    bytes: "binary data",
    list: "a vector",
    tuple: "a vector",
    dict: "a map",
}
STALE_MARK = "the container that this mark was made in has been closed"
OUTSIDE_INPUT = "the position is outside the input"
READ_THE_FILE = "pass pathlib.Path(name).read_bytes()"
_LONGEST_QUOTE = 40
_MOST_CHOICES = 10
_LONG_CHAIN = (
    "; with references on, a long chain of objects is written in parts, unless it passes through values that need "
    "their contents at once, such as converters and validators"
)


def quote(text: str) -> str:
    """Text as it appears in a message: short, on one line and printable."""
    shown = "".join([c if c.isprintable() else ascii(c)[1:-1] for c in text[:_LONGEST_QUOTE]])
    return f'"{shown}..."' if len(text) > _LONGEST_QUOTE else f'"{shown}"'


def name_kinds(kinds: int) -> str:
    """The Python types that a set of kinds stands for."""
    return " or ".join([name for kind, name in _KIND_NAMES if kinds & kind])


def describe_token(value: object) -> str:
    """The kind of a value that was read, in the words of the wire. The value itself may be a secret."""
    return _TOKEN_NAMES.get(type(value)) or type(value).__name__


def spell_choice(value: object) -> str:
    """A tag, or what stood where an enum or a literal is declared. Only these and keys are repeated in messages."""
    if type(value) is str:
        return f"string {quote(value)}"
    if type(value) is bool:
        return "boolean true" if value else "boolean false"
    if type(value) is float or (type(value) is int and value.bit_length() <= 128):
        return f"number {value!r}"
    return describe_token(value)


def describe_value(value: object) -> str:
    """The class of a value that was to be written. This never runs the value's own code."""
    return "None" if value is None else type(value).__name__


def wrong_type(expected: str, value: object) -> SerializationError:
    """The value to be written is not of the declared type."""
    if is_pandas_null(type(value)):
        return missing_value(expected, value)
    return SerializationError(f"expected {expected}, found {describe_value(value)}", code="type")


def is_pandas_null(cls: type) -> bool:
    """Whether this is the class of NaT or of pd.NA."""
    return cls.__name__ in ("NaTType", "NAType") and cls.__module__.partition(".")[0] == "pandas"


def missing_value(expected: str, value: object) -> SerializationError:
    """The value to be written is NaT or pd.NA."""
    return SerializationError(
        f"expected {expected}, found {'pd.NA' if type(value).__name__ == 'NAType' else 'NaT'}; replace it with None, "
        "or in JSON pass nan_as_null=True and declare a type that takes None",
        code="type",
    )


def too_deep(max_depth: int) -> DepthError:
    """Nesting has passed `max_depth`."""
    return DepthError(f"nesting is deeper than max_depth={max_depth}")


def out_of_stack() -> StackError:
    """Nesting has used up the thread's stack, or in pure mode the recursion limit."""
    return StackError("nesting is deeper than the stack allows, though within max_depth")


def explain_depth(error: Exception, references: bool, can_refer: bool) -> Exception:
    """What a call raises for nesting that was too deep: the cycle if one caused it, and no frame for each level."""
    plain = error if isinstance(error, DepthError) else out_of_stack()
    steps: list[str | int] = []
    depths: dict[int, int] = {}
    for owner, step in reversed(vars(error).pop("owners_outward", ())):
        if depths.setdefault(id(owner), len(steps)) < len(steps):
            cycle = f"this is the {type(owner).__name__} at {spell_path(steps[: depths[id(owner)]][::-1])} again"
            remedy = "pass" if can_refer else "this format cannot keep one; use another, with"
            reason = (
                f"a cycle: {cycle}, so {plain.reason.partition(',')[0]}; {remedy} references=References.ALLOW_CYCLES"
            )
            return LimitError(reason, steps)
        steps.append(step)
    plain.reason = plain.reason.removesuffix(_LONG_CHAIN) + _LONG_CHAIN * references
    return plain.with_traceback(None)


def is_deep_in_python() -> bool:
    """Whether enough of the recursion limit is in use that reading, which takes more frames, might pass it."""
    try:
        sys._getframe(sys.getrecursionlimit() // 4)
    except ValueError:
        return False
    return True


def too_many(limit: int) -> SerializationError:
    """A map or vector has passed its limit."""
    return LimitError(f"the collection has more entries than max_collection_length={limit}")


def string_too_long(limit: int) -> SerializationError:
    """A string has passed its limit."""
    return LimitError(f"the string has more characters than max_string_length={limit}")


def binary_too_long(limit: int) -> SerializationError:
    """Binary data has passed its limit."""
    return LimitError(f"the binary data has more bytes than max_binary_length={limit}")


def too_many_digits() -> SerializationError:
    """An integer is too long for Python to convert to or from decimal text."""
    return LimitError(
        f"the integer has more than {sys.get_int_max_str_digits()} digits, the limit of sys.set_int_max_str_digits"
    )


def float_overflow(name: str = "float") -> SerializationError:
    """A finite number has no nearest value in a floating-point type."""
    return SerializationError(f"the number is too large for {name}")


def duplicate_key(key: object) -> SerializationError:
    """A map has two equal keys."""
    return SerializationError("duplicate key", [as_step(key)], code="duplicate")


def lone_surrogate(text: str) -> SerializationError:
    """Text to be written is not Unicode that UTF-8 can hold."""
    index = next(index for index, character in enumerate(text) if 0xD800 <= ord(character) <= 0xDFFF)
    return SerializationError(f"the string has a lone surrogate, U+{ord(text[index]):04X}, at index {index}")


def unsortable() -> SerializationError:
    """With references on, the order of a set's elements would show in the bytes, and nothing in them settles it."""
    return LimitError(
        "sort_keys cannot order a set whose elements are alike, where one is referred to again or they nest very "
        "deeply; give each a member that tells it apart, or use a list"
    )


def changed_while_written(container: object) -> SerializationError:
    """User code changed a container whose count was already written."""
    return SerializationError(f"the {type(container).__name__} changed size while it was being written")


def list_choices(choices: list[str], found: object) -> str:
    """The valid choices, or of many, the few that are nearest to what was found."""
    if len(choices) <= _MOST_CHOICES:
        return ", ".join(choices)
    from difflib import get_close_matches

    nearest = get_close_matches(str(found)[:100], choices, _MOST_CHOICES // 2, 0)
    return f"{', '.join(nearest)} and {len(choices) - len(nearest)} others"


def raise_from_user_code(error: Exception, origin: str) -> NoReturn:
    """Passes on an exception that came out of user code, as the cause of one that will learn its path."""
    if isinstance(error, (MemoryError, RecursionError)):
        raise error
    raise SerializationError(f"{origin} raised {type(error).__name__}: {error}", code="raised") from error


def find_invalid_utf8(data: bytes) -> tuple[str, int]:
    """What is wrong with bytes that are not UTF-8, and at which index."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        index = error.start
        if data[index] == 0xED and b"\xa0\x80" <= data[index + 1 : index + 3] <= b"\xbf\xbf":
            return "invalid UTF-8: a lone surrogate", index
        return f"invalid UTF-8: byte 0x{data[index]:02X}, {error.reason}", index
    return "the input changed while it was being read", 0


def not_a_buffer(source: object) -> TypeError:
    """What was given to read is not the bytes of a document."""
    remedy = "this is a value already, and reading takes the bytes of a document"
    if hasattr(source, "__fspath__"):
        remedy = f"this is a file's path; {READ_THE_FILE}"
    elif hasattr(source, "read") and hasattr(source, "encoding"):
        remedy = 'this is a file that was opened as text; open it with "rb", and pass file.read()'
    elif hasattr(source, "read"):
        remedy = "this is a file; pass file.read()"
    return TypeError(f"expected bytes or another buffer, not {type(source).__name__}: {remedy}")


def shortfall(needed: int, left: int) -> str:
    """Why a read cannot be met."""
    return "" if needed == 1 else f"{needed} bytes are needed and {left} remain"


def lying_count(count: int, left: int) -> str:
    """Why a container cannot be whole."""
    return f"a container declares {count} entries and {left} bytes remain"
