"""A tree of YAML nodes, as tokens."""

from __future__ import annotations

import datetime as dt
import re
from typing import Any

import yaml
from shapeshift import authoring
from shapeshift.yaml import composing, scalars, tagged
from yaml._yaml import CParser

_HALF_OF_A_PAIR = re.compile(r"(?<=\\u)[dD][89a-fA-F]").match
_USUAL_TIME = re.compile(r"....-..-..T..:..:..(?:\.[0-9]+)?(?:Z|[-+]..:..)?").fullmatch


class YamlDecoder(authoring.TreeDecoder):
    """Reads YAML. The declared type decides what a plain scalar is."""

    def __init__(self, version: int) -> None:
        super().__init__(bytes)
        self.version = version
        self.takes_any_keys = True

    def begin(self, source: Any) -> int:
        self.attach(source)
        self.stand_on(())
        data = self.slice(0, self.size)
        try:
            documents = composing.Composer(self, data, self.version).compose(CParser(data))
        except yaml.YAMLError as error:
            raise self._invalid(error, data) from None
        except UnicodeDecodeError as error:
            raise self.error(f"invalid YAML: a tag is not UTF-8: {error.reason}", 0) from None
        for document in documents:
            document.stop = self.size
        return self.stand_on(tuple(documents) if documents or self.reads_several else (composing.empty_document(),))

    def _invalid(self, error: Any, data: bytes) -> Exception:
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            return self.error(f"invalid YAML: {error.reason}", min(error.position, self.size))
        mark, started = error.problem_mark, error.context_mark
        reason = f"invalid YAML: {error.problem}"
        if started is not None and started.line != mark.line:
            reason += f", {error.context} that starts on line {started.line + 1}"
        # libyaml counts characters, and not the byte-order mark.
        text = data.decode("utf-8-sig", "replace")
        reason += "; YAML is indented with spaces, not tabs" * (text[mark.index : mark.index + 1] == "\t")
        if "\xa0" in "".join(text[: mark.index + 1].splitlines()[-2:]):
            reason += "; a no-break space here or on the line above is not a space to YAML"
        if _HALF_OF_A_PAIR(text, mark.index):
            reason = "YAML has no escaped surrogate pairs, as JSON has; write the character, or \\U and its 8 digits"
        offset = max(len(data) - len(text[mark.index :].encode()), 0)
        return authoring.DecoderError(reason, offset, mark.line + 1, mark.column + 1)

    def error(self, reason: str, offset: int) -> authoring.DecoderError:
        return authoring.text_error(self, reason, offset)

    def read_end_document(self) -> int:
        if self.frame_count == 0 and self.next_token() != authoring.Token.END_DOCUMENT:
            reason = "the input has several documents; read them with iter_documents"
            raise authoring.DecoderError(reason, 0, self.node.line, self.node.column)  # type: ignore[union-attr]
        return authoring.TreeDecoder.read_end_document(self)

    def try_begin_native_key(self) -> bool:
        if self.next_token() != authoring.Token.PROPERTY_NAME or self.item_due().token == authoring.Token.STRING:
            return False
        self.state = authoring.Token.PROPERTY_NAME
        return True

    def pass_key(self) -> Any:
        if type(self.item_due().value) is str and self.item_due().tag is None:
            return self.read_name()
        return authoring.TreeDecoder.pass_key(self)

    def may_pass_unknown(self) -> bool:
        return bool(self.children[self.due].only_holds_anchors())

    def try_read_native(self, cls: type) -> Any:
        node = self._value_due()
        if cls is not dt.datetime or node is None or node.token != authoring.Token.STRING:
            return None
        is_old = " " in node.value or (node.is_plain and not _USUAL_TIME(node.value))
        moment = scalars.timestamp_of(node.value) if is_old else None
        if moment is not None:
            self.pass_item()
        return moment

    def read_plain(self, kinds: int) -> Any:
        node = self._value_due()
        if node is None:
            return authoring.Decoder.read_plain(self, kinds)
        if node.tag is not None and kinds & authoring.Kind.NATIVE:
            return self._read_tagged(node)
        if node.token == authoring.Token.STRING and kinds & authoring.Kind.STR:
            self.check_string_length(len(node.value))
            self.pass_item()
            return node.value
        if node.token == authoring.Token.NUMBER and kinds & authoring.Kind.NUMERIC:
            number = scalars.number_of(node.value, node.version)
            if kinds & authoring.Kind.STR and node.is_plain and not node.version:
                scalars.check_untyped(node.value)
            is_whole = type(number) is int or (type(number) is str and number.lstrip("-").isdigit())
            if not is_whole and node.is_plain and kinds & authoring.Kind.STR and not kinds & authoring.Kind.FLOAT:
                return self.read_string()
            if type(number) is str:
                value = self.convert_number(number, kinds)
            else:
                value = self.integer_as(number, kinds) if is_whole else self.float_as(number, kinds)
            self.pass_item()
            return value
        return authoring.Decoder.read_plain(self, kinds)

    def is_tag_next(self) -> bool:
        """Whether the next value has a tag that is not standard."""
        node = self._value_due()
        return node is not None and node.tag is not None

    def _read_tagged(self, node: Any) -> Any:
        if node.inner == authoring.Token.STRING:
            self.check_string_length(len(node.value))
            self.pass_item()
            return tagged.TaggedValue(node.tag, node.value)
        self.pass_item()
        # The frame is no level of the document.
        self.leave()
        self.descend(
            node, (composing.new_node(node.inner, node.value, node.line, node.column),), authoring.Token.START_VECTOR
        )
        value = self.read_plain(authoring.Kind.ANY)
        self.ascend()
        self.depth += 1
        return tagged.TaggedValue(node.tag, value)

    def try_read_extension(self) -> Any:
        node = self._value_due()
        if node is not None and node.token == authoring.Token.NUMBER and node.is_plain and not node.version:
            scalars.check_untyped(node.value)
        if node is None or node.tag is None:
            return None
        value = self._read_tagged(node)
        return authoring.Extension("yaml", repr(value).encode(), value, True)

    def mismatch(self, expected: str) -> Exception:
        if not self.is_tag_next():
            return authoring.TreeDecoder.mismatch(self, expected)
        # The tag is not repeated, since it may be a password that lacks its quotes.
        remedy = "declare Any or TaggedValue, or quote text that starts with !"
        return authoring.SerializationError(f"expected {expected}, found a value with a tag; {remedy}", code="type")

    def _value_due(self) -> composing.YamlNode | None:
        return None if self.is_at_key() else self.item_due()
