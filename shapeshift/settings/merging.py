"""Layers into one piece of plain data, as their declared type directs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import messages
from shapeshift._core.codecs.member_plans import unknown_member
from shapeshift._core.errors import SerializationError, as_step
from shapeshift.contracts import NO_DEFAULT, DynamicContract
from shapeshift.settings import declared
from shapeshift.settings.faults import Origin, Report, Steps
from shapeshift.settings.layers import Entry, Held, Layer
from shapeshift.settings.variables import SEPARATOR, Nested, spelled

_DEFAULTS = Origin(name="the default")
_ANY = DynamicContract(Any)
Map = tuple[Layer, list[Entry]]


class Place:
    """A path in the merged data, and the name of its variable if it has one."""

    def __init__(self, steps: Steps, variable: str | None, joiner: str = SEPARATOR) -> None:
        self.steps, self.variable, self.joiner = steps, variable, joiner

    def at(self, step: Any, attribute: str | None) -> Place:
        """That of a part."""
        has_variable = self.variable is not None and attribute is not None
        variable = f"{self.variable}{self.joiner}{spelled(attribute or '')}" if has_variable else None
        return Place((*self.steps, as_step(step)), variable)


class Merger:
    """For one call."""

    def __init__(self, report: Report, prefix: str | None, refuses_unknown: bool) -> None:
        self.report, self.prefix, self.refuses_unknown = report, prefix, refuses_unknown

    def root(self, contract: Any, layers: list[Layer]) -> Any:
        """With no source, or only empty files, a class has its defaults."""
        given = [layer for layer in layers if not (layer.is_null() and layer.entries() == [])]
        try:
            return self.merged(contract, given or [Held({}, Origin(), False)], Place((), self.prefix, ""))
        except RecursionError:
            raise messages.out_of_stack() from None

    def merged(self, contract: Any, layers: list[Layer], place: Place) -> Any:
        """The value of the last, with those of the maps before it if it is a map."""
        layers = [part for layer in layers for part in (getattr(layer, "base", None), layer) if part is not None]
        self.report.givers[place.steps] = layers[-1:]
        last = layers[-1]
        if isinstance(last, Held) and last.opens:
            return last.value
        maps = self._last_maps(contract, layers)
        case, maps = self._case_of(contract, maps) if maps else (None, [])
        self._check_replaced(contract, layers[: len(layers) - max(len(maps), 1)], place)
        if case is None:
            return self._whole(contract, last, place)
        self.report.givers[place.steps] = [layer for layer, _ in maps if layer.origin not in (_DEFAULTS, Origin())]
        return self._members(contract, case, maps, place) if case.kind == "object" else self._entries(case, maps, place)

    def _check_replaced(self, contract: Any, layers: list[Layer], place: Place) -> None:
        """A key that is unknown is a mistake even where it has no effect."""
        for layer in layers:
            if not isinstance(layer, Held) and (layer.entries() or layer.elements()):
                apart = Merger(Report(), None, self.refuses_unknown)
                apart.merged(contract, [layer], Place(place.steps, None))
                self.report.faults += [fault for fault in apart.report.faults if fault.code == "unknown"]

    def _last_maps(self, contract: Any, layers: list[Layer]) -> list[Map]:
        cases = declared.cases_of(contract)
        maps: list[Map] = []
        classes = declared.of_kind(contract, "object")
        for layer in layers[::-1] if declared.of_kind(contract, "object", "map", "dynamic") else ():
            takes_null = None in cases or any(case.kind == "dynamic" for case in cases)
            entries = None if layer.is_null() and takes_null else layer.entries()
            if entries is None and len(classes) == 1 and classes[0].positional and (items := layer.elements()):
                names = {member.key: member.name for member in classes[0].members}
                entries = [Entry(names.get(at, at), at, item, item.origin) for at, item in enumerate(items)]
            if isinstance(layer, Held) and (layer.opens or maps) and (own := _own_case(classes, layer.value)):
                entries = _attributes_of(own, layer, declared.tag_members(contract))
            if entries is None:
                break
            maps.append((layer, entries))
        return maps[::-1]

    def _case_of(self, contract: Any, maps: list[Map]) -> tuple[Any, list[Map]]:
        """The type that some maps are of, and those of them that have not been replaced by one of another."""
        tags, case = declared.tag_members(contract), None
        for at in range(len(maps) - 1, -1, -1) if tags else ():
            named = _named_case(tags, maps[at][1])
            if case is not None and named is not None and named is not case:
                return case, maps[at + 1 :]
            case = case or named
        cases = declared.of_kind(contract, "object", "map", "dynamic")
        if case is not None or len(cases) == 1:
            return case or cases[0], maps
        for at in range(len(maps)):
            names = {entry.name for _, entries in maps[at:] for entry in entries if not entry.may_pass}
            fitting = [case for case in cases if case.kind != "object" or names <= _by_name(case).keys() | _tags(tags)]
            if fitting:
                whole = [case for case in fitting if _is_whole(case, names)]
                return (whole or fitting)[0], maps[at:]
        return max(cases, key=lambda case: len(names & _by_name(case).keys())), maps[-1:]

    def _members(self, contract: Any, case: Any, maps: list[Map], place: Place) -> Any:
        by_name, tags = _by_name(case), _tags(declared.tag_members(contract)) | {"$type"}
        on_wire = {name: member for member in case.members for name in (member.name, *member.aliases)}
        given: dict[str, list[Layer]] = {}
        others: list[Map] = []
        for layer, entries in maps:
            seen, rest = set(), []
            for entry in entries:
                member = (by_name if layer.has_attributes else on_wire).get(entry.name)
                if member is not None and member.name in seen:
                    self.report.add("duplicate key", (*place.steps, entry.name), entry.origin, "duplicate")
                elif member is not None:
                    seen.add(member.name)
                    given.setdefault(member.name, []).append(entry.value)
                elif entry.name in tags or case.unknown == "collect" or not self.refuses_unknown:
                    rest.append(entry)
                elif not entry.may_pass and entry.name not in case.left_out:
                    reason = unknown_member(case.name, str(entry.name), list(on_wire)).reason
                    self.report.add(reason, (*place.steps, entry.name), entry.origin, "unknown")
            others.append((layer, rest))
        data = {entry.name: entry.value.read(str | int) for _, rest in others for entry in rest if entry.name in tags}
        extras = [(layer, [entry for entry in rest if entry.name not in tags]) for layer, rest in others]
        data |= self._by_key(None, case.collected or _ANY, extras, place)
        _add_flattened_defaults(case, maps, given)
        for member in case.members:
            within = place.at(member.key if case.positional else member.name, member.attribute)
            layers = given.get(member.name, [])
            if within.variable is not None:
                self.report.variables[*place.steps, member.name] = within.variable
            has_own_sources = hasattr(member.factory, "settings_customise_sources")
            if not layers and (has_own_sources or (member.required and _needs_parts(member.contract, place))):
                layers = [Held({}, Origin(), False)]
            if layers:
                data[member.name] = self.merged(member.contract, _over_default(member, layers), within)
        return _as_vector(case, data) if case.positional else data

    def _entries(self, case: Any, maps: list[Map], place: Place) -> Any:
        if case.kind == "dynamic":
            return self._by_key(case, case, maps, place)
        return self._by_key(case.key, case.value, maps, place)

    def _by_key(self, key: Any, item: Any, maps: list[Map], place: Place) -> dict[Any, Any]:
        is_text = key is None or declared.plain_type(key) is str
        given: dict[Any, tuple[Any, list[Layer]]] = {}
        for layer, entries in maps:
            # A variable's name has no case, so it meets a key of any.
            known = {str(name).lower(): name for name in given} if isinstance(layer, Nested) else {}
            seen = set()
            for entry in entries:
                found = entry.name if is_text else entry.key
                name = known.get(found, _text_of(found))
                if name in seen:
                    self.report.add("duplicate key", (*place.steps, found), entry.origin, "duplicate")
                seen.add(name)
                given.setdefault(name, (found, []))[1].append(entry.value)
        return {found: self.merged(item, layers, place.at(found, str(name))) for name, (found, layers) in given.items()}

    def _whole(self, contract: Any, layer: Layer, place: Place) -> Any:
        """A value that replaces any before it."""
        vectors, cases = declared.of_kind(contract, "sequence"), declared.cases_of(contract)
        items = layer.elements() if len(vectors) == 1 and not (layer.is_null() and None in cases) else None
        if items is not None and (vectors[0].element is not None or len(items) == len(vectors[0].items)):
            contracts = vectors[0].items or [vectors[0].element] * len(items)
            pairs = enumerate(zip(contracts, items, strict=True))
            return [self.merged(inner, [item], place.at(at, None)) for at, (inner, item) in pairs]
        try:
            return layer.read(declared.plain_type(contract))
        except SerializationError as error:
            self.report.add(error.reason, (*place.steps, *error.path.steps), layer.origin, error.code)
            self.report.spoiled.add(place.steps)
            return None


def _text_of(key: Any) -> Any:
    """A number is one key, whether or not its format can have it as a number."""
    key = getattr(key, "_value_", key)
    return str(key) if type(key) is int else key


def _by_name(case: Any) -> dict[Any, Any]:
    if case.kind != "object":
        return {}
    on_wire = {name: member for member in case.members for name in (member.name, *member.aliases)}
    return on_wire | {member.attribute: member for member in case.members}


def _tags(tags: list[tuple[str, Any, Any]]) -> set[str]:
    return {name for name, _, _ in tags}


def _is_whole(case: Any, names: set[Any]) -> bool:
    given = {member.name for name, member in _by_name(case).items() if name in names}
    return all(member.name in given for member in getattr(case, "members", ()) if member.required)


def _named_case(tags: list[tuple[str, Any, Any]], entries: list[Entry]) -> Any:
    for entry in entries:
        for name, tag, case in tags:
            member = _by_name(case).get(entry.name)
            is_tag = entry.name == name or (member is not None and member.name == name)
            if is_tag and not entry.value.entries() and _text_of(entry.value.read(type(tag))) == _text_of(tag):
                return case
    return None


def _own_case(classes: list[Any], value: Any) -> Any:
    by_class = {declared.class_of(case): case for case in classes}
    return next((by_class[cls] for cls in type(value).__mro__ if cls in by_class), None)


def _part_of(value: Any, attributes: str) -> Any:
    for attribute in attributes.split("."):
        value = NO_DEFAULT if value is None or value is NO_DEFAULT else getattr(value, attribute, NO_DEFAULT)
    return value


def _made_by(factory: Callable[[], Any], attribute: str) -> Any:
    try:
        return factory()
    except Exception as error:
        failure = type(error).__name__
    # Raised out here, since that error may have any value of the environment's.
    raise SerializationError(f"the default factory of {attribute} raised {failure}", code="raised")


def _attributes_of(case: Any, layer: Held, tags: list[tuple[str, Any, Any]]) -> list[Entry]:
    """Those that differ from their own defaults, after the instance's tag."""
    found = {name: tag for name, tag, other in tags[::-1] if other is case and name not in _by_name(case)}
    # A model's own dump undoes what reading has done, as to base64.
    dumped = layer.value.model_dump(round_trip=True, by_alias=False) if hasattr(layer.value, "model_dump") else {}
    for member in case.members:
        value = _part_of(layer.value, member.attribute)
        is_usual = value is member.default and member.name not in _tags(tags)
        if not (member.computed or is_usual or value is NO_DEFAULT or value is member.unset):
            is_text = declared.plain_type(member.contract) is str and type(dumped.get(member.attribute)) in (str, bytes)
            found[member.attribute] = dumped[member.attribute] if is_text else value
    for attribute in (*case.collectors, "model_extra") if case.unknown == "collect" else ():
        found |= getattr(layer.value, attribute, None) or {}
    return [Entry(name, name, layer.within(value), layer.origin) for name, value in found.items()]


