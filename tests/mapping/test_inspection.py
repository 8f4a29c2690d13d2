"""The making of codecs."""

import os
import signal
import threading
import warnings
from dataclasses import dataclass

import pytest

from shapeshift.msgpack import MsgPackSerializer
from tests.support import run_apart


@dataclass
class A:
    x: int


@dataclass
class B:
    y: int


def fork_while_a_type_is_mapped():
    entered, forked = threading.Event(), threading.Event()

    def factory(annotation):
        if annotation is A:
            entered.set()
            forked.wait()

    s = MsgPackSerializer(converters=[factory])
    thread = threading.Thread(target=s.contract, args=(A,))
    thread.start()
    entered.wait()
    with warnings.catch_warnings(action="ignore"):
        child = os.fork()
    if child == 0:
        signal.alarm(60)
        os._exit(0 if s.deserialize(s.serialize(B(1)), B) == B(1) else 1)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform does not fork")
def test_a_forked_child_can_map_types():
    run_apart(fork_while_a_type_is_mapped)
