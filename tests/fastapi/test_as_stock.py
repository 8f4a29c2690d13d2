"""An existing application does not change. Stock FastAPI is the judge."""

import asyncio
import datetime as dt
import enum
import gzip
import json
import random
import uuid
import warnings
from collections.abc import AsyncIterable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePosixPath
from types import SimpleNamespace
from typing import Annotated, Any, Literal

import pydantic
import pytest
import sqlalchemy.orm
import sqlmodel
from fastapi import Body, Depends, Form, HTTPException, Query, Request, Response, UploadFile
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse
from fastapi.routing import APIRoute
from fastapi.sse import EventSourceResponse, ServerSentEvent
from hypothesis import given, strategies as st
from pydantic import BaseModel, Field, SecretStr
from typing_extensions import TypeAliasType

from shapeshift import msgpack
from shapeshift.fastapi import Route, route_class
from shapeshift.json import JsonSerializer
from tests.fastapi.serving import AS_JSON, PACKED, WANTS_PACKED, as_stock, faults, in_both_formats, serving
from tests.mapping.pydantic.drawn_models import CALLS, Models


class Color(enum.Enum):
    RED = "red"


class User(BaseModel):
    name: str = ""
    admin: bool = False


@dataclass
class Person:
    name: str = ""
    admin: bool = False
    color: Color = Color.RED


@pytest.mark.parametrize("cls", [User, Person])
@pytest.mark.parametrize("place", ["app", "included"])
def test_a_guard_sees_the_body(cls, place):
    def guard(user: cls):
        if user.admin:
            raise HTTPException(403)

    def create(user: cls) -> str:
        return user.name

    guards = {"dependencies": [Depends(guard)]}
    app = guards if place == "app" else {"included": guards}
    assert as_stock(create, {"json": {"name": "a"}}, {"json": {"admin": True}}, app=app).status_code == 403
    packed = msgpack.serialize({"admin": True})
    assert serving(create, app=app).post("/", content=packed, headers=PACKED).status_code == 403


@pytest.mark.parametrize("cls", [User, Person])
def test_a_dependency_behind_an_alias(cls):
    current = TypeAliasType("current", Annotated[cls, Depends(lambda: cls(name="real"))])

    def me(user: Annotated[current, "doc"]) -> str:
        return user.name

    assert as_stock(me, {"json": {"name": "forged"}}).json() == "real"


@pytest.mark.parametrize("cls", [User, Person])
def test_a_guard_that_changes_the_json(cls):
    async def strip(request: Request):
        (await request.json()).pop("admin")

    def create(user: cls) -> bool:
        return user.admin

    assert as_stock(create, {"json": {"admin": True}}, dependencies=[Depends(strip)]).json() is False


class Shouting(JSONResponse):
    def render(self, content):
        return super().render(content).upper()


class Printing(Response):
    media_type = "text/plain"

    def render(self, content):
        return repr(content).encode()


@pytest.mark.parametrize("model", [User, Person, None])
@pytest.mark.parametrize("cls", [Shouting, Printing, JSONResponse])
def test_another_class_of_response(cls, model):
    def row():
        return {"name": "a", "password": "hidden", 1: dt.timedelta(1)}

    as_stock(row, response_model=model, app={"default_response_class": cls})
    assert (b"hidden" in as_stock(row, response_model=model, response_class=cls).content.lower()) == (model is None)


@pytest.mark.parametrize(
    ("cls", "result"), [(RedirectResponse, "/to"), (FileResponse, __file__), (HTMLResponse, "<p>")]
)
def test_a_response_that_is_no_document(cls, result):
    assert as_stock(lambda: result, app={"default_response_class": cls}).status_code in (200, 307)
    assert as_stock(lambda: result, response_model=str, response_class=cls).status_code in (200, 307)


class Account(BaseModel):
    user_id: int = Field(1, validation_alias="uid", serialization_alias="userId")
    price: Decimal = Decimal("4.50")
    key: uuid.UUID | str = str(uuid.UUID(int=1))
    token: SecretStr = SecretStr("hunter2")
    wait: dt.timedelta = dt.timedelta(1)
    count: int = None


