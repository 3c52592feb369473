"""A built-in level as a raw bot of its own, for `battleship check LEVEL`."""

import sys
from random import Random

from battleship.ai import find_level
from battleship.client import run_bot

if __name__ == "__main__":
    level, rng = find_level(sys.argv[1]), Random()
    run_bot(
        lambda view: level.fire(view, rng).cells[0],
        level.name,
        place=lambda rules: level.place(rules, rng),
    )
