"""A member's path on the wire, from a function that selects it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from shapeshift._core.errors import as_step
from shapeshift._core.path import Path
from shapeshift._core.wire import reserved
from shapeshift._format_base import Format
from shapeshift._option_values import References, TypeMode

Steps = tuple[str | int, ...]


def path_of(serializer: Format, declared: Any, select: Callable[[Any], object]) -> Path:
    """Runs the function on a stand-in, and follows what it asks for through the contract."""
    selected = select(_Trail(()))
    if not isinstance(selected, _Trail):
        raise TypeError("the function must return a member of its argument, as in lambda order: order.lines[3].sku")
    path: Steps = ()
    contracts = [serializer.contract(declared)]
    for is_attribute, key in object.__getattribute__(selected, "_asked"):
        found = [step for contract in contracts for step in _step(serializer, contract, is_attribute, key)]
        asked = f"the member {key}" if is_attribute else f"[{key!r}]"
        if not found:
            raise TypeError(f"the value at {Path(path)} is not written with {asked}")
        if len({steps for steps, _ in found}) > 1:
            raise TypeError(f"at {Path(path)}, {asked} has a different path in each case of the union")
        path += found[0][0]
        contracts = [contract for _, contract in found]
    return Path(path)


class _Trail:
    def __init__(self, asked: tuple[tuple[bool, Any], ...]) -> None:
        object.__setattr__(self, "_asked", asked)

    def __getattribute__(self, name: str) -> Any:
        return _Trail if name == "__class__" else _Trail((*object.__getattribute__(self, "_asked"), (True, name)))

    def __getitem__(self, key: Any) -> _Trail:
        return _Trail((*object.__getattribute__(self, "_asked"), (False, key)))

    def __iter__(self) -> Iterator[Any]:
        raise TypeError("a path leads to one value; index it instead of iterating")


def _step(serializer: Format, contract: Any, is_attribute: bool, key: Any) -> Iterator[tuple[Steps, Any]]:
    """Each way that an attribute or an item is written within a contract, with its own contract."""
    is_index = not is_attribute and type(key) is int and key >= 0
    if contract.kind == "optional":
        yield from _step(serializer, contract.inner, is_attribute, key)
    elif contract.kind == "union":
        for case in contract.cases:
            wrapper: Steps = ()
            if contract.tag_member is None:
                wrapper = (1,)
            elif case.tagged == "always" and (case.contract.kind != "object" or case.contract.positional):
                wrapper = (reserved.WRAPPED_VALUE,)
            yield from (
                (wrapper + steps, inner) for steps, inner in _step(serializer, case.contract, is_attribute, key)
            )
    elif contract.kind == "object" and key in contract.flattened:
        yield (), contract.flattened[key]
    elif contract.kind == "object":
        for member in contract.members:
            if member.written and key == (member.key if is_index else member.attribute):
                yield (member.key if contract.positional else member.name,), member.contract
    elif contract.kind == "sequence" and is_index and not contract.unique:
        if contract.element is not None or key < len(contract.items):
            yield (key,), contract.element or contract.items[key]
    elif contract.kind == "map" and not is_attribute and contract.keys != "pairs":
        yield (_key_step(serializer, contract.key.type, key),), contract.value
    elif contract.kind == "dynamic" and (is_index or type(key) is str):
        yield (key,), contract


def _key_step(serializer: Format, declared: Any, key: Any) -> str | int:
    from shapeshift._core.codecs.collections.keys import KeyEncoder

    text = KeyEncoder(serializer.encoder()).spell(serializer._codec_for(declared), key)
    escapes = serializer.references is not References.OFF or serializer.type_mode is TypeMode.AGGRESSIVE
    escapes = escapes or serializer.whole_state
    return as_step(key) if type(key) is int and text == str(key) else reserved.escape(text) if escapes else text
