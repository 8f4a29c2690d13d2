"""What must hold for any input under each option, in YAML, and along a path with wildcards."""

import collections
import datetime as dt
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import attrs
import numpy as np
from numpy.typing import NDArray

from shapeshift import (
    UNSET,
    AsString,
    Constraint,
    DecoderError,
    Epoch,
    Float32,
    Member,
    Unset,
    Zoned,
    class_options,
    computed,
)
from shapeshift.yaml import YamlSerializer
from tests.fuzz.targets import LIMITS, WORDS, Twinned, attempt, failed, spell
from tests.specimens import SPECIMENS, Line, Suit
from tests.support import EVERY_FORMAT

NOON = dt.datetime(2024, 3, 1, 12, tzinfo=dt.UTC)
UNTRACKED = [specimen for specimen in SPECIMENS if "references" not in specimen[0]]


class Feature(Twinned):
    """A variant is one of the `cases` in one of the `formats`. A case has options, a declared type and a value."""

    formats = (EVERY_FORMAT["json"], EVERY_FORMAT["msgpack"])
    words = (*WORDS["json"], *WORDS["msgpack"][::2])
    options = ()
    # A declared type, and plain data that is read as it without being what it writes.
    spellings = ()

    def __init__(self):
        self.variants, self.seeds = [], []
        for make in self.formats:
            for options, declared, value in self.cases:
                s = self.serializer(make, options)
                self.add(s, declared, s.serialize(value, declared))
            for declared, plain in self.spellings:
                self.add(self.serializer(make, {}), declared, make().serialize(plain))

    def serializer(self, make, options):
        return make(limits=LIMITS, **dict(self.options), **options)

    def add(self, s, declared, data):
        self.seeds.append((len(self.variants), data))
        self.variants.append((s, declared))

    def check(self, variant, data):
        s, declared = self.variants[variant]
        typed = attempt(s.deserialize, data, declared)
        if not failed(typed) and declared is not Any and not failed(written := attempt(s.serialize, typed, declared)):
            again = s.serialize(s.deserialize(written, declared), declared)
            assert again == written if s.sort_keys else sorted(again) == sorted(written), "it does not read back"
        self.compare(s, declared, data, typed)

    def compare(self, s, declared, data, typed):
        if not failed(typed):
            assert not isinstance(attempt(s.decoder(data).skip), DecoderError), "a read accepts what skip refuses"

    def outcomes(self, variant, data):
        s, declared = self.variants[variant]
        typed = attempt(s.deserialize, data, declared)
        return [spell(fault) for fault in typed.errors] if failed(typed) else spell(typed)


@dataclass
class Search:
    page: int
    ratio: float
    exact: bool
    ids: list[int]
    limit: int | None
    since: dt.datetime
    wait: dt.timedelta
    size: Literal[1, 2]
    either: set[bool] | float


class Coercion(Feature):
    options = (("coerce", True),)
    words = (*Feature.words, *b'"12" "1.5" "1e3" "on" "" "+0" "nan" 1e10 99999999999 "-1e-7" [[1]]'.split())
    cases = SPECIMENS
    spellings = (
        (Search, dict(zip(Search.__annotations__, ["1", "2.5", "on", "7", "", "1e9", "60", "2", "no"], strict=True))),
        (dict[int, tuple[list[Line], ...]], {"1": {"sku": "a", "count": "3"}}),
    )

    def compare(self, s, declared, data, typed):
        strict = attempt(s._variant(coerce=False).deserialize, data, declared)
        assert failed(strict) or spell(strict) == spell(typed), "coercion changes what needs none"


@attrs.define
class Paging:
    page: Annotated[int, Constraint(ge=1, multiple_of=2)] = 2
    marker: Annotated[str, Constraint(pattern="^m", max_length=5)] = "m"


class Plain:
    def __init__(self, level: int):
        self.level = level

    def __repr__(self):
        return f"Plain({self.level})"


@class_options(naming="camel", unknown="error", omit_defaults=True)
@dataclass
class Request:
    paging: Annotated[Paging, Member(flatten=True)]
    sent_at: Annotated[dt.datetime, Epoch("ms")]
    starts_at: Annotated[dt.datetime, Zoned()]
    big_id: Annotated[int, AsString()]
    amount: Annotated[Decimal, AsString()]
    nick_name: str | Unset | None = UNSET
    plains: list[Plain] = field(default_factory=list)

    @computed
    def twice(self) -> int:
        return 2 * len(self.plains)


