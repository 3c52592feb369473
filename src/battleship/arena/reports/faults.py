"""Bots' faults, as JSON and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from battleship.arena.contests.contest import Json
from battleship.arena.play.records import GameResult
from battleship.core.text import counted

_LONGEST_ANSWER = 120
_GAMES_LISTED = 5


def describe_faults(game: GameResult) -> list[Json]:
    """Each fault of a game, as `--json` prints it."""
    return [
        {"game": game.number, "bot": own.name, "opponent": other.name} | asdict(fault)
        for own, other in (game.seats, game.seats[::-1])
        for fault in own.faults
    ]


def explain_all(faults: Sequence[Json]) -> Iterator[list[str]]:
    """The first of each bot's faults of each kind in full, and where the others are."""
    groups: dict[tuple[str, str], list[Json]] = {}
    for fault in sorted(faults, key=lambda fault: not fault["forfeit"]):
        groups.setdefault((fault["bot"], fault["kind"]), []).append(fault)
    for first, *rest in groups.values():
        cost = ", forfeited" if first["forfeit"] else ""
        lines = [f"Game {first['game']} against {first['opponent']}{cost}", *explain(first)]
        if rest:
            games = ", ".join(str(fault["game"]) for fault in rest[:_GAMES_LISTED])
            others = f"{counted(len(rest), 'more game')}: {games}"
            lines += labelled("likewise", others + ", ..." * (len(rest) > _GAMES_LISTED))
        yield lines


def explain(fault: Json) -> list[str]:
    answered = fault["answered"]
    if answered and len(answered) > _LONGEST_ANSWER:
        answered = f"{answered[:_LONGEST_ANSWER]}..."
    return [
        *labelled(fault["kind"], f"{fault['bot']} {fault['what']}"),
        *labelled("was sent", fault["sent"]),
        *labelled("answered", answered or (fault["sent"] and "(nothing)")),
        *labelled("why not", fault["refusal"]),
        *labelled("stderr", fault["stderr"]),
        *labelled("see it", fault["replay"]),
    ]


def labelled(label: str, text: str | None) -> list[str]:
    lines = text.expandtabs(4).split("\n") if text else []
    return [f"  {'' if number else label:<10}{line}" for number, line in enumerate(lines)]
