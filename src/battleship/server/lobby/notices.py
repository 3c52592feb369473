"""Word of something that is in no log, passed to this server's lobby and to the others'."""

import json
from collections.abc import Callable
from contextlib import suppress

from battleship.store.cluster import Cluster


class Notices:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._handlers: dict[str, Callable[..., None]] = {}
        cluster.on_notice = self._arrived

    def on(self, kind: str, handler: Callable[..., None]) -> None:
        self._handlers[kind] = handler

    def send(self, kind: str, *fields: object) -> None:
        """To every server, and to this one at once. The fields must suit JSON."""
        self._handlers[kind](*fields)
        self.send_to_others(kind, *fields)

    def send_to_others(self, kind: str, *fields: object) -> None:
        if self._cluster.shared:
            self._cluster.post(json.dumps([kind, *fields]))

    def _arrived(self, notice: str) -> None:
        with suppress(json.JSONDecodeError):  # from an older release, during an upgrade
            kind, *fields = json.loads(notice)
            if handler := self._handlers.get(kind):
                handler(*fields)
