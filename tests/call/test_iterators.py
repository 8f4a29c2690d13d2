import io
import itertools
import tracemalloc
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

import pytest

import shapeshift
from shapeshift import Constraint, Limits, References, SerializationError
from shapeshift.json import JsonSerializer
from shapeshift.yaml import YamlSerializer
from tests.support import FORMATS, refused


@dataclass
class Row:
    number: int
    text: str = "x" * 100


@dataclass
class Export:
    meta: str
    rows: Iterable[Row]
    end: int = 0


@dataclass
class Group:
    key: int
    numbers: Iterator[int]


def rows(count):
    return (Row(number) for number in range(count))


def written(s, value, declared):
    s.write_file(file := io.BytesIO(), value, declared)
    return file.getvalue()


SERIALIZERS = [make() for make in FORMATS.values()] + [JsonSerializer(indent=2)]


@pytest.mark.parametrize("s", [*SERIALIZERS, YamlSerializer()], ids=lambda s: s.format_name)
@pytest.mark.parametrize("count", [0, 1, 3000])
def test_a_generator_is_written_as_its_list_is(s, count):
    expected = s.serialize(Export("m", list(rows(count))))
    assert s.serialize(Export("m", rows(count))) == expected
    assert written(s, Export("m", rows(count)), Export) == expected
    assert written(s, {"meta": "m", "rows": rows(count), "end": 0}, Any) == expected


@pytest.mark.parametrize("s", [*SERIALIZERS, YamlSerializer()], ids=lambda s: s.format_name)
def test_iterators_within_iterators(s):
    def groups():
        size = 45_000 if s.streams_within_values else 10
        return itertools.groupby(range(10**6, 10**6 + 2 * size + 3), lambda number: (number - 10**6) // size)

    expected = s.serialize([{"key": key, "numbers": list(numbers)} for key, numbers in groups()])
    assert written(s, itertools.starmap(Group, groups()), Iterator[Group]) == expected
    assert s.serialize(itertools.starmap(Group, groups()), Iterator[Group]) == expected


def test_what_they_read_back_as(s):
    group = s.deserialize(s.serialize(Group(1, iter([2, 3]))), Group)
    assert (next(group.numbers), list(group.numbers)) == (2, [3])
    assert s.deserialize(s.serialize(Export("m", rows(1))), Export).rows == [Row(0)]
    assert s.to_plain(Group(1, iter([2]))) == {"key": 1, "numbers": [2]}
    with refused("$.numbers", "expected an iterator"):
        s.serialize(Group(1, [2]))


@pytest.mark.parametrize("name", ["json", "msgpack.gz"])
def test_memory_is_bounded(tmp_path, name):
    path, text = tmp_path / f"export.{name}", "x" * 5000
    shapeshift.write_file(path, Export("m", rows(1)))
    tracemalloc.start()
    shapeshift.write_file(path, Export("m", (Row(number, text) for number in range(4000))))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000
    assert len(shapeshift.read_file(path, Export).rows) == 4000


def test_a_failure_leaves_the_old_file(tmp_path, s):
    def failing():
        yield from rows(3000)
        raise KeyError

    s.write_file(path := tmp_path / "export", Export("old", []))
    with refused("$.rows[3000]", "KeyError") as caught:
        s.write_file(path, Export("new", failing()))
    assert isinstance(caught.value.__cause__, KeyError)
    assert s.read_file(path, Export).meta == "old"
    assert list(tmp_path.iterdir()) == [path]
    with refused(None, "max_collection_length"):
        s.replace(limits=Limits(max_collection_length=9)).serialize(Export("m", rows(10)))


def test_a_union_that_rehearses_loses_nothing(s):
    declared = dict[str, Iterable[int]] | dict[str, Iterable[int | str]]
    for write in (s.serialize, lambda *arguments: written(s, *arguments)):
        assert s.deserialize(write({"a": iter([1, 2, "x"])}, declared), declared) == {"a": [1, 2, "x"]}
        assert s.deserialize(write(iter([1]), Iterable[int] | str)) == [1]
        with pytest.raises(SerializationError):
            write({"a": (1 // number for number in (1, 0))}, declared)


def test_one_iterator_in_two_places(s):
    numbers = iter([1])
    assert s.deserialize(s.serialize([numbers, numbers], list[Iterable[int]])) == [[1], [1]]
    with refused("$[1]", "used up"):
        written(s, [numbers, numbers], list[Iterable[int]])


@dataclass(eq=False)
class Link:
    numbers: Iterable[int] = field(default_factory=list)
    next: "Link | None" = None


def test_a_graph_that_starts_again_loses_nothing(referring):
    s, chain = referring(references=References.ALLOW_CYCLES), None
    for _ in range(150):
        chain = Link(iter([1, 2]), chain)
    assert s.deserialize(s.serialize(chain, Link), Link).numbers == [1, 2]


def test_a_constraint_is_not_ignored(s):
    with pytest.raises(SerializationError):
        s.serialize(iter([1, 2]), Annotated[Iterable[int], Constraint(max_length=1)])


def test_saving_state_does_not_use_an_iterator_up(referring):
    group = Group(1, (number for number in [2]))
    with refused("$.numbers"):
        referring(whole_state=True).serialize(group, Group)
    assert list(group.numbers) == [2]
