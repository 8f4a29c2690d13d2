"""Small input cannot buy large work. Each test runs in a process whose memory and processor time are capped."""

import contextlib
import io
import sys
import threading
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import pytest

from shapeshift import COMPILED, Limits, References, SerializationError, ShapeShiftError, Surrogate, Value
from tests.specimens import Line, Tree
from tests.support import EVERY_FORMAT, FORMATS, REFERRING_FORMATS, SANITIZED, read, refused, run_apart

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux resource limits")
MEBIBYTE = 1 << 20


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    # AddressSanitizer reserves terabytes of address space, and keeps what is freed.
    if not SANITIZED:
        with open("/proc/self/statm") as status:
            allowed = int(status.read().split()[0]) * resource.getpagesize() + 300 * MEBIBYTE
        resource.setrlimit(resource.RLIMIT_AS, (allowed, allowed))


def nest(depth, wrap):
    value = 0
    for _ in range(depth):
        value = wrap(value)
    return value


def pass_each_limit(name):
    cap()
    make = EVERY_FORMAT[name]
    for option, beyond, declared in [
        ("max_depth", nest(30, lambda inner: {"a": inner}), Any),
        ("max_collection_length", list(range(5000)), list[int]),
        ("max_collection_length", dict.fromkeys(map("k{}".format, range(5000)), 1), dict[str, int]),
        ("max_string_length", "é" * 100_000, str),
        ("max_binary_length", bytes(100_000), bytes),
    ]:
        limited = make(limits=Limits(**{option: 20}))
        data = make().serialize({"a": beyond}, dict[str, declared])
        with refused(None, f"{option}=20"):
            limited.serialize({"a": beyond}, dict[str, declared])
        with refused(None, f"{option}=20"):
            limited.deserialize(data, dict[str, declared])
        with refused(None, f"{option}=20"):
            limited.deserialize_fragment(io.BytesIO(data), "$.a", declared)

    def endless():
        yield {"json": b'"', "msgpack": b"\xdb\x3f\0\0\0", "ubjson": b"Sl\x3f\0\0\0", "cbor": b"\x7a\x3f\0\0\0"}.get(
            name, b"a\t"
        )
        while True:
            yield b"x" * 4096

    with refused(None, "max_buffered_size=100000"):
        make(limits=Limits(max_buffered_size=100_000)).deserialize_fragment(endless(), "$")


def test_each_limit_is_named_in_every_format(format_name):
    run_apart(pass_each_limit, format_name)


def declare_too_much():
    cap()
    large = (100_000_000).to_bytes(4)
    # Each count of the second kind fits the bytes that are left, but only if it is the only one.
    small, padding = (900_000).to_bytes(4), bytes(1_000_000)
    for name, heads, invalid in [
        ("msgpack", [b"\xdd", b"\xdf", b"\xdb", b"\xc6", b"\xc9"], b"\xc1"),
        ("cbor", [b"\x9a", b"\xba", b"\x7a", b"\x5a", b"\xc2\x5a", b"\xd8\x56\x5a"], b"\x1c"),
        ("ubjson", [b"[#l", b"{#l", b"Sl", b"Hl", b"[$U#l", b"[$D#l", b"[$Z#l", b"[$T#l", b"[$[#l"], b"?"),
    ]:
        s = FORMATS[name]()
        inputs = [(head + large) * 400 for head in heads] + [(heads[0] + small) * 400 + invalid + padding]
        if name == "ubjson":
            inputs.append(b"[" + (b"[$Z#l" + small) * 400 + b"]")
        for data in inputs:
            for declared in (Any, Value, list[Any], tuple[Any, ...], bytes, Tree):
                with pytest.raises(ShapeShiftError):
                    s.deserialize(data, declared)
            with pytest.raises(ShapeShiftError):
                list(s.iter_documents(io.BytesIO(data)))


def test_declared_counts_reserve_nothing():
    run_apart(declare_too_much)


