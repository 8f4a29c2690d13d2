"""Collections under a view that names their indexes or keys. Such a view is only for writing."""

from __future__ import annotations

import functools
from collections import abc
from collections.abc import Callable
from typing import Any

from shapeshift._core.codecs.handover import PickingCodec
from shapeshift._core.codecs.member_plans import MemberPlan
from shapeshift._core.codecs.views import SelectingCodec, Selector
from shapeshift._core.wire.codec import Codec
from shapeshift.contracts import DynamicContract
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection, Recipe
from shapeshift.mapping.shapes import ANY, ELLIPSIS, NO_ITEMS, Shape

# The type of an element that comes with its own codec.
PAIRED = ANY.with_marks(Recipe(lambda *_: described(PickingCodec("a value", tuple), DynamicContract(Any))))


def selector(work: Inspection, items: list[Shape]) -> Selector:
    """What pairs each element with its codec. The last of the `items` is the type of all that follow."""
    mapper, view = work.mapper, work.view
    assert view is not None
    named = frozenset(key for found in view for key, _ in found.tree)
    find: Callable[..., Any] = functools.cache(lambda inner, at: mapper.relative(view=inner or None).slot(items[at]))
    return Selector(named, view.of_element, find, len(items) - 1)


def collection(work: Inspection, shape: Shape, is_mapping: bool, whole: Callable[[Inspection, Shape], Any]) -> Codec:
    """`whole` maps a collection with no view."""
    plain = work.viewed(None)
    if is_mapping:
        items, inner = [shape.argument(1)], whole(plain, Shape(abc.Mapping, (shape.argument(0), PAIRED)))
    else:
        items = [item for item in shape.args if item not in (ELLIPSIS, NO_ITEMS)] or [ANY]
        inner = whole(plain, Shape(abc.Iterable, (PAIRED,)))
    accepted = abc.Mapping if is_mapping else shape.origin
    codec = SelectingCodec(shape.label, inner, accepted, selector(work, items))
    return described(codec, whole(plain, shape).contract)


def entries(work: Inspection, item: Shape, collector: MemberPlan, take: Callable[[Any], Any]) -> Codec:
    """The codec for the members that a class has collected. It has `collector` give them in pairs."""
    choose = selector(work, [item]).entries
    collector.take = lambda instance: choose(take(instance) or {})
    return described(PickingCodec("a value", tuple), work.viewed(None).slot(item).contract)
