"""Makes a draw from a seed.

Hypothesis draws only the seed. A draw takes hundreds of choices, and its own would be slower and lean to the simple
ones, where these tests need rare features to meet. To keep failures short, many draws are small.
"""

import functools
import itertools
import random

from hypothesis import Phase, settings, strategies as st

from shapeshift import Limits, References
from tests.combinations import vocabulary as words
from tests.combinations.recipes import NONE, Draw, Field, Node, Record, is_leaf
from tests.combinations.vocabulary import CLASS_MARKS, DEFAULTS, FORMATS, LEAVES, MEMBER_MARKS, OPEN_KINDS

COMMON = [("int",), ("str",), ("date",), ("float",)]
SELF_KINDS = ("optional self", "list of self", "dict of self")
# Past the depth at which a graph is written in parts.
LONG_CHAIN = 103


def has_references(draw):
    is_implied = draw.options.get("whole_state") and FORMATS[draw.format].serializer.preserves_references
    return draw.options.get("references", References.ALLOW_CYCLES if is_implied else References.OFF) != References.OFF


def is_saved_whole(record, draw):
    return record.kind in OPEN_KINDS and bool(draw.options.get("whole_state") or "whole_state" in record.marks)


class Chooser:
    def __init__(self, rng):
        self.rng = rng

    def chance(self, share):
        return self.rng.random() > 1 - share

    def pick(self, choices):
        return self.rng.choice(list(choices))

    def some(self, table, share):
        return {name: self.pick(values) for name, values in table.items() if self.chance(share)}


class Types(Chooser):
    """Draws the types that read back exactly in every format that has all of the tokens."""

    kinds = (*OPEN_KINDS, "TypedDict", "NamedTuple")

    def __init__(self, rng, leaves):
        super().__init__(rng)
        self.leaves = list(leaves)
        self.count = 0

    def new_name(self):
        self.count += 1
        return f"C{self.count}"

    def makers(self):
        return [self.sequence, self.set, self.map, self.tuple, self.union, self.union, self.record, self.record]

    def any(self, depth):
        return self.leaf() if depth <= 0 or self.chance(0.15) else self.pick(self.makers())(depth - 1)

    def leaf(self):
        return self.pick(COMMON) if self.chance(0.3) else (self.pick(self.leaves),)

    def key(self):
        first, second = ((self.pick(name for name in self.leaves if LEAVES[name].is_key),) for _ in range(2))
        return self.pick([first, first, ("tuple", first, second), ("union", first, second)])

    def sequence(self, depth):
        return (self.pick(words.SEQUENCES), self.any(depth))

    def set(self, depth):
        return (self.pick(words.SETS), self.key())

    def map(self, depth):
        return (self.pick(words.MAPS), self.key() if self.chance(0.4) else ("str",), self.any(depth))

    def tuple(self, depth):
        return ("tuple", *[self.any(depth) for _ in range(self.rng.randint(0, 3))])

    def cases(self, depth):
        """Often of one shape, so that only their contents tell them apart."""
        lookalike = self.pick([None, None, self.record, lambda depth: ("list", self.pick(COMMON))])
        return [(lookalike or self.any)(depth) for _ in range(self.rng.randint(2, 3))]

    def union(self, depth):
        return ("union", *self.cases(depth))

    def names(self):
        return [name for name in ("a", "b", "long_name") if self.chance(0.6)]

    def field(self, name, depth):
        recipe = self.any(depth)
        return Field(name, ("union", recipe, NONE), "none") if self.chance(0.3) else Field(name, recipe)

    def record(self, depth):
        return Record(self.pick(self.kinds), self.new_name(), in_order([self.field(n, depth) for n in self.names()]))


def in_order(fields):
    return tuple(sorted(fields, key=lambda field: field.default is not None))


class PydanticTypes(Types):
    """Draws the members of a model, which pydantic must understand too."""

    kinds = ("pydantic",)

    def __init__(self, outer):
        super().__init__(outer.rng, [name for name, leaf in LEAVES.items() if leaf.suits_pydantic])
        self.new_name = outer.new_name


