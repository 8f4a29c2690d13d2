"""Our marks and options hold wherever a route takes or gives a value, or else the route is refused."""

import asyncio
import datetime as dt
import enum
import json
import tracemalloc
from collections.abc import AsyncIterable, Iterable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple, TypedDict

import attrs
import openapi_spec_validator
import pydantic
import pytest
from fastapi import APIRouter, Body, Depends, Form, Header, Query, Response, UploadFile
from fastapi.exceptions import FastAPIError
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel

from shapeshift import UNSET, Constraint, Epoch, Exclude, Member, Only, Unset, computed, msgpack, positional
from shapeshift.fastapi import Route, route_class
from shapeshift.json import JsonSerializer
from tests.fastapi.serving import PACKED, WANTS_PACKED, client_of, faults, in_both_formats, serving

IGNORED = Member(ignore=True)
CAMEL = route_class(JsonSerializer(naming="camel"))


@dataclass
class Row:
    size: Annotated[int, Constraint(ge=1)] = 1
    hashed: Annotated[str, IGNORED] = "hidden"
    nick_name: str | Unset = UNSET


class Model(BaseModel):
    size: Annotated[int, Constraint(ge=1)] = 1
    hashed: Annotated[str, IGNORED] = "hidden"
    nick_name: str | Unset = UNSET


@attrs.define
class Attributes:
    size: Annotated[int, Constraint(ge=1)] = 1
    hashed: Annotated[str, IGNORED] = "hidden"
    nick_name: str | Unset = UNSET


CLASSES = [Row, Model, Attributes]


def told(value):
    return [value.size, value.hashed, value.nick_name is UNSET]


def check_reading(client, way, place):
    assert client.post("/", **{way: {"size": 2, "hashed": "forged"}}).json() == [2, "hidden", True]
    assert client.post("/", **{way: {"nick_name": "UNSET"}}).json() == [1, "hidden", False]
    assert faults(client.post("/", **{way: {"size": 0}})) == [("constraint", place, "size")]
    document = client.app.openapi()
    openapi_spec_validator.validate(document)
    assert '"minimum": 1' in json.dumps(document) and "hashed" not in json.dumps(document)
    assert "UNSET" not in json.dumps(document)


@pytest.mark.parametrize("cls", CLASSES)
@pytest.mark.parametrize("is_overridden", [False, True])
def test_a_dependencys_body(cls, is_overridden):
    def real(value: cls):
        return told(value)

    def other(value: cls):
        return told(value)

    def endpoint(found: Annotated[list, Depends(real)]):
        return found

    client = serving(endpoint)
    client.app.dependency_overrides.update({real: other, told: told} if is_overridden else {})
    check_reading(client, "json", "body")


@pytest.mark.parametrize(
    ("declared", "way", "place"),
    [
        (Annotated[Model, Query()], "params", "query"),
        (Annotated[Model, Form()], "data", "body"),
        (Annotated[Model, Depends()], "params", "query"),
        (Annotated[Row, Depends()], "params", "query"),
    ],
)
def test_a_query_and_a_form(declared, way, place):
    def endpoint(value: declared):
        return told(value)

    check_reading(serving(endpoint), way, place)


def test_single_parameters():
    def endpoint(
        since: Annotated[dt.datetime, Epoch("ms"), Header()],
        file: UploadFile,
        note: Annotated[str, Form(), Constraint(max_length=2)],
        ids: Annotated[list[Annotated[int, Constraint(gt=0)]], Query(), Member("id", aliases=["ids"])],
        page: Annotated[int, Constraint(ge=1)] = Query(1, le=9),
    ):
        return [since.year, note, ids, page]

    client, sent = serving(endpoint), {"files": {"file": b""}, "headers": {"since": "86400000"}}
    assert client.post("/?id=1&id=2", data={"note": "ab"}, **sent).json() == [1970, "ab", [1, 2], 1]
    assert faults(client.post("/?ids=0&page=0", data={"note": "abc"}, **sent)) == [
        ("constraint", "query", "ids", 0),
        ("constraint", "query", "page"),
        ("constraint", "body", "note"),
    ]
    assert faults(client.post("/?id=x&page=10", data={"note": "a"}, **sent)) == [
        ("int_parsing", "query", "id", 0),
        ("less_than_equal", "query", "page"),
    ]


