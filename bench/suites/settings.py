"""Settings: importing a library and reading them, in a new process"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.report import require, table

FILES = {"app.yaml": "title: shop\ndatabase:\n  host: db\n", ".env": "APP_DEBUG=true\n"}
TIMED = "import time\nstarted = time.perf_counter()\n{}\nprint(time.perf_counter() - started, {})"
SHOWN = "found.title, found.debug, found.database.host, found.database.port"
OURS = """
from dataclasses import dataclass
from shapeshift import read_settings
@dataclass
class Database:
    host: str
    port: int = 5432
@dataclass
class Settings:
    title: str
    database: Database
    debug: bool = False
found = read_settings(Settings, "app.yaml", env_prefix="APP_", dotenv=".env")
"""
THEIRS = """
from pydantic import BaseModel
from pydantic_settings import BaseSettings, YamlConfigSettingsSource
class Database(BaseModel):
    host: str
    port: int = 5432
class Settings(BaseSettings, env_prefix="APP_", env_nested_delimiter="__", env_file=".env"):
    title: str
    database: Database
    debug: bool = False
    @classmethod
    def settings_customise_sources(cls, settings_cls, env_settings, dotenv_settings, **others):
        return env_settings, dotenv_settings, YamlConfigSettingsSource(settings_cls, "app.yaml")
found = Settings()
"""


def run(options):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        # An installed package has its bytecode, which the first round leaves here.
        environment = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder, "APP_DATABASE__PORT": "1"}

        def seconds(program):
            command = [sys.executable, "-c", TIMED.format(program, SHOWN)]
            taken, *shown = subprocess.check_output(
                command, env=os.environ | environment, cwd=folder, text=True
            ).split()
            require(shown == ["shop", "True", "db", "1"], "the settings")
            return float(taken)

        rounds = [(seconds(OURS), seconds(THEIRS)) for _ in range(12)][1:]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    table("pydantic-settings' time over ours", ["Job", "Ratio"], [["YAML, dotenv and the environment", theirs / ours]])
