"""What a value must read back as: itself, but for the table of exceptions in docs/serializers.md."""

import base64
import collections
import math
import re
from collections.abc import Iterator

import numpy as np

from shapeshift import SerializationError, TypeMode, Value
from tests.combinations import vocabulary as words
from tests.combinations.building import Maker, attributes_of
from tests.combinations.generator import SELF_KINDS, has_references, is_saved_whole
from tests.combinations.recipes import NONE, Record, is_leaf
from tests.combinations.vocabulary import DEFAULTS, FORMATS, LEAVES, MEMBER_MARKS


class Differs(AssertionError):
    pass


def require(holds, path, what, back):
    if not holds:
        raise Differs(f"{path}: expected {what}, read {back!r:.300}")


def check_read_back(trial, back):
    draw = trial.draw
    if draw.call == "fragment":
        Expectation(trial).check(draw.recipe[-1], draw.value.content[-1][1], back, "$.part")
    elif "documents" in draw.call and draw.context is None:
        # Each document has ids of its own.
        require(len(back) == len(draw.value.content), "$", f"{len(draw.value.content)} documents", back)
        for at, (node, item) in enumerate(zip(draw.value.content, back, strict=True)):
            Expectation(trial).check(draw.recipe[-1], node, item, f"document {at}")
    else:
        Expectation(trial).check(draw.recipe, draw.value, back, "$")


def may_be_unreadable(trial, code, message):
    """Whether an option asks for this error on reading what was written."""
    draw = trial.draw
    if "max_string_length" in message:
        # A member's name counts against it on reading, where that comes out of turn or is offered to a hook.
        return int(re.search(r"max_string_length=(\d+)", message)[1]) < len("wire name-0")
    if code == "limit":
        return any(name in message for name in ("max_buffered_size", "max_hash_collisions", "max_aliased_values"))
    if (draw.format, draw.call) == ("taml", "fragment") and 'no member "part" in a vector' in message:
        # A path finds no name in a map whose values are all empty: docs/formats/taml.md.
        return True
    if draw.type_mode is TypeMode.NONE and "'union'" in repr(draw.recipe):
        # With no tag, a map goes to the case whose names fit it best, which may then refuse it.
        return True
    # A subclass is then read as its base, to which its own members are unknown.
    has_subclass = any(getattr(node.recipe, "base", None) for node in draw.value.walk())
    return draw.type_mode is TypeMode.NONE and has_subclass and "unknown member" in message


def is_same_leaf(expected, back):
    if type(back) is not type(expected):
        return False
    if isinstance(expected, np.ndarray):
        return back.dtype == expected.dtype and np.array_equal(back, expected) and back.flags.forc
    if type(getattr(back, "tzinfo", None)).__name__ == "TzInfo":
        # pydantic has a class of its own for an offset.
        return back.isoformat() == expected.isoformat()
    # A repr shows the sign of a zero, the scale of a Decimal and the zone of a datetime.
    return back == expected if isinstance(expected, Value) else repr(back) == repr(expected)


def cases_of(recipe):
    is_union = recipe[0] == "union" or recipe[0] in words.TAGS
    return [case for part in recipe[1:] for case in cases_of(part)] if is_union else [recipe]


