"""What goes on around a game and is not in its log: chat, and who is away."""

from collections.abc import Sequence
from contextlib import suppress

from battleship.core.log import Kind
from battleship.protocol import messages
from battleship.server.context import Context
from battleship.server.events import CameOrWent, RematchAsked, Said
from battleship.server.games.table import Table
from battleship.server.games.tables import Tables
from battleship.server.players.presence import Player, Presence
from battleship.store.chat import LINES_KEPT, ChatLine
from battleship.store.events import NoticesLost
from battleship.store.records import Damaged, Unavailable


def _room_of(table: Table) -> str:
    """Until a rematch begins, its players are still talking at the old game."""
    offered = table.opened.kind is Kind.REMATCH and not table.begun
    return (offered and table.opened.origin) or table.code


def hears(table: Table, key: str, for_players: bool) -> bool:
    """Whether a line reaches that player. A private game's players are not overheard."""
    if table.seat_of(key) is not None:
        return for_players
    return table.opened.public or not for_players


class Rooms:
    def __init__(self, context: Context, tables: Tables, presence: Presence) -> None:
        self._context, self._store = context, context.store
        self._tables, self._presence = tables, presence
        context.events.subscribe(Said, self._said)
        context.events.subscribe(CameOrWent, self._came_or_went)
        context.events.subscribe(RematchAsked, self._rematch_asked)
        context.events.subscribe(
            NoticesLost, lambda _: context.tasks.start(self._look_everywhere())
        )

    async def prepare(self, table: Table, key: str) -> Sequence[ChatLine]:
        """Find out what a newcomer must be told besides the story. Returns the recent chat."""
        with suppress(Unavailable, Damaged):  # the story is what matters
            await self._look_for_players(table)
            if self._context.settings.chat == "on":
                lines = await self._store.chat.recent(_room_of(table), self._context.clock.date())
                return [line for line in lines if hears(table, key, line.for_players)][-LINES_KEPT:]
        return ()

    async def say(self, table: Table, player: Player, text: str) -> None:
        open_house = table.opened.public and table.opened.kind is not Kind.TOURNAMENT
        for_players = open_house or table.seat_of(player.key) is not None
        line, room = ChatLine(player.key, player.identity.name, text, for_players), _room_of(table)
        with suppress(Unavailable, Damaged):  # those who are here can still talk during a pause
            if self._store.healthy:
                await self._store.chat.add(room, line, self._context.clock.date())
        offers = [row.game for row in player.having("invited", "waiting") if row.origin == room]
        self._context.relay.everywhere(Said(list({room, table.code, *offers}), *line))

    async def _look_everywhere(self) -> None:
        """Nobody has said that a dead server's players are away."""
        for table in self._tables:
            if table.viewers:
                await self._look_for_players(table)

    async def _look_for_players(self, table: Table) -> None:
        """A server that has just come to a game saw nobody leave it."""
        playing = [seat.key for n, seat in enumerate(table.seats) if table.begun and table.is_in(n)]
        keys = {key for key in playing if key and key not in table.away}
        for key in keys - await self._presence.held(keys):
            self._came_or_went(CameOrWent(table.code, key, here=False))

    def _said(self, event: Said) -> None:
        message = messages.Chat(event.name, event.text)
        for table in filter(None, map(self._tables.get, event.games)):
            for viewer in table.viewers:
                if hears(table, viewer.asker, event.for_players):
                    viewer.hear_room(message, event.key)

    def _came_or_went(self, event: CameOrWent) -> None:
        table, key = self._tables.get(event.game), event.key
        if not table or (seat := table.seat_of(key)) is None:
            return
        here = event.here or any(viewer.owner == key for viewer in table.viewers)
        if here == (key in table.away):
            table.away = tuple(other for other in table.away if other != key) + (key,) * (not here)
            for viewer in table.viewers:
                viewer.hear_room((messages.Back if here else messages.Away)(table.names[seat]))

    def _rematch_asked(self, event: RematchAsked) -> None:
        for viewer in table.viewers if (table := self._tables.get(event.game)) else ():
            viewer.hear_room(messages.Rematch(event.name))
