"""What each entry does alone, so that its mark owes nothing to the class."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from battleship.arena.bots.specs import Bot
from battleship.arena.contests.cases import Case, Checklist
from battleship.arena.contests.contest import Contest
from battleship.arena.contests.scoring import shots_taken, target
from battleship.arena.league.entries import Checked, Entry, level_entry
from battleship.arena.league.field import Field, explained
from battleship.arena.play.records import GameResult, Pairing, SeatResult
from battleship.arena.reports.diagnoses import diagnose
from battleship.arena.reports.faults import describe_faults


class _Trials(Contest):
    in_order = False

    def __init__(self, field: Field, entries: Sequence[Entry]) -> None:
        super().__init__([])
        self._field = field
        # Under its own name, an entry could be taken for the dummy.
        self.by_name = {f"entry-{number}": entry for number, entry in enumerate(entries)}

    def _bot(self, name: str) -> Bot:
        return replace(self._field.bot(self.by_name[name]), name=name)


def _students(field: Field) -> list[Entry]:
    entries = field.entries.values() if field.settings.fleets else ()
    return [entry for entry in entries if entry.author and entry.bot and not entry.stopped]


class Checks(_Trials):
    """The cases of `battleship check`."""

    def __init__(self, field: Field) -> None:
        self.entries = [entry for entry in _students(field) if not entry.checks]
        super().__init__(field, self.entries)
        rules = field.settings.rules
        self._lists = {name: Checklist(self._bot(name), rules) for name in self.by_name}
        self._failed: dict[Case, Checked] = {}
        self.size = sum(len(case.dummies) for each in self._lists.values() for case in each.cases)

    def batches(self) -> Iterator[Iterator[Pairing]]:
        return (checklist.pairings() for checklist in self._lists.values())

    def reason_to_give_up(self, name: str) -> None:
        """A checklist ends by itself."""

    def count(self, game: GameResult) -> None:
        self._field.vouch_for(game)
        [name] = (seat.name for seat in game.seats if seat.name in self._lists)
        entry, checklist = self.by_name[name], self._lists[name]
        case = checklist.count(game)
        for fault in describe_faults(game)[:1]:
            advice = diagnose(fault, case).advice
            self._failed[case] = Checked(case.title, False, fault | {"advice": advice})
        if checklist.is_over:
            entry.checks = [
                self._failed.get(case) or Checked(case.title, checklist.verdicts.get(case))
                for case in checklist.cases
            ]
            self._field.results.update(entry)


class SecretFleets(_Trials):
    """The same for everybody. No game of it is saved, and nothing that a bot prints is kept."""

    def __init__(self, field: Field) -> None:
        settings = field.settings
        levels = map(level_entry, settings.scale.levels_to_measure(settings.rules))
        self._missing = {
            entry.key: (entry, numbers)
            for entry in chain(_students(field), levels)
            if (numbers := field.results.missing_fleets(entry, settings.fleets))
        }
        shooters = [entry for entry, _ in self._missing.values()]
        super().__init__(field, shooters)
        self.entries = [entry for entry in shooters if not entry.is_level]
        self.size = self.games_left()
        for name, entry in self.by_name.items():
            for _, forfeit in field.results.shots(entry, settings.fleets):
                self.failures[name].count(forfeit.kind if forfeit else None)

    def games_left(self) -> int:
        results, fleets = self._field.results, self._field.settings.fleets
        shooting = (entry for entry in self.by_name.values() if not entry.stopped)
        return sum(len(results.missing_fleets(entry, fleets)) for entry in shooting)

    def batches(self) -> Iterator[Iterator[Pairing]]:
        """One job for each entry, or one that keeps a file would race itself for it."""
        return map(self._pairings, self.by_name)

    def _pairings(self, name: str) -> Iterator[Pairing]:
        rules, seed = self._field.settings.rules, self._field.settings.seed_of_the_fleets
        entry, numbers = self._missing[self.by_name[name].key]
        for number in numbers:
            if not entry.stopped:
                yield Pairing(number, seed, (self._bot(name), target(rules, seed, number)))

    def count(self, game: GameResult) -> None:
        self._field.vouch_for(game)
        shooter = game.seats[0]
        shots = shots_taken(shooter, self._field.settings.rules)
        self._field.results.add_fleet(
            self.by_name[shooter.name], game.number, shots, shooter.forfeit
        )

    def reason_to_give_up(self, name: str) -> str | None:
        return self.failures[name].reason_to_stop_scoring()

    def give_up(self, seat: SeatResult, game: GameResult, reason: str) -> None:
        if seat.forfeit and not (entry := self.by_name[seat.name]).stopped:
            reason = f"{reason}. In the last, it {seat.forfeit.what}"
            entry.stopped = explained(reason, seat.forfeit.stderr)
            self._field.results.update(entry)
