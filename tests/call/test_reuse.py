"""The objects of a call with references or a context serve again, unless anything could tell."""

import gc
import weakref
from dataclasses import dataclass, field

import pytest

from shapeshift import Converter, References, SerializationContext
from shapeshift.json import JsonSerializer


@dataclass
class Note:
    text: str = ""


@dataclass
class Page:
    notes: list[Note] = field(default_factory=list)


class Keeping(Converter[Note]):
    def __init__(self):
        self.seen = []

    def write(self, writer, value, context):
        self.seen.append((context, context.serializer, dict(context.state)))
        context.state["written"] = True
        writer.write_string(value.text)

    def read(self, reader, context):
        return Note(reader.read_string())


@pytest.mark.parametrize("count", [1, 100])
def test_each_call_numbers_from_one_and_keeps_no_object(count):
    s = JsonSerializer(references=References.ALLOW_CYCLES)
    page = Page([Note() for _ in range(count)] * 2)
    data = s.serialize(page)
    assert [s.serialize(page) for _ in range(3)] == [data] * 3
    copies = [s.deserialize(data, Page) for _ in range(3)]
    assert len({id(note) for copy in copies for note in copy.notes}) == 3 * count
    s.serialize(page)
    watches = [weakref.ref(page.notes[0]), *(weakref.ref(copy.notes[0]) for copy in copies)]
    del page, copies
    assert [watch() for watch in watches] == [None] * 4


@pytest.mark.parametrize("references", [References.OFF, References.ALLOW_CYCLES])
def test_a_converter_has_a_new_context_for_each_call(references):
    converter = Keeping()
    s = JsonSerializer(references=references, converters=[converter])
    for _ in range(3):
        s.serialize(Page())
        s.serialize(Page([Note()]))
    assert len({id(context) for context, _, _ in converter.seen}) == 3
    assert [rest for _, *rest in converter.seen] == [[s, {}]] * 3


@pytest.mark.parametrize("references", [References.OFF, References.ALLOW_CYCLES])
def test_a_given_context_is_not_kept(references):
    s, context = JsonSerializer(references=references), SerializationContext()
    s.deserialize(s.serialize(Page(), context=context), Page, context=context)
    watch = weakref.ref(context)
    del context
    gc.collect()
    assert watch() is None


def test_settings_that_change_between_calls_hold():
    s, context = JsonSerializer(), SerializationContext()
    assert s.serialize(Note(), context=context) == b'{"text":""}'
    context.on_serialize = lambda value, _: "hooked"
    assert s.serialize(Note(), context=context) == b'"hooked"'
    context.on_serialize = None
    assert s.serialize(Note(), context=context) == b'{"text":""}'
