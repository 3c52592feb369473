"""Small games to test with: by hand, and under any rules."""

from hypothesis import assume
from hypothesis import strategies as st

from battleship.core import BadRules, Board, Cell, Game, Rules
from battleship.core.tell_rules import TELL_RULES

# Every fleet of `started` lies so:  1 . .
#                                    2 2 .
#                                    . . .
TINY = "size=3x3 fleet=1,2"
LAYOUT = "100220000"


def cells(text):
    return [Cell.parse(word) for word in text.split()]


def started(words="", first=0):
    game = Game(Rules.parse(f"{TINY} {words}"), first)
    for seat in range(game.rules.players):
        game.place(seat, Board.parse(LAYOUT, game.rules))
    return game


@st.composite
def any_rules(draw, side=5):
    """Every row of the rules table, in any combination that has room for its fleet."""
    rows, cols = draw(st.integers(1, side)), draw(st.integers(1, side))
    ships = st.lists(st.integers(1, max(rows, cols)), min_size=1, max_size=1 + rows * cols // 6)
    names = st.sampled_from(["", "Ark:", "Ωμέγα:"])
    words = [
        draw(st.sampled_from(["", "classic", "salvo", "russian", "quick"])),
        f"size={rows}x{cols}",
        "fleet=" + ",".join(f"{draw(names)}{length}" for length in draw(ships)[:35]),
        f"shots={draw(st.sampled_from([1, 2, 7, 'salvo', 'chain']))}",
        f"touch={draw(st.sampled_from(['yes', 'no']))}",
        f"players={draw(st.integers(2, 8))}",
        f"clock={draw(st.sampled_from([1, 60, 'off']))}",
        f"tell={draw(st.sampled_from(list(TELL_RULES)))}",
    ]
    try:
        return Rules.parse(" ".join(words))
    except BadRules as refusal:
        if "too crowded" not in str(refusal) and "give them away" not in str(refusal):
            raise
        assume(False)


def random_turn(view, rng):
    """(seat, cells, target) of a legal turn."""
    seat = view.turn.seat
    target = rng.choice([other for other in view.opponents if other != seat])
    return seat, rng.sample(view.unshot_cells(target), view.shots_at(target)), target


def state(view):
    return view.seat, view.sides, view.turn, view.outcome
