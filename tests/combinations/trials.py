"""The calls of a draw, and their outcomes in a form that can be compared, also between processes."""

import collections
import copy
import functools
import gzip
import io
import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from shapeshift import SerializationContext, ShapeShiftError
from tests.combinations.building import Builder, Maker, attributes_of
from tests.combinations.damage import DAMAGES, damaged
from tests.combinations.recipes import is_leaf
from tests.combinations.vocabulary import FORMATS, SETS, STREAMS, Opaque


class SourceError(Exception):
    """What a generator raises. From the values of a stream, it comes out as it is."""


# A TypeError is for a type that cannot be mapped, which under Any is known only from a value.
REFUSALS = (ShapeShiftError, TypeError, SourceError)


class Trial:
    def __init__(self, draw):
        self.draw = draw
        # Callbacks take a class off some quick paths, so not every draw has them.
        self.builder = Builder(has_callbacks=draw.seed % 3 > 0, is_whole=draw.options.get("whole_state", False))
        self.declared = self.builder.annotation(draw.recipe)
        # The type of an element of a stream, or of a fragment.
        self.part = self.builder.annotation(draw.recipe[-1]) if draw.call in (*STREAMS, "fragment") else None
        self.options = draw.options | self.builder.options

    def __repr__(self):
        return f"Trial({self.draw})"

    def serializer(self):
        return FORMATS[self.draw.format].serializer(**self.options)

    def rng(self, purpose):
        return random.Random(f"{self.draw.seed} {purpose}")

    def context(self):
        keywords = self.draw.context
        return {} if keywords is None else {"context": SerializationContext(**keywords)}

    def maker(self, is_wrong=False):
        """With `is_wrong`, one part of the value is another thing, or is where a generator raises."""
        if not is_wrong:
            return Maker(self.builder)
        rng, nodes = self.rng("wrong value"), self.draw.value.walk()
        hashed = [node for outer in nodes for key in _keys_of(outer) for node in key.walk()]
        places = [node for node in nodes[self.draw.call in STREAMS :] if node not in hashed]
        wrong = rng.choice([Opaque(1), "wrong", "\ud800", 1.5, None, [slice(1)], SourceError("no such row")])
        return Maker(self.builder, {rng.choice(places): wrong} if places else {})

    def value(self, is_wrong=False):
        return self.maker(is_wrong).value(self.draw.value)

    def write(self, s, value):
        call, file = self.draw.call, io.BytesIO()
        if call == "plain":
            return s.to_plain(value, self.declared, text=self.draw.format == "plain text")
        if call == "named file":
            with tempfile.TemporaryDirectory() as folder:
                s.write_file(Path(folder, "drawn.gz"), value, self.declared)
                return gzip.decompress(Path(folder, "drawn.gz").read_bytes())
        if call == "open file":
            s.write_file(file, value, self.declared)
        elif call in STREAMS:
            (s.write_sequence if call == "sequence" else s.write_documents)(file, value, self.part, **self.context())
        else:
            return s.serialize(value, self.declared, **self.context())
        return file.getvalue()

    def read(self, s, document):
        call = self.draw.call
        if call == "plain":
            return s.from_plain(document, self.declared)
        if call == "whole":
            return s.deserialize(document, self.declared, **self.context())
        if call == "open file":
            return s.read_file(io.BytesIO(document), self.declared)
        if call == "named file":
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "drawn.gz").write_bytes(gzip.compress(document))
                return s.read_file(Path(folder, "drawn.gz"), self.declared)
        size = self.rng("chunks").choice([None, 1, 7, 40])
        source = document if size is None else [document[at : at + size] for at in range(0, len(document), size)]
        if call == "fragment":
            return s.deserialize_fragment(source, "$.part", self.part, **self.context())
        if call != "documents with on_error":
            return list(
                (s.iter_sequence if call == "sequence" else s.iter_documents)(source, self.part, **self.context())
            )
        found = []

        def note(error, record):
            found.append(Passed(error.code, str(error), record))

        for value in s.iter_documents(source, self.part, on_error=note, **self.context()):
            found.append(value)
        return found

    @functools.cached_property
    def documents(self):
        """What is written for the value, then damaged forms of that, by name. None at all if it is refused."""
        try:
            document = self.write(self.serializer(), self.value())
        except REFUSALS:
            return {}
        rng = self.rng("damage")
        return {"whole": document} | {how: damaged(document, self.draw, how, rng) for how in rng.sample(DAMAGES, 3)}

    def calls(self):
        """Functions of a serializer, by name. Each makes its value anew."""
        calls = {
            "write": lambda s: self.write(s, self.value()),
            "write a wrong value": lambda s: self.write(s, self.value(is_wrong=True)),
        }
        for name, document in self.documents.items():
            calls[f"read: {name}"] = lambda s, document=document: self.read(s, copy.deepcopy(document))
        return calls

    def outcome(self, call, s):
        try:
            return "gave", self.portrait(call(s), {})
        except REFUSALS as error:
            message = re.sub(r" at 0x\w+|.*drawn\.gz", "", str(error))
            return type(error).__name__, message, getattr(error, "offset", None)

    def portrait(self, value, met):
        """Equal for values that have the same types, contents, order and sharing. It uses up iterators."""
        cls = type(value)
        record = self.builder.records.get(cls)
        if record or isinstance(value, (list, dict, set, collections.deque, Opaque)):
            if id(value) in met:
                return "again", met[id(value)][0]
            met[id(value)] = len(met), value
        if record:
            value = attributes_of(value, record)
        if isinstance(value, (set, frozenset)):
            return cls.__name__, sorted(repr(self.portrait(item, {})) for item in value)
        if isinstance(value, dict):
            value = [part for pair in value.items() for part in pair]
        elif isinstance(value, Opaque):
            value = [value.held]
        elif isinstance(value, np.ndarray):
            return cls.__name__, value.dtype.str, value.tolist()
        elif not isinstance(value, (list, tuple, collections.deque, Iterator)):
            return repr(value)
        return cls.__name__, [self.portrait(item, met) for item in value]


Passed = collections.namedtuple("Passed", "code message record")
"""An error that `on_error` was given."""


def _keys_of(node):
    if node.recipe[0] in SETS:
        return node.content
    is_map = not is_leaf(node.recipe) and isinstance(node.content, list)
    return [item[0] for item in node.content if isinstance(item, tuple)] if is_map else []
