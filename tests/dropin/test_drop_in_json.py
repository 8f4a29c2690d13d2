"""`from shapeshift import json` against the standard library."""

import collections
import decimal
import enum
import inspect
import io
import json
import subprocess
import sys
from functools import partial

import pytest

import shapeshift
from shapeshift import json as ours
from tests.differential import chances, damage, deep, nested, recorded, some_of


class Text(str):
    def __str__(self):
        return "not this"


class Real(float):
    def __repr__(self):
        return "not this"


class Level(enum.IntEnum):
    HIGH = 3


class Backwards(list):
    def __iter__(self):
        return reversed(self)


class Virtual(dict):
    def __len__(self):
        return 1

    def items(self):
        return [("virtual", 1)]


TEXTS = [
    "",
    "a",
    "b",
    'q"\\/\b\f\n\r\t\0\x1f',
    "\x7f",
    "é\x7f\n",
    "東京",
    '😀"',
    "\ud83d",
    "\udc00\ud83d\ude00",
    "x," * 30,
]
NUMBERS = [
    0,
    -1,
    2**63,
    -(2**63),
    10**30,
    0.0,
    -0.0,
    1.5,
    1e16,
    1e-7,
    5e-324,
    float("inf"),
    -float("inf"),
    float("nan"),
]
PLAIN = [None, True, False, *TEXTS, *NUMBERS]
ODD = [Text("té"), Real(2.5), Real("inf"), Level.HIGH, decimal.Decimal("1.10"), b"x", (1,), 10**5000]
WRITING = {
    "skipkeys": [True, 0],
    "ensure_ascii": [False, 1],
    "check_circular": [False],
    "allow_nan": [False],
    "sort_keys": [True],
    "indent": [0, 2, -1, True, "\t", "", ",", "→"],
    "separators": [(",", ":"), (", ", ": "), (" ,", " : "), ("", ""), ("\x7f", "é")],
    "default": [str, lambda value: [str(value), {"k": None}], lambda value: value, int],
}
READING = {
    "object_hook": [len, lambda entries: [*entries.items()], lambda entries: entries["a"]],
    "object_pairs_hook": [list, collections.OrderedDict],
    "parse_float": [decimal.Decimal, str],
    "parse_int": [float, str],
    "parse_constant": [str, int],
    "strict": [False],
}
PIECES = [
    *'[]{},:"\\ \n\t\0\x0c/-+.eE01é\ufeff\ud800',
    *("", "//", "null", "tru", "NaN", "-Infinity", "1e999", "\\u", "\\ud800", "\\udc00", "\\u00e9", '"a":1,', "9" * 20),
]


def outcome(function, *arguments, **options):
    """The result or the error, and the calls to the hooks."""
    calls = []
    try:
        result = repr(function(*arguments, **recorded(options, calls)))
    except Exception as error:
        result = (type(error), str(error), getattr(error, "pos", None), getattr(error, "doc", None))
    return result, calls


def dumped(module):
    def dump(value, **options):
        file = io.StringIO()
        module.dump(value, file, **options)
        return file.getvalue()

    return dump


def some_text(chance):
    layout = some_of(chance, {"indent": [1], "ensure_ascii": [False], "separators": [(",", ":"), (" , ", " : ")]}, 0.5)
    return json.dumps(nested(chance, PLAIN, TEXTS), **layout)


def assert_same_reading(actual, expected, seed):
    assert actual[0] == expected[0], seed
    # The standard library also gives a hook the well-formed start of a malformed number.
    extra = expected[1][len(actual[1]) :]
    assert actual[1] + extra == expected[1], seed
    assert not extra or (type(actual[0]) is tuple and [name for name, _ in extra] in (["parse_int"], ["parse_float"]))


def test_writing():
    for seed, chance in chances():
        if seed % 2:
            value = nested(chance, PLAIN, TEXTS)
        else:
            containers = (list, tuple, Backwards), (dict, dict, collections.OrderedDict, Virtual)
            value = nested(chance, PLAIN + ODD, PLAIN + ODD[:-1], *containers)
        options = some_of(chance, WRITING)
        if "default" in options:
            options.pop("check_circular", None)
        assert outcome(ours.dumps, value, **options) == outcome(json.dumps, value, **options), seed
        assert outcome(dumped(ours), value, **options) == outcome(dumped(json), value, **options), seed


def test_reading():
    for seed, chance in chances():
        text = damage(chance, some_text(chance), PIECES)
        options = some_of(chance, READING, chance.choice((0, 0.3)))
        data = text.encode(chance.choice(("utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-32-be")), "surrogatepass")
        for source in (text, data, bytearray(damage(chance, data, [b"\xff", b"\0", b"\xc3"]))):
            assert_same_reading(outcome(ours.loads, source, **options), outcome(json.loads, source, **options), seed)


