"""The address that a server last gave out for its page, for the operator's sign-in links."""

from battleship.store.base import Store


async def save_address(store: Store, url: str) -> None:
    await store.query(
        "INSERT INTO page (id, url) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET url = $1", url
    )


async def saved_address(store: Store) -> str | None:
    rows = await store.query("SELECT url FROM page")
    return rows[0][0] if rows else None
