"""The six keys that carry metadata, and how a user's key is kept apart from them."""

from __future__ import annotations

from collections.abc import Iterable

from shapeshift._core import errors, messages

TYPE = "$type"
WRAPPED_TYPE = "$t"
WRAPPED_VALUE = "$v"
# The only key of the map around a graph that is written in parts.
PARTS = "$values"
_STEMS = frozenset(("type", "t", "v", "id", "ref", "values"))


def escape(key: str) -> str:
    """A user's key, with one more $ if it is reserved or is the escaped form of a reserved key."""
    return "$" + key if key[:1] == "$" and key.lstrip("$") in _STEMS else key


def unescape(key: str) -> str:
    """The user's key that `escape` was given."""
    return key[1:] if key[:2] == "$$" and key.lstrip("$") in _STEMS else key


def unknown_type(name: str, label: str, choices: Iterable[str]) -> errors.SerializationError:
    """A payload names a type that is not declared or registered, or does not fit its slot."""
    known = messages.list_choices(sorted(choices), name) or "none"
    return errors.SerializationError(
        f"the type {messages.quote(name)} is not registered as a kind of {label} (known: {known}); "
        "pass its class in types= to the serializer",
        code="tag",
    )
