"""Every built-in format passes the kit, and skips only what its wire format cannot express."""

from datetime import UTC, datetime
from decimal import Decimal
from uuid import UUID

import pytest

from shapeshift import Char, conformance
from shapeshift.cbor import CborSerializer, Simple, Tag
from shapeshift.json import JsonSerializer
from shapeshift.msgpack import ExtType, MsgPackSerializer, Timestamp
from shapeshift.taml import TamlSerializer
from shapeshift.toml import TomlSerializer
from shapeshift.ubjson import UbjsonSerializer
from shapeshift.yaml import YamlSerializer

_JSON_LACKS = {
    "binary_token": "binary data is a string of base64",
    "counts": "a container ends with a bracket",
    "number_widths": "a number is its digits",
}
ADAPTERS = {
    "json": conformance.Adapter(JsonSerializer(), lacks=_JSON_LACKS | {"non_finite": "RFC 8259 has no such numbers"}),
    "json-relaxed": conformance.Adapter(
        JsonSerializer(indent=2, allow_nan=True, allow_comments=True, allow_trailing_commas=True), lacks=_JSON_LACKS
    ),
    "taml": conformance.Adapter(
        TamlSerializer(),
        lacks={
            "any_text": "there is no quoting or escaping",
            "binary_token": "binary data is a string of base64",
            "boundaries": "a document ends only with its input",
            "counts": "a container ends where the indentation does",
            "mixed_vectors": "a list has either bare lines or labels with children",
            "non_finite": "inf and nan are text",
            "number_widths": "a number is its digits",
            "references": "there is no token to spare for them",
            "root_scalars": "a bare line is an element of a list",
            "self_describing": "an empty list, a list of one container, and 42 as a string look like other things",
        },
    ),
    "yaml": conformance.Adapter(
        YamlSerializer(),
        lacks=_JSON_LACKS
        | {
            "boundaries": "the start of a document is a document too",
            "counts": "a container ends where the indentation does",
            "duplicate_keys": "the keys of a mapping must be unique",
            "references": "an alias gives a separate value",
            "self_describing": "the declared type decides what a plain scalar is",
        },
    ),
    "toml": conformance.Adapter(
        TomlSerializer(),
        lacks=_JSON_LACKS
        | {
            "big_integers": "an integer has 64 bits and a sign",
            "boundaries": "a document ends only with its input",
            "counts": "a table ends where the next one starts",
            "duplicate_keys": "defining a key twice is invalid",
            "key_order": "tables come after the other values",
            "null": "there is none",
            "references": "there is no token to spare for them",
            "root_scalars": "a document is a table",
            "root_vectors": "a document is a table",
            "unsigned_64": "an integer has 64 bits and a sign",
        },
    ),
    "msgpack": conformance.Adapter(
        MsgPackSerializer(), natives=[(ExtType(5, b"x" * 40), ExtType), (Timestamp(1, 1), Timestamp)]
    ),
    "ubjson": conformance.Adapter(
        UbjsonSerializer(),
        lacks={
            "counts": "a plain container ends with a marker",
            "opaque_binary": "binary data is a typed array of uint8",
            "references": "Draft 12 has no marker for them",
        },
        natives=[("x", Char)],
    ),
    "cbor": conformance.Adapter(
        CborSerializer(),
        lacks={"references": "RFC 8949 has no token for them"},
        natives=[
            (Tag(1234, b"x" * 40), Tag),
            (Simple(99), Simple),
            (UUID(int=7), UUID),
            (datetime(2024, 3, 1, tzinfo=UTC), datetime),
            (Decimal("1" * 50 + ".50"), Decimal),
            (set(range(20)), set[int]),
        ],
    ),
}


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{name}-{case.name}")
        for name, adapter in ADAPTERS.items()
        for case in conformance.cases(adapter)
        if case.skip_reason is None
    ],
)
def test_case(case):
    case.run()


@pytest.mark.parametrize(
    ("name", "feature"), [(name, feature) for name, adapter in ADAPTERS.items() for feature in adapter.lacks]
)
def test_a_feature_that_is_said_to_be_lacking_is(name, feature):
    adapter = ADAPTERS[name]
    others = {other: reason for other, reason in adapter.lacks.items() if other != feature}
    stricter = conformance.cases(conformance.Adapter(adapter.serializer, lacks=others))
    # No case is skipped for the order of keys. Each is given samples that need none.
    concerned = (case for case in stricter if feature in case.needs or feature == "key_order")
    assert any(case.result().status == "failed" for case in concerned)
