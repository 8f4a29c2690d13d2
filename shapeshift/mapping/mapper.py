"""One inspection of each type, which gives both its codec and its contract."""

from __future__ import annotations

import os
import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, Union

from shapeshift._core.codec import Codec
from shapeshift._core.codecs.adapters import DeferredCodec
from shapeshift._core.codecs.scalars import OptionalCodec
from shapeshift._core.errors import UnmappableValueError
from shapeshift._core.graph import ReferenceCodec, RigidCodec
from shapeshift._core.limits import Limits
from shapeshift._core.value import Value
from shapeshift.contracts import Contract, OptionalContract
from shapeshift.converters import Surrogate
from shapeshift.mapping import (
    collections,
    constraints,
    custom,
    dynamic,
    families,
    hooks,
    metadata,
    objects,
    secrets,
    unions,
    values,
)
from shapeshift.mapping.describing import described, may_write_null
from shapeshift.mapping.identity import IdentityRules
from shapeshift.mapping.registry import Registry
from shapeshift.mapping.shapes import NONE, Scope, Shape, UnmappableError, union_of
from shapeshift.modes import References, TypeMode

if TYPE_CHECKING:
    from shapeshift.serializer import Serializer

T = TypeVar("T")

_MOST_CODECS = 20_000
_MOST_MET_CLASSES = 512
_mappers: weakref.WeakSet[Mapper] = weakref.WeakSet()


def _renew_locks() -> None:
    """A thread that was mapping a type does not live on in a forked child. Nothing that it made was visible yet."""
    for mapper in _mappers:
        mapper._lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)


class Mapper:
    """A serializer's codecs. A type's codecs become visible together, and only if all of them could be made."""

    def __init__(self, serializer: Serializer) -> None:
        self.serializer = serializer
        self.registry = Registry(serializer.types)
        self.scope = Scope({cls.__name__: cls for cls in self.registry.classes} | dict(serializer.namespace))
        self.custom = custom.Converters(serializer.converters, self.scope)
        objects.check_settings(serializer)
        self.identity = IdentityRules(self)
        self.tracks = serializer.references is not References.OFF
        self.hooked = serializer.on_serialize is not None or serializer.on_deserialize is not None
        self.escapes_keys = self.tracks or serializer.type_mode is TypeMode.AGGRESSIVE
        self.finished: dict[Any, Codec] = {}
        self._lock = threading.RLock()
        # The classes of values that codecs have met, each with the caches that hold it.
        self._met: dict[type, list[dict[type, Any]]] = {}
        self._most_met = _MOST_MET_CLASSES
        self._forgotten: weakref.WeakSet[type] = weakref.WeakSet()
        _mappers.add(self)

    def remember(self, cache: dict[type, Any], cls: type, find: Callable[[type], T]) -> T:
        """What a codec needs for a value's class, put in its cache until too many classes have been met."""
        with self._lock:
            if len(self._met) >= self._most_met:
                # If most of these have been forgotten before, they last, and there should be room for them.
                if 2 * sum(met in self._forgotten for met in self._met) > self._most_met:
                    self._most_met *= 2
                else:
                    self._forget_classes()
            caches = self._met.setdefault(cls, [])
            try:
                found = cache[cls] = find(cls)
            except TypeError as error:
                raise UnmappableValueError(str(error)) from error.__cause__
            caches.append(cache)
            return found

    def _forget_classes(self) -> None:
        for cls, caches in self._met.items():
            self._forgotten.add(cls)
            for cache in caches:
                cache.pop(cls, None)
        self._met.clear()
        self.finished.clear()
        self.custom.forget()
        self.identity.forget()

    def is_crowded(self) -> bool:
        """Whether it is time for a new mapper. A program that makes classes as it runs must not keep them all."""
        return len(self.finished) > _MOST_CODECS

    def root(self, declared: Any) -> tuple[Codec, bool]:
        """The codec of an annotation, and whether an equal annotation could need another."""
        shape = self.inspect(lambda _: self.scope.shape(declared))
        ordered = any(part.origin is Union and len(set(part.args) - {NONE}) > 1 for part in shape.walk())
        return self.slot(shape), ordered

    def slot(self, shape: Shape) -> Codec:
        """The finished codec of a shape."""
        codec: Codec = self.finished.get(("slot", shape)) or self.inspect(lambda work: work.slot(shape))
        return codec

    def inspect(self, make: Callable[[Inspection], Any]) -> Any:
        """Runs a function that makes codecs, and then finishes them."""
        with self._lock:
            work = Inspection(self)
            try:
                made = make(work)
                work.finish()
            except UnmappableError as error:
                raise TypeError(f"{work.where}: {error}" if work.where else str(error)) from None
            self.finished.update(work.made)
            return made


