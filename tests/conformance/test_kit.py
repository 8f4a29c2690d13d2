"""The kit can fail: for each rule of the token contract, a format that is broken in just that way is caught."""

import datetime as dt

import pytest

from shapeshift import Number, authoring, conformance
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import ExtType, MsgPackSerializer
from shapeshift.msgpack.reading import MsgPackDecoder
from shapeshift.msgpack.scanning import MsgPackScanner

Token = authoring.Token
IN_ARRAY = -1


def with_decoder(**methods):
    """MessagePack, with some of its decoder's methods replaced."""
    decoder = type("BrokenDecoder", (MsgPackDecoder,), methods)
    return with_serializer(create_decoder=lambda self: decoder(True))


def with_scanner(scan):
    scanner = type("BrokenScanner", (MsgPackScanner,), {"scan": scan})
    return with_serializer(create_scanner=lambda self: scanner())


def with_serializer(**members):
    return type("BrokenSerializer", (MsgPackSerializer,), members)


def peek_that_eats_null(self):
    token = MsgPackDecoder.next_token(self)
    if token == Token.NULL:
        self.try_read_null()
    return token


def peek_that_raises_at_the_end(self):
    if self.position == self.size and not self.depth:
        raise self.error("unexpected end of input", self.position)
    return MsgPackDecoder.next_token(self)


def null_that_is_not_counted(self):
    found = MsgPackDecoder.try_read_null(self)
    self.due += found and self.depth > 0
    return found


def false_try_that_moves(self):
    if self.next_token() == Token.BOOLEAN:
        self.skip()
    return MsgPackDecoder.try_read_start_map(self)


def end_that_drops_the_rest(self):
    while not self.try_read_end_map():
        if self.next_token() == Token.PROPERTY_NAME:
            self.read_name()
        self.skip()
    return 0


def count_that_is_one_over(self):
    count = MsgPackDecoder.count_left(self)
    return count and count + 1


def int_of_one_width(self):
    if self.peek_byte() == 0xCD:
        raise self.mismatch("int")
    return MsgPackDecoder.read_int(self)


def number_without_its_width(self):
    return Number(MsgPackDecoder.read_dynamic_number(self).value)


def skip_with_no_bound(self):
    waiting = 1
    self.due -= 1
    while waiting:
        waiting -= 1
        marker = self.peek_byte()
        if 0x80 <= marker <= 0x9F:
            waiting += (self.take_byte() & 0x0F) * (2 if marker < 0x90 else 1)
        else:
            self.due += 1
            MsgPackDecoder.skip(self)
    return 0


def skip_that_builds(self):
    self.read_any()
    return 0


def end_that_leaves_the_vector_open(self):
    # Only where a search has run off the end: `read_end_vector`, below, still closes it.
    return self.next_token() == Token.END_VECTOR


def proper_end_of_vector(self):
    if not MsgPackDecoder.try_read_end_vector(self):
        raise self.error("expected the end of a vector", self.position)
    return 0


def count_that_is_trusted(self):
    if self.peek_byte() != 0xDD or self.due == 0:
        return MsgPackDecoder.try_read_start_vector(self)
    self.due -= 1
    self.take_byte()
    self.open_container(int.from_bytes(self.take_raw(4)), IN_ARRAY)
    return True


def length_that_is_allocated_first(self):
    if self.peek_byte() == 0xC6 and self.declared_length() < 1 << 27:
        bytearray(self.declared_length())
    return MsgPackDecoder.skip(self)


def declared_length(self):
    return int.from_bytes(self.slice(self.position + 1, self.position + 5))


def skip_that_indexes_past_the_end(self):
    self.slice(0, self.size)[self.position]
    return MsgPackDecoder.skip(self)


class OnlyItsOwnForm(authoring.Converter[dt.date]):
    def write(self, encoder, value, context):
        encoder.write_int(value.toordinal())

    def read(self, decoder, context):
        return dt.date.fromordinal(decoder.read_int())

    def contract(self, describe):
        return authoring.PrimitiveContract(dt.date, "integer")


class Undescribed(authoring.Converter[dt.date]):
    def write(self, encoder, value, context):
        encoder.write_string(value.isoformat())

    def read(self, decoder, context):
        return dt.date.fromisoformat(decoder.read_string())


class Unlimited(authoring.Converter[bytes]):
    def write(self, encoder, value, context):
        encoder.put_bytes(bytes([0xC4, len(value)]) + value)

    def read(self, decoder, context):
        return decoder.read_binary()

    def contract(self, describe):
        return authoring.PrimitiveContract(bytes, "binary")


def with_converter(converter):
    def native_converter(self, annotation, shared):
        if annotation is converter.type:
            return converter
        return MsgPackSerializer.native_converter(self, annotation, shared)

    return with_serializer(native_converter=native_converter)


def scan_that_raises_on_short_input(self, final):
    if not MsgPackScanner.scan(self, final):
        raise self.error("unexpected end of input", self.position)
    return True


def scan_that_ends_early(self, final):
    return MsgPackScanner.scan(self, final) or (self.position > 0 and self.values_left == 1)


