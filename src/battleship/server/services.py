"""Everything that the sessions of one server share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from battleship._tasks import Tasks
from battleship.protocol.messages import Paused, Resumed
from battleship.server.limits import Bucket, Gate
from battleship.server.lobby import Lobby
from battleship.server.narration import Narrator
from battleship.server.outbox import Outbox
from battleship.server.people import People
from battleship.server.settings import Settings
from battleship.server.stats import Stats
from battleship.server.tables import Tables
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.cluster import Cluster
from battleship.store.records import Unavailable

if TYPE_CHECKING:
    from battleship.server.link import Link


class Services:
    def __init__(self, settings: Settings, store: Store, cluster: Cluster, clock: Clock) -> None:
        self.cluster, self.clock = cluster, clock
        self.settings = settings
        self.store = store
        self.stats = Stats()
        self.tasks = Tasks(Unavailable)
        self.tables = Tables(store, cluster, clock, settings, self.stats, self.tasks)
        self.lobby = Lobby(self.tables, settings)
        self.people = People(self.tables, settings)
        self.gate = Gate(settings.max_connections, settings.max_per_address)
        self.outbox = Outbox()
        self.narrator = Narrator(clock)
        self.links: set[Link] = set()
        self.complaints = Bucket(per_second=5, capacity=100)
        """How often the log may report what strangers can cause at will."""
        store.on_commit, store.on_health_change = self.committed, self.health_changed
        cluster.on_append, cluster.on_notice = self.game_changed, self.notice_arrived

    def game_changed(self, game: str) -> None:
        if table := self.tables.get(game):
            table.read_on()

    def notice_arrived(self, notice: str) -> None:
        self.people.notice_arrived(notice)

    def committed(self, seconds: float) -> None:
        self.stats.count_commit(seconds)
        self.outbox.flush()

    def health_changed(self) -> None:
        healthy = self.store.healthy
        for link in list(self.links):
            link.session.notice(Resumed() if healthy else Paused())
        if healthy:
            for table in self.tables:
                table.resume()
