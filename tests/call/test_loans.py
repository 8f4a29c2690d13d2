"""Large arrays go to a file with no copy in memory, and the file is still what `serialize` gives."""

import io
import tracemalloc
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pytest

from shapeshift import Member, Surrogate, computed
from shapeshift.cbor import CborSerializer
from shapeshift.msgpack import MsgPackSerializer

SCRATCH = np.zeros(40_000)


def drawn(number):
    SCRATCH[:], SCRATCH[number] = 0, 1
    return SCRATCH


@dataclass
class Converted:
    number: Annotated[int, Member(converter=Surrogate(int, np.ndarray, drawn, np.argmax))]


@dataclass
class Computing:
    number: int

    @computed
    def image(self) -> np.ndarray:
        return drawn(self.number)


@dataclass
class Reducing:
    number: int

    def __getstate__(self):
        return {"image": drawn(self.number)}


@dataclass
class Streaming:
    first: Any
    rest: Iterable[int]


def in_file(s, value):
    s.write_file(file := io.BytesIO(), value)
    return file.getvalue()


@pytest.mark.parametrize("make", [MsgPackSerializer, CborSerializer])
@pytest.mark.parametrize("cls", [Converted, Computing, Reducing])
def test_a_buffer_that_is_used_again_is_written_as_it_was(make, cls):
    s = make(whole_state=True, types=[cls]) if cls is Reducing else make()
    assert in_file(s, [cls(1), cls(2)]) == s.serialize([cls(1), cls(2)])


@pytest.mark.parametrize("first", [lambda: drawn(1), lambda: [Computing(1), Computing(2)]])
def test_an_iterator_is_used_once_and_may_change_an_earlier_array(first):
    s, value = MsgPackSerializer(), lambda: Streaming(first(), (int(drawn(n)[n]) for n in (3, 4)))
    assert in_file(s, value()) == s.serialize(value())


@pytest.mark.parametrize("change", [lambda total: total.fill(0), lambda total: total.resize(10, refcheck=False)])
def test_code_that_changes_an_array_runs_once(change):
    @dataclass
    class Drained:
        total: np.ndarray

        @computed
        def taken(self) -> float:
            taken = float(self.total.sum())
            change(self.total)
            return taken

    s = MsgPackSerializer()
    assert in_file(s, Drained(np.ones(400_000))) == s.serialize(Drained(np.ones(400_000)))


def test_an_array_is_not_copied(tmp_path):
    s, value = MsgPackSerializer(), {"weights": np.ones(1 << 20)}
    s.write_file(tmp_path / "first", value)
    tracemalloc.start()
    s.write_file(tmp_path / "second", value)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < value["weights"].nbytes / 8
    assert (tmp_path / "second").read_bytes() == s.serialize(value)