class Level(enum.Enum):
    LOW = 1


class Filters(BaseModel):
    page_size: int
    tag_ids: list[int] = []
    level: Level = Level.LOW


def test_the_serializers_options_hold_in_a_query_and_a_models_body():
    def search(filters: Annotated[Filters, Query()], body: Filters | None = None) -> Filters:
        return body or filters

    client = serving(search, route_class(JsonSerializer(naming="camel", enums="name")))
    expected = {"pageSize": 2, "tagIds": [3], "level": "LOW"}
    assert in_both_formats(client, params=expected) == expected
    assert in_both_formats(client, params={"pageSize": 1}, json=expected) == expected
    answer = client.post("/?tagIds=x", json={"pageSize": "x"})
    assert faults(answer) == [
        ("missing", "query", "pageSize"),
        ("int_parsing", "query", "tagIds", 0),
        ("int_parsing", "body", "pageSize"),
    ]
    assert answer.json()["detail"][2]["input"] == "x"
    assert [found["name"] for found in client.app.openapi()["paths"]["/"]["post"]["parameters"]] == list(expected)


class Wrapped(BaseModel):
    held: Any = None

    @pydantic.model_serializer(mode="wrap")
    def around(self, handler):
        return handler(self)


class Serialized(Wrapped):
    held: Model


def renamed(id: Annotated[int, Member("no")]):
    pass


def never_given(flag: Annotated[bool, IGNORED]):
    pass


def either(form: Annotated[Model | Filters, Form()]):
    pass


def serialized() -> Serialized:
    pass


def misspelled() -> Annotated[Row, Exclude("sise")]:
    pass


@pytest.mark.parametrize("endpoint", [renamed, never_given, either, serialized, misspelled])
def test_a_route_whose_marks_cannot_hold_is_refused(endpoint):
    with pytest.raises(TypeError, match=f"of {endpoint.__name__}: "):
        APIRouter(route_class=Route).post("/{id}")(endpoint)


def test_a_type_that_nobody_can_map_is_refused_by_fastapi():
    def endpoint(lock: type(asyncio.get_event_loop_policy)):
        pass

    with pytest.raises(FastAPIError):
        serving(endpoint)


def test_whole_state_is_refused():
    with pytest.raises(ValueError, match="whole_state"):
        route_class(JsonSerializer(whole_state=True))


class Holder(BaseModel):
    held: Any


class Checked(Holder):
    @pydantic.computed_field
    def more(self) -> int:
        return 1


class Own(JSONResponse):
    def render(self, content):
        return b" " + super().render(content)


@dataclass
class Box:
    held: Any


WRAPPINGS = [lambda it: {"held": it}, lambda it: Holder(held=it), lambda it: Checked(held=it), Box]
WRAPPINGS += [lambda it: {"held": (part for part in [it])}, lambda it: Holder(held=(part for part in [it]))]


@pytest.mark.parametrize("cls", CLASSES)
@pytest.mark.parametrize("wrap", [*WRAPPINGS, lambda it: SimpleNamespace(held=it)])
@pytest.mark.parametrize("model", [None, Holder, Box])
@pytest.mark.parametrize("options", [{}, {"response_class": Own}])
def test_an_ignored_member_stays_out_under_any(cls, wrap, model, options):
    client = serving(lambda: wrap(cls()), response_model=model, **options)
    found = client.post("/").json() if options else in_both_formats(client)
    assert found["held"] in ({"size": 1}, [{"size": 1}])


@pytest.mark.parametrize("cls", CLASSES)
@pytest.mark.parametrize("model", [None, Wrapped])
def test_where_only_pydantic_can_write_it_is_not_sent(cls, model):
    client = serving(lambda: Wrapped(held=[cls()]), response_model=model)
    assert client.post("/").status_code == client.post("/", headers=WANTS_PACKED).status_code == 500


