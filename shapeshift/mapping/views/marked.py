"""`Exclude` and `Only`, whose names are checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from shapeshift._core.codecs.views import ViewCodec
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import Role
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection
from shapeshift.mapping.shapes import Judge, Shape, UnmappableError
from shapeshift.mapping.views.filters import View
from shapeshift.marks import ViewMark


def rule(work: Inspection, shape: Shape, make: Callable[[Any, Shape], Codec], is_slot: bool = False) -> Codec:
    """The codec that `make` gives for a type, seen through its marks."""
    if Role.RETURNED in work.serializer.role:
        # The instance is made whole, and written through the view afterwards.
        return make(work, shape.without(ViewMark))
    inner = make(work.viewed((work.view or View()).with_marks(shape.metadata)), shape.without(ViewMark))
    judge, marks = shape.marked(Judge), [mark for mark in shape.metadata if isinstance(mark, ViewMark)]
    if judge is not None and judge.applies(marks[0]):
        # This is input for another library. The type itself is mapped too, and checked then.
        return inner
    codec = described(ViewCodec(inner), inner.contract)

    def check() -> None:
        met: list[Any] = []
        for mark in marks:
            for path in mark.paths:
                if not _has(inner.contract, path, met):
                    raise UnmappableError(_no_such_member(mark, path, shape, inner.contract))
        # A flattened class with nothing left may never be made. If it is, its own codec refuses.
        met = [found for found in met if found.members]
        lacks = [(found.name, name) for found in met for name, is_required in found.left_out.items() if is_required]
        codec.lack = lacks[0] if lacks else None

    # The unions within a class are completed by tasks that are not known yet.
    work.last(lambda: work.last(check))
    return codec if is_slot else inner


def _classes(contract: Any) -> Iterator[Any]:
    """The classes that a name may be a member of, behind any collections, unions and flattened members."""
    waiting, seen = [contract], set()
    for part in waiting:
        if part is None or id(vars(part)) in seen:
            continue
        seen.add(id(vars(part)))
        if part.kind == "object":
            yield part
            waiting += part.flattened.values()
        else:
            waiting += [getattr(part, name, None) for name in ("inner", "element", "key", "value", "surrogate")]
            waiting += [*getattr(part, "items", ()), *(case.contract for case in getattr(part, "cases", ()))]


def _members(found: Any) -> dict[str, Any]:
    return {**{member.attribute: member.contract for member in found.members}, **found.flattened, **found.collectors}


def _has(contract: Any, path: tuple[str, ...], met: list[Any]) -> bool:
    """Whether some class has a path. `met` gets all that the path leads through."""
    answers = []
    for found in _classes(contract):
        met.append(found)
        inner = _members(found).get(path[0])
        answers.append(
            path[0] in found.left_out or (inner is not None and (not path[1:] or _has(inner, path[1:], met)))
        )
    return any(answers)


def _no_such_member(mark: ViewMark, path: tuple[str, ...], shape: Shape, contract: Any) -> str:
    classes = list(_classes(contract))
    for step in path[:-1]:
        classes = [inner for found in classes for inner in _classes(_members(found).get(step))] or classes
    names = sorted({name for found in classes for name in (*_members(found), *found.left_out) if "." not in name})
    known = f"the attributes there are {', '.join(names)}" if names else "no class there is written as its members"
    return f"{type(mark).__name__} names {'.'.join(path)}, which is not a member of {shape.label}; {known}"