def test_aliases_decimals_unions_and_masks():
    def echo(account: Account) -> Account:
        return account

    answer = as_stock(echo, {"json": {}}, {"content": b'{"uid":"2","price":1.10}', "headers": AS_JSON})
    assert answer.json()["token"] == "**********" and answer.json()["price"] == "1.1"
    packed = msgpack.deserialize(serving(echo).post("/", json={}, headers=WANTS_PACKED).content)
    assert packed.keys() == answer.json().keys()
    assert (packed["token"], packed["key"], packed["count"]) == ("**********", Account().key, None)


BAD = [b"", b"{", b'{"name":1}', b"[]", b"null", b'{"name":"a"} x', b"\xff", b'\xef\xbb\xbf{"name":"a"}', b'{"x":NaN}']
BAD += [b'{"$type":"Other"}', b'{"admin":"yes"}', '{"name":"a"}'.encode("utf-16")]
TYPES = [AS_JSON, {}, {"content-type": "text/plain"}, {"content-type": "Application/Thing+JSON; charset=utf-8"}]


@pytest.mark.parametrize("is_strict", [True, False])
@pytest.mark.parametrize(
    "declared", [User, User | None, dict[str, int], Annotated[Any, Body()], Annotated[User, Body(embed=True)]]
)
def test_any_bytes_of_any_type(declared, is_strict):
    def take(user: declared):
        return repr(user)

    requests = [
        {"content": data, "headers": h} for data in BAD for h in TYPES if data.isascii() or "son" in str(h).lower()
    ]
    requests = [request for request in requests if b"NaN" not in request["content"] or declared in (User, User | None)]
    as_stock(take, *requests, app={"strict_content_type": is_strict})


def test_bad_syntax_comes_before_a_dependency():
    def refuse():
        raise HTTPException(401)

    def take(user: User):
        pass

    assert (
        as_stock(take, {"json": {}}, {"content": b"{", "headers": AS_JSON}, dependencies=[Depends(refuse)]).status_code
        == 422
    )


def test_what_we_add():
    def take(user: User):
        pass

    client = serving(take, route_class(max_body=40))
    assert faults(client.post("/", content=b'{"name":"a","name":"b"}', headers=AS_JSON))[0][0] == "duplicate"
    assert faults(client.post("/", content=b'{"x":NaN,"x":1}', headers=AS_JSON))[0][0] == "duplicate"
    assert client.post("/", json={"name": "a" * 40}).status_code == 413
    assert faults(serving(take).post("/", content=b'{"x":' + b"[" * 5000, headers=AS_JSON))[0][0] == "limit"


@pytest.mark.parametrize(
    ("data", "headers"),
    [
        (b"\xff\xfe", {}),
        (msgpack.serialize({"name": [b"\xff"]}), PACKED),
        (b'{"name":NaN}', AS_JSON),
        (b"\x81\xa4name\xd4\x07\xff", PACKED),
    ],
)
def test_input_that_json_cannot_hold_is_no_server_error(data, headers):
    def take(user: User):
        pass

    assert faults(serving(take).post("/", content=data, headers=headers))


def test_input_is_not_repeated_if_the_type_holds_a_secret():
    class Login(BaseModel):
        name: str
        password: SecretStr

    def by_body(login: Login):
        pass

    def by_form(login: Annotated[Login, Form()]):
        pass

    for answer in (
        serving(by_body).post("/", json={"password": "hunter2"}),
        serving(by_form).post("/", data={"password": "hunter2"}),
    ):
        assert faults(answer) == [("missing", "body", "name")] and "hunter2" not in answer.text


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


def upload(file: UploadFile, tags: list[str]):
    return [file.filename, tags]


def pet(pet: Annotated[Cat | Dog, Body(discriminator="kind")]):
    return pet


def positive(number: Annotated[int, Body(gt=0)]) -> int:
    return number


def colored(person: Person, color: Color) -> list[Person]:
    return [person]


async def raw(user: User, request: Request):
    return [(await request.body()).decode(), await request.json(), request.headers["content-type"]]


def packed_bytes(data: Annotated[bytes, Body()]) -> int:
    return len(data)


def stream(person: Person) -> Iterable[Person]:
    yield person


async def models() -> AsyncIterable[Account]:
    yield Account()


def untyped_stream():
    yield {"when": dt.datetime(2024, 1, 1, tzinfo=dt.UTC), "price": Decimal("1.50"), "nan": float("nan")}
    yield Account()
    yield SimpleNamespace(a=Person())


def events():
    yield ServerSentEvent(data=Account(), event="a")
    yield from untyped_stream()


