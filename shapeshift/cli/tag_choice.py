"""Which member of some records, if any, says what else each has."""

from __future__ import annotations

import collections
import re
from typing import Any

from shapeshift._core.value import Value

SAMPLE, MOST_CASES = 100, 64
_LONGEST_TAG = 60
_USUAL_NAME = re.compile(r"(?i)[$@_]*(.*(type|kind)|event|op|action|tag|typename|class)").fullmatch


def is_tag(value: Value) -> bool:
    """Whether a value could be one."""
    return value.kind == "string" and len(value.data) <= _LONGEST_TAG


def has_usual_name(key: str) -> bool:
    """Such a member needs less evidence."""
    return len(key) <= _LONGEST_TAG and _USUAL_NAME(key) is not None


def candidates(entries: dict[Any, Value]) -> list[str]:
    """The members of one record that could be."""
    return [key for key, value in entries.items() if type(key) is str and is_tag(value)]


def _outline(entries: dict[Any, Value], depth: int = 1) -> frozenset[Any]:
    return frozenset(
        (key, _outline(value.data, 0) if depth and value.kind == "map" else value.kind)
        for key, value in entries.items()
        if value.kind != "null"
    )


def chosen(sample: list[dict[Any, Value]]) -> str | None:
    """The one whose values best foretell the records' outlines. A usual name counts even if it has not varied yet."""
    shared = set.intersection(*(set(candidates(entries)) for entries in sample))
    keys = [key for key in sample[0] if key in shared][:MOST_CASES]
    outlines = [_outline(entries) for entries in sample] if keys else []
    best, best_score = None, 0.0
    for key in keys:
        groups = collections.defaultdict(list)
        for entries, outline in zip(sample, outlines, strict=True):
            groups[entries[key].data].append(outline)
        # Each value would foretell its first record even if it were an id, so that one does not count.
        foretold = sum(_most_alike(group) - 1 for group in groups.values())
        gain = foretold - (_most_alike(outlines) - 1)
        score = max(gain, 0) + len(sample) / 4 if has_usual_name(key) else gain
        if score > best_score:
            best, best_score = key, score
    return best


def _most_alike(outlines: list[frozenset[Any]]) -> int:
    return max(collections.Counter(outlines).values())
