import random
import sys

from battleship.client import run_bot


def fire(view):
    """Beside a hit if there is one, or else on a checkerboard."""
    [enemy] = view.opponents
    marks = view.sides[enemy].marks.decode()
    hits = [cell for cell in view.rules.cells if marks[cell.row * 10 + cell.col] == "X"]
    unshot = view.unshot_cells(enemy)
    beside = [a for a in unshot for b in hits if abs(a.row - b.row) + abs(a.col - b.col) == 1]
    black = [cell for cell in unshot if (cell.row + cell.col) % 2]
    return random.choice(beside or black or unshot)


server = sys.argv[1] if len(sys.argv) > 1 else "localhost"
run_bot(fire, "hunter", server=server, vs="easy", games=5)
