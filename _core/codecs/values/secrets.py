"""Values that must not be written by accident."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, user_code
from shapeshift._core.codecs.adapters import InterpretedCodec
from shapeshift._core.tokens import Token
from shapeshift._core.wire.codec import Codec

# Format version 1 wrote a secret as a map of its constructor's one argument.
_STORED_NAMES = ("secret_value", "value")


def is_secret(cls: Any) -> bool:
    """Whether a class is one of Starlette's secrets, or has `get_secret_value` and no members."""
    if not isinstance(cls, type):
        return False
    if any(callable(vars(base).get("get_secret_value")) for base in cls.__mro__):
        return not hasattr(cls, "__dataclass_fields__") and not hasattr(cls, "model_dump")
    return any(base.__name__ == "Secret" and str(base.__module__).startswith("starlette.") for base in cls.__mro__)


def refusal(cls: type) -> errors.SecretError:
    """The error for writing one. A mask by default would replace the secret at the next reading."""
    name = cls.__name__
    reveal = f"{name}.get_secret_value" if hasattr(cls, "get_secret_value") else "str"
    other = "bytes" if name.endswith("Bytes") else "str"
    return errors.SecretError(
        f"a {name} is a secret, and is not written; to reveal it, pass "
        f"converters=[Surrogate({name}, {other}, {reveal}, {name})], or mask it with another function in that place"
    )


def unless_masked(dump: Callable[[Any], Any], dump_objects: Callable[[Any], Any], mask: str, value: Any) -> Any:
    """What another library writes for a value. It masks a secret without a word, and that would be read as the secret.

    Only text that holds the `mask` is looked into.
    """
    dumped = dump(value)
    texts = {leaf for leaf in _leaves(dumped) if type(leaf) is str and mask in leaf}
    for leaf in _leaves(dump_objects(value)) if texts else ():
        if is_secret(type(leaf)) and str(leaf) in texts | {repr(text.encode()) for text in texts} and str(leaf):
            raise refusal(type(leaf))
    return dumped


def _leaves(data: Any) -> list[Any]:
    waiting, found = [data], []
    for part in waiting:
        if isinstance(part, dict):
            waiting += [*part, *part.values()]
        elif isinstance(part, (list, tuple, set, frozenset)):
            waiting += part
        else:
            found.append(part)
    return found


class SecretCodec(InterpretedCodec):
    """Reads a secret from the value that it holds, and refuses to write one."""

    def __init__(self, cls: type, inner: Codec) -> None:
        super().__init__(cls.__name__)
        self.cls = cls
        self.inner = inner

    def read_value(self, decoder: Any) -> Any:
        wrapped = self.inner.contract.kind == "primitive" and self._try_enter_stored_form(decoder)
        held = refused = None
        try:
            held = self.inner.read_from(decoder)
        except errors.LimitError:
            raise
        except errors.SerializationError as error:
            refused = error.code
        # Raised out here, since that error may repeat the value or one of its keys.
        if refused is not None:
            raise errors.SerializationError(
                f"expected {self.label} of {self.inner.label}, found another value", code=refused
            )
        if wrapped and not decoder.try_read_end_map():
            raise errors.SerializationError(f"expected {self.label}, found a map", code="type")
        return user_code.call(self.cls, f"{self.label}()", held)

    def _try_enter_stored_form(self, decoder: Any) -> bool:
        if decoder.next_token() != Token.START_MAP:
            return False
        decoder.try_read_start_map()
        name = None if decoder.try_read_end_map() else decoder.read_name()
        if name == "$type":
            decoder.skip()
            name = None if decoder.try_read_end_map() else decoder.read_name()
        if name not in _STORED_NAMES:
            raise errors.SerializationError(f"expected {self.label}, found a map", code="type")
        return True

    def write_value(self, encoder: Any, value: Any) -> None:
        if not (getattr(encoder, "stays_inside", False) and isinstance(value, self.cls)):
            raise refusal(self.cls)
        encoder.add(value)
