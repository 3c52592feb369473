import os

import pytest

from tests.web.browsers import CHROMIUM, DESKTOP, Tab, chromium


@pytest.fixture(autouse=True)
def needs_chromium():
    if CHROMIUM is None:
        advice = "Chromium is not on the PATH. On Debian: sudo apt-get install chromium"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)


@pytest.fixture
async def server(serve):
    return await serve(web_port=0)


@pytest.fixture
def complaints():
    """What the pages have thrown or logged. Anything left in it fails the test."""
    return []


@pytest.fixture
async def browse(serve, complaints):
    """`await browse(url, fragment)` is a new person, with storage of their own.

    It asks for `serve` only so that the pages close before the servers do.
    """
    async with chromium() as browser:

        async def open_tab(url, fragment="", *, before=None, **options):
            context = await browser.new_context(**DESKTOP | {"reduced_motion": "reduce"} | options)
            if before:
                await before(context)
            return await Tab(await context.new_page(), url, complaints).open(fragment)

        yield open_tab
    assert complaints == []
