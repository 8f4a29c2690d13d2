"""`Any` and `Value`: values with no declared type."""

from __future__ import annotations

import dataclasses
import enum
import importlib
import sys
import types
from collections import abc, defaultdict, deque
from typing import Any

from shapeshift._core import messages
from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.census import CountingCodec
from shapeshift._core.codecs.collections.nodes import NodeCodec, ValueCodec
from shapeshift._core.codecs.collections.untyped import AnyCodec, ByClassCodec, UndeclaredDecimalCodec
from shapeshift._core.codecs.unions import fallbacks
from shapeshift._core.codecs.unions.subclasses import Variant
from shapeshift._core.codecs.unions.tagged_any import TaggingAnyCodec
from shapeshift._core.codecs.values import non_finite
from shapeshift._core.codecs.values.scalars import MissingCodec, plain_scalar
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.errors import SerializationError
from shapeshift._core.value import Value
from shapeshift._core.wire import reserved
from shapeshift._core.wire.codec import SCALAR_KINDS, Codec
from shapeshift._option_values import TypeMode
from shapeshift.contracts import DynamicContract
from shapeshift.mapping import introspection, protocol
from shapeshift.mapping.classes import states
from shapeshift.mapping.collections import containers
from shapeshift.mapping.describing import described
from shapeshift.mapping.graphs import references
from shapeshift.mapping.inspection import Inspection, Mapper
from shapeshift.mapping.scopes import own_annotations
from shapeshift.mapping.shapes import ANY, Shape
from shapeshift.mapping.unions import subclasses
from shapeshift.mapping.values import scalars

# The types that AGGRESSIVE mode names with no registration.
_WELL_KNOWN = {
    "builtins": "tuple set frozenset bytes bytearray complex dict range" + " frozendict" * bool(containers.FROZEN_DICT),
    "collections": "deque OrderedDict defaultdict Counter",
    "datetime": "datetime date time timedelta",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "uuid": "UUID",
    "pathlib": "PurePosixPath PureWindowsPath PosixPath WindowsPath",
    "ipaddress": "IPv4Address IPv6Address IPv4Network IPv6Network IPv4Interface IPv6Interface",
}
# Their modules are imported only where types are kept.
_KEPT = {"random": "Random", "array": "array", "types": "SimpleNamespace"}
_SAVED = {"builtins": "slice", "datetime": "timezone", "zoneinfo": "ZoneInfo", "shapeshift.unset": "Unset"}
# The tag of a class, a function or another object that is saved by its name.
_BY_NAME = "by name"
_SIGNS_OF_MEMBERS = (
    "__dataclass_fields__",
    "__attrs_attrs__",
    "__struct_fields__",
    "__pydantic_fields__",
    "__mapper__",
)
# The tags of a deque that has a `maxlen`, and of a defaultdict that has a factory, with that attribute.
_WITH_SETTINGS = {"bounded deque": (deque, "maxlen"), "defaultdict with factory": (defaultdict, "default_factory")}
_NUMPY_NAMES = "ndarray float16 float32 float64 complex64 complex128 datetime64 timedelta64 " + " ".join(
    f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
)
_DICT = Shape(dict)


def rule(work: Inspection, shape: Shape) -> Codec | None:
    """The codec of `Any` or `Value`."""
    selects = work.view is not None and work.view.selects
    if shape.origin is Value and selects:
        as_data = SurrogateCodec("Value", work.content(ANY), Value, Value.plain, Value, True)
        return described(as_data, DynamicContract(Value))
    if shape.origin is Value:
        return value_codec(work.viewed(None))
    mapper = work.mapper
    if shape != ANY:
        return work.exact(ANY)
    dynamic = Dynamic(mapper)
    overridden = [cls for cls in (*scalars.SCALARS, list, dict) if mapper.converters.find(Shape(cls)) is not None]
    reads_plainly = not (dynamic.reads_tags or mapper.tracks or mapper.hooked or overridden)
    fallback = work.serializer.fallback
    if reads_plainly and not work.serializer.sort_keys and fallback is None:
        return described((ByClassCodec if selects else AnyCodec)(dynamic.remember_content), DynamicContract(Any))
    codec = (TaggingAnyCodec if fallback is None else fallbacks.FallbackAnyCodec)(
        dynamic, dynamic.reads_tags, work.encoder.encode_name
    )
    codec.reads_plainly = reads_plainly
    codec.scalars = sum(kind for cls, kind in SCALAR_KINDS.items() if cls not in overridden)
    if fallback is not None and isinstance(codec, fallbacks.FallbackAnyCodec):
        codec.configure(
            fallback, scalars.refuses_nan(work), reads_plainly and not (work.serializer.sort_keys or work.view)
        )

    def complete() -> None:
        codec.lists = work.exact(Shape(list))
        codec.dicts = dynamic.content_of(work, _DICT, False, built_in=True)
        if mapper.is_state or (dynamic.aggressive and not work.encoder.native_keys):
            codec.keyed_dicts = Variant("dict", _DICT, codec.dicts)
        codec.settings = {
            cls: (attribute, tag) for tag, (cls, attribute) in _WITH_SETTINGS.items() if dynamic.aggressive
        }

    work.later(complete)
    return described(codec, DynamicContract(Any))


