"""Running the code of the program's own classes and functions, so that what it raises becomes our error."""

from __future__ import annotations

from shapeshift._core import errors, messages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def reads_plainly(cls: type) -> bool:
    """Whether getting an attribute of an instance starts with the usual look-up."""
    return all("__getattribute__" not in vars(base) for base in cls.__mro__ if base not in (tuple, object))


def data_descriptor(cls: type, attribute: str) -> object | None:
    """The slot, property or other descriptor that takes an attribute away from the instance's `__dict__`."""
    found = next((vars(base)[attribute] for base in cls.__mro__ if attribute in vars(base)), None)
    return found if hasattr(type(found), "__set__") or hasattr(type(found), "__delete__") else None


def get(instance: object, attribute: str) -> Any:
    """An attribute, by way of whatever code the class has for it."""
    try:
        return getattr(instance, attribute)
    except AttributeError as error:
        raise errors.SerializationError(f"{type(instance).__name__}.{attribute} has no value") from error
    except Exception as error:
        messages.raise_from_user_code(error, f"{type(instance).__name__}.{attribute}")


def assign(instance: object, attribute: str, value: object) -> None:
    """Sets an attribute as a frozen dataclass's constructor does. A property's setter still runs."""
    try:
        object.__setattr__(instance, attribute, value)
    except Exception as error:
        messages.raise_from_user_code(error, f"setting {type(instance).__name__}.{attribute}")


def call_method(instance: object, name: str) -> None:
    """Runs one of a class's callbacks."""
    try:
        getattr(instance, name)()
    except Exception as error:
        messages.raise_from_user_code(error, f"{type(instance).__name__}.{name}")


def call(function: Callable[..., Any], origin: str, *arguments: object) -> Any:
    """Runs a function of the user's."""
    try:
        return function(*arguments)
    except Exception as error:
        messages.raise_from_user_code(error, origin)


def call_on(function: Callable[[Any], Any], origin: str, value: object) -> Any:
    """`call`, with no tuple made."""
    try:
        return function(value)
    except Exception as error:
        messages.raise_from_user_code(error, origin)
