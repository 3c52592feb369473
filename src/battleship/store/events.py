"""What a store, and the servers that share it, publish on `Store.events`."""

from typing import NamedTuple


class Committed(NamedTuple):
    """Every append of a batch has had its verdict."""

    seconds: float


class HealthChanged(NamedTuple):
    healthy: bool


class AppendedElsewhere(NamedTuple):
    """Only a hint, which can be lost: see `Cluster.behind`."""

    game: str


class Notice(NamedTuple):
    """What another server has posted."""

    text: str


class NoticesLost(NamedTuple):
    """After an outage, or the death of another server, anything may have changed unannounced."""
