"""A module of dataclasses for what has been seen. A document's text appears only in names that we make, or quoted."""

import builtins
import keyword
import re
import sys
import unicodedata
from collections.abc import Container, Iterator
from itertools import chain, count
from types import ModuleType
from typing import Any

from shapeshift.cli.inference import settled
from shapeshift.cli.places import Seen, Shape

# The standard library's imports, and then ours, by the names that they bind.
_IMPORTS = {
    "annotations": "from __future__ import annotations\n",
    "dt": "import datetime as dt",
    "dataclass": "from dataclasses import dataclass",
    "Decimal": "from decimal import Decimal",
    "Annotated": "from typing import Annotated",
    "Any": "from typing import Any",
    "Literal": "from typing import Literal",
    "UUID": "from uuid import UUID",
    "Constraint": "from shapeshift import Constraint",
    "Member": "from shapeshift import Member",
    "Tagged": "from shapeshift import Tagged",
    "Value": "from shapeshift import Value",
}
_ORDER = ("bool", "int", "float", "Decimal", "str", "bytes", "UUID", "date", "time", "datetime", "naive", "timedelta")
_OF_DATETIME = ("date", "time", "datetime", "timedelta")
_NAIVE = "Annotated[dt.datetime, Constraint(tz=False)]"
# What a Decimal's column holds with no mark, and with one.
_USUAL_WHOLE, _USUAL_SCALE, _MOST_DIGITS = 29, 9, 38
_FINEST_SCALE = 300
# Linters take the first three for digits, and a dataclass would take `type.mro` for a default.
_UNFIT_ATTRIBUTES = ("l", "O", "I", "mro")


def _scalars(seen: Seen, is_for_table: bool) -> list[str]:
    """The fewest types that read each of a place's scalars as what it is. A table's must also fit a column."""
    kinds = {"Decimal" if kind == "huge int" and is_for_table else kind for kind in seen.kinds}
    for prefix in ("", "text ") if not is_for_table else ():
        kinds -= {f"{prefix}naive"} if f"{prefix}datetime" in kinds else set()
    texts = {kind for kind in kinds if kind == "str" or kind.startswith("text ")}
    names = {kind.removeprefix("wide ").removeprefix("huge ") for kind in kinds - texts}
    if texts:
        names.add(min(texts).removeprefix("text ") if len(texts) == 1 else "str")
    if "Decimal" in names:
        names -= {"int", "float"}
    elif "float" in names and kinds.isdisjoint(("wide int", "huge int")):
        names.discard("int")
    spelled = {name: f"dt.{name}" for name in _OF_DATETIME} | {"naive": _NAIVE, "Decimal": _decimal(seen, is_for_table)}
    return [spelled.get(name, name) for name in _ORDER if name in names]


def _decimal(seen: Seen, is_for_table: bool) -> str:
    """With marks that give its column room, if it needs those."""
    is_usual = seen.whole_digits <= _USUAL_WHOLE and seen.scale <= _USUAL_SCALE and (seen.scale or not is_for_table)
    if is_usual or seen.scale > _FINEST_SCALE:
        return "Decimal"
    marks = f'multiple_of=Decimal("1e-{seen.scale}")' if seen.scale else "multiple_of=1"
    if seen.whole_digits + seen.scale > _MOST_DIGITS:
        marks += f', gt=Decimal("-1e{seen.whole_digits}"), lt=Decimal("1e{seen.whole_digits}")'
    return f"Annotated[Decimal, Constraint({marks})]"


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


def _class_name(text: str) -> str:
    return "".join(map(str.capitalize, _words(text)))


