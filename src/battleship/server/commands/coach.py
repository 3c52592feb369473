"""Reviews, hints and habits. Their work is done off the game loop, and charged to the asker."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache, partial

from battleship._tasks import in_slices
from battleship.ai import Move
from battleship.ai.review.verdicts import conclude, parts_of
from battleship.core.errors import NotYourTurn
from battleship.core.finished import FinishedGame
from battleship.core.habits import Profile
from battleship.core.review import Review, ReviewedShot
from battleship.core.view import View
from battleship.protocol import coaching, commands, messages
from battleship.protocol.errors import NotFound
from battleship.protocol.names import name_key
from battleship.server.games.actions import take_hint
from battleship.server.sessions.text import TextSession
from battleship.text import review as words
from battleship.text import story
from battleship.text.grids import Screen

_SECONDS_TO_READ_A_PART = 10


async def review(session: TextSession, command: commands.Review) -> None:
    """Each part is sent when it is ready, so that a long review is not taken for silence."""
    code = command.game or await _just_played(session)
    work_once = partial(session.lobby.thinkers.work_once, session.share)
    game, log = (
        await session.lobby.queries.finished_game(code),
        await session.lobby.queries.finished_log(code),
    )
    me = next((n for n, seat in enumerate(game.seats) if seat.key == session.asker), None)
    explain = partial(story.explain, names=game.names, me=me)
    shots: list[ReviewedShot] = []
    for part in parts_of(game):
        await _until_read(session)
        if session.gone:
            return
        judged = await work_once(_judge, log, part)
        session.send(coaching.write_judged(judged, len(shots) + 1, game.names, explain))
        shots += judged
    review = conclude(game, shots, await work_once(_judge_fleets, log))
    findings = [line async for line in in_slices(_findings(review, me))]
    session.send_story("REVIEW", await session.lobby.queries.story(code), findings)


async def hint(session: TextSession, command: commands.Hint) -> None:
    table, _ = session.seated()
    await table.ask(take_hint, session.signed_in().key)  # stored first, so it is never free
    view = await table.read(lambda: table.view_for(session.seat), session.share)
    names = session.told.names
    if view is None or not view.my_turn:
        raise NotYourTurn("it is not your turn any more")
    (target, cells), chance = await session.lobby.thinkers.work(
        partial(_advise, view), session.share
    )
    text = words.describe_hint(cells, chance, names[target] if len(names) > 2 else None)
    session.send([coaching.Advice(names[target], tuple(map(str, cells)), chance, text)])


async def profile(session: TextSession, command: commands.Profile) -> None:
    name = command.player or session.known().identity.name
    account = await session.lobby.store.players.find(name_key(name))
    if account is None:
        raise NotFound(f"nobody has the name {name}")
    key, asker = account.key, session.asker
    ratings = [
        (datetime.fromtimestamp(ended // 1000, UTC), round(rating, 1))
        for ended, rating in await session.lobby.store.history.ratings(
            key, asker, commands.MAX_ROWS
        )
    ]
    habits = (
        await session.lobby.tables.past_games.habits(key, session.share) if key == asker else None
    )
    profile = Profile(account.name, ratings, habits)
    if session.hints:
        session.show(words.profile_report(profile, Screen(width=76)))
    session.send_list("PROFILE", coaching.write_profile(profile))


async def _just_played(session: TextSession) -> str:
    table, key = session.table, session.asker
    if table and table.ended and table.begun:
        return table.code
    if key and (games := await session.lobby.store.history.page(key, key, None, 1)):
        return games[0].game
    raise NotFound("you have finished no game yet, so give a game's code")


def _findings(review: Review, me: int | None) -> Iterator[messages.Message]:
    yield from coaching.write_verdicts(review)
    yield from map(coaching.Summary, story.summary(review, me))
    for each in story.stories(review, me):
        yield coaching.Opening(review.names[each.seat], each.predictable, each.opening)
        yield from (coaching.Costly(index + 1, text) for index, text in each.lessons.items())


async def _until_read(session: TextSession) -> None:
    """A client that is slower than this is dropped, like any that falls too far behind."""
    for _ in range(10 * _SECONDS_TO_READ_A_PART):
        if session.connection.congested and not session.gone:
            await asyncio.sleep(0.1)


# These run in the thinking processes, which alone load NumPy.

_read = lru_cache(maxsize=4)(FinishedGame.from_log)


def _judge(log: str, part: range) -> Sequence[ReviewedShot]:
    from battleship.ai.review import judging

    return judging.judge(_read(log), part)


def _judge_fleets(log: str) -> dict[int, float]:
    from battleship.ai.review import judging

    return judging.judge_fleets(_read(log))


def _advise(view: View) -> tuple[Move, float]:
    from battleship.ai.review import hints

    return hints.advise(view)
