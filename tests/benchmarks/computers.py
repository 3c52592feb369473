"""The computer's levels and the review: how good and how quick, and what a rating is worth.

The fleets here come from seeds that tuning never uses. `FULL=1` gives the figures in the docs,
and the default is a twentieth of the games.
"""

import gc
import os
from dataclasses import replace
from functools import partial
from itertools import combinations, count, islice, pairwise
from math import log, sqrt
from random import Random
from statistics import correlation, fmean, median, stdev

from openskill.models import PlackettLuce

from battleship.ai import GAMES_STUDIED, LEVELS, Move
from battleship.ai.review.judging import review
from battleship.ai.review.luck import hidden
from battleship.core.board import Board
from battleship.core.events import Result
from battleship.core.rules import CLASSIC, Rules
from battleship.core.seats import Seat
from battleship.core.tell_rules import TELL_RULES
from battleship.store.ratings import PROVISIONAL_GAMES, Skill, after_game
from tests.ai import habits
from tests.ai.exact import exact_chances
from tests.ai.practice import (
    LARGEST,
    finished,
    first_wins,
    learn_habits,
    plain_density,
    shots_for_hard,
    shots_to_sink,
    start,
    views,
)
from tests.benchmarks.rig import milliseconds

NAMES = ("random", "easy", "medium", "hard")  # with no history, `expert` is only `hard` again
SHOOTERS = {name: LEVELS[name].fire for name in NAMES} | {"density": plain_density}
HARD, EXPERT = LEVELS["hard"], LEVELS["expert"]
AS_HARD = Skill.of_level(HARD.skill)
TELLING = {tell: Rules.parse(f"tell={tell}") for tell in TELL_RULES}
IN_STEP, SERIES = 250, 20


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


