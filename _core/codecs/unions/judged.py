"""Unions whose case another library chooses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapeshift._core import errors, tokens
from shapeshift._core.codecs.unions import unions
from shapeshift._core.codecs.unions.cases import Case
from shapeshift._core.wire import codec, decoder as decoding, navigation, reserved


class JudgedUnionCodec(unions.UnionCodec):
    """A value goes straight to its case if its tag or its token leaves no doubt, and otherwise to `arbiter`.

    Writing tries a value that is in doubt: `chooser` is given what `source` reads, and gives the index of a case with
    the value. If it refuses, `are_sure` says for each case whether it needs no tag even so. Where the cases are
    spelled in ways of their own, `source` must also read what the case's entry in `own_sources` does.
    """

    arbiter: codec.Codec
    # What is done to a value that had a tag.
    after_tag: Callable[[Any], Any] | None
    source: codec.Codec
    chooser: Callable[[Any], tuple[int, Any]]
    are_sure: tuple[bool, ...]
    own_sources: tuple[codec.Codec, ...]

    def children(self) -> tuple[codec.Codec, ...] | None:
        return None

    def keep_shortcuts(self, certain: Sequence[int]) -> None:
        """After `complete`: only for these tokens is a sole case sure to be the one."""
        self.sole_by_token = tuple([sole if at in certain else None for at, sole in enumerate(self.sole_by_token)])

    def read_in_doubt(self, decoder: decoding.Decoder, token: Any) -> Any:
        if token == tokens.Token.START_MAP and self.reads_tags:
            tag, wrapped = navigation.find_tag(decoder, reserved.TYPE, True)
            if tag is not None:
                value = self.variant_named(tag).read(decoder, wrapped)
                return value if self.after_tag is None else self.after_tag(value)
        return self.arbiter.read(decoder)

    def reads_back(self, probe: decoding.Decoder, case: Case, value: Any) -> bool:
        if probe.next_token() == tokens.Token.START_MAP:
            tag, wrapped = navigation.find_tag(probe, reserved.TYPE, True)
            if tag is not None:
                return not wrapped and self.finder.tags_itself(case, tag)
        try:
            start = probe.mark()
            data = self.source.read(probe)
            if self.own_sources:
                probe.rewind(start)
                own: codec.Codec = self.own_sources[self.cases.index(case)]
                if own.read(probe) != data:
                    return False
            chosen, back = self.chooser(data)
        except errors.LimitError:
            raise
        except errors.SerializationError:
            return self.are_sure[self.cases.index(case)]
        is_equal = type(back) is type(value) and not isinstance(value, (list, dict, tuple)) and back == value
        return bool(self.cases[chosen] is case or is_equal or unions.stands_for(back, value))


def paired(index: int, value: Any) -> tuple[int, Any]:
    """For a `chooser`."""
    return index, value
