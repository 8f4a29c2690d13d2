"""Declarations and values next to the usual ones. Each reads back as it was written, or writing raises."""

import collections
import dataclasses
import datetime as dt
import enum
import fractions
import functools
import gzip
import io
import itertools
import json
import os
import pathlib
import signal
import sys
import threading
import traceback
import warnings
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Generic, Never

import jsonschema
import numpy as np
import pytest
from typing_extensions import TypedDict, TypeVar

from shapeshift import (
    ExtensionData,
    Float32,
    Limits,
    References,
    SerializationError,
    ShapeShiftError,
    Surrogate,
    Tagged,
    TypeMode,
    Value,
)
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from tests.support import EVERY_FORMAT, assert_same, read, refused, round_trip, run_apart, wire

DAY = dt.date(2020, 1, 1)
AS_ORDINAL = Surrogate(dt.date, int, dt.date.toordinal, dt.date.fromordinal)

# Converters and unions


def test_two_converters_for_one_type_are_refused(s):
    twice = Annotated[dt.date, AS_ORDINAL, Surrogate(int, str, str, int)]
    for declared in (twice, dataclasses.make_dataclass("Holder", [("day", twice | None)])):
        with pytest.raises(TypeError, match="two converters"):
            s.contract(declared)


def test_a_surrogate_on_one_case_of_a_member_stays_there(s):
    declared = Annotated[dt.date, AS_ORDINAL] | dt.date
    holder = dataclasses.make_dataclass("Holder", [("day", declared)])
    for plain in (DAY.toordinal(), DAY.isoformat()):
        assert read(s, {"day": plain}, holder).day == read(s, plain, declared) == DAY
    assert wire(s, holder(DAY)) == {"day": wire(s, DAY, declared)}


@dataclass
class A:
    x: int


@dataclass
class B:
    y: int


@dataclass
class Other:
    rest: ExtensionData = field(default_factory=dict)


@pytest.mark.parametrize("references", [References.OFF, References.ALLOW_CYCLES])
def test_a_tagged_union_goes_before_a_class_that_collects(referring, references):
    s, known = referring(references=references), Annotated[A | B, Tagged("type")]
    for declared in (known | Other, Other | known):
        assert read(s, {"x": 1, "type": "A"}, declared) == A(1)
        assert s.serialize(A(1), declared) == s.serialize(A(1), known)
        for rest in ({"type": Value("C")}, {"type": Value("A"), "x": Value(1)}):
            round_trip(s, Other(rest), declared)


class Kind(enum.StrEnum):
    QUICKFIX = "quickfix"


class Level(enum.IntEnum):
    LOW = 1


def test_a_value_that_reads_back_equal_needs_no_tag(s):
    assert wire(s, "quickfix", Kind | str) == "quickfix"
    assert wire(s, [1], list[Level] | list[int]) == [1]
    round_trip(s, "red", enum.Enum("Color", {"RED": "red"}) | str)


def test_a_union_within_an_enum_keeps_its_tags_apart(referring):
    shape = enum.Enum("Shape", {"LINE": (1, 2), "CORNER": (1, 2, 3)})
    for references, member in itertools.product(References, shape):
        round_trip(referring(references=references), [member, [1, 2]], list[shape | list[int]])


# Generics and TypedDict

T = TypeVar("T")
U = TypeVar("U", default=T)


@dataclass
class Span(Generic[T, U]):
    start: T
    stop: U


def test_a_default_type_argument_can_name_an_earlier_one(s):
    class Days(Span[dt.date]):
        pass

    round_trip(s, Span(DAY, DAY), Span[dt.date])
    round_trip(s, Span(DAY, "soon"), Span[dt.date, str])
    round_trip(s, Days(DAY, DAY), Days)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated lazily from Python 3.14")
def test_a_lazy_annotation_that_is_partly_defined(make):
    @dataclass
    class Late:
        f: Decimal | Later  # noqa: F821
        g: dict[dt.time, Later]  # noqa: F821

    round_trip(make(namespace={"Later": dt.date}), Late(DAY, {dt.time(): DAY}), Late)


class Open(TypedDict, extra_items=dt.date):
    a_b: int


class Closed(TypedDict, closed=True):
    a: int


def test_a_typed_dicts_extra_items(make):
    class Heir(Open):
        pass

    s = make(naming="camel")
    round_trip(s, {"a_b": 1, "b": DAY}, Heir)
    with refused("$.b", "expected date"):
        s.serialize({"a_b": 1, "b": 2}, Open)
    with refused("$.a_b", "unknown member"):
        read(s, {"aB": 1, "a_b": "2020-01-01"}, Open)
    for closed in (Closed, TypedDict("Empty", {"a": int}, extra_items=Never)):
        with refused("$.b", "unknown member"):
            read(s, {"a": 1, "b": 2}, closed)
    assert s.json_schema(Closed)["additionalProperties"] is False
    assert s.json_schema(Open)["additionalProperties"]["format"] == "date"


