"""The float and integer kernels, against the interpreter's own conversions."""

import math
import random
import struct
from decimal import Decimal, localcontext

from shapeshift.json import deserialize, serialize


def sample_floats():
    chance = random.Random(7)
    values = [struct.unpack("d", chance.randbytes(8))[0] for _ in range(20_000)]
    values += [round(chance.uniform(-1000, 1000), chance.randrange(16)) for _ in range(10_000)]
    values += [float(f"{chance.randrange(10 ** chance.randrange(1, 18))}e{power}") for power in range(-330, 291)]
    values += [count * 5e-324 for count in range(300)] + [10.0**power for power in range(-30, 30)] + [-0.0]
    short = [chance.randrange(10 ** chance.randrange(1, 14)) / 10 ** chance.randrange(6) for _ in range(3000)]
    values += [near for value in short for near in (-value, math.nextafter(value, 0), math.nextafter(value, math.inf))]
    for power in range(-1074, 1024):
        values += [2.0**power, math.nextafter(2.0**power, 0), math.nextafter(2.0**power, math.inf)]
    return [value for value in values if math.isfinite(value)]


def test_floats_are_written_as_repr_writes_them():
    values = sample_floats()
    assert serialize(values).decode()[1:-1].split(",") == list(map(repr, values))


def test_floats_are_read_exactly_at_any_precision():
    for spelling in ("{!r}", "{:.17e}", "{:.19e}", "{:.25e}", "{:.3e}"):
        texts = [text for value in sample_floats() if math.isfinite(float(text := spelling.format(value)))]
        found = deserialize(f"[{','.join(texts)}]", list[float])
        assert [value.hex() for value in found] == [float(text).hex() for text in texts]


def test_numbers_at_and_around_a_tie_round_correctly():
    texts = []
    with localcontext(prec=1200):
        for value in sample_floats()[::40]:
            if math.isfinite(above := math.nextafter(value, math.inf)):
                tie = (Decimal(value) + Decimal(above)) / 2
                texts += [f"{number:e}" for number in (tie, tie.next_minus(), tie.next_plus())]
    texts += [f"{2**power + 2 ** (power - 53) * odd}.0" for power in range(53, 64) for odd in (1, 3, 5)]
    assert deserialize(f"[{','.join(texts)}]") == [float(text) for text in texts]


def test_integers_of_every_length(s):
    edges = [base**power + step for base in (2, 10) for power in range(72) for step in (-1, 0, 1)]
    numbers = edges + [-number for number in edges]
    assert s.deserialize(s.serialize(numbers), list[int]) == numbers
    assert serialize(numbers).decode() == str(numbers).replace(" ", "")
    for number in numbers:
        assert s.deserialize(s.serialize(number)) == number
