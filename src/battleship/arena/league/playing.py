"""Playing whatever is missing, in spite of entries that crowd the disk."""

from collections.abc import Awaitable, Callable

from battleship.arena.league.disk import Crowded, Disk
from battleship.arena.league.field import Field
from battleship.arena.league.games import Games
from battleship.arena.league.trials import Checks, SecretFleets
from battleship.arena.play.pool import Pool
from battleship.arena.play.saving import GameSaver
from battleship.arena.runner import Runner
from battleship.core.errors import BattleshipError
from battleship.core.text import counted
from battleship.store.base import Store


async def play_missing(field: Field, store: Store, start: Callable[[], Awaitable[Pool]]) -> None:
    if not (Checks(field).size or SecretFleets(field).size or Games(field, store).size):
        field.progress.say("There are no games left to play.")
        return None
    pool = await start()
    while True:
        try:
            return await field.disk.watching(_play(field, store, pool))
        except Crowded as crowded:
            if crowded.full:  # any of them may hold a file that was cut short
                field.out.clear_copies()
            if not crowded.hogs:
                raise BattleshipError(
                    f"the disk of {field.out} is full. No entry has lost by that: make room, and "
                    "run this again to play what is missing"
                ) from None
            for player, reason in crowded.hogs.items():
                field.disqualify(field.entries[player], reason)
            # Some have seen the secret fleets, and must not take them into any other game.
            field.out.clear_copies(but=[e.player for e in field.entries.values() if e.built])
            field.disk = Disk(field.out.copies)


async def _play(field: Field, store: Store, pool: Pool) -> None:
    """Marks come before the games, so that nothing that happens in those can cost one."""
    progress = field.progress
    for trials, doing in (Checks, "Checking"), (SecretFleets, "Shooting at secret fleets with"):
        await field.build_for_one_use(trials(field).entries, pool)
        if (contest := trials(field)).size:  # without those whose builds have failed
            progress.say(f"{doing} {counted(len(contest.by_name), 'bot')}.")
            await Runner(contest, None, progress).play(pool)
    await field.build(Games(field, store).entries, pool)
    if (games := Games(field, store)).size:
        await games.recall()
        progress.say(f"Playing {counted(games.size, 'game')}.")
        await Runner(games, GameSaver(field.out.games, store), progress).play(pool)
