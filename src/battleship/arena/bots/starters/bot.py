"""A Battleship bot. To make it yours, change `fire` and `place`.

It reads a request from standard input, and prints its answer to standard output. So print
anything else to standard error: print("thinking", file=sys.stderr).

Cells are numbered from 0, row by row: the cell at a row and a column is row * COLS + column.
"""

import os
import random
import sys

CLASSIC = "size=10x10 fleet=2,3,3,4,5 touch=yes"
RULES = dict(word.split("=") for word in os.environ.get("BATTLESHIP_RULES", CLASSIC).split())
ROWS, COLS = map(int, RULES["size"].split("x"))
LENGTHS = [int(ship.split(":")[-1]) for ship in RULES["fleet"].split(",")]
GAP = 0 if RULES["touch"] == "yes" else 1  # cells of water between ships
IDS = "123456789abcdefghijklmnopqrstuvwxyz"


def fire(board: str) -> int:
    """The cell to fire at. The board has 0 for not shot, - for a miss, X for a hit, S for sunk."""
    unshot = [cell for cell, mark in enumerate(board) if mark == "0"]
    return random.choice(unshot)  # A better bot would fire beside an X.


def place() -> str:
    """Your fleet: for each cell, 0 for water or the id of a ship."""
    while True:
        fleet = ["0"] * (ROWS * COLS)
        if all(add_ship(fleet, IDS[ship], length) for ship, length in enumerate(LENGTHS)):
            return "".join(fleet)


def add_ship(fleet: list[str], ship_id: str, length: int) -> bool:
    """Put a ship anywhere. False if no room was found."""
    for _ in range(1000):
        height, width = random.choice([(1, length), (length, 1)])
        top, left = random.randrange(ROWS), random.randrange(COLS)
        if top + height > ROWS or left + width > COLS:
            continue
        around = rectangle(top - GAP, left - GAP, height + 2 * GAP, width + 2 * GAP)
        if all(fleet[cell] == "0" for cell in around):
            for cell in rectangle(top, left, height, width):
                fleet[cell] = ship_id
            return True
    return False


def rectangle(top: int, left: int, height: int, width: int) -> list[int]:
    """Its cells, as far as they are on the board."""
    rows = range(max(top, 0), min(top + height, ROWS))
    cols = range(max(left, 0), min(left + width, COLS))
    return [row * COLS + col for row in rows for col in cols]


if __name__ == "__main__":
    for line in sys.stdin:
        request = line.strip()
        if request == "Board request":
            print(place(), flush=True)
        elif request != "GameOver":  # which needs no answer: another game may follow
            print(fire(request), flush=True)
