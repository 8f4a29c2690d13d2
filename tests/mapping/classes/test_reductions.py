"""Saved state by pickle's protocol, and what a file may name and call."""

import collections
import copyreg
import datetime
import functools
import math
import operator
import os
import pickle
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
import pytest

from shapeshift import UNSET, Constraint, Member, Rebuilder, SerializationError, Unset, types_in
from shapeshift.json import JsonSerializer
from tests.support import read, refused

CALLS = []


class Thing:
    def __init__(self, **attributes):
        CALLS.append("Thing")
        vars(self).update(attributes)


class Login:
    def __init__(self, name, password=None):
        self.name, self.password = name, password

    def __reduce__(self):
        return Login, (self.name,)


class Listed(Login):
    __reduce__ = object.__reduce__


class Sized:
    def __new__(cls, size, *, unit="m"):
        made = super().__new__(cls)
        made.size, made.unit = size, unit
        return made

    def __getnewargs_ex__(self):
        return (self.size,), {"unit": self.unit}

    def __getstate__(self):
        return None


def make_one(cls, *arguments):
    CALLS.append(cls)
    return cls(*arguments)


class Helped:
    def __init__(self, content: Any = None):
        self.content = content

    def __reduce__(self):
        return make_one, (Helped, self.content)


class Only:
    def __reduce__(self):
        return "ONLY"


ONLY = Only()
copyreg.pickle(Listed, lambda listed: (Listed, (listed.name,)))


def again(cls, value, declared=Any):
    types = types_in(value)
    data = cls(whole_state=True, types=types).serialize(value, declared)
    return cls(whole_state=True, types=types).deserialize(data, declared)


@pytest.mark.parametrize("cls", [Login, Listed])
@pytest.mark.parametrize("is_declared", [False, True])
def test_what_a_reduction_leaves_out_is_not_written(referring, cls, is_declared):
    s, declared = referring(whole_state=True, types=[] if is_declared else [cls]), cls if is_declared else Any
    data = s.serialize(cls("a", "hunter2"), declared)
    assert b"hunter2" not in data
    assert vars(s.deserialize(data, declared)) == {"name": "a", "password": None}


def test_new_arguments_names_and_functions(referring):
    back = again(referring, Thing(sized=Sized(3, unit="km"), only=[ONLY, pd.NA], call=math.sqrt, kind=Login))
    assert (vars(back.sized), back.call, back.kind) == ({"size": 3, "unit": "km"}, math.sqrt, Login)
    assert back.only[0] is ONLY and back.only[1] is pd.NA


def test_a_frame(referring):
    columns = {
        "nullable": pd.array([1, None], "Int64"),
        "category": pd.Categorical(["a", "b"]),
        "text": ["x", None],
        "mixed": pd.Series(["x", (1, 2)], dtype=object),
        "zoned": pd.date_range("2024-01-01", periods=2, tz="Europe/Paris"),
        "period": pd.period_range("2024-01", periods=2, freq="M"),
        "float": [1.5, math.nan],
    }
    for frame in (pd.DataFrame(columns), pd.DataFrame(columns).set_index(["category", "zoned"])):
        pd.testing.assert_frame_equal(again(referring, frame), frame)


@pytest.mark.parametrize(
    "value",
    [
        pd.Period("2024-01"),
        pd.Timestamp("2024-01-01 00:00:00.000000001", tz="UTC"),
        slice(1, None, (2,)),
        range(1, 9, 2),
        UNSET,
        np.dtype([("a", "u1"), ("b", [("c", "<f8", (2,))])], align=True),
        np.dtype("<M8[s]"),
        np.True_,
        np.float64("inf"),
        complex(1, math.inf),
        collections.ChainMap({1: -math.inf}),
    ],
    ids=repr,
)
def test_a_value_comes_back_as_itself(referring, value):
    back = again(referring, Thing(value=value)).value
    assert (type(back), back) == (type(value), value)


@pytest.mark.parametrize(
    "array",
    [
        np.array([[None, "a"], [(1, 2), 1.5]], object),
        np.array([(1, 2.5)], np.dtype([("a", "u1"), ("b", "<f8")], align=True)),
        np.array([(1, ("a",))], [("a", "u1"), ("b", [("c", "O")])]),
        np.arange(6).reshape(2, 3, order="F"),
        np.ma.array([1, 2], mask=[0, 1]),
        np.rec.array([(1, 2.0)]),
    ],
)
def test_an_array(referring, array):
    back = again(referring, array)
    assert (type(back), back.dtype, back.strides) == (type(array), array.dtype, array.strides)
    assert back.tolist() == array.tolist()


def test_a_generator_goes_on_where_it_was(referring):
    generator = np.random.default_rng(1)
    generator.random(3)
    assert again(referring, generator).random() == generator.random()


class Bag(list):
    pass


class Word(str):
    pass


