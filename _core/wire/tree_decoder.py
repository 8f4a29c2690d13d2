"""Tokens from plain Python data, for a format that is parsed whole."""

from __future__ import annotations

from shapeshift._core import errors, messages, tokens
from shapeshift._core.primitives import stack
from shapeshift._core.tokens import Token
from shapeshift._core.value import Extension, Number
from shapeshift._core.wire import decoder, nodes, text_formats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shapeshift._core.primitives import members

# Deeper data is read token by token, which checks the stack and looks for a cycle.
_DEEPEST_COPY = 64
_TOKENS: tuple[Token, ...] = tuple(Token)


def copy_plain(coder: Any, item: Any, kinds: int, depth: int) -> Any:
    """A copy of plain data of the `Kind` bits, within the limits. NotImplemented for anything unusual."""
    if coder.is_scalar_of(item, kinds):
        return item
    cls = type(item)
    if cls is int and kinds & tokens.Kind.FLOAT and not coder.writing and item.bit_length() <= 64:
        return float(item)
    if depth >= coder.max_depth or depth >= coder.depth + _DEEPEST_COPY:
        return NotImplemented
    if cls is list and kinds & tokens.Kind.VECTOR and len(item) <= coder.max_collection_length:
        items: list[Any] = list(item)
        for index in range(len(items)):
            if not coder.is_scalar_of(items[index], kinds >> tokens.Kind.LEVEL):
                copy = items[index] = copy_plain(coder, items[index], kinds >> tokens.Kind.LEVEL, depth + 1)
                if copy is NotImplemented:
                    return copy
        return items
    if cls is dict and kinds & tokens.Kind.MAP and len(item) <= coder.max_collection_length:
        entries: dict[Any, Any] = item
        entries = entries.copy()
        for key, value in entries.items():
            copy = copy_plain(coder, value, kinds >> tokens.Kind.LEVEL, depth + 1)
            if copy is NotImplemented or type(key) is not str or len(key) > coder.max_string_length:
                return NotImplemented
            if copy is not value:
                entries[key] = copy
        return entries
    return NotImplemented


