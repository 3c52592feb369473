"""What entrants and hosts may ask for, and the entries that each request comes to.

A request that has been met already comes to none. A refusal is raised as `Illegal`.
"""

from collections.abc import Mapping

from battleship.core.errors import GameFull, Illegal, WrongPhase
from battleship.tournament import log
from battleship.tournament.state import Entrant, Tournament
from battleship.tournament.terms import KNOCKOUT, SWISS

MOST_ENTRANTS = 512
# Every server replays the log, so what is not a game must not make it grow for ever.
_MOST_TIMES_ENTERED, _MOST_EVER_ENTERED, _MOST_HOST_CHANGES = 20, 10 * MOST_ENTRANTS, 5000


def enter(tournament: Tournament, key: str, name: str) -> list[log.Entry]:
    entrant = tournament.entrants.get(key)
    _check_not_over(tournament)
    if entrant and entrant.state == "in":
        return []
    if key in tournament.removed:
        raise Illegal("the host has removed you from that tournament")
    if tournament.times_entered[key] >= _MOST_TIMES_ENTERED:
        raise Illegal(f"you have entered that tournament {_MOST_TIMES_ENTERED} times already")
    if entrant and tournament.is_knocked_out(entrant):
        raise WrongPhase("you are out of that knockout")
    if entrant is None:
        if tournament.started and tournament.terms.format != SWISS:
            raise WrongPhase(
                f"that {tournament.terms.format} has begun: only swiss takes latecomers"
            )
        if tournament.started and len(tournament.rounds) >= tournament.total_rounds:
            raise WrongPhase("that tournament's last round has begun")
        ever = len(tournament.times_entered)
        if len(tournament.entrants) >= MOST_ENTRANTS or ever >= _MOST_EVER_ENTERED:
            raise GameFull(f"that tournament is full: it takes {MOST_ENTRANTS} entrants")
    return [log.Entered(key, name)]


def withdraw(tournament: Tournament, key: str) -> list[log.Entry]:
    if key not in tournament.times_entered:
        raise Illegal("you have not entered that tournament")
    entrant = tournament.entrants.get(key)
    if tournament.finished or entrant is None or entrant.state != "in":
        return []
    return [log.Left(key, removed=False)]


def remove(tournament: Tournament, key: str, name: str) -> list[log.Entry]:
    """Also after the end, which takes a cheat off the podium."""
    if key in tournament.removed:
        return []
    _entrant(tournament, key, name)
    return [log.Left(key, removed=True)]


def start(tournament: Tournament, ratings: Mapping[str, float]) -> list[log.Entry]:
    """Seed the entrants if that is still to be done, and end any hold."""
    _check_not_over(tournament)
    entries: list[log.Entry] = [log.Held(False)] if tournament.held else []
    if tournament.started:
        return entries
    if len(tournament.entrants) < 2:
        raise WrongPhase("a tournament needs at least 2 entrants")
    seeds = sorted(tournament.entrants, key=lambda key: (key not in ratings, -ratings.get(key, 0)))
    return [*entries, log.Seeded(seeds)]


def hold(tournament: Tournament) -> list[log.Entry]:
    _check_not_over(tournament)
    _check_room_for_a_change(tournament)
    return [] if tournament.held else [log.Held(True)]


def correct(
    tournament: Tournament, round_number: int, key: str, name: str, *, void: bool
) -> list[log.Entry]:
    pairings = _entrant(tournament, key, name).pairings
    pairing = next((each for each in pairings if each.round == round_number), None)
    if pairing is None or pairing.opponent_of(key) is None:
        raise Illegal(f"{name} has no opponent in round {round_number}")
    winner = None if void else key
    if pairing.state != "playing" and pairing.winner == winner:
        return []
    if tournament.terms.format == KNOCKOUT and round_number < len(tournament.rounds):
        raise WrongPhase("a knockout's result cannot be changed once the next round has begun")
    _check_room_for_a_change(tournament)
    return [log.Corrected(pairing.round, pairing.number, winner)]


def finish(tournament: Tournament) -> list[log.Entry]:
    return [] if tournament.finished else [log.Finished()]


def _entrant(tournament: Tournament, key: str, name: str) -> Entrant:
    if key not in tournament.entrants:
        raise Illegal(f"{name} is not in that tournament")
    return tournament.entrants[key]


def _check_not_over(tournament: Tournament) -> None:
    if tournament.finished:
        raise WrongPhase("that tournament is over")


def _check_room_for_a_change(tournament: Tournament) -> None:
    if tournament.host_changes >= _MOST_HOST_CHANGES:
        raise Illegal(f"a tournament takes at most {_MOST_HOST_CHANGES} holds and corrections")
