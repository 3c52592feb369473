"""A bot's games on a server. The event loop runs between the bot's moves, never around them."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any

from battleship.client.checked_bot import CheckedBot, call
from battleship.client.client import Client
from battleship.client.errors import Refused
from battleship.client.interrupts import InterruptibleRunner
from battleship.client.reconnect import PASSING_REFUSALS
from battleship.client.state import Disconnected, GameState, Reconnected
from battleship.client.tokens import TokenFile
from battleship.core.errors import BattleshipError, Illegal
from battleship.core.rules import Rules
from battleship.core.text import counted, printable
from battleship.protocol import messages
from battleship.text.lobby import describe_finished, describe_rated
from battleship.text.wording import describe_outcome

WAIT_FOR_ABSENT = 120
"""Seconds. One player who has gone must not keep the bot from everybody else for half an hour."""
_FAIR_CLOCKS = range(10, 301)
"""A challenger could otherwise win on time, or hold the bot for days."""
_TRY_AGAIN_AFTER = 1


@dataclass(frozen=True, slots=True)
class Wishes:
    """Which games the bot wants."""

    games: int | None = None
    rules: Rules | str = ""
    vs: str | None = None
    queue: bool = False
    challenges: bool | Callable[[str, Rules], object] = False
    tournament: str | None = None


class ServerBot:
    def __init__(self, bot: CheckedBot, client: Client, wishes: Wishes) -> None:
        self._bot, self._client, self._wishes = bot, client, wishes
        self._runner = InterruptibleRunner(self._can_finish_game)
        self._run = self._runner.run

    def play(self, tokens: TokenFile, name: str, token: str | None) -> None:
        """Raises `KeyboardInterrupt` if it was stopped, even after finishing its game."""
        client = self._client
        with ExitStack() as stack:
            stack.enter_context(self._runner)
            self._run(client.__aenter__())
            stack.callback(lambda: self._run(client.__aexit__()))
            self._news = self._run(_in_background(_tell_outages(client.listen())))
            self._run(tokens.sign_in(client, name, token))
            self._rules = self._run(client.check_rules(str(self._wishes.rules)))
            if code := self._wishes.tournament:
                self._enter(code)
            played = 0
            while self._wants_more(played) and (game := self._find_game()):
                played += self._play_out(game)
            self._run(self._tell_place(code) if code else self._tell_record())
        if self._runner.stopping:
            raise KeyboardInterrupt

    def _wants_more(self, played: int) -> bool:
        games = self._wishes.games
        return not self._runner.stopping and (games is None or played < games)

    def _enter(self, code: str) -> None:
        if code not in self._client.finished:  # while the bot was not running
            self._run(self._client.enter(code))
            _say(f"Entered tournament {code}.")

    @property
    def _tournament_is_over(self) -> bool:
        client, code = self._client, self._wishes.tournament
        return code in client.finished or code in client.closed

    def _can_finish_game(self) -> bool:
        if not (self._client.connected and _is_playing(self._client.game)):
            return False
        # Not `print`, which may be what the signal has interrupted.
        os.write(2, b"\nFinishing this game. Press Ctrl-C again to quit now.\n")
        return True

    def _find_game(self) -> GameState | None:
        """It may be one that an earlier run left unfinished. None once the tournament is over."""
        client, wishes, waiting = self._client, self._wishes, False
        only_challenges = wishes.challenges and not wishes.queue
        while not ((game := client.game) and _is_playing(game)):
            if self._tournament_is_over:
                return None
            if client.invitations:
                self._answer(client.invitations[0])
            elif wishes.queue and not _is_waiting(game):
                self._start(client.play(self._rules, vs=wishes.vs))
            else:
                if not waiting:
                    _say(f"Waiting for {'a challenge' if only_challenges else 'an opponent'}.")
                waiting = True
                self._run(client.until(lambda: self._has_changed(game)))
        return game

    def _has_changed(self, game: GameState | None) -> bool:
        client = self._client
        moved = client.game is not game or _is_playing(game)
        return moved or bool(client.invitations) or self._tournament_is_over

    def _start(self, request: Coroutine[Any, Any, object]) -> None:
        try:
            self._run(request)
        except Refused as error:
            if error.code in PASSING_REFUSALS:
                self._wait_for_the_server()
            elif not _is_playing(self._client.game):  # or else another began at that moment
                raise

    def _answer(self, invited: messages.Invited) -> None:
        client = self._client
        try:
            if self._accepts(invited):
                self._run(_leave_queue_for(client, invited.game))
                _say(f"Accepted a challenge from {invited.player}.")
            else:
                self._run(client.decline(invited.game))
                _say(f"Declined a challenge from {invited.player}: {invited.rules.brief}.")
        except (Refused, Illegal):  # it was withdrawn, or another game has begun
            self._wait_for_the_server()

    def _accepts(self, invited: messages.Invited) -> bool:
        challenges, own, rules = self._wishes.challenges, self._rules, invited.rules
        if callable(challenges):
            return bool(call(challenges, invited.player, rules))
        same = (rules.essence, rules.lengths) == (own.essence, own.lengths)
        return challenges and same and (rules.clock == own.clock or rules.clock in _FAIR_CLOCKS)

    def _play_out(self, game: GameState) -> bool:
        """False if the game came to nothing."""
        client, view = self._client, game.view
        while _is_playing(game) and client.game is game:
            if view.must_place:
                self._move(game, client.place(self._bot.place(game.rules)))
            elif view.my_turn:
                target, cells = self._bot.turn(view)
                self._move(game, client.fire(*cells, at=game.players[target]))
            else:
                self._run(self._wait_for_others(game))
        if view.outcome:
            ending = describe_outcome(view.outcome, view, game.players)
            if game.rated is False:
                ending += f" {describe_rated(False, game.why_unrated)}"
            _say(f"Game {game.code}. {ending}")
        elif client.game is game:
            _say(f"Game {game.code}. You are out, and the others play on.")
        return view.outcome is not None or client.game is game

    async def _wait_for_others(self, game: GameState) -> None:
        client, absent = self._client, set(game.absent)

        def changed() -> bool:
            over = client.game is not game or not _is_playing(game)
            return over or game.view.my_turn or set(game.absent) != absent

        try:
            async with asyncio.timeout(WAIT_FOR_ABSENT if absent else None):
                await client.until(changed)
        except TimeoutError:
            if game.can_call_off:
                with suppress(Refused):  # they have just come
                    await client.call_off()

    def _move(self, game: GameState, move: Coroutine[Any, Any, None]) -> None:
        try:
            self._run(move)
        except Refused as error:
            if error.code in PASSING_REFUSALS:
                self._wait_for_the_server()
            elif _is_playing(game):  # or else it ended while the bot was thinking
                raise

    def _wait_for_the_server(self) -> None:
        client = self._client
        if not client.paused:
            self._run(asyncio.sleep(_TRY_AGAIN_AFTER))
        self._run(client.until(lambda: not client.paused))

    async def _tell_place(self, code: str) -> None:
        client = self._client
        if code in client.closed:
            raise BattleshipError(f"the host has removed this bot from tournament {code}")
        if finished := client.finished.get(code):
            _say(describe_finished(code, finished.winner))
        rows = await client.standings(code)
        for row in (row for row in rows if row.player == client.name):
            points = counted(row.points, "point")
            _say(f"{row.player} is in place {row.place} of {len(rows)}, with {points}.")

    async def _tell_record(self) -> None:
        rank = await self._client.record()
        record = f"{rank.player} has won {rank.wins} of {counted(rank.games, 'game')}"
        rating = "" if rank.rating is None else f": rating {rank.rating:g}, place {rank.place}"
        _say(f"{record}{rating}.")


def _is_playing(game: GameState | None) -> bool:
    return game is not None and game.seated and game.phase != "waiting"


def _is_waiting(game: GameState | None) -> bool:
    return game is not None and game.phase == "waiting"


async def _leave_queue_for(client: Client, code: str) -> None:
    try:
        await client.join(code)
    except Refused as error:
        if not (error.code == "in-game" and _is_waiting(client.game)):
            raise
        await client.cancel()
        await client.join(code)


async def _in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    return asyncio.create_task(work)


async def _tell_outages(news: AsyncIterator[messages.Message]) -> None:
    with suppress(BattleshipError):  # whatever the bot is waiting for raises it too
        async for message in news:
            if isinstance(message, Disconnected):
                print(f"Disconnected: {message}. Trying to get back.", file=sys.stderr)
            elif isinstance(message, Reconnected):
                print("Connected again.", file=sys.stderr)


def _say(line: str) -> None:
    print(printable(line), flush=True)
