"""The order in which the rules are tried. One inspection of each type gives both its codec and its contract."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Union

from shapeshift._core.codecs.adapters import RefusedCodec
from shapeshift._core.codecs.values.scalars import MissingAsNoneCodec, OptionalCodec
from shapeshift._core.value import Value
from shapeshift._core.wire.codec import Codec
from shapeshift._format_base import Format
from shapeshift._lazy import LazyModule
from shapeshift.contracts import EnumContract, OptionalContract
from shapeshift.converters import Surrogate
from shapeshift.mapping import introspection, metadata
from shapeshift.mapping.classes import classes, member_settings, object_classes, states
from shapeshift.mapping.collections import containers
from shapeshift.mapping.demands import Share
from shapeshift.mapping.describing import described, may_write_null
from shapeshift.mapping.inspection import Inspection, Manner, Mapper, Recipe
from shapeshift.mapping.shapes import NONE, Judge, NoMappingError, Shape, UnmappableError, union_of
from shapeshift.mapping.values import coercion, constraints, marked_forms, scalars, secrets
from shapeshift.marks import Tagged, ViewMark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shapeshift.mapping import converters, hooks, returned
    from shapeshift.mapping.collections import arrays
    from shapeshift.mapping.graphs import references
    from shapeshift.mapping.pydantic import rules as judged
    from shapeshift.mapping.unions import kept, subclasses, unions, untyped
    from shapeshift.mapping.views import marked as views
else:
    arrays = LazyModule("mapping.collections.arrays")
    converters = LazyModule("mapping.converters")
    hooks = LazyModule("mapping.hooks")
    judged = LazyModule("mapping.pydantic.rules")
    kept = LazyModule("mapping.unions.kept")
    references = LazyModule("mapping.graphs.references")
    returned = LazyModule("mapping.returned")
    subclasses = LazyModule("mapping.unions.subclasses")
    unions = LazyModule("mapping.unions.unions")
    untyped = LazyModule("mapping.unions.untyped")
    views = LazyModule("mapping.views.marked")


def mapper_for(serializer: Format, gathers_faults: bool) -> Mapper:
    """A mapper with no codecs yet. It raises for a mistake in the serializer's settings."""
    mapper = Mapper(serializer, Rules, gathers_faults, Manner(serializer.whole_state))
    member_settings.check_settings(serializer)
    return mapper


def _is_judged(shape: Shape) -> bool:
    return shape.has(Judge) or introspection.is_judged_class(shape.origin)


