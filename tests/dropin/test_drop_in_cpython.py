"""CPython's own tests of its json module, run against ours from the interpreter's installation."""

import importlib
import pkgutil
import unittest

import pytest

from shapeshift import json

suite = pytest.importorskip("test.test_json", reason="this interpreter was installed without its tests")
# These are about the command line and the _json extension, not the module's interface.
MODULES = sorted(
    {module.name for module in pkgutil.iter_modules(suite.__path__)} - {"__main__", "test_tool", "test_speedups"}
)


class Ours:
    json = json
    loads = staticmethod(json.loads)
    dumps = staticmethod(json.dumps)
    JSONDecodeError = staticmethod(json.JSONDecodeError)


@pytest.mark.parametrize("name", MODULES)
def test_module(name):
    members = vars(importlib.import_module(f"test.test_json.{name}")).values()
    cases = [case for case in members if isinstance(case, type) and issubclass(case, suite.CTest)]
    result = unittest.TestResult()
    for case in cases:
        unittest.defaultTestLoader.loadTestsFromTestCase(type(case.__name__, (Ours, case), {})).run(result)
    assert result.testsRun > len(result.skipped)
    assert not result.errors + result.failures, "\n".join(trace for _, trace in result.errors + result.failures)
