"""libyaml's events as a tree of nodes, with aliases and merges resolved."""

from __future__ import annotations

import base64
from typing import Any

from shapeshift import authoring
from shapeshift.yaml import scalars, tagged
from yaml import events

_PREFIX = tagged.PREFIX
_TOKENS: dict[str, Any] = {"str": authoring.Token.STRING, "timestamp": authoring.Token.STRING}
_TOKENS |= {"int": authoring.Token.NUMBER, "float": authoring.Token.NUMBER, "bool": authoring.Token.BOOLEAN}
_TOKENS |= {"null": authoring.Token.NULL, "binary": authoring.Token.BINARY, "merge": authoring.Token.STRING}
_TOKENS |= dict.fromkeys(("map", "set"), authoring.Token.START_MAP)
_TOKENS |= dict.fromkeys(("seq", "omap", "pairs"), authoring.Token.START_VECTOR)
_SCALAR, _ALIAS = events.ScalarEvent, events.AliasEvent
_START_MAP, _START_VECTOR = events.MappingStartEvent, events.SequenceStartEvent
_END_MAP, _END_VECTOR = events.MappingEndEvent, events.SequenceEndEvent


class YamlNode(authoring.Node):
    """Its value is a scalar's text, or a container's children. `values` and `characters` are its size in full.

    With a `tag` that is not standard it passes for binary data, reads as nothing, and its `inner` token is set aside.
    `version` is the minor one, or 0.
    """

    tag: Any
    inner: authoring.Token
    version: int
    is_plain: bool
    is_anchor: bool
    is_set: bool
    is_merge: bool
    values: int
    characters: int

    def read_as(self, token: authoring.Token) -> Any:
        if self.tag is not None:
            return NotImplemented
        if self.token == authoring.Token.START_MAP or self.token == authoring.Token.START_VECTOR:
            if token == self.token:
                return self.value
            return self.value[::2] if self.is_set and token == authoring.Token.START_VECTOR else NotImplemented
        if token != self.token and not self.is_plain:
            is_name = token == authoring.Token.PROPERTY_NAME and self.token != authoring.Token.BINARY
            return self.value if is_name else NotImplemented
        if token == authoring.Token.PROPERTY_NAME:
            return self.value
        if token == authoring.Token.STRING:
            return NotImplemented if self.token == authoring.Token.NULL else self.value
        if token == authoring.Token.NUMBER:
            return scalars.number_of(self.value, self.version)
        if token == authoring.Token.BOOLEAN:
            return scalars.boolean_of(self.value)
        if token == self.token:
            return None if token == authoring.Token.NULL else self.value
        # Nothing at all, as when every line under a key is commented out, is also an empty container.
        is_container = token == authoring.Token.START_MAP or token == authoring.Token.START_VECTOR
        return () if is_container and not self.value else NotImplemented

    def is_lenient_as(self, token: authoring.Token) -> bool:
        return token != self.token

    def only_holds_anchors(self) -> bool:
        """Whether it is there to be referred to."""
        is_map = self.token == authoring.Token.START_MAP
        children = self.value[is_map :: 1 + is_map] if type(self.value) is tuple else ()
        return self.is_anchor or (bool(children) and all(child.is_anchor for child in children))


def new_node(token: Any, value: Any, line: int, column: int) -> YamlNode:
    """A node of one value that is not plain."""
    node = YamlNode.__new__(YamlNode)
    node.token, node.value, node.line, node.column = token, value, line, column
    node.start = node.stop = node.characters = 0
    node.tag, node.inner, node.version = None, token, 0
    node.is_plain = node.is_anchor = node.is_set = node.is_merge = False
    node.values = 1
    return node


def empty_document() -> YamlNode:
    """What a file with no document reads as."""
    node = new_node(authoring.Token.NULL, "", 1, 1)
    node.is_plain = True
    return node


def _identity(key: YamlNode) -> Any:
    """What two keys have in common if they are the same. Others that turn out equal are found when they are read."""
    if key.token == authoring.Token.STRING and not key.is_merge:
        return key.value
    return id(key) if key.is_merge else id(key.value) if type(key.value) is tuple else (key.tag, key.value)


