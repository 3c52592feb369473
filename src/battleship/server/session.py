"""What a connection is to the lobby, in either protocol: a name, and a place at one table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from battleship.core.log import Joined, Role
from battleship.core.match import Match
from battleship.core.news import News
from battleship.protocol.errors import HelloFirst, InternalFault
from battleship.protocol.messages import Away, Back, Bye, Message
from battleship.server.clocks import leaving
from battleship.server.link import Link
from battleship.server.people import Identity
from battleship.server.table import Table


class Session(ABC):
    __slots__ = ("gone", "identity", "link", "name", "replaced", "seat", "services", "table")

    forfeits_on_leaving = False

    def __init__(self, link: Link) -> None:
        self.link = link
        self.services = link.services
        self.identity: Identity | None = None
        self.name: str | None = None
        self.table: Table | None = None
        self.seat: int | None = None
        self.gone = False
        self.replaced = False

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def receive(self, data: bytes) -> None: ...

    @abstractmethod
    def hear(self, match: Match, news: Sequence[News]) -> None: ...

    @abstractmethod
    def notice(self, message: Message) -> None: ...

    def input_ended(self) -> None:
        self.end()

    def take_name(self, identity: Identity) -> None:
        self.identity, self.name = identity, identity.name
        if identity.role is not Role.ANONYMOUS:
            self.services.people.hold(identity, self)

    def signed_in(self) -> Identity:
        if self.identity is None:
            raise HelloFirst("say HELLO <name> first, or HELLO alone to be a guest")
        return self.identity

    def joining(self) -> Joined:
        identity = self.signed_in()
        return Joined(identity.name, identity.role, self.services.cluster.host)

    def go_to(self, table: Table) -> None:
        """Leave any other table, and hear this one's story."""
        if self.gone:  # while its seat was being stored
            self._give_up(table)
            return
        if table is self.table:
            table.detach(self)
        else:
            self.leave_table()
        self.table = table
        table.attach(self)
        if self.seat is not None:
            table.steward.wake()

    def come_back(self, table: Table) -> None:
        """Go to a table at which one may have a seat already."""
        self.go_to(table)
        if self.name and self.seat is not None:
            self.services.people.tell_room(table.code, Back(self.name))

    def leave_table(self, *, quietly: bool = False) -> None:
        table, seat = self.table, self.seat
        self.table = self.seat = None
        if table:
            table.detach(self)
            if self.name and seat is not None and not quietly:
                self.services.people.tell_room(table.code, Away(self.name))

    def mark_told(self, game: str) -> None:
        """The player has seen how that game ended, so the next HELLO need not say."""
        if self.identity and self.identity.role is not Role.ANONYMOUS:
            players = self.services.store.players
            self.services.tasks.start(players.mark_told(self.identity.key, game))

    def end(self, bye: Bye | None = None) -> None:
        if bye and not self.gone:
            self.notice(bye)
        self.lost(cleanly=bye is None or bye.reason == "quit")
        self.link.hang_up()

    def replace(self) -> None:
        self.replaced = True
        self.end(Bye("replaced", "your name has connected from somewhere else"))

    def drop(self) -> None:
        self.end(Bye(InternalFault.code, str(InternalFault())))

    def lost(self, *, cleanly: bool) -> None:
        """The connection is over, one way or another."""
        if self.gone:
            return
        self.gone = True
        if self.identity:
            self.services.people.release(self.identity, self)
        table, seated = self.table, self.seat is not None
        self.leave_table(quietly=self.replaced or self.forfeits_on_leaving)
        if table and seated:
            self._give_up(table)

    def _give_up(self, table: Table) -> None:
        if self.name and not self.replaced and self.services.tables.running:
            host, for_good = self.services.cluster.host, self.forfeits_on_leaving
            table.insist(
                partial(
                    leaving,
                    name=self.name,
                    host=host,
                    now=self.services.clock.now,
                    for_good=for_good,
                )
            )
