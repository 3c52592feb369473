"""A tournament's table, and the few facts that describe it in a list."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from battleship.tournament import rounds
from battleship.tournament.state import Entrant, Tournament
from battleship.tournament.terms import KNOCKOUT, Terms
from battleship.tournament.tie_breaks import Score, accuracies, scores


@dataclass(frozen=True, slots=True)
class Standing:
    """A finished tournament's are stored, so fields may only be added, with defaults."""

    place: int
    key: str
    name: str
    points: int
    tie_break: float
    played: int
    wins: int
    byes: int
    accuracy: float | None
    state: str
    decided_by: str | None = None
    """What puts it above the next row with the same points: `tie-break`, `accuracy` or `seed`."""
    left: bool = False


@dataclass(frozen=True, slots=True)
class Summary:
    """It is stored beside the log, so fields may only be added, with defaults."""

    terms: Terms
    host: str
    created: int
    state: str
    round: int
    rounds: int
    entrants: int
    next_round_at: int | None
    held: bool
    winner: str | None


class _Merit(NamedTuple):
    rank: tuple[float, ...]
    """Where this is equal, a tie-break is needed."""
    tie_break: float
    accuracy: float


def standings(tournament: Tournament) -> list[Standing]:
    """The best first. Those who are level in every way stay in the order of their seeds."""
    score = scores(tournament)
    aim = accuracies(tournament, [key for key in score if score[key].left])
    entrants = tournament.entrants.items()
    merit = {key: _merit(tournament, each, score[key], aim[key] or 0) for key, each in entrants}
    order = sorted(merit, key=merit.__getitem__, reverse=True)
    rows = [
        _standing(tournament, place, tournament.entrants[key], score[key], aim[key])
        for place, key in enumerate(order, 1)
    ]
    if not tournament.rounds:
        return rows
    if tournament.terms.format == KNOCKOUT:
        return rows if tournament.edition == 1 else _sharing_places(tournament, rows, merit)
    for at, (one, other) in enumerate(pairwise(merit[key] for key in order)):
        if one.rank == other.rank and (rows[at].played or rows[at].byes or tournament.finished):
            by = "accuracy" if one.accuracy != other.accuracy else "seed"
            rows[at] = replace(
                rows[at], decided_by="tie-break" if one.tie_break != other.tie_break else by
            )
    return rows


def _merit(tournament: Tournament, entrant: Entrant, score: Score, accuracy: float) -> _Merit:
    counts = entrant.state != "removed"
    if tournament.terms.format != KNOCKOUT:
        return _Merit((counts, not score.left, score.points), score.tie_break, accuracy)
    alive = entrant.state == "in" and not tournament.is_knocked_out(entrant)
    if tournament.edition == 1:
        return _Merit((counts, alive), score.tie_break, accuracy)
    last = entrant.pairings[-1] if entrant.pairings else None
    third = last is not None and tournament.is_for_third(last) and last.winner == entrant.key
    return _Merit((counts, score.tie_break, third, alive and not tournament.finished), 0, 0)


def _sharing_places(
    tournament: Tournament, rows: list[Standing], merit: dict[str, _Merit]
) -> list[Standing]:
    """Those who came equally far share a place. With no champion, nobody has the first."""
    places: dict[_Merit, int] = {}
    shared = [replace(row, place=places.setdefault(merit[row.key], row.place)) for row in rows]
    alone = shared[1].place > 1
    if tournament.finished and not (alone and is_decided(tournament)):
        return [replace(row, place=max(row.place, 2)) for row in shared]
    return shared


def is_decided(tournament: Tournament) -> bool:
    """Ending a knockout early voids the pairings under way, which must crown nobody."""
    if not tournament.rounds_left:
        return tournament.rounds[-1][0].winner is not None
    unbeaten = [e for e in tournament.still_in() if e.wins + e.byes == len(e.pairings)]
    return not (tournament.cut_short or tournament.playing) and len(unbeaten) == 1


def _standing(
    tournament: Tournament, place: int, entrant: Entrant, score: Score, accuracy: float | None
) -> Standing:
    is_out = entrant.state == "in" and tournament.is_knocked_out(entrant)
    return Standing(
        place,
        entrant.key,
        entrant.name,
        score.points,
        score.tie_break if score.tie_break % 1 else int(score.tie_break),
        entrant.decided,
        entrant.wins,
        entrant.byes,
        accuracy,
        "out" if is_out else entrant.state,
        left=score.left,
    )


def summary(tournament: Tournament, table: list[Standing] | None = None) -> Summary:
    """`table` saves making the standings again."""
    state, winner = state_of(tournament), None
    if state == "finished":
        winner = winner_of(tournament, table or standings(tournament))
    return Summary(
        tournament.terms,
        tournament.host_name,
        tournament.created,
        state,
        len(tournament.rounds),
        tournament.total_rounds,
        len(tournament.entrants),
        rounds.next_round_at(tournament),
        tournament.held,
        winner.name if winner else None,
    )


def state_of(tournament: Tournament) -> str:
    if tournament.finished:
        return "finished" if any(e.wins for e in tournament.entrants.values()) else "cancelled"
    if tournament.started:
        return "playing" if tournament.playing else "pause"
    return "open"


def winner_of(tournament: Tournament, table: list[Standing]) -> Standing | None:
    """Of one that is `finished`."""
    leader = table[0]
    if tournament.terms.format == KNOCKOUT and tournament.edition == 1:
        early = tournament.cut_short and tournament.rounds_left
        return leader if len(tournament.still_in()) == 1 and not early else None
    return leader if leader.place == 1 and leader.state != "removed" else None
