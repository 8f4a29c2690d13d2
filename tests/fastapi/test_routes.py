"""`shapeshift.fastapi` with classes of ours, as docs/web-service.md has it."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from types import SimpleNamespace
from typing import Annotated, Literal

import openapi_spec_validator
import pydantic
import pytest
from fastapi import (
    BackgroundTasks,
    Body,
    Depends,
    Form,
    Header,
    HTTPException,
    Request,
    Response,
    UploadFile,
)
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.routing import APIRoute

from shapeshift import UNSET, Constraint, Tagged, TypeMode, Unset, msgpack
from shapeshift.fastapi import Route, route_class
from shapeshift.json import JsonSerializer
from tests.fastapi.serving import AS_JSON, PACKED, client_of, faults, serving


@dataclass
class Line:
    unit_price: Decimal
    count: Annotated[int, Constraint(ge=1)] = 1
    note: str | None = None

    def __post_init__(self):
        if self.note in RAISED:
            raise RAISED[self.note]


RAISED = {"value": ValueError("{no}"), "assert": AssertionError(), "key": KeyError(), "http": HTTPException(409)}


@dataclass
class Order:
    lines: list[Line]
    is_paid: bool = field(init=False, default=False)


def echo(order: Order) -> Order:
    return order


ORDER = {"lines": [{"unit_price": 4.5, "count": 2, "note": None}], "is_paid": False}


@pytest.mark.parametrize(
    ("accept", "is_packed"),
    [
        ("*/*", False),
        ("text/html", False),
        ("application/msgpack", True),
        ("application/x-msgpack, */*", True),
        ("application/json, application/msgpack", False),
        ("application/json;q=0.5, Application/MsgPack", True),
        ("application/msgpack;q=0", False),
        ("application/msgpack;q=0.1, */*", False),
    ],
)
def test_both_formats(accept, is_packed):
    client = serving(echo)
    for data, headers in ((msgpack.serialize(ORDER), PACKED), (JsonSerializer().serialize(ORDER), AS_JSON)):
        answer = client.post("/", content=data, headers=headers | {"accept": accept})
        assert (msgpack.deserialize(answer.content) if is_packed else answer.json()) == ORDER
        assert ("msgpack" in answer.headers["content-type"]) == is_packed and answer.headers["vary"] == "Accept"
        assert int(answer.headers["content-length"]) == len(answer.content)


def test_bodies_that_are_not_read():
    client = serving(echo, route_class(max_body=20))
    assert client.post("/", content=b"{}", headers={"content-type": "text/plain"}).status_code == 415
    assert client.post("/", content=b"{}").status_code == 415
    assert client.post("/", json=ORDER).status_code == 413
    assert client.post("/", content=iter([b" " * 15] * 2), headers=AS_JSON).status_code == 413
    assert faults(client.post("/")) == [("missing", "body")]
    assert faults(client.post("/", content=b'{"a":?', headers=AS_JSON)) == [("json_invalid", "body", 5)]
    assert faults(client.post("/", content=b"\xc1", headers=PACKED)) == [("msgpack_invalid", "body", 0)]


def test_every_error_is_listed():
    def create(order: Order, page: int):
        pass

    answer = serving(create).post("/?page=x", json={"lines": [{"count": 0}, {"unit_price": 1, "note": "value"}]})
    assert faults(answer) == [
        ("int_parsing", "query", "page"),
        ("constraint", "body", "lines", 0, "count"),
        ("missing", "body", "lines", 0, "unit_price"),
        ("raised", "body", "lines", 1),
    ]


@pytest.mark.parametrize(("note", "status"), [("value", 422), ("assert", 422), ("key", 500), ("http", 409)])
def test_what_a_constructor_raises(note, status):
    lines = [{"unit_price": "a"}, {"unit_price": 1, "note": note}]
    assert serving(echo).post("/", json={"lines": lines}).status_code == status


def test_a_request_sets_only_what_the_constructor_takes():
    class Account:
        is_admin: bool = False

        def __init__(self, name: str):
            self.name = name

    async def create(account: Account, order: Order) -> list[bool]:
        return [account.is_admin, order.is_paid]

    body = {"account": {"name": "a", "is_admin": True}, "order": {"lines": [], "is_paid": True}}
    assert serving(create).post("/", json=body).json() == [False, False]


def test_patch_and_the_serializers_options():
    @dataclass
    class Patch:
        nick_name: str | Unset | None = UNSET

    def patch(change: Patch) -> Patch:
        return change

    client = serving(patch, route_class(JsonSerializer(naming="camel", unknown="error")))
    for body in ({}, {"nickName": None}):
        assert client.post("/", content=msgpack.serialize(body), headers=PACKED).json() == body
    assert faults(client.post("/", json={"nick_name": "a"})) == [("unknown", "body", "nick_name")]


@dataclass
class Item:
    name: str
    size: int = 1
    note: str | None = None


@dataclass
class Secretive(Item):
    password: str = "hidden"


@dataclass
class Box:
    items: list[Item]
    label: str | None = None


def several(a: Item, b: Annotated[int, Body(gt=0, alias="B")], c: Item | None = None):
    return [a, b, c]


def embedded(item: Item = Body(embed=True)):  # noqa: B008
    return item


def named(item: Item):
    return item.name


def depending(item: Item, name: Annotated[str, Depends(named)], agent: Annotated[str, Header()] = ""):
    return [item, name, agent]


def beside(other: Item, name: Annotated[str, Depends(named)]):
    return [other, name]


async def everything(id: int, item: Item, request: Request, response: Response, tasks: BackgroundTasks, q: str = ""):
    response.headers["x-id"] = str(id)
    response.set_cookie("a", "b")
    tasks.add_task(DONE.append, id)
    if id == 404:
        raise HTTPException(404, "none")
    response.status_code = 202 if id == 202 else None
    return [item, q, await request.json(), request.headers["content-type"]]


async def uploading(name: Annotated[str, Form()], file: UploadFile) -> Item:
    return Item(name, len(await file.read()))


def raw(data: Annotated[bytes, Body()]) -> int:
    return len(data)


def own_response(item: Item) -> Item:
    return JSONResponse({"own": item.name}, 203)


def streaming(item: Item) -> Iterable[Item]:
    yield item


def optional(item: Item | None = None) -> Item | None:
    return item


def nothing(item: Item) -> None:
    pass


def page() -> str:
    return "<p>"


def decorated(function):
    @functools.wraps(function)
    def call(**named):
        return function(**named)

    return call


DONE = []
A = {"name": "a"}
ALIKE = [
    (several, {}, {"json": {"a": A, "B": 1}}),
    (several, {}, {"json": {"a": {}, "B": 0, "c": {}}}),
    (several, {}, {"json": [1]}),
    (embedded, {}, {"json": {"item": A}}),
    (embedded, {}, {"json": A}),
    (depending, {}, {"json": A, "headers": {"agent": "b"}}),
    (beside, {}, {"json": {"item": A, "other": {"name": "b"}}}),
    *[
        (everything, {"path": "/{id}", "status_code": 201}, {"url": url, "json": A})
        for url in ("/1?q=z", "/202", "/404", "/x")
    ],
    (decorated(everything), {"path": "/{id}"}, {"url": "/1", "json": A}),
    (uploading, {}, {"data": A, "files": {"file": b"abc"}}),
    (raw, {}, {"content": b"abc", "headers": {"content-type": "image/png"}}),
    (own_response, {}, {"json": A}),
    (streaming, {}, {"json": A}),
    (optional, {}, {}),
    (optional, {}, {"content": b"null", "headers": AS_JSON}),
    (nothing, {"status_code": 204}, {"json": A}),
    (page, {"response_class": HTMLResponse}, {}),
]


def outcome(endpoint, route, options, request):
    DONE.clear()
    answer = serving(endpoint, route, **options).post(**{"url": "/"} | request)
    headers = {name: answer.headers.get(name) for name in ("content-type", "x-id", "set-cookie")}
    return answer.status_code, headers, faults(answer) if answer.status_code == 422 else answer.text, DONE.copy()


@pytest.mark.parametrize(("endpoint", "options", "sent"), ALIKE)
def test_what_works_as_it_does_without_us(endpoint, options, sent):
    ours = outcome(endpoint, Route, options, sent)
    assert ours == outcome(endpoint, APIRoute, options, sent) and ours[0] != 500


class Model(pydantic.BaseModel):
    user_id: int = pydantic.Field(0, alias="userId")
    name: str = ""


ROWS = [{"name": "a", "password": "hidden"}, {"name": "b", "size": 1, "note": "c"}]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"exclude_unset": True},
        {"exclude_defaults": True},
        {"exclude_none": True},
        {"by_alias": False},
        {"include": {"label", "name"}},
        {"exclude": {"items": {0: True, "__all__": {"size"}}, "user_id": True}},
        {"include": {"items": {-1: {"name"}, "__all__": {"size"}}}},
    ],
)
@pytest.mark.parametrize(("model", "returned"), [(Box, {"items": ROWS}), (Model, Model(userId=1))])
def test_the_options_of_a_response_model(model, returned, options):
    # pydantic knows what was set only for a model, and we know it for any dict.
    expected = {"items": [A, ROWS[1]]} if model is Box and "exclude_unset" in options else None
    options = {f"response_model_{name}": value for name, value in options.items()} | {"response_model": model}
    ours, theirs = (serving(lambda: returned, route, **options).post("/").json() for route in (Route, APIRoute))
    assert ours == (expected or theirs)


@pytest.mark.parametrize("route", [Route, route_class(JsonSerializer(type_mode=TypeMode.NONE, unknown="error"))])
@pytest.mark.parametrize("item", [Secretive("a"), ROWS[0], SimpleNamespace(**ROWS[0])])
@pytest.mark.parametrize(
    "box", [Box, lambda items: {"items": items, "key": 1}, lambda items: SimpleNamespace(items=items)]
)
def test_what_is_returned_is_cut_down(route, item, box):
    answer = serving(lambda: box([item]), route, response_model=Box).post("/")
    assert answer.json() == {"items": [{"name": "a", "size": 1, "note": None}], "label": None}


@pytest.mark.parametrize("returned", [Item(1), {"size": 1}, None, Item("a", float("nan"))])
def test_a_response_that_does_not_fit_is_the_servers_fault(returned):
    assert serving(lambda: returned, response_model=Item).post("/").status_code == 500


def test_the_applications_own_handler_and_default_class():
    def handle(request, error):
        return JSONResponse({"body": error.body, "count": len(error.errors())}, 400)

    client = client_of(lambda router: router.post("/")(named), exception_handlers={RequestValidationError: handle})
    assert client.post("/", json={"size": "a"}).json() == {"body": {"size": "a"}, "count": 2}
    assert client_of(lambda router: router.get("/")(page), default_response_class=HTMLResponse).get("/").text == "<p>"


@dataclass
class Folder:
    kind: Literal["folder"]
    children: "list[Annotated[Folder | Item, Tagged('kind')]]"


def test_openapi():
    def add(router):
        other = dataclass(type("Box", (), {"__annotations__": {"weight": int}}))
        router.post("/orders", responses={404: {"model": Item}})(echo)
        router.post("/several")(several)
        router.post("/uploads")(uploading)
        router.get("/folders", response_model=Folder)(page)
        router.get("/models", response_model=list[Model])(page)
        router.get("/boxes", response_model=Box)(page)
        router.get("/others", response_model=other)(page)

    document = client_of(add, route_class(JsonSerializer(naming="camel"))).get("/openapi.json").json()
    openapi_spec_validator.validate(document)
    schemas = document["components"]["schemas"]

    def target(content):
        return schemas[content["content"]["application/json"]["schema"]["$ref"].removeprefix("#/components/schemas/")]

    assert schemas["Line"]["properties"]["count"] == {"type": "integer", "minimum": 1, "default": 1}
    assert schemas["Line"]["required"] == ["unitPrice"]
    assert target(document["paths"]["/orders"]["post"]["requestBody"])["properties"]["isPaid"]["readOnly"]
    assert target(document["paths"]["/others"]["get"]["responses"]["200"])["required"] == ["weight"]
    assert target(document["paths"]["/boxes"]["get"]["responses"]["200"])["required"] == ["items"]
    union = schemas["Folder"]["properties"]["children"]["items"]
    assert set(union["discriminator"]["mapping"].values()) == {option["$ref"] for option in union["oneOf"]}


def test_the_rows_of_a_generator_count_as_set():
    @dataclass
    class Row:
        n: int

    @dataclass
    class Page:
        rows: Iterable[Row]

    client = serving(lambda: Page(Row(n) for n in range(2)), response_model=Page, response_model_exclude_unset=True)
    assert client.post("/").json() == {"rows": [{"n": 0}, {"n": 1}]}
