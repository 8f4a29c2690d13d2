"""Draws models, and JSON for them that is mostly right, so that pydantic can judge what we make of both."""

import collections
import dataclasses
import datetime as dt
import enum
import ipaddress
import pathlib
import uuid
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Union

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, StringConstraints, WrapValidator
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

# Each validator notes here that it has run.
CALLS = []


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Span(NamedTuple):
    start: int
    blob: bytes = b""


def noting(value):
    CALLS.append("plain")
    return value


def noting_info(value, info):
    # A root model has no other members, and pydantic leaves those of the model around it in their place.
    CALLS.append((info.field_name, info.field_name != "root" and sorted(info.data or ()), info.mode))
    return value


def noting_wrap(value, handler):
    CALLS.append("wrap")
    return handler(value)


TEXTS = ["", "a", "Ab ", "red", "1", "é", "2024-03-01", "true"]
MOMENTS = ["2024-03-01T09:00:00Z", "2024-03-01T09:00:00.250+02:00", "2024-03-01 09:00", "2024-03-01", 1_700_000_000]
LEAVES = [
    (int, [0, 7, -1, 2**70, "12", 3.0]),
    (float, [0.5, 2, "1.5", 1e22]),
    (str, TEXTS),
    (bool, [True, False, "yes", 0]),
    (None, [None]),
    (Any, [1, "a", [1, {"a": None}], 2.5]),
    (bytes, ["blue", "é", "deadbeef"]),
    (Decimal, ["1.50", "-3", "1e3"]),
    (dt.datetime, MOMENTS),
    (dt.date, ["2024-03-01", "2024-03-01T00:00:00", 86400]),
    (dt.time, ["09:30:00", "09:30", "09:30:00.5Z"]),
    (dt.timedelta, ["P1DT2S", "P400D", 90, "01:02:03"]),
    (uuid.UUID, [str(uuid.UUID(int=7)), uuid.UUID(int=9).hex]),
    (complex, ["1+2j", 3]),
    (Colour, ["red", "blue"]),
    (Level, [1, 2, "2"]),
    (Literal["a", "b"], ["a", "b"]),
    (Literal[1, "a", None], [1, "a", None]),
    (pathlib.PurePosixPath, ["a/b"]),
    (ipaddress.IPv4Address, ["192.0.2.1"]),
    (pydantic.AnyUrl, ["https://example.org"]),
    (pydantic.Json[list[int]], ["[1, 2]"]),
    (pydantic.Base64Bytes, ["/w=="]),
    (pydantic.StrictInt, [1, 2]),
    (pydantic.AwareDatetime, MOMENTS[:2]),
    (Span, [[1, "a"], [2], {"start": 3}]),
    (Annotated[int, Field(gt=0, le=10)], [1, 10, "5"]),
    (Annotated[float, Field(multiple_of=0.5)], [1.5, 2]),
    (Annotated[str, Field(min_length=1, max_length=2)], ["a", "éé"]),
    (Annotated[str, StringConstraints(to_upper=True, strip_whitespace=True)], TEXTS),
    (Annotated[Decimal, Field(max_digits=3)], ["1.5", "10"]),
    (Annotated[int, PlainSerializer(str, return_type=str)], [1, "2"]),
]
KEYS = [(str, ["a", "b"]), (int, ["1", "-2"]), (Colour, ["red"]), (dt.date, ["2024-03-01"]), (float, ["1.5"])]
HASHABLE = [(int, [1, 1, "2"]), (str, ["a", "b"]), (Colour, ["red"])]
STRAYS = [None, True, 0, -5, 1.5, "", "x", "20240301", "0" * 32, [], [1], ["a", "b"], {}, {"a": 1}, "1e400", "NaN"]
VALIDATORS = [
    AfterValidator(noting),
    AfterValidator(noting_info),
    BeforeValidator(noting),
    BeforeValidator(noting_info),
    WrapValidator(noting_wrap),
]
CONFIGS = [
    {"extra": "allow"},
    {"extra": "forbid"},
    {"strict": True},
    {"alias_generator": to_camel},
    {"alias_generator": to_camel, "populate_by_name": True},
    {"use_enum_values": True},
    {"str_strip_whitespace": True, "str_max_length": 9},
    {"ser_json_bytes": "hex", "val_json_bytes": "hex"},
    {"ser_json_timedelta": "float"},
    {"validate_default": True},
    {"coerce_numbers_to_str": True},
]


