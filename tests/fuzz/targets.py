"""What must hold for any input."""

import contextlib
import pickle
import re
from typing import Any

from shapeshift import DecoderError, Limits, Path, SerializationError, ShapeShiftError, Value
from tests.specimens import specimens
from tests.support import EVERY_FORMAT

TEXT = [b"0", b"-", b"1e400", b"1e-7", b".5", b"9" * 20, b"true", b"null", b"\r\n", b"\xef\xbb\xbf", b"\xed\xa0\x80"]
TEXT += ["é".encode(), "😀".encode(), b"$type", b"$t", b"$v", b"$id", b"$ref", b"$values", b"a" * 16]
SIZES = [b"\0", b"\x01", b"\x7f", b"\x80", b"\xff", b"\xff" * 4, b"\x7f" + b"\xff" * 7, bytes(8), b"\xed\xa0\x80"]
WORDS = {
    "json": [*TEXT, *rb'[ ] { } , : " \ \u00e9 \ud83d \ude00 "a": [] {} NaN // /*'.split(), b" " * 17, b"\0"],
    "taml": [*TEXT, b"\t", b"\n", b"\n\t", b"\n\t\t", b"\t...\n\t", b"~", b'""', b"#", b" ", b"item\n", b"no"],
    "msgpack": [*SIZES, *(bytes([marker]) for marker in (0x80, 0x81, 0x90, 0x91, 0xA1, *range(0xC0, 0xE0)))]
    + [head + bytes([code]) for head in (b"\xd4", b"\xd7", b"\xd8", b"\xc7\x0c") for code in (255, *range(100, 108))],
    "ubjson": [*SIZES, *b"Z N T F i U I l L d D H C S [ ] { } $ # [$U#U [$Z#U [$[#U {$i#U [$d#U [#U HU\x031e9".split()],
    "cbor": [
        *SIZES,
        *(bytes([major << 5 | size]) for major in range(8) for size in (0, 1, 2, 4, 24, 25, 26, 27, 31)),
        *map(bytes.fromhex, ("d825", "d90102", "d84544", "d85648", "c482", "d9d9f7")),
    ],
}
# Deep and long enough for every seed. The recursion limit would make the two modes differ.
LIMITS = Limits(max_depth=24, max_collection_length=300)


def attempt(call, *arguments):
    """The result, or the error. Any exception but ours is a finding."""
    try:
        return call(*arguments)
    except ShapeShiftError as error:
        return error


def failed(result):
    return isinstance(result, ShapeShiftError)


def spell(result):
    if failed(result):
        return type(result).__name__, str(result), result.offset
    text = re.sub(r" at 0x\w+", "", repr(result))
    # The order of a set can follow addresses and the hash seed.
    return sorted(text) if re.search(r"set\(|\{[^:]*\}", text) else text


class Twinned:
    """A target whose `outcomes` are also worked out in pure-Python mode, by the process in `twin`."""

    twin = None

    def confirm(self, variant, data):
        """That mode is slow, and so sees only some of the inputs."""
        if self.twin is not None:
            pickle.dump((variant, data), self.twin.stdin)
            self.twin.stdin.flush()
            compiled, pure = self.outcomes(variant, data), pickle.load(self.twin.stdout)
            assert compiled == pure, f"the modes differ:\n{compiled}\n{pure}"