def read_huge_numbers():
    cap()
    digits = ["1e999999999", "1e-999999999", "1e" + "9" * 100_000, "9" * 1_000_000, "0." + "3" * 1_000_000]
    spellings = {
        "json": lambda text: b'{"a":%s}' % text,
        "ubjson": lambda text: b"{U\x01aHl" + len(text).to_bytes(4) + text + b"}",
        "taml": lambda text: b"a\t" + text,
    }
    inputs = [(name, spell(text.encode())) for name, spell in spellings.items() for text in digits]
    inputs += [(name, make().serialize({"a": text})) for name, make in FORMATS.items() for text in digits]
    big = (1_000_000).to_bytes(4)
    inputs += [
        ("cbor", b"\xa1\x61a\xc4\x82\x1a\x3b\x9a\xc9\xff\x01"),
        ("cbor", b"\xa1\x61a\xc2\x5a" + big + b"\x77" * 1_000_000),
        ("cbor", b"\xa1\x61a\xc4\x82\x00\xc2\x5a" + big + b"\x77" * 1_000_000),
        ("msgpack", b"\x81\xa1a\xc9" + big + b"\x67" + b"\x77" * 1_000_000),
    ]
    for name, data in inputs:
        for declared in (Any, Value, int, float, Decimal, Fraction, int | Decimal | str):
            with contextlib.suppress(ShapeShiftError):
                value = EVERY_FORMAT[name]().deserialize(data, dict[str, declared])
                assert sys.getsizeof(value["a"]) < 4 * len(data) + 200
                for make in FORMATS.values():
                    with contextlib.suppress(SerializationError):
                        assert len(make().serialize(value, dict[str, declared])) < 4 * len(data) + 200


def test_huge_exponents_and_long_numbers_are_never_expanded():
    run_apart(read_huge_numbers)


def read_huge_shapes():
    import numpy as np

    cap()
    for make in EVERY_FORMAT.values():
        for dtype, shape in [
            ("<f8", [10**5, 10**5]),
            ("<f8", [2**32, 2**32]),
            ("<f8", [1] * 5000),
            ("<f8", [-1]),
            ("<U500000000", [1]),
            ("|S2000000000", [1]),
            ("|V2000000000", [1]),
            ("(50000,5000)<f8", [1]),
            ("|O", [1]),
        ]:
            for data in ([1], ["a"], bytes(8)):
                with refused(None):
                    make().deserialize(make().serialize({"dtype": dtype, "shape": shape, "data": data}), np.ndarray)


def test_an_array_shape_needs_its_data():
    pytest.importorskip("numpy")
    run_apart(read_huge_shapes)


@dataclass
class Left:
    next: "Left | Right | None"
    mark: int


@dataclass
class Right:
    next: "Left | Right | None"
    mark: str


def double_at_each_level():
    cap()
    doubled = nest(30, lambda inner: [inner, inner])
    for make in REFERRING_FORMATS.values():
        s = make(references=References.ALLOW_CYCLES)
        data = s.serialize(doubled)
        loaded = s.deserialize(data)
        assert loaded[0] is loaded[1]
        assert s.serialize(loaded) == data
        for declared in (nest(30, lambda inner: list[inner or int]), Value, Line):
            with contextlib.suppress(SerializationError):
                s.deserialize(data, declared)
        wide = list(range(5000))
        chain = [[]]
        for _ in range(5000):
            chain.append([chain[-1]])
        for keys in (doubled, [[index, wide] for index in wide]):
            with refused(None, "a shared collection"):
                s.deserialize(s.serialize(keys), set[Any])
        with refused(None, "a shared collection"):
            s.deserialize(s.serialize([((doubled, 0), 0)]), dict[tuple[Any, int], int])
        with refused(None, "nested more than 32 deep"):
            s.deserialize(s.serialize((chain, chain[-1:])), tuple[Any, set[Any]])
    for make in EVERY_FORMAT.values():
        s = make()
        # Only the last member tells the cases apart, so trying each in turn would take 2**50 steps.
        chain = nest(50, lambda inner: {"next": inner or None, "mark": "right"})
        loaded = read(s, chain, Left | Right)
        assert type(loaded) is Right
        assert s.deserialize(s.serialize(loaded, Left | Right), Left | Right) == loaded
        with refused(None):
            read(s, nest(50, lambda inner: {"next": inner or [1], "mark": "right"}), Left | Right)


