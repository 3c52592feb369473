"""The line-mode client: for screen readers, dumb terminals and scripts."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from random import SystemRandom

from battleship.client import Client, Disconnected, GameState, Reconnected, Refused, messages
from battleship.core import events
from battleship.core.board import Board, parse_ship
from battleship.core.cells import Cell
from battleship.core.errors import BattleshipError, Illegal, Malformed, NotYourTurn, WrongPhase
from battleship.core.ships import SYMBOLS, Ship
from battleship.core.text import counted, printable
from battleship.core.validation import BadBoard, position_faults
from battleship.protocol.events import read_event
from battleship.terminal import coach
from battleship.terminal.notices import presence
from battleship.terminal.plan import Plan, is_under_way, join_command
from battleship.text import narration, wording
from battleship.text.grids import draw_board

_HELP = """\
Placing:  B2 h or B2 v puts the ship's first cell there, across or down.
          undo takes it back. random, or just Enter, places the rest for you.
Firing:   B4, or B4 C5 D6 for a salvo, or @name B4 among several opponents.
Any time: show, say TEXT, resign, rematch, help, quit (your seat is kept)."""


class _Quit(Exception):
    pass


class PlainClient:
    """Input that is not `interactive` is read only when the game wants some, so scripts work."""

    def __init__(
        self,
        plan: Plan,
        client: Client,
        read: Callable[[], Awaitable[str | None]],
        write: Callable[[str], None],
        *,
        interactive: bool,
    ) -> None:
        self._plan = plan
        self._client = client
        self._read = read
        self._write = write
        self._interactive = interactive
        self._ships: list[Ship] = []
        self._told: GameState | None = None
        self._shots_told = 0
        self._wants_input = asyncio.Event()

    async def run(self) -> None:
        client = self._client
        self._say([f"You are {client.name}. Type help for the commands."])
        if is_under_way(client.game):
            self._say(["You have a game under way, so you are back in it."])
        else:
            if (last := client.game) and last.view.outcome:
                how = wording.describe_outcome(last.view.outcome, last.view, last.players)
                self._say([f"Your last game, {last.code}, ended while you were away. {how}"])
            await self._plan.begin(client)
        tasks = [
            asyncio.create_task(job)
            for job in (self._print_news(client.listen()), self._read_commands())
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await done.pop()
        except _Quit:
            if is_under_way(game := client.game) and game and game.phase != "waiting":
                self._say([f"Game {game.code} is not over: run this command again to go on."])
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    @property
    def _game(self) -> GameState:
        if self._client.game is None:
            raise _Quit
        return self._client.game

    def _say(self, lines: Iterable[str]) -> None:
        if lines := list(lines):
            self._write("\n".join(map(printable, lines)))

    def _narrate(self, event: events.Event, *, catching_up: bool = False) -> None:
        game = self._game
        view, names, left = game.view, game.players, game.seconds_left
        self._say(
            narration.narrate(event, view, names, catching_up=catching_up, seconds=left, verb="")
        )

    async def _print_news(self, news: AsyncIterator[messages.Message]) -> None:
        self._tell_shots()
        await self._prompt()
        async for message in news:
            match message:
                case messages.Cancelled():
                    self._say(["The game was called off."])
                    return
                case messages.Seated() | messages.Placing() | messages.Turn() | messages.Over():
                    self._tell_shots()
                    await self._prompt(message)
                case _:
                    self._tell_shots()
                    self._tell(message)

    def _tell_shots(self) -> None:
        game = self._game
        if game is not self._told and game.phase != "waiting":
            self._told, self._shots_told, self._ships = game, len(game.shots), []
            self._say(["", f"Game {game.code}", wording.describe_game(game.players, game.rules)])
        if game is self._told:
            for shot in game.shots[self._shots_told :]:
                self._narrate(shot)
            self._shots_told = len(game.shots)

    def _tell(self, message: messages.Message) -> None:
        game = self._game
        match message:
            case messages.Out(player) if player in game.players:
                if out := read_event(message, game.players, game.rules, game.view.seat):
                    self._narrate(out)
            case messages.Away() | messages.Back():
                self._say(presence(message, game))
            case messages.Chat(player, text):
                self._say([f"<{player}> {text}"])
            case messages.Rematch(player) if player != self._client.name:
                self._say([f"{player} wants a rematch: type rematch to accept."])
            case messages.Paused():
                self._say(
                    ["The server cannot store moves just now, so the game and its clock wait."]
                )
            case messages.Resumed():
                self._say(["The game goes on."])
            case Disconnected(reason):
                self._say([f"Disconnected: {reason}. Trying to get back..."])
            case Reconnected():
                self._say(["Connected again."])

    async def _prompt(self, cause: messages.Message | None = None) -> None:
        """Say what the game is waiting for, unless it has moved on from `cause` already."""
        game = self._game
        view = game.view
        if game.phase == "waiting":
            waiting = wording.describe_wait(game.players, game.rules)
            self._say([f"{waiting}. To join:", join_command(self._plan.venue, game.code)])
        elif view.outcome and isinstance(cause, messages.Over | None):
            await self._tell_end(view.outcome)
        elif view.must_place and isinstance(cause, messages.Placing | None):
            await self._begin_placing()
        elif view.turn and cause is None:
            self._tell_turn(view.turn, catching_up=True)
        elif (
            view.turn
            and isinstance(cause, messages.Turn)
            and cause.player == game.players[view.turn.seat]
        ):
            self._tell_turn(view.turn, catching_up=False)

    async def _begin_placing(self) -> None:
        if self._plan.board_for:
            try:
                await self._send_fleet(self._plan.board_for(self._game.rules))
                return
            except (Illegal, Refused) as error:
                self._say([f"That will not do: {error}."])
        self._say(["Your fleet:", *(f"  {s}" for s in wording.describe_fleet(self._game.rules))])
        self._ask_for_ship()

    def _ask_for_ship(self) -> None:
        rules, ship_id = self._game.rules, self._next_ship()
        ship = f"{rules.fleet[ship_id - 1].name} ({counted(rules.lengths[ship_id], 'cell')})"
        self._say(draw_board(Board(rules.rows, rules.cols, tuple(self._ships))))
        self._say([f"Place your {ship}, like B2 h or B2 v,", "or press Enter for a random fleet."])
        self._wants_input.set()

    def _next_ship(self) -> int:
        return min(self._game.rules.lengths.keys() - {ship.id for ship in self._ships})

    def _tell_turn(self, turn: events.Turn, *, catching_up: bool) -> None:
        self._narrate(turn, catching_up=catching_up)
        if self._game.view.my_turn:
            if self._plan.bell:
                self._write("\a")
            self._wants_input.set()

    async def _tell_end(self, outcome: events.Over) -> None:
        game = self._game
        await self._client.ping()  # the fleets follow the outcome
        self._narrate(outcome)
        if not self._interactive or game.view.seat is None:
            raise _Quit
        self._say(["Type review to go over the game, rematch to play again, or quit."])

    async def _read_commands(self) -> None:
        while True:
            if not self._interactive:
                await self._wants_input.wait()
            try:
                line = await self._read()
                if line is None:
                    raise _Quit
                await self._command(line)
            except (Malformed, Illegal, Refused) as error:
                self._say([f"That will not do: {error}."])

    async def _command(self, line: str) -> None:
        word, *rest = line.split() or [""]
        match word.lower():
            case "quit" | "exit":
                raise _Quit
            case "help" | "?":
                self._say([*_HELP.splitlines(), *coach.HELP.splitlines()])
            case "say":
                await self._client.say(" ".join(rest))
            case "resign":
                await self._move(self._client.resign())
            case "rematch":
                await self._client.rematch()
            case "hint" | "review" | "habits":
                self._say(await coach.answer(self._client, self._game, word.lower(), rest))
            case _ if self._game.phase == "waiting":
                raise WrongPhase("the game is still waiting for players")
            case "show":
                self._say(narration.boards(self._game.view, self._game.players))
            case "place" if self._game.view.must_place:
                await self._place(rest)
            case _ if self._game.view.must_place:
                await self._place(line.split())
            case "":
                pass
            case _:
                await self._fire(rest if word.lower() == "fire" else line.split())

    async def _move(self, request: Awaitable[None]) -> None:
        wanted = self._wants_input.is_set()
        self._wants_input.clear()
        try:
            await request
        except BattleshipError:
            if wanted and not self._client.paused:
                self._wants_input.set()
            raise

    async def _place(self, words: list[str]) -> None:
        rules = self._game.rules
        match [word.lower() for word in words]:
            case [] | ["r" | "random"]:
                return await self._send_fleet(Board.random(rules, SystemRandom(), self._ships))
            case ["u" | "undo"]:
                ships = self._ships[:-1]
            case [text] if len(text) == len(rules.cells) and ":" not in text:
                return await self._send_fleet(Board.parse(text, rules))
            case [cell, "h" | "v" as direction]:
                position = f"{SYMBOLS[self._next_ship()]}:{cell}:{direction}"
                ships = [*self._ships, parse_ship(position, rules)]
            case _ if ":" in words[0]:
                given = {ship.id: ship for ship in (parse_ship(word, rules) for word in words)}
                ships = [*(s for s in self._ships if s.id not in given), *given.values()]
            case _:
                raise Malformed("give a cell, then h for across or v for down, like B2 h")
        if faults := position_faults(rules.rows, rules.cols, ships, rules.touch):
            raise BadBoard(faults, rules.label)
        if len(ships) == len(rules.fleet):
            return await self._send_fleet(Board(rules.rows, rules.cols, tuple(ships)))
        self._ships = ships
        return self._ask_for_ship()

    async def _send_fleet(self, board: Board) -> None:
        await self._move(self._client.place(board))
        if (seat := self._game.view.seat) is not None:
            self._narrate(events.Placed(seat, board))

    async def _fire(self, words: list[str]) -> None:
        view = self._game.view
        if view.turn and not view.my_turn:
            raise NotYourTurn("it is not your turn")
        target = words.pop(0)[1:] if words and words[0].startswith("@") else None
        cells = [Cell.parse(word) for word in " ".join(words).replace(",", " ").split()]
        await self._move(self._client.fire(*cells, at=target))
