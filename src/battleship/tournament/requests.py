"""What entrants and hosts may ask for, and the entries that each request comes to.

A request that has been met already comes to none. A refusal is raised as `Illegal`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields

from battleship.core.errors import GameFull, Illegal, WrongPhase
from battleship.tournament import log
from battleship.tournament.state import FEWEST_SWISS_ROUNDS, Entrant, Pairing, Tournament
from battleship.tournament.terms import KNOCKOUT, ROUND_ROBIN, SWISS, Terms

MOST_ENTRANTS = 512
# Every server replays the log, so what is not a game must not make it grow for ever.
_MOST_TIMES_ENTERED, _MOST_EVER_ENTERED, _MOST_HOST_CHANGES = 20, 10 * MOST_ENTRANTS, 5000


def enter(tournament: Tournament, key: str, name: str) -> list[log.Entry]:
    entrant = tournament.entrants.get(key)
    _check_not_over(tournament)
    if entrant and entrant.state == "in":
        return []
    if key in tournament.barred:
        raise Illegal("the host has removed you from that tournament")
    absent = entrant and entrant.state == "absent"  # which happens at most once a round
    if tournament.times_entered[key] >= _MOST_TIMES_ENTERED and not absent:
        raise Illegal(f"you have entered that tournament {_MOST_TIMES_ENTERED} times already")
    if entrant and tournament.is_knocked_out(entrant):
        raise WrongPhase("you are out of that knockout")
    if entrant is None:
        if tournament.started and tournament.terms.format != SWISS:
            raise WrongPhase(
                f"that {tournament.terms.format} has begun: only swiss takes latecomers"
            )
        grows = not tournament.terms.rounds and tournament.total_rounds < FEWEST_SWISS_ROUNDS
        if not (tournament.rounds_left or grows):
            raise WrongPhase("that tournament's last round has begun")
        ever = len(tournament.times_entered)
        if len(tournament.entrants) >= MOST_ENTRANTS or ever >= _MOST_EVER_ENTERED:
            raise GameFull(f"that tournament is full: it takes {MOST_ENTRANTS} entrants")
    return [log.Entered(key, name)]


def come_back(tournament: Tournament, key: str) -> list[log.Entry]:
    """Only for somebody who never meant to go."""
    entrant = tournament.entrants.get(key)
    if tournament.finished or entrant is None or entrant.state != "absent":
        return []
    return [log.Entered(key, entrant.name)]


def count(tournament: Tournament, played: log.Played, absent: Sequence[str]) -> list[log.Entry]:
    """A game's result. Whoever was not there is paired no more until they are back."""
    if (pairing := tournament.playing.get(played.game)) is None:
        return []
    needed = tournament.terms.games // 2
    wins = pairing.wins[pairing.players[1] == played.winner]
    goes_on = played.winner and not played.no_show and wins < needed
    if tournament.terms.format == KNOCKOUT or goes_on:
        return [played]
    return [played, *(log.Left(key, removed=False, why=log.ABSENT) for key in absent)]


def begin_round(pairs: Sequence[log.Pair], away: Sequence[str]) -> list[log.Entry]:
    """A bye has no game to miss, so whoever is `away` gets theirs only by coming back in time."""
    return [log.Paired(pairs), *(log.Left(key, removed=False, why=log.ABSENT) for key in away)]


def withdraw(tournament: Tournament, key: str) -> list[log.Entry]:
    if key not in tournament.times_entered:
        raise Illegal("you have not entered that tournament")
    entrant = tournament.entrants.get(key)
    if tournament.finished or entrant is None or entrant.state not in ("in", "absent"):
        return []
    return [log.Left(key, removed=False)]


def remove(tournament: Tournament, key: str, name: str) -> list[log.Entry]:
    """Also after the end, which takes a cheat off the podium."""
    if key in tournament.barred:
        return []
    return _put_out(tournament, _entrant(tournament, key, name), "")


def ban(tournament: Tournament, key: str) -> list[log.Entry]:
    """They may enter again if the ban is lifted."""
    entrant = tournament.entrants.get(key)
    if tournament.finished or entrant is None or entrant.state == "removed":
        return []
    return _put_out(tournament, entrant, log.BANNED)


def _put_out(tournament: Tournament, entrant: Entrant, why: str) -> list[log.Entry]:
    """A final then waits, so that the host can put the beaten semi-finalist through."""
    left = log.Left(entrant.key, removed=True, why=why)
    if tournament.terms.format != KNOCKOUT or tournament.finished or tournament.held:
        return [left]
    semi = next((p for p in entrant.pairings if p.round == tournament.total_rounds - 1), None)
    beaten = semi.loser if semi and semi.winner == entrant.key else None
    stands_by = beaten and tournament.entrants[beaten].state == "in"
    return [left, log.Held(True)] if stands_by and entrant in tournament.still_in() else [left]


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