# Collections


def test_a_subclass_of_a_collection_reads_back_as_the_declared_one(s):
    moved = collections.OrderedDict(a=1, b=2)
    moved.move_to_end("a")
    for value, declared, back in [
        (collections.defaultdict(list, a=1), dict[str, int], {"a": 1}),
        (collections.Counter([7]), dict[int, int] | list[int], {7: 1}),
        (moved, dict, {"b": 2, "a": 1}),
        (collections.OrderedDict(a=1), Closed, {"a": 1}),
        (type("Stack", (list,), {})([1]), list[int], [1]),
        (collections.namedtuple("Point", "x y")(1, 2), tuple[int, int], (1, 2)),
        (type("Bag", (set,), {})([1]), set[int], {1}),
        (np.bytes_(b"a\0"), bytes, b"a\0"),
    ]:
        assert_same(s.deserialize(s.serialize(value, declared), declared), back)


def test_a_dict_that_hides_values_is_refused(s):
    class Multiple(dict):
        def items(self):
            return [(key, values[0]) for key, values in super().items()]

    with refused("$", "holds more than it shows"):
        s.serialize(Multiple(a=[1, 2]), dict[str, int])


@dataclass
class Recent:
    last: collections.deque[int] | None = field(default_factory=lambda: collections.deque(maxlen=2))
    score: collections.defaultdict[str, int] = field(default_factory=lambda: collections.defaultdict(lambda: 5))


def test_a_bound_and_a_factory_come_from_the_members_default(s):
    back = s.deserialize(s.serialize(Recent()), Recent)
    assert (back.last.maxlen, back.score["new"]) == (2, 5)
    with refused("$.last", "at most 2"):
        read(s, {"last": [1, 2, 3]}, Recent)
    for value, declared, reason in [
        (Recent(last=collections.deque(maxlen=3)), Recent, "maxlen=3"),
        (Recent(score=collections.defaultdict(lambda: 6)), Recent, "factory"),
        (collections.deque(maxlen=2), collections.deque[int], "maxlen=2"),
        (collections.defaultdict(lambda: 5), collections.defaultdict[str, int], "factory int"),
    ]:
        with refused(None, reason):
            s.serialize(value, declared)
    assert wire(s, [collections.deque([1], 2), collections.defaultdict(lambda: 5)]) == [[1], {}]


@dataclass(frozen=True)
class Spot:
    x: Float32


DEEP_KEY = functools.reduce(lambda inner, _: (inner,), range(40), 1)


@pytest.mark.parametrize("mode", [TypeMode.AUTO, TypeMode.AGGRESSIVE])
@pytest.mark.parametrize(
    ("value", "declared"),
    [
        ({DAY, "2020-01-01"}, set),
        ({0.1, 0.1 + 1e-12}, set[Float32]),
        ({(0.1,): 1, (0.1 + 1e-12,): 2}, dict[tuple[Float32], int]),
        ({0.1: 1, 0.1 + 1e-12: 2}, dict[Float32, int]),
        (frozenset({Spot(0.1), Spot(0.1 + 1e-12)}), frozenset[Spot]),
        ({(1,): 1, frozenset({1}): 2}, dict),
        ({Spot(1.0)}, set[Any]),
        ({DEEP_KEY}, set),
        ({DEEP_KEY: 1}, Any),
    ],
)
def test_keys_and_elements_that_reading_would_refuse(make, mode, value, declared):
    s = make(type_mode=mode, types=[Spot] if mode is TypeMode.AGGRESSIVE else [])
    try:
        data = s.serialize(value, declared)
    except SerializationError:
        return
    assert len(s.deserialize(data, declared)) == len(value)


def test_elements_that_change_and_stay_apart_are_written(s):
    assert len(s.deserialize(s.serialize({DAY, "a", (1, 2)}, set), set)) == 3
    assert len(s.deserialize(s.serialize({0.1, 0.2}, set[Float32]), set[Float32])) == 2


def test_honest_elements_with_one_hash(make):
    corners = set(itertools.product((-1, -2), repeat=7))
    round_trip(make(), corners, set[tuple[int, ...]])
    more = set(itertools.product((-1, -2), repeat=9))
    for value, declared in [(more, set[tuple[int, ...]]), (dict.fromkeys(more), dict[tuple[int, ...], None])]:
        with refused("$", "max_hash_collisions=256"):
            make().serialize(value, declared)
        round_trip(make(limits=Limits(max_hash_collisions=512)), value, declared)