class TreeDecoder(decoder.Decoder):
    """Reads what `parse` makes of the bytes: dicts, lists and scalars, any of which may be in a `Node`.

    `due` indexes `children`, which for a map are its keys and values in turn. `state` is the token that opened it.
    """

    def __init__(self, parse: Callable[[bytes], Any], is_text: bool = True) -> None:
        super().__init__()
        self.parse = parse
        self.has_natives = True
        self.is_text = is_text
        # The owner and the children of each container around the open one, in turn.
        self.outer = stack.ValueStack()
        self.copies = True
        # The containers that `skip` has found to be within `max_depth`, each with the depth that it was at.
        self.skipped: dict[int, tuple[Any, int]] = {}
        self.stand_on(())

    def begin(self, source: Any) -> int:
        if self.is_text:
            self.attach(source)
        else:
            decoder.Decoder.begin(self, source)
        self.stand_on(())
        self.stand_on((self.parse(self.slice(0, self.size)),))
        return 0

    def inherit(self, outer: Any) -> None:
        decoder.Decoder.inherit(self, outer)
        # The map around a probe's value is no part of the document.
        limits = self.lift_length_limits()
        self.leave()
        self.try_read_start_map()
        self.read_name()
        self.restore_length_limits(limits)

    def end(self) -> int:
        self.stand_on(())
        return decoder.Decoder.end(self)

    def stand_on(self, documents: tuple[Any, ...]) -> int:
        """Starts on these documents."""
        self.owner: Any = None
        self.children: Any = documents
        # The node that an error would now be about.
        self.node: nodes.Node | None = None
        self.due, self.state = 0, tokens.Token.END_DOCUMENT
        self.outer.drop(0)
        if self.skipped:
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
        self.outer.drop(min(2 * self.frame_count, self.outer.top))
        self.owner, self.children = mark[-2:]
        # An error that follows is about the value that was gone back to.
        self.item_due()
        return 0

    def visit(self, mark: Any) -> int:
        decoder.Decoder.visit(self, mark)
        self.outer.push(self.owner)
        self.outer.push(self.children)
        self.owner, self.children = mark[-2:]
        return 0

    def place(self) -> Any:
        # A map may have been opened with only some of its entries, so `due` alone does not say which is next.
        return (id(self.owner), self.due, self.state, id(self.next_item()))

    # Tokens

    def next_token(self) -> tokens.Token:
        if self.due == len(self.children):
            if self.state == tokens.Token.END_DOCUMENT:
                return tokens.Token.END_DOCUMENT
            return tokens.Token.END_MAP if self.state == tokens.Token.START_MAP else tokens.Token.END_VECTOR
        item = self.item_due()
        return tokens.Token.PROPERTY_NAME if self.is_at_key() else self._token_of(item)

    def may_read_as(self, token: tokens.Token) -> bool:
        return self.next_token() != token and self.reading(token) is not NotImplemented

    def try_read_null(self) -> bool:
        item = self.next_item()
        if item is None:
            return self._step()
        if nodes.plain_token(item) >= 0:
            return False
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
        if self.due == len(self.children) or not self.is_at_key():
            return False
        key = self.children[self.due]
        if not (type(key) is int or nodes.is_native(key) or self._name() is NotImplemented):
            return False
        self.state = tokens.Token.PROPERTY_NAME
        return True

    def read_name(self) -> Any:
        if self.due == len(self.children) or not self.is_at_key():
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
        value = self._bare_value()
        if nodes.native_token(value) == tokens.Token.NUMBER:
            self.consume(tokens.Token.NUMBER)
            return str(value)
        if type(self.reading(tokens.Token.NUMBER)) is str:
            return self._take_as(tokens.Token.NUMBER, "Decimal")
        return decoder.Decoder.read_digits(self)

    def read_string(self) -> Any:
        text = self._take_as(tokens.Token.STRING, "str")
        self.check_string_length(len(text))
        return text

    def read_binary(self) -> Any:
        if type(data := self.next_item()) is bytes:
            self.check_binary_length(len(data))
            self._step()
            return data
        if self.is_text and self.reading(tokens.Token.STRING) is not NotImplemented:
            return text_formats.read_base64(self)
        data = self._take_as(tokens.Token.BINARY, "bytes")
        self.check_binary_length(len(data))
        return data

    def skip(self) -> int:
        if self.due == len(self.children) or self.is_at_key():
            raise self.mismatch("a value")
        if self._token_of(self.item_due()) > tokens.Token.PROPERTY_NAME:
            return self.pass_item()
        waiting = [(self.item_due(), self.depth)]
        while waiting:
            item, depth = waiting.pop()
            token = self._token_of(item)
            is_container = token == tokens.Token.START_MAP or token == tokens.Token.START_VECTOR
            if is_container and self.skipped.get(id(item), (None, -1))[1] < depth:
                if depth >= self.max_depth:
                    raise messages.too_deep(self.max_depth)
                self.skipped[id(item)] = (item, depth)
                inner = self._read_as(item, token)
                for child in inner.values() if isinstance(inner, dict) else inner:
                    waiting.append((child, depth + 1))
        return self.pass_item()

    def consume(self, token: tokens.Token) -> int:
        """Moves past the value that is due, which is being read as this token."""
        return self.pass_item()

    def node_for(self, item: Any) -> nodes.Node:
        """The node for a value that is neither one nor exactly plain data."""
        return nodes.Node(item)

    def try_read_native(self, cls: type) -> Any:
        if type(value := self.next_item()) is cls:
            self._step()
            return value
        value = self._bare_value()
        if type(value) is not cls:
            if nodes.native_token(value) == tokens.Token.STRING:
                raise self.mismatch(cls.__name__)
            return None
        self.consume(tokens.Token.STRING)
        return value

    def try_read_extension(self) -> Extension | None:
        value = self._bare_value()
        if nodes.native_token(value) != tokens.Token.STRING:
            return None
        self.consume(tokens.Token.STRING)
        return Extension("tree", repr(value).encode(), value, True)

    def read_end_document(self) -> int:
        if self.next_token() != tokens.Token.END_DOCUMENT:
            raise self.error("unexpected data after the value", self.position)
        return 0

    # The short ways, for data that is exactly what was declared.

    def read_plain(self, kinds: int) -> Any:
        item = self.next_item()
        if self.is_scalar_of(item, kinds):
            self._step()
            return item
        if nodes.plain_token(item) < 0:
            if kinds & tokens.Kind.NATIVE and nodes.is_native(item := self._bare_value()):
                self.consume(tokens.Token.STRING)
                return item
            return decoder.Decoder.read_plain(self, kinds)
        if self.copies:
            copy = copy_plain(self, item, kinds, self.depth)
            if copy is not NotImplemented:
                self._step()
                return copy
        # Each level would otherwise copy the same part again before it met what is unusual.
        copies, self.copies = self.copies, False
        try:
            return decoder.Decoder.read_plain(self, kinds)
        finally:
            self.copies = copies

    def next_member(self, table: members.NameTable, expected: int) -> int:
        return self._next_member(table, expected)

    def _next_member(self, table: members.NameTable, expected: int) -> int:
        if self.due == len(self.children):
            self._try_close(tokens.Token.START_MAP)
            return tokens.Found.END
        key = self.children[self.due]
        if expected < table.count and key is table.names[expected]:
            index: int = expected
        else:
            name = key if type(key) is str else self._name()
            found = table.indexes.get(name) if type(name) is str else None
            if found is None:
                return tokens.Found.OTHER
            index = found
        self.due += 1
        return index

    def fill_scalars(self, table: members.MemberTable, base: int, expected: int) -> int:
        while True:
            index = self._next_member(table, expected)
            self.expected = expected
            if index < 0 or not table.sole_kinds_at(index) or self.is_filled(base + index):
                return index
            value = self.children[self.due]
            if not self.is_scalar_of(value, table.sole_kinds_at(index)):
                return index
            self.fill(base + index, value)
            self.due, expected = self.due + 1, index + 1

    def push_scalars(self, table: members.MemberTable, index: int, stop: int) -> int:
        while index < stop and self.due < len(self.children):
            value = self.children[self.due]
            if not self.is_scalar_of(value, table.sole_kinds_at(min(index, table.count - 1))):
                break
            self.push(value)
            self.due, index = self.due + 1, index + 1
        return index

    def try_open_at_tag(self, name: members.NameTable, tags: members.NameTable) -> int:
        index = self._find_tag(name, tags, False)
        if index >= 0:
            self._try_open(tokens.Token.START_MAP)
            self.due = 2
        return index

    def look_for_tag(self, name: members.NameTable, tags: members.NameTable) -> int:
        return self._find_tag(name, tags, True)

    def _find_tag(self, name: members.NameTable, tags: members.NameTable, anywhere: bool) -> int:
        if type(item := self.next_item()) is not dict:
            return tokens.Found.OTHER
        entries: dict[Any, Any] = item
        for key, tag in entries.items():
            if type(key) is not str:
                return tokens.Found.OTHER
            if key == name.names[0]:
                return tags.indexes.get(tag, tokens.Found.OTHER) if type(tag) is str else tokens.Found.OTHER
            if not anywhere or key.startswith("$"):
                return tokens.Found.OTHER
        return tokens.Found.END

    def next_item(self) -> Any:
        """The value that is due, as it is in the tree. NotImplemented if none is."""
        return self.children[self.due] if self.due < len(self.children) and not self.is_at_key() else NotImplemented

    def _step(self) -> bool:
        self.due += 1
        if self.state == tokens.Token.PROPERTY_NAME:
            self.state = tokens.Token.START_MAP
        return True

    def _bare_value(self) -> Any:
        item = None if self.is_at_key() else self.item_due()
        if not isinstance(item, nodes.Node):
            return item
        node: nodes.Node = item
        return node.value if type(node) is nodes.Node else None

    def _token_of(self, item: Any) -> tokens.Token:
        if nodes.plain_token(item) >= 0:
            return _TOKENS[nodes.plain_token(item)]
        node: nodes.Node = item if isinstance(item, nodes.Node) else self.node_for(item)
        return node.token

    def _read_as(self, item: Any, token: tokens.Token) -> Any:
        own, wanted = nodes.plain_token(item), token
        if own >= 0:
            return item if own == wanted else NotImplemented
        node = item if isinstance(item, nodes.Node) else self.node_for(item)
        return node.read_as(token)

    def item_due(self) -> Any:
        """The key or the value that is next, or None."""
        item = self.children[self.due] if self.due < len(self.children) else None
        if nodes.plain_token(item) < 0 and isinstance(item, nodes.Node):
            self.node = item
            self.move_to(self.node.start)
            return item
        if nodes.plain_token(self.owner) < 0 and isinstance(self.owner, nodes.Node):
            self.node = self.owner
        return item

    def is_at_key(self) -> bool:
        """Whether a key is next, and has not been begun as a value."""
        return self.state == tokens.Token.START_MAP and self.due & 1 == 0

    def _name(self) -> Any:
        key = self.item_due()
        return key if type(key) is str else self._read_as(key, tokens.Token.PROPERTY_NAME)

    def reading(self, token: tokens.Token) -> Any:
        """The value that is due as a token, or NotImplemented."""
        if self.due == len(self.children) or self.is_at_key():
            return NotImplemented
        item = self.item_due()
        value = self._read_as(item, token)
        if value is NotImplemented or nodes.plain_token(item) >= 0 or not isinstance(item, nodes.Node):
            return value
        node: nodes.Node = item
        return NotImplemented if node.is_lenient_as(token) and not self.allows_lenient() else value

    def _take_as(self, token: tokens.Token, expected: str) -> Any:
        value = self.reading(token)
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

    def pass_item(self) -> int:
        """Moves past what is next."""
        item = self.children[self.due]
        if nodes.plain_token(item) < 0 and isinstance(item, nodes.Node):
            node: nodes.Node = item
            self.move_to(node.stop)
        return self._step()

    def _try_open(self, token: tokens.Token) -> bool:
        inner = owner = self.next_item()
        if type(owner) is dict if token == tokens.Token.START_MAP else type(owner) is list or type(owner) is tuple:
            self._step()
        elif (inner := self.reading(token)) is not NotImplemented:
            self.consume(token)
        else:
            return False
        if self.depth & 31 == 31:
            self.refuse_cycle(owner)
        return self.descend(owner, self._flattened(inner) if isinstance(inner, dict) else tuple(inner), token)

    def refuse_cycle(self, owner: Any) -> int:
        """Raises if a container is open already."""
        for at in range(0, self.outer.top, 2):
            if self.outer.held(at) is owner:
                raise errors.LimitError("the data contains a cycle; pass references=References.ALLOW_CYCLES to keep it")
        return 0

    def _flattened(self, entries: Any) -> tuple[Any, ...]:
        base = self.top
        exact: dict[Any, Any] = entries if type(entries) is dict else dict(entries.items())
        for key, item in exact.items():
            self.push(key)
            self.push(item)
        return self.gather_tuple(base, tuple)  # type: ignore[no-any-return]

    def descend(self, owner: Any, children: tuple[Any, ...], state: int) -> bool:
        """Opens a container."""
        self.open_frame(0, state)
        self.outer.push(self.owner)
        self.outer.push(self.children)
        self.owner, self.children = owner, children
        return True

    def ascend(self) -> bool:
        """Closes it."""
        self.close_frame()
        top = self.outer.top - 2
        if top < 0:
            raise ValueError(messages.STALE_MARK)
        self.owner, self.children = self.outer.held(top), self.outer.held(top + 1)
        self.outer.drop(top)
        return True

    def _try_close(self, opener: tokens.Token) -> bool:
        if self.state != opener or self.due < len(self.children):
            return False
        if type(self.owner) is not dict and type(self.owner) is not list and isinstance(self.owner, nodes.Node):
            self.node = self.owner
            self.move_to(self.node.stop)
        return self.ascend()