class Composer:
    """For one input, within a decoder's limits."""

    def __init__(self, limits: authoring.Decoder, data: bytes, version: int) -> None:
        self.asked = self.version = version
        self.text = data.decode("utf-8-sig", "replace") if b"?" in data else ""
        self.max_depth = limits.max_depth
        self.most_values, self.limit_name = min(
            (limits.max_aliased_values, "max_aliased_values"), (limits.max_collection_length, "max_collection_length")
        )
        self.most_characters = limits.max_string_length
        # What the aliases of the document stand for so far.
        self.values = self.characters = 0
        self.anchors: dict[str, YamlNode] = {}
        self.open: list[YamlNode] = []

    def compose(self, parser: Any) -> list[YamlNode]:
        """Each document."""
        documents: list[YamlNode] = []
        get_event = parser.get_event
        while (event := get_event()) is not None:
            cls = type(event)
            if cls is _SCALAR:
                node = self._scalar(event)
            elif cls is _START_MAP or cls is _START_VECTOR:
                node = self._start(
                    event, authoring.Token.START_MAP if cls is _START_MAP else authoring.Token.START_VECTOR, []
                )
                # A union's trial of a value has one more level around it. Reading holds it to the exact limit.
                if len(self.open) > self.max_depth:
                    raise self._fault(node, f"nesting is deeper than max_depth={self.max_depth}", authoring.LimitError)
                self.open.append(node)
                continue
            elif cls is _END_MAP or cls is _END_VECTOR:
                node = self.open.pop()
                if cls is _END_MAP:
                    self._finish_map(node)
                node.value = tuple(node.value)
                if node.tag is not None:
                    node.token = authoring.Token.BINARY
            elif cls is _ALIAS:
                node = self._alias(event)
            else:
                stated = getattr(event, "version", None)
                self.version = self.asked if stated is None else min(max(stated[1], 1), 2)
                self.anchors.clear()
                self.values = self.characters = 0
                continue
            if self.open:
                parent = self.open[-1]
                children = parent.value
                children.append(node)
                parent.values += node.values
                parent.characters += node.characters
            else:
                documents.append(node)
        return documents

    def _fault(self, node: YamlNode, reason: str, kind: Any = authoring.SerializationError, last: Any = ()) -> Any:
        """An error at a node that is about to join the open container."""
        steps: list[Any] = []
        for outer in self.open:
            if outer.token == authoring.Token.START_VECTOR:
                steps.append(len(outer.value))
            elif len(outer.value) % 2 and type(outer.value[-1].value) is str:
                steps.append(outer.value[-1].value)
        error = kind(reason, [*steps, *last])
        error.line, error.column = node.line, node.column
        return error

    def _start(self, event: Any, token: authoring.Token, value: Any) -> YamlNode:
        mark = event.start_mark
        node = new_node(token, value, mark.line + 1, mark.column + 1)
        node.version = self.version
        if event.anchor is not None:
            node.is_anchor = True
            self.anchors[event.anchor] = node
        if event.tag is not None and event.tag != "!":
            self._apply_tag(node, event.tag)
        return node

    def _scalar(self, event: Any) -> YamlNode:
        text = event.value
        node = self._start(event, authoring.Token.STRING, text)
        node.characters = len(text)
        if not event.style and event.tag is None:
            if self.text and text and self.text[event.start_mark.index - 1 : event.start_mark.index] == "?":
                text = node.value = self._with_question_mark(node)
            if (
                node.is_anchor
                and text
                and event.end_mark.index - event.start_mark.index == len(event.anchor + text) + 1
            ):
                # libyaml ends the name there, and would take the rest of it for the start of the value.
                raise self._fault(node, "the name of an anchor can have only letters, digits, - and _")
            node.is_plain, node.is_merge = True, text == "<<"
            node.token = scalars.old_token(text, self.asked == 1) if self.version == 1 else scalars.core_token(text)
        return node

    def _with_question_mark(self, node: YamlNode) -> str:
        """Within braces or brackets, libyaml takes a scalar's leading ? for the mark of a key."""
        parent = self.open[-1] if self.open else node
        if parent.line == node.line and parent.column == node.column - 1:
            raise self._fault(node, "quote a string that starts with ? within brackets")
        return f"?{node.value}"

    def _apply_tag(self, node: YamlNode, tag: str) -> None:
        name = tag.removeprefix(_PREFIX) if tag.startswith(_PREFIX) else ""
        if name not in _TOKENS:
            # A container needs its token until it ends.
            node.tag, node.token = tag, authoring.Token.BINARY if type(node.value) is str else node.token
            return
        token, is_scalar = _TOKENS[name], type(node.value) is str
        fits = token > authoring.Token.PROPERTY_NAME if is_scalar else token == node.token
        node.token, node.is_set, node.is_merge = token if fits else node.token, name == "set", name == "merge"
        try:
            if fits and name == "binary":
                node.value = base64.b64decode("".join(node.value.split()), validate=True)
            elif fits and name == "null":
                fits = scalars.core_token(node.value) == authoring.Token.NULL
            elif fits and name in ("int", "float", "bool"):
                value = node.read_as(token)
                is_whole = type(value) is int or (type(value) is str and value.lstrip("-").isdigit())
                fits = value is not NotImplemented and (is_whole or name != "int")
                node.value = f"{value}.0" if is_whole and name == "float" else node.value
        except authoring.SerializationError as error:
            raise self._fault(node, error.reason) from None
        except ValueError:
            fits = False
        if not fits:
            raise self._fault(node, f"the value does not fit its tag !!{name}")

    def _alias(self, event: Any) -> YamlNode:
        mark = event.start_mark
        node = new_node(authoring.Token.NULL, "", mark.line + 1, mark.column + 1)
        target = self.anchors.get(event.anchor)
        if target is None:
            raise self._fault(node, "this alias has no anchor before it; quote text that starts with *")
        if type(target.value) is list:
            raise self._fault(node, f"the alias {authoring.quote(event.anchor)} is within its own anchor")
        node.token, node.value, node.values, node.characters = (
            target.token,
            target.value,
            target.values,
            target.characters,
        )
        node.is_plain, node.is_set = target.is_plain, target.is_set
        node.tag, node.inner, node.version = target.tag, target.inner, target.version
        self.values += node.values
        self.characters += node.characters
        if self.values > self.most_values:
            reason = f"the aliases stand for more values than {self.limit_name}={self.most_values}"
            raise self._fault(node, reason, authoring.LimitError)
        if self.characters > self.most_characters:
            reason = f"the aliases stand for more characters than max_string_length={self.most_characters}"
            raise self._fault(node, reason, authoring.LimitError)
        return node

    def _finish_map(self, node: YamlNode) -> int:
        children = node.value
        seen = set()
        merges = False
        for index in range(0, len(children), 2):
            key = children[index]
            seen.add(_identity(key))
            if 2 * len(seen) <= index:
                error = self._fault(key, "duplicate key", last=[key.value] * (type(key.value) is str))
                error.code = "duplicate"
                raise error
            merges |= key.is_merge
        if merges:
            node.value = self._merged(children)
        return 0

    def _merged(self, children: list[YamlNode]) -> list[YamlNode]:
        """A map's own entries override those that it merges, and in one list the first map overrides the next.

        Of two `<<` keys the later overrides.
        """
        own = list(zip(children[::2], children[1::2], strict=True))
        entries: dict[Any, tuple[YamlNode, YamlNode]] = {}
        for merged in [value for key, value in own[::-1] if key.is_merge]:
            for source in merged.value if merged.token == authoring.Token.START_VECTOR else [merged]:
                if source.token != authoring.Token.START_MAP:
                    raise self._fault(source, "<< takes a map, or a sequence of maps", last=["<<"])
                for key, value in zip(source.value[::2], source.value[1::2], strict=True):
                    entries.setdefault(_identity(key), (key, value))
        entries |= {_identity(key): (key, value) for key, value in own if not key.is_merge}
        return [part for entry in entries.values() for part in entry]
