"""The value of a member that is absent, as distinct from null."""

import enum
from typing import Final, Literal


class Unset(enum.Enum):
    """The type of `UNSET`: `name: str | None | Unset = UNSET`. As an enum, it lets a type checker narrow on `is`."""

    UNSET = "UNSET"

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "UNSET"

    __str__ = __repr__


UNSET: Final = Unset.UNSET
"""The value of a member that the document lacks. It is never written."""
