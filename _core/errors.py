"""The two errors, and how a failure learns its path on the way out."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Self

    from shapeshift._core.path import Path

_LONGEST_PRINTED_PATH = 200


class ShapeShiftError(ValueError):
    """The base of both errors. `reason` is the message without its location."""

    __module__ = "shapeshift"
    # The input ended too soon, so more of it might mend the fault.
    is_cut_short = False
    # A stable word for the kind of fault. docs/errors.md lists them.
    code = "value"

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.offset: int | None = None
        self.line: int | None = None
        self.column: int | None = None
        self.record: int | None = None
        self.file: str | None = None

    @property
    def errors(self) -> list[Self]:
        """Each fault, which is only this one unless the serializer has `errors="all"`."""
        return [self]

    def _placed(self, message: str) -> str:
        """With a file, its name and the line come first, as editors expect."""
        named = {"record": self.record, "line": self.line, "column": self.column, "offset": self.offset}
        places = {name: number for name, number in named.items() if number is not None}
        if self.file is not None:
            position = "".join([f":{places.pop(name)}" for name in ("line", "column") if name in places])
            message = f"{self.file}{position}: {message}"
        spelled = ", ".join([f"{name} {number}" for name, number in places.items()])
        return f"{message} ({spelled})" if places else message

    def __str__(self) -> str:
        return self._placed(self.reason)


class DecoderError(ShapeShiftError):
    """The bytes are invalid. `offset` counts bytes from 0; `line` and `column`, in text formats, count from 1."""

    __module__ = "shapeshift"
    code = "syntax"
    offset: int

    def __init__(self, reason: str, offset: int = 0, line: int | None = None, column: int | None = None) -> None:
        super().__init__(reason)
        self.offset = offset
        self.line = line
        self.column = column


class SerializationError(ShapeShiftError):
    """Valid data does not fit the declared type or a limit. `path` leads to the value."""

    __module__ = "shapeshift"

    # With the code "missing": the name that the map at `path` lacks.
    member: str | None = None
    # All the faults that this one is the first of. Their paths lack the steps that were noted after they were joined.
    joined: Sequence[Self] = ()
    shows_all = False
    # They are from several inputs, so each keeps its own place.
    is_mixed = False

    def __init__(self, reason: str, path: Iterable[str | int] = (), code: str | None = None) -> None:
        super().__init__(reason)
        self.steps_outward = list(path)[::-1]
        self.code = code or self.code

    @property
    def errors(self) -> list[Self]:
        """Each fault, which is only this one unless the serializer has `errors="all"`."""
        return self.split() if self.shows_all else [self]

    def split(self) -> list[Self]:
        """Each of the faults that were joined, with its whole path."""
        parts = [part.copy() for part in self.joined]
        noted = self.steps_outward[len(parts[0].steps_outward) :] if parts else []
        for part in () if self.is_mixed else parts:
            part.steps_outward += noted
            part.file, part.record, part.offset = self.file, self.record, self.offset
            part.line = part.line or self.line
        return parts or [self]

    def copy(self) -> Self:
        """The same fault, with a path of its own."""
        twin = type(self).__new__(type(self), *self.args)
        vars(twin).update(vars(self), steps_outward=self.steps_outward.copy())
        twin.__cause__ = self.__cause__
        return twin

    @property
    def path(self) -> Path:
        """Where the value is, from the root of the document."""
        from shapeshift._core.path import Path

        return Path(reversed(self.steps_outward))

    def __str__(self) -> str:
        return "\n".join([part._placed(f"{spell_path(part.steps_outward)}: {part.reason}") for part in self.errors])


def join(faults: Sequence[SerializationError], shows_all: bool) -> SerializationError:
    """One error for several faults, which passes for the first."""
    error = faults[0].copy()
    error.joined, error.shows_all = tuple(faults), shows_all
    return error


class LimitError(SerializationError):
    """A limit was passed. A union does not try its next case after this."""

    __module__ = "shapeshift"

    code = "limit"


class DepthError(LimitError):
    """Nesting has passed `max_depth`."""


class StackError(DepthError):
    """Nesting has used up the thread's stack, or the recursion limit."""


class SecretError(SerializationError):
    """A secret was about to be written."""

    code = "secret"


class UnmappableValueError(TypeError):
    """A value's class has no mapping, where no declaration had named that class."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.steps_outward: list[str | int] = []

    def __str__(self) -> str:
        return f"{spell_path(self.steps_outward)}: {self.args[0]}"


class WriteOnlyError(TypeError):
    """A view that leaves out a required member was read through. Its arguments name the class and the member."""

    def __str__(self) -> str:
        return f"this view leaves out {self.args[1]}, which {self.args[0]} requires, so it can only be written"


def spell_path(steps_outward: list[str | int]) -> str:
    """A path as a message has it."""
    from shapeshift._core.path import Path

    path = str(Path(reversed(steps_outward)))
    half = _LONGEST_PRINTED_PATH // 2
    return f"{path[:half]} ... {path[-half:]}" if len(path) > _LONGEST_PRINTED_PATH else path


def note_step(step: object, owner: object = None) -> None:
    """Adds the enclosing name or index to the error in flight. `owner` is the container that is being written.

    Call this from `finally`, which costs compiled code nothing until a failure. An `except` clause makes it
    save the thread's exception state on every entry.
    """
    error = sys.exception()
    if isinstance(error, SecretError) and not isinstance(step, (str, int)):
        # The key may be the secret.
        step = type(step).__name__
    if isinstance(error, (SerializationError, UnmappableValueError)):
        error.steps_outward.append(as_step(step))
    if owner is not None and isinstance(error, (DepthError, RecursionError)):
        vars(error).setdefault("owners_outward", []).append((owner, as_step(step)))


def as_step(key: object) -> str | int:
    """The step of a path that stands for a map's key."""
    if isinstance(key, str):
        return str.__str__(key)
    if type(key) is int:
        return key if key.bit_length() <= 64 else hex(key)
    try:
        return str(key)
    except Exception:
        # The error in flight matters more than the key's own.
        return type(key).__name__