def test_references_and_nested_unions_do_not_multiply_work():
    run_apart(double_at_each_level)


def collide():
    cap()
    colliding = [number * (2**61 - 1) for number in range(1, 20_000)]
    for name, make in EVERY_FORMAT.items():
        keys = colliding[: 300 if name == "taml" or not COMPILED else None]
        for plain, declared in [
            (keys, set[int]),
            (keys, frozenset[Any]),
            (keys, set[Decimal]),
            ([[key, 0] for key in keys], set[tuple[int, int]]),
            ([[[key, 0], [0]] for key in keys], dict[tuple[int, int], list[int]]),
        ]:
            with refused(None, "the same hash"):
                read(make(), plain, declared)
        few = make(limits=Limits(max_hash_collisions=300)).serialize(dict.fromkeys(colliding[:300], 0))
        for declared in (dict[int, int], Any) if name in ("msgpack", "cbor") else (dict[int, int],):
            with refused(None, "the same hash"):
                make().deserialize(few, declared)


def test_colliding_keys_are_refused_in_every_container():
    run_apart(collide)


class Link:
    def __init__(self, inner: Any):
        self.inner = inner


def nest_without_end(name):
    cap()
    make = EVERY_FORMAT[name]
    limits = Limits(max_depth=10**9)
    opener = {"json": b'{"a":', "msgpack": b"\x81\xa1a", "ubjson": b"{U\x01a", "cbor": b"\xa1\x61a"}.get(name)
    data = opener * 50_000 if opener else b"".join(b"\t" * level + b"a\n" for level in range(2000))
    ring = {}
    ring["a"] = ring
    link = Link(None)
    link.inner = link
    plain = make(limits=limits)
    hooked = make(limits=limits, on_serialize=lambda *_: NotImplemented, on_deserialize=lambda *_: NotImplemented)
    replacing = make(limits=limits, on_serialize=lambda value, _: {"a": value} if value is link else NotImplemented)
    converting = make(limits=limits, converters=[Surrogate(Link, dict[str, Link], vars, Link)])
    calling = make(limits=limits, converters=[Surrogate(Link, bytes, lambda item: calling.serialize(item), Link)])
    attempts = [
        lambda: plain.deserialize(data),
        lambda: plain.deserialize(data, Value),
        lambda: plain.serialize(ring),
        lambda: hooked.deserialize(data),
        lambda: hooked.serialize(ring),
        lambda: replacing.serialize(link),
        lambda: converting.deserialize(data, Link),
        lambda: converting.serialize(link),
        lambda: calling.serialize(link),
    ]
    reasons = []

    def attempt_all():
        for attempt in attempts:
            with refused(None) as caught:
                attempt()
            reasons.append(str(caught.value))

    threading.stack_size(128 * 1024)
    thread = threading.Thread(target=attempt_all)
    thread.start()
    thread.join()
    assert ["deeper than the stack allows" in reason for reason in reasons] == [True] * len(attempts), reasons


def test_no_nesting_overflows_a_small_stack(format_name):
    run_apart(nest_without_end, format_name)


def run_out_of_memory():
    cap()
    wide = ["x" * MEBIBYTE] * 2000
    for make in FORMATS.values():
        s = make()
        with pytest.raises(MemoryError):
            s.serialize(wide)
        assert s.deserialize(s.serialize(wide[:2])) == wide[:2]
    if COMPILED:
        s = FORMATS["msgpack"]()
        with pytest.raises(MemoryError):
            s.deserialize(b"\xdd" + (20_000_000).to_bytes(4) + b"\x90" * 20_000_000)
        assert s.deserialize(b"\x91\x90") == [[]]


@pytest.mark.skipif(SANITIZED, reason="AddressSanitizer cannot run under a cap on memory")
@pytest.mark.native
def test_running_out_of_memory_is_an_exception():
    run_apart(run_out_of_memory)
