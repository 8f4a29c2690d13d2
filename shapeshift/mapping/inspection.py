"""What a rule is given: a serializer's finished codecs, and the making of those that one more type needs."""

from __future__ import annotations

import _thread
import copy
import functools
import os
import weakref
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from shapeshift._core.codecs import recovery
from shapeshift._core.codecs.adapters import DeferredCodec
from shapeshift._core.errors import UnmappableValueError
from shapeshift._core.settings import Limits
from shapeshift._core.wire.codec import Codec
from shapeshift._format_base import Format
from shapeshift._option_values import References, Role, TypeMode
from shapeshift.contracts import Contract
from shapeshift.mapping.converter_lookup import Converters
from shapeshift.mapping.describing import described
from shapeshift.mapping.registry import Registry
from shapeshift.mapping.shapes import NoMappingError, Scope, Shape, UnmappableError

if TYPE_CHECKING:
    from shapeshift.mapping.views.filters import View

T = TypeVar("T")

_MOST_CODECS = 20_000
_MOST_MANNERS = 2000
_MOST_MET_CLASSES = 512
_mappers: weakref.WeakSet[Mapper] = weakref.WeakSet()


def _renew_locks() -> None:
    """A thread that was mapping a type does not live on in a forked child. Nothing that it made was visible yet."""
    for mapper in _mappers:
        lock = _thread.RLock()
        for other in mapper._family.values():
            other._lock = lock


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)


class Manner(NamedTuple):
    """What holds for a value and for all within it. Each manner has a mapper of its own."""

    # It is saved state, where every value must come back as what it was.
    is_state: bool = False
    # Another library's rule for the types that it writes in its own way, which is given the usual rule.
    spelling: Callable[[Inspection, Shape, Callable[[Shape], Codec]], Codec | None] | None = None
    # It is within a case of a union, where a type with no mapping is refused only when a value has it.
    is_partial: bool = False
    # What is left out of it. A class or a collection gives each of its parts a narrower view.
    view: View | None = None


class Recipe:
    """A mark that makes its type's codec itself, from the type without the mark. No program sees one."""

    def __init__(self, make: Callable[[Inspection, Shape], Codec]) -> None:
        self.make = make


