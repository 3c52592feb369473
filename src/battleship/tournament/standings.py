"""A tournament's table, and the few facts that describe it in a list."""

from collections.abc import Mapping
from dataclasses import dataclass

from battleship.tournament import rounds
from battleship.tournament.state import Entrant, Tournament
from battleship.tournament.terms import KNOCKOUT, SWISS, Terms


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    points: int
    tie_break: int
    played: int
    wins: int
    byes: int
    accuracy: float | None
    state: str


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


def standings(tournament: Tournament) -> list[Standing]:
    """The best first. Those who are level in every way stay in the order of their seeds."""
    points = {key: tournament.points(entrant) for key, entrant in tournament.entrants.items()}
    rows = [_standing(tournament, entrant, points) for entrant in tournament.entrants.values()]

    def merit(row: Standing) -> tuple[object, ...]:
        if tournament.terms.format == KNOCKOUT:
            return row.state != "removed", row.state == "in", row.tie_break, row.accuracy or 0
        return row.state != "removed", row.points, row.tie_break, row.accuracy or 0

    return sorted(rows, key=merit, reverse=True)


def _standing(tournament: Tournament, entrant: Entrant, points: Mapping[str, int]) -> Standing:
    decided = [pairing for pairing in entrant.pairings if pairing.winner]
    met = [(other, p.winner) for p in decided if (other := p.opponent_of(entrant.key))]
    if tournament.terms.format == SWISS:
        tie_break = sum(points[other] for other, _ in met)
    elif tournament.terms.format == KNOCKOUT:
        tie_break = entrant.wins + entrant.byes
    else:
        own = points[entrant.key]
        tie_break = sum(winner == entrant.key and points[other] == own for other, winner in met)
    is_out = entrant.state == "in" and tournament.is_knocked_out(entrant)
    return Standing(
        entrant.name,
        points[entrant.key],
        tie_break,
        len(met),
        entrant.wins,
        entrant.byes,
        100 * entrant.hits / entrant.shots if entrant.shots else None,
        "out" if is_out else entrant.state,
    )


def summary(tournament: Tournament) -> Summary:
    state, winner = "open", None
    if tournament.finished:
        has_result = any(entrant.wins for entrant in tournament.entrants.values())
        state, winner = ("finished", _winner(tournament)) if has_result else ("cancelled", None)
    elif tournament.started:
        state = "playing" if tournament.playing else "pause"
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
        winner,
    )


def _winner(tournament: Tournament) -> str | None:
    leader = standings(tournament)[0]
    if tournament.terms.format != KNOCKOUT:
        return None if leader.state == "removed" else leader.name
    # Ending it early voids the pairings under way, which must not crown whoever had a bye.
    if tournament.cut_short and len(tournament.rounds) < tournament.total_rounds:
        return None
    return leader.name if len(tournament.still_in()) == 1 else None
