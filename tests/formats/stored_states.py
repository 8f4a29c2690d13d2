"""Saved state from a release that passed over the pickle protocol."""

import collections
import copyreg

import numpy as np


class Login:
    tries: int = 0

    def __init__(self, name, password=None):
        self.name, self.password = name, password

    def __reduce__(self):
        return Login, (self.name,)


class Sized:
    def __new__(cls, size):
        return super().__new__(cls)

    def __init__(self, size):
        self.size = size

    def __getnewargs__(self):
        return (self.size,)


class Listed:
    def __init__(self, key):
        self.key = key


class Basket(list):
    def __reduce__(self):
        return Basket, (), vars(self), iter(self)

    def __setstate__(self, state):
        vars(self).update(state, is_restored=True)


class Counter:
    """It has the name of a class that needs no registering."""


class Save:
    login: Login
    counts: dict[str, int]


copyreg.pickle(Listed, lambda listed: (Listed, (listed.key,)))
TYPES = [Login, Sized, Listed, Basket, Counter]


def save():
    made, basket = Save(), Basket([1, 2])
    made.login, made.counts = Login("a", "kept"), collections.defaultdict(int, {"$kept": 1})
    basket.owner = made.login
    made.others = [Login("b"), Sized(3), Listed("k"), basket, Counter(), np.True_, np.eye(2, order="F")]
    return made


def check(found):
    login, sized, listed, basket, counter, flag, grid = found.others
    assert (vars(found.login), found.counts) == ({"name": "a", "password": "kept"}, {"$kept": 1})
    assert (login.name, sized.size, listed.key, type(counter), flag) == ("b", 3, "k", Counter, True)
    assert basket == [1, 2] and basket.owner is found.login and basket.is_restored and (grid == np.eye(2)).all()
