"""Fuzzes one target for a time, and prints the shortest input for each kind of finding."""

import argparse
import faulthandler
import random
import sys
import time
import traceback
from pathlib import Path

from tests.fuzz.engine import Fuzzer
from tests.fuzz.names import NAMES, open_target


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=NAMES)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--seed", type=int, default=random.randrange(2**32))
    parser.add_argument("--folder", type=Path, default=Path("build/fuzz"), help="where the latest input is kept")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    findings = {}
    deadline = time.monotonic() + options.seconds
    with open_target(options.target) as target, open(options.folder / f"{options.target}.last", "wb", 0) as last:
        fuzzer = Fuzzer(target, options.seed)

        def record(current):
            # A crash leaves no chance to say what caused it.
            last.seek(0)
            last.truncate(last.write(repr(current).encode()))

        while time.monotonic() < deadline:
            faulthandler.dump_traceback_later(60, exit=True)
            try:
                fuzzer.step(record)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                found = len(fuzzer.current[1]), fuzzer.current, "".join(traceback.format_exception(error, limit=-2))
                kind = type(error), place.filename, place.lineno
                findings[kind] = min(findings.get(kind, found), found)
    for _, current, report in findings.values():
        print(f"{current!r}\n{report[:2000]}")
    print(
        f"{options.target}, seed {options.seed}: {fuzzer.runs} inputs, {len(fuzzer.corpus)} kept, "
        f"{fuzzer.coverage.edges.value} C and {len(fuzzer.coverage.arcs)} Python branches, {len(findings)} findings"
    )
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main())