@pytest.mark.parametrize(
    ("endpoint", "options", "requests"),
    [
        (upload, {}, [{"data": {"tags": ["a", "b"]}, "files": {"file": ("n", b"abc")}}]),
        (pet, {}, [{"json": {"kind": "cow"}}, {"json": {"kind": "dog"}}]),
        (positive, {}, [{"json": 0}, {"json": "3"}]),
        (colored, {}, [{"url": "/?color=red", "json": {}}]),
        (raw, {}, [{"json": {"name": "a"}}]),
        (packed_bytes, {}, [{"content": b"\x90", "headers": PACKED}]),
        (stream, {}, [{"json": {}}]),
        (models, {"response_model_exclude": {"price"}}, [{}]),
        (models, {"response_class": EventSourceResponse}, [{}]),
        (untyped_stream, {}, [{}]),
        (events, {"response_class": EventSourceResponse}, [{}]),
        (raw, {"max_body_size": 20}, [{"json": {"name": "a" * 20}}, {"json": {}}]),
        (raw, {"max_body_size": 1 << 25}, [{"content": b"{}" + b" " * (17 << 20), "headers": AS_JSON}]),
    ],
)
def test_what_fastapi_classifies(endpoint, options, requests):
    assert as_stock(endpoint, *requests, **options).status_code == 200


@pytest.mark.parametrize("cls", [User, Person])
def test_a_request_class_that_decompresses(cls):
    class Unzipping(Request):
        async def body(self):
            if not hasattr(self, "_body"):
                self._body = gzip.decompress(await super().body())
            return self._body

    class Zipped(route_class(max_body=100)):
        def get_route_handler(self):
            handler = super().get_route_handler()

            async def handle(request):
                return await handler(Unzipping(request.scope, request.receive))

            return handle

    def take(user: cls, request: Request) -> str:
        return user.name + type(request).__name__

    client = serving(take, Zipped)
    assert client.post("/", content=gzip.compress(b'{"name":"a"}'), headers=AS_JSON).json() == "aUnzipping"
    assert client.post("/", content=gzip.compress(b"{}" + b" " * 200), headers=AS_JSON).status_code == 413


@pytest.mark.parametrize("cls", [User, Person])
def test_a_client_that_disconnects(cls):
    def take(user: cls):
        pass

    def status(route):
        sent, scope = [], {"type": "http", "method": "POST", "path": "/", "query_string": b"", "headers": []}

        async def receive():
            return {"type": "http.disconnect"}

        async def send(message):
            sent.append(message)

        asyncio.run(serving(take, route).app(scope, receive, send))
        return sent[0]["status"]

    assert status(Route) == status(APIRoute)


class Plain:
    def __init__(self):
        self.a, self._b, self._sa_instance_state = 1, 2, object()


@pytest.mark.parametrize(
    "value",
    [
        {"a": [1, 2.5, None, "é"], 1: {True: (), None: {Color.RED}}, dt.date(2024, 1, 1): uuid.UUID(int=1)},
        [Decimal("1.50"), Decimal(2), dt.timedelta(1), b"tea", PurePosixPath("a"), SecretStr("hunter2")],
        [dt.datetime(2024, 1, 1, tzinfo=dt.UTC), dt.time(1), frozenset()],
        [Account(), User(), Person(), Plain(), vars(Plain())],
        float("nan"),
        object(),
        None,
    ],
)
def test_a_response_with_no_model(value):
    as_stock(lambda: value)


def test_a_dataclass_with_pydantics_decorators():
    @dataclass
    class Login:
        password: str

        @pydantic.field_serializer("password")
        def mask(self, value):
            return "***"

    @dataclass
    class Outer:
        login: Login

    def echo(outer: Outer) -> Outer:
        return outer

    assert "hunter2" not in as_stock(echo, {"json": {}}, {"json": {"login": {"password": "hunter2"}}}).text


class Hero(sqlmodel.SQLModel, table=True):
    __tablename__ = "served_heroes"
    id: int | None = sqlmodel.Field(None, primary_key=True)
    password: str = "hidden"


