import sys
import threading
from dataclasses import dataclass
from typing import Any

import pytest

from shapeshift import COMPILED, DecoderError, Limits, SerializationContext, SerializationError, Value
from tests.support import read, refused, round_trip


@dataclass
class Node:
    children: list["Node"]


@dataclass
class Empty:
    pass


def nest(depth, wrap=lambda inner: [inner]):
    value = None
    for _ in range(depth):
        value = wrap(value)
    return value


def deep_input(make, depth):
    """Open vectors, each with one element, and no end."""
    shallow, deeper = (make().serialize(nest(levels)) for levels in (1, 2))
    opener = deeper[: (len(deeper) - len(shallow)) // (2 if deeper.endswith(b"]") else 1)]
    return opener * depth


@pytest.mark.parametrize(
    ("option", "within", "beyond", "types"),
    [
        ("max_depth", nest(3), nest(4), [list[Any]]),
        ("max_depth", nest(3, lambda inner: {"a": inner}), nest(4, lambda inner: {"a": inner}), [dict[str, Any]]),
        ("max_collection_length", [1, 2, 3], [1, 2, 3, 4], [list[int], list[int | list[int]]]),
        ("max_collection_length", dict.fromkeys("abc"), dict.fromkeys("abcd"), [dict[str, Empty | None]]),
        ("max_string_length", "é😀\n", "abcd", [str]),
        ("max_string_length", "abc", "é😀\na", [str]),
        ("max_string_length", {"abc": 1}, {"abcd": 1}, [dict[str, int]]),
    ],
)
def test_each_limit_is_exact_in_both_directions(make, option, within, beyond, types):
    limited = make(limits=Limits(**{option: 3}))
    for declared in (Any, *types):
        round_trip(limited, within, declared)
        with refused(None, f"{option}=3"):
            limited.serialize(beyond, declared)
    for declared in (Any, Value, *types):
        with refused(None, f"{option}=3"):
            read(limited, beyond, declared)
    with refused(None, f"{option}=3"):
        make().deserialize(make().serialize(beyond), context=SerializationContext(limits=limited.limits))


def test_the_binary_limit_is_its_own(make):
    limited = make(limits=Limits(max_binary_length=3, max_string_length=1))
    round_trip(limited, b"abc", bytes)
    with refused("$", "max_binary_length=3"):
        limited.serialize(b"abcd")
    with refused("$", "max_binary_length=3"):
        read(limited, b"abcd", bytes)


def test_a_long_collection_is_counted_across_batches(make):
    limited = make(limits=Limits(max_collection_length=2500))
    for size in (1023, 1024, 1025, 2500):
        round_trip(limited, [list(range(size)), dict.fromkeys(map(str, range(size)))])
    for beyond in (list(range(5000)), dict.fromkeys(map(str, range(2501)))):
        with refused("$[0]", "max_collection_length"):
            read(limited, [beyond])


def test_skipped_members_count_towards_the_limits(make):
    with refused(None, "max_depth=3"):
        read(make(limits=Limits(max_depth=3)), {"unknown": nest(3)}, Empty)
    with refused("$", "max_collection_length=3"):
        read(make(limits=Limits(max_collection_length=3)), dict.fromkeys("abcd"), Empty)


def test_the_default_depth_is_reached_and_not_passed(make):
    data = make(limits=Limits(max_depth=200)).serialize(nest(200))
    assert make().serialize(make().deserialize(data)) == data
    with refused(None, "max_depth") as caught:
        make().deserialize(deep_input(make, 100_000))
    assert len(str(caught.value)) < 400


@pytest.mark.parametrize("stack_size", [128 * 1024, 1024 * 1024])
def test_no_max_depth_overflows_the_stack(make, stack_size):
    unbounded = make(limits=Limits(max_depth=10**9))
    cycle = Node([])
    cycle.children.append(cycle)
    data = deep_input(make, 300_000)
    attempts = [
        lambda: unbounded.deserialize(data),
        lambda: unbounded.deserialize(data, Value),
        lambda: unbounded.decoder(data).skip() if COMPILED else unbounded.deserialize(data),
        lambda: unbounded.serialize(cycle),
        lambda: unbounded.serialize(cycle.children, list[Any]),
    ]
    errors = []

    def attempt_all():
        for attempt in attempts:
            try:
                attempt()
            except SerializationError as error:
                errors.append(error.reason)

    unbounded.serialize([Node([]), Value()])
    previous = threading.stack_size(stack_size)
    try:
        thread = threading.Thread(target=attempt_all)
        thread.start()
        thread.join()
    finally:
        threading.stack_size(previous)
    assert len(errors) == len(attempts)
    assert all("deeper than the stack allows" in reason for reason in errors)


def test_a_raised_recursion_limit_changes_nothing(make):
    previous = sys.getrecursionlimit()
    sys.setrecursionlimit(1_000_000)
    try:
        with refused(None, "max_depth=512"):
            make().deserialize(deep_input(make, 100_000))
    finally:
        sys.setrecursionlimit(previous)


def test_a_cycle_names_the_option_that_keeps_it(s):
    cycle = []
    cycle.append(cycle)
    with refused(None, "references=References.ALLOW_CYCLES"):
        s.serialize(cycle)


def test_every_truncation_is_a_decoder_error(s):
    value = {"children": [{"children": [], "other": ["é\n", 1.5, -300, None, True, {"k": 2**40}]}]}
    data = s.serialize(value)
    for size in range(len(data)):
        for declared in (Any, Node, Value):
            with pytest.raises(DecoderError) as caught:
                s.deserialize(data[:size], declared)
            assert 0 <= caught.value.offset <= size


def test_keys_that_were_made_to_collide_are_refused(s):
    colliding = [number * (2**61 - 1) for number in range(1, 300)]
    with refused(None, "the same hash"):
        read(s, colliding, set[int])
    with refused(None, "the same hash"):
        s.deserialize(
            s.replace(limits=Limits(max_hash_collisions=300)).serialize(dict.fromkeys(colliding)), dict[int, None]
        )
    assert len(read(s, colliding[:256], set[int])) == 256


def test_a_key_is_frozen_all_the_way_down(s):
    round_trip(s, {((1, 2), 3): 4}, dict[tuple[Any, int], int])
    assert len(read(s, [nest(32)], set[Any])) == 1
    with refused("$[0]", "nested more than 32 deep"):
        read(s, [nest(33)], set[Any])


@pytest.mark.parametrize("limit", [-1, 1.5, None, True, 2**70])
def test_a_limit_must_be_a_size(limit):
    with pytest.raises((TypeError, ValueError), match="max_depth"):
        Limits(max_depth=limit)
