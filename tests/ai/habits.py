"""Players with habits. Each is a function of a random source that yields fleet after fleet."""

from itertools import combinations, count, cycle, islice

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.finished import Conduct
from battleship.core.rules import CLASSIC
from battleship.core.ships import Ship
from tests.ai.practice import every_place

PLACES = {length: every_place(CLASSIC, length) for length in CLASSIC.lengths.values()}


def past_of(fleets):
    """What seat 0 knows of a seat 1 that placed these."""
    return {1: [Conduct(fleet, ()) for fleet in fleets]}


def fleet_from(rng, options, suits=lambda ships: True):
    """`options` has each ship's places, by id."""
    while True:
        drawn = {id_: rng.choice(places) for id_, places in options.items()}
        ships = [Ship(id_, s.length, s.bow, s.vertical) for id_, s in drawn.items()]
        if len({cell for ship in ships for cell in ship.cells}) == 17 and suits(ships):
            return Board(10, 10, tuple(ships))


def each_ship(likes, suits=lambda ships: True):
    options = {id_: list(filter(likes, PLACES[n])) for id_, n in CLASSIC.lengths.items()}
    return lambda rng: (fleet_from(rng, options, suits) for _ in count())


def gap(one, other):
    return min(max(abs(a.row - b.row), abs(a.col - b.col)) for a in one.cells for b in other.cells)


def apart(least):
    def suits(ships):
        return all(gap(*pair) >= least for pair in combinations(ships, 2))

    return each_ship(lambda ship: True, suits)


def depth(cell):
    return min(*cell, 9 - cell.row, 9 - cell.col)


def uniform(rng):
    return (Board.random(CLASSIC, rng) for _ in count())


def rotating(layouts):
    return lambda rng: cycle(list(islice(uniform(rng), layouts)))


def mirrored(rng):
    ships = Board.random(CLASSIC, rng).ships
    while True:
        down, across, turn = (rng.random() < 0.5 for _ in range(3))
        moved = []
        for ship in ships:
            row = 9 - ship.stern.row if down else ship.bow.row
            col = 9 - ship.stern.col if across else ship.bow.col
            bow = Cell(col, row) if turn else Cell(row, col)
            moved.append(Ship(ship.id, ship.length, bow, ship.vertical != turn))
        yield Board(10, 10, tuple(moved))


def nudged(rng):
    def near(ship, place):
        steps = max(abs(ship.bow.row - place.bow.row), abs(ship.bow.col - place.bow.col))
        return ship.vertical == place.vertical and steps <= 1

    ships = Board.random(CLASSIC, rng).ships
    options = {s.id: [place for place in PLACES[s.length] if near(s, place)] for s in ships}
    return (fleet_from(rng, options) for _ in count())


def one_favourite(rng):
    smallest = Board.random(CLASSIC, rng).ships[:1]
    return (Board.random(CLASSIC, rng, smallest) for _ in count())


def clustered(rng):
    """All within six cells by six, somewhere else each time."""
    while True:
        top, left = rng.randrange(5), rng.randrange(5)
        box = {Cell(top + row, left + col) for row in range(6) for col in range(6)}
        yield next(each_ship(lambda ship, box=box: box.issuperset(ship.cells))(rng))


def in_a_corner(ship):
    return any(max(min(row, 9 - row), min(col, 9 - col)) <= 1 for row, col in ship.cells)


edge = each_ship(lambda ship: all(depth(cell) == 0 for cell in ship.cells))
middle = each_ship(lambda ship: all(depth(cell) >= 2 for cell in ship.cells))

HABITS = {
    "along an edge": edge,
    "in the middle": middle,
    "near the corners": each_ship(in_a_corner),
    "in the left half": each_ship(lambda ship: ship.stern.col < 5),
    "all horizontal": each_ship(lambda ship: not ship.vertical),
    "upright in the lower rows": each_ship(lambda ship: ship.vertical and ship.bow.row > 3),
    "clustered": clustered,
    "never touching": apart(2),
    "spread out": apart(3),
    "the smallest ship never moves": one_favourite,
    "one layout, nudged": nudged,
    "one layout, mirrored": mirrored,
    "three layouts in turn": rotating(3),
}


def switching(habits, games):
    """So many games of each habit in turn, for ever."""
    return lambda rng: (fleet for habit in cycle(habits) for fleet in islice(habit(rng), games))
