"""Drawn classes that use each part of pickle's protocol, in drawn graphs. A pickle round trip is the judge."""

import copyreg
import pickle
import random
import sys

import pytest

from shapeshift import LimitError, types_in

HERE = sys.modules[__name__]
MAKERS = ("default", "class", "function", "copyreg", "reduce_ex", "new arguments", "new keywords")
STATES = ("attributes", "slots", "none", "own dict", "own tuple", "setter")


def build(cls, key):
    made = cls(key)
    made.built_by = "function"
    return made


def set_from_outside(instance, state):
    vars(instance).update(state, was_set="outside")


def draw_class(chance, name):
    maker, state, base = chance.choice(MAKERS), chance.choice(STATES), chance.choice((object, object, list, dict))
    is_explicit = maker in ("class", "function", "copyreg", "reduce_ex")

    def attributes(self):
        return {key: item for key, item in vars(self).items() if key not in ("key", "secret") or not is_explicit}

    def new(cls, *arguments, **keywords):
        made = base.__new__(cls)
        made.given_to_new = repr((len(arguments), sorted(keywords)))
        return made

    def reduction(self, protocol=None):
        function, arguments = (build, (cls, self.key)) if maker == "function" else (cls, (self.key,))
        items = iter(self) if base is list else None, iter(self.items()) if base is dict else None
        own = attributes(self) if state in ("attributes", "setter") else self.__getstate__()
        return (function, arguments, own, *items, *([set_from_outside] if state == "setter" else []))

    body = {"__module__": __name__, "__new__": new, "__init__": lambda self, key: setattr(self, "key", key)}
    body |= {"__eq__": object.__eq__, "__hash__": object.__hash__}
    body |= {
        "slots": {"__slots__": ("first", "__dict__")},
        "none": {"__getstate__": lambda self: None},
        "own dict": {
            "__getstate__": attributes,
            "__setstate__": lambda self, found: vars(self).update(found, was_set="dict"),
        },
        "own tuple": {
            "__getstate__": lambda self: (1, attributes(self)),
            "__setstate__": lambda self, found: vars(self).update(found[1], was_set="tuple"),
        },
    }.get(state, {})
    body |= {
        "class": {"__reduce__": reduction},
        "function": {"__reduce__": reduction},
        "reduce_ex": {"__reduce_ex__": reduction},
        "new arguments": {"__getnewargs__": lambda self: (self.key, 2)},
        "new keywords": {"__getnewargs_ex__": lambda self: ((), {"key": self.key})},
        # With nothing for its arguments, our blank instance runs no `__new__` of the class's.
        "default": {"__new__": base.__new__},
    }.get(maker, {})
    cls = type(name, (base,), body)
    return cls, reduction if maker == "copyreg" else None


def draw_graph(chance, classes):
    """Arguments hold only objects that were made before."""
    objects = []

    def value(pool):
        kind = chance.randrange(7)
        if kind < 3 and pool:
            return chance.choice(pool)
        if kind == 3:
            return chance.choice((list, tuple))(value(pool) for _ in range(chance.randrange(3)))
        return chance.choice((None, 1, 2.5, "text", b"bytes", True, float("inf")))

    for _ in range(chance.randint(1, 7)):
        objects.append(chance.choice(classes)(value(objects if chance.random() < 0.3 else ())))
    for made in objects:
        for name in chance.sample(("first", "second", "secret"), chance.randrange(4)):
            setattr(made, name, value(objects))
        if isinstance(made, list):
            made += [value(objects) for _ in range(chance.randrange(3))]
        if isinstance(made, dict):
            made.update({key: value(objects) for key in chance.sample(("a", "$id", 1, (2,)), chance.randrange(3))})
    return objects


def outline(value, seen):
    """All that a value holds, with a number for an object that has been met."""
    if type(value) is tuple:
        return tuple(outline(item, seen) for item in value)
    if not isinstance(value, list) and not hasattr(value, "__dict__"):
        return repr(value)
    if id(value) in seen:
        return seen[id(value)]
    seen[id(value)] = len(seen)
    contents = value.items() if isinstance(value, dict) else value if isinstance(value, list) else ()
    attributes = [*sorted(getattr(value, "__dict__", {}).items()), getattr(value, "first", "absent")]
    return [type(value), [outline(item, seen) for item in (*contents, *attributes)]]


@pytest.mark.parametrize("seed", range(150))
def test_a_graph_comes_back_as_from_pickle(referring, seed, monkeypatch):
    chance, classes = random.Random(seed), []
    for number in range(3):
        cls, reduction = draw_class(chance, f"Drawn{number}")
        monkeypatch.setattr(HERE, cls.__name__, cls, raising=False)
        if reduction is not None:
            monkeypatch.setitem(copyreg.dispatch_table, cls, reduction)
        classes.append(cls)
    graph = draw_graph(chance, classes)
    s = referring(whole_state=True, types=types_in(graph))
    try:
        data = s.serialize(graph)
    except LimitError as error:
        # pickle makes such an object twice, or never ends.
        assert "made from something that holds it" in error.reason
        return
    assert outline(s.deserialize(data), {}) == outline(pickle.loads(pickle.dumps(graph, 4)), {})