class FormatTarget(Twinned):
    """One format's decoder and scanner. A variant is the index of a specimen, which gives the declared type."""

    def __init__(self, name):
        self.name = name
        self.words = WORDS[name]
        self.plain = EVERY_FORMAT[name](limits=LIMITS)
        found = specimens(name)
        self.variants = [(s.replace(limits=LIMITS), declared) for s, declared, _ in found]
        self.seeds = [(index, s.serialize(value, declared)) for index, (s, declared, value) in enumerate(found)]

    def check(self, variant, data):
        s, declared = self.variants[variant]
        untyped = attempt(self.plain.deserialize, data)
        typed = attempt(s.deserialize, data, declared)
        end = attempt(self.skip, data)

        # Skip checks less than a read does, but never more.
        if not failed(untyped):
            assert not failed(end), f"skip refuses what a read accepts: {end}"
        if not failed(typed):
            assert not isinstance(end, DecoderError), f"a typed read accepts what skip refuses: {end}"
            written = attempt(s.serialize, typed, declared)
            if not failed(written) and declared is not Any:
                again = s.serialize(s.deserialize(written, declared), declared)
                assert sorted(again) == sorted(written), "what was written does not read back"

        if not failed(untyped):
            # TAML's "a 1" is a list of one string, unless a map is declared: then it is a space in place of a tab.
            assert not isinstance(typed, DecoderError) or "where a tab belongs" in typed.reason, f"only typed: {typed}"
            self.check_containers(data, untyped)
        self.check_scanner(data, untyped)

    def check_containers(self, data, untyped):
        if type(untyped) is list:
            typed = attempt(self.plain.deserialize, data, tuple[Any, ...])
            assert spell(typed) == spell(tuple(untyped)), "a typed vector differs"
        elif type(untyped) is dict and all(type(key) is str for key in untyped):
            assert spell(attempt(self.plain.deserialize, data, dict[str, Any])) == spell(untyped), "a typed map differs"
            for key in list(untyped)[-1:]:
                part = attempt(self.plain.deserialize_fragment, data, Path([key]))
                assert spell(part) == spell(untyped[key]), "a fragment differs"
        assert not isinstance(attempt(self.plain.deserialize, data, Value), DecoderError), "Value is refused"

    def skip(self, data):
        decoder = self.plain.decoder(data)
        decoder.skip()
        end = decoder.position
        decoder.read_end_document()
        return end

    def check_scanner(self, data, untyped):
        size = len(data) % 13 + 1
        assert self.scan(data, size) == self.scan(data, len(data) + 1), "the scanner depends on where input is cut"
        if len(data) % 4 == 0:
            pieces = [data[at : at + 5 * size] for at in range(0, len(data), 5 * size)]
            streamed = attempt(lambda: list(self.plain.iter_documents(pieces)))
            if not failed(untyped) and data.strip():
                assert spell(streamed) == spell([untyped]), "a stream differs"

    def scan(self, data, size):
        scanner = self.plain.create_scanner()
        scanner.reset(None)
        start = 0
        for stop in range(size, len(data) + size + 1, size):
            end = scanner.find_end(data[start:stop], 0, stop > len(data))
            if end >= 0:
                assert start + end <= len(data)
                return start + end
            start += scanner.resume_at
        return -1

    def outcomes(self, variant, data):
        s, declared = self.variants[variant]
        results = attempt(self.plain.deserialize, data), attempt(s.deserialize, data, declared)
        return [*map(spell, results), spell(attempt(self.skip, data)), self.scan(data, 7)]


class PathTarget:
    """The path parser, which has no variants and no compiled form."""

    words = (*rb'$ . [ ] " \ \u0041 \ud800 \" -1 007 * ["a"] .a [0]'.split(), b" ", b"\n", "é\u2028".encode())
    seeds = tuple((0, text) for text in (b"$", b"$.rows[3].name", rb'$["a.b"][-1]["\n"]', b"$[12345678901234567890]"))
    document = b'{"rows": [0, 1, 2, {"name": "a"}], "a.b": [[]], "a": {"0": 1}}'
    serializer = EVERY_FORMAT["json"]()

    def check(self, variant, data):
        text = data.decode(errors="replace")
        try:
            path = Path(text)
        except ValueError as error:
            assert type(error) is ValueError
            assert "path" in str(error)
            return
        assert Path(str(path)) == path, "a path does not parse as it prints"
        with contextlib.suppress(SerializationError):
            self.serializer.deserialize_fragment(self.document, path)

    def confirm(self, variant, data):
        name = data.decode(errors="surrogateescape")
        assert Path(str(Path([name, len(name)]))).steps == (name, len(name)), "a name does not parse as it prints"
