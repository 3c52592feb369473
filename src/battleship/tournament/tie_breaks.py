"""What each format ranks its entrants by. `standings.py` puts them in order."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from battleship.tournament.state import Entrant, Tournament
from battleship.tournament.terms import KNOCKOUT, SWISS


class Score(NamedTuple):
    points: int
    tie_break: float
    left: bool = False
    """They stand below all who have not, whatever their points."""


def scores(tournament: Tournament) -> dict[str, Score]:
    if tournament.edition == 1:
        return _as_first_announced(tournament)
    if tournament.terms.format == SWISS:
        return _buchholz(tournament)
    if tournament.terms.format == KNOCKOUT:
        entrants = tournament.entrants.items()
        return {key: Score(each.wins, _rounds_won(tournament, each)) for key, each in entrants}
    stayed = {key for key, each in tournament.entrants.items() if not has_left(tournament, each)}
    return _between_equals(tournament, stayed)


def accuracies(tournament: Tournament, left: Collection[str]) -> dict[str, float | None]:
    """Percentages, without the games against those who have `left`."""
    aim = {key: [each.shots, each.hits] for key, each in tournament.entrants.items()}
    for key in left:
        for pairing in tournament.entrants[key].pairings:
            if pairing.games:
                side = pairing.players[0] == key
                other = aim[pairing.players[side] or ""]
                other[0] -= pairing.aim[side]
                other[1] -= pairing.aim[2 + side]
    return {key: 100 * hits / shots if shots else None for key, (shots, hits) in aim.items()}


def _buchholz(tournament: Tournament) -> dict[str, Score]:
    """The opponents' points, with unplayed rounds as in FIDE's C.07, article 16, of March 2026."""
    rounds, entrants = len(tournament.rounds), tournament.entrants.items()
    worth = {key: tournament.points(e) + _rounds_gone(e, rounds) / 2 for key, e in entrants}
    found = {}
    for key, entrant in entrants:
        own, total, alone = tournament.points(entrant), 0.0, rounds
        for pairing in entrant.pairings:
            if other := pairing.opponent_of(key):
                total += worth[other] if pairing.played else min(own, worth[other])
                alone -= 1
        found[key] = Score(own, total + alone * min(own, rounds / 2))
    return found


def _rounds_gone(entrant: Entrant, rounds: int) -> int:
    """Those in which they were not paired, since the last that they came to."""
    for later, pairing in enumerate(reversed(entrant.pairings)):
        if pairing.was_attended_by(entrant.key):
            return rounds - pairing.round - later
    return rounds - len(entrant.pairings)


def has_left(tournament: Tournament, entrant: Entrant) -> bool:
    unfinished = entrant.attended < len(tournament.entrants) - 1
    gone = entrant.state == "removed" or (entrant.state != "in" and unfinished)
    return gone or has_missed_too_much(tournament, entrant)


def has_missed_too_much(tournament: Tournament, entrant: Entrant) -> bool:
    """Of a round robin. Merely coming back must not turn several forfeits into others' points."""
    if entrant.missed < 2:
        return False
    latest = next(pairing for pairing in reversed(entrant.pairings) if all(pairing.players))
    half = 2 * entrant.missed >= len(tournament.entrants) - 1
    return half or not latest.was_attended_by(entrant.key)


def _between_equals(tournament: Tournament, stayed: set[str]) -> dict[str, Score]:
    """Only games against those who stayed count, and then those against equals."""
    gone = tournament.entrants.keys() - stayed
    points = {key: e.wins - len(e.beaten & gone) for key, e in tournament.entrants.items()}
    equals = defaultdict(set)
    for key in stayed:
        equals[points[key]].add(key)
    return {
        key: Score(points[key], len(each.beaten & equals[points[key]]))
        if key in stayed
        else Score(points[key], 0, left=True)
        for key, each in tournament.entrants.items()
    }


def _rounds_won(tournament: Tournament, entrant: Entrant) -> int:
    """Third place is no round of the bracket."""
    won = (pairing for pairing in entrant.pairings if pairing.winner == entrant.key)
    return sum(not tournament.is_for_third(pairing) for pairing in won)


def _as_first_announced(tournament: Tournament) -> dict[str, Score]:
    """For a tournament that ended when a bye added nothing, and a leaver's games counted."""
    entrants, points = tournament.entrants, tournament.points
    if tournament.terms.format == KNOCKOUT:
        return {key: Score(each.wins, each.wins + each.byes) for key, each in entrants.items()}
    if tournament.terms.format != SWISS:
        return _between_equals(tournament, set(entrants))
    found = {}
    for key, each in entrants.items():
        met = [other for p in each.pairings if p.winner and (other := p.opponent_of(key))]
        found[key] = Score(points(each), sum(points(entrants[other]) for other in met))
    return found
