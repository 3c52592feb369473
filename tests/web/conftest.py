"""One Chromium serves all the tests of a process, so they share the event loop that it is on."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest
import pytest_asyncio

from tests import conftest as common
from tests.web.browsers import CHROMIUM, DESKTOP, Tab, chromium, require

on_the_shared_loop = pytest_asyncio.fixture(loop_scope="session")


def pytest_itemcollected(item):
    if pytest_asyncio.is_async_test(item):
        item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    advice = "Chromium is not on the PATH. On Debian: sudo apt-get install chromium-headless-shell"
    require(CHROMIUM, advice)
    async with chromium() as running:
        yield running


@on_the_shared_loop
async def opened():
    async with AsyncExitStack() as stack:
        yield stack


@on_the_shared_loop
async def serve(database, opened, caplog):
    async with asynccontextmanager(common.serve.__wrapped__)(database, opened, caplog) as start:
        yield start


@on_the_shared_loop
async def server(serve):
    return await serve(web_port=0)


@pytest.fixture
def complaints():
    """What the pages have thrown or logged. Anything left in it fails the test."""
    return []


@on_the_shared_loop
async def browse(browser, serve, complaints):
    """`await browse(url, fragment)` is a new person, with storage of their own.

    It asks for `serve` only so that the pages close before the servers do.
    """

    async def open_tab(url, fragment="", *, before=None, **options):
        context = await browser.new_context(**DESKTOP | {"reduced_motion": "reduce"} | options)
        if before:
            await before(context)
        return await Tab(await context.new_page(), url, complaints).open(fragment)

    yield open_tab
    for context in browser.contexts:
        await context.close()
    assert complaints == []