class MarkedTypes(Types):
    """Draws from all of the vocabulary."""

    kinds = words.KINDS

    def __init__(self, rng, draw):
        super().__init__(rng, LEAVES)
        self.draw = draw
        self.records = []
        # A value is written as any case that takes it, so what cases have in common must read back unchanged.
        self.is_case = False
        self.keeps_types = draw.keeps_types

    def within(self, is_case, make, *arguments):
        outer, self.is_case = self.is_case, is_case
        made = make(*arguments)
        self.is_case = outer
        return made

    def makers(self):
        makers = [*super().makers(), self.record, self.record, self.family, self.tagged, self.holder, self.marked_list]
        makers += [self.abstract, self.abstract, self.known_record, self.set_of_records]
        return makers if self.is_case else [*makers, self.undeclared, self.undeclared, self.optional, self.view]

    def leaf(self):
        recipe = super().leaf()
        return self.leaf() if self.is_case and LEAVES[recipe[0]].reads_back else recipe

    def cases(self, depth):
        return self.within(True, super().cases, depth)

    def optional(self, depth):
        return ("union", self.any(depth), NONE)

    def view(self, depth):
        """It leaves out only members that have defaults, so that it can be read through."""
        kind, record = self.pick(words.VIEWS), self.record(depth)
        hidden = [field.name for field in record.fields if field.default and self.chance(0.7)]
        names = [field.name for field in record.fields if (field.name in hidden) == words.VIEWS[kind]]
        return (kind, record, " ".join(names)) if names and not is_saved_whole(record, self.draw) else record

    def abstract(self, depth):
        kind = "Iterable" if self.is_case else self.pick(words.ABSTRACT)
        return (kind, self.pick([self.any, self.any, self.sequence, self.union, self.record])(depth))

    def marked_list(self, depth):
        return (self.pick(words.LIST_MARKS), self.any(depth))

    def holder(self, depth):
        return (self.pick(words.HOLDERS), self.within(False, self.any, depth), self.new_name())

    def set_of_records(self, depth):
        fields = (Field("a", self.key()), Field("long_name", self.pick(COMMON), "first value"))
        return (self.pick(words.SETS), Record("frozen", self.new_name(), fields))

    def known_record(self, depth):
        usable = [record for record in self.records if not (self.is_case and record.kind == "TypedDict")]
        return self.pick(usable) if usable else self.record(depth)

    def tagged(self, depth):
        name = self.pick(words.TAGS)
        if not words.TAGS[name][1]:
            return (name, *self.cases(depth))
        return (name, *[self.record(depth, self.pick(OPEN_KINDS), is_map=True) for _ in range(2)])

    def undeclared(self, depth):
        return ("Any", self.untyped(depth + 1))

    def untyped(self, depth):
        shape = self.pick(["leaf", "list", "tuple...", "set", "dict", "Iterable", "record"]) if depth > 0 else "leaf"
        if shape == "leaf":
            return (self.pick(words.UNDECLARED),)
        if shape == "set":
            return (shape, ("int",))
        if shape == "dict":
            return (shape, self.pick([("str",), ("str",), ("int",)]), self.untyped(depth - 1))
        if shape != "record":
            return (shape, self.untyped(depth - 1))
        # A document that names a class reads only where that class is registered.
        is_registered = self.keeps_types or self.chance(0.5)
        fields = (Field("a", ("int",)), Field("b", ("str",)))
        return Record(self.pick(OPEN_KINDS), self.new_name(), fields, is_registered=is_registered)

    def family(self, depth):
        base = self.record(depth, self.pick(OPEN_KINDS), is_map=True)
        added = (Field("added", self.pick(COMMON), "first value"),) if self.chance(0.7) else ()
        is_registered = "polymorphic" not in base.marks
        return ("family", base, Record(base.kind, self.new_name(), added, base=base, is_registered=is_registered))

    def flat_record(self):
        name = self.new_name()
        fields = [self.field(f"{name.lower()}_{member}", 0) for member in self.names() or ["a"]]
        return Record(self.pick(OPEN_KINDS), name, in_order(fields))

    def field(self, name, depth, mark=None):
        entry = MEMBER_MARKS.get(mark, words.MemberMark())
        recipe = entry.recipe(self) if entry.recipe else self.any(depth)
        default = entry.default
        if default is None and self.chance(0.5):
            is_constant = recipe[0] in LEAVES and LEAVES[recipe[0]].is_key
            default = "first value" if is_constant else "empty" if recipe[0] in ("list", "dict") else "none"
        if default == "none" and mark == "converter":
            default = "first value"
        return Field(name, ("union", recipe, NONE) if default == "none" else recipe, default, mark)

    def record(self, depth, kind=None, is_map=False):
        """`is_map`: its members are its own and have names, as a tag or a subclass needs."""
        kind = kind or self.pick(self.kinds)
        marks = [name for name, mark in CLASS_MARKS.items() if kind in mark.kinds and self.chance(0.08)]
        marks = [name for name in marks if not (is_map and CLASS_MARKS[name].is_positional)]
        outer, self.keeps_types = self.keeps_types, self.keeps_types or "whole_state" in marks
        if kind == "pydantic":
            fields = [PydanticTypes(self).field(name, depth) for name in self.names()]
        else:
            fields = self.within(self.is_case and kind == "TypedDict", self.fields, depth, kind, marks, is_map)
        self.keeps_types = outer
        name = self.new_name()
        if kind in OPEN_KINDS and "keys" not in marks and self.chance(0.6 if is_map else 0.1):
            fields.append(Field("kind", ("tag", name), "tag"))
        record = Record(kind, name, in_order(fields), tuple(marks), None, self.chance(0.2), self.chance(0.15))
        if kind in ("TypedDict", "NamedTuple"):
            record = record._replace(is_registered=False)
        self.records.append(record)
        return record

    def fields(self, depth, kind, class_marks, is_map):
        entries = [CLASS_MARKS[name] for name in class_marks]
        common = next((entry.every_member for entry in entries if entry.every_member), None)
        is_closed = is_map or any(entry.is_positional for entry in entries)
        fields = []
        for name in self.names():
            usable = [n for n, m in MEMBER_MARKS.items() if kind in m.kinds and not (is_closed and m.takes_other_names)]
            mark = common or (self.pick(usable) if usable and self.chance(0.4) else None)
            is_closed |= mark is not None and MEMBER_MARKS[mark].takes_other_names
            field = self.field(name, depth, mark)
            # It has no factories, so its instances would share one default list.
            fields.append(field._replace(default=None) if (kind, field.default) == ("NamedTuple", "empty") else field)
        if not common and self.chance(0.25):
            shape = self.pick(SELF_KINDS)
            fields.append(Field("more", (shape, None), "none" if shape == "optional self" else None))
        return fields