@dataclass
class Annotations:
    LIMIT: ClassVar[int] = 3
    counts: dict[str, int] = field(default_factory=dict)
    numbers: list[int] = field(default_factory=list)
    rows: Sequence[int] = ()
    name: str = ""
    ratio: float | None = 0.0
    when: datetime.datetime | None = None
    level: int | Unset = UNSET
    on_hit: Callable[..., Any] | None = None
    total: Annotated[int, Member(computed=True)] = field(init=False)

    def __post_init__(self):
        self.total = sum(self.numbers)


def test_an_annotated_attribute_keeps_its_subclass(referring):
    bag = Bag([1, 2])
    bag.owner = "me"
    value = Annotations(collections.defaultdict(int, a=1), bag, (1,), Word("a"), np.float64(2), pd.Timestamp(1))
    value.on_hit = make_one
    back = again(referring, value, Annotations)
    assert back == value and all(type(getattr(back, name)) is type(item) for name, item in vars(value).items())
    assert (back.counts["new"], back.numbers.owner, back.total, back.level) == (0, "me", 3, UNSET)


def test_a_subclass_is_held_to_the_annotation(referring):
    with refused("$.numbers", "Bag is not registered"):
        referring(whole_state=True).serialize(Annotations(numbers=Bag()), Annotations)
    value = Annotations()
    value.numbers = Bag(["a"])
    with refused("$.numbers", "expected list[int]"):
        referring(whole_state=True, types=[Bag]).serialize(value, Annotations)
    with refused("$.name", "no subclass of str"):
        read(referring(whole_state=True, types=[Bag]), {"name": {"$t": ["Bag", {"$items": []}]}}, Annotations)


def test_json_stays_valid_with_nan():
    s = JsonSerializer(whole_state=True, types=[Annotations, Thing])
    data = s.serialize(Thing(typed=Annotations(ratio=math.nan), free=[math.inf, np.float32("nan")]))
    JsonSerializer().deserialize(data)
    back = s.deserialize(data)
    assert math.isnan(back.typed.ratio) and back.free[0] == math.inf and np.isnan(back.free[1])


class Link:
    def __hash__(self):
        return hash(self.number)


@pytest.mark.parametrize("cls", [Link, Thing])
def test_a_long_chain_through_frozensets(referring, cls):
    link = None
    for number in range(1500):
        link, before = cls(), link
        link.number, link.before = number, frozenset([before])
    link, count = again(referring, link), 0
    while link is not None:
        (before,) = link.before
        assert before in link.before
        link, count = before, count + 1
    assert count == 1500


def test_types_in_lists_all_that_is_needed_in_a_stable_order(referring):
    parts = [Helped(), ONLY, Login("a"), math.sqrt, Thing()]
    assert types_in(parts) == [Helped, Login, Thing, math.sqrt, ONLY, Rebuilder(make_one, [Helped])]
    assert types_in(parts[::-1]) == types_in(parts) and types_in(parts, types=types_in(parts)) == []
    with refused("$[0]") as caught:
        referring(whole_state=True).serialize(parts)
    assert all(name in str(caught.value) for name in ("Helped", "Login", "Thing", "math.sqrt", "ONLY", "make_one"))


def test_classes_that_share_a_name(referring):
    first, second = (type("Twin", (), {"__module__": module}) for module in "ab")
    assert list(map(type, again(referring, [first(), second()]))) == [first, second]


def test_a_package_registers_what_it_offers_and_no_function(referring):
    s = referring(whole_state=True, types=[np.random, sys.modules[__name__]])
    assert s.deserialize(s.serialize(np.random.PCG64)) is np.random.PCG64
    with refused("$", "make_one is not registered"):
        s.serialize(make_one)


@pytest.mark.parametrize(
    ("value", "types", "reason"),
    [
        (Helped(), [Helped], "Rebuilder("),
        (Helped(), [Helped, make_one], "Rebuilder("),
        (Helped(), [Helped, Rebuilder(make_one)], "not registered as an argument"),
        (Helped([{1: Thing}]), [Helped, Thing, Rebuilder(make_one, [Helped])], "not registered as an argument"),
        (Login("a").__reduce__, [Login], "cannot be saved"),
        (functools.partial(lambda: 1), [functools.partial], "no name"),
        (ONLY, [Only], "ONLY is not registered"),
        (type("Native", (random.Random.__base__,), {})(), None, "state would be lost"),
    ],
)
def test_writing_raises_for_what_could_not_be_loaded(referring, value, types, reason):
    with pytest.raises((SerializationError, TypeError)) as caught:
        referring(whole_state=True, types=types or [type(value)]).serialize(value)
    assert reason in str(caught.value)


@pytest.mark.parametrize(
    "function", [getattr, eval, exec, open, type, os.system, pickle.loads, operator.methodcaller, "".join]
)
def test_what_is_no_rebuilder(function):
    with pytest.raises(TypeError, match="cannot be a Rebuilder"):
        Rebuilder(function)


