"""Keeping the page's address in the store, where `admin link` finds it."""

import asyncio
from contextlib import suppress

from battleship.server.address import page_url
from battleship.server.settings import Settings
from battleship.store import page
from battleship.store.base import Store
from battleship.store.records import Damaged, Unavailable

LOOK_EVERY_SECONDS = 10.0


class PageAddress:
    def __init__(self, store: Store, settings: Settings, web_port: int) -> None:
        self._store, self._settings, self._web_port = store, settings, web_port
        self._saved: str | None = None

    async def save(self) -> None:
        if (url := page_url(self._settings, self._web_port)) != self._saved:
            with suppress(Unavailable, Damaged):
                await page.save_address(self._store, url)
                self._saved = url

    async def keep_saving(self) -> None:
        """A laptop can move to another network while it serves."""
        while True:
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            await self.save()
