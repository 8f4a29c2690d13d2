"""What can be told about a codec from its contract."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any, TypeVar

from shapeshift import contracts
from shapeshift._core.tokens import Token
from shapeshift._core.wire.codec import Codec

C = TypeVar("C", bound=Codec)

VALUE_TOKENS = frozenset(
    (Token.START_MAP, Token.START_VECTOR, Token.NULL, Token.BOOLEAN, Token.NUMBER, Token.STRING, Token.BINARY)
)
_PRIMITIVE_TOKENS = {
    "null": Token.NULL,
    "boolean": Token.BOOLEAN,
    "integer": Token.NUMBER,
    "float": Token.NUMBER,
    "decimal": Token.NUMBER,
    "string": Token.STRING,
    "binary": Token.BINARY,
}
_SCALAR_TOKENS = {
    type(None): Token.NULL,
    bool: Token.BOOLEAN,
    int: Token.NUMBER,
    float: Token.NUMBER,
    str: Token.STRING,
}


def described(codec: C, contract: contracts.Contract) -> C:
    """Gives a codec its contract."""
    codec.contract = contract
    return codec


def own_docstring(cls: type) -> str | None:
    """What the class's author wrote about it, leaving out the text that dataclass and NamedTuple make up."""
    text = vars(cls).get("__doc__")
    if not isinstance(text, str) or text == cls.__name__ or text.startswith(f"{cls.__name__}("):
        return None
    return inspect.cleandoc(text)


def written_as(contract: Any) -> Any:
    """The contract behind any surrogates."""
    while contract.kind == "surrogate":
        contract = contract.surrogate
    return contract


def may_write_null(contract: Any) -> bool:
    """Whether a value that is not None can be written as null."""
    if contract.kind == "surrogate":
        inner = written_as(contract)
        return inner.kind in ("optional", "dynamic") or may_write_null(inner)
    if contract.kind == "union":
        return any(case.tagged != "always" and may_write_null(case.contract) for case in contract.cases)
    return bool(contract.kind == "enum" and contract.names and None in contract.values)


def first_tokens(contract: Any, is_text: bool) -> tuple[frozenset[Token], frozenset[Token]]:
    """The tokens that a value usually starts with, and all those that it can."""
    contract = written_as(contract)
    usual: set[Token] = set(VALUE_TOKENS)
    other: set[Token] = set()
    if contract.kind == "primitive":
        usual = {Token.STRING if is_text and contract.primitive == "binary" else _PRIMITIVE_TOKENS[contract.primitive]}
        other = {Token.STRING} if contract.primitive == "decimal" else set(VALUE_TOKENS) if contract.native else set()
        other -= {Token.START_MAP, Token.START_VECTOR, Token.NULL, Token.BOOLEAN}
    elif contract.kind == "enum":
        named_flags = contract.flags and contract.values == contract.names
        usual = {Token.START_VECTOR} if named_flags else {_SCALAR_TOKENS[type(value)] for value in contract.values}
    elif contract.kind == "object":
        usual = {Token.START_VECTOR if contract.positional else Token.START_MAP}
    elif contract.kind == "sequence":
        usual = {Token.START_VECTOR}
    elif contract.kind == "map":
        usual = {Token.START_VECTOR if contract.keys == "pairs" else Token.START_MAP}
        other = {Token.START_VECTOR} if contract.keys == "dynamic" else set()
    elif contract.kind == "array":
        usual = {Token.START_VECTOR if contract.nested else Token.START_MAP}
        other = {Token.START_VECTOR, Token.START_MAP} | ({Token.NUMBER, Token.BOOLEAN} if contract.nested else set())
    elif contract.kind == "optional":
        usual, other = (set(tokens) | {Token.NULL} for tokens in first_tokens(contract.inner, is_text))
    elif contract.kind == "union":
        usual = {Token.START_MAP if contract.tag_member else Token.START_VECTOR}
        for case in contract.cases:
            if case.tagged != "always":
                usual |= first_tokens(case.contract, is_text)[1]
    return frozenset(usual), frozenset(usual | other)


def reachable_contracts(contract: Any) -> Iterator[Any]:
    """A contract and all within it, each once."""
    waiting, seen = [contract], {id(contract)}
    for part in waiting:
        yield part
        holders = (*getattr(part, "members", ()), *getattr(part, "cases", ()))
        for inner in (*vars(part).values(), *getattr(part, "items", ()), *(holder.contract for holder in holders)):
            if isinstance(inner, contracts.Contract) and id(inner) not in seen:
                seen.add(id(inner))
                waiting.append(inner)
