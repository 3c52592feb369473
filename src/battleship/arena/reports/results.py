"""Results in words and tables, made from what `--json` prints so that the two cannot disagree."""

import math
import shlex
from collections.abc import Iterable, Iterator, Sequence

from battleship.arena.contests.contest import Json
from battleship.arena.reports.faults import explain_all, labelled
from battleship.core.rules import restore_rules
from battleship.core.text import counted, printable
from battleship.text.tables import draw_table

_BAR = 12


def report(results: Json) -> str:
    if not any(bot["games"] for bot in results["bots"]):
        return "Stopped before any game had ended."
    tell = _practice if results["mode"] == "practice" else _round_robin
    sections = [*tell(results), *explain_all(results["faults"]), _saved(results)]
    if results["interrupted"]:
        sections.insert(0, ["Stopped early. These are the results so far."])
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def score_report(results: Json) -> str:
    lines = ["Stopped before the last fleet, so there is no score."]
    if results["score"] is not None:
        lines = [
            "{name} scores {score:.1f} ± {score_error:.1f}.".format_map(results),
            "It needs {mean_shots:.2f} ± {shots_error:.2f} shots to sink a fleet, where "
            "{zero_shots:.2f} scores 0 and {full_shots:.2f} scores 100.".format_map(results),
            f"That is over {counted(results['fleets'], 'fleet')}, seed {results['seed']}.",
        ]
    lines += [_forfeits(results)] if results["forfeits"] else []
    if results["stopped"]:
        lines.append(f"So do the fleets that were left when it was stopped: {results['stopped']}.")
    sections = [lines, *explain_all(results["faults"])]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections)


def _practice(results: Json) -> Iterator[list[str]]:
    bots, levels, whose = results["bots"], results["levels"], results["placed_by"]
    fleet = f"a fleet from {whose}" if whose else "a random fleet"
    yield [f"Practice range: shots to sink {fleet}, seed {results['seed']}", *_legend(bots)]
    rows = [
        [
            row["name"],
            str(row["games"]),
            _figure(row["mean_shots"], ".1f"),
            _figure(row["standard_error"], ".2f"),
            _figure(row["median_shots"], "g"),
            *_timing(row),
        ]
        for row in (*bots, *levels)
    ]
    yield _table(["", "fleets", "mean", "± error", "median", "a move", "longest"], rows)
    yield _histogram([row for row in (*bots, *levels) if row["games"]], _bands(results))
    yield [_comparison(bots[0], level) for level in levels if level["games"]]
    yield [_paired(pair) for pair in results["pairs"] if pair["fleets"]]
    yield [_forfeits(bot) for bot in bots if bot["forfeits"]]


def _forfeits(bot: Json) -> str:
    games = counted(bot["forfeits"], "game")
    return f"{bot['name']} forfeited {games}. A forfeit counts as a whole board of shots."


def _bands(results: Json) -> list[tuple[int, int]]:
    """Tenths of the board, from the fewest shots that can win. A short first band is widened."""
    rules = restore_rules(results["rules"])
    fewest, most = sum(rules.lengths.values()), len(rules.cells)
    width = math.ceil(most / 10)
    tops = [top for top in range(width, most, width) if top >= fewest + width - 1]
    return list(zip([fewest, *(top + 1 for top in tops)], [*tops, most], strict=True))


def _histogram(rows: Sequence[Json], bands: Sequence[tuple[int, int]]) -> list[str]:
    def share(row: Json, low: int, high: int) -> float:
        games: int = sum(row["histogram"].get(str(shots), 0) for shots in range(low, high + 1))
        return games / int(row["games"])

    shares = [[share(row, *band) for row in rows] for band in bands]
    scale = _BAR / max(map(max, shares))
    lines = [
        [f"{low}-{high}", *("#" * round(part * scale) or "." * (part > 0) for part in parts)]
        for (low, high), parts in zip(bands, shares, strict=True)
    ]
    return draw_table(["shots", *(row["name"].ljust(_BAR) for row in rows)], lines)


def _comparison(bot: Json, level: Json) -> str:
    more = bot["mean_shots"] - level["mean_shots"]
    gap = f"{abs(more):.1f} {'more' if more > 0 else 'fewer'} shots than {level['name']}"
    return f"{bot['name']} needs {gap}{', which may be noise' if level['noise'] else ''}."


def _paired(pair: Json) -> str:
    (one, other), more = pair["bots"], pair["difference"]
    words = f"{one} needs {abs(more):.2f} {'more' if more > 0 else 'fewer'} shots than {other}"
    if interval := pair["difference_interval"]:
        low, high = sorted(bound if more > 0 else 0 - bound for bound in interval)
        words += f" (95% interval {low:.2f} to {high:.2f})"
    return f"{words}{', which may be noise' if pair['noise'] else ''}."


