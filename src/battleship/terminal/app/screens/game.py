"""A game being played or watched, and its rematches."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Static

from battleship.client import GameState, messages
from battleship.core.board import Board
from battleship.core.errors import BattleshipError
from battleship.core.rules import Rules
from battleship.protocol.commands import MAX_CHAT
from battleship.protocol.names import is_computer
from battleship.terminal import notices, summaries, yours
from battleship.terminal.app import theme
from battleship.terminal.app.draft import Draft
from battleship.terminal.app.game_log import GameLog
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.phases.base import HOVER, Phase
from battleship.terminal.app.phases.battle import Firing, Watching
from battleship.terminal.app.phases.ending import Ending
from battleship.terminal.app.phases.placing import Placing
from battleship.terminal.app.phases.waiting import Waiting
from battleship.terminal.app.screens import leaving
from battleship.terminal.app.screens.boards_page import BoardsPage
from battleship.terminal.app.screens.coaching import coach_keys
from battleship.terminal.app.screens.dialogs import Question, help_key
from battleship.terminal.app.screens.players import PlayersPage
from battleship.terminal.app.screens.replay import open_replay
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.boards import Boards
from battleship.terminal.app.widgets.feed import Feed
from battleship.terminal.app.widgets.lists import Entry

_TICK = 0.25
_ABSENCES_SHOWN = 2
_SIDE_BY_SIDE = 110


@dataclass
class Bell:
    """Whether to ring on the player's turn. It lasts from one game to the next."""

    on: bool


def _chat_line(line: messages.Chat) -> Text:
    return Text.assemble((f"{line.player}: ", theme.NAME), line.text)