class Models:
    """Each method gives a type, and a function that gives some data for it."""

    def __init__(self, chance):
        self.chance, self.count = chance, 0

    def one_of(self, choices):
        declared, values = self.chance.choice(choices)
        return declared, lambda: self.chance.choice(values)

    def some(self, make):
        return [make() for _ in range(self.chance.randrange(3))]

    def type(self, depth):
        kinds = ["leaf"] * 5 + [
            "list",
            "dict",
            "tuple",
            "set",
            "optional",
            "union",
            "validated",
            "cls",
            "tagged",
        ] * bool(depth)
        declared, make = getattr(self, self.chance.choice(kinds))(depth - 1)
        return declared, lambda: self.chance.choice(STRAYS) if self.chance.random() < 0.03 else make()

    def leaf(self, _):
        return self.one_of(LEAVES)

    def list(self, depth):
        inner, make = self.type(depth)
        return self.chance.choice([list, list, Sequence, collections.deque])[inner], lambda: self.some(make)

    def set(self, _):
        inner, make = self.one_of(HASHABLE)
        return self.chance.choice([set, frozenset])[inner], lambda: self.some(make)

    def dict(self, depth):
        (key, make_key), (inner, make) = self.one_of(KEYS), self.type(depth)
        origin = self.chance.choice([dict, dict, collections.OrderedDict])
        return origin[key, inner], lambda: dict(self.some(lambda: (make_key(), make())))

    def tuple(self, depth):
        (first, make), (second, make_second) = self.type(depth), self.type(depth)
        if self.chance.random() < 0.5:
            return tuple[first, ...], lambda: self.some(make)
        return tuple[first, second], lambda: [make(), make_second()]

    def optional(self, depth):
        inner, make = self.type(depth)
        return Union[inner, None], lambda: self.chance.choice([None, make()])  # noqa: UP007

    def union(self, depth):
        cases = [self.chance.choice([self.type, self.cls])(max(depth, 0)) for _ in range(self.chance.randint(2, 3))]
        union = Union[*[declared for declared, _ in cases]]
        return union, lambda: self.chance.choice(cases)[1]()

    def tagged(self, depth):
        cases = [self.cls(depth, tag) for tag in ("cat", "dog")]
        union = Union[*[declared for declared, _ in cases]]
        marked = Annotated[union, Field(discriminator="kind")] if self.chance.random() < 0.7 else union
        return marked, lambda: self.chance.choice(cases)[1]()

    def validated(self, depth):
        inner, make = self.type(depth)
        return Annotated[inner, self.chance.choice(VALIDATORS)], make

    def cls(self, depth, tag=None, kind=None):
        chance = self.chance
        self.count += 1
        name, kind = (
            f"C{self.count}",
            kind or chance.choice(["model"] * 4 + ["dataclass", "TypedDict", "root"][: 2 if tag else 3]),
        )
        if kind == "root":
            inner, make = self.type(max(depth, 0))
            return type(name, (pydantic.RootModel[inner],), {"__module__": __name__}), make
        fields = {
            member: self.type(max(depth, 0)) for member in chance.sample(["a", "b", "long_name"], chance.randint(1, 3))
        }
        fields = ({"kind": (Literal[tag], lambda: tag)} if tag else {}) | fields
        config = chance.choice(CONFIGS) if chance.random() < 0.4 else {}
        annotations = {member: declared for member, (declared, _) in fields.items()}
        body = {"__annotations__": annotations, "__module__": __name__}
        optional = [member for member in fields if member != "kind" and chance.random() < 0.3]
        if kind == "TypedDict":
            # pydantic reads a TypedDict by its own settings, and writes it by those of the class around it.
            config = {key: value for key, value in config.items() if "_json_" not in key}
            cls = pydantic.with_config(config)(TypedDict(name, annotations))
        else:
            for member in optional:
                annotations[member], body[member] = Union[annotations[member], None], None  # noqa: UP007
            if chance.random() < 0.25:
                mode = chance.choice(["before", "after"])
                function = classmethod(lambda _, data: noting(data)) if mode == "before" else noting
                body["whole"] = pydantic.model_validator(mode=mode)(function)
            if kind == "model":
                cls = type(name, (pydantic.BaseModel,), body | {"model_config": config})
            else:
                cls = dataclasses.dataclass(type(name, (), body | {"__pydantic_config__": config}), kw_only=True)
        spell = config.get("alias_generator", str)

        def make():
            entries = [
                (spell(member), make())
                for member, (_, make) in fields.items()
                if chance.random() < (0.5 if member in optional else 0.98)
            ]
            entries += [("other", [1])] * (chance.random() < 0.1)
            return dict(chance.sample(entries, len(entries)))

        return cls, make