@dataclass
class Loose:
    name: str
    rest: Annotated[dict[str, int], Member(flatten=True)]


REQUEST = Request(Paging(4), NOON, NOON.astimezone(ZoneInfo("Europe/Paris")), 2**60, Decimal("1.50"), None, [Plain(1)])
DECLARATIONS = [
    ({}, Request, REQUEST),
    ({"sort_keys": True}, list[Request | Loose], [REQUEST, Loose("a", {"z": 1, "b": 2})]),
    ({"sort_keys": True}, dict[frozenset[int], set[str]], {frozenset([3, 10]): {"b", "a"}, frozenset(): set()}),
    ({"classes": {Line: class_options(naming="pascal", omit_defaults=True)}}, list[Line], [Line("a"), Line("b", 2)]),
]


class Classes(Feature):
    words = (*Feature.words, *b"[UTC] [!u-ca=x] [../x] +01:00 Z T02:30:00 03-31 twice nickName page".split())
    cases = DECLARATIONS


class AllErrors(Feature):
    options = (("errors", "all"),)
    cases = (*SPECIMENS, *DECLARATIONS)

    def compare(self, s, declared, data, typed):
        first = attempt(s._variant(errors="first").deserialize, data, declared)
        assert failed(first) == failed(typed), "the verdict depends on the option"
        assert 1 <= len(typed.errors) <= 100 if failed(typed) else spell(first) == spell(typed)


class Arrays(Feature):
    formats = (EVERY_FORMAT["json"], EVERY_FORMAT["msgpack"], EVERY_FORMAT["ubjson"], EVERY_FORMAT["cbor"])
    options = (("arrays", "nested"),)
    cases = (
        ({}, NDArray[np.float32], np.array([[0.1, np.nan], [1e30, -0.0]], "f4")),
        ({}, NDArray[np.uint8], np.arange(12, dtype="u1").reshape(2, 3, 2).T),
        ({}, NDArray[np.bool_], np.array([True, False])),
        ({}, list[np.ndarray], [np.array([1.5, np.nan]), np.array([[2**40]])]),
        ({}, tuple[float, Float32, np.float32, float | None], (np.nan, 0.5, np.float32(0.1), None)),
    )
    spellings = ((np.ndarray, {"dtype": "<i2", "shape": [1, 2], "data": [1, 2]}),)

    def serializer(self, make, options):
        return super().serializer(make, {"nan_as_null": True} if make.format_name == "json" else {})


class Room:
    name: str

    def __hash__(self):
        return hash(getattr(self, "name", None))


class Bag(list):
    __slots__ = ("owner",)


class Packed:
    def __getstate__(self):
        return (1, self.held)

    def __setstate__(self, state):
        self.held = state[1]


def world(length):
    rooms = [Room() for _ in range(length)]
    for number, room in enumerate(rooms):
        room.name, room.exits = f"r{number}", {rooms[number - 1]: (number, Suit.HEARTS)}
    first = rooms[0]
    first._bag, first.packed = Bag([{rooms[1]}, NOON]), Packed()
    first._bag.owner = first.packed.held = first
    first.log, first.seen = collections.deque([b"a"], 3), collections.defaultdict(list, {(1, 2): [first.exits]})
    return first


class WholeState(Feature):
    options = (("whole_state", True), ("types", (Room, Bag, Packed, Suit)))
    words = (*Feature.words, *b'$items $state __class__ __hash__ {"$ref":"1"} {"$ref":"3"} "$id":"9", Bag Room'.split())
    cases = (({}, Room, world(2)), ({}, list[Room], [world(3)]))
    spellings = ((Any, {"$values": [{"$ref": "1"}, {"$id": "1", "$type": "Room", "name": "a", "x": {"$ref": "1"}}]}),)

    def check(self, variant, data):
        s, declared = self.variants[variant]
        typed = attempt(s.deserialize, data, declared)
        if not failed(typed) and not failed(written := attempt(s.serialize, typed, declared)):
            # The order of a set decides the ids, and so the length of JSON.
            s.serialize(s.deserialize(written, declared), declared)
        self.compare(s, declared, data, typed)