class Rules(Inspection):
    """Chooses the rule for each type, and puts references and hooks around it."""

    def slot(self, shape: Shape) -> Codec:
        return self.once(("slot", shape), lambda: self._resolve(shape, self.slot, self._wrap))

    def content(self, shape: Shape) -> Codec:
        return self.once(("content", shape), lambda: self._resolve(shape, self.content, self._with_any_float))

    def with_kept_keys(self, key: Shape, codec: Codec, in_pairs: Callable[[], Codec]) -> Codec:
        return kept.with_keys(self, key, codec, in_pairs)

    def _with_any_float(self, shape: Shape) -> Codec:
        return scalars.with_non_finite(self, shape, constraints.with_traits(self, shape, self._content(shape)))

    def _resolve(self, shape: Shape, again: Callable[[Shape], Codec], otherwise: Callable[[Shape], Codec]) -> Codec:
        """Sees through aliases and Optional, unless a converter or a validator claims them as they are."""
        if (recipe := shape.marked(Recipe)) is not None:
            return recipe.make(self, shape.without(Recipe))
        if shape.has(ViewMark):
            return views.rule(self, shape, getattr(Rules, again.__name__), again == self.slot)
        demands = metadata.demands_of(shape)
        if (
            self.mapper.converters.find(shape) is not None
            or shape.has(Judge)
            or demands.has_functions
            or demands.share is Share.ALL
        ):
            return otherwise(shape)
        meant = self.mapper.scope.expand(shape)
        if meant is not None:
            return self._alias((again.__name__, shape), shape, lambda: again(meant))
        if shape.origin is Union and NONE in shape.args:
            rest = union_of([case for case in shape.args if case != NONE])
            rest = rest.with_marks(*shape.metadata)
            inner = self.as_case(rest, lambda work: getattr(work, again.__name__)(rest))
            if may_write_null(inner.contract) and not (self.is_response and _is_judged(rest)):
                union = otherwise(Shape(Union, (NONE, rest)))
                return judged.beside_none(union, inner) if _is_judged(rest) and not self.mapper.tracks else union
            contract = OptionalContract(shape.annotation, inner.contract)
            optional = MissingAsNoneCodec if self.serializer.nan_as_null else OptionalCodec
            return coercion.optional(self, described(optional(inner), contract))
        return otherwise(shape)

    def _wrap(self, shape: Shape) -> Codec:
        codec = content = self.content(shape)
        if shape.origin is Value:
            return content
        if self.mapper.hooked:
            codec = hooks.hooked(self, shape, codec)
        if self.mapper.is_state:
            codec = kept.with_subclasses(self, shape, codec)
        # What is seen through a view is a copy, which must not stand for the whole object elsewhere.
        if self.mapper.tracks and self.view is None:
            codec = references.shared(self.mapper, shape, codec)
        described(codec, content.contract)
        if self.is_response and shape.origin is not Any and not shape.has(Judge):
            codec = returned.converting(self, shape, codec)
        return judged.slot(self, shape, codec) if _is_judged(shape) else self.serializer.slot_codec(codec)

    def _content(self, shape: Shape) -> Codec:
        if not shape.has(Judge) and self.mapper.converters.find(shape) is None:
            demands = metadata.demands_of(shape)
            if demands.share or introspection.is_judged_value(shape.origin):
                return judged.outside_a_class(self, shape, demands)
        return constraints.rule(self, shape, self._unconstrained) or self._unconstrained(shape)

    def _unconstrained(self, shape: Shape) -> Codec:
        return judged.content(self, shape, self._by_our_rules) if shape.has(Judge) else self._by_our_rules(shape)

    def _by_our_rules(self, shape: Shape) -> Codec:
        converter = self.mapper.converters.find(shape)
        if isinstance(converter, Surrogate):
            # Its other type may lead back to this one.
            return self.recursive(shape, lambda: converters.codec_for(self, shape, converter))
        if converter is not None:
            return converters.codec_for(self, shape, converter)
        if (codec := marked_forms.rule(self, shape)) is not None:
            return codec
        if object_classes.may_need_tags(self.mapper, shape):
            return subclasses.rule(self, shape)
        return coercion.time(self, shape, self.exact_or_hooked(shape))

    def exact_or_hooked(self, shape: Shape) -> Codec:
        try:
            return self.exact(shape)
        except UnmappableError as error:
            why = f"{self.where}: {error}" if self.where else str(error)
            if self.mapper.hooked:
                return hooks.unmapped(shape, why)
            if not (self.mapper.manner.is_partial and isinstance(error, NoMappingError)):
                raise
            return described(RefusedCodec(shape.label, why), EnumContract(shape.annotation, ()))

    def exact(self, shape: Shape) -> Codec:
        if shape.has(ViewMark):
            return self.once(("exact", shape), lambda: views.rule(self, shape, Rules.exact))
        spelling = self.mapper.manner.spelling
        return self.once(
            ("exact", shape), lambda: (spelling and spelling(self, shape, self._usual)) or self._usual(shape)
        )

    def _usual(self, shape: Shape) -> Codec:
        native = self.serializer.native_converter(shape.annotation, lambda: self._shared(shape))
        if native is None or isinstance(native, Codec):
            return native or self._shared(shape)
        return converters.codec_for(self, shape, native, trusted=True)

    def _shared(self, shape: Shape) -> Codec:
        if _is_judged(shape) and not shape.has(Tagged):
            return judged.exact(self, shape)
        # A rule's module is imported only for a type that it may claim.
        rules: list[Callable[[Inspection, Shape], Codec | None]] = [secrets.rule, scalars.rule]
        if shape.origin is Union or shape.has(Tagged):
            rules = [unions.rule]
        elif shape.origin is Any or shape.origin is Value:
            rules = [untyped.rule]
        elif introspection.library_name(shape.origin).startswith("numpy."):
            rules.append(arrays.rule)
        for rule in (*rules, states.rule, containers.rule, classes.rule):
            codec = rule(self, shape)
            if codec is not None:
                return codec
        raise NoMappingError(
            f"{shape.label} has no built-in mapping; pass a converter or a Surrogate for it in converters="
        )