class Values(Chooser):
    """Draws the value of a type. Without a draw, nothing in it is shared."""

    def __init__(self, rng, draw=None, leaf_value=None):
        super().__init__(rng)
        self.draw = draw
        self.leaf_value = leaf_value or (lambda name: self.pick(LEAVES[name].values))
        self.finished = {}
        self.open = []
        self.has_cycle = False
        self.budget = 40

    def size(self):
        return self.pick([0, 1, 2, 2, 3]) if self.budget > 0 else 0

    def of(self, recipe):
        self.budget -= 1
        kind, *parts = recipe
        if is_leaf(recipe):
            return Node(recipe, self.leaf_value(kind))
        if kind == "tag":
            return Node(("str",), parts[0])
        if kind in ("union", "family") or kind in words.TAGS:
            return self.of(self.pick(parts))
        if self.draw and recipe in self.finished and self.chance(0.3):
            return self.finished[recipe]
        node = self.record(recipe) if isinstance(recipe, Record) else self.container(recipe)
        # A generator can be written only once.
        if not any(inner.form in ("generator", "refilling") for inner in node.walk()):
            self.finished[recipe] = node
        return node

    def container(self, recipe):
        kind, *parts = recipe
        if kind == "tuple":
            return Node(recipe, [self.of(part) for part in parts])
        if kind == "Any" or kind in words.HOLDERS or kind in words.VIEWS:
            return Node(recipe, [self.of(parts[0])])
        if kind == "extras":
            return Node(recipe, [(Node(("str",), f"other{at}"), self.of(parts[0])) for at in range(self.size())])
        if kind in words.SETS:
            return Node(recipe, self.distinct(parts[0])[: None if self.has_one_order(parts[0]) else 1])
        if kind in words.MAPS:
            return Node(recipe, [(key, self.of(parts[1])) for key in self.distinct(parts[0])])
        form = self.pick(words.ABSTRACT[kind][1]) if kind in words.ABSTRACT else None
        if form == "refilling" and has_references(self.draw):
            # An object is then written once, by its identity.
            form = "generator"
        return Node(recipe, [self.of(parts[0]) for _ in range(self.size())], form)

    def has_one_order(self, recipe):
        if self.draw is None or self.draw.options.get("sort_keys"):
            return True
        parts = [field.recipe for field in recipe.fields] if isinstance(recipe, Record) else recipe[1:]
        return all(map(self.has_one_order, parts)) if parts else recipe[0] in words.STEADY_HASHES

    def distinct(self, recipe):
        def key(node):
            return node.content if is_leaf(node.recipe) else tuple(map(key, node.children))

        return list({key(node): node for node in [self.of(recipe) for _ in range(self.size())]}.values())

    def record(self, recipe):
        node = Node(recipe, {})
        self.open.append(node)
        for field in recipe.fields:
            if field.default and self.chance(0.3):
                if recipe.kind != "TypedDict":
                    node.content[field.name] = DEFAULTS[field.default](field.recipe)
            elif field.recipe[0] in SELF_KINDS:
                node.content[field.name] = self.selves(field.recipe[0], recipe.base or recipe)
            else:
                node.content[field.name] = self.of(field.recipe)
        self.open.pop()
        if self.draw and recipe.kind in ("dataclass", "plain") and self.chance(0.4):
            is_allowed = recipe.kind == "dataclass" or "members_only" in recipe.marks
            if is_allowed or is_saved_whole(recipe, self.draw):
                node.content["stray"] = self.of(self.pick([("tuple...", ("int",)), ("list", ("date",)), ("str",)]))
        return node

    def selves(self, shape, recipe):
        if shape == "list of self":
            return Node(("list", recipe), [self.relative(recipe) for _ in range(self.size())])
        if shape == "dict of self":
            pairs = [(Node(("str",), f"k{at}"), self.relative(recipe)) for at in range(self.size())]
            return Node(("dict", ("str",), recipe), pairs)
        if len(self.open) == 1 and has_references(self.draw) and self.chance(0.15):
            return self.chain(recipe)
        return self.relative(recipe) if self.size() else Node(NONE, None)

    def relative(self, recipe):
        if recipe.kind in (*OPEN_KINDS, "TypedDict") and self.chance(0.3 if has_references(self.draw) else 0.02):
            self.has_cycle = True
            return self.pick(node for node in self.open if recipe in (node.recipe, node.recipe.base))
        return self.of(recipe)

    def chain(self, recipe):
        self.budget, last = 0, Node(NONE, None)
        for _ in range(LONG_CHAIN):
            link = self.record(recipe)
            link.content["more"], last = last, link
        return last


