"""What the entries run under: the league's confinement, the organiser's wrapper, or nothing."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from battleship.arena.bots.builds import Build
from battleship.arena.bots.confinement.bubblewrap import CannotConfine, confining_words
from battleship.arena.bots.specs import Command, Limits
from battleship.arena.league.disk import MOST_WRITTEN
from battleship.arena.league.out import Out
from battleship.arena.league.settings import Settings
from battleship.arena.play.pool import Pool
from battleship.arena.play.records import Setup
from battleship.core.errors import BattleshipError
from battleship.core.text import printable_lines

OUTPUT_A_GAME = 16_000
_LOAD_CLIENT = sys.executable, "-Pc", "import battleship.client"
_TRUSTED = (
    "Entries run with your permissions: they can read, change and delete your files, and use the "
    "network."
)
_WRAPPED = 'Entries are confined only by your --wrap. Give --wrap "" for the usual confinement.'


def setup_for(settings: Settings, folder: Path, out: Out) -> Setup:
    """Raises `CannotConfine`."""
    entries, results = folder.resolve(), out.folder.resolve()
    libraries = out.libraries if settings.requirements else None
    limits = Limits(
        OUTPUT_A_GAME, settings.memory, MOST_WRITTEN, settings.seconds_a_game, libraries
    )
    if settings.wrap and not settings.trust:
        words = (word.replace("{entries}", str(entries)) for word in settings.wrap)
        limits = replace(limits, wrap=tuple(word.replace("{out}", str(results)) for word in words))
    elif not settings.trust:
        wrap = confining_words([entries, results], settings.memory, libraries)
        limits = replace(limits, wrap=wrap, confined=True)
    return Setup(settings.rules, settings.seconds, limits, keep_idle_bots=False)


async def start_pool(
    settings: Settings, folder: Path, out: Out, jobs: int, say: Callable[[str], None]
) -> Pool:
    """After a trial, or every entry would be withdrawn for what is wrong with the machine."""
    setup = setup_for(settings, folder, out)
    pool, limits = Pool(setup, jobs, say), setup.limits

    async def check(built: Build) -> None:
        if built.failure:
            log = printable_lines(built.log).strip()
            if limits.confined:
                raise CannotConfine.after_trying(f"{log}\nIt {built.failure}.".strip())
            raise BattleshipError(f"--wrap does not work: it {built.failure}\n{log}".strip())

    if limits.wrap:
        trial = _LOAD_CLIENT if limits.confined else ("true",)
        await pool.build([Command("", (), build=trial, folder=out.copies)], check)
    if not limits.confined:
        say(_WRAPPED if limits.wrap else _TRUSTED)
    return pool
