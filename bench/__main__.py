"""Runs suites and prints their tables as Markdown."""

import argparse
import importlib
import os
import platform
from pathlib import Path

import shapeshift

# Each module under suites/ has a docstring and a run(options).
SUITES = {
    path.stem: f"bench.suites.{path.stem}" for path in sorted((Path(__file__).parent / "suites").glob("[a-z]*.py"))
}


def main():
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"all, or of: {', '.join(SUITES)} (default: documents)"
    )
    parser.add_argument("--folder", help="a folder of .json documents to use in place of generated ones")
    parser.add_argument("--seconds", type=float, default=0.5, help="how long each race lasts (default: 0.5)")
    parser.add_argument("--chart", type=Path, help="an SVG file for a chart of the shapes suite")
    parser.add_argument("--only", nargs="+", metavar="WORD", help="the shapes whose names have one of these words")
    options = parser.parse_args()
    chosen = list(SUITES) if options.suites == ["all"] else options.suites or ["documents"]
    if strangers := set(chosen) - set(SUITES):
        parser.error(f"no such suite: {', '.join(strangers)}")
    mode = "compiled" if shapeshift.COMPILED else "pure-Python"
    print(
        f"CPython {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores, {mode}"
    )
    for name in chosen:
        suite = importlib.import_module(SUITES[name])
        print(f"\n## {suite.__doc__}")
        suite.run(options)


if __name__ == "__main__":
    main()
