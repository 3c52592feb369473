"""Keeping the page's address in the store, where `admin link` finds it."""

from battleship.server.address import page_url
from battleship.server.settings import Settings
from battleship.store import page
from battleship.store.base import Store


class PageAddress:
    def __init__(self, store: Store, settings: Settings, web_port: int) -> None:
        self._store, self._settings, self._web_port = store, settings, web_port
        self._saved: str | None = None

    async def save(self) -> None:
        """A laptop can move to another network while it serves."""
        if (url := page_url(self._settings, self._web_port)) != self._saved:
            await page.save_address(self._store, url)
            self._saved = url
