"""How well the computer opponents shoot and hide, how long they think, and their skill.

The fleets here come from seeds that tuning never uses. `--full` gives the figures in
docs/design/computer-players.md; the default is a twentieth of the games.
"""

import argparse
import gc
from itertools import combinations
from math import log, sqrt
from random import Random
from statistics import fmean, stdev
from time import thread_time

from openskill.models import PlackettLuce

from battleship import ai
from battleship.core.board import Board
from battleship.core.rules import CLASSIC, Rules
from battleship.core.tell_rules import TELL_RULES
from tests.ai.practice import (
    LARGEST,
    first_wins,
    learn_habits,
    plain_density,
    shots_for_hard,
    shots_to_sink,
    start,
    views,
)

# With no history, a level that learns is only `hard` again. expert.py measures it.
LEVELS = {name: level for name, level in ai.LEVELS.items() if not level.learns}
SHOOTERS = {name: level.fire for name, level in LEVELS.items()} | {"density": plain_density}
HARD = LEVELS["hard"]
QUICK_SHARE = 20
IN_STEP = 250
TELLING = {tell: Rules.parse(f"tell={tell}") for tell in TELL_RULES}


def with_error(values):
    return f"{fmean(values):.2f} ± {stdev(values) / sqrt(len(values)):.2f}"


def fleets(place, count, seed):
    rng = Random(f"benchmark {seed}")
    return [place(CLASSIC, rng) for _ in range(count)]


def shots_taken(fire, boards, rules=CLASSIC):
    rng = Random("benchmark shots")
    if fire is not HARD.fire:
        return [shots_to_sink(fire, rules, board, rng) for board in boards]
    batches = (boards[start : start + IN_STEP] for start in range(0, len(boards), IN_STEP))
    return [shots for batch in batches for shots in shots_for_hard(rules, batch, rng)]


def mean_shots(fire, boards):
    return with_error(shots_taken(fire, boards))


def shooting(games, names=("hard",)):
    print(f"Shots to sink {games:,} random classic fleets, with the standard error")
    boards = fleets(Board.random, games, "random fleets")
    for name in names:
        print(f"  {name:8}{mean_shots(SHOOTERS[name], boards)}")


def baselines(games):
    shooting(games, [name for name in SHOOTERS if name != "hard"])


