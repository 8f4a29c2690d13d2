"""A table of any input is valid, and holds the records that the same input gives."""

import dataclasses
import datetime as dt
import io
from typing import Annotated, Literal

from shapeshift import Constraint
from tests.fuzz.targets import LIMITS, WORDS, attempt, failed
from tests.support import FORMATS


@dataclasses.dataclass
class Part:
    name: str
    weight: float | None = None


@dataclasses.dataclass
class Shipment:
    id: int
    at: dt.datetime
    state: Literal["sent", "lost"] = "sent"
    day: dt.date | None = None
    urgent: bool = False
    count: Annotated[int, Constraint(ge=0)] = 0
    scores: list[int] = dataclasses.field(default_factory=list)
    parts: list[Part] = dataclasses.field(default_factory=list)


NOON = dt.datetime(2024, 2, 29, 12, 0, 0, 250, dt.UTC)
SHIPMENTS = [
    Shipment(1, NOON),
    Shipment(-2, NOON, "lost", NOON.date(), True, 3, [4, 500], [Part("é" * 20, 1.5), Part("")]),
]


class Tables:
    """A variant is a format."""

    words = (*(word for name in FORMATS for word in WORDS[name]), b"parts", b"scores", b"+01:00", b"\n")

    def __init__(self):
        self.variants = [make(limits=LIMITS) for make in FORMATS.values()]
        self.seeds = [
            (index, (s.document_separator or b"").join(s.serialize(one, Shipment) for one in SHIPMENTS))
            for index, s in enumerate(self.variants)
        ]

    def check(self, variant, data):
        s = self.variants[variant]
        lenient = attempt(lambda: s.read_table(data, Shipment, on_error=lambda *_: None))
        if not failed(lenient):
            lenient.validate(full=True)
        table, records = attempt(s.read_table, data, Shipment), attempt(list, s.iter_documents(data, Shipment))
        if failed(table):
            return
        table.validate(full=True)
        # A table also takes a vector of records.
        if not failed(records):
            assert repr([plain(row) for row in table.to_pylist()]) == repr(
                [plain(dataclasses.asdict(record)) for record in records]
            ), "the table and the records differ"
        attempt(s.write_documents, io.BytesIO(), table)

    def confirm(self, variant, data):
        """Pure mode is compared by the combination test."""


def plain(row):
    return row | {"at": row["at"].astimezone(dt.UTC).isoformat()}
