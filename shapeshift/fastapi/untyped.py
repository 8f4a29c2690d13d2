"""A response with no declared type. It is what `jsonable_encoder` would make, apart from classes of ours."""

import dataclasses
import datetime as dt
import decimal
import enum
import functools
import json
import pathlib
import types
from collections import deque
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from fastapi.encoders import ENCODERS_BY_TYPE, jsonable_encoder

from shapeshift._core.codecs.adapters import SurrogateCodec
from shapeshift._core.codecs.collections.untyped import AnyCodec, WaryCodec
from shapeshift._core.codecs.handover import PickingCodec
from shapeshift._core.codecs.values.secrets import is_secret
from shapeshift._core.wire.codec import Codec
from shapeshift._option_values import Role
from shapeshift.contracts import DynamicContract
from shapeshift.fastapi.service import Service
from shapeshift.mapping import contents, introspection, returned
from shapeshift.mapping.describing import described
from shapeshift.mapping.inspection import Inspection, Recipe
from shapeshift.mapping.pydantic.adapters import Adapted
from shapeshift.mapping.shapes import ANY, Shape
from shapeshift.mapping.survey import Found

# FastAPI leaves out such keys, which hold SQLAlchemy's state.
_HIDDEN_PREFIX = "_sa"
_VECTORS = (list, tuple, set, frozenset, deque, types.GeneratorType)
_NATIVE_IN_MSGPACK = (bytes, dt.datetime, dt.timedelta, decimal.Decimal)
_SCALARS = (str, int, float, bytes, type(None))


class Untyped:
    """For one service."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.root = Annotated[Any, Recipe(self._codec)]
        self._writers = {name: service.serializer(name, Role.RESPONSE) for name in ("json", "msgpack")}

    def write(self, value: Any, format_name: str) -> bytes:
        """The body."""
        return returned.write(self._writers[format_name], value, self.root)

    def is_plain(self, value: Any) -> bool:
        """Whether FastAPI can encode a value without coming to a class that has our marks."""
        return type(value) in _SCALARS or not contents.find(value, self._needs_a_look)

    def as_data(self, value: Any) -> Any:
        """For a response class that has its own way of writing, and for a stream."""
        return jsonable_encoder(value, custom_encoder=_Claims(self._claims, self._as_data))

    def _needs_a_look(self, cls: type) -> bool:
        if issubclass(cls, Iterator):
            return True
        is_open = issubclass(cls, (*_SCALARS, *_VECTORS, dict, type)) or contents.declares_members(cls)
        return self.service.is_marked(cls) or not (is_open or cls in ENCODERS_BY_TYPE or issubclass(cls, enum.Enum))

    def _claims(self, cls: type) -> bool:
        """FastAPI takes a model or a dataclass apart with all that is in it."""
        return self.service.is_marked(cls) or contents.declares_members(cls)

    def _as_data(self, value: Any) -> Any:
        return json.loads(self.write(value, "json")) if self.service.may_hold_marks(value) else jsonable_encoder(value)

    def _codec(self, work: Inspection, shape: Shape) -> Codec:
        ours, mapper = work.slot(ANY), work.mapper
        if type(ours) is not AnyCodec:
            # An option has given `Any` more to do.
            return ours

        def find(cls: type) -> Codec:
            return mapper.inspect(lambda later: self._for_class(later, cls, codec)) or ours

        codec = WaryCodec(functools.partial(mapper.remember, find=find), _HIDDEN_PREFIX)
        return described(codec, DynamicContract(Any))

    def _for_class(self, work: Inspection, cls: Any, again: Codec) -> Codec | None:
        """None for a class that is written as it is under our own `Any`."""

        def through(function: Callable[[Any], Any], inner: Codec = again) -> Codec:
            return SurrogateCodec(cls.__name__, inner, None, function, function, True)

        service, found = self.service, self.service.survey(cls)
        is_native = work.serializer.format_name != "json" and cls in _NATIVE_IN_MSGPACK
        if service.is_marked(cls) or is_native or introspection.is_ours(cls) or cls.__module__.startswith("numpy"):
            return None
        if introspection.is_judged_class(cls) and not hasattr(cls, "__dataclass_fields__"):
            return self._for_model(work, cls)
        if contents.declares_members(cls):
            is_ours = Found.PYDANTICS_RULES not in found and not introspection.is_judged_class(cls)
            return None if is_ours and _is_mappable(work, cls) else through(_members)
        if issubclass(cls, dict):
            return through(_with_plain_keys, work.exact(Shape(dict, (ANY, ANY.with_marks(Recipe(lambda *_: again))))))
        if issubclass(cls, _VECTORS):
            return through(list)
        if issubclass(cls, enum.Enum):
            return through(lambda member: member.value)
        if issubclass(cls, (str, int, float)) or is_secret(cls):
            return None
        return through(ENCODERS_BY_TYPE.get(cls, _taken_apart))

    def _for_model(self, work: Inspection, cls: Any) -> Codec:
        plain = work.slot(ANY)
        is_json = work.serializer.format_name == "json"
        if _is_mappable(work, cls) and (not is_json or Adapted(cls, cls.__pydantic_core_schema__).is_written_alike()):
            return work.slot(Shape(cls))
        may_hold_marks = self.service.may_hold_marks
        return PickingCodec(
            cls.__name__, lambda value: (plain, value if may_hold_marks(value) else jsonable_encoder(value))
        )


def _is_mappable(work: Inspection, cls: type) -> bool:
    try:
        work.mapper.root(cls)
    except TypeError:
        return False
    return True


def _with_plain_keys(entries: dict[Any, Any]) -> dict[Any, Any]:
    shown = (key for key in entries if not (isinstance(key, str) and key.startswith(_HIDDEN_PREFIX)))
    return {jsonable_encoder(key): entries[key] for key in shown}


def _members(value: Any) -> Any:
    if not dataclasses.is_dataclass(value):
        return _taken_apart(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _taken_apart(value: Any) -> Any:
    """For a class with no marks. A proxy may pass for one that FastAPI knows."""
    if isinstance(value, (str, pathlib.PurePath, *ENCODERS_BY_TYPE)) or hasattr(type(value), "__fields__"):
        encoded = jsonable_encoder(value)
        return str(value) if encoded is value else encoded
    try:
        return dict(value)
    except Exception:
        if isinstance(value, Iterator):
            raise
    return vars(value)


class _Claims(dict[Any, Any]):
    """A `custom_encoder` for whatever classes a function says."""

    def __init__(self, claims: Callable[[type], bool], encode: Callable[[Any], Any]) -> None:
        self.claims, self.encode = claims, encode

    def __bool__(self) -> bool:
        return True

    def __contains__(self, cls: Any) -> bool:
        return self.claims(cls)

    def __missing__(self, cls: type) -> Any:
        return self.encode