class Expectation:
    def __init__(self, trial):
        self.trial, self.draw = trial, trial.draw
        self.keeps_identity = has_references(self.draw)
        self.keeps_order = not self.draw.setting("sort_keys") and self.draw.format != "toml"
        self.keeps_types = self.draw.keeps_types
        self.read_for = {}
        self.taken = {}
        self.models = self.structs = 0

    def check(self, declared, node, back, path):
        cases = cases_of(declared)
        if self.is_another_case(cases, node, back):
            return
        kind = node.recipe[0]
        if is_leaf(node.recipe):
            leaf = LEAVES.get(kind)
            expected = leaf.reads_back(node.content, self) if leaf and leaf.reads_back else node.content
            require(is_same_leaf(expected, back), path, repr(expected), back)
        elif kind == "Any":
            self.check_undeclared(node.content[0], back, path, self.keeps_types)
        elif kind in words.VIEWS:
            # It is a copy, whatever else refers to the object.
            _, record, names = node.recipe
            hidden = [field.name for field in record.fields if (field.name in names.split()) == words.VIEWS[kind]]
            self.check_record(node.content[0], back, path, hidden)
        elif not self.was_met(node, back, path):
            if isinstance(node.recipe, Record):
                self.check_record(node, back, path)
            else:
                self.check_container(node, back, path)

    def is_another_case(self, cases, node, back):
        """The exceptions for a union, where the value read is of another case than the one written."""
        kind, content = node.recipe[0], node.content
        if len(cases) == 1:
            return False
        if back is None and NONE in cases:
            while node.recipe[0] == "Any":
                node = node.content[0]
            is_null = kind == "not finite" and math.isnan(LEAVES[kind].reads_back(math.inf, self))
            return is_null or node.recipe == NONE or (kind == "Value" and content.kind == "null")
        if ("Level",) in cases and type(content) is int and type(back) is words.Level:
            return back == content
        if kind in ("int", "gt", "list", "short list") and self.became_floats(node, back):
            return True
        others = [case for case in cases if case not in (node.recipe, NONE)]
        return (
            self.draw.type_mode is TypeMode.NONE and node.recipe != NONE and any(self.may_be(c, back) for c in others)
        )

    def became_floats(self, node, back):
        """Ints that their own case refuses are taken by a case of floats, if those equal them."""
        if float not in map(type, back if type(back) is list else [back]):
            return False
        value = Maker(self.trial.builder).value(node)
        try:
            self.trial.serializer().serialize({"a": value}, dict[str, self.trial.builder.annotation(node.recipe)])
        except SerializationError:
            return back == value
        return False

    def may_be(self, recipe, back):
        kind = recipe[0]
        if is_leaf(recipe):
            return type(back) in map(type, LEAVES[kind].values)
        if kind == "family":
            return self.may_be(recipe[1], back)
        return type(back) is self.class_of(recipe)

    def class_of(self, recipe):
        if isinstance(recipe, Record):
            return dict if recipe.kind == "TypedDict" else self.trial.builder.annotation(recipe)
        if recipe[0] in words.HOLDERS:
            return self.trial.builder.holders[recipe]
        return (words.SEQUENCES | words.SETS | words.MAPS | {"tuple": tuple, "extras": dict}).get(recipe[0], list)

    def was_met(self, node, back, path):
        """Checks that objects are shared just where they were, or with references off, nowhere."""
        is_immutable = node.recipe[0] in ("tuple", "tuple...", "frozenset", "NamedTuple", "frozen", "extras")
        # pydantic builds the members of a model, and copies collections as it does.
        if is_immutable or node.form == "tuple" or (self.models and not isinstance(node.recipe, Record)):
            return False
        if self.keeps_identity and node in self.read_for:
            require(back is self.read_for[node], path, "the object that was read before", back)
            return True
        require(id(back) not in self.taken, path, "an object of its own", back)
        self.read_for[node] = self.taken[id(back)] = back
        return False

    def check_container(self, node, back, path):
        kind, *parts = node.recipe
        if kind == "Iterator":
            require(isinstance(back, Iterator), path, "an iterator", back)
            back = list(back)
        cls = self.class_of(node.recipe)
        # Saved state keeps the class of what an abstract collection holds.
        is_kept = "whole_state" in repr((self.draw.options, self.draw.recipe))
        cls = tuple if is_kept and node.form == "tuple" and type(back) is tuple else cls
        require(type(back) is cls, path, f"a {cls.__name__}", back)
        if kind in words.HOLDERS:
            return self.check(parts[0], node.content[0], back.held, f"{path}.held")
        require(len(back) == len(node.content), path, f"{len(node.content)} entries", back)
        if kind in words.SETS:
            for item in node.content:
                self.find(parts[0], item, back, path)
        elif issubclass(cls, dict):
            key_type = ("str",) if kind == "extras" else parts[0]
            keys = [self.find(key_type, key, back, path) for key, _ in node.content]
            if cls is collections.OrderedDict or self.keeps_order:
                require(keys == list(back), path, f"the order {keys}", back)
            for key, (_, item) in zip(keys, node.content, strict=True):
                self.check(parts[-1], item, back[key], f"{path}[{key!r}]")
        else:
            for at, (item, found) in enumerate(zip(node.content, back, strict=True)):
                self.check(parts[at] if kind == "tuple" else parts[0], item, found, f"{path}[{at}]")

    def find(self, declared, node, keys, path):
        # Its own self comes before another case that it may have been read as.
        for recipe in (node.recipe, declared):
            for key in keys:
                try:
                    self.check(recipe, node, key, path)
                    return key
                except Differs:
                    continue
        return require(False, path, f"the key {node}", keys)

    def check_record(self, node, back, path, hidden=()):
        record = node.recipe
        if record.base and self.draw.type_mode is TypeMode.NONE:
            record = record.base
        require(type(back) is self.class_of(record), path, f"a {record.name}", back)
        members = dict(back) if record.kind == "TypedDict" else attributes_of(back, record)
        is_whole = is_saved_whole(record, self.draw)
        self.models += record.kind == "pydantic"
        self.structs += record.kind == "Struct"
        outer, self.keeps_types = self.keeps_types, self.keeps_types or is_whole
        for field in record.fields:
            if field.name not in node.content or (field.name in hidden and record.kind == "TypedDict"):
                continue
            inner = node.content[field.name]
            # A vector can leave out only its tail.
            is_held = field.mark == "write_if" and "positional" in record.marks and members[field.name] == inner.content
            if field.name in hidden or (field.mark and MEMBER_MARKS[field.mark].is_left_out(inner) and not is_held):
                inner = DEFAULTS[field.default](field.recipe)
            require(field.name in members, path, f"the member {field.name}", members)
            if field.mark == "flatten":
                # It has no id, so it is not shared.
                self.read_for.pop(inner, None)
            declared = inner.recipe if field.recipe[0] in SELF_KINDS else field.recipe
            self.check(declared, inner, members.pop(field.name), f"{path}.{field.name}")
        self.models -= record.kind == "pydantic"
        self.structs -= record.kind == "Struct"
        self.keeps_types = outer
        if is_whole and "stray" in node.content:
            require("stray" in members, path, "the attribute stray", members)
            self.check_undeclared(node.content["stray"], members.pop("stray"), f"{path}.stray", keeps_types=True)
        if is_whole and record is not node.recipe:
            # The members of the subclass are then attributes like any other.
            return
        if is_whole and self.draw.call == "fragment" and "Tagged" in repr(self.draw.recipe):
            # The tag of a definition that lies elsewhere: docs/saved-state.md.
            members.pop("kind", None)
        require(not members, path, "no other member", members)

    def check_undeclared(self, node, back, path, keeps_types):
        kind, keeps = node.recipe[0], FORMATS[self.draw.format].keeps
        has_tags = keeps_types or self.draw.type_mode is not TypeMode.NONE
        if is_leaf(node.recipe):
            # The enum is registered.
            is_kept = keeps_types or kind in keeps or (kind == "Color" and has_tags)
            expected = node.content if is_kept else self.plain_leaf(kind, node.content)
            is_msgspecs = self.structs and self.draw.format in ("json", "msgpack", "plain text")
            if (
                kind == "Decimal"
                and not keeps_types
                and (is_msgspecs or self.draw.options.get("own_extensions") is False)
            ):
                expected = str(node.content)
            elif kind == "Decimal" and not keeps_types and self.is_written_as_int(node.content):
                expected = int(expected)
            return require(is_same_leaf(expected, back), path, repr(expected), back)
        if self.was_met(node, back, path):
            return None
        if isinstance(node.recipe, Record):
            if node.recipe.is_registered and has_tags:
                return self.check_record(node, back, path)
            content = {k: v for k, v in node.content.items() if k != "stray" or is_saved_whole(node.recipe, self.draw)}
            require(type(back) is dict, path, "a dict", back)
            entries, back = content.items(), {name.lower(): item for name, item in back.items()}
        elif kind == "dict":
            name = (lambda key: key) if keeps_types or "int key" in keeps else str
            entries = [(name(key.content), item) for key, item in node.content]
            require(type(back) is dict, path, "a dict", back)
        else:
            cls = self.class_of(node.recipe) if keeps_types or kind in keeps else list
            require(type(back) is cls, path, f"a {cls.__name__}", back)
            items = node.content
            if kind == "set":
                items, back = sorted(items, key=lambda item: item.content), sorted(back)
            entries, back = list(enumerate(items)), dict(enumerate(back))
        require(set(back) == {key for key, _ in entries}, path, f"the keys {[key for key, _ in entries]}", back)
        for key, item in entries:
            self.check_undeclared(item, back[key], f"{path}[{key!r}]", keeps_types)
        return None

    def is_written_as_int(self, number):
        """UBJSON's H is an int if it has only digits, and MessagePack's extension has no positive exponent."""
        exponent = number.as_tuple().exponent
        return {"ubjson": exponent == 0, "msgpack": exponent > 0}.get(self.draw.format, False)

    def plain_leaf(self, kind, value):
        if kind == "Color":
            return value.name if self.draw.setting("enums") == "name" else value.value
        if kind == "bytes":
            return base64.b64encode(value).decode()
        if kind == "Decimal" and self.draw.format != "plain text":
            return int(value) if str(value).isdigit() else float(value)
        return str(value) if kind in ("date", "Decimal") else value