def test_a_key_that_is_written_as_a_reserved_name(referring):
    s, keys = referring(references=References.ALLOW_CYCLES), ["$$type", "$type", "$id", "a"]
    paths = dict.fromkeys(map(pathlib.PurePosixPath, keys), 1)
    round_trip(s, paths, dict[pathlib.PurePosixPath, int])
    assert list(s.deserialize(s.serialize(paths))) == keys


# Numbers


def test_an_int_for_a_float_must_be_exact(s):
    assert s.deserialize(s.serialize(2**60, float), float) == 2**60
    for declared in (float, float | str, list[float] | float | None):
        with refused("$", "no float equals"):
            s.serialize(1700000000123456789, declared)


def test_a_whole_float_is_read_as_an_int(format_name):
    s = EVERY_FORMAT[format_name]()
    assert_same(read(s, [3.0, -1e2, 0.5 * 2**53], list[int]), [3, -100, 2**52])
    assert_same(read(s, [1.0], list[Level]), [Level.LOW])
    with refused("$[0]", "not exactly an integer"):
        read(s, [1.5], list[int])


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1e2", 100),
        ("-0.0", 0),
        ("12300e-2", 123),
        ("9007199254740993.0", 2**53 + 1),
        ("0e99999999999999999999", 0),
        ("3.0000000000000000001", None),
        ("1e-2", None),
        ("1e999999999", None),
    ],
)
def test_in_text_the_digits_must_be_exactly_that(text, number):
    if number is None:
        with refused("$", "expected int"):
            JsonSerializer().deserialize(text, int)
    else:
        assert_same(JsonSerializer().deserialize(text, int), number)


def test_a_binary_float_may_have_been_rounded(s):
    if not s.is_text:
        with refused("$", "expected int"):
            read(s, 2.0**53, int)


@dataclass
class Whole:
    parts: list[int] | list[str]


@dataclass
class Real:
    parts: list[float] | list[str]


def test_a_union_is_lenient_only_if_nothing_fits_strictly(s):
    for plain, declared, expected in [
        (3.0, int | float, 3.0),
        (3.0, int | Decimal, Decimal("3.0")),
        ([3.0], list[int] | list[float], [3.0]),
        ([3.0], list[int] | list[str], [3]),
        ({"parts": [3.0]}, Whole | Real, Real([3.0])),
        ([{"parts": [3.0]}], list[Whole] | list[str], [Whole([3])]),
    ]:
        assert_same(read(s, plain, declared), expected)
    assert wire(s, [3.0], list[int] | list[float]) == [3.0]


@pytest.mark.parametrize("text", ["1E+400", "1E-30", "1E+2", "0.5E-40", "-0", "Infinity", "1" * 5000, "0." + "3" * 700])
def test_a_decimal_under_any_stays_a_number_that_can_be_read(s, text):
    try:
        data = s.serialize([Decimal(text)])
    except SerializationError as error:
        assert error.path.steps == (0,)
        return
    assert s.deserialize(data, list[Decimal]) == [Decimal(text)]
    (back,) = s.deserialize(data)
    assert back == (float(text) if s.format_name == "json" else Decimal(text))


@pytest.mark.parametrize("text", ["1e400", "3.14159265358979323846264338327950288", "0.10000000000000000555", "0.1"])
def test_digits_keep_their_value_in_another_format(s, text):
    try:
        data = s.serialize(JsonSerializer().deserialize(f"[{text}]", Value), Value)
    except SerializationError as error:
        assert error.path.steps == (0,)
        return
    assert s.deserialize(data, Value)[0].kind != "string"
    assert s.deserialize(data, list[Decimal]) == [Decimal(text)]


def test_a_long_fraction_is_refused_in_both_directions(s):
    with refused("$", "set_int_max_str_digits"):
        read(s, "0." + "1" * 10_000_000, fractions.Fraction)
    with refused("$", "set_int_max_str_digits"):
        s.serialize(fractions.Fraction(1, 10**5000))


def test_numpy_keeps_the_nul_at_the_end(s):
    for value in (np.bytes_(b"a\0"), np.str_("a\0")):
        back = s.deserialize(s.serialize(value, type(value)), type(value))
        assert (type(back), len(back)) == (type(value), 2)


