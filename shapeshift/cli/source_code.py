"""A module of dataclasses for what has been seen. A document's text appears only in names that we make, or quoted."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Container, Iterator
from itertools import chain, count

from shapeshift.cli.inference import Seen

# The standard library's imports, and then ours, by the names that they bind.
_IMPORTS = {
    "dt": "import datetime as dt",
    "dataclass": "from dataclasses import dataclass",
    "Decimal": "from decimal import Decimal",
    "Annotated": "from typing import Annotated",
    "Any": "from typing import Any",
    "UUID": "from uuid import UUID",
    "Member": "from shapeshift import Member",
    "Value": "from shapeshift import Value",
}
_ORDER = ("bool", "int", "float", "Decimal", "str", "bytes", "UUID", "date", "time", "datetime", "timedelta")
_OF_DATETIME = ("date", "time", "datetime", "timedelta")
# Linters take the first three for digits, and a dataclass would take `type.mro` for a default.
_UNFIT_ATTRIBUTES = ("l", "O", "I", "mro")


def _scalars(kinds: set[str]) -> list[str]:
    """The fewest types that read each of these kinds as what it is."""
    texts = {kind for kind in kinds if kind == "str" or kind.startswith("text ")}
    names = {kind.removeprefix("wide ") for kind in kinds - texts}
    if texts:
        names.add(min(texts).removeprefix("text ") if len(texts) == 1 else "str")
    if "Decimal" in names:
        names -= {"int", "float"}
    elif "float" in names and "wide int" not in kinds:
        names.discard("int")
    return [f"dt.{name}" if name in _OF_DATETIME else name for name in _ORDER if name in names]


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", plain[:60])


def _singular(name: str) -> str:
    for ending, replacement in (("ies", "y"), ("sses", "ss"), ("uses", "us"), ("ss", "ss"), ("us", "us"), ("s", "")):
        if name.endswith(ending) and len(name) > len(ending) + 1:
            return name.removesuffix(ending) + replacement
    return name


def _free(name: str, taken: Container[str], separator: str = "") -> str:
    names = chain([name], (f"{name}{separator}{number}" for number in count(2)))
    return next(name for name in names if name not in taken and not keyword.iskeyword(name))


def _quoted(text: str) -> str:
    return '"' + "".join('\\"' if character == '"' else repr(character)[1:-1] for character in text) + '"'


def _is_fit_attribute(name: str) -> bool:
    # Python normalizes identifiers, and mangles those that start with two underscores.
    is_name = name.isidentifier() and name.isprintable() and unicodedata.normalize("NFKC", name) == name
    return is_name and not (keyword.iskeyword(name) or name.startswith("_") or name in _UNFIT_ATTRIBUTES)


class _Module:
    def __init__(self) -> None:
        # Each class's name by its members, whatever their order, and its source. A class follows those that it uses.
        self.by_members: dict[frozenset[tuple[str, str]], str] = {}
        self.classes: list[str] = []
        self.taken = {"Root", *_IMPORTS, *dir(builtins)}
        self.used: set[str] = set()

    def annotation(self, seen: Seen, name: str, is_optional: bool = False) -> str:
        """The type of a place. A class that it needs is named after `name`."""
        cases = _scalars(seen.kinds)
        if "Value" in seen.kinds:
            # Nothing else holds an exponent that is too large for a Decimal.
            self.used.add("Value")
            return "Value | None" if is_optional else "Value"
        if "Any" in seen.kinds or not (cases or seen.element or seen.maps):
            self.used.add("Any")
            return "Any"
        self.used.update(case.partition(".")[0] for case in cases)
        if seen.element is not None:
            cases.append(f"list[{self.annotation(seen.element, _singular(name))}]")
        if seen.entry is not None:
            (key,) = seen.key_kinds if len(seen.key_kinds) == 1 else ("Any" if seen.key_kinds else "str",)
            self.used.add(key)
            cases.append(f"dict[{key}, {self.annotation(seen.entry, _singular(name))}]")
        elif seen.maps:
            cases.append(self.class_for(seen, name, seen.depth == 0 and seen.maps == seen.count))
        return " | ".join(cases + ["None"] * (is_optional or "None" in seen.kinds))

    def class_for(self, seen: Seen, name: str, is_root: bool) -> str:
        members = {}
        for key, member in seen.members.items():
            is_optional = member.count < seen.maps or "None" in member.kinds
            declared = self.annotation(member, "".join(map(str.capitalize, _words(key))), is_optional)
            members[key] = f"{declared} = None" if is_optional else declared
        shape = frozenset(members.items())
        if shape not in self.by_members:
            name = "Root" if is_root else _free(name if name[:1].isalpha() else f"Item{name}", self.taken)
            self.taken.add(name)
            self.used.add("dataclass")
            self.by_members[shape] = name
            self.classes.append(f"@dataclass(kw_only=True)\nclass {name}:\n" + "".join(self.fields(members)))
        return self.by_members[shape]

    def fields(self, members: dict[str, str]) -> Iterator[str]:
        # An attribute would hide a type of the same name from the annotations after it.
        types = {"Annotated", "Member", *re.findall(r"(?<![.\w])\w+", " ".join(members.values()))}
        kept = {key for key in members if _is_fit_attribute(key) and key not in types}
        taken = kept | types | set(_UNFIT_ATTRIBUTES)
        for key, declared in members.items():
            attribute = key
            if key not in kept:
                name = "_".join(_words(key)).lower()
                name = name if name[:1].isalpha() else f"field_{name}".rstrip("_")
                attribute = _free(f"{name}_" if name in taken or keyword.iskeyword(name) else name, taken)
                taken.add(attribute)
                self.used |= {"Annotated", "Member"}
                annotation, equals, default = declared.partition(" = ")
                declared = f"Annotated[{annotation}, Member(name={_quoted(key)})]{equals}{default}"
            yield f"    {attribute}: {declared}\n"

    def imports(self) -> str:
        lines = "".join(f"{line}\n" for name, line in _IMPORTS.items() if name in self.used)
        lines = re.sub(r"(from \w+ import )(\w+)\n\1", r"\1\2, ", lines)
        return lines.replace("\nfrom shapeshift", "\n\nfrom shapeshift")


def module(seen: Seen) -> str:
    """The source. Its `Root` is the type of one document."""
    found = _Module()
    root = found.annotation(seen, "Item")
    parts = [*found.classes, *([] if root == "Root" else [f"Root = {root}\n"])]
    return (found.imports() + ("\n\n" if found.classes else "\n") + "\n\n".join(parts)).lstrip("\n")
