"""Ways in which one call has left something behind, or has depended on an earlier one. Each is tested directly."""

import collections
import contextlib
import datetime as dt
import gc
import io
import itertools
import os
import subprocess
import sys
import tracemalloc
import weakref
import zoneinfo
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import pytest

from shapeshift import (
    COMPILED,
    LimitError,
    Limits,
    Member,
    References,
    SerializationContext,
    SerializationError,
    Tagged,
    Value,
    Zoned,
    computed,
)
from shapeshift.json import JsonSerializer
from shapeshift.toml import TomlSerializer
from tests.combinations.test_aftermath import functions_run_without_collector
from tests.combinations.vocabulary import FORMATS
from tests.support import REFERRING_FORMATS


class Medium:
    """A format or plain data. Each value is put in a map, which TOML needs."""

    def __init__(self, name, **options):
        self.name, self.s = name, FORMATS[name].serializer(**options)

    def write(self, value, declared):
        if self.name.startswith("plain"):
            return self.s.to_plain({"it": value}, dict[str, declared], text=self.name == "plain text")
        return self.s.serialize({"it": value}, dict[str, declared])

    def read(self, document, declared):
        read = self.s.from_plain if self.name.startswith("plain") else self.s.deserialize
        return read(document, dict[str, declared])["it"]

    def round_trip(self, value, declared):
        return self.read(self.write(value, declared), declared)


everywhere = pytest.mark.parametrize("name", FORMATS)
ROWS = weakref.WeakSet()


@dataclass(eq=False)
class Row:
    n: int

    def __post_init__(self):
        ROWS.add(self)


@everywhere
def test_a_read_that_collects_every_error_keeps_no_row(name):
    medium = Medium(name, errors="all")
    document = medium.write([{"n": 1}, {"n": 2}, {"n": "x"}], list[dict[str, int | str]])
    ROWS.clear()
    with pytest.raises(SerializationError):
        medium.read(document, list[Row])
    gc.collect()
    assert len(ROWS) == 0


def refilling(*contents):
    one = []
    for items in contents:
        one[:] = items
        yield one


@everywhere
def test_each_element_of_a_generator_is_as_it_was_when_yielded(name):
    contents = [[1], [2, 3], [4]]
    assert Medium(name).round_trip(refilling(*contents), Iterable[list[int]]) == contents


@everywhere
def test_the_case_of_each_element_of_a_generator_is_decided_by_itself(name):
    contents = [[dt.date(2024, 3, 1)], ["2024-03-02"], [dt.date(2024, 3, 3)]]
    declared = list[dt.date] | list[str]
    assert Medium(name).round_trip(refilling(*contents), Iterable[declared]) == contents


@pytest.mark.parametrize("kind", ["sequence", "documents"])
def test_the_case_of_each_value_of_a_stream_is_decided_by_itself(s, kind):
    contents = [[dt.date(2024, 3, 1)], ["2024-03-02"], [dt.date(2024, 3, 3)]]
    declared = list[dt.date] | list[str]
    getattr(s, f"write_{kind}")(file := io.BytesIO(), refilling(*contents), declared)
    assert list(getattr(s, f"iter_{kind}")(file.getvalue(), declared)) == contents


def test_toml_takes_a_dict_after_refusing_an_ordered_dict():
    s, entries = TomlSerializer(), {"table": {"a": 1}, "number": 2}
    before = s.serialize(entries)
    with pytest.raises(SerializationError):
        s.serialize(collections.OrderedDict(entries), collections.OrderedDict[str, object])
    assert s.serialize(entries) == before
    with pytest.raises(SerializationError):
        s.serialize(collections.OrderedDict(a=slice(1)), collections.OrderedDict[str, int])
    assert s.serialize(entries) == before


@dataclass
class Cat:
    kind: Literal["cat"] = "cat"
    lives: int = 9


@dataclass
class Dog:
    kind: Literal["dog"] = "dog"


