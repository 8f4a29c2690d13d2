"""A value with a tag that YAML does not define."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapeshift import authoring

PREFIX = "tag:yaml.org,2002:"
STANDARD = ("str", "timestamp", "int", "float", "bool", "null", "binary", "merge", "map", "set", "seq", "omap", "pairs")


class TaggedValue:
    """A tag such as `!Ref`, and its value: a scalar's text, or a list or a dict of plain data. It does nothing."""

    __module__ = "shapeshift.yaml"
    __shapeshift_format__ = "yaml"
    __slots__ = ("tag", "value")
    __match_args__ = ("tag", "value")

    def __init__(self, tag: str, value: Any) -> None:
        self.tag = tag
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TaggedValue) and (self.tag, self.value) == (other.tag, other.value)

    def __hash__(self) -> int:
        return hash((self.tag, self.value if isinstance(self.value, str) else len(self.value)))

    def __repr__(self) -> str:
        return f"TaggedValue({self.tag!r}, {self.value!r})"


class TaggedValueCodec(authoring.InterpretedCodec):
    """`plain` gives the codec for its value."""

    def __init__(self, plain: Callable[[], authoring.Codec]) -> None:
        super().__init__("TaggedValue")
        self.plain = plain
        self.contract = authoring.UndocumentedContract(TaggedValue)

    def read_value(self, decoder: Any) -> Any:
        if not (hasattr(decoder, "is_tag_next") and decoder.is_tag_next()):
            raise decoder.mismatch("a value with a tag")
        return decoder.read_any()

    def write_value(self, encoder: Any, value: Any) -> None:
        if type(value) is not TaggedValue:
            raise authoring.wrong_type(self.label, value)
        tag = value.tag
        is_standard = isinstance(tag, str) and tag.startswith(PREFIX) and tag.removeprefix(PREFIX) in STANDARD
        if type(tag) is not str or tag in ("", "!") or not tag.isprintable() or is_standard:
            raise authoring.SerializationError(
                'the tag of a TaggedValue is text such as "!Ref", and none of YAML\'s own'
            )
        if not isinstance(value.value, (str, list, dict)):
            found = type(value.value).__name__
            raise authoring.SerializationError(f"a TaggedValue holds a str, a list or a dict, and not {found}")
        if not hasattr(encoder, "tag_last"):
            raise authoring.SerializationError("a TaggedValue cannot be written here")
        self.plain().write_to(encoder, value.value)
        encoder.tag_last(tag)
