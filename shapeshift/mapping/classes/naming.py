"""Naming policies."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from shapeshift.mapping.shapes import UnmappableError


def words(name: str) -> list[str]:
    """Splits on underscores and on changes of case: "HTTPServer_id2" is HTTP, Server and id2."""
    found = []
    for part in name.replace("-", "_").split("_"):
        start = 0
        for at in range(1, len(part)):
            ends_capitals = part[at - 1].isupper() and part[at + 1 : at + 2].islower()
            if part[at].isupper() and (ends_capitals or not part[at - 1].isupper()):
                found.append(part[start:at])
                start = at
        found += [part[start:]] if part else []
    return found


_JOINERS: dict[str, Callable[[list[str]], str]] = {
    "camel": lambda parts: "".join(part.capitalize() if at else part.lower() for at, part in enumerate(parts)),
    "pascal": lambda parts: "".join(map(str.capitalize, parts)),
    "kebab": lambda parts: "-".join(parts).lower(),
    "snake": lambda parts: "_".join(parts).lower(),
    "upper_snake": lambda parts: "_".join(parts).upper(),
    "upper_kebab": lambda parts: "-".join(parts).upper(),
}


def rename(naming: str | Callable[[str], str] | None, attribute: str) -> str:
    """An attribute's name on the wire. Leading underscores stay, so that `_id` and `id` remain apart."""
    if naming is None:
        return attribute
    if isinstance(naming, str):
        bare = attribute.lstrip("_")
        return attribute.removesuffix(bare) + _JOINERS[naming](words(bare))
    name = naming(attribute)
    if type(name) is not str:
        raise UnmappableError(f"the naming function gave {type(name).__name__}, not str")
    return name


def owners_of(members: Iterable[Any]) -> dict[str, str]:
    """The attribute that each name or alias stands for. No two may share one."""
    owners: dict[str, str] = {}
    for member in members:
        for name in (member.name, *member.aliases):
            if owners.setdefault(name, member.attribute) != member.attribute:
                raise UnmappableError(
                    f"{owners[name]} and {member.attribute} would both be named {name!r}; "
                    "give one another name with Member(name=...)"
                )
    return owners
