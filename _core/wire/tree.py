"""Tokens over plain Python data, for a format that is parsed or printed whole."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift._core import errors, failures, tokens
from shapeshift._core.value import Number
from shapeshift._core.wire import decoder, encoder, text_formats

# A union tries out one value, and in many formats a document must be a map. So it is the member of one.
_PROBED = "value"
_TOKENS: dict[Any, tokens.Token] = {
    dict: tokens.Token.START_MAP,
    list: tokens.Token.START_VECTOR,
    tuple: tokens.Token.START_VECTOR,
}
_TOKENS |= {str: tokens.Token.STRING, bytes: tokens.Token.BINARY, bool: tokens.Token.BOOLEAN}
_TOKENS |= {type(None): tokens.Token.NULL} | dict.fromkeys((int, float, Number), tokens.Token.NUMBER)


class Node:
    """A value or a key of a tree, with its place in the text. A line or a column of 0 is not known.

    `token` is what it is where no type says. `start` and `stop` are offsets, for the bytes of a bad record.
    """

    def __init__(self, value: Any, line: int = 0, column: int = 0, start: int = 0, stop: int = 0) -> None:
        cls: Any = next((base for base in type(value).__mro__ if base in _TOKENS), None)
        if cls is None and hasattr(value, "isoformat"):
            cls, value = str, value.isoformat()
        elif cls is None and hasattr(value, "is_finite"):
            cls, value = float, str(value) if value.is_finite() else float(value)
        elif cls is None:
            raise TypeError(f"a tree holds plain data, dates and Decimals, not {type(value).__name__}")
        elif cls is not type(value):
            value = cls(value)
        self.token = _TOKENS[cls]
        self.value = value
        self.line, self.column, self.start, self.stop = line, column, start, stop

    def read_as(self, token: tokens.Token) -> Any:
        """Its plain value as a token, or NotImplemented. Override this to leave its kind to the declared type.

        A map is a dict, and a number may be its digits, as JSON spells them. A key is read as PROPERTY_NAME.
        """
        if token == tokens.Token.PROPERTY_NAME:
            return self.read_as(tokens.Token.STRING)
        return self.value if token == self.token else NotImplemented


class TreeDecoder(decoder.Decoder):
    """Reads what `parse` makes of the bytes: dicts, lists and scalars, any of which may be in a `Node`.

    `due` indexes `children`, which for a map are its keys and values in turn. `state` is the token that opened it.
    """

    def __init__(self, parse: Callable[[bytes], Any], is_text: bool = True) -> None:
        super().__init__()
        self.parse = parse
        self.is_text = is_text
        self.outer: list[tuple[Any, Any]] = []
        # The containers that `skip` has found to be within `max_depth`, each with the depth that it was at.
        self.skipped: dict[int, tuple[Any, int]] = {}
        self._stand_on(())

    def begin(self, source: Any) -> int:
        if self.is_text:
            self.attach(source)
        else:
            decoder.Decoder.begin(self, source)
        self._stand_on(())
        self._stand_on((self.parse(self.slice(0, self.size)),))
        return 0

    def inherit(self, outer: Any) -> None:
        decoder.Decoder.inherit(self, outer)
        self.try_read_start_map()
        self.read_name()
        self.leave()

    def end(self) -> int:
        self._stand_on(())
        return decoder.Decoder.end(self)

    def _stand_on(self, documents: tuple[Any, ...]) -> int:
        self.owner: Any = None
        self.children: Any = documents
        # The node that an error would now be about.
        self.node: Node | None = None
        self.due, self.state = 0, tokens.Token.END_DOCUMENT
        self.outer.clear()
        self.skipped.clear()
        return 0

    def locate(self, error: errors.ShapeShiftError) -> None:
        if isinstance(error, errors.SerializationError) and error.line is None and self.node is not None:
            error.line, error.column = self.node.line or None, self.node.column or None

    # Places

    def mark(self) -> Any:
        return (*decoder.Decoder.mark(self), self.owner, self.children)

    def rewind(self, mark: Any) -> int:
        decoder.Decoder.rewind(self, mark)
        del self.outer[self.frame_count :]
        self.owner, self.children = mark[-2:]
        # An error that follows is about the value that was gone back to.
        self._due()
        return 0

    def visit(self, mark: Any) -> int:
        decoder.Decoder.visit(self, mark)
        self.outer.append((self.owner, self.children))
        self.owner, self.children = mark[-2:]
        return 0

    def place(self) -> Any:
        return (id(self.owner), self.due, self.state)

    # Tokens

    def next_token(self) -> tokens.Token:
        if self.due == len(self.children):
            if self.state == tokens.Token.END_DOCUMENT:
                return tokens.Token.END_DOCUMENT
            return tokens.Token.END_MAP if self.state == tokens.Token.START_MAP else tokens.Token.END_VECTOR
        item = self._due()
        return tokens.Token.PROPERTY_NAME if self._is_at_key() else _token_of(item)

    def may_read_as(self, token: tokens.Token) -> bool:
        return self.next_token() != token and self._reading(token) is not NotImplemented

    def try_read_null(self) -> bool:
        return self.next_token() == tokens.Token.NULL and self._take_as(tokens.Token.NULL, "None") is None

    def try_read_start_map(self) -> bool:
        return self._try_open(tokens.Token.START_MAP)

    def try_read_end_map(self) -> bool:
        return self._try_close(tokens.Token.START_MAP)

    def try_read_start_vector(self) -> bool:
        return self._try_open(tokens.Token.START_VECTOR)

    def try_read_end_vector(self) -> bool:
        return self._try_close(tokens.Token.START_VECTOR)

    def try_begin_native_key(self) -> bool:
        if self.next_token() != tokens.Token.PROPERTY_NAME or self._name() is not NotImplemented:
            return False
        self.state = tokens.Token.PROPERTY_NAME
        return True

    def read_name(self) -> Any:
        if self.next_token() != tokens.Token.PROPERTY_NAME:
            raise self.error("no name is due here", self.position)
        name = self._name()
        if name is NotImplemented:
            self.state = tokens.Token.PROPERTY_NAME
            raise self.mismatch("a string for a key")
        self.check_string_length(len(name))
        self.due += 1
        return name

    def read_bool(self) -> Any:
        return self._take_as(tokens.Token.BOOLEAN, "bool")

    def read_int(self) -> Any:
        return self._number("int", tokens.Kind.INT)

    def read_float(self) -> Any:
        return self._number("float", tokens.Kind.FLOAT)

    def read_dynamic_number(self) -> Any:
        number = self._take_as(tokens.Token.NUMBER, "a number")
        if type(number) is str:
            return text_formats.number_from_digits(number)
        return number if type(number) is Number else Number(number)

    def read_digits(self) -> Any:
        if self.next_token() == tokens.Token.NUMBER and type(self._reading(tokens.Token.NUMBER)) is str:
            return self._take_as(tokens.Token.NUMBER, "Decimal")
        return decoder.Decoder.read_digits(self)

    def read_string(self) -> Any:
        text = self._take_as(tokens.Token.STRING, "str")
        self.check_string_length(len(text))
        return text

    def read_binary(self) -> Any:
        if self.is_text and self._reading(tokens.Token.STRING) is not NotImplemented:
            return text_formats.read_base64(self)
        data = self._take_as(tokens.Token.BINARY, "bytes")
        self.check_binary_length(len(data))
        return data

    def skip(self) -> int:
        if self.due == len(self.children) or self._is_at_key():
            raise self.mismatch("a value")
        waiting = [(self._due(), self.depth)]
        while waiting:
            item, depth = waiting.pop()
            token = _token_of(item)
            is_container = token == tokens.Token.START_MAP or token == tokens.Token.START_VECTOR
            if is_container and self.skipped.get(id(item), (None, -1))[1] < depth:
                if depth >= self.max_depth:
                    raise failures.too_deep(self.max_depth, False)
                self.skipped[id(item)] = (item, depth)
                inner = _read_as(item, token)
                for child in inner.values() if token == tokens.Token.START_MAP else inner:
                    waiting.append((child, depth + 1))
        return self._pass()

    def consume(self, token: tokens.Token) -> int:
        """Moves past the value that is due, which is being read as this token."""
        return self._pass()

    def _due(self) -> Any:
        item = self.children[self.due] if self.due < len(self.children) else None
        if isinstance(item, Node):
            self.resume_collection()
            self.node = item
            self.move_to(self.node.start)
        elif isinstance(self.owner, Node):
            self.node = self.owner
        return item

    def _is_at_key(self) -> bool:
        return self.state == tokens.Token.START_MAP and self.due % 2 == 0

    def _name(self) -> Any:
        key = self._due()
        return key if type(key) is str else _read_as(key, tokens.Token.PROPERTY_NAME)

    def _reading(self, token: tokens.Token) -> Any:
        """The value that is due as a token, or NotImplemented."""
        if self.due == len(self.children) or self._is_at_key():
            return NotImplemented
        item = self._due()
        value = _read_as(item, token)
        # We never write a number or a boolean as what looks like a string.
        is_lenient = (token == tokens.Token.NUMBER or token == tokens.Token.BOOLEAN) and _token_of(item) != token
        return NotImplemented if value is not NotImplemented and is_lenient and not self.allows_lenient() else value

    def _take_as(self, token: tokens.Token, expected: str) -> Any:
        value = self._reading(token)
        if value is NotImplemented:
            raise self.mismatch(expected)
        self.consume(token)
        return value

    def _number(self, expected: str, kinds: int) -> Any:
        number = self._take_as(tokens.Token.NUMBER, expected)
        if type(number) is Number:
            number = number.digits or number.value
        if type(number) is int:
            return self.integer_as(number, kinds)
        return self.float_as(number, kinds) if type(number) is float else self.convert_number(str(number), kinds)

    def _pass(self) -> int:
        node = self.children[self.due]
        if isinstance(node, Node):
            self.move_to(node.stop)
        self.due += 1
        if self.state == tokens.Token.PROPERTY_NAME:
            self.state = tokens.Token.START_MAP
        return 0

    def _try_open(self, token: tokens.Token) -> bool:
        inner = self._reading(token)
        if inner is NotImplemented:
            return False
        owner = self.children[self.due]
        self.consume(token)
        self.open_frame(0, token)
        self.outer.append((self.owner, self.children))
        self.owner = owner
        self.children = (
            inner if token == tokens.Token.START_VECTOR else [part for pair in inner.items() for part in pair]
        )
        return True

    def _try_close(self, opener: tokens.Token) -> bool:
        if self.state != opener or self.due < len(self.children):
            return False
        if isinstance(self.owner, Node):
            self.node = self.owner
            self.move_to(self.node.stop)
        self.close_frame()
        self.owner, self.children = self.outer.pop()
        return True


def _token_of(item: Any) -> tokens.Token:
    token = _TOKENS.get(type(item))
    return token if token is not None else (item if isinstance(item, Node) else Node(item)).token


def _read_as(item: Any, token: tokens.Token) -> Any:
    own = _TOKENS.get(type(item))
    if own is None:
        return (item if isinstance(item, Node) else Node(item)).read_as(token)
    return item if own == token else NotImplemented


class TreeEncoder(encoder.Encoder):
    """Builds dicts, lists and scalars, and has `render` make their bytes. In text, binary data is base64."""

    def __init__(self, render: Callable[[Any], bytes], is_text: bool = True) -> None:
        super().__init__()
        self.render = render
        self.is_text = is_text
        self._forget()

    def begin(self) -> int:
        self._forget()
        return encoder.Encoder.begin(self)

    def inherit(self, outer: Any) -> None:
        encoder.Encoder.inherit(self, outer)
        self.is_probe = True

    def finish(self) -> Any:
        try:
            return self.render({_PROBED: self.children[0]} if self.is_probe else self.children[0])
        except errors.SerializationError as error:
            if self.is_probe:
                del error.steps_outward[-1:]
            raise

    def end(self) -> int:
        self._forget()
        return encoder.Encoder.end(self)

    def _forget(self) -> int:
        # What the open container holds so far, and the same for each one around it.
        self.children: list[Any] = []
        self.outer: list[list[Any]] = []
        self.is_probe = False
        return 0

    def mark(self) -> Any:
        return (self.children, len(self.children), len(self.outer), self.depth)

    def rewind(self, mark: Any) -> int:
        self.children, count, levels, self.depth = mark
        del self.children[count:], self.outer[levels:]
        return 0

    def add(self, value: Any) -> int:
        """Puts any value into the tree as it is, for a subclass whose `render` takes more than plain data."""
        self.children.append(value)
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
        self.check_binary_length(memoryview(data).nbytes)
        return self.add(text_formats.as_base64(self, data).decode() if self.is_text else bytes(data))

    def write_start_map(self, count: int) -> int:
        return self.write_start_vector(count)

    def write_name(self, name: str) -> int:
        return self.write_string(name)

    def write_end_map(self) -> int:
        return self._close(dict(zip(self.children[::2], self.children[1::2], strict=True)))

    def write_start_vector(self, count: int) -> int:
        self.enter()
        self.outer.append(self.children)
        self.children = []
        return 0

    def write_end_vector(self) -> int:
        return self._close(self.children)

    def _close(self, container: Any) -> int:
        self.leave()
        self.children = self.outer.pop()
        return self.add(container)