def test_raw_decode():
    def raw(module):
        return lambda text, start, **options: module.JSONDecoder(**options).raw_decode(text, start)

    for seed, chance in chances():
        before = chance.choice(("", " " * 40, "é😀", "é" * 40, "x" * 40))
        text = before + damage(chance, some_text(chance), PIECES) + chance.choice(("", " é", "[1]", "\ud800"))
        arguments = text, chance.choice((len(before), len(before), len(before), -1, len(text), len(text) + 1))
        options = some_of(chance, READING, 0.1)
        assert_same_reading(outcome(raw(ours), *arguments, **options), outcome(raw(json), *arguments, **options), seed)


def test_the_corpus(corpus):
    paths = [*(corpus / "json/test_parsing").iterdir(), *(corpus / "bench").glob("*.json")]
    assert paths
    for path in paths:
        data = path.read_bytes()
        actual, expected = outcome(ours.loads, data)[0], outcome(json.loads, data)[0]
        assert actual == expected or actual[0] is expected[0] is RecursionError, path.name
        # Pure mode takes two frames for each level that it writes.
        if type(expected) is str and (shapeshift.COMPILED or "500_nested" not in path.name):
            value = json.loads(data)
            assert ours.dumps(value) == json.dumps(value), path.name


@pytest.mark.parametrize(
    "text", ["1" * 5000, f"[{'1' * 5000}]", '{"a":1,"b":2,"a":3}', "[1e999]", None, memoryview(b"1")]
)
def test_odd_input(text):
    assert outcome(ours.loads, text) == outcome(json.loads, text)


def test_the_interface_is_whole():
    assert set(json.__all__) <= set(ours.__all__)
    assert ours.JSONDecodeError is json.JSONDecodeError
    assert ours.decoder.JSONDecoder is ours.JSONDecoder
    assert ours.encoder.JSONEncoder is ours.JSONEncoder
    for name in ("load", "loads", "dump", "dumps"):
        mine, theirs = (inspect.signature(getattr(module, name)).parameters.values() for module in (ours, json))
        # The newest keyword is taken by **kw, so that one signature serves every version.
        theirs = [p for p in theirs if p.name != "array_hook"]
        assert [(p.name, p.kind, p.default) for p in mine] == [(p.name, p.kind, p.default) for p in theirs]
    for call in (lambda: ours.loads("1", colour=1), lambda: ours.dumps(1, colour=1)):
        with pytest.raises(TypeError, match="colour"):
            call()


@pytest.mark.parametrize("base", [ours.JSONEncoder, json.JSONEncoder])
def test_encoder_subclasses(base):
    class Sets(base):
        def __init__(self, *, indent=8, mark="", **options):
            super().__init__(indent=indent, **options)
            self.mark = mark

        def default(self, o):
            return [self.mark, *o] if isinstance(o, set) else super().default(o)

    class Encodes(Sets):
        def encode(self, o):
            return super().encode([o])

    class Iterates(Sets):
        def iterencode(self, o, _one_shot=False):
            return super().iterencode({"in": o}, _one_shot)

    expected = {Sets: ['["!", 1]'] * 2, Encodes: ['[["!", 1]]', '["!", 1]'], Iterates: ['{"in": ["!", 1]}'] * 2}
    for cls, texts in expected.items():
        for module in (ours, json):
            assert [write({1}, cls=cls, mark="!") for write in (module.dumps, dumped(module))] == texts


def test_decoder_subclasses():
    class Wraps(ours.JSONDecoder):
        def __init__(self):
            super().__init__(object_hook=sorted)

        def raw_decode(self, s, idx=0):
            value, end = super().raw_decode(s, idx)
            return [value], end

    assert ours.load(io.BytesIO(b' {"b":1,"a":2} '), cls=Wraps) == [["a", "b"]]


def test_iterencode_is_lazy():
    pieces = ours.JSONEncoder().iterencode([1, object()])
    assert next(pieces) == "[1"
    with pytest.raises(TypeError):
        list(pieces)


@pytest.mark.parametrize("options", [{}, {"default": str}, {"sort_keys": True, "default": str}])
def test_a_cycle_runs_no_hook_twice(options):
    value = {"a": [b"x" if options else 1]}
    value["a"].append(value)
    assert outcome(ours.dumps, value, **options) == outcome(json.dumps, value, **options)


def test_a_hook_may_clear_what_is_being_written():
    items, entries = [b"x", 1, 2], {"a": b"x", "b": 1}
    assert ours.dumps(items, default=lambda _: items.clear()) == "[null]"
    assert ours.dumps(entries, default=lambda _: entries.clear()) == '{"a": null, "b": 1}'