class GamePage(BoardsPage):
    def __init__(
        self,
        session: Session,
        game: GameState,
        board_for: Callable[[Rules], Board] | None,
        bell: Bell,
        leave: Callable[[bool], None],
    ) -> None:
        """`leave` is told whether to keep the seat."""
        super().__init__(session)
        self.client = session.client
        self._board_for, self._bell, self._leave = board_for, bell, leave
        self._chat = Feed(lambda: map(_chat_line, reversed(self.game.chat)), "chat")
        self._feeds.compose_add_child(self._chat)
        self._input = Input(max_length=MAX_CHAT, compact=True, select_on_focus=False)
        self._input.can_focus = False
        self._chat_box = Horizontal(
            Static(Text("Say: ", theme.KEY)), self._input, classes="chat_box"
        )
        self._notice_shown = ""
        self._enter(game)

    def _enter(self, game: GameState) -> None:
        self.game, self.session.here = game, game.code
        self._game_log = GameLog(game)
        self._phase: Phase | None = None
        self._rung_for: object = None

    @property
    def game_log(self) -> GameLog:
        return self._game_log

    @property
    def phase(self) -> Phase:
        game = self.game
        kind: type[Phase] = Firing if game.seated else Watching
        if game.phase == "waiting":
            kind = Waiting
        elif game.view.outcome:
            kind = Ending
        elif game.view.must_place:
            kind = Placing
        if self._phase is None or type(self._phase) is not kind:
            self._phase = self._begin(kind)
        return self._phase

    def _begin(self, kind: type[Phase]) -> Phase:
        game, client = self.game, self.client
        if kind is Waiting:
            return Waiting(self, game, self.session, lambda: self.request(self._ask_for_level))
        if kind is Placing:
            return Placing(self, game, self._first_draft(), client.place)
        if kind is Firing:
            return Firing(self, game, client)
        if kind is Ending:
            return Ending(
                self, game, client.rematch, lambda: open_replay(self, self.session, game.code)
            )
        return Watching(self, game)

    def _first_draft(self) -> Draft:
        rules, board_for = self.game.rules, self._board_for
        try:
            return Draft(rules, board_for(rules).ships if board_for else ())
        except BattleshipError as error:
            self.show_error(error)
            return Draft(rules)

    def foot(self) -> ComposeResult:
        yield self._chat_box

    def on_mount(self) -> None:
        self.set_interval(_TICK, self._tick)

    def notice(self) -> str:
        game, lines = self.game, [self.game.because] * (self.game.phase == "over")
        if game.unseen and game.seated and not self.session.attention.looking:
            row = yours.row_of(self.client, game.code)
            deadline = summaries.describe_deadline(row) if row else ""
            return f"Press a key to show that you are here: your clock waits for that. {deadline}"
        if not game.unseen:
            near_limit = game.limit and game.limit[1]
            lines += self._holdup() or (notices.limit(game) if near_limit else [])
        row, offer = self.session.agenda.next(game.code), ""
        # A slow game is offered once the move here is made. What presses has the page's alarm.
        if row and not (yours.is_pressing(row) or (self.phase.urgent and row.rules.slow)):
            offer = f"Next (Ctrl+N): {summaries.describe_row(row, self.client.name)}"
        return f"{' '.join(lines)}\n{offer}".strip()

    def _holdup(self) -> list[str]:
        game, settled = self.game, time.monotonic() - notices.BRIEF_ABSENCE
        absent = [each for each in game.absent.values() if each.since <= settled]
        if not (absent or (game.untimed and game.untimed.since <= settled)):
            return []
        return notices.holdup(self.client, game, absent[:_ABSENCES_SHOWN], "Esc")

    def _tick(self) -> None:
        if self.notice() != self._notice_shown:
            self.changed()
        if (self.game.seconds_left is not None or self.game.untimed) and not self.client.paused:
            self.phase.update()
            self.show_headline()

    def follow(self) -> None:
        """To whichever game the connection is at."""
        last = self.game
        if (game := self.client.game) and game is not last:
            self._enter(game)
            if last.because and not last.shots:  # the server may have requeued the player at once
                self._game_log.note(f"Game {last.code} is over. {last.because}", theme.KEY)
            self.changed()

    def receive(self, message: messages.Message) -> None:
        self.follow()
        if isinstance(message, messages.Turn):
            self._log.catch_up()
            if self.game.view.my_turn:
                self.clear_error()
        self._game_log.receive(message)
        self.changed()

    @property
    def _chatting(self) -> bool:
        return self._input.can_focus

    def keys(self) -> Iterable[Key]:
        if self._chatting:
            yield key_hint("Enter", "send", self._say)
            yield from self.scroll_keys(self._chat)
            yield Key("tab shift+tab", None)
            yield Key("escape", lambda: self._set_chatting(False), "Esc", "back to the game")
            return
        yield from self.phase.keys()
        yield from coach_keys(self)
        yield from self.scroll_keys(self._log)
        yield Key("exclamation_mark", self._toggle_bell)
        yield Key("escape", self.back, "Esc", "leave")
        yield Key("slash", lambda: self._set_chatting(True), "/", "chat")
        if self.session.server:
            yield Key("at", self._show_players, "@" * bool(self.game.chat), "mute")
        yield help_key(self)

    def _show_players(self) -> None:
        speakers = (line.player for line in reversed(self.game.chat))
        people = [name for name in (*speakers, *self.game.players) if not is_computer(name)]
        self.open(PlayersPage(self.session, people))

    def redraw(self) -> None:
        game = self.game
        rated = {True: "  rated", False: "  not rated", None: ""}[game.rated]
        if game.rated and game.why_unrated:
            rated = "  rated if lost"
        self.heading = f"{game.code}  {game.rules.brief}{rated}"
        self._notice_shown = self.notice()
        super().redraw()
        self._show_chat()
        # Not for each shot of a chain, which the player is there to see.
        moment = game.phase, sum(shot.seat != game.view.seat for shot in game.shots)
        if self.phase.urgent and moment != self._rung_for:
            self._rung_for = moment
            if self._bell.on:
                self.app.bell()

    def _show_chat(self) -> None:
        width, height = self.feed_room
        height = max(height - self._chatting, 1)
        self._chat_box.display = self._chatting
        beside = width >= _SIDE_BY_SIDE
        self._feeds.set_class(beside, "beside")
        self._chat.display = bool(self.game.chat)
        most = height if self._chatting else max(height // 2, 1)
        self._chat.styles.height = height if beside else len(self._chat.rows(width - 3, most))
        self._chat.refresh()

    def _set_chatting(self, chatting: bool) -> None:
        self._input.can_focus = self._chat_box.display = chatting
        self.set_focus(self._input if chatting else None)
        self._chat.catch_up()

    def on_boards_pointed(self, event: Boards.Pointed) -> None:
        if event.button != HOVER:
            self._set_chatting(False)

    def _say(self) -> None:
        text = self._input.value
        self._input.clear()
        self._set_chatting(False)
        self.changed()

        async def say() -> None:
            try:
                await self.client.say(text)
            except BattleshipError:
                self._input.value = self._input.value or text  # kept for another try
                raise

        if text.strip():
            self.request(say)

    def on_input_submitted(self) -> None:
        self._say()

    def _toggle_bell(self) -> None:
        self._bell.on = not self._bell.on
        self._game_log.note(f"The bell for your turn is {'on' if self._bell.on else 'off'}.")

    async def _ask_for_level(self) -> None:
        game, client = self.game, self.client
        answers = [
            Entry(str(number), level.name, partial(self.request, partial(client.fill, level.name)))
            for number, level in enumerate(await client.levels(), 1)
        ]
        question = Question(
            "Fill with the computer?",
            "It takes every empty seat, and the game begins.",
            Entry("n", "No, wait for people", lambda: None),
            *answers,
            applies=lambda: game.phase == "waiting",
        )
        self.open(question)

    def back(self) -> None:
        if yours.is_playing(self.game):
            self.ask_before_leaving()
        elif yours.is_kept(self.client, self.game):
            self.open(leaving.from_waiting(self.game, self._leave))
        else:
            self._leave(False)

    def ask_before_leaving(self) -> None:
        self.app.push_screen(leaving.from_playing(self, self.session, self.game, self._leave))
