"""What `expert` gains from a player's habits, what a bluff costs it, and how well it hides.

`--full` gives the figures in docs/design/computer-players.md.
The default is a twentieth of the games.
"""

from itertools import islice
from math import log, sqrt
from random import Random
from statistics import fmean

from openskill.models import PlackettLuce

from battleship.ai import GAMES_STUDIED, LEVELS, Move
from battleship.core.board import Board
from battleship.core.rules import CLASSIC
from tests.ai import habits
from tests.ai.practice import finished, plain_density, shots_to_sink
from tests.benchmarks.opponents import measure_parts, run_command, with_error

HARD, EXPERT = LEVELS["hard"], LEVELS["expert"]
SERIES = 20


def after_seeing(habit, seen, games, seed, *, compare=True):
    """Each game is against a new player with that habit."""
    experts, hards = [], []
    for game in range(games):
        *past, fleet = islice(habit(Random(f"benchmark {seed} {game}")), seen + 1)
        fire = EXPERT.knowing(habits.past_of(past)).fire
        experts.append(shots_to_sink(fire, CLASSIC, fleet, Random(game)))
        if compare:
            hards.append(shots_to_sink(HARD.fire, CLASSIC, fleet, Random(game)))
    beside = f", hard {with_error(hards)}" if compare else ""
    print(f"  {seed}, {seen} seen, {games:,} games: expert {with_error(experts)}{beside}")


def no_habit(games):
    after_seeing(habits.uniform, 10, games, "uniformly random", compare=False)


def habit_by_habit(games):
    after_seeing(habits.rotating(1), 3, games, "the same layout")
    for name, habit in habits.HABITS.items():
        after_seeing(habit, 10, games, name)


def shunning(rng):
    """A player who runs `expert` at home, and picks the fleet that it takes longest to find."""
    past = []
    while True:
        fire = EXPERT.knowing(habits.past_of(past)).fire
        choices = [next(habit(rng)) for habit in (habits.edge, habits.middle, habits.uniform)]
        past.append(max(choices, key=lambda fleet: shots_to_sink(fire, CLASSIC, fleet, rng)))
        yield past[-1]


def bait_then_flee(rng):
    """One layout three times, then one that shares no cell with it."""
    while True:
        bait = Board.random(CLASSIC, rng)
        yield from [bait] * 3
        taken = {cell for ship in bait.ships for cell in ship.cells}
        yield next(habits.each_ship(lambda ship, taken=taken: taken.isdisjoint(ship.cells))(rng))


BLUFFS = {
    "edge and middle, game about": habits.switching([habits.edge, habits.middle], 1),
    "edge and middle, two games each": habits.switching([habits.edge, habits.middle], 2),
    "edge and middle, five games each": habits.switching([habits.edge, habits.middle], 5),
    "a layout three times, then elsewhere": bait_then_flee,
    "a new layout every second game": habits.switching([habits.rotating(1)], 2),
    "a new habit every game": habits.switching(list(habits.HABITS.values()), 1),
    "a new habit every second game": habits.switching(list(habits.HABITS.values()), 2),
    "the worst of three fleets for expert": shunning,
}


def bluffs(games):
    print(f"Shots more than hard's a game, over series of {SERIES}")
    for name, bluff in BLUFFS.items():
        losses = []
        for series in range(max(games // SERIES, 2)):
            rng = Random(f"benchmark {name} {series}")
            fleets = list(islice(bluff(rng), SERIES))
            losses.append(
                [
                    shots_to_sink(
                        EXPERT.knowing(habits.past_of(fleets[:game])).fire, CLASSIC, fleet, rng
                    )
                    - shots_to_sink(HARD.fire, CLASSIC, fleet, rng)
                    for game, fleet in enumerate(fleets)
                ]
            )
        print(f"  {name}: {with_error(list(map(fmean, losses)))}")


def with_opening(cells):
    """Searches these cells in order, and otherwise plays plain density."""

    def fire(view, rng):
        (target,) = view.opponents
        unshot = set(view.unshot_cells(target))
        opening = [cell for cell in cells if cell in unshot]
        if opening and b"X" not in view.sides[target].marks:
            return Move(target, opening[:1])
        return plain_density(view, rng)

    return fire


def hiding(games):
    print("Shots to sink the fleet, after five games of that shooter")
    black = [cell for cell in CLASSIC.cells if sum(cell) % 2]
    shooters = {
        "a fixed opening of 20 shots": lambda rng: with_opening(rng.sample(black, 20)),
        "a checkerboard from the top": lambda rng: with_opening(black),
        "plain density": lambda rng: plain_density,
    }
    for name, shooter in shooters.items():
        shots = {HARD.name: [], EXPERT.name: []}
        for game in range(games):
            rng = Random(f"benchmark {name} {game}")
            fire = shooter(rng)
            fleets = [[Board.random(CLASSIC, rng) for _ in range(2)] for _ in range(5)]
            past = [finished(CLASSIC, two, [plain_density, fire], rng).conduct(1) for two in fleets]
            for level in (HARD, EXPERT):
                fleet = level.knowing({1: past}).place(CLASSIC, rng)
                shots[level.name].append(shots_to_sink(fire, CLASSIC, fleet, rng))
        print(f"  {name}: " + ", ".join(f"{who} {with_error(n)}" for who, n in shots.items()))


def skill(games):
    print(f"Wins in matches of {SERIES} classic games, each begun with no history")
    beta = PlackettLuce().beta
    for other in (HARD, LEVELS["medium"]):
        rng, won, past = Random(f"benchmark skill {other.name}"), [], []
        for game in range(games):
            past = past[-GAMES_STUDIED:] if game % SERIES else []
            levels = [EXPERT.knowing({1: past}), other]
            fleets = [level.place(CLASSIC, rng) for level in levels]
            played = finished(CLASSIC, fleets, [level.fire for level in levels], rng, game % 2)
            won.append(played.winner == 0)
            past.append(played.conduct(1))
        mu = other.skill + sqrt(2) * beta * log((sum(won) + 0.5) / (games - sum(won) + 0.5))
        rate = with_error([100 * each for each in won])
        print(f"  beats {other.name}: {rate} %, so mu {mu:.1f} (levels.py has {EXPERT.skill})")


PARTS = {
    "habits": (habit_by_habit, 400),
    "bluffs": (bluffs, 240),
    "hiding": (hiding, 400),
    "skill": (skill, 1_500),
    "uniform": (no_habit, 12_000),
}


def main():
    measure_parts(PARTS)


if __name__ == "__main__":
    run_command(PARTS, __doc__)
