"""Damages a document: its bytes, or one of its members, so that it stays well formed."""

import copy
import io

from shapeshift import ShapeShiftError
from tests.combinations.vocabulary import FORMATS

DAMAGES = ("bytes", "wrong", "missing", "extra", "duplicate")
WRONG_VALUES = ["wrong", 1.5, 300, True, ["wrong", 2], {"wrong": 1}]


def damaged(document, draw, how, rng):
    """The document itself if it has nothing to damage in that way."""
    if draw.call == "plain":
        holder = [copy.deepcopy(document)]
        _change_member(holder, how if how in ("missing", "extra") else "wrong", rng)
        return holder[0]
    if how == "bytes":
        return _change_bytes(document, rng)
    # With no extensions of its own, MessagePack leaves those of references as they are.
    s = FORMATS[draw.format].serializer(**{"own_extensions": False} if draw.format == "msgpack" else {})
    try:
        holder = list(s.iter_documents(document)) if "documents" in draw.call else [s.deserialize(document)]
        repeated = _change_member(holder, how, rng)
        if "documents" in draw.call:
            s.write_documents(file := io.BytesIO(), holder)
        data = file.getvalue() if "documents" in draw.call else s.serialize(holder[0])
    except ShapeShiftError:
        return _change_bytes(document, rng)
    return data.replace(b"Q" * len(repeated), repeated.encode()) if repeated else data


def _change_bytes(document, rng):
    data = bytearray(document)
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(data))
        count = rng.choice([0, 1, 1, 2, len(data)])
        data[at : at + count] = rng.choice([rng.randbytes(1), b"", b'"', b"\\", b",", b"0"])
    return bytes(data)


def _change_member(holder, how, rng):
    """For a duplicate, this adds a key of as many Qs as a name has letters, and gives that name."""
    containers, places = [holder], []
    for container in containers:
        for key in list(container) if isinstance(container, dict) else range(len(container)):
            if container is not holder or how == "wrong":
                places.append((container, key))
            if isinstance(container[key], (dict, list)) and not any(container[key] is met for met in containers):
                containers.append(container[key])
    if not places:
        return None
    # A late place leaves the most that was built before the fault.
    container, key = places[-1] if rng.random() < 0.3 else rng.choice(places)
    if how == "wrong":
        container[key] = copy.deepcopy(rng.choice(WRONG_VALUES))
    elif how == "missing":
        del container[key]
    elif isinstance(container, list):
        container.append(container[key] if how == "duplicate" else "extra")
    elif how == "duplicate" and isinstance(key, str) and key.isascii():
        container["Q" * len(key)] = container[key]
        return key
    else:
        container["extra"] = container[key]
    return None
