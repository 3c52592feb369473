"""A bot on the raw protocol: one classic game, and then the connection closes."""

import asyncio
import logging

from battleship.ai import Level, find_level
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Forfeited
from battleship.core.news import Update
from battleship.core.rules import CLASSIC
from battleship.core.seats import State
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
_PLAYING = State.PLAYING  # an enum's member is slow to look up


class RawSession(Session):
    __slots__ = ("_raw", "_silence", "_warnings")

    def __init__(self, lobby: Lobby, connection: Connection) -> None:
        share = lobby.shares.of_raw_bots(connection.origin or connection.address)
        super().__init__(lobby, connection, share)
        self._raw = RawConnection()
        self._silence: asyncio.TimerHandle | None = None
        self._warnings: Bucket | None = None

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
                self.go_to(table)
                if not (table.begun or self.gone):
                    logger.info(
                        "%s is waiting for an opponent: start another bot, run battleship play, "
                        "or serve with --raw-opponent easy",
                        self.name,
                    )
                return

    def receive(self, data: bytes) -> None:
        if self._silence:
            self._silence.cancel()
            self._silence = None
        self._play(self._raw.receive(data))
        if self._raw.listening:  # more of the reply is to come
            self.connection.acknowledge()
            self._silence = asyncio.get_running_loop().call_later(SILENCE, self._fall_silent)

    def _fall_silent(self) -> None:
        self._play(self._raw.fall_silent())

    def _play(self, reply: bytes | None) -> None:
        if reply is None or self.table is None or self.seat is None:
            return
        try:
            move = self._raw.move(reply, self.seat)
        except BattleshipError as error:
            self._answered(error)
        else:
            self.table.submit(actions.move, move, done=self._answered)

    def hear(self, update: Update) -> None:
        table, seat, public = self.table, self.seat, update.public
        assert table is not None
        if seat is None:  # its place in the queue was lost with the database
            self._queue_again()
        elif public is None:
            pass
        elif public.outcome:
            if row := self.signed_in().rows.get(update.code):
                self.lobby.context.tasks.start(self.lobby.presence.forget([row]))
            if table.requeues(seat):
                self._queue_again()
            else:
                self.leave_table(quietly=True)
                self.connection.write(GAME_OVER)
                self.end()
        # It is asked nothing until its clock runs, so a game that never starts leaves no trace.
        elif table.seats[seat].state is _PLAYING and (request := self._raw.ask(public, seat)):
            self.connection.write(request)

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
        super().lost(cleanly=cleanly)