class Mapper:
    """A serializer's codecs. A type's codecs become visible together, and only if all of them could be made."""

    def __init__(
        self,
        serializer: Format,
        begin: Callable[[Mapper], Inspection],
        gathers_faults: bool,
        manner: Manner,
        family: dict[Manner, Mapper] | None = None,
    ) -> None:
        self.manner, self.is_state = manner, manner.is_state
        self._family = {manner: self} if family is None else family
        # The cases of unions that have proved to hold a type with no mapping.
        self.partial_cases: set[tuple[int, str]] = set()
        self.keeps_types = self.is_state or serializer.type_mode is TypeMode.AGGRESSIVE
        # Its codecs go on past a fault, to find the others.
        self.gathers_faults = gathers_faults
        self._begin = begin
        self.serializer = serializer
        self.registry = Registry(serializer.types, serializer.whole_state)
        self.scope = Scope({cls.__name__: cls for cls in self.registry.classes} | dict(serializer.namespace))
        self.converters = Converters(serializer.converters, self.scope)
        self.tracks = serializer.references is not References.OFF
        self.hooked = serializer.on_serialize is not None or serializer.on_deserialize is not None
        self.escapes_keys = self.tracks or self.keeps_types
        self.finished: dict[Any, Any] = {}
        self._lock: Any = next(iter(family.values()))._lock if family else _thread.RLock()
        # The classes of values that codecs have met, each with the caches that hold it.
        self._met: dict[type, list[dict[type, Any]]] = {}
        self._most_met = _MOST_MET_CLASSES
        self._forgotten: weakref.WeakSet[type] = weakref.WeakSet()
        _mappers.add(self)

    @functools.cached_property
    def named_values(self) -> Any:
        """What a saved file may name."""
        from shapeshift.mapping.named_values import NamedValues

        return NamedValues(self.registry)

    def relative(self, **changes: Any) -> Mapper:
        """The mapper of another manner."""
        manner = self.manner._replace(**changes)
        # They share one lock, since each may lead to another.
        with self._lock:
            if manner not in self._family:
                self._family[manner] = Mapper(self.serializer, self._begin, self.gathers_faults, manner, self._family)
        return self._family[manner]

    def within(self, make: Callable[[Inspection], Codec], **changes: Any) -> Codec:
        """Makes a codec, and all within it, in another manner."""
        codec: Codec = self.relative(**changes).inspect(make)
        return codec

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
        self.converters.forget()

    def is_crowded(self) -> bool:
        """Whether it is time for a new mapper. A program that makes classes as it runs must not keep them all."""
        return len(self.finished) > _MOST_CODECS or len(self._family) > _MOST_MANNERS

    def root(self, declared: Any) -> Codec:
        """The codec of an annotation."""
        return self.slot(self.inspect(lambda _: self.scope.shape(declared)))

    def slot(self, shape: Shape) -> Codec:
        """The finished codec of a shape."""
        codec: Codec = self.finished.get(("slot", shape)) or self.inspect(lambda work: work.slot(shape))
        return codec

    def inspect(self, make: Callable[[Inspection], Any]) -> Any:
        """Runs a function that makes codecs, and then finishes them."""
        with self._lock:
            while True:
                work = self._begin(self)
                try:
                    made = make(work)
                    work.finish()
                except UnmappableError as error:
                    if (
                        isinstance(error, NoMappingError)
                        and work.case is not None
                        and work.case not in self.partial_cases
                    ):
                        # The members of classes are mapped too late to be taken back, so it all starts again.
                        self.partial_cases.add(work.case)
                        continue
                    raise TypeError(f"{work.where}: {error}" if work.where else str(error)) from None
                for part in work.by_view.values():
                    part.mapper.finished.update(part.made)
                return made


class _Place:
    """How far an inspection has come."""

    where = ""
    case: tuple[int, str] | None = None