@everywhere
def test_use_in_a_tagged_union_does_not_change_how_a_class_is_written_alone(name):
    medium = Medium(name, omit_defaults=True)
    before = medium.write(Cat(lives=1), Cat)
    assert medium.round_trip(Cat(), Annotated[Cat | Dog, Tagged("kind")]) == Cat()
    assert medium.write(Cat(lives=1), Cat) == before


class Orc:
    hit_points: int


@everywhere
def test_many_unknown_attributes_do_not_turn_off_the_check_of_a_declared_one(name):
    def read(medium, attributes):
        return medium.read(Medium(name).write(attributes, dict[str, int | str]), Orc)

    options = {"whole_state": True, "naming": "camel", "unknown": "skip"}
    with pytest.raises(SerializationError) as fresh:
        read(Medium(name, **options), {"hit_points": "x"})
    used = Medium(name, **options)
    read(used, {"hitPoints": 1} | {f"other{number}": number for number in range(1100)})
    for attributes in ({"hit_points": "x"}, {"hitPoints": 1, "hit_points": "x"}):
        with pytest.raises(SerializationError):
            read(used, attributes)
    with pytest.raises(SerializationError) as caught:
        read(used, {"hit_points": "x"})
    assert str(caught.value) == str(fresh.value)


PUT_AWAY = weakref.WeakKeyDictionary()


class Link:
    """Puts away what cannot be saved, and takes it back afterwards."""

    def __init__(self, following):
        self.following, self.handle = following, "open"

    def __before_serialize__(self):
        PUT_AWAY[self], self.handle = self.handle, None

    def __after_serialize__(self):
        self.handle = PUT_AWAY.pop(self)


@pytest.mark.parametrize("length", [101, 300])
def test_the_callbacks_of_a_long_chain_pair(referring, length):
    links = [Link(None)]
    while len(links) < length:
        links.append(Link(links[-1]))
    referring(whole_state=True, types=[Link]).serialize(links[-1], Link)
    assert {link.handle for link in links} == {"open"}


@dataclass
class Paging:
    page: int = 1


@dataclass
class Search:
    text: str
    paging: Annotated[Paging | None, Member(flatten=True)] = None


@everywhere
@pytest.mark.parametrize("paging", [Paging(), Paging(2), None])
def test_an_optional_flattened_member_reads_back_when_all_of_it_is_default(name, paging):
    assert Medium(name, omit_defaults=True).round_trip(Search("tea", paging), Search) == Search("tea", paging)


@dataclass(eq=False)
class Person:
    name: str
    friends: "set[Person]" = field(default_factory=set)

    def __hash__(self):
        return hash(self.name)


def print_sorted_friends():
    people = [Person(name) for name in ("ann", "bob", "cy", "di", "ed")]
    for person in people:
        person.friends.update(other for other in people if other is not person)
    for make in REFERRING_FORMATS.values():
        for options in ({"references": References.ALLOW_CYCLES}, {"whole_state": True}):
            outcome = "refused"
            with contextlib.suppress(SerializationError):
                outcome = make(sort_keys=True, **options).serialize(set(people), set[Person])
            print(outcome)


def test_sorting_objects_that_hold_sets_of_each_other_does_not_depend_on_the_hash_seed():
    command = [sys.executable, "-c", f"import {__name__} as module; module.print_sorted_friends()"]
    outputs = {
        subprocess.run(
            command,
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in "123"
    }
    assert len(outputs) == 1


@dataclass(eq=False)
class Reader:
    number: int
    books: list[int]


def test_sorting_objects_that_share_a_list_takes_memory_for_it_once(referring):
    s = referring(sort_keys=True, references=References.ALLOW_CYCLES)

    def peak(readers, books):
        shared = list(range(1000, 1000 + books))
        value = {Reader(number, shared) for number in range(readers)}
        tracemalloc.start()
        try:
            s.serialize(value, set[Reader])
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2, 2)
    # If each part costs what it does alone, the two together cost their sum.
    assert peak(150, 600) < 2 * (peak(150, 1) + peak(2, 600))


@dataclass(eq=False, repr=False)
class Step:
    following: "Step | None"


