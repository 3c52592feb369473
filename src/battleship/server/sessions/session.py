"""What a connection is to the lobby, in either protocol: a name, and a place at one table."""

from abc import ABC, abstractmethod

from battleship.core.news import Update
from battleship.protocol.errors import Banned, HelloFirst, InternalFault
from battleship.protocol.messages import Bye, Message
from battleship.server.events import CameOrWent
from battleship.server.fair_share import Share
from battleship.server.games import actions
from battleship.server.games.table import Table
from battleship.server.lobby import Lobby
from battleship.server.players.presence import Player
from battleship.server.sessions.connection import Connection


class Session(ABC):
    __slots__ = (
        "connection",
        "gone",
        "lobby",
        "owner",
        "player",
        "replaced",
        "seat",
        "share",
        "table",
    )

    confirms = False

    def __init__(self, lobby: Lobby, connection: Connection, share: Share) -> None:
        self.lobby, self.connection, self.share = lobby, connection, share
        self.player: Player | None = None
        """Whose name it holds."""
        self.owner: str | None = None
        self.table: Table | None = None
        self.seat: int | None = None
        self.gone = self.replaced = False

    @property
    def name(self) -> str | None:
        return self.player.identity.name if self.player else None

    @property
    def asker(self) -> str:
        """The key of the player whose private things this connection may see, or else empty."""
        return self.owner or ""

    @property
    def own_clock(self) -> int | None:
        """Milliseconds a turn, if they are not what the rules say."""
        return None

    @abstractmethod
    def hear(self, update: Update) -> None: ...

    @abstractmethod
    def hear_room(self, message: Message, speaker: str | None = None) -> None: ...

    @abstractmethod
    def notice(self, message: Message) -> None: ...

    def input_ended(self) -> None:
        self.end()

    def output_drained(self) -> None:  # noqa: B027 - a raw bot is asked one thing at a time
        pass

    def take_name(self, player: Player) -> None:
        self.player, self.owner = player, player.key
        self.lobby.presence.hold(player, self)

    def signed_in(self) -> Player:
        if self.player is None:
            raise HelloFirst("say HELLO <name> first, or HELLO alone to be a guest")
        return self.player

    def go_to(self, table: Table) -> None:
        """Leave any other table, and hear this one's story. Call it `Table.when_stored`."""
        if self.gone:  # while its seat was being stored
            self._step_away(table)
            return
        if self.table and self.table is not table:
            self.leave_table(quietly=table.opened.origin == self.table.code and not table.ended)
        self.table = table
        table.attach(self)

    def leave_table(self, *, quietly: bool = False) -> None:
        table, seat = self.table, self.seat
        self.table = self.seat = None
        if table:
            table.detach(self)
            if self.owner and seat is not None and not self.replaced:
                self._step_away(table)
                if not quietly:
                    self.lobby.context.relay.everywhere(CameOrWent(table.code, self.owner, False))

    def end(self, bye: Bye | None = None) -> None:
        if bye and not self.gone:
            self.notice(bye)
        self.lost(cleanly=bye is None or bye.reason == "quit")
        self.connection.hang_up()

    def replace(self) -> None:
        self.replaced = True
        self.end(Bye("replaced", "your name has connected from somewhere else"))

    def ban(self) -> None:
        self.end(Bye(Banned.code, str(Banned())))

    def drop(self) -> None:
        self.end(Bye(InternalFault.code, str(InternalFault())))

    def lost(self, *, cleanly: bool) -> None:
        """The connection is over, one way or another."""
        if not self.gone:
            self.gone = True
            if self.player:
                self.lobby.presence.release(self.player, self)
            self.leave_table(quietly=self.own_clock is not None)

    def _step_away(self, table: Table) -> None:
        if self.replaced or table.ended or not self.owner:
            return
        if self.own_clock:  # a raw bot, which has no way back
            table.submit(actions.leave, self.owner)
        else:
            table.submit(actions.look_away, self.owner, self.lobby.context.cluster.host)