@pytest.mark.parametrize(
    "value",
    [
        dt.datetime(2024, 3, 1),
        dt.datetime(2024, 3, 1, tzinfo=dt.timezone(dt.timedelta(seconds=1))),
        dt.time(9),
        dt.timedelta(seconds=1.5),
        dt.timedelta(seconds=-1),
        DAY,
    ],
)
def test_the_schema_claims_only_formats_that_hold(value):
    s, checker = JsonSerializer(), jsonschema.Draft202012Validator.FORMAT_CHECKER
    assert {"date-time", "time", "duration"} <= checker.checkers.keys()
    for given, declared in ((value, type(value)), ({value: 1}, dict[type(value), int])):
        jsonschema.validate(json.loads(s.serialize(given, declared)), s.json_schema(declared), format_checker=checker)


# Depth


@dataclass(eq=False, repr=False)
class Room:
    doors: "list[Room | int] | list[str]" = field(default_factory=list)


def write_ever_deeper(format_name, references):
    s = EVERY_FORMAT[format_name](references=References[references], limits=Limits(max_depth=10**9))
    outcomes = set()

    def attempt():
        for length in (int(1.3**power) for power in range(32)):
            room = functools.reduce(lambda inner, _: Room([inner]), range(length), Room())
            try:
                data = s.serialize(room, Room)
            except SerializationError:
                outcomes.add("refused")
                return
            outcomes.add(type(s.deserialize(data, Room)))

    s.serialize(Room([Room()]), Room)
    threading.stack_size(1 << 20)
    thread = threading.Thread(target=attempt)
    thread.start()
    thread.join()
    assert outcomes == ({Room, "refused"} if references == "OFF" else {Room})


@pytest.mark.parametrize("references", ["OFF", "ALLOW_CYCLES"])
def test_what_the_stack_could_not_read_is_not_written(referring, references):
    run_apart(write_ever_deeper, referring.format_name, references)


def test_too_deep_a_value_has_a_short_traceback_and_is_no_cycle(s):
    holder = dataclasses.make_dataclass("Holder", [("x", Any)])
    deep = functools.reduce(lambda inner, _: [holder(inner)], range(600), 1)
    with refused(None, "nesting is deeper") as caught:
        s.serialize(deep)
    report = "".join(traceback.format_exception(caught.value))
    assert len(report.splitlines()) < 30
    assert "cycle" not in caught.value.reason


# Mistakes


def test_a_cycle_is_named_with_its_one_cause(referring):
    class Child:
        def __init__(self, parent: Any):
            self.parent = parent

    through_tuple, through_argument = [], []
    through_tuple.append((through_tuple,))
    through_argument.append(Child(through_argument))
    with refused("$.a[0][0]", "this is the list at $.a again"):
        referring().serialize({"a": through_tuple})
    s = referring(references=References.ALLOW_CYCLES)
    with refused(None, "through a tuple, which"):
        s.serialize(through_tuple)
    with refused(None, "through the argument parent of Child(), which"):
        s.serialize(through_argument)


@pytest.mark.parametrize("options", [{}, {"on_deserialize": lambda *_: NotImplemented}])
def test_what_is_not_a_document_is_named_with_the_remedy(format_name, options):
    s = EVERY_FORMAT[format_name](**options)
    for data, cause in [
        (f"data/orders.{format_name}", "a file's name"),
        (pathlib.Path("orders"), "read_bytes()"),
        (gzip.compress(s.serialize(A(1))), "gzip.decompress"),
        (io.StringIO("{}"), "opened as text"),
        (io.BytesIO(b"{}"), "file.read()"),
        ({"x": 1}, "a value already"),
    ]:
        with pytest.raises((ShapeShiftError, TypeError)) as caught:
            s.deserialize(data, A)
        assert cause in str(caught.value)


def test_a_value_with_no_mapping_has_its_path(make):
    for s in (make(), make(types=[A]), make(on_serialize=lambda *_: NotImplemented)):
        with pytest.raises(TypeError, match=r"^\$\.a\[1\]\.rest: .*converter"):
            s.serialize({"a": [1, dataclasses.make_dataclass("Holder", [("rest", Any)])(len)]})


def fork_while_a_type_is_mapped():
    entered, forked = threading.Event(), threading.Event()

    def factory(annotation):
        if annotation is A:
            entered.set()
            forked.wait()

    s = MsgPackSerializer(converters=[factory])
    thread = threading.Thread(target=s.contract, args=(A,))
    thread.start()
    entered.wait()
    with warnings.catch_warnings(action="ignore"):
        child = os.fork()
    if child == 0:
        signal.alarm(60)
        os._exit(0 if s.deserialize(s.serialize(B(1)), B) == B(1) else 1)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform does not fork")
def test_a_forked_child_can_map_types():
    run_apart(fork_while_a_type_is_mapped)