def test_a_deep_graph_that_is_read_as_a_value_is_written_again(referring):
    s, chain = referring(references=References.ALLOW_CYCLES), None
    for _ in range(300):
        chain = Step(chain)
    back = s.deserialize(s.serialize(s.deserialize(s.serialize(chain, Step), Value)), Step)
    length = 0
    while back is not None:
        back, length = back.following, length + 1
    assert length == 300


@pytest.mark.parametrize(
    ("name", "zone"),
    # A zone for each, that no other test reads.
    list(zip(FORMATS, [f"Etc/GMT+{hours}" for hours in range(1, 13)], strict=False)),
)
def test_the_collector_is_on_while_a_zone_is_loaded(name, zone):
    medium, declared = Medium(name), Annotated[dt.datetime, Zoned()]
    medium.round_trip(dt.datetime(2024, 3, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris")), declared)
    document, found = medium.write(f"2024-03-01T09:00:00Z[{zone}]", str), []
    assert not functions_run_without_collector(lambda: found.append(medium.read(document, declared)))
    assert found[0].tzinfo.key == zone


@pytest.mark.parametrize("name", ["yaml", "taml", "json"])
def test_a_sequence_keeps_the_iterators_within_its_elements(name):
    s, file = FORMATS[name].serializer(), io.BytesIO()
    s.write_sequence(file, ((at + step for step in range(2)) for at in (1, 5)), Iterable[int])
    assert s.deserialize(file.getvalue(), list[list[int]]) == [[1, 2], [5, 6]]


@dataclass(eq=False)
class Borrower:
    handle: str
    following: "Borrower | None" = None

    def __before_serialize__(self):
        self.kept, self.handle = self.handle, ""

    def __after_serialize__(self):
        self.handle = self.kept


def test_an_object_within_itself_is_made_ready_once(s):
    borrower = Borrower("open")
    borrower.following = borrower
    with pytest.raises(SerializationError, match="a cycle"):
        s.serialize(borrower, Borrower)
    assert borrower.handle == "open"


@dataclass
class Checked:
    rows: list[list[int]]

    def __post_init__(self):
        assert gc.isenabled()


@pytest.mark.skipif(not COMPILED or sys.version_info >= (3, 12), reason="nothing is paused")
def test_the_collector_waits_for_each_collection_between_pieces_of_python_code(s):
    data, starts = s.serialize([Checked([[at] for at in range(20_000)])] * 3, list[Checked]), []
    s.deserialize(data, list[Checked])
    gc.callbacks.append(lambda phase, _: starts.append(phase))
    try:
        s.deserialize(data, list[Checked])
    finally:
        gc.callbacks.pop()
    # Unpaused, there is one for every 700 lists.
    assert starts.count("start") < 10


@dataclass
class Ticking:
    n: int
    TICKS = itertools.count()

    @computed
    def now(self) -> int:
        return next(self.TICKS)


@everywhere
def test_fresh_elements_may_be_written_differently_each_time(name):
    declared = list[Ticking] | Iterable[Ticking]
    assert Medium(name).round_trip((Ticking(n) for n in range(2)), declared) == [Ticking(0), Ticking(1)]


@everywhere
def test_an_endless_iterator_stops_at_its_first_fault(name):
    source = itertools.chain([None], map(Row, range(1000)))
    with pytest.raises(SerializationError):
        Medium(name).write(source, list[int] | Iterable[Row])
    assert next(source).n == 0


def test_a_refilled_element_is_restored_while_faults_are_gathered(make):
    def refill(row):
        for n in range(3):
            row.n = n
            yield row

    with pytest.raises(SerializationError, match="expected int"):
        make(errors="all").from_plain((refill(Row(0)), "x"), tuple[Iterable[Row], int])


def test_a_subclass_of_context_may_declare_a_setting_again():
    class Request(SerializationContext):
        limits = None

    with pytest.raises(LimitError):
        JsonSerializer().deserialize('"abc"', context=Request(limits=Limits(max_string_length=1)))
