"""Plain values, and whole types with their values.

The types are those of tests/combinations that read back exactly, and here Hypothesis draws the scalars in them.
"""

import datetime as dt
import pathlib
import random

from hypothesis import strategies as st

import shapeshift
from tests.combinations.building import Builder, Maker
from tests.combinations.generator import Types, Values
from tests.combinations.recipes import Record
from tests.combinations.vocabulary import Access, Color, Level

finite = st.floats(allow_nan=False, allow_infinity=False)
names = st.text(max_size=6) | st.sampled_from(["$type", "$t", "$v", "$id", "$ref", "$values", "$$id", "a", "b"])


def plain(scalars, keys=names):
    return st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(keys, inner, max_size=5), max_leaves=15
    )


_common = st.none() | st.booleans() | st.text()
json_values = plain(_common | st.integers() | finite)
binary_values = plain(_common | st.integers(-(2**63), 2**64 - 1) | st.floats(allow_nan=False) | st.binary())


_zones = (
    st.none() | st.just(dt.UTC) | st.builds(dt.timezone, st.timedeltas(dt.timedelta(hours=-23), dt.timedelta(hours=23)))
)
_zones |= st.integers(-1439, 1439).map(lambda minutes: dt.timezone(dt.timedelta(minutes=minutes)))
_SCALARS = {
    "none": st.none(),
    "bool": st.booleans(),
    "int": st.integers(),
    "float": finite,
    "str": names | st.sampled_from(["red", "2024-03-01", "1"]),
    "bytes": st.binary(max_size=6),
    "Int8": st.integers(-128, 127),
    "UInt64": st.integers(0, 2**64 - 1),
    "Float32": st.floats(width=32, allow_nan=False, allow_infinity=False),
    "Char": st.text(min_size=1, max_size=1),
    "datetime": st.datetimes(timezones=_zones),
    "date": st.dates(),
    "time": st.times(timezones=_zones),
    "timedelta": st.timedeltas(),
    "Decimal": st.decimals(allow_nan=False),
    "UUID": st.uuids(),
    "Fraction": st.fractions(),
    "complex": st.builds(complex, finite, finite),
    "Path": st.builds(pathlib.PurePosixPath, names),
    "IPv6": st.ip_addresses(v=6),
    "Color": st.sampled_from(Color),
    "Level": st.sampled_from(Level),
    "Access": st.integers(0, 3).map(Access),
    "Literal": st.sampled_from(["a", 1, False]),
    "Word": st.just("b"),
}
_builder = Builder()
build = _builder.annotation
LEAVES = {name: (build((name,)), values) for name, values in _SCALARS.items()}


@st.composite
def _typed_values(draw):
    # In several parts, so that when Hypothesis varies an example it often gets another type.
    rng = random.Random(repr([draw(st.integers(0, 2**16)) for _ in range(6)]))
    recipe = Types(rng, _SCALARS).any(rng.randint(0, 3))
    node = Values(rng, leaf_value=lambda name: draw(_SCALARS[name])).of(recipe)
    return recipe, Maker(_builder).value(node)


def classes_in(recipe):
    """What to register, where a value of this type is written with no declaration."""
    if isinstance(recipe, Record):
        own = [] if recipe.kind == "TypedDict" else [build(recipe)]
        return own + [cls for field in recipe.fields for cls in classes_in(field.recipe)]
    own = [build(recipe)] if recipe[0] in ("Color", "Level", "Access") else []
    return own + [cls for part in recipe[1:] for cls in classes_in(part)]


typed_values = _typed_values()
policies = st.fixed_dictionaries(
    {},
    optional={
        "naming": st.sampled_from(["camel", "upper_kebab"]),
        "omit_defaults": st.just(True),
        "unknown": st.just("error"),
        "enums": st.just("name"),
        "type_mode": st.just(shapeshift.TypeMode.AGGRESSIVE),
    },
)


@st.composite
def damaged(draw, data):
    """The same bytes with a few changed, dropped or added."""
    data = bytearray(data)
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 2))] = draw(
            st.binary(max_size=2) | st.sampled_from([b'"', b"\\", b",", b"0"])
        )
    return bytes(data)