class Inspection:
    """The making of the codecs that one type needs.

    A slot is a place where a value is declared. Its codec is the codec of the content, inside those that look
    after references and hooks. A class's members are mapped later, so cycles of classes need no special care.
    """

    def __init__(self, mapper: Mapper) -> None:
        self.mapper = mapper
        self.serializer = mapper.serializer
        self.encoder = mapper.serializer.create_encoder()
        self.encoder.apply_limits(Limits())
        self.made: dict[Any, Codec] = {}
        self.where = ""
        self._expanding: dict[Any, DeferredCodec | None] = {}
        self._members: deque[Callable[[], None]] = deque()
        self._last: deque[Callable[[], None]] = deque()

    def later(self, task: Callable[[], None]) -> None:
        """Maps the members of a class once the present type is done."""
        self._members.append(task)

    def last(self, task: Callable[[], None]) -> None:
        """Runs a task once every class has its members."""
        where = self.where

        def in_place() -> None:
            self.where = where
            task()

        self._last.append(in_place)

    def finish(self) -> None:
        """Runs all that was put off."""
        while self._members or self._last:
            (self._members or self._last).popleft()()

    def once(self, key: Any, make: Callable[[], Codec]) -> Codec:
        """The codec that has this key, made now if there is none."""
        found = self.mapper.finished.get(key) or self.made.get(key)
        return found or self.made.setdefault(key, make())

    def slot(self, shape: Shape) -> Codec:
        """The codec for a place where this type is declared."""
        return self.once(("slot", shape), lambda: self._resolve(shape, self.slot, self._wrap))

    def content(self, shape: Shape) -> Codec:
        """The codec for the value itself, once its identity and the hooks have been dealt with."""
        return self.once(("content", shape), lambda: self._resolve(shape, self.content, self._content))

    def tentatively(self, make: Callable[[], Codec]) -> Codec:
        """Makes a codec. If it cannot be made, nothing of it is left to finish."""
        sizes = [(done, len(done)) for done in (self.made, self._expanding, self._members, self._last)]
        try:
            return make()
        except UnmappableError:
            for done, size in sizes:
                while len(done) > size:
                    done.popitem() if isinstance(done, dict) else done.pop()
            raise

    def recursive(self, shape: Shape, make: Callable[[], Codec]) -> Codec:
        """Makes the codec of what a type is written as, which may lead back to that type."""
        return self._alias(("recursive", shape), shape, make)

    def rigid(self, codec: Codec, what: str) -> Codec:
        """The same codec, for a value that no cycle can pass through. `what` names it in the error."""
        if not self.mapper.tracks or codec.kinds:
            return codec
        return described(RigidCodec(codec, what), codec.contract)

    def _resolve(self, shape: Shape, again: Callable[[Shape], Codec], otherwise: Callable[[Shape], Codec]) -> Codec:
        """Sees through aliases and Optional, unless a converter or a validator claims them as they are."""
        demands = metadata.demands_of(shape)
        if self.mapper.custom.find(shape) is not None or demands.has_functions or demands.share is metadata.Share.ALL:
            return otherwise(shape)
        meant = self.mapper.scope.expand(shape)
        if meant is not None:
            return self._alias((again.__name__, shape), shape, lambda: again(meant))
        if shape.origin is Union and NONE in shape.args:
            rest = union_of([case for case in shape.args if case != NONE])
            rest = rest.with_marks(*shape.metadata)
            inner = again(rest)
            if may_write_null(inner.contract):
                return otherwise(Shape(Union, (NONE, rest)))
            return described(OptionalCodec(inner), OptionalContract(shape.annotation, inner.contract))
        return otherwise(shape)

    def _alias(self, key: Any, shape: Shape, make: Callable[[], Codec]) -> Codec:
        if key in self._expanding:
            stand_in = self._expanding[key] or described(DeferredCodec(shape.label), Contract(shape.annotation))
            self._expanding[key] = stand_in
            return stand_in
        if len(self._expanding) > 50:
            raise UnmappableError(f"the alias {shape.origin.__name__} expands without end")
        self._expanding[key] = None
        codec = make()
        deferred = self._expanding.pop(key)
        if deferred is not None:
            if deferred.contract in (codec.contract, getattr(codec.contract, "inner", None)):
                raise UnmappableError(f"the alias {shape.label} stands for nothing but itself")
            deferred.target = codec
            # Other contracts hold the stand-in already, so it turns into the real one.
            deferred.contract.__class__ = type(codec.contract)
            deferred.contract.__dict__ = codec.contract.__dict__
        return codec

    def _wrap(self, shape: Shape) -> Codec:
        codec = content = self.content(shape)
        if shape.origin is Value:
            return content
        if self.mapper.hooked:
            codec = hooks.hooked(self, shape, content)
        if self.mapper.tracks and self.mapper.identity.may_have_identity(shape):
            codec = ReferenceCodec(codec, shape, self.mapper.identity)
        return described(codec, content.contract)

    def _content(self, shape: Shape) -> Codec:
        return constraints.rule(self, shape, self._unconstrained) or self._unconstrained(shape)

    def _unconstrained(self, shape: Shape) -> Codec:
        converter = self.mapper.custom.find(shape)
        if isinstance(converter, Surrogate):
            # Its other type may lead back to this one.
            return self.recursive(shape, lambda: custom.codec_for(self, shape, converter))
        if converter is not None:
            return custom.codec_for(self, shape, converter)
        return families.in_family(self, shape) or self.exact_or_hooked(shape)

    def exact_or_hooked(self, shape: Shape) -> Codec:
        """`exact`, except that with hooks a type needs no mapping until they decline one of its values."""
        try:
            return self.exact(shape)
        except UnmappableError as error:
            if not self.mapper.hooked:
                raise
            return hooks.unmapped(shape, f"{self.where}: {error}" if self.where else str(error))

    def exact(self, shape: Shape) -> Codec:
        """The codec for instances of exactly this type, by the format's rules or the shared ones."""

        def make() -> Codec:
            native = self.serializer.native_converter(shape.annotation, lambda: self._shared(shape))
            if native is None or isinstance(native, Codec):
                return native or self._shared(shape)
            return custom.codec_for(self, shape, native, trusted=True)

        return self.once(("exact", shape), make)

    def _shared(self, shape: Shape) -> Codec:
        for rule in (unions.rule, dynamic.rule, secrets.rule, values.rule, collections.rule, objects.rule):
            codec = rule(self, shape)
            if codec is not None:
                return codec
        raise UnmappableError(
            f"{shape.label} has no built-in mapping; pass a converter or a Surrogate for it in converters="
        )
