"""The formats of a service, and the headers that choose between them."""

from typing import Any

from shapeshift import known_formats
from shapeshift._option_values import Role
from shapeshift.serializer import Serializer

JSON = "application/json"
MSGPACK = ("application/msgpack", "application/x-msgpack", "application/vnd.msgpack")


def format_of(media_type: str) -> str | None:
    """The name of the format that a `Content-Type` stands for."""
    name = media_type.partition(";")[0].strip().lower()
    if name == JSON or (name.startswith("application/") and name.endswith("+json")):
        return "json"
    return "msgpack" if name in MSGPACK else None


def preferred(accept: str) -> str:
    """The media type to answer in. It is JSON unless the client would rather have MessagePack."""
    weights = {}
    for offer in accept.lower().split(","):
        name, *parameters = (part.strip() for part in offer.split(";"))
        try:
            weights[name] = next((float(part[2:]) for part in parameters if part.startswith("q=")), 1.0)
        except ValueError:
            continue
    packed = max((name for name in weights if name in MSGPACK), key=weights.__getitem__, default=None)
    if packed is None or not weights[packed] > 0:
        return JSON
    if JSON in weights:
        # Of two that are as good, the first is taken.
        return max((name for name in weights if name in (JSON, packed)), key=weights.__getitem__)
    return packed if weights[packed] >= weights.get("application/*", weights.get("*/*", 0)) else JSON


def serializers(given: Serializer | None, role: Role) -> dict[str, Serializer]:
    """A serializer for each format, with the options of one that may be of any format."""
    shared = {} if given is None else given._shared_options()
    makers: dict[str, Any] = {name: (known_formats.by_name(name), shared) for name in ("json", "msgpack")}
    if given is not None and given.format_name in makers:
        makers[given.format_name] = (type(given), given._settings)
    changes = {"errors": "all"} if role is Role.REQUEST else {}
    return {name: role.given_to(cls)(**options | changes) for name, (cls, options) in makers.items()}