class Inspection(ABC):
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
        # What a rule has worked out about a type, and need not keep for later ones.
        self.notes: dict[Any, Any] = {}
        self.is_response = Role.RESPONSE in self.serializer.role
        self.view = mapper.manner.view
        self.by_view = {self.view: self}
        self._place, self._partial_cases = _Place(), mapper.partial_cases
        self._expanding: dict[Any, DeferredCodec | None] = {}
        self._members: deque[Callable[[], None]] = deque()
        self._assembling: deque[Callable[[], None]] = deque()
        self._last: deque[Callable[[], None]] = deque()

    @property
    def where(self) -> str:
        """The member that is being mapped, for errors."""
        return self._place.where

    @where.setter
    def where(self, where: str) -> None:
        self._place.where = where

    @property
    def case(self) -> tuple[int, str] | None:
        """The nearest case of a union that has led here."""
        return self._place.case

    @case.setter
    def case(self, case: tuple[int, str] | None) -> None:
        self._place.case = case

    def viewed(self, view: View | None) -> Inspection:
        """This inspection under another view. They finish together, since each may lead back to the other."""
        view = view or None
        if view not in self.by_view:
            other = self.by_view[view] = copy.copy(self)
            other.mapper, other.view = self.mapper.relative(view=view), view
            other.made, other.notes, other._expanding = {}, {}, {}
        return self.by_view[view]

    def later(self, task: Callable[[], None]) -> None:
        """Maps the members of a class once the present type is done."""
        case = self.case

        def in_case() -> None:
            self.case = case
            task()
            self.case = None

        self._members.append(in_case)

    def assemble(self, task: Callable[[], None]) -> None:
        """Gives a class's codec its parts, once the members of every class have been mapped."""
        self._assembling.append(task)

    def last(self, task: Callable[[], None]) -> None:
        """Runs a task once every class is complete."""
        where = self.where

        def in_place() -> None:
            self.where = where
            task()

        self._last.append(in_place)

    def finish_classes(self) -> None:
        """Completes the classes that have been met so far."""
        while self._members or self._assembling:
            (self._members or self._assembling).popleft()()

    def finish(self) -> None:
        """Runs all that was put off."""
        self.finish_classes()
        while self._last:
            self._last.popleft()()
            self.finish_classes()

    def once(self, key: Any, make: Callable[[], Codec]) -> Codec:
        """The codec that has this key, made now if there is none."""
        found: Codec | None = self.mapper.finished.get(key) or self.made.get(key)
        return found or self.made.setdefault(key, make())

    @abstractmethod
    def slot(self, shape: Shape) -> Codec:
        """The codec for a place where this type is declared."""

    @abstractmethod
    def content(self, shape: Shape) -> Codec:
        """The codec for the value itself, once its identity and the hooks have been dealt with."""

    @abstractmethod
    def exact(self, shape: Shape) -> Codec:
        """The codec for instances of exactly this type, by the format's rules or the shared ones."""

    @abstractmethod
    def exact_or_hooked(self, shape: Shape) -> Codec:
        """`exact`, except that with hooks a type needs no mapping until they decline one of its values."""

    @abstractmethod
    def with_kept_keys(self, key: Shape, codec: Codec, in_pairs: Callable[[], Codec]) -> Codec:
        """In saved state: a mapping's codec, which turns to another for keys that are of a subclass."""

    def as_case(self, shape: Shape, make: Callable[[Inspection], Codec]) -> Codec:
        """Makes the codec of a union's case. The union still works if that case cannot be wholly mapped."""
        # A shape with a part that cannot be hashed, as a Callable has, does not equal itself when it is made again.
        case = (id(shape.origin), shape.label)
        if case in self._partial_cases:
            return self.mapper.within(make, is_partial=True)
        outer, self.case = self.case, case
        codec = make(self)
        self.case = outer
        return codec

    def tentatively(self, make: Callable[[], Codec]) -> Codec:
        """Makes a codec. If it cannot be made, nothing of it is left to finish."""
        own: list[Any] = [done for part in self.by_view.values() for done in (part.made, part._expanding)]
        sizes = [(done, len(done)) for done in (*own, self.by_view, self._members, self._assembling, self._last)]
        case = self.case
        try:
            return make()
        except UnmappableError:
            self.case = case
            for done, size in sizes:
                while len(done) > size:
                    done.popitem() if isinstance(done, dict) else done.pop()
            raise

    def recursive(self, shape: Shape, make: Callable[[], Codec]) -> Codec:
        """Makes the codec of what a type is written as, which may lead back to that type."""
        return self._alias(("recursive", shape), shape, make)

    def rigid(self, codec: Codec, what: str, can_wait: bool = False) -> Codec:
        """The same codec, for a value that no cycle can pass through. `what` names it in the error.

        With `can_wait`, its contents may be filled after it has been made, as those of a tuple can.
        """
        if not self.mapper.tracks or codec.kinds:
            return codec
        from shapeshift._core.codecs.graphs.references import RigidCodec

        return RigidCodec(codec if can_wait else self.whole(codec), what)

    def whole(self, codec: Codec) -> Codec:
        """The same codec, for a value that is made of its contents at once, even in a graph that is in parts."""
        if not self.mapper.tracks:
            return codec
        from shapeshift._core.codecs.graphs.references import WholeCodec

        return WholeCodec(codec)

    def child(self, codec: Codec, step: Any = None) -> Codec:
        """The same codec, for an element, or for the member at a step."""
        return recovery.RecoveringCodec(codec, step) if self.mapper.gathers_faults else codec

    def container(self, codec: Codec) -> Codec:
        """The same codec, for a collection of such elements."""
        return recovery.GatheringCodec(codec) if self.mapper.gathers_faults else codec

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