def _round_robin(results: Json) -> Iterator[list[str]]:
    bots, pairs = results["bots"], results["pairs"]
    games = sum(bot["games"] for bot in bots) // 2
    title = "Gauntlet" if results["gauntlet"] else "Round robin"
    yield [f"{title}: {counted(games, 'game')}, seed {results['seed']}", *_legend(bots)]
    rows = [
        [
            bot["name"],
            *(str(bot[key]) for key in ("games", "wins", "forfeits")),
            _figure(bot["win_rate"], ".1%"),
            "{:.1%} to {:.1%}".format(*bot["win_rate_interval"]),
            *_timing(bot),
        ]
        for bot in sorted(bots, key=lambda bot: -(bot["win_rate"] or 0))
    ]
    heading = ["", "games", "wins", "forfeits", "win rate", "95% interval", "a move", "longest"]
    yield _table(heading, rows)
    columns = 4 if results["sprt"] else 5  # that test has its own answer about noise
    scores = (_pair(pair)[:columns] for pair in pairs)
    yield _table(["", "score", "Elo", "95% interval", ""][:columns], scores)
    if results["sprt"]:
        yield _sprt(results["sprt"], *pairs[0]["bots"])
    else:
        yield [_gauntlet(pairs) if results["gauntlet"] else _verdict(results)]


def _sprt(test: Json, one: str, other: str) -> list[str]:
    meaning = {
        "H1": f"H1, passed: {one}'s lead over {other} is more than {test['elo0']:g} Elo.",
        "H0": f"H0, failed: {one}'s lead over {other} is less than {test['elo1']:g} Elo.",
        None: "No verdict yet. More games would give one.",
    }
    figures = "LLR {llr:.2f}, with bounds of {bounds[0]:.2f} and {bounds[1]:.2f}"
    return [
        f"SPRT of {{elo0:g}} against {{elo1:g}} Elo: {figures}".format_map(test),
        meaning[test["verdict"]],
    ]


def _gauntlet(pairs: Sequence[Json]) -> str:
    clear = [pair["wins"] for pair in pairs if not pair["noise"]]
    ahead = sum(wins > losses for wins, losses in clear)
    return (
        f"{pairs[0]['bots'][0]} is stronger than {ahead} of its {counted(len(pairs), 'opponent')}, "
        f"and weaker than {len(clear) - ahead}, by more than noise."
    )


def _pair(pair: Json) -> list[str]:
    """With the one that is ahead first."""
    order = -1 if pair["wins"][0] < pair["wins"][1] else 1
    elo, low, high = (
        None if value is None else round(value * order)
        for value in (pair["elo"], *pair["elo_interval"][::order])
    )
    if low is None:
        interval = "-"
    else:
        interval = f"{low:+d} or more" if high is None else f"{low:+d} to {high:+d}"
    return [
        " v ".join(pair["bots"][::order]),
        "{}-{}".format(*pair["wins"][::order]),
        _figure(elo, "+d"),
        interval,
        "may be noise" if pair["noise"] else "",
    ]


def _verdict(results: Json) -> str:
    two = len(results["bots"]) == 2
    if name := results["strongest"]:
        test = ", by the sequential test" if results["sequential"] else ""
        return f"{name} is the {'stronger' if two else 'strongest'}{test}."
    lead = "The difference" if two else "No bot is clearly ahead of all the others: the lead"
    return f"{lead} may be noise. More games would show a smaller difference."


def _saved(results: Json) -> list[str]:
    saved = results["saved"]
    if not saved or (len(saved) == 1 and results["faults"]):  # its fault has said how to see it
        return []
    db = f"--db {shlex.quote(results['db'])}"
    return [
        f"Saved {counted(len(saved), 'game')}.",
        *labelled("list", f"battleship history {db}"),
        *labelled("see one", f"battleship replay {saved[0]['code']} {db}"),
        *labelled("review", f"battleship review {saved[0]['code']} {db}"),
        *labelled("mistakes", f"battleship review --player {results['bots'][0]['name']} {db}"),
    ]


def _legend(bots: Sequence[Json]) -> list[str]:
    return [f"  {bot['name']} is {bot['bot']}" for bot in bots if bot["name"] != bot["bot"]]


def _timing(bot: Json) -> list[str]:
    times = bot["ms_per_move"], bot["longest_move_ms"]
    return ["-" if ms is None else f"{ms:.{2 if ms < 10 else 0}f} ms" for ms in times]


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    return draw_table(headings, rows, right=range(1, len(headings)))
