"""Whether the review tells the truth, and what it costs.

`--full` gives the figures in docs/design/computer-players.md.
The default is a twentieth of the work.
"""

from dataclasses import replace
from itertools import count, islice, pairwise
from math import sqrt
from random import Random
from statistics import correlation, fmean, linear_regression, median, stdev

from battleship.ai import LEVELS
from battleship.ai.review.judging import review
from battleship.ai.review.luck import hidden
from battleship.core.board import Board
from battleship.core.events import Result
from battleship.core.rules import CLASSIC, Rules
from battleship.core.seats import Seat
from tests.ai import habits
from tests.ai.exact import exact_chances
from tests.ai.practice import LARGEST, finished, shots_to_sink
from tests.benchmarks.opponents import measure_parts, milliseconds, run_command, with_error

NAMES = ("random", "easy", "medium", "hard")
HARD = LEVELS["hard"]


def game_of(rules, names, rng):
    """At random fleets."""
    fleets = [Board.random(rules, rng) for _ in names]
    return finished(rules, fleets, [LEVELS[name].fire for name in names], rng)


def reviews(words, names, seed):
    """Without end, each level in turn playing itself."""
    rules, rng = Rules.parse(words), Random(f"benchmark {seed} {words}")
    for number in count():
        yield review(game_of(rules, [names[number % len(names)]] * rules.players, rng))


def calibration(shots):
    print(f"Over {shots:,} shots, by tenths: shots, mean chance, hits, and two standard errors")
    for words, names in (
        ("classic", NAMES),
        ("classic", ["hard"]),
        ("salvo", NAMES),
        ("russian", NAMES),
        ("quick players=3", NAMES),
        ("paper", NAMES),
        ("boxed", NAMES),
        ("tell=hit", NAMES),
    ):
        tenths = [[] for _ in range(10)]
        for done in reviews(words, names, "calibration"):
            for each in done.shots:
                hit = each.shot.result is not Result.MISS
                tenths[min(int(10 * each.chance), 9)].append((each.chance, hit))
            if sum(map(len, tenths)) >= shots:
                break
        print(f"  {words}, fired by {', '.join(names)}")
        for tenth in filter(None, tenths):
            said, came = (100 * fmean(values) for values in zip(*tenth, strict=True))
            error = 200 * sqrt(sum(chance * (1 - chance) for chance, _ in tenth)) / len(tenth)
            verdict = "" if abs(said - came) <= max(2, error) else "  outside"
            print(f"    {len(tenth):6} {said:5.1f} {came:5.1f} ± {error:.1f}{verdict}")


def exactness(games):
    print("Points of difference from a count of every fleet")
    for words in (
        "size=5x5 fleet=2,3,3",
        "size=6x6 fleet=1,2,3 touch=no",
        "size=4x5 fleet=2,2,3,4",
        "size=4x9 fleet=2,3,4 shots=salvo",
        *(f"size=5x5 fleet=2,3,3 tell={tell}" for tell in ("sunk", "ship", "hit")),
    ):
        errors, source = [], reviews(words, NAMES, "exactness")
        for done in (next(source) for _ in range(games)):
            for number, each in enumerate(done.shots):
                exact = exact_chances(done.before(number), each.shot.target)
                errors.append(
                    100 * abs(exact[done.rules.cells.index(each.shot.cell)] - each.chance)
                )
        print(f"  {words}: {len(errors)} shots, mean {fmean(errors):.3f}, most {max(errors):.2f}")


def skill(games):
    print(f"The winner of each of {games} classic games of a level against itself")
    figures = {}
    for name in NAMES:
        source = reviews("classic", [name], f"skill {name}")
        played = [next(source) for _ in range(games)]
        everybody = [player for done in played for player in done.players]
        winners = [done.players[done.winner] for done in played]
        skills = figures[name] = [done.players[0].skill for done in played]
        shots, luck = [p.shots for p in winners], [p.luck for p in winners]
        explained = [p.cost - p.luck for p in winners]
        print(
            f"  {name:7}skill {with_error(skills)} (one game ± {stdev(skills):.1f}),"
            f" shots {fmean(shots):.1f}, cost {fmean(p.cost for p in winners):.1f};"
            f" either player's luck {with_error([p.luck for p in everybody])}\n"
            f"         shots against cost less luck: r {correlation(explained, shots):.2f},"
            f" slope {linear_regression(explained, shots).slope:.2f};"
            f" against luck: r {correlation(luck, shots):.2f}"
        )
    tens = [
        [fmean(figures[name][start : start + 10]) for name in NAMES]
        for start in range(0, games - 9, 10)
    ]
    ordered = sum(all(low < high for low, high in pairwise(ten)) for ten in tens)
    print(f"  ten games each put the levels in order {ordered} times of {len(tens)}")


def hiding(fleets):
    print(f"Shots that hard takes, for {fleets:,} random fleets by how well hidden they are called")
    rng, fifths = Random("benchmark hiding"), [[] for _ in range(5)]
    for _ in range(fleets):
        fleet = Board.random(CLASSIC, rng)
        shots = shots_to_sink(HARD.fire, CLASSIC, fleet, rng)
        fifths[min(int(5 * hidden(fleet, CLASSIC)), 4)].append(shots)
    print("  " + ", ".join(map(with_error, fifths)))


def learning(games):
    print(f"Of {games} classic games, those in which expert is said to have learnt the layout")
    rng, seats = Random("benchmark learning"), [Seat("ann", "", level="expert"), Seat("bob", "")]
    for name, habit, earlier in (
        ("a first game", habits.uniform, 0),
        ("one layout, for the second time", habits.rotating(1), 1),
        ("one layout, for the third time", habits.rotating(1), 2),
        ("along an edge, for the seventh time", habits.edge, 6),
    ):
        said = 0
        for _ in range(games):
            *past, fleet = islice(habit(rng), earlier + 1)
            shooters = [LEVELS["expert"].knowing(habits.past_of(past)).fire, LEVELS["random"].fire]
            game = finished(CLASSIC, [Board.random(CLASSIC, rng), fleet], shooters, rng)
            said += bool(review(replace(game, seats=seats)).players[0].foresaw)
        print(f"  {name}: {said}")


def speed(games):
    print("CPU time of a classic review, over that of hard playing both sides of a game")
    rng = Random("benchmark speed")
    review(game_of(CLASSIC, ["hard"] * 2, rng))
    for name in NAMES:
        playing, reviewing = [], []
        for _ in range(games):
            playing.append(milliseconds(game_of, CLASSIC, ["hard"] * 2, rng))
            reviewing.append(milliseconds(review, game_of(CLASSIC, [name] * 2, rng)))
        ratio = fmean(reviewing) / fmean(playing)
        print(f"  a game of {name:7}{ratio:.2f}x, {median(reviewing):.0f} ms")


def largest(_):
    for words in ("russian", "size=26x26", LARGEST, f"{LARGEST} players=8"):
        rules = Rules.parse(words)
        game = game_of(rules, ["random"] * rules.players, Random("benchmark largest"))
        seconds = milliseconds(review, game) / 1000
        print(f"  {len(game.turns):5} turns of {words[:20]}: {seconds:.1f} s")


PARTS = {
    "calibration": (calibration, 20_000),
    "exactness": (exactness, 20),
    "skill": (skill, 200),
    "hiding": (hiding, 2_000),
    "learning": (learning, 100),
    "speed": (speed, 40),
    "largest": (largest, 0),
}


def main():
    measure_parts(PARTS)


if __name__ == "__main__":
    run_command(PARTS, __doc__)