def test_a_hook_may_call_again():
    assert ours.dumps([1, b"x", 2], default=lambda _: ours.dumps([3])) == '[1, "[3]", 2]'
    assert ours.loads('[1, {"a": "[3]"}, 2]', object_hook=lambda entries: ours.loads(entries["a"])) == [1, [3], 2]


def test_the_errors_of_a_hook_pass_unchanged():
    def hook(_):
        ours.deserialize(b"[" * 600)

    for call in (lambda: ours.loads("[{}]", object_hook=hook), lambda: ours.dumps([b"x"], default=hook)):
        with pytest.raises(shapeshift.SerializationError, match="nesting"):
            call()


def test_nesting_goes_past_the_limit_of_the_serializers():
    assert ours.loads("[" * 600 + "]" * 600) == deep(600)


def run(program):
    done = subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout.split()


@pytest.mark.skipif(not shapeshift.COMPILED, reason="in pure mode the recursion limit is the only bound")
def test_nesting_ends_with_the_stack():
    program = """
import sys, threading
from shapeshift import json
def attempt():
    value = []
    for _ in range(100_000):
        value = [value]
    for call, argument in [(json.loads, "[" * 100_000), (json.loads, '["\\\\ud800",' * 100_000), (json.dumps, value)]:
        try:
            call(argument)
        except RecursionError:
            print("refused")
sys.setrecursionlimit(10**6)
threading.stack_size(1 << 20)
threading.Thread(target=attempt).start()
"""
    assert run(program) == ["refused"] * 3


@pytest.mark.skipif(not shapeshift.COMPILED, reason="in pure mode the recursion limit is the only bound")
def test_a_syntax_error_is_worded_within_the_stack():
    program = """
import sys, threading
from shapeshift import json
def attempt():
    for depth in range(100, 20_000, 100):
        for opener in ("[", '{"a":'):
            try:
                json.loads(opener * depth)
            except (RecursionError, ValueError) as error:
                print(type(error).__name__)
sys.setrecursionlimit(10**6)
threading.stack_size(1 << 19)
threading.Thread(target=attempt).start()
"""
    assert set(run(program)) == {"JSONDecodeError", "RecursionError"}


@pytest.mark.parametrize(
    ("name", "use"), [("json", "loads(m.dumps([1.5], indent=1))"), ("msgpack", "loads(m.dumps([1.5]))")]
)
def test_little_is_imported(name, use):
    loaded = run(
        f"import json, sys; before = set(sys.modules); import shapeshift.{name} as m; m.{use}\n"
        "print(*set(sys.modules) - before)"
    )
    assert f"shapeshift.{name}.reading" in loaded
    assert [module for module in loaded if ".mapping" in module or ".codecs" in module] == []
    heavy = {"asyncio", "dataclasses", "datetime", "decimal", "inspect", "msgpack", "numpy", "typing", "uuid"}
    assert heavy.union(["importlib.metadata"]).isdisjoint(loaded)


@pytest.mark.parametrize("character", ["\x80", "\xff", "\u07ff", "\u0800", "\uffff", "\U00010000", "\ud800"])
def test_a_wide_character_at_each_place_in_a_str(character):
    for before in range(34):
        for after in (0, 1, 15, 16, 33):
            value = ["a" * before + character + "b" * after, character * after * 9]
            assert ours.loads(json.dumps(value, ensure_ascii=False)) == value


class Proxy:
    """Stands for another object, as the lazy and local proxies of web frameworks do."""

    def __init__(self, target):
        self.target = target

    __class__ = property(lambda self: type(self.target))

    def __getattr__(self, name):
        return getattr(self.target, name)

    def __iter__(self):
        return iter(self.target)

    def __bool__(self):
        return bool(self.target)


@pytest.mark.parametrize("options", [{}, {"indent": 2}, {"default": lambda _: 0}, {"indent": 2, "sort_keys": True}])
@pytest.mark.parametrize(
    "target", [{"b": Proxy([1]), "a": 2}, {}, [1], (), "text", 1, 1.5], ids=lambda t: type(t).__name__
)
def test_a_proxy_is_taken_for_its_target_where_the_standard_library_does_that(target, options):
    def results(module):
        found = []
        for write in (lambda value, file: file.write(module.dumps(value, **options)), partial(module.dump, **options)):
            for value in ([Proxy(target)], {Proxy(target): 1}):
                file = io.StringIO()
                try:
                    write(value, file)
                    found.append(file.getvalue())
                except TypeError:
                    found.append(TypeError)
        return found

    assert results(ours) == results(json)


def test_the_submodules_import():
    from shapeshift.json.scanner import make_scanner

    assert make_scanner is json.scanner.make_scanner
    command = [sys.executable, "-m", "shapeshift.json.tool", "--compact"]
    assert subprocess.run(command, input="[1, 2]", capture_output=True, text=True, check=True).stdout == "[1,2]\n"
