"""Tokens into plain Python data, for a format that is printed whole."""

from __future__ import annotations

from shapeshift._core import errors, messages
from shapeshift._core.primitives import stack
from shapeshift._core.settings import NO_LIMITS
from shapeshift._core.wire import encoder, text_formats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A union tries out one value, and in many formats a document must be a map. So it is the member of one.
_PROBED = "value"


class TreeEncoder(encoder.Encoder):
    """Builds dicts, lists and scalars, and has `render` make their bytes. In text, binary data is base64."""

    def __init__(self, render: Callable[[Any], Any], is_text: bool = True) -> None:
        super().__init__()
        self.render = render
        self.is_text = is_text
        # The children of the open container start at `base`, above the base of the container around it.
        self.values = stack.ValueStack()
        self.values.apply_limits(NO_LIMITS)
        self._forget()

    def begin(self) -> int:
        self._forget()
        return encoder.Encoder.begin(self)

    def inherit(self, outer: Any) -> None:
        encoder.Encoder.inherit(self, outer)
        self.is_probe = True

    def finish(self) -> Any:
        try:
            return self.render({_PROBED: self.root()} if self.is_probe else self.root())
        except errors.SerializationError as error:
            if self.is_probe:
                del error.steps_outward[-1:]
            raise

    def end(self) -> int:
        self._forget()
        return encoder.Encoder.end(self)

    def _forget(self) -> int:
        self.values.drop(0)
        self.base = 0
        self.is_probe = False
        return 0

    def root(self) -> Any:
        """The one value that has been written."""
        if not self.values.top:
            raise errors.SerializationError("no value has been written")
        return self.values.held(0)

    def mark(self) -> Any:
        return (self.values.top, self.base, self.depth)

    def rewind(self, mark: Any) -> int:
        if not 0 <= mark[1] <= mark[0] <= self.values.top:
            raise ValueError(messages.STALE_MARK)
        self.values.drop(mark[0])
        self.base, self.depth = mark[1:]
        return 0

    def add(self, value: Any) -> int:
        """Puts any value into the tree as it is, for a subclass whose `render` takes more than plain data."""
        self.values.push(value)
        return 0

    def write_null(self) -> int:
        return self.add(None)

    def write_bool(self, value: bool) -> int:
        return self.add(value)

    def write_int(self, value: int) -> int:
        return self.add(value)

    def write_float(self, value: float) -> int:
        return self.add(value)

    def write_string(self, value: str) -> int:
        self.utf8_size(value)
        return self.add(value)

    def write_binary(self, data: bytes | bytearray | memoryview) -> int:
        self.check_binary_length(len(data) if type(data) is bytes else memoryview(data).nbytes)
        return self.add(
            text_formats.as_base64(self, data).decode()
            if self.is_text
            else data
            if type(data) is bytes
            else bytes(data)
        )

    def write_start_map(self, count: int) -> int:
        return self.write_start_vector(count)

    def write_name(self, name: str) -> int:
        return self.write_string(name)

    def write_end_map(self) -> int:
        return self._close(self.take_map())

    def take_map(self) -> Any:
        """The open map, as a dict."""
        if (self.values.top - self.base) & 1:
            raise errors.SerializationError("a name has no value")
        return self.values.gather_dict(self.base, None)

    def write_start_vector(self, count: int) -> int:
        self.enter()
        self.values.push(self.base)
        self.base = self.values.top
        return 0

    def write_end_vector(self) -> int:
        return self._close(self.values.gather_list(self.base, None))

    def _close(self, container: Any) -> int:
        if not self.base:
            raise errors.SerializationError("no container is open")
        self.leave()
        outer = self.values.held(self.base - 1)
        if type(outer) is not int or not 0 <= outer < self.base:
            raise ValueError(messages.STALE_MARK)
        self.values.drop(self.base - 1)
        self.base = outer
        self.values.push(container)
        return 0
