"""Going by what is stored: after a restart, a failed append, or another server's append."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress

from battleship.core.errors import BattleshipError, Illegal, Malformed
from battleship.core.log import Left, read_entries, without_times
from battleship.core.match import Match
from battleship.core.news import News
from battleship.core.replay import replay
from battleship.protocol.errors import NotFound
from battleship.server.replays import replay_in_steps
from battleship.store.base import Store
from battleship.store.check import restore_live
from battleship.store.events import NoticesLost
from battleship.store.records import Unavailable, Unreadable, Verdict

logger = logging.getLogger(__name__)


class ClaimHeld(Illegal):
    """Another game holds this one's claim, or is the live game of one of its players."""

    def __init__(self) -> None:
        super().__init__("you have a seat in another game")


class CodeTaken(Illegal):
    pass


class Diverged(Exception):
    """The stored log does not go on from the one that viewers were told."""


async def load(store: Store, code: str) -> tuple[str, Match]:
    """A live or finished game and its log. One that cannot go on is aborted, and `NotFound`."""
    if (log := await store.read_live(code)) is not None:
        try:
            return log, restore_live(await replay_in_steps(log))
        except Malformed as error:
            if await store.file(code, Unreadable(log)) is Verdict.STORED:
                store.events.publish(NoticesLost())  # its players' rows have changed
                logger.error("game %s is aborted, since its log cannot be read: %s", code, error)
    elif (log := await store.history.log(code)) is None:
        raise NotFound(f"there is no game {code}")
    else:
        with suppress(Malformed):
            if (match := await replay_in_steps(log)).ended:
                return log, match
    raise NotFound(f"game {code} was aborted, because its record is damaged")


def catch_up(match: Match, known: str, stored: str | None) -> Iterator[tuple[str, Sequence[News]]]:
    """Apply each stored line that `known` lacks, and yield it with its news. Raises `Diverged`."""
    if stored is None and (match.game is None or match.ended):  # deserted, or pruned
        while match.game is None and match.seats:  # its log is gone, so we make up the end
            yield "0 leave 0\n", match.apply(Left(0), match.at)
        return
    if stored is None or not _begins_with(stored, known):
        raise Diverged
    for line in stored.split("\n", known.count("\n"))[-1].splitlines(keepends=True):
        try:
            [(delay, entry)] = read_entries(line, match.rules)
            news = match.apply_stored(delay, entry)
        except Malformed:
            raise Diverged from None
        yield line, news


def start_over(known: str, stored: str | None) -> str:
    """The log to go on with after `Diverged`. If none can be read, it is a game with no players."""
    with suppress(Malformed):
        replay(stored or "")
        return stored or ""
    return known.splitlines(keepends=True)[0]


def check_opened(verdict: Verdict | None, tried: str, stored: str | None) -> None:
    """Raise unless a game's first append was stored, though it did not seem so."""
    if stored is None:
        raise ClaimHeld if verdict is Verdict.CONFLICT else Unavailable
    if verdict is Verdict.CONFLICT or not _begins_with(stored, tried):
        raise CodeTaken


def failure(
    verdict: Verdict, tried: str, log: str, added: str, match: Match
) -> BattleshipError | None:
    """What became of the lines `tried`, given those that the log turned out to have `added`."""
    if verdict is Verdict.CONFLICT:
        return ClaimHeld()
    # The write may have broken off after its commit.
    arrived = _begins_with(f"\n{added}", f"\n{tried}") or (tried and log.startswith(tried))
    return None if arrived or not match.seats else Unavailable()


def _begins_with(log: str, start: str) -> bool:
    """A finished game's log has lost its times."""
    return log.startswith(start) or without_times(log).startswith(without_times(start))
