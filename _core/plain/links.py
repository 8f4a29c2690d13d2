"""With references on, plain data shares a container either by `$id` and `$ref`, or by holding it twice."""

from __future__ import annotations

from typing import Any

from shapeshift._core import errors, messages


class Links:
    """Turns the first way into the second, and numbers the containers that are shared."""

    def __init__(self) -> None:
        self.numbers: dict[int, int] = {}
        # The definitions in what was written for the instances among the data.
        self.written: dict[str, Any] = {}
        self._copies: dict[int, tuple[Any, Any]] = {}

    def share(self, container: Any) -> Any:
        """Notes that a container may be met again."""
        self.numbers.setdefault(id(container), len(self.numbers) + 1)
        return container

    def resolve(self, data: Any, defined: dict[str, Any]) -> Any:
        """A copy of the dicts and lists of some data, with each use of a reference replaced by its definition."""
        root = [data]
        waiting: list[tuple[Any, Any]] = [(root, 0)]
        while waiting:
            parent, step = waiting.pop()
            item = parent[step]
            if type(item) is not dict and type(item) is not list:
                continue
            if id(item) in self._copies:
                parent[step] = self.share(self._copies[id(item)][0])
                continue
            if type(item) is dict and next(iter(item), None) == "$ref":
                parent[step] = self._target(item, defined)
                continue
            copy = parent[step] = self._copy(item, defined)
            if type(copy) is dict or type(copy) is list:
                waiting += [(copy, step) for step in reversed(copy if type(copy) is dict else range(len(copy)))]
        return root[0]

    def _target(self, use: dict[Any, Any], defined: dict[str, Any]) -> Any:
        if len(use) > 1:
            raise errors.SerializationError("a map with $ref can have no other member")
        if _name(use["$ref"]) not in defined:
            raise errors.SerializationError(f"the reference {messages.quote(use['$ref'])} has no definition before it")
        return self.share(defined[use["$ref"]])

    def _copy(self, item: Any, defined: dict[str, Any]) -> Any:
        copy = item.copy()
        if type(item) is dict and next(iter(item), None) == "$id":
            name = _name(copy.pop("$id"))
            if copy.keys() == {"$values"}:
                copy = copy["$values"].copy() if type(copy["$values"]) in (list, dict) else copy["$values"]
            if name in defined and defined is not self.written:
                raise errors.SerializationError(f"the id {messages.quote(name)} is defined twice")
            defined[name] = copy
        self._copies[id(item)] = (copy, item)
        return copy


def _name(given: Any) -> str:
    if type(given) is not str:
        raise errors.SerializationError(f"the id of a reference is a string, not {messages.describe_token(given)}")
    return given
