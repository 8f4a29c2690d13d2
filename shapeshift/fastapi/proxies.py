"""Callables that FastAPI takes for the program's own."""

import inspect
from collections.abc import Callable
from typing import Any


class Proxy:
    """Passes for a function in all but what a subclass or an instance says."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.__wrapped__ = function

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.__wrapped__(*arguments, **named)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        # FastAPI finds the file and the line of a function for its errors.
        return self.__wrapped__.__class__ if inspect.isfunction(self.__wrapped__) else type(self)

    # It is the same key in FastAPI's overrides, and in its cache of dependencies.
    def __eq__(self, other: object) -> bool:
        return self.__wrapped__ == other

    def __hash__(self) -> int:
        return hash(self.__wrapped__)


class Finishing(Proxy):
    """An endpoint whose result goes through a function, in the endpoint's own thread."""

    def __init__(self, endpoint: Callable[..., Any], finish: Callable[[Any], Any]) -> None:
        super().__init__(endpoint)
        self.__finish = finish

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.__finish(self.__wrapped__(*arguments, **named))


class Override(Proxy):
    """Stands where `original` was declared, and has a place of its own in FastAPI's cache of dependencies."""

    def __init__(self, original: Any, override: Callable[..., Any]) -> None:
        super().__init__(override)
        self.__original = original

    def __eq__(self, other: object) -> bool:
        return type(other) is Override and self.__original == other.__original

    def __hash__(self) -> int:
        return hash(self.__original)
