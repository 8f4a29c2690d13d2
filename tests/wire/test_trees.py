"""Formats that are parsed and printed whole, over the standard library's own parsers."""

import ast
import configparser
import datetime as dt
import json
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pytest

from shapeshift import Value, authoring, conformance
from shapeshift.authoring import Node, Token, TreeDecoder, TreeEncoder
from shapeshift.taml import TamlSerializer
from tests.support import assert_same, refused, round_trip


def format_of(parse, render=None, is_text=True):
    class Whole(authoring.Serializer):
        format_name = "whole"
        document_separator = None

        def create_decoder(self):
            return TreeDecoder(parse, is_text)

        def create_encoder(self):
            return TreeEncoder(render, is_text)

    Whole.is_text = is_text
    return Whole


Literals = format_of(lambda data: ast.literal_eval(data.decode()), lambda tree: repr(tree).encode(), False)
Json = format_of(json.loads, lambda tree: json.dumps(tree).encode())


@dataclass
class Server:
    host: str
    port: int = 80
    debug: bool = False


@dataclass
class Proxy:
    upstream: Server


@pytest.mark.parametrize("cls", [Literals, Json])
@pytest.mark.parametrize(
    ("value", "declared"),
    [
        ([Server("a"), Proxy(Server("b", 1))], list[Server | Proxy]),
        ({1: (b"\0\xff", Decimal("1.10"))}, dict[int, tuple[bytes, Decimal]]),
        (["2024-03-01", dt.date(2024, 3, 1)], list[dt.date | str]),
        ({"a": [None, 1.5, {}], "b": 2**70}, Any),
        (3, int),
    ],
)
def test_two_functions_make_a_format(cls, value, declared):
    round_trip(cls(), value, declared)
    round_trip(cls(on_deserialize=lambda *_: NotImplemented), value, declared)


def test_a_container_that_is_in_a_tree_twice_is_read_twice():
    shared = {"host": "a"}
    read = format_of(lambda _: [shared, shared])().deserialize(b"", list[Proxy | Server])
    assert read == [Server("a"), Server("a")]
    assert read[0] is not read[1]


def test_a_tree_that_holds_itself_is_refused():
    tree = {"host": "a"}
    tree["next"] = tree
    for declared, reason in ((Any, "contains a cycle"), (Server, "nesting is deeper")):
        with refused(None, reason):
            format_of(lambda _: tree)().deserialize(b"", declared)


def test_keys_that_are_not_strings():
    assert Literals().deserialize(b"{1: 2, (3, 4): 5}") == {1: 2, (3, 4): 5}
    assert Literals().deserialize(b"{1: 2}", Value) == {1: 2}
    with refused("$", "expected a string for a key, found a number"):
        Literals().deserialize(b"{1: 2}", Server)


def test_dates_and_decimals_in_a_tree():
    toml = format_of(lambda data: tomllib.loads(data.decode(), parse_float=Decimal))()
    text = "day = 2024-03-01\nprice = 1.10"
    assert_same(toml.deserialize_fragment(text, "$.day", dt.date), dt.date(2024, 3, 1))
    assert_same(toml.deserialize_fragment(text, "$.price", Decimal), Decimal("1.10"))
    assert toml.deserialize(text) == {"day": dt.date(2024, 3, 1), "price": Decimal("1.10")}
    with pytest.raises(TypeError, match="a tree holds plain data, dates and Decimals, not set"):
        Literals().deserialize(b"[{1}]")


def test_an_error_has_the_line_and_column_of_its_node():
    tree = [Node({"host": Node("a", 1, 9), "port": Node("http", 2, 9)}, 1, 3), Node({}, 4, 3)]
    with refused("$[0].port", "(line 2, column 9)"):
        format_of(lambda _: tree)().deserialize(b"", list[Server])
    with refused("$[1]", "(line 4, column 3)"):
        format_of(lambda _: tree)().deserialize_fragment(b"", "$[1]", Server)


class Setting(Node):
    def read_as(self, token):
        if token == Token.NUMBER and self.value.isdigit():
            return self.value
        if token == Token.BOOLEAN:
            return configparser.ConfigParser.BOOLEAN_STATES.get(self.value, NotImplemented)
        return super().read_as(token)


def test_the_declared_type_settles_what_a_scalar_is():
    ini = format_of(lambda _: {"host": Setting("1"), "port": Setting("1"), "debug": Setting("1")})()
    assert_same(ini.deserialize(b"", Server), Server("1", 1, True))
    assert ini.deserialize(b"") == {"host": "1", "port": "1", "debug": "1"}
    assert ini.deserialize(b"", dict[str, int] | dict[str, str]) == {"host": "1", "port": "1", "debug": "1"}


def test_a_bad_element_comes_with_its_own_bytes():
    records = []
    elements = TamlSerializer().iter_sequence(
        b"1\nten\n3\n", int, on_error=lambda error, data: records.append((error.line, data))
    )
    assert list(elements) == [1, 3]
    assert records == [(2, b"ten\n")]


def parse_json(data):
    try:
        # Nodes are distinct keys, so a duplicate is still there for the decoder to find.
        return json.loads(data.decode(), object_pairs_hook=lambda pairs: {Node(key): item for key, item in pairs})
    except (ValueError, RecursionError) as error:
        raise authoring.DecoderError(str(error), 0, getattr(error, "lineno", 1), getattr(error, "colno", 1)) from None


def test_the_token_contract_holds():
    lacks = ("binary_token", "boundaries", "counts", "decimal_numbers", "number_widths", "references")
    serializer = format_of(parse_json, lambda tree: json.dumps(tree).encode())()
    report = conformance.run(conformance.Adapter(serializer, lacks=dict.fromkeys(lacks, "it is JSON")))
    assert report.is_conformant, str(report)


@pytest.mark.parametrize(("feature", "method"), [("null", "null"), ("booleans", "bool"), ("floats", "float")])
def test_a_format_must_refuse_what_it_says_that_it_lacks(feature, method):
    def refuse(*_):
        raise authoring.SerializationError("there is none")

    def report(encoder):
        base = format_of(parse_json)
        cls = type("Poor", (base,), {"create_encoder": lambda _: encoder(lambda tree: json.dumps(tree).encode())})
        lacks = ["binary_token", "boundaries", "counts", "decimal_numbers", "number_widths", "references", feature]
        lacks += ["non_finite"] * (feature == "floats")
        return conformance.run(conformance.Adapter(cls(), lacks=dict.fromkeys(lacks, "it is poor")))

    honest = report(type("Refusing", (TreeEncoder,), {f"write_{method}": refuse}))
    assert honest.is_conformant, str(honest)
    assert "what_is_lacking_is_refused" in str(report(TreeEncoder))