def draw_options(chooser, format_name):
    serializer = FORMATS[format_name].serializer
    taken = _keywords(serializer)
    options = chooser.some({k: v for k, v in words.OPTIONS.items() if k in taken}, chooser.pick([0.04, 0.15, 0.3]))
    if "references" not in options and chooser.chance(0.3):
        options["references"] = chooser.pick(words.OPTIONS["references"])
    # Each of these pairs is refused by the constructor.
    if not serializer.preserves_references:
        options.pop("references", None)
    if "whole_state" in options:
        options.pop("fallback", None)
    if "references" in options or "whole_state" in options:
        options.pop("own_extensions", None)
    if "nan_as_null" in options:
        options.pop("allow_nan", None)
    return options


_keywords = functools.cache(words.keywords_of)


def draw_from(seed):
    rng = random.Random(seed)
    chooser = Chooser(rng)
    # Only these two have references, so they are drawn more often.
    format_name = chooser.pick(["json", "msgpack", *FORMATS])
    call = chooser.pick(FORMATS[format_name].calls)
    has_context = call not in words.CALLS_WITHOUT_CONTEXT and chooser.chance(0.25)
    context = chooser.some(words.CONTEXT_OPTIONS, 0.25) if has_context else None
    draw = Draw(seed, format_name, call, draw_options(chooser, format_name), context)

    recipe = MarkedTypes(rng, draw).any(chooser.pick([1, 1, 2, 2, 3]))
    values = Values(rng, draw)
    if call in words.STREAMS:
        draw.recipe = ("Iterable", recipe)
        draw.value = values.of(draw.recipe)
    elif call == "fragment" or FORMATS[format_name].needs_map:
        draw.recipe = ("dict", ("str",), recipe)
        draw.value = Node(draw.recipe, [(Node(("str",), key), values.of(recipe)) for key in ("other", "part")])
    else:
        draw.recipe = ("list", recipe) if chooser.chance(0.3) else recipe
        draw.value = values.of(draw.recipe)
    if values.has_cycle and not has_references(draw):
        # Otherwise pure mode ends at the recursion limit, which is sooner than the default.
        draw.options["limits"] = Limits(max_depth=30)
        (context or {}).pop("limits", None)
    return draw


@st.composite
def draws_with(draw, condition):
    """Tries seeds in turn, since a condition may be too rare to filter for."""
    # Spread, since Hypothesis likes numbers that are close together.
    seeds = itertools.count(1000 * draw(st.integers(0, 2**32)))
    return next(filter(condition, map(draw_from, seeds)))


draws = draws_with(lambda draw: True)


def examples(times):
    """Settings for a test of `draws`, as a multiple of SHAPESHIFT_EXAMPLES. A seed cannot be shrunk."""
    count = round(times * settings.default.max_examples)
    return settings(max_examples=count, phases=[Phase.explicit, Phase.generate])


def first_draws(count):
    """For a test that needs many at once."""
    return [draw_from(seed) for seed in range(count)]
