"""What a draw is made of. All of it can be pickled, so that another process can build the same one.

A type is a Record, or a tuple of a kind and its parts: ("int",), ("list", ("int",)), ("union", ...).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from shapeshift import TypeMode

NONE = ("none",)


def is_leaf(recipe):
    return len(recipe) == 1 and recipe != ("tuple",)


class Field(NamedTuple):
    name: str
    recipe: tuple
    # A key of DEFAULTS, or None for a required member.
    default: str | None = None
    # A key of MEMBER_MARKS.
    mark: str | None = None


class Record(NamedTuple):
    kind: str
    name: str
    own_fields: tuple
    # Keys of CLASS_MARKS.
    own_marks: tuple = ()
    base: Any = None
    # Whether its settings go in the serializer's `members=` and `classes=`, and not in the class.
    is_set_outside: bool = False
    is_registered: bool = False

    @property
    def fields(self):
        return (self.base.fields if self.base else ()) + self.own_fields

    @property
    def marks(self):
        return (self.base.marks if self.base else ()) + self.own_marks


@dataclass(eq=False)
class Node:
    """A value. One that appears twice is a shared object, and one that holds itself is a cycle."""

    # Its own type, which in a union is its case.
    recipe: tuple
    # A leaf's value, or else nodes: a list, a list of pairs, or a dict by attribute.
    content: Any
    # How an abstract collection is given: "list", "tuple", "generator" or "refilling".
    form: str | None = None

    def __repr__(self):
        return self.shown(set())

    def shown(self, met):
        name = self.recipe.name if isinstance(self.recipe, Record) else self.form or self.recipe[0]
        if is_leaf(self.recipe):
            return f"{name}({self.content!r})"
        if self in met:
            return f"<that {name} again>"
        met.add(self)
        return f"{name}({', '.join([child.shown(met) for child in self.children])})"

    @property
    def children(self):
        if isinstance(self.recipe, Record):
            return list(self.content.values())
        if is_leaf(self.recipe):
            return []
        return [part for item in self.content for part in (item if isinstance(item, tuple) else [item])]

    def walk(self):
        """This node and all that it leads to, each once."""
        found, waiting = {}, [self]
        while waiting:
            node = waiting.pop()
            if node not in found:
                found[node] = None
                waiting += node.children
        return list(found)


@dataclass
class Draw:
    seed: int
    format: str
    call: str
    options: dict
    # The keywords of a SerializationContext, or None for a call without one.
    context: dict | None
    # The type of the whole document, and its value.
    recipe: tuple = None
    value: Node = None

    def setting(self, name, otherwise=None):
        """An option as the call sees it."""
        return (self.context or {}).get(name, self.options.get(name, otherwise))

    @property
    def type_mode(self):
        return self.setting("type_mode", TypeMode.AUTO)

    @property
    def keeps_types(self):
        """Whether a value under Any is tagged with its type."""
        return self.type_mode is TypeMode.AGGRESSIVE or self.options.get("whole_state", False)