@pytest.mark.parametrize("model", [None, list[Hero]])
def test_a_column_that_the_query_left_out_is_not_loaded(model):
    engine = sqlmodel.create_engine("sqlite://")
    Hero.__table__.create(engine)
    with sqlmodel.Session(engine) as session:
        session.add(Hero())
        session.commit()
        rows = session.exec(sqlmodel.select(Hero).options(sqlalchemy.orm.defer(Hero.password))).all()
    engine.dispose()
    as_stock(lambda: rows, response_model=model)
    assert in_both_formats(serving(lambda: rows, response_model=model)) == [{"id": 1}]


def test_a_computed_member_that_is_sent_back():
    class Open(BaseModel, extra="allow"):
        @pydantic.computed_field
        def size(self) -> int:
            return 1

    def echo(given: Open) -> Open:
        return given

    assert in_both_formats(serving(echo), json={"size": 2}) == {"size": 1}


def test_a_model_that_is_completed_later():
    class Early(BaseModel):
        late: "Late"

    def echo(early: Early) -> Early:
        return early

    client = serving(echo)

    class Late(BaseModel):
        n: int

    Early.model_rebuild()
    assert in_both_formats(client, json={"late": {"n": "1"}}) == {"late": {"n": 1}}


def test_overrides_of_dependencies():
    def real(user: User):
        return "real"

    def fake(user: User, q: Annotated[int, Query()] = 0):
        return f"fake {user.name} {q}"

    def endpoint(found: Annotated[str, Depends(real)]):
        return found

    for route in (Route, APIRoute):
        client = serving(endpoint, route)
        client.app.dependency_overrides[real] = fake
        assert client.post("/?q=1", json={"name": "a"}).json() == "fake a 1"
        client.app.dependency_overrides.clear()
        assert client.post("/", json={}).json() == "real"


# Drawn models, and drawn options of the route.


def selection(chance, depth=3):
    keys = chance.sample(["a", "b", "long_name", "kind", "other", "root", "x", 0, 1, -1, "__all__", "__all__"], 3)
    if depth == 0 or chance.random() < 0.2:
        return set(keys[: chance.randint(0, 3)])
    return {key: True if chance.random() < 0.3 else selection(chance, depth - 1) for key in keys}


def drawn_route(seed):
    chance = random.Random(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cls, make = Models(chance).cls(chance.randint(0, 2), kind="model")
    options = {name: True for name in ("exclude_unset", "exclude_defaults", "exclude_none") if chance.random() < 0.15}
    options |= {"by_alias": False} if chance.random() < 0.15 else {}
    options |= {name: selection(chance) for name in ("include", "exclude") if chance.random() < 0.25}

    async def echo(value: cls) -> cls:
        return value

    return echo, {f"response_model_{name}": option for name, option in options.items()}, [make() for _ in range(4)]


def outcome(client, text, **headers):
    CALLS.clear()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        answer = client.post("/", content=text, headers=AS_JSON | headers)
    if answer.status_code == 500:
        return 500, None, []
    read = msgpack.deserialize if "msgpack" in answer.headers["content-type"] else json.loads
    return answer.status_code, read(answer.content), list(map(repr, CALLS))


def outline(data):
    """Its members and their names."""
    if isinstance(data, dict):
        return sorted((repr(outline(item)) for item in data.values()), key=len), [key for key in data if key in NAMES]
    return [outline(item) for item in data] if isinstance(data, list) else None


NAMES = ("a", "b", "long_name", "longName", "kind", "other", "$type", "$t")


def check_drawn(seed):
    echo, options, documents = drawn_route(seed)
    ours, stock = (serving(echo, route, **options) for route in (Route, APIRoute))
    # An option that changes nothing here has all of it written by our mapping.
    mapped = serving(echo, route_class(JsonSerializer(allow_comments=True)), **options)
    for text in map(json.dumps, documents):
        expected = outcome(stock, text)
        if expected[0] == 500:
            continue
        assert repr(outcome(ours, text)) == repr(expected), text
        if expected[0] == 200:
            packed = outcome(ours, text, **WANTS_PACKED)
            assert packed[0] == 200, text
            if "complex" not in (schema := repr(echo.__annotations__["value"].__pydantic_core_schema__)):
                assert "'dict'" in schema or outline(packed[1]) == outline(expected[1]), text
            if "'decimal'" not in schema and "NaN" not in text and "Infinity" not in text:
                assert outcome(mapped, text)[:2] == expected[:2], text


@given(st.integers(0, 2**32))
def test_drawn_models_and_options(seed):
    check_drawn(seed)
