"""The manual, built as `make docs` builds it."""

import importlib
import inspect
import json
import re
import shutil
import subprocess
import sys

import pytest

from shapeshift import Limits, known_formats
from shapeshift._options import Options
from tests.project.test_docs import ROOT

pytestmark = [pytest.mark.once, pytest.mark.checkout]
FORMATS = ("json", "msgpack", "cbor", "ubjson", "yaml", "toml", "taml")
MODULES = ("authoring", "conformance", "contracts", "dask", "fastapi", "known_formats", *FORMATS)


def build(root, site):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    subprocess.run([sys.executable, "staging.py"], cwd=ROOT, check=True)
    done = build(ROOT, folder := tmp_path_factory.mktemp("site"))
    assert done.returncode == 0, done.stderr
    return folder


def public_names(module):
    own = [name for name, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
    return getattr(module, "__all__", [name for name in own if not name.startswith("_")])


@pytest.mark.parametrize("name", ["shapeshift", *(f"shapeshift.{name}" for name in MODULES)])
def test_every_public_name_is_in_the_reference(site, name):
    pages = "".join(page.read_text("utf-8") for page in site.glob("api/*/index.html"))
    names = public_names(importlib.import_module(name))
    assert names
    assert [each for each in names if f'id="{name}.{each}"' not in pages] == []


def test_each_option_and_limit_has_a_heading():
    def headings(page):
        return set(re.findall(r"^#+ (\w+)$", (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE))

    def keywords(cls):
        parameters = inspect.signature(cls.__init__).parameters.values()
        return {each.name for each in parameters if each.kind is each.KEYWORD_ONLY and each.name[0] != "_"}

    assert {"naming"} < keywords(Options) | set(Limits()._settings) <= headings("options.md")
    for name in FORMATS:
        assert keywords(known_formats.by_name(name)) - keywords(Options) <= headings(f"formats/{name}.md")


def test_the_site_can_be_searched(site):
    index = json.loads((site / "search/search_index.json").read_text("utf-8"))
    assert any(entry["title"] == "sort_keys" for entry in index["docs"])


@pytest.mark.parametrize("target", ["nowhere.md", "types.md#nowhere"])
def test_a_broken_link_fails_the_build(tmp_path, target):
    shutil.copy(ROOT / "mkdocs.yml", tmp_path)
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    for page in (tmp_path / "docs/api").iterdir():
        page.write_text("# Left out, to save time")
    with open(tmp_path / "docs/index.md", "a") as page:
        page.write(f"\n[a link]({target})\n")
    done = build(tmp_path, tmp_path / "site")
    assert (done.returncode, done.stderr.count("WARNING"), "nowhere" in done.stderr) == (1, 1, True)
