"""Makes sure that a document reads back as it was written, where its text alone does not show what a value is."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from shapeshift import authoring
from shapeshift.taml import outline
from shapeshift.taml.reading import TamlDecoder
from shapeshift.taml.writing import Entry, TamlEncoder, entries

Token = authoring.Token
_KINDS = {
    Token.START_MAP: "a map",
    Token.START_VECTOR: "a list",
    Token.BOOLEAN: "a boolean",
    Token.NUMBER: "a number",
    Token.STRING: "a string",
}


class _Witness(TamlDecoder):
    """Notes what each line was last read as, by its number. The root has none."""

    def __init__(self, root: outline.Line) -> None:
        super().__init__(lambda _: root)
        self.read_as: dict[int, authoring.Token] = {}

    def consume(self, token: authoring.Token) -> int:
        self.read_as[self.node.line if self.node.key else 0] = token
        return super().consume(token)


class CheckedRoot(authoring.InterpretedCodec):
    """The codec of a document. It has the encoder check the finished text against the declared type."""

    def __init__(self, inner: authoring.Codec, codec_for: Callable[[Any], authoring.Codec]) -> None:
        super().__init__(inner.label, inner.kinds, inner.scalars)
        self.contract = inner.contract
        self.inner = inner
        self.codec_for = codec_for

    def read_value(self, decoder: Any) -> Any:
        return self.inner.read_from(decoder)

    def write_value(self, encoder: Any, value: Any) -> None:
        # A converter comes here too, for the values within its own.
        if isinstance(encoder, TamlEncoder) and encoder.check is None and not encoder.is_probe:
            encoder.check = partial(self._check, value)
        self.inner.write_to(encoder, value)

    def _check(self, written: Any, encoder: TamlEncoder, data: bytes) -> None:
        root = outline.parse(data)
        pairs = list(zip(entries(encoder.root()), _lines(root), strict=True))
        doubtful = [entry for entry, line in pairs if entry.token != line.token]
        if not doubtful:
            return
        witness = _begin(_Witness(root), encoder, data)
        reader = self._reader(type(written))
        failure = value = None
        try:
            value = reader.read_from(witness)
        except (authoring.SerializationError, TypeError) as error:
            failure = error
        for entry, line in pairs:
            found = witness.read_as.get(line.line if line.key else 0, entry.token)
            if found != entry.token:
                reason = f"{_describe(entry, line)} would read back as {_KINDS[found]}"
                advice = "TAML needs a declared type that allows only one of the two"
                raise authoring.SerializationError(f"{reason}; {advice}", entry.path())
        if isinstance(failure, authoring.SerializationError):
            raise authoring.SerializationError(f"this would not read back: {failure.reason}", failure.path) from failure
        if failure is not None:
            raise authoring.SerializationError(f"this would not read back: {failure}") from failure
        # Every token was read as it was written, but a doubt may have led a union to another case on the way.
        if not _has_union(reader.contract) or _have_same_classes(value, written):
            return
        # Classes may also differ because the declaration says so, as for a subclass of dict. That needs no doubt.
        informed = _begin(authoring.TreeDecoder(lambda _: encoder.root()), encoder, data)
        if not _have_same_classes(value, reader.read_from(informed)):
            reason = "this, or a later value that TAML cannot show the kind of, would read back as another case"
            advice = "mark the union as Tagged, or give its converter a contract"
            raise authoring.SerializationError(f"{reason} of a union; {advice}", doubtful[0].path())

    def _reader(self, cls: type) -> authoring.Codec:
        """With no declared type, an instance is held to its own class, since that is what it will be read as."""
        if self.contract.kind != "dynamic" or cls.__module__ in ("builtins", "collections", "shapeshift"):
            return self.inner
        try:
            return self.codec_for(cls)
        except TypeError:
            return self.inner


def _begin(decoder: Any, encoder: TamlEncoder, data: bytes) -> Any:
    decoder.apply_limits(encoder)
    decoder.join_call(encoder)
    decoder.begin(data)
    return decoder


def _lines(root: outline.Line) -> Iterator[outline.Line]:
    waiting = [root]
    while waiting:
        yield (line := waiting.pop())
        waiting += reversed(line.children)


def _has_union(contract: Any) -> bool:
    """Whether a type may have a union within it. A converter that does not say what it writes may."""
    waiting, seen = [contract], set()
    while waiting:
        part = waiting.pop()
        if isinstance(part, (list, tuple)):
            waiting += part
        elif type(part).__module__ == type(contract).__module__ and id(part) not in seen:
            seen.add(id(part))
            if getattr(part, "kind", None) in ("union", "undocumented"):
                return True
            waiting += vars(part).values()
    return False


def _have_same_classes(first: Any, second: Any) -> bool:
    """Whether two values have the same class in every place. Equality would not do: a class need not define it."""
    waiting, seen = [(first, second)], set()
    while waiting:
        one, other = waiting.pop()
        if type(one) is not type(other):
            return False
        if one is not other and id(one) not in seen:
            seen.add(id(one))
            parts = _parts(one), _parts(other)
            if len(parts[0]) != len(parts[1]):
                return False
            waiting += zip(*parts, strict=True)
    return True


def _parts(value: Any) -> list[Any]:
    """What an object holds, however it stores that. This runs none of its code."""
    parts = gc.get_referents(value)
    # Two equal sets may have different orders.
    return sorted(parts, key=lambda part: id(type(part))) if isinstance(value, (set, frozenset)) else parts


def _describe(entry: Entry, line: outline.Line) -> str:
    if entry.token == Token.STRING:
        return "this string"
    kind = _KINDS[entry.token].removeprefix("a ")
    if line.is_lone():
        return f"an empty {kind}"
    if line.token == Token.START_MAP:
        return "a list of one map or list"
    return f"a {kind} that holds only empty maps or lists"
