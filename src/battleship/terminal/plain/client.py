"""Line mode's two tasks: one prints the news, and one reads commands."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import suppress

from battleship.client import (
    Disconnected,
    GameState,
    Reconnected,
    Refused,
    SignedOut,
    messages,
    tournaments,
)
from battleship.core.cells import Cell
from battleship.core.errors import Illegal, Malformed, NotYourTurn, WrongPhase
from battleship.protocol.errors import NotInGame
from battleship.terminal import summaries, yours
from battleship.terminal.attention import Attention
from battleship.terminal.login import Login
from battleship.terminal.plain.commands import Commands
from battleship.terminal.plain.console import Console, Quit
from battleship.terminal.plain.game_news import GameNews
from battleship.terminal.plain.lobby_news import LobbyNews
from battleship.terminal.plain.placing import Placing
from battleship.terminal.plan import Plan
from battleship.text import narration, wording

_WHAT_NEXT = "Type play for a new game, help for more, or quit."


class PlainClient:
    def __init__(self, plan: Plan, login: Login, console: Console) -> None:
        self._plan, self._login, self._client = plan, login, login.client
        self._console, self._say = console, console.say
        self._attention = Attention(login.client, script=not console.interactive)
        self._placing = Placing(login.client, console, plan.board_for)
        self._lobby = LobbyNews(login, console, self._attention)
        self._commands = Commands(login, console, self._lobby)
        self._game_news: GameNews | None = None
        self._catching_up = self._idle = False
        self._in_foreground = asyncio.Event()

    async def run(self) -> None:
        self._say([f"You are {self._client.name}. Type help for the commands."])
        if self._console.interactive and await self._login.needs_phrase():
            self._say(["Type phrase for a recovery phrase, so that you cannot lose this name."])
        await self._begin()
        # Redrawing is first, so that its signal is caught from before any board is printed.
        jobs = self._redraw(), self._print_news(self._client.listen()), self._read_commands()
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await done.pop()
        except SignedOut:
            self._say([self._login.note_signed_out()])
        except Quit:
            self._say(summaries.parting_words(self._login).splitlines())
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _begin(self) -> None:
        client, plan = self._client, self._plan
        if (last := client.game) and last.view.outcome:
            how = wording.describe_outcome(last.view.outcome, last.view, last.players, last.because)
            self._say([f"Your last game, {last.code}, ended while you were away. {how}"])
            self._lobby.note_told(last.code)
            if news := self._current_news():
                news.end_told = True
        await self._lobby.tell()
        if plan.tournament:
            await self._commands.enter(plan.tournament)
        if row := plan.held_back(self._login):
            if row.game != self._lobby.here:
                await client.join(row.game)
            why = plan.why_back_in(row, client.name)
            self._say([f"{why[0].upper()}{why[1:]}."])
        elif plan.names_a_game or not self._has_something_to_do():
            await plan.begin(client)
        elif len(games := yours.under_way(client)) > 1:
            self._say(
                [f"You have {len(games)} games under way:", *await summaries.list_all(client)]
            )

    def _has_something_to_do(self) -> bool:
        """Otherwise no flags mean a quick match. A script's moves are meant for one."""
        waiting = any(row.state in ("invited", "waiting") for row in self._client.yours)
        busy = self._lobby.in_tournament or yours.under_way(self._client)
        return bool(busy) or (waiting and self._console.interactive)

    async def _print_news(self, news: AsyncIterator[messages.Message]) -> None:
        if (game_news := self._current_news()) and not game_news.end_told:
            game_news.tell_recent_chat()
            await game_news.prompt()
        await self._go_on()
        self._lobby.offer_next()
        async for message in news:
            await self._tell(message)
            await self._go_on()
            if isinstance(message, messages.Status):
                self._lobby.offer_next()

    def _current_news(self) -> GameNews | None:
        last = self._game_news
        if last and last.game.view.outcome and last.game is not self._client.game:
            last.tell_end()  # the server may have requeued the player at once
        if last and last.end_told and last.game.view.seat is not None:
            self._lobby.note_told(last.game.code)
        if (game := self._client.game) is None:
            self._game_news = None
        elif self._game_news is None or self._game_news.game is not game:
            parts = self._login, self._console, self._attention, self._placing
            self._game_news = GameNews(game, *parts)
        return self._game_news

    async def _tell(self, message: messages.Message) -> None:
        game_news = self._current_news()
        match message:
            case Disconnected(reason):
                self._catching_up = True
                self._say([f"Disconnected: {reason}. Trying to get back..."])
            case Reconnected():
                self._catching_up = False
                self._say(["Connected again."])
                if game_news:
                    await game_news.prompt()
            case messages.Seated() | messages.Placing() | messages.Turn() if self._catching_up:
                pass
            case messages.Status() | messages.Closed() | tournaments.Finished():
                await self._lobby.tell()
                if game_news:
                    await game_news.confirm()
            case tournaments.Changed(code):
                await self._lobby.tell_progress(code)
            case messages.Cancelled(code):
                await self._client.ping()  # the reason follows
                self._say(
                    [f"You are no longer at game {code}."] * (code not in self._client.closed)
                )
                await self._lobby.tell()
            case messages.Renamed(_, new) if self._client.name == new:
                self._login.tokens.remember(self._client)
            case messages.Renamed(old, new):
                self._say([f"{old} is now called {new}."])
            case messages.Paused():
                self._say(
                    ["The server cannot store moves just now, so the game and its clock wait."]
                )
            case messages.Resumed():
                self._say(["The game goes on."])
            case _ if game_news:
                await game_news.tell(message)

    async def _go_on(self) -> None:
        """Once a game is done with: to the next, to a prompt, or out."""
        client, news = self._client, self._current_news()
        done = news is None or news.end_told
        if news and news.game.phase == "over" and not done:
            return
        if self._console.interactive or self._lobby.in_tournament or not done:
            await self._lobby.call_back()
        if not done or self._current_news() is not news or self._lobby.in_tournament:
            self._idle = False
        elif not self._idle:
            self._idle = True
            await client.ping()
            await self._lobby.tell()
            if self._current_news() is not news:
                return
            if not self._console.interactive or (news and news.game.view.seat is None):
                raise Quit
            self._say([self._what_next(news)])

    def _what_next(self, news: GameNews | None) -> str:
        if news is None:
            return _WHAT_NEXT
        if why_not := news.game.why_no_rematch:
            return f"No rematch: {why_not}. {_WHAT_NEXT}"
        return "Type review to go over the game, rematch to play again, or quit."

    async def _redraw(self) -> None:
        """After Ctrl+Z and `fg`, when whatever was done meanwhile has pushed the boards away."""
        with suppress(AttributeError, NotImplementedError, RuntimeError):  # no job control
            asyncio.get_running_loop().add_signal_handler(signal.SIGCONT, self._in_foreground.set)
        while await self._in_foreground.wait():
            self._in_foreground.clear()
            await self._client.ping()
            if (news := self._current_news()) and news.game.view.must_place:
                self._placing.ask_for_ship(news.game.rules)
            elif news:
                await news.prompt()

    async def _read_commands(self) -> None:
        while True:
            try:
                line = await self._console.read()
                self._attention.note_input()
                if game := self._client.game:
                    await self._attention.confirm(game)
                await self._lobby.confirm()
                await self._command(line.split())
            except (Malformed, Illegal, Refused) as error:
                row = yours.live(self._client) if error.code == "in-game" else None
                why = yours.kept_by(row, self._client.name) if row else error
                self._say([f"That will not do: {why}."])

    async def _command(self, words: list[str]) -> None:
        word, *rest = words or [""]
        game = self._client.game
        match word.lower():
            case "quit" | "exit":
                raise Quit
            case "help" | "?":
                self._say(self._commands.help())
            case _ if command := self._commands.find(word):
                await command.obey(rest)
            case _ if game is None:
                if word:
                    raise NotInGame("you are not in a game: type play for one, or help")
            case "here":
                pass  # like any line, it has shown that the player is looking
            case _ if game.phase == "waiting":
                raise WrongPhase("the game is still waiting for players")
            case "show":
                self._say(narration.boards(game.view, game.players))
            case _ if game.view.must_place:
                await self._placing.take(game, rest if word.lower() == "place" else words)
            case "":
                pass
            case _:
                await self._fire(game, rest if word.lower() == "fire" else words)

    async def _fire(self, game: GameState, words: list[str]) -> None:
        if game.view.turn and not game.view.my_turn:
            raise NotYourTurn("it is not your turn")
        target = words.pop(0)[1:] if words and words[0].startswith("@") else None
        cells = [Cell.parse(word) for word in " ".join(words).replace(",", " ").split()]
        await self._console.move(self._client, self._client.fire(*cells, at=target))
