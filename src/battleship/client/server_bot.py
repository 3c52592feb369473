"""A bot's games on a server. The event loop runs between the bot's moves, never around them."""

import asyncio
import math
import os
import sys
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, Protocol

from battleship.client.checked_bot import call
from battleship.client.client import Client
from battleship.client.endings import GameEnd, end_on_server
from battleship.client.errors import Refused
from battleship.client.interrupts import InterruptibleRunner
from battleship.client.reconnect import PASSING_REFUSALS
from battleship.client.state import Disconnected, GameState, Reconnected
from battleship.client.tokens import TokenFile
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import BattleshipError, Illegal
from battleship.core.events import Over
from battleship.core.rules import Rules
from battleship.core.text import counted, printable
from battleship.core.view import View
from battleship.protocol import messages
from battleship.text.lobby import describe_finished, describe_rated
from battleship.text.wording import describe_outcome

WAIT_FOR_ABSENT = 120
"""Seconds. After that, a game with no clock running no longer keeps the bot from others."""
_FAIR_CLOCKS = range(10, 301)
"""A challenger could otherwise win on time, or hold the bot for days."""
_TRY_AGAIN_AFTER = 1


class Mover(Protocol):
    """What chooses the moves. A view is the same object for as long as the bot stays at a game."""

    wants_endings: bool

    def prepare(self, rules: Rules) -> None:
        """Before it takes its name. Raises `BattleshipError` if it cannot play."""

    def place(self, view: View, players: Sequence[str]) -> Board: ...

    def turn(self, view: View, players: Sequence[str]) -> tuple[int, list[Cell]]: ...

    def end(self, end: GameEnd) -> None: ...


class CannotMove(Exception):
    """From a `Mover`, which resigns the game."""


@dataclass(frozen=True, slots=True)
class Wishes:
    """Which games the bot wants."""

    games: int | None = None
    rules: Rules | str = ""
    vs: str | None = None
    queue: bool = False
    challenges: bool | Callable[[str, Rules], object] = False
    tournament: str | None = None
    at_once: int = 1


