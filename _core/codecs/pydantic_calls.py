"""Calling pydantic's validators and serializers, with its errors as ours."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.call.faults import MOST_FAULTS
from shapeshift._core.codecs import member_plans
from shapeshift._core.codecs.values import secrets
from shapeshift._core.errors import SerializationError

_MASK = "**********"
# pydantic's messages for these repeat the input, or a part of it.
_REPEAT_INPUT = ("uuid_parsing", "zoneinfo_str", "import_error", "byte_size_unit", "bytes_invalid_encoding")
_REPEAT_INPUT += ("timezone_offset",)  # type: ignore[assignment]
# Our codes, by how the names of pydantic's end.
_CODES = (
    ("type", ("_type", "int_parsing", "float_parsing", "bool_parsing", "int_from_float")),
    ("constraint", ("_than", "_than_equal", "too_short", "too_long", "multiple_of", "pattern_mismatch")),
    ("choice", ("enum", "literal_error")),
    ("unknown", ("extra_forbidden",)),
    ("raised", ("value_error", "assertion_error")),
)


def validate(run: Callable[[Any], Any], data: Any, label: str, parameters: Mapping[str, str] | None = None) -> Any:
    """Runs a validation. Its errors become ours, with their paths and without their input."""
    try:
        return run(data)
    except sys.modules["pydantic"].ValidationError as error:
        faults = error.errors(include_url=False)[:MOST_FAULTS]
    except Exception as error:
        messages.raise_from_user_code(error, f"a validator of {label}")
    # Raised out here, since pydantic's error holds the input and would be our context.
    raise errors.join([_as_ours(fault, data, label, parameters) for fault in faults], False)


def _as_ours(fault: Any, data: Any, label: str, parameters: Mapping[str, str] | None) -> SerializationError:
    location = list(fault["loc"])
    location[:1] = [(parameters or {}).get(step, step) for step in location[:1]]
    steps = []
    for step in location:
        # Among the steps are the names of unions' cases, which lead nowhere in the data.
        if (isinstance(data, dict) and step in data) or (
            isinstance(data, (list, tuple)) and type(step) is int and step < len(data)
        ):
            steps.append(step)
            data = data[step]
    if fault["type"] == "missing" and location:
        error = member_plans.missing_member(label, str(location[-1]))
        error.steps_outward = steps[::-1]
        return error
    cause = fault.get("ctx", {}).get("error")
    reason = f"the value is not valid: {fault['type']}" if fault["type"] in _REPEAT_INPUT else fault["msg"]
    code = next((code for code, ending in _CODES if fault["type"].endswith(ending)), "value")
    error = SerializationError(reason, steps, code)
    error.__cause__ = cause if isinstance(cause, Exception) else None
    return error


def dump(to_python: Callable[..., Any], label: str) -> Any:
    """What pydantic's serializers make of a value, as JSON's types."""
    dumped = _dump(to_python, label, "json")
    # pydantic masks a secret without a word, and the mask would be read as the secret.
    if any(type(leaf) is str and leaf == _MASK for leaf in _leaves(dumped)):
        for leaf in _leaves(_dump(to_python, label, "python")):
            if secrets.is_secret(type(leaf)):
                raise secrets.refusal(type(leaf))
    return dumped


def _dump(to_python: Callable[..., Any], label: str, mode: str) -> Any:
    try:
        return to_python(mode=mode, by_alias=True, round_trip="include" not in to_python.keywords, warnings="error")  # type: ignore[attr-defined]
    except Exception as error:
        cause = error.__cause__ if type(error).__module__.startswith("pydantic") else error
    if isinstance(cause, Exception):
        messages.raise_from_user_code(cause, f"a serializer of {label}")
    raise SerializationError(f"pydantic cannot serialize this value as {label}")


def _leaves(data: Any) -> Iterator[Any]:
    waiting = [data]
    for part in waiting:
        if isinstance(part, dict):
            waiting += (*part, *part.values())
        elif isinstance(part, (list, tuple, set, frozenset)):
            waiting += part
        else:
            yield part


class Adapter:
    """A type that pydantic validates. If it `checks_writing`, a value that reading would change is refused."""

    def __init__(self, adapter: Any, label: str, checks_writing: bool) -> None:
        self.adapter = adapter
        self.label = label
        self.checks_writing = checks_writing

    def validate(self, data: Any) -> Any:
        """The value that some data stands for."""
        return validate(self.adapter.validate_python, data, self.label)

    def check(self, value: Any) -> Any:
        """For a value that is written as it is."""
        return self._unchanged(value, value)

    def serialize(self, value: Any) -> Any:
        """The data for a value."""
        return self._unchanged(value, dump(functools.partial(self.adapter.dump_python, value), self.label))

    def _unchanged(self, value: Any, data: Any) -> Any:
        if self.checks_writing and (back := self.validate(data)) is not value and back != value and value == value:
            raise SerializationError(f"pydantic would change this {self.label} on reading")
        return data


class Model:
    """Builds and takes apart the instances of one model or dataclass. `parameters` has each attribute's keyword."""

    def __init__(self, cls: Any) -> None:
        self.cls = cls
        self.is_dataclass = not hasattr(cls, "model_config")
        self.parameters: dict[str, str] = {}

    def build(self, data: Any) -> Any:
        """An instance, validated."""
        by_keywords = self.is_dataclass and type(data) is dict
        run = self._call if by_keywords else self.cls.__pydantic_validator__.validate_python
        return validate(run, data, self.cls.__name__, self.parameters)

    def _call(self, keywords: dict[str, Any]) -> Any:
        return self.cls(**keywords)

    def serialize(self, instance: Any) -> Any:
        """What its own serializers make of an instance."""
        return dump(functools.partial(self.cls.__pydantic_serializer__.to_python, instance), self.cls.__name__)

    def serialize_member(self, attribute: str, instance: Any) -> Any:
        """The same for one member, or ABSENT."""
        to_python = functools.partial(self.cls.__pydantic_serializer__.to_python, instance, include={attribute})
        return next(iter(dump(to_python, f"{self.cls.__name__}.{attribute}").values()), member_plans.ABSENT)

    def extras(self, instance: Any) -> dict[str, Any]:
        """The entries that it keeps without declaring them."""
        if not self.is_dataclass:
            return dict(instance.__pydantic_extra__ or {})
        declared = self.cls.__pydantic_fields__
        return {name: value for name, value in vars(instance).items() if name not in declared and name[:2] != "__"}

    def is_twin(self, other: type) -> bool:
        """`Box[int]` is a subclass that pydantic makes of `Box`, and their instances can be equal."""
        return _generic(other) is _generic(self.cls)

    def takes(self, value: Any) -> bool:
        """Whether a value is of this class or of a twin."""
        return self.is_twin(type(value))


def _generic(cls: type) -> Any:
    return getattr(cls, "__pydantic_generic_metadata__", {}).get("origin") or cls