class Span:
    def __init__(self, start, stop):
        self.start, self.stop = start, stop

    def __reduce__(self):
        return Span, (vars(self).get("start"), vars(self).get("stop")), {"note": vars(self).get("note")}

    def __repr__(self):
        return f"Span({vars(self)})"


class Reductions(Feature):
    options = (("whole_state", True), ("types", (Span,)))
    words = (
        *Feature.words,
        *b'$reduction $class $state $pairs {"$ref":"1"} Span ndarray dtype <i2 |O slice range'.split(),
    )
    cases = (
        ({}, Span, Span(Span(1, [2.5]), {(1, 2): slice(1, None)})),
        ({}, Span, Span(np.zeros(2, [("a", "<i2"), ("b", "<f4", 2)]), np.array([range(3), None, np.int8(1)], object))),
    )


class Yaml(Feature):
    formats = (YamlSerializer,)
    words = (
        *WORDS["taml"],
        *(b"- ", b": ", b"\n  ", b"&a ", b"*a", b"<<: ", b"? ", b"|\n  ", b"---\n", b"!!str ", b"!!binary ", b"!x "),
        *b"[ ] { } , ' 0755 0o7 0x1F 1_000 1:30 .inf .nan yes off 2024-03-01 !!int !!float !!set !!null".split(),
    )
    cases = (*UNTRACKED, *DECLARATIONS)

    def __init__(self):
        super().__init__()
        for declared in (Any, dict[str, Line]):
            self.add(self.variants[0][0], declared, b"a: &a {sku: NO, count: 1_0}\nb: {<<: *a, price: 1e3}\nc: *a\n")

    def compare(self, s, declared, data, typed):
        # Under Any, binary data and dates are written as strings.
        is_plain = declared is Any and b"binary" not in data and b"timestamp" not in data
        if is_plain and not failed(typed) and not failed(written := attempt(s.serialize, typed)):
            assert spell(s.deserialize(written)) == spell(typed), "plain data does not read back"


def matches(value, steps):
    """What a path matches in plain data. None stands for a wildcard."""
    if not steps:
        return [value]
    children = value.items() if type(value) is dict else enumerate(value) if type(value) is list else ()
    fitting = [child for key, child in children if steps[0] is None or (type(key), key) == (type(steps[0]), steps[0])]
    return [found for child in fitting for found in matches(child, steps[1:])]


class Wildcards(Twinned):
    """A variant is a format and a path. Matches are compared with those in the whole document, read untyped."""

    words = (*WORDS["json"], *WORDS["msgpack"], *WORDS["ubjson"], *WORDS["cbor"], b"rows", b"tags")
    paths = (("$.*", [None]), ("$.rows[*].tags[*]", ["rows", None, "tags", None]), ("$.*[1].*", [None, 1, None]))
    document = (("rows", [{"tags": ["a", [1]], "id": 1}, {"id": 2.5, "tags": {"k": None}}, 7]), ("é", [0, ["x" * 40]]))

    def __init__(self):
        formats = [EVERY_FORMAT[name](limits=LIMITS) for name in ("json", "msgpack", "ubjson", "cbor")]
        self.variants = [(s, *path) for s in formats for path in self.paths]
        self.seeds = [(index, s.serialize(dict(self.document))) for index, (s, _, _) in enumerate(self.variants)]

    def check(self, variant, data):
        s, path, steps = self.variants[variant]
        size = len(data) % 13 + 1
        pieces = [data[at : at + size] for at in range(0, len(data), size)]
        whole, chopped = (attempt(list, s.iter_fragments(source, path)) for source in (data, pieces))
        attempt(list, s.iter_fragments(pieces, path, int, on_error=lambda *_: None))
        entries = attempt(list, s.iter_entries(pieces, key=Any))
        assert failed(whole) == failed(chopped), "the verdict depends on where input is cut"
        if failed(untyped := attempt(s.deserialize, data)):
            return
        if type(untyped) is dict:
            assert spell(entries) == spell(list(untyped.items())), "the entries differ"
        # In UBJSON, binary data is a vector too.
        if not failed(whole) and b"$U" not in data:
            assert spell(whole) == spell(chopped) == spell(matches(untyped, steps)), "the matches differ"
        elif failed(whole):
            assert not matches(untyped, steps), f"matches are refused: {whole}"

    def outcomes(self, variant, data):
        s, path, _ = self.variants[variant]
        return spell(attempt(list, s.iter_fragments([data], path)))