@pytest.mark.parametrize("cls", CLASSES)
@pytest.mark.parametrize("route", [CAMEL, route_class(JsonSerializer(naming="camel", indent=2))])
def test_a_stream(cls, route):
    def typed() -> Iterable[cls]:
        yield cls(nick_name="a")

    async def later() -> AsyncIterable[cls]:
        yield cls(nick_name="a")

    async def untyped():
        yield cls(nick_name="a")

    def event():
        yield ServerSentEvent(data=cls(nick_name="a"))

    expected = {"size": 1, "nickName": "a"}
    for endpoint in (typed, later, untyped):
        assert list(map(json.loads, serving(endpoint, route).post("/").text.splitlines())) == [expected]
    for endpoint in (typed, later, untyped, event):
        text = serving(endpoint, route, response_class=EventSourceResponse).post("/").text
        assert json.loads(text.replace("data: ", "")) == expected


@dataclass
class Login:
    name: str
    password: Annotated[str, Member("pw")] = "hidden"


@dataclass
class Flat:
    login: Annotated[Login, Member(flatten=True)]


@positional
@dataclass
class Vector:
    name: str
    password: str = "hidden"
    size: int = 0


class Aliased(BaseModel):
    name: str
    password: str = pydantic.Field("hidden", alias="pw")


@pytest.mark.parametrize(
    ("model", "value", "path"),
    [
        (Box, Box(Login("a")), ["held"]),
        (Box, Box([Aliased(name="a")]), ["held", 0]),
        (Holder, Holder(held={"k": Login("a")}), ["held", "k"]),
        (dict[str, Any], {"k": Aliased(name="a")}, ["__all__"]),
        (Flat, Flat(Login("a")), []),
        (Flat, Flat(Login("a")), ["login"]),
        (list[Vector], [Vector("a")], [-1]),
    ],
)
def test_a_routes_exclude_and_include_go_by_attribute(model, value, path):
    exclude, include = {"password", "unknown"}, {"name", "unknown"}
    for step in reversed(path):
        exclude, include = {step: exclude}, {step: include}
    for options in ({"response_model_exclude": exclude}, {"response_model_include": include}):
        client = serving(lambda: value, response_model=model, **options)
        for headers in ({}, WANTS_PACKED):
            answer = client.post("/", headers=headers)
            assert answer.status_code == 200 and b"a" in answer.content and b"hidden" not in answer.content


@pytest.mark.parametrize("cls", [Login, Aliased])
def test_a_view_as_a_body_and_as_a_response(cls):
    def echo(login: Annotated[cls, Only("name")]) -> Annotated[cls, Exclude("password")]:
        assert login.password == "hidden"
        return login

    client = serving(echo)
    assert in_both_formats(client, json={"name": "a", "pw": "b"}) == {"name": "a"}
    assert "pw" not in json.dumps(client.app.openapi())


@pytest.mark.parametrize("cls", [Login, Aliased])
@pytest.mark.parametrize("options", [{}, {"response_class": EventSourceResponse}])
def test_a_view_of_a_stream(cls, options):
    def around() -> Annotated[Iterable[cls], Exclude("password")]:
        yield cls(name="a")
        yield from [ServerSentEvent(data=cls(name="b"))] if options else []

    def bare() -> Iterable[cls]:
        yield from around()

    for client in serving(around, **options), serving(bare, response_model_exclude={"password"}, **options):
        assert client.post("/").text.count("name") == 1 + bool(options) and "hidden" not in client.post("/").text
    with pytest.raises(TypeError, match="passes over this type of a stream"):
        serving(bare, response_model=Annotated[cls, Only("name")], **options)


def test_a_view_of_a_class_that_is_a_dependency():
    def endpoint(login: Annotated[Login, Only("name"), Depends()]):
        return login.password

    def misspelled(login: Annotated[Login, Exclude("pasword"), Depends()]):
        pass

    assert serving(endpoint).post("/?name=a&pw=b&password=c").json() == "hidden"
    with pytest.raises(TypeError, match="can name only the parameters of Login"):
        serving(misspelled)


def test_an_ignored_member_of_a_named_tuple_in_a_model():
    class Pair(NamedTuple):
        name: str
        hashed: Annotated[str, IGNORED] = "hidden"

    class Outer(BaseModel):
        pairs: list[Pair]

    def echo(outer: Outer) -> Outer:
        return outer

    assert in_both_formats(serving(echo), json={"pairs": [["a"]]}) == {"pairs": [["a"]]}
    assert serving(echo).post("/", json={"pairs": [["a", "forged"]]}).status_code == 422


