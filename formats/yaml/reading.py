"""A tree of YAML nodes, as tokens."""

from __future__ import annotations

import datetime as dt
from typing import Any

import yaml
from shapeshift import authoring
from shapeshift.yaml import composing, scalars
from yaml._yaml import CParser


class YamlDecoder(authoring.TreeDecoder):
    """Reads YAML. The declared type decides what a plain scalar is."""

    def __init__(self) -> None:
        super().__init__(bytes)
        self.takes_any_keys = True

    def begin(self, source: Any) -> int:
        self.attach(source)
        self.stand_on(())
        data = self.slice(0, self.size)
        try:
            documents = composing.Composer(self, data).compose(CParser(data))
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
        if type(self.item_due().value) is str:
            return self.read_name()
        return authoring.TreeDecoder.pass_key(self)

    def may_pass_unknown(self) -> bool:
        return bool(self.children[self.due].only_holds_anchors())

    def try_read_native(self, cls: type) -> Any:
        node = self._value_due()
        is_timestamp = cls is dt.datetime and node is not None and node.token == authoring.Token.STRING
        moment = scalars.timestamp_of(node.value) if is_timestamp and " " in node.value else None  # type: ignore[union-attr]
        if moment is not None:
            self.pass_item()
        return moment

    def read_plain(self, kinds: int) -> Any:
        node = self._value_due()
        if node is None:
            return authoring.Decoder.read_plain(self, kinds)
        if node.token == authoring.Token.STRING and kinds & authoring.Kind.STR:
            self.check_string_length(len(node.value))
            self.pass_item()
            return node.value
        if node.token == authoring.Token.NUMBER and kinds & authoring.Kind.NUMERIC:
            number = scalars.number_of(node.value)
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

    def _value_due(self) -> composing.YamlNode | None:
        return None if self.is_at_key() else self.item_due()
