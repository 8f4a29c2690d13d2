"""Our errors in FastAPI's shape."""

import json
import re
from collections.abc import Iterable
from typing import Any

from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError as RequestValidationError

from shapeshift._core.errors import SerializationError, ShapeShiftError

Detail = dict[str, Any]
# What our messages say before the words of the program's own exception.
_ORIGIN = re.compile(r"(?:the \w+ (?:\w+ )?(?:of )?|a validator of )?[\w.<>\[\]()]+ raised \w+: ")


def unreadable(error: ShapeShiftError, format_name: str) -> RequestValidationError:
    """For a body that is no document, or is past a limit."""
    if isinstance(error, SerializationError):
        return RequestValidationError([detail_of(error, ("body",))])
    detail = {"type": f"{format_name}_invalid", "loc": ("body", error.offset or 0), "msg": _printable(error.reason)}
    return RequestValidationError([detail | {"input": None}])


def detail_of(fault: SerializationError, start: tuple[Any, ...], skipped: int = 0) -> Detail:
    """FastAPI puts a missing member's own name at the end of its location."""
    steps = (*fault.path, *([] if fault.member is None else [fault.member]))[skipped:]
    location = (*start, *(step if type(step) is int else _printable(step) for step in steps))
    reason = (
        _ORIGIN.sub("", fault.reason) if fault.code in ("raised", "union") and start != ("response",) else fault.reason
    )
    return {"type": fault.code, "loc": location, "msg": _printable(reason or "the value is not valid"), "input": None}


def _printable(text: Any) -> str:
    return str(text).encode(errors="backslashreplace").decode()


def bug_behind(error: BaseException | None) -> BaseException | None:
    """What the program's code raised, unless that is a way to refuse a value."""
    while isinstance(error, ShapeShiftError):
        error = error.__cause__
    return None if isinstance(error, (ValueError, AssertionError)) else error


def in_pydantics_words(ours: list[Detail], theirs: list[Detail]) -> list[Detail]:
    """Our faults, each as pydantic has it where it has found one in the same place."""
    places = {detail["loc"] for detail in ours}
    kept, covered = [], set()
    for detail in theirs:
        if found := places.intersection(_places_around(detail["loc"])):
            kept.append(detail)
            covered.add(max(found, key=len))
    return kept + [detail for detail in ours if detail["loc"] not in covered]


def _places_around(location: tuple[Any, ...]) -> Iterable[tuple[Any, ...]]:
    """One of pydantic's steps may be the name of a union's case."""
    for steps in (location, *(location[:at] + location[at + 1 :] for at in range(1, len(location)))):
        yield from (steps[:length] for length in range(1, len(steps) + 1))


def make_presentable(details: Iterable[Any], hides_input: bool) -> None:
    """Takes out each body's `input` that may be a secret, or that FastAPI could not write as JSON."""
    verdicts: dict[int, bool] = {}
    for detail in details:
        if isinstance(detail, dict) and "input" in detail and tuple(detail.get("loc", ()))[:1] == ("body",):
            given = detail["input"]
            if id(given) not in verdicts:
                verdicts[id(given)] = not hides_input and _is_json(given)
            if not verdicts[id(given)]:
                detail["input"] = None


def _is_json(value: Any) -> bool:
    try:
        json.dumps(jsonable_encoder(value), allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, TypeError, RecursionError):
        return False
    return True
