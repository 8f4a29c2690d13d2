"""Checks a format against the token contract, with no test framework. docs/authoring.md is the guide.

print(conformance.run(conformance.Adapter(MySerializer())))
"""

from shapeshift.conformance import damage, framing, limits, mapping, navigation, scalars, structure
from shapeshift.conformance.adapter import FEATURES, Adapter
from shapeshift.conformance.checks import ConformanceError, expect, expect_error
from shapeshift.conformance.report import Case, Report, Result
from shapeshift.conformance.suite import Suite

__all__ = [
    "FEATURES",
    "Adapter",
    "Case",
    "ConformanceError",
    "Report",
    "Result",
    "cases",
    "expect",
    "expect_error",
    "run",
]


def cases(adapter: Adapter) -> list[Case]:
    """Every case for a format, the adapter's own last. Making the list runs none of them."""
    own = Suite("own")
    for check in adapter.own_cases:
        own.case()(check)
    shared = [module.suite for module in (structure, scalars, navigation, damage, limits, mapping, framing)]
    return [case for suite in (*shared, own) for case in suite.cases_for(adapter)]


def run(adapter: Adapter) -> Report:
    """Runs every case that is not skipped."""
    return Report(adapter.serializer.format_name, tuple(case.result() for case in cases(adapter)))
