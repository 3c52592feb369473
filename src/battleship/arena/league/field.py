"""The entries during one run: their copies, their builds, and their withdrawal."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from battleship.arena.bots.builds import Build
from battleship.arena.bots.folders import remove_copy, working_copy
from battleship.arena.bots.specs import Bot, Command
from battleship.arena.league.disk import MOST_BUILT, MOST_WRITTEN, Disk
from battleship.arena.league.entries import Entry
from battleship.arena.league.out import Out
from battleship.arena.league.results import Results
from battleship.arena.league.settings import Settings
from battleship.arena.play.pool import Pool
from battleship.arena.play.records import GameResult
from battleship.arena.reports.diagnoses import missing_library
from battleship.arena.reports.progress import ProgressBar
from battleship.core.errors import Malformed
from battleship.core.text import printable, printable_lines

NEEDS = "it needs the library"


class Field:
    def __init__(
        self,
        entries: Sequence[Entry],
        settings: Settings,
        results: Results,
        out: Out,
        progress: ProgressBar,
    ) -> None:
        self.entries = {entry.player: entry for entry in entries}
        self.settings, self.results, self.out, self.progress = settings, results, out, progress
        out.clear_copies(but=[entry.player for entry in entries if entry.built])
        self.disk = Disk(out.copies)

    def bot(self, entry: Entry) -> Bot:
        assert entry.bot is not None
        if isinstance(entry.bot, Command):
            return replace(entry.bot, name=entry.player, folder=self.out.copies / entry.player)
        return entry.bot

    async def build(self, entries: Iterable[Entry], pool: Pool) -> None:
        bots = [bot for bot in map(self.bot, entries) if isinstance(bot, Command)]
        to_build = [bot for bot in bots if self._copy(bot)]
        self.progress.begin("Building", len(to_build))
        await pool.build(to_build, self._built)

    async def build_for_one_use(self, entries: Sequence[Entry], pool: Pool) -> None:
        """A bot brings nothing from earlier games, and takes nothing that it sees to later ones."""
        for entry in entries:
            self._spoil(entry)
        await self.build(entries, pool)
        for entry in entries:
            self._spoil(entry)

    def _copy(self, bot: Command) -> bool:
        """Unless it has been left ready. Returns whether it must now be built."""
        assert bot.folder is not None
        entry = self.entries[bot.name]
        if not (entry.built and bot.folder.is_dir()):
            self._spoil(entry)
            try:
                working_copy(bot, bot.folder)
            except Malformed as error:
                self.disqualify(entry, str(error))
                return False
            entry.built = not bot.build
            self.results.update(entry)
        self.disk.allow(bot.name, MOST_WRITTEN if entry.built else MOST_BUILT)
        return not entry.built

    async def _built(self, built: Build) -> None:
        self.disk.check(built.log if built.failure else "")
        entry = self.entries[built.name]
        entry.built, entry.build_log = not built.failure, printable_lines(built.log)
        if built.failure:
            self.disqualify(entry, explained(printable(f"its build {built.failure}"), built.log))
        self.results.update(entry)
        self.disk.allow(entry.player, MOST_WRITTEN)
        self.progress.advance()

    def _spoil(self, entry: Entry) -> None:
        """Its copy will be made afresh when it is next built."""
        entry.built = False
        self.results.update(entry)

    def vouch_for(self, game: GameResult) -> None:
        """Raises `Crowded` if the disk, and not a bot, may have decided it."""
        self.disk.check("".join(fault.stderr for seat in game.seats for fault in seat.faults))

    def withdraw(self, entry: Entry, reason: str) -> None:
        """From the games between entries. It still gets its own score."""
        entry.withdrawn = reason
        self.results.update(entry)
        self.progress.say(f"{entry.name} is withdrawn: {reason}.")

    def disqualify(self, entry: Entry, reason: str) -> None:
        """It cannot be run at all."""
        if (copy := self.out.copies / entry.player).exists():
            remove_copy(copy)
        entry.stopped = reason
        self.withdraw(entry, reason)


def explained(reason: str, errors: str) -> str:
    if not (library := missing_library(errors)):
        return reason
    if library.startswith("battleship."):  # no --requirements could supply it
        return f"it imports {library}, which an entry may not use"
    return f"{NEEDS} {library}, which is neither among its files nor installed"
