"""`from shapeshift import msgpack` against the msgpack package."""

import array
import collections
import enum
import importlib
import io
import pickle
import sys
from datetime import UTC, datetime, timedelta, timezone

import msgpack
import pytest

import shapeshift.json
from shapeshift import msgpack as ours
from tests.differential import chances, damage, deep, nested, recorded, some_of

pytestmark = pytest.mark.skipif(msgpack.version < ours.version, reason="the drop-in follows a later msgpack")


class Text(str):
    def encode(self, *_):
        return b"not this"


class Real(float):
    pass


class Level(enum.IntEnum):
    HIGH = 300


class Items(list):
    pass


EDGES = [sign * 2**bits + step for bits in (5, 7, 8, 15, 16, 31, 32) for sign in (1, -1) for step in (-1, 0)]
NUMBERS = [0, *EDGES, 2**63, 2**64 - 1, -(2**63), 0.1, -0.0, 3.4028234e38, 1e39, float("inf"), float("nan")]
TEXTS = ["", "a", "b", "é", "😀" * 8, "x" * 31, "x" * 32, "x" * 256, b"", b"a", b"\xff" * 40, b"y" * 256]
# The package's own classes, which ours must take as well.
EXTENSIONS = [
    *(msgpack.ExtType(code, b"e" * size) for code, size in [(0, 0), (1, 1), (100, 16), (103, 3), (105, 1), (127, 300)]),
    *(msgpack.Timestamp(*parts) for parts in [(1, 0), (2**33, 999_999_999), (-2, 250_000_000), (2**62, 1)]),
]
PLAIN = [None, True, False, *NUMBERS, *TEXTS, *TEXTS, *EXTENSIONS]
ODD = [
    *(Text("té"), Real(2.5), Level.HIGH, 2**64, -(2**63) - 1, "\ud800", "\udc80", 1j, msgpack.Timestamp(2**63)),
    *(bytearray(b"z"), memoryview(b"abcd"), memoryview(b"abcd")[::2], memoryview(array.array("i", [1, 2]))),
    *(datetime(1969, 1, 2, 3, 4, 5, 6, tzinfo=zone) for zone in (None, UTC, timezone(timedelta(hours=5)))),
]
WRITING = {
    "default": [lambda value: type(value).__name__, lambda value: value, lambda value: [2**64 * (value == 1j)], len],
    "use_single_float": [True],
    "use_bin_type": [False],
    "strict_types": [True],
    "datetime": [True],
    "unicode_errors": ["surrogateescape", "replace"],
}
READING = {
    "object_hook": [len, lambda entries: entries["a"]],
    "object_pairs_hook": [tuple],
    "list_hook": [tuple, len],
    "ext_hook": [lambda code, data: (code, data)],
    "use_list": [False],
    "raw": [True],
    "timestamp": [1, 2, 3],
    "unicode_errors": ["surrogateescape", "ignore"],
    **{f"max_{kind}_len": [0, 2, 31, 1000] for kind in ("str", "bin", "array", "map", "ext")},
}
PIECES = [b"", b"\xd6\xff", b"\xd4\xfe", b"\xdc\0\x02", b"\xde\0\x01", *(bytes([byte]) for byte in range(0x80, 0xE0))]


def outcome(function, *arguments, **options):
    """The result or the kind of error, and the calls to the hooks. Equal values of the two libraries print alike."""
    calls = []
    try:
        result = repr(function(*arguments, **recorded(options, calls)))
    except Exception as error:
        result = (type(error).__name__, repr(getattr(error, "unpacked", None)), getattr(error, "extra", None))
    return result, calls


def some_input(chance, count=1):
    keys = chance.choice((TEXTS, TEXTS, PLAIN))
    data = b"".join(msgpack.packb(nested(chance, PLAIN, keys)) for _ in range(count))
    options = some_of(chance, READING, chance.choice((0, 0.15))) | some_of(chance, {"strict_map_key": [False]}, 0.4)
    return damage(chance, data, PIECES) if chance.random() < 0.5 else data, options


def test_packing():
    for seed, chance in chances():
        containers = (list, list, tuple, Items), (dict, dict, collections.OrderedDict)
        value = nested(chance, PLAIN + ODD * (seed % 2), PLAIN, *containers)
        options = some_of(chance, WRITING)
        assert outcome(ours.packb, value, **options) == outcome(msgpack.packb, value, **options), seed


def test_unpacking():
    for seed, chance in chances():
        data, options = some_input(chance)
        assert outcome(ours.unpackb, data, **options) == outcome(msgpack.unpackb, data, **options), seed


def converse(module, script, data, from_file, **options):
    """What each step gives and where it leaves the stream, up to the first error that more input would not mend."""
    unpacker = module.Unpacker(io.BytesIO(data) if from_file else None, **options)
    seen = []
    for method, size in script:
        arguments = [size] if method == "read_bytes" else []
        if method == "feed":
            arguments, data = [data[:size]], data[size:]
        result = outcome(getattr(unpacker, method), *arguments)[0]
        if type(result) is tuple and result[0] not in ("OutOfData", "StopIteration"):
            return [*seen, result]
        seen.append((result, unpacker.tell()))
    return seen


def test_streams():
    for seed, chance in chances():
        data, options = some_input(chance, 4)
        options |= some_of(chance, {"max_buffer_size": [0, 32, 256, 300], "read_size": [1, 7, 32]}, 0.4)
        from_file = chance.random() < 0.4
        methods = ["unpack", "__next__"] * 4 + ["feed"] * (0 if from_file else 8)
        methods += chance.choice(([], [], ["skip"] * 4, ["read_array_header", "read_map_header", "read_bytes"]))
        script = [(chance.choice(methods), chance.choice((1, 2, 5, 30, 200))) for _ in range(30)]
        actual, expected = (outcome(converse, module, script, data, from_file, **options) for module in (ours, msgpack))
        assert actual == expected, seed


