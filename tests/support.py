import collections
import dataclasses
import datetime
import decimal
import enum
import io
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs
import pytest

from shapeshift import SerializationError
from shapeshift.cbor import CborSerializer
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import MsgPackSerializer
from shapeshift.taml import TamlSerializer
from shapeshift.ubjson import UbjsonSerializer

FORMATS = {"json": JsonSerializer, "msgpack": MsgPackSerializer, "ubjson": UbjsonSerializer, "cbor": CborSerializer}
# TAML cannot hold every value, so most tests leave it out.
EVERY_FORMAT = FORMATS | {"taml": TamlSerializer}
REFERRING_FORMATS = {name: cls for name, cls in FORMATS.items() if cls.preserves_references}
SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")


def fingerprint(value):
    """Equal only for values that are the same all the way down, in type, order, sign, scale and offset."""
    cls = type(value)
    if isinstance(value, enum.Enum):
        return cls, repr(value)
    if isinstance(value, (set, frozenset)):
        return cls, frozenset(map(fingerprint, value))
    if isinstance(value, dict):
        return cls, tuple((fingerprint(key), fingerprint(item)) for key, item in value.items())
    if isinstance(value, (list, tuple, collections.deque)):
        return cls, tuple(map(fingerprint, value))
    if dataclasses.is_dataclass(value) or attrs.has(cls):
        names = [field.name for field in (cls.__attrs_attrs__ if attrs.has(cls) else dataclasses.fields(value))]
        return cls, tuple(fingerprint(getattr(value, name)) for name in names)
    if isinstance(value, (datetime.datetime, datetime.time)):
        return cls, value.isoformat()
    if isinstance(value, (float, complex, decimal.Decimal, bytearray)):
        return cls, repr(value)
    if hasattr(value, "__dict__") and cls.__eq__ is object.__eq__:
        return cls, fingerprint(vars(value))
    return cls, value


def assert_same(actual, expected):
    assert fingerprint(actual) == fingerprint(expected), f"{actual!r} is not {expected!r}"


def round_trip(serializer, value, declared=Any):
    """Checks that a value comes back the same, and gives what came back."""
    back = serializer.deserialize(serializer.serialize(value, declared), declared)
    assert_same(back, value)
    return back


def wire(serializer, value, declared=Any):
    """What is written for a value, as plain data."""
    return type(serializer)().deserialize(serializer.serialize(value, declared))


def read(serializer, plain, declared=Any):
    """Reads plain data, in the serializer's format, as a declared type."""
    return serializer.deserialize(type(serializer)().serialize(plain), declared)


@contextmanager
def refused(path, reason=""):
    """Expects a SerializationError at a path, whose reason contains a text."""
    with pytest.raises(SerializationError, match=re.escape(reason) or None) as caught:
        yield caught
    if path is not None:
        assert str(caught.value.path) == path


def scanned_end(serializer, data, decoder=None):
    """Where the scanner says that a value ends, or -1, given one byte at a time and none that it has passed."""
    scanner = serializer.create_scanner()
    scanner.reset(decoder)
    start = 0 if decoder is None else decoder.position
    for stop in range(start, len(data) + 1):
        end = scanner.find_end(data[start:stop], 0, False)
        if end >= 0:
            return start + end
        start += scanner.resume_at
    return -1


def skipped_end(serializer, data):
    """Where `skip` says that the first value ends."""
    decoder = serializer.decoder(data)
    decoder.skip()
    return decoder.position


def modules_loaded_by(setup, action):
    """The modules that one statement imports in a new interpreter, after another has run."""
    code = f"import sys; {setup}; before = set(sys.modules); {action}; print(*set(sys.modules) - before)"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()


class Trickle(io.RawIOBase):
    """Moves one byte at a time in either direction, and cannot seek."""

    def __init__(self, data=b""):
        self.file = io.BytesIO(data)

    def readinto(self, buffer):
        return self.file.readinto(memoryview(buffer)[:1])

    def write(self, data):
        return self.file.write(data[:1])


def run_apart(function, *arguments):
    """Calls a test module's function in a new interpreter, so that a crash or a hang fails one test."""
    code = f"import {function.__module__} as module; module.{function.__name__}(*{arguments!r})"
    command = [sys.executable, "-X", "faulthandler", "-c", code]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, f"exit status {done.returncode}\n{done.stderr[-3000:]}"


def outcome(s, data, declared):
    try:
        return repr(s.deserialize(data, declared))
    except SerializationError as error:
        return str(error)


def escaped(text):
    """A JSON string that no short way takes."""
    return '"' + "".join(f"\\u{ord(character):04x}" for character in text) + '"'