class ServerBot:
    def __init__(self, bot: Mover, client: Client, wishes: Wishes) -> None:
        self._bot, self._client, self._wishes = bot, client, wishes
        self._runner = InterruptibleRunner(self._can_finish_game)
        self._run = self._runner.run
        self._played = 0
        self._waiting = False
        self._games: dict[str, float] = {}
        """Those that it has a part in, and when each last called for a move."""

    def play(self, tokens: TokenFile, name: str, token: str | None) -> None:
        """Raises `KeyboardInterrupt` if it was stopped, even after finishing its game."""
        client = self._client
        with ExitStack() as stack:
            stack.enter_context(self._runner)
            self._run(client.__aenter__())
            stack.callback(lambda: self._run(client.__aexit__()))
            self._news = self._run(_in_background(_tell_outages(client.listen())))
            code, rules = self._wishes.tournament, str(self._wishes.rules)
            self._rules = (
                self._run(client.tournament(code)).rules
                if code
                else self._run(client.check_rules(rules))
            )
            self._bot.prepare(self._rules)
            self._run(tokens.sign_in(client, name, token))
            self._run(client.be_bot())
            if code:
                self._enter(code)
            self._run(client.status())
            while self._take_a_step():
                pass
            self._run(self._tell_place(code) if code else self._tell_record())
        if self._runner.stopping:
            raise KeyboardInterrupt

    def _take_a_step(self) -> bool:
        """False once there is nothing more to do."""
        client, wishes, game = self._client, self._wishes, self._client.game
        if game and _is_playing(game):
            self._games.setdefault(game.code, time.monotonic())
            if game.mover == game.view.seat:
                self._move(game)
                return True
        elif game and game.phase != "waiting" and game.code in self._games:
            self._tell_end(game)
        bound = game and _is_playing(game) and not (game.rules.slow or game.untimed)
        left = math.inf if wishes.games is None else wishes.games - self._played
        stopping = self._runner.stopping and not (_is_playing(game) and self._active())
        if not bound and (stopping or left <= 0 or self._tournament_is_over):
            return False
        room = not (bound or self._runner.stopping) and self._active() < min(wishes.at_once, left)
        if not bound and (row := self._next_game()):
            self._start(client.join(row.game))
        elif room and client.invitations:
            self._answer(client.invitations[0])
        elif room and wishes.queue and not _is_waiting(game):
            self._start(client.play(self._rules, vs=wishes.vs))
        else:
            self._wait(game)
        return True

    def _active(self) -> int:
        """How many games it has. One that stands still must not be all that it plays."""
        lately = time.monotonic() - WAIT_FOR_ABSENT if self._wishes.at_once == 1 else -math.inf
        return sum(moved > lately for moved in self._games.values())

    def _next_game(self) -> messages.Yours | None:
        """One elsewhere that waits for the bot, or whose end it has not heard."""
        here = self._client.game.code if self._client.game else None
        rows = [row for row in self._client.yours if row.game != here]
        self._games = {
            code: at
            for code, at in self._games.items()
            if code == here or any(row.game == code for row in rows)
        }
        for row in rows:
            known = row.game in self._games
            if row.state in ("placing", "turn") or (row.reason if known else row.state == "begun"):
                return row
        return None

    def _enter(self, code: str) -> None:
        if code not in self._client.finished:  # while the bot was not running
            self._run(self._client.enter(code))
            _say(f"Entered tournament {code}.")

    @property
    def _tournament_is_over(self) -> bool:
        client, code = self._client, self._wishes.tournament
        return code in client.finished or self._was_removed

    @property
    def _was_removed(self) -> bool:
        closed = self._client.closed.get(self._wishes.tournament or "")
        return closed is not None and closed.reason == "removed"

    def _can_finish_game(self) -> bool:
        if not (self._client.connected and _is_playing(self._client.game)):
            return False
        # Not `print`, which may be what the signal has interrupted.
        os.write(2, b"\nFinishing this game. Press Ctrl-C again to quit now.\n")
        return True

    def _start(self, request: Coroutine[Any, Any, object]) -> None:
        try:
            self._run(request)
        except Refused as error:
            # A game may have begun or ended at that moment.
            if error.code not in (*PASSING_REFUSALS, "in-game", "not-found"):
                raise
            self._wait_for_the_server()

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
        slow = rules.slow and self._wishes.at_once > 1
        return challenges and same and (slow or rules.clock in (own.clock, *_FAIR_CLOCKS))

    def _move(self, game: GameState) -> None:
        client, self._waiting = self._client, False
        try:
            if game.view.must_place:
                move = client.place(self._bot.place(game.view, game.players))
            else:
                target, cells = self._bot.turn(game.view, game.players)
                move = client.fire(*cells, at=game.players[target])
        except CannotMove:
            move = client.resign()
        self._games[game.code] = time.monotonic()
        try:
            self._run(move)
        except Refused as error:
            if error.code in PASSING_REFUSALS:
                self._wait_for_the_server()
            elif _is_playing(game):  # or else it ended while the bot was thinking
                raise

    def _tell_end(self, game: GameState) -> None:
        del self._games[game.code]
        view, ending = game.view, "You are out, and the others play on."
        never_started = view.outcome == Over(None, "aborted") and not game.shots
        self._played += not (never_started and self._wishes.queue)
        if view.outcome:
            ending = describe_outcome(view.outcome, view, game.players, game.because)
            if game.rated is False:
                ending += f" {describe_rated(False, game.why_unrated)}"
        _say(f"Game {game.code}. {ending}")
        if self._bot.wants_endings:
            self._run(self._client.ping())  # the fleets follow the outcome
            self._bot.end(end_on_server(game))

    def _wait(self, game: GameState | None) -> None:
        """For any news, or until a game has stood still for long enough to be left."""
        client, wishes = self._client, self._wishes
        if not (self._waiting or self._games):
            only_challenges = wishes.challenges and not wishes.queue
            _say(f"Waiting for {'a challenge' if only_challenges else 'an opponent'}.")
            self._waiting = True

        def state() -> object:
            at_table = game and (game.phase, game.mover, game.seated, game.untimed)
            return client.game, at_table, client.yours, client.invitations, self._tournament_is_over

        before = state()  # now, since the loop may take lines in before it starts the wait
        changed = client.until(lambda: state() != before)
        try:
            self._run(asyncio.wait_for(changed, WAIT_FOR_ABSENT if self._games else None))
        except TimeoutError:
            if game and game.can_call_off and not game.rules.slow:
                with suppress(Refused):  # they have just come
                    self._run(client.call_off())

    def _wait_for_the_server(self) -> None:
        client = self._client
        if not client.paused:
            self._run(asyncio.sleep(_TRY_AGAIN_AFTER))
        self._run(client.until(lambda: not client.paused))

    async def _tell_place(self, code: str) -> None:
        client = self._client
        if self._was_removed:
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
