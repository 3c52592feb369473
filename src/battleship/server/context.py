"""What every part of one server is given."""

from dataclasses import dataclass, field

from battleship._events import Events
from battleship._tasks import Paced, Tasks
from battleship.server.events import Relay
from battleship.server.settings import Settings
from battleship.server.stats import Stats
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.cluster import Cluster


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    store: Store
    cluster: Cluster
    clock: Clock
    events: Events
    relay: Relay
    tasks: Tasks
    stats: Stats
    due: Paced = field(default_factory=lambda: Paced(0.004))
    """For tables that must be woken. After a restart, all their clocks end together."""