def shooting(games):
    print("Shots to sink random classic fleets, with the standard error")
    boards = fleets(Board.random, games, "random fleets")
    for name, fire in SHOOTERS.items():
        some = boards if name == "hard" else boards[: games // 4]
        print(f"  {name:8}{mean_shots(fire, some)} over {len(some):,}")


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


def positions(rules, level, games, rng):
    for _ in range(games):
        game = start(rules, [Board.random(rules, rng) for _ in range(rules.players)])
        for view, _move in views(game, [level.fire] * rules.players, rng):
            yield view


def speed(games):
    rng = Random("benchmark speed")
    print("CPU time a move, taken in turns on positions from hard's games")
    for words, played in (
        *((f"tell={tell}", games) for tell in TELLING),
        ("size=26x26", games // 10),
    ):
        seen = list(positions(Rules.parse(words), HARD, played, rng))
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
    print("Slowest turn in ms, on 26x26 with 35 ships of 20 lengths, by shots a turn")
    for shots in (1, 35, 675):
        seen = list(positions(Rules.parse(f"{LARGEST} shots={shots}"), LEVELS["random"], 1, rng))
        seen = seen[:: len(seen) // 50 + 1]
        worst = {n: max(milliseconds(LEVELS[n].fire, view, rng) for view in seen) for n in NAMES}
        print(f"  {shots:<5}" + ", ".join(f"{name} {ms:.1f}" for name, ms in worst.items()))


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
    for weak, strong in combinations(map(LEVELS.get, NAMES), 2):
        won = [first_wins(CLASSIC, strong, weak, game % 2, rng) for game in range(games)]
        wins[strong.name, weak.name], wins[weak.name, strong.name] = sum(won), games - sum(won)
        print(f"  {strong.name} beats {weak.name}: {with_error([100 * w for w in won])} %")
    for name, mu in sorted(fit_skills(wins).items(), key=lambda item: item[1]):
        print(f"  {name:8}mu {mu:.1f} (levels.py has {LEVELS[name].skill})")


def expert_after(boards):
    return EXPERT.knowing(habits.past_of(boards)).fire


def after_seeing(habit, seen, games, seed, *, compare=True):
    """Each game is against a new player with that habit."""
    experts, hards = [], []
    for game in range(games):
        *past, fleet = islice(habit(Random(f"benchmark {seed} {game}")), seen + 1)
        fire = expert_after(past)
        experts.append(shots_to_sink(fire, CLASSIC, fleet, Random(game)))
        if compare:
            hards.append(shots_to_sink(HARD.fire, CLASSIC, fleet, Random(game)))
    beside = f", hard {with_error(hards)}" if compare else ""
    print(f"  {seed}, {seen} seen, {games:,} games: expert {with_error(experts)}{beside}")


def no_habit(games):
    after_seeing(habits.uniform, 10, games, "uniformly random", compare=False)


def habit_by_habit(games):
    after_seeing(habits.rotating(1), 3, games, "the same layout")
    for name in (
        *("three layouts in turn", "one layout, mirrored", "one layout, nudged", "along an edge"),
        *("in the middle", "in the left half", "clustered", "never touching", "all horizontal"),
    ):
        after_seeing(habits.HABITS[name], 10, games, name)


def shunning(rng):
    """A player who runs `expert` at home, and picks the fleet that it takes longest to find."""
    past = []
    while True:
        fire = expert_after(past)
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
    "a new habit every game": habits.switching(list(habits.HABITS.values()), 1),
    "the worst of three fleets for expert": shunning,
}


def bluffs(games):
    print(f"Shots more than hard's a game, over series of {SERIES}")
    for name, bluff in BLUFFS.items():
        losses = []
        for series in range(max(games // SERIES, 2)):
            rng, more = Random(f"benchmark {name} {series}"), []
            boards = list(islice(bluff(rng), SERIES))
            for game, fleet in enumerate(boards):
                shots = shots_to_sink(expert_after(boards[:game]), CLASSIC, fleet, rng)
                more.append(shots - shots_to_sink(HARD.fire, CLASSIC, fleet, rng))
            losses.append(fmean(more))
        print(f"  {name}: {with_error(losses)}")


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


def expert_hiding(games):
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
            boards = [[Board.random(CLASSIC, rng) for _ in range(2)] for _ in range(5)]
            past = [finished(CLASSIC, two, [plain_density, fire], rng).conduct(1) for two in boards]
            for level in (HARD, EXPERT):
                fleet = level.knowing({1: past}).place(CLASSIC, rng)
                shots[level.name].append(shots_to_sink(fire, CLASSIC, fleet, rng))
        print(f"  {name}: " + ", ".join(f"{who} {with_error(n)}" for who, n in shots.items()))


def expert_skill(games):
    print(f"Wins in matches of {SERIES} classic games, each begun with no history")
    beta = PlackettLuce().beta
    for other in (HARD, LEVELS["medium"]):
        rng, won, past = Random(f"benchmark skill {other.name}"), [], []
        for game in range(games):
            past = past[-GAMES_STUDIED:] if game % SERIES else []
            levels = [EXPERT.knowing({1: past}), other]
            boards = [level.place(CLASSIC, rng) for level in levels]
            played = finished(CLASSIC, boards, [level.fire for level in levels], rng, game % 2)
            won.append(played.winner == 0)
            past.append(played.conduct(1))
        mu = other.skill + sqrt(2) * beta * log((sum(won) + 0.5) / (games - sum(won) + 0.5))
        rate = with_error([100 * each for each in won])
        print(f"  beats {other.name}: {rate} %, so mu {mu:.1f} (levels.py has {EXPERT.skill})")


def game_of(rules, names, rng):
    """At random fleets."""
    boards = [Board.random(rules, rng) for _ in names]
    return finished(rules, boards, [LEVELS[name].fire for name in names], rng)


def reviews(words, names, seed):
    """Without end, each level in turn playing itself."""
    rules, rng = Rules.parse(words), Random(f"benchmark {seed} {words}")
    for number in count():
        yield review(game_of(rules, [names[number % len(names)]] * rules.players, rng))


def calibration(shots):
    print("By tenths: shots, mean chance, hits, and two standard errors")
    for words, names in (
        ("classic", ["hard"]),
        *((words, NAMES) for words in ("classic", "salvo", "russian", "quick players=3")),
        *((words, NAMES) for words in ("paper", "boxed", "tell=hit")),
    ):
        tenths = [[] for _ in range(10)]
        for done in reviews(words, names, "calibration"):
            for each in done.shots:
                hit = each.shot.result is not Result.MISS
                tenths[min(int(10 * each.chance), 9)].append((each.chance, hit))
            if sum(map(len, tenths)) >= shots * (5 if words == "tell=hit" else 1):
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
        errors = []
        for done in islice(reviews(words, NAMES, "exactness"), games):
            for number, each in enumerate(done.shots):
                exact = exact_chances(done.before(number), each.shot.target)
                errors.append(
                    100 * abs(exact[done.rules.cells.index(each.shot.cell)] - each.chance)
                )
        print(f"  {words}: {len(errors)} shots, mean {fmean(errors):.3f}, most {max(errors):.2f}")


def review_skill(games):
    print(f"Over {games} classic games of a level against itself")
    figures = {}
    for name in NAMES:
        played = list(islice(reviews("classic", [name], f"skill {name}"), games))
        winners = [done.players[done.winner] for done in played]
        figures[name] = [done.players[0].skill for done in played]
        luck = [player.luck for done in played for player in done.players]
        fit = correlation([p.cost - p.luck for p in winners], [p.shots for p in winners])
        print(
            f"  {name:7}skill {with_error(figures[name])}, luck {with_error(luck)};"
            f" the winner's shots against cost less luck: r {fit:.2f}"
        )
    tens = [
        [fmean(figures[name][start : start + 10]) for name in NAMES]
        for start in range(0, games - 9, 10)
    ]
    ordered = sum(all(low < high for low, high in pairwise(ten)) for ten in tens)
    print(f"  ten games each put the levels in order {ordered} times of {len(tens)}")


def review_hiding(games):
    print(f"Shots that hard takes, for {games:,} random fleets by how well hidden they are called")
    rng, fifths = Random("benchmark hiding"), [[] for _ in range(5)]
    for _ in range(games):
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
            shooters = [expert_after(past), LEVELS["random"].fire]
            game = finished(CLASSIC, [Board.random(CLASSIC, rng), fleet], shooters, rng)
            said += bool(review(replace(game, seats=seats)).players[0].foresaw)
        print(f"  {name}: {said}")


def review_speed(games):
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


def honest(games, rng):
    """They win half of their games against `hard`."""
    skill = Skill()
    for _ in range(games):
        skill = (
            after_game(skill, AS_HARD)[0] if rng.random() < 0.5 else after_game(AS_HARD, skill)[1]
        )
    return skill


def typical_honest_rating(games):
    rng = Random(1)
    return median(honest(games, rng).rating for _ in range(51))


def farmed(names, wins_each, new_loser=Skill):
    skill = Skill()
    for _ in range(names):
        loser = new_loser()
        for _ in range(wins_each):
            skill, loser = after_game(skill, loser)
    return skill


def ring(names):
    """Each loser has first been raised by throw-away names of its own."""
    raised = farmed(PROVISIONAL_GAMES, 1)
    return farmed(names, 1, lambda: raised)


def ratings():
    for games in (10, 30, 100):
        print(f"as good as hard, {games} games: {typical_honest_rating(games):.1f}")
    for names, wins_each in ((12, 1), (12, 10), (1000, 1), (1, 1000)):
        print(f"{wins_each} wins over each of {names} names: {farmed(names, wins_each).rating:.1f}")
    for names in (12, 1000):
        print(f"a win over each of {names} names that were raised first: {ring(names).rating:.1f}")


def sized(part, games):
    return partial(part, games if os.environ.get("FULL") == "1" else games // 20)


PARTS = {
    "levels.shooting": sized(shooting, 40_000),
    "levels.telling": sized(telling, 40_000),
    "levels.hiding": sized(hiding, 10_000),
    "levels.speed": sized(speed, 200),
    "levels.skill": sized(skill, 3_000),
    "expert.habits": sized(habit_by_habit, 400),
    "expert.bluffs": sized(bluffs, 240),
    "expert.hiding": sized(expert_hiding, 400),
    "expert.skill": sized(expert_skill, 1_500),
    "expert.uniform": sized(no_habit, 12_000),
    "review.calibration": sized(calibration, 20_000),
    "review.exactness": sized(exactness, 20),
    "review.skill": sized(review_skill, 200),
    "review.hiding": sized(review_hiding, 2_000),
    "review.learning": sized(learning, 100),
    "review.speed": sized(review_speed, 40),
    "ratings": ratings,
}
