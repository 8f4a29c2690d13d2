"""Runs the suite against an installed wheel, away from the source folder that would shadow it."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in ("tests", "docs", "bench"):
            shutil.copytree(ROOT / name, Path(folder, name))
        for name in ("README.md", "CHANGELOG.md", "pyproject.toml"):
            shutil.copy(ROOT / name, folder)
        command = [sys.executable, "-m", "pytest", "-m", "not checkout"]
        sys.exit(subprocess.run([*command, *sys.argv[1:]], cwd=folder).returncode)
