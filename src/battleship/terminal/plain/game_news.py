"""What line mode prints about the game that it is at."""

import asyncio

from battleship.client import GameState, messages
from battleship.protocol.events import read_event
from battleship.terminal import notices, summaries, yours
from battleship.terminal.attention import Attention
from battleship.terminal.login import Login
from battleship.terminal.plain.console import Console
from battleship.terminal.plain.placing import Placing
from battleship.text import lobby, wording

_RECENT_CHAT = 10


class GameNews:
    """One for each game. The game may be ahead of the message that is being told."""

    def __init__(
        self,
        game: GameState,
        login: Login,
        console: Console,
        attention: Attention,
        placing: Placing,
    ) -> None:
        self.game = game
        self.end_told = False
        self._login, self._client = login, login.client
        self._console, self._attention, self._placing = console, attention, placing
        self._say = console.say
        self._shots_told: int | None = None
        """None until the game has been introduced."""
        self._rating_told: list[str] = []
        self._absences_told: set[str] = set()
        self._holdup_told: object = None
        self._asked_for_a_key = self._prompted = False

    def tell_recent_chat(self) -> None:
        self._say(f"<{line.player}> {line.text}" for line in list(self.game.chat)[-_RECENT_CHAT:])

    async def tell(self, message: messages.Message) -> None:
        game = self.game
        self._tell_shots()
        match message:
            case messages.Seated() | messages.Placing() | messages.Turn() | messages.Over():
                await self.prompt(message)
            case messages.Out(player) if player in game.players:
                if out := read_event(message, game.players, game.rules, game.view.seat):
                    self._console.narrate(game, out)
            case messages.Bots(players):
                self._say(lobby.describe_bots(players))
            case messages.Because(text=text) if not game.view.outcome:
                self._say([text])
            case messages.Clock("running", seconds) if game.seconds_left is not None:
                self._say([lobby.describe_clock("running", seconds)])
            case messages.Limit():
                self._say(notices.limit(game))
            case messages.Absent() | messages.Clock():
                self._tell_holdup_soon()
            case messages.Back(player) | messages.Present(player) if player in self._absences_told:
                self._absences_told.remove(player)
                self._say(
                    [f"{player} is {'back' if isinstance(message, messages.Back) else 'here'}."]
                )
            case messages.Away() | messages.Back() if not yours.is_playing(game):
                self._say(notices.presence(message, game))
            case messages.Chat(player, text) | messages.Said(player, text):
                self._say([f"<{player}> {text}"])
            case messages.Rated() if self._rating_told and not game.view.outcome:
                self._tell_rating()

    async def prompt(self, cause: messages.Message | None = None) -> None:
        """Say what the game is waiting for, unless it has moved on from `cause` already."""
        game, view = self.game, self.game.view
        self._tell_shots()
        catching_up = cause is None or not self._prompted
        self._prompted = game.phase != "waiting"
        if game.phase == "waiting":
            await self._tell_wait()
        elif view.outcome:
            if isinstance(cause, messages.Over | None) and not self.end_told:
                await self._client.ping()  # the fleets follow the outcome
                self.tell_end()
        elif view.must_place:
            await self._placing.begin(game)
        elif view.turn is None:
            if catching_up:
                self._say(["Waiting for the fleets to be placed."] * (game.phase == "placing"))
        elif cause is None or (
            isinstance(cause, messages.Turn) and cause.player == game.players[view.turn.seat]
        ):
            self._console.narrate(game, view.turn, catching_up=catching_up)
            if view.my_turn:
                self._console.ring()
                self._console.want_input()
        await self.confirm()
        if cause is None:
            self._tell_holdup_soon()

    async def confirm(self) -> None:
        """That the game is on the screen, or else ask the player to show that they are there."""
        game, row = self.game, yours.row_of(self._client, self.game.code)
        unseen = game.unseen and game.seated and not self._attention.looking
        if unseen and row and not self._asked_for_a_key:
            self._say(["Type here to show that you are: your clock waits for that."])
            self._say([summaries.describe_deadline(row)])
            self._console.ring()
        self._asked_for_a_key = unseen
        if game.seated or self.end_told:
            await self._attention.confirm(game)

    def _tell_shots(self) -> None:
        game = self.game
        if game.phase == "waiting" or self.end_told:
            return
        if self._shots_told is None:
            self._shots_told = max(len(game.shots) - 1, 0)  # what a player comes back to see
            self._say(["", f"Game {game.code}", wording.describe_game(game.players, game.rules)])
            self._say([notices.stakes(game.rules)] * (game.phase != "over"))
            self._tell_rating()
        for shot in game.shots[self._shots_told :]:
            self._console.narrate(game, shot)
        self._shots_told = len(game.shots)

    def _tell_rating(self) -> None:
        if (lines := notices.rating(self.game)) != self._rating_told:
            self._rating_told = lines
            self._say(lines)

    async def _tell_wait(self) -> None:
        game, login = self.game, self._login
        await self._client.status()  # which says what kind of game it is
        if game.phase == "waiting" and self._client.game is game:
            self._tell_rating()
            ways = notices.ways_to_join(login, game)
            self._say([f"{notices.waiting_for(login, game)}.{' To join:' * bool(ways)}", *ways])
            if (row := yours.row_of(self._client, game.code)) and row.seconds:
                self._say([summaries.describe_deadline(row)])

    def tell_end(self) -> None:
        if (outcome := self.game.view.outcome) and not self.end_told:
            self._tell_shots()
            self._console.narrate(self.game, outcome)
            self._tell_rating()
            self.end_told = True

    def _tell_holdup_soon(self) -> None:
        asyncio.get_running_loop().call_later(notices.BRIEF_ABSENCE, self._tell_holdup)

    def _tell_holdup(self) -> None:
        game = self.game
        state = set(game.absent), game.untimed and game.untimed.told.state, game.can_call_off
        if self._client.game is game and not game.unseen and state != self._holdup_told:
            self._holdup_told = state
            self._absences_told |= set(game.absent)
            self._say(notices.holdup(self._client, game, [*game.absent.values()], "type calloff"))
