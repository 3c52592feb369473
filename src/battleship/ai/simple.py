"""The levels that play by rules of thumb, quickly enough for a server's event loop.

A set of cells is an integer with one bit a cell, row by row. A spare bit after each row keeps a
shift from wrapping round.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from battleship.ai.knowledge import CLAIMED, known_of
from battleship.ai.moves import Move, pick_target
from battleship.core.cells import Cell
from battleship.core.view import HIT, SUNK, UNSHOT, View

_ONES_FOR = {
    mark: bytes(ord("1" if byte == mark else "0") for byte in range(256))
    for mark in (UNSHOT, HIT, CLAIMED, SUNK)
}


def fire_anywhere(view: View, rng: Random) -> Move:
    target = rng.choice(view.opponents)
    return Move(target, rng.sample(view.unshot_cells(target), view.shots_at(target)))


def fire_round_hits(view: View, rng: Random) -> Move:
    """Follow up hits, and otherwise fire at random."""
    target = pick_target(view, rng)
    waters = _Waters(view, target)
    return Move(target, waters.draw(waters.leads(2)[:2], view.shots_at(target), rng))


def hunt_and_target(view: View, rng: Random) -> Move:
    """Follow up hits, and otherwise search one colour of a checkerboard, where a ship has room."""
    target = pick_target(view, rng)
    waters = _Waters(view, target)
    shortest = min((length for length in view.afloat(target).values() if length > 1), default=1)
    roomy = waters.live & (waters.room(shortest, 1) | waters.room(shortest, waters.width))
    black = waters.checkerboard()
    # The colour with less left is the one that was being searched, so nothing need be remembered.
    colour = min(roomy & black, roomy & ~black, key=lambda cells: (cells.bit_count(), rng.random()))
    ends, sides, flanks = waters.leads(shortest)
    choices = [ends, sides, colour if shortest > 1 else 0, flanks, roomy]
    return Move(target, waters.draw(choices, view.shots_at(target), rng))


class _Waters:
    def __init__(self, view: View, target: int) -> None:
        known, cols = known_of(view, target), view.rules.cols
        marks, self._silent = known.marks, known.silent
        self.rows, self.width = view.rules.rows, cols + 1
        backwards = b" ".join(marks[at : at + cols] for at in range(0, len(marks), cols))[::-1]
        self.unshot, self.hits, claimed, sunk = (
            int(backwards.translate(ones), 2) for ones in _ONES_FOR.values()
        )
        self.hits |= claimed
        if known.traced:
            # A wreck whose place is in doubt is taken to lie on the first of its places.
            afloat = view.afloat(target)
            wrecks = [ships[0] for ships in known.traced if ships[0].id not in afloat]
            self.hits &= ~sum({1 << at for ship in wrecks for at in ship.indexes(self.width)})
        self.live = self.unshot
        """The unshot cells that the rules let a ship be on."""
        if not view.rules.touch:
            corners = _beside(_beside(self.hits | sunk, 1), self.width)
            self.live &= ~(corners | _beside(sunk, 1) | _beside(sunk, self.width))

    def checkerboard(self) -> int:
        alternate = 4**self.width // 3 & (1 << self.width) - 1
        return sum(alternate >> row % 2 << row * self.width for row in range(self.rows))

    def room(self, length: int, step: int) -> int:
        """The cells that a ship of this length could cover, lying in the direction of `step`."""
        starts = usable = self.live | self.hits
        for cell in range(1, length):
            starts &= usable >> cell * step
        covered = 0
        for cell in range(length):
            covered |= starts << cell * step
        return covered

    def leads(self, shortest: int) -> tuple[int, int, int]:
        """The open ends of lines of hits, and the cells beside hits that are in no such line.

        A closed line may be a wreck if sinkings are silent, so the cells beside those come third.
        """
        ends = sides = flanks = followed = closed = 0
        open_cells = {step: self.live & self.room(shortest, step) for step in (1, self.width)}
        for step, cells in open_cells.items():
            lines = self.hits & _beside(self.hits, step)
            reached = cells & _beside(lines, step)
            ends |= reached
            while more := lines & _beside(reached, step) & ~reached:
                reached |= more
            followed |= reached
            closed |= lines if self._silent else 0
        for step, cells in open_cells.items():
            sides |= cells & _beside(self.hits & ~(followed | closed), step)
            flanks |= cells & _beside(closed, step)
        return ends, sides, flanks

    def draw(self, choices: Iterable[int], shots: int, rng: Random) -> list[Cell]:
        bits = islice(self._in_order(choices, rng), shots)
        return [Cell(*divmod(bit, self.width)) for bit in bits]

    def _in_order(self, choices: Iterable[int], rng: Random) -> Iterator[int]:
        """Cells from each set in turn, then from whatever is left, kept apart where they can be."""
        offered = crowded = 0
        for cells in (*choices, self.live, self.unshot):
            put_off = []
            for bit in _shuffled(cells & ~offered, rng):
                if crowded >> bit & 1:
                    put_off.append(bit)
                else:
                    yield bit
                    crowded |= _beside(1 << bit, 1) | _beside(1 << bit, self.width)
            yield from put_off
            offered |= cells


def _beside(cells: int, step: int) -> int:
    return cells << step | cells >> step


def _shuffled(cells: int, rng: Random) -> Iterator[int]:
    """Shuffled as they are asked for, since most turns want only one."""
    bits = [bit for bit, digit in enumerate(reversed(f"{cells:b}")) if digit == "1"]
    while bits:
        yield bits.pop(rng.randrange(len(bits)))
