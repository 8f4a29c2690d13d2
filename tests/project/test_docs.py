"""The examples in the docs. The blocks of one page run in order, as one program, and sessions show true output."""

import doctest
import re
import sys
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=name)
def test_examples(page, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    if "read_table(" in text:
        pytest.importorskip("pyarrow")
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    monkeypatch.chdir(tmp_path)
    for block in EXAMPLE.finditer(text):
        line = text.count("\n", 0, block.start(2))
        if block[1] == "python":
            # Padded, so that a traceback gives the line in the page.
            exec(compile("\n" * line + block[2], str(page), "exec", dont_inherit=True), vars(module))
            continue
        session = doctest.DocTestParser().get_doctest(block[2], {}, name(page), str(page), line)
        session.globs, report = vars(module), []
        doctest.DocTestRunner(verbose=False).run(session, out=report.append, clear_globs=False)
        assert not report, "".join(report)


@pytest.mark.once
@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", EXAMPLE.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
