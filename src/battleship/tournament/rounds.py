"""Whether a tournament has another round, when, and who meets whom in it."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from battleship.tournament import first_shot, knockout, round_robin, swiss
from battleship.tournament.log import Pair
from battleship.tournament.state import Entrant, Pairing, Tournament
from battleship.tournament.terms import KNOCKOUT, ROUND_ROBIN, SWISS

FORGOTTEN_AFTER = 14 * 86_400_000
"""A tournament that has waited this many milliseconds for its host is over."""


def is_over(tournament: Tournament, now: int, resumed: int = 0, *, hurry: bool = False) -> bool:
    """`hurry` cuts a pause short."""
    if tournament.playing:
        return False
    end = ends_at(tournament, resumed)
    forgotten = now - tournament.changed >= FORGOTTEN_AFTER
    return forgotten or (end is not None and (hurry or now >= end))


def ends_at(tournament: Tournament, resumed: int = 0) -> int | None:
    """None unless nothing more can be played, and the host is not holding it.

    If that is for lack of players, there is a pause in which somebody may yet come. It starts
    afresh when the server has `resumed` after an outage.
    """
    if not _is_resting(tournament) or tournament.held or has_another_round(tournament):
        return None
    if not tournament.rounds_left:
        return 0
    terms = tournament.terms
    awaited = any(entrant.state == "absent" for entrant in tournament.entrants.values())
    return max(tournament.changed, resumed) + 1000 * max(terms.pause, terms.wait * awaited)


def next_round_at(tournament: Tournament) -> int | None:
    """None unless it is in a pause that will end by itself."""
    if not is_between_rounds(tournament) or tournament.held:
        return None
    return tournament.round_ended + tournament.terms.pause * 1000 if tournament.rounds else 0


def is_due(tournament: Tournament, now: int, *, hurry: bool = False) -> bool:
    """Whether the next round should begin. `hurry` cuts a pause short."""
    due = next_round_at(tournament)
    return due is not None and (hurry or now >= due)


def is_between_rounds(tournament: Tournament) -> bool:
    return _is_resting(tournament) and has_another_round(tournament)


def _is_resting(tournament: Tournament) -> bool:
    return tournament.started and not (tournament.finished or tournament.playing)


def has_another_round(tournament: Tournament) -> bool:
    if not tournament.rounds_left:
        return False
    players = tournament.still_in()
    if tournament.terms.format == KNOCKOUT:
        return bool(players)
    # Nobody has two byes, so an odd number who have all had one can go no further.
    stuck = tournament.terms.format == SWISS and len(players) % 2 and all(e.byes for e in players)
    return len(players) >= 2 and not stuck


def next_round(tournament: Tournament) -> Sequence[Pair]:
    return draw(tournament)()


def draw(tournament: Tournament) -> Callable[[], Sequence[Pair]]:
    """What makes the next round. It can be sent to another process, since a large Swiss is slow.

    It is the same for the same log, so what is shown in a pause is what then happens.
    """
    done, seeds = len(tournament.rounds), list(tournament.entrants)
    lot = Random(tournament.secret).random() < 0.5
    if tournament.terms.format == SWISS:
        players = [_for_swiss(tournament, each) for each in tournament.still_in()]
        return partial(swiss.pair, players, lot=lot, last=tournament.rounds_left == 1)
    if tournament.terms.format == ROUND_ROBIN:
        coming = round_robin.one_round(seeds, done)
        return partial(list, [*coming.pairs, *([(coming.bye, None)] if coming.bye else [])])
    if done:
        places = [pairing.winner for pairing in tournament.rounds[-1]]
        if tournament.third_is_to_come:
            places += [pairing.loser for pairing in tournament.rounds[-1]]
    else:
        places = knockout.bracket(seeds, tournament.apart)
    rank = {key: seed for seed, key in enumerate(seeds)}
    return partial(list, [_in_order(tournament, pair, rank, lot) for pair in knockout.pair(places)])


def _in_order(tournament: Tournament, pair: Pair, rank: dict[str, int], lot: bool) -> Pair:
    keys = sorted(filter(None, pair), key=rank.__getitem__)
    if len(keys) < 2:
        return (*keys, None, None)[:2]
    higher, lower = (tournament.entrants[key].fired_first for key in keys)
    first = first_shot.goes_to_higher(higher, lower, by_lot=lot == (rank[keys[0]] % 2 == 0))
    return tuple(keys if first else reversed(keys))


def _for_swiss(tournament: Tournament, entrant: Entrant) -> swiss.Player:
    key, points, done = entrant.key, tournament.points(entrant), len(tournament.rounds)
    recent = {
        pairing.round: _float(tournament, entrant, pairing) for pairing in entrant.pairings[-2:]
    }
    return swiss.Player(
        key,
        points,
        met=[other for p in entrant.pairings if p.played and (other := p.opponent_of(key))],
        had_bye=entrant.byes > 0,
        won_unplayed=any(p.winner == key and not p.played for p in entrant.pairings),
        fired_first=entrant.fired_first,
        floats=(recent.get(done, 0), recent.get(done - 1, 0)),
        apart=frozenset(tournament.apart.get(key, ())),
        in_contention=tournament.rounds_left == 1 and 2 * points > done,
    )


def _float(tournament: Tournament, entrant: Entrant, pairing: Pairing) -> int:
    """For one of the last two rounds. A point without playing counts as being paired down."""
    if not pairing.played:
        return swiss.DOWN if pairing.winner == entrant.key else 0

    def points_before(each: Entrant) -> int:
        since = (p for p in each.pairings[-2:] if p.round >= pairing.round)
        return tournament.points(each) - sum(p.winner == each.key for p in since)

    other = tournament.entrants[pairing.opponent_of(entrant.key) or ""]
    lead = points_before(entrant) - points_before(other)
    return swiss.DOWN if lead > 0 else swiss.UP if lead < 0 else 0


def bracket_to_come(tournament: Tournament, latest: Sequence[Pairing]) -> list[Pairing]:
    """A knockout's rounds after `latest`, with whoever is through to them already."""
    coming: list[Pairing] = []
    for number in range(latest[0].round + 1, tournament.total_rounds + 1):
        places = [pairing.winner for pairing in latest]
        if len(latest) == 2 and tournament.terms.third:
            no_loser = [p for p in latest if p.state in ("bye", "void")]
            places += [] if no_loser else [pairing.loser for pairing in latest]
        pairs = enumerate(knockout.pair(places), 1)
        coming += (latest := [Pairing(number, n, pair, "later") for n, pair in pairs])
    return coming
