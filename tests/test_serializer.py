import array
import mmap
import pickle
import threading
from dataclasses import dataclass
from typing import Any

import pytest

from shapeshift import (
    DecoderError,
    Limits,
    Member,
    Path,
    SerializationContext,
    SerializationError,
    ShapeShiftError,
    Surrogate,
    TypeMode,
)
from shapeshift.json import deserialize
from tests.support import assert_same, read, refused, round_trip


@dataclass
class Point:
    x_value: int


def test_it_is_immutable_and_replace_derives_another(s):
    with pytest.raises(AttributeError, match="replace"):
        s.naming = "camel"
    camel = s.replace(naming="camel")
    assert (s.naming, camel.naming, type(camel)) == (None, "camel", type(s))
    assert camel != s == camel.replace(naming=None)
    assert repr(camel) == f"{type(s).__name__}(naming='camel')"


def test_it_pickles(make):
    serializer = make(
        naming="kebab",
        types=[Point],
        type_mode=TypeMode.AGGRESSIVE,
        limits=Limits(max_depth=9),
        members={Point: {"x_value": Member(aliases=["x"])}},
        converters=[Surrogate(complex, str, str, complex)],
    )
    data = serializer.serialize([Point(1), 2j])
    copy = pickle.loads(pickle.dumps(serializer))
    assert (copy, hash(copy), copy.serialize([Point(1), 2j])) == (serializer, hash(serializer), data)


@pytest.mark.parametrize(
    "option", [{"naming": "Camel"}, {"unknown": "drop"}, {"enums": 1}, {"type_mode": "auto"}, {"references": True}]
)
def test_a_bad_option_lists_the_choices(make, option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be one of"):
        make(**option)


def test_any_buffer_is_read(s):
    data = s.serialize({"a": ["é", 1]})
    with mmap.mmap(-1, len(data)) as mapped:
        mapped.write(data)
        spread = memoryview(bytes(byte for byte in data for _ in range(2)))[::2]
        for source in (bytearray(data), memoryview(b"  " + data)[2:], array.array("B", data), mapped, spread):
            assert s.deserialize(source) == {"a": ["é", 1]}
    with pytest.raises(TypeError, match="not int"):
        s.deserialize(5)


def test_a_buffer_is_released_after_an_error(s):
    source = bytearray(s.serialize([1, "a", 2]))
    with refused("$[1]") as caught:
        s.deserialize(source, list[int])
    source.clear()
    assert caught.value.__traceback__ is not None


def test_none_is_a_type_and_the_default_is_any(s):
    assert read(s, None, None) is None
    with refused("$", "expected None, found a number"):
        read(s, 1, None)


def test_outputs_of_very_different_sizes_in_turn(s):
    for size in (1, 5000, 300_000, 10, 299_000, 4090, 20_000):
        round_trip(s, ["x" * size, size])


def test_records_that_share_a_shape_are_separate_dicts(s):
    records = [{"a": number, "b": [number], "c" * 20: str(number)} for number in range(500)]
    back = round_trip(s, records)
    back[-1]["d"] = 1
    del back[-2]["a"]
    assert_same(back[:-2], records[:-2])
    assert s.deserialize(s.serialize(records[0])) == records[0]


def test_a_duplicate_key_is_found_in_a_dict_of_any_size():
    for size in (1, 100, 2000):
        text = "{" + "".join(f'"k{number}":0,' for number in range(size)) + '"k0":0}'
        for _ in range(4):
            with refused("$[0].k0", "duplicate key"):
                deserialize(f"[{text}]")


def test_similar_strings_are_never_confused(s):
    stems = ["", "\0", "a", "a\0", "é", "x" * 15, "x" * 16, "x" * 23, "x" * 40, "x" * 63]
    texts = [f"{stem}{number}{end}" for stem in stems for number in range(150) for end in ("", "y" * 9)] + stems
    round_trip(s, [texts, dict.fromkeys(texts), texts])


def test_a_container_that_changes_while_it_is_written(s):
    @dataclass
    class Meddler:
        def __before_serialize__(self):
            self.change()

    meddler = Meddler()
    items = [meddler, 1, 2]
    entries = {"a": meddler, "b": 1}
    for container, change in ((items, items.clear), (entries, lambda: entries.update(c=1)), (entries, entries.clear)):
        meddler.change = change
        with refused("$", "changed size"):
            s.serialize(container)


def test_a_serializer_can_be_used_within_its_own_call(s):
    @dataclass
    class Envelope:
        body: bytes

        def __post_init__(self):
            self.opened = s.deserialize(self.body)

    assert [found.opened for found in read(s, [{"body": s.serialize([1])}] * 2, list[Envelope])] == [[1], [1]]


def test_one_serializer_serves_many_threads(s):
    wrong = []

    def work(number):
        value = [Point(number + step) for step in range(30)]
        for declared in (list[Point], list[Any]) * 30:
            if s.deserialize(s.serialize(value, declared), list[Point]) != value:
                wrong.append(number)

    threads = [threading.Thread(target=work, args=(number,)) for number in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert wrong == []


def test_errors_are_value_errors_and_survive_pickling():
    for text, cls in ((b'{"a": [1, ?]}', DecoderError), (b'{"a": [1, "x"]}', SerializationError)):
        with pytest.raises(cls) as caught:
            deserialize(text, dict[str, list[int]])
        copy = pickle.loads(pickle.dumps(caught.value))
        assert isinstance(copy, ShapeShiftError)
        assert isinstance(copy, ValueError)
        assert (type(copy), str(copy)) == (cls, str(caught.value))
    assert copy.path == Path("$.a[1]")


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("$", ()),
        ("$.rows[3].name", ("rows", 3, "name")),
        ('$["a.b"][""]["3"]', ("a.b", "", "3")),
        ('$["say \\"hi\\"\\n"].é', ('say "hi"\n', "é")),
    ],
)
def test_a_path_parses_what_it_prints(text, steps):
    assert Path(text).steps == steps
    assert str(Path(steps)) == text


@pytest.mark.parametrize("text", ["", "rows", "$.", "$rows", "$[x]", "$[1", '$["\\q"]', "$.a..b", "$[*]"])
def test_a_malformed_path_is_refused(text):
    with pytest.raises(ValueError, match="path"):
        Path(text)


@pytest.mark.parametrize("setting", [{"limits": 3}, {"type_mode": "auto"}, {"on_serialize": 1}])
def test_a_context_checks_its_settings(setting):
    with pytest.raises(TypeError, match=next(iter(setting))):
        SerializationContext(**setting)
