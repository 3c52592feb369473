"""A tournament as its log leaves it. Times are milliseconds, and are always passed in."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, assert_never

from battleship.core.codes import code_from
from battleship.core.errors import Malformed
from battleship.tournament import log
from battleship.tournament.terms import KNOCKOUT, SWISS

_GAME_CODE_LENGTH = 10  # so long that no other game has it already


@dataclass(slots=True)
class Pairing:
    round: int
    number: int
    players: log.Pair
    state: Literal["next", "playing", "won", "forfeit", "corrected", "bye", "void"]
    winner: str | None = None
    wins: list[int] = field(default_factory=lambda: [0, 0])
    games: list[str] = field(default_factory=list)
    """While it is `playing`, the last of them has no result yet."""

    @property
    def first_to_fire(self) -> str | None:
        """In its latest game. They take that in turns."""
        return self.players[(len(self.games) - 1) % 2]

    def opponent_of(self, key: str) -> str | None:
        return self.players[self.players[0] == key]


@dataclass(slots=True)
class Entrant:
    key: str
    name: str
    """As they entered."""
    state: Literal["in", "withdrawn", "removed"] = "in"
    pairings: list[Pairing] = field(default_factory=list)
    first_shots: int = 0
    """How many more games they have fired first in than second."""
    shots: int = 0
    hits: int = 0

    @property
    def byes(self) -> int:
        return sum(pairing.state == "bye" for pairing in self.pairings)

    @property
    def wins(self) -> int:
        return sum(pairing.winner == self.key for pairing in self.pairings) - self.byes

    @property
    def opponents(self) -> list[str]:
        return [other for pairing in self.pairings if (other := pairing.opponent_of(self.key))]


class Tournament:
    def __init__(self, hosted: log.Hosted, at: int) -> None:
        self.host, self.host_name, self.terms = hosted.key, hosted.name, hosted.terms
        self.secret = hosted.secret
        self.created = self.changed = self.round_ended = at
        self.entrants: dict[str, Entrant] = {}
        """In the order of entry, and from the start in the order of their seeds."""
        self.removed: set[str] = set()
        self.times_entered: Counter[str] = Counter()
        self.host_changes = 0
        self.starters = 0
        self.rounds: list[list[Pairing]] = []
        self.playing: dict[str, Pairing] = {}
        """By the code of each game whose result is awaited."""
        self.held = self.finished = False
        self.cut_short = False
        """It was finished in the middle of a round."""

    @classmethod
    def replay(cls, lines: str) -> "Tournament":
        """Raises `Malformed`, whatever is wrong with the log."""
        entries = log.read_entries(lines)
        at, hosted = next(entries, (0, None))
        if not isinstance(hosted, log.Hosted):
            raise Malformed("its log does not begin by opening a tournament")
        tournament = cls(hosted, at)
        tournament.apply_stored(entries)
        return tournament

    def apply_stored(self, entries: Iterator[tuple[int, log.Entry]]) -> None:
        for at, entry in entries:
            try:
                self.apply(entry, at)
            except (LookupError, TypeError):
                raise Malformed(
                    f"its log has an entry that cannot have happened: {entry}"
                ) from None

    @property
    def started(self) -> bool:
        return self.starters > 0

    @property
    def total_rounds(self) -> int:
        players = max(self.starters or len(self.entrants), 2)
        halvings, all_meet = (players - 1).bit_length(), players - 1 + players % 2
        if self.terms.format == SWISS:
            return self.terms.rounds or min(max(halvings, 3), all_meet)
        return halvings if self.terms.format == KNOCKOUT else all_meet

    def points(self, entrant: Entrant) -> int:
        return entrant.wins + (entrant.byes if self.terms.format == SWISS else 0)

    def is_knocked_out(self, entrant: Entrant) -> bool:
        if self.terms.format != KNOCKOUT or not entrant.pairings:
            return False
        last = entrant.pairings[-1]
        return last.state != "playing" and last.winner != entrant.key

    def still_in(self) -> list[Entrant]:
        return [e for e in self.entrants.values() if e.state == "in" and not self.is_knocked_out(e)]

    def apply(self, entry: log.Entry, at: int) -> None:
        """Whether an entry is allowed is decided before it is made, in `requests.py`."""
        was_playing = bool(self.playing)
        match entry:
            case log.Hosted():
                raise Malformed("its log opens a tournament twice")
            case log.Entered(key, name):
                self.entrants.setdefault(key, Entrant(key, name)).state = "in"
                self.times_entered[key] += 1
            case log.Left():
                self._leave(entry)
            case log.Seeded(keys):
                self.entrants, self.starters = {key: self.entrants[key] for key in keys}, len(keys)
            case log.Paired(pairs):
                self._begin_round(pairs)
            case log.Played():
                self._count_game(entry)
            case log.Corrected(round_number, number, winner):
                pairing = self.rounds[round_number - 1][number - 1]
                self._decide(pairing, winner, "corrected")
                self.host_changes += 1
            case log.Held(on):
                self.held = on
                self.host_changes += 1
            case log.Finished():
                self.cut_short = was_playing
                for pairing in list(self.playing.values()):
                    self._decide(pairing, None, "forfeit")
                self.finished, self.held = True, False
            case _:
                assert_never(entry)
        self.changed = at
        if was_playing and not self.playing:
            self.round_ended = at

    def _leave(self, left: log.Left) -> None:
        entrant = self.entrants[left.key]
        entrant.state = "removed" if left.removed else "withdrawn"
        if left.removed:
            self.removed.add(left.key)
        if not entrant.pairings and (self.terms.format == SWISS or not self.started):
            del self.entrants[left.key]
        elif entrant.pairings and (last := entrant.pairings[-1]).state == "playing":
            self._decide(last, last.opponent_of(left.key), "forfeit")

    def _begin_round(self, pairs: Sequence[log.Pair]) -> None:
        self.rounds.append([])
        for number, pair in enumerate(pairs, 1):
            pairing = Pairing(len(self.rounds), number, pair, "playing")
            self.rounds[-1].append(pairing)
            entrants = [self.entrants[key] for key in pair if key]
            for entrant in entrants:
                entrant.pairings.append(pairing)
            present = [entrant.key for entrant in entrants if entrant.state == "in"]
            if len(present) == 2:
                self._add_game(pairing)
            elif present and len(entrants) == 1:
                pairing.state, pairing.winner = "bye", present[0]
            else:
                self._decide(pairing, present[0] if present else None, "forfeit")

    def _add_game(self, pairing: Pairing) -> None:
        which = f"{self.secret} {pairing.round} {pairing.number} {len(pairing.games)}"
        code = code_from(int.from_bytes(hashlib.sha256(which.encode()).digest()), _GAME_CODE_LENGTH)
        pairing.games.append(code)
        self.playing[code] = pairing

    def _count_game(self, played: log.Played) -> None:
        pairing, winner = self.playing.pop(played.game), played.winner
        for side, key in enumerate(pairing.players):
            entrant = self.entrants[key or ""]
            entrant.shots += played.shots[side]
            entrant.hits += played.hits[side]
            if any(played.shots):
                entrant.first_shots += 1 if key == pairing.first_to_fire else -1
            pairing.wins[side] += key == winner and not played.no_show
        if winner is None or played.no_show:
            self._decide(pairing, winner, "forfeit")
        elif max(pairing.wins) > self.terms.games // 2:
            self._decide(pairing, winner, "won")
        else:
            self._add_game(pairing)

    def _decide(
        self, pairing: Pairing, winner: str | None, how: Literal["won", "forfeit", "corrected"]
    ) -> None:
        if pairing.games:
            self.playing.pop(pairing.games[-1], None)
        pairing.state, pairing.winner = how if winner else "void", winner
