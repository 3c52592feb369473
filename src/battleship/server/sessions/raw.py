"""A bot on the raw protocol: one classic game, and then the connection closes."""

import asyncio
import logging

from battleship._tasks import Tasks
from battleship.ai import Level, find_level
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Forfeited
from battleship.core.news import Update
from battleship.core.rules import CLASSIC
from battleship.protocol.messages import Message
from battleship.protocol.raw import GAME_OVER, SILENCE, RawConnection
from battleship.server.fair_share import Share
from battleship.server.limits import Bucket
from battleship.server.lobby.accounts import anonymous_bot
from battleship.server.lobby.matchmaking import Matchmaker
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.rooms import Rooms
from battleship.server.sessions.connection import Connection
from battleship.server.sessions.session import Session
from battleship.server.settings import Settings
from battleship.store.base import RETRY_SECONDS
from battleship.store.records import Unavailable

logger = logging.getLogger(__name__)


class RawSession(Session):
    __slots__ = ("_matchmaker", "_raw", "_settings", "_silence", "_tasks", "_warnings")

    forfeits_on_leaving = True

    def __init__(
        self,
        connection: Connection,
        share: Share,
        presence: Presence,
        rooms: Rooms,
        matchmaker: Matchmaker,
        settings: Settings,
        tasks: Tasks,
    ) -> None:
        super().__init__(connection, share, presence, rooms)
        self._matchmaker, self._settings, self._tasks = matchmaker, settings, tasks
        self._raw = RawConnection()
        self._silence: asyncio.TimerHandle | None = None
        self._warnings: Bucket | None = None

    @property
    def own_clock(self) -> int:
        return round(self._settings.raw_clock * 1000)

    def start(self) -> None:
        self.take_name(anonymous_bot())
        logger.info("%s joins from %s", self.name, self.connection.address)
        self.find_game(None)

    def find_game(self, level: Level | None) -> None:
        if level is None and (name := self._settings.raw_opponent):
            level = find_level(name)
        self._tasks.start(self._take_seat(level))

    async def _take_seat(self, level: Level | None) -> None:
        while not self.gone:
            try:
                if level:
                    table = await self._matchmaker.play_computer(self, CLASSIC, level)
                else:
                    table = await self._matchmaker.quick_match(self, CLASSIC)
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
            self.table.submit(move, self._answered)

    def hear(self, update: Update) -> None:
        if self.seat is None:  # its place in the queue was lost with the database
            self.leave_table()
            self.find_game(None)
        elif (public := update.public) is None:
            pass
        elif request := self._raw.ask(public, self.seat):
            self.connection.write(request)
        elif public.outcome:
            self._presence.saw_end(self.signed_in(), update.code)
            self.leave_table(quietly=True)
            self.connection.write(GAME_OVER)
            self.end()

    def hear_room(self, message: Message | None, speaker: str | None = None) -> None:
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
            self.table.submit(Forfeited([self.seat], Reason.REFUSALS))

    def lost(self, *, cleanly: bool) -> None:
        self._raw.withdraw()
        super().lost(cleanly=cleanly)
