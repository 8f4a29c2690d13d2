"""The faults of all the sources, each with where it came from and with no value in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from shapeshift._core.errors import SerializationError, as_step, join

Steps = tuple[Any, ...]
_CHOICE = re.compile(r"found (?:string \".*\"|number [^\s;\]]+|boolean \w+)|(?<=the type )\".*\"|(?<=no flag )\".*\"")
# The messages of these kinds of fault are ours, and have a value only where `_CHOICE` finds it.
_OUR_CODES = ("choice", "missing", "unknown", "duplicate", "limit")
_OUR_START = re.compile(r"(.*? raised \w+: )?(.*)", re.DOTALL).match
_SHORTEST_PART = 4


class Origin(NamedTuple):
    """Where a value is from. `find_line` is asked only for an error."""

    file: str | None = None
    find_line: Callable[[], tuple[int | None, int | None]] | None = None
    variable: str | None = None
    name: str | None = None

    def put_on(self, error: SerializationError) -> SerializationError:
        """Gives the same error."""
        error.file, error.offset, error.record = self.file, None, None
        error.line, error.column = (None, None) if self.find_line is None else self.find_line()
        source = f"the variable {self.variable}" if self.variable else self.name
        error.reason += f" (from {source})" if source else ""
        return error


class Giver(Protocol):
    """What has given the value at a path."""

    origin: Origin

    def texts(self) -> Iterator[str]:
        """The scalars within it."""


class Report:
    """`givers` has the layers that were used for each path of the merged data, and `variables` what would set it."""

    def __init__(self) -> None:
        self.faults: list[SerializationError] = []
        self.givers: dict[Steps, list[Any]] = {}
        self.variables: dict[Steps, str] = {}
        # The paths that have no value because of a fault that is here already.
        self.spoiled: set[Steps] = set()

    def add(self, reason: str, steps: Steps, origin: Origin, code: str) -> None:
        """Notes one."""
        self.faults.append(origin.put_on(SerializationError(reason, map(as_step, steps), code)))

    def add_found_in_merged(self, found: SerializationError) -> None:
        """Notes those that applying the type has given."""
        for error in found.split():
            steps = tuple(error.steps_outward[::-1])
            missing = (*steps, error.member) if error.code == "missing" and error.member else None
            outward = [steps[:count] for count in range(len(steps), -1, -1)]
            if self.spoiled.intersection([*outward, missing]):
                continue
            givers = next((self.givers[way] for way in outward if self.givers.get(way)), [])
            fault = type(error)(_without_values(error, givers), steps, error.code)
            fault.member = error.member
            if missing in self.variables:
                fault.reason += f"; the variable {self.variables[missing]} would set it"
            # Several sources have made a map, and none is more to blame for what it lacks.
            is_sole = len(givers) == 1 and (
                missing is None or (givers[0].origin.file and not givers[0].origin.variable)
            )
            self.faults.append(givers[0].origin.put_on(fault) if is_sole else _with_sources(fault, givers, missing))

    def raise_any(self) -> None:
        """One error, which passes for the first."""
        if not self.faults:
            return
        error = join(self.faults, True)
        error.is_mixed = True
        raise error


def _with_sources(fault: SerializationError, givers: list[Any], missing: Steps | None) -> SerializationError:
    names = dict.fromkeys(giver.origin.variable or giver.origin.file or giver.origin.name for giver in givers)
    fault.reason += f" (from {', '.join(map(str, names))})" if names and missing is None else ""
    return fault


def _without_values(error: SerializationError, givers: list[Giver]) -> str:
    """The words of a validator or of another library may have any of the values that it was given."""
    reason = _CHOICE.sub(lambda found: "found another value" if found[0][0] == "f" else "that is named", error.reason)
    if error.code in _OUR_CODES:
        return reason
    if error.code != "raised" and error.__cause__ is None and error.code in ("constraint", "type"):
        return reason
    texts = {form.lower() for giver in givers for text in giver.texts() for form in (text, repr(text)[1:-1])}
    head, said = _OUR_START(reason).groups("")  # type: ignore[union-attr]
    # They may also have a part of one, such as the password in an address.
    hidden = {
        at
        for start in range(len(said) - _SHORTEST_PART + 1)
        if any(said[start : start + _SHORTEST_PART].lower() in text for text in texts)
        for at in range(start, start + _SHORTEST_PART)
    }
    said = re.sub("\0+", "...", "".join("\0" if at in hidden else character for at, character in enumerate(said)))
    for text in (text.strip() for text in texts if 0 < len(text.strip()) < _SHORTEST_PART):
        said = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", "...", said, flags=re.IGNORECASE)
    return head + said
