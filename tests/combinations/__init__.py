"""Features drawn together: a declaration, options, a format, a kind of call, and a value or a damaged document.

vocabulary.py    every mark, option, format and call that can be drawn. A new one is one entry there
recipes.py       what a draw is made of
generator.py     a seed to a draw
building.py      a recipe to its classes, and a node to its value
trials.py        a draw to its calls, and a call to an outcome that can be compared
damage.py        a document to a damaged one
expectations.py  what a value must read back as

A failure shows its seed. `Trial(draw_from(seed))` makes the same calls again.
"""
