"""The headers that choose between JSON and MessagePack."""

import functools

JSON = "application/json"
MSGPACK = ("application/msgpack", "application/x-msgpack", "application/vnd.msgpack")


@functools.lru_cache(maxsize=64)
def format_of(media_type: str) -> str | None:
    """The name of the format that a `Content-Type` stands for."""
    name = media_type.partition(";")[0].strip().lower()
    if name == JSON or (name.startswith("application/") and name.endswith("+json") and name.count("/") == 1):
        return "json"
    return "msgpack" if name in MSGPACK else None


@functools.lru_cache(maxsize=64)
def preferred(accept: bytes) -> str:
    """The media type to answer in. It is JSON unless the client would rather have MessagePack."""
    weights = {}
    for offer in accept.decode("latin-1").lower().split(","):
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
