"""What an endpoint returns, cut down to its declared type and to FastAPI's `response_model` options."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from fastapi.exceptions import ResponseValidationError

from shapeshift import known_formats
from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Value
from shapeshift.mapping.describing import written_as
from shapeshift.serializer import Serializer

_OPTIONS = ("include", "exclude", "exclude_unset", "exclude_none")


class ResponseWriter:
    """For one route. `options` are its keywords."""

    def __init__(self, declared: Any, serializers: Mapping[str, Serializer], options: Mapping[str, Any]) -> None:
        if options.get("response_model_exclude_defaults"):
            serializers = {name: found.replace(omit_defaults=True) for name, found in serializers.items()}
        self.declared = declared
        self.serializers = serializers
        self.contract = serializers["json"].contract(declared)
        self.include, self.exclude, self.only_set, self.only_values = (
            options.get(f"response_model_{name}") for name in _OPTIONS
        )
        self.by_alias = options.get("response_model_by_alias", True)
        self.selects = (
            self.include is not None or self.exclude or self.only_set or self.only_values or not self.by_alias
        )
        names = serializers if self.selects else ()
        self.untyped = {name: known_formats.by_name(name)(limits=serializers[name].limits) for name in names}

    def write(self, returned: Any, format_name: str) -> bytes:
        """The body. What is not of the declared type already is first read as it, by keys or by attributes."""
        serializer = self.serializers[format_name]
        returned = list(returned) if isinstance(returned, Iterator) else returned
        try:
            try:
                return self._write(serializer, returned, returned)
            except SerializationError:
                value = serializer.from_plain(returned, self.declared, attributes=True)
            return self._write(serializer, value, returned)
        except SerializationError as error:
            detail = {"type": error.code, "loc": ("response", *error.path), "msg": error.reason, "input": None}
            raise ResponseValidationError([detail], body=returned) from error

    def _write(self, serializer: Serializer, value: Any, returned: Any) -> bytes:
        data = serializer.serialize(value, self.declared)
        if not self.selects:
            return data
        # As a Value, what was written can be written again with nothing changed.
        untyped = self.untyped[serializer.format_name]
        tree = self._select(untyped.deserialize(data, Value), self.contract, returned, self.include, self.exclude)
        return untyped.serialize(tree, Value)

    def _select(self, node: Value, contract: Any, source: Any, include: Any, exclude: Any) -> Value:
        """`source` is what the endpoint gave for this node, which alone shows what was set."""
        if node.kind not in ("map", "vector"):
            return node
        contract = _case_for(node, contract)
        if node.kind == "vector":
            sources = list(source) if isinstance(source, Iterable) else []
            kept = []
            for index, item in enumerate(node.data):
                if (inner := _narrow((index, index - len(node.data), "__all__"), include, exclude)) is not None:
                    places = getattr(contract, "items", ())
                    declared = places[index] if places else getattr(contract, "element", None)
                    kept.append(self._select(item, declared, sources[index] if index < len(sources) else None, *inner))
            return Value(kept)
        if contract is not None and contract.kind == "object":
            return Value(dict(self._members(node, contract, source, include, exclude)))
        sources = list(source.values()) if isinstance(source, Mapping) else []
        entries = {}
        for index, (key, item) in enumerate(node.data.items()):
            if (inner := _narrow((key, "__all__"), include, exclude)) is not None:
                given = source.get(key, sources[index]) if index < len(sources) else None
                entries[key] = self._select(item, getattr(contract, "value", None), given, *inner)
        return Value(entries)

    def _members(self, node: Value, contract: Any, source: Any, include: Any, exclude: Any) -> Iterator[Any]:
        members = {member.name: member for member in contract.members}
        for name, item in node.data.items():
            member = members.get(name)
            attribute = name if member is None else member.attribute.rpartition(".")[2]
            inner = _narrow((attribute, "__all__"), include, exclude)
            if inner is None or (self.only_values and item.kind == "null"):
                continue
            if isinstance(source, Mapping):
                is_set, given = attribute in source or name in source, source.get(name, source.get(attribute))
            else:
                is_set = attribute in getattr(source, "model_fields_set", [attribute] * hasattr(source, attribute))
                given = getattr(source, attribute, None) if self.only_set else None
            # A generator is used up, and no longer shows what its elements had set.
            if (
                not self.only_set
                or is_set
                or source is None
                or member is None
                or member.computed
                or "." in member.attribute
            ):
                yield (
                    name if self.by_alias else attribute,
                    self._select(item, member and member.contract, given, *inner),
                )


def _case_for(node: Value, contract: Any) -> Any:
    """The contract that a container was written by, or None if it has none."""
    contract = contract and written_as(contract)
    if contract is None or contract.kind not in ("optional", "union"):
        kinds = ("object", "map") if node.kind == "map" else ("sequence",)
        return contract if contract is not None and contract.kind in kinds else None
    inner = [contract.inner] if contract.kind == "optional" else [case.contract for case in contract.cases]
    cases = filter(None, (_case_for(node, case) for case in inner))
    return max(cases, key=lambda case: sum(m.name in node.data for m in getattr(case, "members", ())), default=None)


def _narrow(keys: tuple[Any, ...], include: Any, exclude: Any) -> tuple[Any, Any] | None:
    """What `include` and `exclude` say within one child, or None if they leave it out."""
    included, excluded = _said_of(keys, include), _said_of(keys, exclude)
    if excluded is True or (include is not None and included is None):
        return None
    return None if included is True else included, excluded


def _said_of(keys: tuple[Any, ...], selection: Any) -> Any:
    """True for all of a child, None for none of it, or else a selection within it."""
    entries = selection if isinstance(selection, Mapping) else dict.fromkeys(selection or (), True)
    said: list[Any] = [entries[key] for key in keys if entries.get(key, False) is not False]
    if not said or any(part is True or part is ... for part in said):
        return True if said else None
    inner = {key for part in said for key in part}
    return {key: _merged(key, said) for key in inner}


def _merged(key: Any, selections: list[Any]) -> Any:
    by_number = dict(enumerate(part[key] if isinstance(part, Mapping) else True for part in selections if key in part))
    return _said_of(tuple(by_number), by_number) or False
