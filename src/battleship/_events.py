"""A stream of typed events, by which the parts of a server hear of what has happened."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

_Event = TypeVar("_Event")


class Events:
    """`about` narrows a subscription to the events that are published about one thing."""

    def __init__(self) -> None:
        self._handlers: dict[tuple[type, str], dict[Callable[[Any], object], None]] = {}

    def subscribe(
        self, kind: type[_Event], handler: Callable[[_Event], object], about: str = ""
    ) -> None:
        self._handlers.setdefault((kind, about), {})[handler] = None

    def unsubscribe(
        self, kind: type[_Event], handler: Callable[[_Event], object], about: str = ""
    ) -> None:
        handlers = self._handlers.get((kind, about), {})
        handlers.pop(handler, None)
        if not handlers:
            self._handlers.pop((kind, about), None)

    def publish(self, event: object, about: str = "") -> None:
        for handler in tuple(self._handlers.get((type(event), about), ())):
            try:
                handler(event)
            except Exception:
                logger.exception("fault in hearing of %s", type(event).__name__)