def why_fixed(tournament: Tournament, setting: str) -> str | None:
    """None if that field of the terms can still be changed."""
    if setting in ("format", "rule_words", "rated", "private") and tournament.started:
        return "once the tournament has begun"
    if setting in ("games", "wait", "limit") and tournament.playing:
        return "during a round: hold the next one, and change it in the pause"
    if setting == "third" and not tournament.rounds_left:
        return "once the final has begun"
    return None


def amend(tournament: Tournament, terms: Terms) -> list[log.Entry]:
    _check_not_over(tournament)
    for setting in (field.name for field in fields(Terms)):
        changes = getattr(terms, setting) != getattr(tournament.terms, setting)
        if changes and (when := why_fixed(tournament, setting)):
            raise WrongPhase(f"{setting.replace('rule_words', 'rules')} cannot be changed {when}")
    if terms.rounds and terms.rounds < len(tournament.rounds):
        raise WrongPhase(f"round {len(tournament.rounds)} has begun, so rounds cannot be fewer")
    _check_room_for_a_change(tournament)
    return [] if terms == tournament.terms else [log.Amended(terms)]


def check_can_separate(tournament: Tournament) -> None:
    _check_not_over(tournament)
    if tournament.terms.format == ROUND_ROBIN:
        raise Illegal("in a round robin everybody meets everybody")
    if tournament.terms.format == KNOCKOUT and tournament.started:
        raise WrongPhase("that knockout's bracket has been drawn")
    _check_room_for_a_change(tournament)


def separate(tournament: Tournament, names: Mapping[str, str], *, on: bool) -> list[log.Entry]:
    """`names` has the two players, by key."""
    if len(names) != 2:
        raise Illegal("name two different entrants")
    one, other = (_entrant(tournament, key, name).key for key, name in names.items())
    if (other in tournament.apart.get(one, ())) == on:
        return []
    check_can_separate(tournament)
    return [log.Separated(one, other, on)]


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
    _check_room_for_a_change(tournament)
    if winner not in corrections(tournament, pairing):
        raise WrongPhase(
            "once a knockout's next round has begun, a result can be changed only to put "
            "the beaten player through in place of a winner who has gone"
        )
    return [log.Corrected(pairing.round, pairing.number, winner)]


def corrections(tournament: Tournament, pairing: Pairing) -> list[str | None]:
    """To whom the host can give it. None stands for neither."""
    unbegun = pairing.state in ("next", "later")
    if unbegun or not all(pairing.players) or tournament.host_changes >= _MOST_HOST_CHANGES:
        return []
    if tournament.terms.format != KNOCKOUT or pairing.round == len(tournament.rounds):
        playing = pairing.state == "playing"
        return [key for key in (*pairing.players, None) if playing or key != pairing.winner]
    return [stand_in] if (stand_in := stand_in_from(tournament, pairing)) else []


def stand_in_from(tournament: Tournament, pairing: Pairing) -> str | None:
    """Its loser, if they can still take the place of its winner, who has gone from a knockout."""
    if tournament.terms.format != KNOCKOUT or tournament.finished or not pairing.loser:
        return None
    winner, loser = tournament.entrants[pairing.winner or ""], tournament.entrants[pairing.loser]
    last = winner.pairings[-1]
    if winner.state == "in" or loser.state != "in" or last.round < len(tournament.rounds):
        return None
    if last is pairing:
        return loser.key if tournament.rounds_left else None
    given_up = last.state in ("forfeit", "void") and last.winner != winner.key
    return loser.key if given_up and last.round == pairing.round + 1 else None


def finish(tournament: Tournament) -> list[log.Entry]:
    return [] if tournament.finished else [log.Finished(log.EDITION)]


def _entrant(tournament: Tournament, key: str, name: str) -> Entrant:
    if key not in tournament.entrants:
        raise Illegal(f"{name} is not in that tournament")
    return tournament.entrants[key]


def _check_not_over(tournament: Tournament) -> None:
    if tournament.finished:
        raise WrongPhase("that tournament is over")


def _check_room_for_a_change(tournament: Tournament) -> None:
    if tournament.host_changes >= _MOST_HOST_CHANGES:
        raise Illegal(f"a tournament takes at most {_MOST_HOST_CHANGES} changes by its host")