def _over_default(member: Any, layers: list[Layer]) -> list[Layer]:
    """A map gives only some parts, unless the default of a class around it has already given the rest."""
    is_based = isinstance(layers[0], Held) and layers[0].opens
    if is_based or not declared.of_kind(member.contract, "object", "map", "dynamic") or layers[-1].entries() is None:
        return layers
    if isinstance(member.factory, type):
        # A class adds nothing to its own defaults.
        return layers
    default = member.default if member.factory is None else _made_by(member.factory, member.attribute)
    return layers if default is NO_DEFAULT else [Held(default, _DEFAULTS, True), *layers]


def _add_flattened_defaults(case: Any, maps: list[Map], given: dict[str, list[Layer]]) -> None:
    """The same for a member whose own members stand in its class's map."""
    is_based = isinstance(maps[0][0], Held) and maps[0][0].opens
    for attribute, make in () if is_based else case.flattened_defaults.items():
        parts = [member for member in case.members if member.attribute.startswith(f"{attribute}.")]
        default = _made_by(make, attribute) if any(member.name in given for member in parts) else None
        for member in (member for member in parts if not member.computed):
            value = _part_of(default, member.attribute.partition(".")[2])
            if not (value is NO_DEFAULT or value is member.default or value is member.unset):
                given[member.name] = [Held(value, _DEFAULTS, True), *given.get(member.name, ())]


def _needs_parts(contract: Any, place: Place) -> bool:
    """Whether a class that is missing is best reported by its own members, each of which has a variable."""
    is_class = contract.kind == "object" and not contract.positional and len(place.steps) < 8
    return is_class and place.variable is not None and any(member.required for member in contract.members)


def _as_vector(case: Any, data: dict[Any, Any]) -> list[Any]:
    """It stops before a member that has no value and no default."""
    by_key, items = {member.key: member for member in case.members}, []
    last = max((member.key for member in case.members if member.name in data), default=-1)
    for member in map(by_key.get, range(last + 1)):
        if member is None or member.name in data:
            items.append(member and data[member.name])
        elif member.required:
            break
        else:
            items.append(member.default if member.factory is None else member.factory())
    return items
