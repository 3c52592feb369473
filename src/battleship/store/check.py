"""Whether what is stored can be used: one live game's log, or a whole database."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from battleship.ai import find_level
from battleship.core.errors import Malformed
from battleship.core.match import Match
from battleship.core.replay import replay
from battleship.core.rules import restore_rules
from battleship.store.base import Store
from battleship.store.records import Damaged
from battleship.store.seats import TO_BE_SEEN
from battleship.tournament.state import Tournament

_GAMES_AT_ONCE = 500
_LOOSE_ENDS = {
    "a seat is held by game {}, which is not under way": (
        f"SELECT DISTINCT game FROM seats WHERE state NOT IN {TO_BE_SEEN}"
        " AND game NOT IN (SELECT game FROM live)"
    ),
    "game {} is both under way and finished": "SELECT game FROM live JOIN games ON code = game",
}


def restore_live(match: Match) -> Match:
    """The match of a game that is stored as under way. Raises `Malformed` unless it can go on."""
    if match.ended:
        raise Malformed("its log has no players left, yet it was never filed as over")
    for seat in match.seats:
        if seat.level:
            find_level(seat.level)
    return match


@dataclass
class Report:
    live: int = 0
    finished: int = 0
    faults: list[str] = field(default_factory=list)


async def check(store: Store) -> Report:
    """Reads everything, and writes nothing."""
    report = Report()
    for part, run in {
        "the file's pages": _check_pages,
        "the games under way": _check_live,
        "the finished games": _check_finished,
        "the tournaments": _check_tournaments,
    }.items():
        try:
            async for fault in run(store, report):
                report.faults.append(fault)
        except Damaged as error:
            report.faults.append(f"{part} cannot all be read: {error.__cause__}")
    return report


async def _check_pages(store: Store, report: Report) -> AsyncIterator[str]:
    for fault in await store.damage():
        yield fault


async def _check_live(store: Store, report: Report) -> AsyncIterator[str]:
    for code, log in (await store.live_logs()).items():
        report.live += 1
        try:
            restore_live(replay(log))
        except Malformed as error:
            yield f"game {code}, under way: {error}"
    for sentence, select in _LOOSE_ENDS.items():
        for (code,) in await store.query(select):
            yield sentence.format(code)


async def _check_finished(store: Store, report: Report) -> AsyncIterator[str]:
    select, after = (
        "SELECT id, code, reason, rules FROM games WHERE id > $1 ORDER BY id LIMIT $2",
        0,
    )
    while rows := await store.query(select, after, _GAMES_AT_ONCE):
        after = rows[-1][0]
        for _, code, reason, rules in rows:
            try:
                restore_rules(rules)
                if (log := await store.history.log(code)) is None:
                    continue  # pruned meanwhile
                if not replay(log).ended:
                    yield f"game {code}, {reason}: its log stops before the end"
            except Malformed as error:
                yield f"game {code}, {reason}: {error}"
            except Damaged:
                yield f"game {code}, {reason}: its record cannot be read"
            report.finished += 1


async def _check_tournaments(store: Store, report: Report) -> AsyncIterator[str]:
    for code in await store.tournaments.codes():
        try:
            if await store.tournaments.find(code, ""):  # unless pruned meanwhile
                Tournament.replay("".join(await store.tournaments.read(code)))
                await store.tournaments.final_standings(code)
        except Malformed as error:
            yield f"tournament {code}: {error}"
        except Damaged:
            yield f"tournament {code}: its record cannot be read"
