"""Imports point downward only, between folders and between files. Lazy and type-only imports count too."""

import ast
import collections
import graphlib
import re
from pathlib import Path

import pytest

pytestmark = [pytest.mark.once, pytest.mark.checkout]
ROOT = Path(__file__).parents[2]
FORMATS = sorted(path.parent.name for path in (ROOT / "formats").glob("*/__init__.py"))
PACKAGES = {"shapeshift": "shapeshift", "_core": "shapeshift._core", "formats": "shapeshift"}
CYTHON_IMPORT = re.compile(r"^\s*from (shapeshift\S*) c?import (\([^)]*\)|.*)", re.MULTILINE)


def module_of(path):
    folder, *parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join([PACKAGES[folder], *parts]).removesuffix(".__init__")


def names_imported_by(path):
    text = path.read_text("utf-8")
    if path.suffix != ".py":
        for package, names in CYTHON_IMPORT.findall(text):
            yield from (f"{package}.{name}" for name in re.findall(r"\w+", re.sub(r" as \w+", "", names)))
        return
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) == "LazyModule":
            yield f"shapeshift.{node.args[0].value}"
        elif isinstance(node, ast.Call) and getattr(node.func, "id", None) == "lazy_exports":
            yield from (f"shapeshift.{key.value}" for key in node.args[1].keys)


@pytest.fixture(scope="module")
def imports():
    """The modules that each module imports or cimports."""
    paths = [
        path for folder in PACKAGES for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".pyx", ".pxd")
    ]
    found = {module_of(path): set() for path in paths}
    for path in paths:
        for name in names_imported_by(path):
            if name.startswith("shapeshift"):
                module = name if name in found else name.rpartition(".")[0]
                assert module in found, f"{path} imports {name}"
                found[module_of(path)].add(module)
    return found


def reached_from(imports, package, level):
    """The part at one level of the names that a package's modules import."""
    modules = [module for module in imports if f"{module}.".startswith(f"{package}.")]
    assert modules
    return {"".join(name.split(".")[level : level + 1]) for module in modules for name in imports[module]}


def test_no_files_import_each_other(imports):
    graphlib.TopologicalSorter(imports).prepare()


def test_the_core_imports_nothing_above_it(imports):
    assert reached_from(imports, "shapeshift._core", 1) == {"_core"}


@pytest.mark.parametrize(
    ("floor", "above"),
    [
        ("primitives", {"wire", "call", "codecs", "engine", "records", "record_writing"}),
        ("wire", {"call", "codecs", "engine", "records", "record_writing"}),
        ("call", {"codecs", "plain", "engine", "records", "record_writing"}),
        ("codecs", {"columns", "plain", "engine", "records", "record_writing"}),
        ("columns", {"plain", "engine", "records", "record_writing"}),
    ],
)
def test_a_floor_of_the_core_imports_none_above_it(imports, floor, above):
    assert reached_from(imports, f"shapeshift._core.{floor}", 2).isdisjoint(above)


def test_no_folders_import_each_other(imports):
    packages = {module.rpartition(".")[0] for module in imports}
    # A folder's own files serve its subfolders and join them, so only neighbours are compared.
    folders = {module: module if module in packages else module.rpartition(".")[0] for module in imports}
    neighbours = collections.defaultdict(set)
    for module, names in imports.items():
        for own, other in ((folders[module], folders[name]) for name in names):
            if own != other and own.rpartition(".")[0] == other.rpartition(".")[0]:
                neighbours[own].add(other)
    assert neighbours["shapeshift.streams"] >= {"shapeshift.files"}
    graphlib.TopologicalSorter(neighbours).prepare()


def test_only_the_primitives_exist_twice():
    assert {path.parent for folder in PACKAGES for path in (ROOT / folder).rglob("*.pyx")} == {
        ROOT / "_core/primitives"
    }


def test_mapping_only_builds_codecs():
    classes = [
        node
        for path in (ROOT / "shapeshift").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ClassDef)
    ]
    assert [node.name for node in classes if any(ast.unparse(base).endswith("Codec") for base in node.bases)] == []


def test_the_shared_layer_imports_no_format(imports):
    shared = {module: found for module, found in imports.items() if f"{module}.".split(".")[1] not in FORMATS}
    assert reached_from(shared, "shapeshift", 1).isdisjoint(FORMATS)


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_imports_only_authoring(imports, name):
    assert reached_from(imports, f"shapeshift.{name}", 1) == {"authoring", name}


@pytest.mark.parametrize("name", ["json", "msgpack"])
def test_a_grammar_knows_nothing_of_its_drop_in(imports, name):
    grammar = {module: found for module, found in imports.items() if module.count(".") == 2 and "dropin" not in module}
    assert "dropin" not in reached_from(grammar, f"shapeshift.{name}", 2)
