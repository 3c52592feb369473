"""What has happened, as published on `Store.events`. What is stored is committed first."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from battleship._events import Events
from battleship.store.cluster import Cluster
from battleship.store.events import Notice
from battleship.store.records import SeatRow


class SeatsChanged(NamedTuple):
    rows: Sequence[SeatRow]


class GameOver(NamedTuple):
    game: str
    tournament: str | None


class YoursChanged(NamedTuple):
    """These players' rows, or where their names are held, have changed on another server."""

    keys: Sequence[str]


class AccountChanged(NamedTuple):
    key: str


class SignedIn(NamedTuple):
    key: str
    since: int


class Banned(NamedTuple):
    key: str


class Renamed(NamedTuple):
    key: str
    name: str


class Said(NamedTuple):
    games: Sequence[str]
    key: str
    name: str
    text: str
    for_players: bool


class CameOrWent(NamedTuple):
    game: str
    key: str
    here: bool


class RematchAsked(NamedTuple):
    game: str
    name: str


class AboutToNudge(NamedTuple):
    key: str
    game: str


class TournamentChanged(NamedTuple):
    code: str


_SHARED = {
    kind.__name__: kind
    for kind in (
        *(YoursChanged, AccountChanged, SignedIn, Banned, Renamed),
        *(AboutToNudge, Said, CameOrWent, RematchAsked, TournamentChanged),
    )
}


class Relay:
    """Passes events to the other servers. They are lost in an outage, and `NoticesLost` follows."""

    def __init__(self, events: Events, cluster: Cluster) -> None:
        self._events, self._cluster = events, cluster
        events.subscribe(Notice, self._arrived)

    def everywhere(self, event: tuple[object, ...]) -> None:
        self._events.publish(event)
        self.elsewhere(event)

    def elsewhere(self, event: tuple[object, ...]) -> None:
        if self._cluster.shared:
            self._cluster.post(json.dumps([type(event).__name__, *event]))

    def _arrived(self, notice: Notice) -> None:
        kind, *fields = json.loads(notice.text)
        self._events.publish(_SHARED[kind](*fields))
