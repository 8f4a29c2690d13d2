"""Plain data that several suites run over."""

from typing import Any

from shapeshift.conformance.adapter import DOCUMENT
from shapeshift.conformance.suite import Fitted, Needing

SCALARS: dict[str, Any] = {
    "null": None,
    "true": True,
    "false": False,
    "integer": -300,
    "float": 1.5,
    "string": "text",
    "empty_string": "",
    "binary": Needing(b"\x00\xff\x10", "binary_token"),
}

_CONTAINERS: dict[str, Any] = {
    "empty_map": {},
    "map": {"a": 1, "b": "two"},
    "map_of_maps": {"a": {"x": 1}, "b": {"y": {"z": 2}}},
    "vector": [1, "two", False],
    "vector_of_one": [1],
    "vector_of_maps": [{"a": 1}, {"a": 2}],
    "vector_of_vectors": [[1, 2], [3]],
    "null_last_in_map": {"a": 1, "b": None},
    "null_last_in_vector": [1, None],
    "long_vector": list(range(300)),
    "long_map": {f"k{index}": index for index in range(40)},
    "document": DOCUMENT,
    "empty_vector": Needing([], "self_describing"),
    "vector_of_one_map": Needing([{"a": 1}], "self_describing"),
    "vector_of_empties": Needing([[], {}, []], "self_describing"),
    "mixed_vector": Needing([1, [2, 3], {"a": None}, "b"], "mixed_vectors"),
}
CONTAINERS: dict[str, Any] = {
    name: Needing(Fitted(sample.value), *sample.needs) if isinstance(sample, Needing) else Needing(Fitted(sample))
    for name, sample in _CONTAINERS.items()
}
VALUES = SCALARS | CONTAINERS


def with_needs(samples: dict[str, Any], *added: str, without: str = "") -> dict[str, Needing]:
    """The same samples, for a case that needs more features or one fewer."""
    given = {name: sample if isinstance(sample, Needing) else Needing(sample) for name, sample in samples.items()}
    return {
        name: Needing(sample.value, *[need for need in sample.needs if need != without], *added)
        for name, sample in given.items()
    }


def as_roots(samples: dict[str, Any]) -> dict[str, Needing]:
    """The same samples, each as a whole document."""
    found = with_needs(samples)
    for sample in found.values():
        value = sample.value.value if isinstance(sample.value, Fitted) else sample.value
        sample.needs += () if type(value) is dict else ("root_vectors",) if type(value) is list else ("root_scalars",)
    return found


def nested(depth: int, in_maps: bool) -> Any:
    """Exactly `depth` containers, one within the next."""
    value: Any = 1
    for _ in range(depth):
        value = {"a": value} if in_maps else [value]
    return value
