"""Endpoints that read and write through shapeshift: `APIRouter(route_class=Route)`. This needs the extra `fastapi`."""

try:
    import fastapi  # noqa: F401
except ImportError:
    raise ImportError("shapeshift.fastapi needs the extra fastapi: pip install fastapi") from None

from shapeshift.fastapi.routes import Route, route_class

__all__ = ["Route", "route_class"]
