"""Unions with a case that has no mapping, and with very many cases."""

import dataclasses
import io
import socket
from collections.abc import Callable
from typing import IO, Annotated, Literal, NotRequired, TypedDict, Union

import pytest

from shapeshift import Tagged
from tests.support import read, refused, round_trip


class Upload(TypedDict):
    type: Literal["upload"]
    data: IO[bytes]
    note: NotRequired[socket.socket]


class Text(TypedDict):
    type: Literal["text"]
    data: str | IO[bytes]
    reply: NotRequired["Text | Upload"]


@pytest.mark.parametrize("declared", [Upload | Text, Annotated[Upload | Text, Tagged("type")]])
def test_only_a_value_of_that_case_is_refused(s, declared):
    text = {"type": "text", "data": "a"}
    round_trip(s, [text | {"reply": text}], list[declared])
    for value in ({"type": "upload", "data": io.BytesIO()}, text | {"data": io.BytesIO()}):
        with refused("$"):
            s.serialize(value, declared)
    with refused("$.data", "IO"):
        read(s, {"type": "upload", "data": "a"}, declared)


def test_outside_a_union_the_type_is_still_refused(s):
    s.contract(Upload | Text)
    for declared in (Upload, tuple[Upload | Text, Upload]):
        with pytest.raises(TypeError, match=r"Upload\.data"):
            s.contract(declared)


def test_an_optional_member_that_has_no_mapping(s):
    @dataclasses.dataclass
    class Job:
        on_done: Callable[[], None] | None = None

    round_trip(s, Job(), Job)
    with refused("$.on_done", "Callable"):
        s.serialize(Job(print))


EVENTS = [dataclasses.make_dataclass(f"Event{n}", [("type", Literal[f"event.{n}.done"])]) for n in range(60)]


@pytest.mark.parametrize("marks", [("a note",), (Tagged("type"),)])
def test_an_unknown_tag_names_the_nearest_few(s, marks):
    with pytest.raises(ValueError, match=r"event\.42\.done") as caught:
        read(s, {"type": "event.42.don"}, Annotated[Union[*EVENTS], *marks])
    assert len(str(caught.value)) < 300
