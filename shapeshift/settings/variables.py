"""Variables, from the environment, a dotenv file or a folder of secrets, as one layer each."""

from __future__ import annotations

import functools
import io
import os
import pathlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from shapeshift import known_formats
from shapeshift._core.errors import DecoderError, SerializationError, ShapeShiftError
from shapeshift.serializer import Serializer
from shapeshift.settings import declared
from shapeshift.settings.faults import Origin, Report
from shapeshift.settings.layers import Document, Entry, Layer, Written

SEPARATOR = "__"
_DEEPEST = 32


class Variable(NamedTuple):
    """Its name has the prefix."""

    name: str
    text: str | bytes
    origin: Origin


def _text_of(file: Any) -> str:
    try:
        return pathlib.Path(file).read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        fault = DecoderError("the file must be UTF-8, and this is not", error.start)
    fault.file = os.fsdecode(file)
    raise fault


def _line_only(line: int) -> tuple[int, None]:
    return line, None


def in_dotenv(file: Any, missing_ok: bool, report: Report) -> list[Variable]:
    """A name that comes again has its last value, as in a shell. One with no value sets nothing."""
    try:
        from dotenv.parser import parse_stream
    except ImportError:
        raise ImportError("dotenv= needs the extra dotenv: pip install python-dotenv") from None
    if missing_ok and not os.path.exists(file):
        return []
    found = {}
    for binding in parse_stream(io.StringIO(_text_of(file), None)):
        text = binding.original.string
        line = binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")
        origin = Origin(os.fsdecode(file), functools.partial(_line_only, line), binding.key)
        if binding.error or "\0" in text:
            cause = "the file must be UTF-8, and this is not" if "\0" in text else "this line is not NAME=value"
            report.add(cause, (), origin._replace(variable=None), "syntax")
        elif binding.key is not None and binding.value is not None:
            found[binding.key] = Variable(binding.key, binding.value, origin)
    return list(found.values())


def in_folder(folder: Any, missing_ok: bool) -> list[Variable]:
    """A file is read only if it turns out to be a member's, since a platform mounts others beside them."""
    if missing_ok and not os.path.exists(folder):
        return []
    files = [file for file in sorted(pathlib.Path(folder).iterdir()) if file.name[0] != "." and not file.is_dir()]
    return [_Secret(file.name, "", Origin(str(file), None, file.name)) for file in files]


class _Secret(Variable):
    @property
    def text(self) -> Any:
        try:
            text = _text_of(self.origin.file)
        except DecoderError:
            # It may be a key, for a member that takes bytes.
            return pathlib.Path(str(self.origin.file)).read_bytes()
        return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")


class Text(Layer):
    """One variable's. `reader` is a serializer that coerces."""

    def __init__(self, text: str | bytes, origin: Origin, reader: Any) -> None:
        self.text, self.origin, self.reader = text, origin, reader

    def read(self, declared: Any) -> Any:
        try:
            return self.reader.from_plain(self.text, declared)
        except SerializationError:
            return self.text


class Unfit(Layer):
    """A variable that has a fault, unless a later source replaces it."""

    def __init__(self, reason: str, origin: Origin) -> None:
        self.reason, self.origin = reason, origin

    def read(self, declared: Any) -> Any:
        raise SerializationError(self.reason, code="type")


class Nested(Layer):
    """The variables for the parts of one value. They lie over `base`, which is that value's own variable."""

    has_attributes = True

    def __init__(self, found: list[Entry], base: Layer | None) -> None:
        self.found, self.base, self.origin = found, base, found[0].origin

    def entries(self) -> list[Entry] | None:
        return self.found

    def read(self, declared: Any) -> Any:
        return {entry.key: entry.value.read(Any) for entry in self.found}


def spelled(attribute: str) -> str:
    """A member's part of a variable's name. That of a flattened class has a dot."""
    return attribute.strip("_").upper() if attribute.startswith("__") else attribute.replace(".", SEPARATOR).upper()


def _members(contracts: list[Any]) -> dict[str, tuple[str, list[Any]]]:
    """By their spelling: each one's attribute, and its contracts in all the classes that may stand here."""
    found: dict[str, tuple[str, list[Any]]] = {}
    for contract in contracts:
        for case in declared.of_kind(contract, "object"):
            for member in (member for member in case.members if not member.computed):
                found.setdefault(spelled(member.attribute), (member.attribute, []))[1].append(member.contract)
        for name, _, _ in declared.tag_members(contract):
            found.setdefault(spelled(name), (name, []))
    return found


def _names(contracts: list[Any], length: int) -> Iterator[str]:
    """Those of the members and theirs, up to a length."""
    for name, (_, inner) in _members(contracts).items():
        if len(name) <= length:
            yield name
            yield from (name + SEPARATOR + rest for rest in _names(inner, length - len(name) - len(SEPARATOR)))


