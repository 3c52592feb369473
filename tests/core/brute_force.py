"""Every legal layout of a tiny board, worked out with none of the product's code."""

from itertools import combinations, product


def layouts(rows, cols, lengths, touch=True):
    """Each as a board string."""
    closest = 1 if touch else 2
    for fleet in product(*(positions(rows, cols, length) for length in lengths)):
        if all(distance(one, other) >= closest for one, other in combinations(fleet, 2)):
            ids = {cell: str(id_) for id_, ship in enumerate(fleet, 1) for cell in ship}
            yield "".join(ids.get(cell, "0") for cell in product(range(rows), range(cols)))


def positions(rows, cols, length):
    squares = set(product(range(rows), range(cols)))
    lines = {
        tuple((row + down * step, col + right * step) for step in range(length))
        for row, col in squares
        for down, right in ((0, 1), (1, 0))
    }
    return sorted(line for line in lines if squares.issuperset(line))


def distance(one, other):
    return min(max(abs(a - c), abs(b - d)) for (a, b), (c, d) in product(one, other))
