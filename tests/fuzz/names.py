"""Each target, by its name."""

import contextlib
import os
import pathlib
import subprocess
import sys

from shapeshift import COMPILED
from tests.fuzz import features, tables
from tests.fuzz.targets import FormatTarget, PathTarget, Twinned
from tests.support import EVERY_FORMAT

OTHERS = {
    "path": PathTarget,
    "coerce": features.Coercion,
    "errors": features.AllErrors,
    "classes": features.Classes,
    "arrays": features.Arrays,
    "state": features.WholeState,
    "yaml": features.Yaml,
    "wildcards": features.Wildcards,
    "tables": tables.Tables,
    "reductions": features.Reductions,
}
NAMES = (*EVERY_FORMAT, *OTHERS)


def make_target(name):
    return OTHERS[name]() if name in OTHERS else FormatTarget(name)


@contextlib.contextmanager
def open_target(name):
    target = make_target(name)
    if not (COMPILED and isinstance(target, Twinned)):
        yield target
        return
    environment = {key: value for key, value in os.environ.items() if key not in ("LD_PRELOAD", "PYTHONMALLOC")}
    with subprocess.Popen(
        [sys.executable, "-m", "tests.fuzz.twin", name],
        cwd=pathlib.Path(__file__).parents[2],
        env=environment | {"SHAPESHIFT_PURE": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as target.twin:
        yield target
