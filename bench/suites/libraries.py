"""pydantic's models, against pydantic itself"""

import datetime as dt
import json
import random
import statistics
from functools import partial
from typing import Annotated, Literal

import pydantic
from openai.types.chat import ChatCompletion
from pydantic import BaseModel, Field, field_validator, model_validator
from pydantic.alias_generators import to_camel

from bench import documents, models, timing
from bench.report import require, table
from shapeshift.json import JsonSerializer


class Item(BaseModel):
    item_name: str
    count: int
    unit_price: float
    note: str | None = None


class Constrained(Item):
    item_name: str = Field(min_length=1, max_length=40)
    count: int = Field(ge=0)
    unit_price: float = Field(gt=0)


class Dated(Item):
    placed: dt.datetime


class After(Item):
    @field_validator("item_name")
    @classmethod
    def stripped(cls, name):
        return name.strip()

    @model_validator(mode="after")
    def is_priced(self):
        assert self.unit_price > 0
        return self


class Before(Item):
    @field_validator("item_name", mode="before")
    @classmethod
    def as_text(cls, name):
        return str(name)


class WithInfo(Item):
    @field_validator("unit_price")
    @classmethod
    def is_priced(cls, price, info):
        assert price > 0 or not info.data["count"]
        return price


class WholeBefore(Item):
    @model_validator(mode="before")
    @classmethod
    def upgraded(cls, data):
        return {"count": data.pop("amount"), **data} if "amount" in data else data


class Aliased(Item, alias_generator=to_camel, populate_by_name=True):
    pass


class Open(Item, extra="allow"):
    pass


class Sale(Item):
    kind: Literal["sale"]


class Refund(Item):
    kind: Literal["refund"]
    reason: str = ""


def item(chance, spell=str, **others):
    entries = {"item_name": f"item {chance.randrange(10**4)}", "count": chance.randrange(10**6)}
    entries |= {"unit_price": chance.randrange(1, 10**5) / 100} | ({"note": "a gift"} if chance.random() < 0.5 else {})
    return {spell(name): value for name, value in entries.items()} | others


def completion(chance):
    call = {"id": "call_1", "type": "function", "function": {"name": "weather", "arguments": '{"city":"Oslo"}'}}
    message = {"role": "assistant", "content": "Rain, and then sun. " * chance.randint(1, 20), "refusal": None}
    message |= {"tool_calls": [call]} if chance.random() < 0.3 else {"annotations": []}
    usage = {"prompt_tokens": 19, "completion_tokens": chance.randrange(500), "total_tokens": 600}
    return {
        "id": f"chatcmpl-{chance.randrange(10**12)}",
        "object": "chat.completion",
        "created": 1_741_569_952,
        "model": "a-model",
        "choices": [{"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}],
        "usage": usage | {"prompt_tokens_details": {"cached_tokens": 0, "audio_tokens": 0}},
        "service_tier": "default",
    }


# The type of a record, what makes its data, and our option with pydantic's word for it.
KINDS = {
    "scalars": (Item, item),
    "constraints": (Constrained, item),
    "a datetime": (Dated, partial(item, placed="2024-03-01T09:30:00Z")),
    "validators after a member and the model": (After, item),
    "a validator before a member": (Before, item),
    "a validator that looks at other members": (WithInfo, item),
    "a validator before the model": (WholeBefore, item),
    "aliases": (Aliased, partial(item, spell=to_camel)),
    'extra="allow"': (Open, partial(item, colour="red", size=4)),
    "a discriminated union": (
        Annotated[Sale | Refund, Field(discriminator="kind")],
        lambda chance: {"kind": chance.choice(["sale", "refund"])} | item(chance),
    ),
    "openai's ChatCompletion": (ChatCompletion, completion),
    "omit_none": (Item, item, "omit_none", "exclude_none"),
    "omit_unset": (Item, item, "omit_unset", "exclude_unset"),
}


def ratios(cls, data, seconds, option=None, theirs=None):
    s, keywords = JsonSerializer(**{option: True} if option else {}), {theirs: True} if theirs else {}
    reads = {"ours": partial(s.deserialize, data, cls), "pydantic": partial(cls.model_validate_json, data)}
    # Each writes what it has read itself.
    writes = {
        "ours": partial(s.serialize, reads["ours"](), cls),
        "pydantic": partial(reads["pydantic"]().model_dump_json, by_alias=True, **keywords),
    }
    require(reads["ours"]() == reads["pydantic"](), cls.__name__)
    require(json.loads(writes["ours"]()) == json.loads(writes["pydantic"]()), cls.__name__)
    return timing.ratio(reads, seconds), timing.ratio(writes, seconds)


def run(options):
    rows = []
    for name, source in documents.load(options.folder).items():
        declared = models.infer([json.loads(source)], models.model_class)
        cls = declared if hasattr(declared, "model_fields") else pydantic.RootModel[declared]
        rows.append([name, *ratios(cls, source, options.seconds)])
    rows.append(["geometric mean", *map(statistics.geometric_mean, list(zip(*rows, strict=True))[1:])])
    table("Whole documents as models: pydantic's time over ours", ["Document", "Read", "Write"], rows)
    rows = []
    for name, (declared, make, *omission) in KINDS.items():
        chance = random.Random(4)
        data = json.dumps([make(chance) for _ in range(2000)], separators=(",", ":")).encode()
        rows.append([name, *ratios(pydantic.RootModel[list[declared]], data, options.seconds, *omission)])
    table("2,000 models with each of these: pydantic's time over ours", ["Models with", "Read", "Write"], rows)
