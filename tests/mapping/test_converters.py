import datetime as dt
import typing
from dataclasses import dataclass
from typing import Annotated, Generic, NewType, TypeVar

import pytest

from shapeshift import Converter, Member, SerializationContext, Surrogate, Token
from shapeshift.msgpack import ExtType, MsgPackSerializer
from tests.support import read, refused, round_trip, wire

T = TypeVar("T")


class Money:
    def __init__(self, cents):
        self.cents = int(cents)

    def __str__(self):
        return str(self.cents)


class Seconds(Converter[dt.timedelta]):
    def read(self, decoder, context):
        return dt.timedelta(seconds=decoder.read_float())

    def write(self, encoder, value, context):
        context.state["written"] = context.state.get("written", 0) + 1
        encoder.write_float(value.total_seconds())

    def contract(self, describe):
        return describe(float)


def converter(write=None, read=None):
    methods = {"write": lambda _, encoder, value, context: write(encoder), "read": lambda _, decoder, c: read(decoder)}
    return type("Custom", (Converter,), {"type": Money, **methods})()


def test_a_surrogate_is_one_line(make):
    s = make(converters=[Surrogate(Money, str, str, Money)])
    assert wire(s, {"a": [Money(5)]}) == {"a": ["5"]}
    round_trip(s, {Money(1): [Money(2), None]}, dict[Money, list[Money | None]])
    with refused("$[0]", "the surrogate of Money raised ValueError") as caught:
        read(s, ["five"], list[Money])
    assert isinstance(caught.value.__cause__, ValueError)
    with refused("$", "expected Money, found Euros"):
        s.serialize(type("Euros", (Money,), {})(1), Money)


def test_a_converter_wins_over_the_built_in_and_reaches_the_state(make):
    s, context = make(converters=[Seconds()]), SerializationContext()
    assert wire(s, [dt.timedelta(minutes=1)]) == [60.0]
    s.serialize([dt.timedelta(1)] * 3, list[dt.timedelta | int], context=context)
    assert context.state["written"] >= 3
    round_trip(s, {dt.timedelta(1): dt.timedelta(2)}, dict[dt.timedelta, dt.timedelta])
    assert s.contract(dt.timedelta).primitive == "float"


def test_even_a_scalar_can_be_converted(make):
    s = make(
        converters=[Surrogate(str, str, str.upper, str.lower), Surrogate(int, str, hex, lambda text: int(text, 16))]
    )
    assert wire(s, [255, "a", True]) == ["0XFF", "A", True]
    round_trip(s, (255, "a"), tuple[int, str])


def test_a_converter_for_one_member_or_one_new_type(make):
    Hex = NewType("Hex", int)

    @dataclass
    class Job:
        timeout: Annotated[dt.timedelta | None, Member(converter=Seconds())]
        mask: Hex
        count: int

    s = make(converters=[Surrogate(Hex, str, hex, lambda text: int(text, 16))])
    assert wire(s, Job(dt.timedelta(seconds=2), Hex(16), 16)) == {"timeout": 2.0, "mask": "0x10", "count": 16}
    round_trip(s, Job(None, Hex(16), 16), Job)


def test_a_factory_for_a_generic_class(make):
    class Cell(Generic[T]):
        def __init__(self, content):
            self.content = content

    class CellConverter(Converter):
        def __init__(self, declared):
            self.declared = declared

        def read(self, decoder, context):
            decoder.read_start_map()
            assert (decoder.next_token(), decoder.read_name()) == (Token.PROPERTY_NAME, "content")
            cell = Cell(decoder.read_value(self.declared))
            decoder.read_end_map()
            return cell

        def write(self, encoder, value, context):
            encoder.write_start_map(1)
            encoder.write_name("content")
            encoder.write_value(value.content, self.declared)
            encoder.write_end_map()

    def cells(annotation):
        return CellConverter(*typing.get_args(annotation)) if typing.get_origin(annotation) is Cell else None

    s = make(converters=[cells])
    round_trip(s, [Cell(Cell(dt.date(2024, 1, 1)))], list[Cell[Cell[dt.date]]])
    assert s.contract(Cell[int]).kind == "undocumented"


def test_an_exception_from_a_factory_is_not_swallowed(make):
    with pytest.raises(ZeroDivisionError):
        make(converters=[lambda annotation: 1 / 0]).contract(int)


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda e: None, "did not write one whole value"),
        (lambda e: e.write_start_vector(0), "did not write one whole value"),
        (lambda e: (e.write_int(1), e.write_int(2)), "more than one value"),
        (lambda e: (e.write_start_vector(1), e.write_end_vector()), "fewer entries"),
        (lambda e: (e.write_start_vector(0), e.write_null()), "more entries"),
        (lambda e: (e.write_start_map(1), e.write_null()), "a value where none is due"),
        (lambda e: (e.write_start_vector(2), e.write_name("a")), "a name where none is due"),
        (lambda e: (e.write_start_map(0), e.write_end_vector()), "had not opened"),
        (lambda e: e.write_end_vector(), "had not opened"),
        (lambda e: (e.write_start_map(2), e.write_name("a"), e.write_null(), e.write_name("a")), "duplicate key"),
        (lambda e: e.write_int(True), "expected int"),
        (lambda e: e.write_string(None), "expected str"),
        (lambda e: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_converter_cannot_write_a_broken_document(make, write, reason):
    with refused(None, reason):
        make(converters=[converter(write=write)]).serialize([Money(1)])


@pytest.mark.parametrize(
    ("reader", "reason"),
    [
        (lambda d: None, "did not read one whole value"),
        (lambda d: d.read_start_vector(), "did not read one whole value"),
        (lambda d: (d.skip(), d.skip()), "tried to read on"),
        (lambda d: d.try_read_end_vector(), "containers that it opened"),
        (lambda d: d.read_string(), "expected str, found a vector"),
    ],
)
def test_a_converter_cannot_read_its_neighbours(make, reader, reason):
    with refused("$[0]", reason):
        read(make(converters=[converter(read=reader)]), [[1], [2]], list[Money])


def test_a_converter_reaches_the_formats_own_methods():
    s = MsgPackSerializer(
        converters=[converter(lambda e: e.write_extension(7, b"5"), lambda d: Money(d.read_extension()))]
    )
    assert wire(s, Money(5)) == ExtType(7, b"5")
    round_trip(s, [Money(5)], list[Money])


@pytest.mark.parametrize("given", [Seconds, Converter(), 5])
def test_what_is_not_a_converter_is_refused_at_once(make, given):
    with pytest.raises(TypeError):
        make(converters=[given])


def test_a_converter_may_stand_in_an_annotation(s):
    declared = list[Annotated[dt.timedelta, Seconds()] | None]
    assert wire(s, [dt.timedelta(minutes=1), None], declared) == [60.0, None]
    round_trip(s, [dt.timedelta(minutes=1), None], declared)


def test_a_converter_is_given_subclasses_only_if_it_says_so(make):
    euros = type("Euros", (Money,), {})(1)
    writing = converter(write=lambda encoder: encoder.write_null())
    with refused("$", "set subclasses=True"):
        make(converters=[writing]).serialize(euros, Money)
    writing.subclasses = True
    assert wire(make(converters=[writing]), euros, Money) is None
