"""A tournament in sentences, and what one viewer may do in it. Every client shows these."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from battleship.core.durations import describe_seconds
from battleship.core.errors import Illegal
from battleship.core.text import counted
from battleship.tournament import requests, round_robin, rounds
from battleship.tournament.standings import Standing, is_decided, state_of, winner_of
from battleship.tournament.state import Entrant, Pairing, Tournament
from battleship.tournament.terms import KNOCKOUT, ROUND_ROBIN, SWISS
from battleship.tournament.tie_breaks import has_left, has_missed_too_much

_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_GONE = {"absent": "is away", "withdrawn": "has withdrawn", "removed": "was removed"}
_ORDER = {
    SWISS: "Level points go by the opponents' points, then by hit rate, then by seeding.",
    ROUND_ROBIN: "Level points go by the games between those players, then by hit rate, then by "
    "seeding.",
    KNOCKOUT: "",
}
_MOST_NEWS = 3
_SETTINGS = ("format", "rule_words", "games", "pause", "wait", "limit", "rated", "private")


class Sentence(NamedTuple):
    text: str
    due: int | None = None
    """If it has one, the text is to go on with the time left until then: "… in 20 s"."""


def describe_place(row: Standing, format_name: str) -> str:
    """Why it stands where it does, if the points do not show that."""
    if row.left and row.state != "removed":
        return "below all who stayed"
    if row.decided_by == "tie-break":
        what = "opponents' points" if format_name == SWISS else "wins among equals"
        return f"ahead on {what}, {row.tie_break}"
    if row.decided_by == "accuracy":
        return f"ahead on hit rate, {row.accuracy or 0:.1f}%"
    return "ahead on seeding" if row.decided_by else ""


class Story:
    """`names` has what each entrant is called today, and `coming` the pairings not yet begun."""

    def __init__(
        self, tournament: Tournament, names: Mapping[str, str], coming: Sequence[Pairing] = ()
    ) -> None:
        self._tournament, self._names, self._coming = tournament, names, coming
        self._format = tournament.terms.format

    def round_name(self, number: int) -> str:
        to_go = self._tournament.total_rounds - number
        named = self._format == KNOCKOUT and 0 <= to_go < len(_LAST_ROUNDS)
        return _LAST_ROUNDS[to_go] if named else f"Round {number}"

    def gone(self, pairing: Pairing) -> list[str]:
        entrants = self._tournament.entrants
        return [key for key in pairing.players if key and entrants[key].state != "in"]

    def result(self, pairing: Pairing) -> str:
        """How a pairing stands. A score has the winner's, or the leader's, first."""
        winner, most, least = self._name(pairing.winner), max(pairing.wins), min(pairing.wins)
        match pairing.state:
            case "next" | "later":
                return self._prospect(pairing)
            case "playing" if most > least:
                ahead = pairing.players[pairing.wins.index(most)]
                return f"{self._name(ahead)} leads {most}\u2013{least}"
            case "playing":
                return f"level at {most}\u2013{least}" if most else "playing"
            case "won":
                return f"{winner} won" + f" {most}\u2013{least}" * (most > 1)
            case "forfeit":
                return f"{winner} won by forfeit" + self._why(pairing.loser)
            case "corrected":
                return f"given to {winner} by the host"
            case "bye":
                return "a bye, worth a point" if self._format == SWISS else "a bye"
        tournament = self._tournament
        if not all(pairing.players):
            return "not played" + self._why(pairing.players[0])
        cut = tournament.cut_short and pairing.round == len(tournament.rounds) and pairing.played
        return "not finished" if cut else "given to neither" if pairing.played else "not played"

    def _prospect(self, pairing: Pairing) -> str:
        gone = self.gone(pairing)
        here = [key for key in pairing.players if key and key not in gone]
        if not gone:
            return "a bye" if pairing.state == "next" and len(here) == 1 else ""
        why = " and ".join(self._has_gone(key) for key in gone)
        if not here or self._format == ROUND_ROBIN:
            return f"no game: {why}"
        return f"{why}: {self._name(here[0])} wins without playing"

    def progress(self, table: list[Standing], resumed: int = 0) -> Sentence:
        tournament, state = self._tournament, state_of(self._tournament)
        done = len(tournament.rounds)
        if state == "open":
            return Sentence(f"Open for entries: {counted(len(table), 'player')} so far.")
        if state == "cancelled":
            return Sentence("It was cancelled.")
        if state == "finished":
            if winner := winner_of(tournament, table):
                return Sentence(f"{self._name(winner.key)} has won.")
            return Sentence(f"It ended in {self._the(done)}, with no winner.")
        if state == "playing":
            return Sentence(f"{self._subject(done, 'is', 'are')} being played.")
        if rounds.has_another_round(tournament):
            return self._when_next(self._subject(done + 1, "begins", "begin"))
        if not tournament.rounds_left:
            return Sentence("The last round is over. The result waits for the host.")
        if (end := rounds.ends_at(tournament, resumed)) is None:
            return Sentence("No further round can be paired. It waits for the host.")
        return Sentence("No further round can be paired. Unless somebody comes, it ends", end)

    def news(self) -> Iterator[str]:
        """Who has gone, and what follows from that."""
        tournament = self._tournament
        if self._format == ROUND_ROBIN and tournament.edition > 1:
            keys = [key for key, each in tournament.entrants.items() if has_left(tournament, each)]
            for key in keys[-_MOST_NEWS:]:
                back = tournament.entrants[key].state == "in"
                why = f"{self._name(key)} has missed too much" if back else self._has_gone(key)
                yield f"{why}, so games against them do not count."
        elif self._format == SWISS and tournament.rounds and not tournament.finished:
            keys = [key for pairing in tournament.rounds[-1] for key in self.gone(pairing)]
            yield from (f"{self._has_gone(key)}." for key in keys[-_MOST_NEWS:])
        for pairing in self.replaceable()[-_MOST_NEWS:]:
            gone, beaten = self._has_gone(pairing.winner or ""), self._name(pairing.loser)
            yield f"{gone}. The host can put {beaten} through instead."

    def replaceable(self) -> list[Pairing]:
        recent = (pairing for pairings in self._tournament.rounds[-2:] for pairing in pairings)
        return [each for each in recent if requests.stand_in_from(self._tournament, each)]

    def order(self) -> str:
        return _ORDER[self._format]

    def terms(self) -> str:
        terms = self._tournament.terms
        parts = [
            *[f"best of {terms.games}"] * (terms.games > 1),
            *["with a game for third place"] * terms.third,
            "rated" if terms.rated else "not rated",
            f"a game waits {describe_seconds(terms.wait)} for a player",
            f"after {describe_seconds(terms.limit)} the slower player loses it",
        ]
        return " · ".join(parts)

    def own_part(self, key: str, table: list[Standing]) -> Sentence | None:
        tournament = self._tournament
        if key in tournament.barred:
            return Sentence("The host has removed you.")
        entrant, state = tournament.entrants.get(key), state_of(tournament)
        if entrant is None or state == "cancelled":
            return None
        if entrant.state == "removed":
            return Sentence("You were taken out of it by a ban.")
        if state == "finished":
            return Sentence(self._outcome(entrant, table))
        if entrant.state == "absent":
            return Sentence(self._on_being_away(entrant))
        if entrant.state == "withdrawn":
            return Sentence("You have withdrawn.")
        if tournament.is_knocked_out(entrant):
            third = self._has_third(entrant)
            return Sentence("You have won third place." if third else "You are knocked out.")
        if state == "open":
            return Sentence("You are in. Your first game will open here by itself.")
        return self._what_next(entrant)

    def _on_being_away(self, entrant: Entrant) -> str:
        if self._tournament.bye_of(entrant):
            return "You have a bye. Its point is yours if you say in this round that you are back."
        if self._tournament.rounds_left:
            return "You missed a game, and get no more until you say that you are back."
        if self._gains_by_coming_back(entrant):
            return "You missed a game. Say that you are back, or you stand below all who stayed."
        return "You missed a game, and there are no more."

    def _gains_by_coming_back(self, entrant: Entrant) -> bool:
        tournament = self._tournament
        if tournament.rounds_left:
            return True
        if self._format == ROUND_ROBIN:
            return has_left(tournament, entrant) and not has_missed_too_much(tournament, entrant)
        bye = tournament.bye_of(entrant)
        return bye is not None and bye.winner is None

    def _what_next(self, entrant: Entrant) -> Sentence:
        tournament, key = self._tournament, entrant.key
        last = entrant.pairings[-1] if entrant.pairings else None
        if last and last.state == "playing":
            return Sentence(f"You are playing {self._name(last.opponent_of(key))}.")
        if not tournament.rounds_left or not (tournament.playing or self._coming):
            return Sentence("You have no more games to play.")
        now_bye = last and last.state == "bye" and last.round == len(tournament.rounds)
        bye = "You have a bye in this round. " if now_bye and tournament.playing else ""
        coming = next((each for each in self._coming if key in each.players), None)
        other = coming.opponent_of(key) if coming else None
        if coming is None and self._format == ROUND_ROBIN:
            other = round_robin.opponents(list(tournament.entrants), key)[len(tournament.rounds)]
        elif coming is None:
            return self._when_next(f"{bye}Your next opponent is drawn")
        elif other is None and (rivals := self._rivals(coming, key)):
            return self._when_next(f"{bye}Next you play {rivals}")
        if other is None:
            return self._when_next(f"{bye}You have a bye in the next round, which begins")
        if tournament.entrants[other].state != "in":
            gone = f"{bye}{self._has_gone(other)}, so you have no game"
            return self._when_next(f"{gone} in the next round, which begins")
        third = " for third place" * bool(coming and tournament.is_for_third(coming))
        return self._when_next(f"{bye}Next you play {self._name(other)}{third}")

    def _rivals(self, coming: Pairing, key: str) -> str | None:
        """Those still playing for the other place in a knockout's pairing."""
        for_third = self._tournament.is_for_third(coming)
        first = 0 if for_third else 2 * coming.number - 2
        for pairing in self._tournament.rounds[-1][first : first + 2]:
            if pairing.state == "playing" and key not in pairing.players:
                both = " v ".join(map(self._name, pairing.players))
                return (
                    f"the loser of {both} for third place" if for_third else f"the winner of {both}"
                )
        return None

    def _when_next(self, text: str) -> Sentence:
        tournament = self._tournament
        if tournament.held:
            return Sentence(f"{text} when the host is ready.")
        if games := len(tournament.playing):
            being_played = "the last game" if games == 1 else f"the {games} games"
            return Sentence(f"{text} after {being_played} of this round.")
        return Sentence(text, rounds.next_round_at(tournament))

    def _outcome(self, entrant: Entrant, table: list[Standing]) -> str:
        own = next(row for row in table if row.key == entrant.key)
        if self._format == KNOCKOUT and not winner_of(self._tournament, table):
            reached = entrant.wins + entrant.byes + 1 - self._has_third(entrant)
            return f"You reached {self._the(reached)}."
        shared = sum(row.place == own.place for row in table) > 1
        place = f"You {'share' if shared else 'finished in'} place {own.place} of {len(table)}"
        return place + (
            "." if self._format == KNOCKOUT else f", with {counted(own.points, 'point')}."
        )

    def schedule(self, key: str) -> Iterator[str]:
        """Every round of one player's round robin."""
        tournament = self._tournament
        if self._format != ROUND_ROBIN or not tournament.started or key not in tournament.entrants:
            return
        own = tournament.entrants[key].pairings
        for done, other in enumerate(round_robin.opponents(list(tournament.entrants), key)):
            if done >= len(own) and tournament.finished:
                return
            if other is None:
                yield f"Round {done + 1}: a bye"
            elif done < len(own):
                yield f"Round {done + 1}: {self._name(other)} ({self.result(own[done])})"
            else:
                gone = _GONE.get(tournament.entrants[other].state)
                yield f"Round {done + 1}: {self._name(other)}" + f", who {gone}" * bool(gone)

    def on_withdrawing(self, key: str) -> str:
        entrant = self._tournament.entrants[key]
        playing = bool(entrant.pairings) and entrant.pairings[-1].state == "playing"
        if not self._tournament.started:
            return "You can enter again until it starts."
        if self._format == KNOCKOUT and playing:
            return "You give up your game, and are out for good."
        if self._format == KNOCKOUT:
            return "Once the next round has begun, you are out for good."
        after = "Unless you come back, you stand below all who stay, and your games do not count."
        if self._format == SWISS:
            after = "You keep your points, and are not paired again unless you come back."
        elif entrant.attended == len(self._tournament.entrants) - 1:
            after = "You have played all your games, and keep your place."
        return "You give up your game. " * playing + after

    def on_starting(self) -> str:
        tournament = self._tournament
        if self._format != SWISS or tournament.terms.rounds == 1:
            return "Nobody can enter afterwards."
        if tournament.total_rounds == 1:
            return "It has one round, and gets more if a latecomer enters before that is over."
        return "Latecomers can enter until the last round begins."

    def on_finishing(self) -> str:
        tournament = self._tournament
        if not any(entrant.wins for entrant in tournament.entrants.values()):
            result = "Nobody has won a match yet, so it is cancelled."
        elif self._format != KNOCKOUT or is_decided(tournament):
            result = "The table stays as it stands, and it cannot go on."
        else:
            result = "It has no winner, and it cannot go on."
        return "Games under way are called off. " * bool(tournament.playing) + result

    def offers(self, key: str, *, moderator: bool) -> list[str]:
        """The requests that would now do something for this viewer, by their verbs."""
        tournament = self._tournament
        asks: dict[str, Callable[[], object]] = {
            "enter": partial(requests.enter, tournament, key, "")
        }
        if (own := tournament.entrants.get(key)) and not tournament.is_knocked_out(own):
            asks["withdraw"] = partial(requests.withdraw, tournament, key)
        if own and not self._gains_by_coming_back(own):
            del asks["enter"]
        if key == tournament.host or moderator:
            asks |= {"finish": partial(requests.finish, tournament), "remove": lambda: True}
        if key == tournament.host:
            asks |= {
                "start": lambda: requests.start(tournament, {}) or not tournament.playing,
                "hold": lambda: tournament.started and requests.hold(tournament),
                "set": lambda: requests.amend(tournament, tournament.terms) == [],
                "apart": self._can_separate,
            }
        return [verb for verb, ask in asks.items() if _works(ask)]

    def _can_separate(self) -> bool:
        requests.check_can_separate(self._tournament)
        return len(self._tournament.entrants) > 2 and self._tournament.rounds_left > 0

    def open_settings(self) -> list[str]:
        """Those that the host can still change."""
        tournament = self._tournament
        own = {SWISS: ["rounds"], KNOCKOUT: ["third"]}.get(self._format, [])
        keys = (*_SETTINGS, *(own if tournament.started else ("rounds", "third")))
        free = [key for key in keys if not requests.why_fixed(tournament, key)]
        return [key.replace("rule_words", "rules") for key in free]

    def _has_third(self, entrant: Entrant) -> bool:
        won = (pairing for pairing in entrant.pairings if pairing.winner == entrant.key)
        return any(map(self._tournament.is_for_third, won))

    def _the(self, number: int) -> str:
        name = self.round_name(min(number, self._tournament.total_rounds)).lower()
        return name if name.startswith("round") else f"the {name}"

    def _subject(self, number: int, singular: str, plural: str) -> str:
        if (name := self.round_name(number)).startswith("Round"):
            return f"{name} of {self._tournament.total_rounds} {singular}"
        return f"The {name.lower()} {plural if name.endswith('s') else singular}"

    def _name(self, key: str | None) -> str:
        return self._names[key] if key else ""

    def _has_gone(self, key: str) -> str:
        return f"{self._name(key)} {_GONE[self._tournament.entrants[key].state]}"

    def _why(self, key: str | None) -> str:
        gone = key and self._tournament.entrants[key].state != "in"
        return f": {self._has_gone(key)}" if key and gone else ""


def _works(ask: Callable[[], object]) -> bool:
    try:
        return bool(ask())
    except Illegal:
        return False