# A response is written once.


@dataclass
class Page:
    rows: Iterable[Row]


@dataclass
class Listed:
    rows: list[Row]


@dataclass
class Other:
    rows: list[Row]


class Entries(TypedDict):
    rows: list[Row]


@pytest.mark.parametrize("model", [Page, Listed, Entries, Listed | Other, list[Listed] | list[int]])
@pytest.mark.parametrize("is_instance", [False, True])
def test_a_generator_gives_all_of_its_rows_or_an_error(model, is_instance):
    def page(last):
        rows = (row for row in [Row(1), {"size": 2}, last])
        value = (Page if model is Page else Listed)(rows) if is_instance else {"rows": rows, "more": 1}
        return [value] if model == list[Listed] | list[int] else value

    answer = serving(lambda: page(SimpleNamespace(size=3)), response_model=model).post("/")
    assert '[{"size":1},{"size":2},{"size":3}]' in answer.text
    assert serving(lambda: page({"size": "x"}), response_model=model).post("/").status_code == 500


def test_code_of_the_programs_runs_once():
    calls = []

    @dataclass
    class Counted:
        n: int

        @computed
        def double(self) -> int:
            calls.append(self.n)
            return 2 * self.n

    assert serving(lambda: [Counted(1), {"n": 2}], response_model=list[Counted]).post("/").status_code == 200
    assert calls == [1, 2]


@pytest.mark.parametrize("options", [{}, {"response_class": EventSourceResponse}])
def test_a_failure_in_a_stream_aborts_the_connection(options):
    async def rows() -> AsyncIterable[Row]:
        yield Row()
        await asyncio.sleep(0.01)
        yield Row(0)

    sent, scope = [], {"type": "http", "method": "POST", "path": "/", "query_string": b"", "headers": []}

    async def send(message):
        sent.append(message)

    with pytest.raises(Exception, match=r"validation error|TaskGroup"):
        asyncio.run(serving(rows, **options).app(scope, asyncio.Event().wait, send))
    assert sent[0]["status"] == 200 and len(sent) == 2 and sent[1]["more_body"]


# Errors


def test_a_constructors_message_is_shown_alone():
    @dataclass
    class Span:
        start: int

        def __post_init__(self):
            raise ValueError("it ends too soon")

    def take(span: Span):
        pass

    assert serving(take).post("/", json={"start": 1}).json()["detail"][0]["msg"] == "it ends too soon"


@pytest.mark.parametrize("cls", [Login, Aliased])
@pytest.mark.parametrize("embed", [False, True])
def test_a_refused_body_is_not_read_again_without_its_type(cls, embed):
    def take(login: Annotated[cls, Body(embed=embed)]):
        pass

    body = {"junk": [[[]] * 1000] * 1500}
    client, data = serving(take), msgpack.serialize({"login": body} if embed else body)
    tracemalloc.start()
    try:
        answer = client.post("/", content=data, headers=PACKED)
        assert faults(answer)[0][0] == "missing" and tracemalloc.get_traced_memory()[1] < 10 * len(data)
    finally:
        tracemalloc.stop()


def test_vary_is_added_to_the_programs_own():
    def endpoint(response: Response):
        response.headers["vary"] = "Cookie"

    assert serving(endpoint).post("/").headers["vary"] == "Cookie, Accept"


def test_no_class_is_in_the_document_twice():
    @dataclass
    class Marked:
        level: Level
        inner: Box
        size: Annotated[int, Constraint(ge=1)] = 1

    class Outer(BaseModel):
        inner: Box

    def add(router):
        def first(marked: Marked, level: Level) -> Outer:
            pass

        def second() -> Iterable[Marked]:
            yield

        router.post("/first")(first)
        router.post("/second")(second)

    names = client_of(add).app.openapi()["components"]["schemas"].keys()
    assert names == {"Marked", "Level", "Box", "Outer", "HTTPValidationError", "ValidationError"}
