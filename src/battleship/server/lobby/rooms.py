"""What goes on around a game and is not in its log: chat, and who is away or has left."""

from collections.abc import Sequence
from contextlib import suppress

from battleship._tasks import Tasks
from battleship.core.log import Kind
from battleship.protocol.errors import NotFound
from battleship.protocol.messages import Away, Back, Chat, Message, Rematch
from battleship.server.games.actions import Rename, StandUp
from battleship.server.games.registry import Registry
from battleship.server.games.table import Table
from battleship.server.lobby.accounts import Identity
from battleship.server.lobby.notices import Notices
from battleship.server.lobby.presence import Presence
from battleship.store.base import Store
from battleship.store.chat import LINES_KEPT, ChatLine
from battleship.store.clock import Clock
from battleship.store.filing import key_of, rematch_claim
from battleship.store.records import Damaged, Unavailable


def _room_of(table: Table) -> str:
    """Until a rematch begins, its players are still talking at the old game."""
    offered = table.opened.kind is Kind.REMATCH and not table.begun
    return (offered and table.opened.origin) or table.code


def _players_hear_spectators(table: Table) -> bool:
    return table.opened.public and table.opened.kind is not Kind.TOURNAMENT


class Rooms:
    def __init__(
        self,
        games: Registry,
        store: Store,
        presence: Presence,
        notices: Notices,
        clock: Clock,
        tasks: Tasks,
        *,
        chat: bool,
    ) -> None:
        self._chat_is_on = chat
        self._games, self._store, self._presence = games, store, presence
        self._notices, self._clock, self._tasks = notices, clock, tasks
        notices.on("chat", self._chat)
        notices.on("away", self._away)
        notices.on("back", self._back)
        notices.on("rematch", self._rematch)

    async def prepare(self, table: Table, identity: Identity | None) -> Sequence[ChatLine]:
        """Find out what a newcomer must be told besides the story. Returns the recent chat."""
        owner = identity.key if identity else None
        with suppress(Unavailable, Damaged, NotFound):  # the story is what matters
            if identity and table.seat_of(owner) is not None:
                await table.ask(Rename(identity.key, identity.name))
            if table.ended and (offer := await self._store.holder(rematch_claim(table.code))):
                await self._games.find(offer)
            await self._look_for_players(table)
            if not self._chat_is_on:
                return ()
            lines = await self._store.chat.recent(_room_of(table), self._clock.date())
            spectator = table.seat_of(owner) is None
            return [line for line in lines if spectator or line.for_players][-LINES_KEPT:]
        return ()

    def offer_after(self, table: Table) -> Table | None:
        return self._games.offer_after(table.code)

    async def say(self, table: Table, identity: Identity, text: str) -> None:
        for_players = table.seat_of(identity.key) is not None or _players_hear_spectators(table)
        line, room = ChatLine(identity.key, identity.name, text, for_players), _room_of(table)
        with suppress(Unavailable, Damaged):  # those who are here can still talk during a pause
            if self._store.healthy:
                await self._store.chat.add(room, line, self._clock.date())
        self._notices.send("chat", room, *line)

    def away(self, table: Table, identity: Identity) -> None:
        self._notices.send("away", table.code, identity.key, False)

    def left(self, table: Table, identity: Identity, *, declines: bool) -> None:
        """The player's part in that game is over, and they have gone on to something else."""
        offer = self.offer_after(table)
        if offer and declines and offer.seat_of(identity.key) is None:
            offer.submit(StandUp(identity.key))
            offer = None
        self._notices.send("away", table.code, identity.key, offer is None)

    def withdrew(self, old_game: str, identity: Identity) -> None:
        """The player has taken back their part in a rematch of that game."""
        self._notices.send("away", old_game, identity.key, True)

    def back(self, table: Table, identity: Identity) -> None:
        self._notices.send("back", table.code, identity.key)

    def asked_for_rematch(self, old_game: str, identity: Identity) -> None:
        self._notices.send("rematch", old_game, identity.name)

    def server_lost(self) -> None:
        """Nobody has said that its players are away."""

        async def look_everywhere() -> None:
            for table in self._games:
                if table.viewers:
                    await self._look_for_players(table)

        self._tasks.start(look_everywhere())

    async def _look_for_players(self, table: Table) -> None:
        """A server that has just started, or has just come to a game, saw nobody leave it."""
        if not table.begun:
            return
        playing = [key_of(seat) for number, seat in enumerate(table.seats) if table.is_in(number)]
        keys = {key for key in playing if key and key not in table.away}
        for key in keys - await self._presence.held(keys):
            self._away(table.code, key, False)

    def _chat(self, room: str, key: str, name: str, text: str, for_players: bool) -> None:
        message = Chat(name, text)
        for table in (self._games.get(room), self._games.offer_after(room)):
            for viewer in table.viewers if table else ():
                if for_players or viewer.seat is None:
                    viewer.hear_room(message, key)

    def _away(self, code: str, key: str, left: bool) -> None:
        table = self._games.get(code)
        if not table or (seat := table.seat_of(key)) is None:
            return
        if any(viewer.owner == key for viewer in table.viewers):
            return
        if left and key not in table.left:
            table.left += (key,)
        is_news = key not in table.away
        table.away = {key: self._clock.now(), **table.away}
        _tell(table, Away(table.names[seat]) if is_news else None)

    def _back(self, code: str, key: str) -> None:
        table = self._games.get(code)
        if table and key in table.away and (seat := table.seat_of(key)) is not None:
            table.away = {other: since for other, since in table.away.items() if other != key}
            table.left = tuple(other for other in table.left if other != key)
            _tell(table, Back(table.names[seat]))

    def _rematch(self, code: str, name: str) -> None:
        if table := self._games.get(code):
            _tell(table, Rematch(name))


def _tell(table: Table, message: Message | None) -> None:
    for viewer in table.viewers:
        viewer.hear_room(message)