def test_the_corpus(corpus):
    for path in sorted((corpus / "bench").glob("*.json")):
        value = shapeshift.json.loads(path.read_bytes())
        data = ours.packb(value)
        assert data == msgpack.packb(value)
        assert ours.unpackb(data) == value
        assert list(ours.Unpacker(io.BytesIO(data), max_buffer_size=1 << 16)) == [value]
    groups = shapeshift.json.loads((corpus / "msgpack/msgpack-test-suite.json").read_bytes())
    for digits in (digits for cases in groups.values() for case in cases for digits in case["msgpack"]):
        data = bytes.fromhex(digits.replace("-", ""))
        assert outcome(ours.unpackb, data) == outcome(msgpack.unpackb, data)


@pytest.mark.parametrize("autoreset", [True, False])
def test_packer(autoreset):
    def use(module):
        packer = module.Packer(autoreset=autoreset)
        steps = [
            *(("pack_array_header", size) for size in (0, 16, 2**16, 2**32, -1)),
            *(("pack_map_header", size) for size in (15, 2**32 - 1)),
            ("pack_map_pairs", [(1, 2), (1, [3])]),
            ("pack_ext_type", 5, b"abc"),
            ("pack", [module.ExtType(3, b"x"), module.Timestamp(1, 2)]),
            ("pack", [1, 1j]),
            ("pack", 2),
            ("reset",),
        ]
        return [
            (outcome(getattr(packer, name), *rest), packer.bytes(), bytes(packer.getbuffer())) for name, *rest in steps
        ]

    assert use(ours) == use(msgpack)


def test_a_packer_cannot_change_under_a_view():
    packer = ours.Packer(autoreset=False)
    packer.pack(1)
    with packer.getbuffer(), pytest.raises(BufferError):
        packer.pack(2)
    if sys.version_info >= (3, 12):
        assert memoryview(packer) == b"\x01"


@pytest.mark.parametrize("depth", [1024, 1025, 1026, 100_000])
def test_nesting(depth):
    def verdict(function, argument):
        return outcome(lambda: function(argument) is not None)

    data = b"\x91" * (depth - 1) + b"\x90"
    assert verdict(ours.unpackb, data) == verdict(msgpack.unpackb, data)
    if shapeshift.COMPILED or depth > 1025:
        assert verdict(ours.packb, deep(depth)) == verdict(msgpack.packb, deep(depth))


@pytest.mark.parametrize(
    "data", ["text", None, bytearray(b"\x01"), memoryview(b"\x91x\x01")[::2], array.array("i", [1]), b"", b"\x01\x02"]
)
def test_buffers(data):
    assert outcome(ours.unpackb, data) == outcome(msgpack.unpackb, data)
    assert outcome(ours.Unpacker().feed, data) == outcome(msgpack.Unpacker().feed, data)


@pytest.mark.parametrize("options", [{"timestamp": 4}, {"list_hook": 1}, {"colour": 1}, {"default": 1}])
def test_wrong_options(options):
    for name, arguments in [("unpackb", [b"\x01"]), ("packb", [1]), ("Unpacker", []), ("Packer", [])]:
        mine, theirs = (outcome(getattr(module, name), *arguments, **options) for module in (ours, msgpack))
        assert mine == theirs


def test_the_interface_is_whole():
    public = {name for name, value in vars(msgpack).items() if name[0] != "_" and type(value) is not type(sys)}
    assert public <= set(ours.__all__)
    for name in ("BufferFull", "OutOfData", "FormatError", "StackError", "ExtraData"):
        mine, theirs = ([cls.__name__ for cls in getattr(module, name).__mro__] for module in (ours, msgpack))
        assert mine == theirs
    assert pickle.loads(pickle.dumps(ours.ExtraData(1, b"x"))).extra == b"x"
    file = io.BytesIO()
    ours.dump([1.5], file, use_single_float=True)
    assert ours.load(io.BytesIO(file.getvalue()), use_list=False) == (1.5,)


@pytest.mark.parametrize("method", [("feed", b"\x01"), ("unpack",), ("skip",), ("read_bytes", 1), ("__init__",)])
def test_a_hook_cannot_use_its_unpacker(method):
    unpacker = ours.Unpacker(list_hook=lambda _: getattr(unpacker, method[0])(*method[1:]))
    unpacker.feed(b"\x90\x01")
    with pytest.raises(RuntimeError, match="while it is unpacking"):
        unpacker.unpack()


@pytest.mark.parametrize("container", [[1j, 1, 2], {"a": 1j, "b": 1}, {"a": 1j}])
def test_a_hook_that_clears_what_is_being_packed(container):
    container = container.copy()
    with pytest.raises(RuntimeError, match="changed"):
        ours.packb(container, default=lambda _: container.clear())


def test_a_hook_may_pack_and_unpack():
    packer = ours.Packer(default=lambda value: ours.ExtType(1, packer.pack([value.real, value.imag])))
    data = packer.pack([0, 1j, 2])
    assert ours.unpackb(data, ext_hook=lambda _, payload: complex(*ours.unpackb(payload))) == [0, 1j, 2]


@pytest.mark.parametrize("name", ["exceptions", "ext", "fallback"])
def test_the_submodules_have_the_public_names(name):
    theirs, found = (importlib.import_module(f"{package.__name__}.{name}") for package in (msgpack, ours))
    names = [key for key, value in vars(theirs).items() if getattr(value, "__module__", "") == theirs.__name__]
    public = [key for key in names if key in vars(msgpack) and not key.startswith("_")]
    assert public
    assert [getattr(found, key) for key in public] == [getattr(ours, key) for key in public]