class _Module:
    def __init__(self, root: Seen, is_for_table: bool) -> None:
        self.is_for_table = is_for_table
        self.root = None if root.kinds or root.vectors else root.shape
        # Each class's name by its members, whatever their order, and its source. A class follows those that it uses.
        self.by_members: dict[frozenset[Any], str] = {}
        self.classes: list[str] = []
        self.names: dict[Shape, str] = {}
        # The shapes that are being described, each with what it is to be named after.
        self.open: dict[Shape, str] = {}
        self.taken = {"Root", *_IMPORTS, *dir(builtins)}
        self.used: set[str] = set()

    def annotation(self, seen: Seen, name: str, is_optional: bool = False) -> str:
        """The type of a place. A class that it needs is named after `name`."""
        cases, shape = _scalars(seen, self.is_for_table), seen.shape
        if "Value" in seen.kinds:
            # Nothing else holds an exponent that is too large for a Decimal.
            self.used.add("Value")
            return "Value | None" if is_optional else "Value"
        is_endless = shape is not None and shape.entry is not None and shape in self.open
        if "Any" in seen.kinds or is_endless or not (cases or seen.vectors or shape):
            self.used.add("Any")
            return "Any"
        self.used.update(re.findall(r"\w+", " ".join(cases)))
        if seen.row is not None:
            cases.append(f"tuple[{', '.join(self.annotation(part, _singular(name)) for part in seen.row)}]")
        elif seen.element is not None:
            cases.append(f"list[{self.annotation(seen.element, _singular(name))}]")
        cases += [] if shape is None else [self.map_type(shape, name)]
        return " | ".join(cases + ["None"] * (is_optional or "None" in seen.kinds))

    def map_type(self, shape: Shape, name: str) -> str:
        if shape.entry is not None:
            (key,) = shape.key_kinds if len(shape.key_kinds) == 1 else ("Any" if shape.key_kinds else "str",)
            self.used.add(key)
            self.open[shape] = name
            entry = self.annotation(shape.entry, _singular(name))
            del self.open[shape]
            return f"dict[{key}, {entry}]"
        if shape.tag is None:
            return self.class_for(shape, name, {})
        self.used |= {"Annotated", "Literal", "Tagged"}
        cases = [
            self.class_for(case, _class_name(tag) or name, {shape.tag: f"Literal[{_quoted(tag)}]"})
            for tag, case in shape.cases.items()
        ]
        return f"Annotated[{' | '.join(cases)}, Tagged({_quoted(shape.tag)})]"

    def name_for(self, shape: Shape, name: str) -> str:
        if shape not in self.names:
            name = name if name[:1].isalpha() else f"Item{name}"
            self.names[shape] = "Root" if shape is self.root else _free(name, self.taken)
            self.taken.add(self.names[shape])
        return self.names[shape]

    def class_for(self, shape: Shape, name: str, known: dict[str, str]) -> str:
        if shape in self.open:
            self.used.add("annotations")
        if shape in self.open or shape in self.names:
            return self.name_for(shape, self.open.get(shape, name))
        self.open[shape] = name
        members = {}
        for key, member in shape.members.items():
            is_optional = member.count < shape.count or "None" in member.kinds
            members[key] = known.get(key) or self.annotation(member, _class_name(key), is_optional), is_optional
        del self.open[shape]
        outline = frozenset(members.items())
        if outline in self.by_members and shape not in self.names:
            return self.names.setdefault(shape, self.by_members[outline])
        self.used.add("dataclass")
        name = self.by_members[outline] = self.name_for(shape, name)
        self.classes.append(f"@dataclass(kw_only=True)\nclass {name}:\n" + "".join(self.fields(members)))
        return name

    def fields(self, members: dict[str, tuple[str, bool]]) -> Iterator[str]:
        # An attribute would hide a type of the same name from the annotations after it.
        code = re.sub(r'"(?:[^"\\]|\\.)*"|\w+=', "", " ".join(declared for declared, _ in members.values()))
        types = {"Annotated", "Member", *re.findall(r"(?<![.\w])\w+", code)}
        kept = {key for key in members if _is_fit_attribute(key) and key not in types}
        taken = kept | types | set(_UNFIT_ATTRIBUTES)
        for key, (declared, is_optional) in members.items():
            attribute = key
            if key not in kept:
                name = "_".join(_words(key)).lower()
                name = name if name[:1].isalpha() else f"field_{name}".rstrip("_")
                attribute = _free(f"{name}_" if name in taken or keyword.iskeyword(name) else name, taken)
                taken.add(attribute)
                self.used |= {"Annotated", "Member"}
                declared = f"Annotated[{declared}, Member(name={_quoted(key)})]"
            yield f"    {attribute}: {declared}{' = None' * is_optional}\n"

    def imports(self) -> str:
        lines = "".join(f"{line}\n" for name, line in _IMPORTS.items() if name in self.used)
        for _ in range(2):
            lines = re.sub(r"(from \w+ import )([\w, ]+)\n\1", r"\1\2, ", lines)
        return lines.replace("\nfrom shapeshift", "\n\nfrom shapeshift")


def module(seen: Seen, is_for_table: bool = False) -> str:
    """The source. Its `Root` is the type of one document."""
    found = _Module(seen, is_for_table)
    root = found.annotation(seen, "Item")
    parts = [*found.classes, *([] if root == "Root" else [f"Root = {root}\n"])]
    return (found.imports() + ("\n\n" if found.classes else "\n") + "\n\n".join(parts)).lstrip("\n")


def record_type(seen: Seen, spreads: bool) -> tuple[Any, bool]:
    """The type itself, for a table. If it `spreads`, also whether all the documents are vectors of that type."""
    are_vectors = False
    if spreads and seen.vectors and (seen.row is None or seen.vectors == 1):
        are_vectors, records = seen.vectors == seen.count, seen.become_list()
        seen.vectors, seen.element = 0, None
        records.merge(seen)
        seen = settled(records)
    made = sys.modules["shapeshift_inferred"] = ModuleType("shapeshift_inferred")
    exec(compile(module(seen, True), made.__name__, "exec", dont_inherit=True), vars(made))
    return made.Root, are_vectors
