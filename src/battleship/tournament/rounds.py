"""Whether a tournament has another round, when, and who meets whom in it."""

from collections.abc import Sequence
from itertools import islice
from random import Random

from battleship.tournament import knockout, round_robin, swiss
from battleship.tournament.log import Pair
from battleship.tournament.state import Tournament
from battleship.tournament.terms import ROUND_ROBIN, SWISS

FORGOTTEN_AFTER = 14 * 86_400_000
"""A tournament that has waited this many milliseconds for its host is over."""


def is_over(tournament: Tournament, now: int) -> bool:
    if tournament.playing:
        return False
    if tournament.started and not _has_another_round(tournament):
        return True
    return now - tournament.changed >= FORGOTTEN_AFTER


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
    under_way = tournament.started and not (tournament.finished or tournament.playing)
    return under_way and _has_another_round(tournament)


def _has_another_round(tournament: Tournament) -> bool:
    if len(tournament.rounds) >= tournament.total_rounds:
        return False
    if tournament.terms.format == SWISS:
        return swiss.can_pair(_swiss_players(tournament))
    return len(tournament.still_in()) >= 2


def next_round(tournament: Tournament) -> Sequence[Pair]:
    """The same for the same log, so what is shown in a pause is what then happens."""
    done, seeds = len(tournament.rounds), list(tournament.entrants)
    if tournament.terms.format == ROUND_ROBIN:
        coming = next(islice(round_robin.rounds(seeds), done, None))
        return [*coming.pairs, *([(coming.bye, None)] if coming.bye else [])]
    draw = Random(f"{tournament.secret} {done}")
    pairs: Sequence[Pair]
    if tournament.terms.format == SWISS:
        players = _swiss_players(tournament)
        draw.shuffle(players)
        pairs = swiss.pair(players)
    elif done:
        pairs = knockout.pair([pairing.winner for pairing in tournament.rounds[-1]])
    else:
        pairs = knockout.pair(knockout.bracket(seeds))

    def claim_to_fire_first(key: str | None) -> tuple[bool, int, float]:
        return key is None, tournament.entrants[key].first_shots if key else 0, draw.random()

    return [sorted(pair, key=claim_to_fire_first) for pair in pairs]


def _swiss_players(tournament: Tournament) -> list[swiss.Player]:
    return [
        swiss.Player(e.key, tournament.points(e), e.opponents, e.byes > 0, e.first_shots)
        for e in tournament.still_in()
    ]