def by_name(thing):
    return {"$t": "by name", "$v": f"{thing.__module__}.{thing.__qualname__}"}


def call(kind, function, *arguments):
    return {"$type": kind, "$reduction": [function, list(arguments)]}


MAKE_ONE = f"{__name__}.make_one"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (call("Login", "Thing"), "cannot call"),
        (call("Login", "math.sqrt", 1), "cannot call"),
        (call("Login", "this.s"), "not in types="),
        (call("Thing", "$class"), "takes no such key"),
        (call("Helped", MAKE_ONE, by_name(Thing)), "not registered as an argument"),
        (call("Helped", MAKE_ONE, by_name(Helped), [{"a": by_name(Thing)}]), "not registered as an argument"),
        (call("Helped", MAKE_ONE, by_name(Helped), {"$type": "Thing", "a": by_name(Thing)}), "as an argument"),
        (call("Login", "$class", by_name(math.sqrt)), "not registered as an argument"),
        ({"$type": "Period"}, "only from its reduction"),
        (call("Period", "$blank"), "blank instance"),
        (call("Period", "$new"), "blank instance"),
        ({"$type": "Annotations", "total": 1, "LIMIT": "x"}, "a class variable"),
        ({"$t": "ndarray", "$v": {"dtype": "|O", "shape": [1], "data": "AAAAAAAAAAA="}}, "expected"),
        (
            {"$t": "numpy.dtype", "$v": {"fields": [["a", "|O", []]], "offsets": [4], "size": 8, "aligned": False}},
            "dtype",
        ),
        ({"$t": "numpy.dtype", "$v": [["a", "<f8", [2**30, 2**30]]]}, "dtype"),
    ],
)
def test_what_a_file_cannot_do(referring, data, reason):
    types = [Thing, Login, Helped, Annotations, pd.Period, math.sqrt, Rebuilder(make_one, [Helped])]
    CALLS.clear()
    with refused(None, reason):
        read(referring(whole_state=True, types=types), data)
    assert CALLS == []


def test_a_reference_brings_no_class_into_arguments():
    s = JsonSerializer(whole_state=True, types=[Thing, Helped, Rebuilder(make_one, [Helped])])
    data = [{"$id": "1", "$values": [by_name(Thing)]}, call("Helped", MAKE_ONE, by_name(Helped), {"$ref": "1"})]
    with refused("$[1]", "not registered as an argument"):
        read(s, data)


def test_nothing_is_called_without_whole_state(referring):
    CALLS.clear()
    s = referring(types=[Helped, Rebuilder(make_one, [Helped])])
    assert vars(read(s, call("Helped", MAKE_ONE, by_name(Helped), 1))) == {"content": None}
    assert CALLS == []


def test_a_name_causes_no_import(referring):
    assert "wave" not in sys.modules
    with refused("$", "not in types="):
        read(referring(whole_state=True), {"$t": "by name", "$v": "wave.open"})
    assert "wave" not in sys.modules


class CodedError(Exception):
    code: int = 0

    def explain(self):
        return self.code


def test_an_exception_is_checked_as_any_class_is(referring):
    error = CodedError("why")
    error.code = 2
    error.add_note("more")
    back, missing = again(referring, [error, ImportError("a", name="b")])
    assert (back.args, vars(back), missing.name) == (error.args, vars(error), "b")
    for name, reason in (("code", "expected int"), ("explain", "a method"), ("__class__", "a dunder")):
        with refused(None, reason):
            data = {"$type": "CodedError", "$reduction": ["$class", [], [], [], {name: "x"}]}
            read(referring(whole_state=True, types=[CodedError]), data)


@pytest.mark.parametrize(
    "declared", [float | str, str | float | None, float | dict[str, str], Annotated[float, Constraint(gt=0)] | str]
)
def test_infinity_in_a_union(referring, declared):
    assert again(referring, math.inf, declared) == math.inf


class Packing:
    def __getstate__(self):
        return 1, vars(self)

    def __setstate__(self, state):
        vars(self).update(state[1])


def test_an_ignored_attribute_is_not_written_within_a_state(referring):
    value = Packing()
    value.password = "a"
    with refused("$", "holds password"):
        referring(whole_state=True, members={Packing: {"password": Member(ignore=True)}}).serialize(value, Packing)


def test_records_and_sparse_columns(referring):
    assert again(referring, np.rec.array([(1, "a")], names="a,b"))[0].b == "a"
    series = pd.Series([0, 1], dtype="Sparse[int]")
    pd.testing.assert_series_equal(again(referring, series), series)


def test_types_in_lists_a_class_whose_contents_cannot_be_saved(referring):
    with refused("$.a", "cannot be saved"):
        again(referring, Thing(a=sys.__stdin__))
    assert types_in(Thing(a="\ud800")) == [Thing]
