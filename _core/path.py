"""The address of one value in a document."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

_STEP = re.compile(
    r'\.(?P<name>[^.\[\]\s"*]+)|\[(?P<index>-?[0-9]{1,20})\]|\[(?P<quoted>"(?:[^"\\]|\\.)*")\]|(?P<every>\.\*|\[\*\])'
)
# The step that `[*]` and `.*` stand for.
EVERY: Any = Ellipsis


class Path:
    """Member names and vector indexes from the root, such as `$.rows[3].name` or `$["a.b"]`."""

    __slots__ = ("_steps",)

    def __init__(self, source: str | Iterable[str | int] = ()) -> None:
        """Parses a path's text, or takes its steps."""
        self._steps = tuple(_parse(source) if isinstance(source, str) else source)
        for step in self._steps:
            if step is EVERY and isinstance(source, str):
                raise ValueError(f"{source!r} has a wildcard, so it is not the path of one value; use iter_fragments")
            if type(step) not in (str, int):
                raise TypeError(f"a step of a path is a str or an int, not {type(step).__name__}")

    @property
    def steps(self) -> tuple[str | int, ...]:
        """The names and indexes, outermost first."""
        return self._steps

    def __iter__(self) -> Iterator[str | int]:
        return iter(self._steps)

    def __truediv__(self, step: str | int) -> Path:
        return Path((*self._steps, step))

    def __eq__(self, other: object) -> bool:
        return self._steps == other._steps if isinstance(other, Path) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._steps)

    def __str__(self) -> str:
        return "$" + "".join(map(_spell, self._steps))

    def __repr__(self) -> str:
        return f"Path({str(self)!r})"

    def __reduce__(self) -> tuple[type[Path], tuple[tuple[str | int, ...]]]:
        return Path, (self._steps,)


def split_at_wildcard(pattern: Path | str) -> tuple[tuple[str | int, ...], tuple[Any, ...]]:
    """The steps before the first wildcard, and those from there on."""
    steps = tuple(_parse(pattern)) if isinstance(pattern, str) else Path(pattern).steps
    at = steps.index(EVERY) if EVERY in steps else len(steps)
    return steps[:at], steps[at:]


def _spell(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    if step.isidentifier():
        return f".{step}"
    return f"[{json.dumps(step, ensure_ascii=not step.isprintable())}]"


def _parse(text: str) -> Iterator[str | int]:
    if not text.startswith("$"):
        raise ValueError(f"a path starts with $, as in $.rows[3].name; found {text!r}")
    position = 1
    while position < len(text):
        step = _STEP.match(text, position)
        if step is None:
            raise ValueError(f'expected .name, [3] or ["name"] at character {position} of the path {text!r}')
        if step["quoted"]:
            try:
                yield json.loads(step["quoted"])
            except ValueError:
                raise ValueError(f"invalid quoted name at character {position} of the path {text!r}") from None
        elif step["every"]:
            yield EVERY
        else:
            yield step["name"] or int(step["index"])
        position = step.end()