def value_codec(work: Inspection) -> ValueCodec:
    """The codec of `Value`."""
    codec = ValueCodec(work.mapper.slot, work.serializer.streams_within_values)
    codec.ordering = containers.ordering(work, codec)
    codec.shared = references.shared(work.mapper, Shape(Value), NodeCodec(codec))
    work.later(lambda: setattr(codec, "plain", work.content(ANY)))
    return described(codec, DynamicContract(Value))


def _unpatched(cls: type) -> type:
    return scalars.text_value_base(cls) or cls


def saved_as(cls: type) -> type:
    """Each dtype has a class of its own, and freezegun's classes pass for those of datetime."""
    base = scalars.text_value_base(cls)
    if introspection.derives_from(cls, "numpy.dtype"):
        return sys.modules["numpy"].dtype  # type: ignore[no-any-return]
    return base if base is not None and issubclass(base, cls) else cls


class Dynamic:
    """Finds how each class is written under `Any`, and what a payload may name there."""

    def __init__(self, mapper: Mapper) -> None:
        self.mapper = mapper
        self.remember = mapper.remember
        mode = mapper.serializer.type_mode
        self.aggressive = mapper.keeps_types
        self.reads_tags = self.aggressive or (mode is TypeMode.AUTO and bool(mapper.registry.classes))
        # Imported now, so that no payload causes an import.
        tables = [_WELL_KNOWN] * self.reads_tags + [_KEPT] * self.aggressive + [_SAVED] * mapper.is_state
        self.well_known = {
            name: _unpatched(getattr(importlib.import_module(module), name))
            for table in tables
            for module, names in table.items()
            for name in names.split()
        }

    def _names(self) -> dict[str, type]:
        numpy = sys.modules.get("numpy")
        of_numpy = {name: getattr(numpy, name) for name in _NUMPY_NAMES.split()} if numpy else {}
        registry = self.mapper.registry
        registered: dict[str, type] = self.mapper.inspect(lambda _: registry.by_name(registry.admitted(None)))
        known = self.well_known | of_numpy
        if self.mapper.is_state:
            # These are never hidden by a class of the program's that has the same name.
            others = [*known.values(), *([numpy.dtype, *numpy.sctypeDict.values()] if numpy else ())]
            known |= {introspection.library_name(cls): cls for cls in others if cls.__name__ != "object_"}
        return known | registered

    def content_of(self, work: Inspection, shape: Shape, tagged: bool, built_in: bool = False) -> Codec:
        """The codec for instances of one class, with anything inside them. Without a tag, they read as plain data."""
        cls = shape.origin
        if not built_in and self.mapper.converters.find(shape) is not None:
            return work.content(shape)
        if self.mapper.is_state and tagged and cls not in containers.MAPPINGS and cls not in containers.SEQUENCES:
            is_reduced = not self._is_built_in(cls) and protocol.is_reduced(cls) and not issubclass(cls, enum.Enum)
            return subclasses.exact_content(work, shape.with_marks(states.UNDECLARED) if is_reduced else shape)
        as_plain = shape if tagged else shape.with_marks(containers.AS_PLAIN_DATA)
        if cls in containers.MAPPINGS:
            escapes = self.mapper.escapes_keys or self.reads_tags
            return work.once(("under Any", as_plain), lambda: containers.mapping(work, as_plain, escapes))
        if cls in containers.SEQUENCES and cls is not list:
            return work.exact(as_plain)
        if introspection.library_name(cls) == "decimal.Decimal" and not tagged and self.mapper.manner.spelling is None:
            return UndeclaredDecimalCodec(cls, self.mapper.serializer.is_text)
        if messages.is_pandas_null(cls):
            return MissingCodec(None, work.serializer.nan_as_null)
        if not tagged and introspection.library_name(cls).startswith("numpy."):
            from shapeshift.mapping.collections import arrays

            if codec := arrays.plain(work, cls):
                return codec
        plain = self._plain_shape(cls)
        if plain is None:
            return subclasses.exact_content(work, shape)
        if plain.origin not in (str, int, float, bytes):
            return self.content_of(work, plain, tagged, built_in=scalars.text_value_base(cls) is None)
        convert = plain_scalar if plain.origin is not bytes else bytes
        return SurrogateCodec(cls.__name__, work.content(plain), None, convert, cls, True)

    def _plain_shape(self, cls: type) -> Shape | None:
        """For a subclass of a built-in type: the type that it is written as."""
        if cls in scalars.SCALARS or cls in (*containers.SEQUENCES, *containers.MAPPINGS, bytes, bytearray):
            return None
        if hasattr(cls, "_member_map_") or introspection.is_named_tuple(cls) or dataclasses.is_dataclass(cls):
            return None
        if is_secret(cls) or (
            introspection.library_name(cls).startswith("numpy.") and not issubclass(cls, (str, bytes))
        ):
            return None
        if (spelled := scalars.text_value_base(cls)) is not None:
            return None if spelled is cls else Shape(spelled)
        scalar = next((base for base in (str, int, float, bytes) if issubclass(cls, base)), None)
        plain = bytes if cls is memoryview else scalar or containers.plain_kind(cls)
        return plain and Shape(plain)

    def remember_content(self, cache: dict[type, Codec], cls: type) -> Codec:
        """The codec of a class where no value has a tag."""
        return self.remember(cache, cls, lambda cls: self.variant_of(cls).content)

    def variant_of(self, cls: type) -> Variant:
        """How an instance of a class is written under `Any`."""
        shape = Shape(cls)
        if cls is object:
            raise TypeError("a bare object has nothing to write; pass a converter or a Surrogate for it in converters=")
        converted = self.mapper.converters.find(shape) is not None
        if self.mapper.is_state and not converted:
            return self._saved_variant(cls)
        tag = self._tag(cls if converted or issubclass(cls, enum.Enum) else scalars.text_value_base(cls) or cls)
        return Variant(tag, shape, self.mapper.inspect(lambda work: self.content_of(work, shape, tag is not None)))

    def risk_of(self, cls: type) -> int:
        """For a fallback. It is never shown an object that has members, whose `repr` may have ignored ones."""
        try:
            variant = self.variant_of(cls)
        except TypeError:
            if self._declares_members(cls):
                raise
            return fallbacks.CLASS
        if self.mapper.converters.find(variant.shape) is not None:
            return fallbacks.NOTHING
        if getattr(variant.content.contract, "kind", None) == "undocumented":
            # Only a hook could write it, and that has declined.
            return fallbacks.NOTHING if self._declares_members(cls) else fallbacks.CLASS
        if introspection.library_name(cls) == "re.Pattern":
            # Its text alone may lack its flags.
            return fallbacks.CLASS
        if issubclass(cls, (float, complex)) or introspection.derives_from(cls, "numpy.inexact", "decimal.Decimal"):
            return fallbacks.NOTHING if issubclass(cls, enum.Enum) else fallbacks.NUMBER
        if issubclass(cls, str):
            return fallbacks.NOTHING if issubclass(cls, enum.Enum) else fallbacks.TEXT
        if scalars.is_value_class(cls) and not issubclass(cls, (tuple, frozenset)):
            return fallbacks.NOTHING
        return fallbacks.KEYS if issubclass(cls, abc.Mapping) else fallbacks.CYCLE

    def _declares_members(self, cls: type) -> bool:
        serializer = self.mapper.serializer
        holders = (*cls.__mro__, *(method for _, method in introspection.initializers(cls)))
        is_marked = any("Member(" in str(own_annotations(holder)) for holder in holders)
        is_set = any(base in serializer.members or base in serializer.classes for base in cls.__mro__)
        return is_marked or is_set or any(hasattr(cls, name) for name in _SIGNS_OF_MEMBERS)

    def _tag(self, cls: type) -> str | None:
        if not self.reads_tags or cls in (*scalars.SCALARS, list, dict, Value):
            return None
        name = self.mapper.registry.names_of(cls)[0]
        if self.mapper.is_state:
            return self.saved_tag(cls)
        if cls in self.mapper.registry.admitted(None):
            return name if self._plain_shape(cls) is None or self.mapper.converters.find(Shape(cls)) else None
        natural = (cls is bytes and not self.mapper.serializer.is_text) or introspection.is_ours(cls)
        if not self.aggressive or natural or self._plain_shape(cls) is not None or name in ("bool", "bool_"):
            return None
        if self._names().get(name, cls) is not cls:
            raise SerializationError(f"another class is named {name}; register this one with types={{name: cls}}")
        return name

    def _is_built_in(self, cls: type) -> bool:
        is_numpys = introspection.derives_from(cls, "numpy.generic", "numpy.dtype") and cls.__module__ == "numpy"
        return is_numpys or cls in self.well_known.values() or introspection.library_name(cls) == "numpy.ndarray"

    def _is_named(self, cls: type) -> bool:
        """Whether instances of a class are saved by their names."""
        registry = self.mapper.registry
        has_named_ones = cls not in registry.classes and cls in map(type, registry.values.values())
        is_code = cls in (types.FunctionType, types.BuiltinFunctionType) or issubclass(cls, type)
        return is_code or (has_named_ones and registry.census is None)

    def _saved_variant(self, cls: type) -> Variant:
        if self._is_named(cls):
            return self.variant_named(_BY_NAME)
        shape = Shape(saved_as(cls))
        tag = self._tag(shape.origin)
        try:
            content = self.mapper.inspect(lambda work: self.content_of(work, shape, tag is not None))
        except TypeError:
            # Once it is listed, saving gives the real reason.
            if self.mapper.registry.census is not None and tag and cls not in self._names().values():
                self.mapper.registry.census.classes[id(cls)] = cls
            raise
        return Variant(tag, shape, self.counted(shape.origin, content) if tag else content)

    def counted(self, cls: type, content: Codec) -> Codec:
        """For a census, the same codec notes each instance that has needed its class to be registered."""
        census = self.mapper.registry.census
        return (
            content if census is None or cls in self._names().values() else CountingCodec(content, census.note_instance)
        )

    def saved_tag(self, cls: type) -> str | None:
        """In saved state, a value is refused unless it would come back as its own class."""
        is_formats_own = introspection.is_ours(cls) and not issubclass(cls, enum.Enum)
        is_natural = (cls is bytes and not self.mapper.serializer.is_text) or is_formats_own
        is_converted = self.mapper.converters.find(Shape(cls)) is not None
        if is_natural or (is_secret(cls) and not is_converted):
            return None
        known = self._names()
        for name in (*self.mapper.registry.names_of(cls), introspection.library_name(cls)):
            if known.get(name) is cls:
                return name
        is_code = cls in (types.MethodType, types.GeneratorType, types.ModuleType)
        if not is_converted and (is_code or (introspection.is_native(cls) and not protocol.is_reduced(cls))):
            raise SerializationError(f"a {cls.__name__} cannot be saved; {introspection.CANNOT_BE_SAVED}")
        if self.mapper.registry.census is not None:
            return cls.__name__
        raise SerializationError(
            f"{cls.__name__} is not registered, so it could not be loaded; pass it, or its module, in types=",
            code="tag",
        )

    def class_named(self, tag: str) -> type:
        """The class that a payload names."""
        cls = self._names().get(tag)
        if cls is None or introspection.is_abstract(cls) or cls is object or issubclass(cls, type):
            raise reserved.unknown_type(tag, "Any", self.mapper.registry.by_name(self.mapper.registry.classes))
        return cls

    def variant_named(self, tag: str) -> Variant:
        """The type that a payload names."""
        if tag in _WITH_SETTINGS and self.aggressive:
            shape = Shape(_WITH_SETTINGS[tag][0])
            return Variant(tag, shape, self.mapper.inspect(lambda work: containers.saved_collection(work, shape)))
        if tag == _BY_NAME and self.mapper.is_state:
            from shapeshift._core.codecs.classes.reductions import NamedCodec

            return Variant(tag, ANY, NamedCodec(self.mapper.named_values))
        if tag == non_finite.TAG and self.mapper.is_state and tag not in self._names():
            return Variant(tag, Shape(float), non_finite.SpelledFloatCodec(tag))
        cls = self.class_named(tag)
        try:
            return Variant(tag, Shape(cls), self.mapper.inspect(lambda work: self.content_of(work, Shape(cls), True)))
        except TypeError as error:
            raise SerializationError(f"the type {tag} cannot be read: {error}") from error
