"""From a record's type to its columns."""

from __future__ import annotations

import dataclasses
import functools
import operator
from collections.abc import Callable
from typing import Any, get_origin

from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.columns import builders, cells
from shapeshift._core.tokens import Token
from shapeshift._core.wire import reserved
from shapeshift.mapping.describing import first_tokens, may_write_null, reachable_contracts, written_as
from shapeshift.tables import leaves, structs
from shapeshift.tables.arrow import WHOLE, pa
from shapeshift.tables.parts import Part, same
from shapeshift.tables.twin import Twin

ENOUGH = 1 << 26
# Arrow's files hold no more than 64 levels, and a map takes two.
_DEEPEST = 28
# The name of the one column of records that are no structs.
VALUE = "value"


class Layout:
    """The columns of one call. With `by_keys`, they have the names on the wire, and not those of the attributes."""

    def __init__(self, serializer: Any, declared: Any, by_keys: bool = False) -> None:
        self.twin, self.by_keys = Twin(serializer, declared), by_keys
        self.gauge = builders.Gauge(ENOUGH)
        self._open: list[Any] = []
        self.root = self.part(self.twin.contract)
        self.is_struct = pa.types.is_struct(self.root.type)
        sole = pa.field(VALUE, self.root.type, True, WHOLE if by_keys else None)
        self.schema = pa.schema(list(self.root.type) if self.is_struct else [sole])

    def take_batch(self) -> Any:
        """Empties the columns into a `pyarrow.RecordBatch`. A record that is None has a null in each."""
        self.gauge.is_full, array = False, self.root.take()
        arrays = [array.field(index) for index in range(len(self.schema))] if self.is_struct else [array]
        return pa.RecordBatch.from_arrays(arrays, schema=self.schema)

    def part(self, contract: Any) -> Part:
        """A new column for a type."""
        if contract.kind == "optional":
            return self.part(contract.inner)
        _refuse_secret(contract)
        keys = _identities(contract)
        if len(self._open) > _DEEPEST or any(key in earlier for earlier in self._open for key in keys):
            return self.as_json(contract)
        self._open.append(keys)
        try:
            return self._own_part(contract) or self.as_json(contract)
        finally:
            self._open.pop()

    def as_json(self, contract: Any, column: Any = None) -> Part:
        """The same, for a column of JSON, which may be one that there is."""
        _refuse_secrets_within(contract, set())
        twin, codec = self.twin, self.twin.codec_of(contract)
        has_names = any(inner.kind == "object" for inner in reachable_contracts(contract))
        restore = functools.partial(twin.with_known_names, contract) if has_names else same
        column = column or builders.TextColumn(self.gauge, False)
        return Part(pa.json_(), column, lambda value: twin.write(codec, value).decode(), restore, is_direct=False)

    def _own_part(self, contract: Any) -> Part | None:
        cls, declared = leaves.class_of(contract), leaves.bare(contract.type)
        if declared is None or declared is type(None):
            return Part(pa.null(), builders.Column())
        if cls is not None and contract.kind != "union":
            return self._scalar(cls, contract)
        if contract.kind == "enum" and not contract.flags:
            prepare = leaves.choice_of(contract, self.twin.serializer.enums == "name")
            return leaves.choices(contract.values, prepare or self._written(contract, Any))
        if contract.kind == "enum":
            return self._as_written(contract, list[str] if contract.values == contract.names else int)
        if contract.kind == "primitive" and contract.primitive in leaves.BY_PRIMITIVE:
            return self._as_written(contract, leaves.BY_PRIMITIVE[contract.primitive])
        if contract.kind == "surrogate":
            return self._surrogate(contract)
        if not _is_own(contract):
            return None
        if contract.kind == "sequence":
            return structs.row(self, contract) if contract.element is None else self._list(contract)
        if contract.kind == "map":
            return self._map(contract)
        return structs.record(self, contract) if contract.kind == "object" else structs.union(self, contract)

    def _scalar(self, cls: type, contract: Any) -> Part | None:
        part = leaves.scalar(cls, contract, self.gauge)
        if part is None:
            return None
        twin, codec, before = self.twin, self.twin.codec_of(contract), part.restore
        usual = twin.plain.contract(cls)
        forms = [(getattr(one, "primitive", None), getattr(one, "format", None)) for one in (contract, usual)]
        is_sized = contract.kind == "primitive" and cls in (int, float, str) and forms[0][0] == forms[1][0]
        if not (forms[0] == forms[1] or is_sized) or twin.serializer.converters:
            declared = leaves.bare(contract.type)
            made = declared if declared is not cls and cls in (str, int, float, bytes) else same
            made = bytearray if cls is bytearray else made

            def restore(value: Any) -> Any:
                value = before(value)
                return twin.as_written(codec, made(value)) if isinstance(value, cls) or made is bytearray else value

            part.restore = restore
        return part

    def _written(self, contract: Any, declared: Any) -> Callable[[Any], Any]:
        twin, codec = self.twin, self.twin.codec_of(contract)
        return lambda value: twin.plain.deserialize(twin.write(codec, value), declared)

    def _as_written(self, contract: Any, declared: Any) -> Part:
        """For a class that is known only by what is written for it."""
        part = self.part(self.twin.plain.contract(declared))
        return _after(self._written(contract, declared), part, same)

    def _surrogate(self, contract: Any) -> Part | None:
        if written_as(contract).kind in ("dynamic", "undocumented", "array") or may_write_null(contract):
            return None
        if not self.twin.has_codec_of(contract.surrogate):
            return None
        twin, part = self.twin, self.part(contract.surrogate)
        if part.type == pa.json_():
            return None
        outer, inner = twin.codec_of(contract), twin.codec_of(contract.surrogate)
        return _after(lambda value: twin.read(inner, twin.write(outer, value)), part, part.restore)

    def _list(self, contract: Any) -> Part:
        element = self.part(contract.element)

        def restore(items: Any) -> Any:
            return [structs.restored(element, item) for item in items] if type(items) is list else items

        column = builders.ListColumn(self.gauge, element.inlet, False)
        return Part(pa.list_(element.type), column, cells.of_set if contract.unique else None, restore, [element])

    def _map(self, contract: Any) -> Part | None:
        if Token.NULL in first_tokens(contract.key, True)[1]:
            return None
        return self.entries(self.part(contract.key), self.part(contract.value), contract.keys == "pairs")

    def entries(self, key: Part, item: Part, in_pairs: bool = False) -> Part:
        """A map."""
        fields = [builders.Field(operator.itemgetter(at), part.inlet, None) for at, part in enumerate((key, item))]
        arrow_type = pa.map_(key.type, item.type)
        pair_type = pa.struct([arrow_type.key_field, arrow_type.item_field])
        pair = Part(pair_type, builders.StructColumn([key.column, item.column], fields), children=[key, item])
        escapes = self.twin.serializer._mapping().escapes_keys

        def name_of(value: Any) -> Any:
            value = key.restore(value)
            value = value.plain() if hasattr(value, "plain") else value
            return reserved.escape(value) if escapes and type(value) is str else value

        def restore(found: Any) -> Any:
            if type(found) is not dict and type(found) is not list:
                return found
            pairs = found.items() if type(found) is dict else found
            if in_pairs:
                return [[key.restore(name), structs.restored(item, value)] for name, value in pairs]
            return {name_of(name): structs.restored(item, value) for name, value in pairs}

        return Part(arrow_type, builders.ListColumn(self.gauge, pair.inlet, True), None, restore, [pair])

    def text(self) -> Part:
        """A column of strings."""
        return self.part(self.twin.plain.contract(str))