BROKEN = {
    "a peek consumes": (1, with_decoder(next_token=peek_that_eats_null), "peeking_names_the_token"),
    "a peek raises at the end": (1, with_decoder(next_token=peek_that_raises_at_the_end), "any_value_can_be_the_root"),
    "a null is not counted": (2, with_decoder(try_read_null=null_that_is_not_counted), "a_true_try_consumes"),
    "a false try moves": (2, with_decoder(try_read_start_map=false_try_that_moves), "a_false_try_moves_nothing"),
    "a map ends early": (3, with_decoder(read_end_map=end_that_drops_the_rest), "a_map_cannot_end_early"),
    "a count is wrong": (3, with_decoder(count_left=count_that_is_one_over), "counts_are_reported"),
    "a width is refused": (4, with_decoder(read_int=int_of_one_width), "any_width_is_read"),
    "a width is lost": (4, with_decoder(read_dynamic_number=number_without_its_width), "the_width_that_arrived"),
    "skip has no bound": (5, with_decoder(skip=skip_with_no_bound), "skip_bounds_its_nesting"),
    "skip builds objects": (5, with_decoder(skip=skip_that_builds), "skip_does_not_check_duplicates"),
    "a failed seek leaves a vector open": (
        6,
        with_decoder(try_read_end_vector=end_that_leaves_the_vector_open, read_end_vector=proper_end_of_vector),
        "a_failed_seek_closes_what_it_opened",
    ),
    "a count is trusted": (7, with_decoder(try_read_start_vector=count_that_is_trusted), "a_huge_count_is_refused"),
    "a length is allocated first": (
        7,
        with_decoder(skip=length_that_is_allocated_first, declared_length=declared_length),
        "any_first_byte_before_a_huge_length[skip]",
    ),
    "IndexError escapes": (7, with_decoder(skip=skip_that_indexes_past_the_end), "truncation_raises_nothing_foreign"),
    "no fall-back": (8, with_converter(OnlyItsOwnForm()), "own_converters_read_the_shared_form"),
    "no contract": (8, with_converter(Undescribed()), "own_converters_describe_their_contract"),
    "no limit": (8, with_converter(Unlimited()), "own_converters_enforce_the_limits"),
    "references are not read": (9, with_decoder(try_read_reference=lambda self: 0), "shared_objects_keep"),
    "references are declined unannounced": (9, with_serializer(preserves_references=False), "kept_or_declined"),
    "short input is an error": (10, with_scanner(scan_that_raises_on_short_input), "short_input_is_not_an_error"),
    "a value ends early": (10, with_scanner(scan_that_ends_early), "the_end_is_found_before_the_next_value"),
}


def failures(make, rule, name):
    adapter = conformance.Adapter(make(), natives=[(ExtType(5, b"x" * 40), ExtType)])
    chosen = [case for case in conformance.cases(adapter) if case.rule == rule and name in case.name]
    return [case.name for case in chosen if case.result().status == "failed"]


@pytest.mark.parametrize(("rule", "make", "name"), BROKEN.values(), ids=BROKEN)
def test_a_broken_rule_is_caught_by_a_case_of_that_rule(rule, make, name):
    assert failures(make, rule, name)
    assert failures(with_decoder(), rule, name) == []


def test_every_rule_is_broken_here():
    assert {rule for rule, _, _ in BROKEN.values()} == set(range(1, 11))


def test_the_report():
    def passes(adapter):
        conformance.expect(adapter.encode([1]), b"[1]", "a vector")

    def fails(adapter):
        conformance.expect(adapter.serializer.deserialize(b"1"), True, "a number")

    lacks = dict.fromkeys(["binary_token", "counts", "number_widths", "non_finite"], "it is JSON")
    report = conformance.run(conformance.Adapter(JsonSerializer(), lacks=lacks, own_cases=[passes, fails]))
    assert not report.is_conformant
    assert report.passed[-1].case.name == "own.passes"
    assert len({result.case.name for result in report.results}) == len(report.results)
    lines = str(report).splitlines()
    assert lines[0] == "failed: own.fails: ConformanceError: a number: expected True, found 1"
    assert "skipped 2: lacks non_finite: it is JSON" in lines
    assert lines[-1] == f"json: {len(report.passed)} passed, 1 failed, {len(report.skipped)} skipped"


def test_every_feature_has_cases():
    cases = conformance.cases(conformance.Adapter(JsonSerializer()))
    # A format that lacks key_order runs every case, on samples that are in its order.
    assert {need for case in cases for need in case.needs} == set(conformance.FEATURES) - {"key_order"}
    assert [case for case in cases if case.skip_reason] == []


@pytest.mark.parametrize(
    ("lacks", "message"),
    [({"speed": "slow"}, "not a feature; the features are any_text"), ({"counts": " "}, "say what")],
)
def test_relaxing_takes_a_feature_and_a_reason(lacks, message):
    with pytest.raises(ValueError, match=message):
        conformance.Adapter(JsonSerializer(), lacks=lacks)


def test_expect_error_wants_that_very_kind():
    with pytest.raises(conformance.ConformanceError, match="expected KeyError, but it gave 1"):
        conformance.expect_error(KeyError, lambda: 1, "a call")
    with pytest.raises(conformance.ConformanceError, match="expected KeyError, found ZeroDivisionError"):
        conformance.expect_error(KeyError, lambda: 1 / 0, "a call")
