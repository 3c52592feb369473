"""The server's counts in Prometheus's format. No label holds a name, a token or an address."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from battleship.server.games.tables import Tables
from battleship.server.stats import COMMIT_BOUNDS, Stats
from battleship.store.base import Store


class Metrics(Collector):
    def __init__(self, stats: Stats, games: Tables, store: Store) -> None:
        self.stats, self._games, self._store = stats, games, store
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        stats = self.stats
        live = [table for table in self._games if not table.ended]
        playing = sum(table.begun for table in live)
        games = {"waiting": len(live) - playing, "playing": playing}
        gauge, counter = GaugeMetricFamily, CounterMetricFamily
        yield _by(gauge, "connections", "Open connections.", "port", stats.connections)
        yield _by(gauge, "games", "Live games that this server follows.", "state", games)
        yield _by(counter, "games_finished", "Games ended here.", "reason", stats.games_finished)
        yield _by(counter, "refusals", "Refused commands and connections.", "code", stats.refusals)
        yield counter("battleship_games_started", "Games begun here.", stats.games_started)
        yield counter("battleship_moves", "Turns fired and stored.", stats.moves)
        yield gauge("battleship_store_up", "Whether moves can be stored.", self._store.healthy)
        bounds = [*map(str, COMMIT_BOUNDS), "+Inf"]
        yield HistogramMetricFamily(
            "battleship_commit_seconds",
            "Time to commit one batch of moves.",
            buckets=list(zip(bounds, accumulate(stats.commits), strict=True)),
            sum_value=stats.commit_seconds,
        )


def _by(
    family: type[GaugeMetricFamily | CounterMetricFamily],
    name: str,
    meaning: str,
    label: str,
    counts: Mapping[str, int],
) -> Metric:
    metric = family(f"battleship_{name}", meaning, labels=[label])
    for value, count in sorted(counts.items()):
        metric.add_metric([str(value)], count)
    return metric