def _is_one_slip_from(name: str, other: str) -> bool:
    """By a character more, less or changed, or by two that are swapped."""
    start = next((at for at, pair in enumerate(zip(name + "<", other + ">", strict=False)) if len(set(pair)) > 1), 0)
    one, two = name[start:], other[start:]
    is_swap = one[:2] == two[:2][::-1] and one[2:] == two[2:]
    return name != other and (is_swap or one[1:] in (two, two[1:]) or one == two[1:])


class _Tree:
    def __init__(self, prefix: str, limits: Any, report: Report) -> None:
        self.prefix, self.limits, self.report = prefix, limits, report
        self.used: set[str] = set()
        self.near: dict[str, str] = {}

    @functools.cached_property
    def reader(self) -> Any:
        return Serializer(coerce=True, limits=self.limits)

    @functools.cached_property
    def json(self) -> Any:
        return known_formats.by_name("json")(coerce=True, limits=self.limits)

    def layer(self, contracts: list[Any], given: list[tuple[str | None, Variable]], depth: int) -> Layer | None:
        """Each variable comes with the rest of its name, which is None if it is for this very value."""
        own = self._own([variable for rest, variable in given if rest is None], contracts)
        inner = [(rest, variable) for rest, variable in given if rest and depth < _DEEPEST]
        members = _members(contracts) if inner else {}
        maps = [case for contract in contracts for case in declared.of_kind(contract, "map")]
        items = [case.value for case in maps]
        items += [case for contract in contracts for case in declared.of_kind(contract, "dynamic")]
        choices = [found for case in maps for found in declared.of_kind(case.key, "enum")]
        keys = {value.upper(): value for choice in choices for value in choice.values if type(value) is str}
        is_list = any(declared.of_kind(contract, "sequence") for contract in contracts) and not (items or members)
        groups: dict[str, tuple[list[Any], list[Any]]] = {}
        for rest, variable in inner:
            starts = [name for name in members if f"{rest}{SEPARATOR}".startswith(name + SEPARATOR)]
            name = max(starts, key=len, default=rest.partition(SEPARATOR)[0])
            key, within = members[name] if starts else (keys.get(name, name.lower()), items)
            if is_list and name.isdigit() and self.prefix:
                reason = f"{variable.name} sets nothing; a list is given whole, as JSON"
                self.report.add(reason, (), variable.origin._replace(variable=None), "unknown")
            if starts or (items and name):
                group = groups.setdefault(key, (within, []))[1]
                group.append((rest[len(name) + len(SEPARATOR) :] if rest != name else None, variable))
        found = [(key, self.layer(within, group, depth + 1)) for key, (within, group) in groups.items()]
        for rest, variable in inner if self.prefix else ():
            if variable.name not in self.used and variable.name not in self.near:
                close = next((name for name in _names(contracts, len(rest) + 1) if _is_one_slip_from(rest, name)), None)
                self.near |= {} if close is None else {variable.name: variable.name[: -len(rest)].upper() + close}
        entries = [Entry(key, key, layer, layer.origin) for key, layer in found if layer is not None]
        return Nested(entries, own) if entries else own

    def _own(self, spellings: list[Variable], contracts: list[Any]) -> Layer | None:
        if not spellings:
            return None
        self.used.update(variable.name for variable in spellings)
        text, origin = spellings[0].text, spellings[0].origin
        for other in spellings[1:]:
            if other.text != text:
                self.report.add(
                    f"the variables {spellings[0].name} and {other.name} disagree", (), other.origin, "duplicate"
                )
        cases = [case for contract in contracts for case in declared.cases_of(contract)]
        containers = [case for case in cases if case is not None and declared.is_container(case)]
        takes_text = len(containers) + cases.count(None) < len(cases)
        if isinstance(text, bytes) or not containers or (takes_text and text.lstrip()[:1] not in ("[", "{")):
            return Text(text, origin, self.reader)
        try:
            data = b"null" if not text and None in cases else text.encode("utf-8", "surrogateescape")
            layer = Written(Document(self.json, data, origin), ())
        except ShapeShiftError:
            layer = None
        if layer is not None and (layer.is_null() or text.lstrip()[:1] in "[{"):
            return layer
        example = "[1, 2]" if containers[0].kind in ("sequence", "array", "enum") else '{"a": 1}'
        return Text(text, origin, self.reader) if takes_text else Unfit(f"expected JSON, such as {example}", origin)


def as_layer(variables: list[Variable], prefix: str, contract: Any, limits: Any, report: Report) -> Layer | None:
    """Those that have the prefix and are some member's. None if there is no such one."""
    tree = _Tree(prefix, limits, report)
    given = [variable for variable in variables if variable.name[: len(prefix)].upper() == prefix.upper()]
    layer = tree.layer([contract], [(variable.name[len(prefix) :].upper(), variable) for variable in given], 0)
    for variable in given:
        if variable.name in tree.near:
            reason = f"{variable.name} sets nothing; did you mean {tree.near[variable.name]}?"
            report.add(reason, (), variable.origin._replace(variable=None), "unknown")
    return layer
