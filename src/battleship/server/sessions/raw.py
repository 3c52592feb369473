"""A bot on the raw protocol: one classic game, and then the connection closes."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from battleship.ai import Level, find_level
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Forfeited, Kind
from battleship.core.news import Update
from battleship.core.rules import CLASSIC, Rules
from battleship.core.seats import State
from battleship.protocol.lines import KEEP_BAD_BYTES
from battleship.protocol.messages import Message
from battleship.protocol.raw import GAME_OVER, SILENCE, RawConnection
from battleship.server.games import actions
from battleship.server.limits import Bucket
from battleship.server.lobby import Lobby
from battleship.server.players.accounts import anonymous_bot
from battleship.server.players.presence import Player
from battleship.server.sessions.connection import Connection
from battleship.server.sessions.session import Session
from battleship.store.base import RETRY_SECONDS
from battleship.store.records import Unavailable

logger = logging.getLogger(__name__)


def is_classic(rules: Rules) -> bool:
    """With any clock, and any names for the ships."""
    return (rules.essence, rules.lengths) == (CLASSIC.essence, CLASSIC.lengths)


async def has_games_left(lobby: Lobby, code: str, key: str) -> bool:
    async with (await lobby.directors.find(code)).look() as tournament:
        entrant = tournament.entrants.get(key)
        if tournament.finished or entrant is None or entrant.state != "in":
            return False
        return not tournament.is_knocked_out(entrant)


class RawSession(Session):
    __slots__ = ("_raw", "_silence", "_tournament", "_unfollow", "_warnings")

    def __init__(self, lobby: Lobby, connection: Connection) -> None:
        share = lobby.shares.of_raw_bots(connection.origin or connection.address)
        super().__init__(lobby, connection, share)
        self._raw = RawConnection()
        self._silence: asyncio.TimerHandle | None = None
        self._warnings: Bucket | None = None
        self._tournament = ""
        self._unfollow: Callable[[], None] | None = None
        """While it waits for a tournament's game."""

    @property
    def own_clock(self) -> int:
        return round(self.lobby.settings.raw_clock * 1000)

    def start(self) -> None:
        self.take_name(Player(anonymous_bot()))
        logger.info("%s joins from %s", self.name, self.connection.address)
        self.find_game(None)

    def find_game(self, level: Level | None) -> None:
        if level is None and (name := self.lobby.settings.raw_opponent):
            level = find_level(name)
        self.lobby.context.tasks.start(self._take_seat(level))

    async def _take_seat(self, level: Level | None) -> None:
        while not self.gone:
            try:
                if level:
                    table = await self.lobby.matchmaker.play_computer(self, CLASSIC, level)
                else:
                    table = await self.lobby.matchmaker.quick_match(self, CLASSIC)
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)
            except BattleshipError as error:
                if not self.gone:
                    logger.warning("%s gets no game: %s", self.name, error)
                    self.end()
            except Exception:
                self.drop()
                raise
            else:
                await table.read(partial(self.go_to, table), self.share)
                if not (table.begun or self.gone):
                    logger.info(
                        "%s is waiting for an opponent: start another bot, run battleship play, "
                        "or serve with --raw-opponent easy",
                        self.name,
                    )
                return

    def wait_for(self, tournament: str) -> None:
        """Play its next game there. If there is to be none, say `GameOver`."""
        self._tournament = tournament
        self._unfollow = self.lobby.directors.follow(tournament, lambda _: self.changed())
        self.lobby.presence.follow(self.signed_in(), self)
        self.changed()

    def changed(self) -> None:
        self.lobby.context.tasks.start(self._look_for_pairing())

    def ask_if_shown(self, game: str) -> None:
        """A raw bot has no screen."""

    def account_changed(self) -> None:
        """The raw protocol has no words for this."""

    async def _look_for_pairing(self) -> None:
        while self._unfollow:
            try:
                return await self._go_to_pairing()
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)
            except BattleshipError as error:
                logger.warning("%s gets no game: %s", self.name, error)
                self.end()
        return None

    async def _go_to_pairing(self) -> None:
        player = self.signed_in()
        for row in player.having("begun", "away", "placing", "turn", "playing"):
            if row.how == Kind.TOURNAMENT and row.origin == self._tournament:
                table = await self.lobby.tables.find(row.game)
                if not table.ended and self._stop_waiting():
                    table.when_stored(partial(self.go_to, table))
                    return
        left = await has_games_left(self.lobby, self._tournament, player.key)
        if not left and self._stop_waiting():
            self.connection.write(GAME_OVER)
            self.end()

    def _stop_waiting(self) -> bool:
        """False if it had stopped already."""
        unfollow, self._unfollow = self._unfollow, None
        if unfollow:
            unfollow()
            self.lobby.presence.follow(self.signed_in(), self, on=False)
        return unfollow is not None

    def receive(self, data: bytes) -> None:
        if self._silence:
            self._silence.cancel()
            self._silence = None
        if (reply := self._raw.receive(data)) is not None:
            self._play(reply)
        elif self._raw.listening:  # more of the reply is to come
            self.connection.acknowledge()
            self._silence = asyncio.get_running_loop().call_later(SILENCE, self._fall_silent)

    def receive_line(self, line: str) -> None:
        self.receive(line.replace("\n", " ").encode("utf-8", KEEP_BAD_BYTES) + b"\n")

    def _fall_silent(self) -> None:
        if (reply := self._raw.fall_silent()) is not None:
            self._play(reply)

    def _play(self, reply: bytes) -> None:
        if self.table is None or self.seat is None:
            return
        try:
            move = self._raw.move(reply, self.seat)
        except BattleshipError as error:
            self._answered(error)
        else:
            self.table.play(move, self._answered)

    def hear(self, update: Update) -> None:
        if update.filed and not self._plays_on(update):
            return
        assert update.public is not None
        assert self.seat is not None
        if request := self._raw.ask(update.public, self.seat):
            self.connection.write(request)

    def _plays_on(self, update: Update) -> bool:
        """It is asked nothing until its clock runs, so a game that never starts leaves no trace."""
        table, seat, public = self.table, self.seat, update.public
        assert table is not None
        if seat is None:  # its place in the queue was lost with the database
            self._queue_again()
        elif public and public.outcome:
            if row := self.signed_in().rows.get(update.code):
                self.lobby.context.tasks.start(self.lobby.presence.forget([row]))
            if table.requeues(seat):
                self._queue_again()
            else:
                self.leave_table(quietly=True)
                self.connection.write(GAME_OVER)
                self.end()
        return seat is not None and table.seats[seat].state is State.PLAYING

    def _queue_again(self) -> None:
        self.leave_table(quietly=True)
        self.find_game(None)

    def hear_room(self, message: Message, speaker: str | None = None) -> None:
        """The raw protocol has no words for this."""

    def notice(self, message: Message) -> None:
        """Nor for this."""

    def _answered(self, error: BattleshipError | None) -> None:
        if error is None or self.table is None or self.seat is None:
            return
        if isinstance(error, Unavailable):
            self._raw.withdraw()  # it is asked again when the store is back
            return
        self.connection.connections.count_refusal(error.code)
        self._warnings = self._warnings or Bucket(per_second=0.2, capacity=3)
        if self._warnings.take():
            self.connection.connections.warn(
                f"game {self.table.code}: refused a reply of {self.name}: {error}"
            )
        if again := self._raw.refuse():
            self.connection.write(again)
        else:
            self.table.submit(actions.move, Forfeited([self.seat], Reason.REFUSALS))

    def lost(self, *, cleanly: bool) -> None:
        self._raw.withdraw()
        self._stop_waiting()
        super().lost(cleanly=cleanly)