def _after(first: Callable[[Any], Any], part: Part, restore: Callable[[Any], Any]) -> Part:
    then = part.prepare

    def prepare(value: Any) -> Any:
        found = first(value)
        return found if found is None or then is None else then(found)

    return dataclasses.replace(part, prepare=prepare, restore=restore, is_direct=False)


def _is_own(contract: Any) -> bool:
    """Whether a contract shows the parts of its values. A converter's shows only what it writes."""
    declared = leaves.bare(contract.type)
    cls = get_origin(declared) or declared
    if contract.kind == "sequence":
        return hasattr(cls, "__iter__") and cls.__module__.startswith(("builtins", "collections"))
    if contract.kind == "map":
        return hasattr(cls, "items") and cls.__module__.startswith(("builtins", "collections"))
    return contract.kind in ("object", "union")


def _identities(contract: Any) -> list[Any]:
    """What is the same wherever a type comes again. A contract with notes is a copy, but shares its parts."""
    if contract.kind == "union":
        return [id(contract.cases), *(key for case in contract.cases for key in _identities(case.contract))]
    return [id(contract.members) if contract.kind == "object" else id(contract)]


def _refuse_secret(contract: Any) -> None:
    declared = leaves.bare(contract.type)
    cls = get_origin(declared) or declared
    if isinstance(cls, type) and is_secret(cls):
        raise TypeError(f"{cls.__name__} is a secret, which a column would show; ignore or exclude its member")


def _refuse_secrets_within(contract: Any, seen: set[int]) -> None:
    if contract is None or id(contract) in seen:
        return
    seen.add(id(contract))
    _refuse_secret(contract)
    written = [member for member in getattr(contract, "members", ()) if member.written]
    inner = [getattr(contract, name, None) for name in ("inner", "element", "key", "value", "surrogate", "collected")]
    inner += [holder.contract for holder in (*written, *getattr(contract, "cases", ()))]
    for part in (*inner, *getattr(contract, "items", ())):
        _refuse_secrets_within(part, seen)
