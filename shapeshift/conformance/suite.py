"""How the kit's modules declare their cases."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

from shapeshift.conformance.adapter import Adapter, feature_of
from shapeshift.conformance.report import Case

Check = TypeVar("Check", bound=Callable[..., object])


class Needing:
    """A sample that only a format with these features can hold."""

    def __init__(self, value: Any, *needs: str) -> None:
        self.value = value
        self.needs = needs


class Fitted:
    """A sample whose structure matters and whose scalars do not, so that any that the format lacks are replaced."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _features_of(value: Any) -> Iterator[str]:
    if isinstance(value, (dict, list, tuple)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _features_of(item)
    elif (feature := feature_of(value)) is not None:
        yield feature


# By name, or strings that are their own names, or whatever a function finds for the format.
Samples = Mapping[str, Any] | list[str] | Callable[[Adapter], Mapping[str, Any] | list[str]]


class Suite:
    """A named group of checks. Each is a function of the adapter, and of one sample if it has any."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._checks: list[tuple[Callable[..., object], int | None, tuple[str, ...], Samples | None]] = []

    def case(self, *needs: str, rule: int | None = None, each: Samples | None = None) -> Callable[[Check], Check]:
        """Makes a function one case, or one for each named sample."""

        def add(check: Check) -> Check:
            self._checks.append((check, rule, needs, each))
            return check

        return add

    def cases_for(self, adapter: Adapter) -> Iterator[Case]:
        """The cases, bound to a format."""
        for check, rule, needs, each in self._checks:
            name = f"{self.name}.{check.__name__}"
            if each is None:
                yield _case(adapter, name, partial(check, adapter), rule, needs)
                continue
            samples = each(adapter) if callable(each) else each
            for label in samples:
                given = label if isinstance(samples, list) else samples[label]
                sample = given if isinstance(given, Needing) else Needing(given)
                value = adapter.fit(sample.value.value) if isinstance(sample.value, Fitted) else sample.value
                every_need = (*needs, *sample.needs, *dict.fromkeys(_features_of(value)))
                yield _case(adapter, f"{name}[{label}]", partial(check, adapter, value), rule, every_need)


def _case(adapter: Adapter, name: str, run: Callable[[], object], rule: int | None, needs: tuple[str, ...]) -> Case:
    reasons = [f"lacks {feature}: {adapter.lacks[feature]}" for feature in needs if feature in adapter.lacks]
    return Case(name, run, rule, needs, reasons[0] if reasons else None)
