"""A tournament as its log leaves it. Times are milliseconds, and are always passed in."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import add
from typing import Literal, assert_never

from battleship.core.codes import code_from
from battleship.core.errors import Malformed
from battleship.tournament import log
from battleship.tournament.terms import KNOCKOUT, ROUND_ROBIN, SWISS

_GAME_CODE_LENGTH = 10  # so long that no other game has it already
FEWEST_SWISS_ROUNDS = 3


@dataclass(slots=True)
class Pairing:
    round: int
    number: int
    players: log.Pair
    state: Literal["later", "next", "playing", "won", "forfeit", "corrected", "bye", "void"]
    winner: str | None = None
    wins: tuple[int, int] = (0, 0)
    games: tuple[str, ...] = ()
    """While it is `playing`, the last of them has no result yet."""
    played: bool = False
    """Not a bye, nor given up before its first shot."""
    aim: tuple[int, ...] = (0, 0, 0, 0)
    """The shots of each player, and then the hits of each."""
    abandoned: int = 0
    """How many games it had before one of its players was replaced."""

    @property
    def first_to_fire(self) -> str | None:
        """In its latest game. They take that in turns."""
        return self.players[(len(self.games) - 1) % 2]

    @property
    def loser(self) -> str | None:
        return self.winner and self.opponent_of(self.winner)

    def was_attended_by(self, key: str) -> bool:
        return self.played or key == self.winner

    def opponent_of(self, key: str) -> str | None:
        return self.players[self.players[0] == key]


@dataclass(slots=True, eq=False)
class Entrant:
    key: str
    name: str
    """As they entered."""
    state: Literal["in", "absent", "withdrawn", "removed"] = "in"
    pairings: list[Pairing] = field(default_factory=list)
    shots: int = 0
    hits: int = 0
    # The rest is counted as results come, so that a table never has to go through every pairing.
    wins: int = 0
    byes: int = 0
    decided: int = 0
    """Pairings with an opponent that one of the two has got."""
    attended: int = 0
    """Pairings with an opponent that are over, and that this entrant did not forfeit."""
    missed: int = 0
    """And those that they did forfeit."""
    beaten: set[str] = field(default_factory=set)
    """Kept only in a round robin."""

    @property
    def fired_first(self) -> list[bool]:
        return [pairing.players[0] == self.key for pairing in self.pairings if pairing.played]


class Tournament:
    def __init__(self, hosted: log.Hosted, at: int) -> None:
        self.host, self.host_name, self.terms = hosted.key, hosted.name, hosted.terms
        self.secret = hosted.secret
        self.created = self.changed = self.round_ended = at
        self.entrants: dict[str, Entrant] = {}
        """In the order of entry, and from the start in the order of their seeds."""
        self.barred: set[str] = set()
        """Those whom the host has removed."""
        self.apart: dict[str, set[str]] = {}
        self.times_entered: Counter[str] = Counter()
        self.host_changes = 0
        self.starters = 0
        self.rounds: list[list[Pairing]] = []
        self.playing: dict[str, Pairing] = {}
        """By the code of each game whose result is awaited."""
        self.held = self.finished = False
        self.cut_short = False
        """It was finished in the middle of a round."""
        self.edition = log.EDITION

    @classmethod
    def replay(cls, lines: str) -> "Tournament":
        """Raises `Malformed`, whatever is wrong with the log."""
        entries = log.read_entries(lines)
        tournament = cls.after(None, *next(entries, (0, log.Finished())))
        for at, entry in entries:
            cls.after(tournament, at, entry)
        return tournament

    @classmethod
    def after(cls, tournament: "Tournament | None", at: int, entry: log.Entry) -> "Tournament":
        """Apply a stored entry, which may be the first. Raises `Malformed`."""
        if tournament is None:
            if not isinstance(entry, log.Hosted):
                raise Malformed("its log does not begin by opening a tournament")
            return cls(entry, at)
        try:
            tournament.apply(entry, at)
        except (LookupError, TypeError, ValueError):
            raise Malformed(f"its log has an entry that cannot have happened: {entry}") from None
        return tournament

    @property
    def started(self) -> bool:
        return self.starters > 0

    @property
    def total_rounds(self) -> int:
        grows = self.edition > 1 or not self.started  # latecomers once added no rounds
        players = max(self.starters, len(self.entrants) * grows, 2)
        halvings, all_meet = (players - 1).bit_length(), players - 1 + players % 2
        if self.terms.format == SWISS:
            usual = min(max(halvings, FEWEST_SWISS_ROUNDS), all_meet)
            return max(self.terms.rounds or usual, len(self.rounds))
        return halvings if self.terms.format == KNOCKOUT else all_meet

    @property
    def rounds_left(self) -> int:
        return self.total_rounds - len(self.rounds)

    def points(self, entrant: Entrant) -> int:
        return entrant.wins + (entrant.byes if self.terms.format == SWISS else 0)

    def is_for_third(self, pairing: Pairing) -> bool:
        last = self.terms.format == KNOCKOUT and pairing.round == self.total_rounds
        return last and pairing.number == 2

    def is_knocked_out(self, entrant: Entrant) -> bool:
        """Whether they have lost, and have nothing more to play for."""
        if self.terms.format != KNOCKOUT or not entrant.pairings:
            return False
        last = entrant.pairings[-1]
        if last.state == "playing":
            return False
        if last.winner == entrant.key:
            return self.is_for_third(last)
        return not (last.winner and last.round == len(self.rounds) and self.third_is_to_come)

    @property
    def third_is_to_come(self) -> bool:
        """It takes two semi-finals that each have a loser."""
        if not (self.terms.third and self.rounds and self.rounds_left == 1) or self.finished:
            return False
        return all(pairing.loser or pairing.state == "playing" for pairing in self.rounds[-1])

    def bye_of(self, entrant: Entrant) -> Pairing | None:
        """In the latest round of a Swiss, whether or not they have been there to take it."""
        last = entrant.pairings[-1] if entrant.pairings and self.terms.format == SWISS else None
        return last if last and last.round == len(self.rounds) and not all(last.players) else None

    def still_in(self) -> list[Entrant]:
        return [e for e in self.entrants.values() if e.state == "in" and not self.is_knocked_out(e)]

    def apply(self, entry: log.Entry, at: int) -> None:
        """Whether an entry is allowed is decided before it is made, in `requests.py`."""
        was_playing = bool(self.playing)
        match entry:
            case log.Played():
                self._count_game(entry)
            case log.Hosted():
                raise Malformed("its log opens a tournament twice")
            case log.Entered():
                self._enter(entry)
            case log.Left():
                self._leave(entry)
            case log.Seeded(keys):
                self.entrants, self.starters = {key: self.entrants[key] for key in keys}, len(keys)
            case log.Paired(pairs):
                self._begin_round(pairs)
            case log.Amended() | log.Separated() | log.Corrected() | log.Held():
                self._change(entry)
            case log.Finished(edition):
                self.cut_short = was_playing
                for pairing in list(self.playing.values()):
                    self._decide(pairing, None, "forfeit", played=True)
                self.finished, self.held, self.edition = True, False, edition
            case _:
                assert_never(entry)
        self.changed = at
        if was_playing and not self.playing:
            self.round_ended = at

    def _change(self, entry: log.Amended | log.Separated | log.Corrected | log.Held) -> None:
        self.host_changes += 1
        match entry:
            case log.Amended(terms):
                self.terms = terms
            case log.Separated(one, other, on):
                for key, second in ((one, other), (other, one)):
                    others = self.apart.setdefault(key, set())
                    (others.add if on else others.discard)(second)
            case log.Corrected(round_number, number, winner):
                pairing = self.rounds[round_number - 1][number - 1]
                self._decide(pairing, winner, "corrected", played=pairing.played)
                if self.terms.format == KNOCKOUT and round_number < len(self.rounds):
                    self._exchange(pairing)
            case log.Held(on):
                self.held = on

    def _enter(self, entered: log.Entered) -> None:
        entrant = self.entrants.setdefault(entered.key, Entrant(entered.key, entered.name))
        entrant.state = "in"
        self.times_entered[entered.key] += 1
        if bye := self.bye_of(entrant):
            self._decide(bye, entrant.key, "bye", played=False)

    def _leave(self, left: log.Left) -> None:
        entrant = self.entrants[left.key]
        absent = left.why == log.ABSENT
        entrant.state = "removed" if left.removed else "absent" if absent else "withdrawn"
        if left.removed and left.why != log.BANNED:
            self.barred.add(left.key)
        if not entrant.pairings and (self.terms.format == SWISS or not self.started):
            del self.entrants[left.key]
        elif entrant.pairings and (last := entrant.pairings[-1]).state == "playing":
            played = left.under_fire or any(last.wins)
            self._decide(last, last.opponent_of(left.key), "forfeit", played=played)
        elif absent and (bye := self.bye_of(entrant)):
            self._decide(bye, None, "bye", played=False)

    def _begin_round(self, pairs: Sequence[log.Pair]) -> None:
        self.rounds.append([])
        for number, (one, other) in enumerate(pairs, 1):
            # The entrants' own strings, rather than a copy for each pairing.
            players = one and self.entrants[one].key, other and self.entrants[other].key
            self.rounds[-1].append(Pairing(len(self.rounds), number, players, "playing"))
            self._begin(self.rounds[-1][-1])

    def _begin(self, pairing: Pairing) -> None:
        entrants = [self.entrants[key] for key in pairing.players if key]
        for entrant in entrants:
            entrant.pairings.append(pairing)
        present = [entrant.key for entrant in entrants if entrant.state == "in"]
        if len(present) == 2:
            pairing.played = True
            self._add_game(pairing)
        else:
            how: Literal["bye", "forfeit"] = "bye" if len(entrants) == 1 else "forfeit"
            self._decide(pairing, present[0] if present else None, how, played=False)

    def _exchange(self, corrected: Pairing) -> None:
        """Its two players take each other's places in the latest round, which begin again."""
        pairings = self.rounds[-1]
        stale = [each for each in pairings if {*each.players} & {*corrected.players}]
        for old in stale:
            self._decide(old, None, "forfeit", played=False)
            for key in filter(None, old.players):
                self.entrants[key].pairings.pop()
        for old in stale:
            players = tuple(
                corrected.opponent_of(key) if key and key in corrected.players else key
                for key in old.players
            )
            new = Pairing(old.round, old.number, players, "playing")
            new.abandoned, pairings[old.number - 1] = old.abandoned + len(old.games), new
            self._begin(new)

    def _add_game(self, pairing: Pairing) -> None:
        before = pairing.abandoned + len(pairing.games)
        which = f"{self.secret} {pairing.round} {pairing.number} {before}"
        code = code_from(int.from_bytes(hashlib.sha256(which.encode()).digest()), _GAME_CODE_LENGTH)
        pairing.games += (code,)
        self.playing[code] = pairing

    def _count_game(self, played: log.Played) -> None:
        pairing, winner = self.playing.pop(played.game), played.winner
        for side, key in enumerate(pairing.players):
            entrant = self.entrants[key or ""]
            entrant.shots += played.shots[side]
            entrant.hits += played.hits[side]
        pairing.aim = tuple(map(add, pairing.aim, (*played.shots, *played.hits)))
        if winner is None or played.no_show:
            self._decide(pairing, winner, "forfeit", played=any(pairing.wins))
            return
        side = pairing.players.index(winner)
        pairing.wins = pairing.wins[0] + 1 - side, pairing.wins[1] + side
        if max(pairing.wins) > self.terms.games // 2:
            self._decide(pairing, pairing.players[side], "won", played=True)
        else:
            self._add_game(pairing)

    def _decide(
        self,
        pairing: Pairing,
        winner: str | None,
        how: Literal["won", "forfeit", "corrected", "bye"],
        *,
        played: bool,
    ) -> None:
        if pairing.state != "playing":
            self._tally(pairing, -1)
        elif pairing.games:
            self.playing.pop(pairing.games[-1], None)
        pairing.state, pairing.winner, pairing.played = how if winner else "void", winner, played
        self._tally(pairing, 1)

    def _tally(self, pairing: Pairing, sign: int) -> None:
        winner, loser = pairing.winner, pairing.loser
        if not all(pairing.players):
            if winner:
                self.entrants[winner].byes += sign
            return
        for key in filter(None, pairing.players):
            entrant = self.entrants[key]
            entrant.decided += sign * bool(winner)
            entrant.attended += sign * pairing.was_attended_by(key)
            entrant.missed += sign * (not pairing.was_attended_by(key))
        if winner and loser:
            entrant = self.entrants[winner]
            entrant.wins += sign
            if self.terms.format == ROUND_ROBIN:
                (entrant.beaten.add if sign > 0 else entrant.beaten.discard)(loser)
