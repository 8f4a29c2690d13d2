"""One application, served by stock FastAPI and by a route class of ours."""

from fastapi import APIRouter, FastAPI
from fastapi.routing import APIRoute
from fastapi.testclient import TestClient

from shapeshift import msgpack
from shapeshift.fastapi import Route

PACKED = {"content-type": "application/msgpack"}
WANTS_PACKED = {"accept": "application/msgpack"}
AS_JSON = {"content-type": "application/json"}


def client_of(add, route=Route, included=None, **options):
    app, router = FastAPI(**options), APIRouter(route_class=route)
    add(router)
    app.include_router(router, **included or {})
    return TestClient(app, raise_server_exceptions=False, follow_redirects=False)


def serving(endpoint, route=Route, path="/", app=None, **options):
    return client_of(lambda router: router.post(path, **options)(endpoint), route, **app or {})


def faults(answer):
    assert answer.status_code == 422, answer.text
    assert all(fault["msg"] for fault in answer.json()["detail"])
    return [(fault["type"], *fault["loc"]) for fault in answer.json()["detail"]]


def seen(answer):
    """All that a client sees, but for the header that we add."""
    headers = {name: value for name, value in answer.headers.items() if (name, value) != ("vary", "Accept")}
    return answer.status_code, headers, answer.content


def as_stock(endpoint, *requests, **options):
    """Checks that both route classes give the same answers and the same document. Gives the last answer."""
    ours, stock = (serving(endpoint, route, **options) for route in (Route, APIRoute))
    for request in requests or [{}]:
        answer = ours.post(**{"url": "/"} | request)
        assert seen(answer) == seen(stock.post(**{"url": "/"} | request)), request
    assert ours.app.openapi() == stock.app.openapi()
    return answer


def in_both_formats(client, **request):
    """What a client is sent, which must be the same in MessagePack."""
    answer = client.post("/", **request)
    assert answer.status_code == 200, answer.text
    assert msgpack.deserialize(client.post("/", headers=WANTS_PACKED, **request).content) == answer.json()
    return answer.json()
