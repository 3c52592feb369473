"""What every part of one server is given."""

from dataclasses import dataclass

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
    chores: Paced
    """For tables that must be woken and connections that have ended, which come in thousands."""
