"""What a view needs beyond codecs that lack some members."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Mapping
from typing import Any

from shapeshift._core import errors, messages
from shapeshift._core.codecs import adapters
from shapeshift._core.wire import codec, decoder as decoding, encoder as encoding

_ANY_OTHER = object()


class ViewCodec(adapters.WrapperCodec):
    """If there is a `lack`, which is a class's name and a required attribute, this refuses to read at all."""

    def __init__(self, inner: codec.Codec) -> None:
        super().__init__(inner)
        self.lack: tuple[str, str] | None = None

    def read(self, decoder: decoding.Decoder) -> Any:
        if self.lack is not None:
            raise errors.WriteOnlyError(*self.lack)
        return self.inner.read(decoder)


class Selector:
    """Pairs the elements of a collection that a view keeps with their codecs.

    `view_of` is given a key and a length, and gives a view or None. It tells apart only the keys that are `named`.
    `find_codec` is given that view and the element's index, which stops at `last`.
    """

    def __init__(
        self, named: frozenset[Any], view_of: Callable[..., Any], find_codec: Callable[..., Any], last: int
    ) -> None:
        self.named, self.view_of, self.find_codec, self.last = named, view_of, find_codec, last
        self.indexes = [key for key in named if isinstance(key, int)]

    def _codec_for(self, key: Any, length: int, at: int) -> Any:
        view = self.view_of(key, length)
        return None if view is None else self.find_codec(view, at)

    def entries(self, entries: Any) -> dict[Any, Any]:
        """For a mapping."""
        usual, paired = self._codec_for(_ANY_OTHER, 0, 0), {}
        for key, item in entries.items():
            chosen = self._codec_for(key, 0, 0) if key in self.named else usual
            if chosen is not None:
                paired[key] = (chosen, item)
        return paired

    def elements(self, elements: Any) -> Any:
        """For any other collection. An iterator stays one."""
        length = len(elements) if hasattr(elements, "__len__") else 0
        if not length and not hasattr(elements, "__len__") and min(self.indexes, default=0) < 0:
            raise errors.SerializationError("an iterator has no length, so a negative index cannot select from it")
        named = {index % length if length else index for index in self.indexes}
        pair = functools.partial(self.paired, length, named, self._codec_for(_ANY_OTHER, length, self.last))
        paired = filter(None, map(pair, itertools.count(), elements))
        return list(paired) if length else paired

    def paired(self, length: int, named: set[int], usual: Any, index: int, item: Any) -> Any:
        """One element with its codec, or None."""
        is_usual = index >= self.last and index not in named
        chosen = usual if is_usual else self._codec_for(index, length, min(index, self.last))
        return None if chosen is None else (chosen, item)


class SelectingCodec(adapters.WrapperCodec):
    """Writes a collection of the class `accepted`. `inner` takes what the selector makes of it."""

    def __init__(self, label: str, inner: codec.Codec, accepted: Any, selector: Selector) -> None:
        super().__init__(inner)
        self.label, self.accepted, self.selector = label, accepted, selector

    def write(self, encoder: encoding.Encoder, value: Any) -> int:
        is_mapping = isinstance(value, Mapping)
        if (
            not isinstance(value, self.accepted)
            or isinstance(value, (str, bytes))
            or (is_mapping and self.accepted is not Mapping)
        ):
            raise messages.wrong_type(self.label, value)
        return self.inner.write(encoder, self.selector.entries(value) if is_mapping else self.selector.elements(value))