def telling(games):
    print("Shots to sink the first so many of those fleets, under each other tell=")
    boards = fleets(Board.random, games, "random fleets")
    for tell, shares in (("sunk", (1, 20)), ("ship", (4, 4)), ("hit", (10, 10))):
        shots = {}
        for name, share in zip(
            ("hard", "density", "medium", "easy"), (*shares, 40, 40), strict=True
        ):
            shots[name] = shots_taken(SHOOTERS[name], boards[: games // share], TELLING[tell])
            print(f"  tell={tell:5}{name:8}{with_error(shots[name])} over {len(shots[name]):,}")
        saved = [
            theirs - ours for ours, theirs in zip(shots["hard"], shots["density"], strict=False)
        ]
        print(f"  tell={tell:5}hard saves {with_error(saved)} on density, at the same fleets")


def hiding(games):
    print(f"Shots to sink {games:,} of hard's classic fleets")
    boards = fleets(HARD.place, games, "hidden fleets")
    habits = learn_habits(CLASSIC, fleets(HARD.place, games, "studied fleets"))
    print(f"  density {mean_shots(plain_density, boards)}")
    expecting = mean_shots(lambda view, rng: plain_density(view, rng, habits), boards)
    print(f"  density, having studied {games:,} others {expecting}")


def milliseconds(action, *arguments):
    began = thread_time()
    action(*arguments)
    return 1000 * (thread_time() - began)


def positions(rules, level, games, rng):
    for _ in range(games):
        game = start(rules, [Board.random(rules, rng) for _ in range(rules.players)])
        for view, _move in views(game, [level.fire] * rules.players, rng):
            yield view


def speed(games):
    rng = Random("benchmark speed")
    print("CPU time a move, taken in turns on positions from hard's games")
    for words, count in (
        *((f"tell={tell}", games) for tell in TELLING),
        ("size=26x26", games // 10),
    ):
        seen = list(positions(Rules.parse(words), HARD, count, rng))
        gc.freeze()  # or some move would pay for sweeping them all
        times = [
            [milliseconds(fire, view, rng) for fire in (plain_density, HARD.fire)] for view in seen
        ]
        density, hard = zip(*times, strict=True)
        print(
            f"  {words:12}density {fmean(density):.3f} ms, hard {fmean(hard):.3f} ms"
            f" ({fmean(hard) / fmean(density):.1f}x), at worst {max(hard):.1f} ms"
        )
    worst_cases(rng)


def worst_cases(rng):
    # The random level leaves the most ships wounded, which is the most work to weigh.
    print("Slowest turn and placing on 26x26 with 35 ships of 20 lengths, by shots a turn")
    for shots in (1, 35, 300, 675, "1 tell=hit", "35 tell=sunk"):
        rules = Rules.parse(f"{LARGEST} shots={shots}")
        seen = list(positions(rules, LEVELS["random"], 1, rng))
        seen = seen[:: len(seen) // 50 + 1]
        worst = {
            name: max(milliseconds(level.fire, view, rng) for view in seen)
            for name, level in LEVELS.items()
        }
        print(f"  {shots:<14}" + ", ".join(f"{name} {ms:.1f} ms" for name, ms in worst.items()))
    worst = {
        name: max(milliseconds(level.place, rules, rng) for _ in range(20))
        for name, level in LEVELS.items()
    }
    print("  placing " + ", ".join(f"{name} {ms:.1f} ms" for name, ms in worst.items()))


def fit_skills(wins):
    """The mu of each level that best explains `wins[winner, loser]`, with medium at the default.

    For two settled ratings, PlackettLuce expects the odds exp(difference in mu / (beta √2)).
    That is a Bradley-Terry model, fitted here by Zermelo's iteration.
    """
    strength = {winner: 1.0 for winner, _ in wins}
    for _ in range(10_000):
        for name in strength:
            others = [other for other in strength if other != name]
            # Half a win more keeps a level that never won on the scale.
            won = sum(wins[name, other] + 0.5 for other in others)
            strength[name] = won / sum(
                (wins[name, other] + wins[other, name] + 1) / (strength[name] + strength[other])
                for other in others
            )
    model = PlackettLuce()
    return {
        name: model.mu + sqrt(2) * model.beta * log(value / strength["medium"])
        for name, value in strength.items()
    }


def skill(games):
    print(f"Wins in {games:,} classic games a pair, the first move alternating")
    rng = Random("benchmark skill")
    wins = {}
    for weak, strong in combinations(LEVELS.values(), 2):
        won = [first_wins(CLASSIC, strong, weak, game % 2, rng) for game in range(games)]
        wins[strong.name, weak.name], wins[weak.name, strong.name] = sum(won), games - sum(won)
        print(f"  {strong.name} beats {weak.name}: {with_error([100 * w for w in won])} %")
    for name, mu in sorted(fit_skills(wins).items(), key=lambda item: item[1]):
        print(f"  {name:8}mu {mu:.1f} (levels.py has {LEVELS[name].skill})")


PARTS = {
    "shooting": (shooting, 40_000),
    "baselines": (baselines, 10_000),
    "telling": (telling, 40_000),
    "hiding": (hiding, 10_000),
    "speed": (speed, 200),
    "skill": (skill, 3_000),
}


def measure_parts(parts, names=(), full=False):
    for name in names or parts:
        measure, games = parts[name]
        measure(games if full else games // QUICK_SHARE)


def run_command(parts, description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--part", action="append", choices=parts, help="only this; may be repeated")
    parser.add_argument("--full", action="store_true", help="play every game: about an hour")
    options = parser.parse_args()
    measure_parts(parts, options.part, options.full)


def main():
    measure_parts(PARTS)


if __name__ == "__main__":
    run_command(PARTS, __doc__)
