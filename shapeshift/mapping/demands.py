"""What the marks of one type ask for."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Callable
from typing import Any

from shapeshift._records import record
from shapeshift.mapping.shapes import UnmappableError
from shapeshift.marks import CONSTRAINT_KEYWORDS, Constraint


class Share(enum.IntEnum):
    """How much of a value's mapping is another library's."""

    NONE = 0
    CHECKS = 1
    # A validator expects the input as it arrived.
    INPUT = 2
    ALL = 3


@record
class Check:
    """A function of a value that raises to refuse it, and gives the value to go on with."""

    function: Callable[[Any], Any]
    holds_for_writing: bool
    holds_for_reading: bool = True


@record
class Demands:
    """All that one type's marks ask for. The steps apply in order."""

    steps: list[Constraint | Check] = dataclasses.field(default_factory=list)
    # Keywords for its JSON Schema.
    notes: dict[str, Any] = dataclasses.field(default_factory=dict)
    traits: dict[str, Any] = dataclasses.field(default_factory=dict)
    strict: bool = False
    share: Share = Share.NONE
    # Some of the program's own functions run on reading.
    has_functions: bool = False
    discriminator: str | None = None

    @property
    def constraints(self) -> list[Constraint]:
        """The steps that are constraints."""
        return [step for step in self.steps if isinstance(step, Constraint)]

    @property
    def limits_values(self) -> bool:
        """Whether some value of the type could be refused or changed."""
        return bool(self.steps or self.strict or self.share or self.discriminator)

    def constrain(self, **keywords: Any) -> None:
        """Adds a constraint, as part of the last step if it can be."""
        given = {key: value for key, value in keywords.items() if value is not None}
        last = self.steps[-1] if self.steps else None
        try:
            if isinstance(last, Constraint) and all(getattr(last, key) is None for key in given):
                self.steps[-1] = last.replace(**given)
            elif given:
                self.steps.append(Constraint(**given))
        except (TypeError, ValueError) as error:
            raise UnmappableError(str(error)) from None


def keywords_of(mark: Any) -> dict[str, Any]:
    """What another library's mark says in the words of `Constraint`."""
    return {key: getattr(mark, key, None) for key in CONSTRAINT_KEYWORDS}


def descriptions_of(mark: Any) -> dict[str, Any]:
    """What it says for a schema."""
    return {key: value for key in ("title", "description", "examples") if (value := getattr(mark, key)) is not None}
